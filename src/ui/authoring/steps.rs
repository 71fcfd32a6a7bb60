//! Writing steps: their order, their words, their scenes and what they point at.

use egui::{Align, Button, Label, Layout, Ui};

use super::{enter, image_button, line, picker, prose, section, small_button, tasks, view};
use crate::{
    course::steps,
    glsl::Severity,
    preset::{ChangeError, Point, Preset},
    ui::{
        panel_context::PanelContext,
        study::{self, Page, Picking},
        widgets::{self, Cell},
    },
};

pub fn form(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (stored, step) = (cx.document.preset(), cx.view.study.page.step());
    section(ui, "Steps");
    list(ui, cx);
    let is_changed = stored.steps.get(step.wrapping_sub(1)).is_some_and(|open| !open.edits.is_empty());
    if is_changed {
        widgets::hint(
            ui,
            "You have changed the scene. That is not part of the lesson until you add or keep it.",
        );
    }
    let add = match is_changed {
        true => widgets::primary_button(ui, "Add a step from here"),
        false => ui.button("Add a step from here"),
    };
    let is_added = add.on_hover_text("A new step after this one, with the scene as it is now").clicked();
    if is_added {
        rearrange(cx, steps::add_after(stored, step, ""), step + 1);
    }
    if is_changed {
        ui.horizontal(|ui| {
            if ui.button("Keep in this step").on_hover_text("Later steps keep their own scenes").clicked() {
                rearrange(cx, steps::keep_edits(stored, step), step);
            }
            if widgets::quiet_button(ui, "Discard").clicked() {
                rearrange(cx, Ok(steps::discard_edits(stored, step)), step);
            }
        });
    }
    if let Some(open) = cx.draft.steps.get_mut(step.wrapping_sub(1)) {
        section(ui, &format!("Step {step}"));
        line(ui, "title", "step title", &mut open.title);
        prose(ui, "Step notes", "Notes, in Markdown", 6, &mut open.notes);
        ui.add_space(4.0);
        image_button(ui, cx);
        pointer(ui, cx, step - 1);
        view::form(ui, cx);
        intended_mistakes(ui, cx, step - 1);
        tasks::form(ui, cx, step - 1);
    }
    if is_added {
        enter(ui, "step title");
    }
}

fn rearrange(cx: &mut PanelContext<'_>, next: Result<Preset, ChangeError>, step: usize) {
    match next {
        Ok(stored) => cx.view.study.store(stored, Page::Step(step)),
        Err(misfit) => {
            cx.view.study.refusal =
                Some(format!("The steps stay as they are. `{}`: {}", misfit.at, misfit.why))
        }
    }
}

fn list(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (stored, open) = (cx.document.preset(), cx.view.study.page.step());
    for (step, listed) in (1..).zip(&stored.steps) {
        widgets::row(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if step == open {
                    if small_button(ui, "×", "Delete the step", true) {
                        rearrange(cx, steps::remove(stored, step), step - 1);
                    }
                    for (sign, name, to) in
                        [("↓", "Move the step down", step + 1), ("↑", "Move the step up", step - 1)]
                    {
                        if small_button(ui, sign, name, (1..=stored.steps.len()).contains(&to)) {
                            rearrange(cx, steps::reorder(stored, step, to), to);
                        }
                    }
                }
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    let row = ui.add(
                        Button::selectable(step == open, format!("{step}. {}", listed.title)).truncate(),
                    );
                    if widgets::name(&row, &format!("Step {step}")).clicked() {
                        cx.view.study.turn_to(Page::Step(step));
                    }
                });
            });
        });
    }
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    ui.add_space(2.0);
}

fn pointer(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let point = &mut cx.draft.steps[index].point;
    if cx.view.study.picking == Some(Picking::Pointer)
        && let Some(spot) = study::take_pick(ui.ctx())
    {
        (*point, cx.view.study.picking) = (Some(spot.point(cx.scene.preset())), None);
    }
    let said = point.as_ref().map(|point| match point {
        Point::Field(address) => format!("Points at `{address}`"),
        Point::Line(address, line) => format!("Points at line {line} of `{address}`"),
        Point::Bytes(buffer, ..) => format!("Points at bytes of `{buffer}`"),
    });
    if let Some(said) = &said {
        ui.add(Label::new(widgets::prose(ui, said, |_| None)).wrap());
    }
    if let Some(Point::Bytes(_, start, length)) = point {
        ui.horizontal(|ui| {
            widgets::caption(ui, "from", 40.0, Align::Min);
            Cell::new("first byte", 56.0).unsigned(ui, start);
            widgets::caption(ui, "how many", 70.0, Align::Max);
            Cell::new("how many bytes", 56.0).unsigned(ui, length);
        });
    }
    ui.horizontal_wrapped(|ui| {
        picker(ui, cx, Picking::Pointer, "Point at…", "Click a field, a line, a number or a byte.");
        if said.is_some() && widgets::quiet_button(ui, "Point at nothing").clicked() {
            cx.draft.steps[index].point = None;
        }
    });
}

/// So that `check` does not count what a step breaks in order to show it.
fn intended_mistakes(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let expect = &mut cx.draft.steps[index].expect;
    let found = cx.marks.findings.iter().filter(|finding| finding.severity != Severity::Note);
    let mut rules: Vec<String> =
        found.map(|finding| finding.rule.id.to_owned()).chain(expect.clone()).collect();
    rules.sort();
    rules.dedup();
    for rule in rules {
        let mut is_meant = expect.contains(&rule);
        if ui.checkbox(&mut is_meant, format!("Shows {rule} on purpose")).changed() {
            expect.retain(|other| *other != rule);
            expect.extend(is_meant.then_some(rule));
        }
    }
}
