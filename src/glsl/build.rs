//! What goes to the driver's compiler, and what comes back, as plain data.

use serde::{Deserialize, Serialize};

use super::{Prepared, Primitive, Type, include, size};
use crate::preset::{FieldPath, Stage, Text};

/// The stages of one program, in pipeline order, each with all that it includes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources(pub Vec<(Stage, Text)>);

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
        self.0.iter().try_for_each(|(stage, text)| {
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
        self.0.iter().find(|(other, _)| *other == stage).map(|(_, text)| text)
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
    /// Its initializer, or zeros. For a sampler, its texture unit.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SamplerKind {
    /// `sampler2D`
    Flat,
    Cube,
    /// `sampler2DShadow`
    Shadow,
    /// One that no texture here can feed, such as `sampler3D`.
    Other,
}

impl Interface {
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
