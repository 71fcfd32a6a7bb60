//! What an import could not find out about a program. No finding may rest on it.

use serde::Deserialize;

use super::Preset;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unknown {
    pub affects: Aspect,
    /// A sentence, with names and code in backticks.
    pub what: String,
}

/// The parts of a picture, each of which builds on those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Aspect {
    /// The text that reaches the compiler.
    #[default]
    Shaders,
    /// Which shaders go together.
    Linking,
    /// The buffers' data, and the pointers to it.
    Vertices,
    /// A draw's mode and counts.
    Draw,
    /// Textures, targets and the fixed-function state.
    State,
    /// The uniforms' values, and how anything changes with time.
    Values,
}

impl Preset {
    /// The first aspect that is not known for certain.
    pub fn first_unknown(&self) -> Option<Aspect> {
        self.unknowns.iter().map(|unknown| unknown.affects).min()
    }

    /// Whether this aspect, and all that it builds on, is known.
    pub fn knows(&self, aspect: Aspect) -> bool {
        self.first_unknown().is_none_or(|unknown| unknown > aspect)
    }
}
