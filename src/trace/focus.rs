//! The one selection that every view shares, and a sentence that says which bytes it reads, and why.

use std::ops::Range;

use super::{Trace, shown_all};
use crate::{
    counts::counted,
    preset::Draw,
    scene::{Call, IndexFeed, Plan, Reader, Scene},
    vertex::Pointer,
};

/// What is being pointed at, within one draw. A view fills in what it knows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    /// The vertices, by `gl_VertexID`. An emitted vertex or a pixel has a whole primitive's.
    pub vertices: Vec<u32>,
    pub instance: u32,
    pub attribute: Option<usize>,
    /// The place among the draw's indices, where one use of a vertex is meant.
    pub position: Option<usize>,
    /// A buffer and a byte of it.
    pub byte: Option<(usize, usize)>,
    /// A vertex that the geometry shader emitted.
    pub emitted: Option<usize>,
}

impl Focus {
    pub fn of_attribute(attribute: usize) -> Self {
        Self { attribute: Some(attribute), ..Self::default() }
    }

    pub fn of_rows(trace: &Trace, rows: &[usize]) -> Self {
        let (instance, slot) = trace.place(rows.first().copied().unwrap_or(0));
        Self {
            vertices: rows.iter().map(|&row| trace.vertex(row)).collect(),
            instance,
            position: (rows.len() == 1).then(|| trace.assembly.position(slot)),
            ..Self::default()
        }
    }

    pub fn of_corner(trace: &Trace, corner: usize) -> Self {
        Self {
            emitted: trace.has_geometry().then_some(corner),
            ..Self::of_rows(trace, &trace.rows_behind(corner))
        }
    }

    /// Whatever reads these bytes. Where several attributes do, the first of `preferred` is meant.
    pub fn of_bytes(
        scene: &Scene,
        plan: &Plan,
        draw: usize,
        buffer: usize,
        bytes: Range<usize>,
        preferred: &[usize],
    ) -> Self {
        let mut focus = Self { byte: Some((buffer, bytes.start)), ..Self::default() };
        let call = plan.draws.get(draw).and_then(|draw| draw.call.as_ref());
        let vertex_at = |position| call.and_then(|call| call.vertex_ids(scene, position).next()).flatten();
        let mut readers = plan.readers(scene, draw, buffer);
        readers.sort_by_key(|reader| !preferred.contains(&reader.attribute));
        if let Some((reader, element)) =
            readers.iter().find_map(|reader| Some((reader, reader.element_over(bytes.clone())? as u32)))
        {
            focus.attribute = Some(reader.attribute);
            match reader.pointer.divisor {
                0 => focus.vertices.push(element),
                divisor => {
                    (focus.vertices, focus.instance) =
                        (vec![vertex_at(0).unwrap_or(0)], element.saturating_mul(divisor))
                }
            }
        } else if let Some(position) = call.and_then(|call| call.index_over(buffer, bytes.start)) {
            focus.position = Some(position);
            // An index that the draw never reaches still names a vertex.
            let reader = call.and_then(|call| call.indices).map(|indices| indices.reader);
            focus.vertices.extend(
                reader.and_then(|reader| reader.read(scene.buffers()[buffer].bytes(), position).next()?),
            );
        }
        focus
    }

    /// The row of the vertex table that is nearest to the focus.
    pub fn row(&self, trace: &Trace) -> Option<usize> {
        let slot = match self.position {
            Some(position) => trace.assembly.slot(position),
            None => trace.uses_of(*self.vertices.first()?)?.0,
        };
        Some(trace.row(self.instance, slot))
            .filter(|&row| slot < trace.assembly.vertices.len() && row < trace.rows())
    }

    pub fn highlights_row(&self, trace: &Trace, row: usize) -> bool {
        trace.place(row).0 == self.instance && self.vertices.contains(&trace.vertex(row))
    }

    /// Whether a reader reads any of these bytes for what is in focus.
    pub fn highlights(&self, reader: &Reader, bytes: Range<usize>) -> bool {
        if self.vertices.is_empty() {
            return self.attribute == Some(reader.attribute) && reader.element_over(bytes).is_some();
        }
        let over = reader.pointer.elements_over(bytes);
        self.vertices.iter().any(|&vertex| over.contains(&reader.pointer.element(vertex, self.instance)))
    }

    /// Whether a draw reads any of a buffer's `bytes` for what is in focus, by one of its `readers` or as an index.
    pub fn highlights_bytes(
        &self,
        scene: &Scene,
        call: Option<&Call>,
        buffer: usize,
        readers: &[Reader],
        bytes: Range<usize>,
    ) -> bool {
        let index = call.and_then(|call| call.indices.zip(call.index_over(buffer, bytes.start)));
        let lights_index = |(indices, position): (IndexFeed, usize)| {
            let vertex = indices.reader.read(scene.buffers()[buffer].bytes(), position).next().flatten();
            self.position == Some(position) || vertex.is_some_and(|vertex| self.vertices.contains(&vertex))
        };
        readers.iter().any(|reader| self.highlights(reader, bytes.clone())) || index.is_some_and(lights_index)
    }

    /// The byte that is pointed at, if it is in this buffer.
    pub fn byte_in(&self, buffer: usize) -> Option<usize> {
        self.byte.filter(|&(other, _)| other == buffer).map(|(_, byte)| byte)
    }

    /// The first byte that a reader reads for the focus.
    pub fn start(&self, reader: &Reader) -> Option<usize> {
        Some(reader.pointer.bytes_of(reader.pointer.element(*self.vertices.first()?, self.instance)).start)
    }

    /// Moved `rows` along the draw's order, and `columns` along its attributes.
    pub fn moved(&self, trace: &Trace, attributes: usize, rows: isize, columns: isize) -> Self {
        let step = |from: Option<usize>, by: isize, count: usize| match from {
            Some(from) => Some(from.saturating_add_signed(by).min(count.checked_sub(1)?)),
            None => (by != 0 && count > 0).then_some(0),
        };
        let moved = match (self.emitted, step(self.row(trace), rows, trace.rows())) {
            (Some(corner), _) => step(Some(corner), rows, trace.rasterized().len())
                .map(|corner| Self::of_corner(trace, corner)),
            (None, row) => row.map(|row| Self::of_rows(trace, &[row])),
        };
        Self { attribute: step(self.attribute, columns, attributes), ..moved.unwrap_or_default() }
    }

    /// The arithmetic, written out. Names stand in backticks.
    pub fn sentence(&self, scene: &Scene, draw: &Draw, call: Option<&Call>) -> Option<String> {
        let index =
            self.position.zip(call.and_then(|call| call.indices)).filter(|_| self.attribute.is_none());
        if let Some((position, IndexFeed { reader, .. })) = index {
            let (size, offset, start) =
                (reader.index_type.bytes(), reader.offset_bytes, reader.bytes_of(position).start);
            let meaning = self
                .vertices
                .first()
                .map_or("restarts the primitive".to_owned(), |vertex| format!("names vertex {vertex}"));
            return Some(format!(
                "index {position} starts at {position} × {size} + {offset} = byte {start} and {meaning}"
            ));
        }
        if let (Some((buffer, byte)), None) = (self.byte, self.attribute) {
            let name = &scene.preset().buffers.get(buffer)?.name;
            return Some(format!("nothing in this draw reads byte {byte} of `{name}`"));
        }
        let attribute = match self.attribute {
            Some(row) => draw.attributes.get(row)?,
            None => draw.attributes.iter().find(|attribute| attribute.enabled)?,
        };
        let name = attribute.label();
        if !attribute.enabled {
            let constant = shown_all(&attribute.constant.0.map(|real| real.0));
            return Some(format!("`{name}` is disabled, so every vertex reads {constant}"));
        }
        let pointer = match Pointer::new(attribute) {
            Ok(pointer) => pointer,
            Err(faults) => return Some(format!("`{name}` reads nothing: {}", faults.first()?.1)),
        };
        let Pointer { stride_bytes: stride, offset_bytes: offset, divisor, .. } = pointer;
        let length = counted(pointer.length(), "byte");
        let Some(&vertex) = self.vertices.first() else {
            let (owner, i) = match divisor {
                0 => ("vertex", "i".to_owned()),
                1 => ("instance", "i".to_owned()),
                _ => ("instance", format!("(i ÷ {divisor})")),
            };
            return Some(format!(
                "`{name}` of {owner} i starts at byte {i} × {stride} + {offset} and reads {length}"
            ));
        };
        let element = pointer.element(vertex, self.instance);
        let owner = match divisor {
            0 => format!("vertex {vertex}"),
            1 => format!("instance {}", self.instance),
            _ => format!("instance {} (÷ {divisor} = {element})", self.instance),
        };
        let bytes = scene.buffers()[scene.preset().buffer_index(&attribute.buffer)?].bytes();
        let outcome = match pointer.fetch(bytes, element) {
            Some(value) => format!("and reads {length}: {}", shown_all(&value[..pointer.size])),
            None => format!("and needs {length}, but the buffer has only {}", bytes.len()),
        };
        let start = pointer.bytes_of(element).start;
        Some(format!(
            "`{name}` of {owner} starts at {element} × {stride} + {offset} = byte {start} {outcome}"
        ))
    }
}
