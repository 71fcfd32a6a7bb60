//! What the compiler and the linker said, for every draw.

use egui::{Button, Label, RichText, TextFormat, Ui, text::LayoutJob};

use super::empty;
use crate::{
    preset::Field,
    scene::Problem,
    ui::{
        keyboard,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

#[derive(Default)]
pub struct State {
    is_raw: bool,
}

/// One mistake can bring hundreds of messages, and only the first few help.
const MOST_MESSAGES: usize = 50;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tools(ui, |ui| {
        cx.view.panes.log.is_raw ^= widgets::tool(ui, "Raw", cx.view.panes.log.is_raw)
            .on_hover_text("The driver's own text")
            .clicked();
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if cx.view.panes.log.is_raw {
        let raw: String = cx.plan.draws.iter().map(|draw| draw.program.latest.raw_log.as_str()).collect();
        return widgets::padded_scroll(ui, 0.0, |ui| {
            keyboard::reading_stop(ui, "The driver's text");
            let hint = match raw.is_empty() {
                true => "The driver said nothing.",
                false => {
                    "Its line numbers include the lines that Vertexlab puts in front, and included files."
                }
            };
            widgets::hint(ui, hint);
            ui.add(Label::new(RichText::new(raw).monospace()).selectable(true).wrap());
        });
    }
    if let Some(why) = cx.plan.draws.iter().find_map(|draw| draw.program.latest.abandoned.as_ref()) {
        return empty(ui, why);
    }
    if cx.plan.shader_problems().next().is_none() {
        return empty(ui, "Every shader compiled and linked.");
    }
    widgets::padded_scroll(ui, 0.0, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for problem in cx.plan.shader_problems().take(MOST_MESSAGES) {
            let line = Button::new(line(ui, cx, &problem)).frame_when_inactive(false).wrap().right_text("");
            let line = ui.add_sized([ui.available_width(), 0.0], line);
            if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                cx.view.go_to(problem.at, problem.line);
            }
        }
    });
}

fn line(ui: &Ui, cx: &PanelContext<'_>, problem: &Problem) -> LayoutJob {
    let (palette, preset) = (Palette::of(ui), cx.scene.preset());
    let draw = problem.at.index_in(Field::DRAWS).filter(|_| preset.draws.len() > 1);
    let owner = draw.map(|index| preset.draw_label(index) + ", ");
    let stage = problem.at.shader().map_or("link", |(_, stage)| stage.field().name());
    let line = problem.line.map(|line| format!(" line {line}"));
    let file = problem.at.included().map(|file| format!(", {file}"));
    let [owner, file, line] = [owner, file, line].map(Option::unwrap_or_default);
    let place = format!("{owner}{stage}{file}{line}");
    let mut job = LayoutJob::default();
    let mut append = |text: &str, font, color| job.append(text, 0.0, TextFormat::simple(font, color));
    append(problem.severity.name(), theme::bold(12.0), palette.severity(problem.severity));
    append(&format!("  {place}\n"), theme::small(), palette.weak);
    append(&problem.message, theme::mono(), palette.text);
    job
}
