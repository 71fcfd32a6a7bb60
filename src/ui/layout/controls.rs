//! Choosing a layout, and maximizing, closing and opening its panes.

use egui::{
    Button, Checkbox, Color32, Frame, Popup, Rect, Response, RichText, Role, Sense, SetOpenCommand, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::Layout;
use crate::{
    preset::LayoutKind,
    ui::{
        command::Command,
        panels::Pane,
        theme::{self, Palette},
        view::View,
        widgets,
    },
};

/// The segmented control of the menu bar.
pub fn switch(ui: &mut Ui, chosen: LayoutKind) -> Option<Command> {
    let (palette, mut clicked) = (Palette::of(ui), None);
    Frame::NONE.fill(palette.cell).corner_radius(theme::RADIUS).show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 10.0;
        for kind in LayoutKind::ALL {
            let (name, command) = (format!("{kind:?} layout"), Command::Layout(kind));
            let color = if kind == chosen { Color32::WHITE } else { palette.weak };
            let mut button =
                Button::selectable(kind == chosen, RichText::new(format!("{kind:?}")).color(color));
            if kind == chosen {
                button = button.fill(palette.button);
            }
            let tip = format!("{name} ({})", command.shortcut(ui.ctx()).unwrap_or_default());
            if widgets::name(&ui.add(button).on_hover_text(tip), &name).clicked() {
                clicked = Some(command);
            }
        }
    });
    clicked
}

/// A checkbox for each pane of the layout.
pub fn pane_choice(ui: &mut Ui, layout: &Layout, view: &View) -> Option<Command> {
    let panes: Vec<Pane> = Pane::all_in(view.layout).collect();
    let mut chosen = None;
    ui.set_width(250.0);
    ui.columns(2, |columns| {
        for (index, &pane) in panes.iter().enumerate() {
            let mut is_open = layout.is_open(pane, view);
            let checkbox = columns[2 * index / panes.len()]
                .add_enabled(layout.has(pane), Checkbox::new(&mut is_open, pane.title()));
            if widgets::name(&checkbox, &format!("Show {}", pane.title())).changed() {
                chosen = Some(Command::SetPaneOpen(pane, is_open));
            }
        }
    });
    chosen
}

/// Two arrows at the right end of a header. Gives the rest of the header.
pub fn maximize_button(ui: &Ui, header: Rect, pane: Pane, view: &mut View) -> Rect {
    let (rest, rect) = header.split_left_right_at_x(header.right() - 26.0);
    let (palette, is_maximized) = (Palette::of(ui), view.maximized == Some(pane));
    let name = format!("Maximize {}", pane.title());
    let button = ui.interact(rect, egui::Id::unique(("maximize", pane.title())), Sense::click());
    button.widget_info(|| WidgetInfo::selected(Role::Switch, true, is_maximized, &name));
    let color = if button.hovered() || is_maximized { palette.strong } else { palette.faint };
    // No font here has the sign.
    let middle = rect.center() - vec2(2.0, 0.0);
    for outwards in [vec2(1.0, -1.0), vec2(-1.0, 1.0)] {
        let ends = [middle + 1.0 * outwards, middle + 5.0 * outwards];
        let (tip, back) = if is_maximized { (ends[0], outwards) } else { (ends[1], -outwards) };
        ui.painter().line_segment(ends, (1.0, color));
        ui.painter().line(vec![tip + 3.5 * back * Vec2::X, tip, tip + 3.5 * back * Vec2::Y], (1.0, color));
    }
    if button.clicked() {
        view.requests.ask(Command::Maximize(pane));
    }
    pane_menu(&button, pane, view);
    button.on_hover_text("Maximize or restore the pane. A right click can close it.");
    // A header leaves its own padding.
    rest.with_max_x(rest.right() + theme::PADDING - widgets::TAB_PADDING)
}

/// What a right click on a pane's title or tab offers.
pub fn pane_menu(title: &Response, pane: Pane, view: &mut View) {
    // A title senses only drags.
    let is_asked = title.contains_pointer() && title.ctx.input(|input| input.pointer.secondary_clicked());
    let resize = if view.maximized == Some(pane) { "Restore" } else { "Maximize" };
    Popup::menu(title).open_memory(is_asked.then_some(SetOpenCommand::Bool(true))).show(|ui| {
        widgets::menu_style(ui, 120.0);
        for (label, command) in
            [(resize, Command::Maximize(pane)), ("Close", Command::SetPaneOpen(pane, false))]
        {
            if ui.button(label).clicked() {
                view.requests.ask(command);
            }
        }
    });
}
