//! The rows of a PLY file, read alike from text and from bytes.

use glam::DVec3;

use super::header::{Element, Kind, Role};
use crate::{
    mesh::{Result, Vertex, text::Cursor},
    preset::{Component, LoadError},
};

/// Among a strip's corners: the start of the next strip.
pub const RESTART: u32 = u32::MAX;

pub trait Values {
    fn next(&mut self, component: Component) -> Result<f64>;

    /// An error that says where this is.
    fn fault(&self, cause: &str) -> LoadError;
}

impl Values for Cursor<'_> {
    #[inline]
    fn next(&mut self, component: Component) -> Result<f64> {
        if !matches!(component, Component::F32 | Component::F64) && self.has_word() {
            let start = self.at;
            match self.digits() {
                Some(whole) if self.ends_word() => return Ok(whole as f64),
                _ => self.at = start,
            }
        }
        self.precise()
    }

    fn fault(&self, cause: &str) -> LoadError {
        Cursor::fault(self, cause)
    }
}

pub struct Binary<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub is_big_endian: bool,
}

impl Values for Binary<'_> {
    #[inline]
    fn next(&mut self, component: Component) -> Result<f64> {
        let length = component.bytes();
        let Some(mut bytes) = self.bytes.get(self.at..self.at + length) else {
            return Err(format!(
                "byte {}: the file ends before all its rows, so it is cut short",
                self.bytes.len()
            )
            .into());
        };
        let mut turned = [0; 8];
        if self.is_big_endian {
            turned.iter_mut().zip(bytes.iter().rev()).for_each(|(turned, byte)| *turned = *byte);
            bytes = &turned;
        }
        self.at += length;
        Ok(component.decode(bytes).unwrap_or_default())
    }

    fn fault(&self, cause: &str) -> LoadError {
        format!("byte {}: {cause}", self.at).into()
    }
}

/// A face, a row of strips or an edge.
pub struct Face {
    pub kind: Kind,
    pub corners: u32,
    /// Whether the piece has a UV for each of those.
    pub has_uvs: bool,
    pub color: Option<[u8; 4]>,
    pub texture: u8,
}

/// Some rows of a file.
#[derive(Default)]
pub struct Piece {
    pub vertices: Vec<Vertex>,
    pub colors: Vec<[u8; 4]>,
    pub faces: Vec<Face>,
    /// Known to exist.
    pub corners: Vec<u32>,
    /// u, then v.
    pub uvs: Vec<f32>,
    /// What is taken off each number of a vertex.
    origin: [f64; 8],
}

impl Piece {
    pub fn new(DVec3 { x, y, z }: DVec3) -> Self {
        Self { origin: [x, y, z, 0.0, 0.0, 0.0, 0.0, 0.0], ..Self::default() }
    }

    #[inline]
    pub fn add_row(&mut self, element: &Element, values: &mut impl Values, vertices: usize) -> Result<()> {
        let (mut vertex, mut color, mut texture) = (Vertex::default(), None, 0);
        let (first_corner, first_uv) = (self.corners.len(), self.uvs.len());
        for property in &element.properties {
            let count = property.list.map_or(Ok(1.0), |component| values.next(component))?;
            if count < 0.0 {
                return Err(values.fault(&format!("a list cannot have {count} items")));
            }
            for _ in 0..count as usize {
                let value = values.next(property.component)?;
                match property.role {
                    Role::Number(nth) => vertex[nth] = (value - self.origin[nth]) as f32,
                    Role::Channel(nth) => {
                        color.get_or_insert([255; 4])[nth] = channel(value, property.component)
                    }
                    Role::Corners if (0.0..vertices as f64).contains(&value) => {
                        self.corners.push(value as u32)
                    }
                    Role::Corners if element.kind == Kind::Strips && value == -1.0 => {
                        self.corners.push(RESTART)
                    }
                    Role::Corners => {
                        let cause = format!(
                            "there is no vertex {value}, since the file has {vertices}, counted from 0"
                        );
                        return Err(values.fault(&cause));
                    }
                    Role::CornerUvs => self.uvs.push(value as f32),
                    Role::Texture => texture = value as u8,
                    Role::Unused => {}
                }
            }
        }
        match element.kind {
            Kind::Vertex => {
                self.vertices.push(vertex);
                self.colors.extend(color);
            }
            Kind::Other => {}
            kind => {
                let corners = self.corners.len() - first_corner;
                let has_uvs = self.uvs.len() - first_uv == 2 * corners;
                self.uvs.truncate(if has_uvs { usize::MAX } else { first_uv });
                self.faces.push(Face { kind, corners: corners as u32, has_uvs, color, texture });
            }
        }
        Ok(())
    }
}

/// Floats run to 1, though some programs take them to 255.
fn channel(value: f64, component: Component) -> u8 {
    match component {
        Component::F32 | Component::F64 if value <= 1.5 => crate::mesh::channel(value as f32),
        Component::U16 => (value / 257.0).round() as u8,
        _ => value as u8,
    }
}
