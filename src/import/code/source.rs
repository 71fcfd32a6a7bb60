//! All the files of a program as one text, so that two numbers name any place in it.

use std::{collections::HashSet, ops::Range};

use super::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// Where each file starts, and what it is written in.
    files: Vec<(u32, Language)>,
    line_ends: Vec<u32>,
    /// The names that its files go by in one another.
    pub modules: Vec<String>,
    pub page: Option<Page>,
}

/// The web page that the code is in.
pub struct Page {
    /// Its elements' ids, which are global names too, and the words in its event handlers.
    pub names: HashSet<String>,
    /// Whether all its scripts are in the source.
    pub is_whole: bool,
}

impl Source {
    pub fn add(&mut self, text: &str, language: Language) -> Span {
        let start = self.text.len();
        self.files.push((start as u32, language));
        self.text.extend([text, "\n"]);
        let ends = memchr::memchr_iter(b'\n', &self.text.as_bytes()[start..]);
        self.line_ends.extend(ends.map(|end| (start + end) as u32));
        (start..start + text.len()).into()
    }

    pub fn contains_any(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.text.contains(part))
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules.iter().any(|module| module == name)
    }

    pub fn is_whole_page(&self) -> bool {
        self.page.as_ref().is_some_and(|page| page.is_whole)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// Counted in the order in which they were added.
    pub fn file(&self, span: Span) -> usize {
        self.files.partition_point(|(start, _)| *start <= span.start).saturating_sub(1)
    }

    pub fn language(&self, span: Span) -> Language {
        self.files[self.file(span)].1
    }

    /// 1-based, within its file.
    pub fn line(&self, span: Span) -> u32 {
        let before = |offset: u32| self.line_ends.partition_point(|&end| end < offset) as u32;
        before(span.start) - before(self.files[self.file(span)].0) + 1
    }

    /// A piece of the source in backticks, for a message.
    pub fn quote(&self, span: Span) -> String {
        format!("`{}`", self.excerpt(span))
    }

    /// The start of a piece of the source, on one line.
    pub(super) fn excerpt(&self, span: Span) -> String {
        let text = self.slice(span);
        let start = &text[..text.floor_char_boundary(200)];
        let words = start.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
        words.char_indices().nth(60).map_or(words.clone(), |(cut, _)| format!("{}…", &words[..cut]))
    }
}
