//! Fixed-function state. What all draws agree on is set once, and the rest wherever it changes.

use std::ops::Range;

use super::{Generator, draws::PreparedDraw};
use crate::{
    export::code::{Statement, Value, comment, constant, floats, gl, helper, int, switch},
    preset::{Blend, BlendFactor, Choice, State, Stencil, TextureShape, limits},
};

/// The calls that give each part of the state its value; none where it makes no difference.
type Settings = Vec<Vec<Statement>>;

/// The parts that a clear goes by, and those that a blit does.
const CLEARING: Range<usize> = 0..6;
const COPYING: Range<usize> = 3..6;

#[derive(Default)]
pub struct States {
    is_web: bool,
    /// What is sure to be set at this point of a frame.
    known: Settings,
}

impl States {
    pub fn for_drawing(&self, draw: &PreparedDraw) -> Settings {
        settings(&draw.state, draw.restart, self.is_web)
    }

    pub fn for_clearing(&self, scissor: Option<[i64; 4]>) -> Settings {
        self.only(CLEARING, scissor)
    }

    pub fn for_copying(&self, scissor: Option<[i64; 4]>) -> Settings {
        self.only(COPYING, scissor)
    }

    fn only(&self, parts: Range<usize>, scissor: Option<[i64; 4]>) -> Settings {
        let all = settings(&State { scissor, ..State::default() }, None, self.is_web).into_iter().enumerate();
        all.map(|(part, calls)| if parts.contains(&part) { calls } else { Vec::new() }).collect()
    }
}

impl Generator<'_> {
    /// Makes the calls for the parts that are not known to be as wanted.
    pub(super) fn change_state(&mut self, wanted: impl FnOnce(&States) -> Settings) {
        for (part, calls) in wanted(&self.states).into_iter().enumerate() {
            if !calls.is_empty() && calls != self.states.known[part] {
                self.frame(calls.clone());
                self.states.known[part] = calls;
            }
        }
    }

    pub(super) fn lasting_state(&mut self, draws: &[Option<PreparedDraw>]) {
        let drawn = || draws.iter().flatten().filter(|draw| draw.program.is_some());
        self.code.uses_stencil = drawn().any(|draw| draw.state.stencils().is_some());
        self.states = States { is_web: self.is_web, known: settings(&State::default(), None, self.is_web) };
        let preparing =
            self.preset.draws.iter().zip(&self.plan.draws).filter(|(_, plan)| plan.resources.prepares);
        let scissors = [None].into_iter().chain(preparing.map(|(draw, _)| draw.state.scissor));
        let clears = scissors.map(|scissor| self.states.for_clearing(scissor));
        let all: Vec<Settings> = clears.chain(drawn().map(|draw| self.states.for_drawing(draw))).collect();
        let mut calls = Vec::new();
        for (part, known) in self.states.known.iter_mut().enumerate() {
            let mut wanted = all.iter().map(|settings| &settings[part]).filter(|calls| !calls.is_empty());
            let Some(first) = wanted.next().cloned() else { continue };
            if wanted.any(|other| *other != first) {
                known.clear();
            } else if first != *known {
                calls.extend(first.iter().cloned());
                *known = first;
            }
        }
        let sizes_points = self.programs.iter().any(|program| program.shaders.mention("gl_PointSize"));
        let reads_cubes = self.feeds().any(|(_, kind)| kind.shape == Some(TextureShape::Cube));
        // WebGL always has these on.
        for (is_needed, capability) in
            [(sizes_points, "PROGRAM_POINT_SIZE"), (reads_cubes, "TEXTURE_CUBE_MAP_SEAMLESS")]
        {
            calls.extend((is_needed && !self.is_web).then(|| switch(capability, true)));
        }
        if !calls.is_empty() {
            self.at = None;
            self.setup([Statement::Blank, comment("State that never changes.")].into_iter().chain(calls));
        }
    }
}

fn settings(state: &State, restart: Option<u32>, is_web: bool) -> Settings {
    // The viewport is set with the target. `State`'s own methods join the two stencils, and the two colour masks.
    let &State {
        depth,
        depth_write,
        cull,
        front,
        blend,
        wireframe,
        scissor,
        polygon_offset,
        depth_range,
        clip_distances,
        rasterizer_discard,
        viewport: _,
        stencil: _,
        stencil_back: _,
        color_write: _,
        color_mask: _,
    } = state;
    let polygons = constant(if wireframe { "LINE" } else { "FILL" });
    let [stencil_mask, stencil_test] = stencil_settings(state.stencils());
    let mut settings = vec![
        vec![gl("DepthMask", [Value::Bool(depth_write)])],
        vec![gl("ColorMask", state.written_channels().map(Value::Bool))],
        stencil_mask,
        vec![switch("RASTERIZER_DISCARD", rasterizer_discard)],
        vec![switch("SCISSOR_TEST", scissor.is_some())],
        scissor.map(|rectangle| gl("Scissor", rectangle.map(int))).into_iter().collect(),
        vec![switch("DEPTH_TEST", depth.is_some())],
        depth.map(|compare| gl("DepthFunc", [name(compare)])).into_iter().collect(),
        vec![gl("DepthRange", depth_range.map(|end| Value::Float(end.0.clamp(0.0, 1.0))))],
        vec![switch("CULL_FACE", cull.is_some())],
        cull.map(|face| gl("CullFace", [name(face)])).into_iter().collect(),
        vec![gl("FrontFace", [name(front)])],
    ];
    settings.extend(blend_settings(blend));
    settings.extend([
        vec![switch("STENCIL_TEST", state.stencils().is_some())],
        stencil_test,
        vec![match is_web {
            true => Statement::Do(helper("set_wireframe", [Value::Bool(wireframe)])),
            false => gl("PolygonMode", [constant("FRONT_AND_BACK"), polygons]),
        }],
        vec![switch("POLYGON_OFFSET_FILL", polygon_offset.is_some())],
        vec![switch("POLYGON_OFFSET_LINE", polygon_offset.is_some() && wireframe)],
        polygon_offset.map(|offset| gl("PolygonOffset", floats(offset))).into_iter().collect(),
        vec![switch("PRIMITIVE_RESTART", restart.is_some())],
        restart.map(|index| gl("PrimitiveRestartIndex", [int(index)])).into_iter().collect(),
    ]);
    let clipping = |nth| vec![switch(format!("CLIP_DISTANCE{nth}"), nth < clip_distances)];
    settings.extend((0..limits::CLIP_DISTANCES).map(clipping));
    settings
}

fn blend_settings(blend: Option<Blend>) -> [Vec<Statement>; 4] {
    use BlendFactor::{ConstantAlpha, ConstantColor, OneMinusConstantAlpha, OneMinusConstantColor};
    // The first half of the arguments is for colours, and the second for alpha.
    let call = |function: &str, arguments: &[Value]| match arguments.split_at(arguments.len() / 2) {
        (color, alpha) if color == alpha => gl(function, color.to_vec()),
        _ => gl(&format!("{function}Separate"), arguments.to_vec()),
    };
    let is_constant = |factor| {
        matches!(factor, ConstantColor | OneMinusConstantColor | ConstantAlpha | OneMinusConstantAlpha)
    };
    let with_constant = blend.filter(|blend| blend.factors().into_iter().any(is_constant));
    [
        vec![switch("BLEND", blend.is_some())],
        blend.map(|blend| call("BlendFunc", &blend.factors().map(name))).into_iter().collect(),
        vec![call("BlendEquation", &blend.unwrap_or_default().equations().map(name))],
        with_constant.map(|blend| gl("BlendColor", floats(blend.color))).into_iter().collect(),
    ]
}

/// The calls for the write mask, and those for the test.
fn stencil_settings(faces: Option<[Stencil; 2]>) -> [Vec<Statement>; 2] {
    let arguments = |Stencil { func, reference, mask, fail, depth_fail, pass, write_mask }| {
        [
            vec![int(write_mask & 255)],
            vec![name(func), int(reference.min(255)), int(mask & 255)],
            [fail, depth_fail, pass].map(name).to_vec(),
        ]
    };
    let [front, back] = faces.unwrap_or_default().map(arguments);
    let calls = |nth: usize, function: &str| {
        let separate =
            |face, own: &[Value]| gl(&format!("{function}Separate"), [&[constant(face)], own].concat());
        match front[nth] == back[nth] {
            true => vec![gl(function, front[nth].clone())],
            false => vec![separate("FRONT", &front[nth]), separate("BACK", &back[nth])],
        }
    };
    let test = faces.map(|_| [calls(1, "StencilFunc"), calls(2, "StencilOp")].concat());
    [calls(0, "StencilMask"), test.unwrap_or_default()]
}

fn name(choice: impl Choice) -> Value {
    constant(choice.gl_name())
}
