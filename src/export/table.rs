//! An array as rows of numbers, with the comments that the user wrote among them.

use crate::{
    preset::Component,
    vertex::{Block, Numbers, Rows},
};

#[derive(Clone, PartialEq)]
pub struct Table {
    pub name: String,
    /// One record. It is a single field of one number where all the numbers have one type.
    pub fields: Vec<Field>,
    pub rows: Vec<Row>,
    /// The preset's buffer, if these are its very numbers.
    pub buffer: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub component: Component,
    pub count: usize,
}

/// A row with no cells is a comment on a line of its own, or a blank line.
#[derive(Clone, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub comment: String,
}

#[derive(Clone, PartialEq)]
pub struct Cell {
    /// The number as it is stored.
    pub value: f64,
    /// The number as it was typed, if it was.
    pub word: String,
}

impl Table {
    pub fn bytes(&self) -> usize {
        let record =
            self.fields.iter().flat_map(|field| std::iter::repeat_n(field.component.bytes(), field.count));
        record.cycle().take(self.rows.iter().map(|row| row.cells.len()).sum()).sum()
    }

    /// `stride_bytes` makes the rows where the text's lines do not.
    pub fn new(name: String, numbers: &Numbers, fields: Vec<Field>, stride_bytes: Option<usize>) -> Self {
        let mut table = Self { name, fields, rows: Vec::new(), buffer: None };
        let (rows, text, mut done) =
            (Rows::new(numbers, stride_bytes), numbers.text().map_or("", |text| text), 0);
        if let Some(Block::Vertices(_)) = numbers.block() {
            table.add_comments("// position, normal, uv", true);
        }
        for row in (0..rows.count()).map(|row| rows.row(row)) {
            for number in row.clone() {
                let span = if text.is_empty() { 0..0 } else { numbers.span(number) };
                table.add_comments(&text[done..span.start], number == row.start);
                if number == row.start {
                    table.rows.push(Row::default());
                }
                table.add_cell(Cell { value: numbers.value(number), word: text[span.clone()].to_owned() });
                done = span.end;
            }
        }
        // Whatever reads the buffer stops before these.
        let record: usize = table.fields.iter().map(|field| field.count).sum();
        for _ in numbers.count()..numbers.count().next_multiple_of(record) {
            table.add_cell(Cell { value: 0.0, word: String::new() });
        }
        table.add_comments(text[done..].trim_end(), true);
        table
    }

    pub fn of_bytes(name: String, bytes: &[u8], component: Component, columns: usize) -> Self {
        let cell = |bytes: &[u8]| Some(Cell { value: component.decode(bytes)?, word: String::new() });
        let row = |bytes: &[u8]| Row {
            cells: bytes.chunks(component.bytes()).filter_map(cell).collect(),
            comment: String::new(),
        };
        let rows = bytes.chunks(columns * component.bytes()).map(row).collect();
        Self { name, fields: vec![Field::lone(component)], rows, buffer: None }
    }

    /// The type of all its numbers, if they have one.
    pub fn component(&self) -> Option<Component> {
        (self.fields.len() == 1).then(|| self.fields[0].component)
    }

    pub fn records(&self) -> usize {
        let numbers: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        numbers / self.fields.iter().map(|field| field.count).sum::<usize>()
    }

    fn add_cell(&mut self, cell: Cell) {
        if let Some(row) = self.rows.last_mut() {
            row.cells.push(cell);
        }
    }

    /// Takes what stands between two numbers. Comments within a row go to its end.
    fn add_comments(&mut self, mut gap: &str, ends_row: bool) {
        let mut line_ends = 0;
        while !gap.is_empty() {
            let (length, comment) = match gap.as_bytes() {
                [b'/', b'*', ..] => {
                    let inside = gap[2..].split("*/").next().unwrap_or_default();
                    (gap.len().min(inside.len() + 4), inside)
                }
                [b'/' | b'#', ..] => {
                    let line = gap.split('\n').next().unwrap_or_default();
                    (line.len(), line.trim_start_matches(['/', '#']))
                }
                _ => (gap.ceil_char_boundary(1), ""),
            };
            line_ends += usize::from(gap.starts_with('\n'));
            if gap.starts_with('\n') && line_ends == 2 && ends_row && !self.rows.is_empty() {
                self.rows.push(Row::default());
            }
            for line in comment.lines().map(str::trim).filter(|line| !line.is_empty()) {
                let is_within_row = line_ends == 0 || !ends_row;
                match self.rows.last_mut().filter(|row| !row.cells.is_empty() && is_within_row) {
                    Some(row) => row.comment.extend([if row.comment.is_empty() { "" } else { "; " }, line]),
                    None => self.rows.push(Row { cells: Vec::new(), comment: line.to_owned() }),
                }
                line_ends = 0;
            }
            gap = &gap[length..];
        }
    }
}

impl Field {
    pub fn lone(component: Component) -> Self {
        Self { name: String::new(), component, count: 1 }
    }
}
