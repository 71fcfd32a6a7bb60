//! The way back from an imported preset's fields to the user's own files and lines.

use super::Input;
use crate::{
    document::Location,
    lines,
    preset::{Field, FieldPath, Preset},
};

#[derive(Default)]
pub struct Origins {
    inputs: Vec<Input>,
    /// Each field that is noted, with its input's place in `inputs` and its line there.
    fields: Vec<(FieldPath, usize, u32)>,
}

impl Origins {
    pub(super) fn add(&mut self, at: FieldPath, input: &Input, line: u32) {
        let is_same =
            |other: &Input| other.label == input.label && other.text.as_ptr() == input.text.as_ptr();
        let known = self.inputs.iter().rposition(is_same);
        self.fields.push((at, known.unwrap_or(self.inputs.len()), line));
        self.inputs.extend(known.is_none().then(|| input.clone()));
    }

    /// The input that a field was made from, as the user named it, and the place there.
    pub fn find(&self, preset: &Preset, at: &FieldPath, line: Option<u32>) -> Option<(&str, Location<'_>)> {
        let written_at = match (at.included(), at.shader()) {
            (Some(name), _) => FieldPath::default().field(Field::SHADERS).key(name),
            (None, Some((draw, stage))) => preset.source_path(draw, stage),
            (None, None) => at.clone(),
        };
        let around = self.fields.iter().filter(|(field, ..)| written_at.starts_with(field));
        let (innermost, input, first) = around.reduce(|a, b| if b.0.starts_with(&a.0) { b } else { a })?;
        let input = &self.inputs[*input];
        let below = line.filter(|_| *innermost == written_at).map_or(0, |line| line.saturating_sub(1));
        let span = lines::span(&input.text, first.saturating_add(below));
        Some((&input.label, Location::new(None, &input.text, span)))
    }
}
