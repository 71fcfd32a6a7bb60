//! A preset at work: its history, and the files that it came from and goes back to.

pub mod assets;
mod background_writer;
mod history;
mod includes;

mod named_file;
mod pack;
mod progress;
pub mod recovery;
mod reload;
mod replacement;
mod save;

mod text_file;
mod undecoded;
mod watcher;

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    lines,
    preset::{self, Field, FieldPath, LoadError, Outline, Preset, Source, StoredView, Text, limits},
};
pub(crate) use background_writer::BackgroundWriter;
pub use history::Checkpoint;
use history::History;
pub use pack::{Embedding, Packer};
pub use progress::{Progress, Status};
pub use reload::{Change, Part};
pub use replacement::{Replacement, write_atomically};
pub use save::{OnConflict, Receipt, SaveError, same_file};
pub(crate) use text_file::TextFile;
pub use watcher::Watcher;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}:{}: {}", path.display(), error.line, error.cause)]
    Malformed { path: PathBuf, error: preset::ReadError },
}

/// What was last read or written. Saving compares it with the disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Baseline {
    /// `None` for work that has no file yet, such as a lesson.
    path: Option<PathBuf>,
    /// Where such work finds the files that it names, if anywhere.
    #[serde(default)]
    home: Option<PathBuf>,
    /// Files outside that folder, from which an import has copied. Handing such work on needs consent.
    #[serde(default)]
    borrowed: BTreeSet<PathBuf>,
    file: TextFile,
    shader_files: BTreeMap<String, TextFile>,
}

pub struct Document {
    history: History,
    baseline: Baseline,
    /// The preset that the baseline holds.
    saved: Preset,
    /// The preset's text as it was last read, and what that holds. Every save patches this text and not the
    /// one before, so what an undo brings back has its comments again. It keeps no files in memory.
    template: (Text, Preset),
    leaves_big_files: bool,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Self::open_with(path, &Progress::default())
    }

    pub fn open_with(path: &Path, progress: &Progress) -> Result<Self, OpenError> {
        let unreadable = |cause| OpenError::Unreadable { path: path.to_owned(), cause };
        let file = TextFile::read(path, limits::FILE_BYTES).map_err(unreadable)?;
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let mut preset = preset::read(&file.text)
            .map_err(|error| OpenError::Malformed { path: path.to_owned(), error })?;
        assets::load_into(&mut preset, Some(folder_of(&absolute)), progress);
        Ok(Self::new(preset, Baseline { path: Some(absolute), file, ..Baseline::default() }).with_files())
    }

    /// Work that has no file yet, and no folder: it can use only the files that it embeds.
    pub fn untitled(preset: &Preset) -> Self {
        Self::untitled_in(preset, None)
    }

    /// Work that has no file yet, such as an import, and that finds the files it names in `home`.
    pub fn untitled_in(preset: &Preset, home: Option<&Path>) -> Self {
        let file = TextFile::from(preset::write(preset).as_str());
        // The folder of a bare file name is the empty path.
        let home = home.and_then(|home| std::path::absolute(Path::new(".").join(home)).ok());
        Self::new(preset.clone(), Baseline { home, file, ..Baseline::default() }).with_files()
    }

    /// Another scene in this document's folder, with the files that it names and no others.
    pub fn with_scene(&self, scene: &Preset) -> Self {
        Self::untitled_in(&scene.scene().without_files(), self.folder())
    }

    pub fn borrowing(mut self, files: BTreeSet<PathBuf>) -> Self {
        self.baseline.borrowed = files;
        self
    }

    pub fn borrowed(&self) -> &BTreeSet<PathBuf> {
        &self.baseline.borrowed
    }

    /// A preset's text, as it is pasted. Saving keeps its comments.
    pub fn from_text(text: &str) -> Result<Self, preset::ReadError> {
        let file = TextFile::from(text.trim_start_matches('\u{feff}'));
        Ok(Self::new(preset::read(&file.text)?, Baseline { file, ..Baseline::default() }).with_files())
    }

    /// A preset that is built into the program, as are the shader files that `read_shader` gives.
    pub(crate) fn built_in(
        text: &str,
        read_shader: impl Fn(&str) -> Result<TextFile, LoadError>,
    ) -> Result<Self, preset::ReadError> {
        Self::load(Baseline { file: text.into(), ..Baseline::default() }, read_shader).map(Self::with_files)
    }

    fn load(
        baseline: Baseline,
        read_shader: impl Fn(&str) -> Result<TextFile, LoadError>,
    ) -> Result<Self, preset::ReadError> {
        let mut document = Self::new(preset::read(&baseline.file.text)?, baseline);
        document.read_new_shaders(read_shader);
        Ok(document)
    }

    fn new(preset: Preset, baseline: Baseline) -> Self {
        let (history, template) =
            (History::new(preset.clone()), (baseline.file.text.clone(), preset.without_files()));
        Self { history, baseline, saved: preset, template, leaves_big_files: false }
    }

    fn with_files(mut self) -> Self {
        self.read_new_files();
        self
    }

    /// The document as it is now, without its history, for another thread to write or pack.
    pub fn snapshot(&self) -> Self {
        let mut history = History::new(self.preset().clone());
        history.note_undone_reloads(self.history.undone_reloads());
        let (baseline, saved, template) = (self.baseline.clone(), self.saved.clone(), self.template.clone());
        Self { history, baseline, saved, template, ..*self }
    }

    pub fn preset(&self) -> &Preset {
        self.history.present()
    }

    /// The preset as it was last opened or saved.
    pub fn original(&self) -> &Preset {
        &self.saved
    }

    pub fn path(&self) -> Option<&Path> {
        self.baseline.path.as_deref()
    }

    /// The folder that the paths in the preset start from.
    pub fn folder(&self) -> Option<&Path> {
        self.path().map(folder_of).or(self.baseline.home.as_deref())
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
    pub fn edit(&mut self, mut preset: Preset) {
        assets::drop_unused(self.preset(), &mut preset);
        self.history.push(preset);
        self.read_new_files();
    }

    /// Makes `preset` the present, as more of the last undo step.
    pub fn amend(&mut self, mut preset: Preset) {
        assets::drop_unused(self.preset(), &mut preset);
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

    /// Marks the present, and the step that is open, as a place to come back to.
    pub fn set_checkpoint(&mut self, step: usize, view: Option<StoredView>) {
        self.history.set_checkpoint(Checkpoint {
            name: String::new(),
            preset: self.preset().clone(),
            step,
            view,
        });
    }

    pub fn name_checkpoint(&mut self, index: usize, name: String) {
        if let Some(checkpoint) = self.history.checkpoints_mut().get_mut(index) {
            checkpoint.name = name;
        }
    }

    pub fn delete_checkpoint(&mut self, index: usize) {
        if index < self.history.checkpoints().len() {
            self.history.checkpoints_mut().remove(index);
        }
    }

    pub fn forget_checkpoints(&mut self) {
        self.history.checkpoints_mut().clear();
    }

    /// How many of the checkpoints that the user set hold a version that is neither the present nor the saved one.
    pub fn unsaved_checkpoints(&self) -> usize {
        let is_unsaved = |checkpoint: &&Checkpoint| {
            checkpoint.is_wanted() && ![self.preset(), &self.saved].contains(&&checkpoint.preset)
        };
        self.history.checkpoints().iter().filter(is_unsaved).count()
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
                    return Location::new(Some(name), glsl, lines::span(glsl, line));
                }
                at = FieldPath::root(Field::SHADERS).key(name);
            } else if let (Some((draw, stage)), Some(line)) = (at.shader(), line) {
                let source = self.saved.draws[draw].source(stage).map(|source| self.saved.follow(source));
                if let Some((Source::File(name), Ok(glsl))) =
                    source.map(|source| (source, self.saved.glsl(source)))
                {
                    return Location::new(Some(name), glsl, lines::span(glsl, line));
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
    /// The line's text, and the bytes of it that are meant.
    pub text: &'a str,
    pub columns: Range<usize>,
}

impl<'a> Location<'a> {
    pub fn new(shader_file: Option<&'a str>, whole: &'a str, span: Range<usize>) -> Self {
        let start = whole[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let text = whole[start..].split('\n').next().unwrap_or_default();
        let line = lines::number_after(&whole[..start]) as usize;
        Self { shader_file, line, text, columns: span.start - start..text.len().min(span.end - start) }
    }
}

/// The first words of a title, as part of a file's name. It may be empty.
pub fn file_stem(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
    words.join("-").chars().take(50).collect()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
