//! Any folder of presets as a course.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The `.ron` files in a folder and then in its folders. A folder within it that cannot be listed is given itself.
pub fn presets_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (path, is_folder) in entries_of(folder)? {
        if is_folder {
            files.extend(presets_in(&path).unwrap_or_else(|_| vec![path]));
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            files.push(path);
        }
    }
    Ok(files)
}

/// A folder's files and then its folders, with `2` before `10`, and whether each is a folder. Hidden ones are left
/// out, and a link is no folder.
pub fn entries_of(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let mut entries: Vec<(bool, String, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_type()?.is_dir(), entry.file_name().display().to_string(), entry.path()));
    }
    entries.retain(|(_, name, _)| !name.starts_with('.'));
    entries.sort_by_cached_key(|(is_folder, name, _)| (*is_folder, natural_order(name), name.clone()));
    Ok(entries.into_iter().map(|(is_folder, _, path)| (path, is_folder)).collect())
}

/// A key that sorts names as people count: `2-stride` before `10-depth`, whatever their case.
pub fn natural_order(name: &str) -> Vec<u8> {
    let name = name.to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        let zeros = if run[0].is_ascii_digit() { 20usize.saturating_sub(run.len()) } else { 0 };
        [&vec![b'0'; zeros], run].concat()
    };
    runs.flat_map(padded).collect()
}
