//! From clip space to the window, and whether a primitive gets there.

use glam::{DMat3, DVec2, DVec3, DVec4, Vec4Swizzles};

use crate::preset::{Face, State, Winding};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It reaches the rasterizer, whole or in part.
    Drawn,
    /// No part of it is inside the clip volume.
    Clipped,
    Culled,
}

impl Fate {
    pub fn of(corners: &[DVec4], state: &State) -> Self {
        if !reaches_inside(corners) {
            return Self::Clipped;
        }
        let is_front = || winds_counter_clockwise(corners) == (state.front == Winding::Ccw);
        match state.cull.filter(|_| corners.len() == 3) {
            Some(Face::FrontAndBack) => Self::Culled,
            Some(face) if (face == Face::Front) == is_front() => Self::Culled,
            _ => Self::Drawn,
        }
    }
}

/// The winding of a triangle as seen on the screen. This holds even where a corner is behind the camera.
pub fn winds_counter_clockwise(corners: &[DVec4]) -> bool {
    matches!(corners, [a, b, c] if DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).determinant() > 0.0)
}

pub fn ndc(clip: DVec4) -> DVec3 {
    clip.xyz() / clip.w
}

/// Window coordinates, in pixels from the top left, as in a PNG.
pub fn window(clip: DVec4, [width, height]: [u32; 2]) -> DVec2 {
    let ndc = ndc(clip);
    DVec2::new((1.0 + ndc.x) * f64::from(width), (1.0 - ndc.y) * f64::from(height)) / 2.0
}

pub(super) fn placed(clip: DVec4, state: &State, size: [u32; 2]) -> DVec4 {
    let Some([x, y, width, height]) = state.viewport.map(|numbers| numbers.map(|number| number as f64))
    else {
        return clip;
    };
    let (size, extent) = (DVec2::from(size.map(f64::from)), DVec2::new(width, height));
    let middle = (2.0 * DVec2::new(x, y) + extent) / size - 1.0;
    (clip.xy() * extent / size + middle * clip.w).extend(clip.z).extend(clip.w)
}

/// How far inside each of the six planes of the clip volume a point is.
fn margins(DVec4 { x, y, z, w }: DVec4) -> [f64; 6] {
    [w + x, w - x, w + y, w - y, w + z, w - z]
}

fn reaches_inside(corners: &[DVec4]) -> bool {
    if !corners.iter().all(|corner| corner.is_finite()) {
        return false;
    }
    if corners.iter().any(|&corner| corner.w > 0.0 && margins(corner).iter().all(|&margin| margin >= 0.0)) {
        return true;
    }
    if (0..6).any(|plane| corners.iter().all(|&corner| margins(corner)[plane] < 0.0)) {
        return false;
    }
    // Every corner is outside, but what lies between them may not be.
    clipped_to_view(corners).iter().any(|corner| corner.w > 0.0)
}

/// What is left of a point, a line or a triangle inside the clip volume.
pub fn clipped_to_view(corners: &[DVec4]) -> Vec<DVec4> {
    let mut polygon =
        if corners.iter().all(|corner| corner.is_finite()) { corners.to_vec() } else { Vec::new() };
    for plane in 0..6 {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (margins(from)[plane], margins(to)[plane]);
            kept.extend((here >= 0.0).then_some(from));
            kept.extend(((here >= 0.0) != (there >= 0.0)).then(|| from.lerp(to, here / (here - there))));
        }
        polygon = kept;
    }
    polygon
}

/// Why a position has no place on the screen, or beside it.
pub fn why_unplaced(clip: DVec4) -> Option<&'static str> {
    match clip.w {
        _ if clip.is_nan() => Some("NaN"),
        _ if !clip.is_finite() => Some("infinite"),
        0.0 => Some("w = 0"),
        ..0.0 => Some("behind the eye"),
        _ => None,
    }
}
