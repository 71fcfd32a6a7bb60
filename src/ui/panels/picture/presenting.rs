//! For presenting: the code over the picture, and the picture alone in the projector's window.

use egui::{Color32, Rect, Theme, Ui, UiBuilder};

use super::{fitted, overlay::Overlay, pixels};
use crate::ui::{panel_context::PanelContext, panels::shaders, theme, widgets};

pub fn code(ui: &mut Ui, cx: &mut PanelContext<'_>, picture: Rect) {
    // Light type on a dark backing, whatever the theme.
    let builder = UiBuilder::new().id_salt("code").max_rect(picture).style(ui.ctx().style_of(Theme::Dark));
    let ui = &mut ui.new_child(builder);
    let (header, body) = picture.split_top_bottom_at_y(picture.top() + theme::HEADER_HEIGHT);
    ui.painter().rect_filled(header, 0, Color32::from_black_alpha(200));
    shaders::header(&mut widgets::header_ui(ui, header), cx);
    // The header may have added or removed a stage, which the scene has yet to follow.
    if *cx.draft == *cx.scene.preset() {
        shaders::body(&mut ui.new_child(UiBuilder::new().max_rect(body)), cx);
    }
}

pub fn projected(ui: &mut Ui, cx: &mut PanelContext<'_>, room: Rect) {
    // The Picture pane need not be on show.
    let size = cx.draft.fixed_size().unwrap_or_else(|| pixels(ui, room));
    (cx.view.projection.size, cx.view.viewport.size) = (Some(size), Some(size));
    if cx.view.is_paused {
        return;
    }
    let rect = fitted(ui, room, size);
    cx.painter.paint(ui, rect);
    let painter = ui.painter_at(rect);
    let (overlay, traced) = Overlay::new(&painter, cx, rect, size);
    overlay.show(cx, traced);
}
