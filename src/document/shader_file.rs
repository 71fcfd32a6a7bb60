//! Which files a preset may name. Presets come from strangers, and must not read just anything.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::TextFile;
use crate::preset::limits;

const EXTENSIONS: [&str; 10] = ["vert", "geom", "frag", "glsl", "vs", "gs", "fs", "vsh", "gsh", "fsh"];

pub fn read(folder: &Path, name: &str) -> Result<TextFile, String> {
    TextFile::read(&resolve(folder, name)?, limits::SHADER_BYTES)
        .map_err(|error| format!("cannot read `{name}`: {error}"))
}

/// Where `name` stands, from the preset's folder.
pub fn path(folder: &Path, name: &str) -> Result<PathBuf, String> {
    if name.starts_with('/') || name.contains(['\\', ':']) {
        return Err(format!("`{name}` must start from the preset's folder, and use `/` between names"));
    }
    only_shader(folder.join(name), name)
}

/// The file that `name` leads to, with links followed.
pub fn resolve(folder: &Path, name: &str) -> Result<PathBuf, String> {
    let path = path(folder, name)?;
    only_shader(fs::canonicalize(&path).unwrap_or(path), name)
}

fn only_shader(path: PathBuf, name: &str) -> Result<PathBuf, String> {
    if !is_shader(&path) {
        let extensions = EXTENSIONS.join(", .");
        return Err(format!("`{name}` is not a shader file, whose name ends in one of .{extensions}"));
    }
    Ok(path)
}

fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
