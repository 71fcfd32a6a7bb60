//! Numbers that nobody typed. They are shared with where they came from, never copied.

use std::sync::Arc;

use crate::preset::{Component, mesh::Mesh};

#[derive(Clone, Debug)]
pub enum Block {
    Vertices(Arc<Mesh>),
    Indices(Arc<Mesh>),
    Normals(Arc<Mesh>),
    Tangents(Arc<Mesh>),
    Colors(Arc<Mesh>),
    Raw(Arc<Vec<u8>>),
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Vertices(mesh) => bytemuck::cast_slice(&mesh.vertices),
            Self::Indices(mesh) => bytemuck::cast_slice(&mesh.indices),
            Self::Normals(mesh) => bytemuck::cast_slice(mesh.directions()),
            Self::Tangents(mesh) => bytemuck::cast_slice(mesh.tangents()),
            Self::Colors(mesh) => bytemuck::cast_slice(&mesh.colors),
            Self::Raw(bytes) => bytes,
        }
    }

    /// What the bytes hold, and how many of those make a row. Raw bytes do not say.
    pub(super) fn layout(&self) -> Option<(Component, usize)> {
        match self {
            Self::Vertices(_) => Some((Component::F32, 8)),
            Self::Indices(mesh) => Some((Component::U32, mesh.mode.arity())),
            Self::Normals(_) | Self::Tangents(_) => Some((Component::F32, 4)),
            Self::Colors(_) => Some((Component::U8, 4)),
            Self::Raw(_) => None,
        }
    }

    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        match self {
            Self::Vertices(mesh)
            | Self::Indices(mesh)
            | Self::Normals(mesh)
            | Self::Tangents(mesh)
            | Self::Colors(mesh) => Some(mesh),
            Self::Raw(_) => None,
        }
    }

    /// Whether both are the same memory.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes()) && self.layout() == other.layout()
    }
}
