//! One draw at one moment, and the part of it that is to run.

use super::program::Linked;
use crate::{
    glsl::{self, Build, Interface},
    preset::{Draw, State},
    scene::{Call, Moment, Plan, Sampled, Scene, uniforms},
};

pub struct Job<'a> {
    pub scene: &'a Scene,
    pub index: usize,
    pub draw: &'a Draw,
    pub build: &'a Build,
    pub call: &'a Call,
    pub moment: &'a Moment,
    pub pass: usize,
    /// What it draws into, `None` being the picture, and the size of that.
    pub target: Option<usize>,
    pub size: [u32; 2],
    pub samplers: &'a [(String, Sampled)],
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
    /// `None` for a draw that is skipped.
    pub fn new(scene: &'a Scene, plan: &'a Plan, index: usize, moment: &'a Moment) -> Option<Self> {
        let planned = plan.draws.get(index)?;
        let (build, call) = (planned.program.working.as_deref()?, planned.call.as_ref()?);
        let (draw, pass, samplers) = (scene.preset().draws.get(index)?, planned.pass, &planned.samplers);
        let target = plan.passes[pass].target;
        let size = scene.preset().canvas(target, moment.size).size;
        Some(Self { scene, index, draw, build, call, moment, pass, target, size, samplers })
    }

    /// A job for each draw into the target that the moment looks at.
    pub fn in_view(scene: &'a Scene, plan: &'a Plan, moment: &'a Moment) -> impl Iterator<Item = Self> {
        (0..plan.draws.len())
            .filter_map(|index| Self::new(scene, plan, index, moment))
            .filter(|job| job.target == moment.target)
    }

    /// Its state with nothing that could keep a fragment from being written as it is.
    pub fn unhindered(&self) -> State {
        State { depth: None, blend: None, stencil: None, color_write: true, ..self.draw.state }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.build.sources.0.iter().any(|(_, text)| text.contains(word))
    }

    /// Makes a program current, the draw's own or a copy of it, with its uniforms set.
    pub fn bind(&self, linked: &Linked, interface: &Interface, part: Part<'_>) {
        linked.bind(interface, |uniform| match (uniform.name.as_str(), part) {
            (glsl::FIRST_INSTANCE, _) => vec![part.first_instance().into()],
            (glsl::FIRST_PRIMITIVE, Part::Listed { primitive, .. }) => vec![primitive.into()],
            (glsl::DRAW_NUMBER, _) => vec![self.index as f64],
            _ => uniforms::value(uniform, self.draw, self.scene, self.call.asked, self.moment),
        });
    }
}
