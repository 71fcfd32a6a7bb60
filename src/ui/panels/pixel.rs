//! The clicked pixel: its colour, the primitive that won it, and the way back to the bytes.

use egui::{Align, Button, Color32, Label, RichText, Sense, Ui, vec2};

use super::{InputColors, empty};
use crate::{
    gpu::camera_of,
    preset::Format,
    scene::{Moment, Plane},
    trace::{Focus, PixelReport, shown, shown_all},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        tracer::Picked,
        widgets,
    },
};

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if cx.view.viewport.pixel().is_some() {
        widgets::tools(ui, |ui| {
            if widgets::tool(ui, "Let go", false).clicked() {
                cx.view.unpick();
            }
        });
    }
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if let Some(why) = cx.view.viewport.pixel().and(cx.why_no_picture()) {
        return empty(ui, why);
    }
    let Some(([x, y], picked)) = cx.view.viewport.pixel().zip(cx.tracer.picked()) else {
        return empty(ui, "Click a pixel of the picture to see what drew it.");
    };
    widgets::padded_scroll(ui, 0.0, |ui| {
        let [red, green, blue] = picked.color;
        widgets::row(ui, |ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::hover());
            let (fill, stroke) = (Color32::from_rgb(red, green, blue), (1.0, Palette::of(ui).faint));
            ui.painter().rect(swatch, theme::RADIUS, fill, stroke, egui::StrokeKind::Inside);
            ui.add_space(6.0);
            let text = format!("Pixel {x}, {y} {}", contents(cx, picked));
            ui.add(Label::new(RichText::new(text).font(theme::bold(13.0))).truncate());
        });
        match picked.report.as_ref().filter(|report| report.hit.draw < cx.plan.draws.len()) {
            Some(report) => winner(ui, cx, report),
            None if let Some(loss) = &picked.loss => {
                _ = widgets::hint(ui, &loss.sentence("following this pixel"))
            }
            None => _ = widgets::hint(ui, &no_winner(cx, picked)),
        }
    });
}

/// What is stored at the pixel, in whatever is looked at.
fn contents(cx: &PanelContext<'_>, picked: &Picked) -> String {
    let (preset, Moment { target, look, size, .. }) = (cx.scene.preset(), picked.moment);
    let ([red, green, blue], format) = (picked.color, preset.canvas(target, size).format);
    let Some(floats @ [first, ..]) = picked.floats else { return format!("is ({red}, {green}, {blue})") };
    match look.plane {
        Plane::Color if format != Format::Depth => {
            format!("is {}", shown_all(&floats.map(f64::from)[..format.layout().0]))
        }
        // Depths crowd together near 1, so they keep all their digits.
        Plane::Color | Plane::Depth => format!("has depth {first}"),
        Plane::LinearDepth => {
            let linear = camera_of(preset, target).linear_depth(first.into());
            format!("has depth {first}, or linear depth {}", shown(linear))
        }
        Plane::Stencil => format!("has stencil {first}"),
    }
}

fn no_winner(cx: &PanelContext<'_>, picked: &Picked) -> String {
    let (preset, Moment { target, size, .. }) = (cx.scene.preset(), picked.moment);
    if let Some(draw) = picked.untraceable.filter(|&draw| draw < cx.plan.draws.len()) {
        let draw = preset.draw_label(draw);
        return format!(
            "This is the clear colour, or from the draw `{draw}`, whose fragments the driver cannot trace."
        );
    }
    let fills_it = |&draw: &usize| {
        let resources = &cx.plan.draws[draw].resources;
        cx.plan.goes_into(draw, target) && (resources.dispatch.is_some() || resources.copied.is_some())
    };
    match (0..cx.plan.draws.len()).rfind(fills_it) {
        Some(draw) => format!("No fragment was written here. It may be from `{}`.", preset.draw_label(draw)),
        None if preset.canvas(target, size).keep => "No fragment was written here in this frame.".to_owned(),
        None => "No fragment was written here, so this is the clear colour.".to_owned(),
    }
}

fn winner(ui: &mut Ui, cx: &mut PanelContext<'_>, report: &PixelReport) {
    let (hit, palette) = (report.hit, Palette::of(ui));
    let colors = InputColors::of(ui, cx.plan, hit.draw);
    let mut say = |text: String| ui.label(widgets::prose(ui, &text, |_| None));
    say(format!("From {} of `{}`.", report.summary, cx.scene.preset().draw_label(hit.draw)));
    for (name, value) in &report.inputs {
        say(format!("`{name}` was interpolated to `{}`", shown_all(value)));
    }
    ui.add_space(4.0);
    if hit.draw != cx.view.tabs.draw {
        if ui.button("Show that draw").clicked() {
            cx.view.tabs.draw = hit.draw;
        }
        return;
    }
    let Some(trace) = cx.tracer.traced().map(|traced| &traced.trace) else { return };
    for &(corner, weight) in &report.corners {
        let name = if trace.has_geometry() {
            format!("emitted {corner}")
        } else {
            format!("vertex {}", trace.vertex(corner))
        };
        widgets::row(ui, |ui| {
            let button =
                ui.add_sized([110.0, theme::CELL_HEIGHT], Button::new(RichText::new(name).monospace()));
            cx.view.selection.offer(&button, || Focus::of_corner(trace, corner));
            widgets::caption(ui, &format!("weight {}", shown(weight)), 92.0, Align::Min);
            let (_, bar) = ui.allocate_space(vec2(ui.available_width(), 6.0));
            ui.painter().rect_filled(bar, 3, palette.cell);
            let filled = bar.width() * (weight as f32).clamp(0.0, 1.0).max(0.0);
            ui.painter().rect_filled(bar.with_max_x(bar.left() + filled), 3, palette.accent);
        });
    }
    ui.add_space(4.0);
    let Some(scene) = cx.written_inputs() else { return };
    for &row in &report.rows {
        for input in &cx.tracer.inputs {
            let vertex = trace.vertex(row);
            let fetched = input.fetch(scene, vertex, hit.instance);
            let text = format!("`{}` of vertex {vertex}: {fetched}", input.name);
            let job = widgets::prose_in(theme::small(), palette.weak, &text, |word| colors.get(word));
            let label = ui.add(Label::new(job).sense(Sense::click()).truncate());
            let focus = || Focus { attribute: input.attribute, ..Focus::of_rows(trace, &[row]) };
            cx.view.selection.offer(&label, focus);
        }
    }
}
