//! The form for what an exercise's work is judged by.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
};

use egui::{Align, CollapsingHeader, Ui};

use super::section;
use crate::{
    course::{exercise, judge::Inputs},
    preset::{Checks, Preset, Real, Variation},
    ui::{
        input_error::InputError,
        widgets::{self, Cell},
    },
    vertex::{NumberError, evaluate, evaluate_unsigned},
};

const CAPTION: f32 = 84.0;

pub fn form(ui: &mut Ui, stored: &Preset, checks: &mut Checks) {
    let before = checks.clone();
    section(ui, "Checks");
    widgets::hint(ui, "The work must draw what the solution draws, however it does that.");
    optional(ui, ("most bytes", "Over all buffers"), "any", &mut checks.most_bytes);
    optional(ui, ("most draws", "How many draws the work may have"), "any", &mut checks.most_draws);
    ui.checkbox(&mut checks.no_problems, "It must have no problems");
    inputs(ui, stored, &mut checks.inputs);
    CollapsingHeader::new("How it is compared").show_unindented(ui, |ui| {
        let tip = "Seconds on the clock, such as `0, 1.5`";
        list(ui, "times", tip, &mut checks.times, Real::to_string, |text| evaluate(text).map(Real));
        let tip = "In pixels, such as `256x256, 320x200`";
        list(
            ui,
            "sizes",
            tip,
            &mut checks.sizes,
            |[x, y]| format!("{x}x{y}"),
            |text| pair(text, 'x', evaluate_unsigned),
        );
        let tip = "Degrees that the camera swings right and up, such as `0 0, 90 20`";
        let angles = |text: &str| pair(text, ' ', |text| evaluate(text).map(Real));
        list(ui, "orbits", tip, &mut checks.orbits, |[x, y]| format!("{x} {y}"), angles);
        let tip = "Outputs whose values must match too, such as `gl_Position, v_normal`";
        list(ui, "outputs", tip, &mut checks.outputs, String::clone, str::parse);
        let tip = "By how many of its 255 levels a channel may differ";
        field(ui, "tolerance", tip, |ui, cell| _ = cell.unsigned(ui, &mut checks.tolerance));
    });
    CollapsingHeader::new("Points").show_unindented(ui, |ui| points(ui, checks));
    // A check that is taken away takes its points along.
    for name in before.names().into_iter().filter(|name| !checks.names().contains(name)).collect::<Vec<_>>() {
        checks.points.remove(name);
    }
}

fn points(ui: &mut Ui, checks: &mut Checks) {
    for name in checks.names().into_iter().map(str::to_owned).collect::<Vec<_>>() {
        let mut points = checks.points.remove(&name);
        let tip = "What this check is worth. Left automatic, 10 if the start fails it, and otherwise nothing";
        optional(ui, (&name, tip), "automatic", &mut points);
        checks.points.extend(points.map(|points| (name, points)));
    }
}

/// A tick and a range for each uniform that could be an input.
fn inputs(ui: &mut Ui, stored: &Preset, variations: &mut BTreeMap<String, Variation>) {
    let Some((start, solution)) = exercise::start(stored).zip(exercise::solved(stored)) else { return };
    let inputs = Inputs::of(&start, &solution, &Checks::default());
    if !inputs.is_empty() {
        widgets::hint(ui, "The work must be right for other values of these uniforms too:");
    }
    for name in inputs.names().collect::<BTreeSet<_>>() {
        let mut variation = variations.get(name).copied();
        widgets::row(ui, |ui| {
            let mut is_input = variation != Some(Variation::Off);
            if widgets::name(&ui.checkbox(&mut is_input, ""), &format!("Vary {name}")).changed() {
                variation = (!is_input).then_some(Variation::Off);
            }
            let tip = "The range of its values, such as `0 to 6.28`. A matrix is turned by so many degrees";
            widgets::caption(ui, name, CAPTION, Align::Min)
                .on_hover_ui(|ui| _ = ui.label(widgets::prose(ui, &format!("`{name}`. {tip}"), |_| None)));
            let text = match variation {
                Some(Variation::Off) => return,
                Some(Variation::Range(low, high)) => format!("{low} to {high}"),
                None => String::new(),
            };
            let (label, shown) =
                (format!("Range of {name}"), if text.is_empty() { "automatic" } else { &text });
            let cell = Cell::new(&label, ui.available_width()).left().shown_as(shown);
            variation = cell.edit(ui, &text, None, range).1.unwrap_or(variation);
        });
        match variation {
            Some(variation) => _ = variations.insert(name.to_owned(), variation),
            None => _ = variations.remove(name),
        }
    }
}

fn range(text: &str) -> Result<Option<Variation>, InputError> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let (low, high) = text.split_once(" to ").or(text.split_once(',')).ok_or(InputError::NotARange)?;
    Ok(Some(Variation::Range(Real(evaluate(low)?), Real(evaluate(high)?))))
}

fn field(ui: &mut Ui, name: &str, tip: &str, show: impl FnOnce(&mut Ui, Cell<'_>)) {
    widgets::row(ui, |ui| {
        widgets::caption(ui, name, CAPTION, Align::Min)
            .on_hover_ui(|ui| _ = ui.label(widgets::prose(ui, tip, |_| None)));
        show(ui, Cell::new(name, ui.available_width()).left());
    });
}

/// A whole number, or the word `unset`.
fn optional(ui: &mut Ui, (name, tip): (&str, &str), unset: &str, number: &mut Option<u32>) {
    let text = number.map_or(unset.to_owned(), |number| number.to_string());
    let parse = |text: &str| {
        if ["", unset].contains(&text.trim()) { Ok(None) } else { evaluate_unsigned(text).map(Some) }
    };
    field(ui, name, tip, |ui, cell| *number = cell.edit(ui, &text, None, parse).1.unwrap_or(*number));
}

/// Items apart by commas. With none, the judge chooses.
fn list<T, E: Error>(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    items: &mut Vec<T>,
    write: impl Fn(&T) -> String,
    read: impl Fn(&str) -> Result<T, E>,
) {
    let text = items.iter().map(write).collect::<Vec<_>>().join(", ");
    let parse = |text: &str| {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(&read).collect::<Result<_, E>>()
    };
    let shown = if items.is_empty() { "automatic" } else { &text };
    field(ui, name, tip, |ui, cell| {
        if let (_, Some(new)) = cell.shown_as(shown).edit(ui, &text, None, parse) {
            *items = new;
        }
    });
}

fn pair<T>(
    text: &str,
    between: char,
    read: impl Fn(&str) -> Result<T, NumberError>,
) -> Result<[T; 2], InputError> {
    let (first, second) = text.split_once(between).ok_or(InputError::NotAPair)?;
    Ok([read(first)?, read(second)?])
}
