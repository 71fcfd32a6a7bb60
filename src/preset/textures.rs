//! What draws sample, and what they draw into.

use serde::{Deserialize, Serialize};

use super::{
    Compare, Format, MagFilter, MinFilter, Preset, Real, Rgba, Uniform, Wrap, free_name, with_defaults, yes,
};

with_defaults! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Texture {
        pub name: String,
        pub image: Image = Image::Checker,
        /// `None` is the image's own.
        pub format: Option<Format>,
        /// A single image is cut into the layers, from its first row on.
        #[serde(default)]
        pub shape: TextureShape,
        /// How many mip levels a buffer holds, one after another.
        #[serde(default = "one_level")]
        pub levels: u32 = one_level(),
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
    File(String),
    /// Six files, in OpenGL's order: +X, -X, +Y, -Y, +Z, -Z.
    Cube(Vec<String>),
    /// A file for each layer of an array or a volume.
    Layers(Vec<String>),
    /// A buffer's bytes in the texture's format, in rows of so many texels.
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
            Self::Cube(paths) | Self::Layers(paths) => paths,
            _ => &[],
        }
    }

    pub fn is_cube(&self) -> bool {
        matches!(self, Self::Cube(_) | Self::Sky)
    }
}

/// How many images a texture or a target is, and how a sampler picks among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TextureShape {
    #[default]
    Flat,
    Cube,
    /// Of so many layers.
    Array(u32),
    /// A 3D texture, so many texels deep.
    Volume(u32),
}

impl TextureShape {
    pub fn layers(self) -> u32 {
        match self {
            Self::Flat => 1,
            Self::Cube => 6,
            Self::Array(layers) | Self::Volume(layers) => layers,
        }
    }

    /// Only a volume gets fewer with each mip level.
    pub fn layers_at(self, level: u32) -> u32 {
        if let Self::Volume(depth) = self { (depth >> level).max(1) } else { self.layers() }
    }

    /// What it is bound to: the name without `GL_`, and the number.
    pub fn binding(self) -> (&'static str, u32) {
        match self {
            Self::Flat => ("TEXTURE_2D", glow::TEXTURE_2D),
            Self::Cube => ("TEXTURE_CUBE_MAP", glow::TEXTURE_CUBE_MAP),
            Self::Array(_) => ("TEXTURE_2D_ARRAY", glow::TEXTURE_2D_ARRAY),
            Self::Volume(_) => ("TEXTURE_3D", glow::TEXTURE_3D),
        }
    }

    /// The end of the name of a sampler for it, such as `2DArray`.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Flat => "2D",
            Self::Cube => "Cube",
            Self::Array(_) => "2DArray",
            Self::Volume(_) => "3D",
        }
    }
}

with_defaults! {
    /// A framebuffer with colour, depth and stencil.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Target {
        pub name: String,
        #[serde(default)]
        pub format: Format,
        #[serde(default)]
        pub shape: TextureShape,
        /// `None` is the picture's size.
        pub size: Option<[u32; 2]>,
        #[serde(default)]
        pub clear: Rgba,
        #[serde(default = "super::farthest")]
        pub clear_depth: Real = super::farthest(),
        /// Whether it is cleared only in frame 0, and not at the start of every frame.
        #[serde(default)]
        pub keep: bool,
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
}

/// How one sampler of one draw reads. Whatever is `None` is as the texture has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampler {
    pub min_filter: Option<MinFilter>,
    pub mag_filter: Option<MagFilter>,
    pub wrap_s: Option<Wrap>,
    pub wrap_t: Option<Wrap>,
    pub wrap_r: Option<Wrap>,
    pub border: Option<[Real; 4]>,
    /// For a shadow sampler.
    pub compare: Option<Compare>,
}

/// How a texture or a target is read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    pub min_filter: MinFilter,
    pub mag_filter: MagFilter,
    pub wrap: [Wrap; 3],
    pub border: [Real; 4],
    pub compare: Option<Compare>,
    pub mipmaps: bool,
}

impl Sampling {
    /// How depth is read, unless a sampler says otherwise.
    pub const NEAREST: Self = Self {
        min_filter: MinFilter::Nearest,
        mag_filter: MagFilter::Nearest,
        wrap: [Wrap::ClampToEdge; 3],
        border: [Real(0.0); 4],
        compare: None,
        mipmaps: false,
    };

    /// With what a sampler sets in place of its own.
    pub fn under(self, sampler: &Sampler) -> Self {
        let wraps = [sampler.wrap_s, sampler.wrap_t, sampler.wrap_r];
        Self {
            min_filter: sampler.min_filter.unwrap_or(self.min_filter),
            mag_filter: sampler.mag_filter.unwrap_or(self.mag_filter),
            wrap: std::array::from_fn(|axis| wraps[axis].unwrap_or(self.wrap[axis])),
            border: sampler.border.unwrap_or(self.border),
            compare: self.compare.map(|usual| sampler.compare.unwrap_or(usual)),
            mipmaps: self.mipmaps,
        }
    }

    /// Whether it ever mixes texels, which whole numbers do not allow.
    pub fn filters(self) -> bool {
        self.mag_filter != MagFilter::Nearest
            || !matches!(self.min_filter, MinFilter::Nearest | MinFilter::NearestMipmapNearest)
    }
}

impl Texture {
    pub fn sampling(&self) -> Sampling {
        let Self { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } = *self;
        Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t, wrap_t], mipmaps, ..Sampling::NEAREST }
    }
}

impl Target {
    pub fn sampling(&self) -> Sampling {
        let Self { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } = *self;
        Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t, wrap_t], mipmaps, ..Sampling::NEAREST }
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
            let copied = draw.copy.iter_mut().flat_map(|copy| &mut copy.from);
            sampled.chain(&mut draw.target).chain(&mut draw.more_targets).chain(copied)
        });
        textures
            .chain(targets)
            .chain(users)
            .filter(|name| *name == old)
            .for_each(|name| new.clone_into(name));
    }

    /// Takes a removed texture or target out of every draw, unless another has its name. Its draws go into the picture.
    pub fn forget_texture(&mut self, name: &str) {
        if self.texture_index(name).or(self.target_index(name)).is_some() {
            return;
        }
        self.draws.retain_mut(|draw| {
            let had_no_shaders = draw.has_no_shaders();
            draw.uniforms.retain(|_, source| source.texture_name() != Some(name));
            draw.more_targets.retain(|target| target != name);
            if draw.target.take_if(|target| target == name).is_some() {
                (draw.more_targets, draw.layer) = Default::default();
                draw.copy.take_if(|copy| copy.from.is_none());
            }
            draw.copy.take_if(|copy| copy.from.as_deref() == Some(name));
            // An entry that only copied has nothing left to do.
            draw.has_no_shaders() == had_no_shaders
        });
    }
}

fn trilinear() -> MinFilter {
    MinFilter::LinearMipmapLinear
}

fn repeat() -> Wrap {
    Wrap::Repeat
}

fn one_level() -> u32 {
    1
}
