//! `--step`, and what `check` has to say of steps and exercises.

use super::{Failure, Input, say};
use crate::{
    counts::counted,
    course::{self, judge::Judge, steps},
    explain::{Backend, Finding, MISFIT},
    glsl::Severity,
    preset::{ChangeError, Field, FieldPath, Preset},
};

#[derive(clap::Args)]
pub struct StepArg {
    /// Take the scene at this step of a lesson, from 1, with the reader's edits
    #[arg(long, value_name = "N")]
    step: Option<usize>,
}

impl Input<'_> {
    /// Takes the scene of a step, which must be there and be reached by changes that all apply.
    pub(super) fn at_step(mut self, step: &StepArg) -> Result<Self, Failure> {
        let (stored, path) = (self.document.preset(), self.path.display());
        let opening = Some(steps::opening(stored)).filter(|&step| step > 0);
        let Some(step) = step.step.or(opening) else { return Ok(self) };
        if step > stored.steps.len() {
            return Err(Failure::Call(format!(
                "there is no step {step}: {path} has {}",
                counted(stored.steps.len(), "step")
            )));
        }
        let mut misfits = Vec::new();
        let (_, scene) = steps::scenes(stored, step, &mut misfits);
        for ChangeError { at, why } in &misfits {
            say(&format!("{path}:{}: error: {at}: {why}", self.locator()(at, None).1.line));
        }
        if !misfits.is_empty() {
            return Err(Failure::Preset(format!(
                "{path} has no scene at step {step}, because a change does not apply"
            )));
        }
        self.scene.update(&scene);
        self.step = step;
        Ok(self)
    }

    /// The step stands for a field that it, or one before it, has changed: that is written nowhere else.
    pub(super) fn step_behind(&self, at: &FieldPath) -> Option<FieldPath> {
        let step = (self.step > 0).then(|| steps::path(self.step))?;
        let text = |preset: &Preset| match (at.included(), at.shader()) {
            (Some(file), _) => preset.included(file).ok().cloned(),
            (None, Some((draw, stage))) => preset.glsl(preset.draws.get(draw)?.source(stage)?).ok().cloned(),
            (None, None) => None,
        };
        let content = |preset: &Preset| (preset.value_at(&at.to_string()).ok(), text(preset));
        (content(self.document.preset()) != content(self.scene.preset())).then_some(step)
    }

    /// Makes notes of the findings that the step expects, and adds what does not fit in the lesson or the exercise.
    pub(super) fn review(&self, findings: &mut Vec<Finding>, backend: &mut dyn Backend) {
        let stored = self.document.preset();
        if let Some(step) = self.step.checked_sub(1).map(|index| &stored.steps[index]) {
            let expected =
                findings.iter_mut().filter(|finding| step.expect.iter().any(|id| id == finding.rule.id));
            return expected.for_each(|finding| finding.severity = Severity::Note);
        }
        let mut misfits = course::misfits(stored);
        if misfits.is_empty() && stored.exercise.is_some() {
            let tried = Judge::new(stored, backend).and_then(|mut judge| judge.try_solution(stored, backend));
            let at = FieldPath::root(Field::EXERCISE);
            misfits.extend(
                tried
                    .err()
                    .map(|why| ChangeError { at, why: format!("The exercise cannot be used: {why}.") }),
            );
        }
        let finding = |ChangeError { at, why }| Finding::new(MISFIT, at, why.trim_end_matches('.'), "");
        findings.extend(misfits.into_iter().map(finding));
    }
}
