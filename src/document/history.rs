//! Undo and redo, as whole presets that share the texts they have in common.

use std::collections::{BTreeMap, VecDeque};

use super::Part;
use crate::preset::{Preset, StoredView};

/// The oldest steps are forgotten once their own copies of buffer text pass this many bytes.
const MOST_BYTES: usize = 512 << 20;

/// More steps than any history has.
const NEVER: usize = usize::MAX;

/// A preset to jump back to.
#[derive(Clone, PartialEq)]
pub struct Checkpoint {
    /// Empty until the user gives it one.
    pub name: String,
    pub preset: Preset,
    /// The lesson's step that was open.
    pub step: usize,
    /// How it was looked at. `None` where presenting set the checkpoint, and not the user.
    pub view: Option<StoredView>,
}

impl Checkpoint {
    /// Whether the user has set it or named it.
    pub fn is_wanted(&self) -> bool {
        self.view.is_some() || !self.name.is_empty()
    }
}

#[derive(Default)]
pub struct History {
    /// Each earlier preset, with the bytes that only it keeps alive.
    past: VecDeque<(Preset, usize)>,
    past_bytes: usize,
    present: Preset,
    future: Vec<Preset>,
    checkpoints: Vec<Checkpoint>,
    /// The files that hold another program's work, each with the number of steps up to its reload.
    reloads: BTreeMap<Part, usize>,
}

impl History {
    pub fn new(present: Preset) -> Self {
        Self { present, ..Self::default() }
    }

    pub fn present(&self) -> &Preset {
        &self.present
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    pub(super) fn set_checkpoint(&mut self, mut new: Checkpoint) {
        let is_same = |last: &mut Checkpoint| {
            last.preset == new.preset
                && last.step == new.step
                && (last.view.is_none() || last.view == new.view)
        };
        new.name = self.checkpoints.pop_if(is_same).map(|same| same.name).unwrap_or_default();
        self.checkpoints.push(new);
    }

    pub(super) fn checkpoints_mut(&mut self) -> &mut Vec<Checkpoint> {
        &mut self.checkpoints
    }

    pub(super) fn push(&mut self, preset: Preset) {
        self.forget_future();
        self.advance(preset);
    }

    pub(super) fn amend(&mut self, preset: Preset) {
        self.forget_future();
        self.present = preset;
    }

    pub(super) fn undo(&mut self) {
        // A drag that ended where it began left a step that would seem to do nothing.
        while let Some((preset, bytes)) = self.past.pop_back() {
            self.past_bytes -= bytes;
            if preset != self.present {
                self.future.push(std::mem::replace(&mut self.present, preset));
                return;
            }
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(preset) = self.future.pop() {
            self.advance(preset);
        }
    }

    /// Applies a change to every step, so that undoing never takes it back.
    pub(super) fn rewrite(&mut self, change: impl Fn(&mut Preset)) {
        let past = self.past.iter_mut().map(|(preset, _)| preset);
        let checkpoints = self.checkpoints.iter_mut().map(|checkpoint| &mut checkpoint.preset);
        past.chain([&mut self.present]).chain(&mut self.future).chain(checkpoints).for_each(change);
    }

    pub(super) fn note_reload(&mut self, part: Part) {
        self.reloads.insert(part, self.past.len());
    }

    pub(super) fn note_write(&mut self, part: &Part) {
        self.reloads.remove(part);
    }

    /// Whether the present lacks what another program wrote to that file.
    pub(super) fn has_undone_reload(&self, part: &Part) -> bool {
        self.reloads.get(part).is_some_and(|&steps| steps > self.past.len())
    }

    pub(super) fn undone_reloads(&self) -> Vec<Part> {
        self.reloads.keys().filter(|part| self.has_undone_reload(part)).cloned().collect()
    }

    /// For a history that carries on from another.
    pub(super) fn note_undone_reloads(&mut self, parts: Vec<Part>) {
        self.reloads.extend(parts.into_iter().map(|part| (part, NEVER)));
    }

    fn forget_future(&mut self) {
        self.future.clear();
        // No number of new steps brings an undone reload back.
        for steps in self.reloads.values_mut().filter(|steps| **steps > self.past.len()) {
            *steps = NEVER;
        }
    }

    fn advance(&mut self, preset: Preset) {
        let before = std::mem::replace(&mut self.present, preset);
        let texts = before.buffers.iter().filter_map(|buffer| buffer.data.text());
        let kept = || self.present.buffers.iter().filter_map(|buffer| buffer.data.text());
        let dropped = texts.filter(|text| !kept().any(|other| other.is(text)));
        let bytes = dropped.map(|text| text.len()).sum();
        self.past.push_back((before, bytes));
        self.past_bytes += bytes;
        while self.past_bytes > MOST_BYTES
            && let Some((_, bytes)) = self.past.pop_front()
        {
            self.past_bytes -= bytes;
            self.reloads.values_mut().for_each(|steps| *steps = steps.saturating_sub(1));
        }
    }
}
