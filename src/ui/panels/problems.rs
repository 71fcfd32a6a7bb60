//! What is wrong with the preset, a card for each problem.

use egui::{Frame, Label, Margin, Sense, Ui, UiBuilder};

use super::{InputColors, empty};
use crate::{
    glsl::Severity,
    scene::{Plan, Problem},
    ui::{
        desk::Desk,
        theme::{self, Palette},
        widgets,
    },
};

const MOST_CARDS: usize = 50;

/// The first error of each broken program, since the rest often follow from it, and then the plan's own.
pub fn listed(plan: &Plan) -> impl Iterator<Item = Problem> {
    let mut errors: Vec<Problem> =
        plan.shader_problems().filter(|problem| problem.severity == Severity::Error).collect();
    errors.dedup_by_key(|problem| problem.at.index_in("draws"));
    let worded = errors.into_iter().map(|problem| {
        let subject = match (problem.at.shader(), problem.line) {
            (Some((_, stage)), Some(line)) => {
                format!("The {} shader does not compile, at line {line}", stage.field())
            }
            (Some((_, stage)), None) => format!("The {} shader cannot be used", stage.field()),
            (None, _) => "The shaders do not link".to_owned(),
        };
        // Mesa opens a quotation with a backtick and closes it with an apostrophe.
        let message = if problem.message.contains('`') {
            problem.message.replace("' ", "` ")
        } else {
            problem.message.clone()
        };
        Problem { message: format!("{subject}: {message}"), ..problem }
    });
    worded.chain(plan.problems.iter().cloned())
}

pub fn body(ui: &mut Ui, desk: &mut Desk<'_>) {
    if listed(desk.plan).next().is_none() {
        return empty(ui, "Every call is legal, and stays inside its buffers.");
    }
    widgets::padded_scroll(ui, 0.0, |ui| {
        for problem in listed(desk.plan).take(MOST_CARDS) {
            if card(ui, desk, &problem).clicked() {
                desk.view.go_to(problem.at, problem.line);
            }
        }
    });
}

fn card(ui: &mut Ui, desk: &Desk<'_>, problem: &Problem) -> egui::Response {
    let palette = Palette::of(ui);
    let colors = InputColors::of(ui, desk.plan, problem.at.index_in("draws").unwrap_or(desk.view.draw));
    let color_of = |word: &str| colors.get(word);
    let card = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let fill =
            if ui.response().hovered() || ui.response().has_focus() { palette.hover } else { palette.cell };
        Frame::NONE
            .fill(fill)
            .corner_radius(theme::RADIUS)
            .inner_margin(Margin { left: 14, right: 10, top: 8, bottom: 8 })
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(Label::new(widgets::prose(ui, &problem.message, color_of)).wrap());
            });
    });
    let response = card.response;
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Button,
            true,
            format!("{} at {}", problem.severity.name(), problem.at),
        )
    });
    ui.painter().rect_filled(
        response.rect.with_max_x(response.rect.left() + 3.0),
        theme::RADIUS,
        palette.severity(problem.severity),
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
