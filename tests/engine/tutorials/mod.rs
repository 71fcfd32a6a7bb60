//! Numbers, calls and programs from tutorials, pasted and imported.

mod arbitrary;
mod calls;
mod following;
mod numbers;
mod programs;
mod round_trip;
mod students;
mod tables;
mod unknowns;

use std::fs;

use vertexlab::{
    document::Progress,
    import::{self, Opened},
    preset::Preset,
};

/// Imports the first of these files, with the others beside it.
fn imported(files: &[(&str, &str)]) -> Opened {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    import::files(&[folder.path().join(files[0].0)], None, &Progress::default()).unwrap()
}

/// Each as `line: text`.
fn remarks(opened: &Opened) -> Vec<String> {
    opened.remarks.iter().map(|remark| format!("{}: {}", remark.line.unwrap_or(0), remark.text)).collect()
}

/// Each as `input buffer size type stride+offset`.
fn layout(preset: &Preset, draw: usize) -> Vec<String> {
    let rows = preset.draws[draw].attributes.iter();
    rows.map(|attribute| {
        format!(
            "{} {} {} {:?} {}+{}",
            attribute.label(),
            attribute.buffer,
            attribute.size,
            attribute.component,
            attribute.stride,
            attribute.offset
        )
    })
    .collect()
}
