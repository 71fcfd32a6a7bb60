//! The preset's buffers: one for each state of a buffer object that a draw reads, written as numbers where it can be.

use std::{collections::HashMap, fmt::Write, sync::Arc};

use super::Assembly;
use crate::{
    calls::{Object, state::Upload},
    preset::{Attribute, Buffer, Component, Data, FieldPath, IndexType},
};

/// More than this is kept as bytes, which open sooner.
const MOST_WRITTEN_BYTES: usize = 256 << 10;
/// The program's rows are not known. On lines as long as this, the stride decides what a row is.
const NUMBERS_A_LINE: usize = 240;

pub enum Usage {
    Attribute(Attribute),
    Indices(IndexType),
    Other,
}

#[derive(Default)]
pub struct Buffers<'f> {
    by_address: HashMap<usize, usize>,
    by_content: HashMap<(u32, u32, &'f [u8]), usize>,
    /// By the index in the preset.
    uses: HashMap<usize, (&'f Upload, Vec<Usage>)>,
}

impl<'f> Assembly<'f> {
    /// Gives the name in the preset. The data follows once all its uses are known.
    pub(super) fn buffer(&mut self, upload: &'f Arc<Upload>, usage: Usage) -> String {
        let (all, preset) = (&mut self.buffers, &mut self.result.preset);
        let index = *all.by_address.entry(Arc::as_ptr(upload).addr()).or_insert_with(|| {
            *all.by_content
                .entry((upload.buffer, upload.generation, &upload.bytes))
                .or_insert(preset.buffers.len())
        });
        if index == preset.buffers.len() {
            let stem = if upload.buffer == 0 {
                "array".to_owned()
            } else {
                self.names.of(Object::Buffer(upload.buffer))
            };
            preset.buffers.push(Buffer { name: preset.free_buffer_name(&stem), ..Buffer::default() });
            self.result.origins.push((FieldPath::buffer(index), upload.at));
        }
        all.uses.entry(index).or_insert((upload, Vec::new())).1.push(usage);
        preset.buffers[index].name.clone()
    }

    pub(super) fn fill_buffers(&mut self) {
        let mut uses: Vec<_> = std::mem::take(&mut self.buffers.uses).into_iter().collect();
        uses.sort_by_key(|(index, _)| *index);
        for (index, (upload, usages)) in uses {
            let (bytes, name) = (&upload.bytes[..], self.preset().buffers[index].name.clone());
            let types = upload.component.map_or_else(|| likely_types(bytes, &usages), |given| vec![given]);
            let data = match (bytes.len() <= MOST_WRITTEN_BYTES).then(|| numbers(bytes, &types)).flatten() {
                _ if bytes.len() > 1024 && bytes.iter().all(|&byte| byte == 0) => {
                    Data::Zeros(bytes.len() as u32)
                }
                Some(text) => Data::Numbers(text.into()),
                None => Data::File(self.embed(&name, "bin", bytes)),
            };
            self.preset().buffers[index] = Buffer { name, types, data };
        }
    }
}

/// `None` where the text would not give these very bytes again.
fn numbers(bytes: &[u8], types: &[Component]) -> Option<String> {
    let (mut text, mut again) = (String::new(), Vec::with_capacity(bytes.len()));
    for (nth, component) in types.iter().cycle().enumerate() {
        let Some(value) = component.decode(&bytes[again.len()..]) else { break };
        component.encode(if value.is_nan() { f64::NAN } else { value }, &mut again);
        let value =
            if *component == Component::F64 { crate::preset::Real(value) } else { super::shortest(value) };
        write!(text, "{value},{}", if (nth + 1) % NUMBERS_A_LINE == 0 { '\n' } else { ' ' }).ok()?;
    }
    (again == bytes).then_some(text)
}

/// The types that the program's own array had, which are not always those that it reads it as.
fn likely_types(bytes: &[u8], usages: &[Usage]) -> Vec<Component> {
    let values = |component: Component| bytes.chunks(component.bytes()).map(move |it| component.decode(it));
    let arrays =
        usages.iter().filter_map(|usage| if let Usage::Attribute(it) = usage { Some(it) } else { None });
    let arrays: Vec<&Attribute> = arrays.collect();
    let is_tame = |value: f64| (1e-3..=1e4).contains(&value.abs());
    let are_doubles = || {
        let low_halves = values(Component::F32).step_by(2).flatten().filter(|&it| is_tame(it)).count();
        // The sine of π is not quite 0.
        let is_zero = |value: f64| value == 0.0 || (1e-20..1e-12).contains(&value.abs());
        values(Component::F64).all(|it| it.is_some_and(|it| is_zero(it) || is_tame(it)))
            && values(Component::F64).flatten().filter(|&it| it != 0.0).count() >= 2.max(4 * low_halves)
    };
    let are_integers = || {
        values(Component::I32).all(|it| it.is_some_and(|it| it.abs() < 1e6))
            && bytes.iter().any(|&it| it != 0)
    };
    match (usages.first(), arrays.first()) {
        (Some(Usage::Indices(declared)), _) => {
            // An index is seldom more than the number of indices.
            let fits = |component: &Component| {
                let end = (bytes.len() / component.bytes()).min(if *component == Component::U8 {
                    64
                } else {
                    1 << 24
                });
                values(*component)
                    .all(|it| it.is_some_and(|it| it.fract() == 0.0 && (0.0..end as f64).contains(&it)))
            };
            let likely =
                [Component::U32, Component::U16, Component::F32, Component::U8].into_iter().find(fits);
            vec![likely.filter(|_| bytes.iter().any(|&it| it != 0)).unwrap_or(declared.component())]
        }
        (_, Some(first)) if arrays.iter().any(|other| other.component != first.component) => record(&arrays),
        (_, Some(first)) if first.component.is_packed() => vec![Component::U32],
        (_, Some(first)) if first.component != Component::F32 => vec![first.component],
        (_, Some(_)) if are_doubles() => vec![Component::F64],
        (_, Some(_)) if are_integers() => vec![Component::I32],
        _ => vec![Component::F32],
    }
}

/// The types of one vertex of interleaved arrays. What none of them reads counts as bytes.
fn record(arrays: &[&Attribute]) -> Vec<Component> {
    let (stride, mut types, mut offset) = (arrays[0].stride.clamp(4, 256), Vec::new(), 0);
    while offset < stride {
        let covers = |array: &&&Attribute| {
            let start = array.offset.rem_euclid(stride);
            (start..start + array.component.length(array.size.clamp(1, 4) as usize) as i64).contains(&offset)
        };
        let component = arrays.iter().find(covers).map_or(Component::U8, |array| array.component);
        types.push(if component.is_packed() { Component::U32 } else { component });
        offset += component.bytes() as i64;
    }
    types
}
