//! Courses, lessons in steps, exercises, the learner's progress, and judging work by what it draws.
//!
//! A document holds a preset as it is stored, whatever step is open. A window shows [`shown`] of it, and hands
//! each edit of that to [`absorb`], which gives the next stored preset. Everything else here takes a stored
//! preset, and what changes one is an edit like any other.

pub mod exercise;
mod folder;
pub mod formula;
pub mod journal;
pub mod judge;
pub mod lessons;
mod limits;
pub mod steps;
mod submission;
pub mod task;

pub use folder::{entries_of, natural_order, presets_in};
pub use submission::FileAccess;

use crate::preset::{ChangeError, Preset};

/// The preset with the scene of a step, the reader's edits included. Steps count from 1; 0 is its own scene.
pub fn shown(stored: &Preset, step: usize) -> Preset {
    match step {
        0 => stored.clone(),
        _ => stored.with_scene(&steps::scenes(stored, step, &mut Vec::new()).1),
    }
}

/// The stored preset for which [`shown`] gives the scene of `edited`. Its words, steps and exercise are taken
/// over as they are, so a panel can edit a step's notes or a hint in its draft.
pub fn absorb(stored: &Preset, step: usize, edited: &Preset) -> Preset {
    let step = step.min(stored.steps.len());
    if step == 0 {
        let mut next = edited.clone();
        if let Some((exercise, start)) = next.exercise.as_mut().zip(exercise::start(stored)) {
            exercise.reset = edited.changes_like(&exercise.reset, &start);
        }
        return next;
    }
    let mut next = edited.with_scene(stored);
    (next.embedded, next.assets) = (edited.embedded.clone(), edited.assets.clone());
    let (written, seen) = steps::scenes(stored, step, &mut Vec::new());
    if let Some(open_step) = next.steps.get_mut(step - 1).filter(|_| !seen.changes_to(edited).is_empty()) {
        open_step.edits = written.changes_to(edited);
    }
    next
}

/// An exercise with another's scene as the work so far, and no steps.
pub fn with_work(exercise: &Preset, work: &Preset) -> Preset {
    Preset { steps: Vec::new(), ..absorb(exercise, 0, &exercise.with_scene(work)) }
}

/// Whatever does not fit in the steps and the exercise.
pub fn misfits(stored: &Preset) -> Vec<ChangeError> {
    [steps::misfits(stored), exercise::misfits(stored)].concat()
}
