//! The scenes that one preset holds: its own, its steps', and its exercise's start and solution.

use super::{Change, Exercise, FieldPath, Preset};

/// Something in a step or an exercise that does not fit the scene, such as a change that no longer applies.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{at}: {why}")]
pub struct ChangeError {
    pub at: FieldPath,
    /// Names and code stand in backticks.
    pub why: String,
}

impl Preset {
    /// What it draws, without what it says and teaches.
    pub fn scene(&self) -> Self {
        Self::default().with_scene(self)
    }

    /// The preset without what was read from its files.
    pub fn without_files(&self) -> Self {
        Self { files: Default::default(), assets: Default::default(), ..self.clone() }
    }

    /// This preset's words, steps and exercise, over what another draws.
    pub fn with_scene(&self, scene: &Self) -> Self {
        let mut preset = scene.clone();
        (preset.title, preset.notes, preset.view) =
            (self.title.clone(), self.notes.clone(), self.view.clone());
        (preset.steps, preset.exercise) = (self.steps.clone(), self.exercise.clone());
        preset
    }

    /// The scene after the changes that stand at `at`. Those that do not apply are passed over, and noted.
    pub fn changed(&self, changes: &[Change], at: &FieldPath, misfits: &mut Vec<ChangeError>) -> Self {
        let mut scene = self.scene();
        for (index, change) in changes.iter().enumerate() {
            if let Err(why) = change.apply(&mut scene) {
                let why = format!("The change to `{}` does not apply: {why}.", change.address());
                misfits.push(ChangeError { at: at.item(index), why });
            }
        }
        scene
    }

    /// Every scene besides its own, for finding the files that they name.
    pub fn other_scenes(&self) -> Vec<Self> {
        let mut scenes = Vec::new();
        if !self.steps.is_empty() || self.exercise.is_some() {
            self.clone().follow_changes(|changes, _, after| {
                scenes.extend((!changes.is_empty()).then(|| after.clone()))
            });
        }
        scenes
    }

    /// Does something to every scene that leaves its picture alone, such as embedding a file.
    /// Changes that still lead to the same scene stay as they were written.
    pub fn rewrite_scenes(&mut self, rewrite: impl Fn(&mut Self)) {
        self.follow_changes(|changes, before, after| {
            let [mut before, mut after] = [before.clone(), after.clone()];
            rewrite(&mut before);
            rewrite(&mut after);
            *changes = before.changes_like(changes, &after);
        });
        rewrite(self);
    }

    /// `written` if those lead to the other scene, or else changes that do. Between equal scenes there are none.
    pub fn changes_like(&self, written: &[Change], other: &Self) -> Vec<Change> {
        let mut misfits = Vec::new();
        let reached = self.changed(written, &FieldPath::default(), &mut misfits);
        // Comparing is far quicker than working the changes out, and a lesson may have thousands of steps.
        if misfits.is_empty() && reached == *other && reached != self.scene() {
            return written.to_vec();
        }
        let needed = self.changes_to(other);
        match !needed.is_empty() && misfits.is_empty() && reached.changes_to(other).is_empty() {
            true => written.to_vec(),
            false => needed,
        }
    }

    /// Visits each list of changes, with the scenes before and after it.
    fn follow_changes(&mut self, mut visit: impl FnMut(&mut Vec<Change>, &Self, &Self)) {
        let mut follow = |changes: &mut Vec<Change>, before: &Self| {
            let after = before.changed(changes, &FieldPath::default(), &mut Vec::new());
            visit(changes, before, &after);
            after
        };
        let mut scene = self.scene();
        if let Some(Exercise { reset, solution, .. }) = &mut self.exercise {
            let start = follow(reset, &scene);
            follow(solution, &start);
        }
        for step in &mut self.steps {
            scene = follow(&mut step.changes, &scene);
            follow(&mut step.edits, &scene);
        }
    }
}
