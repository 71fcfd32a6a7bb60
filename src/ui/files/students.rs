//! The students' copy of an exercise. Making it draws the goal many times, so that is done on another thread.

use egui::Context;

use crate::{
    course::judge,
    gpu::Renderer,
    preset::{self, Preset, Text},
    ui::pacing::worker::{Errand, Worker},
};

pub(super) const FAILURE: &str = "No copy was made";

/// Dropping it cancels the work.
pub struct StudentsCopy {
    teachers: Preset,
    errand: Option<Errand<Result<Text, String>>>,
    worker: Worker,
}

impl StudentsCopy {
    /// The teacher's exercise has all its files inside.
    pub fn new(teachers: &Preset) -> Self {
        Self { teachers: teachers.clone(), errand: None, worker: Worker::default() }
    }

    /// Its text or why there is none, once that is known.
    pub fn advance(&mut self, ctx: &Context, window: &Renderer) -> Option<Result<Text, String>> {
        if let Some(text) = self.worker.receive(&mut self.errand) {
            return Some(text);
        }
        if self.errand.is_none() {
            let teachers = self.teachers.clone();
            self.errand = self.worker.send_or_do(ctx, window, &Preset::default(), move |lab, _| {
                Ok(preset::write(&judge::strip(&teachers, lab)?).into())
            });
        }
        self.errand.is_none().then(|| Err("drawing the goal failed".to_owned()))
    }
}
