//! Text from the clipboard that is meant for one part of a preset: a buffer's numbers, or a draw's attributes.

mod calls;
mod cells;
mod literals;

pub use calls::{PastedCalls, calls, has_pointers, is_only_calls, is_whole};

use super::code::Language;
use crate::{
    document::TextFile,
    preset::{Component, Text, limits},
    vertex::Numbers,
};

#[derive(Debug, Default, PartialEq)]
pub struct PastedNumbers {
    /// The numbers as a buffer holds it, with a line break at each end.
    pub text: String,
    pub count: usize,
    /// `None` where nothing around the numbers says.
    pub types: Option<Vec<Component>>,
    /// The names in a table's heading.
    pub columns: Vec<String>,
    /// The first cell that a 32-bit float would round by more than a thousandth, as it does a survey's.
    pub too_precise: Option<String>,
    /// What was read in a way that might not be expected.
    pub remarks: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct PasteError {
    /// The line in the pasted text.
    pub line: Option<u32>,
    pub cause: String,
}

impl PasteError {
    fn new(line: impl Into<Option<u32>>, cause: impl ToString) -> Self {
        Self { line: line.into(), cause: cause.to_string() }
    }
}

/// Reads an array in any language, or a table. Of several arrays, it takes the one called `wanted`.
pub fn numbers(text: &str, wanted: &str) -> Result<PastedNumbers, PasteError> {
    numbers_in(None, text, wanted)
}

/// Like [`numbers`], where a file's name may say what the language is.
pub(super) fn numbers_in(
    language: Option<Language>,
    text: &str,
    wanted: &str,
) -> Result<PastedNumbers, PasteError> {
    let text = unfenced(normalized(text)?);
    match literals::is_code(&text) {
        true => literals::read(&text, language.unwrap_or_else(|| Language::of_text(&text)), wanted),
        false => cells::read(&text),
    }
}

/// Whether a buffer would read the text as it is, and as [`numbers`] does.
pub fn is_plain(text: &str) -> bool {
    let read = |text: &str| Numbers::new(&text.into(), &[Component::F64]);
    let as_is = read(text);
    as_is.faults().is_empty()
        && numbers(text, "").is_ok_and(|pasted| read(&pasted.text).bytes() == as_is.bytes())
}

/// Pasted text with `\n` line ends and no byte order mark, unless it is too long.
pub(super) fn normalized(text: &str) -> Result<Text, PasteError> {
    let (size, most) = (text.len() as u64, limits::FILE_BYTES);
    match size > most {
        true => Err(PasteError::new(None, format!("it has {size} bytes, and the limit is {most}"))),
        false => Ok(TextFile::from(text.trim_start_matches('\u{feff}')).text),
    }
}

/// The text without the fence that Markdown puts around code, and on the same lines.
pub(super) fn unfenced(text: Text) -> Text {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    if !is_fence(&text) {
        return text;
    }
    let lines = text.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line });
    lines.collect::<String>().into()
}
