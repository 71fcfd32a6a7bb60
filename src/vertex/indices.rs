//! Reading an index buffer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::preset::IndexType;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexReader {
    pub index_type: IndexType,
    pub offset_bytes: usize,
    pub restart: bool,
    pub base_vertex: i32,
}

impl IndexReader {
    /// How many whole indices a buffer holds after the offset.
    pub fn capacity(&self, buffer_bytes: usize) -> usize {
        buffer_bytes.saturating_sub(self.offset_bytes) / self.index_type.bytes()
    }

    pub fn bytes_of(&self, position: usize) -> Range<usize> {
        let start = self.offset_bytes + position * self.index_type.bytes();
        start..start + self.index_type.bytes()
    }

    /// The vertex that each index names, from `position` on; `None` is a restart.
    pub fn read<'a>(&self, buffer: &'a [u8], position: usize) -> impl Iterator<Item = Option<u32>> + use<'a> {
        let (restart, base) = (self.restart.then(|| self.index_type.largest()), self.base_vertex);
        let bytes = buffer.get(self.bytes_of(position).start..).unwrap_or_default();
        bytes.chunks_exact(self.index_type.bytes()).map(move |bytes| {
            let index = match *bytes {
                [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
                [a, b] => u16::from_le_bytes([a, b]).into(),
                _ => bytes[0].into(),
            };
            (Some(index) != restart).then_some(index.wrapping_add_signed(base))
        })
    }
}
