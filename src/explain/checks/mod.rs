//! The checks, one family of mistakes a file, each with its rules and their wording.

pub mod blank;
mod camera;
pub mod compile;
mod conversions;
pub mod counts;
mod emitting;
mod fragments;
mod indices;
pub mod inputs;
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
pub mod unknown;
mod winding;

use super::{Case, Finding, Rule, layout};
use crate::{
    glsl::Severity,
    preset::Aspect::{self, Draw, Linking, Shaders, State, Values, Vertices},
};

type Check = fn(&Case<'_, '_>) -> Option<Finding>;

/// The checks in pipeline order, so that each may take for granted what the ones before it look for. Each comes with
/// the last aspect of the preset that it reasons from, and is left out where that is not known.
pub const CAUSES: &[(Aspect, Check)] = &[
    (Shaders, compile::check),
    (Linking, link::check),
    (Linking, emitting::no_room),
    (Vertices, numbers::unreadable),
    (Vertices, numbers::ragged_row),
    (Vertices, inputs::missing_buffer),
    (Vertices, inputs::wrong_input),
    (Vertices, inputs::swapped_inputs),
    (Vertices, inputs::disabled),
    (Draw, patches::mismatch),
    (Draw, emitting::input_differs_from_mode),
    (Draw, indices::forgotten),
    (Draw, indices::check),
    (Draw, counts::no_instances),
    (Draw, counts::too_few),
    (Vertices, layout::check),
    (Vertices, conversions::integer_flag),
    (Draw, indices::out_of_range),
    (Draw, counts::leftover),
    (State, samplers::check),
    (Draw, plain::check),
    (Vertices, meshes::missing),
    (Values, camera::check),
    (State, conversions::not_normalized),
    (Values, |case| unless_transient(case, uniforms::check)),
    (Values, |case| unless_transient(case, patches::all_discarded)),
    (Values, |case| unless_transient(case, emitting::check)),
    (Values, |case| unless_transient(case, positions::check)),
    (Values, |case| unless_transient(case, blank::check)),
    (Values, |case| unless_transient(case, blank::points_in_one_place)),
    (Values, |case| unless_transient(case, winding::mixed)),
    (Values, fragments::inside_out),
    (Draw, inputs::unused),
    (Draw, meshes::partly_drawn),
    (Vertices, meshes::computed_normals),
    (State, samplers::silence),
    (Draw, emitting::crowded),
];

/// An animation may pass through a state that would be a mistake to stay in. That is only a note.
fn unless_transient(case: &Case<'_, '_>, check: Check) -> Option<Finding> {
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
    unknown::RULES,
    portability::RULES,
];
