//! Whether an edit touches what an exercise has locked, whichever pane or command it came from.

use crate::{
    glsl::include,
    preset::{FieldPath, Preset},
};

/// The address of the first lock under which the two differ.
pub fn broken_lock<'a>(before: &'a Preset, after: &Preset) -> Option<&'a str> {
    let mut locks = before.exercise.iter().flat_map(|exercise| &exercise.locked);
    let is_broken = |address: &&String| {
        let Ok(at) = before.path_of(address) else { return false };
        // A shader's text may stand anywhere: in a file, in `shaders`, or in what it includes.
        let shaders = |preset: &Preset| -> Vec<_> {
            let within = preset.stages().filter(|&(draw, stage, _)| {
                let paths = [FieldPath::stage(draw, stage), preset.source_path(draw, stage)];
                paths.iter().any(|path| path.starts_with(&at))
            });
            within.map(|(.., source)| include::expand(preset, source)).collect()
        };
        before.value_at(address) != after.value_at(address) || shaders(before) != shaders(after)
    };
    locks.find(is_broken).map(String::as_str)
}
