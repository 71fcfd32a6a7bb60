//! Editing as operations on a text and its selection, with no window. Places are byte offsets.

pub mod brackets;
pub mod colors;
mod lines;
pub mod numbers;
mod search;
mod typing;

use std::ops::Range;

pub use search::Search;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub text: String,
    /// The end of the selection that stays put.
    pub anchor: usize,
    pub cursor: usize,
    /// Closing brackets that were put in unasked, innermost last. Each is counted back from the end
    /// of the text, which typing in front of it does not change.
    closers: Vec<usize>,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }

    pub fn selected(&self) -> &str {
        &self.text[self.selection()]
    }

    /// The cursor goes to `range.end`, which may be the lower one.
    pub fn select(&mut self, range: Range<usize>) {
        [self.anchor, self.cursor] = [range.start, range.end].map(|at| self.text.floor_char_boundary(at));
        let after = &self.text.as_bytes()[self.cursor..];
        self.closers.retain(|&back| back <= after.len() && brackets::is_closer(after[after.len() - back]));
    }

    pub fn put_cursor(&mut self, at: usize) {
        self.select(at..at);
    }

    /// Leaves the cursor after the new text.
    pub fn write(&mut self, range: Range<usize>, new: &str) {
        self.text.replace_range(range.clone(), new);
        self.put_cursor(range.start + new.len());
    }

    /// Leaves the selection on the text that it was on.
    pub fn replace(&mut self, range: Range<usize>, new: &str) {
        let moved = |at: usize| match at >= range.end {
            true => at - range.len() + new.len(),
            false => at.min(range.start),
        };
        self.text.replace_range(range.clone(), new);
        self.closers.clear();
        self.select(moved(self.anchor)..moved(self.cursor));
    }

    /// Takes over a text that was changed elsewhere, and gives the part of it that is new.
    pub fn follow(&mut self, text: &str) -> Range<usize> {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let start = text.floor_char_boundary(old.iter().zip(new).take_while(|(a, b)| a == b).count());
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = text.ceil_char_boundary(new.len() - ends.take_while(|(a, b)| a == b).count());
        self.replace(start..old.len() - (new.len() - end), &text[start..end]);
        start..end
    }

    /// The line that holds a place, without its line break.
    pub fn line_at(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    /// The word that touches a place; it may be empty.
    pub fn word_at(&self, at: usize) -> Range<usize> {
        let rest = self.text[at..].trim_start_matches(is_in_word);
        self.text[..at].trim_end_matches(is_in_word).len()..self.text.len() - rest.len()
    }

    /// To the first thing on a line, counted from 0; a line past the end is the last.
    pub fn go_to_line(&mut self, line: usize) {
        let start = self.text.match_indices('\n').take(line).last().map_or(0, |(end, _)| end + 1);
        self.put_cursor(start + indentation(&self.text[start..]).len());
    }

    /// One level of indentation, as this text does it.
    fn level(&self) -> String {
        let opens = |line: &&str| !line.trim_end().ends_with('{');
        let mut body = self.text.lines().skip_while(opens).filter(|line| !line.trim().is_empty());
        let outer = body.next().map_or("", indentation);
        let inner = body.next().and_then(|line| indentation(line).strip_prefix(outer));
        inner.filter(|level| matches!(*level, "\t" | "  " | "   ")).unwrap_or("    ").to_owned()
    }
}

pub fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
