//! Checkpoints: setting them, going back to them, and making a lesson of them.

use super::Workbench;
use crate::{
    course::{self, steps},
    document::Checkpoint,
    preset::{ChangeError, Preset},
    ui::study::Page,
};

impl Workbench {
    pub(in crate::ui) fn checkpoints(&self) -> &[Checkpoint] {
        self.document.history().checkpoints()
    }

    pub(in crate::ui) fn set_checkpoint(&mut self, is_automatic: bool) {
        self.document.set_checkpoint(self.step(), (!is_automatic).then(|| self.view.stored()));
    }

    pub(in crate::ui) fn name_checkpoint(&mut self, index: usize, name: String) {
        self.document.name_checkpoint(index, name);
    }

    pub(in crate::ui) fn delete_checkpoint(&mut self, index: usize) {
        self.document.delete_checkpoint(index);
    }

    /// Going back is an edit, so Undo brings back what went wrong.
    pub(in crate::ui) fn back_to_checkpoint(&mut self, index: usize) {
        let Some(Checkpoint { preset, step, view, .. }) = self.checkpoints().get(index).cloned() else {
            return;
        };
        let page = if step > 0 { Page::Step(step) } else { self.view.study.page };
        self.turn(|document| {
            if preset != *document.preset() {
                document.edit(preset);
            }
            page
        });
        view.into_iter().for_each(|view| self.restore_view(view));
    }

    /// An exercise has no steps.
    pub(in crate::ui) fn can_make_steps(&self) -> bool {
        self.view.study.may_write
            && self.draft.exercise.is_none()
            && self.checkpoints().iter().any(Checkpoint::is_wanted)
    }

    /// Adds a step for each of the user's checkpoints, in one edit, and turns to the first of them.
    pub(in crate::ui) fn make_steps(&mut self) -> Result<(), ChangeError> {
        let stored = self.document.preset();
        let mut checkpoints: Vec<_> =
            self.checkpoints().iter().filter(|it| it.is_wanted()).cloned().collect();
        // What was done since would be in no step, and so be lost.
        if checkpoints.iter().all(|checkpoint| checkpoint.preset != *stored) {
            let (preset, view) = (stored.clone(), Some(self.view.stored()));
            checkpoints.push(Checkpoint { name: String::new(), preset, step: self.step(), view });
        }
        let first = stored.steps.len() + 1;
        let lesson = checkpoints.iter().try_fold(stored.clone(), |lesson, next| with_step(&lesson, next))?;
        self.turn(|document| {
            document.edit(lesson);
            document.forget_checkpoints();
            Page::Step(first)
        });
        Ok(())
    }
}

fn with_step(lesson: &Preset, checkpoint: &Checkpoint) -> Result<Preset, ChangeError> {
    let step = lesson.steps.len() + 1;
    let title = match checkpoint.name.trim() {
        "" => format!("Step {step}"),
        name => name.to_owned(),
    };
    let mut longer = steps::add_after(lesson, step - 1, &title)?;
    longer.steps[step - 1].view = checkpoint.view.clone().unwrap_or_default();
    let scene = longer.with_scene(&course::shown(&checkpoint.preset, checkpoint.step));
    // The images of all steps are kept together.
    let mut scene = Preset { assets: lesson.assets.clone(), ..scene };
    scene.embedded.extend(lesson.embedded.clone());
    steps::keep_edits(&course::absorb(&longer, step, &scene), step)
}
