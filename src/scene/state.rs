//! What can be illegal in a draw's state, its camera and its work groups.

use super::{Problem, ProblemKind};
use crate::{
    counts::grouped,
    preset::{Draw, Field, FieldPath, Preset, limits},
};

pub(super) fn check(preset: &Preset, draw: &Draw, at: &FieldPath) -> Result<(), Problem> {
    if let Some(name) = draw.camera.as_ref().filter(|name| !preset.cameras.contains_key(*name)) {
        return Err(Problem::illegal(
            at.field(Field::CAMERA),
            format!("`cameras` has no entry named `{name}`"),
        ));
    }
    let (state, at) = (&draw.state, at.field(Field::STATE));
    let over_limit = |field, why| Err(Problem::skipped(ProblemKind::OverLimit, at.field(field), why));
    for (field, rectangle) in [(Field::VIEWPORT, state.viewport), (Field::SCISSOR, state.scissor)] {
        let Some(numbers @ [_, _, width, height]) = rectangle else { continue };
        if width < 0 || height < 0 {
            return Err(Problem::illegal(
                at.field(field),
                format!("The {field} is {width} × {height}, and no size can be negative"),
            ));
        }
        if let Some(far) =
            numbers.into_iter().find(|number| !(-limits::VIEWPORT..=limits::VIEWPORT).contains(number))
        {
            return over_limit(
                field,
                format!(
                    "The {field} has {far}, and the limit is {} pixels",
                    grouped(limits::VIEWPORT as u64)
                ),
            );
        }
    }
    match (state.clip_distances, limits::CLIP_DISTANCES) {
        (count, most) if count > most => over_limit(
            Field::CLIP_DISTANCES,
            format!("It enables {count} clip distances, and the limit is {most}"),
        ),
        _ => Ok(()),
    }
}

pub(super) fn check_groups(draw: &Draw, at: &FieldPath) -> Result<[u32; 3], Problem> {
    match draw.groups.into_iter().find(|&groups| groups > limits::GROUPS) {
        Some(groups) => {
            let why = format!(
                "It asks for {} work groups along one axis, and the limit is {}",
                grouped(groups),
                grouped(limits::GROUPS)
            );
            Err(Problem::skipped(ProblemKind::OverLimit, at.field(Field::GROUPS), why))
        }
        None => Ok(draw.groups),
    }
}
