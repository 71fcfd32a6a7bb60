//! The types of inputs, outputs and uniforms, and the primitives that stages take.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::preset::{Component, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
    /// A sampler or an image: a handle, not a number.
    Opaque,
}

impl Scalar {
    /// How a block or transform feedback stores it.
    pub fn component(self) -> Component {
        match self {
            Self::Float => Component::F32,
            Self::Double => Component::F64,
            Self::Int => Component::I32,
            Self::Uint | Self::Bool | Self::Opaque => Component::U32,
        }
    }
}

/// A scalar, a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Type {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

/// Each scalar's name, and the letter in front of its vectors and matrices.
const NAMES: [(Scalar, &str, &str); 5] = [
    (Scalar::Float, "float", ""),
    (Scalar::Double, "double", "d"),
    (Scalar::Int, "int", "i"),
    (Scalar::Uint, "uint", "u"),
    (Scalar::Bool, "bool", "b"),
];

impl Type {
    pub const fn vector(scalar: Scalar, rows: usize) -> Self {
        Self { scalar, rows, columns: 1 }
    }

    pub fn components(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_integer(self) -> bool {
        matches!(self.scalar, Scalar::Int | Scalar::Uint)
    }

    /// The components that `.xy` or the like picks out of it.
    pub fn swizzle(self, letters: &str) -> Option<Vec<usize>> {
        let places = |set: &str| letters.chars().map(|letter| set[..self.rows].find(letter)).collect();
        ["xyzw", "rgba", "stpq"]
            .into_iter()
            .find_map(places)
            .filter(|_| self.columns == 1 && letters.len() <= 4)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let opaque = |name: &str| {
            let shape = name.strip_prefix("sampler").or(name.strip_prefix("image"));
            shape.is_some_and(|shape| {
                ["1D", "2D", "3D", "Cube", "Buffer"].iter().any(|s| shape.starts_with(s))
            })
        };
        if opaque(name) || name.strip_prefix(['i', 'u']).is_some_and(opaque) {
            return Some(Self::vector(Scalar::Opaque, 1));
        }
        NAMES.iter().find_map(|&(scalar, scalar_name, letter)| {
            let has_matrices = matches!(scalar, Scalar::Float | Scalar::Double);
            let (columns, rows) = match *name.strip_prefix(letter)?.as_bytes() {
                _ if name == scalar_name => (b'1', b'1'),
                [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (b'1', rows),
                [b'm', b'a', b't', side @ b'2'..=b'4'] if has_matrices => (side, side),
                [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if has_matrices => {
                    (columns, rows)
                }
                _ => return None,
            };
            Some(Self { scalar, rows: (rows - b'0').into(), columns: (columns - b'0').into() })
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((_, name, letter)) = NAMES.iter().find(|(scalar, ..)| *scalar == self.scalar) else {
            return f.write_str("sampler");
        };
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{letter}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{letter}mat{rows}"),
            (columns, rows) => write!(f, "{letter}mat{columns}x{rows}"),
        }
    }
}

/// What a draw's mode assembles, and so what a geometry shader can take in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Primitive {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    Patches,
}

impl Primitive {
    pub fn of(mode: Mode) -> Self {
        match mode {
            Mode::Points => Self::Points,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => Self::Lines,
            Mode::LinesAdjacency | Mode::LineStripAdjacency => Self::LinesAdjacency,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Self::Triangles,
            Mode::TrianglesAdjacency | Mode::TriangleStripAdjacency => Self::TrianglesAdjacency,
            Mode::Patches(_) => Self::Patches,
        }
    }

    /// The word in `layout(…) in;`.
    pub fn layout(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Lines => "lines",
            Self::LinesAdjacency => "lines_adjacency",
            Self::Triangles => "triangles",
            Self::TrianglesAdjacency => "triangles_adjacency",
            Self::Patches => "patches",
        }
    }

    /// What `glBeginTransformFeedback` takes for it.
    pub fn feedback_mode(self) -> Mode {
        [Mode::Points, Mode::Lines, Mode::Triangles][self.corners().len() - 1]
    }

    /// Which of its vertices are drawn; the others are only neighbours.
    pub fn corners(self) -> &'static [usize] {
        match self {
            Self::Points | Self::Patches => &[0],
            Self::Lines => &[0, 1],
            Self::LinesAdjacency => &[1, 2],
            Self::Triangles => &[0, 1, 2],
            Self::TrianglesAdjacency => &[0, 2, 4],
        }
    }
}
