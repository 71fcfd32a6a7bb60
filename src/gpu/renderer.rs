//! Draws a scene. The window, the commands and the tests all come through here.

mod calls;

use std::{
    cell::OnceCell,
    collections::HashMap,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use glow::HasContext;

use super::{
    Gl, GlError, Picture,
    buffers::Buffers,
    counter::Counter,
    frames::Frames,
    probe::Probes,
    program::{self, Linked},
    runaway::Watchers,
    show::{self, Shown},
    slices::{Drawing, Load, Progress},
    state,
    target::Target,
    textures::Textures,
};
use crate::{
    glsl::{Build, Message, Severity, Sources},
    preset::{TargetFormat, limits},
    scene::{DrawPlan, Moment, Plan, Problem, ProblemKind, Program, Scene, grouped},
};

/// Programs that no draw uses any more are kept for a while, since an undo or a trial often returns to one.
const SPARE_PROGRAMS: usize = 16;

/// How long a slice takes when nobody waits for it: well short of a graphics card's watchdog.
const LONG_SLICE: Duration = Duration::from_millis(600);

/// And when another thread may want it to stop.
const INTERRUPTIBLE_SLICE: Duration = Duration::from_millis(60);

pub struct Renderer {
    pub(super) gl: Rc<Gl>,
    /// Each draw's program at the last [`Self::plan`].
    programs: Vec<Program>,
    compiled: HashMap<Sources, (Arc<Build>, Option<Linked>)>,
    pub(super) probes: Probes,
    pub(super) buffers: Buffers,
    textures: Textures,
    /// What is shown and read. A paint callback holds its texture, so pictures are copied into it, never swapped.
    pub(super) target: Target,
    /// Where a picture is drawn in slices or in passes.
    pub(super) frames: Frames,
    /// The last picture, if it was timed and was quick.
    pub(super) quick: Option<Load>,
    pub(super) watchers: Watchers,
    /// Where they draw.
    pub(super) verdicts: Target,
    /// While another thread sets this, [`Self::draw`] gives up.
    pub interrupt: Option<Arc<AtomicBool>>,
    show: OnceCell<Option<Linked>>,
    /// Where tracing draws, so that the picture stays as it is.
    pub(super) scratch: Target,
    /// The fragments that each draw of the last picture wrote.
    pub(super) fragments: HashMap<usize, Counter>,
    pub(super) captures: u64,
    pub(super) pictures: u64,
}

/// Where to stop a picture, part of the way through a draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub draw: usize,
    /// The instances before this one are whole.
    pub instance: u32,
    /// The primitives of that instance that are whole, as a list of vertices.
    pub vertices: Vec<u32>,
}

impl Renderer {
    pub fn new(gl: Gl) -> Result<Self, GlError> {
        Self::on(Rc::new(gl))
    }

    /// Another renderer on the same context, with a picture of its own.
    pub fn sibling(&self) -> Result<Self, GlError> {
        Self::on(Rc::clone(&self.gl))
    }

    fn on(gl: Rc<Gl>) -> Result<Self, GlError> {
        Ok(Self {
            programs: Vec::new(),
            compiled: HashMap::new(),
            probes: Probes::default(),
            buffers: Buffers::new(&gl)?,
            target: Target::new(&gl, glow::RGBA8)?,
            textures: Textures::default(),
            frames: Frames::default(),
            quick: None,
            watchers: Watchers::new(),
            verdicts: Target::new(&gl, glow::RGBA8)?,
            interrupt: None,
            scratch: Target::new(&gl, glow::RGBA32I)?,
            fragments: HashMap::new(),
            captures: 0,
            pictures: 0,
            show: OnceCell::new(),
            gl,
        })
    }

    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    /// How many bytes of buffer data have ever been uploaded.
    pub fn bytes_uploaded(&self) -> u64 {
        self.buffers.bytes_sent
    }

    /// How many draws have ever been traced.
    pub fn captures(&self) -> u64 {
        self.captures
    }

    /// How many pictures have ever been finished.
    pub fn pictures(&self) -> u64 {
        self.pictures
    }

    /// The next scene is no edit of the last one, so no last good program may stand in for its own.
    pub fn start_afresh(&mut self) {
        self.programs.clear();
    }

    /// Compiles the shaders that changed, and works out what to draw.
    pub fn plan(&mut self, scene: &Scene) -> Plan {
        let count = scene.preset().draws.len();
        let programs: Vec<Program> = (0..count)
            .map(|draw| if draw < limits::DRAWS { self.program(scene, draw) } else { Program::default() })
            .collect();
        self.keep_only(&programs);
        Plan::new(scene, programs)
    }

    /// Makes ready to draw by another renderer's plan.
    pub fn adopt(&mut self, plan: &Plan) {
        let own = |draw: &DrawPlan| {
            let working = draw.program.working.as_ref().map(|build| self.compile(build.sources.clone()));
            Program { latest: working.clone().unwrap_or_default(), working }
        };
        let programs: Vec<Program> = plan.draws.iter().map(own).collect();
        self.keep_only(&programs);
    }

    /// These become the draws' programs, and others are dropped once there are too many.
    fn keep_only(&mut self, programs: &[Program]) {
        let builds = || programs.iter().flat_map(|program| program.working.iter().chain([&program.latest]));
        if self.compiled.len() > builds().count() + SPARE_PROGRAMS {
            self.compiled.retain(|_, (build, _)| builds().any(|used| Arc::ptr_eq(used, build)));
            self.probes.retain(self.compiled.keys());
            self.watchers.retain(|(sources, _), _| self.compiled.contains_key(sources));
        }
        // Any edit may be to a number that a loop counts to.
        if builds().any(|build| self.linked(build).is_some_and(|linked| !linked.guarded.is_empty())) {
            self.quick = None;
        }
        programs.clone_into(&mut self.programs);
    }

    fn compile(&mut self, sources: Sources) -> Arc<Build> {
        let compile = |sources: &Sources| {
            let (build, linked) = program::build(&self.gl, sources);
            (Arc::new(build), linked)
        };
        Arc::clone(&self.compiled.entry(sources).or_insert_with_key(compile).0)
    }

    /// Whether [`Self::plan`] would have to compile something.
    pub fn must_compile(&self, scene: &Scene) -> bool {
        let mut sources =
            (0..scene.preset().draws.len().min(limits::DRAWS)).filter_map(|draw| scene.sources(draw).ok());
        sources.any(|sources| !self.compiled.contains_key(&sources))
    }

    /// Works out what to draw with the programs of the last plan, if that had as many draws.
    pub fn plan_without_compiling(&self, scene: &Scene) -> Plan {
        let count = scene.preset().draws.len();
        let programs = Some(self.programs.clone()).filter(|programs| programs.len() == count);
        Plan::new(scene, programs.unwrap_or_else(|| vec![Program::default(); count]))
    }

    pub(super) fn linked(&self, build: &Build) -> Option<&Linked> {
        self.compiled.get(&build.sources)?.1.as_ref()
    }

    fn program(&mut self, scene: &Scene, draw: usize) -> Program {
        let latest = match scene.sources(draw) {
            Ok(sources) => self.compile(sources),
            Err((stage, text)) => {
                let message = Message { severity: Severity::Error, stage: Some(stage), line: None, text };
                Arc::new(Build { messages: vec![message], ..Build::default() })
            }
        };
        if latest.interface.is_some() {
            return Program { working: Some(Arc::clone(&latest)), latest };
        }
        // A draw is known by its shaders where it moved, and by its place where they were edited.
        let moved = self.programs.iter().find(|before| Arc::ptr_eq(&before.latest, &latest));
        let edited = self.programs.get(draw).filter(|_| self.programs.len() == scene.preset().draws.len());
        Program { working: moved.or(edited).and_then(|before| before.working.clone()), latest }
    }

    /// Draws into the renderer's own framebuffer. Gives the draws that the driver itself refused, or the loop
    /// that had to be stopped; then the last picture stays.
    pub fn draw(&mut self, scene: &Scene, plan: &Plan, moment: &Moment) -> Result<Vec<Problem>, GlError> {
        self.draw_until(scene, plan, moment, None)
    }

    /// Draws what a draw samples of other passes, for a renderer that is to look into it and has no picture.
    pub fn draw_what_is_sampled(&mut self, scene: &Scene, plan: &Plan, moment: &Moment) {
        let mut samplers = plan.draws.iter().flat_map(|draw| &draw.samplers);
        if samplers.any(|(_, read)| read.is_drawn()) {
            self.draw(scene, plan, moment).ok();
        }
    }

    /// Sends the buffers and textures that changed.
    pub(super) fn upload(&mut self, scene: &Scene) -> Result<(), GlError> {
        self.buffers.upload(scene.buffers())?;
        self.textures.upload(&self.gl, scene)
    }

    /// With feedback, the frames before are drawn first, unless the last picture was one of them.
    pub fn draw_until(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        let done = self.frames.number(scene, moment.size).filter(|&number| number <= moment.frame);
        let missing =
            if plan.has_feedback() { done.map_or(0, |number| number + 1)..moment.frame } else { 0..0 };
        if missing.end.saturating_sub(missing.start) > limits::FEEDBACK_FRAMES {
            let (frames, most) = (grouped(missing.end - missing.start), grouped(limits::FEEDBACK_FRAMES));
            return Err(GlError::OverLimit(format!(
                "with feedback this picture takes the {frames} frames before it, and the limit is {most}"
            )));
        }
        for frame in missing {
            let problems = self.draw_frame(scene, plan, &moment.at_frame(frame), None)?;
            if problems.iter().any(|problem| problem.kind == ProblemKind::EndlessLoop) {
                return Ok(problems);
            }
        }
        self.draw_frame(scene, plan, moment, stop)
    }

    fn draw_frame(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        let slice = if self.interrupt.is_some() { INTERRUPTIBLE_SLICE } else { LONG_SLICE };
        let mut drawing = Drawing::new(*moment, stop.cloned(), slice);
        while !self.is_interrupted() {
            match self.advance(&mut drawing, scene, plan, Duration::ZERO)? {
                Progress::Partial(_) => {}
                Progress::Whole(refused) => return Ok(refused),
                Progress::Stopped(problem) => return Ok(vec![problem]),
            }
        }
        Err(GlError::Refused("finish a picture that was interrupted".to_owned()))
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|interrupt| interrupt.load(Ordering::Relaxed))
    }

    /// Takes the last picture away.
    pub fn blank(&mut self, scene: &Scene) {
        state::isolate(&self.gl);
        self.target.begin([1, 1], scene.preset().clear).ok();
        self.fragments.clear();
        self.frames = Frames::default();
        self.unbind();
    }

    /// How many fragments a draw of the last picture wrote.
    pub fn fragments(&self, draw: usize) -> Option<usize> {
        self.fragments.get(&draw).map(Counter::result)
    }

    /// Gives the context back to the window that it belongs to.
    pub fn unbind(&self) {
        // SAFETY: see the module.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, None) }
    }

    /// What a paint callback needs to show the picture.
    pub fn shown(&self) -> Option<Shown> {
        let program = self.show.get_or_init(|| show::program(&self.gl)).as_ref()?;
        Some(Shown { program: program.id, texture: self.target.color.id })
    }

    /// One pixel of the last picture, from its top left.
    pub fn color_at(&self, pixel: [u32; 2]) -> Option<[u8; 3]> {
        self.target.read_pixel(pixel)
    }

    /// The same of a target that holds floats, which the picture can only show cut to 0 to 1.
    pub fn floats_at(&self, scene: &Scene, target: usize, pixel: [u32; 2]) -> Option<[f32; 4]> {
        let holds_floats = scene.preset().targets.get(target)?.format != TargetFormat::Rgba8;
        self.frames.shown(target).filter(|_| holds_floats)?.read_floats(pixel)
    }

    /// What a target had in the last picture, scaled to a size.
    pub fn thumbnail(&self, target: usize, size: [u32; 2]) -> Option<Picture> {
        let (source, mut small) = (self.frames.shown(target)?, Target::new(&self.gl, glow::RGBA8).ok()?);
        state::isolate(&self.gl);
        small.scale_from(source, size, glow::COLOR_BUFFER_BIT).ok()?;
        Some(small.read())
    }

    /// The last picture.
    pub fn read(&self) -> Picture {
        self.target.read()
    }
}
