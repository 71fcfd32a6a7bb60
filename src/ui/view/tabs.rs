//! Which buffer, draw and shader are on show.

use crate::{
    glsl::include,
    preset::{Field, FieldPath, Preset, Stage},
};

#[derive(Default)]
pub struct Tabs {
    pub buffer: usize,
    pub buffer_as_text: bool,
    /// Whether buffers that the GPU writes show the data that they start from.
    pub starting_data: bool,
    pub draw: usize,
    pub stage: Stage,
    /// The file of that stage's includes that is shown in its place.
    pub included: Option<String>,
}

impl Tabs {
    pub(super) fn show(&mut self, at: &FieldPath, line: Option<u32>) {
        self.draw = at.index_in(Field::DRAWS).unwrap_or(self.draw);
        self.buffer = at.index_in(Field::BUFFERS).unwrap_or(self.buffer);
        if let Some((_, stage)) = at.shader() {
            (self.stage, self.included) = (stage, at.included().map(str::to_owned));
        }
        self.buffer_as_text |= at.index_in(Field::BUFFERS).is_some() && line.is_some();
    }

    /// Chooses the tabs in which two presets differ, so that an undo never happens out of sight.
    pub fn show_change(&mut self, before: &Preset, after: &Preset) {
        if let Some(buffer) = before.buffers.iter().zip(&after.buffers).position(|(a, b)| a != b) {
            self.buffer = buffer;
        }
        let changed_stage = |draw: usize| {
            let (old, new) = (before.draws.get(draw)?, after.draws.get(draw)?);
            new.stages().find_map(|(stage, source)| {
                if old.source(stage).map(|old| before.glsl(old)) != Some(after.glsl(source)) {
                    return Some((stage, None));
                }
                let mut included = include::reached(after, source).into_iter();
                Some((stage, Some(included.find(|file| before.included(file) != after.included(file))?)))
            })
        };
        let changed =
            |&draw: &usize| before.draws.get(draw) != after.draws.get(draw) || changed_stage(draw).is_some();
        self.draw = [self.draw].into_iter().chain(0..after.draws.len()).find(changed).unwrap_or(self.draw);
        if let Some(shown) = changed_stage(self.draw) {
            (self.stage, self.included) = shown;
        }
    }

    pub(super) fn keep_within(&mut self, preset: &Preset) {
        self.buffer = self.buffer.min(preset.buffers.len().saturating_sub(1));
        self.draw = self.draw.min(preset.draws.len().saturating_sub(1));
        let draw = preset.draws.get(self.draw);
        if draw.is_none_or(|draw| draw.source(self.stage).is_none()) {
            self.stage = draw.and_then(|draw| draw.stages().next()).map_or(Stage::Vertex, |(first, _)| first);
        }
    }
}
