//! How a file that the user brings becomes one of a preset's, and how it stops being one.

use std::{
    collections::BTreeSet,
    fs,
    path::{Component, Path},
};

use super::{encode, named, reader};
use crate::{
    document::{Progress, named_file, pack},
    preset::{Assets, FileKind, LoadError, Preset, free_name},
};

/// Gives the path that the preset can know `file` by. A file in the preset's folder stays where it is,
/// and any other is embedded, so that the preset works wherever its folder goes.
pub fn adopt(
    preset: &mut Preset,
    folder: Option<&Path>,
    file: &Path,
    kind: FileKind,
) -> Result<String, LoadError> {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().replace(['\\', ':'], "-");
    let Some((stem, extension)) = file_name.rsplit_once('.').filter(|_| kind.fits(&file_name)) else {
        return Err(kind.refusal(&file_name));
    };
    let inside = folder.and_then(|folder| path_inside(folder, file, kind));
    if let Some(path) = inside.filter(|path| !preset.embedded.contains_key(path)) {
        return Ok(path);
    }
    let unreadable = |error| format!("cannot read {}: {error}", file.display());
    pack::check_length(fs::metadata(file).map_err(unreadable)?.len().div_ceil(3) * 4)?;
    let text = encode(&reader::read(file, &Progress::default()).map_err(unreadable)?);
    let (in_use, name) = (files_of(preset, &preset.assets), |stem: &str| format!("{stem}.{extension}"));
    let is_taken = |stem: &str| match preset.embedded.get(&name(stem)) {
        Some(other) => *other != text,
        None => in_use.contains(&name(stem)),
    };
    let path = name(&free_name(stem, is_taken));
    preset.embedded.entry(path.clone()).or_insert(text);
    Ok(path)
}

/// Takes out of `embedded` what an edit has stopped using. A deleted photograph must not be handed on unseen.
pub fn drop_unused(before: &Preset, after: &mut Preset) {
    if after.embedded.is_empty() {
        return;
    }
    for name in files_of(before, &before.assets).difference(&files_of(after, &before.assets)) {
        if !after.notes.contains(name) || before.note_images().contains(name) {
            after.embedded.remove(name);
        }
    }
}

/// What the fields name, with the side files of each.
fn files_of(preset: &Preset, loaded: &Assets) -> BTreeSet<String> {
    let named = named(preset);
    let sides = named.keys().filter_map(|name| loaded.0.get(name)).flat_map(|asset| asset.sources.keys());
    sides.cloned().chain(named.keys().cloned()).collect()
}

fn path_inside(folder: &Path, file: &Path, kind: FileKind) -> Option<String> {
    let (folder, file) = (fs::canonicalize(folder).ok()?, fs::canonicalize(file).ok()?);
    let steps = file.strip_prefix(&folder).ok()?.components().map(Component::as_os_str);
    let path = steps.map(|step| step.to_str()).collect::<Option<Vec<_>>>()?.join("/");
    named_file::path(&folder, &path, kind).is_ok().then_some(path)
}
