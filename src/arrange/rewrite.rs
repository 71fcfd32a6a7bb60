//! Writes an arrangement into a preset, as buffers that a person could have typed.

use std::{fmt::Write, ops::Range};

use super::{
    Arrangement, Column, Group, Indexing,
    comments::{Comments, Row},
};
use crate::{
    preset::{Attribute, Buffer, Component, Data, Draw, Indices, Preset, Real},
    scene::Scene,
};

/// Where a column goes, and the zeros after each of its elements that keep the next one aligned.
#[derive(Clone, Copy)]
struct Placement {
    offset: usize,
    stride: usize,
    padding: usize,
}

impl Arrangement {
    /// The bytes of the buffers that the draw would read.
    pub fn bytes(&self, scene: &Scene) -> usize {
        let old_indices = scene.preset().draws[self.draw].indices.as_ref();
        let kept = old_indices.and_then(|indices| scene.preset().buffer_index(&indices.buffer));
        let indices = match &self.indexing {
            Indexing::Kept => kept.map_or(0, |buffer| scene.buffers()[buffer].bytes().len()),
            Indexing::Indexed(index_type, indices) => indices.len() * index_type.bytes(),
            Indexing::Unindexed(_) => 0,
        };
        indices + self.groups.iter().map(|group| self.place(group).1).sum::<usize>()
    }

    /// Old buffers go, unless something else still names them, even a disabled attribute.
    pub fn apply(&self, scene: &Scene) -> Preset {
        let (old, mut preset) = (scene.preset(), scene.preset().clone());
        let mut draw = old.draws[self.draw].clone();
        let mut rest = draw.clone();
        rest.attributes.retain(|attribute| !attribute.enabled);
        rest.indices.take_if(|_| self.indexing != Indexing::Kept);
        preset.draws[self.draw] = rest;
        let is_spent = |buffer: usize| {
            let names = |other: &Draw| {
                old.reads(other, buffer)
                    || other
                        .attributes
                        .iter()
                        .any(|attribute| old.buffer_index(&attribute.buffer) == Some(buffer))
            };
            old.reads(&draw, buffer)
                && !preset.draws.iter().any(names)
                && !old.holds_texels(&old.buffers[buffer].name)
        };
        let spent: Vec<usize> = (0..old.buffers.len()).filter(|&buffer| is_spent(buffer)).collect();
        spent.iter().rev().for_each(|&buffer| _ = preset.buffers.remove(buffer));

        let mut comments = Comments::of(scene, self.draw);
        let labels: Vec<String> = draw.attributes.iter().map(Attribute::label).collect();
        for column in self.groups.iter().flat_map(|group| &group.columns) {
            comments.drop_heading(column.buffer, column.from.offset_bytes, &labels);
        }
        let first_new = spent.first().copied().unwrap_or(preset.buffers.len());
        let mut at = first_new;
        let mut add = |preset: &mut Preset, stem: &str, types, text: String| {
            let name = preset.free_buffer_name(stem);
            preset.buffers.insert(at, Buffer { name: name.clone(), types, data: Data::Numbers(text.into()) });
            at += 1;
            name
        };
        for group in &self.groups {
            let (placements, _) = self.place(group);
            let text = self.text(scene, group, &placements, &mut comments);
            let buffer = add(&mut preset, &group.name, self.types(group, &placements), text);
            for (column, placement) in group.columns.iter().zip(placements) {
                let attribute = &mut draw.attributes[column.attribute];
                attribute.buffer.clone_from(&buffer);
                (attribute.component, attribute.normalized) = column.to;
                (attribute.stride, attribute.offset) = (placement.stride as i64, placement.offset as i64);
                if attribute.component.is_packed() {
                    attribute.size = 4;
                }
            }
        }
        match &self.indexing {
            Indexing::Kept => {}
            Indexing::Unindexed(mode) => {
                (draw.indices, draw.mode, draw.first, draw.count) =
                    (None, *mode, 0, Some(self.vertices.len() as i64))
            }
            Indexing::Indexed(index_type, indices) => {
                let text = self.index_text(scene, indices, index_type.largest(), &mut comments);
                let stem = draw.indices.as_ref().map_or("indices", |indices| &indices.buffer);
                let buffer = add(&mut preset, stem, vec![index_type.component()], text);
                let restart = indices.contains(&None);
                draw.indices =
                    Some(Indices { buffer, index_type: *index_type, restart, ..Indices::default() });
                (draw.first, draw.count) = (0, Some(indices.len() as i64));
            }
        }
        if let Data::Numbers(text) = &mut preset.buffers[first_new].data {
            *text.make_mut() += &comments.left_over(&spent);
        }
        preset.draws[self.draw] = draw;
        preset
    }

    /// Each column's place, and the buffer's length. Every element starts on a multiple of 4 bytes
    /// where it shares a buffer, which WebGL and most hardware want.
    fn place(&self, group: &Group) -> (Vec<Placement>, usize) {
        let widest = group.columns.iter().map(|column| column.to.0.bytes()).max().unwrap_or(1);
        let alignment = if group.columns.len() == 1 { 1 } else { widest.max(4) };
        let length = |column: &Column| column.to.0.length(column.from.size);
        let record: usize =
            group.columns.iter().map(|column| length(column).next_multiple_of(alignment)).sum();
        let mut offset = 0;
        let place = |column: &Column| {
            let padded = length(column).next_multiple_of(alignment);
            let (stride, block) =
                if group.planar { (padded, padded * self.elements(group)) } else { (record, padded) };
            let padding = (padded - length(column)) / column.to.0.bytes();
            offset += block;
            Placement { offset: offset - block, stride, padding }
        };
        (group.columns.iter().map(place).collect(), record * self.elements(group))
    }

    fn types(&self, group: &Group, placements: &[Placement]) -> Vec<Component> {
        let repeats = if group.planar { self.elements(group).max(1) } else { 1 };
        let types_of = |(column, placement): (&Column, &Placement)| {
            vec![column.stored_as(); (column.numbers() + placement.padding) * repeats]
        };
        match group.has_one_type() {
            true => vec![group.columns[0].stored_as()],
            false => group.columns.iter().zip(placements).flat_map(types_of).collect(),
        }
    }

    fn text(
        &self,
        scene: &Scene,
        group: &Group,
        placements: &[Placement],
        comments: &mut Comments<'_>,
    ) -> String {
        let columns: Vec<(&Column, &Placement)> = group.columns.iter().zip(placements).collect();
        let mut text = String::from("\n");
        for block in columns.chunks(if group.planar { 1 } else { columns.len() }) {
            let label = |(column, placement): &(&Column, &Placement)| {
                let label = scene.preset().draws[self.draw].attributes[column.attribute]
                    .label()
                    .replace(char::is_control, " ");
                if placement.padding > 0 { label + ", padding" } else { label }
            };
            text += &format!("// {}\n", block.iter().map(label).collect::<Vec<_>>().join(", "));
            comments.begin_block();
            for element in 0..self.elements(group) {
                let source =
                    if group.instanced.is_some() { element } else { self.vertices[element] as usize };
                let (mut row, mut numbers) = (Row::default(), String::new());
                if matches!(self.indexing, Indexing::Unindexed(_))
                    && group.instanced.is_none()
                    && let Some((buffer, bytes)) = self.old_index(scene, element)
                {
                    comments.add(&mut row, buffer, bytes);
                }
                for (column, placement) in block {
                    comments.add(&mut row, column.buffer, column.from.bytes_of(source));
                    write_element(&mut numbers, scene, column, source);
                    numbers += &"0, ".repeat(placement.padding);
                    numbers += "  ";
                }
                row.write(&numbers, &mut text);
            }
        }
        text
    }

    /// A row for each primitive, with the comments of its old indices, or of the vertices that were merged away.
    fn index_text(
        &self,
        scene: &Scene,
        indices: &[Option<u32>],
        restart: u32,
        comments: &mut Comments<'_>,
    ) -> String {
        let (draw, mut text) = (&scene.preset().draws[self.draw], String::from("\n"));

        comments.begin_last_block();
        for (primitive, corners) in indices.chunks(draw.mode.arity()).enumerate() {
            let (mut row, mut numbers) = (Row::default(), String::new());
            for (slot, index) in (primitive * draw.mode.arity()..).zip(corners) {
                write!(numbers, "{}, ", index.unwrap_or(restart)).ok();
                if let Some((buffer, bytes)) = self.old_index(scene, slot) {
                    comments.add(&mut row, buffer, bytes);
                }
                for column in self.per_vertex_columns().filter(|_| draw.indices.is_none()) {
                    comments.add(&mut row, column.buffer, column.from.bytes_of(draw.first as usize + slot));
                }
            }
            row.write(&numbers, &mut text);
        }
        text
    }

    /// The buffer and the bytes of the draw's index at this place. Un-indexing drops restarts, which shifts the places.
    fn old_index(&self, scene: &Scene, slot: usize) -> Option<(usize, Range<usize>)> {
        let indices = scene.preset().draws[self.draw].indices.as_ref()?;
        let (length, buffer) = (indices.index_type.bytes(), scene.preset().buffer_index(&indices.buffer)?);
        let start = indices.offset as usize + slot * length;
        let is_shifted = indices.restart && matches!(self.indexing, Indexing::Unindexed(_));
        (!is_shifted).then_some((buffer, start..start + length))
    }
}

/// Numbers keep the user's own spelling wherever they are stored as they were.
fn write_element(text: &mut String, scene: &Scene, column: &Column, element: usize) {
    let (numbers, from) = (&scene.buffers()[column.buffer], column.from);
    let (bytes, unchanged) = (from.bytes_of(element), column.to == (from.component, from.normalized));
    if let Some(stored) = numbers.numbers_in(bytes.clone(), from.component).filter(|_| unchanged) {
        return stored.for_each(|number| text.extend([&*numbers.word(number), ", "]));
    }
    let fetched = from.fetch(numbers.bytes(), element).unwrap_or_default();
    let stored = |component: usize| {
        let rest = numbers.bytes().get(bytes.start + component * from.component.bytes()..);
        rest.and_then(|rest| from.component.decode(rest)).unwrap_or(0.0)
    };
    if column.to.0.is_packed() {
        let word = match unchanged {
            true => stored(0) as u32,
            false => Component::packed(std::array::from_fn(|nth| {
                (fetched[nth] * column.to.0.largest(nth).unwrap_or(1.0)).round() as i32
            })),
        };
        write!(text, "{word:#010X}, ").ok();
        return;
    }
    for (component, &value) in fetched[..from.size].iter().enumerate() {
        let value = match (column.to.0.range(), column.to.1) {
            _ if unchanged => stored(component),
            (Some(range), true) => (value * range.end()).round(),
            _ => value,
        };
        // The shortest text that is the same float, not all the digits of its double.
        let is_single = column.to.0 != Component::F64 && !column.to.0.is_integer();
        let short = is_single.then(|| (value as f32).to_string().parse().ok()).flatten();
        write!(text, "{}, ", Real(short.unwrap_or(value))).ok();
    }
}
