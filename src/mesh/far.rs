//! Meshes that lie far from zero, as surveys do. At 4,500,000 a 32-bit float has only steps of 0.5.

use glam::{DVec3, Vec3};

use super::{Result, bounds};

/// A mesh is looked at again if it lies so many times its own size away.
const FAR: f32 = 100.0;

/// Rounding matters once it moves a position by this share of the mesh's size.
const TOLERANCE: f64 = 1e-5;

pub type Places<'a> = Box<dyn Iterator<Item = Vec3> + 'a>;

/// What `read` gives, and the origin that it was told to take off every position.
/// That is zero, unless the positions would lose their shape.
pub fn read_precisely<T>(
    read: impl Fn(DVec3) -> Result<T>,
    places: impl Fn(&T) -> Places<'_>,
) -> Result<(T, DVec3)> {
    let in_place = read(DVec3::ZERO)?;
    let Some(origin) = origin_near(places(&in_place)) else { return Ok((in_place, DVec3::ZERO)) };
    let moved = read(origin)?;
    let size = bounds(places(&moved)).map_or(0.0, |[low, high]| f64::from((high - low).max_element()));
    let is_off = |(rounded, moved): (Vec3, Vec3)| {
        (rounded.as_dvec3() - origin - moved.as_dvec3()).abs().max_element() > TOLERANCE * size
    };
    let has_suffered = size > 0.0 && places(&in_place).zip(places(&moved)).any(is_off);
    Ok(if has_suffered { (moved, origin) } else { (in_place, DVec3::ZERO) })
}

/// What to tell the user, after “added”.
pub fn remark(DVec3 { x, y, z }: DVec3) -> String {
    format!(
        "a new origin: ({x}, {y}, {z}) is taken off every position, since 32-bit floats are too coarse that far out"
    )
}

/// Round numbers near all these places, if they are far away. Of any other mesh, the first few places tell.
fn origin_near(places: Places<'_>) -> Option<DVec3> {
    let mut places = places.filter(|place| place.is_finite());
    let first = places.next()?;
    let distance = first.abs().max_element();
    let reach = places.try_fold(distance * f32::EPSILON, |reach, place| {
        Some(reach.max((place - first).abs().max_element())).filter(|reach| FAR * reach < distance)
    })?;
    let step = 10f64.powf(f64::from(reach).log10().floor());
    // Dividing by the step's inverse, which is whole, keeps 47.1 from becoming 47.100000000000001.
    let steps = (first.as_dvec3() / step).round() + 0.0;
    Some(if step < 1.0 { steps / step.recip().round() } else { steps * step })
        .filter(|origin| origin.is_finite())
}
