//! Comparing the values that vertices hand to the rasterizer, in any order and under any name.

use super::vertex_set::VertexSet;
use crate::trace::{Trace, shown_all};

const POSITION: &str = "gl_Position";

/// A byte's rounding stays within this, and an error of 0.01 does not.
fn tolerance(value: f32) -> f32 {
    0.003 + 0.001 * value.abs()
}

/// Each vertex's `gl_Position`, and then its value of this output.
pub fn cloud(name: &str, traces: &[(usize, Trace)]) -> VertexSet {
    let mut rows = Vec::new();
    for (_, trace) in traces {
        let records = trace.rasterized();
        let Some((column, _)) = records.outputs().find(|(_, output)| output.name == name) else { continue };
        rows.extend((0..records.len()).map(|corner| {
            let value = records.value(column, corner).into_iter().filter(|_| name != POSITION);
            records.position(corner).to_array().into_iter().chain(value).map(|number| number as f32).collect()
        }));
    }
    VertexSet::new(rows.into_iter())
}

pub fn fault(name: &str, wanted: &VertexSet, traces: &[(usize, Trace)]) -> Option<String> {
    let found = cloud(name, traces);
    let others =
        traces.iter().flat_map(|(_, trace)| trace.rasterized().outputs()).map(|(_, output)| &output.name);
    if found.rows().is_empty() {
        let is_renamed =
            others.into_iter().any(|other| difference(name, wanted, &cloud(other, traces)).is_none());
        return (!is_renamed)
            .then(|| format!("No output of yours has the values that `{name}` has in the goal."));
    }
    difference(name, wanted, &found)
}

fn difference(name: &str, wanted: &VertexSet, found: &VertexSet) -> Option<String> {
    let shown = |numbers: &[f32]| shown_all(&numbers.iter().copied().map(f64::from).collect::<Vec<_>>());
    if let Some(row) = unmatched(found, wanted) {
        let (position, value) = row.split_at(4);
        return Some(match like(wanted, row, 4) {
            Some(other) => format!(
                "The vertex at {} has `{name}` {}, and the goal's has {}.",
                shown(position),
                shown(value),
                shown(&other[4..])
            ),
            None => format!("A vertex has `{POSITION}` {}, and none of the goal's has.", shown(position)),
        });
    }
    let lacking = unmatched(wanted, found)?;
    Some(format!("The goal has a vertex at {} that yours lacks.", shown(&lacking[..4])))
}

fn unmatched<'a>(cloud: &'a VertexSet, other: &VertexSet) -> Option<&'a Vec<f32>> {
    cloud.rows().iter().find(|row| like(other, row, row.len()).is_none_or(|found| found.len() != row.len()))
}

/// A row that agrees with this one in so many numbers.
fn like<'a>(cloud: &'a VertexSet, row: &[f32], numbers: usize) -> Option<&'a Vec<f32>> {
    let agrees =
        |other: &&Vec<f32>| row.iter().zip(*other).take(numbers).all(|(a, b)| (a - b).abs() <= tolerance(*a));
    cloud.near(row, tolerance(row[0].abs().max(row[1].abs()))).iter().find(agrees)
}
