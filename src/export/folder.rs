//! Putting a project on the disk.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{ExportError, File};
use crate::document::write_atomically;

/// The files that writing would change. One that is the same already loses nothing.
pub fn existing(folder: &Path, files: &[File]) -> Vec<PathBuf> {
    let differs = |file: &File| {
        let path = folder.join(&file.name);
        let there = fs::symlink_metadata(&path).ok()?;
        let could_be_same = there.is_file() && there.len() == file.bytes.len() as u64;
        (!could_be_same || fs::read(&path).ok().as_ref() != Some(&file.bytes)).then_some(path)
    };
    files.iter().filter_map(differs).collect()
}

/// Makes the folder if need be, and replaces what is there: ask about [`existing`] files first.
pub fn write(folder: &Path, files: &[File]) -> Result<(), ExportError> {
    files.iter().try_for_each(|file| {
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| write_atomically(&path, &file.bytes))
            .map_err(|source| ExportError::Write { path, source })
    })
}
