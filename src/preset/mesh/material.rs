//! The maps of a mesh file's materials.

use std::sync::Arc;

use crate::preset::{MagFilter, MinFilter, Wrap};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// May be empty.
    pub name: String,
    pub maps: Vec<Map>,
    /// What its triangles are without their base-colour map, where the mesh's own colours leave them white.
    pub stand_in: Option<[u8; 4]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// What the file uses it for, as in `base_color` or `clearcoat_roughness`.
    pub name: String,
    pub effect: Effect,
    pub texture: MapTexture,
    /// Whether the mesh's UVs are the ones that lay it on. It may want another set, or another scale.
    pub fits_uvs: bool,
}

/// What a map does to a surface, and how strongly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Color,
    Normal(f32),
    /// Normals or heights. Only the image can tell.
    Bump(f32),
    Glow([u8; 3]),
    Occlusion(f32),
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapTexture {
    pub image: MapImage,
    pub wrap: [Wrap; 2],
    pub mag_filter: MagFilter,
    pub min_filter: MinFilter,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MapImage {
    /// By its path from the mesh file.
    Beside(String),
    Inside(Arc<[u8]>),
}

impl MapTexture {
    /// Repeated and smooth.
    pub fn of(image: MapImage) -> Self {
        let (mag_filter, min_filter) = (MagFilter::Linear, MinFilter::LinearMipmapLinear);
        Self { image, wrap: [Wrap::Repeat; 2], mag_filter, min_filter }
    }
}
