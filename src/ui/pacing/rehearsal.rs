//! Work that needs a copy of a slow program is first done on another thread, and thrown away. The window then finds
//! the copy in the driver's cache.

use egui::Context;

use super::worker::{Errand, Worker};
use crate::{
    gpu::Renderer,
    scene::{Plan, Scene},
};

#[derive(Default)]
pub enum Rehearsal {
    #[default]
    Over,
    Due,
    UnderWay(Option<Errand<()>>),
}

impl Rehearsal {
    pub fn is_due(&self) -> bool {
        matches!(self, Self::Due)
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::UnderWay(_))
    }

    pub fn begin(
        &mut self,
        ctx: &Context,
        worker: &mut Worker,
        (scene, plan): (&Scene, &Plan),
        work: impl FnOnce(&mut Renderer, &Scene, &Plan) + Send + 'static,
    ) {
        *self = Self::UnderWay(worker.send_with_plan(ctx, scene, plan, work));
        ctx.request_repaint();
    }

    /// Sees whether it is over.
    pub fn follow(&mut self, worker: &mut Worker) {
        if let Self::UnderWay(errand) = self {
            worker.receive(errand);
            if errand.is_none() {
                *self = Self::Over;
            }
        }
    }
}
