//! Holding a class: handing what is on show to the host, and what the teacher has chosen.

use std::path::PathBuf;

use egui::Context;

use super::wall::WallView;
use crate::{
    class::{
        self, Host, Link, Showing,
        protocol::{self, Clock, Poll, Screen},
    },
    document::Checkpoint,
    preset::Preset,
    ui::{Workbench, files::Files, study::ClassState},
};

/// Students' clocks are set again once they would be this far off, in seconds.
const MOST_DRIFT: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Display {
    Panes,
    Wall,
    Link,
}

/// All that decides what students get.
#[derive(PartialEq)]
struct Sent {
    preset: Preset,
    screen: Screen,
    checkpoints: Vec<Checkpoint>,
    shows_work: bool,
    allowed: usize,
}

pub struct Teacher {
    pub host: Host,
    pub display: Display,
    pub wall: WallView,
    /// Which of the host's links is shown, and whether also in the projector's window.
    pub link: usize,
    pub projects_link: bool,
    pub is_paused: bool,
    /// After a restart: the title of the preset that was being shown. Opening that ends the pause.
    pub awaited: Option<String>,
    /// The document of whose exercise students see the teacher's work.
    shows_work_in: Option<u64>,
    pub allowed: Vec<PathBuf>,
    /// The presets of those checkpoints that have been on the students' screens.
    seen: Vec<Preset>,
    /// `None` while paused.
    sent: Option<Sent>,
    /// It goes out as the next frame begins, so that sending does not slow the painting of the teacher's own key.
    due: Option<Showing>,
    /// Tells this run's documents from those before a restart.
    first_document: u64,
    /// The last archive that the teacher was told of.
    archived: Option<PathBuf>,
}

impl Teacher {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            display: Display::Wall,
            wall: WallView::default(),
            link: 0,
            projects_link: false,
            is_paused: false,
            awaited: None,
            shows_work_in: None,
            allowed: Vec::new(),
            seen: Vec::new(),
            sent: None,
            due: None,
            first_document: (protocol::now() * 1e3) as u64,
            archived: None,
        }
    }

    pub fn resume(host: Host) -> Self {
        Self {
            display: Display::Panes,
            is_paused: true,
            awaited: host.was_showing.clone(),
            ..Self::new(host)
        }
    }

    pub fn link(&self) -> &Link {
        &self.host.links[self.link]
    }

    pub fn shows_work(&self, bench: &Workbench) -> bool {
        self.shows_work_in == Some(bench.document_number())
    }

    pub fn set_shows_work(&mut self, bench: &Workbench, shows: bool) {
        self.shows_work_in = shows.then_some(bench.document_number());
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.awaited) = (is_paused, None);
    }

    pub fn hand_out(&mut self, bench: &Workbench) {
        self.host.hand_out(self.showing(bench));
    }

    pub fn receive(&mut self, bench: &mut Workbench, files: &mut Files) {
        self.due.take().into_iter().for_each(|showing| self.host.show(showing));
        if self.awaited.as_ref().is_some_and(|title| *title == bench.document().name()) {
            self.set_paused(false);
        }
        self.host.set_wall_in_sight(self.display == Display::Wall);
        if let Some(folder) =
            self.host.publication().archived.filter(|new| self.archived.as_ref() != Some(new))
        {
            files.note(format!("The earlier answers are kept in {}", self.archived.insert(folder).display()));
        }
        let tally =
            |step: usize| Poll::about(bench.document().preset(), step).map(|poll| self.host.tally(&poll));
        let voters = tally(bench.step() + 1).map(|votes| (votes.iter().sum(), self.host.joined()));
        bench.view.study.class =
            ClassState { last_step: None, voters, votes: tally(bench.step()).unwrap_or_default() };
        self.projects_link &= bench.view.projection.is_on;
        bench.view.projection.invitation = self.projects_link.then(|| self.link().to_string());
    }

    pub fn send(&mut self, ctx: &Context, bench: &Workbench) {
        // No student's answer reaches the others.
        if bench.is_visiting() {
            return;
        }
        if self.is_paused || why_held_back(bench).is_some() {
            return self.sent.take().map_or((), |_| self.host.pause());
        }
        // The files that an edit has named are on their way.
        if bench.document().preset().assets.0.len() < bench.shown().asset_paths().len() {
            return;
        }
        self.note_seen_checkpoints(bench);
        let now = Sent {
            preset: bench.document().preset().clone(),
            screen: self.screen(bench),
            checkpoints: self.checkpoints(bench),
            shows_work: self.shows_work(bench),
            allowed: self.allowed.len(),
        };
        if self.sent.as_ref() != Some(&now) {
            self.due = Some(Showing { screen: now.screen.clone(), ..self.showing(bench) });
            ctx.request_repaint();
            self.sent = Some(now);
        }
    }

    fn note_seen_checkpoints(&mut self, bench: &Workbench) {
        let (present, all) = (bench.document().preset(), bench.checkpoints());
        self.seen.retain(|seen| all.iter().any(|checkpoint| checkpoint.preset == *seen));
        let is_in_sight = present.exercise.is_none() || self.shows_work(bench);
        if is_in_sight
            && !self.seen.contains(present)
            && all.iter().any(|checkpoint| checkpoint.preset == *present)
        {
            self.seen.push(present.clone());
        }
    }

    /// Students get only those that they have seen, under the numbers that they have here.
    fn checkpoints(&self, bench: &Workbench) -> Vec<Checkpoint> {
        let all = (1..).zip(bench.checkpoints());
        let named = |(number, checkpoint): (usize, &Checkpoint)| {
            let step = Some(format!("step {}", checkpoint.step)).filter(|_| checkpoint.step > 0);
            let own = Some(checkpoint.name.clone()).filter(|name| !name.trim().is_empty()).or(step);
            let own = own.map(|own| format!(": {own}")).unwrap_or_default();
            Checkpoint { name: format!("{number}. {}{own}", bench.document().name()), ..checkpoint.clone() }
        };
        all.filter(|(_, it)| it.is_wanted() && self.seen.contains(&it.preset)).map(named).collect()
    }

    fn showing(&self, bench: &Workbench) -> Showing {
        Showing {
            document: bench.document().snapshot(),
            screen: Screen::default(),
            checkpoints: self.checkpoints(bench),
            shows_work: self.shows_work(bench),
            allowed: self.allowed.clone(),
        }
    }

    fn screen(&self, bench: &Workbench) -> Screen {
        let (view, now) = (&bench.view, protocol::now());
        let clock = Clock { seconds: view.clock.seconds, since: view.clock.playing.then_some(now) };
        let still_holds = |old: &Clock| {
            let most = if view.clock.playing { MOST_DRIFT } else { 0.0 };
            old.since.is_some() == view.clock.playing && (old.seconds_at(now) - clock.seconds).abs() <= most
        };
        let clock =
            self.sent.as_ref().and_then(|sent| sent.screen.clock).filter(still_holds).unwrap_or(clock);
        let pinned = view.selection.pinned.as_ref();
        Screen {
            document: self.first_document + bench.document_number(),
            step: bench.step(),
            is_led: true,
            view: view.stored(),
            buffer: view.tabs.buffer,
            stage: view.tabs.stage,
            included: view.tabs.included.clone(),
            attribute: pinned.and_then(|pinned| pinned.attribute),
            byte: pinned.and_then(|pinned| pinned.byte),
            clock: bench.uses().time.then_some(clock),
            ..Screen::default()
        }
    }
}

/// Why students do not get what is open, whatever the teacher has chosen.
pub fn why_held_back(bench: &Workbench) -> Option<&'static str> {
    // Until it has been broken, an exercise's start is its solution.
    let is_written = bench.view.study.is_writing && bench.shown().exercise.is_some();
    let is_answer = bench.document().path().is_some_and(class::is_collected_answer);
    let of_exercise = is_written.then_some("Students do not see the exercise while you write it.");
    of_exercise.or(is_answer.then_some("Students do not see this, since it is a student's answer."))
}
