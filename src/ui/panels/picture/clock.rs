//! The clock's controls, under the picture.

use egui::{Rect, RichText, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use crate::ui::{
    clock::Clock,
    theme::{self, Palette},
    widgets::{self, Cell},
};

/// Laid out from the right.
pub fn controls(ui: &mut Ui, clock: &mut Clock, animated: bool) {
    if !animated {
        ui.label(RichText::new(format!("{:.2} s", clock.seconds)).monospace().color(Palette::of(ui).faint))
            .on_hover_text("The clock runs when a shader uses `uniform float time`, or a model spins.");
        return;
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    let before = clock.seconds;
    let shown = format!("{before:.2} s");
    Cell::new("time", 78.0).shown_as(&shown).real(ui, &mut clock.seconds);
    if ui.available_width() > 400.0 {
        ui.spacing_mut().slider_width = 140.0;
        // The slider's end stays put while it is dragged.
        let end = ui.data_mut(|data| {
            let end = data.get_temp_mut_or(ui.scope_id().with("end"), 10.0);
            *end = if before == 0.0 {
                10.0
            } else {
                f64::max(*end, 10.0 * (before / 10.0).log2().ceil().exp2())
            };
            *end
        });
        let slider = egui::Slider::new(&mut clock.seconds, 0.0..=end)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits);
        widgets::name(&ui.add(slider), "Scrub time");
    }
    if clock.seconds != before {
        (clock.playing, clock.has_jumped) = (false, true);
    }

    let label = if clock.playing { "Pause" } else { "Play" };
    let (rect, button) = ui.allocate_exact_size(vec2(26.0, theme::CELL_HEIGHT), Sense::click());
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    let (visuals, center) = (ui.style().interact(&button), rect.center());
    ui.painter().rect_filled(rect, theme::RADIUS, visuals.weak_bg_fill);
    if clock.playing {
        for x in [-2.5, 2.5] {
            ui.painter().rect_filled(
                Rect::from_center_size(center + vec2(x, 0.0), vec2(3.0, 10.0)),
                0,
                visuals.text_color(),
            );
        }
    } else {
        let corners = [vec2(-4.0, -5.0), vec2(5.0, 0.0), vec2(-4.0, 5.0)].map(|corner| center + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), visuals.text_color(), Stroke::NONE));
    }
    clock.playing ^= button.on_hover_text(label).clicked();
}
