//! `offset + i × stride`: where an attribute's elements lie in a buffer, and what they read as.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::preset::{Attribute, Component, Field, limits};

/// An attribute that OpenGL would accept, with its defaults resolved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub size: usize,
    pub component: Component,
    pub normalized: bool,
    pub integer: bool,
    /// Never 0: tight packing is already worked out.
    pub stride_bytes: usize,
    pub offset_bytes: usize,
    pub divisor: u32,
}

impl Pointer {
    /// The pointer, or each field that makes the call illegal, with the reason.
    pub fn new(attribute: &Attribute) -> Result<Self, Vec<(Field, String)>> {
        let &Attribute { size, component, normalized, integer, stride, offset, divisor, .. } = attribute;
        let mut faults = Vec::new();
        let mut fault = |field, reason: &str| faults.push((field, reason.to_owned()));
        if !(1..=4).contains(&size) {
            fault(Field::SIZE, &format!("size is {size}, but it counts components, from 1 to 4"));
        } else if component.is_packed() && size != 4 {
            fault(Field::SIZE, &format!("size is {size}, but a packed type always has 4 components"));
        }
        for (field, bytes, most) in
            [(Field::STRIDE, stride, limits::STRIDE_BYTES), (Field::OFFSET, offset, i32::MAX.into())]
        {
            if !(0..=most).contains(&bytes) {
                fault(field, &format!("{field} is {bytes}, but it must be from 0 to {most} bytes"));
            }
        }
        if integer && !component.is_integer() {
            fault(Field::INTEGER, "integer is on, which needs an integer type");
        } else if integer && component.is_packed() {
            fault(Field::INTEGER, "integer is on, but a packed type is always read as floats");
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let size = size as usize;
        let stride_bytes = if stride == 0 { component.length(size) } else { stride as usize };
        let offset_bytes = offset as usize;
        Ok(Self { size, component, normalized, integer, stride_bytes, offset_bytes, divisor })
    }

    /// The bytes that one element takes.
    pub fn length(&self) -> usize {
        self.component.length(self.size)
    }

    pub fn bytes_of(&self, element: usize) -> Range<usize> {
        let start = self.offset_bytes + element * self.stride_bytes;
        start..start + self.length()
    }

    /// How many whole elements a buffer holds. The last one needs no padding after it.
    pub fn capacity(&self, buffer_bytes: usize) -> usize {
        buffer_bytes.checked_sub(self.bytes_of(0).end).map_or(0, |room| room / self.stride_bytes + 1)
    }

    /// The elements that read any of `bytes`: several, where the stride is less than the length.
    pub fn elements_over(&self, bytes: Range<usize>) -> Range<usize> {
        let end = bytes.end.saturating_sub(self.offset_bytes).div_ceil(self.stride_bytes);
        self.capacity(bytes.start).min(end)..end
    }

    /// The element that a vertex of an instance reads.
    pub fn element(&self, vertex: u32, instance: u32) -> usize {
        instance.checked_div(self.divisor).unwrap_or(vertex) as usize
    }

    /// What the shader receives, filled up with `(0, 0, 0, 1)`; `None` past the buffer's end.
    pub fn fetch(&self, buffer: &[u8], element: usize) -> Option<[f64; 4]> {
        let mut value = [0.0, 0.0, 0.0, 1.0];
        let bytes = buffer.get(self.bytes_of(element))?;
        for (nth, value) in value.iter_mut().enumerate().take(self.size) {
            let stored = self.component.decode_nth(bytes, nth)?;
            *value = match (self.integer, self.normalized) {
                (true, _) => stored,
                (false, true) => (self.component.normalize(stored, nth) as f32).into(),
                (false, false) => (stored as f32).into(),
            };
        }
        Some(value)
    }
}
