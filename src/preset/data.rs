//! A buffer, and where its content comes from.

use serde::Deserialize;

use super::{Choice, Component, FileKind, Shape, Text, with_defaults};

with_defaults! {
    #[derive(Clone, Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Buffer {
        pub name: String,
        /// Repeats over the numbers, never padded.
        #[serde(default = "floats")]
        pub types: Vec<Component> = floats(),
        pub data: Data = Data::Numbers(Text::default()),
    }
}

fn floats() -> Vec<Component> {
    vec![Component::F32]
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Data {
    Numbers(Text),
    /// Eight numbers a vertex: position, normal and UV.
    Vertices(Geometry),
    Indices(Geometry),
    /// Four numbers a vertex: its normal and a w of 0, so that a matrix turns it and does not move it.
    Normals(Geometry),
    /// Four numbers a vertex: its tangent, and 1 or -1 to multiply `cross(normal, tangent)` by for the bitangent.
    Tangents(Geometry),
    /// Red, green, blue and alpha for each vertex, from 0 to 255.
    Colors(Geometry),
    /// The bytes of a `.bin` file, as they are.
    File(String),
    /// So many bytes, for a shader to write into.
    Zeros(u32),
    /// The buffer of that name as the frame before left it.
    Previous(String),
}

/// A mesh, of which a buffer holds one part.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Written")]
pub enum Geometry {
    /// With its detail, where that is not the usual one.
    Shape(Shape, Option<u32>),
    File(String),
}

/// As a file has it: `Sphere`, `Detail(Sphere, 64)` or `File("bunny.obj")`.
#[derive(Deserialize)]
enum Written {
    Quad,
    Grid,
    Cube,
    Sphere,
    Torus,
    Cylinder,
    Detail(Shape, u32),
    File(String),
}

impl From<Written> for Geometry {
    fn from(written: Written) -> Self {
        match written {
            Written::Quad => Shape::Quad.into(),
            Written::Grid => Shape::Grid.into(),
            Written::Cube => Shape::Cube.into(),
            Written::Sphere => Shape::Sphere.into(),
            Written::Torus => Shape::Torus.into(),
            Written::Cylinder => Shape::Cylinder.into(),
            Written::Detail(shape, detail) => Self::Shape(shape, Some(detail)),
            Written::File(path) => Self::File(path),
        }
    }
}

impl From<Shape> for Geometry {
    fn from(shape: Shape) -> Self {
        Self::Shape(shape, None)
    }
}

impl Geometry {
    /// What to call the mesh in a message.
    pub fn label(&self) -> &str {
        match self {
            Self::Shape(shape, _) => shape.label(),
            Self::File(path) => path,
        }
    }
}

impl Data {
    /// Only numbers that were typed have a text.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Numbers(text) => Some(text),
            _ => None,
        }
    }

    /// The file that it names, and what that must be.
    pub fn file(&self) -> Option<(&str, FileKind)> {
        match (self, self.geometry()) {
            (Self::File(path), _) => Some((path, FileKind::Raw)),
            (_, Some(Geometry::File(path))) => Some((path, FileKind::Mesh)),
            _ => None,
        }
    }

    pub fn geometry(&self) -> Option<&Geometry> {
        match self {
            Self::Vertices(of)
            | Self::Indices(of)
            | Self::Normals(of)
            | Self::Tangents(of)
            | Self::Colors(of) => Some(of),
            Self::Numbers(_) | Self::File(_) | Self::Zeros(_) | Self::Previous(_) => None,
        }
    }

    pub fn geometry_mut(&mut self) -> Option<&mut Geometry> {
        match self {
            Self::Vertices(of)
            | Self::Indices(of)
            | Self::Normals(of)
            | Self::Tangents(of)
            | Self::Colors(of) => Some(of),
            Self::Numbers(_) | Self::File(_) | Self::Zeros(_) | Self::Previous(_) => None,
        }
    }
}
