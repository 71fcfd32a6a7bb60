//! The comments among a draw's numbers, which follow their rows into the new buffers.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use crate::{scene::Scene, vertex::Numbers};

/// Words that name a column, besides those of one or two letters and the attributes' own names.
const COLUMN_WORDS: [&str; 12] = [
    "position", "color", "colour", "normal", "red", "green", "blue", "alpha", "rgb", "rgba", "xyz", "padding",
];

/// A buffer, and one of its lines of numbers. What follows the last line counts as a line of its own.
type Line = (usize, usize);

#[derive(Default)]
pub struct Row<'a> {
    above: Vec<&'a str>,
    beside: Vec<&'a str>,
}

pub struct Comments<'a> {
    scene: &'a Scene,
    rows: BTreeMap<Line, Row<'a>>,
    /// The lines whose comments have gone into any block, and those that have gone into the present one.
    placed: HashSet<Line>,
    in_block: HashSet<Line>,
    /// The lines whose heading has been looked for.
    headed: HashSet<Line>,
}

impl<'a> Comments<'a> {
    pub fn of(scene: &'a Scene, draw: usize) -> Self {
        let mut rows = BTreeMap::new();
        for (buffer, numbers) in super::buffers_read(scene, draw) {
            rows.extend(by_line(numbers).into_iter().map(|(line, row)| ((buffer, line), row)));
        }
        Self { scene, rows, placed: HashSet::new(), in_block: HashSet::new(), headed: HashSet::new() }
    }

    /// Drops the comment that only names the columns above these bytes, since the new columns get their own.
    pub fn drop_heading(&mut self, buffer: usize, byte: usize, labels: &[String]) {
        let names_column = |word: &str| {
            let word = word.to_lowercase();
            let stem = word.trim_end_matches('s');
            stem.len() <= 2
                || COLUMN_WORDS.contains(&stem)
                || labels.iter().any(|label| label.to_lowercase().contains(stem))
        };
        let line = self.lines(buffer, byte..byte + 1).next();
        let Some(line) = line.filter(|&line| self.headed.insert(line)) else { return };
        if let Some(row) = self.rows.get_mut(&line).filter(|_| self.scene.buffers()[buffer].lines() > line.1)
        {
            let columns = self.scene.buffers()[buffer].line(line.1).len();
            let is_heading = |comment: &&str| {
                let words = comment.split(|c: char| !c.is_ascii_alphanumeric() && c.is_ascii() && c != '_');
                let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
                let is_whole = words.len() == columns || (words.len() > 1 && words.len() == labels.len());
                (is_whole || words.iter().all(|word| word.len() > 4)) && words.into_iter().all(names_column)
            };
            if let Some(heading) = row.above.iter().rposition(is_heading) {
                row.above.remove(heading);
            }
        }
    }

    pub fn begin_block(&mut self) {
        self.in_block.clear();
    }

    /// Adds the comments of these bytes' lines to a row, unless this block has them already.
    pub fn add(&mut self, row: &mut Row<'a>, buffer: usize, bytes: Range<usize>) {
        for line in self.lines(buffer, bytes) {
            if let Some(found) = self.rows.get(&line).filter(|_| self.in_block.insert(line)) {
                self.placed.insert(line);
                for (to, from) in [(&mut row.above, &found.above), (&mut row.beside, &found.beside)] {
                    let new: Vec<&str> =
                        from.iter().filter(|comment| !to.contains(comment)).copied().collect();
                    to.extend(new);
                }
            }
        }
    }

    /// Begins a block that takes only the comments that no block has yet.
    pub fn begin_last_block(&mut self) {
        self.in_block.clone_from(&self.placed);
    }

    /// The comments of these buffers that have found no row, each on a line.
    pub fn left_over(&self, buffers: &[usize]) -> String {
        let rows =
            self.rows.iter().filter(|(line, _)| buffers.contains(&line.0) && !self.placed.contains(line));
        rows.flat_map(|(_, row)| row.above.iter().chain(&row.beside))
            .flat_map(|comment| [comment, "\n"])
            .collect()
    }

    fn lines(&self, buffer: usize, bytes: Range<usize>) -> impl Iterator<Item = Line> + use<> {
        let numbers = &self.scene.buffers()[buffer];
        let [first, last] =
            [bytes.start, bytes.end - 1].map(|byte| numbers.line_holding(numbers.number_at(byte)));
        (first..=last).map(move |line| (buffer, line))
    }
}

impl Row<'_> {
    /// The lines of a row that has these numbers.
    pub fn write(&self, numbers: &str, text: &mut String) {
        text.extend(self.above.iter().flat_map(|comment| [comment, "\n"]));
        *text += numbers.trim_end();
        text.extend(self.beside.iter().flat_map(|comment| [" ", comment]));
        text.push('\n');
    }
}

fn by_line(numbers: &Numbers) -> BTreeMap<usize, Row<'_>> {
    let mut rows = BTreeMap::<usize, Row<'_>>::new();
    let Some(text) = numbers.text() else { return rows };
    let mut done = 0;
    while let Some(start) = text[done..].find(['#', '/']).map(|at| done + at) {
        let rest = &text[start..];
        let length = match rest.as_bytes() {
            [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
            [b'#', ..] | [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => {
                done = start + 1;
                continue;
            }
        };
        // One that is never closed would swallow the rows after it.
        let Some(length) = length else { break };
        let (comment, next) = (rest[..length].trim_end(), numbers.first_after(start));
        let is_beside =
            next > 0 && !comment.contains('\n') && !text[numbers.span(next - 1).end..start].contains('\n');
        match is_beside {
            true => rows.entry(numbers.line_holding(next - 1)).or_default().beside.push(comment),
            false if next == numbers.count() => rows.entry(numbers.lines()).or_default().above.push(comment),
            false => rows.entry(numbers.line_holding(next)).or_default().above.push(comment),
        }
        done = start + length;
    }
    rows
}
