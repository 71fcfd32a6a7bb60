//! The preset: everything a user can edit, as plain data, and its RON form.
//!
//! Cloning a [`Preset`] is cheap because long texts are shared, so an edit is simply the next
//! value of the preset. Numbers that OpenGL takes as signed are signed here: a mistaken preset
//! must open, and what is wrong with it is for `scene` to say.

mod assets;
mod change;
mod choices;
mod data;
mod defaults;
mod draw;
mod error;
mod field;
pub mod limits;
pub mod mesh;
pub mod notes;
mod outline;
mod patch;
mod path;
mod read;
mod scenes;
mod shared;
mod sources;
mod state;
mod teaching;
mod texel_format;
mod textures;
mod unknown;
mod values;
mod view;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use assets::{Asset, Assets, Bitmap, Content, FileKind, Version};
pub use change::{Change, Value};
pub use choices::{
    BlendEquation, BlendFactor, Choice, Compare, Component, Face, Format, IndexType, MagFilter, MinFilter,
    Mode, Shape, Stage, StencilOp, Winding, Wrap,
};
pub use data::{Buffer, Data, Geometry};
pub(crate) use defaults::with_defaults;
pub use draw::{
    Attribute, Blit, BlockSource, Clear, Draw, Indices, Model, Source, TransformFeedback, Uniform,
};
pub use error::{EditError, LoadError};
pub use field::Field;
pub use outline::Outline;
pub use patch::patch;
pub use path::FieldPath;
pub use read::{ReadError, nearest, read};
pub use scenes::ChangeError;
pub use sources::Wrappers;
pub use state::{Blend, State, Stencil};
pub use teaching::{Checks, Exercise, Point, Prediction, Step, Task, Until, Variation};
pub use textures::{Image, Sampler, Sampling, Target, Texture, TextureShape};
pub use unknown::{Aspect, Unknown};
pub use values::{Real, Text, reals};
pub use view::{LayoutKind, Space, StoredView};
pub use write::write;

/// The newest file format that this build reads, and the one that it writes.
pub const FORMAT: i64 = 1;

/// The picture's size, where nothing else gives one.
pub const USUAL_SIZE: [u32; 2] = [512, 512];

/// The name of a buffer whose vertices are there only to cover the picture.
pub const CANVAS: &str = "canvas";

with_defaults! {
    #[derive(Clone, Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Preset {
        pub format: i64,
        #[serde(default)]
        pub title: String,
        #[serde(default)]
        pub notes: Text,
        #[serde(default)]
        pub view: StoredView,
        /// Mistakes in the program that this was imported from, which no other field can hold.
        #[serde(default)]
        pub source_mistakes: Vec<String>,
        /// What could not be found out about that program.
        #[serde(default)]
        pub unknowns: Vec<Unknown>,
        /// Whether it is one frame of a running program, whose other frames may show what this one hides.
        #[serde(default)]
        pub recorded: bool,
        #[serde(default)]
        pub clear: Rgba,
        #[serde(default = "farthest")]
        pub clear_depth: Real = farthest(),
        /// Whether the picture is cleared only in frame 0.
        #[serde(default)]
        pub keep: bool,
        /// Whether the picture stores what is drawn as sRGB, as with `GL_FRAMEBUFFER_SRGB`.
        #[serde(default)]
        pub srgb: bool,
        #[serde(default)]
        pub camera: Camera,
        #[serde(default)]
        pub cameras: BTreeMap<String, Camera>,
        /// Numbers that any uniform of any draw can take.
        #[serde(default)]
        pub values: BTreeMap<String, Vec<Real>>,
        /// The picture's width and height in pixels, where it is made for one size. `None` leaves that to whoever draws.
        pub size: Option<[u32; 2]>,
        /// Samples a pixel of the picture; 0 is no multisampling.
        #[serde(default)]
        pub samples: u32,
        #[serde(default, deserialize_with = "read::entries")]
        pub buffers: Vec<Buffer>,
        #[serde(default, deserialize_with = "read::entries")]
        pub textures: Vec<Texture>,
        #[serde(default)]
        pub targets: Vec<Target>,
        #[serde(default)]
        pub shaders: BTreeMap<String, Source>,
        #[serde(default)]
        pub draws: Vec<Draw>,
        #[serde(default, deserialize_with = "read::entries")]
        pub steps: Vec<Step>,
        pub exercise: Option<Exercise>,
        /// Images, meshes and raw data in base64, each standing in for the file at that path.
        #[serde(default)]
        pub embedded: BTreeMap<String, Text>,
        /// What each `File` source and included file holds, or why it could not be read. It is kept here so that one
        /// history covers shader files too, and so that drawing never touches the disk.
        #[serde(skip)]
        pub files: BTreeMap<String, Result<Text, LoadError>>,
        /// The same for every other file that the preset names.
        #[serde(skip)]
        pub assets: Assets,
    }
}

/// Four components that default to `(0, 0, 0, 1)`, as a background and a vertex input both do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rgba(pub [Real; 4]);

impl Default for Rgba {
    fn default() -> Self {
        Self(reals([0.0, 0.0, 0.0, 1.0]))
    }
}

with_defaults! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Camera {
        pub eye: [Real; 3] = reals([0.0, 0.0, 3.0]),
        pub target: [Real; 3],
        /// Vertical, in degrees.
        pub fov: Real = Real(45.0),
        pub near: Real = Real(0.1),
        pub far: Real = Real(100.0),
        pub up: [Real; 3] = reals([0.0, 1.0, 0.0]),
        /// The height of what it sees, in place of `fov`.
        pub orthographic: Option<Real>,
    }
}

impl Preset {
    /// Its own size, unless no picture can have that.
    pub fn fixed_size(&self) -> Option<[u32; 2]> {
        self.size.filter(|size| size.iter().all(|side| (1..=limits::PICTURE_SIDE).contains(side)))
    }

    /// Whether a texture takes its texels from the buffer of that name.
    pub fn holds_texels(&self, buffer: &str) -> bool {
        self.textures.iter().any(|texture| matches!(&texture.image, Image::Buffer(name, _) if name == buffer))
    }

    /// Whether a buffer is named for a block or for transform feedback, or has to do with a `Previous` one.
    pub fn is_shader_storage(&self, buffer: usize) -> bool {
        let Buffer { name, data, .. } = &self.buffers[buffer];
        let names_it = |draw: &Draw| {
            draw.blocks.values().any(|block| block.buffer == *name)
                || draw.transform_feedback.iter().any(|feedback| feedback.buffers.contains(name))
        };
        matches!(data, Data::Previous(_))
            || self
                .buffers
                .iter()
                .any(|other| matches!(&other.data, Data::Previous(source) if source == name))
            || self.draws.iter().any(names_it)
    }

    /// The first buffer of that name.
    pub fn buffer_index(&self, name: &str) -> Option<usize> {
        self.buffers.iter().position(|buffer| buffer.name == name)
    }

    /// Whether a draw takes vertices or indices from a buffer.
    pub fn reads(&self, draw: &Draw, buffer: usize) -> bool {
        draw.buffers(|attribute| attribute.enabled).any(|name| self.buffer_index(name) == Some(buffer))
    }

    /// The last draw, if all that matters in it is its fragment shader.
    pub fn canvas_draw(&self) -> Option<usize> {
        let covers = self.draws.last()?.attributes.first()?.buffer.starts_with(CANVAS);
        covers.then(|| self.draws.len() - 1)
    }

    /// What to call a draw in a tab or a message.
    pub fn draw_label(&self, index: usize) -> String {
        self.draws[index].name.clone().unwrap_or_else(|| format!("draw {index}"))
    }

    /// `stem`, numbered if a buffer has that name already.
    pub fn free_buffer_name(&self, stem: &str) -> String {
        free_name(stem, |name| self.buffer_index(name).is_some())
    }

    /// Renames a buffer, and with it everything that reads it.
    pub fn rename_buffer(&mut self, index: usize, name: &str) {
        let was_the_one_read = self.buffer_index(&self.buffers[index].name) == Some(index);
        let old = std::mem::replace(&mut self.buffers[index].name, name.to_owned());
        for draw in self.draws.iter_mut().filter(|_| was_the_one_read) {
            let attributes = draw.attributes.iter_mut().map(|attribute| &mut attribute.buffer);
            let readers = attributes
                .chain(draw.indices.as_mut().map(|indices| &mut indices.buffer))
                .chain(draw.blocks.values_mut().map(|block| &mut block.buffer))
                .chain(draw.transform_feedback.iter_mut().flat_map(|feedback| &mut feedback.buffers));
            readers.filter(|read| **read == old).for_each(|read| name.clone_into(read));
        }
        for buffer in self.buffers.iter_mut().filter(|_| was_the_one_read) {
            if buffer.data == Data::Previous(old.clone()) {
                buffer.data = Data::Previous(name.to_owned());
            }
        }
        for texture in self.textures.iter_mut().filter(|_| was_the_one_read) {
            if let Image::Buffer(read, _) = &mut texture.image
                && *read == old
            {
                name.clone_into(read);
            }
        }
    }
}

/// `stem`, or the first of `stem2`, `stem3` … that is not taken.
pub fn free_name(stem: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    for number in 2.. {
        if !taken(&name) {
            break;
        }
        name = format!("{stem}{number}");
    }
    name
}

fn yes() -> bool {
    true
}

fn farthest() -> Real {
    Real(1.0)
}
