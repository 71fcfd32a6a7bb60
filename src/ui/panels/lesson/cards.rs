//! The cards among a step's notes: a question to predict, its answer, and something to try.

use egui::{Color32, CornerRadius, Frame, Margin, RichText, Ui, vec2};

use crate::{
    preset::{Prediction, Task},
    ui::{
        study::{Answers, ClassState},
        theme::{self, Palette},
        widgets::Markdown,
    },
};

fn card(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui)) {
    let margin = Margin { left: 12, right: 9, top: 8, bottom: 2 };
    let frame = Frame::NONE.fill(Palette::of(ui).cell).corner_radius(theme::RADIUS).inner_margin(margin);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        content(ui);
    });
    let edge = shown.response.rect.with_max_x(shown.response.rect.left() + 3.0);
    ui.painter().rect_filled(edge, CornerRadius { ne: 0, se: 0, ..theme::RADIUS }, color);
    ui.add_space(9.0);
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::bold(13.0)).strong());
    ui.add_space(3.0);
}

/// Asks about `step`, and keeps the answer to itself.
pub fn question(
    ui: &mut Ui,
    markdown: Markdown<'_>,
    answers: &mut Answers,
    step: usize,
    asked: &Prediction,
    class: &ClassState,
) {
    card(ui, Palette::of(ui).accent, |ui| {
        let guess = answers.guess(step, asked);
        // A line of its own would push the way on out of sight.
        match (class.voters, guess) {
            (Some((voters, joined)), _) => {
                heading(ui, &format!("Predict: {voters} of {joined} have answered"))
            }
            (None, Some(_)) if !class.allows(step) => heading(ui, "Predicted. The teacher will go on"),
            (None, Some(_)) => heading(ui, "Predicted. Go on to see"),
            (None, None) => heading(ui, "Predict"),
        }
        markdown.show(ui, &asked.question);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for (index, choice) in asked.choices.iter().enumerate() {
                if markdown.button(ui, choice, guess == Some(index)).clicked() {
                    answers.set_guess(step, asked, index);
                }
            }
        });
        ui.add_space(7.0);
    });
}

/// What the reader guessed, and what is right. It is short, since it stands above the step's own notes.
pub fn answer(
    ui: &mut Ui,
    markdown: Markdown<'_>,
    guess: Option<usize>,
    asked: &Prediction,
    votes: &[usize],
) {
    let palette = Palette::of(ui);
    let Some(right) = asked.choices.get((asked.answer as usize).wrapping_sub(1)) else { return };
    let (color, verdict) = match guess.and_then(|guess| asked.choices.get(guess)) {
        Some(guess) if guess == right => (palette.success, format!("**✓ You predicted it:** {right}")),
        Some(guess) => (palette.warning, format!("**Your guess:** {guess}  \n**The answer:** {right}")),
        None => (palette.accent, format!("{}\n\n**The answer:** {right}", &*asked.question)),
    };
    card(ui, color, |ui| {
        markdown.show(ui, &verdict);
        if votes.iter().any(|&count| count > 0) {
            let lines =
                asked.choices.iter().zip(votes).map(|(choice, count)| format!("**{count}** chose {choice}"));
            markdown.show(ui, &lines.collect::<Vec<_>>().join("  \n"));
        }
        markdown.show(ui, &asked.why);
    });
}

/// Whoever writes it sees what follows at once.
pub fn task(
    ui: &mut Ui,
    markdown: Markdown<'_>,
    answers: &mut Answers,
    step: usize,
    task: &Task,
    is_writing: bool,
) {
    let (palette, is_done) = (Palette::of(ui), answers.is_done(step, task));
    let (title, color) = if is_done { ("✓ Tried", palette.success) } else { ("Try", palette.accent) };
    card(ui, color, |ui| {
        heading(ui, title);
        markdown.show(ui, &task.text);
        if is_done || is_writing {
            markdown.show(ui, &task.then);
        } else if task.until.is_none() && !task.then.trim().is_empty() {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = palette.hover;
            if ui.button("I have tried it").clicked() {
                answers.set_done(step, task);
            }
            ui.add_space(7.0);
        }
    });
    // The tick is no use below the pane's edge.
    let id = ui.scope_id().with("tried");
    let was_done = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, is_done), is_done));
    if is_done && !was_done {
        ui.scroll_to_cursor(None);
    }
}
