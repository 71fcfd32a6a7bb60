//! Changing a number by dragging it, or with the arrow keys.

use egui::{Response, Ui};

/// How a number answers to dragging and to the arrow keys.
#[derive(Clone, Copy)]
pub struct Steps {
    pub value: f64,
    pub whole: bool,
    pub least: f64,
}

impl Steps {
    /// The value `count` steps on, where a step is one in that decimal place.
    pub(super) fn moved(self, count: f64, decimals: i32) -> f64 {
        let unit = 10f64.powi(decimals.max(0));
        let start = if self.value.is_finite() { self.value } else { 0.0 };
        (((start + count * 10f64.powi(-decimals)) * unit).round() / unit).max(self.least) + 0.0
    }

    /// An angle goes by whole degrees, however small it is.
    pub(super) fn dragged(self, ui: &Ui, response: &Response, is_angle: bool) -> Option<f64> {
        if !response.dragged() {
            return None;
        }
        // Where the drag began, and how far it has gone, counted in steps.
        let (start, travelled) = ui.data_mut(|data| {
            if response.drag_started() {
                data.insert_temp(response.id, (self.value, 0f64));
            }
            *data.get_temp_mut_or(response.id, (self.value, 0f64))
        });
        let fine = ui.input(|input| input.modifiers.shift);
        let magnitude = if start.is_finite() { start.abs().log10().floor().max(0.0) as i32 } else { 0 };
        let (decimals, points_per_step) = match self.whole {
            true => ((2 - magnitude).min(0).max(-magnitude), if magnitude >= 2 { 2.0 } else { 8.0 }),
            false if is_angle => (0, 1.5),
            false => (2 - magnitude, 1.5),
        };
        let speed = if fine { 0.1 } else { 1.0 };
        let travelled = travelled + f64::from(response.drag_delta().x) / points_per_step * speed;
        ui.data_mut(|data| data.insert_temp(response.id, (start, travelled)));
        let start = Self { value: start, ..self };
        let value = match fine && !self.whole {
            true => start.moved((travelled * 10.0).round(), decimals + 1),
            false => start.moved(travelled.round(), decimals),
        };
        (response.drag_delta().x != 0.0 && value != self.value).then_some(value)
    }
}
