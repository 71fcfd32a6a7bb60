//! A program's shaders in the dialect that the exported program takes.

use std::collections::HashSet;

use crate::{
    glsl::{
        self, Declaration, Dialect, Prepared, Scalar, Sources, Storage, Support, Token, TokenKind,
        declarations, es, mentions, tokens,
    },
    preset::Stage,
};

/// Built-ins that need GLSL 4.60. Few drivers lack 4.50, and many lack 4.60.
const ONLY_IN_460: [&str; 5] =
    ["gl_BaseVertex", "gl_BaseInstance", "gl_DrawID", "anyInvocation", "allInvocations"];

/// Why a program's shaders cannot be put into the language's dialect.
#[derive(Debug, thiserror::Error)]
pub enum ShaderError {
    #[error("{0}")]
    Dialect(String),
    #[error("WebGL 2 has no {} shaders", if .0.is_tessellation() { "tessellation" } else { "geometry" })]
    NoSuchStage(Stage),
    #[error("in the {} shader, {why}", stage.field())]
    NotInEs { stage: Stage, why: String },
}

pub struct Shaders {
    pub sources: Sources,
    prepared: Vec<Prepared>,
    is_lowered: bool,
}

impl Shaders {
    /// Translates the sources to OpenGL's core profile, or in GLSL ES 3.00 for WebGL.
    pub fn new(sources: &Sources, is_web: bool, draws_points: bool) -> Result<Self, ShaderError> {
        let anywhere = |word: &str| sources.stages.iter().any(|(_, text)| text.contains(word));
        let is_es = sources.stages.iter().all(|(_, text)| Dialect::of(text) == Some(es::DIALECT));
        let stays = is_web && is_es && (anywhere("gl_PointSize") || !draws_points) && !anywhere("#extension");
        let extensions =
            [(stays, "GL_ARB_ES3_compatibility"), (anywhere("2x16"), "GL_ARB_shading_language_packing")];
        let support = Support {
            desktop: if ONLY_IN_460.into_iter().any(anywhere) { 460 } else { 450 },
            extensions: extensions.iter().filter(|(has, _)| *has).map(|(_, name)| name.to_string()).collect(),
        };
        let prepared =
            glsl::prepare(sources, &support).map_err(|message| ShaderError::Dialect(message.text))?;
        if is_web && let Some(between) = prepared.get(1).filter(|shader| shader.stage != Stage::Fragment) {
            return Err(ShaderError::NoSuchStage(between.stage));
        }
        let mut texts: Vec<String> = prepared.iter().map(|shader| with_comments(shader, sources)).collect();
        let is_lowered = is_web && !stays;
        if let ([vertex, fragment], true) = (&texts[..], is_lowered) {
            let refusal = |(stage, why)| ShaderError::NotInEs { stage, why };
            texts = es::lower(vertex, fragment, draws_points).map_err(refusal)?.into();
        }
        if is_web {
            texts.iter_mut().for_each(|text| *text = es::without_stray_semicolons(text));
        }
        let stages = prepared.iter().zip(texts).map(|(shader, text)| (shader.stage, tidied(&text).into()));
        let mut exported = Sources { is_separate: sources.is_separate, ..stages.collect() };
        exported.recorded = recorded_names(sources, &exported);
        Ok(Self { sources: exported, prepared, is_lowered })
    }

    /// The type of number that the fragment shader writes to a location, if it has an output there.
    pub fn output_at(&self, location: u32) -> Option<Scalar> {
        let declared = declarations(self.sources.get(Stage::Fragment)?, Stage::Fragment);
        let is_there = |output: &&Declaration| {
            let first = output.location.unwrap_or(0);
            output.storage == Storage::Out
                && (first..first.saturating_add(output.locations())).contains(&location)
        };
        Some(declared.iter().find(is_there)?.glsl_type().map_or(Scalar::Float, |it| it.scalar))
    }

    /// What one of the user's inputs or uniforms is called in them.
    pub fn name(&self, name: &str) -> String {
        let renamed = self.prepared.iter().map(|shader| shader.driver_name(name)).max_by_key(String::len);
        let word = |word: &str| if self.is_lowered { user_word(&es::name(word)) } else { user_word(word) };
        tokens(renamed.as_deref().unwrap_or(name)).map(|token| word(token.text)).collect()
    }

    /// The desktop version that they need.
    pub fn version(&self) -> u32 {
        let dialects = self.sources.stages.iter().filter_map(|(_, text)| Dialect::of(text));
        dialects.map(|dialect| dialect.version).max().unwrap_or_default()
    }

    pub fn mention(&self, word: &str) -> bool {
        self.sources.stages.iter().any(|(_, text)| text.contains(word) && mentions(text, word))
    }
}

/// What the recorded outputs are called in the exported shaders, which may rename them but keep their order.
fn recorded_names(original: &Sources, exported: &Sources) -> Vec<String> {
    let stage = original.emitter().unwrap_or(Stage::Vertex);
    let names = |sources: &Sources| {
        let outputs = sources.get(stage).into_iter().flat_map(|text| glsl::outputs(text, stage));
        Vec::from_iter(outputs.map(|output| output.name).filter(|name| !name.starts_with("gl_")))
    };
    let renamed = |name: &String| {
        let pair = names(original).into_iter().zip(names(exported)).find(|(old, _)| old == name);
        pair.map_or(name.clone(), |(_, new)| new)
    };
    original.recorded.iter().map(renamed).collect()
}

/// Text that was prepared for a driver, with the source's own comments.
fn with_comments(prepared: &Prepared, sources: &Sources) -> String {
    let source = sources.get(prepared.stage).map_or("", |text| text);
    let (mut comments, mut files) =
        (tokens(source).filter(|token| token.kind == TokenKind::Comment), HashSet::new());
    let word = |token: Token<'_>| match token.kind {
        TokenKind::Comment => match comments.next().unwrap_or(token) {
            // Includes leave marks, which start with a noncharacter. Each file's first is worth keeping.
            mark if mark.text[2..].starts_with(|first| ('\u{fdd0}'..='\u{fdef}').contains(&first)) => {
                let file = sources.origin(prepared.stage, mark.line + 1).0.filter(|file| files.insert(*file));
                file.map_or(String::new(), |file| format!("// From {file}."))
            }
            comment => comment.text.to_owned(),
        },
        _ => token.text.to_owned(),
    };
    let text: String = tokens(&prepared.text).map(word).collect();
    // Preparing writes a `#version` line of its own, and leaves the source's blank.
    if source.starts_with("#version") { text.replacen("\n\n", "\n", 1) } else { text }
}

/// What to call a user's word that had to make way for one of the language's.
fn user_word(word: &str) -> String {
    let original = glsl::user_terms(word);
    if original == word { original } else { format!("my_{original}") }
}

/// A shader with names that a person would choose, and without the blank lines that taking lines out has left.
fn tidied(text: &str) -> String {
    let output = if mentions(text, "fragColor") { "my_fragColor" } else { "fragColor" };
    let word = |token: Token<'_>| match user_word(token.text) {
        word if word.starts_with("my_gl_Frag") => output.to_owned(),
        _ if token.kind == TokenKind::Comment => token.text.to_owned(),
        word => word,
    };
    let text: String = tokens(text).map(word).collect();
    let mut lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.join("\n") + "\n"
}
