//! Draws a scene. The window, the commands and the tests all come through here.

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
    job::{Job, Part},
    probe::{Probe, Probes, Purpose},
    program::{self, Linked},
    runaway::Watchers,
    show::{self, Shown},
    slices::{Drawing, Load, Progress},
    state,
    target::Target,
};
use crate::{
    glsl::{Build, Interface, Message, Severity, Sources},
    preset::{FieldPath, IndexType, Mode, State},
    scene::{Call, IndexFeed, Moment, Plan, Problem, ProblemKind, Program, Scene},
    vertex::IndexReader,
};

/// Programs that no draw uses any more are kept for a while, since an undo or a trial often returns to one.
const SPARE_PROGRAMS: usize = 16;

/// How long a slice takes when nobody waits between slices: short enough for a graphics card's watchdog.
const LONG_SLICE: Duration = Duration::from_millis(100);

pub struct Renderer {
    pub(super) gl: Rc<Gl>,
    /// Each draw's program at the last [`Self::plan`].
    programs: Vec<Program>,
    compiled: HashMap<Sources, (Arc<Build>, Option<Linked>)>,
    pub(super) probes: Probes,
    pub(super) buffers: Buffers,
    pub(super) target: Target,
    /// Where a picture is drawn in slices.
    pub(super) back: Target,
    /// The last picture, if it was timed and was quick.
    pub(super) quick: Option<Load>,
    pub(super) watchers: Watchers,
    /// Where they draw.
    pub(super) verdicts: Target,
    /// While another thread sets this, [`Self::draw`] gives up.
    pub interrupt: Arc<AtomicBool>,
    show: OnceCell<Option<Linked>>,
    /// Where tracing draws, so that the picture stays as it is.
    pub(super) scratch: Target,
    /// The fragments that each draw of the last picture wrote.
    pub(super) fragments: HashMap<usize, Counter>,
    pub(super) captures: u64,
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
            back: Target::new(&gl, glow::RGBA8)?,
            quick: None,
            watchers: Watchers::new(),
            verdicts: Target::new(&gl, glow::RGBA8)?,
            interrupt: Arc::default(),
            scratch: Target::new(&gl, glow::RGBA32I)?,
            fragments: HashMap::new(),
            captures: 0,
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

    /// The next scene is no edit of the last one, so no last good program may stand in for its own.
    pub fn start_afresh(&mut self) {
        self.programs.clear();
    }

    /// Compiles the shaders that changed, and works out what to draw.
    pub fn plan(&mut self, scene: &Scene) -> Plan {
        let count = scene.preset().draws.len();
        let programs: Vec<Program> = (0..count).map(|draw| self.program(scene, draw)).collect();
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
        self.programs.clone_from(&programs);
        Plan::new(scene, programs)
    }

    /// Whether [`Self::plan`] would have to compile something.
    pub fn must_compile(&self, scene: &Scene) -> bool {
        let mut sources = (0..scene.preset().draws.len()).filter_map(|draw| scene.sources(draw).ok());
        sources.any(|sources| !self.compiled.contains_key(&sources))
    }

    /// Works out what to draw with the programs of the last plan, whatever the shaders say now.
    pub fn plan_without_compiling(&self, scene: &Scene) -> Plan {
        let mut programs = self.programs.clone();
        programs.resize_with(scene.preset().draws.len(), Program::default);
        Plan::new(scene, programs)
    }

    pub(super) fn linked(&self, build: &Build) -> Option<&Linked> {
        self.compiled.get(&build.sources)?.1.as_ref()
    }

    fn program(&mut self, scene: &Scene, draw: usize) -> Program {
        let latest = match scene.sources(draw) {
            Ok(sources) => {
                let compile = |sources: &Sources| {
                    let (build, linked) = program::build(&self.gl, sources);
                    (Arc::new(build), linked)
                };
                Arc::clone(&self.compiled.entry(sources).or_insert_with_key(compile).0)
            }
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

    pub fn draw_until(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        let mut drawing = Drawing::new(*moment, stop.cloned(), LONG_SLICE);
        while !self.interrupt.load(Ordering::Relaxed) {
            match self.advance(&mut drawing, scene, plan, Duration::ZERO)? {
                Progress::Partial(_) => {}
                Progress::Whole(refused) => return Ok(refused),
                Progress::Stopped(problem) => return Ok(vec![problem]),
            }
        }
        Err(GlError::Refused("finish a picture that was interrupted".to_owned()))
    }

    /// Takes the last picture away.
    pub fn blank(&mut self, scene: &Scene) {
        state::isolate(&self.gl);
        self.target.begin([1, 1], scene.preset().clear).ok();
        self.fragments.clear();
        self.unbind();
    }

    /// One call a draw, and no waiting for the driver.
    pub(super) fn draw_at_once<'a>(
        &mut self,
        scene: &Scene,
        jobs: impl Iterator<Item = Job<'a>>,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        self.target.begin(moment.size, scene.preset().clear)?;
        self.fragments.clear();
        let mut refused = Vec::new();
        for job in jobs {
            state::apply(&self.gl, &job.draw.state);
            let (fragments, refusal) =
                self.counting(&job, |renderer| match stop.filter(|stop| stop.draw == job.index) {
                    Some(stop) => renderer.run_until(&job, stop),
                    None => renderer.run(&job, Part::Whole, None),
                });
            self.fragments.insert(job.index, fragments);
            refused.extend(refusal);
        }
        state::apply(&self.gl, &State::default());
        Ok(refused)
    }

    /// The fragments that `draw` writes, and the driver's refusal, if any.
    pub(super) fn counting(
        &mut self,
        job: &Job<'_>,
        draw: impl FnOnce(&mut Self),
    ) -> (Counter, Option<Problem>) {
        let gl = Rc::clone(&self.gl);
        // SAFETY: see the module.
        let error = || Some(unsafe { gl.get_error() }).filter(|&code| code != glow::NO_ERROR);
        error();
        let fragments = Counter::run(&gl, glow::SAMPLES_PASSED, || draw(self));
        let message = error().map(|code| format!("The driver refused this draw, with error 0x{code:04X}."));
        (
            fragments,
            message.map(|text| Problem::new(ProblemKind::IllegalCall, FieldPath::draw(job.index), text)),
        )
    }

    /// Runs part of a draw through its own program, or through a copy.
    pub(super) fn run(&self, job: &Job<'_>, part: Part<'_>, copy: Option<&Probe>) {
        let own = self.linked(job.build).zip(job.build.interface.as_ref());
        if let Some((linked, interface)) = copy.map(|copy| (&copy.linked, &copy.interface)).or(own) {
            job.bind(linked, interface, part);
            self.submit(job, interface, job.draw.mode, part);
        }
    }

    fn run_until(&mut self, job: &Job<'_>, stop: &Stop) {
        self.run(job, Part::Instances { first: 0, count: stop.instance.min(job.call.instances) }, None);
        let part = Part::Listed { vertices: &stop.vertices, instance: stop.instance, primitive: 0 };
        let copy = self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Draw);
        self.run(job, part, copy.as_deref());
    }

    /// Runs part of a draw through the program that is bound, which takes `interface`.
    pub(super) fn submit(&self, job: &Job<'_>, interface: &Interface, mode: Mode, part: Part<'_>) {
        let is_own = job.build.interface.as_ref().is_some_and(|own| std::ptr::eq(own, interface));
        let mut call =
            if is_own { job.call.clone() } else { job.call.for_copy(job.scene, job.draw, interface) };
        let instance = part.first_instance();
        if instance >= call.instances {
            return;
        }
        for pointer in
            call.feeds.iter_mut().map(|feed| &mut feed.pointer).filter(|pointer| pointer.divisor > 0)
        {
            pointer.offset_bytes = pointer.bytes_of(pointer.element(0, instance)).start;
        }
        if let Part::Instances { count, .. } = part {
            call.instances = count.min(call.instances - instance);
        }
        let Part::Listed { vertices, .. } = part else {
            self.buffers.bind(&call, interface);
            return state::draw(&self.gl, mode, &call);
        };
        // The list may have been made before an edit, and must not lead past a buffer's end.
        if vertices.iter().any(|&vertex| !call.vertices.contains(&(vertex as usize))) {
            return;
        }
        self.buffers.bind(&call, interface);
        self.buffers.bind_list(vertices);
        let reader = IndexReader { index_type: IndexType::U32, offset_bytes: 0, restart: false };
        let listed = Call {
            indices: Some(IndexFeed { buffer: 0, reader }),
            count: vertices.len() as u32,
            instances: 1,
            ..call
        };
        state::draw(&self.gl, mode.list(), &listed);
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
        Some(Shown { program: program.id, texture: self.target.color })
    }

    /// One pixel of the last picture, from its top left.
    pub fn color_at(&self, pixel: [u32; 2]) -> Option<[u8; 3]> {
        self.target.read_pixel(pixel)
    }

    /// The last picture.
    pub fn read(&self) -> Picture {
        self.target.read()
    }
}
