//! Arrays, in the user's rows, with the columns lined up.

use super::{
    Line, Printer, text,
    values::{TypeNames, type_names},
};
use crate::{
    export::{
        Language::{C, Python, Rust, WebGl},
        table::{Cell, Field, Row, Table},
    },
    preset::Component,
};

const INDENT: &str = "    ";

/// A number with the brackets of the record and the field that it begins or ends.
#[derive(Default)]
struct PrintedCell {
    opening: String,
    number: String,
    closing: String,
}

impl PrintedCell {
    fn width(&self) -> usize {
        self.opening.len() + self.number.len() + self.closing.len()
    }
}

impl Printer {
    pub(super) fn table(&mut self, table: &Table) -> Vec<Line> {
        let name = self.name(&table.name);
        let record = format!("{}Record", camel_case(&table.name));
        let (opening, closing) = match table.component() {
            Some(component) => self.array_brackets(&name, component, table.records()),
            None => self.record_brackets(&name, &record, table),
        };
        let fields = table.fields.iter().enumerate();
        let mut places = fields.flat_map(|(at, field)| (0..field.count).map(move |nth| (at, nth))).cycle();
        let mut print = |cell: &Cell| {
            let (field, nth) = places.next().unwrap_or_default();
            self.cell(cell, &table.fields, field, nth, &record)
        };
        let rows: Vec<Vec<PrintedCell>> =
            table.rows.iter().map(|row| row.cells.iter().map(&mut print).collect()).collect();
        let mut lines: Vec<Line> = opening.into_iter().map(Line::code).collect();
        lines.extend(self.lined_up(table, &rows));
        lines.push(Line::code(closing));
        lines
    }

    fn array_brackets(&mut self, name: &str, component: Component, count: usize) -> (Vec<String>, String) {
        let TypeNames { javascript, c, rust, numpy, .. } = type_names(component);
        let (opening, closing) = match self.language {
            WebGl => (format!("const {name} = new {javascript}Array(["), "]);".to_owned()),
            C => (format!("static const {c} {name}[] = {{"), "};".to_owned()),
            Rust => (format!("let {name}: [{rust}; {count}] = ["), "];".to_owned()),
            Python => (format!("{name} = np.array(["), format!("], dtype=np.{numpy})")),
        };
        (vec![opening], closing)
    }

    fn record_brackets(&mut self, name: &str, record: &str, table: &Table) -> (Vec<String>, String) {
        let each = |print: &dyn Fn(&Field, TypeNames) -> String| -> Vec<String> {
            table.fields.iter().map(|field| print(field, type_names(field.component))).collect()
        };
        let (opening, closing) = match self.language {
            WebGl => {
                let types =
                    each(&|field, names| vec![format!("{}Array", names.javascript); field.count].join(", "));
                (vec![format!("const {name} = {}([{}], [", self.using("pack"), types.join(", "))], "]);")
            }
            C => {
                let members = each(&|field, names| {
                    format!("{INDENT}{} {}[{}];", names.c, self.name(&field.name), field.count)
                });
                let head = ["#pragma pack(push, 1)", "typedef struct {"].map(str::to_owned);
                let tail = [
                    format!("}} {record};"),
                    "#pragma pack(pop)".into(),
                    format!("static const {record} {name}[] = {{"),
                ];
                ([&head[..], &members, &tail].concat(), "};")
            }
            Rust => {
                let members = each(&|field, names| format!("[{}; {}]", names.rust, field.count)).join(", ");
                let array = format!("let {name}: [{record}; {}] = [", table.records());
                (vec!["#[repr(C, packed)]".into(), format!("struct {record}({members});"), array], "];")
            }
            Python => {
                let format = each(&|field, names| format!("{}{}", field.count, names.letter)).concat();
                let (module, count) = (self.using("struct"), table.records());
                (vec![format!("{name} = {module}.pack(\"<\" + \"{format}\" * {count}, *[")], "])")
            }
        };
        (opening, closing.to_owned())
    }

    /// Prints the cell that is the `nth` number of a field.
    fn cell(&mut self, cell: &Cell, fields: &[Field], field: usize, nth: usize, record: &str) -> PrintedCell {
        let Field { component, count, .. } = fields[field];
        let mut printed = PrintedCell { number: self.number(cell, component), ..PrintedCell::default() };
        let (record, field_brackets) = match self.language {
            C if fields.len() > 1 => (["{".to_owned(), "}".to_owned()], ["{", "}"]),
            Rust if fields.len() > 1 => ([format!("{record}("), ")".to_owned()], ["[", "]"]),
            _ => return printed,
        };
        if nth == 0 {
            printed.opening = [if field == 0 { &record[0] } else { "" }, field_brackets[0]].concat();
        }
        if nth + 1 == count {
            printed.closing =
                [field_brackets[1], if field + 1 == fields.len() { &record[1] } else { "" }].concat();
        }
        printed
    }

    fn number(&mut self, &Cell { value, ref word }: &Cell, component: Component) -> String {
        let is_same_hex = |digits| {
            i64::from_str_radix(digits, 16)
                .is_ok_and(|parsed| parsed as f64 == value && !digits.starts_with(['+', '-']))
        };
        match (component, self.language) {
            (Component::F16, C | Rust) => {
                format!("0x{:04X} /* {} */", half::f16::from_f64(value).to_bits(), value as f32)
            }
            (Component::F16 | Component::F32 | Component::F64, _) => self.float(value, component, word),
            _ if word.strip_prefix("0x").is_some_and(is_same_hex) => word.clone(),
            _ if component.is_packed() => format!("0x{:08X}", value as u32),
            _ => (value as i64).to_string(),
        }
    }

    fn lined_up(&self, table: &Table, rows: &[Vec<PrintedCell>]) -> Vec<Line> {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(cell.width());
        }
        let (mark, mut numbers) = (self.language.comment_mark(), 0..);
        let line = |(index, (row, cells)): (usize, (&Row, &Vec<PrintedCell>))| {
            let mut line = Line { text: INDENT.to_owned(), row: Some(index), ..Line::default() };
            for ((cell, width), number) in cells.iter().zip(&widths).zip(&mut numbers) {
                line.text.extend([&cell.opening, &" ".repeat(width - cell.width())].map(String::as_str));
                let place = line.text.len()..line.text.len() + cell.number.len();
                line.numbers.extend(table.buffer.map(|_| (place, number)));
                line.text.extend([&cell.number, &cell.closing, ", "]);
            }
            line.comment = line.text.len();
            let comment = text::one_line(self.language, &row.comment);
            match cells.is_empty().then(|| headings(mark, &comment, &widths)).flatten() {
                Some(headings) => line.text += &headings,
                None if comment.is_empty() => {}
                None => line.text.extend([if cells.is_empty() { "" } else { " " }, mark, " ", &comment]),
            }
            line.text.truncate(line.text.trim_end().len());
            line.comment = line.comment.min(line.text.len());
            line
        };
        table.rows.iter().zip(rows).enumerate().map(line).collect()
    }
}

/// A comment with a short word for each column, with every word over its own.
fn headings(mark: &str, comment: &str, widths: &[usize]) -> Option<String> {
    let words: Vec<&str> = comment.split_whitespace().collect();
    let (mut line, mut end) = (mark.to_owned(), 0);
    for (word, width) in words.iter().zip(widths) {
        end += width + 2;
        let room = (end - 2).saturating_sub(line.chars().count() + word.chars().count());
        line.extend([&" ".repeat(room.max(1)), *word]);
    }
    (words.len() == widths.len() && words.iter().zip(widths).all(|(word, width)| word.len() <= *width))
        .then_some(line)
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
