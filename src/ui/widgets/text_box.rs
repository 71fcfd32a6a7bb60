//! A few words on a backing, over a picture.

use egui::{Align2, Color32, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use crate::ui::theme::{self, Palette};

const MARGIN: f32 = 8.0;
const PADDING: Vec2 = vec2(10.0, 5.0);

/// At one side or corner of `room`. `color_of` is as in [`super::prose`].
pub fn text_box(
    ui: &Ui,
    (room, align): (Rect, Align2),
    outline: Color32,
    text: &str,
    color_of: impl Fn(&str) -> Option<Color32>,
) {
    let (palette, room) = (Palette::of(ui), room.shrink(MARGIN));
    let mut job = super::prose_in(theme::small(), palette.text, text, color_of);
    job.wrap.max_width = (room.width() - 2.0 * PADDING.x).max(1.0);
    let galley = ui.painter().layout_job(job);
    let rect = align.anchor_size(align.pos_in_rect(&room), galley.size() + 2.0 * PADDING);
    let fill = palette.panel.gamma_multiply(0.94);
    ui.painter().rect(rect, theme::RADIUS, fill, (1.0, outline), StrokeKind::Inside);
    ui.painter().galley(rect.min + PADDING, galley, palette.text);
    super::name(&ui.interact(rect, ui.scope_id().with(align), Sense::hover()), text);
}
