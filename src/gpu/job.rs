//! One draw at one moment, and the part of it that is to run.

use std::sync::LazyLock;

use super::program::Linked;
use crate::{
    glsl::{self, ActiveUniform, Build, Interface},
    preset::{Draw, State},
    scene::{Call, DrawPlan, Moment, Plan, Scene, uniforms},
};

pub struct Job<'a> {
    pub scene: &'a Scene,
    pub index: usize,
    pub draw: &'a Draw,
    pub build: &'a Build,
    pub call: &'a Call,
    pub moment: &'a Moment,
    pub plan: &'a Plan,
    pub planned: &'a DrawPlan,
    /// What it draws into, `None` being the picture, and the size of that.
    pub target: Option<usize>,
    pub size: [u32; 2],
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Whole,
    /// Some of the instances. No divisor may fall due among them unless it does at the first.
    Instances {
        first: u32,
        count: u32,
    },
    /// These vertices of one instance, as a list of primitives.
    Listed {
        vertices: &'a [u32],
        instance: u32,
        /// Which of the instance's primitives the list starts with.
        primitive: u32,
    },
}

impl Part<'_> {
    /// At most how many vertices the part runs.
    pub fn vertices(self, call: &Call) -> usize {
        match self {
            Self::Whole => call.count as usize * call.instances as usize,
            Self::Instances { count, .. } => call.count as usize * count as usize,
            Self::Listed { vertices, .. } => vertices.len(),
        }
    }

    pub fn first_instance(self) -> u32 {
        match self {
            Self::Whole => 0,
            Self::Instances { first: instance, .. } | Self::Listed { instance, .. } => instance,
        }
    }

    /// Whether the draw's own program would see other numbers in it than in the whole draw.
    pub fn is_renumbered(self, job: &Job<'_>) -> bool {
        (self.first_instance() > 0 && job.mentions("gl_InstanceID"))
            || (matches!(self, Self::Listed { primitive: 1.., .. }) && job.mentions("gl_PrimitiveIDIn"))
    }
}

impl<'a> Job<'a> {
    /// `None` for a draw that is skipped, or that draws no vertices.
    pub fn new(scene: &'a Scene, plan: &'a Plan, index: usize, moment: &'a Moment) -> Option<Self> {
        Self::with_call(scene, plan, index, moment, plan.draws.get(index)?.call.as_ref()?)
    }

    /// `None` for anything but a dispatch that runs.
    pub fn of_dispatch(scene: &'a Scene, plan: &'a Plan, index: usize, moment: &'a Moment) -> Option<Self> {
        static NO_VERTICES: LazyLock<Call> = LazyLock::new(Call::default);
        plan.draws.get(index)?.resources.dispatch?;
        Self::with_call(scene, plan, index, moment, &NO_VERTICES)
    }

    fn with_call(
        scene: &'a Scene,
        plan: &'a Plan,
        index: usize,
        moment: &'a Moment,
        call: &'a Call,
    ) -> Option<Self> {
        let (draw, planned) = (scene.preset().draws.get(index)?, &plan.draws[index]);
        let (build, target) = (planned.program.working.as_deref()?, plan.passes[planned.pass].target);
        let size = scene.preset().canvas(target, moment.size).size;
        Some(Self { scene, index, draw, build, call, moment, plan, planned, target, size })
    }

    /// Its state with nothing that could keep a fragment from being written as it is.
    pub fn unhindered(&self) -> State {
        let State {
            cull,
            front,
            wireframe,
            viewport,
            scissor,
            polygon_offset,
            depth_range,
            clip_distances,
            ..
        } = self.draw.state;
        State {
            cull,
            front,
            wireframe,
            viewport,
            scissor,
            polygon_offset,
            depth_range,
            clip_distances,
            ..State::default()
        }
    }

    /// Its state for writing numbers in place of colours: all four, wherever it would write any.
    pub fn for_origins(&self) -> State {
        let color_write = self.draw.state.written_channels().contains(&true);
        State { blend: None, color_write, color_mask: [true; 4], ..self.draw.state }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.build.sources.stages.iter().any(|(_, text)| text.contains(word))
    }

    /// Makes a program current, the draw's own or a copy of it, with its uniforms set.
    pub fn bind(&self, linked: &Linked, interface: &Interface, part: Part<'_>) {
        linked.bind(interface, |uniform| match (uniform.name.as_str(), part) {
            (glsl::FIRST_INSTANCE, _) => vec![part.first_instance().into()],
            (glsl::FIRST_PRIMITIVE, Part::Listed { primitive, .. }) => vec![primitive.into()],
            (glsl::DRAW_NUMBER, _) => vec![self.index as f64],
            _ => self.value(uniform),
        });
    }

    pub fn value(&self, uniform: &ActiveUniform) -> Vec<f64> {
        uniforms::value(uniform, self.draw, self.scene, self.call.asked, self.moment)
    }
}
