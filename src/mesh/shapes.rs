//! The built-in shapes. Triangles go counter-clockwise seen from outside, with u to the right and v up.

use std::{
    f64::consts::{PI, TAU},
    ops::RangeInclusive,
};

use glam::{DVec2, DVec3};

use super::{Mesh, Result};
use crate::preset::{Choice, Shape, limits};

impl Shape {
    /// Cells along an edge, or segments round an axis.
    pub fn usual_detail(self) -> u32 {
        match self {
            Self::Quad | Self::Cube => 1,
            Self::Grid => 16,
            Self::Sphere | Self::Torus | Self::Cylinder => 32,
        }
    }

    fn details(self) -> RangeInclusive<u32> {
        match self {
            Self::Quad | Self::Grid | Self::Cube => 1..=limits::SHAPE_DETAIL,
            Self::Sphere | Self::Torus | Self::Cylinder => 3..=limits::SHAPE_DETAIL,
        }
    }

    pub fn mesh(self, detail: Option<u32>) -> Result<Mesh> {
        let detail = detail.unwrap_or(self.usual_detail());
        if !self.details().contains(&detail) {
            let (least, most) = self.details().into_inner();
            return Err(format!("a {}'s detail is from {least} to {most}, not {detail}", self.label()).into());
        }
        let mut mesh = Mesh { has_normals: true, has_uvs: true, ..Mesh::default() };
        let half = detail.div_ceil(2);
        match self {
            Self::Quad | Self::Grid => mesh.sheet([detail; 2], |uv| ((uv * 2.0 - 1.0).extend(0.0), DVec3::Z)),
            Self::Cube => mesh.cube(detail),
            Self::Sphere => mesh.sheet([detail, half], |uv| {
                let (across, up) = (uv.y * PI).sin_cos();
                let place = round_y(uv.x) * across - DVec3::Y * up;
                (place, place)
            }),
            Self::Torus => mesh.sheet([detail, half.max(3)], |uv| {
                let (outwards, tube) = (DVec2::from_angle(uv.x * TAU).extend(0.0), uv.y * TAU - PI);
                let normal = outwards * tube.cos() + DVec3::Z * tube.sin();
                (outwards * 0.7 + normal * 0.3, normal)
            }),
            Self::Cylinder => mesh.cylinder(detail),
        }
        Ok(mesh)
    }
}

/// A point of the unit circle round Y. The seam is at the back, away from the usual camera.
fn round_y(share: f64) -> DVec3 {
    let (sin, cos) = (share * TAU).sin_cos();
    DVec3::new(-sin, 0.0, -cos)
}

impl Mesh {
    fn cube(&mut self, cells: u32) {
        use DVec3 as V;
        let faces = [(V::Z, V::Y), (V::X, V::Y), (-V::Z, V::Y), (-V::X, V::Y), (V::Y, -V::Z), (-V::Y, V::Z)];
        for (normal, up) in faces {
            let right = up.cross(normal);
            self.sheet([cells; 2], |uv| (normal * 0.5 + right * (uv.x - 0.5) + up * (uv.y - 0.5), normal));
        }
    }

    fn cylinder(&mut self, segments: u32) {
        self.sheet([segments, 1], |uv| (round_y(uv.x) * 0.5 + DVec3::Y * (uv.y - 0.5), round_y(uv.x)));
        for side in [1.0, -1.0] {
            let (centre, normal) = (self.vertices.len() as u32, DVec3::Y * side);
            let rim = (0..segments).map(|segment| round_y(side * f64::from(segment) / f64::from(segments)));
            for spoke in [DVec3::ZERO].into_iter().chain(rim) {
                self.push((normal + spoke) * 0.5, normal, DVec2::new(spoke.x, -side * spoke.z) * 0.5 + 0.5);
            }
            for segment in 0..segments {
                self.indices.extend([centre, centre + 1 + segment, centre + 1 + (segment + 1) % segments]);
            }
        }
    }

    /// Rows of cells, from a function that gives the position and the normal at a UV.
    fn sheet(&mut self, [columns, rows]: [u32; 2], surface: impl Fn(DVec2) -> (DVec3, DVec3)) {
        let first = self.vertices.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = DVec2::new(f64::from(column) / f64::from(columns), f64::from(row) / f64::from(rows));
            let (position, normal) = surface(uv);
            self.push(position, normal, uv);
        }
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let low = first + row * (columns + 1) + column;
            let high = low + columns + 1;
            for triangle in [[low, low + 1, high + 1], [low, high + 1, high]] {
                let [a, b, c] = triangle.map(|index| self.position(index));
                // At a pole, half of a cell has no area.
                if a != b && b != c {
                    self.indices.extend(triangle);
                }
            }
        }
    }

    /// Rounding makes the two sides of a seam meet exactly, and keeps `6e-17` out of the table.
    fn push(&mut self, position: DVec3, normal: DVec3, uv: DVec2) {
        let numbers = [position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y];
        self.vertices.push(numbers.map(|number| ((number * 1e6).round() / 1e6 + 0.0) as f32));
    }
}
