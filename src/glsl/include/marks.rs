//! Comments in expanded text that say where its lines came from.
//!
//! Each starts with a Unicode noncharacter, which no editor types. `translate` takes it out before the driver sees it.

use std::ops::Range;

use crate::lines;

const ORIGIN: &str = "//\u{fdd0}";
const REFUSAL: &str = "#error include //\u{fdd1}";

/// Says that the next line is `line` of `file`, or of the shader itself.
pub fn origin_mark(file: Option<&str>, line: u32) -> String {
    // The full stop keeps a backslash from joining the next line to the comment.
    format!("{ORIGIN}{line} {}.", file.unwrap_or_default())
}

/// Stands for an `#include` that cannot be followed. The driver then fails on it, unless an `#if` leaves it out.
pub fn refusal_mark(why: &str) -> String {
    format!("{REFUSAL}{}.", why.replace('\n', " "))
}

/// The files that were put in, in order.
pub fn files(text: &str) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    origins(text).filter_map(|(_, file, _)| file).filter(|file| seen.insert(*file)).collect()
}

/// Each line whose `#include` was refused, and why.
pub fn refusals(text: &str) -> impl Iterator<Item = (u32, &str)> {
    marked(text, REFUSAL).map(|(bytes, why)| (lines::number_after(&text[..bytes.start]), why))
}

/// Each origin mark's bytes, and the file and the line that it says come next.
pub fn origins(text: &str) -> impl Iterator<Item = (Range<usize>, Option<&str>, u32)> {
    marked(text, ORIGIN).filter_map(|(bytes, mark)| {
        let (line, file) = mark.split_once(' ')?;
        Some((bytes, Some(file).filter(|file| !file.is_empty()), line.parse().ok()?))
    })
}

/// Each mark's bytes with its line end, and what it says.
fn marked<'a>(text: &'a str, mark: &'static str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    memchr::memmem::find_iter(text.as_bytes(), mark).filter_map(move |start| {
        let line = text[start..].split_inclusive('\n').next()?;
        Some((start..start + line.len(), line[mark.len()..].trim_end_matches('\n').strip_suffix('.')?))
    })
}
