//! The shaders that some files hold, and which stage each is for.

use std::{cell::OnceCell, collections::HashMap, path::Path};

use super::code::Code;
use crate::{
    glsl::{include, mentions, tokens},
    import::{Import, ImportError, Input, input::stage_of_code},
    preset::{Field, FieldPath, FileKind, Source, Stage, Text, limits},
};

/// A stage, its extensions, and the words that head it in a file of several.
type Names = (Stage, &'static [&'static str], &'static [&'static str]);

const NAMES: [Names; 5] = [
    (Stage::Vertex, &["vert", "vs", "vsh", "vp"], &["vertex"]),
    (Stage::TessControl, &["tesc", "tcs"], &["tessellation_control"]),
    (Stage::TessEvaluation, &["tese", "tes"], &["tessellation_evaluation"]),
    (Stage::Geometry, &["geom", "gs", "gsh"], &["geometry"]),
    (Stage::Fragment, &["frag", "fs", "fsh", "fp"], &["fragment", "pixel", "ps"]),
];

/// The macros under which one text has a vertex and a fragment shader.
const SWITCHES: [[&str; 2]; 2] = [["VERTEX", "FRAGMENT"], ["VERTEX_SHADER", "FRAGMENT_SHADER"]];

#[derive(Clone)]
pub struct Shader {
    pub stage: Stage,
    /// The input that it is part of, and the line there on which it starts.
    pub input: Input,
    pub first_line: u32,
    pub source: Source,
    pub code: Code,
    /// The macro that picks this stage out of a text that holds two.
    pub switch: Option<&'static str>,
    /// For `line_of`.
    pub lines: OnceCell<HashMap<String, u32>>,
}

impl Shader {
    /// A whole file stays a file, so that it is reloaded when another editor writes it.
    pub fn new(input: &Input, part: Part<'_>, import: &mut Import) -> Result<Self, ImportError> {
        let (size, most) = (part.text.len() as u64, limits::SHADER_BYTES);
        if size > most {
            let cause = format!("the shader has {size} bytes, and the limit is {most}");
            return Err(ImportError::OverLimit { file: input.label.clone(), cause });
        }
        let name = input.path.as_deref().and_then(|path| import.path_to(path));
        let is_whole = part.text.len() == input.text.len();
        let source = match name {
            Some(name) if is_whole && FileKind::Shader.fits(&name) => Source::File(name),
            // A file's includes start from its own folder.
            Some(name) if !include::named(part.text, "").is_empty() => {
                Source::Shared(import.preset.share_beside(&name, Source::Text(part.text.into())))
            }
            _ => Source::Text(part.text.into()),
        };
        import.read_shader_files(&source);
        let text = include::expand(&import.preset, &source).unwrap_or_else(|_| part.text.into());
        let named = input.path.as_deref().filter(|_| is_whole).and_then(stage_of_name);
        let stage = part.stage.or(named).unwrap_or_else(|| stage_of_code(&text));
        Ok(Self {
            stage,
            input: input.clone(),
            first_line: part.first_line,
            source,
            code: Code::new(text, stage),
            switch: None,
            lines: OnceCell::new(),
        })
    }

    /// Text that is written here, and not by the user.
    pub fn made_for(other: &Self, stage: Stage, text: String) -> Self {
        let text = Text::from(text);
        let (source, code) = (Source::Text(text.clone()), Code::new(text, stage));
        Self {
            stage,
            input: other.input.clone(),
            first_line: 0,
            source,
            code,
            switch: None,
            lines: OnceCell::new(),
        }
    }

    /// Itself, or the two stages that it keeps apart with `#ifdef VERTEX` and the like.
    fn switched(mut self, import: &mut Import) -> Vec<Self> {
        let code = self.code.clone();
        let has_both = |names: &[&str; 2]| code.uses_undeclared(names[0]) && code.mentions_again("main");
        let Some([vertex, fragment]) = SWITCHES.into_iter().find(has_both) else { return vec![self] };
        self.share("main.glsl", import);
        let what = format!("`#define {vertex}` and `#define {fragment}`, one for each stage");
        import.added(&self.input, None, what);
        let shader_of = |(stage, name): (Stage, &'static str)| Self {
            stage,
            code: code.defining(name, stage),
            switch: Some(name),
            ..self.clone()
        };
        [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(shader_of).into()
    }

    /// Makes text an entry of `shaders`, for several draws to use, and gives the name that includes it.
    pub fn share(&mut self, stem: &str, import: &mut Import) -> String {
        match self.source.clone() {
            Source::File(name) | Source::Shared(name) => name,
            text @ Source::Text(_) => {
                let name = import.preset.share_beside(stem, text);
                self.source = Source::Shared(name.clone());
                self.note_origin(FieldPath::default().field(Field::SHADERS).key(&name), import);
                name
            }
        }
    }

    pub fn note_origin(&self, at: FieldPath, import: &mut Import) {
        if self.first_line > 0 {
            import.came_from(at, &self.input, self.first_line);
        }
    }

    /// The user's first line that has this word.
    pub fn line_of(&self, word: &str) -> Option<u32> {
        let lines = self.lines.get_or_init(|| {
            let mut lines = HashMap::new();
            for token in tokens(&self.input.text).filter(|token| (1..=token.line).contains(&self.first_line))
            {
                lines.entry(token.text.to_owned()).or_insert(token.line);
            }
            lines
        });
        lines.get(word).copied()
    }

    /// The comment after a uniform's declaration, where glslViewer and glslCanvas take a file or a size.
    pub fn comment_on(&self, uniform: &str) -> Option<&str> {
        let mut lines = self.code.text.lines().filter_map(|line| line.split_once("//"));
        let declares = |code: &str| code.contains("uniform") && mentions(code, uniform);
        lines.find(|(code, _)| declares(code))?.1.split_whitespace().next()
    }
}

/// One shader's stretch of an input.
pub struct Part<'a> {
    stage: Option<Stage>,
    first_line: u32,
    text: &'a str,
}

impl<'a> Part<'a> {
    pub fn whole(input: &'a Input, stage: Option<Stage>) -> Self {
        Self { stage, first_line: 1, text: &input.text }
    }
}

/// In pipeline order. A lone shader brings along the other stages that have its name.
pub fn shaders(inputs: &[Input], import: &mut Import) -> Result<Vec<Shader>, ImportError> {
    let mut shaders = Vec::new();
    for input in inputs {
        let parts = split(input);
        if parts.is_empty() {
            return Err(input.error(None, "there is no code in it"));
        }
        if parts.len() > Stage::DRAWING.len() {
            return Err(input.error(
                parts[Stage::DRAWING.len()].first_line,
                "it holds more shaders than one program has",
            ));
        }
        for part in parts {
            shaders.extend(Shader::new(input, part, import)?.switched(import));
        }
    }
    if let [only] = &shaders[..] {
        for input in siblings(only) {
            import.added(&inputs[0], None, format!("`{}`, which lies beside it", input.file_name()));
            shaders.push(Shader::new(&input, Part::whole(&input, None), import)?);
        }
    }
    shaders.sort_by_key(|shader| Stage::DRAWING.iter().position(|&stage| stage == shader.stage));
    Ok(shaders)
}

/// A fragment shader that takes nothing from a vertex shader needs none.
fn siblings(shader: &Shader) -> Vec<Input> {
    let is_needy = shader.stage != Stage::Fragment || shader.code.has_inputs();
    let Some(path) = shader.input.path.as_deref().filter(|_| is_needy) else { return Vec::new() };
    let (name, stage_of) =
        (shader.input.file_name(), |stage| NAMES.iter().find(|(named, ..)| *named == stage));
    let words =
        |(_, extensions, headings): &Names| extensions.iter().chain(*headings).copied().collect::<Vec<_>>();
    // The last word of the name that says its stage is swapped, as in `water.vert` and `vertex.glsl`.
    let stage_words = stage_of(shader.stage).map(words).unwrap_or_default();
    let Some(word) = name.split(['.', '_', '-']).rfind(|word| stage_words.contains(word)) else {
        return Vec::new();
    };
    let start = word.as_ptr().addr() - name.as_ptr().addr();
    let sibling = |other: &str| {
        Input::read(&path.with_file_name([&name[..start], other, &name[start + word.len()..]].concat())).ok()
    };
    let others = NAMES.iter().filter(|(stage, ..)| *stage != shader.stage);
    others.filter_map(|names| words(names).into_iter().find_map(sibling)).collect()
}

/// At headings such as `[Pixel_Shader]` and `#shader vertex`, and at a `#version` that follows a `main`.
fn split(input: &Input) -> Vec<Part<'_>> {
    let text: &str = &input.text;
    let mut parts = Vec::new();
    let (mut part, mut has_main) = (Part::whole(input, None), false);
    let mut close = |part: Part<'_>, end: usize| {
        let start = text.len() - part.text.len();
        let section = &text[start..end.max(start)];
        if tokens(section).any(|token| token.is_code()) {
            parts.push(Part { text: section, stage: part.stage, first_line: part.first_line });
        }
    };
    let mut line_start = 0;
    for token in tokens(text) {
        let is_first = token.is_code() && text[line_start..token.start].trim_start().is_empty();
        if is_first {
            let line = text[token.start..].split_inclusive('\n').next().unwrap_or_default();
            let next = match heading(line) {
                Some(stage) => Some((Some(stage), token.line + 1, token.start + line.len())),
                None => (has_main && token.directive() == Some("version")).then_some((
                    None,
                    token.line,
                    token.start,
                )),
            };
            if let Some((stage, first_line, start)) = next {
                close(
                    std::mem::replace(&mut part, Part { stage, first_line, text: &text[start..] }),
                    token.start,
                );
                has_main = false;
            }
        }
        has_main |= token.text == "main";
        if token.text == "\n" {
            line_start = token.start + 1;
        }
    }
    close(part, text.len());
    parts
}

fn heading(line: &str) -> Option<Stage> {
    let line = line.trim().to_lowercase();
    let bracketed = line.strip_prefix('[').and_then(|rest| rest.strip_suffix("_shader]"));
    let word = bracketed.or(line.strip_prefix("#shader ")).or(line.strip_prefix("#type "))?.trim();
    NAMES.iter().find(|(.., words)| words.contains(&word)).map(|(stage, ..)| *stage)
}

/// By its extension, or by the one before that as in `water.vert.glsl`.
fn stage_of_name(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let stage =
        |word| NAMES.iter().find(|(_, extensions, _)| extensions.contains(&word)).map(|(stage, ..)| *stage);
    name.split('.').skip(1).filter_map(stage).last()
}
