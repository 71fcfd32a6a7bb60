//! A preset at work: its history, and the files that it came from and goes back to.

mod history;
mod includes;
pub mod lessons;
pub mod recovery;
mod reload;
mod save;
mod shader_file;
mod text_file;

use std::{
    collections::BTreeMap,
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::preset::{self, FieldPath, Outline, Preset, Source, Text, limits};
use history::History;
pub use reload::{Change, Part};
pub use save::{Embedding, OnConflict, SaveError};
use text_file::TextFile;
pub use text_file::write_atomically;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}:{}: {}", path.display(), error.line, error.cause)]
    Malformed { path: PathBuf, error: preset::ReadError },
}

/// What was last read or written. Saving patches it, and compares it with the disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Baseline {
    /// `None` for work that has no file yet, such as a lesson.
    path: Option<PathBuf>,
    file: TextFile,
    shader_files: BTreeMap<String, TextFile>,
}

pub struct Document {
    history: History,
    baseline: Baseline,
    /// The preset that the baseline holds.
    saved: Preset,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let unreadable = |cause| OpenError::Unreadable { path: path.to_owned(), cause };
        let file = TextFile::read(path, limits::FILE_BYTES).map_err(unreadable)?;
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let folder = folder_of(&absolute);
        Self::load(Some(absolute.clone()), file, |name| shader_file::read(folder, name))
            .map_err(|error| OpenError::Malformed { path: path.to_owned(), error })
    }

    /// Work that has no file yet, and so no shader files either.
    pub fn untitled(preset: &Preset) -> Self {
        let file = TextFile::from(preset::write(preset).as_str());
        Self::new(preset.clone(), Baseline { file, ..Baseline::default() })
    }

    fn load(
        path: Option<PathBuf>,
        file: TextFile,
        read_shader: impl Fn(&str) -> Result<TextFile, String>,
    ) -> Result<Self, preset::ReadError> {
        let preset = preset::read(&file.text)?;
        let mut document = Self::new(preset, Baseline { path, file, shader_files: BTreeMap::new() });
        document.read_new_files_with(read_shader);
        Ok(document)
    }

    fn new(preset: Preset, baseline: Baseline) -> Self {
        Self { history: History::new(preset.clone()), baseline, saved: preset }
    }

    pub fn preset(&self) -> &Preset {
        self.history.present()
    }

    pub fn path(&self) -> Option<&Path> {
        self.baseline.path.as_deref()
    }

    /// The title, or else the file's name.
    pub fn name(&self) -> String {
        match (self.preset().title.trim(), self.path().and_then(Path::file_name)) {
            ("", Some(file)) => file.to_string_lossy().into_owned(),
            ("", None) => "Untitled".to_owned(),
            (title, _) => title.to_owned(),
        }
    }

    pub fn is_edited(&self) -> bool {
        // Looking round a lesson is not work that could be lost.
        let is_only_looked_at = || {
            self.path().is_none()
                && Preset { camera: self.saved.camera, ..self.preset().clone() } == self.saved
        };
        *self.preset() != self.saved && !is_only_looked_at()
    }

    /// Makes `preset` the present, as a new undo step.
    pub fn edit(&mut self, preset: Preset) {
        self.history.push(preset);
        self.read_new_files();
    }

    /// Makes `preset` the present, as more of the last undo step.
    pub fn amend(&mut self, preset: Preset) {
        self.history.amend(preset);
        self.read_new_files();
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.read_new_files();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.read_new_files();
    }

    /// Says where fields stand in the files as they were last opened or saved.
    pub fn locator<'a>(&'a self) -> impl Fn(&FieldPath, Option<u32>) -> Location<'a> {
        let text: &Text = &self.baseline.file.text;
        let outline = std::cell::LazyCell::new(|| Outline::of(text));
        move |at, line| {
            let mut at = at.clone();
            if let (Some(name), Some(line)) = (at.included(), line) {
                let file = self.saved.files.get_key_value(name).filter(|_| !self.saved.has_embedded(name));
                if let Some((name, Ok(glsl))) = file {
                    return Location::new(Some(name), glsl, preset::line_span(glsl, line));
                }
                at = FieldPath::default().field("shaders").key(name);
            } else if let (Some((draw, stage)), Some(line)) = (at.shader(), line) {
                let source = self.saved.draws[draw].source(stage).map(|source| self.saved.follow(source));
                if let Some((Source::File(name), Ok(glsl))) =
                    source.map(|source| (source, self.saved.glsl(source)))
                {
                    return Location::new(Some(name), glsl, preset::line_span(glsl, line));
                }
                at = self.saved.source_path(draw, stage);
            }
            Location::new(None, text, outline.as_ref().map_or(0..0, |outline| outline.span(text, &at, line)))
        }
    }
}

/// A place in a preset's file, or in one of its shader files.
pub struct Location<'a> {
    /// As the preset names it; `None` is the preset's own file.
    pub shader_file: Option<&'a str>,
    /// 1-based.
    pub line: usize,
    /// That line, and the bytes of it that are meant.
    pub text: &'a str,
    pub columns: Range<usize>,
}

impl<'a> Location<'a> {
    fn new(shader_file: Option<&'a str>, whole: &'a str, span: Range<usize>) -> Self {
        let start = whole[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let text = whole[start..].split('\n').next().unwrap_or_default();
        let line = whole[..start].bytes().filter(|&byte| byte == b'\n').count() + 1;
        Self { shader_file, line, text, columns: span.start - start..text.len().min(span.end - start) }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
