//! Between a byte of a stage's whole text and the place in the shader or included file that it came from.

use std::ops::Range;

use super::marks::origins;
use crate::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In bytes.
    pub column: usize,
}

impl Position {
    pub fn of(text: &str, byte: usize) -> Self {
        let column = byte - text[..byte].rfind('\n').map_or(0, |end| end + 1);
        Self { line: lines::number_after(&text[..byte]), column }
    }

    pub fn byte_in(self, text: &str) -> Option<usize> {
        let mut starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        Some(starts.nth(self.line.checked_sub(1)? as usize)? + self.column)
            .filter(|&byte| text.is_char_boundary(byte))
    }
}

/// `None` for a file is the shader itself.
pub struct SourceMap<'a> {
    whole: &'a str,
    stretches: Vec<Stretch<'a>>,
}

/// Lines of one file that stand together in the whole.
struct Stretch<'a> {
    file: Option<&'a str>,
    line_in_file: u32,
    line_in_whole: u32,
    bytes: Range<usize>,
}

impl<'a> SourceMap<'a> {
    pub fn new(whole: &'a str) -> Self {
        let (mut stretches, mut last) =
            (Vec::new(), Stretch { file: None, line_in_file: 1, line_in_whole: 1, bytes: 0..whole.len() });
        for (mark, file, line_in_file) in origins(whole) {
            let line_in_whole = last.line_in_whole + lines::ends(&whole[last.bytes.start..mark.end]);
            last.bytes.end = mark.start.max(last.bytes.start);
            stretches.push(std::mem::replace(
                &mut last,
                Stretch { file, line_in_file, line_in_whole, bytes: mark.end..whole.len() },
            ));
        }
        stretches.push(last);
        Self { whole, stretches }
    }

    /// For a line of the whole: the file that it came from, and the line there.
    pub fn origin_of_line(&self, line: u32) -> (Option<&'a str>, u32) {
        let stretch = &self.stretches
            [self.stretches.partition_point(|stretch| stretch.line_in_whole <= line).max(1) - 1];
        (stretch.file, stretch.line_in_file.saturating_add(line.saturating_sub(stretch.line_in_whole)))
    }

    pub fn origin(&self, byte: usize) -> (Option<&'a str>, Position) {
        let position = Position::of(self.whole, byte);
        let (file, line) = self.origin_of_line(position.line);
        (file, Position { line, ..position })
    }

    /// A file that is included twice is found in its last copy.
    pub fn byte(&self, file: Option<&str>, position: Position) -> Option<usize> {
        self.stretches.iter().rev().filter(|stretch| stretch.file == file).find_map(|stretch| {
            let line = position.line.checked_sub(stretch.line_in_file)? + 1;
            Some(
                stretch.bytes.start
                    + Position { line, ..position }.byte_in(&self.whole[stretch.bytes.clone()])?,
            )
        })
    }
}
