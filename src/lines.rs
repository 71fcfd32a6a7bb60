//! From a place in a text to its line, and back. Lines count from 1.

use std::ops::Range;

/// How many line ends it has.
pub fn ends(text: impl AsRef<[u8]>) -> u32 {
    memchr::memchr_iter(b'\n', text.as_ref()).count() as u32
}

/// The line of a place, from all the text before it.
pub fn number_after(before: impl AsRef<[u8]>) -> u32 {
    ends(before) + 1
}

/// A line without its indentation. Text written with `\n` escapes has fewer lines in the file
/// than it has itself, so past the end this is the last one.
pub fn span(text: &str, line: u32) -> Range<usize> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let start = starts.take(line.saturating_sub(1) as usize).last().unwrap_or(0);
    let line = text[start..].split('\n').next().unwrap_or_default();
    start + line.len() - line.trim_start().len()..start + line.len()
}
