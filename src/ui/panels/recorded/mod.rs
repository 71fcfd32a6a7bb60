//! The panes of the Calls layout: the calls, what is bound at one of them, and the source that made it.

pub mod list;
pub mod source;
pub mod state;

use egui::{Color32, Rect, Ui};

use crate::ui::theme::Palette;

const ROW: f32 = 20.0;

/// Each buffer has one colour in all these panes.
fn buffer_color(palette: &Palette, buffer: u32) -> Color32 {
    palette.attribute((buffer as usize).saturating_sub(1))
}

/// Marks the chosen row, and one with a mistake.
fn mark_row(ui: &Ui, rect: Rect, is_chosen: bool, is_mistaken: bool) {
    let palette = Palette::of(ui);
    if let Some(color) = is_chosen.then_some(palette.accent).or(is_mistaken.then_some(palette.error)) {
        ui.painter().rect_filled(rect, 0, palette.tint(color));
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0), 0, color);
    }
}
