//! Which files a preset may name. Presets come from strangers, and must not read just anything.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use super::TextFile;
use crate::preset::{FileKind, LoadError, limits};

pub fn read_shader(folder: &Path, name: &str) -> Result<TextFile, LoadError> {
    TextFile::read(&resolve(folder, name, FileKind::Shader)?, limits::SHADER_BYTES)
        .map_err(|error| LoadError::unreadable(name, &error))
}

/// Where `name` stands, from the preset's folder.
pub fn path(folder: &Path, name: &str, kind: FileKind) -> Result<PathBuf, LoadError> {
    if name.starts_with('/') || name.contains(['\\', ':']) {
        return Err(format!("`{name}` must start from the preset's folder, and use `/` between names").into());
    }
    let path = folder.join(name);
    // Shaders are written to, and a new one must not land on another.
    let is_missing = kind != FileKind::Shader && !path.exists();
    only(kind, is_missing.then(|| in_any_case(folder, name)).flatten().unwrap_or(path), name)
}

/// On Windows `Wood.PNG` finds `wood.png`, and meshes that were made there count on it.
fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    name.split('/').try_fold(folder.to_owned(), |folder, step| {
        let is_alike = |entry: &OsString| entry.to_string_lossy().to_lowercase() == step.to_lowercase();
        let alike =
            || fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name()).filter(is_alike).min();
        Some(folder.join(step)).filter(|exact| exact.exists()).or_else(|| Some(folder.join(alike()?)))
    })
}

/// The file that `name` leads to, with links followed.
pub fn resolve(folder: &Path, name: &str, kind: FileKind) -> Result<PathBuf, LoadError> {
    let path = path(folder, name, kind)?;
    only(kind, fs::canonicalize(&path).unwrap_or(path), name)
}

/// The length of a regular file that is within the limit. A pipe or a device might never end.
pub fn length(path: &Path, most_bytes: u64) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    match metadata.len() {
        _ if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        size if size > most_bytes => {
            let message = format!("it has {size} bytes, and the limit is {most_bytes}");
            Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
        }
        size => Ok(size),
    }
}

/// Why work that is in no folder cannot have this file.
pub fn without_folder(name: &str) -> LoadError {
    format!("save the preset first, so that it has a folder to find `{name}` in").into()
}

fn only(kind: FileKind, path: PathBuf, name: &str) -> Result<PathBuf, LoadError> {
    match kind.fits(&path.to_string_lossy()) {
        true => Ok(path),
        false => Err(kind.refusal(name)),
    }
}
