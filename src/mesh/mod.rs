//! Shapes and mesh files, as the numbers that buffers hold.
//!
//! Each format has a reader, which hands vertices and faces to a `Builder`. An error names its line or byte.

mod builder;
pub mod far;
mod gltf;
mod normals;
mod obj;
mod ply;
mod polygon;
mod shapes;
pub mod showing;
mod stl;
mod text;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::{DVec3, Vec3};

use crate::preset::{FileKind, MagFilter, MinFilter, Mode, Wrap};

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
    /// `Triangles`, `Lines` or `Points`.
    pub mode: Mode,
    /// Without normals of its own, triangles get computed ones, and lines and points zeros.
    pub has_normals: bool,
    /// Without UVs of its own, they are zeros.
    pub has_uvs: bool,
    /// The runs of indices that have a base-colour texture. They come last, one after another.
    pub textured: Vec<(Range<usize>, ColorMap)>,
    /// What of the file was left out, each to follow “not carried over”.
    pub notes: Vec<String>,
    directions: OnceLock<Vec<[f32; 4]>>,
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
    fn of(image: MapImage) -> Self {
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

/// The lowest and the highest corner of a box round these places.
pub fn bounds(places: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    places.map(|place| [place; 2]).reduce(|[low, high], [place, _]| [low.min(place), high.max(place)])
}

/// Gives a file that the mesh file names, by its path from there.
pub type SideFile<'a> = dyn FnMut(&str, FileKind) -> Result<Vec<u8>, String> + 'a;

/// Is told how far the reading is, from 0 to 1, and may end it with an error.
pub type Report<'a> = dyn Fn(f32) -> Result<(), String> + Sync + 'a;

/// Reads a file by the extension of its `name`. It takes the bytes, to free them before the mesh is built.
pub fn read(
    name: &str,
    bytes: Vec<u8>,
    side: &mut SideFile<'_>,
    report: &Report<'_>,
) -> Result<Mesh, String> {
    if bytes.is_empty() {
        return Err("the file is empty".to_owned());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is only a Git LFS pointer; `git lfs pull` fetches the mesh".to_owned());
    }
    let builder = match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "obj" => obj::read(bytes, side, report),
        "ply" => ply::read(bytes, report),
        "stl" => stl::read(bytes, report),
        "gltf" | "glb" => gltf::read(bytes, side, report),
        _ => Err(FileKind::Mesh.refusal(name)),
    }?;
    report(0.9)?;
    builder.finish()
}

/// With no normal and no UV yet.
fn vertex_at([x, y, z]: [f32; 3]) -> Vertex {
    [x, y, z, 0.0, 0.0, 0.0, 0.0, 0.0]
}

fn places_of(vertices: &[Vertex]) -> impl Iterator<Item = Vec3> {
    vertices.iter().map(|vertex| Vec3::from_slice(&vertex[POSITION..]))
}

/// A path as an exporter wrote it, as a preset would. Of one from the author's own disk, the name is left.
fn portable(path: &str) -> String {
    let path = path.trim_matches('"').replace('\\', "/");
    match path.starts_with('/') || path.contains(':') {
        true => path.rsplit(['/', ':']).next().unwrap_or_default().to_owned(),
        false => path.split('/').filter(|name| !matches!(*name, "" | ".")).collect::<Vec<_>>().join("/"),
    }
}

/// A channel from 0 to 1, as a byte.
fn channel(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
