//! A set of vertices in no order, in which near ones are quick to find.

/// Rows of numbers that start with an x and a y.
#[derive(Clone, Debug, Default)]
pub struct VertexSet(Vec<Vec<f32>>);

/// Along a slant, on which the vertices of no grid line up.
fn key(row: &[f32]) -> f32 {
    row[0] + 0.618 * row[1]
}

impl VertexSet {
    /// Leaves out repeats, and rows that are not finite.
    pub fn new(rows: impl Iterator<Item = Vec<f32>>) -> Self {
        let mut rows: Vec<_> =
            rows.filter(|row| row.len() >= 2 && row.iter().all(|number| number.is_finite())).collect();
        rows.sort_by(|a, b| {
            key(a).total_cmp(&key(b)).then_with(|| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal))
        });
        rows.dedup();
        Self(rows)
    }

    pub fn rows(&self) -> &[Vec<f32>] {
        &self.0
    }

    /// At least the rows whose x and y are within `reach` of this one's.
    pub fn near(&self, row: &[f32], reach: f32) -> &[Vec<f32>] {
        let before = |limit: f32| self.0.partition_point(|other| key(other) < limit);
        let start = before(key(row) - 2.0 * reach);
        &self.0[start..before(key(row) + 2.0 * reach).max(start)]
    }
}
