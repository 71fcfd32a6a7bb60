//! The values that draws share by name.

use egui::Ui;

use super::{name_width, section};
use crate::{
    preset::{Field, FieldPath, Preset, Real},
    ui::{
        panel_context::PanelContext,
        widgets::{self, Cell, Form},
    },
    vertex::evaluate,
};

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (values, at) = (&cx.scene.preset().values, FieldPath::root(Field::VALUES));
    if values.is_empty() {
        return;
    }
    let (width, help) = (name_width(ui), "Any uniform of any draw can take these numbers as its source");
    let form = Form::new(at.clone(), cx.marks, width).named("shared");
    section("Shared values", &at, cx).default_open(true).show_unindented(ui, |ui| {
        for (name, numbers) in values {
            let (field, mut new_name) = (form.field_at(at.key(name), name, help), None);
            let is_removed = field.removable(ui, |ui| {
                let label = format!("name of shared {name}");
                let cell = Cell::new(&label, width).look(field.look());
                new_name = widgets::key_cell(ui, cell, &at, name, |name| values.contains_key(name));
                let text = numbers.iter().map(Real::to_string).collect::<Vec<_>>().join(", ");
                let parse = |text: &str| text.split(',').map(|sum| evaluate(sum).map(Real)).collect();
                if let Some(numbers) = field.rest().text(ui, &text, parse) {
                    cx.draft.values.insert(name.clone(), numbers);
                }
            });
            match new_name {
                _ if is_removed => cx.draft.remove_value(name),
                Some(new) => cx.draft.rename_value(name, &new),
                None => {}
            }
        }
    });
}

/// Sets the numbers of a shared value that come after the first `skip`.
pub fn set(preset: &mut Preset, name: &str, skip: usize, value: &[f64]) {
    let numbers = preset.values.entry(name.to_owned()).or_default();
    numbers.resize(numbers.len().max(skip + value.len()), Real(0.0));
    numbers[skip..].iter_mut().zip(value).for_each(|(number, new)| number.0 = *new);
}
