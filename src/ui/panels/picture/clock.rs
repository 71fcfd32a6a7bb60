//! The clock's controls, under the picture.

use egui::{Align, Button, Layout, Slider, SliderClamping, Ui, vec2};

use crate::ui::{
    panel_context::PanelContext,
    theme,
    widgets::{self, Cell},
};

/// A narrower row has signs on its buttons, in place of words.
const WIDE_ROW: f32 = 420.0;
const SHORTEST_SLIDER: f32 = 40.0;
const RATE_WIDTH: f32 = 56.0;

/// Fills a row.
pub fn controls(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let is_ready = !cx.painter.is_drawing() && !cx.view.is_replaying();
    let (clock, is_wide) = (&mut cx.view.clock, ui.available_width() >= WIDE_ROW);
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut button = |name: &str, sign: &str, tip: &str| {
        // Play is as wide as Pause, so that the buttons stay under the pointer.
        let (text, width) = if is_wide { (name, 58.0) } else { (sign, 28.0) };
        let button = ui.add(Button::new(text).min_size(vec2(width, theme::CELL_HEIGHT)));
        widgets::name(&button.on_hover_text(tip), name).clicked()
    };
    if button("Restart", "↺", "Restart from 0 s") {
        clock.jump_to(0.0);
    }
    let (name, sign) = if clock.playing { ("Pause", "II") } else { ("Play", "▶") };
    clock.playing ^= button(name, sign, &format!("{name} the clock"));
    if button("+1 frame", "+1", "Go on by one frame, a 60th of a second") {
        clock.ask_for_frame();
    }
    // Each frame is drawn before the next, or one that builds on the last would be left out.
    if is_ready && clock.take_frame() {
        ui.request_repaint();
    }

    let shown = cx.painter.shown.as_ref().filter(|_| clock.playing).map(|shown| shown.moment.seconds);
    let rate = clock.rate.measure(ui.input(|input| input.time), shown);
    let mut seconds = clock.seconds;
    ui.add_space(4.0);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.available_width() > 3.0 * RATE_WIDTH + 16.0 {
            let text = rate.map(|rate| format!("{rate:.0$} fps", usize::from(rate < 10.0)));
            widgets::caption(ui, &text.unwrap_or_default(), RATE_WIDTH, Align::Max);
        }
        Cell::new("time", 72.0).shown_as(&format!("{seconds:.2} s")).real(ui, &mut seconds);
        if ui.available_width() > SHORTEST_SLIDER {
            slider(ui, &mut seconds);
        }
    });
    if seconds != clock.seconds {
        clock.jump_to(seconds);
        clock.playing = false;
    }
}

/// Fills the rest of the row.
fn slider(ui: &mut Ui, seconds: &mut f64) {
    ui.spacing_mut().slider_width = ui.available_width() - 4.0;
    // The slider's end stays put while it is dragged.
    let end = ui.data_mut(|data| {
        let end = data.get_temp_mut_or(ui.scope_id().with("end"), 10.0);
        *end = if *seconds == 0.0 {
            10.0
        } else {
            f64::max(*end, 10.0 * (*seconds / 10.0).log2().ceil().exp2())
        };
        *end
    });
    let slider = Slider::new(seconds, 0.0..=end).show_value(false).clamping(SliderClamping::Edits);
    widgets::name(&ui.add(slider), "Scrub time");
}
