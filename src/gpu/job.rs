//! One draw at one moment, and the part of it that is to run.

use super::program::Linked;
use crate::{
    glsl::{self, Build, Interface},
    preset::Draw,
    scene::{Call, Moment, Plan, Scene, uniforms},
};

pub struct Job<'a> {
    pub scene: &'a Scene,
    pub index: usize,
    pub draw: &'a Draw,
    pub build: &'a Build,
    pub call: &'a Call,
    pub moment: &'a Moment,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Whole,
    /// These vertices of one instance, as a list of primitives. It needs an instrumented program.
    Listed {
        vertices: &'a [u32],
        instance: u32,
        /// Which of the instance's primitives the list starts with.
        primitive: u32,
    },
}

impl Part<'_> {
    /// At most how many vertices it runs.
    pub fn vertices(self, call: &Call) -> usize {
        match self {
            Self::Whole => call.count as usize * call.instances as usize,
            Self::Listed { vertices, .. } => vertices.len(),
        }
    }
}

impl<'a> Job<'a> {
    /// `None` for a draw that is skipped.
    pub fn new(scene: &'a Scene, plan: &'a Plan, index: usize, moment: &'a Moment) -> Option<Self> {
        let planned = plan.draws.get(index)?;
        let (build, call) = (planned.program.working.as_deref()?, planned.call.as_ref()?);
        Some(Self { scene, index, draw: scene.preset().draws.get(index)?, build, call, moment })
    }

    /// Makes a program current, the draw's own or a copy of it, with its uniforms set.
    pub fn bind(&self, linked: &Linked, interface: &Interface, part: Part<'_>) {
        linked.bind(interface, |uniform| match (uniform.name.as_str(), part) {
            (glsl::FIRST_INSTANCE, Part::Listed { instance, .. }) => vec![instance.into()],
            (glsl::FIRST_PRIMITIVE, Part::Listed { primitive, .. }) => vec![primitive.into()],
            (glsl::DRAW_NUMBER, _) => vec![self.index as f64],
            _ => {
                uniforms::value(uniform, self.draw, &self.scene.preset().camera, self.call.asked, self.moment)
            }
        });
    }
}
