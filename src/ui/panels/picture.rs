//! Pane 5: the viewport, and the orbit camera.

use std::sync::Arc;

use eframe::egui_glow::CallbackFn;
use egui::{
    Align2, Color32, CursorIcon, PaintCallback, PointerButton, Rect, Response, Sense, Ui, emath::GuiRounding,
    vec2,
};

use crate::{
    preset::{Camera, limits},
    scene::uniforms::Uses,
    ui::{
        desk::Desk,
        theme::{self, Palette},
        widgets,
    },
};

pub fn body(ui: &mut Ui, desk: &mut Desk<'_>) {
    // One pixel of the picture is one pixel of the screen, at any scale.
    let scale = ui.pixels_per_point();
    let rect = ui.max_rect().round_to_pixels(scale);
    let size = [rect.width(), rect.height()]
        .map(|side| ((side * scale).round() as u32).clamp(1, limits::PICTURE_SIDE));
    desk.view.picture_size = Some(size);
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The picture"));

    let shown = desk.renderer.borrow().shown();
    let paint = CallbackFn::new(move |info, painter| {
        let place = info.viewport_in_pixels();
        shown.copy_to(painter.gl(), painter.intermediate_fbo(), [place.left_px, place.from_bottom_px], size);
    });
    ui.painter().add(PaintCallback { rect, callback: Arc::new(paint) });

    if let Some(pointer) = response.hover_pos() {
        desk.view.mouse =
            [pointer.x - rect.left(), rect.bottom() - pointer.y].map(|points| f64::from(points * scale));
    }
    if Uses::of(desk.scene, desk.plan, 0..desk.plan.draws.len()).camera {
        orbit(ui, &response, &mut desk.draft.camera);
    }
    if let Some(text) = caveat(desk) {
        banner(ui, rect, text);
    }
}

pub fn orbit(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = response.drag_delta() / response.rect.height();
    let (right, down) = (f64::from(drag.x), f64::from(drag.y));
    if response.dragged() {
        ui.set_cursor_icon(CursorIcon::Grabbing);
    }
    if drag != egui::Vec2::ZERO {
        match response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            true => camera.orbit(-4.0 * right, 4.0 * down),
            false => camera.pan(-right, down),
        }
    }
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y / 400.0).exp() * input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        camera.dolly(1.0 / f64::from(zoom));
    }
}

/// Why the picture is not what the panes describe.
fn caveat(desk: &Desk<'_>) -> Option<&'static str> {
    let mut draws = desk.plan.draws.iter();
    match draws.clone().find(|draw| draw.program.is_broken()) {
        Some(draw) if draw.program.working.is_some() => {
            Some("A shader has an error. This is the last one that worked.")
        }
        Some(_) => Some("A shader has an error, so its draw is left out."),
        None if draws.clone().any(|draw| draw.call.is_none()) => {
            Some("A draw is skipped. Problems says why.")
        }
        None => draws
            .any(|draw| draw.call.as_ref().is_some_and(|call| call.count < call.asked))
            .then_some("A draw stops early. Problems says why."),
    }
}

fn banner(ui: &Ui, picture: Rect, text: &str) {
    let palette = Palette::of(ui);
    let galley =
        ui.painter().layout(text.to_owned(), theme::small(), Color32::PLACEHOLDER, picture.width() - 48.0);
    let rect = Align2::CENTER_TOP
        .anchor_size(picture.center_top() + vec2(0.0, 10.0), galley.size() + vec2(20.0, 10.0));
    ui.painter().rect(rect, theme::RADIUS, palette.panel, (1.0, palette.error), egui::StrokeKind::Inside);
    ui.painter().galley(rect.min + vec2(10.0, 5.0), galley, palette.text);
    widgets::name(&ui.interact(rect, ui.scope_id().with("banner"), Sense::hover()), text);
}
