//! The smaller types that an attribute's values, or the indices, would fit in.

use glam::DVec3;
use half::f16;

use super::{Arrangement, Choice, Column, Indexing};
use crate::{
    preset::{Choice as _, Component, IndexType},
    scene::{Call, Scene},
};

pub(super) fn choices(scene: &Scene, call: &Call, now: &Arrangement) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (group_index, group) in now.groups.iter().enumerate() {
        for (column_index, column) in group.columns.iter().enumerate() {
            let name = scene.preset().draws[now.draw].attributes[column.attribute].label();
            for (to, lossless) in smaller_types(scene, column, now.elements(group)) {
                let mut packed = now.clone();
                packed.groups[group_index].columns[column_index].to = to;
                let label =
                    format!("Pack `{name}` as {}{}", to.0.label(), if to.1 { ", normalized" } else { "" });
                choices.push(Choice { label, lossless, arrangement: packed.listable() });
            }
        }
    }
    if let Some(reader) = call.indices.map(|indices| indices.reader) {
        // The largest value is kept free, since WebGL 2 always takes it for a restart.
        let fits = |index_type: &&IndexType| call.vertices.end <= index_type.largest() as usize;
        if let Some(&index_type) =
            IndexType::ALL.iter().find(fits).filter(|smallest| smallest.bytes() < reader.index_type.bytes())
        {
            let indexing = Indexing::Indexed(index_type, call.vertex_ids(scene, 0).collect());
            let arrangement = Arrangement { indexing, ..now.clone() }.listable();
            let label = format!("Pack the indices as {}", index_type.label());
            choices.push(Choice { label, lossless: true, arrangement });
        }
    }
    choices
}

/// For each smaller size, the type that suits the values best, and whether it holds them exactly.
fn smaller_types(scene: &Scene, column: &Column, elements: usize) -> Vec<((Component, bool), bool)> {
    let (from, bytes) = (column.from, scene.buffers()[column.buffer].bytes());
    let (mut least, mut most, mut whole, mut half_exact) = (0f64, 0f64, true, true);
    let values = || (0..elements).filter_map(|element| from.fetch(bytes, element));
    for value in values().flat_map(|value| value.into_iter().take(from.size)) {
        if !value.is_finite() {
            return Vec::new();
        }
        (least, most) = (least.min(value), most.max(value));
        whole &= value.fract() == 0.0;
        half_exact &= f64::from(f16::from_f64(value)) == value;
    }
    let best = |[unsigned, signed]: [Component; 2]| {
        // An `int` input must be fed a signed type, whatever the values are.
        let is_signed = from.component.range().is_some_and(|range| *range.start() < 0.0);
        let integer = if least < 0.0 || (from.integer && is_signed) { signed } else { unsigned };
        match integer.range() {
            _ if !from.integer && least >= 0.0 && most <= 1.0 => Some(((integer, true), whole)),
            Some(range) if whole && range.contains(&least) && range.contains(&most) => {
                Some(((integer, false), true))
            }
            _ if !from.integer && least >= -1.0 && most <= 1.0 => Some(((integer, true), false)),
            _ if !from.integer && integer.bytes() == 2 && most.max(-least) <= f16::MAX.into() => {
                Some(((Component::F16, false), half_exact))
            }
            _ => None,
        }
    };
    let single = (from.component == Component::F64).then_some(((Component::F32, false), true));
    let narrow =
        [[Component::U16, Component::I16], [Component::U8, Component::I8]].into_iter().filter_map(best);
    // Normals are what the packed type is for.
    let is_unit = |value: [f64; 4]| (DVec3::from_slice(&value).length() - 1.0).abs() < 0.01;
    let are_normals = from.size == 3 && !from.integer && least < 0.0 && values().all(is_unit);
    single
        .into_iter()
        .chain(narrow)
        .chain(are_normals.then_some(((Component::I2_10_10_10, true), whole)))
        .filter(|((component, _), _)| component.length(from.size) < from.length())
        .collect()
}
