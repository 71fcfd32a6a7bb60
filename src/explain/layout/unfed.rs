//! Finding data for an input that nothing feeds.

use super::{fit::Evidence, repairs};
use crate::{
    explain::{Case, Fix},
    glsl::Input,
    preset::{Attribute, Component},
};

/// A new attribute for an input, if there is unread data that it fits exactly.
pub fn row_for(case: &Case<'_, '_>, input: &Input, column: u32) -> Option<Fix> {
    let (evidence, draw) = (Evidence::new(case)?, case.draw());
    if let Some(fix) = by_rows(case, &evidence) {
        return Some(fix);
    }
    let blank = Attribute {
        name: Some(input.name.clone()),
        column,
        size: input.glsl_type.rows as i64,
        integer: input.glsl_type.is_integer(),
        ..Attribute::default()
    };
    let fit_with = |new: &Attribute| {
        let mut draw = draw.clone();
        draw.attributes.push(new.clone());
        evidence.fit(&draw)
    };
    let weighed = repairs::places_for(&evidence, draw, &blank).into_iter().map(|new| (fit_with(&new), new));
    let (_, new) = weighed
        .filter(|(fit, _)| fit.faults() == 0 && fit.doubled == 0)
        .min_by(|a, b| a.0.score().total_cmp(&b.0.score()))?;
    let label = format!("Feed it from `{}`, at offset {}", new.buffer, new.offset);
    Some(Fix::draw(label, case.index, move |draw| draw.attributes.push(new.clone())))
}

/// Someone has added columns of floats for new inputs, and the old attributes do not step by the longer rows yet.
fn by_rows(case: &Case<'_, '_>, evidence: &Evidence<'_>) -> Option<Fix> {
    let (old, interface) = (&case.draw().attributes, case.interface()?);
    let (buffer, numbers) = evidence.numbers(old.first()?)?;
    let stride = evidence.row_bytes[buffer].filter(|_| numbers.types() == [Component::F32])? as i64;
    let is_behind = |own: &Attribute| {
        own.enabled && own.buffer == old[0].buffer && own.divisor == 0 && own.stride < stride
    };
    let is_plain = |input: &Input| input.columns == 1 && !input.glsl_type.is_integer();
    if !old.iter().all(is_behind) || !interface.inputs.iter().all(is_plain) {
        return None;
    }
    // A `vec4` may well be fed fewer numbers, so the old sizes are tried first.
    let attributes = [true, false].into_iter().find_map(|keeps_sizes| {
        let mut offset = 0;
        let place = |input: &Input| {
            let own = old.iter().find(|own| own.location_in(interface) == Some(input.location));
            let size =
                own.filter(|_| keeps_sizes).map_or(input.glsl_type.rows as i64, |own| own.size.clamp(1, 4));
            let new = Attribute {
                name: Some(input.name.clone()),
                buffer: old[0].buffer.clone(),
                ..Attribute::default()
            };
            offset += 4 * size;
            Attribute {
                size,
                component: Component::F32,
                stride,
                offset: offset - 4 * size,
                ..own.cloned().unwrap_or(new)
            }
        };
        let attributes: Vec<Attribute> = interface.inputs.iter().map(place).collect();
        (offset == stride && attributes.len() == old.len() + case.planned().unfed.len()).then_some(attributes)
    })?;
    let names: Vec<String> = interface.inputs.iter().map(|input| format!("`{}`", input.name)).collect();
    let label = format!("Read each row as {}", names.join(", "));
    Some(Fix::draw(label, case.index, move |draw| draw.attributes.clone_from(&attributes)))
}
