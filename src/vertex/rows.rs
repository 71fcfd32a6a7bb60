//! A buffer's numbers as a table's rows, and edits to rows that leave the rest of the text alone.

use std::ops::Range;

use super::Numbers;
use crate::preset::Text;

/// A line with more numbers than this is a dump, not a row.
const MOST_COLUMNS: usize = 64;

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    numbers: &'a Numbers,
    /// How many numbers make a row, where the text's lines do not say.
    width: Option<usize>,
}

impl<'a> Rows<'a> {
    /// The text's lines are the rows; `stride_bytes` decides for data on one line.
    pub fn new(numbers: &'a Numbers, stride_bytes: Option<usize>) -> Self {
        let lines_say = numbers.lines() > 1 && numbers.longest_line() <= MOST_COLUMNS;
        let width = match (stride_bytes, numbers.types().len(), numbers.count()) {
            (Some(stride), _, _) => numbers.number_at(stride.max(1) - 1) + 1,
            (None, record @ 2.., _) => record,
            (None, _, count @ 1..=8) => count,
            (None, _, _) => 3,
        };
        Self { numbers, width: (!lines_say).then_some(width.clamp(1, MOST_COLUMNS)) }
    }

    pub fn count(&self) -> usize {
        self.width.map_or(self.numbers.lines(), |width| self.numbers.count().div_ceil(width))
    }

    pub fn columns(&self) -> usize {
        self.width.unwrap_or(self.numbers.longest_line())
    }

    /// The numbers in a row.
    pub fn row(&self, row: usize) -> Range<usize> {
        match self.width {
            Some(width) => row * width..self.numbers.count().min((row + 1) * width),
            None => self.numbers.line(row),
        }
    }

    pub fn row_holding(&self, number: usize) -> usize {
        self.width.map_or_else(|| self.numbers.line_holding(number), |width| number / width)
    }

    /// The text with a row of zeros at the end.
    pub fn appended(&self) -> Text {
        let zeros = |count| vec!["0"; count].join(", ");
        match self.count().checked_sub(1) {
            Some(last) => self.inserted(last, &zeros(self.width.unwrap_or(self.row(last).len()))),
            None => format!("{}\n{},\n", self.text().trim_end(), zeros(self.columns())).into(),
        }
    }

    /// The words of the comment just above the first row, if it has one for each column.
    pub fn headings(&self) -> Option<Vec<&'a str>> {
        let text = self.numbers.text().filter(|_| self.count() > 0)?;
        let comment =
            text[..self.span(0).start].trim_end().rsplit('\n').next()?.trim_start().strip_prefix("//")?;
        let words: Vec<&str> = comment.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        (words.len() == self.columns()).then_some(words)
    }

    /// The text with more numbers at the end of each row. A comment that heads the columns gets their headings.
    pub fn widened(&self, headings: &[String], words: impl Fn(usize) -> Vec<String>) -> Text {
        let text = self.text();
        let before = text[..self.span(0).start].trim_end();
        let mut widened = before.to_owned();
        if self.headings().is_some() {
            widened.extend(headings.iter().flat_map(|heading| ["  ", heading]));
        }
        let (mut done, separator) =
            (before.len(), if text[before.len()..].contains(',') { ", " } else { " " });
        for row in 0..self.count() {
            let end = self.span(row).end;
            widened.extend([&text[done..end], separator, &words(row).join(separator)]);
            done = end;
        }
        (widened + &text[done..]).into()
    }

    /// The text with a row twice.
    pub fn duplicated(&self, row: usize) -> Text {
        self.inserted(row, &self.text()[self.span(row)])
    }

    /// The text without a row's numbers. Comments beside and between them stay.
    pub fn without(&self, row: usize) -> Text {
        let text = self.text();
        let mut before = text[..self.span(row).start].to_owned();
        for number in self.row(row).skip(1) {
            let gap = &text[self.numbers.span(number - 1).end..self.numbers.span(number).start];
            before.extend(gap.contains(['/', '#']).then(|| gap.trim_matches([' ', '\t', ','])));
        }
        let after = text[self.end_with_comma(row)..].trim_start_matches([' ', '\t']);
        let unindented = before.trim_end_matches([' ', '\t']);
        match after.strip_prefix('\n') {
            Some(after) if unindented.is_empty() || unindented.ends_with('\n') => [unindented, after],
            _ => [&before, after],
        }
        .concat()
        .into()
    }

    fn inserted(&self, after_row: usize, words: &str) -> Text {
        let text = self.text();
        let span = self.span(after_row);
        let end = self.end_with_comma(after_row);
        let (comma_before, comma_after) = match end > span.end {
            true => ("", ","),
            false if text[span.clone()].contains(',') => (",", ""),
            false => ("", ""),
        };
        // A line of its own would turn data that is cut by the stride into two very long rows.
        if self.width.is_some() && self.count() > 1 {
            return format!("{}{comma_before} {words}{comma_after}{}", &text[..end], &text[end..]).into();
        }
        let line = text[..span.start].rsplit('\n').next().unwrap_or_default();
        let indent = if line.trim().is_empty() { line } else { "" };
        let rest = text[end..].split('\n').next().unwrap_or_default();
        // A block comment may run on past the line's end, and would swallow the new row.
        let comment = if rest.contains("/*") { "" } else { rest };
        let tail = &text[end + comment.len()..];
        format!("{}{comma_before}{comment}\n{indent}{words}{comma_after}{tail}", &text[..end]).into()
    }

    /// Only a buffer that has one can be edited.
    fn text(&self) -> &'a str {
        self.numbers.text().map_or("", |text| text)
    }

    fn span(&self, row: usize) -> Range<usize> {
        let numbers = self.row(row);
        self.numbers.span(numbers.start).start..self.numbers.span(numbers.end - 1).end
    }

    fn end_with_comma(&self, row: usize) -> usize {
        let (text, end) = (self.text(), self.span(row).end);
        let rest = text[end..].trim_start_matches([' ', '\t']).strip_prefix(',');
        rest.map_or(end, |rest| text.len() - rest.len())
    }
}
