//! Writing an exercise: its start and solution, its task, hints and locks.

use egui::{Align, Label, Layout, Ui};

use super::{checks, enter, image_button, picker, prose, section, small_button, view};
use crate::{
    course::steps::Spot,
    preset::{Exercise, Field, FieldPath, Preset},
    ui::{
        command::Command,
        panel_context::PanelContext,
        study::{self, Page, Picking},
        theme, widgets,
    },
};

pub fn form(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    section(ui, "The panes show");
    let study = &mut cx.view.study;
    ui.horizontal(|ui| {
        for (page, label) in [(Page::Start, "The start"), (Page::Solution, "The solution")] {
            if ui.selectable_label(study.page == page, label).clicked() {
                study.turn_to(page);
            }
        }
    });
    widgets::hint(
        ui,
        match study.page {
            Page::Solution => "What this draws is the goal.",
            _ => "What students are given. Take away or break what they are to find.",
        },
    );
    section(ui, "Task");
    prose(ui, "Task", "What to do, in Markdown", 4, &mut cx.draft.notes);
    image_button(ui, cx);
    view::form(ui, cx);
    let Some(mut exercise) = cx.draft.exercise.clone() else { return };
    hints(ui, &mut exercise);
    locks(ui, cx, &mut exercise.locked);
    checks::form(ui, cx.document.preset(), &mut exercise.checks);
    cx.draft.exercise = Some(exercise);

    section(ui, "Handing out");
    let tip = "One file with the start, the task and the goal's pictures, and without the solution";
    if widgets::primary_button(ui, "Save a students' copy…").on_hover_text(tip).clicked() {
        cx.view.requests.ask(Command::SaveStudentsCopy);
    }
    if ui
        .button("Grade the answers…")
        .on_hover_text("Judge each preset in a folder by this exercise")
        .clicked()
    {
        cx.view.requests.ask(Command::Grade);
    }
    if widgets::quiet_button(ui, "Turn back into a plain preset").clicked() {
        let plain = Preset { exercise: None, ..Page::Solution.of(cx.document.preset()) };
        cx.view.study.store(plain, Page::Own);
    }
    ui.add_space(8.0);
}

fn hints(ui: &mut Ui, Exercise { hints, .. }: &mut Exercise) {
    section(ui, "Hints, the gentlest first");
    let (mut raised, mut deleted) = (None, None);
    for (index, hint) in hints.iter_mut().enumerate() {
        let number = index + 1;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            deleted =
                small_button(ui, "×", &format!("Delete hint {number}"), true).then_some(index).or(deleted);
            raised = small_button(ui, "↑", &format!("Move hint {number} up"), index > 0)
                .then_some(index)
                .or(raised);
            ui.vertical(|ui| prose(ui, &format!("Hint {number}"), "A hint, in Markdown", 1, hint));
        });
    }
    if let Some(index) = raised {
        hints.swap(index - 1, index);
    } else if let Some(index) = deleted {
        hints.remove(index);
    }
    if ui.button("Add a hint").clicked() {
        hints.push("".into());
        enter(ui, &format!("Hint {}", hints.len()));
    }
}

fn locks(ui: &mut Ui, cx: &mut PanelContext<'_>, locked: &mut Vec<String>) {
    let preset = cx.scene.preset();
    section(ui, "Locked");
    locked.retain(|address| {
        let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let is_lifted = small_button(ui, "×", &format!("Unlock {address}"), true);
            ui.vertical(|ui| {
                ui.add_space(4.0);
                ui.add(Label::new(egui::RichText::new(address).font(theme::mono())).wrap())
            });
            is_lifted
        });
        !row.inner
    });
    let mut new = study::take_pick(ui.ctx()).map(|spot| match spot {
        Spot::Field(at) | Spot::Line { at, .. } => at,
        Spot::Bytes { buffer, .. } => FieldPath::buffer(buffer),
    });
    ui.horizontal_wrapped(|ui| {
        widgets::menu(widgets::name(&ui.button("Lock ▾"), "Lock a part"), 200.0, |ui| {
            for (label, at) in parts(preset, cx.view.tabs.draw) {
                new = ui.button(label).clicked().then_some(at).or(new.take());
            }
        });
        picker(ui, cx, Picking::Lock, "Lock single fields…", "Click each field to lock.");
    });
    locked.extend(new.map(|at| preset.address_of(&at)).filter(|address| !locked.contains(address)));
}

/// What is worth locking as a whole.
fn parts(preset: &Preset, draw: usize) -> Vec<(String, FieldPath)> {
    let (root, of_draw) = (FieldPath::default(), FieldPath::draw(draw));
    let mut parts = vec![("All buffers".to_owned(), root.field(Field::BUFFERS))];
    let buffers = preset.buffers.iter().enumerate();
    parts.extend(
        buffers.map(|(index, buffer)| (format!("The buffer {}", buffer.name), FieldPath::buffer(index))),
    );
    if let Some(draw) = preset.draws.get(draw) {
        let stages = draw.stages().map(|(stage, _)| stage.field());
        parts.extend(stages.map(|stage| (format!("The {stage} shader"), of_draw.field(stage))));
        parts.extend(
            [Field::ATTRIBUTES, Field::UNIFORMS, Field::STATE, Field::MODEL]
                .map(|part| (format!("The {part}"), of_draw.field(part))),
        );
        parts.push(("The whole draw".to_owned(), of_draw));
    }
    parts.push(("The camera".to_owned(), root.field(Field::CAMERA)));
    parts
}
