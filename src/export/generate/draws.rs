//! One draw: what is set up for it once, and what it does in every frame.

use super::{Generator, arrays::INDICES, inputs::bytes, programs::all_inputs, state::States, webgl};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, int, object},
    glsl::{Primitive, Severity},
    preset::{Choice, Field, FieldPath, IndexType, Mode, State},
    scene::Call,
};

/// A draw whose vertex array is set up.
pub struct PreparedDraw {
    pub index: usize,
    /// `None` if the draw is skipped.
    pub program: Option<usize>,
    vertex_array: String,
    /// The draw's state, as far as the language can draw it.
    pub state: State,
    /// The index that restarts primitives, where OpenGL must be told.
    pub restart: Option<u32>,
    command: Command,
}

/// The arguments of the draw call.
struct Command {
    mode: Mode,
    first: i64,
    count: i64,
    instances: i64,
    /// Their type, and their offset in bytes.
    indices: Option<(IndexType, i64)>,
}

impl<'a> Generator<'a> {
    pub(super) fn prepare(&mut self, index: usize, program: Option<usize>) -> PreparedDraw {
        let (draw, plan) = (&self.preset.draws[index], &self.plan.draws[index]);
        let (call, vertex_array) =
            (plan.call.as_ref().filter(|_| program.is_some()), self.name_in(index, "vao"));
        let purpose = match self.preset.draws.len() {
            1 => "The vertex array remembers where each input finds its numbers.".to_owned(),
            _ => format!("The vertex array for {}.", self.preset.draw_label(index)),
        };
        (self.at, self.is_off) = (None, false);
        self.setup([
            Statement::Blank,
            comment(purpose),
            Statement::Create("VertexArray", vertex_array.clone()),
            gl("BindVertexArray", [object(&vertex_array)]),
        ]);
        let inputs = match program {
            Some(program) => self.programs[program].inputs.clone(),
            None => all_inputs(&plan.program.latest),
        };
        self.point_inputs(index, &inputs, call);

        let command = Command {
            mode: draw.mode,
            first: call.map_or(draw.first, |call| call.first.into()),
            count: call.map_or(draw.count.unwrap_or(plan.natural_count.unwrap_or(0) as i64), |call| {
                call.count.into()
            }),
            instances: call.map_or(draw.instances, |call| call.instances.into()),
            indices: draw.indices.as_ref().map(|indices| (indices.index_type, indices.offset)),
        };
        let restarting = draw.indices.as_ref().filter(|indices| indices.restart && !self.is_web);
        let restart = restarting.map(|indices| indices.index_type.largest());
        let program = program.filter(|_| call.is_some());
        let mut prepared = PreparedDraw { index, program, vertex_array, state: draw.state, restart, command };
        (self.at, self.is_off) = (Some(FieldPath::draw(index).field(Field::INDICES)), false);
        if !call.is_some_and(|call| self.is_web && self.adapt_to_web(&mut prepared, call)) {
            let buffer = draw.indices.as_ref().and_then(|indices| self.preset.buffer_index(&indices.buffer));
            buffer.into_iter().for_each(|buffer| self.bind_buffer(buffer, INDICES));
        }
        prepared
    }

    /// Says whether the draw has been given indices of its own.
    fn adapt_to_web(&mut self, prepared: &mut PreparedDraw, call: &'a Call) -> bool {
        let (draw, state) = (&self.preset.draws[prepared.index], &mut prepared.state);
        let Some(shaders) = prepared.program.map(|program| &self.programs[program].shaders) else {
            return false;
        };
        // WebGL refuses a draw that has nothing to write colours from.
        state.color_write &= shaders.has_output;
        state.wireframe &= Primitive::of(draw.mode).corners().len() == 3;
        let as_lines = state.wireframe && webgl::lines_will_do(draw, shaders.mention("gl_FrontFacing"));
        state.wireframe &= !as_lines;
        if shaders.mention("noperspective") {
            self.extensions.insert("NV_shader_noperspective_interpolation");
        }
        let Some(webgl::Reindexed { why, mode, indices }) =
            webgl::reindexed(self.scene, draw.mode, call, as_lines)
        else {
            return false;
        };
        let count = (indices.rows * indices.columns) as i64;
        prepared.command = Command { mode, count, indices: Some((IndexType::U32, 0)), ..prepared.command };
        self.setup([comment(why)]);
        self.derived_buffer("indices", INDICES, indices);
        true
    }

    /// `bound` is the surface that is being drawn into, where that is known.
    pub(super) fn draw(&mut self, prepared: &PreparedDraw, states: &mut States, bound: &mut Option<usize>) {
        let (index, at) = (prepared.index, FieldPath::draw(prepared.index));
        (self.at, self.is_off) = (Some(at.clone()), false);
        self.frame([Statement::Blank]);
        self.frame((self.preset.draws.len() > 1).then(|| comment(self.preset.draw_label(index))));
        if let Some((program, call)) = prepared.program.zip(self.plan.draws[index].call.as_ref()) {
            self.bind_target(index, bound);
            self.at = Some(at.field(Field::STATE));
            self.frame(states.change_to(prepared));
            self.at = Some(at.clone());
            self.frame([gl("UseProgram", [object(&self.programs[program].name)])]);
            if let Mode::Patches(vertices) = prepared.command.mode {
                self.frame([gl("PatchParameteri", [constant("PATCH_VERTICES"), int(vertices)])]);
            }
            self.set_uniforms(index, program, call);
            self.set_constants(index, &self.programs[program].inputs.clone(), call);
        }
        self.at = Some(at.field(Field::COUNT));
        let problems = self.plan.problems.iter().filter(|problem| problem.at.starts_with(&at));
        let errors = problems.filter(|problem| problem.severity == Severity::Error);
        self.frame(errors.map(|problem| comment(&problem.message)));
        let plan = &self.plan.draws[index];
        let obstacle = match (&plan.program.working, &plan.call) {
            (None, _) => Some("Its shaders do not compile or link."),
            (Some(_), Some(_)) if prepared.program.is_none() => Some("Its shaders cannot be exported."),
            _ => None,
        };
        self.frame(obstacle.map(|why| comment(format!("{why} The draw is skipped."))));
        self.is_off = prepared.program.is_none();
        self.frame([gl("BindVertexArray", [object(&prepared.vertex_array)]), prepared.command.call()]);
        self.is_off = false;
    }
}

impl Command {
    fn call(&self) -> Statement {
        let (mode, count) = (constant(self.mode.label()), int(self.count));
        let (function, mut arguments) = match self.indices {
            None => ("DrawArrays", vec![mode, int(self.first), count]),
            Some((index_type, offset)) => {
                let component = index_type.component();
                let offset = Value::Offset(bytes(offset, Some(component)).into());
                ("DrawElements", vec![mode, count, constant(component.gl_name()), offset])
            }
        };
        if self.instances == 1 {
            return gl(function, arguments);
        }
        arguments.push(int(self.instances));
        gl(&format!("{function}Instanced"), arguments)
    }
}
