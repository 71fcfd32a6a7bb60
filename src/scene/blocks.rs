//! The buffers that feed a draw's uniform and storage blocks.

use serde::{Deserialize, Serialize};

use super::{Problem, ProblemKind, Scene};
use crate::{
    counts::{counted, grouped},
    glsl::{Block, Interface},
    preset::{Draw, Field, FieldPath, limits},
};

/// A `glBindBufferRange` from `offset` to the buffer's end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockFeed {
    pub block: String,
    pub buffer: usize,
    pub offset: usize,
    pub is_storage: bool,
    pub is_written: bool,
}

/// A uniform block with no buffer is filled from the draw's uniforms. The error skips the draw.
pub(super) fn feeds(
    scene: &Scene,
    draw: &Draw,
    at: &FieldPath,
    interface: &Interface,
) -> Result<Vec<BlockFeed>, Problem> {
    let needs_buffer = |block: &&Block| block.is_storage || draw.blocks.contains_key(&block.name);
    let at = at.field(Field::BLOCKS);
    interface
        .blocks
        .iter()
        .filter(needs_buffer)
        .map(|block| feed(scene, draw, at.key(&block.name), block))
        .collect()
}

fn feed(scene: &Scene, draw: &Draw, at: FieldPath, block: &Block) -> Result<BlockFeed, Problem> {
    let &Block { ref name, is_storage, is_written, bytes: needed, .. } = block;
    let Some(source) = draw.blocks.get(name) else {
        return Err(Problem::illegal(at, format!("No buffer is bound to the storage block `{name}`")));
    };
    let Some(buffer) = scene.preset().buffer_index(&source.buffer) else {
        return Err(Problem::illegal(
            at.field(Field::BUFFER),
            format!("There is no buffer named `{}`", source.buffer),
        ));
    };
    if is_written && draw.compute.is_none() {
        return Err(Problem::illegal(
            at,
            format!("The shaders write to `{name}`, and here only a compute shader can"),
        ));
    }
    let (offset, step) = (source.offset, limits::BLOCK_ALIGNMENT);
    if offset < 0 || offset % step != 0 {
        let why = format!(
            "The offset of `{name}` is {offset}, but many drivers take only 0, {step}, {} …",
            2 * step
        );
        return Err(Problem::illegal(at.field(Field::OFFSET), why));
    }
    let held = scene.buffers()[buffer].bytes().len().saturating_sub(offset as usize);
    if held < needed {
        let after = if offset > 0 { " after the offset" } else { "" };
        let why = format!(
            "`{name}` takes {}, but `{}` has only {held}{after}",
            counted(needed, "byte"),
            source.buffer
        );
        return Err(Problem::skipped(ProblemKind::PastTheEnd, at, why));
    }
    if is_storage && held > limits::STORAGE_BYTES {
        let why = format!(
            "`{name}` would get {} bytes, and the limit is {}",
            grouped(held),
            grouped(limits::STORAGE_BYTES)
        );
        return Err(Problem::skipped(ProblemKind::OverLimit, at, why));
    }
    Ok(BlockFeed { block: name.clone(), buffer, offset: offset as usize, is_storage, is_written })
}
