//! What the files of a preset hold, other than its shaders. `document` loads them.

use std::{collections::BTreeMap, fmt, sync::Arc, time::SystemTime};

use super::{Format, Preset, Text, mesh::Mesh};
use crate::preset::LoadError;

/// What a field takes a file for. No extension is of two kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Shader,
    Image,
    Raw,
    Mesh,
    /// What an OBJ file names for its colours.
    Material,
}

impl FileKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Shader => &[
                "vert", "tesc", "tese", "geom", "frag", "glsl", "comp", "vs", "gs", "fs", "vsh", "gsh", "fsh",
            ],
            Self::Image => &["png", "jpg", "jpeg", "bmp", "tga", "gif", "webp", "hdr", "dds"],
            Self::Raw => &["bin"],
            Self::Mesh => &["obj", "ply", "stl", "gltf", "glb"],
            Self::Material => &["mtl"],
        }
    }

    pub fn fits(self, name: &str) -> bool {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        self.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Why the file that a preset calls `name` will not do.
    pub fn refusal(self, name: &str) -> LoadError {
        let what = match self {
            Self::Shader => "a shader file",
            Self::Image => "an image file",
            Self::Raw => "a file of raw data",
            Self::Mesh => "a mesh file",
            Self::Material => "a material file",
        };
        let one_of = if self.extensions().len() > 1 { "one of " } else { "" };
        let endings = self.extensions().join(", .");
        format!("`{name}` is not {what}, whose name ends in {one_of}.{endings}").into()
    }
}

/// Texels in rows with no padding, from the top row.
#[derive(Clone, Default, PartialEq)]
pub struct Bitmap {
    pub size: [u32; 2],
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Bitmap {
    /// Its texels from the bottom row.
    pub fn upside_down(&self) -> Vec<u8> {
        let row = self.bytes.len() / self.size[1].max(1) as usize;
        self.bytes.rchunks(row.max(1)).collect::<Vec<_>>().concat()
    }
}

#[derive(Clone)]
pub enum Content {
    Image(Arc<Bitmap>),
    Raw(Arc<Vec<u8>>),
    Mesh(Arc<Mesh>),
}

impl Content {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Image(bitmap) => bitmap.bytes.len(),
            Self::Raw(bytes) => bytes.len(),
            Self::Mesh(mesh) => mesh.bytes(),
        }
    }
}

/// Which state of a file was read.
#[derive(Clone, Debug, PartialEq)]
pub enum Version {
    Embedded(Text),
    /// The file's length, and when it was written.
    OnDisk(u64, Option<SystemTime>),
    Missing,
}

/// One loaded file.
pub struct Asset {
    pub content: Result<Content, LoadError>,
    /// The file itself and its side files, each with the kind that it was read as.
    pub sources: BTreeMap<String, (FileKind, Version)>,
}

/// By path. Clones share what they hold, and compare equal by address.
#[derive(Clone, Default)]
pub struct Assets(pub BTreeMap<String, Arc<Asset>>);

impl PartialEq for Assets {
    fn eq(&self, other: &Self) -> bool {
        self.0.keys().eq(other.0.keys())
            && self.0.values().zip(other.0.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bitmap({} × {})", self.size[0], self.size[1])
    }
}

impl Preset {
    /// Every file other than a shader that a field names, if it is of the kind that the field takes.
    pub fn asset_paths(&self) -> BTreeMap<&str, FileKind> {
        let images = self.textures.iter().flat_map(|texture| texture.image.files());
        let named = images.map(|path| (path.as_str(), FileKind::Image));
        let named = named.chain(self.buffers.iter().filter_map(|buffer| buffer.data.file()));
        named.filter(|(path, kind)| kind.fits(path)).collect()
    }

    /// The files that the loaded assets were read from, side files too.
    pub fn asset_sources(&self) -> BTreeMap<&str, FileKind> {
        let sources = self.assets.0.values().flat_map(|asset| &asset.sources);
        sources.map(|(name, (kind, _))| (name.as_str(), *kind)).collect()
    }

    /// A decoded image, or why there is none.
    pub fn image(&self, path: &str) -> Result<&Arc<Bitmap>, LoadError> {
        match self.content(path, FileKind::Image)? {
            Content::Image(bitmap) => Ok(bitmap),
            _ => Err(FileKind::Image.refusal(path)),
        }
    }

    /// The bytes of a `.bin` file, or why there are none.
    pub fn raw(&self, path: &str) -> Result<&Arc<Vec<u8>>, LoadError> {
        match self.content(path, FileKind::Raw)? {
            Content::Raw(bytes) => Ok(bytes),
            _ => Err(FileKind::Raw.refusal(path)),
        }
    }

    pub fn loaded_mesh(&self, path: &str) -> Result<&Arc<Mesh>, LoadError> {
        match self.content(path, FileKind::Mesh)? {
            Content::Mesh(mesh) => Ok(mesh),
            _ => Err(FileKind::Mesh.refusal(path)),
        }
    }

    fn content(&self, path: &str, kind: FileKind) -> Result<&Content, LoadError> {
        match self.assets.0.get(path) {
            Some(asset) => asset.content.as_ref().map_err(LoadError::clone),
            None if kind.fits(path) => Err(format!("`{path}` has not been loaded yet").into()),
            None => Err(kind.refusal(path)),
        }
    }
}
