//! The notes of the preset and of its open step, and the way on.

mod cards;
mod exercise;

use egui::{RichText, Ui};

use super::InputColors;
use crate::{
    course::steps,
    preset::Step,
    ui::{
        command::Command,
        keyboard,
        panel_context::PanelContext,
        study::{ClassState, LessonState, Page},
        theme::{self, Palette},
        widgets::{self, Markdown},
    },
};

/// Longer lines are hard to follow.
const LINE_WIDTH: f32 = 720.0;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (study, count) = (&mut cx.view.study, cx.draft.steps.len());
    widgets::tools(ui, |ui| {
        if let Page::Step(step) = study.page {
            let mut arrow = |ui: &mut Ui, sign, name: &str, to: usize| {
                let exists = (1..=count).contains(&to) && study.class.allows(to);
                let tool = ui.add_enabled_ui(exists, |ui| widgets::tool(ui, sign, exists)).inner;
                if widgets::name(&tool.on_hover_text(name), name).clicked() {
                    study.turn_to(Page::Step(to));
                }
            };
            arrow(ui, "›", "Next step", step + 1);
            ui.label(RichText::new(format!("step {step} of {count}")).color(Palette::of(ui).weak));
            arrow(ui, "‹", "Previous step", step - 1);
        }
        if study.may_write && ui.available_width() > 44.0 {
            let tool = widgets::tool(ui, "Edit", study.is_writing)
                .on_hover_text("Write notes, steps or an exercise");
            if widgets::name(&tool, "Edit the lesson").clicked() {
                cx.view.requests.ask(Command::Write);
            }
        }
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let preset = cx.scene.preset();
    let step = cx.view.study.page.step();
    if preset.exercise.is_some() {
        exercise::status(ui, cx);
    } else if !cx.view.study.is_writing && cx.view.study.class.last_step.is_none() {
        reset_bar(ui, cx);
    }
    // Each page starts at its top.
    ui.push_id((&preset.title, step), |ui| {
        widgets::padded_scroll(ui, 0.0, |ui| {
            keyboard::reading_stop(ui, "The notes");
            ui.vertical(|ui| page(ui, cx));
        })
    });
}

fn page(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (preset, step) = (cx.scene.preset(), cx.view.study.page.step());
    ui.set_max_width(ui.available_width().min(LINE_WIDTH));
    let colors = InputColors::of(ui, cx.plan, cx.view.tabs.draw);
    let markdown = Markdown { color_of: &|word| colors.get(word), preset: cx.document.preset() };
    if step <= 1 {
        markdown.show(ui, &preset.notes);
    }
    if step > 0 {
        step_page(ui, markdown, &mut cx.view.study, &preset.steps);
    } else if preset.notes.trim().is_empty() && preset.exercise.is_none() {
        let hint = match cx.view.study.is_writing {
            true => "What you write shows here, as a learner will see it.",
            false => "No notes yet. Edit writes some, and Lessons, in the menu bar, opens the course.",
        };
        widgets::hint(ui, hint);
    }
    for misfit in cx.marks.guide.misfits.iter().take(5) {
        widgets::paragraph(ui, misfit, theme::body(), Palette::of(ui).warning);
    }
    if let Some(file) = &cx.view.study.set_aside {
        let said = "This lesson has changed, and some of your edits no longer fit it. They are kept in";
        widgets::hint(ui, &format!("{said} `{}`.", file.display()));
    }
    match &preset.exercise {
        Some(exercise) => exercise::hints(ui, cx, exercise, markdown),
        None if !cx.view.study.class.allows(step + 1) => {}
        None => next_button(ui, cx),
    }
    ui.add_space(8.0);
}

/// A step's prediction is asked on the page before, where its scene cannot be seen yet. The first has no such page.
fn step_page(ui: &mut Ui, markdown: Markdown<'_>, study: &mut LessonState, steps: &[Step]) {
    let (number, answers, class) = (study.page.step(), &mut study.answers, &study.class);
    let votes = if class.last_step.is_none_or(|last| last == number) { &*class.votes } else { &[] };
    let was_polled = votes.iter().any(|&count| count > 0);
    let Some(step) = steps.get(number - 1) else { return };
    if !step.title.trim().is_empty() {
        widgets::paragraph(ui, &step.title, theme::bold(16.5), Palette::of(ui).strong);
        ui.add_space(7.0);
    }
    let guess = step.predict.as_ref().and_then(|asked| answers.guess(number, asked));
    match &step.predict {
        Some(asked) if guess.is_some() || was_polled => cards::answer(ui, markdown, guess, asked, votes),
        Some(asked) if number == 1 => {
            cards::question(ui, markdown, answers, number, asked, &ClassState::default())
        }
        _ => {}
    }
    markdown.show(ui, &step.notes);
    if let Some(task) = &step.task {
        cards::task(ui, markdown, answers, number, task, study.is_writing);
    }
    // Whoever passed the question by is not waiting for its answer.
    if let Some(asked) = step.predict.as_ref().filter(|_| guess.is_none() && !was_polled && number > 1) {
        cards::answer(ui, markdown, None, asked, &[]);
    }
    if let Some(asked) = steps.get(number).and_then(|next| next.predict.as_ref()) {
        cards::question(ui, markdown, answers, number + 1, asked, class);
    }
}

fn next_button(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (study, preset) = (&mut cx.view.study, cx.scene.preset());
    ui.add_space(4.0);
    if study.page.step() < preset.steps.len() {
        if widgets::name(&widgets::primary_button(ui, "Next ›"), "Go on to the next step").clicked() {
            study.turn_to(Page::Step(study.page.step() + 1));
        }
    } else if study.is_in_course || !preset.steps.is_empty() {
        next_lesson(ui, cx);
    }
}

fn next_lesson(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let label = if cx.view.study.has_next_lesson { "Next lesson" } else { "All lessons" };
    if !cx.view.study.is_writing && widgets::primary_button(ui, label).clicked() {
        cx.view.requests.ask(Command::NextLesson);
    }
}

/// Says that the scene is no longer what the notes describe, and offers the way back.
fn reset_bar(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (stored, study) = (cx.document.preset(), &mut cx.view.study);
    let step = study.page.step();
    let (is_edited, what) = match stored.steps.get(step.wrapping_sub(1)) {
        Some(step) => (!step.edits.is_empty(), "step"),
        None => (study.is_in_course && cx.document.path().is_none() && cx.document.is_edited(), "lesson"),
    };
    if !is_edited {
        return;
    }
    widgets::footer(ui, "reset bar", Palette::of(ui).bar, |ui| {
        ui.horizontal(|ui| {
            widgets::hint(ui, &format!("You have changed this {what}."));
            if widgets::name(&widgets::quiet_button(ui, "Reset"), &format!("Reset the {what}")).clicked() {
                let reset = match step {
                    0 => stored.with_scene(cx.document.original()),
                    _ => steps::discard_edits(stored, step),
                };
                study.store(reset, study.page);
            }
        });
    });
}
