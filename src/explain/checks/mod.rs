//! The checks, one family of mistakes a file, each with its rules and their wording.

pub mod blank;
mod camera;
pub mod compile;
mod conversions;
pub mod counts;
mod emitting;
mod fragments;
mod indices;
mod inputs;
mod link;
mod meshes;
mod numbers;
mod patches;
pub mod plain;
pub mod portability;
mod positions;
mod samplers;
mod source;
mod uniforms;
mod winding;

use super::{Case, Finding, Rule, layout};
use crate::glsl::Severity;

type Check = fn(&Case<'_, '_>) -> Option<Finding>;

/// In pipeline order, so that each may take for granted what the ones before it look for.
pub const CAUSES: &[Check] = &[
    compile::check,
    link::check,
    emitting::no_room,
    numbers::unreadable,
    numbers::ragged_row,
    inputs::missing_buffer,
    inputs::wrong_input,
    inputs::swapped_inputs,
    inputs::disabled,
    patches::mismatch,
    emitting::input_differs_from_mode,
    indices::forgotten,
    indices::check,
    counts::no_instances,
    counts::too_few,
    layout::check,
    conversions::integer_flag,
    indices::out_of_range,
    counts::leftover,
    samplers::check,
    plain::check,
    meshes::missing,
    camera::check,
    conversions::not_normalized,
    |case| lasting(case, uniforms::check),
    |case| lasting(case, patches::all_discarded),
    |case| lasting(case, emitting::check),
    |case| lasting(case, positions::check),
    |case| lasting(case, blank::check),
    |case| lasting(case, blank::points_in_one_place),
    |case| lasting(case, winding::mixed),
    fragments::inside_out,
    inputs::unused,
    meshes::partly_drawn,
    meshes::computed_normals,
    samplers::silence,
];

/// An animation may pass through a state that would be a mistake to stay in. That is only a note.
fn lasting(case: &Case<'_, '_>, check: Check) -> Option<Finding> {
    let finding = check(case)?;
    let is_over = |other: Case<'_, '_>| other.is_visible() && check(&other).is_none();
    if finding.severity == Severity::Note || !case.at_other_moments().any(is_over) {
        return Some(finding);
    }
    let detail = format!("{} That is only so at this moment, since the draw moves.", finding.detail);
    Some(Finding { detail, fix: None, ..finding }.into_note())
}

pub const RULES: &[(&str, &[&Rule])] = &[
    numbers::RULES,
    meshes::RULES,
    layout::RULES,
    inputs::RULES,
    conversions::RULES,
    indices::RULES,
    counts::RULES,
    compile::RULES,
    link::RULES,
    patches::RULES,
    emitting::RULES,
    uniforms::RULES,
    samplers::RULES,
    camera::RULES,
    positions::RULES,
    blank::RULES,
    winding::RULES,
    fragments::RULES,
    plain::RULES,
    portability::RULES,
];
