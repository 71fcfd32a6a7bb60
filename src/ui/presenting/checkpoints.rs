//! The checkpoints in the menu bar: a button for each, and a menu to name and delete them.

use egui::{Button, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui};

use super::controls::button;
use crate::ui::{Workbench, command::Command, theme::Palette, widgets};

/// One for each digit key.
const MOST_BUTTONS: usize = 9;
const NUMBER_WIDTH: f32 = 28.0;
/// The most letters of a name that a button shows, and the room that they may take.
const NAME_LETTERS: usize = 12;
const NAME_WIDTH: f32 = 120.0;

/// Laid out from the right. Those that have no room are still in the menu.
pub fn buttons(ui: &mut Ui, bench: &Workbench) -> Option<Command> {
    let checkpoints = bench.checkpoints();
    if checkpoints.is_empty() {
        return None;
    }
    let mut chosen = menu(ui, bench);
    let room = ui.available_width() - NUMBER_WIDTH;
    let shown = &checkpoints[..checkpoints.len().min(MOST_BUTTONS).min((room / NUMBER_WIDTH) as usize)];
    let named = shown.iter().filter(|checkpoint| !checkpoint.name.is_empty()).count();
    let has_room_for_names = named as f32 * NAME_WIDTH + (shown.len() - named) as f32 * NUMBER_WIDTH <= room;
    for (index, checkpoint) in shown.iter().enumerate().rev() {
        let whole = format!("{} {}", index + 1, checkpoint.name);
        let text: String =
            whole.chars().take(if has_room_for_names { 2 + NAME_LETTERS } else { 1 }).collect();
        let name = format!("Back to checkpoint {}", whole.trim());
        chosen = button(ui, text.trim(), &name, Command::Checkpoint(index)).or(chosen);
    }
    chosen
}

fn menu(ui: &mut Ui, bench: &Workbench) -> Option<Command> {
    let button = ui.add(Button::new("…").fill(Palette::of(ui).hover)).on_hover_text("All checkpoints");
    let menu = Popup::menu(widgets::name(&button, "All checkpoints"));
    let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        widgets::menu_style(ui, 250.0);
        let rows = |ui: &mut Ui| {
            let checkpoints = bench.checkpoints().iter().enumerate();
            let chosen =
                checkpoints.map(|(index, it)| widgets::row(ui, |ui| row(ui, index, it.name.clone())));
            chosen.fold(None, Option::or)
        };
        let chosen = ScrollArea::vertical().max_height(320.0).show(ui, rows).inner;
        ui.separator();
        let steps = ui.add_enabled(bench.can_make_steps(), Button::new("Turn them into steps"));
        if steps.on_disabled_hover_text("This takes a checkpoint of your own, outside an exercise.").clicked()
        {
            ui.close();
            return Some(Command::MakeSteps);
        }
        chosen
    });
    menu?.inner
}

fn row(ui: &mut Ui, index: usize, mut name: String) -> Option<Command> {
    let number = index + 1;
    let back = ui.add_sized([NUMBER_WIDTH + 4.0, ui.available_height()], Button::new(number.to_string()));
    let field =
        ui.add(TextEdit::singleline(&mut name).hint_text("Type a name…").desired_width(180.0).char_limit(80));
    let (back, delete) = (back.on_hover_text("Go back to it"), ui.button("Delete"));
    for (widget, action) in [(&back, "Go to"), (&field, "Name of"), (&delete, "Delete")] {
        widgets::name(widget, &format!("{action} checkpoint {number}"));
    }
    match () {
        () if back.clicked() => Some(Command::Checkpoint(index)),
        () if delete.clicked() => Some(Command::DeleteCheckpoint(index)),
        () => field.changed().then_some(Command::NameCheckpoint(index, name)),
    }
}
