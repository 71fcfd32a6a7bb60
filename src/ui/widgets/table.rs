//! Tables of cells, a row at a time. Each row is a strip of `egui_extras`, so that a row of another shape,
//! such as an attribute's fold, can lie between two of them.

use egui::{Align, Ui};
use egui_extras::{Size, Strip, StripBuilder};

use super::{caption, prose_tooltip, row};

pub struct Column {
    size: Size,
    heading: &'static str,
    align: Align,
    tooltip: &'static str,
}

impl Column {
    pub fn new(heading: &'static str, size: Size, align: Align, tooltip: &'static str) -> Self {
        Self { size, heading, align, tooltip }
    }

    pub fn untitled(size: Size) -> Self {
        Self::new("", size, Align::Min, "")
    }
}

/// One row, cut into cells of these widths.
pub fn strip(ui: &mut Ui, widths: impl IntoIterator<Item = Size>, cells: impl FnOnce(Strip<'_, '_>)) {
    row(ui, |ui| {
        // A strip's cells take their ids from the scope, which would be the same for every row.
        ui.push_id(ui.next_auto_id(), |ui| {
            widths.into_iter().fold(StripBuilder::new(ui), StripBuilder::size).horizontal(cells)
        })
    });
}

pub fn table_header(ui: &mut Ui, columns: &[Column]) {
    table_row(ui, columns, |mut row| {
        for &Column { heading, align, tooltip, .. } in columns {
            row.cell(|ui| {
                if !heading.is_empty() {
                    caption(ui, heading, ui.available_width(), align).on_hover_ui(prose_tooltip(tooltip));
                }
            });
        }
    });
    ui.add_space(-3.0);
}

pub fn table_row(ui: &mut Ui, columns: &[Column], cells: impl FnOnce(Strip<'_, '_>)) {
    strip(ui, columns.iter().map(|column| column.size), cells);
}
