//! OpenGL's state, kept from the calls. Each file has one kind of object, and takes the calls that concern it.
//!
//! What a draw holds on to is shared, and copied only when a later call changes it.

mod arrays;
mod buffers;
mod draws;
mod framebuffers;
mod programs;
mod render;
mod texels;
mod textures;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

pub use arrays::{Pointer, VertexArray};
pub use buffers::{BufferRange, Upload};
pub use draws::{Entry, Feed, Shading, Work, sampled_target};
pub use framebuffers::{Attachments, Surface};
pub use programs::{Build, Program, Shader};
pub use textures::{Parameters, Storage};

use super::{
    Call, Mark, Object,
    message::{Context, Linked},
    registry,
};
use crate::preset;

/// Calls that leave no mark on a picture, or whose mark comes by way of other calls.
const IGNORED: &str = "Gen Create Delete Flush Finish Hint Validate Debug PushDebug PopDebug Object Read Pixel Unmap \
    Invalidate Fence ClientWait Wait MemoryBarrier TextureBarrier BeginQuery EndQuery Query Release BindAttrib \
    BindFragData ProgramParameter Get Check Clamp Color Vertex Normal TexCoord End Matrix Load Push Pop Translate Rotate Scale \
    Ortho Frustum Mult ShadeModel Light Material TexEnv EnableClient DisableClient ClientActive RasterPos WindowPos";

const MOST_NOTES: usize = 20_000;

/// Something that a preset cannot hold.
#[derive(Clone, Debug)]
pub struct Gap {
    pub at: Mark,
    /// To follow “not carried over”.
    pub what: String,
    /// Whether a draw is lost by it. Any other gap matters only if the pictures differ.
    pub loses_draw: bool,
}

/// Why a call was not followed.
pub enum Refusal {
    /// The call is not this file's.
    Other,
    /// To follow “not carried over”.
    Gap(String),
    /// So many bytes, which end the recording.
    TooLarge(u64),
}

type Followed = Result<(), Refusal>;

/// What is bound in a context. It is cheap to copy.
#[derive(Clone, Default)]
pub struct Bound {
    /// By their targets. The indices' binding belongs to the vertex array.
    pub buffers: Arc<BTreeMap<u32, u32>>,
    pub array_name: u32,
    pub array: Arc<VertexArray>,
    pub program: u32,
    /// By unit and target.
    pub textures: Arc<BTreeMap<(u32, u32), u32>>,
    pub framebuffer: u32,
    pub render: Arc<render::Render>,
}

/// What contexts do not share.
#[derive(Default)]
pub struct ContextState {
    pub facts: Context,
    pub bound: Bound,
    /// All but the bound one.
    arrays: HashMap<u32, Arc<VertexArray>>,
    constants: BTreeMap<u32, [f64; 4]>,
    /// By target and binding point. Those of transform feedback are also by their object.
    indexed: BTreeMap<(u32, u32, u32), buffers::Binding>,
    feedback: u32,
    is_recording_feedback: bool,
    framebuffers: HashMap<u32, framebuffers::Framebuffer>,
    read_framebuffer: u32,
    renderbuffer: u32,
    unit: u32,
    samplers: HashMap<u32, u32>,
    images: HashMap<u32, u32>,
    pixel_store: HashMap<u32, usize>,
    /// A bind of `GL_ARRAY_BUFFER` that no call has made use of.
    idle_bind: Option<(u32, Mark)>,
    /// The last object that was deleted while it was in use, with the call, and for a texture its unit.
    deleted: Option<(Object, Mark, u32)>,
}

#[derive(Default)]
pub struct State {
    /// The call that is being followed.
    pub mark: Mark,
    /// The number of the last call that drew.
    last_draw: u64,
    pub context: ContextState,
    other_contexts: HashMap<u64, ContextState>,
    buffers: buffers::Buffers,
    programs: programs::Programs,
    textures: textures::Textures,
    /// The draws, clears and copies since these were last taken.
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    /// What there is to say about single calls.
    pub notes: BTreeMap<u64, Note>,
    /// Bytes that calls have taken without sending any, since `has_grown` was last true.
    allocated: usize,
    /// Whether two contexts have each made an object of one name. Their objects are all kept together here.
    pub has_clashing_names: bool,
    /// Whether what is drawn into the window will be swapped away before any frame is taken.
    pub is_window_unseen: bool,
}

/// Why a call had less effect than its author may think.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// A pointer that this later call replaced before any draw.
    Replaced(Mark),
    NoLocation,
    Masked,
}

impl State {
    /// A call that was refused changes nothing, but still shows what was meant.
    pub fn follow(&mut self, call: &Call) -> Result<(), u64> {
        let families = [
            Self::draw_call,
            Self::program_call,
            Self::array_call,
            Self::buffer_call,
            Self::texture_call,
            Self::render_call,
            Self::framebuffer_call,
        ];
        if self.notes.len() > MOST_NOTES {
            self.notes.pop_last();
        }
        let has_run = call.error == 0 && call.has_returned;
        let families = &families[..if has_run { families.len() } else { 2 }];
        let name = call.name().trim_start_matches("gl");
        let mut outcomes = families.iter().map(|family| family(self, name, call));
        match outcomes.find(|outcome| !matches!(outcome, Err(Refusal::Other))) {
            Some(Err(Refusal::TooLarge(bytes))) => return Err(bytes),
            Some(Err(Refusal::Gap(what))) => self.gap(what, false),
            None if has_run && !IGNORED.split(' ').any(|start| name.starts_with(start)) => {
                self.gap(format!("`{}`", call.name()), false)
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether enough has been allocated for the memory to be worth measuring again.
    pub fn has_grown(&mut self) -> bool {
        let has_grown = self.allocated > 1 << 24;
        self.allocated *= usize::from(!has_grown);
        has_grown
    }

    /// Each is named once.
    fn gap(&mut self, what: String, loses_draw: bool) {
        if self.gaps.len() < 100 && self.gaps.iter().all(|gap| gap.what != what) {
            self.gaps.push(Gap { at: self.mark, what, loses_draw });
        }
    }

    pub fn make_current(&mut self, facts: Context) {
        let next = self.other_contexts.remove(&facts.handle);
        let last = std::mem::replace(
            &mut self.context,
            next.unwrap_or(ContextState { facts, ..Default::default() }),
        );
        self.other_contexts.insert(last.facts.handle, last);
    }

    pub fn link(&mut self, linked: Linked) {
        self.programs.link(linked, self.mark);
    }
}

impl Bound {
    /// The one that is bound to a target, or 0.
    pub fn buffer(&self, target: u32) -> u32 {
        match target {
            glow::ELEMENT_ARRAY_BUFFER => self.array.indices,
            _ => self.buffers.get(&target).copied().unwrap_or(0),
        }
    }

    pub fn state(&self) -> preset::State {
        self.render.state()
    }
}

fn choice<C: preset::Choice>(value: f64) -> Result<C, Refusal> {
    C::from_gl(value as u32).ok_or_else(|| Refusal::Gap(format!("`{}`", registry::spelt(value as u32))))
}
