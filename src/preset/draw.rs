//! One draw call, with all that is set for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Component, IndexType, MagFilter, Mode, Real, Rgba, Sampler, State, Text, Wrappers, reals, with_defaults,
    yes,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Text(Text),
    File(String),
    Shared(String),
}

with_defaults! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Draw {
        pub name: Option<String>,
        /// `None` is the picture.
        pub target: Option<String>,
        /// The targets that take the fragment shader's outputs 1, 2 and so on.
        #[serde(default)]
        pub more_targets: Vec<String>,
        /// The face of a cube or the layer of an array. `None` leaves the choice to `gl_Layer`.
        pub layer: Option<u32>,
        /// Done first, then `copy`, and then the draw itself.
        pub clear: Option<Clear>,
        pub copy: Option<Blit>,
        #[serde(default = "no_text")]
        pub vertex: Source = no_text(),
        pub tess_control: Option<Source>,
        pub tess_evaluation: Option<Source>,
        pub geometry: Option<Source>,
        #[serde(default = "no_text")]
        pub fragment: Source = no_text(),
        /// With this, it is a dispatch of `groups` work groups, and has no other stage.
        pub compute: Option<Source>,
        #[serde(default = "one_group")]
        pub groups: [u32; 3] = one_group(),
        #[serde(default)]
        pub wrappers: Wrappers,
        #[serde(default, deserialize_with = "super::read::entries")]
        pub attributes: Vec<Attribute>,
        pub indices: Option<Indices>,
        #[serde(default)]
        pub mode: Mode,
        #[serde(default)]
        pub first: i64,
        /// `None` is all that the data holds.
        pub count: Option<i64>,
        #[serde(default = "one")]
        pub instances: i64 = one(),
        pub transform_feedback: Option<TransformFeedback>,
        /// The entry of `cameras` that stands in for the preset's own camera.
        pub camera: Option<String>,
        #[serde(default)]
        pub model: Model,
        #[serde(default)]
        pub uniforms: BTreeMap<String, Uniform>,
        /// By the sampler's name.
        #[serde(default)]
        pub samplers: BTreeMap<String, Sampler>,
        /// The buffers that feed uniform and storage blocks, by the block's name.
        #[serde(default)]
        pub blocks: BTreeMap<String, BlockSource>,
        #[serde(default)]
        pub state: State,
        /// Rules that this draw breaks on purpose.
        #[serde(default)]
        pub allow: Vec<String>,
    }
}

with_defaults! {
    /// The arguments of one `glVertexAttribPointer` call and its companions.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Attribute {
        pub name: Option<String>,
        /// Wins over `name` where both are given.
        pub location: Option<u32>,
        pub buffer: String,
        /// In components.
        pub size: i64,
        #[serde(default, rename = "type")]
        pub component: Component,
        #[serde(default)]
        pub normalized: bool,
        #[serde(default)]
        pub integer: bool,
        /// In bytes; 0 is tightly packed.
        #[serde(default)]
        pub stride: i64,
        /// In bytes.
        #[serde(default)]
        pub offset: i64,
        #[serde(default)]
        pub divisor: u32,
        #[serde(default)]
        pub column: u32,
        #[serde(default = "yes")]
        pub enabled: bool = yes(),
        /// What the input reads while disabled.
        #[serde(default)]
        pub constant: Rgba,
    }
}

impl Draw {
    /// What its colour outputs go to, by location. `None` is the picture.
    pub fn targets(&self) -> impl Iterator<Item = Option<&str>> {
        [self.target.as_deref()].into_iter().chain(self.more_targets.iter().map(|name| Some(name.as_str())))
    }

    /// Whether it is only a clear or a copy.
    pub fn has_no_shaders(&self) -> bool {
        (self.clear.is_some() || self.copy.is_some())
            && self.compute.is_none()
            && [&self.vertex, &self.fragment].into_iter().all(Source::is_blank)
    }

    /// The names of the buffers that the draw takes vertices or indices from, where `counts` picks the attributes.
    pub fn buffers(&self, counts: fn(&Attribute) -> bool) -> impl Iterator<Item = &String> {
        let arrays = self.attributes.iter().filter(move |a| counts(a)).map(|attribute| &attribute.buffer);
        arrays.chain(self.indices.as_ref().map(|indices| &indices.buffer))
    }
}

impl Attribute {
    /// What to call this attribute in a table or a message.
    pub fn label(&self) -> String {
        let input = match (&self.name, self.location) {
            (_, Some(location)) => format!("location {location}"),
            (Some(name), None) => name.clone(),
            (None, None) => "(no input)".to_owned(),
        };
        match self.column {
            0 => input,
            column => format!("{input}[{column}]"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Indices {
    pub buffer: String,
    #[serde(default, rename = "type")]
    pub index_type: IndexType,
    /// In bytes.
    #[serde(default)]
    pub offset: i64,
    /// Whether the type's largest value starts a new primitive.
    #[serde(default)]
    pub restart: bool,
    /// Added to every index.
    #[serde(default)]
    pub base_vertex: i64,
}

/// What is cleared before a draw, in its targets and within its scissor. Whatever is `None` stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clear {
    pub color: Option<Rgba>,
    pub depth: Option<Real>,
    pub stencil: Option<u32>,
}

impl Clear {
    pub fn all(color: Rgba, depth: Real) -> Self {
        Self { color: Some(color), depth: Some(depth), stencil: Some(0) }
    }
}

with_defaults! {
    /// A `glBlitFramebuffer` from the whole of another target to a draw's viewport.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Blit {
        /// `None` is the picture.
        pub from: Option<String>,
        pub layer: u32,
        pub color: bool = true,
        pub depth: bool,
        pub stencil: bool,
        pub filter: MagFilter = MagFilter::Nearest,
    }
}

/// Outputs that go into buffers: interleaved in one, or each in its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TransformFeedback {
    pub outputs: Vec<String>,
    pub buffers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockSource {
    pub buffer: String,
    /// In bytes.
    #[serde(default)]
    pub offset: i64,
}

with_defaults! {
    /// Scale, turn about X, Y and Z by `rotate + spin × time` degrees, then move.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Model {
        pub scale: [Real; 3] = reals([1.0; 3]),
        pub rotate: [Real; 3],
        pub spin: [Real; 3],
        pub translate: [Real; 3],
    }
}

/// Where a uniform's value comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Uniform {
    /// Converted to the declared type; matrices go column by column.
    Value(Vec<Real>),
    Time,
    Frame,
    Resolution,
    Mouse,
    VertexCount,
    Model,
    View,
    Projection,
    ModelView,
    ViewProjection,
    ModelViewProjection,
    NormalMatrix,
    /// Seconds since the frame before.
    Delta,
    /// Frames a second.
    FrameRate,
    /// The year, the month from 0, the day from 1, and the seconds since midnight.
    Date,
    /// From 0 to 1.
    MouseShare,
    /// From -1 to 1.
    MouseClip,
    /// Shadertoy's: the pixel that it was last dragged to, and the one where that drag began.
    MouseDrag,
    /// The width over the height, and 1.
    Aspect,
    /// Where the camera is.
    Eye,
    InverseView,
    InverseProjection,
    /// A texture, or what has been drawn into a target so far in this frame.
    Texture(String),
    /// A target as the frame before left it.
    Previous(String),
    /// The picture of the frame before.
    Backbuffer,
    /// A target's depth.
    Depth(String),
    /// The width and height of a texture or a target, and 1.
    SizeOf(String),
    /// An entry of the preset's `values`.
    Shared(String),
    /// A source such as `ViewProjection`, for an entry of `cameras`.
    Camera(String, Box<Uniform>),
}

impl Source {
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }
}

fn no_text() -> Source {
    Source::Text(Text::default())
}

fn one_group() -> [u32; 3] {
    [1; 3]
}

fn one() -> i64 {
    1
}
