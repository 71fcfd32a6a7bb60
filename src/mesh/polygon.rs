//! Polygons to triangles, by cutting off ears where a fan would cover a hollow.

use glam::{DVec2, DVec3, Vec3};

use super::{Result, Vertex};
use crate::preset::{LoadError, limits};

/// Adds triangles that wind as the polygon does.
pub fn triangulate(corners: &[u32], vertices: &[Vertex], triangles: &mut Vec<u32>) -> Result<()> {
    let count = corners.len();
    let position = |nth: usize| Vec3::from_slice(&vertices[corners[nth % count] as usize]).as_dvec3();
    let place = |nth: usize| position(nth) - position(0);
    let normal: DVec3 = (1..count - 1).map(|nth| place(nth).cross(place(nth + 1))).sum();
    let turn = |nth: usize| (place(nth + 1) - place(nth)).cross(place(nth + 2) - place(nth + 1)).dot(normal);
    let mut left = None;
    if (0..count).any(|nth| turn(nth) < 0.0) {
        if count > limits::POLYGON_CORNERS {
            let most = limits::POLYGON_CORNERS;
            let why = format!("a concave face has {count} corners, and the limit is {most}");
            return Err(LoadError::OverLimit(why));
        }
        let (across, up) = normal.normalize().any_orthonormal_pair();
        let flat: Vec<DVec2> =
            (0..count).map(|nth| DVec2::new(place(nth).dot(across), place(nth).dot(up))).collect();
        let rest = cut_ears(&flat, |ear| triangles.extend(ear.map(|nth| corners[nth])));
        left = Some(rest.into_iter().map(|nth| corners[nth]).collect::<Vec<_>>());
    }
    let fan = left.as_deref().unwrap_or(corners);
    triangles.extend(fan[1..].windows(2).flat_map(|edge| [fan[0], edge[0], edge[1]]));
    Ok(())
}

/// Gives the corners that are left: three, or more of an outline that crosses itself.
fn cut_ears(points: &[DVec2], mut cut: impl FnMut([usize; 3])) -> Vec<usize> {
    let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).perp_dot(points[c] - points[a]);
    let mut ring: Vec<usize> = (0..points.len()).collect();
    let around =
        |ring: &[usize], at: usize| [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()]);
    // Only a hollow corner can be the first to lie in an ear.
    let mut hollows: Vec<usize> = ring.iter().copied().filter(|&at| turn(around(&ring, at)) <= 0.0).collect();
    let (mut at, mut misses) = (0, 0);
    while ring.len() > 3 && misses < ring.len() {
        let ear @ [a, b, c] = around(&ring, at);
        // The edge that leads to a hole is walked twice, so a point may be there twice.
        let is_inside = |&other: &usize| {
            ear.iter().all(|&corner| points[corner] != points[other])
                && [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| turn([from, to, other]) >= 0.0)
        };
        let is_repeat = points[a] == points[b];
        if is_repeat || (turn(ear) > 0.0 && !hollows.iter().any(is_inside)) {
            cut(ear);
            ring.remove(at);
            hollows.retain(|&other| other != b);
            // Only its neighbours can have become ears.
            (at, misses) = ((at + ring.len() - 1) % ring.len(), 0);
        } else {
            (at, misses) = ((at + 1) % ring.len(), misses + 1);
        }
    }
    ring
}
