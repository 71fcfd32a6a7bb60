//! No exercise needs what was never taught.

use std::collections::BTreeSet;

use vertexlab::{
    course::exercise,
    glsl::tokens,
    preset::{Preset, Step},
};

use super::units;
use crate::support::assert_none;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn glsl(scene: &Preset) -> String {
    let sources = scene.draws.iter().flat_map(|draw| draw.stages());
    sources.map(|(_, source)| scene.glsl(source).unwrap().to_string()).collect()
}

/// The functions that it calls, and the built-in variables that it uses.
fn vocabulary(glsl: &str) -> BTreeSet<&str> {
    let code: Vec<&str> = tokens(glsl).filter(|token| token.is_code()).map(|token| token.text).collect();
    let is_called = |pair: &&[&str]| pair[1] == "(" && pair[0].starts_with(char::is_alphabetic);
    code.windows(2).filter(|pair| is_called(pair) || pair[0].starts_with("gl_")).map(|pair| pair[0]).collect()
}

/// Such as LINE_LOOP and LESS.
fn is_a_constant(word: &&str) -> bool {
    word.len() > 2 && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}

/// What a solution adds to its start, and each constant in a hint, must be in the notes of an earlier step.
#[test]
fn exercises_use_only_what_came_before() {
    let (mut taught, mut faults) = (BTreeSet::new(), Vec::new());
    for unit in units() {
        let notes = |step: &Step| {
            let task = step.task.iter().flat_map(|task| words(&task.text).chain(words(&task.then)));
            words(&step.notes).chain(task).map(str::to_owned).collect::<Vec<_>>()
        };
        taught.extend(unit.preset.steps.iter().flat_map(notes));
        let Some(own) = &unit.preset.exercise else { continue };
        let (start, solution) = (glsl(&unit.preset), glsl(&exercise::solved(&unit.preset).unwrap()));
        let constants = own.hints.iter().flat_map(|hint| words(hint)).filter(is_a_constant);
        let needed = vocabulary(&solution).into_iter().chain(constants);
        let untaught =
            needed.filter(|word| !taught.contains(*word) && words(&start).all(|given| given != *word));
        faults.extend(untaught.map(|word| Some(format!("{} needs `{word}`", unit.topic))));
    }
    assert_none(faults);
}
