//! Stored numbers as a buffer's text, in the rows and with the comments that their author gave them.

use std::fmt::Write;

use super::{Source, Span, Stored, TokenKind, tokens, unindented, value::Number};
use crate::{
    preset::{Component, Real},
    vertex::parse_number,
};

impl Stored {
    /// `row_bytes` breaks the lines of numbers that were worked out, not written down.
    pub fn text(&self, source: &Source, row_bytes: Option<usize>) -> String {
        // On one line, inner brackets are what parts the rows.
        let written =
            self.as_written(source).filter(|text| self.rows.len() < 2 || text.contains(['\n', '/', '#']));
        let text = written.unwrap_or_else(|| self.in_rows(source, row_bytes));
        let lines = text.lines().map(str::trim_end).skip_while(|line| line.is_empty());
        // A row that starts beside the opening bracket has no indentation of its own to go by.
        let lines = unindented(lines, usize::from(!text.starts_with('\n')));
        let mut tidy = String::with_capacity(text.len() + 2);
        tidy.extend(lines.flat_map(|line| ["\n", line]));
        tidy.truncate(tidy.trim_end().len());
        tidy + "\n"
    }

    /// `None` unless the numbers stand in the source one after the other, between one pair of brackets.
    fn as_written(&self, source: &Source) -> Option<String> {
        let brackets = self.written?;
        let (mut text, mut done) = (String::with_capacity(brackets.range().len()), brackets.start);
        for number in &self.numbers {
            // Padding, the zeros that fill an array, and all but the first number of `vec3(1)`.
            if number.at == Span::default() || (number.at.end == done && !text.is_empty()) {
                text.push(' ');
            } else {
                (brackets.holds(number.at) && number.at.start >= done).then_some(())?;
                gap(source, Span { start: done, end: number.at.start }, &mut text);
                done = number.at.end;
            }
            word(source, number, &mut text);
        }
        (done > brackets.start).then_some(())?;
        gap(source, Span { start: done, end: brackets.end }, &mut text);
        Some(text)
    }

    fn in_rows(&self, source: &Source, row_bytes: Option<usize>) -> String {
        let (mut text, mut rows, mut bytes) = (String::new(), self.rows.iter().peekable(), 0);
        for (index, number) in self.numbers.iter().enumerate() {
            let starts_item = rows.next_if(|&&start| start <= index).is_some();
            let starts_row = row_bytes.filter(|&row| row > 0).map_or(starts_item, |row| bytes % row == 0);
            text.push(if starts_row { '\n' } else { ' ' });
            word(source, number, &mut text);
            bytes += number.component().bytes();
        }
        text
    }
}

/// A number stays as it was spelt, if a buffer reads that spelling alike.
fn word(source: &Source, number: &Number, text: &mut String) {
    let (spelling, single) = (source.slice(number.at), number.value as f32);
    if spelling.is_ascii() && parse_number(spelling) == Some(number.value) {
        *text += spelling;
    } else if number.component() == Component::F32 && (1e-6..1e15).contains(&single.abs()) {
        _ = write!(text, "{single}");
    } else {
        _ = write!(text, "{}", Real(number.value));
    }
    text.push(',');
}

/// The line breaks, the spaces and the comments between two numbers.
fn gap(source: &Source, between: Span, text: &mut String) {
    let whole = source.slice(between);
    let blank = whole.strip_prefix(',').unwrap_or(whole);
    if blank.bytes().all(|byte| byte.is_ascii_whitespace()) {
        return text.push_str(if blank.is_empty() && !text.is_empty() { " " } else { blank });
    }
    let (mut done, mut is_spaced) = (between.start, text.is_empty());
    let mut space = |until: u32, done: u32, text: &mut String| {
        let blank = source.slice(Span { start: done, end: until });
        if blank.contains('\n') || (!is_spaced && !blank.is_empty()) {
            text.extend(blank.chars().filter(|c| c.is_whitespace()));
            is_spaced = true;
        }
    };
    for token in tokens(&source.text, between, source.language(between)) {
        space(token.text.start, done, text);
        let comment = source.slice(token.text);
        if token.kind == TokenKind::Comment && comment.starts_with(['/', '#']) {
            text.extend([if text.ends_with([',', '/']) { " " } else { "" }, comment]);
        }
        done = token.text.end;
    }
    space(between.end, done, text);
    text.extend(text.ends_with([',', '/']).then_some(' '));
}
