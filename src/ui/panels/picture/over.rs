//! For presenting: the code over the picture, and the picture alone in the projector's window.

use egui::{Color32, Rect, Theme, Ui, UiBuilder};

use super::{fitted, overlay::Overlay, pixels};
use crate::ui::{
    desk::Desk,
    panels::shaders,
    theme::{self, Palette},
    widgets,
};

pub fn code(ui: &mut Ui, desk: &mut Desk<'_>, picture: Rect) {
    // Light type on a dark backing, whatever the theme.
    let builder = UiBuilder::new().id_salt("code").max_rect(picture).style(ui.ctx().style_of(Theme::Dark));
    let ui = &mut ui.new_child(builder);
    let (header, body) = picture.split_top_bottom_at_y(picture.top() + theme::HEADER_HEIGHT);
    ui.painter().rect_filled(header, 0, Color32::from_black_alpha(200));
    shaders::header(&mut widgets::header_ui(ui, header), desk);
    // The header may have added or removed a stage, which the scene has yet to follow.
    if *desk.draft == *desk.scene.preset() {
        shaders::body(&mut ui.new_child(UiBuilder::new().max_rect(body)), desk);
    }
}

pub fn projected(ui: &mut Ui, desk: &mut Desk<'_>, room: Rect) {
    // The Picture pane need not be on show.
    let size = desk.draft.fixed_size().unwrap_or_else(|| pixels(ui, room));
    (desk.view.projection.size, desk.view.viewport.size) = (Some(size), Some(size));
    if desk.view.held {
        return;
    }
    let rect = fitted(ui, room, size);
    desk.painter.paint(ui, rect);
    let traced = desk.tracer.for_marks();
    Overlay { painter: &ui.painter_at(rect), rect, size, palette: Palette::over_picture() }
        .show(desk, traced);
}
