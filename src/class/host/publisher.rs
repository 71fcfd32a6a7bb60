//! From what the teacher has open to what students may see. Nothing of the teacher's reaches the board any other way.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
};

use super::{
    Class, answers,
    board::{self, Groups},
    room::{Exercise, Shows},
};
use crate::{
    class::{
        bundle, limits, lock,
        protocol::{self, CheckpointInfo, Handout, Poll, Screen},
        receive_all,
        sync::{self, Entries},
    },
    course::{self, exercise, judge},
    document::{Checkpoint, Document, Packer},
    driver::Driver,
    preset::{self, Preset, Text},
};

pub struct Showing {
    pub document: Document,
    pub screen: Screen,
    /// Each goes out with the work that is in it.
    pub checkpoints: Vec<Checkpoint>,
    /// Whether students see the teacher's own work on an exercise, and not only its start.
    pub shows_work: bool,
    /// The files and folders outside the preset's own that students may get.
    pub allowed: Vec<PathBuf>,
}

pub enum Request {
    Show(Box<Showing>),
    /// Students keep what they last got.
    Pause,
    HandOut(Box<Showing>),
}

/// Why students do not get a preset.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Withheld {
    #[error("it uses files outside its folder")]
    Outside(Vec<PathBuf>),
    #[error("it has {} MiB with its files, and the limit is {}", .0 >> 20, limits::PRESET_BYTES >> 20)]
    TooLarge(usize),
    #[error("{0}")]
    Unusable(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Publication {
    /// How many requests have been dealt with.
    pub done: u64,
    pub withheld: Option<Withheld>,
    /// The id of the exercise that students see, and why the last one was not handed out.
    pub exercise: Option<String>,
    pub not_handed_out: Option<Withheld>,
    /// Where answers were last put that nobody had collected.
    pub archived: Option<PathBuf>,
}

#[derive(Default)]
struct Publisher {
    driver: Driver,
    packer: Packer,
    writer: bundle::Writer,
    /// The last exercise at its start and without its words, and its goal.
    goal: Option<(Preset, Option<Text>)>,
    /// The open document, and its checkpoints as they were last published, each with its group.
    document: u64,
    checkpoints: Vec<(Checkpoint, String)>,
}

pub fn run(class: &Class, requests: &mpsc::Receiver<Request>) {
    let mut publisher = Publisher::default();
    publisher.driver.timeout = Some(std::time::Duration::from_secs(preset::limits::COMPILE_SECONDS.into()));
    while let Some(requests) = receive_all(requests) {
        let before = lock(&class.publication).clone();
        let (count, mut requests) = (requests.len() as u64, requests.into_iter().peekable());
        while let Some(request) = requests.next() {
            match (request, requests.peek()) {
                (Request::Show(old), Some(Request::Show(new)))
                    if old.screen.document == new.screen.document => {}
                (Request::Show(showing), _) => {
                    let withheld = publisher.show(class, &showing).inspect_err(|_| pause(class)).err();
                    lock(&class.publication).withheld = withheld;
                }
                (Request::HandOut(showing), _) => {
                    let refusal = publisher.hand_out(class, &showing).err();
                    lock(&class.publication).not_handed_out = refusal;
                }
                (Request::Pause, _) => {
                    pause(class);
                    lock(&class.publication).withheld = None;
                }
            }
        }
        let has_news = *lock(&class.publication) != before;
        lock(&class.publication).done += count;
        if has_news {
            (class.notify)();
        }
    }
}

fn pause(class: &Class) {
    class.board.change(|groups| {
        let live = groups.entry(protocol::LIVE.to_owned()).or_default();
        let screen =
            Screen { is_paused: true, ..protocol::from_json(live, protocol::SCREEN).unwrap_or_default() };
        live.insert(protocol::SCREEN.to_owned(), protocol::to_json(&screen));
    });
}

impl Publisher {
    fn show(&mut self, class: &Class, showing: &Showing) -> Result<(), Withheld> {
        let packed = self.packed(&showing.document, showing)?;
        let copy = self.students_copy(class, &packed, showing.shows_work)?;
        let mut entries = within_limit(self.writer.changing(protocol::LIVE, &copy))?;
        let mut screen = showing.screen.clone();
        let open = Poll::about(&copy, screen.step + 1).filter(|_| screen.is_led);
        let mut room = lock(&class.room);
        room.open_poll = open.map(|poll| (poll.id, poll.asked.choices.len()));
        screen.votes = Poll::about(&copy, screen.step).map(|poll| room.tally(&poll)).unwrap_or_default();
        drop(room);
        // Where the teacher looks in a solution that students do not see would give it away.
        if copy.exercise.is_some() && !showing.shows_work {
            screen = Screen {
                document: screen.document,
                is_led: screen.is_led,
                clock: screen.clock,
                ..Screen::default()
            };
        }
        entries.insert(protocol::SCREEN.to_owned(), protocol::to_json(&screen));
        self.publish(class, protocol::LIVE, entries);
        let exercise = Handout::id_of(&copy);
        lock(&class.publication).exercise = exercise;
        self.show_checkpoints(class, showing);
        Ok(())
    }

    /// Those of earlier documents stay.
    fn show_checkpoints(&mut self, class: &Class, showing: &Showing) {
        if std::mem::replace(&mut self.document, showing.screen.document) != self.document {
            self.checkpoints.clear();
        }
        let wanted = &showing.checkpoints;
        let same = self.checkpoints.iter().zip(wanted).take_while(|((old, _), new)| old == *new).count();
        for (_, group) in self.checkpoints.split_off(same) {
            class.board.change(|groups| _ = groups.remove(&group));
        }
        for checkpoint in &wanted[same..] {
            let number = checkpoint_groups(&class.board.groups())
                .last()
                .and_then(|last| last[protocol::CHECKPOINT.len()..].parse().ok());
            let group = format!("{}{:06}", protocol::CHECKPOINT, number.unwrap_or(0) + 1);
            if let Ok(entries) = self.checkpoint(class, showing, checkpoint, &group) {
                self.publish(class, &group, entries);
            }
            self.checkpoints.push((checkpoint.clone(), group));
        }
    }

    fn checkpoint(
        &mut self,
        class: &Class,
        showing: &Showing,
        checkpoint: &Checkpoint,
        group: &str,
    ) -> Result<Entries, Withheld> {
        let mut document = showing.document.snapshot();
        document.edit(checkpoint.preset.clone());
        let packed = self.packed(&document, showing)?;
        let copy = self.students_copy(class, &packed, true)?;
        let mut entries = within_limit(self.writer.fixed(group, &copy))?;
        let name = checkpoint.name.clone();
        let view = checkpoint.view.clone().unwrap_or_default();
        let info = CheckpointInfo { entry: group.to_owned(), name, step: checkpoint.step, view };
        entries.insert(protocol::about(group), protocol::to_json(&info));
        Ok(entries)
    }

    fn hand_out(&mut self, class: &Class, showing: &Showing) -> Result<(), Withheld> {
        let packed = self.packed(&showing.document, showing)?;
        let copy = self.students_copy(class, &packed, false)?;
        let id = Handout::id_of(&copy).ok_or_else(|| Withheld::Unusable("it is no exercise".into()))?;
        let mut entries = within_limit(self.writer.fixed(protocol::HANDOUT, &copy))?;
        let teachers = self.writer.fixed(protocol::HANDOUT, &packed);
        let exercise = Arc::new(Exercise { id: id.clone(), teachers, files: bundle::files(&entries) });
        let room = lock(&class.room).clone();
        if let Some(store) = &class.store
            && room.exercise.as_ref().is_some_and(|old| old.id != id)
        {
            let unkept =
                |error| Withheld::Unusable(format!("the last exercise's answers could not be kept: {error}"));
            lock(&class.publication).archived = answers::archive(&room, &store.archive).map_err(unkept)?;
        }
        let handout = Handout { title: showing.document.name(), id, since: protocol::now() };
        entries.insert(protocol::about(protocol::HANDOUT), protocol::to_json(&handout));
        class.change_room(|room| {
            room.hand_out(exercise);
            Shows::Nowhere
        });
        self.publish(class, protocol::HANDOUT, entries);
        class.change_room(|_| Shows::Everywhere);
        Ok(())
    }

    /// The oldest checkpoints make room.
    fn publish(&self, class: &Class, group: &str, entries: Entries) {
        class.board.change(|groups| {
            groups.insert(group.to_owned(), entries);
            let is_over = |groups: &Groups| {
                let all = board::merged(groups);
                sync::bytes(&all) > limits::CLASS_BYTES - limits::PRESET_BYTES
                    || all.len() > limits::CLASS_ENTRIES / 2
            };
            while let checkpoints @ [oldest, ..] = &checkpoint_groups(groups)[..]
                && (checkpoints.len() > limits::CHECKPOINTS || is_over(groups))
            {
                groups.remove(oldest);
            }
        });
    }

    fn packed(&mut self, document: &Document, showing: &Showing) -> Result<Preset, Withheld> {
        let outside = document.files_used().into_iter().filter_map(|file| file.outside);
        let refused: Vec<PathBuf> =
            outside.filter(|file| !showing.allowed.iter().any(|allowed| file.starts_with(allowed))).collect();
        if !refused.is_empty() {
            return Err(Withheld::Outside(refused));
        }
        let preset =
            document.self_contained(&mut self.packer).map_err(|why| Withheld::Unusable(why.to_string()))?;
        Ok(Preset { title: document.name(), ..preset })
    }

    /// An exercise goes out at its start, with its goal's pictures in place of its solution.
    fn students_copy(
        &mut self,
        class: &Class,
        packed: &Preset,
        shows_work: bool,
    ) -> Result<Preset, Withheld> {
        let (Some(start), Some(mut copy)) = (exercise::start(packed), exercise::handout(packed)) else {
            return Ok(packed.clone());
        };
        let terms = Preset { title: String::new(), notes: Text::default(), ..start };
        let goal = match self.goal.take().filter(|(made_for, _)| *made_for == terms) {
            Some((_, goal)) => goal,
            None => self.draw_goal(class, packed)?,
        };
        copy.exercise.iter_mut().for_each(|exercise| exercise.goal.clone_from(&goal));
        self.goal = Some((terms, goal));
        if let Some(mut work) = exercise::handout(&exercise::set_start(packed)).filter(|_| shows_work) {
            work.embedded.extend(copy.embedded.clone());
            copy = course::with_work(&copy, &work);
        }
        Ok(copy)
    }

    fn draw_goal(&mut self, class: &Class, packed: &Preset) -> Result<Option<Text>, Withheld> {
        self.driver.begin(Arc::clone(&class.progress.cancelled).into());
        let stripped = judge::strip(packed, &mut self.driver).map_err(|why| why.to_string());
        let stripped = self.driver.loss().map_or(stripped, |loss| Err(loss.to_string()));
        self.driver.stop();
        Ok(stripped.map_err(Withheld::Unusable)?.exercise.and_then(|exercise| exercise.goal))
    }
}

fn checkpoint_groups(groups: &Groups) -> Vec<String> {
    groups.keys().filter(|name| name.starts_with(protocol::CHECKPOINT)).cloned().collect()
}

fn within_limit(entries: Entries) -> Result<Entries, Withheld> {
    match sync::bytes(&entries) {
        bytes if bytes > limits::PRESET_BYTES => Err(Withheld::TooLarge(bytes)),
        _ => Ok(entries),
    }
}
