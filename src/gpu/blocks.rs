//! How the driver lays out blocks, and a buffer for each uniform block that is filled member by member.

use std::rc::Rc;

use glow::HasContext;

use super::{Gl, enums};
use crate::glsl::{
    self, Member, Scalar, Sources, Type,
    blocks::{BlockMember, Dimension},
    user_terms,
};

/// The element of the active uniform with that index, if it is in a block.
pub fn member(gl: &Gl, program: glow::Program, uniform: u32, element: usize) -> Option<Member> {
    // SAFETY: see the module.
    unsafe {
        let ask = |name| usize::try_from(gl.get_active_uniforms_parameter(program, &[uniform], name)[0]).ok();
        let (block, line) = (ask(glow::UNIFORM_BLOCK_INDEX)?, ask(glow::UNIFORM_MATRIX_STRIDE)?);
        let bytes =
            gl.get_active_uniform_block_parameter_i32(program, block as u32, glow::UNIFORM_BLOCK_DATA_SIZE);
        Some(Member {
            block,
            block_name: user_terms(&gl.get_active_uniform_block_name(program, block as u32)),
            block_bytes: bytes as usize,
            offset: ask(glow::UNIFORM_OFFSET)? + element * ask(glow::UNIFORM_ARRAY_STRIDE)?,
            strides: if ask(glow::UNIFORM_IS_ROW_MAJOR)? == 1 { [4, line] } else { [line, 4] },
        })
    }
}

/// Every uniform block and storage block of a program, with its members.
pub fn reflect(gl: &Gl, program: glow::Program, sources: &Sources) -> Vec<glsl::Block> {
    let mut all = uniform_blocks(gl, program);
    all.extend(gl.program_queries.iter().flat_map(|queries| queries.blocks(gl, program)));
    for block in &mut all {
        let (name, texts) = (block.name.split('[').next().unwrap_or_default(), || {
            sources.stages.iter().map(|(_, text)| text)
        });
        block.packing = texts().find_map(|text| glsl::blocks::packing(text, name));
        block.is_written =
            block.is_storage && texts().any(|text| text.contains(name) && glsl::blocks::writes(text, name));
        block.members.sort_by_key(|member| member.offset);
    }
    all
}

fn uniform_blocks(gl: &Gl, program: glow::Program) -> Vec<glsl::Block> {
    // SAFETY: see the module.
    unsafe {
        let block = |index| {
            let bytes =
                gl.get_active_uniform_block_parameter_i32(program, index, glow::UNIFORM_BLOCK_DATA_SIZE);
            empty(&gl.get_active_uniform_block_name(program, index), index, false, bytes as usize)
        };
        let mut all: Vec<_> = (0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32)
            .map(block)
            .collect();
        for index in 0..if all.is_empty() { 0 } else { gl.get_active_uniforms(program) } {
            let ask = |name| gl.get_active_uniforms_parameter(program, &[index], name)[0] as usize;
            let Some((block, active)) =
                all.get_mut(ask(glow::UNIFORM_BLOCK_INDEX)).zip(gl.get_active_uniform(program, index))
            else {
                continue;
            };
            let array =
                Dimension { length: Some(active.size as usize), stride: ask(glow::UNIFORM_ARRAY_STRIDE) };
            let lines = (ask(glow::UNIFORM_MATRIX_STRIDE), ask(glow::UNIFORM_IS_ROW_MAJOR) == 1);
            let array = Some(array).filter(|array| array.stride > 0);
            block.members.push(placed(&active.name, active.utype, ask(glow::UNIFORM_OFFSET), lines, array));
        }
        all
    }
}

pub(super) fn empty(name: &str, index: u32, is_storage: bool, bytes: usize) -> glsl::Block {
    glsl::Block {
        name: user_terms(name),
        index,
        is_storage,
        is_written: false,
        packing: None,
        bytes,
        members: Vec::new(),
    }
}

/// `lines` is a matrix's stride, and whether that goes from row to row.
pub(super) fn placed(
    name: &str,
    gl_type: u32,
    offset: usize,
    lines: (usize, bool),
    array: Option<Dimension>,
) -> BlockMember {
    let (glsl_type, (line, is_row_major)) = (enums::glsl_type(gl_type), lines);
    let (number, brackets) = (glsl_type.scalar.component().bytes(), if array.is_some() { "[]" } else { "" });
    BlockMember {
        name: user_terms(name.strip_suffix("[0]").unwrap_or(name)) + brackets,
        glsl_type,
        offset,
        arrays: array.into_iter().collect(),
        strides: if is_row_major { [number, line] } else { [line, number] },
    }
}

pub struct Blocks {
    gl: Rc<Gl>,
    blocks: Vec<Block>,
}

struct Block {
    buffer: glow::Buffer,
    bytes: Vec<u8>,
    is_uploaded: bool,
}

impl Blocks {
    pub fn none(gl: &Rc<Gl>) -> Self {
        Self { gl: Rc::clone(gl), blocks: Vec::new() }
    }

    /// Gives each of a linked program's blocks a binding of its own, and zeros.
    pub fn of(gl: &Rc<Gl>, program: glow::Program) -> Self {
        // SAFETY: see the module.
        let blocks = unsafe {
            let block = |index| {
                gl.uniform_block_binding(program, index, index);
                let size =
                    gl.get_active_uniform_block_parameter_i32(program, index, glow::UNIFORM_BLOCK_DATA_SIZE);
                Some(Block {
                    buffer: gl.create_buffer().ok()?,
                    bytes: vec![0; size as usize],
                    is_uploaded: false,
                })
            };
            (0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32)
                .map_while(block)
                .collect()
        };
        Self { gl: Rc::clone(gl), blocks }
    }

    /// Matrices come column by column.
    pub fn set(&mut self, &Member { block, offset, strides, .. }: &Member, glsl_type: Type, value: &[f64]) {
        let Some(block) = self.blocks.get_mut(block) else { return };
        for (index, &number) in value.iter().enumerate() {
            let bits = match glsl_type.scalar {
                Scalar::Float => (number as f32).to_bits(),
                Scalar::Int | Scalar::Uint => number as i64 as u32,
                Scalar::Bool => (number != 0.0).into(),
                Scalar::Double | Scalar::Opaque => return,
            };
            let at = offset + index / glsl_type.rows * strides[0] + index % glsl_type.rows * strides[1];
            block.bytes.iter_mut().skip(at).zip(bits.to_ne_bytes()).for_each(|(byte, new)| *byte = new);
        }
        block.is_uploaded = false;
    }

    pub fn bind(&mut self) {
        for (binding, block) in (0..).zip(&mut self.blocks) {
            // SAFETY: see the module.
            unsafe {
                self.gl.bind_buffer_base(glow::UNIFORM_BUFFER, binding, Some(block.buffer));
                if !std::mem::replace(&mut block.is_uploaded, true) {
                    self.gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, &block.bytes, glow::DYNAMIC_DRAW);
                }
            }
        }
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        // SAFETY: see the module.
        self.blocks.iter().for_each(|block| unsafe { self.gl.delete_buffer(block.buffer) });
    }
}
