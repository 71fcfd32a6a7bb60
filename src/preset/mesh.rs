//! A loaded mesh, as plain data. The `mesh` module makes these.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::{DVec3, Vec3};

use super::{MagFilter, MinFilter, Mode, Wrap};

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
    /// One for each vertex, or none.
    pub tangents: Vec<[f32; 4]>,
    /// `Triangles`, `Lines` or `Points`.
    pub mode: Mode,
    /// Without normals of its own, triangles get computed ones, and lines and points zeros.
    pub has_normals: bool,
    /// Where the file has no UVs, the vertices have zeros.
    pub has_uvs: bool,
    /// The runs of indices that have a base-colour texture. They come last, one after another.
    pub textured: Vec<(Range<usize>, ColorMap)>,
    /// What of the file was left out, each to follow “not carried over”.
    pub notes: Vec<String>,
    /// Worked out when first asked for.
    pub(crate) directions: OnceLock<Vec<[f32; 4]>>,
}

/// A base-colour texture.
#[derive(Clone, Debug, PartialEq)]
pub struct ColorMap {
    pub image: MapImage,
    pub wrap: [Wrap; 2],
    pub mag_filter: MagFilter,
    pub min_filter: MinFilter,
    /// What its triangles are without it, where the mesh's own colours leave them white.
    pub stand_in: Option<[u8; 4]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MapImage {
    /// By its path from the mesh file.
    Beside(String),
    Inside(Arc<[u8]>),
}

impl ColorMap {
    /// Repeated and smooth.
    pub fn of(image: MapImage) -> Self {
        let (mag_filter, min_filter) = (MagFilter::Linear, MinFilter::LinearMipmapLinear);
        Self { image, wrap: [Wrap::Repeat; 2], mag_filter, min_filter, stand_in: None }
    }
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
        size_of_val(&*self.vertices) + size_of_val(&*self.indices) + size_of_val(&*self.colors)
    }
}
