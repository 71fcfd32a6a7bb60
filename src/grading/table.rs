//! The marks as a table, for a terminal and for a spreadsheet.

use std::io;

use super::{Marks, Row, gradebook};

/// A longer name pushes its own row along, and no other.
const MOST_NAME_WIDTH: usize = 48;

const HEADINGS: [&str; 9] =
    ["file", "result", "what is wrong", "cause", "student", "id", "points", "out of", "remarks"];

pub fn name_width(names: impl Iterator<Item = String>) -> usize {
    names.map(|name| name.chars().count()).filter(|&width| width <= MOST_NAME_WIDTH).max().unwrap_or(0)
}

pub fn row(Row { file: name, mark, .. }: &Row, width: usize) -> String {
    let cause = mark.causes.first().map(|cause| format!("Cause: {cause}"));
    let lines: Vec<&str> = mark.faults.iter().chain(&cause).map(String::as_str).collect();
    let said = lines.join(&format!("\n{:1$}", "", width + 4 + mark.result().len()));
    format!("{name:width$}  {}  {said}", mark.result()).trim_end().to_owned()
}

/// Whether the text starts as [`csv`] or a gradebook does, also after a spreadsheet has saved it again.
pub fn is_csv(text: &str) -> bool {
    let text = text.replace('"', "");
    let cells: Vec<&str> = text.split([',', ';', '\t']).take(3).collect();
    cells == HEADINGS[..3] || gradebook::is_gradebook(&cells)
}

pub fn csv(marks: &Marks) -> io::Result<Vec<u8>> {
    // Without the mark, Excel does not take it for UTF-8.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(HEADINGS)?;
    for row @ Row { file, student, mark, .. } in &marks.rows {
        let [faults, causes, remarks] = [&mark.faults, &mark.causes, &row.remarks()].map(|all| all.join(" "));
        let (points, most) = (row.points(), marks.most_points().to_string());
        let cells =
            [file, mark.result(), &faults, &causes, &student.name, &student.id, &points, &most, &remarks];
        writer.write_record(cells.map(as_text))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// Keeps a cell from being taken for a formula, also by a spreadsheet that splits cells at semicolons.
pub(super) fn as_text(cell: &str) -> String {
    let is_formula = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    cell.split_inclusive(';').flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}
