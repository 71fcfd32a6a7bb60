//! Works out everything that takes the driver, away from the window's thread.
//!
//! Each such value is a [`Derived`]: it has a key that holds all that it depends on, and is worked out again, on
//! some [`Lane`], whenever it is wanted under another key. So nothing has to be told that it is out of date.

mod derived;
mod lane;

use std::time::Duration;

pub use derived::{Derived, Start};
use egui::Context;
pub use lane::Lane;

use crate::{driver::Driver, scene::Plan};

/// How long a frame of the window waits for a value that was this quick the last time. It covers a software driver's
/// compile of a short shader, so that one frame shows both a key and its picture.
const PATIENCE: Duration = Duration::from_millis(25);

/// After an edit, a request that has taken this long in all is ended. It is short where the shaders have changed,
/// since the request is then most likely a compile that nobody wants any more.
const GRACE: Duration = Duration::from_millis(1000);
const GRACE_OF_OLD_SHADERS: Duration = Duration::from_millis(200);

pub struct Scheduler {
    /// For the picture, and for whatever is quick or needs the picture's passes. Only it keeps its process at rest.
    pub picture: Lane,
    /// For tracing and live values that would hold the picture up.
    inspection: Lane,
    pub explanation: Lane,
    pub judging: Lane,
}

impl Scheduler {
    pub fn new(ctx: &Context, driver: Driver) -> Self {
        let picture = Lane::lasting(ctx, driver);
        picture.patience.set(PATIENCE);
        Self { picture, inspection: Lane::new(ctx), explanation: Lane::new(ctx), judging: Lane::new(ctx) }
    }

    /// Calls off all work, which is about the preset as it was.
    pub fn notice_edit(&self, has_other_shaders: bool) {
        for lane in [&self.picture, &self.inspection, &self.explanation, &self.judging] {
            lane.notice_edit(if has_other_shaders { GRACE_OF_OLD_SHADERS } else { GRACE });
        }
    }

    /// Where to look into a draw.
    pub fn inspecting(&self, plan: &Plan, is_slow: bool) -> &Lane {
        if is_slow && !plan.samples_passes() { &self.inspection } else { &self.picture }
    }
}

/// How long nothing must change before explaining or judging starts.
pub fn after_a_pause(ctx: &Context) -> Start {
    Start::WhenStill(if ctx.egui_wants_keyboard_input() { 0.6 } else { 0.1 })
}
