//! Lines of a form that take no room until they are set, and the menu that sets them.

use egui::{Align, Button, Id, Rect, StrokeKind, Ui};

use super::{FormField, menu, name, prose_tooltip, quiet_button, signs, spotlight};
use crate::{
    glsl::Severity,
    preset::FieldPath,
    ui::{
        study::Look,
        theme::{self, Palette},
    },
};

struct Offer {
    at: FieldPath,
    name: String,
    help: String,
    look: Look,
    problem: Option<Severity>,
}

impl Offer {
    /// Outlines what stands for the field, where a step points at that or it has a problem.
    fn mark(&self, ui: &Ui, rect: Rect) {
        if self.look.is_pointed_at {
            spotlight(ui, rect);
        }
        if let Some(severity) = self.problem {
            let stroke = (1.5, Palette::of(ui).severity(severity));
            ui.painter().rect_stroke(rect, theme::RADIUS, stroke, StrokeKind::Inside);
        }
    }
}

pub struct Extras {
    /// The menu comes after the lines, so what is chosen there is set in the next frame.
    chosen: Option<FieldPath>,
    offers: Vec<Offer>,
    /// Whether the user is being sent to a field that is only in the menu.
    is_destination: bool,
}

impl Extras {
    pub fn new(ui: &Ui) -> Self {
        Self {
            chosen: ui.data_mut(|data| data.remove_temp(Self::id())),
            offers: Vec::new(),
            is_destination: false,
        }
    }

    fn id() -> Id {
        Id::unique("chosen extra")
    }

    /// Offers a field in the menu, and says whether it has just been chosen.
    pub fn offer(&mut self, ui: &Ui, field: &FormField<'_>) -> bool {
        let is_chosen = self.chosen.as_ref() == Some(&field.at);
        if is_chosen {
            let line = ui.cursor().with_max_y(ui.cursor().top() + 1.0).with_max_x(ui.cursor().left());
            ui.scroll_to_rect(line, Some(Align::Center));
        }
        let (at, name, help) = (field.at.clone(), field.name.clone(), field.help.to_owned());
        let problem = field.marks.problem(&at).map(|problem| problem.severity);
        self.is_destination |= field.marks.destination(&at).is_some();
        self.offers.push(Offer { at, name, help, look: field.look(), problem });
        is_chosen
    }

    /// A line for a field that is off while it is `None`.
    pub fn option<T>(
        &mut self,
        ui: &mut Ui,
        field: &FormField<'_>,
        value: &mut Option<T>,
        start: impl FnOnce() -> T,
        content: impl FnOnce(&mut Ui, &mut T),
    ) {
        if value.is_none() && self.offer(ui, field) {
            *value = Some(start());
        }
        value.take_if(|value| field.removable(ui, |ui| field.line(ui, |ui| content(ui, value))));
    }

    /// A line for a field that is off while it has its `usual` value.
    pub fn value<T: Copy + PartialEq>(
        &mut self,
        ui: &mut Ui,
        field: &FormField<'_>,
        value: &mut T,
        usual: T,
        content: impl FnOnce(&mut Ui, &mut T),
    ) {
        // Once added or edited it stays in sight, since typing 0.5 leads through 0.
        let (id, pass) = (Id::unique((&field.at, "in sight")), ui.ctx().cumulative_pass_nr());
        let stays = ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|last| last + 1 >= pass);
        let mut shown = (stays || *value != usual).then_some(*value);
        self.option(ui, field, &mut shown, || usual, content);
        if shown == Some(usual) {
            ui.data_mut(|data| data.insert_temp(id, pass));
        }
        *value = shown.unwrap_or(usual);
    }

    /// A line that is there while the field is true, and says what that does.
    pub fn flag(&mut self, ui: &mut Ui, field: &FormField<'_>, value: &mut bool, effect: &str) {
        let mut shown = value.then_some(());
        self.option(ui, field, &mut shown, || (), |ui, ()| _ = field.rest().left().fixed(ui, effect));
        *value = shown.is_some();
    }

    pub fn menu(&mut self, ui: &mut Ui) {
        if self.offers.is_empty() {
            return;
        }
        let button = quiet_button(ui, "More ▾");
        self.offers.iter().for_each(|offer| offer.mark(ui, button.rect));
        if self.offers.iter().any(|offer| offer.look.is_pointed_at) {
            signs::seek(ui, button.id, button.rect);
        }
        if self.is_destination {
            button.scroll_to_me(None);
        }
        menu(name(&button, "More settings"), 180.0, |ui| {
            for offer in self.offers.drain(..) {
                let item = ui.add_enabled(!offer.look.is_inert(), Button::new(&offer.name));
                offer.mark(ui, item.rect.shrink(1.0));
                if item.on_hover_ui(prose_tooltip(&offer.help)).clicked() {
                    ui.data_mut(|data| data.insert_temp(Self::id(), offer.at));
                    ui.ctx().request_repaint();
                }
            }
        });
    }
}
