//! A loaded mesh, as plain data. The `mesh` module makes these.

mod material;
mod tangents;

use std::{ops::Range, sync::OnceLock};

use glam::{DVec3, Vec3};

use super::Mode;
pub use material::{Effect, Map, MapImage, MapTexture, Material};

/// Position, normal and UV.
pub type Vertex = [f32; 8];

/// Where each of those starts in a [`Vertex`], in numbers.
pub const POSITION: usize = 0;
pub const NORMAL: usize = 3;
pub const UV: usize = 6;

#[derive(Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// What was taken off the file's positions, where they lie too far from zero for 32-bit floats.
    pub origin: DVec3,
    /// None for points.
    pub indices: Vec<u32>,
    /// One for each vertex, or none.
    pub colors: Vec<[u8; 4]>,
    /// The file's. They may stop short of the vertices, and one with a w of 0 is missing.
    pub(crate) own_tangents: Vec<[f32; 4]>,
    /// Whether those leave no vertex out.
    pub has_tangents: bool,
    /// `Triangles`, `Lines` or `Points`.
    pub mode: Mode,
    /// Without normals of its own, triangles get computed ones, and lines and points zeros.
    pub has_normals: bool,
    /// Where the file has no UVs, the vertices have zeros.
    pub has_uvs: bool,
    pub materials: Vec<Material>,
    /// All the indices in stretches, each with its one of `materials`; or none, if no map is laid on. Those
    /// with the same base-colour texture lie together, after those that have none.
    pub runs: Vec<(Range<usize>, Option<usize>)>,
    /// What of the file was left out, each to follow “not carried over”.
    pub notes: Vec<String>,
    /// Worked out when first asked for.
    pub(crate) directions: OnceLock<Vec<[f32; 4]>>,
    pub(crate) tangents: OnceLock<Vec<[f32; 4]>>,
}

impl Mesh {
    pub fn position(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(&self.vertices[vertex as usize][POSITION..])
    }

    /// Each vertex's normal, with a w of 0.
    pub fn directions(&self) -> &[[f32; 4]] {
        let direction = |vertex: &Vertex| Vec3::from_slice(&vertex[NORMAL..]).extend(0.0).to_array();
        self.directions.get_or_init(|| self.vertices.iter().map(direction).collect())
    }

    /// The positions of the vertices that are drawn, but for those that are not finite.
    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        let mut is_drawn = vec![self.indices.is_empty(); self.vertices.len()];
        self.indices.iter().for_each(|&index| is_drawn[index as usize] = true);
        let drawn = (0..).zip(is_drawn).filter(|(_, is_drawn)| *is_drawn);
        drawn.map(|(vertex, _)| self.position(vertex)).filter(|place| place.is_finite())
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.vertices)
            + size_of_val(&*self.indices)
            + size_of_val(&*self.colors)
            + size_of_val(&*self.own_tangents)
    }
}
