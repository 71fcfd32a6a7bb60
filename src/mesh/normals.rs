//! Normals for triangles that come without: smooth, but for sharp edges, where vertices are split.

use glam::Vec3;

use super::{Mesh, NORMAL, UV, Vertex, bounds};

/// The cosine of 25°. A vertex whose normal is further than that from a face's may lie on an edge.
const SMOOTH: f32 = 0.906;

/// The cosine of 40°. Faces that meet more sharply than that get a vertex each.
const CREASE: f32 = 0.766;

pub fn is_missing(vertex: &Vertex) -> bool {
    vertex[NORMAL..UV] == [0.0; 3]
}

/// Vertices of one `source` are one point of the surface, so that a UV seam does not show in the light.
pub fn fill_in(mesh: &mut Mesh, source: impl Fn(u32) -> u32) {
    let missing: Vec<bool> = mesh.vertices.iter().map(is_missing).collect();
    if !missing.contains(&true) {
        return;
    }
    // Sizes far from 1 would leave the range of a float, once they are multiplied.
    let scale =
        bounds(mesh.places()).map_or(1.0, |[low, high]| (high * 0.5 - low * 0.5).max_element().recip());
    // As long as the triangle is large, so that slivers count for little.
    let facing = |mesh: &Mesh, triangle: usize| {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.position(mesh.indices[3 * triangle + corner]));
        Some(((b - a) * scale).cross((c - a) * scale)).filter(|normal| normal.is_finite()).unwrap_or_default()
    };
    let faces: Vec<Vec3> = (0..mesh.indices.len() / 3).map(|triangle| facing(mesh, triangle)).collect();

    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for (triangle, face) in mesh.indices.chunks_exact(3).zip(&faces) {
        triangle.iter().for_each(|&vertex| sums[source(vertex) as usize] += face);
    }
    sums.iter_mut().for_each(|sum| *sum = sum.normalize_or(Vec3::Z));
    let mut is_sharp = vec![false; sums.len()];
    for (triangle, face) in mesh.indices.chunks_exact(3).zip(&faces) {
        let least = SMOOTH * face.length();
        for point in triangle.iter().map(|&vertex| source(vertex) as usize) {
            is_sharp[point] |= face.dot(sums[point]) < least;
        }
    }
    for (index, vertex) in (0..).zip(&mut mesh.vertices).filter(|(index, _)| missing[*index as usize]) {
        sums[source(index) as usize].write_to_slice(&mut vertex[NORMAL..]);
    }

    let corners = (0..).zip(&mesh.indices).filter(|(_, vertex)| missing[**vertex as usize]);
    let corners = corners.map(|(corner, &vertex)| (source(vertex), corner));
    let mut sharp: Vec<(u32, u32)> = corners.filter(|(point, _)| is_sharp[*point as usize]).collect();
    sharp.sort_unstable();
    let mut splitter = Splitter { faces: &faces, sides: Vec::new(), made: Vec::new() };
    sharp.chunk_by(|a, b| a.0 == b.0).for_each(|corners| splitter.split(mesh, corners));
}

struct Splitter<'a> {
    faces: &'a [Vec3],
    /// Round one point: the direction of each side's first face, and the sum of its faces.
    sides: Vec<(Vec3, Vec3)>,
    /// For a vertex and a side, the vertex that stands for them.
    made: Vec<(u32, usize, u32)>,
}

impl Splitter<'_> {
    /// Takes the corners that meet in one point, by their places among the indices.
    fn split(&mut self, mesh: &mut Mesh, corners: &[(u32, u32)]) {
        self.sides.clear();
        self.made.clear();
        for &(_, corner) in corners {
            let (face, vertex) = (self.faces[corner as usize / 3], mesh.indices[corner as usize]);
            let Some(direction) = face.try_normalize() else { continue };
            let side =
                self.sides.iter().position(|(first, _)| first.dot(direction) > CREASE).unwrap_or_else(|| {
                    self.sides.push((direction, Vec3::ZERO));
                    self.sides.len() - 1
                });
            self.sides[side].1 += face;
            // The tip of a cone may have any number of vertices, and the latest are the likeliest.
            let known = self.made.iter().rev().take(32).find(|made| (made.0, made.1) == (vertex, side));
            mesh.indices[corner as usize] = known.map(|made| made.2).unwrap_or_else(|| {
                let new = if side == 0 { vertex } else { copy(mesh, vertex as usize) };
                self.made.push((vertex, side, new));
                new
            });
        }
        for &(_, side, vertex) in &self.made {
            let (first, sum) = self.sides[side];
            sum.normalize_or(first).write_to_slice(&mut mesh.vertices[vertex as usize][NORMAL..]);
        }
    }
}

fn copy(mesh: &mut Mesh, vertex: usize) -> u32 {
    mesh.colors.extend(mesh.colors.get(vertex).copied());
    mesh.vertices.push(mesh.vertices[vertex]);
    mesh.vertices.len() as u32 - 1
}
