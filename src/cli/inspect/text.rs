//! `inspect`, for people to read.

use std::{
    io::{self, Write},
    ops::Range,
};

use super::{Listing, Pixel, write_each};
use crate::{
    counts::counted,
    scene::{Plan, Scene},
    trace::{InputColumn, Table, shown, shown_all, values::Variable},
};

/// Columns are as wide as this many rows need, so that printing can start at once.
const ROWS_MEASURED: usize = 500;

pub fn listing(
    out: &mut impl Write,
    Listing { table, rows, shapes, fragments }: &Listing<'_>,
) -> io::Result<()> {
    writeln!(out, "{} › {}\n", table.trace.funnel, counted(*fragments, "fragment"))?;
    print_table(out, table, rows.clone())?;
    if let Some((_, kind)) = table.trace.funnel.emitted {
        writeln!(out, "\nEmitted:\n")?;
        let corners = kind.corners().len();
        print_table(out, &Table { emitted: true, ..*table }, shapes.start * corners..shapes.end * corners)?;
    }
    Ok(())
}

fn print_table(out: &mut impl Write, table: &Table<'_>, rows: Range<usize>) -> io::Result<()> {
    let titles =
        ["#".to_owned()].into_iter().chain(table.headings().into_iter().map(|heading| heading.title));
    let (titles, cells) =
        (titles.collect::<Vec<_>>(), |row: usize| [row.to_string()].into_iter().chain(table.row(row)));
    let mut widths: Vec<usize> = titles.iter().map(String::len).collect();
    for row in rows.clone().take(ROWS_MEASURED) {
        widths.iter_mut().zip(cells(row)).for_each(|(width, cell)| *width = cell.len().max(*width));
    }
    write_line(out, titles.into_iter(), &widths)?;
    write_each(out, &rows, |text, row| write_line(text, cells(row), &widths))
}

fn write_line(out: &mut impl Write, cells: impl Iterator<Item = String>, widths: &[usize]) -> io::Result<()> {
    let padded: String = cells.zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
    writeln!(out, "{}", padded.trim_end())
}

pub fn pixel(
    out: &mut impl Write,
    scene: &Scene,
    plan: &Plan,
    Pixel { place: [x, y], color, winner, variables }: &Pixel,
) -> io::Result<()> {
    writeln!(out, "pixel {x},{y} is {}", shown_all(&color.map(f64::from)))?;
    let Some((report, trace)) = winner else { return writeln!(out, "nothing drew it: it is the background") };
    let hit = report.hit;
    writeln!(out, "draw {}, {}", hit.draw, report.summary)?;
    let weights: Vec<String> = report.corners.iter().map(|(_, weight)| shown(*weight)).collect();
    writeln!(out, "weights {}", weights.join(", "))?;
    for (name, value) in &report.inputs {
        writeln!(out, "{name} = {}", shown_all(value))?;
    }
    let inputs = InputColumn::all(scene, hit.draw, &plan.draws[hit.draw]);
    for &row in &report.rows {
        writeln!(out, "vertex {}", trace.vertex(row))?;
        for input in &inputs {
            writeln!(out, "  {} = {}", input.name, input.fetch(scene, trace.vertex(row), hit.instance))?;
        }
    }
    if !variables.is_empty() {
        writeln!(out, "fragment shader")?;
    }
    for Variable { name, line, value } in variables {
        writeln!(out, "  line {line}: {name} = {value}")?;
    }
    Ok(())
}
