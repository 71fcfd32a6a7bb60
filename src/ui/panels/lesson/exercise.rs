//! An exercise in the Lesson pane: what is still wrong, the hints, and the moment of success.

use egui::{Color32, RichText, ScrollArea, Ui};

use crate::{
    course::{exercise, judge::CheckResult},
    preset::Exercise,
    ui::{
        keyboard,
        panel_context::PanelContext,
        study::Page,
        theme::{self, Palette},
        widgets::{self, Markdown},
    },
};

/// The verdict and the buttons, along the bottom, so that they stay in sight however long the task is.
pub fn status(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (judge, palette, most_height) = (cx.judge, Palette::of(ui), 0.3 * ui.available_height());
    let is_solved = judge.has_passed() && cx.view.study.page != Page::Start;
    let fill = if is_solved { palette.lit(palette.success) } else { palette.bar };
    widgets::footer(ui, "status", fill, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        ui.multiply_opacity(if judge.is_current() { 1.0 } else { 0.6 });
        match judge.outcomes() {
            _ if is_solved => return success(ui, cx),
            None => _ = widgets::hint(ui, "Checking…"),
            Some(Err(why)) => say(ui, &format!("This exercise cannot be judged: {why}."), palette.error),
            Some(Ok(_)) if judge.has_passed() => {
                say(ui, "The start passes already. Take something away, or break it.", palette.warning)
            }
            Some(Ok(outcomes)) => {
                let area = ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height);
                area.auto_shrink([false, true]).show(ui, |ui| {
                    keyboard::reading_stop(ui, "What is still wrong");
                    faults(ui, outcomes);
                });
            }
        }
        if !cx.view.study.is_writing {
            ui.horizontal(|ui| buttons(ui, cx));
        }
    });
}

fn say(ui: &mut Ui, text: &str, color: Color32) {
    widgets::paragraph(ui, text, theme::body(), color);
}

fn faults(ui: &mut Ui, outcomes: &[CheckResult]) {
    let palette = Palette::of(ui);
    for fault in outcomes.iter().filter_map(|outcome| outcome.fault.as_ref()) {
        ui.horizontal_top(|ui| {
            ui.label(widgets::prose_in(theme::bold(13.0), palette.warning, "✗", |_| None));
            say(ui, &fault.message, palette.text);
        });
    }
}

fn success(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let study = &cx.view.study;
    let title = match () {
        () if study.is_writing => "✓ The solution passes",
        () if study.saw_solution => "This is one solution",
        () => "✓ Solved",
    };
    let checks = cx.judge.outcomes().into_iter().flatten().flatten();
    let checks: Vec<String> = checks.map(|outcome| format!("✓ {}", outcome.check)).collect();
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        let title = ui.label(RichText::new(title).font(theme::bold(17.0)).strong());
        title.on_hover_ui(|ui| _ = ui.label(widgets::prose(ui, &checks.join("\n"), |_| None)));
        if !cx.view.study.is_writing {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                super::next_lesson(ui, cx);
                start_over(ui, cx);
            });
        }
    });
    ui.add_space(3.0);
}

fn buttons(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (stored, study) = (cx.document.preset(), &mut cx.view.study);
    let count = stored.exercise.as_ref().map_or(0, |exercise| exercise.hints.len());
    if study.hints < count {
        let button = ui.button(format!("Hint {} of {count}", study.hints + 1));
        study.hints += usize::from(widgets::name(&button, "Show a hint").clicked());
    } else if !exercise::is_stripped(stored)
        && ui.button("Show a solution").on_hover_text("Undo brings your own work back").clicked()
        && let Some(solved) = exercise::solved(stored)
    {
        study.saw_solution = true;
        study.store(solved, Page::Own);
    }
    start_over(ui, cx);
}

fn start_over(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let stored = cx.document.preset();
    if stored.exercise.as_ref().is_some_and(|exercise| !exercise.reset.is_empty())
        && ui.button("Start over").on_hover_text("Undo brings your work back").clicked()
        && let Some(start) = exercise::start(stored)
    {
        cx.view.study.saw_solution = false;
        cx.view.study.store(start, Page::Own);
    }
}

/// The hints that were asked for. Whoever writes them sees them all.
pub fn hints(ui: &mut Ui, cx: &PanelContext<'_>, exercise: &Exercise, markdown: Markdown<'_>) {
    let study = &cx.view.study;
    for (number, hint) in
        (1..).zip(&exercise.hints).take(if study.is_writing { usize::MAX } else { study.hints })
    {
        ui.add_space(4.0);
        ui.label(
            RichText::new(format!("Hint {number}")).font(theme::bold(12.0)).color(Palette::of(ui).accent),
        );
        markdown.show(ui, hint);
    }
    let id = ui.scope_id().with("hints");
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, study.hints), study.hints)) < study.hints
    {
        ui.scroll_to_cursor(None);
    }
}
