//! How what is locked, and what a step points at, are marked.

use egui::{
    Align2, Event, Id, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, style::ScrollAnimation,
    vec2,
};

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

/// The fields that a step points at, as far as they have been laid out in this pass.
#[derive(Clone, Copy)]
struct Sought {
    first: Id,
    pass: u64,
    /// One that can never be wholly in sight must not keep the window repainting.
    tries_left: u32,
    rect: Rect,
}

/// Scrolls to a field that a step has begun to point at, with as many of those after it as fit. It may appear only
/// when its shader is compiled, and moves while folds open, so it is followed until the user does something.
pub fn seek(ui: &Ui, field: Id, rect: Rect) {
    let (key, pass) = (Id::unique("sought"), ui.ctx().cumulative_pass_nr());
    let is_act = |event: &Event| {
        matches!(
            event,
            Event::MouseWheel { .. }
                | Event::PointerButton { pressed: true, .. }
                | Event::Key { pressed: true, .. }
        )
    };
    let mut sought = match ui.data(|data| data.get_temp::<Sought>(key)) {
        Some(last) if last.pass == pass => Sought { rect: last.rect.union(rect), ..last },
        Some(last) if last.pass + 1 == pass && last.first == field => {
            let has_acted = ui.input(|input| input.raw.events.iter().any(is_act));
            Sought { first: field, pass, tries_left: if has_acted { 0 } else { last.tries_left }, rect }
        }
        _ => Sought { first: field, pass, tries_left: 200, rect },
    };
    let (wanted, room) = (sought.rect.expand2(vec2(0.0, 3.0)), ui.clip_rect());
    let fits = sought.first == field || wanted.height() <= room.height();
    if sought.tries_left > 0 && fits && !room.contains_rect(sought.rect) {
        sought.tries_left -= 1;
        ui.scroll_to_rect_animation(wanted, None, ScrollAnimation::none());
    }
    ui.data_mut(|data| data.insert_temp(key, sought));
}
