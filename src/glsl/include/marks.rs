//! Comments in expanded text that say where its lines came from.
//!
//! Each starts with a Unicode noncharacter, which no editor types and translation blanks out.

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

/// The included file that a line came from, if any, and the line there.
pub fn origin(text: &str, line: u32) -> (Option<&str>, u32) {
    let last = origins(text).take_while(|(mark_line, ..)| *mark_line < line).last();
    last.map_or((None, line), |(mark_line, file, first)| (file, first.saturating_add(line - mark_line - 1)))
}

/// The files that were put in, in order.
pub fn files(text: &str) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    origins(text).filter_map(|(_, file, _)| file).filter(|file| seen.insert(*file)).collect()
}

/// Each stretch that is not the shader's own: its file, the line there that it starts on, and its text.
pub fn stretches(text: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    text.split(ORIGIN).skip(1).filter_map(|piece| {
        let (mark, text) = piece.split_once('\n')?;
        let (line, file) = mark.strip_suffix('.')?.split_once(' ')?;
        Some((file, line.parse().ok()?, text)).filter(|_| !file.is_empty())
    })
}

/// Each line whose `#include` was refused, and why.
pub fn refusals(text: &str) -> impl Iterator<Item = (u32, &str)> {
    marked(text, REFUSAL)
}

fn origins(text: &str) -> impl Iterator<Item = (u32, Option<&str>, u32)> {
    marked(text, ORIGIN).filter_map(|(mark_line, mark)| {
        let (line, file) = mark.split_once(' ')?;
        Some((mark_line, Some(file).filter(|file| !file.is_empty()), line.parse().ok()?))
    })
}

fn marked<'a>(text: &'a str, mark: &'static str) -> impl Iterator<Item = (u32, &'a str)> {
    let (mut line, mut counted) = (1, 0);
    let text = if text.is_ascii() { "" } else { text };
    text.match_indices(mark).filter_map(move |(at, _)| {
        line += lines::ends(&text[counted..at]);
        counted = at;
        Some((line, text[at + mark.len()..].split('\n').next()?.strip_suffix('.')?))
    })
}
