//! The checks, one family of mistakes a file, each with its rules and their wording.

mod blank;
pub mod compile;
pub mod counts;
mod emitting;
mod fragments;
mod indices;
mod inputs;
mod link;
mod numbers;
pub mod plain;
pub mod portability;
mod positions;
mod source;
mod uniforms;
mod winding;

use super::{Case, Finding, Rule, layout};

type Check = fn(&Case<'_, '_>) -> Option<Finding>;

/// In pipeline order, so that each may take for granted what the ones before it look for.
pub const CAUSES: [Check; 25] = [
    compile::check,
    link::check,
    numbers::unreadable,
    numbers::ragged_row,
    inputs::missing_buffer,
    inputs::wrong_input,
    inputs::swapped_inputs,
    inputs::disabled,
    emitting::input_differs_from_mode,
    indices::check,
    counts::no_instances,
    counts::too_few,
    layout::check,
    inputs::integer_flag,
    indices::out_of_range,
    counts::leftover,
    plain::check,
    inputs::not_normalized,
    uniforms::check,
    emitting::check,
    positions::check,
    blank::check,
    blank::points_in_one_place,
    winding::mixed,
    inputs::unused,
];

pub const RULES: [(&str, &[&Rule]); 15] = [
    numbers::RULES,
    layout::RULES,
    inputs::RULES,
    indices::RULES,
    counts::RULES,
    compile::RULES,
    link::RULES,
    emitting::RULES,
    uniforms::RULES,
    positions::RULES,
    blank::RULES,
    winding::RULES,
    fragments::RULES,
    plain::RULES,
    portability::RULES,
];
