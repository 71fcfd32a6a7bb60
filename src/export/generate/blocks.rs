//! Uniform blocks: a buffer for each, which is filled member by member where `std140` puts them.

use super::Generator;
use crate::{
    export::code::{Statement, Value, comment, constant, gl, int, object, variable},
    glsl::{ActiveUniform, Member, Scalar, Type},
};

const TARGET: &str = "UNIFORM_BUFFER";

impl Generator<'_> {
    /// The first time, it makes the block's buffer.
    pub(super) fn locate_block(&mut self, program: usize, member: &Member) {
        let Member { block_name, block, block_bytes, .. } = member;
        if self.programs[program].blocks.contains_key(block) {
            return;
        }
        let (linked, buffer) = (&self.programs[program], self.names.claim(block_name, "buffer"));
        let name = variable(&linked.name);
        let index = Value::Gl(
            "GetUniformBlockIndex".into(),
            vec![name.clone(), Value::Text(linked.shaders.name(block_name))],
        );
        self.setup([
            comment(format!("The block {block_name} reads whichever buffer is at binding {block}.")),
            gl("UniformBlockBinding", [name, index, int(*block)]),
        ]);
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
