//! One frame of a program: its draws and its calls, with all that came before it and still matters.

use std::{collections::HashSet, sync::Arc};

use super::{
    Call, Mark, Object, StackFrame,
    message::Context,
    state::{Bound, Build, Entry, Gap, Note, Program, Shading, Surface},
};
use crate::scene::Picture;

#[derive(Clone)]
pub struct Logged {
    pub at: Mark,
    pub call: Call,
    /// After the call.
    pub bound: Bound,
    pub note: Option<Note>,
}

/// A call that gave an error.
#[derive(Clone)]
pub struct Refused {
    pub logged: Logged,
    /// The one that it names, or else the one in use.
    pub program: Option<Arc<Program>>,
}

/// What has gone wrong since the start, each thing once.
#[derive(Clone, Default)]
pub struct Faults {
    pub refused: Vec<Refused>,
    /// The first call that made an object before there was a context.
    pub too_early: Option<Logged>,
    pub exceptions: Vec<(String, Mark)>,
    pub missing_files: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Frame {
    /// From 1. It is 0 where the program ended no frame, and this is all that it did.
    pub number: u32,
    pub context: Context,
    pub size: [u32; 2],
    /// As the program drew it.
    pub picture: Option<Arc<Picture>>,
    /// What holds that picture, where it is not the window.
    pub shown: Option<Surface>,
    /// What earlier frames drew that this one rests on.
    pub earlier: Vec<Entry>,
    pub entries: Vec<Entry>,
    pub set_up: Vec<Logged>,
    pub calls: Vec<Logged>,
    /// The call that the program never came back from.
    pub unreturned: Option<Logged>,
    pub never_swaps: bool,
    /// Whether objects of two contexts may have been taken for one another.
    pub has_clashing_names: bool,
    pub suspect_builds: Vec<Arc<Build>>,
    pub gaps: Vec<Gap>,
    pub faults: Faults,
    pub stacks: Vec<Arc<[StackFrame]>>,
}

impl Logged {
    /// The buffer that it gives a size, and that size.
    pub fn upload(&self) -> Option<(u32, usize)> {
        let call = &self.call;
        let is_upload = call.has("size") && call.has("data") && !call.has("offset") && call.error == 0;
        is_upload.then(|| {
            (
                call.either(&["buffer"]).unwrap_or(self.bound.buffer(call.unsigned("target"))),
                call.size("size"),
            )
        })
    }
}

impl Frame {
    /// Each draw and dispatch, those of earlier frames first.
    pub fn shadings(&self) -> impl Iterator<Item = (&Entry, &Shading)> + Clone {
        self.earlier.iter().chain(&self.entries).filter_map(|entry| Some((entry, entry.shading()?)))
    }

    /// The buffers and textures that any draw reads or writes.
    pub fn used_objects(&self) -> HashSet<Object> {
        let used = self.shadings().flat_map(|(_, shading)| {
            let buffers = shading.uploads().chain(shading.recorded.iter().map(|range| &range.upload));
            buffers
                .map(|upload| Object::Buffer(upload.buffer))
                .chain(shading.textures.iter().map(|it| it.1.object))
        });
        used.collect()
    }

    pub fn logged(&self) -> impl Iterator<Item = &Logged> + Clone {
        self.set_up.iter().chain(&self.calls)
    }

    /// Whether the program stopped after it compiled a shader, and before it linked any.
    pub fn has_lone_shader(&self) -> bool {
        self.suspect_builds.iter().any(|build| build.at.is_none())
    }

    /// The width and height of what an entry draws into.
    pub fn size_of(&self, entry: &Entry) -> [i64; 2] {
        entry.output.size().unwrap_or(self.size).map(i64::from)
    }

    pub fn viewport_of(&self, entry: &Entry) -> [i64; 4] {
        let [width, height] = self.context.size.map(i64::from);
        entry.bound.render.settings.viewport.unwrap_or([0, 0, width, height])
    }

    pub fn has_depth(&self, entry: &Entry) -> bool {
        if entry.output.framebuffer == 0 { self.context.has_depth } else { entry.output.depth.is_some() }
    }
}
