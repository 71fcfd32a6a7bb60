//! Words and numbers of the text formats, read straight from the bytes, on every core.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::DVec3;
use rayon::prelude::*;

use super::{Report, Result};
use crate::{lines, preset::LoadError};

/// About how much of a file one thread takes at a time.
const PIECE_BYTES: usize = 1 << 20;

/// Text with no byte-order mark, whose lines end in `\n` or `\r\n`.
pub fn plain(mut bytes: Vec<u8>) -> Vec<u8> {
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        bytes = encoding_rs::UTF_8.decode(&bytes).0.into_owned().into_bytes();
    }
    if memchr::memchr(b'\n', &bytes).is_none() {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    bytes
}

/// Whole lines from `start` on, in pieces. A line that ends in `\` stays with the next.
pub fn pieces(text: &[u8], mut start: usize) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    while start < text.len() {
        let from = text.len().min(start + PIECE_BYTES);
        let mut ends = memchr::memchr_iter(b'\n', &text[from..]).map(|at| from + at + 1);
        let end = ends.find(|&end| !matches!(text[..end], [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n']));
        pieces.push(start..end.unwrap_or(text.len()));
        start = end.unwrap_or(text.len());
    }
    pieces
}

/// `work` for each of so many pieces, in order. A small file starts no threads.
pub fn each<T: Send>(pieces: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    match pieces {
        ..=1 => (0..pieces).map(work).collect(),
        _ => (0..pieces).into_par_iter().map(work).collect(),
    }
}

/// The same for the bulk of the reading, which reports its progress. The error is the file's first.
pub fn read_each<T: Send>(
    pieces: usize,
    report: &Report<'_>,
    work: impl Fn(usize) -> Result<T> + Sync + Send,
) -> Result<Vec<T>> {
    let begun = AtomicUsize::new(0);
    let work = |piece| {
        report(0.8 * begun.fetch_add(1, Ordering::Relaxed) as f32 / pieces as f32)?;
        work(piece)
    };
    each(pieces, work).into_iter().collect()
}

/// A place in a text. Only [`Self::next_line`] leaves a line.
pub struct Cursor<'a> {
    /// From the file's start, so that an error can count its line.
    text: &'a [u8],
    pub at: usize,
    file_bytes: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], piece: Range<usize>) -> Self {
        Self { text: &text[..piece.end], at: piece.start, file_bytes: text.len() }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn next_line(&mut self) {
        self.at = match self.rest() {
            [b'\n', ..] => self.at + 1,
            rest => memchr::memchr(b'\n', rest).map_or(self.text.len(), |end| self.at + end + 1),
        };
    }

    /// Moves on to the line's next word, if it has one that is no comment.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        loop {
            self.at += match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [b'\\', b'\r', b'\n', ..] => 3,
                rest => return !matches!(rest, [] | [b'\n' | b'#', ..]),
            };
        }
    }

    /// Empty at the line's end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let rest = if self.has_word() { self.rest() } else { &[] };
        let word = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    /// Moves to the line's end, which after a `\` is a later line's.
    pub fn skip_words(&mut self) {
        while !self.word().is_empty() {}
    }

    /// A name, which may have spaces in it.
    pub fn rest_of_line(&mut self) -> String {
        let line = self.rest().split(|&byte| byte == b'\n').next().unwrap_or_default();
        self.at += line.len();
        String::from_utf8_lossy(line.trim_ascii()).into_owned()
    }

    /// Passes this byte, if it comes next.
    #[inline]
    pub fn take(&mut self, byte: u8) -> bool {
        let is_next = self.rest().first() == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline]
    pub fn ends_word(&self) -> bool {
        matches!(self.rest(), [] | [b' ' | b'\t' | b'\r' | b'\n' | b'\\', ..] | [b'#', b' ', ..])
    }

    #[inline]
    pub fn real(&mut self) -> Result<f32> {
        self.precise().map(|value| value as f32)
    }

    /// Three numbers, less `origin`.
    #[inline]
    pub fn position(&mut self, origin: DVec3) -> Result<[f32; 3]> {
        Ok((DVec3::new(self.precise()?, self.precise()?, self.precise()?) - origin).as_vec3().to_array())
    }

    #[inline]
    pub fn precise(&mut self) -> Result<f64> {
        self.has_word();
        let start = self.at;
        if let Ok((value, length)) = fast_float2::parse_partial(self.rest()) {
            self.at += length;
            if self.ends_word() {
                return Ok(value);
            }
        }
        self.at = start;
        self.odd_real()
    }

    /// Microsoft's C library prints NaN as `-nan(ind)`, `1.#QNAN` or `-1.#IND`.
    #[cold]
    fn odd_real(&mut self) -> Result<f64> {
        let start = self.at;
        let word = String::from_utf8_lossy(self.word());
        let is_nan = ["nan(", "1.#"].iter().any(|prefix| word.trim_start_matches('-').starts_with(prefix));
        if is_nan { Ok(f64::NAN) } else { Err(self.expected("a number", start)) }
    }

    /// The digits that come next, with their sign. Something else than white space may follow them.
    #[inline]
    pub fn digits(&mut self) -> Option<i64> {
        let is_negative = !self.take(b'+') && self.take(b'-');
        let (start, mut value) = (self.at, 0i64);
        while let Some(&digit @ b'0'..=b'9') = self.text.get(self.at) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.at += 1;
        }
        (1..=18).contains(&(self.at - start)).then_some(if is_negative { -value } else { value })
    }

    /// The error that the word at `start` is not `what`.
    #[cold]
    pub fn expected(&mut self, what: &str, start: usize) -> LoadError {
        self.at = start;
        let word: String = String::from_utf8_lossy(self.word()).chars().take(40).collect();
        self.fault(&match word {
            _ if word.is_empty() => format!("{what} is missing"),
            _ if word.contains(['\u{fffd}', '\0']) => format!("expected {what}, but this is not text"),
            _ => format!("expected {what}, not `{word}`"),
        })
    }

    /// Whether this is the file's last line, and has no end.
    pub fn is_cut_off(&self) -> bool {
        self.text.len() == self.file_bytes && !self.rest().contains(&b'\n')
    }

    #[cold]
    pub fn fault(&self, cause: &str) -> LoadError {
        let line = lines::number_after(&self.text[..self.at]);
        let hint = if self.is_cut_off() { "; the file ends here, so it may be cut short" } else { "" };
        format!("line {line}: {cause}{hint}").into()
    }
}
