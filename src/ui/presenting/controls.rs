//! The right end of the menu bar: starting and stopping, the choice of panes, and the checkpoints.

use egui::{Button, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};

use crate::ui::{
    Workbench,
    command::Command,
    layout::{self, Layout},
    theme::Palette,
    widgets,
};

/// One for each digit key.
const NUMBERED_CHECKPOINTS: usize = 9;

/// Laid out from the right.
pub fn controls(ui: &mut Ui, layout: &Layout, bench: &Workbench) -> Option<Command> {
    let (mut chosen, mut shown) = (None, None);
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
    if bench.view.projection.is_presenting {
        button(ui, "Stop", "Stop presenting", Command::Present);
        shown = panes_menu(ui, layout, bench);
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
    chosen.or(later).or(shown)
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

fn panes_menu(ui: &mut Ui, layout: &Layout, bench: &Workbench) -> Option<Command> {
    let button = ui.button(RichText::new("Show ▾").color(Palette::of(ui).weak));
    let menu = Popup::menu(widgets::name(&button, "What to show"));
    let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        widgets::menu_style(ui, 250.0);
        let (mut projection, mut chosen) = (bench.view.projection, None);
        if ui.checkbox(&mut projection.code_over_picture, "Code over the picture").changed() {
            chosen = Some(Command::CodeOverPicture);
        }
        if ui.checkbox(&mut projection.is_on, "Picture in its own window").changed() {
            chosen = Some(Command::Projector);
        }
        ui.separator();
        layout::pane_choice(ui, layout, &bench.view).or(chosen)
    });
    menu?.inner
}
