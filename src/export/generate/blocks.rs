//! Uniform and storage blocks. One that the preset gives no buffer gets its own, which is filled member by member.

use super::{Generator, arrays::VERTICES};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, helper, int, object, variable},
    glsl::{ActiveUniform, Block, Member, Scalar, Type},
    preset::{Field, FieldPath},
    scene::BlockFeed,
};

const TARGET: &str = "UNIFORM_BUFFER";

impl Generator<'_> {
    /// Gives each of a program's blocks its index for a binding.
    pub(super) fn locate_blocks(&mut self, program: usize) {
        let build = self.programs[program].build.clone();
        for Block { name, index, is_storage, .. } in build.interface.iter().flat_map(|it| &it.blocks) {
            let linked = &self.programs[program];
            let (program, text) = (variable(&linked.name), Value::Text(linked.shaders.name(name)));
            let binding = if *is_storage {
                Statement::Do(helper("storage_block_binding", [Value::Context, program, text, int(*index)]))
            } else {
                let found = Value::Gl("GetUniformBlockIndex".into(), vec![program.clone(), text]);
                gl("UniformBlockBinding", [program, found, int(*index)])
            };
            let purpose = format!("The block {name} reads whichever buffer is at binding {index}.");
            self.setup([comment(purpose), binding]);
        }
    }

    /// Makes the buffer of a member's block, unless it has one.
    pub(super) fn create_block_buffer(&mut self, program: usize, member: &Member) {
        let Member { block_name, block, block_bytes, .. } = member;
        if self.programs[program].blocks.contains_key(block) {
            return;
        }
        let buffer = self.names.claim(block_name, "buffer");
        self.create_bound("Buffer", TARGET, &buffer);
        self.setup([gl(
            "BufferData",
            [constant(TARGET), Value::Uninitialized(*block_bytes), constant("DYNAMIC_DRAW")],
        )]);
        self.programs[program].blocks.insert(*block, buffer);
    }

    pub(super) fn bind_block(&mut self, program: usize, block: usize) {
        let buffer = object(&self.programs[program].blocks[&block]);
        self.frame([gl("BindBufferBase", [constant(TARGET), int(block), buffer])]);
    }

    /// Binds the preset's buffers to a draw's blocks. Gives the calls that must follow the draw.
    pub(super) fn feed_blocks(&mut self, draw: usize) -> Vec<Statement> {
        let (plan, mut after) = (&self.plan.draws[draw], Vec::new());
        let blocks = plan.program.interface().map_or(&[][..], |interface| &interface.blocks);
        for &BlockFeed { ref block, buffer, offset, is_storage, is_written: _ } in &plan.resources.blocks {
            let Some(found) = blocks.iter().find(|it| it.name == *block && it.is_storage == is_storage)
            else {
                continue;
            };
            let target = constant(if is_storage { "SHADER_STORAGE_BUFFER" } else { TARGET });
            let binding = |buffer| [target.clone(), int(found.index), buffer];
            let whole = binding(object(&self.buffers[&(buffer, VERTICES)]));
            let range = [offset, self.scene.buffers()[buffer].bytes().len() - offset].map(int);
            self.at = Some(FieldPath::draw(draw).field(Field::BLOCKS).key(block));
            self.frame([match offset {
                0 => gl("BindBufferBase", whole),
                _ => gl("BindBufferRange", whole.into_iter().chain(range)),
            }]);
            // WebGL records into no buffer that is also bound elsewhere.
            if self.is_web && self.plan.is_written(buffer) {
                after.push(gl("BindBufferBase", binding(Value::Object(None))));
            }
        }
        after
    }
}

/// Writes a member, or an array of them, into the bound buffer. `numbers` are in the order of a plain uniform's.
pub fn setter(run: &[ActiveUniform], first: &Member, numbers: Value) -> Statement {
    let Type { rows, columns, .. } = run[0].glsl_type;
    let places =
        run.iter().flat_map(|uniform| &uniform.member).flat_map(|Member { offset, strides, .. }| {
            (0..rows * columns)
                .map(move |at| (offset - first.offset + at / rows * strides[0] + at % rows * strides[1]) / 4)
        });
    let places: Vec<usize> = places.collect();
    let length = places.iter().max().map_or(0, |last| last + 1);
    let padded = match numbers {
        Value::List(scalar, numbers) => {
            let mut padded = vec![if scalar == Scalar::Float { Value::Float(0.0) } else { int(0) }; length];
            places.into_iter().zip(numbers).for_each(|(place, number)| padded[place] = number);
            Value::List(scalar, padded)
        }
        matrix => matrix,
    };
    let (size, data) = (Value::Count(4 * length), Value::Bytes(padded.into()));
    gl("BufferSubData", [constant(TARGET), int(first.offset), size, data])
}
