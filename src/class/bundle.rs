//! A preset as entries. Its long texts stand apart, so that an edit sends little and a file goes once.
//!
//! In the entry of the preset itself, each buffer's numbers, each embedded file and an exercise's goal are the name
//! of another entry.

use sha2::{Digest, Sha256};

use super::sync::Entries;
use crate::{
    document::Document,
    preset::{self, Data, Preset, ReadError, Text},
};

/// Shorter numbers are not worth knowing by their content.
const LONG_BYTES: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error("a part of it is missing")]
    Missing,
    #[error("{0}")]
    Unreadable(#[from] ReadError),
}

/// Whether the entry is named after its content, and so never changes.
pub fn is_file(name: &str) -> bool {
    name.starts_with("file/") || name.starts_with("page/file/")
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))[..32].to_owned()
}

/// Remembers the names of the last preset's files, since working one out reads all of it.
#[derive(Default)]
pub struct Writer {
    files: Entries,
}

impl Writer {
    /// For a preset whose numbers are being edited: a changed number is sent alone.
    pub fn changing(&mut self, name: &str, preset: &Preset) -> Entries {
        self.entries(name, preset, usize::MAX)
    }

    /// For a preset that is likely to share its long numbers with another.
    pub fn fixed(&mut self, name: &str, preset: &Preset) -> Entries {
        self.entries(name, preset, LONG_BYTES)
    }

    fn entries(&mut self, name: &str, preset: &Preset, long_bytes: usize) -> Entries {
        let (mut preset, mut entries) = (preset.clone(), Entries::new());
        for (index, (text, is_numbers)) in long_texts(&mut preset).enumerate() {
            let known = || self.files.iter().find(|(_, file)| *file == text).map(|(name, _)| name.clone());
            let entry = match is_numbers && text.len() < long_bytes {
                true => format!("{name}/{index}"),
                false => known().unwrap_or_else(|| format!("file/{}", digest(text))),
            };
            entries.insert(entry.clone(), std::mem::replace(text, entry.into()));
        }
        self.files = files(&entries);
        entries.insert(name.to_owned(), preset::write(&preset).into());
        entries
    }
}

pub fn files(entries: &Entries) -> Entries {
    entries
        .iter()
        .filter(|(name, _)| is_file(name))
        .map(|(name, text)| (name.clone(), text.clone()))
        .collect()
}

/// The preset under `name`, without its files loaded.
pub fn read(entries: &Entries, name: &str) -> Result<Preset, BundleError> {
    let mut preset = preset::read(entries.get(name).ok_or(BundleError::Missing)?)?;
    // An entry may be named any number of times, and each use would be written out and stored by itself.
    let mut room = super::limits::CLASS_BYTES;
    for (text, _) in long_texts(&mut preset) {
        let entry = entries.get(&**text).filter(|entry| entry.len() <= room).ok_or(BundleError::Missing)?;
        room -= entry.len();
        *text = entry.clone();
    }
    Ok(preset)
}

/// A document in no folder, which therefore reads no file of this computer. What `last` has loaded is not loaded again.
pub fn open(entries: &Entries, name: &str, last: Option<&Document>) -> Result<Document, BundleError> {
    let preset = read(entries, name)?;
    Ok(match last {
        Some(last) if last.preset().without_files() == preset => last.snapshot(),
        _ => {
            let assets = last.map(|last| last.preset().assets.clone()).unwrap_or_default();
            Document::untitled(&Preset { assets, ..preset })
        }
    })
}

/// Each with whether it is a buffer's numbers.
fn long_texts(preset: &mut Preset) -> impl Iterator<Item = (&mut Text, bool)> {
    let numbers = preset.buffers.iter_mut().filter_map(|buffer| match &mut buffer.data {
        Data::Numbers(text) => Some((text, true)),
        _ => None,
    });
    let goal = preset.exercise.iter_mut().flat_map(|exercise| &mut exercise.goal);
    numbers.chain(preset.embedded.values_mut().chain(goal).map(|text| (text, false)))
}
