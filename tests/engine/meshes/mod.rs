//! Mesh files: each format as exporters write it, damaged ones, and the preset that shows them.

mod damage;
mod far;
mod gltf;
mod materials;
mod obj;
mod ply;
mod presets;
mod stl;
mod tangents;

use glam::Vec3;
use vertexlab::mesh::{self, Mesh, NORMAL};

/// Six square faces from 0 to 1, counter-clockwise from outside.
const CORNERS: [[f32; 3]; 8] = [
    [0., 0., 0.],
    [1., 0., 0.],
    [1., 1., 0.],
    [0., 1., 0.],
    [0., 0., 1.],
    [1., 0., 1.],
    [1., 1., 1.],
    [0., 1., 1.],
];
const FACES: [[usize; 4]; 6] =
    [[3, 2, 1, 0], [4, 5, 6, 7], [0, 1, 5, 4], [2, 3, 7, 6], [1, 2, 6, 5], [3, 0, 4, 7]];

fn read_with(name: &str, bytes: impl AsRef<[u8]>, beside: &[(&str, &[u8])]) -> Result<Mesh, String> {
    let mut side = |path: &str, _| {
        let file = beside.iter().find(|(own, _)| *own == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or(format!("there is no `{path}`").into())
    };
    mesh::read(name, bytes.as_ref().to_vec(), &mut side, &|_| Ok(())).map_err(String::from)
}

#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Mesh {
    read_with(name, bytes, &[]).unwrap()
}

#[track_caller]
fn error(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read_with(name, bytes, &[]).unwrap_err()
}

fn triangles(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| mesh.position(index))).collect()
}

fn normal(mesh: &Mesh, vertex: u32) -> Vec3 {
    Vec3::from_slice(&mesh.vertices[vertex as usize][NORMAL..])
}

/// Closed, wound outwards, and with each face's own normal at its corners.
#[track_caller]
fn assert_is_the_cube(mesh: &Mesh) {
    let volume: f32 = triangles(mesh).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
    assert!(mesh.indices.len() == 36 && (volume - 1.0).abs() < 1e-6, "{mesh:?}");
    for ([a, b, c], indices) in triangles(mesh).into_iter().zip(mesh.indices.chunks(3)) {
        assert!(indices.iter().all(|&index| normal(mesh, index) == (b - a).cross(c - a)), "{mesh:?}");
    }
}
