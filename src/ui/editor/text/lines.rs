//! Operations on the lines that the selection touches.

use std::ops::Range;

use super::{Draft, indentation};

impl Draft {
    pub fn indent(&mut self) {
        let (level, is_one_line) = (self.level(), !self.text[self.lines()].contains('\n'));
        self.change_lines(|line| (0..0, if is_one_line || !line.trim().is_empty() { &level } else { "" }));
    }

    pub fn outdent(&mut self) {
        let width = self.level().len();
        self.change_lines(|line| {
            (0..if line.starts_with('\t') { 1 } else { width.min(indentation(line).len()) }, "")
        });
    }

    /// Comments the lines out, unless they all are.
    pub fn toggle_comment(&mut self) {
        let filled = || self.text[self.lines()].lines().filter(|line| !line.trim().is_empty());
        let column = filled().map(|line| indentation(line).len()).min();
        let uncomments = filled().all(|line| line[indentation(line).len()..].starts_with("//"));
        self.change_lines(|line| {
            let indent = indentation(line).len();
            match column {
                None => (indent..indent, "// "),
                Some(_) if line.trim().is_empty() => (0..0, ""),
                Some(_) if uncomments => {
                    (indent..indent + 2 + usize::from(line[indent..].starts_with("// ")), "")
                }
                Some(column) => (column..column, "// "),
            }
        });
    }

    pub fn move_lines_up(&mut self) {
        let lines = self.lines();
        let Some(above) = lines.start.checked_sub(1).map(|end| self.line_at(end)) else { return };
        let (anchor, cursor) = (self.anchor - above.len() - 1, self.cursor - above.len() - 1);
        self.swap(above, lines);
        self.select(anchor..cursor);
    }

    pub fn move_lines_down(&mut self) {
        let lines = self.lines();
        if lines.end < self.text.len() {
            let below = self.line_at(lines.end + 1);
            let (anchor, cursor) = (self.anchor + below.len() + 1, self.cursor + below.len() + 1);
            self.swap(lines, below);
            self.select(anchor..cursor);
        }
    }

    /// The selection goes to the lower copy.
    pub fn duplicate_lines(&mut self) {
        let lines = self.lines();
        self.replace(lines.start..lines.start, &format!("{}\n", &self.text[lines]));
    }

    /// A selection that ends at the start of a line leaves that line out.
    fn lines(&self) -> Range<usize> {
        let selection = self.selection();
        let last = selection.end - usize::from(self.selected().ends_with('\n'));
        self.line_at(selection.start).start..self.line_at(last).end
    }

    fn swap(&mut self, upper: Range<usize>, lower: Range<usize>) {
        self.replace(upper.start..lower.end, &format!("{}\n{}", &self.text[lower], &self.text[upper]));
    }

    /// `change` gives the part of a line to replace, and what with.
    fn change_lines<'a>(&mut self, change: impl Fn(&str) -> (Range<usize>, &'a str)) {
        let (lines, old_ends) = (self.lines(), [self.anchor, self.cursor]);
        let (mut new, mut ends, mut start) = (Vec::new(), old_ends, lines.start);
        for line in self.text[lines.clone()].split('\n') {
            let (part, with) = change(line);
            new.push([&line[..part.start], with, &line[part.end..]].concat());
            for (end, old) in ends.iter_mut().zip(old_ends) {
                // A selection of whole lines stays one.
                if old >= start + part.start && (old > lines.start || self.anchor == self.cursor) {
                    *end = *end + with.len() - part.len().min(old - start - part.start);
                }
            }
            start += line.len() + 1;
        }
        self.replace(lines, &new.join("\n"));
        self.select(ends[0]..ends[1]);
    }
}
