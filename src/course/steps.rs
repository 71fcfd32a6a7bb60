//! A lesson's steps: the scene at each, what each points at, and rearranging them. They count from 1.

use std::ops::Range;

use super::task;
use crate::preset::{ChangeError, EditError, Field, FieldPath, Point, Preset, Step, StoredView};

/// What a step points at, in the scene as it is now.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    Field(FieldPath),
    Bytes {
        buffer: usize,
        bytes: Range<usize>,
    },
    /// The line counts from 1.
    Line {
        at: FieldPath,
        line: u32,
    },
}

impl Spot {
    pub fn of(point: &Point, scene: &Preset) -> Result<Self, EditError> {
        let no_buffer = |name| EditError::BadAddress(format!("there is no buffer `{name}`"));
        Ok(match point {
            Point::Field(address) => Self::Field(scene.path_of(address)?),
            Point::Line(address, line) => Self::Line { at: scene.path_of(address)?, line: *line },
            Point::Bytes(name, start, length) => Self::Bytes {
                buffer: scene.buffer_index(name).ok_or_else(|| no_buffer(name))?,
                bytes: *start as usize..*start as usize + *length as usize,
            },
        })
    }

    /// As a step stores it.
    pub fn point(&self, scene: &Preset) -> Point {
        match self {
            Self::Field(at) => Point::Field(scene.address_of(at)),
            Self::Line { at, line } => Point::Line(scene.address_of(at), *line),
            Self::Bytes { buffer, bytes } => {
                Point::Bytes(scene.buffers[*buffer].name.clone(), bytes.start as u32, bytes.len() as u32)
            }
        }
    }
}

/// How a step asks to be looked at, with what the preset and the steps before it have asked for. 0 is the preset.
pub fn view(stored: &Preset, step: usize) -> StoredView {
    let steps = &stored.steps[..step.min(stored.steps.len())];
    steps.iter().fold(stored.view.clone(), |before, step| step.view.after(&before))
}

/// Where a step stands in its preset.
pub fn path(step: usize) -> FieldPath {
    FieldPath::root(Field::STEPS).item(step - 1)
}

/// The scene at a step as its author wrote it, and with the reader's edits. Past the end it is the last one's.
pub fn scenes(stored: &Preset, step: usize, misfits: &mut Vec<ChangeError>) -> (Preset, Preset) {
    let (mut scene, steps) = (stored.scene(), &stored.steps[..step.min(stored.steps.len())]);
    for (number, step) in (1..).zip(steps) {
        scene = scene.changed(&step.changes, &path(number).field(Field::CHANGES), misfits);
    }
    let edited = match steps.last() {
        Some(last) => scene.changed(&last.edits, &path(steps.len()).field(Field::EDITS), misfits),
        None => scene.clone(),
    };
    (scene, edited)
}

pub(super) fn misfits(stored: &Preset) -> Vec<ChangeError> {
    let mut misfits = Vec::new();
    for (number, StepScenes { step, written, .. }) in (1..).zip(scenes_of_steps(stored, &mut misfits)) {
        let lost = step.point.as_ref().and_then(|point| Spot::of(point, &written).err());
        let until = step.task.as_ref().and_then(|task| task.until.as_ref());
        let found = [
            (Field::POINT, lost.map(|why| format!("The step points at nothing: {why}."))),
            (Field::PREDICT, step.predict.as_ref().and_then(task::misfit_of_prediction)),
            (Field::TRY, until.and_then(|until| task::misfit_of_until(until, &written))),
        ];
        let misfit =
            |(field, why): (_, Option<_>)| Some(ChangeError { at: path(number).field(field), why: why? });
        misfits.extend(found.into_iter().filter_map(misfit));
    }
    misfits.sort_by_key(|misfit| misfit.at.index_in(Field::STEPS));
    misfits
}

/// The step that stands for a whole preset, or 0. A lesson opens on step 1, so what its reader did there is
/// what they expect to see.
pub fn opening(stored: &Preset) -> usize {
    usize::from(
        stored.exercise.is_none() && stored.steps.first().is_some_and(|first| !first.edits.is_empty()),
    )
}

/// The one step whose edits differ, which is where to go to see what an undo did.
pub fn edited_between(before: &Preset, after: &Preset) -> Option<usize> {
    let mut pairs = before.steps.iter().zip(&after.steps).filter(|_| before.steps.len() == after.steps.len());
    pairs.position(|(old, new)| old.edits != new.edits && old.title == new.title).map(|index| index + 1)
}

/// Adds a step after this one, with the scene as it is shown. The edits made here become its changes.
pub fn add_after(stored: &Preset, step: usize, title: &str) -> Result<Preset, ChangeError> {
    rearrange(stored, |all| {
        let step = step.min(all.len());
        let scene = match all[..step].last_mut() {
            Some(scenes) => std::mem::replace(&mut scenes.edited, scenes.written.clone()),
            None => stored.scene(),
        };
        let new = Step { title: title.to_owned(), ..Step::default() };
        all.insert(step, StepScenes { step: new, written: scene.clone(), edited: scene });
    })
}

/// Makes the edits of a step part of the step. Later steps keep their scenes.
pub fn keep_edits(stored: &Preset, step: usize) -> Result<Preset, ChangeError> {
    rearrange(stored, |all| {
        if let Some(scenes) = all.get_mut(step.wrapping_sub(1)) {
            scenes.written = scenes.edited.clone();
        }
    })
}

pub fn discard_edits(stored: &Preset, step: usize) -> Preset {
    let mut next = stored.clone();
    next.steps.get_mut(step.wrapping_sub(1)).into_iter().for_each(|step| step.edits.clear());
    next
}

/// Every other step keeps its scene.
pub fn remove(stored: &Preset, step: usize) -> Result<Preset, ChangeError> {
    let mut misfits = Vec::new();
    let mut all = scenes_of_steps(stored, &mut misfits);
    if (1..=all.len()).contains(&step) {
        all.remove(step - 1);
        misfits.retain(|misfit| !misfit.at.starts_with(&path(step)));
    }
    join(stored, all, misfits)
}

/// Makes step `from` step `to`. Every step keeps its scene.
pub fn reorder(stored: &Preset, from: usize, to: usize) -> Result<Preset, ChangeError> {
    rearrange(stored, |all| {
        if [from, to].iter().all(|step| (1..=all.len()).contains(step)) {
            let scenes = all.remove(from - 1);
            all.insert(to - 1, scenes);
        }
    })
}

/// A step with its scenes.
struct StepScenes {
    step: Step,
    written: Preset,
    edited: Preset,
}

fn scenes_of_steps(stored: &Preset, misfits: &mut Vec<ChangeError>) -> Vec<StepScenes> {
    let mut scene = stored.scene();
    let scenes = |(number, step): (usize, &Step)| {
        scene = scene.changed(&step.changes, &path(number).field(Field::CHANGES), misfits);
        let edited = scene.changed(&step.edits, &path(number).field(Field::EDITS), misfits);
        StepScenes { step: step.clone(), written: scene.clone(), edited }
    };
    (1..).zip(&stored.steps).map(scenes).collect()
}

fn rearrange(stored: &Preset, change: impl FnOnce(&mut Vec<StepScenes>)) -> Result<Preset, ChangeError> {
    let mut misfits = Vec::new();
    let mut all = scenes_of_steps(stored, &mut misfits);
    change(&mut all);
    join(stored, all, misfits)
}

/// Works out the changes between the scenes anew. One that does not apply would be lost, so it refuses.
fn join(stored: &Preset, all: Vec<StepScenes>, misfits: Vec<ChangeError>) -> Result<Preset, ChangeError> {
    if let Some(misfit) = misfits.into_iter().next() {
        return Err(misfit);
    }
    let mut next = stored.clone();
    // A lesson that began with its own scene still does, so `render` shows how it opens. Its shader files may
    // serve other presets too, so changes to those stay changes.
    if let Some(first) = all.first().filter(|_| stored.exercise.is_none())
        && stored.steps.first().is_none_or(|step| step.changes.is_empty())
    {
        next = Preset { files: stored.files.clone(), ..stored.with_scene(&first.written) };
    }
    let mut before = next.scene();
    let step = |StepScenes { step, written, edited }| {
        let changes = before.changes_like(&step.changes, &written);
        let edits = written.changes_like(&step.edits, &edited);
        before = written;
        Step { changes, edits, ..step }
    };
    next.steps = all.into_iter().map(step).collect();
    Ok(next)
}
