//! What draws sample, and what they draw into.

use serde::{Deserialize, Serialize};

use super::{MagFilter, MinFilter, Preset, Rgba, TargetFormat, Uniform, Wrap, free_name, with_defaults, yes};

with_defaults! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Texture {
        pub name: String,
        pub image: Image = Image::Checker,
        #[serde(default = "trilinear")]
        pub min_filter: MinFilter = trilinear(),
        #[serde(default)]
        pub mag_filter: MagFilter,
        #[serde(default = "repeat")]
        pub wrap_s: Wrap = repeat(),
        #[serde(default = "repeat")]
        pub wrap_t: Wrap = repeat(),
        /// Whether `glGenerateMipmap` is called.
        #[serde(default = "yes")]
        pub mipmaps: bool = yes(),
        /// Whether the image's last row is uploaded first, which puts a file's bottom row at v = 0.
        #[serde(default)]
        pub flip: bool,
    }
}

/// Where a texture's texels come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Image {
    /// A PNG or a JPEG.
    File(String),
    /// Six files, in OpenGL's order: +X, -X, +Y, -Y, +Z, -Z.
    Cube(Vec<String>),
    /// A buffer's bytes as red, green, blue and alpha, in rows of so many texels.
    Buffer(String, u32),
    Checker,
    UvGrid,
    Noise,
    /// A cube map.
    Sky,
    /// What a sound input holds when nothing plays: a row of spectrum and a row of wave.
    Silence,
}

impl Image {
    pub fn files(&self) -> &[String] {
        match self {
            Self::File(path) => std::slice::from_ref(path),
            Self::Cube(paths) => paths,
            _ => &[],
        }
    }

    pub fn is_cube(&self) -> bool {
        matches!(self, Self::Cube(_) | Self::Sky)
    }
}

/// A framebuffer with colour, depth and stencil, cleared at the start of every frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: String,
    #[serde(default)]
    pub format: TargetFormat,
    /// `None` is the picture's size.
    pub size: Option<[u32; 2]>,
    #[serde(default)]
    pub clear: Rgba,
    #[serde(default)]
    pub samples: u32,
    #[serde(default)]
    pub min_filter: MinFilter,
    #[serde(default)]
    pub mag_filter: MagFilter,
    #[serde(default)]
    pub wrap_s: Wrap,
    #[serde(default)]
    pub wrap_t: Wrap,
    #[serde(default)]
    pub mipmaps: bool,
}

/// How a texture or a target is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    pub min_filter: MinFilter,
    pub mag_filter: MagFilter,
    pub wrap: [Wrap; 2],
    pub mipmaps: bool,
}

impl Texture {
    pub fn sampling(&self) -> Sampling {
        let Self { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } = *self;
        Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t], mipmaps }
    }
}

impl Target {
    pub fn sampling(&self) -> Sampling {
        let Self { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } = *self;
        Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t], mipmaps }
    }
}

impl MinFilter {
    pub fn needs_mipmaps(self) -> bool {
        !matches!(self, Self::Nearest | Self::Linear)
    }
}

impl Uniform {
    /// The texture or target that it names.
    pub fn texture_name(&self) -> Option<&str> {
        match self {
            Self::Texture(name) | Self::Previous(name) | Self::Depth(name) | Self::SizeOf(name) => Some(name),
            _ => None,
        }
    }
}

impl Preset {
    pub fn texture_index(&self, name: &str) -> Option<usize> {
        self.textures.iter().position(|texture| texture.name == name)
    }

    pub fn target_index(&self, name: &str) -> Option<usize> {
        self.targets.iter().position(|target| target.name == name)
    }

    /// `stem`, numbered if a texture or a target has that name already.
    pub fn free_texture_name(&self, stem: &str) -> String {
        free_name(stem, |name| self.texture_index(name).or(self.target_index(name)).is_some())
    }

    /// Renames a texture or a target, and with it everything that names it.
    pub fn rename_texture(&mut self, old: &str, new: &str) {
        let textures = self.textures.iter_mut().map(|texture| &mut texture.name);
        let targets = self.targets.iter_mut().map(|target| &mut target.name);
        let users = self.draws.iter_mut().flat_map(|draw| {
            let sampled = draw.uniforms.values_mut().filter_map(|source| match source {
                Uniform::Texture(name)
                | Uniform::Previous(name)
                | Uniform::Depth(name)
                | Uniform::SizeOf(name) => Some(name),
                _ => None,
            });
            sampled.chain(&mut draw.target)
        });
        textures
            .chain(targets)
            .chain(users)
            .filter(|name| *name == old)
            .for_each(|name| new.clone_into(name));
    }
}

fn trilinear() -> MinFilter {
    MinFilter::LinearMipmapLinear
}

fn repeat() -> Wrap {
    Wrap::Repeat
}
