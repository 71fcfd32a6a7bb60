//! Following vertices through the spaces, and drawing the scene from outside.

use glam::Vec4;

use super::{
    Driver,
    protocol::{Action, Query},
};
use crate::{
    gpu::spaces::{Shot, Survey},
    scene::{Moment, Picture, Plan, Scene},
    trace::spaces::Sample,
};

impl Driver {
    /// A sample for each vertex in each instance. `None` where the driver will not link the copy.
    pub fn survey(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        survey: Survey,
    ) -> Option<Vec<Sample>> {
        let action = Action::Inspect(*moment, Query::Survey(survey.clone()));
        let runs: Vec<Vec<[f32; 4]>> = self.ask::<Option<_>>(Some((scene, plan)), action).ok()??;
        let all = survey
            .instances
            .iter()
            .flat_map(|&instance| survey.vertices.iter().map(move |&it| (instance, it)));
        let sample = |((instance, vertex), slots): (_, Vec<[f32; 4]>)| Sample {
            instance,
            vertex,
            emitted: None,
            slots: slots.into_iter().map(|slot| Vec4::from(slot).as_dvec4()).collect(),
        };
        Some(all.zip(runs).filter(|(_, slots)| !slots.is_empty()).map(sample).collect())
    }

    /// With the draws that had to be left out.
    pub fn shoot(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        shot: Shot,
    ) -> Option<(Picture, Vec<usize>)> {
        self.ask(Some((scene, plan)), Action::Inspect(*moment, Query::Shoot(shot))).ok()?
    }
}
