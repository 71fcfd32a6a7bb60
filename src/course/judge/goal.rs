//! What the work should come to: drawn from the solution when first needed, or read from a students' copy.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    JudgeError, Result, constraints,
    corners::Corners,
    inputs::Inputs,
    outputs,
    vertex_set::VertexSet,
    viewpoint::{EyeOffset, Responses, Subject, Viewpoint},
};
use crate::{
    explain::Backend,
    glsl::{Token, TokenKind, mentions, tokens},
    preset::{Checks, Preset},
    scene::{Picture, Scene},
};

pub struct Goal {
    pub facts: Facts,
    pub solution: Option<Subject>,
    pub pictures: Vec<(Viewpoint, Arc<Picture>)>,
    pub corners: Vec<(Viewpoint, Arc<Corners>)>,
    pub outputs: BTreeMap<String, Arc<VertexSet>>,
}

/// All else that judging needs to know of the solution.
#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub driver: String,
    /// Whether a shader has a hash such as `fract(sin(x) * 43758.5)`, whose numbers differ between drivers.
    #[serde(default)]
    pub has_noise: bool,
    pub responses: Responses,
    pub arm: EyeOffset,
    /// Looking round is free in an exercise, unless the task is to place the camera.
    pub camera_counts: bool,
    pub background: [u8; 4],
    /// The rules that it breaks on purpose.
    pub allow: Vec<String>,
    pub buffers: usize,
    pub draws: usize,
    #[serde(default)]
    pub inputs: Inputs,
    /// What must stay as it is at the start, because it could stand in for a locked shader.
    #[serde(default)]
    pub implied_locks: Vec<constraints::ImpliedLock>,
}

pub fn background(preset: &Preset) -> [u8; 4] {
    preset.clear.0.map(|channel| (channel.0 * 255.0).round() as u8)
}

impl Goal {
    pub fn with_facts(facts: Facts) -> Self {
        Self { facts, solution: None, pictures: Vec::new(), corners: Vec::new(), outputs: BTreeMap::new() }
    }

    pub fn drawn_by(
        solution: &Preset,
        start: Option<&Preset>,
        checks: &Checks,
        backend: &mut dyn Backend,
    ) -> Self {
        let scene = Scene::new(&solution.scene());
        let plan = backend.plan(&scene);
        let inputs = start.map(|start| Inputs::of(start, solution, checks).sampled(solution, &plan, checks));
        let inputs = inputs.unwrap_or_default();
        let implied_locks = start.map(|start| constraints::implied_locks(start, &scene)).unwrap_or_default();
        let subject = Subject::new(scene, &plan);
        let mut shaders = plan.draws.iter().flat_map(|draw| &draw.program.latest.sources.stages);
        let facts = Facts {
            driver: backend.driver(),
            has_noise: shaders.any(|(_, text)| has_noise(text)),
            responses: Responses { inputs: !inputs.is_empty(), ..subject.responses },
            arm: EyeOffset::of(&solution.camera),
            camera_counts: start.is_none_or(|start| !start.camera.is_placed_as(&solution.camera)),
            background: background(solution),
            allow: solution.draws.iter().flat_map(|draw| draw.allow.clone()).collect(),
            buffers: solution.buffers.len(),
            draws: solution.draws.len(),
            inputs,
            implied_locks,
        };
        Self { solution: Some(subject), ..Self::with_facts(facts) }
    }

    /// `None` for a view that a students' copy does not hold, and for inputs with which the solution has no picture.
    pub fn picture(&mut self, view: Viewpoint, backend: &mut dyn Backend) -> Result<Option<Arc<Picture>>> {
        let view = view.only(self.facts.responses);
        if let (None, Some(solution)) = (kept(&self.pictures, view), &self.solution) {
            match solution.picture(view, &self.facts, backend) {
                Ok(picture) => self.pictures.push((view, Arc::new(picture))),
                Err(_) if view.sample > 0 => {}
                Err(why) => return Err(JudgeError::Unusable(format!("in the goal, {why}"))),
            }
        }
        Ok(kept(&self.pictures, view))
    }

    pub fn corners(&mut self, view: Viewpoint, backend: &mut dyn Backend) -> Arc<Corners> {
        let view = view.only(self.facts.responses);
        if let (None, Some(solution)) = (kept(&self.corners, view), &self.solution) {
            let corners = Corners::of(&solution.traces(view, &self.facts, backend));
            // An interrupted trace gives nothing, which must not be remembered.
            self.corners.extend((!corners.cloud.rows().is_empty()).then(|| (view, Arc::new(corners))));
        }
        kept(&self.corners, view).unwrap_or_default()
    }

    pub fn outputs(
        &mut self,
        name: &str,
        view: Viewpoint,
        backend: &mut dyn Backend,
    ) -> Result<Arc<VertexSet>> {
        if let (None, Some(solution)) = (self.outputs.get(name), &self.solution) {
            let cloud = outputs::cloud(name, &solution.traces(view, &self.facts, backend));
            self.outputs.extend((!cloud.rows().is_empty()).then(|| (name.to_owned(), Arc::new(cloud))));
        }
        let missing = || JudgeError::Unusable(format!("the goal has no values of `{name}` to compare with"));
        self.outputs.get(name).cloned().ok_or_else(missing)
    }
}

fn kept<T>(list: &[(Viewpoint, Arc<T>)], view: Viewpoint) -> Option<Arc<T>> {
    list.iter().find(|(other, _)| *other == view).map(|(_, kept)| Arc::clone(kept))
}

fn has_noise(glsl: &str) -> bool {
    let is_large = |token: Token<'_>| {
        token.kind == TokenKind::Number
            && token.text.trim_end_matches('f').parse().is_ok_and(|number: f64| number >= 1e4)
    };
    glsl.split(';').any(|statement| {
        mentions(statement, "fract") && mentions(statement, "sin") && tokens(statement).any(is_large)
    })
}
