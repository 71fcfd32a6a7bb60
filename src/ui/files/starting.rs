//! The choice of what a new preset starts as.

use egui::{Button, RichText, Ui, vec2};

use crate::ui::{starter::STARTERS, theme::Palette, widgets};

/// Says whether one was chosen, which is then in `chosen`. The first has the keyboard.
pub fn choices(ui: &mut Ui, chosen: &mut usize) -> bool {
    ui.spacing_mut().item_spacing.y = 4.0;
    let mut has_chosen = false;
    for (index, starter) in STARTERS.iter().enumerate() {
        let summary = RichText::new(starter.summary).color(Palette::of(ui).weak);
        let button = Button::new(starter.name).right_text(summary).min_size(vec2(ui.available_width(), 34.0));
        let button = ui.add(button);
        widgets::name(&button, starter.name);
        if ui.memory(|memory| memory.focused().is_none()) {
            button.request_focus();
        }
        if button.clicked() {
            (*chosen, has_chosen) = (index, true);
        }
    }
    ui.add_space(8.0);
    has_chosen
}
