//! Fixed-function state. What all draws agree on is set once, and the rest wherever it changes.

use super::{Generator, draws::PreparedDraw};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, helper, int},
    preset::{Blend, BlendEquation, Choice, State, Stencil},
};

/// The calls that give each part of the state its value; none where it makes no difference.
type Settings = Vec<Vec<Statement>>;

/// How many of them, from the first, keep a clear from writing too.
const MASKS: usize = 3;

pub struct States {
    is_web: bool,
    /// What is sure to be set at this point of a frame.
    known: Settings,
}

impl States {
    pub fn change_to(&mut self, draw: &PreparedDraw) -> Vec<Statement> {
        self.change(settings(&draw.state, draw.restart, self.is_web))
    }

    pub fn before_clearing(&mut self) -> Vec<Statement> {
        self.change(settings(&State::default(), None, self.is_web).drain(..MASKS).collect())
    }

    fn change(&mut self, wanted: Settings) -> Vec<Statement> {
        let mut calls = Vec::new();
        for (known, wanted) in
            self.known.iter_mut().zip(wanted).filter(|(known, calls)| !calls.is_empty() && *known != calls)
        {
            calls.extend(wanted.iter().cloned());
            *known = wanted;
        }
        calls
    }
}

impl Generator<'_> {
    pub(super) fn lasting_state(&mut self, draws: &[PreparedDraw]) -> States {
        let drawn = || draws.iter().filter(|draw| draw.program.is_some());
        self.code.uses_stencil = drawn().any(|draw| draw.state.stencil.is_some());
        let all: Vec<Settings> =
            drawn().map(|draw| settings(&draw.state, draw.restart, self.is_web)).collect();
        let mut known = settings(&State::default(), None, self.is_web);
        let mut calls = Vec::new();
        for (part, known) in known.iter_mut().enumerate() {
            let for_clearing = Some(&*known).filter(|_| part < MASKS);
            let for_draws = all.iter().map(|settings| &settings[part]);
            let mut wanted = for_clearing.into_iter().chain(for_draws).filter(|calls| !calls.is_empty());
            let Some(first) = wanted.next().cloned() else { continue };
            if wanted.any(|other| *other != first) {
                known.clear();
            } else if first != *known {
                calls.extend(first.iter().cloned());
                *known = first;
            }
        }
        let mention = |word| self.programs.iter().any(|program| program.shaders.mention(word));
        // WebGL always has these on.
        for (word, capability) in
            [("gl_PointSize", "PROGRAM_POINT_SIZE"), ("samplerCube", "TEXTURE_CUBE_MAP_SEAMLESS")]
        {
            calls.extend((!self.is_web && mention(word)).then(|| switch(capability, true)));
        }
        if !calls.is_empty() {
            self.at = None;
            self.setup([Statement::Blank, comment("State that never changes.")].into_iter().chain(calls));
        }
        States { is_web: self.is_web, known }
    }
}

fn switch(capability: &'static str, on: bool) -> Statement {
    gl(if on { "Enable" } else { "Disable" }, [constant(capability)])
}

fn settings(state: &State, restart: Option<u32>, is_web: bool) -> Settings {
    let &State { depth, depth_write, cull, front, blend, wireframe, stencil, color_write, .. } = state;
    let polygons = constant(if wireframe { "LINE" } else { "FILL" });
    let stencil_test = |Stencil { func, reference, mask, fail, depth_fail, pass, write_mask: _ }| {
        [
            gl("StencilFunc", [constant(func.label()), int(reference.min(255)), int(mask & 255)]),
            gl("StencilOp", [fail, depth_fail, pass].map(|operation| constant(operation.label()))),
        ]
    };
    let blending = |Blend { source, destination, .. }| {
        gl("BlendFunc", [constant(source.label()), constant(destination.label())])
    };
    let equation = blend.map_or(BlendEquation::Add, |blend| blend.equation);
    vec![
        vec![gl("DepthMask", [Value::Bool(depth_write)])],
        vec![gl("ColorMask", [color_write; 4].map(Value::Bool))],
        vec![gl("StencilMask", [int(stencil.unwrap_or_default().write_mask & 255)])],
        vec![switch("DEPTH_TEST", depth.is_some())],
        depth.map(|compare| gl("DepthFunc", [constant(compare.label())])).into_iter().collect(),
        vec![switch("CULL_FACE", cull.is_some())],
        cull.map(|face| gl("CullFace", [constant(face.label())])).into_iter().collect(),
        vec![gl("FrontFace", [constant(front.label())])],
        vec![switch("BLEND", blend.is_some())],
        blend.map(blending).into_iter().collect(),
        vec![gl("BlendEquation", [constant(equation.label())])],
        vec![switch("STENCIL_TEST", stencil.is_some())],
        stencil.into_iter().flat_map(stencil_test).collect(),
        vec![match is_web {
            true => Statement::Do(helper("set_wireframe", [Value::Bool(wireframe)])),
            false => gl("PolygonMode", [constant("FRONT_AND_BACK"), polygons]),
        }],
        vec![switch("PRIMITIVE_RESTART", restart.is_some())],
        restart.map(|index| gl("PrimitiveRestartIndex", [int(index)])).into_iter().collect(),
    ]
}
