//! The first thing to try, on the very first start.

use egui::{Align, Frame, Layout, Rect, Ui, UiBuilder, vec2};

use crate::ui::{command::Command, panel_context::PanelContext, theme::Palette, widgets};

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, picture: Rect) {
    let (palette, has_tried) = (Palette::of(ui), cx.document.history().can_undo());
    let size = vec2(picture.width().min(380.0) - 24.0, 40.0);
    let room = Rect::from_center_size(picture.center_bottom() - vec2(0.0, 44.0), size);
    ui.painter()
        .add(Frame::NONE.fill(palette.panel).stroke((1.0, palette.accent)).corner_radius(6).paint(room));
    let inside =
        UiBuilder::new().max_rect(room.shrink2(vec2(8.0, 0.0))).layout(Layout::right_to_left(Align::Center));
    let ui = &mut ui.new_child(inside);
    ui.spacing_mut().item_spacing.x = 2.0;
    cx.view.study.is_welcoming =
        !widgets::name(&widgets::quiet_button(ui, "×"), "Dismiss the welcome").clicked();
    if has_tried && widgets::primary_button(ui, "Start the course").clicked() {
        cx.view.requests.ask(Command::Gallery);
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(4.0);
        let text = if has_tried {
            "Every edit shows at once."
        } else {
            "Drag a corner, and watch its numbers change."
        };
        ui.add(egui::Label::new(text).truncate());
    });
}
