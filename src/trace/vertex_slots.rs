//! From a vertex back to the slots of a draw that name it.

use crate::scene::Call;

#[derive(Debug)]
pub enum VertexSlots {
    /// With no indices, each vertex has one slot.
    InOrder,
    /// From the lowest vertex on: each one's first slot, and how many it has.
    Table(usize, Vec<(u32, u32)>),
    /// The indices lie too far apart for a table.
    Scattered,
}

impl VertexSlots {
    /// `slots` holds the vertex of each.
    pub fn of(call: &Call, slots: &[u32]) -> Self {
        if call.indices.is_none() {
            return Self::InOrder;
        }
        if call.vertices.len() > 16 * slots.len() {
            return Self::Scattered;
        }
        let mut table = vec![(0, 0); call.vertices.len()];
        for (slot, &vertex) in slots.iter().enumerate().rev() {
            let (first, count) = &mut table[vertex as usize - call.vertices.start];
            (*first, *count) = (slot as u32, *count + 1);
        }
        Self::Table(call.vertices.start, table)
    }

    /// The first slot that names a vertex, and how many do.
    pub fn find(&self, slots: &[u32], vertex: u32) -> Option<(usize, usize)> {
        match self {
            Self::InOrder => {
                let slot = vertex.checked_sub(*slots.first()?)? as usize;
                (slot < slots.len()).then_some((slot, 1))
            }
            Self::Table(lowest, table) => {
                let &(first, count) = table.get((vertex as usize).checked_sub(*lowest)?)?;
                (count > 0).then_some((first as usize, count as usize))
            }
            Self::Scattered => {
                let first = slots.iter().position(|&named| named == vertex)?;
                Some((first, slots[first..].iter().filter(|&&named| named == vertex).count()))
            }
        }
    }
}
