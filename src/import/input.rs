//! One file or one piece of pasted text, and which importer it is for.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use super::{ImportError, paste, shaders};
use crate::{
    document::TextFile,
    glsl::{Token, TokenKind, mentions, tokens},
    preset::{Stage, Text, limits},
};

pub const UNKNOWN: &str = "it is not a preset, a shader, a mesh, a table of numbers or a tutorial's source";

/// Of several inputs, the one whose kind comes first here leads the import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Preset,
    /// A tutorial's source.
    Program,
    Mesh,
    Table,
    /// GLSL, or a playground's export of it.
    Shader,
    Image,
    Unknown,
}

const EXTENSIONS: [(Kind, &str); 6] = [
    (Kind::Preset, "ron"),
    (Kind::Program, "html htm js mjs ts c cc cpp cxx h hpp py rs java cs"),
    (Kind::Mesh, "obj ply stl gltf glb"),
    (Kind::Table, "csv tsv"),
    (Kind::Shader, "vert geom frag tesc tese tcs tes comp glsl vs gs fs vsh gsh fsh vp fp"),
    (Kind::Image, "png jpg jpeg bmp tga gif webp hdr dds"),
];

/// Files that people are likely to bring and that are not read, and what to make of them.
const OTHER_FORMATS: [(&str, &str); 2] = [
    ("tif tiff exr ktx ktx2 heic avif psd", "save it as a PNG or a JPEG"),
    ("fbx dae blend 3ds 3mf usd usdz step stp", "export it as glTF, OBJ, PLY or STL"),
];

/// Words that a program around OpenGL calls has, and no shader does.
const CALLS: [&str; 5] = ["bufferdata", "attribpointer", "drawarrays", "drawelements", "drawbufferinfo"];

fn ends_in(path: &Path, list: &str) -> bool {
    path.extension()
        .is_some_and(|extension| list.split(' ').any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Guesses the stage of a shader whose name does not say.
pub fn stage_of_code(glsl: &str) -> Stage {
    match () {
        () if mentions(glsl, "EmitVertex") => Stage::Geometry,
        () if mentions(glsl, "gl_TessCoord") => Stage::TessEvaluation,
        () if mentions(glsl, "gl_TessLevelOuter") => Stage::TessControl,
        () if mentions(glsl, "gl_Position") || mentions(glsl, "attribute") => Stage::Vertex,
        () => Stage::Fragment,
    }
}

impl Kind {
    pub fn of_name(path: &Path) -> Option<Self> {
        EXTENSIONS.iter().find(|(_, list)| ends_in(path, list)).map(|(kind, _)| *kind)
    }

    /// Every extension that can be imported, for a file dialog's filter.
    pub fn extensions() -> Vec<&'static str> {
        EXTENSIONS.iter().flat_map(|(_, list)| list.split(' ')).chain(["json", "txt"]).collect()
    }

    pub fn of_text(text: &str) -> Self {
        let code = || tokens(text).filter(Token::is_code);
        let start: Vec<&str> = code().filter(|token| !token.in_directive).take(4).map(|t| t.text).collect();
        let is_call = |token: Token<'_>| {
            token.kind == TokenKind::Word && {
                let word = token.text.replace('_', "").to_lowercase();
                CALLS.iter().any(|call| word.contains(call))
            }
        };
        match start[..] {
            ["Preset", "(", ..] | ["(", "format", ":", ..] => Self::Preset,
            _ if shaders::is_export(text) => Self::Shader,
            ["<", ..] => Self::Program,
            _ if code().any(is_call) => Self::Program,
            _ if shaders::is_glsl(text) => Self::Shader,
            _ if code().filter(|token| token.kind == TokenKind::Number).nth(1).is_some() => Self::Table,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub kind: Kind,
    /// `None` for pasted text.
    pub path: Option<PathBuf>,
    /// What messages call it.
    pub label: String,
    /// The content, with `\n` line ends. A mesh or an image is not read here, and has none.
    pub text: Text,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        let (named, label) = (Kind::of_name(path), path.display().to_string());
        if let Some((_, advice)) = OTHER_FORMATS.iter().find(|(list, _)| ends_in(path, list)) {
            let cause = format!("Vertexlab does not read this format; {advice}");
            return Err(ImportError::new(&label, None, cause));
        }
        let text = match named {
            Some(Kind::Mesh | Kind::Image) => fs::metadata(path).map(|_| Text::default()),
            _ => TextFile::read(path, limits::FILE_BYTES).map(|file| file.text),
        };
        let text = text.map_err(|error| ImportError::new(&label, None, error))?;
        let kind = named.unwrap_or_else(|| Kind::of_text(&text));
        Ok(Self { kind, path: Some(path.to_owned()), label, text })
    }

    pub fn pasted(text: &str) -> Result<Self, ImportError> {
        let label = "pasted text".to_owned();
        let text = paste::normalized(text).map_err(|error| ImportError::new(&label, None, error))?;
        Ok(Self { kind: Kind::of_text(&text), path: None, label, text })
    }

    pub fn error(&self, line: impl Into<Option<u32>>, cause: impl fmt::Display) -> ImportError {
        ImportError::new(&self.label, line.into(), cause)
    }

    /// Text that stands in a string of this input, and whose lines are counted by themselves.
    pub fn part(&self, name: &str, text: &str) -> Self {
        Self {
            path: None,
            label: format!("{} ({name})", self.label),
            text: TextFile::from(text).text,
            ..*self
        }
    }

    pub fn file_name(&self) -> String {
        Path::new(&self.label).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's name without its folder and its extension.
    pub fn title(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or("Pasted".to_owned(), |stem| stem.to_string_lossy().into_owned())
    }
}
