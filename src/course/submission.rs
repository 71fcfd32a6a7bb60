//! Opening a student's work without letting it use anyone else's files.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use super::{exercise, limits, presets_in, shown, steps};
use crate::{
    document::{Document, OpenError},
    preset::{Preset, ReadError},
};

/// Why a submission is not judged, in words that quote nothing but the work itself.
#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("It cannot be read: {0}.")]
    Unreadable(#[from] io::Error),
    #[error("It cannot be read as a preset: {0}.")]
    Malformed(ReadError),
    #[error("It is a link to another file, which only `--allow` lets in.")]
    Link,
    #[error("It has {bytes} bytes, and the limit is {most}.")]
    TooLarge { bytes: u64, most: u64 },
    #[error(
        "It uses {0} from outside its own work. `vertexlab pack` puts a preset's files into it, \
         and `--allow FOLDER` lets everyone use a folder."
    )]
    ForeignFile(String),
}

/// Whose files are whose, among the submissions to one exercise.
pub struct FileAccess {
    exercise: Option<PathBuf>,
    /// Files and folders that anyone may use.
    shared: Vec<PathBuf>,
    /// The exercise's start, with the files that were handed out with it.
    handout: Option<Preset>,
    most_bytes: u64,
}

impl FileAccess {
    pub fn new(exercise: &Document, allowed: &[PathBuf]) -> Self {
        let start = exercise::handout(exercise.preset());
        let in_notes = start.iter().flat_map(Preset::note_images);
        let handout = start.as_ref().map(|start| exercise.with_scene(start));
        // A plain preset's own files are its solution, but what it takes from elsewhere is a library.
        let files = handout.as_ref().unwrap_or(exercise).files_used().into_iter();
        let files = files.filter(|file| handout.is_some() || file.outside.is_some());
        let files = files
            .map(|file| file.name)
            .chain(in_notes)
            .filter_map(|name| Some(exercise.folder()?.join(name)));
        let exercise_bytes =
            exercise.path().and_then(|path| fs::metadata(path).ok()).map_or(0, |file| file.len());
        Self {
            exercise: exercise.path().and_then(|path| fs::canonicalize(path).ok()),
            shared: files
                .chain(allowed.iter().cloned())
                .filter_map(|path| fs::canonicalize(path).ok())
                .collect(),
            handout: handout.map(|handout| handout.preset().clone()),
            most_bytes: limits::SUBMISSION_BYTES + exercise_bytes,
        }
    }

    /// The work and the files that it reads.
    pub fn open(&self, path: &Path) -> Result<(Preset, Vec<PathBuf>), SubmissionError> {
        let real = fs::canonicalize(path)?;
        if path.is_symlink() && !self.is_shared(&real) {
            return Err(SubmissionError::Link);
        }
        let bytes = fs::metadata(&real).map_or(0, |file| file.len());
        if bytes > self.most_bytes {
            return Err(SubmissionError::TooLarge { bytes, most: self.most_bytes });
        }
        let document = Document::open(&real).map_err(|error| match error {
            OpenError::Unreadable { cause, .. } => SubmissionError::Unreadable(cause),
            OpenError::Malformed { error, .. } => SubmissionError::Malformed(error),
        })?;
        let mut work = shown(document.preset(), steps::opening(document.preset())).scene();
        let foreign: BTreeSet<String> = (document.files_used().into_iter().map(|file| file.name))
            .filter(|name| {
                fs::canonicalize(real.with_file_name(name)).is_ok_and(|file| !self.may_use(&real, &file))
            })
            .collect();
        if !foreign.is_empty() {
            // The name of an included file may itself come from a foreign one.
            let mut named = work.file_paths().into_iter().chain(work.asset_paths().into_keys());
            let name = named.find(|name| foreign.contains(*name));
            let file = name.map_or("a file".to_owned(), |name| format!("`{name}`"));
            return Err(SubmissionError::ForeignFile(file));
        }
        self.lend_files(&mut work);
        Ok((work, document.files_read()))
    }

    fn is_shared(&self, file: &Path) -> bool {
        self.shared.iter().any(|shared| file.starts_with(shared))
    }

    /// Its own files are those in its folder, unless they go with another preset there: by being in that
    /// one's folder, or by having its name.
    fn may_use(&self, submission: &Path, file: &Path) -> bool {
        let folder = submission.parent().unwrap_or(submission);
        let belongs_to_it = |within: &Path| match within.iter().next().filter(|first| *first != within) {
            Some(first) => presets_in(&folder.join(first)).is_ok_and(|presets| presets.is_empty()),
            None => {
                let namesake = file.with_extension("ron");
                !namesake.exists() || namesake == submission || self.exercise.as_ref() == Some(&namesake)
            }
        };
        self.is_shared(file) || file.strip_prefix(folder).is_ok_and(belongs_to_it)
    }

    /// Students often hand in the preset alone, without the files that came with it.
    fn lend_files(&self, work: &mut Preset) {
        let Some(handout) = &self.handout else { return };
        for (name, content) in &handout.files {
            if work.files.get(name).is_none_or(Result::is_err) {
                work.files.insert(name.clone(), content.clone());
            }
        }
        for (name, asset) in &handout.assets.0 {
            if work.assets.0.get(name).is_none_or(|held| held.content.is_err()) {
                work.assets.0.insert(name.clone(), asset.clone());
            }
        }
    }
}
