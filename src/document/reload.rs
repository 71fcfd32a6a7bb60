//! Taking in what another program wrote to a document's files.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{Document, TextFile, named_file};
use crate::preset::{self, FileKind, LoadError, Preset, limits};

/// One of a document's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    Preset,
    /// By its path from the preset's folder.
    Shader(String),
    /// Any other file. [`Document::reload_due`] takes in its changes.
    Asset(String),
}

/// What a file holds now, which is not what was last read or written here.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    name: String,
    file: TextFile,
    /// If it is the preset's own file.
    preset: Option<Preset>,
}

impl Change {
    fn part(&self) -> Part {
        if self.preset.is_some() { Part::Preset } else { Part::Shader(self.name.clone()) }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Document {
    /// Its files, missing ones too, with links not followed.
    pub fn parts(&self) -> Vec<(Part, PathBuf)> {
        let (Some(folder), preset) = (self.folder(), self.preset()) else { return Vec::new() };
        let shaders = preset.files.keys().filter_map(|name| {
            Some((Part::Shader(name.clone()), named_file::path(folder, name, FileKind::Shader).ok()?))
        });
        let on_disk =
            preset.asset_sources().into_iter().filter(|(name, _)| !preset.embedded.contains_key(*name));
        let assets = on_disk.filter_map(|(name, kind)| {
            Some((Part::Asset(name.into()), named_file::path(folder, name, kind).ok()?))
        });
        let file = self.path().map(|path| (Part::Preset, path.to_owned()));
        file.into_iter().chain(shaders).chain(assets).collect()
    }

    /// Every file that has been read for it.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.parts().into_iter().map(|(_, path)| path).chain(self.borrowed().iter().cloned()).collect()
    }

    /// Reads a file again. One that is gone, empty or malformed gives the reason, and no change.
    pub fn look_at(&self, part: &Part) -> Result<Option<Change>, LoadError> {
        let Some(folder) = self.folder() else { return Ok(None) };
        let Part::Shader(name) = part else {
            let (Part::Preset, Some(path)) = (part, self.path()) else { return Ok(None) };
            let name = path.file_name().unwrap_or_default().display().to_string();
            let file = TextFile::read(path, limits::FILE_BYTES)
                .map_err(|error| LoadError::unreadable(&name, &error))?;
            if file == self.baseline.file {
                return Ok(None);
            }
            let preset = preset::read(&file.text).map_err(|error| format!("`{name}`, {error}"))?;
            return Ok(Some(Change { name, file, preset: Some(preset) }));
        };
        match (named_file::read_shader(folder, name), self.baseline.shader_files.get(name)) {
            (Ok(file), Some(old)) if file == *old => Ok(None),
            // Most editors empty a file before they fill it.
            (Ok(file), Some(_)) if file.text.is_empty() => Err(format!("`{name}` is empty").into()),
            (Ok(file), _) => Ok(Some(Change { name: name.clone(), file, preset: None })),
            (Err(why), Some(_)) => Err(why),
            // It was never there, and its shader says so.
            (Err(_), None) => Ok(None),
        }
    }

    /// Whether both know the preset's file to hold the same.
    pub fn has_same_file(&self, other: &Self) -> bool {
        (self.path(), &self.baseline.file) == (other.path(), &other.baseline.file)
    }

    /// Whether taking the change would replace edits that were made here.
    pub fn conflicts_with(&self, Change { name, file, preset }: &Change) -> bool {
        let ours = self.preset();
        match preset {
            Some(theirs) => [theirs, &self.saved].into_iter().all(|other| with_files(other, ours) != *ours),
            None => self.baseline.shader_files.get(name).is_some_and(|old| {
                [file, old].into_iter().all(|other| ours.files.get(name) != Some(&Ok(other.text.clone())))
            }),
        }
    }

    /// Takes the changes as one undo step. They are no edits, since they are on the disk already.
    pub fn reload(&mut self, changes: Vec<Change>) {
        for Change { name, file, .. } in changes.iter().filter(|change| change.preset.is_none()) {
            self.learn(name, Ok(file.clone()));
        }
        let mut next = self.preset().clone();
        let parts: Vec<Part> = changes.iter().map(Change::part).collect();
        for Change { name, file, preset } in changes {
            for ours in [&mut next, &mut self.saved] {
                match &preset {
                    Some(theirs) => *ours = with_files(theirs, ours),
                    None => drop(ours.files.insert(name.clone(), Ok(file.text.clone()))),
                }
            }
            if let Some(theirs) = preset {
                self.template = (file.text.clone(), theirs.without_files());
                self.baseline.file = file;
            }
        }
        if next != *self.preset() {
            self.history.push(next);
        }
        for part in parts {
            self.history.note_reload(part);
        }
        self.read_new_files();
    }
}

fn with_files(preset: &Preset, of: &Preset) -> Preset {
    Preset { files: of.files.clone(), assets: of.assets.clone(), ..preset.clone() }
}
