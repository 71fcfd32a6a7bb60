//! Works out the calls that a scene amounts to: the same ones that `gpu` makes, in a tutorial's order.

mod arrays;
mod blocks;
mod draws;
mod framebuffers;
mod inputs;
mod live;
mod matrices;
mod names;
mod passes;
mod programs;
mod samplers;
mod shaders;
mod state;
mod targets;
mod textures;
mod uniforms;
mod webgl;
mod webgl_limits;
mod writes;

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Display,
};

use super::{
    Language,
    code::{Array, Code, Statement, Step, Value, bind},
};
use crate::{
    preset::{FieldPath, Preset, Sampling},
    scene::{Plan, Scene},
};

pub fn code<'a>(scene: &'a Scene, plan: &'a Plan, language: Language) -> Code<'a> {
    let mut generator = Generator {
        scene,
        preset: scene.preset(),
        plan,
        is_web: language == Language::WebGl,
        code: Code { version: 330, ..Code::default() },
        names: names::Names::default(),
        at: None,
        is_off: false,
        extensions: BTreeSet::new(),
        programs: Vec::new(),
        numbers_listed: 0,
        arrays: HashMap::new(),
        buffers: HashMap::new(),
        textures: HashMap::new(),
        samplers: Vec::new(),
        surfaces: Vec::new(),
        combined: HashMap::new(),
        states: state::States::default(),
        bound: None,
        viewport: None,
        camera_matrices: HashMap::new(),
        shared: Vec::new(),
    };
    generator.all();
    generator.code
}

struct Generator<'a> {
    scene: &'a Scene,
    preset: &'a Preset,
    plan: &'a Plan,
    is_web: bool,
    code: Code<'a>,
    names: names::Names,
    /// The field that the next statements come from, and whether they are commented out.
    at: Option<FieldPath>,
    is_off: bool,
    /// What WebGL must be asked for.
    extensions: BTreeSet<&'static str>,
    programs: Vec<programs::Program>,
    numbers_listed: usize,
    /// Each declared array, by the preset's buffer; `None` for one that is empty.
    arrays: HashMap<usize, Option<Array>>,
    /// Each buffer object's variable, by the preset's buffer and its target.
    buffers: HashMap<(usize, &'static str), String>,
    textures: HashMap<usize, textures::TextureObject>,
    /// Each sampler object's variable.
    samplers: Vec<(Sampling, String)>,
    /// One for each target, and then the picture's.
    surfaces: Vec<targets::Surface>,
    /// The framebuffers that draw into several surfaces at once.
    combined: HashMap<Vec<usize>, framebuffers::Framebuffer>,
    states: state::States,
    /// The surfaces and the layer that are drawn into at this point of a frame, and the viewport, where they are known.
    bound: Option<(Vec<usize>, Option<u32>)>,
    viewport: Option<[Value; 4]>,
    /// The variables for the entries of `cameras`, by the entry and the matrix.
    camera_matrices: HashMap<(String, &'static str), String>,
    /// The variables that all the draws of a frame share, such as `time`, each after those that it needs.
    shared: Vec<(String, Vec<Statement>)>,
}

impl Generator<'_> {
    fn all(&mut self) {
        let programs: Vec<Option<usize>> = (0..self.plan.draws.len())
            .map(|draw| self.program(draw).filter(|&program| self.can_draw(draw, program)))
            .collect();
        self.create_buffers();
        let draws: Vec<Option<draws::PreparedDraw>> =
            programs.iter().enumerate().map(|(draw, &program)| self.prepare(draw, program)).collect();
        self.create_textures();
        self.create_targets();
        self.lasting_state(&draws);

        self.begin_frame();
        for (index, (program, prepared)) in programs.into_iter().zip(&draws).enumerate() {
            self.entry(index, program, prepared.as_ref());
        }
        self.copy_to_previous_buffers();
        self.end_frame();

        self.at = None;
        let shared = std::mem::take(&mut self.shared).into_iter().flat_map(|(_, statements)| statements);
        let shared = self.steps(shared.chain([Statement::Blank]));
        self.code.frame.splice(0..0, shared);
        let extensions = self.steps(webgl::requests(&self.extensions));
        self.code.setup.splice(0..0, extensions);
    }

    /// Notes that the language cannot do a draw.
    fn refuse(&mut self, draw: usize, why: impl Display) {
        self.code.refusals.push(format!("{}: {why}", self.preset.draw_label(draw)));
    }

    fn setup(&mut self, statements: impl IntoIterator<Item = Statement>) {
        self.code.setup.extend(self.steps(statements));
    }

    fn frame(&mut self, statements: impl IntoIterator<Item = Statement>) {
        self.code.frame.extend(self.steps(statements));
    }

    fn steps(&self, statements: impl IntoIterator<Item = Statement>) -> Vec<Step> {
        let step = |statement| Step { statement, at: self.at.clone(), is_off: self.is_off };
        statements.into_iter().map(step).collect()
    }

    /// Makes an object of a kind such as `Buffer`, and binds it.
    fn create_bound(&mut self, kind: &'static str, target: &'static str, name: &str) {
        self.setup([Statement::Create(kind, name.to_owned()), bind(kind, target, name)]);
    }

    /// A name for something of a draw's. With one draw, the role is enough.
    fn name_in(&mut self, draw: usize, role: &str) -> String {
        match self.preset.draws.len() {
            1 => self.names.claim("", role),
            _ => self.names.claim(&self.preset.draw_label(draw), role),
        }
    }
}
