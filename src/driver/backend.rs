//! The driver as the place where explanations get their facts and try their repairs.

use super::Driver;
use crate::{
    explain::{Backend, Drawn},
    scene::{Moment, Plan, Problem, Sampled, Scene},
    trace::Trace,
};

impl Backend for Driver {
    fn driver(&mut self) -> String {
        self.about().map(|about| about.device).unwrap_or_default()
    }

    fn has_failed(&self) -> bool {
        self.loss().is_some()
    }

    fn plan(&mut self, scene: &Scene) -> Plan {
        self.start_afresh();
        Self::plan(self, scene)
    }

    fn trace(&mut self, scene: &Scene, draw: usize, moment: &Moment) -> Option<Trace> {
        let plan = Backend::plan(self, scene);
        if plan.vertices_sample(draw).any(Sampled::is_drawn) || plan.reads_written(draw) {
            Self::draw(self, scene, &plan, moment).ok();
        }
        Self::trace(self, scene, &plan, draw, moment)
    }

    fn draw(&mut self, scene: &Scene, moment: &Moment, leaving_out: Option<usize>) -> Drawn {
        let mut plan = Backend::plan(self, scene);
        if let Some(draw) = leaving_out {
            plan.draws[draw].skip();
        }
        let Ok(refused) = Self::draw(self, scene, &plan, moment) else { return Drawn::default() };
        if refused.iter().any(Problem::stops_picture) {
            return Drawn { refused, ..Drawn::default() };
        }
        let fragments = (0..plan.draws.len()).map(|draw| self.fragments(draw).unwrap_or(0)).collect();
        Drawn { picture: self.read(), fragments, refused }
    }
}
