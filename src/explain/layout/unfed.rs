//! Finding data for an input that nothing feeds.

use super::{
    fit::{Evidence, whole},
    headings, repairs, starter,
};
use crate::{
    explain::Fix,
    glsl::Input,
    preset::{Attribute, Component, Draw, limits},
    scene::{Plan, Scene},
};

/// New attributes for the unfed columns of an input: from unread data that fits it, or else from starter values.
/// With no input, they are for a `vec2` at a free location, which the shader may declare next.
pub fn feeding(scene: &Scene, plan: &Plan, index: usize, input: Option<&Input>) -> Option<Fix> {
    let (evidence, unfed) = (Evidence::new(scene, plan, index)?, &plan.draws[index].unfed);
    let draw = &scene.preset().draws[index];
    let blanks: Vec<Attribute> = match input {
        Some(input) => {
            let blank = |column| Attribute {
                name: Some(input.name.clone()),
                column,
                size: input.glsl_type.rows as i64,
                integer: input.glsl_type.is_integer(),
                ..Attribute::default()
            };
            plan.draws[index].unfed_columns(input).map(blank).collect()
        }
        None => {
            let is_free = |&location: &u32| {
                draw.attributes
                    .iter()
                    .all(|attribute| attribute.location_in(evidence.interface) != Some(location))
            };
            let location = (draw.attributes.len() as u32..limits::LOCATIONS).find(is_free)?;
            vec![Attribute { location: Some(location), size: 2, ..Attribute::default() }]
        }
    };
    let by_rows = input.filter(|_| !unfed.is_empty()).and_then(|_| by_rows(&evidence, index, unfed.len()));
    by_rows
        .or_else(|| from_unread(&evidence, index, &blanks))
        .or_else(|| starter::values(&evidence, index, input, blanks))
}

fn from_unread(evidence: &Evidence<'_>, index: usize, blanks: &[Attribute]) -> Option<Fix> {
    let mut draw = evidence.scene.preset().draws[index].clone();
    let old = draw.attributes.len();
    for blank in blanks {
        let fit_with = |new: Attribute| {
            let mut draw = draw.clone();
            draw.attributes.push(new.clone());
            (evidence.fit(&draw), new)
        };
        let places = repairs::places_for(evidence, &draw, blank).into_iter();
        let (_, new) = places
            .filter(|new| holds_enough(evidence, &draw, new) && !is_tangent_by_chance(evidence, &draw, new))
            .filter(|new| continues_matrix(&draw, new) && !headings::are_for_another(evidence, new))
            .map(fit_with)
            .filter(|(fit, _)| fit.faults() == 0 && fit.doubled == 0)
            .min_by(|a, b| a.0.score().total_cmp(&b.0.score()))?;
        draw.attributes.push(new);
    }
    let new = draw.attributes.split_off(old);
    let label = format!("Feed it from `{}`, at offset {}", new.first()?.buffer, new[0].offset);
    Some(Fix::draw(label, index, move |draw| draw.attributes.extend(new.iter().cloned())))
}

/// A draw with no count of its own would shrink to fit a place that holds too little.
fn holds_enough(evidence: &Evidence<'_>, draw: &Draw, new: &Attribute) -> bool {
    let needed = if new.divisor == 0 { evidence.vertices(draw).0.end } else { whole(draw.instances) };
    evidence.capacity(new).is_some_and(|held| held >= needed.max(1))
}

/// A matrix's columns lie one after another.
fn continues_matrix(draw: &Draw, new: &Attribute) -> bool {
    let before =
        draw.attributes.iter().find(|other| other.name == new.name && other.column + 1 == new.column);
    before.is_none_or(|before| {
        let end = before.offset.saturating_add(new.component.length(new.size as usize) as i64);
        before.buffer == new.buffer && new.offset == end
    })
}

/// Unread columns beside a position are normals and UVs far more often than they are tangents.
fn is_tangent_by_chance(evidence: &Evidence<'_>, draw: &Draw, new: &Attribute) -> bool {
    let says = |text: &str, word| text.to_lowercase().contains(word);
    let name = new.name.as_deref().unwrap_or_default();
    let text = evidence.numbers(new).and_then(|(_, numbers)| numbers.text());
    let has_normals = draw
        .attributes
        .iter()
        .any(|attribute| attribute.buffer == new.buffer && says(&attribute.label(), "norm"));
    (says(name, "tangent") || says(name, "binorm"))
        && !(says(&new.buffer, "tan") || text.is_some_and(|text| has_normals || says(text, "tan")))
}

/// Someone has added columns of floats for new inputs, and the old attributes do not step by the longer rows yet.
fn by_rows(evidence: &Evidence<'_>, index: usize, unfed: usize) -> Option<Fix> {
    let draw = &evidence.scene.preset().draws[index];
    let (old, interface) = (&draw.attributes, evidence.interface);
    let (buffer, numbers) = evidence.numbers(old.first()?)?;
    let stride = evidence.row_bytes[buffer].filter(|_| numbers.types() == [Component::F32])? as i64;
    let is_behind = |attribute: &Attribute| {
        attribute.enabled
            && attribute.buffer == old[0].buffer
            && attribute.divisor == 0
            && attribute.stride < stride
    };
    let is_plain = |input: &Input| input.columns == 1 && !input.glsl_type.is_integer();
    // Otherwise each row holds several vertices.
    let are_vertices = match (draw.count, &draw.indices) {
        (None, None) => numbers.lines() >= draw.mode.arity(),
        _ => numbers.lines() >= evidence.vertices(draw).0.end,
    };
    if !are_vertices || !old.iter().all(is_behind) || !interface.inputs.iter().all(is_plain) {
        return None;
    }
    // A `vec4` may well be fed fewer numbers, so the old sizes are tried first.
    let attributes = [true, false].into_iter().find_map(|keeps_sizes| {
        let mut offset = 0;
        let place = |input: &Input| {
            let kept = old.iter().find(|attribute| attribute.location_in(interface) == Some(input.location));
            let kept_size = kept.filter(|_| keeps_sizes).map(|kept| kept.size.clamp(1, 4));
            let size = kept_size.unwrap_or(input.glsl_type.rows as i64);
            let (name, buffer) = (Some(input.name.clone()), old[0].buffer.clone());
            let base = kept.cloned().unwrap_or(Attribute { name, buffer, ..Attribute::default() });
            offset += 4 * size;
            Attribute { size, component: Component::F32, stride, offset: offset - 4 * size, ..base }
        };
        let attributes: Vec<Attribute> = interface.inputs.iter().map(place).collect();
        (offset == stride && attributes.len() == old.len() + unfed).then_some(attributes)
    })?;
    let names: Vec<String> = interface.inputs.iter().map(|input| format!("`{}`", input.name)).collect();
    let label = format!("Read each row as {}", names.join(", "));
    Some(Fix::draw(label, index, move |draw| draw.attributes.clone_from(&attributes)))
}
