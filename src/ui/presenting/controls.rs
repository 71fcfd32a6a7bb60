//! The right end of the menu bar: starting and stopping, the choice of panes, and the checkpoints.

use egui::{Button, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};

use super::Presenter;
use crate::ui::{Workbench, command::Command, panels::Pane, theme::Palette, widgets};

/// One for each digit key.
const NUMBERED_CHECKPOINTS: usize = 9;

/// Laid out from the right.
pub fn controls(ui: &mut Ui, presenter: &mut Presenter, bench: &mut Workbench) -> Option<Command> {
    let mut chosen = None;
    let mut button = |ui: &mut Ui, text: &str, name: &str, command: Command| {
        let tip = format!("{name} ({})", command.shortcut(ui.ctx()).unwrap_or_default());
        let button = ui.add(Button::new(text).fill(Palette::of(ui).hover)).on_hover_text(tip);
        if widgets::name(&button, name).clicked() {
            // Or the next Enter or Space would press it again.
            button.surrender_focus();
            chosen = Some(command);
        }
    };
    ui.spacing_mut().item_spacing.x = 4.0;
    if presenter.is_on() {
        button(ui, "Stop", "Stop presenting", Command::Present);
        panes_menu(ui, presenter, bench);
        button(ui, "+", "Set a checkpoint", Command::SetCheckpoint);
    } else {
        button(ui, "Present", "Present", Command::Present);
    }
    let checkpoints = bench.document().history().checkpoints().len();
    let later = (checkpoints > NUMBERED_CHECKPOINTS).then(|| later_checkpoints(ui, checkpoints)).flatten();
    for index in (0..checkpoints.min(NUMBERED_CHECKPOINTS)).rev() {
        let number = (index + 1).to_string();
        button(ui, &number, &format!("Back to checkpoint {number}"), Command::Checkpoint(index));
    }
    ui.add_space(8.0);
    chosen.or(later)
}

fn later_checkpoints(ui: &mut Ui, checkpoints: usize) -> Option<Command> {
    let button = ui.add(Button::new("…").fill(Palette::of(ui).hover));
    let menu = Popup::menu(widgets::name(&button, "Later checkpoints")).show(|ui| {
        widgets::menu_style(ui, 150.0);
        let list = |ui: &mut Ui| {
            let is_clicked = |index: &usize| ui.button(format!("Checkpoint {}", index + 1)).clicked();
            (NUMBERED_CHECKPOINTS..checkpoints).filter(is_clicked).last()
        };
        ScrollArea::vertical().show(ui, list).inner
    });
    menu?.inner.map(Command::Checkpoint)
}

fn panes_menu(ui: &mut Ui, presenter: &mut Presenter, bench: &mut Workbench) {
    let staging = &mut presenter.staging;
    let button = ui.button(RichText::new("Show ▾").color(Palette::of(ui).weak));
    Popup::menu(widgets::name(&button, "What to show"))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            widgets::menu_style(ui, 250.0);
            ui.set_max_width(250.0);
            ui.checkbox(&mut staging.code_over_picture, "Code over the picture");
            ui.checkbox(&mut bench.view.projection.is_on, "Picture in its own window");
            ui.separator();
            ui.columns(2, |columns| {
                for (index, pane) in Pane::ALL.into_iter().enumerate() {
                    let is_fixed = staging.code_over_picture && matches!(pane, Pane::Picture | Pane::Shaders);
                    let mut on = is_fixed || staging.chosen().contains(&pane);
                    let checkbox = columns[2 * index / Pane::ALL.len()]
                        .add_enabled(!is_fixed, egui::Checkbox::new(&mut on, pane.title()));
                    if widgets::name(&checkbox, &format!("Show {}", pane.title())).changed() {
                        staging.chosen().retain(|other| *other != pane);
                        staging.chosen().extend(on.then_some(pane));
                    }
                }
            });
        });
}
