//! Shared work as presets: to open, and in a folder that `grade` takes.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use super::room::{Exercise, Room};
use crate::{
    class::{
        bundle::{self, BundleError},
        protocol,
        sync::Entries,
    },
    document::{file_stem, write_atomically},
    preset::{self, Preset, free_name},
};

/// Only its scene counts, as in grading.
pub fn work_of(sent: &Entries, exercise: &Exercise) -> Result<Preset, BundleError> {
    let mut entries = sent.clone();
    entries.extend(exercise.files.clone());
    Ok(bundle::read(&entries, protocol::WORK)?.scene())
}

/// Writes a file for each student into a new folder within `parent`. Gives that folder, and how many there are.
pub fn collect(room: &Room, parent: &Path) -> io::Result<(PathBuf, usize)> {
    let folder = new_folder(parent, "answers")?;
    let mut taken = HashSet::new();
    for (index, seat) in room.seats.iter().enumerate() {
        let Some((sent, exercise)) = seat.work.as_ref().zip(room.exercise.as_ref()) else { continue };
        // The word in front keeps a name such as `con` from meaning a device on Windows.
        let stem = format!("seat-{}-{}", index + 1, file_stem(&seat.name));
        let stem = free_name(stem.trim_end_matches('-'), |stem| taken.contains(stem));
        // What cannot be read is handed in as it came, so that grading says why.
        let text = match work_of(sent, exercise) {
            Ok(work) => preset::write(&Preset { title: seat.label(index), ..work }),
            Err(_) => sent.get(protocol::WORK).map(|text| text.to_string()).unwrap_or_default(),
        };
        write_atomically(&folder.join(format!("{stem}.ron")), text.as_bytes())?;
        taken.insert(stem);
    }
    Ok((folder, taken.len()))
}

/// Whether a file is named as [`collect`] names them.
pub fn is_collected_answer(path: &Path) -> bool {
    let starts =
        |path: &Path, start| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start));
    starts(path, "seat-") && path.parent().is_some_and(|folder| starts(folder, "answers"))
}

/// Keeps answers that nobody has collected and that are about to go, with their exercise. Gives their folder.
pub fn archive(room: &Room, parent: &Path) -> io::Result<Option<PathBuf>> {
    let has_work = room.has_uncollected && room.seats.iter().any(|seat| seat.work.is_some());
    let Some(exercise) = room.exercise.as_ref().filter(|_| has_work) else { return Ok(None) };
    let exercise = bundle::read(&exercise.teachers, protocol::HANDOUT).map_err(io::Error::other)?;
    let name = format!("{}-{}", chrono::Local::now().format("%Y-%m-%d"), file_stem(&exercise.title));
    let folder = new_folder(parent, &name)?;
    write_atomically(&folder.join("exercise.ron"), preset::write(&exercise).as_bytes())?;
    collect(room, &folder)?;
    Ok(Some(folder))
}

fn new_folder(parent: &Path, stem: &str) -> io::Result<PathBuf> {
    let folder = parent.join(free_name(stem, |name| parent.join(name).exists()));
    fs::create_dir_all(&folder).map(|()| folder)
}
