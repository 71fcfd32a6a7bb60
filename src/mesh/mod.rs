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

use std::collections::BTreeSet;

use glam::Vec3;

pub use crate::preset::mesh::{
    Effect, Map, MapImage, MapTexture, Material, Mesh, NORMAL, POSITION, UV, Vertex,
};
use crate::preset::{FileKind, LoadError};

/// The names in one note.
const MOST_LISTED: usize = 64;

/// The lowest and the highest corner of a box round these places.
pub fn bounds(places: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    places.map(|place| [place; 2]).reduce(|[low, high], [place, _]| [low.min(place), high.max(place)])
}

type Result<T> = std::result::Result<T, LoadError>;

/// Gives a file that the mesh file names, by its path from there.
pub type SideFile<'a> = dyn FnMut(&str, FileKind) -> Result<Vec<u8>> + 'a;

/// Is told how far the reading is, from 0 to 1, and may end it with an error.
pub type Report<'a> = dyn Fn(f32) -> Result<()> + Sync + 'a;

/// Reads a file by the extension of its `name`. It takes the bytes, to free them before the mesh is built.
pub fn read(name: &str, bytes: Vec<u8>, side: &mut SideFile<'_>, report: &Report<'_>) -> Result<Mesh> {
    if bytes.is_empty() {
        return Err("the file is empty".into());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is only a Git LFS pointer; `git lfs pull` fetches the mesh".into());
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

/// A note that ends in these names, if there are any.
pub fn listed(start: &str, names: &BTreeSet<String>) -> Option<String> {
    let mut items: Vec<String> = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    items.extend((names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED)));
    Some(match items.split_last()? {
        (only, []) => format!("{start} {only}"),
        (last, others) => format!("{start} {} and {last}", others.join(", ")),
    })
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
