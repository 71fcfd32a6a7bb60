//! The side panel in which a teacher writes a lesson or an exercise. The Lesson pane is its preview.

mod checks;
mod exercise;
mod steps;
mod tasks;
mod view;

use std::convert::Infallible;

use egui::{Align, Frame, Id, Key, Label, Panel, RichText, TextEdit, Ui, UiBuilder};

use super::{
    Workbench,
    command::Command,
    panel_context::PanelContext,
    study::{Page, Picking},
    theme::{self, Palette},
    widgets::{self, Cell},
};
use crate::{course, preset::Text};

pub fn panel(ui: &mut Ui, bench: &mut Workbench) {
    if !bench.view.study.is_writing {
        return;
    }
    let panel = Panel::right("writing")
        .default_size((ui.available_width() - 1020.0).clamp(260.0, 340.0))
        .size_range(260.0..=640.0)
        .frame(Frame::NONE);
    panel.show(ui, |ui| {
        let room = ui.max_rect();
        let (header, body) = room.split_top_bottom_at_y(room.top() + theme::HEADER_HEIGHT);
        ui.painter().rect_filled(header, 0, Palette::of(ui).bar);
        ui.expand_to_include_rect(room);
        bench.lend(|cx| {
            let header = &mut widgets::header_ui(ui, header);
            let title =
                if cx.draft.exercise.is_some() { "Writing the exercise" } else { "Writing the lesson" };
            header.label(RichText::new(title).font(theme::bold(13.0)));
            widgets::tools(header, |ui| {
                if widgets::tool(ui, "Done", true).clicked() {
                    cx.view.requests.ask(Command::Write);
                }
            });
            let ui = &mut ui.new_child(UiBuilder::new().max_rect(body));
            ui.shrink_clip_rect(body);
            widgets::padded_scroll(ui, 0.0, |ui| form(ui, cx));
            keep_images(cx);
        });
    });
}

fn form(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        cx.view.study.picking = None;
    }
    line(ui, "title", "title", &mut cx.draft.title);
    if cx.draft.exercise.is_some() {
        return exercise::form(ui, cx);
    }
    match cx.draft.steps.is_empty() {
        true => prose(ui, "Notes", "Notes, in Markdown", 10, &mut cx.draft.notes),
        false if cx.view.study.page == Page::Step(1) => {
            prose(ui, "Notes", "An introduction above step 1, if any", 1, &mut cx.draft.notes);
        }
        false => {}
    }
    if cx.draft.steps.is_empty() {
        image_button(ui, cx);
        view::form(ui, cx);
    }
    steps::form(ui, cx);

    section(ui, "Exercise");
    let tip = "What is on show becomes the solution. Then you take away what students are to find.";
    if ui.button("Make an exercise from this").on_hover_text(tip).clicked() {
        cx.view.requests.ask(Command::MakeExercise);
    }
    ui.add_space(8.0);
}

/// An embedded image goes with the last words that show it. Those may only be on their way to another step, or
/// half typed, so it comes back with them.
fn keep_images(cx: &mut PanelContext<'_>) {
    let (kept, stored) = (&mut cx.view.study.images, cx.document.preset());
    if stored.prose() == cx.draft.prose() {
        return;
    }
    let held = |path: String| Some((path.clone(), stored.embedded.get(&path)?.clone()));
    kept.extend(stored.note_images().into_iter().filter_map(held));
    for path in cx.draft.note_images() {
        if let Some(text) = kept.get(&path) {
            cx.draft.embedded.entry(path).or_insert_with(|| text.clone());
        }
    }
}

/// The exercise opens on its start, which is the part to change.
pub fn make_exercise(bench: &mut Workbench) {
    let exercise = course::exercise::make(bench.shown());
    bench.turn(|document| {
        document.edit(exercise);
        document.forget_checkpoints();
        Page::Start
    });
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(12.0);
    ui.add(Label::new(RichText::new(title).font(theme::bold(13.0)).strong()));
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
}

fn field_id(name: &str) -> Id {
    Id::unique(("writing", name))
}

/// So that what was just added can be typed straight away.
fn enter(ui: &Ui, field: &str) {
    ui.memory_mut(|memory| memory.request_focus(field_id(field)));
}

fn line(ui: &mut Ui, caption: &str, name: &str, text: &mut String) {
    widgets::row(ui, |ui| {
        widgets::caption(ui, caption, 40.0, Align::Min);
        let cell = Cell::new(name, ui.available_width()).id(field_id(name));
        if let Some(new) = cell.text(ui, text, |text| Ok::<_, Infallible>(text.to_owned())) {
            *text = new;
        }
    });
    ui.add_space(2.0);
}

fn prose(ui: &mut Ui, name: &str, hint: &str, rows: usize, text: &mut Text) {
    let mut typed = text.to_string();
    let frame = Frame::NONE.fill(Palette::of(ui).cell).corner_radius(theme::RADIUS).inner_margin(6);
    let field = TextEdit::multiline(&mut typed).id(field_id(name)).frame(frame);
    let field = field.hint_text(hint).desired_width(f32::INFINITY).desired_rows(rows);
    if widgets::name(&ui.add(field), name).changed() {
        *text = typed.into();
    }
}

fn image_button(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if ui.button("Add an image…").on_hover_text("At the end of these notes").clicked() {
        cx.view.requests.ask(Command::PickNoteImages);
    }
}

/// Starts and stops picking, and says what to click meanwhile.
fn picker(ui: &mut Ui, cx: &mut PanelContext<'_>, picking: Picking, label: &str, what: &str) {
    let study = &mut cx.view.study;
    if study.picking != Some(picking) {
        study.picking = ui.button(label).clicked().then_some(picking).or(study.picking);
        return;
    }
    ui.add(Label::new(RichText::new(what).color(Palette::of(ui).accent)).wrap());
    if ui.button("Stop picking").clicked() {
        study.picking = None;
    }
}

/// Says whether the button was clicked.
fn small_button(ui: &mut Ui, sign: &str, name: &str, enabled: bool) -> bool {
    ui.spacing_mut().button_padding.x = 6.0;
    let button = ui.add_enabled_ui(enabled, |ui| widgets::quiet_button(ui, sign)).inner.on_hover_text(name);
    widgets::name(&button, name).clicked()
}
