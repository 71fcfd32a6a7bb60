//! A slider with a button for each way, for going through a draw's vertices or a loop's turns.

use crate::counts::grouped;
use egui::{Align, Layout, Slider, Ui};

use super::{caption, name, tool};

pub struct Stepper<'a> {
    /// What a screen reader calls the slider, and what one step is of.
    pub name: &'a str,
    pub noun: &'a str,
    pub count: usize,
    /// The place of the first of them. One past the last is the end, where all are shown.
    pub first: usize,
}

impl Stepper<'_> {
    /// Fills the rest of the row, and gives the place that the user moved to.
    pub fn show(&self, ui: &mut Ui, before: usize) -> usize {
        let (end, total, mut place) = (self.first + self.count, grouped(self.count), before);
        let text = match before == end {
            true => format!("all {total}"),
            false => format!("{} / {total}", grouped(before + 1 - self.first)),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // As wide as it can get, so that the buttons stay under the pointer.
            caption(ui, &text, 7.5 * (2 * total.len() + 4) as f32, Align::Max);
            ui.spacing_mut().item_spacing.x = 0.0;
            for (sign, way, by) in [("›", "Next", 1), ("‹", "Previous", -1)] {
                let tip = format!("{way} {}", self.noun);
                if name(&tool(ui, sign, true).on_hover_text(&tip), &tip).clicked() {
                    place =
                        if before == end && by > 0 { self.first } else { place.saturating_add_signed(by) };
                }
            }
            ui.add_space(4.0);
            ui.spacing_mut().slider_width = ui.available_width().max(10.0);
            name(&ui.add(Slider::new(&mut place, 0..=end).show_value(false).smart_aim(false)), self.name);
        });
        place
    }
}
