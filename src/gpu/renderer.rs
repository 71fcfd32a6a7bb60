//! Draws a scene, with all that OpenGL holds for it.

mod calls;

use std::{collections::HashMap, rc::Rc, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Gl, GlError,
    buffers::{Buffer, Buffers},
    counter::Counter,
    frames::Frames,
    look,
    probe::Probes,
    program::{self, Linked},
    region::{Region, from_bottom},
    runaway::Watchers,
    slices::Workload,
    state,
    target::Target,
    textures::{Textures, Units},
};
use crate::{
    glsl::{Build, Sources},
    preset::{Camera, Format, TextureShape},
    scene::{Look, Moment, Picture, Plan, Scene},
};

/// Programs that no draw uses any more are kept for a while, since an undo or a trial often returns to one.
const SPARE_PROGRAMS: usize = 32;

pub struct Renderer {
    pub(super) gl: Rc<Gl>,
    compiled: HashMap<Sources, (Arc<Build>, Option<Linked>)>,
    pub(super) probes: Probes,
    pub(super) buffers: Buffers,
    textures: Textures,
    units: Units,
    /// See [`RESULT_BLOCKS`](crate::glsl::RESULT_BLOCKS).
    pub(super) results: Buffer,
    /// The last whole picture.
    pub(super) target: Target,
    /// Where a picture is drawn in slices or in passes.
    pub(super) frames: Frames,
    /// The last picture, if it was timed and was quick.
    pub(super) quick: Option<Workload>,
    pub(super) watchers: Watchers,
    /// Where the watchers draw.
    pub(super) verdicts: Target,
    /// Where tracing draws, so that the picture stays as it is.
    pub(super) scratch: Target,
    /// The fragments that each draw of the last picture wrote.
    pub(super) fragments: HashMap<usize, Counter>,
}

/// Where to stop a picture, part of the way through a draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub draw: usize,
    /// The instances before this one are whole.
    pub instance: u32,
    /// The primitives of that instance that are whole, as a list of vertices.
    pub vertices: Vec<u32>,
}

impl Renderer {
    pub fn new(gl: Gl) -> Result<Self, GlError> {
        let gl = Rc::new(gl);
        Ok(Self {
            compiled: HashMap::new(),
            probes: Probes::default(),
            buffers: Buffers::new(&gl)?,
            target: Target::new(&gl, Format::Rgba8)?,
            textures: Textures::default(),
            units: Units::default(),
            results: Buffer::new(&gl)?,
            frames: Frames::default(),
            quick: None,
            watchers: Watchers::new(),
            verdicts: Target::new(&gl, Format::Rgba8)?,
            scratch: Target::new(&gl, Format::Rgba32I)?,
            fragments: HashMap::new(),
            gl,
        })
    }

    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    pub fn compile(&mut self, sources: Sources) -> Arc<Build> {
        let compile = |sources: &Sources| {
            let (build, linked) = program::build(&self.gl, sources);
            (Arc::new(build), linked)
        };
        Arc::clone(&self.compiled.entry(sources).or_insert_with_key(compile).0)
    }

    /// After an edit: these are now in use, and others are dropped once there are too many.
    pub fn keep_only(&mut self, builds: &[Arc<Build>]) {
        if self.compiled.len() > builds.len() + SPARE_PROGRAMS {
            self.compiled.retain(|_, (build, _)| builds.iter().any(|used| Arc::ptr_eq(used, build)));
            self.probes.retain(self.compiled.keys());
            self.watchers.retain(|(sources, _), _| self.compiled.contains_key(sources));
        }
        // Any edit may be to a number that a loop counts to, or that says how much is emitted.
        let has_loops = |build: &Build| self.linked(build).is_some_and(|linked| !linked.guarded.is_empty());
        if builds.iter().any(|build| has_loops(build) || build.sources.emitter().is_some()) {
            self.quick = None;
        }
    }

    pub(super) fn linked(&self, build: &Build) -> Option<&Linked> {
        self.compiled.get(&build.sources)?.1.as_ref()
    }

    /// Sends the buffers and textures that changed.
    pub(super) fn upload(&mut self, scene: &Scene) -> Result<(), GlError> {
        self.buffers.upload(scene.buffers())?;
        self.textures.upload(&self.gl, scene)
    }

    /// How many fragments each draw of the last picture wrote.
    pub fn fragments(&self) -> HashMap<usize, usize> {
        self.fragments.iter().map(|(draw, counter)| (*draw, counter.result())).collect()
    }

    /// The numbers at one pixel, from the top left, of what the moment looks at, unless the picture shows them as they are.
    pub fn floats_at(&self, moment: &Moment, pixel: [u32; 2]) -> Option<[f32; 4]> {
        let is_hidden =
            |source: &&Target| !look::is_as_stored(source, moment.look) || !source.format.is_normalized();
        let source = self.frames.shown(moment.target).filter(is_hidden)?;
        let [x, y] = from_bottom(pixel, source.size())?;
        source.read_values(moment.look.plane, moment.look.layer, Region { x, y, width: 1, height: 1 }).pop()
    }

    /// What a target had in the last picture, scaled to a size.
    pub fn thumbnail(&self, target: usize, layer: u32, size: [u32; 2]) -> Option<Picture> {
        let new = || Target::shaped(&self.gl, Format::Rgba8, TextureShape::Flat, false).ok();
        let (mut source, mut whole, mut small) = (self.frames.shown(Some(target))?, new()?, new()?);
        state::isolate(&self.gl);
        let mut look = Look { layer, ..Look::default() };
        if !look::is_as_stored(source, look) {
            look::show(source, look, &Camera::default(), &mut whole).ok()?;
            (source, look.layer) = (&whole, 0);
        }
        small.scale_from(source, look.layer, size).ok()?;
        Some(small.read())
    }

    /// The bytes of a buffer in the last picture, as a draw found them.
    pub fn bytes(&mut self, scene: &Scene, plan: &Plan, buffer: usize, draw: usize) -> Option<Vec<u8>> {
        self.upload(scene).ok()?;
        Some(self.frames.buffer(plan, &self.buffers, buffer, draw).read())
    }

    /// The size of the last picture.
    pub fn size(&self) -> [u32; 2] {
        self.target.size()
    }

    /// Copies the last picture out, as RGBA from the bottom left.
    pub fn read_into(&self, rgba: &mut [u8]) {
        self.target.read_whole(rgba);
    }
}
