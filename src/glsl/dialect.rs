//! Which GLSL a source is written in, and which a driver takes.

use std::{collections::HashSet, fmt};

use super::{Token, token::arguments, tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub version: u32,
    pub es: bool,
}

impl Dialect {
    pub const WEBGL_1: Self = Self { version: 100, es: true };

    /// Source with no `#version` is WebGL 1. `None` where the line names no real version.
    pub fn of(source: &str) -> Option<Self> {
        Self::from_tokens(&tokens(source).collect::<Vec<_>>())
    }

    pub(super) fn from_tokens(tokens: &[Token<'_>]) -> Option<Self> {
        let Some(at) = tokens.iter().position(|token| token.directive() == Some("version")) else {
            return Some(Self::WEBGL_1);
        };
        let arguments = arguments(&tokens[at..]);
        let (number, profile) = arguments.split_first()?;
        let version = number.parse().ok()?;
        let es = match (version, profile) {
            (100, []) | (300 | 310 | 320, ["es"]) => true,
            (110 | 120 | 130 | 140, []) => false,
            (150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, [] | ["core" | "compatibility"]) => false,
            _ => return None,
        };
        Some(Self { version, es })
    }

    pub fn directive(self) -> String {
        let profile = match (self.es, self.version) {
            (true, 300..) => " es",
            (false, 150..) => " core",
            _ => "",
        };
        format!("#version {}{profile}", self.version)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = if self.es { "GLSL ES" } else { "GLSL" };
        write!(f, "{family} {}.{:02}", self.version / 100, self.version % 100)
    }
}

/// What a driver's compiler takes.
#[derive(Clone, Debug, Default)]
pub struct Support {
    /// The newest desktop version, such as 450.
    pub desktop: u32,
    pub extensions: HashSet<String>,
}

impl Support {
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    pub fn takes_es(&self, version: u32) -> bool {
        // macOS has the ES 2 extension for its calls, but compiles no ES dependably.
        self.has("GL_ARB_ES3_compatibility")
            && match version {
                310 => self.has("GL_ARB_ES3_1_compatibility"),
                320 => self.has("GL_ARB_ES3_2_compatibility"),
                _ => true,
            }
    }
}
