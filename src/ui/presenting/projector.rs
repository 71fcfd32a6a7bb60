//! The picture in a window of its own, to put on the projector.

use egui::{Color32, Context, Sense, ViewportBuilder, ViewportClass, ViewportId, vec2};

use crate::ui::{Workbench, command::Command, panels};

/// Gives the commands that were typed into it: a clicker's keys go to whichever window is in front.
pub fn show(ctx: &Context, bench: &mut Workbench) -> Vec<Command> {
    if !bench.view.projection.is_on {
        bench.view.projection.size = None;
        return Vec::new();
    }
    let window = ViewportBuilder::default().with_title("Picture").with_inner_size([800.0, 450.0]);
    let size_before = bench.view.projection.size;
    let commands = ctx.show_viewport_immediate(ViewportId::from_hash_of("projector"), window, |ui, class| {
        // Where the system gives no second window, egui makes one inside the first.
        let is_inside = class == ViewportClass::EmbeddedWindow;
        let size = if is_inside { vec2(480.0, 270.0) } else { ui.available_size() };
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The projected picture"));
        ui.painter().rect_filled(rect, 0, Color32::BLACK);
        bench.lend(|cx| panels::projected(ui, cx, rect));

        bench.view.projection.is_on &= is_inside || !ui.input(|input| input.viewport().close_requested());
        let mut commands = Command::take_shortcuts(ctx, true);
        if commands.contains(&Command::FullScreen) || response.double_clicked() {
            super::switch_full_screen(ctx);
        }
        commands.retain(|command| *command != Command::FullScreen);
        commands
    });
    if bench.view.projection.size != size_before || !bench.view.projection.is_on {
        ctx.request_repaint();
    }
    commands
}
