//! The members of uniform blocks, read from their buffers where `std140` puts them.

use super::draws;
use crate::{
    glsl::{Declaration, Scalar},
    import::{
        code::Span,
        program::gl::{Content, UniformValue, Upload},
    },
    preset::Component,
};

/// The most that OpenGL promises a block.
const MOST_BYTES: usize = 16 << 10;

/// Why some of a block's members have no value.
pub enum BlockError {
    UnknownBuffer,
    /// With the upload, and its length.
    TooShort {
        at: Span,
        bytes: usize,
    },
}

/// Adds the members that the block's buffer holds to `found`.
pub fn members(
    block: &Declaration,
    draw: &draws::Draw,
    found: &mut Vec<(String, UniformValue)>,
) -> Result<(), BlockError> {
    let binding = draw.program.blocks.get(&block.type_name).unwrap_or(&0);
    let upload = draw.blocks.get(binding).and_then(|buffer| draw.contents.get(buffer));
    let Some(Upload { content: Content::Numbers(stored), at }) = upload.map(|upload| &**upload) else {
        return Err(BlockError::UnknownBuffer);
    };
    let mut reader = Reader { bytes: stored.encoded(MOST_BYTES), offset: 0, at: *at, found };
    let prefix = if block.name.is_empty() { String::new() } else { format!("{}.", block.type_name) };
    reader.members(&block.members, &prefix).ok_or(BlockError::TooShort { at: *at, bytes: reader.bytes.len() })
}

struct Reader<'f> {
    bytes: Vec<u8>,
    offset: usize,
    at: Span,
    found: &'f mut Vec<(String, UniformValue)>,
}

impl Reader<'_> {
    /// `None` once the buffer has ended.
    fn members(&mut self, members: &[Declaration], prefix: &str) -> Option<()> {
        for member in members {
            for element in 0..member.array.unwrap_or(1).min(MOST_BYTES as u32) {
                let index = member.array.map(|_| format!("[{element}]")).unwrap_or_default();
                self.element(member, format!("{prefix}{}{index}", member.name))?;
            }
        }
        Some(())
    }

    fn element(&mut self, member: &Declaration, name: String) -> Option<()> {
        // All but a lone scalar or a lone pair starts a row of four, and arrays, matrices and structs fill theirs.
        let lone = member.glsl_type().filter(|of| of.columns == 1 && member.array.is_none());
        self.offset = self.offset.next_multiple_of(lone.map_or(16, |of| 4 * of.rows.next_power_of_two()));
        match member.glsl_type() {
            None if member.members.is_empty() => return None,
            None => self.members(&member.members, &format!("{name}."))?,
            Some(of) => {
                let component = match of.scalar {
                    Scalar::Float => Component::F32,
                    Scalar::Int => Component::I32,
                    _ => Component::U32,
                };
                let places =
                    (0..of.components()).map(|at| self.offset + at / of.rows * 16 + at % of.rows * 4);
                let numbers =
                    places.map(|place| component.decode(self.bytes.get(place..)?)).collect::<Option<_>>()?;
                self.found.push((name, UniformValue::new(Some(numbers), self.at)));
                self.offset += (of.columns - 1) * 16 + of.rows * 4;
            }
        }
        self.offset = self.offset.next_multiple_of(if lone.is_some() { 1 } else { 16 });
        Some(())
    }
}
