//! Writing what a step asks of its reader: a prediction, and something to try.

use std::convert::Infallible;

use egui::{Align, Layout, Ui};

use super::{enter, field_id, line, picker, prose, section, small_button};
use crate::{
    course::steps::Spot,
    preset::{FieldPath, Prediction, Space, Task, Until, Value},
    ui::{
        panel_context::PanelContext,
        study::{self, Picking},
        widgets::{self, Cell},
    },
};

pub fn form(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let step = &mut cx.draft.steps[index];
    if let Some(asked) = &mut step.predict {
        section(ui, "Predict");
        if index > 0 {
            widgets::hint(ui, &format!("Asked at the end of step {index}, before this scene shows."));
        }
        prediction(ui, asked);
        step.predict.take_if(|_| widgets::quiet_button(ui, "Delete the question").clicked());
    }
    if let Some(mut task) = step.task.clone() {
        section(ui, "Try");
        prose(ui, "What to try", "What to try, in Markdown", 2, &mut task.text);
        until(ui, cx, &mut task.until);
        prose(ui, "Once it is done", "What to say once it is done", 2, &mut task.then);
        cx.draft.steps[index].task = (!widgets::quiet_button(ui, "Delete the try").clicked()).then_some(task);
    }
    let step = &mut cx.draft.steps[index];
    ui.horizontal_wrapped(|ui| {
        if step.predict.is_none() && ui.button("Add a question").clicked() {
            step.predict =
                Some(Prediction { choices: vec![String::new(); 2], answer: 1, ..Prediction::default() });
            enter(ui, "Question");
        }
        if step.task.is_none() && ui.button("Add a try").clicked() {
            step.task = Some(Task::default());
            enter(ui, "What to try");
        }
    });
}

fn prediction(ui: &mut Ui, Prediction { question, choices, answer, why }: &mut Prediction) {
    prose(ui, "Question", "The question, in Markdown", 2, question);
    let (mut deleted, may_delete) = (None, choices.len() > 2);
    for (number, choice) in (1..).zip(choices.iter_mut()) {
        let name = format!("Choice {number}");
        widgets::row(ui, |ui| {
            let radio = ui.radio_value(answer, number, "").on_hover_text("The right answer");
            widgets::name(&radio, &format!("{name} is right"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if small_button(ui, "×", &format!("Delete choice {number}"), may_delete) {
                    deleted = Some(number);
                }
                let cell = Cell::new(&name, ui.available_width()).id(field_id(&name));
                if let Some(new) = cell.text(ui, choice, |text| Ok::<_, Infallible>(text.to_owned())) {
                    *choice = new;
                }
            });
        });
    }
    if let Some(number) = deleted {
        choices.remove(number as usize - 1);
        *answer -= u32::from(*answer >= number && *answer > 1);
    }
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    if ui.button("Add a choice").clicked() {
        choices.push(String::new());
        enter(ui, &format!("Choice {}", choices.len()));
    }
    prose(ui, "Why", "Why that is the answer", 2, why);
}

pub fn space_name(space: Space) -> String {
    if space == Space::Ndc { "NDC".to_owned() } else { format!("{space:?}").to_lowercase() }
}

fn condition(until: Option<&Until>) -> String {
    match until {
        None => "the reader says so".to_owned(),
        Some(Until::Changed(_)) => "a field is changed".to_owned(),
        Some(Until::Is(..)) => "a field has a value".to_owned(),
        Some(Until::Selected) => "something is selected".to_owned(),
        Some(Until::Space(space)) => format!("Spaces shows {} space", space_name(*space)),
    }
}

fn until(ui: &mut Ui, cx: &mut PanelContext<'_>, until: &mut Option<Until>) {
    let scene = cx.scene.preset();
    let address = match until {
        Some(Until::Changed(address) | Until::Is(address, _)) => address.clone(),
        _ => "draws".to_owned(),
    };
    let is = |address: String| {
        let value = Value(scene.value_at(&address).unwrap_or_else(|_| "0".to_owned()).into());
        Until::Is(address, value)
    };
    widgets::line(ui, "done when", 70.0, |ui| {
        Cell::filling("done when").left().menu(ui, &condition(until.as_ref()), |ui| {
            let fields = [Until::Changed(address.clone()), is(address.clone()), Until::Selected];
            for choice in
                [None].into_iter().chain(fields.into_iter().chain(Space::ALL.map(Until::Space)).map(Some))
            {
                if ui.button(condition(choice.as_ref())).clicked() {
                    let needs_field = matches!(choice, Some(Until::Changed(_) | Until::Is(..)));
                    (*until, cx.view.study.picking) = (choice, needs_field.then_some(Picking::Task));
                }
            }
        })
    });
    if cx.view.study.picking == Some(Picking::Task)
        && let Some(spot) = study::take_pick(ui.ctx())
    {
        let address = scene.address_of(&match spot {
            Spot::Field(at) | Spot::Line { at, .. } => at,
            Spot::Bytes { buffer, .. } => FieldPath::buffer(buffer),
        });
        *until =
            Some(if matches!(until, Some(Until::Is(..))) { is(address) } else { Until::Changed(address) });
        cx.view.study.picking = None;
    }
    if let Some(Until::Changed(address) | Until::Is(address, _)) = until {
        line(ui, "field", "the try's field", address);
        if let Some(Until::Is(_, value)) = until {
            widgets::line(ui, "value", 40.0, |ui| {
                // Only RON can be saved, though it need not suit the field.
                let new =
                    Cell::filling("the try's value").text(ui, &value.0, |text| ron::from_str::<Value>(text));
                new.into_iter().for_each(|new| *value = new);
            });
        }
        ui.horizontal_wrapped(|ui| picker(ui, cx, Picking::Task, "Pick the field…", "Click the field."));
    }
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
}
