//! What of a trace to draw over the picture, chosen once so that no frame's cost grows with the mesh.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use crate::{
    counts::counted,
    trace::{Trace, ndc, why_unplaced},
};

/// Up to this many corners or shapes are all shown. Past it, only a sample is.
const ALL_UP_TO: usize = 600;
const SAMPLE: usize = 48;

/// Cells across the picture, in the grid that finds the corner under the pointer.
const GRID: usize = 192;

/// A place in clip space, and the corners that share it.
pub struct Dot {
    pub corner: usize,
    /// `2`, `0, 3` for repeats in the buffer, `1 ×4` for one vertex that is indexed four times.
    pub label: String,
}

pub struct Sketch {
    pub dots: Vec<Dot>,
    pub shapes: Vec<usize>,
    pub is_sample: bool,
    /// Such as `no place for 2 (NaN), 1 (w = 0)`.
    pub unplaced: Option<String>,
    /// For a sample: the frontmost corner in each cell, plus 1.
    grid: Vec<u32>,
}

impl Sketch {
    pub fn new(trace: &Trace) -> Self {
        let corners = trace.rasterized().len();
        let is_sample = corners > ALL_UP_TO;
        let most = if is_sample { SAMPLE } else { usize::MAX };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut known = HashMap::new();
        for corner in spread(corners, most) {
            let group = *known
                .entry(trace.clip(corner).to_array().map(|number| (number + 0.0).to_bits()))
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(corner);
        }
        Self {
            dots: groups
                .iter()
                .map(|corners| Dot { corner: corners[0], label: label(trace, corners) })
                .collect(),
            shapes: spread(trace.fates.len(), most).collect(),
            grid: if is_sample { grid(trace) } else { Vec::new() },
            is_sample,
            unplaced: unplaced(trace),
        }
    }

    /// The corners that may be near a point, in NDC.
    pub fn near(&self, point: DVec2) -> Vec<usize> {
        let Some((x, y)) = cell(point).filter(|_| self.is_sample) else {
            return self.dots.iter().map(|dot| dot.corner).collect();
        };
        let around = |middle: usize| middle.saturating_sub(2)..GRID.min(middle + 3);
        let cells = around(y).flat_map(|y| around(x).map(move |x| y * GRID + x));
        let found = cells.filter_map(|cell| (self.grid[cell] as usize).checked_sub(1));
        self.dots.iter().map(|dot| dot.corner).chain(found).collect()
    }
}

/// All of `0..count`, or `most` that are spread evenly without falling into step with a mesh's rows.
pub fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let kept = count.min(most);
    (0..kept)
        .map(move |nth| ((nth as f64 + (nth as f64 * 0.618).fract()) * count as f64 / kept as f64) as usize)
}

fn label(trace: &Trace, corners: &[usize]) -> String {
    if trace.has_geometry() {
        return String::new();
    }
    let mut vertices: Vec<u32> = corners.iter().map(|&row| trace.vertex(row)).collect();
    vertices.sort_unstable();
    vertices.dedup();
    let name = |&vertex: &u32| match trace.uses_of(vertex) {
        Some((_, uses @ 2..)) => format!("{vertex} ×{uses}"),
        _ => vertex.to_string(),
    };
    let more = if vertices.len() > 3 { " …" } else { "" };
    vertices.iter().take(3).map(name).collect::<Vec<_>>().join(", ") + more
}

fn unplaced(trace: &Trace) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    (0..trace.rasterized().len())
        .filter_map(|corner| why_unplaced(trace.clip(corner)))
        .for_each(|why| *counts.entry(why).or_default() += 1);
    let parts: Vec<String> =
        counts.into_iter().map(|(why, count)| format!("{} ({why})", counted(count, "vertex"))).collect();
    (!parts.is_empty()).then(|| format!("no place for {}", parts.join(", ")))
}

fn cell(point: DVec2) -> Option<(usize, usize)> {
    let scaled = (point + 1.0) / 2.0 * GRID as f64;
    (point.abs().cmple(DVec2::ONE).all())
        .then(|| ((scaled.x as usize).min(GRID - 1), (scaled.y as usize).min(GRID - 1)))
}

fn grid(trace: &Trace) -> Vec<u32> {
    let (mut corners, mut depths) = (vec![0; GRID * GRID], vec![f64::INFINITY; GRID * GRID]);
    for corner in 0..trace.rasterized().len() {
        let clip = trace.clip(corner);
        let place = ndc(clip);
        if let (None, Some((x, y))) = (why_unplaced(clip), cell(place.truncate()))
            && place.z < depths[y * GRID + x]
        {
            (corners[y * GRID + x], depths[y * GRID + x]) = (corner as u32 + 1, place.z);
        }
    }
    corners
}
