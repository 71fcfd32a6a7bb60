//! Draws a scene. The window, the commands and the tests all come through here.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use glow::HasContext;

use super::{
    Gl, GlError, Picture,
    buffers::Buffers,
    program::{self, Linked},
    state,
    target::{Shown, Target},
};
use crate::{
    glsl::{Build, Message, Severity, Sources},
    preset::{FieldPath, State},
    scene::{Moment, Plan, Problem, Program, Scene, uniforms},
};

pub struct Renderer {
    gl: Rc<Gl>,
    /// Each draw's program at the last [`Self::plan`].
    programs: Vec<Program>,
    compiled: HashMap<Sources, (Arc<Build>, Option<Linked>)>,
    buffers: Buffers,
    target: Target,
}

impl Renderer {
    pub fn new(gl: Gl) -> Result<Self, GlError> {
        let gl = Rc::new(gl);
        let (buffers, target) = (Buffers::new(&gl)?, Target::new(&gl)?);
        Ok(Self { gl, programs: Vec::new(), compiled: HashMap::new(), buffers, target })
    }

    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    /// How many bytes of buffer data have ever been uploaded.
    pub fn bytes_uploaded(&self) -> u64 {
        self.buffers.bytes_sent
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
        self.compiled.retain(|_, (build, _)| builds().any(|used| Arc::ptr_eq(used, build)));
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
        let (gl, preset) = (&self.gl, scene.preset());
        state::isolate(gl);
        self.buffers.upload(scene.buffers())?;
        self.target.begin(moment.size, preset.clear)?;
        // SAFETY: see the module.
        let error = || Some(unsafe { gl.get_error() }).filter(|&code| code != glow::NO_ERROR);
        error();

        let mut refused = Vec::new();
        for (index, (draw, planned)) in preset.draws.iter().zip(&plan.draws).enumerate() {
            let compiled =
                planned.program.working.as_ref().and_then(|build| self.compiled.get(&build.sources));
            let (Some(call), Some(interface), Some((_, Some(linked)))) =
                (&planned.call, planned.program.interface(), compiled)
            else {
                continue;
            };
            linked.bind(interface, |uniform| {
                uniforms::value(uniform, draw, &preset.camera, call.asked, moment)
            });
            self.buffers.bind(call, interface);
            state::apply(gl, &draw.state);
            state::draw(gl, draw.mode, call);
            refused.extend(error().map(|code| {
                Problem::error(
                    FieldPath::draw(index),
                    format!("The driver refused this draw, with error 0x{code:04X}."),
                )
            }));
        }
        state::apply(gl, &State::default());
        Ok(refused)
    }

    /// Readies the picture that was just drawn for a window, and gives the context back to it.
    pub fn finish_for_window(&self) {
        self.target.finish_for_window();
    }

    /// What a paint callback needs to show the picture.
    pub fn shown(&self) -> Shown {
        self.target.shown()
    }

    /// The last picture.
    pub fn read(&self) -> Picture {
        self.target.read()
    }
}
