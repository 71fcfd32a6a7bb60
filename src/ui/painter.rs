//! The picture on show: asking the driver for the next one, a turn at a time, and painting the last whole one.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use eframe::egui_glow::CallbackFn;
use egui::{PaintCallback, Rect, Ui, mutex::Mutex};

use super::scheduler::{Derived, Lane, Start};
use crate::{
    driver::{Advance, Finished, Frame},
    gpu::{
        GlError, Screen, Stop,
        slices::{Order, Past},
    },
    preset::FieldPath,
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
};

/// `TURN` and `SLOW` are multiples of the lane's patience. After a turn, the lane's other work gets its chance.
const TURN: u32 = 4;

/// A picture that takes longer is slow: that is said, and typing does not wait for it.
const SLOW: u32 = 10;

/// A loop that had to be stopped may end at another moment, so it is tried again after this much of the clock.
const RETRY_SECONDS: f64 = 1.0;

/// Which picture is wanted.
#[derive(Clone, Copy, PartialEq)]
pub struct Wanted {
    /// The scene's.
    pub revision: u64,
    pub moment: Moment,
    /// The draw and the step to stop at.
    pub step: Option<(usize, usize)>,
    /// How often the clock has been set, where the picture has feedback.
    pub replays: u32,
}

#[derive(Default)]
pub struct Painter {
    turns: Derived<Wanted, (Result<Advance, GlError>, Duration)>,
    /// The revision of the scene as it is now.
    revision: u64,
    /// The last picture that came to an end, with what stopped it, if anything did.
    ended: Option<(Wanted, Option<Problem>)>,
    /// The last whole picture.
    pub shown: Option<Finished>,
    /// A picture that has had some turns: its share that is done, and how long that took.
    progress: Option<(Wanted, f32, Duration)>,
    took: Duration,
    slow: Duration,
    /// Shared with the paint callback, which runs after this frame's drawing.
    screen: Arc<Mutex<(Screen, Option<Frame>)>>,
}

impl Painter {
    /// For another document. The texture is kept for it.
    pub fn forget(&mut self) {
        self.screen.lock().1 = None;
        *self = Self { screen: Arc::clone(&self.screen), slow: self.slow, ..Self::default() };
    }

    pub fn follow(&mut self, scene: &Scene) {
        self.revision = scene.revision();
    }

    /// Whether a picture has been finished since the last edit.
    pub fn is_fresh(&self) -> bool {
        matches!(&self.ended, Some((wanted, None)) if wanted.revision == self.revision)
    }

    /// What has stopped the picture since the last edit, and at what moment.
    pub fn stopped(&self) -> Option<(&Problem, Moment)> {
        let (wanted, problem) = self.ended.as_ref().filter(|(wanted, _)| wanted.revision == self.revision)?;
        Some((problem.as_ref()?, wanted.moment))
    }

    pub fn is_drawing(&self) -> bool {
        self.turns.running_for().is_some()
            || self.progress.is_some_and(|(wanted, ..)| wanted.revision == self.revision)
    }

    pub fn is_slow(&self) -> bool {
        let spent = self.progress.map_or(Duration::ZERO, |(.., spent)| spent);
        self.took.max(spent + self.turns.running_for().unwrap_or_default()) > self.slow
    }

    /// Whether a single turn has lasted that long. Drivers leave much of compiling to the first draw.
    pub fn is_compiling(&self) -> bool {
        self.turns.running_for().is_some_and(|time| time > self.slow)
            && self.share().is_none_or(|share| share == 0.0)
    }

    /// How much of a slow picture is done, from 0 to 1.
    pub fn share(&self) -> Option<f32> {
        let current = self.progress.filter(|(wanted, ..)| wanted.revision == self.revision && self.is_slow());
        current.map(|(_, share, _)| share)
    }

    /// A picture that only the clock or the mouse has outdated is finished first.
    fn to_draw(&self, wanted: Wanted, is_playing: bool) -> Wanted {
        let Some(&begun) = self.turns.wanted() else { return wanted };
        let [now, then] = [wanted.moment, begun.moment];
        let only_moved_on = Wanted { moment: then, ..wanted } == begun
            && (now.size, now.target, now.look) == (then.size, then.target, then.look)
            && (is_playing || now.seconds == then.seconds);
        let is_resting = self.stopped().is_some_and(|(problem, _)| {
            problem.kind != ProblemKind::EndlessLoop
                || (is_playing && (now.seconds - then.seconds).abs() < RETRY_SECONDS)
        });
        if only_moved_on && (self.is_drawing() || is_resting) { begun } else { wanted }
    }

    /// Gives a picture that has just come to an end, with its problems. `order` says how to draw the one that is
    /// wanted, and is `None` while that must wait.
    pub fn update(
        &mut self,
        lane: &Lane,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        (wanted, is_playing): (Wanted, bool),
        order: Option<(Option<Stop>, Past)>,
    ) -> Option<(Wanted, Vec<Problem>)> {
        let patience = lane.patience.get();
        self.slow = patience.saturating_mul(SLOW);
        let wanted = self.to_draw(wanted, is_playing);
        let has_ended = self.ended.as_ref().is_some_and(|(ended, _)| *ended == wanted);
        let start = if order.is_some() && !has_ended { Start::Now } else { Start::NotYet };
        let (stop, past) = order.unwrap_or((None, Past::Last));
        let slice = patience.clamp(Duration::from_millis(1), Duration::from_millis(100));
        let (order, scene, plan) =
            (Order { moment: wanted.moment, stop, past, slice }, Arc::clone(scene), Arc::clone(plan));
        self.turns.update(lane, wanted, start, move |driver, _| {
            let start = Instant::now();
            (driver.advance(&scene, &plan, &order, patience.saturating_mul(TURN)), start.elapsed())
        });
        self.receive()
    }

    /// As [`Self::update`], with no new picture begun.
    pub fn receive(&mut self) -> Option<(Wanted, Vec<Problem>)> {
        self.turns.receive(Duration::ZERO);
        let (wanted, (advance, took)) = self.turns.take()?;
        let before = self.progress.take().filter(|(begun, ..)| *begun == wanted);
        let spent = took + before.map_or(Duration::ZERO, |(.., spent)| spent);
        let (stopped, problems) = match advance {
            Ok(Advance::Partial(share)) => {
                (self.progress, self.took) = (Some((wanted, share, spent)), self.took.max(spent));
                return None;
            }
            Ok(Advance::Whole(finished)) => {
                self.screen.lock().1 = Some(finished.frame.clone());
                (None, self.shown.insert(finished).refused.clone())
            }
            Ok(Advance::Stopped(problem)) => (Some(problem.clone()), vec![problem]),
            Err(error) => {
                (None, vec![Problem::new(ProblemKind::IllegalCall, FieldPath::default(), error.to_string())])
            }
        };
        (self.ended, self.took) = (Some((wanted, stopped)), spent);
        Some((wanted, problems))
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        let screen = Arc::clone(&self.screen);
        let paint = CallbackFn::new(move |_, painter| {
            if let (screen, Some(frame)) = &mut *screen.lock() {
                screen.paint(painter.gl(), frame.number, frame.size, frame.pixels());
            }
        });
        ui.painter().add(PaintCallback { rect, callback: Arc::new(paint) });
    }

    /// When to look again, so that a picture is seen to have become slow.
    pub fn becomes_slow_in(&self) -> Option<Duration> {
        self.slow.checked_sub(self.turns.running_for()?).filter(|left| left.as_secs() < 60)
    }
}
