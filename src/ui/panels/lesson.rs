//! The preset's notes, as Markdown.

use egui::{Frame, TextEdit, Ui};

use super::InputColors;
use crate::ui::{
    desk::Desk,
    theme,
    widgets::{self, Cell},
};

pub fn header(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::tools(ui, |ui| {
        let label = if desk.view.editing_notes { "Done" } else { "Edit notes" };
        desk.view.editing_notes ^= widgets::tool(ui, label, desk.view.editing_notes).clicked();
    });
}

pub fn body(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::padded_scroll(ui, 0.0, |ui| {
        if desk.view.editing_notes {
            return edit(ui, desk);
        }
        if desk.draft.notes.trim().is_empty() {
            widgets::hint(ui, "This preset has no notes. The Lessons menu has some that do.");
            return;
        }
        let colors = InputColors::of(ui, desk.plan, desk.view.draw);
        widgets::markdown(ui, &desk.draft.notes, &|word| colors.get(word));
    });
}

fn edit(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::row(ui, |ui| {
        widgets::caption(ui, "title", 40.0, egui::Align::Min);
        let cell = Cell::new("title", ui.available_width()).left();
        if let (_, Some(title)) = cell.edit(ui, &desk.draft.title, None, |text| Ok(text.to_owned())) {
            desk.draft.title = title;
        }
    });
    ui.add_space(6.0);
    let mut notes = desk.draft.notes.to_string();
    let editor = TextEdit::multiline(&mut notes)
        .font(theme::mono())
        .frame(Frame::NONE)
        .hint_text("Notes, in Markdown");
    if widgets::name(&ui.add(editor.desired_width(f32::INFINITY).desired_rows(10)), "Notes").changed() {
        desk.draft.notes = notes.into();
    }
}
