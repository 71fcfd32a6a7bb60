//! An accessor is a `glVertexAttribPointer` call, and is read as one.

use std::{collections::HashMap, ops::RangeInclusive};

use super::{
    file::File,
    json::{Place, item},
};
use crate::{
    mesh::Result,
    preset::{Choice, Component, LoadError},
    vertex::Pointer,
};

/// An accessor with no bytes of its own could ask for any amount of memory.
const MOST_ZEROS: u32 = 1 << 20;

const COMPONENT_TYPES: RangeInclusive<u32> = glow::BYTE..=glow::FLOAT;

pub struct Accessor<'a> {
    pub count: usize,
    pointer: Pointer,
    /// Where there are none, every element is zero.
    bytes: &'a [u8],
    sparse: HashMap<usize, [f64; 4]>,
}

impl<'a> Accessor<'a> {
    pub fn new(file: &'a File, index: usize) -> Result<Self> {
        let json = item(&file.root.accessors, "accessors", index)?;
        let fault = |cause: String| LoadError::from(format!("`accessors[{index}]` {cause}"));
        let (size, count) = match json.shape.as_str() {
            "SCALAR" => (1, json.count),
            "VEC2" => (2, json.count),
            "VEC3" => (3, json.count),
            "VEC4" => (4, json.count),
            // A matrix is read as its columns.
            "MAT4" => (4, json.count.saturating_mul(4)),
            other => return Err(fault(format!("is of type `{other}`, which is no scalar or vector"))),
        };
        let array = |view: Option<usize>, offset: u32, code: u32, size: usize, count: u32| {
            let component = Component::from_gl(code).filter(|_| COMPONENT_TYPES.contains(&code));
            let component =
                component.ok_or_else(|| fault(format!("has the unknown component type {code}")))?;
            let (bytes, stride) = view.map_or(Ok((&[][..], 0)), |view| file.view(view))?;
            let pointer = Pointer {
                size,
                component,
                normalized: json.normalized,
                integer: !json.normalized,
                stride_bytes: stride.max(size * component.bytes()),
                offset_bytes: offset as usize,
                divisor: 0,
            };
            match view.map_or(MOST_ZEROS as usize, |_| pointer.capacity(bytes.len())) {
                held if held < count as usize => {
                    Err(fault(format!("has {count} elements, but bytes for only {held}")))
                }
                _ => Ok(Self { count: count as usize, pointer, bytes, sparse: HashMap::new() }),
            }
        };
        let mut accessor = array(json.buffer_view, json.byte_offset, json.component_type, size, count)?;
        if let Some(sparse) = &json.sparse {
            let part = |place: &Place, code, size| {
                array(Some(place.buffer_view), place.byte_offset, code, size, sparse.count)
            };
            let mut places = part(&sparse.indices, sparse.indices.component_type, 1)?;
            (places.pointer.normalized, places.pointer.integer) = (false, true);
            let values = part(&sparse.values, json.component_type, size)?;
            accessor.sparse =
                (0..places.count).map(|nth| (places.get(nth)[0] as usize, values.get(nth))).collect();
        }
        Ok(accessor)
    }

    /// Filled up with `(0, 0, 0, 1)`.
    pub fn get(&self, element: usize) -> [f64; 4] {
        let stored = || self.pointer.fetch(self.bytes, element);
        self.sparse.get(&element).copied().or_else(stored).unwrap_or([0.0, 0.0, 0.0, 1.0])
    }
}
