//! What an import has to say: why it failed, or where the preset differs from what came in.

use std::{fmt, path::Path};

use super::Input;
use crate::document::OpenError;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Preset(#[from] OpenError),
    #[error("{}: {cause}", place(file, *line))]
    Input { file: String, line: Option<u32>, cause: String },
    #[error("{file}: {cause}")]
    OverLimit { file: String, cause: String },
}

impl ImportError {
    pub(super) fn new(file: impl fmt::Display, line: Option<u32>, cause: impl fmt::Display) -> Self {
        Self::Input { file: file.to_string(), line, cause: cause.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RemarkKind {
    Added,
    LeftOut,
    /// The author's, where a preset cannot hold it.
    Mistake,
}

impl RemarkKind {
    fn heading(self) -> &'static str {
        match self {
            Self::Added => "Added",
            Self::LeftOut => "Not carried over",
            Self::Mistake => "Mistake",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub kind: RemarkKind,
    /// The input's file, as the user named it.
    pub file: String,
    pub line: Option<u32>,
    /// The thing itself, to follow “added” or “not carried over”; for a mistake, its cause and then more
    /// sentences. Names and code stand in backticks.
    pub text: String,
}

impl Remark {
    pub fn new(kind: RemarkKind, input: &Input, line: Option<u32>, text: String) -> Self {
        Self { kind, file: input.label.clone(), line, text }
    }

    /// The folder is nobody else's business.
    fn bare_place(&self) -> String {
        place(&Path::new(&self.file).file_name().unwrap_or_default().to_string_lossy(), self.line)
    }

    /// The remark as one of a preset's `unknowns`.
    pub(super) fn as_unknown(&self) -> String {
        format!("{}: {} ({}).", self.kind.heading(), self.text, self.bare_place())
    }

    /// The remark as one of a preset's `source_mistakes`.
    pub(super) fn with_place(&self) -> String {
        format!("{} See {}.", self.text, self.bare_place())
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, heading) = (place(&self.file, self.line), self.kind.heading().to_lowercase());
        write!(f, "{place}: {heading}: {}", self.text)
    }
}

fn place(file: &str, line: Option<u32>) -> String {
    line.map_or(file.to_owned(), |line| format!("{file}:{line}"))
}

/// The notes with the remarks after them, where they can be read at leisure and are saved with the preset.
pub fn with_remarks(notes: &str, remarks: &[Remark]) -> String {
    let has_one_file = remarks.iter().all(|remark| remark.file == remarks[0].file);
    let item = |remark: &Remark| {
        let start = match (has_one_file, remark.line) {
            (true, None) => String::new(),
            (true, Some(line)) => format!("Line {line}: "),
            (false, _) => format!("{}: ", plain(&remark.bare_place())),
        };
        let pieces = remark.text.split('`').enumerate().map(|(nth, piece)| match nth % 2 {
            1 if !piece.is_empty() => format!("`{}`", piece.replace('\n', " ")),
            _ => plain(piece),
        });
        format!("- {start}{}\n", pieces.collect::<String>())
    };
    let mut notes = notes.to_owned();
    for kind in [RemarkKind::LeftOut, RemarkKind::Added] {
        let items: String = remarks.iter().filter(|remark| remark.kind == kind).map(item).collect();
        if !items.is_empty() {
            notes += &format!("\n### {}\n\n{items}", kind.heading());
        }
    }
    notes.trim_start().to_owned()
}

/// Markdown that shows as this text, on one line.
pub fn plain(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '&' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    });
    escaped.collect()
}
