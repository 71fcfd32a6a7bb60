//! What the parent asks, and what the child answers. All of it is plain data.

use std::{collections::HashMap, time::Duration};

use ipc_channel::ipc::IpcSender;
use serde::{Deserialize, Serialize};

use super::{mirror::Update, packet::Packet};
use crate::{
    glsl::Sources,
    gpu::{
        About, GlError,
        slices::Order,
        spaces::{Shot, Survey},
        values::Inquiry,
    },
    preset::{Field, FieldPath, Stage},
    scene::{Moment, Problem, ProblemKind},
    trace::drag::{Sample, Trial},
};

/// The first argument of a child. It is no command, so that the help, the manual and completions do not offer it.
pub const FLAG: &str = "--driver-process";

/// The exit code of a child that passed its cap.
pub const OUT_OF_MEMORY: i32 = 71;

#[derive(Serialize, Deserialize)]
pub enum FromChild {
    /// Where to send requests, and the driver that will answer them.
    Hello(IpcSender<Packet>, Result<About, GlError>),
    Answer(Packet),
}

#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    /// What has changed in the scene and the plan that the action is about.
    #[serde(borrow)]
    pub update: Update<'a>,
    /// In bytes.
    pub memory_cap: u64,
    pub action: Action,
}

/// Each is answered with what the renderer's method of that name gives. None counts on an earlier one, so any can be
/// sent again to a new child.
///
/// `Advance` goes on with the last order if that is the same, and its answer is a `Result<Drawn, GlError>`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    Compile(Sources),

    Advance { order: Order, time: Duration, slot: usize },

    Inspect(Moment, Query),
    Thumbnail { target: usize, layer: u32, size: [u32; 2] },
    Audit { highest_name: u32 },
}

/// The answer to `Pick` also has the pixel's floats.
#[derive(Clone, Serialize, Deserialize)]
pub enum Query {
    Capture { draw: usize },
    Pick { pixel: [u32; 2] },
    Locate { draw: usize, sample: Sample, trial: Trial },
    Values(Inquiry),
    Bytes { buffer: usize, draw: usize },
    WatchAsColor { draw: usize, watch: String },
    Survey(Survey),
    Shoot(Shot),
}

#[derive(Serialize, Deserialize)]
pub enum Drawn {
    Partial(f32),
    /// The pixels are in the slot.
    Whole {
        moment: Moment,
        size: [u32; 2],
        fragments: HashMap<usize, usize>,
        refused: Vec<Refusal>,
    },
    Stopped(Refusal),
}

/// A [`Problem`] with a draw, or with a line of one of its shaders.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    kind: ProblemKind,
    draw: usize,
    stage: Option<Stage>,
    included: Option<String>,
    line: Option<u32>,
    message: String,
}

impl From<Problem> for Refusal {
    fn from(Problem { kind, at, line, message, .. }: Problem) -> Self {
        let (draw, stage) = (at.index_in(Field::DRAWS).unwrap_or(0), at.shader().map(|(_, stage)| stage));
        Self { kind, draw, stage, included: at.included().map(str::to_owned), line, message }
    }
}

impl From<Refusal> for Problem {
    fn from(Refusal { kind, draw, stage, included, line, message }: Refusal) -> Self {
        let draw = FieldPath::draw(draw);
        let at = stage.map_or(draw.clone(), |stage| draw.field(stage.field()).including(included.as_deref()));
        Self { line, ..Self::new(kind, at, message) }
    }
}
