//! The checks, one family of mistakes a file, each with its rules and their wording.

pub mod blank;
mod blocks;
pub mod camera;
pub mod compile;
mod conversions;
pub mod counts;
mod emitting;
mod fragments;
mod indices;
pub mod inputs;
mod link;
pub mod losses;
mod meshes;
mod numbers;
mod patches;
pub mod plain;
pub mod portability;
pub mod positions;
mod samplers;
mod sampling;
pub mod source;
mod state;
mod targets;
mod uniforms;
pub mod unknown;
mod unread;
mod winding;
mod writing;

use Needs::{Call, Data, Nothing, Pixels};

use super::{Case, Finding, Rule, layout, shading};
use crate::{
    glsl::Severity,
    preset::{
        Aspect::{self, Draw, Linking, Shaders, State, Values, Vertices},
        Stage,
    },
};

type Check = fn(&Case<'_, '_>) -> Option<Finding>;

/// What a draw must have for a check to mean anything.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    Call,
    /// Arrays whose bytes are the scene's, and not the GPU's.
    Data,
    /// Primitives that are rasterized.
    Pixels,
}

impl Needs {
    pub fn are_met(self, case: &Case<'_, '_>) -> bool {
        let (draw, is_written) = (case.draw(), |name: &String| {
            case.preset().buffer_index(name).is_some_and(|buffer| case.plan.is_written(buffer))
        });
        match self {
            Self::Nothing => true,
            _ if draw.source(Stage::Vertex).is_none() => false,
            Self::Call => true,
            Self::Data => !draw.buffers(|attribute| attribute.enabled).any(is_written),
            Self::Pixels => !draw.state.rasterizer_discard,
        }
    }
}

/// The checks in pipeline order, so that each may take for granted what the ones before it look for. Each comes with
/// the last aspect of the preset that it reasons from, and is left out where that is not known.
pub const CAUSES: &[(Aspect, Needs, Check)] = &[
    (Shaders, Nothing, compile::check),
    (Linking, Nothing, link::check),
    (Linking, Call, emitting::no_room),
    (Vertices, Call, numbers::unreadable),
    (Vertices, Data, numbers::ragged_row),
    (Vertices, Call, inputs::missing_buffer),
    (Vertices, Call, inputs::wrong_input),
    (Vertices, Data, inputs::swapped_inputs),
    (Vertices, Call, inputs::disabled),
    (Draw, Call, patches::mismatch),
    (Draw, Call, emitting::input_differs_from_mode),
    (Draw, Data, indices::forgotten),
    (Draw, Call, indices::check),
    (Draw, Call, counts::no_instances),
    (Draw, Data, counts::too_few),
    (Vertices, Data, layout::check),
    (Vertices, Call, writing::misread),
    (Vertices, Call, conversions::integer_flag),
    (Draw, Call, indices::out_of_range),
    (Draw, Data, counts::leftover),
    (Draw, Nothing, writing::check),
    (Values, Nothing, blocks::check),
    (State, Nothing, |case| samplers::check(case).filter(|_| !is_idle(case))),
    (State, Nothing, sampling::check),
    (Draw, Nothing, plain::check),
    (Vertices, Call, meshes::missing),
    (Values, Nothing, camera::check),
    (State, Data, conversions::not_normalized),
    (State, Pixels, targets::check),
    (State, Call, state::check),
    (Values, Pixels, |case| unless_transient(case, uniforms::check)),
    (Values, Call, |case| unless_transient(case, patches::all_discarded)),
    (Values, Pixels, |case| unless_transient(case, emitting::check)),
    (Values, Call, unread::check),
    (Values, Pixels, losses::near_plane),
    (Values, Pixels, shading::order::check),
    (Values, Pixels, |case| unless_transient(case, shading::check)),
    (Values, Pixels, |case| unless_transient(case, positions::check)),
    (Values, Pixels, |case| unless_transient(case, state::hiding)),
    (Values, Pixels, |case| unless_transient(case, blank::check)),
    (Values, Pixels, |case| unless_transient(case, blank::points_in_one_place)),
    (Values, Pixels, |case| unless_transient(case, winding::mixed)),
    (Values, Pixels, fragments::inside_out),
    (Values, Pixels, losses::check),
    (Draw, Call, inputs::unused),
    (Draw, Call, meshes::partly_drawn),
    (Vertices, Call, meshes::computed_normals),
    (State, Nothing, samplers::silence),
    (Draw, Call, emitting::crowded),
];

/// Whether a recorded draw has no fragment to read a texture for, as a space in a line of text has not.
fn is_idle(case: &Case<'_, '_>) -> bool {
    case.preset().recorded && case.call().is_some() && case.fragments() == 0 && !case.is_plain()
}

/// An animation may pass through a state that would be a mistake to stay in. That is only a note.
fn unless_transient(case: &Case<'_, '_>, check: Check) -> Option<Finding> {
    let finding = check(case)?;
    if case.preset().recorded && !case.is_plain() && !case.is_visible() {
        let detail = format!("{} Another frame of the program may show it.", finding.detail);
        return Some(Finding { detail, fix: None, ..finding }.into_note());
    }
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
    blocks::RULES,
    writing::RULES,
    samplers::RULES,
    sampling::RULES,
    targets::RULES,
    state::RULES,
    camera::RULES,
    positions::RULES,
    blank::RULES,
    winding::RULES,
    fragments::RULES,
    shading::undefined::RULES,
    shading::directions::RULES,
    shading::spaces::RULES,
    shading::order::RULES,
    unread::RULES,
    losses::RULES,
    plain::RULES,
    unknown::RULES,
    portability::RULES,
];
