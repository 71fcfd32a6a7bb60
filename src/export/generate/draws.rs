//! One draw: what is set up for it once, and what it does in every frame.

use super::{Generator, arrays::INDICES, inputs::bytes, programs::all_inputs, webgl};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, int, object},
    glsl::{Primitive, Severity},
    preset::{Choice, Draw, Field, FieldPath, Format, IndexType, Indices, Mode, Stage, State},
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
    /// Their type, their offset in bytes, and the base vertex.
    indices: Option<(IndexType, i64, i64)>,
}

impl<'a> Generator<'a> {
    /// `None` for an entry that has no vertices: a dispatch, or only a clear or a copy.
    pub(super) fn prepare(&mut self, index: usize, program: Option<usize>) -> Option<PreparedDraw> {
        let (draw, plan) = (&self.preset.draws[index], &self.plan.draws[index]);
        draw.source(Stage::Vertex)?;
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

        let command = Command::new(draw, call, plan.natural_count);
        let restarting = draw.indices.as_ref().filter(|indices| indices.restart && !self.is_web);
        let restart = restarting.map(|indices| indices.index_type.largest());
        let program = program.filter(|_| call.is_some());
        let mut prepared = PreparedDraw { index, program, vertex_array, state: draw.state, restart, command };
        (self.at, self.is_off) = (Some(FieldPath::draw(index).field(Field::INDICES)), false);
        if !call.is_some_and(|call| self.is_web && self.adapt_to_web(&mut prepared, call)) {
            let buffer = draw.indices.as_ref().and_then(|indices| self.preset.buffer_index(&indices.buffer));
            buffer.into_iter().for_each(|buffer| self.bind_buffer(buffer, INDICES));
        }
        Some(prepared)
    }

    /// Says whether the draw has been given indices of its own.
    fn adapt_to_web(&mut self, prepared: &mut PreparedDraw, call: &'a Call) -> bool {
        let (draw, state) = (&self.preset.draws[prepared.index], &mut prepared.state);
        let Some(shaders) = prepared.program.map(|program| &self.programs[program].shaders) else {
            return false;
        };
        // WebGL refuses a draw that has nothing to write colours from.
        let has_colors = self.formats_of(prepared.index).any(|format| format != Format::Depth);
        state.color_write &=
            self.has_outputs(prepared.index, shaders) || !has_colors || state.rasterizer_discard;
        if state.blend.is_some() {
            self.extensions.extend(self.formats_of(prepared.index).filter_map(webgl::extension_to_blend));
        }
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
        prepared.command = Command { mode, count, indices: Some((IndexType::U32, 0, 0)), ..prepared.command };
        self.setup([comment(why)]);
        self.derived_buffer("indices", INDICES, indices);
        true
    }

    /// All that an entry of `draws` does in a frame. `prepared` is there if it has vertices.
    pub(super) fn entry(&mut self, index: usize, program: Option<usize>, prepared: Option<&PreparedDraw>) {
        let (draw, plan, at) = (&self.preset.draws[index], &self.plan.draws[index], FieldPath::draw(index));
        (self.at, self.is_off) = (Some(at.clone()), false);
        self.frame([Statement::Blank]);
        self.frame((self.preset.draws.len() > 1).then(|| comment(self.preset.draw_label(index))));
        self.clear_and_copy(index);
        let running = program.filter(|_| plan.runs());
        let after = running.map(|program| self.before_call(index, program, prepared));

        self.at = Some(at.field(Field::COUNT));
        let problems = self.plan.problems.iter().filter(|problem| problem.at.starts_with(&at));
        let errors = problems.filter(|problem| problem.severity == Severity::Error);
        self.frame(errors.map(|problem| comment(&problem.message)));
        let obstacle = match plan.program.working {
            None if !draw.has_no_shaders() => Some("Its shaders do not compile or link."),
            Some(_) if plan.runs() && running.is_none() => Some("It cannot be exported."),
            _ => None,
        };
        self.frame(obstacle.map(|why| comment(format!("{why} The draw is skipped."))));

        self.is_off = running.is_none();
        if let Some(PreparedDraw { vertex_array, command, .. }) = prepared {
            self.frame([gl("BindVertexArray", [object(vertex_array)]), command.call()]);
        } else if draw.compute.is_some() {
            self.dispatch(index);
        }
        (self.at, self.is_off) = (Some(at), false);
        self.frame(after.into_iter().flatten());
    }

    /// Sets all that a draw call or a dispatch goes by. Gives the calls that must follow it.
    fn before_call(
        &mut self,
        index: usize,
        program: usize,
        prepared: Option<&PreparedDraw>,
    ) -> Vec<Statement> {
        let at = FieldPath::draw(index);
        self.at = Some(at.clone());
        self.resolve_sampled(index);
        if let Some(prepared) = prepared {
            self.bind_target(index);
            self.at = Some(at.field(Field::STATE));
            self.change_state(|states| states.for_drawing(prepared));
        }
        self.at = Some(at);
        self.frame([gl("UseProgram", [object(&self.programs[program].name)])]);
        if let Some(Mode::Patches(vertices)) = prepared.map(|prepared| prepared.command.mode) {
            self.frame([gl("PatchParameteri", [constant("PATCH_VERTICES"), int(vertices)])]);
        }
        self.set_uniforms(index, program);
        let (samplers, blocks) = (self.bind_samplers(index), self.feed_blocks(index));
        if let Some(call) = &self.plan.draws[index].call {
            self.set_constants(index, &self.programs[program].inputs.clone(), call);
        }
        [self.begin_feedback(index), blocks, samplers].concat()
    }
}

impl Command {
    /// A draw with no call gets the numbers that it asks for.
    fn new(draw: &Draw, call: Option<&Call>, natural_count: Option<usize>) -> Self {
        // Every field is named, so that the compiler asks how a new one is exported.
        let &Draw {
            mode,
            first,
            count,
            instances,
            ref indices,
            name: _,
            target: _,
            more_targets: _,
            layer: _,
            clear: _,
            copy: _,
            vertex: _,
            tess_control: _,
            tess_evaluation: _,
            geometry: _,
            fragment: _,
            compute: _,
            groups: _,
            wrappers: _,
            attributes: _,
            transform_feedback: _,
            camera: _,
            model: _,
            uniforms: _,
            samplers: _,
            blocks: _,
            state: _,
            allow: _,
        } = draw;
        let arguments = |&Indices { index_type, offset, base_vertex, buffer: _, restart: _ }| {
            (index_type, offset, base_vertex)
        };
        let asked = [first, count.unwrap_or(natural_count.unwrap_or(0) as i64), instances];
        let [first, count, instances] =
            call.map_or(asked, |it| [it.first, it.count, it.instances].map(i64::from));
        Self { mode, first, count, instances, indices: indices.as_ref().map(arguments) }
    }

    fn call(&self) -> Statement {
        let &Self { mode, first, count, instances, indices } = self;
        let (mode, count) = (constant(mode.label()), int(count));
        let (function, mut arguments) = match indices {
            None => ("DrawArrays", vec![mode, int(first), count]),
            Some((index_type, offset, _)) => {
                let component = index_type.component();
                let offset = Value::Offset(bytes(offset, Some(component)).into());
                ("DrawElements", vec![mode, count, constant(component.gl_name()), offset])
            }
        };
        let (mut function, base_vertex) = (function.to_owned(), indices.map_or(0, |(.., base)| base));
        for (suffix, number, usual) in [("Instanced", instances, 1), ("BaseVertex", base_vertex, 0)] {
            if number != usual {
                function += suffix;
                arguments.push(int(number));
            }
        }
        gl(&function, arguments)
    }
}
