//! Captioned lines of cells, each tied to a field of the preset and explained under the pointer.

use egui::{Align, Id, Response, Ui};
use egui_extras::Size;

use super::{Cell, caption, name, prose_tooltip, quiet_button, row, strip};
use crate::{
    preset::{Field, FieldPath, Real, reals},
    ui::{input_error::InputError, panel_context::Marks, study::Look},
};

/// The fields of one part of the preset, such as a draw's state or a camera.
#[derive(Clone)]
pub struct Form<'a> {
    pub at: FieldPath,
    pub marks: Marks<'a>,
    caption_width: f32,
    /// What the accessible names start with, where two forms have the same captions.
    prefix: String,
    /// What tells its cells from those of another pane that shows the same fields.
    salt: Option<&'static str>,
}

impl<'a> Form<'a> {
    pub fn new(at: FieldPath, marks: Marks<'a>, caption_width: f32) -> Self {
        Self { at, marks, caption_width, prefix: String::new(), salt: None }
    }

    pub fn within(&self, field: Field) -> Self {
        Self { at: self.at.field(field), ..self.clone() }
    }

    pub fn named(self, prefix: &str) -> Self {
        Self { prefix: format!("{prefix} "), ..self }
    }

    pub fn salted(self, salt: &'static str) -> Self {
        Self { salt: Some(salt), ..self }
    }

    /// Backticks mark code in `help`.
    pub fn field(&self, field: Field, caption: &str, help: &'a str) -> FormField<'a> {
        self.field_at(self.at.field(field), caption, help)
    }

    pub fn field_at(&self, at: FieldPath, caption: &str, help: &'a str) -> FormField<'a> {
        let (marks, caption_width, name) = (self.marks, self.caption_width, self.prefix.clone() + caption);
        let id = self.salt.map_or(Id::unique(&at), |salt| Id::unique((&at, salt)));
        FormField { id, at, name, caption: caption.to_owned(), help, marks, caption_width }
    }
}

pub struct FormField<'a> {
    id: Id,
    pub at: FieldPath,
    /// What a screen reader calls it.
    pub name: String,
    pub caption: String,
    pub help: &'a str,
    pub(super) marks: Marks<'a>,
    caption_width: f32,
}

impl FormField<'_> {
    pub fn known_as(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn look(&self) -> Look {
        self.marks.guide.look(&self.at)
    }

    pub fn cell(&self, width: f32) -> Cell<'_> {
        Cell::new(&self.name, width).at(&self.at, self.marks).id(self.id).help(self.help)
    }

    /// A cell as wide as the room that is left.
    pub fn rest(&self) -> Cell<'_> {
        Cell::filling(&self.name).at(&self.at, self.marks).id(self.id).help(self.help)
    }

    /// One of several cells that share the field.
    pub fn part<'s>(&'s self, name: &'s str, width: f32) -> Cell<'s> {
        Cell::new(name, width).at(&self.at, self.marks).id(self.id.with(name)).help(self.help)
    }

    /// A row that starts with the field's caption.
    pub fn line<T>(&self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
        row(ui, |ui| {
            caption(ui, &self.caption, self.caption_width, Align::Min).on_hover_ui(prose_tooltip(self.help));
            content(ui)
        })
    }

    /// The caption of a field that follows another in its row.
    pub fn label(&self, ui: &mut Ui, width: f32) -> &Self {
        caption(ui, &self.caption, width, Align::Max).on_hover_ui(prose_tooltip(self.help));
        self
    }

    /// A tick for whether the field is set at all.
    pub fn switch<T>(&self, ui: &mut Ui, value: &mut Option<T>, start: T) {
        let mut is_on = value.is_some();
        self.cell(26.0).check(ui, &mut is_on);
        *value = is_on.then(|| value.take().unwrap_or(start));
    }

    /// Shares the rest of the row among a cell for each value.
    pub fn parts<T, const N: usize>(
        &self,
        ui: &mut Ui,
        labels: [&str; N],
        values: &mut [T; N],
        edit: impl Fn(Cell<'_>, &mut Ui, &mut T) -> Response,
    ) {
        strip(ui, [Size::remainder(); N], |mut row| {
            for (label, value) in labels.iter().zip(values) {
                let name = format!("{} {label}", self.name);
                row.cell(|ui| _ = edit(self.part(&name, ui.available_width()), ui, value));
            }
        });
    }

    pub fn reals<const N: usize>(&self, ui: &mut Ui, labels: [&str; N], values: &mut [Real; N]) {
        self.parts(ui, labels, values, |cell, ui, value| cell.real(ui, &mut value.0));
    }

    /// A swatch, and the four numbers.
    pub fn color(&self, ui: &mut Ui, color: &mut [Real; 4]) {
        let mut channels = color.map(|channel| channel.0);
        ui.add_enabled_ui(!self.look().is_inert(), |ui| super::color(ui, &self.name, &mut channels));
        *color = reals(channels);
        self.reals(ui, ["red", "green", "blue", "alpha"], color);
    }

    /// A row that ends in ×. Says whether that was clicked.
    pub fn removable(&self, ui: &mut Ui, content: impl FnOnce(&mut Ui)) -> bool {
        let mut is_removed = false;
        strip(ui, [Size::remainder(), Size::exact(20.0)], |mut row| {
            row.cell(content);
            row.cell(|ui| {
                let label = format!("Remove {}", self.name);
                ui.spacing_mut().button_padding.x = 5.0;
                let button = ui.add_enabled_ui(!self.look().is_inert(), |ui| quiet_button(ui, "×")).inner;
                is_removed = name(&button.on_hover_text(&label), &label).clicked();
            });
        });
        is_removed
    }
}

/// An id for an entry of a map that lasts while the entry is renamed, a keystroke at a time.
pub fn entry_id(ui: &Ui, entry: &FieldPath) -> Id {
    let key = Id::unique((entry, "id"));
    ui.data(|data| data.get_temp(key)).unwrap_or(key)
}

/// The cell of the `key` of an entry in the map at `map`. Gives each new key that is free.
pub fn key_cell(
    ui: &mut Ui,
    cell: Cell<'_>,
    map: &FieldPath,
    key: &str,
    is_taken: impl Fn(&str) -> bool,
) -> Option<String> {
    let parse = |new: &str| match new.trim() {
        "" => Err(InputError::NoName),
        new if new != key && is_taken(new) => Err(InputError::NameTaken("one")),
        new => Ok(new.to_owned()),
    };
    let id = entry_id(ui, &map.key(key));
    let new = cell.id(id).text(ui, key, parse)?;
    // The two keys swap ids, so that a later entry with the old key gets one of its own.
    for (key, id) in [(key, entry_id(ui, &map.key(&new))), (&new, id)] {
        ui.data_mut(|data| data.insert_temp(Id::unique((&map.key(key), "id")), id));
    }
    Some(new)
}
