//! The right end of the menu bar: starting and stopping, the choice of panes, and the checkpoints.

use egui::{Button, Popup, PopupCloseBehavior, RichText, Ui};

use super::{checkpoints, projector};
use crate::ui::{
    Workbench,
    command::Command,
    layout::{self, Layout},
    theme::Palette,
    widgets,
};

/// Laid out from the right.
pub fn controls(ui: &mut Ui, layout: &Layout, bench: &Workbench) -> Option<Command> {
    ui.spacing_mut().item_spacing.x = 4.0;
    let chosen = match bench.view.projection.is_presenting {
        true => button(ui, "Stop", "Stop presenting", Command::Present)
            .or(panes_menu(ui, layout, bench))
            .or(button(ui, "+", "Set a checkpoint", Command::SetCheckpoint)),
        false => button(ui, "Present", "Present", Command::Present),
    };
    let of_checkpoints = checkpoints::buttons(ui, bench);
    ui.add_space(8.0);
    chosen.or(of_checkpoints)
}

pub(super) fn button(ui: &mut Ui, text: &str, name: &str, command: Command) -> Option<Command> {
    let tip = format!("{name} ({})", command.shortcut(ui.ctx()).unwrap_or_default());
    let button = ui.add(Button::new(text).fill(Palette::of(ui).hover)).on_hover_text(tip);
    widgets::name(&button, name).clicked().then(|| {
        // Or the next Enter or Space would press it again.
        button.surrender_focus();
        command
    })
}

fn panes_menu(ui: &mut Ui, layout: &Layout, bench: &Workbench) -> Option<Command> {
    let button = ui.button(RichText::new("Show ▾").color(Palette::of(ui).weak));
    let menu = Popup::menu(widgets::name(&button, "What to show"));
    let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        widgets::menu_style(ui, 250.0);
        let projection = &bench.view.projection;
        let over = ui.checkbox(&mut { projection.code_over_picture }, "Code over the picture").changed();
        ui.separator();
        let opened = layout::pane_choice(ui, layout, &bench.view);
        ui.separator();
        projector::choice(ui, layout, projection).or(opened).or(over.then_some(Command::CodeOverPicture))
    });
    menu?.inner
}
