//! Finding a vertex that is a little out of place, which may change only a pixel or two.
//!
//! Work may be built of other primitives than the goal. So corners count only where nearly all of them agree,
//! and only where the picture shows it.

use std::collections::HashSet;

use super::{compare::color, vertex_set::VertexSet};
use crate::{
    glsl::Primitive,
    scene::Picture,
    trace::{Fate, Trace, ndc, window},
};

/// In normalized device coordinates. Half floats and three decimals stay within this.
const SAME: f32 = 0.0015;

/// Further than this from any corner of the goal, it is another corner rather than a misplaced one.
const NEAR: f32 = 0.06;

/// In pixels.
const SAME_POINT_SIZE: f32 = 0.3;

/// Far outside the picture, and close to the eye, rounding is magnified.
const IN_VIEW: f64 = 1.5;

/// Where a corner lands, and its size if it is a point or else 0.
pub type ScreenVertex = [f32; 3];

pub struct MisplacedVertex {
    pub draw: usize,
    /// Its `gl_VertexID`, unless a later stage made it.
    pub vertex: Option<u32>,
    pub position: ScreenVertex,
    pub wanted: ScreenVertex,
    pub is_in_place: bool,
}

fn on_screen(trace: &Trace, corner: usize) -> Option<ScreenVertex> {
    let (clip, records) = (trace.clip(corner), trace.rasterized());
    let is_point = trace.funnel.emitted.unwrap_or(trace.funnel.primitives).1 == Primitive::Points;
    let size = records.outputs().find(|(_, output)| is_point && output.name == "gl_PointSize");
    let size = size.and_then(|(column, _)| records.value(column, corner).first().copied());
    (clip.w > 0.0).then(|| [ndc(clip).x, ndc(clip).y, size.unwrap_or(0.0)].map(|number| number as f32))
}

/// Where a scene's corners land, and what they make.
#[derive(Default)]
pub struct Corners {
    /// Every corner, also those that are culled or clipped.
    pub cloud: VertexSet,
    /// How many different points, lines and triangles are in sight.
    pub shapes: [usize; 3],
}

impl Corners {
    pub fn of(traces: &[(usize, Trace)]) -> Self {
        let positions = traces.iter().flat_map(|(_, trace)| {
            (0..trace.rasterized().len()).filter_map(|corner| on_screen(trace, corner))
        });
        let mut in_sight = HashSet::new();
        for (_, trace) in traces {
            for shape in (0..trace.fates.len()).filter(|&shape| trace.fates[shape] == Fate::Drawn) {
                let bits = |corner| ndc(trace.clip(corner)).to_array().map(f64::to_bits);
                let mut places: Vec<_> = trace.corners(shape).map(bits).collect();
                places.sort_unstable();
                // Those that only join strips have a corner twice.
                in_sight.extend(places.windows(2).all(|pair| pair[0] != pair[1]).then_some(places));
            }
        }
        let shapes =
            [1, 2, 3].map(|corners| in_sight.iter().filter(|places| places.len() == corners).count());
        Self { cloud: VertexSet::new(positions.map(Vec::from)), shapes }
    }
}

/// The points that lie on the border in both scenes, and are in view in only one. OpenGL draws a point whole or not
/// at all, going by its centre, so there the least rounding shows.
pub fn points_on_the_border(wanted: &VertexSet, found: &VertexSet) -> Vec<ScreenVertex> {
    let reach = |row: &[f32]| row[0].abs().max(row[1].abs());
    let is_only_rounded = |row: &&Vec<f32>| {
        let twins = || found.near(row, SAME).iter().filter(|other| is_same(row, other));
        twins().next().is_some() && twins().all(|other| (reach(other) <= 1.0) != (reach(row) <= 1.0))
    };
    let on_border = wanted.rows().iter().filter(|row| row[2] > 0.0 && (reach(row) - 1.0).abs() <= SAME);
    on_border.filter(is_only_rounded).map(|row| [row[0], row[1], row[2]]).collect()
}

/// Gives the work the goal's pixels where those points are.
pub fn cover(points: &[ScreenVertex], goal: &Picture, work: &mut Picture) {
    let [width, height] = goal.size.map(|side| side as usize);
    for &[x, y, size] in points {
        let span = |place: f32, side: usize| {
            let (middle, half) = ((place + 1.0) / 2.0 * side as f32, size / 2.0 + 1.0);
            ((middle - half) as usize).min(side)..((middle + half).ceil() as usize).min(side)
        };
        let columns = span(x, width);
        for row in span(-y, height) {
            let bytes = 4 * (row * width + columns.start)..4 * (row * width + columns.end);
            work.rgba[bytes.clone()].copy_from_slice(&goal.rgba[bytes]);
        }
    }
}

fn apart(a: &[f32], b: &[f32]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn is_same(a: &[f32], b: &[f32]) -> bool {
    apart(a, b) <= SAME && (a[2].min(b[2]) == 0.0 || (a[2] - b[2]).abs() <= SAME_POINT_SIZE)
}

pub fn misplaced(
    wanted: &VertexSet,
    traces: &[(usize, Trace)],
    goal: &Picture,
    work: &Picture,
) -> Option<MisplacedVertex> {
    let mut misplaced = Vec::new();
    for (draw, trace) in traces {
        for shape in (0..trace.fates.len()).filter(|&shape| trace.fates[shape] == Fate::Drawn) {
            for corner in trace
                .corners(shape)
                .filter(|&corner| ndc(trace.clip(corner)).truncate().abs().max_element() < IN_VIEW)
            {
                let position = on_screen(trace, corner)
                    .filter(|position| !wanted.near(position, SAME).iter().any(|row| is_same(row, position)));
                misplaced.extend(position.map(|position| (*draw, trace, shape, corner, position)));
            }
        }
    }
    let places = VertexSet::new(misplaced.iter().map(|(.., position)| position.to_vec())).rows().len();
    if places > (wanted.rows().len() / 4).clamp(4, 64) {
        return None;
    }
    // One vertex may be a corner of any number of shapes.
    misplaced.into_iter().take(512).find_map(|(draw, trace, shape, corner, position)| {
        let nearest = wanted
            .near(&position, NEAR)
            .iter()
            .min_by(|a, b| apart(a, &position).total_cmp(&apart(b, &position)))?;
        (apart(nearest, &position) <= NEAR && shows(trace, shape, position[2].max(nearest[2]), goal, work))
            .then(|| MisplacedVertex {
                draw,
                vertex: (!trace.has_geometry()).then(|| trace.vertex(corner)),
                position,
                wanted: [nearest[0], nearest[1], nearest[2]],
                is_in_place: apart(nearest, &position) <= SAME,
            })
    })
}

/// Whether the pictures differ at all in the box round a shape.
fn shows(trace: &Trace, shape: usize, point_size: f32, goal: &Picture, work: &Picture) -> bool {
    let [columns, rows] = [0, 1].map(|axis| {
        let side = goal.size[axis];
        let margin = f64::from(point_size + NEAR * side as f32) / 2.0;
        let places = trace
            .corners(shape)
            .map(|corner| window(trace.placed(trace.clip(corner), goal.size), goal.size)[axis]);
        let (least, most) =
            places.fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)));
        (least - margin) as usize..((most + margin) as usize).min(side as usize)
    });
    rows.into_iter().any(|y| columns.clone().any(|x| color(goal, [x, y]) != color(work, [x, y])))
}
