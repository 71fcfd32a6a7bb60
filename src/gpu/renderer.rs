//! Draws a scene. The window, the commands and the tests all come through here.

use std::{cell::OnceCell, collections::HashMap, rc::Rc, sync::Arc};

use glow::HasContext;

use super::{
    Gl, GlError, Picture,
    buffers::Buffers,
    counter::Counter,
    job::{Job, Part},
    probe::{Probes, Purpose},
    program::{self, Linked},
    show::{self, Shown},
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

pub struct Renderer {
    pub(super) gl: Rc<Gl>,
    /// Each draw's program at the last [`Self::plan`].
    programs: Vec<Program>,
    compiled: HashMap<Sources, (Arc<Build>, Option<Linked>)>,
    pub(super) probes: Probes,
    pub(super) buffers: Buffers,
    target: Target,
    show: OnceCell<Option<Linked>>,
    /// Where tracing draws, so that the picture stays as it is.
    pub(super) scratch: Target,
    /// The fragments that each draw of the last picture wrote.
    fragments: HashMap<usize, Counter>,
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
        }
        self.programs.clone_from(&programs);
        Plan::new(scene, programs)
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

    /// Draws into the renderer's own framebuffer. Gives the draws that the driver itself refused.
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
        let gl = Rc::clone(&self.gl);
        state::isolate(&gl);
        self.buffers.upload(scene.buffers())?;
        self.target.begin(moment.size, scene.preset().clear)?;
        // SAFETY: see the module.
        let error = || Some(unsafe { gl.get_error() }).filter(|&code| code != glow::NO_ERROR);
        error();

        self.fragments.clear();
        let mut refused = Vec::new();
        let draws = 0..stop.map_or(plan.draws.len(), |stop| stop.draw + 1);
        for job in draws.filter_map(|index| Job::new(scene, plan, index, moment)) {
            state::apply(&gl, &job.draw.state);
            let fragments = Counter::run(&gl, glow::SAMPLES_PASSED, || {
                match stop.filter(|stop| stop.draw == job.index) {
                    Some(stop) => self.run_until(&job, stop),
                    None => self.run(&job),
                }
            });
            self.fragments.insert(job.index, fragments);
            refused.extend(error().map(|code| {
                Problem::new(
                    ProblemKind::IllegalCall,
                    FieldPath::draw(job.index),
                    format!("The driver refused this draw, with error 0x{code:04X}."),
                )
            }));
        }
        state::apply(&gl, &State::default());
        Ok(refused)
    }

    fn run(&self, job: &Job<'_>) {
        if let (Some((_, Some(linked))), Some(interface)) =
            (self.compiled.get(&job.build.sources), &job.build.interface)
        {
            job.bind(linked, interface, Part::Whole);
            self.buffers.bind(job.call, interface);
            state::draw(&self.gl, job.draw.mode, job.call);
        }
    }

    fn run_until(&mut self, job: &Job<'_>, stop: &Stop) {
        self.run(&Job {
            call: &Call { instances: stop.instance.min(job.call.instances), ..job.call.clone() },
            ..*job
        });
        if let Some(probe) = self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Draw) {
            let part = Part::Listed { vertices: &stop.vertices, instance: stop.instance, primitive: 0 };
            job.bind(&probe.linked, &probe.interface, part);
            self.submit(job, &probe.interface, job.draw.mode, part);
        }
    }

    /// Runs part of a draw through a copy of its program, which must be bound.
    pub(super) fn submit(&self, job: &Job<'_>, interface: &Interface, mode: Mode, part: Part<'_>) {
        let mut call = job.call.for_copy(job.scene, job.draw, interface);
        let Part::Listed { vertices, instance, .. } = part else {
            self.buffers.bind(&call, interface);
            return state::draw(&self.gl, mode, &call);
        };
        // The list may have been made before an edit, and must not lead past a buffer's end.
        if instance >= call.instances
            || vertices.iter().any(|&vertex| !call.vertices.contains(&(vertex as usize)))
        {
            return;
        }
        for pointer in
            call.feeds.iter_mut().map(|feed| &mut feed.pointer).filter(|pointer| pointer.divisor > 0)
        {
            pointer.offset_bytes = pointer.bytes_of(pointer.element(0, instance)).start;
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
