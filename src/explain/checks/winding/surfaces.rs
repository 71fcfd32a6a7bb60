//! Which triangles wind against the surface that they belong to.

use std::collections::{HashMap, HashSet};

use glam::DVec4;

use crate::{
    preset::State,
    trace::{Fate, Trace, winds_counter_clockwise},
};

/// The triangles of the first instance that wind against the rest, as they leave the vertex shader.
pub fn flipped(trace: &Trace, state: &State) -> Vec<usize> {
    let count = if trace.rows() == 0 { 0 } else { trace.assembly.primitives() };
    let corners = |triangle: usize| -> [DVec4; 3] {
        let slots = trace.assembly.primitive(triangle);
        [0, 1, 2].map(|corner| trace.capture.vertices.position(trace.row(0, slots[corner] as usize)))
    };
    let places =
        |triangle: usize| corners(triangle).map(|clip| clip.to_array().map(|n| (n as f32 + 0.0).to_bits()));
    let is_culled = |triangle: &usize| Fate::of(&corners(*triangle), state) == Fate::Culled;

    // A sheet with a triangle for each side is culled by half on purpose.
    let is_two_sided = || {
        let sorted = |triangle| {
            let mut places = places(triangle);
            places.sort_unstable();
            places
        };
        (0..count).map(sorted).collect::<HashSet<_>>().len() < count
    };
    let is_flat =
        (0..count).flat_map(corners).all(|clip| (clip.z, clip.w) == (corners(0)[0].z, corners(0)[0].w));
    let odd = if is_flat {
        // In a flat picture nothing faces away on purpose.
        let has_area = |&triangle: &usize| {
            let [a, b, c] = corners(triangle);
            winds_counter_clockwise(&[a, b, c]) || winds_counter_clockwise(&[a, c, b])
        };
        (0..count).filter(is_culled).filter(has_area).collect()
    } else {
        // A surface that is seen from one side misses what is culled. Otherwise the smaller part is the odd one.
        let odd_part = |[a, b]: [Vec<usize>; 2]| match [&a, &b]
            .map(|part| part.iter().filter(|triangle| is_culled(triangle)).count())
        {
            _ if b.is_empty() => b,
            [0, culled] if culled == b.len() => b,
            [culled, 0] if culled == a.len() => a,
            _ if a.len() < b.len() => a,
            _ => b,
        };
        let mut odd: Vec<usize> = surfaces((0..count).map(places)).into_iter().flat_map(odd_part).collect();
        odd.sort_unstable();
        odd
    };
    if odd.is_empty() || odd.len() == count || is_two_sided() { Vec::new() } else { odd }
}

/// Each connected surface's triangles: those that wind as its first does, and the others.
fn surfaces(triangles: impl ExactSizeIterator<Item = [[u32; 4]; 3]>) -> Vec<[Vec<usize>; 2]> {
    let mut neighbours = vec![Vec::new(); triangles.len()];
    let mut edges = HashMap::<_, Vec<(usize, bool)>>::new();
    for (triangle, [a, b, c]) in triangles.enumerate().filter(|(_, [a, b, c])| a != b && b != c && c != a) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges.entry((from.min(to), from.max(to))).or_default().push((triangle, from < to));
        }
    }
    // Neighbours that agree cross their shared edge in opposite directions.
    for users in edges.values() {
        if let [(a, a_way), (b, b_way)] = users[..] {
            neighbours[a].push((b, a_way == b_way));
            neighbours[b].push((a, a_way == b_way));
        }
    }
    neighbours.iter_mut().for_each(|adjacent| adjacent.sort_unstable());
    let mut seen = vec![false; neighbours.len()];
    let surface = |first: usize| {
        let (mut parts, mut waiting) = ([Vec::new(), Vec::new()], vec![(first, false)]);
        while let Some((triangle, is_turned)) = waiting.pop() {
            if !std::mem::replace(&mut seen[triangle], true) {
                parts[usize::from(is_turned)].push(triangle);
                waiting.extend(
                    neighbours[triangle].iter().map(|&(next, disagrees)| (next, is_turned != disagrees)),
                );
            }
        }
        (!parts[0].is_empty()).then_some(parts)
    };
    (0..neighbours.len()).filter_map(surface).collect()
}
