//! What goes to the driver's compiler, and what comes back, as plain data.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Block, Prepared, Primitive, Scalar, Type, include, size};
use crate::preset::{Component, FieldPath, Format, Mode, Stage, Text, TextureShape};

/// All that goes into one program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources {
    /// In pipeline order, each with all that it includes.
    pub stages: Vec<(Stage, Text)>,
    /// The outputs that transform feedback records, and whether each has a buffer of its own.
    pub recorded: Vec<String>,
    pub is_separate: bool,
}

impl FromIterator<(Stage, Text)> for Sources {
    fn from_iter<I: IntoIterator<Item = (Stage, Text)>>(stages: I) -> Self {
        Self { stages: stages.into_iter().collect(), ..Self::default() }
    }
}

impl Sources {
    /// For a line of a stage's text here: the included file that it came from, or `None` for the
    /// shader itself, and the line there.
    pub fn origin(&self, stage: Stage, line: u32) -> (Option<&str>, u32) {
        self.get(stage).map_or((None, line), |text| include::SourceMap::new(text).origin_of_line(line))
    }

    /// The field and the line that the user knows a line of a stage's text here by.
    pub fn place(&self, draw: usize, stage: Stage, line: Option<u32>) -> (FieldPath, Option<u32>) {
        let (file, line) = line.map(|line| self.origin(stage, line)).unzip();
        (FieldPath::stage(draw, stage).including(file.flatten()), line)
    }

    /// The files that a stage includes, in order.
    pub fn included(&self, stage: Stage) -> Vec<&str> {
        self.get(stage).map_or(Vec::new(), |text| include::files(text))
    }

    /// Refuses a stage that is too large to hand to a compiler.
    pub fn check_size(&self) -> Result<(), Message> {
        self.stages.iter().try_for_each(|(stage, text)| {
            let refusal = |(line, text)| Message {
                severity: Severity::Error,
                stage: Some(*stage),
                line: Some(line),
                text,
            };
            size::check(text).map(drop).map_err(refusal)
        })
    }

    /// The last stage before the rasterizer, if that makes vertices of its own.
    pub fn emitter(&self) -> Option<Stage> {
        [Stage::Geometry, Stage::TessEvaluation].into_iter().find(|&stage| self.get(stage).is_some())
    }

    pub fn get(&self, stage: Stage) -> Option<&Text> {
        self.stages.iter().find(|(other, _)| *other == stage).map(|(_, text)| text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    /// `None` for the linker, which speaks of the whole program.
    pub stage: Option<Stage>,
    /// 1-based, in the stage's text in [`Sources`], which knows its origin.
    pub line: Option<u32>,
    pub text: String,
}

impl Message {
    /// The field that it is about, and the line there.
    pub fn place(&self, draw: usize, sources: &Sources) -> (FieldPath, Option<u32>) {
        self.stage.map_or((FieldPath::draw(draw), None), |stage| sources.place(draw, stage, self.line))
    }
}

/// One attempt to compile and link.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Build {
    pub sources: Sources,
    pub messages: Vec<Message>,
    /// The driver's logs, untouched.
    pub raw_log: String,
    /// `None` if compiling or linking failed.
    pub interface: Option<Interface>,
    /// Why the driver gave no answer at all, as a sentence.
    pub abandoned: Option<String>,
}

impl Build {
    /// Takes in what the compiler said of a stage.
    pub fn hear(&mut self, stage: &Prepared, log: &str, compiled: bool) {
        self.keep_raw(&format!("{} shader", stage.stage.field()), log);
        self.messages.extend(stage.messages(log, compiled));
    }

    pub fn keep_raw(&mut self, title: &str, log: &str) {
        if !log.trim().is_empty() {
            self.raw_log += &format!("{title}:\n{}\n", log.trim_end());
        }
    }
}

/// What a linked program takes, as the driver reports it, in source order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    pub inputs: Vec<Input>,
    /// One for each element of an array and each member of a struct.
    pub uniforms: Vec<ActiveUniform>,
    pub blocks: Vec<Block>,
    /// The size of a compute shader's work group.
    pub group_size: Option<[u32; 3]>,
    /// What a geometry shader emits.
    pub geometry_output: Option<Primitive>,
    /// What tessellation makes.
    pub tessellated: Option<Primitive>,
    pub geometry_input: Option<Primitive>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub glsl_type: Type,
    pub location: u32,
    /// How many locations it takes: one for each column of a matrix and element of an array.
    pub columns: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveUniform {
    /// OpenGL's name, such as `lights[0].color` or `weights[2]`.
    pub name: String,
    pub glsl_type: Type,
    /// Its initializer, or zeros. For a sampler or an image, its unit.
    pub initial: Vec<f64>,
    pub sampler: Option<SamplerKind>,
    pub member: Option<Member>,
}

/// Where in a uniform block a uniform lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub block: usize,
    pub block_name: String,
    pub block_bytes: usize,
    pub offset: usize,
    /// In bytes: from one column to the next, and from one row to the next.
    pub strides: [usize; 2],
}

/// The type of a sampler or an image.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SamplerKind {
    /// With no layers. `None` for one that no texture here has, such as that of `sampler1D`.
    pub shape: Option<TextureShape>,
    /// What it reads: `Float`, `Int` or `Uint`.
    pub scalar: Scalar,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Access {
    Sample,
    /// A shadow sampler.
    Compare,
    /// An image that the shader only reads, and one that it writes.
    Load,
    Store,
}

impl SamplerKind {
    /// `sampler2D`
    pub const FLAT: Self =
        Self { shape: Some(TextureShape::Flat), scalar: Scalar::Float, access: Access::Sample };
    pub const SHADOW: Self = Self { access: Access::Compare, ..Self::FLAT };
    pub const CUBE: Self = Self { shape: Some(TextureShape::Cube), ..Self::FLAT };

    /// The plain sampler for a texture.
    pub fn of(shape: TextureShape, format: Format) -> Self {
        let shape = match shape {
            TextureShape::Array(_) => TextureShape::Array(0),
            TextureShape::Volume(_) => TextureShape::Volume(0),
            other => other,
        };
        let scalar = match format.layout().1 {
            _ if !format.is_integer() => Scalar::Float,
            Component::I8 | Component::I16 | Component::I32 => Scalar::Int,
            _ => Scalar::Uint,
        };
        Self { shape: Some(shape), scalar, access: Access::Sample }
    }

    pub fn is_image(self) -> bool {
        matches!(self.access, Access::Load | Access::Store)
    }

    /// Whether it can read a texture of that shape and format.
    pub fn takes(self, shape: TextureShape, format: Format) -> bool {
        let suits_access = match self.access {
            Access::Sample => true,
            Access::Compare => format == Format::Depth,
            Access::Load | Access::Store => format.image_layout().is_some(),
        };
        suits_access && Self { access: self.access, ..Self::of(shape, format) } == self
    }
}

/// As GLSL spells it.
impl fmt::Display for SamplerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.scalar {
            Scalar::Int => "i",
            Scalar::Uint => "u",
            _ => "",
        };
        let noun = if self.is_image() { "image" } else { "sampler" };
        let shadow = if self.access == Access::Compare { "Shadow" } else { "" };
        write!(f, "{letter}{noun}{}{shadow}", self.shape.map_or("", TextureShape::suffix))
    }
}

impl Interface {
    /// What reaches the rasterizer, and transform feedback, in a draw of that mode.
    pub fn rasterized(&self, mode: Mode) -> Primitive {
        self.geometry_output.or(self.tessellated).unwrap_or(Primitive::of(mode))
    }

    /// The input, and the column of it, that a location feeds.
    pub fn input_at(&self, location: u32) -> Option<(&Input, u32)> {
        self.inputs.iter().find_map(|input| {
            location
                .checked_sub(input.location)
                .filter(|&column| column < input.columns)
                .map(|column| (input, column))
        })
    }
}

impl Input {
    /// `a_color`, or `a_model[2]` for a column of a matrix.
    pub fn column_name(&self, column: u32) -> String {
        if self.columns > 1 { format!("{}[{column}]", self.name) } else { self.name.clone() }
    }
}
