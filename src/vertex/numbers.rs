//! A buffer's text as bytes, remembering where each number came from.

mod untyped;
mod update;

use std::{
    borrow::Cow,
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};

use untyped::Untyped;

use super::words::{Words, parse_number};
use crate::{
    lines,
    preset::{Component, Text},
};

/// Only this many faults are kept, since the first ones are what a user can act on.
const MOST_FAULTS: usize = 100;

#[derive(Clone, Debug)]
pub struct Numbers {
    /// Stands in for the text and all that is read from it, which are then empty.
    untyped: Option<Untyped>,
    text: Text,
    types: Vec<Component>,
    /// Where each type starts in one repeat of `types`, and then the repeat's length.
    type_offsets: Vec<usize>,
    /// Where each number starts in the text.
    starts: Vec<u32>,
    /// The first number of each line that has any.
    line_starts: Vec<u32>,
    longest_line: usize,
    bytes: Vec<u8>,
    faults: Vec<Fault>,
    revision: u64,
    /// The revision before this one, and the only bytes that differ from it.
    patched: Option<(u64, Range<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub number: usize,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// The word holds its place as 0, so that half-typed numbers do not shift the rest.
    NotANumber,
    Wrapped,
    Truncated,
}

impl Numbers {
    /// With no types there is nothing to store the numbers as, and so no bytes.
    pub fn new(text: &Text, types: &[Component]) -> Self {
        let mut type_offsets = vec![0];
        type_offsets.extend(types.iter().scan(0, |end, component| {
            *end += component.bytes();
            Some(*end)
        }));
        let mut numbers = Self {
            untyped: None,
            text: text.clone(),
            types: types.to_vec(),
            type_offsets,
            starts: Vec::new(),
            line_starts: Vec::new(),
            longest_line: 0,
            bytes: Vec::new(),
            faults: Vec::new(),
            revision: next_revision(),
            patched: None,
        };
        for (number, (word, &component)) in Words::from(text, 0).zip(types.iter().cycle()).enumerate() {
            if word.starts_line || number == 0 {
                numbers.line_starts.push(number as u32);
            }
            numbers.starts.push(word.span.start as u32);
            let fault = store(&text[word.span], component, &mut numbers.bytes);
            if let Some(kind) = fault.filter(|_| numbers.faults.len() < MOST_FAULTS) {
                numbers.faults.push(Fault { number, kind });
            }
        }
        numbers.longest_line = (0..numbers.lines()).map(|line| numbers.line(line).len()).max().unwrap_or(0);
        numbers
    }

    /// A shape, a mesh or a raw file has none, and cannot be edited.
    pub fn text(&self) -> Option<&Text> {
        self.untyped.is_none().then_some(&self.text)
    }

    pub fn types(&self) -> &[Component] {
        &self.types
    }

    pub fn bytes(&self) -> &[u8] {
        self.untyped.as_ref().map_or(&self.bytes, Untyped::bytes)
    }

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Different bytes never share a revision, even in different buffers.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The only bytes that differ from an earlier revision, where that is known.
    pub fn changed_since(&self, revision: u64) -> Option<Range<usize>> {
        self.patched.clone().filter(|(from, _)| *from == revision).map(|(_, bytes)| bytes)
    }

    /// The revision before this one, and the only bytes that differ from it, where that is known.
    pub fn last_change(&self) -> Option<(u64, Range<usize>)> {
        self.patched.clone()
    }

    pub fn count(&self) -> usize {
        self.untyped.as_ref().map_or(self.starts.len(), |untyped| untyped.count)
    }

    /// How many lines have numbers on them.
    pub fn lines(&self) -> usize {
        self.untyped.as_ref().map_or(self.line_starts.len(), |untyped| untyped.count.div_ceil(untyped.width))
    }

    pub fn longest_line(&self) -> usize {
        self.longest_line
    }

    /// The numbers on one of those lines.
    pub fn line(&self, line: usize) -> Range<usize> {
        if let Some(Untyped { width, .. }) = self.untyped {
            return line * width..(line + 1) * width;
        }
        let end = self.line_starts.get(line + 1).map_or(self.count(), |&start| start as usize);
        self.line_starts[line] as usize..end
    }

    /// Which of those lines a number is on.
    pub fn line_holding(&self, number: usize) -> usize {
        match self.untyped {
            Some(Untyped { count, width, .. }) => number.min(count.saturating_sub(1)) / width,
            None => self.line_starts.partition_point(|&start| start as usize <= number).saturating_sub(1),
        }
    }

    /// The 1-based line of the text that a number is on, counting every line.
    pub fn text_line(&self, number: usize) -> Option<u32> {
        Some(lines::number_after(&self.text[..*self.starts.get(number)? as usize]))
    }

    /// The first number that starts after this byte of the text; past the last, the count.
    pub fn first_after(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= byte)
    }

    /// Where a number is in the text, which there must be.
    pub fn span(&self, number: usize) -> Range<usize> {
        let start = self.starts[number] as usize;
        Words::from(&self.text, start).next().map_or(start..start, |word| word.span)
    }

    /// A number as the user wrote it, or would.
    pub fn word(&self, number: usize) -> Cow<'_, str> {
        match self.block() {
            Some(block) => self.spelt(block, number).into(),
            None => self.text[self.span(number)].into(),
        }
    }

    /// A number as it is stored.
    pub fn value(&self, number: usize) -> f64 {
        self.component(number).decode(&self.bytes()[self.bytes_of(number)]).unwrap_or_default()
    }

    pub fn component(&self, number: usize) -> Component {
        self.types.get(number % self.types.len().max(1)).copied().unwrap_or_default()
    }

    pub fn bytes_of(&self, number: usize) -> Range<usize> {
        self.byte_offset(number)..self.byte_offset(number + 1)
    }

    /// The number that a byte belongs to, or would if the buffer were long enough.
    pub fn number_at(&self, byte: usize) -> usize {
        let repeat = self.repeat_bytes().max(1);
        let within = self.type_offsets.partition_point(|&offset| offset <= byte % repeat) - 1;
        byte / repeat * self.types.len() + within
    }

    /// Where a number's bytes start, or would if the buffer were long enough.
    pub fn byte_offset(&self, number: usize) -> usize {
        let types = self.types.len().max(1);
        number / types * self.repeat_bytes() + self.type_offsets[number % types]
    }

    /// The numbers that these bytes are, if they are whole numbers of the text, all of that type.
    pub fn numbers_in(&self, bytes: Range<usize>, component: Component) -> Option<Range<usize>> {
        let first = self.number_at(bytes.start);
        let numbers = first..first + bytes.len() / component.bytes();
        let lines_up = self.byte_offset(first) == bytes.start && numbers.end <= self.count();
        (lines_up && numbers.clone().all(|number| self.component(number) == component)).then_some(numbers)
    }

    /// The text, if there is one, with some numbers written anew. They must come in rising order.
    pub fn with_words<W: AsRef<str>>(&self, words: impl IntoIterator<Item = (usize, W)>) -> Option<Text> {
        let mut text = String::with_capacity(self.text()?.len() + 32);
        let mut done = 0;
        for (number, word) in words {
            let span = self.span(number);
            text.extend([&self.text[done..span.start], word.as_ref()]);
            done = span.end;
        }
        Some((text + &self.text[done..]).into())
    }

    fn repeat_bytes(&self) -> usize {
        self.type_offsets[self.types.len()]
    }
}

fn store(word: &str, component: Component, bytes: &mut Vec<u8>) -> Option<FaultKind> {
    let value = parse_number(word);
    let fault = encode(value.unwrap_or(0.0), component, bytes);
    value.map_or(Some(FaultKind::NotANumber), |_| fault)
}

fn encode(value: f64, component: Component, bytes: &mut Vec<u8>) -> Option<FaultKind> {
    component.encode(value, bytes);
    match component.range()?.contains(&value.trunc()) {
        true => (value.fract() != 0.0).then_some(FaultKind::Truncated),
        false => Some(FaultKind::Wrapped),
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
