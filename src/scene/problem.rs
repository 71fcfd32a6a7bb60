//! Something wrong with a preset, and where.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{
    glsl::Severity,
    preset::{Aspect, Field, FieldPath, Preset},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProblemKind {
    /// Something that the driver's compiler or linker said.
    Shader,
    IllegalCall,
    PastTheEnd,
    OverLimit,
    /// A shader's loop that had to be stopped, so that there is no picture.
    EndlessLoop,
    /// The driver crashed, or was ended for its time or its memory, so that there is no picture.
    DriverStopped,
    /// Text in a buffer that cannot be stored.
    Unreadable,
    /// A buffer whose shape or file gives nothing.
    NoData,
    /// A texture whose image cannot be had.
    NoImage,
    /// A number that is stored as another.
    Rounded,
    /// An attribute and a shader input that do not go together.
    Input,
    NoEffect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub severity: Severity,
    /// The field to change.
    pub at: FieldPath,
    /// The 1-based line, in a field that holds text.
    pub line: Option<u32>,
    /// Names and code stand in backticks.
    pub message: String,
}

impl Problem {
    /// Whether the problem leaves no new picture.
    pub fn stops_picture(&self) -> bool {
        matches!(self.kind, ProblemKind::EndlessLoop | ProblemKind::DriverStopped)
    }

    /// Whether the problem rests on nothing that is unknown about an imported program.
    pub fn is_certain(&self, preset: &Preset) -> bool {
        let draw = self.at.index_in(Field::DRAWS).map(FieldPath::draw);
        let is_about = |field| draw.as_ref().is_some_and(|draw| self.at.starts_with(&draw.field(field)));
        let is_in = |list| self.at.index_in(list).is_some();
        let of_the_call = [Field::COUNT, Field::FIRST, Field::INSTANCES, Field::INDICES, Field::MODE];
        preset.knows(match self.kind {
            ProblemKind::OverLimit | ProblemKind::DriverStopped => return true,
            ProblemKind::Shader => Aspect::Linking,
            ProblemKind::EndlessLoop => Aspect::Values,
            _ if is_about(Field::UNIFORMS) => Aspect::Values,
            ProblemKind::PastTheEnd => Aspect::Draw,
            _ if is_in(Field::ATTRIBUTES) || is_in(Field::BUFFERS) => Aspect::Vertices,
            _ if of_the_call.into_iter().any(is_about) => Aspect::Draw,
            _ => Aspect::State,
        })
    }

    /// What keeps a draw from running.
    pub(super) fn skipped(kind: ProblemKind, at: FieldPath, why: impl Display) -> Self {
        Self::new(kind, at, format!("{why}. The draw is skipped."))
    }

    pub(super) fn illegal(at: FieldPath, why: impl Display) -> Self {
        Self::skipped(ProblemKind::IllegalCall, at, why)
    }

    pub fn new(kind: ProblemKind, at: FieldPath, message: impl Into<String>) -> Self {
        let severity = match kind {
            ProblemKind::Rounded | ProblemKind::Input | ProblemKind::NoEffect => Severity::Warning,
            _ => Severity::Error,
        };
        Self { kind, severity, at, line: None, message: message.into() }
    }
}
