//! What writes to buffers and images: transform feedback, dispatches, and the copies into `Previous` buffers.

use super::{Generator, arrays::VERTICES};
use crate::{
    export::code::{Statement, Value, bind, comment, constant, gl, int, object, variable},
    glsl::Sources,
    preset::{Choice, Field, FieldPath},
};

const COPY_TARGETS: [&str; 2] = ["COPY_READ_BUFFER", "COPY_WRITE_BUFFER"];

impl Generator<'_> {
    /// This must come before the program is linked.
    pub(super) fn name_recorded_outputs(&mut self, draw: usize, program: &str, sources: &Sources) {
        let Sources { recorded, is_separate, stages: _ } = sources;
        if recorded.is_empty() {
            return;
        }
        let layout = constant(if *is_separate { "SEPARATE_ATTRIBS" } else { "INTERLEAVED_ATTRIBS" });
        let arguments =
            [variable(program), Value::Count(recorded.len()), Value::Texts(recorded.clone()), layout];
        self.at = Some(FieldPath::draw(draw).field(Field::TRANSFORM_FEEDBACK));
        self.setup([gl("TransformFeedbackVaryings", arguments)]);
    }

    /// Starts a draw's transform feedback, if it has any. Gives the calls that must follow the draw.
    pub(super) fn begin_feedback(&mut self, draw: usize) -> Vec<Statement> {
        let plan = &self.plan.draws[draw];
        let Some(interface) = plan.program.interface().filter(|_| !plan.resources.recorded.is_empty()) else {
            return Vec::new();
        };
        self.at = Some(FieldPath::draw(draw).field(Field::TRANSFORM_FEEDBACK));
        if self.is_web {
            self.frame([
                comment("WebGL records into no buffer that is also bound elsewhere."),
                unbind(VERTICES),
            ]);
        }
        let mut after = vec![gl("EndTransformFeedback", [])];
        for (index, recorded) in plan.resources.recorded.iter().enumerate() {
            let binding =
                |buffer| gl("BindBufferBase", [constant("TRANSFORM_FEEDBACK_BUFFER"), int(index), buffer]);
            self.frame([binding(object(&self.buffers[&(recorded.buffer, VERTICES)]))]);
            after.push(binding(Value::Object(None)));
        }
        let mode = interface.rasterized(self.preset.draws[draw].mode).feedback_mode();
        self.frame([gl("BeginTransformFeedback", [constant(mode.gl_name())])]);
        after
    }

    /// The program must be in use, with its resources bound.
    pub(super) fn dispatch(&mut self, draw: usize) {
        let groups = self.plan.draws[draw].resources.dispatch.unwrap_or(self.preset.draws[draw].groups);
        self.at = Some(FieldPath::draw(draw).field(Field::GROUPS));
        self.frame([
            gl("DispatchCompute", groups.map(int)),
            comment("Whatever comes next must see what it wrote."),
            gl("MemoryBarrier", [constant("ALL_BARRIER_BITS")]),
        ]);
        for pass in self.plan.draws[draw].stored_passes() {
            let surface = self.surface_of_pass(pass);
            self.surfaces[surface].is_resolved = false;
        }
    }

    pub(super) fn copy_to_previous_buffers(&mut self) {
        for &(copy, source) in
            self.plan.previous_buffers.iter().filter(|(copy, _)| self.plan.is_written(*copy))
        {
            let ([read, write], bytes) = (COPY_TARGETS, self.scene.buffers()[copy].bytes().len());
            self.at = Some(FieldPath::buffer(copy));
            self.frame([
                Statement::Blank,
                comment(format!("Keep {} for the next frame.", self.preset.buffers[source].name)),
                bind("Buffer", read, &self.buffers[&(source, VERTICES)]),
                bind("Buffer", write, &self.buffers[&(copy, VERTICES)]),
                gl("CopyBufferSubData", [constant(read), constant(write), int(0), int(0), int(bytes)]),
            ]);
            if self.is_web {
                self.frame(COPY_TARGETS.map(unbind));
            }
        }
    }
}

fn unbind(target: &'static str) -> Statement {
    gl("BindBuffer", [constant(target), Value::Object(None)])
}
