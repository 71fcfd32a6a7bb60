//! How what is locked, and what a step points at, are marked.

use egui::{Align2, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::ui::theme::{self, Palette};

pub const LOCKED: &str = "Locked in this exercise";

/// A padlock is painted, since the fonts have none.
pub fn padlock(ui: &Ui, center: Pos2) {
    let color = Palette::of(ui).faint;
    let shackle = Rect::from_center_size(center - vec2(0.0, 1.0), vec2(6.0, 8.0));
    ui.painter().rect_stroke(shackle, 3, Stroke::new(1.2, color), StrokeKind::Inside);
    ui.painter().rect_filled(Rect::from_center_size(center + vec2(0.0, 2.0), vec2(8.0, 6.0)), 1, color);
}

/// The sign of a whole table or text that is locked, in a corner of its room.
pub fn lock_sign(ui: &Ui, corner: Align2, room: Rect) {
    let (palette, sign) =
        (Palette::of(ui), corner.align_size_within_rect(vec2(74.0, 22.0), room.shrink2(vec2(14.0, 4.0))));
    ui.painter().rect_filled(sign, theme::RADIUS, palette.cell);
    padlock(ui, sign.left_center() + vec2(13.0, 0.0));
    let start = sign.left_center() + vec2(24.0, 0.0);
    ui.painter().text(start, Align2::LEFT_CENTER, "Locked", theme::small(), palette.weak);
    let response = ui.interact(sign, ui.scope_id().with("locked"), Sense::hover());
    response.on_hover_text(LOCKED).widget_info(|| WidgetInfo::labeled(Role::Label, true, LOCKED));
}

/// The outline of what a step points at. It is thicker than any other, so that colour is not all that tells it apart.
pub fn spotlight(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, 4, Stroke::new(2.5, Palette::of(ui).spotlight), StrokeKind::Middle);
}
