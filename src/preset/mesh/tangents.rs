//! Tangents by MikkTSpace, which is what normal maps are baked against.
//!
//! It gives each corner of a triangle a tangent. A mesh's vertices and indices must not depend on whether its
//! tangents are read, so no vertex is split: where mirrored UVs meet in one, it takes the unmirrored side's.

use std::{cmp::Ordering, collections::HashMap};

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{Mesh, NORMAL, UV};
use crate::preset::Mode;

/// MikkTSpace takes some hundred bytes a triangle, so a large mesh is done in patches of so many points.
const PATCH_POINTS: usize = 1 << 14;

/// It also recurses through the triangles round a point, and takes time by the square of their number. Those
/// round a point that has more than the first number are done apart, the second number at a time.
const MOST_AROUND: u32 = 600;
const CROWD_TRIANGLES: usize = 32;

type Triangle = [u32; 3];

impl Mesh {
    /// Each vertex's unit tangent, along which u grows, and a w of 1 or -1: the bitangent, along which v
    /// grows, is `cross(normal, tangent) * w`. Empty where [`Self::why_no_tangents`] has a reason.
    pub fn tangents(&self) -> &[[f32; 4]] {
        match self.why_no_tangents() {
            Some(_) => &[],
            None if self.has_tangents => &self.own_tangents,
            None => self.tangents.get_or_init(|| self.generate_tangents()),
        }
    }

    /// A clause such as “it has no UVs”.
    pub fn why_no_tangents(&self) -> Option<&'static str> {
        match self.mode {
            _ if self.has_tangents => None,
            Mode::Triangles => (!self.has_uvs).then_some("it has no UVs"),
            _ => Some("it has no triangles"),
        }
    }

    /// How many vertices with no tangent of their own lie between triangles whose UVs mirror each other.
    pub fn mirrored_vertices(&self) -> usize {
        let mut sides = vec![[false; 2]; self.vertices.len()];
        for triangle in self.mapped_triangles() {
            let side = usize::from(self.uv_area(triangle) < 0.0);
            triangle.iter().for_each(|&vertex| sides[vertex as usize][side] = true);
        }
        (0..)
            .zip(sides)
            .filter(|&(vertex, sides)| sides == [true; 2] && self.own_tangent(vertex).is_none())
            .count()
    }

    fn generate_tangents(&self) -> Vec<[f32; 4]> {
        let mut sums = vec![Vec4::NEG_INFINITY; self.vertices.len()];
        // A few at a time, so that the corners of a large mesh are never all held at once.
        for patches in self.patches().chunks(rayon::current_num_threads()) {
            let corners: Vec<_> = patches.par_iter().map(|patch| patch.corners(self)).collect();
            for (vertex, tangent) in corners.into_iter().flatten() {
                let sum = &mut sums[vertex as usize];
                match tangent.w.total_cmp(&sum.w) {
                    Ordering::Greater => *sum = tangent,
                    Ordering::Equal => *sum += tangent.with_w(0.0),
                    Ordering::Less => {}
                }
            }
        }
        let tangent = |(vertex, sum): (u32, Vec4)| match sum.truncate().try_normalize() {
            // Adding zero keeps `-0` out of the table.
            Some(along) => (along + 0.0).extend(sum.w).to_array(),
            // Where the UVs say nothing, any direction in the surface keeps a shader from dividing by zero.
            None => (self.unit_normal(vertex).any_orthonormal_vector() + 0.0).extend(1.0).to_array(),
        };
        (0..).zip(sums).map(|sum| self.own_tangent(sum.0).unwrap_or_else(|| tangent(sum))).collect()
    }

    fn patches(&self) -> Vec<Patch> {
        let mut known = HashMap::new();
        let point = |vertex: u32| {
            *known.entry((self.position(vertex) + 0.0).to_array().map(f32::to_bits)).or_insert(vertex)
                as usize
        };
        // For each vertex, the first that lies in the same place.
        let points: Vec<usize> = (0..self.vertices.len() as u32).map(point).collect();
        let mut around = vec![0; points.len()];
        self.mapped_triangles().flatten().for_each(|vertex| around[points[vertex as usize]] += 1);

        let mut patches = vec![Patch::default(); points.len().div_ceil(PATCH_POINTS)];
        let mut crowded = Vec::new();
        for triangle in self.mapped_triangles() {
            let points = triangle.map(|vertex| points[vertex as usize]);
            if points.iter().any(|&point| around[point] > MOST_AROUND) {
                crowded.push((triangle, [true; 3]));
                continue;
            }
            let owners = points.map(|point| point / PATCH_POINTS);
            for corner in (0..3).filter(|&corner| !owners[..corner].contains(&owners[corner])) {
                patches[owners[corner]].0.push((triangle, owners.map(|owner| owner == owners[corner])));
            }
        }
        patches.extend(crowded.chunks(CROWD_TRIANGLES).map(|triangles| Patch(triangles.to_vec())));
        patches
    }

    /// Those that have an area, in space and in the texture. No others add to a tangent.
    fn mapped_triangles(&self) -> impl Iterator<Item = Triangle> {
        self.indices.as_chunks().0.iter().copied().filter(|&triangle: &Triangle| {
            let [a, b, c] = triangle.map(|vertex| self.position(vertex).as_dvec3());
            (b - a).cross(c - a).length_squared().is_normal() && self.uv_area(triangle).is_normal()
        })
    }

    /// Twice over, and negative where the texture is mirrored.
    fn uv_area(&self, triangle: Triangle) -> f32 {
        let [a, b, c] = triangle.map(|vertex| self.uv(vertex));
        (b - a).perp_dot(c - a)
    }

    fn own_tangent(&self, vertex: u32) -> Option<[f32; 4]> {
        self.own_tangents.get(vertex as usize).copied().filter(|tangent| tangent[3] != 0.0)
    }

    fn unit_normal(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(&self.vertices[vertex as usize][NORMAL..]).normalize_or(Vec3::Z)
    }

    fn uv(&self, vertex: u32) -> Vec2 {
        Vec2::from_slice(&self.vertices[vertex as usize][UV..])
    }
}

/// All the triangles round some points, each with whether its corners are among those. A tangent depends on
/// no others, so it comes out as it would for the whole mesh.
#[derive(Clone, Default)]
struct Patch(Vec<(Triangle, [bool; 3])>);

impl Patch {
    /// The vertex and the tangent of each of its own corners.
    fn corners(&self, mesh: &Mesh) -> Vec<(u32, Vec4)> {
        let mut surface = Surface { mesh, patch: self, corners: Vec::new() };
        // Its error type has no values.
        _ = bevy_mikktspace::generate_tangents(&mut surface);
        surface.corners
    }
}

struct Surface<'a> {
    mesh: &'a Mesh,
    patch: &'a Patch,
    corners: Vec<(u32, Vec4)>,
}

impl Surface<'_> {
    fn vertex(&self, face: usize, corner: usize) -> u32 {
        self.patch.0[face].0[corner]
    }
}

impl Geometry for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.patch.0.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.position(self.vertex(face, corner)).into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.unit_normal(self.vertex(face, corner)).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.mesh.uv(self.vertex(face, corner)).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let (triangle, is_own) = self.patch.0[face];
        let tangent = space.filter(|_| is_own[corner]).map(|space| Vec4::from(space.tangent_encoded()));
        self.corners.extend(tangent.map(|tangent| (triangle[corner], tangent)));
    }
}
