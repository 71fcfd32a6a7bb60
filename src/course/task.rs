//! What a step asks of its reader: a prediction, and something to try.

use crate::{
    counts::counted,
    glsl::include,
    preset::{Change, EditError, FieldPath, Prediction, Preset, Until},
};

/// Whether two scenes differ at or within an address of the first.
pub fn differs_at(address: &str, before: &Preset, after: &Preset) -> Result<bool, EditError> {
    let at = before.path_of(address)?;
    // A shader's text may stand anywhere: in a file, in `shaders`, or in what it includes.
    let shaders = |preset: &Preset| -> Vec<_> {
        let within = preset.stages().filter(|&(draw, stage, _)| {
            let paths = [FieldPath::stage(draw, stage), preset.source_path(draw, stage)];
            paths.iter().any(|path| path.starts_with(&at))
        });
        within.map(|(.., source)| include::expand(preset, source)).collect()
    };
    Ok(before.value_at(address) != after.value_at(address) || shaders(before) != shaders(after))
}

/// Whether the reader's edits of a step's scene have done it. What only the window can tell is never done here.
pub fn is_done(until: &Until, written: &Preset, edited: &Preset) -> Result<bool, EditError> {
    match until {
        Until::Changed(address) => differs_at(address, written, edited),
        Until::Is(address, value) => {
            let mut wanted = edited.scene();
            Change::Set(address.clone(), value.clone()).apply(&mut wanted)?;
            Ok(wanted.value_at(address) == edited.value_at(address))
        }
        Until::Space(_) | Until::Selected => Ok(false),
    }
}

pub(super) fn misfit_of_until(until: &Until, written: &Preset) -> Option<String> {
    match is_done(until, written, written) {
        Ok(false) => None,
        Ok(true) => Some("The try is done before the reader has changed anything.".to_owned()),
        Err(why) => Some(format!("The try can never be done: {why}.")),
    }
}

pub(super) fn misfit_of_prediction(
    Prediction { question, choices, answer, .. }: &Prediction,
) -> Option<String> {
    let count = counted(choices.len(), "choice");
    match () {
        () if question.trim().is_empty() => Some("The prediction has no question.".to_owned()),
        () if choices.len() < 2 => Some(format!("The prediction has {count}, and needs at least 2.")),
        () if !(1..=choices.len()).contains(&(*answer as usize)) => {
            Some(format!("The prediction's answer is {answer}, but it has {count}, which count from 1."))
        }
        () => None,
    }
}
