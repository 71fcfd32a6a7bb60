//! Attributes that reach their inputs as the wrong kind of number.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Input, Scalar},
    preset::{Choice, Component, Field, Stage},
    scene::Feed,
    trace::{Fate, shown},
    vertex::parse_number,
};

rules! { "Integers and floats";
    Error INTEGER_FLAG "integer-pointer" "`glVertexAttribPointer` always delivers floats, and `glVertexAttribIPointer` integers. The shader takes the 32 bits that arrive as its own type, unconverted.";
    Warning NOT_NORMALIZED "not-normalized" "An integer reaches a float input as the same number, so 255 is 255.0. `normalized` divides by the type's largest value, which gives 0 to 1.";
}

pub fn integer_flag(case: &Case<'_, '_>) -> Option<Finding> {
    let interface = case.interface()?;
    case.draw().attributes.iter().enumerate().filter(|(_, attribute)| attribute.enabled).find_map(|(row, attribute)| {
        let (Input { name, glsl_type, .. }, _) = interface.input_at(attribute.location_in(interface)?)?;
        let (wanted, at) = (glsl_type.is_integer(), case.at_attribute(row, Field::INTEGER));
        if glsl_type.scalar == Scalar::Double {
            return Some(Finding::new(INTEGER_FLAG, at, format!("`{name}` is declared `{glsl_type}`, which no attribute here can feed"), "Declare it with a float type."));
        }
        if wanted == attribute.integer {
            return None;
        }
        let (title, detail) = match (wanted, attribute.component) {
            (true, component @ (Component::F16 | Component::F32 | Component::F64)) => {
                let detail = format!("Its data is {}. Store it as integers and turn `integer` on, or declare it as a float.", component.label());
                return Some(Finding::new(INTEGER_FLAG, case.at_attribute(row, Field::TYPE), format!("`{name}` is declared `{glsl_type}`, but it is fed floats"), detail));
            }
            (true, packed) if packed.is_packed() => {
                let detail = "A packed type is always read as floats. Declare it as a float type.";
                return Some(Finding::new(INTEGER_FLAG, case.at_attribute(row, Field::TYPE), format!("`{name}` is declared `{glsl_type}`, but it is fed a packed type"), detail));
            }
            (true, _) => (format!("`{name}` is declared `{glsl_type}`, but `integer` is off"), "Each number is made a float, and the shader takes that float's bits for an integer: 1 arrives as 1065353216."),
            (false, _) => (format!("`{name}` is declared `{glsl_type}`, but `integer` is on"), "The shader takes each integer's bits for a float: 1 arrives as 1.4e-45."),
        };
        let fix = Fix::attribute(format!("Turn integer {}", if wanted { "on" } else { "off" }), case.index, row, move |attribute| attribute.integer = wanted);
        Some(Finding::new(INTEGER_FLAG, at, title, detail).with_fix(fix))
    })
}

/// Large integers whose picture is burnt out or off screen, and is neither once they are normalized.
pub fn not_normalized(case: &Case<'_, '_>) -> Option<Finding> {
    case.call()?.feeds.iter().filter(|feed| !feed.pointer.normalized && !feed.pointer.integer).find_map(
        |&Feed { attribute: row, buffer, pointer, .. }| {
            let (top, bytes) = (pointer.component.largest(0)?, case.scene.buffers()[buffer].bytes());
            let values = (0..pointer.capacity(bytes.len()).min(10_000))
                .filter_map(|element| pointer.fetch(bytes, element));
            let largest = values
                .flat_map(|value| value.into_iter().take(pointer.size))
                .fold(0.0, |largest, value| f64::max(largest, value.abs()));
            let name = case.name_of(row);
            if largest < top / 8.0 || is_scaled(case, &name, top) {
                return None;
            }
            let fix = Fix::attribute("Turn normalized on", case.index, row, |attribute| {
                attribute.normalized = true
            });
            let fixed = case.with(&fix);
            let comes_into_view =
                share_outside(case) > 0.5 && share_outside(&fixed) < 0.5 && fixed.is_visible();
            let is_better = comes_into_view || is_unburnt(case, &fixed);
            let detail = format!(
                "Its numbers go up to {}, and reach the shader as that. Normalized, the largest would be {}.",
                shown(largest),
                shown(largest / top)
            );
            is_better.then(|| {
                let title = format!("`{name}` is not normalized");
                Finding::new(NOT_NORMALIZED, case.at_attribute(row, Field::NORMALIZED), title, detail)
                    .with_fix(fix)
            })
        },
    )
}

/// Whether a statement has both the input and its type's largest value, as `color / 255.0` has.
fn is_scaled(case: &Case<'_, '_>, name: &str, top: f64) -> bool {
    let code = source::code(case.glsl(Stage::Vertex).unwrap_or_default());
    let is_top = |text: &str| parse_number(text).is_some_and(|number| (number - top).abs() <= 1.0);
    code.split(|token| token.text == ";").any(|statement| {
        statement.iter().any(|token| token.text == name) && statement.iter().any(|token| is_top(token.text))
    })
}

fn share_outside(case: &Case<'_, '_>) -> f64 {
    let Some(trace) = case.trace() else { return 0.0 };
    let corners = 0..trace.rasterized().len().min(10_000);
    corners
        .clone()
        .filter(|&corner| Fate::of(&[trace.clip(corner)], &Default::default()) == Fate::Clipped)
        .count() as f64
        / corners.len().max(1) as f64
}

/// A shader that scales the numbers itself is not burnt out before, and goes nearly black after.
fn is_unburnt(before: &Case<'_, '_>, after: &Case<'_, '_>) -> bool {
    let burnt = |pixels: &[[u8; 4]]| {
        pixels.iter().filter(|pixel| pixel[..3].contains(&u8::MAX)).count() as f64
            / pixels.len().max(1) as f64
    };
    let brightness = |pixels: &[[u8; 4]]| {
        pixels.iter().flat_map(|pixel| &pixel[..3]).map(|&channel| f64::from(channel)).sum::<f64>()
            / (3 * pixels.len().max(1)) as f64
    };
    let (old, new) = (before.visible_pixels(), after.visible_pixels());
    let same_shape = after.fragments().abs_diff(before.fragments()) * 10 <= before.fragments();
    same_shape
        && brightness(new) > 8.0
        && (old.is_empty() || (burnt(old) > 0.3 && brightness(new) < brightness(old) - 2.0))
}
