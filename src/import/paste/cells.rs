//! Numbers in a table: CSV, a spreadsheet's cells, or plain rows.

use std::borrow::Cow;

use super::{PasteError, PastedNumbers, literals::constant};
use crate::{counts::counted, import::code::among, preset::Real, vertex::parse_number};

/// Expressions are worked out one by one, which is slow, and no real table has this many.
const MOST_EXPRESSIONS: usize = 100_000;
const MOST_EXPRESSION_BYTES: usize = 100;
/// From this magnitude on, a 32-bit float has no thousandths.
const FAR: f64 = 16_384.0;
/// Lines of headings, and cells in one.
const MOST_HEADINGS: usize = 64;

/// What stands where a number is missing.
const NO_NUMBER: &str = "na null none missing";

/// The names of rows that are worked out from the others.
const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "average", "mean"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Separator {
    /// A spreadsheet's tab, semicolon or comma. A comma within a cell is a decimal mark.
    Cell(char),
    /// Commas, spaces and semicolons alike.
    #[default]
    Any,
}

struct Line<'t> {
    number: u32,
    code: &'t str,
    comment: &'t str,
}

pub fn read(text: &str) -> Result<PastedNumbers, PasteError> {
    let text = with_cells_on_one_line(text);
    let lines = lines(&text);
    let mut table = Table { separator: separator(&lines), ..Table::default() };
    table.pasted.text.reserve(text.len() + text.len() / 4);
    table.learn_shape(&lines);
    for line in &lines {
        table.row(line)?;
    }
    table.finish()
}

/// A spreadsheet puts quotes round a cell that has a line break in it. The break moves to the row's end, so that
/// later lines keep their numbers.
fn with_cells_on_one_line(text: &str) -> Cow<'_, str> {
    let is_open = |row: &str| row.matches('"').count() % 2 == 1 && !row.contains(['#', '/']);
    if !text.contains('"') || !text.lines().any(is_open) {
        return text.into();
    }
    let (mut joined, mut lines) = (String::with_capacity(text.len()), text.lines());
    while let Some(line) = lines.next() {
        let closing =
            is_open(line).then(|| lines.clone().take(MOST_HEADINGS).position(|next| next.contains('"')));
        let breaks = closing.flatten().map_or(0, |last| last + 1);
        joined.push_str(line);
        joined.extend(lines.by_ref().take(breaks).flat_map(|next| [" ", next]));
        joined.extend(std::iter::repeat_n('\n', 1 + breaks));
    }
    joined.into()
}

/// Each line apart from its comment.
fn lines(text: &str) -> Vec<Line<'_>> {
    let is_named_row =
        |line: &str| line.starts_with(char::is_alphabetic) && line.ends_with(|c: char| c.is_ascii_digit());
    let has_names = text.lines().take(MOST_HEADINGS).filter(|line| is_named_row(line)).nth(1).is_some();
    let lines = text.lines().zip(1..).map(|(whole, number)| {
        let starts = |&at: &usize| match whole.split_at(at) {
            (before, rest) if rest.starts_with('#') => {
                !is_cell_error(rest) && !is_in_cell(before, rest, has_names)
            }
            (_, rest) => rest.starts_with("//"),
        };
        let start = memchr::memchr2_iter(b'#', b'/', whole.as_bytes()).find(starts);
        let (code, comment) = whole.split_at(start.unwrap_or(whole.len()));
        Line { number, code, comment }
    });
    lines.collect()
}

/// Whether the `#` that `rest` starts with is a heading, a colour such as `#ff8000`, or part of a name such as `Apt #4`.
fn is_in_cell(before: &str, rest: &str, has_names: bool) -> bool {
    const MARKS: [char; 3] = [',', ';', '\t'];
    let (word, goes_on) = rest[1..].split_once(MARKS).map_or((&rest[1..], false), |(word, _)| (word, true));
    let start = before.rsplit(MARKS).next().unwrap_or_default();
    let is_color = word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    match (start.is_empty(), word.parse::<u32>().is_ok()) {
        (true, _) if is_color => goes_on || !before.is_empty(),
        (true, is_number) => goes_on && before.is_empty() && (word.is_empty() || (is_number && has_names)),
        (false, is_number) => is_number && is_name(start.trim()),
    }
}

/// What a spreadsheet writes for a formula that fails.
fn is_cell_error(text: &str) -> bool {
    ["#N/A", "#DIV/0", "#VALUE", "#REF", "#NAME", "#NUM", "#NULL"].iter().any(|error| text.starts_with(error))
}

fn separator(lines: &[Line<'_>]) -> Separator {
    let has_digits = |code: &&str| code.contains(|c: char| c.is_ascii_digit());
    let rows: Vec<&str> = lines.iter().rev().map(|line| line.code).filter(has_digits).take(50).collect();
    let parts = |mark: char| {
        let is_cell = |cell: &str| {
            !cell.trim().ends_with(',')
                && cell.matches(',').count() < 2
                && !cell.contains(", ")
                && !is_several(cell)
        };
        rows.iter().any(|row| row.trim().trim_end_matches(mark).contains(mark))
            && rows.first().is_some_and(|row| row.split(mark).all(is_cell))
    };
    match ['\t', ';'].into_iter().find(|mark| parts(*mark)) {
        Some(mark) => Separator::Cell(mark),
        None if rows.iter().any(|row| row.contains('"')) => Separator::Cell(','),
        None if rows.first().is_some_and(|last| has_spaced_name(lines, last)) => Separator::Cell(','),
        None => Separator::Any,
    }
}

/// Whether a heading shows that the `Point 1` of `Point 1,0,0` is one cell.
fn has_spaced_name(lines: &[Line<'_>], last_row: &str) -> bool {
    let commas = |code: &str| code.matches(',').count();
    let is_heading = |line: &Line<'_>| {
        commas(line.code) == commas(last_row)
            && line.code.split_terminator(',').all(|cell| is_label(cell.trim()))
    };
    let has_one =
        |line: &Line<'_>| line.code.split(',').map(str::trim).any(|cell| cell.contains(' ') && is_name(cell));
    let heading = lines.iter().take(MOST_HEADINGS).position(is_heading).filter(|_| last_row.contains(','));
    heading.is_some_and(|heading| lines[heading..].iter().any(has_one))
}

fn is_several(cell: &str) -> bool {
    cell.split_whitespace().nth(1).is_some()
        && cell.split_whitespace().all(|word| parse_number(word.trim_end_matches(',')).is_some())
}

#[derive(Default)]
struct Table {
    separator: Separator,
    pasted: PastedNumbers,
    /// How many numbers the first row has.
    width: Option<usize>,
    /// Whether its first cell is empty, and its last.
    empty_ends: Option<[bool; 2]>,
    headings: Vec<Vec<String>>,
    /// The columns that hold names or notes.
    labels: Vec<usize>,
    /// How many cells the last row has, names included.
    cells_in_a_row: Option<usize>,
    expressions: usize,
    /// The first cells that tell what a comma and a point mean here, and the first that could be either.
    decimal_comma: Option<String>,
    decimal_point: Option<String>,
    doubtful: Option<(u32, String)>,
}

impl Table {
    /// A line's cells, without the empty ones at either end.
    fn cells<'t>(&self, code: &'t str) -> Vec<Cow<'t, str>> {
        let mut cells: Vec<Cow<'t, str>> = match self.separator {
            Separator::Cell(mark) => {
                let mut is_quoted = false;
                let cells = code.split(|c| {
                    is_quoted ^= c == '"';
                    c == mark && !is_quoted
                });
                cells.map(|cell| cell.trim().trim_matches('"').trim().into()).collect()
            }
            Separator::Any => {
                let mut cells = Vec::new();
                for cell in code.split([',', ';']).map(str::trim) {
                    // `1 / 3` is one number; `1 -3` and `x y` are two things.
                    let is_expression = || {
                        cell.split_whitespace().any(|word| {
                            word.ends_with(['+', '-', '*', '/', '(', '−'])
                                || word.starts_with(['*', '/', ')', '('])
                        })
                    };
                    match cell.contains(char::is_whitespace) && !is_expression() {
                        true => cells.extend(cell.split_whitespace().map(Cow::from)),
                        false => cells.push(cell.into()),
                    }
                }
                cells
            }
        };
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells.drain(..cells.iter().take_while(|cell| cell.is_empty()).count());
        cells
    }

    fn empty_ends(&self, code: &str) -> [bool; 2] {
        let mark = if let Separator::Cell(mark) = self.separator { mark } else { ',' };
        let code = code.trim_matches(' ');
        [code.trim_start_matches("\"\"").starts_with(mark), code.ends_with(mark)]
    }

    /// The last rows show what a row of numbers looks like: how many it has, and where its names stand, as the
    /// first cell of `A, 0, 1` does.
    fn learn_shape(&mut self, lines: &[Line<'_>]) {
        let rows = lines.iter().rev().map(|line| self.cells(line.code));
        let rows = rows.filter(|cells| cells.iter().any(|cell| is_plain_number(cell))).take(MOST_HEADINGS);
        let mut rows: Vec<_> = rows.map(|cells| self.with_whole_names(cells)).collect();
        let lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
        let commonest = lengths.iter().rev().max_by_key(|&a| lengths.iter().filter(|&b| a == b).count());
        let Some(&length) = commonest.filter(|_| rows.len() > 1) else { return };
        rows.retain(|cells| cells.len() == length);
        let holds_names = |&column: &usize| {
            let cells = || {
                rows.iter()
                    .map(|cells| &*cells[column])
                    .filter(|cell| !among(&cell.to_lowercase(), NO_NUMBER))
            };
            let is_measure =
                |cell: &str| cell.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
            let is_hex_or_label = |cell: &&str| is_label(cell) || cell.starts_with('#');
            cells().filter(is_hex_or_label).count() * 2 > rows.len().max(2)
                && cells().any(|cell| is_name(cell) && !is_measure(cell))
        };
        self.labels = (0..length.min(MOST_HEADINGS)).filter(holds_names).collect();
        self.cells_in_a_row = Some(length);
    }

    /// Between bare spaces, words that follow one another are one name.
    fn with_whole_names<'t>(&self, mut cells: Vec<Cow<'t, str>>) -> Vec<Cow<'t, str>> {
        cells.dedup_by(|next, name| {
            let goes_on =
                self.separator == Separator::Any && is_name(name) && (is_name(next) || next.starts_with('#'));
            if goes_on {
                *name = format!("{name} {next}").into();
            }
            goes_on
        });
        cells
    }

    /// A line that has numbers wherever the last rows have is one of the rows. Else a title may have a number in
    /// it, as `Backend 3` has, while a row with one typo has more numbers than words.
    fn is_heading(&self, cells: &[Cow<'_, str>]) -> bool {
        let cells = &cells[..cells.len().min(MOST_HEADINGS)];
        let whole = self.with_whole_names(cells.to_vec());
        let is_in_place =
            |(column, cell): (usize, &Cow<'_, str>)| self.labels.contains(&column) || is_plain_number(cell);
        if self.cells_in_a_row == Some(whole.len()) && whole.iter().enumerate().all(is_in_place) {
            return false;
        }
        let has_name = cells.iter().any(|cell| is_name(cell));
        let words = cells.iter().filter(|cell| (has_name && is_label(cell)) || is_sign(cell)).count();
        let starts_with_word = is_name(&cells[0]) && !cells[0].contains(|c: char| c.is_ascii_digit());
        words == cells.len() || (starts_with_word && words > self.labels.len() && words * 2 >= cells.len())
    }

    /// pandas writes `,0,1,2` above columns that have no names.
    fn numbers_its_columns(&self, code: &str, cells: &[Cow<'_, str>]) -> bool {
        self.empty_ends(code)[0]
            && self.cells_in_a_row == Some(cells.len() + 1)
            && cells.iter().enumerate().all(|(column, cell)| *cell == column.to_string())
    }

    fn row(&mut self, line: &Line<'_>) -> Result<(), PasteError> {
        let mut cells = self.cells(line.code);
        let is_heading = self.width.is_none()
            && !cells.is_empty()
            && self.headings.len() < MOST_HEADINGS
            && (self.is_heading(&cells) || self.numbers_its_columns(line.code, &cells));
        let is_blank = cells.is_empty();
        let mut labels = Vec::new();
        if !is_heading && !self.labels.is_empty() {
            cells = self.with_whole_names(cells);
        }
        // In a full row, whatever stands among the names is one, be it `101` or `Nan`.
        let is_full = self.cells_in_a_row == Some(cells.len());
        for &column in self.labels.iter().rev() {
            labels.extend(
                cells.get(column).is_some_and(|cell| is_full || is_name(cell)).then(|| cells.remove(column)),
            );
        }
        let text = &mut self.pasted.text;
        text.push('\n');
        if labels.iter().any(|label| SUMMARIES.iter().any(|word| label.eq_ignore_ascii_case(word))) {
            text.extend(["// ", line.code.trim()]);
            self.pasted
                .remarks
                .push(format!("Line {} sums up the others, so it is kept as a comment.", line.number));
        } else if is_heading {
            text.extend(["// ", line.code.trim().trim_end_matches([',', ';']).replace('\t', "  ").as_str()]);
            let names: Vec<String> = cells.iter().map(|cell| cell.to_string()).collect();
            // pandas and R leave the column of row numbers without a name.
            let numbered = self.empty_ends(line.code)[0].then(|| [&[String::new()], &names[..]].concat());
            self.headings.extend([names].into_iter().chain(numbered));
        } else if !cells.is_empty() {
            self.check_row(line, cells.len())?;
            self.pasted.count += cells.len();
            for (column, cell) in cells.iter().enumerate() {
                let word = self.number(cell, column, line.number)?;
                self.pasted.text.extend([if column == 0 { "" } else { " " }, &word, ","]);
            }
            self.pasted.text.extend(labels.iter().rev().flat_map(|label| [" // ", label]));
        }
        let gap = if is_blank || line.comment.is_empty() { "" } else { " " };
        self.pasted.text.extend([gap, line.comment.trim_end()]);
        Ok(())
    }

    /// A table with a heading or names, or from a spreadsheet, has as many numbers in each row as in its first.
    fn check_row(&mut self, &Line { number, code, .. }: &Line<'_>, count: usize) -> Result<(), PasteError> {
        let refuse = |cause: &str| Err(PasteError::new(number, cause));
        let is_tight = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b',', b'0'..=b'9']);
        let is_spaced = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b' ', b'0'..=b'9' | b'-' | b' ']);
        let threes = || code.trim().as_bytes().windows(3);
        let is_minus_nothing = || count == 2 && code.trim().starts_with("-0,");
        if self.separator == Separator::Any
            && !code.contains('.')
            && threes().any(is_tight)
            && (threes().any(is_spaced) || is_minus_nothing())
        {
            return refuse(
                "its commas could be decimal marks, or could part numbers. Use points, or semicolons between the numbers",
            );
        }
        let is_grouped = |cell: &str| matches!(cell.trim().trim_start_matches('-').split_once([' ', '\u{a0}', '\u{202f}']), Some((first, rest)) if first.len() <= 3 && first.parse::<u16>().is_ok() && rest.bytes().take_while(u8::is_ascii_digit).count() == 3);
        if self.separator == Separator::Any
            && code.contains([',', ';'])
            && code.split([',', ';']).any(is_grouped)
        {
            return refuse(
                "a space in it could group thousands, or could part numbers. Leave it out, or use a comma",
            );
        }
        let ends @ [starts_empty, ends_empty] = self.empty_ends(code);
        if *self.empty_ends.get_or_insert(ends) == [ends_empty, starts_empty] && starts_empty != ends_empty {
            return refuse(&format!("its {} cell is empty", if starts_empty { "first" } else { "last" }));
        }
        let first = *self.width.get_or_insert(count);
        let is_regular =
            self.separator != Separator::Any || !self.headings.is_empty() || !self.labels.is_empty();
        match is_regular && count != first {
            true => refuse(&format!("this row has {}, and the first has {first}", counted(count, "number"))),
            false => Ok(()),
        }
    }

    fn number<'c>(&mut self, cell: &'c str, column: usize, line: u32) -> Result<Cow<'c, str>, PasteError> {
        if cell.is_empty() {
            return Err(PasteError::new(line, format!("cell {} is empty", column + 1)));
        }
        let refuse = |cause: &str| {
            let start = cell.chars().take(40).collect::<String>().replace('`', "'");
            Err(PasteError::new(line, format!("`{start}` {cause}")))
        };
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if let Some((whole, fraction)) =
            cell.split_once([',', '.']).filter(|_| self.separator != Separator::Any)
        {
            let (whole, has_comma) = (whole.trim_start_matches(['-', '+', '−']), cell.contains(','));
            let could_be_grouped = is_digits(whole)
                && whole.len() <= 3
                && !whole.starts_with('0')
                && is_digits(fraction)
                && fraction.len() == 3;
            // With semicolons the comma is the decimal mark, and with others the point.
            let is_unusual = has_comma != (self.separator == Separator::Cell(';'));
            match (could_be_grouped && is_unusual, has_comma) {
                _ if has_comma && cell.contains('.') => {
                    return refuse("has marks between its thousands. Leave them out");
                }
                (true, _) => _ = self.doubtful.get_or_insert_with(|| (line, cell.to_owned())),
                (false, true) => _ = self.decimal_comma.get_or_insert_with(|| cell.to_owned()),
                (false, false) => _ = self.decimal_point.get_or_insert_with(|| cell.to_owned()),
            }
        } else if cell.len() > 1
            && cell.starts_with('0')
            && is_digits(cell)
            && self.separator == Separator::Any
        {
            return refuse(
                "has a zero in front. If the comma before it is a decimal mark, use a point; if it groups thousands, leave it out",
            );
        }
        let word: Cow<'c, str> = if cell.is_ascii() && !cell.contains(',') {
            cell.into()
        } else {
            cell.replace(',', ".").replace('−', "-").into()
        };
        if let Some(value) = parse_number(&word) {
            if value.abs() > FAR && (f64::from(value as f32) - value).abs() > 1e-3 {
                self.pasted.too_precise.get_or_insert_with(|| cell.to_owned());
            }
            return Ok(word);
        }
        if ['-', '/'].iter().any(|&mark| word.split(mark).filter(|part| is_digits(part)).count() >= 3) {
            return refuse("looks like a date, not a number");
        }
        if word.strip_prefix('(').and_then(|rest| parse_number(rest.strip_suffix(')')?)).is_some() {
            return refuse(
                "could be negative, as accounts write it. Use a minus sign, or leave the brackets out",
            );
        }
        self.expressions += 1;
        // In a table, `^` is a power.
        let value = (self.expressions <= MOST_EXPRESSIONS && word.len() <= MOST_EXPRESSION_BYTES)
            .then(|| constant(&word.replace('^', "**")))
            .flatten();
        value.map_or_else(|| refuse("is not a number"), |value| Ok(Real(value).to_string().into()))
    }

    fn finish(mut self) -> Result<PastedNumbers, PasteError> {
        let width = self.width.ok_or(PasteError::new(None, "it has no numbers"))?;
        if let Some((comma, point)) = self.decimal_comma.as_ref().zip(self.decimal_point.as_ref()) {
            let cause =
                format!("`{comma}` has a decimal comma and `{point}` a decimal point. Use one of them");
            return Err(PasteError::new(None, cause));
        }
        if let Some((line, cell)) = self.doubtful {
            let settled = if cell.contains(',') { &self.decimal_comma } else { &self.decimal_point };
            if settled.is_none() {
                let cause = format!("the mark in `{cell}` could be a decimal one, or could group thousands");
                return Err(PasteError::new(line, cause));
            }
        }
        if !self.headings.is_empty() {
            self.pasted.remarks.push("The lines above the numbers are kept as comments.".to_owned());
        }
        // A title has fewer cells, and units come after the names.
        self.pasted.columns =
            self.headings.into_iter().find(|names| names.len() == width).unwrap_or_default();
        self.pasted.text = format!("\n{}\n", self.pasted.text.trim());
        Ok(self.pasted)
    }
}

fn is_plain_number(cell: &str) -> bool {
    parse_number(&cell.replace(',', ".")).is_some()
}

/// Whether a cell has letters and is no number or expression, as `New York`, `Points:0` and `3rd` are.
fn is_name(cell: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || matches!(c, '_' | char::REPLACEMENT_CHARACTER);
    let is_mistyped_number =
        || !cell.starts_with(is_letter) && cell.chars().filter(|&c| is_letter(c)).count() < 2;
    let is_expression = || cell.len() <= MOST_EXPRESSION_BYTES && constant(cell).is_some();
    cell.contains(is_letter) && !is_plain_number(cell) && !is_mistyped_number() && !is_expression()
}

/// A name, or what only looks like a number: a column of names may have `E`, `Pi` or `Nan` in it.
fn is_label(cell: &str) -> bool {
    is_name(cell) || (!cell.is_empty() && cell.chars().all(char::is_alphabetic))
}

/// Whether a cell is a symbol, such as `%` or `-` in a heading.
fn is_sign(cell: &str) -> bool {
    !cell.contains(|c: char| c.is_ascii_digit()) && constant(cell).is_none()
}
