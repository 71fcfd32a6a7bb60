//! A skinned mesh goes where its joints put it, whatever its own node says.

use glam::DMat4;

use super::{
    accessor::Accessor,
    file::File,
    json::{Skin, item},
};
use crate::mesh::Result;

/// For each joint, the matrix that takes a vertex as it is stored into the scene.
pub struct Pose(Vec<DMat4>);

impl Pose {
    /// `worlds` has each node's matrix.
    pub fn new(file: &File, skin: &Skin, worlds: &[DMat4]) -> Result<Self> {
        let columns = skin.inverse_bind_matrices.map(|index| Accessor::new(file, index)).transpose()?;
        let joint = |(nth, &node): (usize, &usize)| {
            let unbound = columns.as_ref().map_or(DMat4::IDENTITY, |columns| {
                DMat4::from_cols_array_2d(&[0, 1, 2, 3].map(|column| columns.get(4 * nth + column)))
            });
            Ok(*item(worlds, "nodes", node)? * unbound)
        };
        skin.joints.iter().enumerate().map(joint).collect::<Result<_>>().map(Self)
    }

    /// `None` for a vertex that no joint moves.
    pub fn matrix(&self, joints: [f64; 4], weights: [f64; 4]) -> Option<DMat4> {
        let known = |(joint, weight): (f64, f64)| Some((*self.0.get(joint as usize)?, weight));
        let parts = joints.into_iter().zip(weights).filter_map(known);
        let (sum, total) = parts.fold((DMat4::ZERO, 0.0), |(sum, total), (matrix, weight)| {
            (sum + matrix * weight, total + weight)
        });
        (total > 0.0).then(|| sum * (1.0 / total))
    }
}
