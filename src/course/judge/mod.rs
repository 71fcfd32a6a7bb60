//! Judging work by its outcome: any way to the goal's pictures passes, and a near miss does not.

mod compare;
mod constraints;
mod corners;
mod goal;
mod inputs;
mod outputs;
mod points;
mod stored_goal;
mod vertex_set;
mod viewpoint;
mod wording;

use std::sync::Arc;

use compare::{Comparison, ShiftTolerance};
use corners::{Corners, ScreenVertex};
use goal::Goal;
pub use inputs::Inputs;
pub use points::Scale;
pub use stored_goal::strip;
pub use viewpoint::Viewpoint;
use viewpoint::{Responses, Subject};

use super::{exercise, shown, steps};
use crate::{
    explain::{Backend, Finding, explain},
    glsl::Severity,
    preset::{Checks, Field, FieldPath, Preset},
    scene::{Obstacle, Picture, Scene},
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum JudgeError {
    /// Something is wrong with the exercise: its changes, its checks, its goal or its solution.
    #[error("{0}")]
    Unusable(String),
    #[error("{0}")]
    NoPicture(Obstacle),
}

type Result<T> = std::result::Result<T, JudgeError>;

/// An exercise made ready to judge by. It keeps the goal's pictures, so keep it while the exercise stays the same.
pub struct Judge {
    /// `None` for a plain preset.
    start: Option<Preset>,
    checks: Checks,
    goal: Goal,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Every check that was made, the most basic first.
    pub outcomes: Vec<CheckResult>,
    /// The first view that differs, or else the first. `None` where the work cannot be drawn.
    pub pictures: Option<PicturePair>,
    /// Whether the pictures may differ only because the goal was drawn by another driver.
    pub is_inconclusive: bool,
}

#[derive(Clone, Debug)]
pub struct CheckResult {
    /// What was asked, such as "At most 48 bytes".
    pub check: String,
    /// What `points` calls it. `None` for what all work must meet.
    pub name: Option<String>,
    pub fault: Option<Fault>,
}

/// Where and how the work is wrong. Why is for [`Judge::causes`] to say.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Names and code stand in backticks.
    pub message: String,
    pub at: Option<FieldPath>,
    /// Where in the pictures the fault shows, in normalized device coordinates.
    pub place: Option<[f32; 2]>,
}

/// The goal and the work, from one viewpoint.
#[derive(Clone, Debug)]
pub struct PicturePair {
    pub view: Viewpoint,
    pub goal: Arc<Picture>,
    pub picture: Picture,
    /// By how many levels a channel may differ.
    pub tolerance: u8,
    /// Whether the work looks like this whatever the clock, the camera, the mouse and the inputs do.
    pub is_fixed: bool,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.faults().next().is_none()
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.outcomes.iter().filter_map(|outcome| outcome.fault.as_ref())
    }

    fn note(&mut self, name: Option<&str>, check: impl Into<String>, fault: Option<Fault>) {
        self.outcomes.push(CheckResult { check: check.into(), name: name.map(str::to_owned), fault });
    }
}

impl Fault {
    fn at(at: FieldPath, message: String) -> Self {
        Self { message, at: Some(at), place: None }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { message, at: None, place: None }
    }
}

impl PicturePair {
    /// The goal in dim grey, with whatever differs in magenta.
    pub fn difference(&self) -> Picture {
        Comparison::new(&self.goal, &self.picture, self.tolerance).picture()
    }
}

impl Judge {
    /// `stored` is the teacher's exercise, a students' copy of one, or any other preset, which is then the goal.
    pub fn new(stored: &Preset, backend: &mut dyn Backend) -> Result<Self> {
        if let Some(misfit) = exercise::misfits(stored).first() {
            return Err(JudgeError::Unusable(misfit.to_string()));
        }
        let checks = stored.exercise.as_ref().map(|exercise| exercise.checks.clone()).unwrap_or_default();
        viewpoint::check_limits(&checks)?;
        let start = exercise::start(stored);
        let goal = match stored.exercise.as_ref().and_then(|exercise| exercise.goal.as_ref()) {
            Some(text) if exercise::is_stripped(stored) => stored_goal::open(text)?,
            _ => {
                let solution =
                    exercise::solved(stored).unwrap_or_else(|| shown(stored, steps::opening(stored)));
                Goal::drawn_by(&solution, start.as_ref(), &checks, backend)
            }
        };
        let mut judge = Self { start, checks, goal };
        judge.goal_picture(backend)?;
        Ok(judge)
    }

    /// Fails where not even the exercise's own solution passes, as when it changes a locked field.
    pub fn try_solution(&mut self, stored: &Preset, backend: &mut dyn Backend) -> Result<()> {
        let verdict =
            exercise::solved(stored).map(|solution| self.judge(&solution, backend)).unwrap_or_default();
        let fault = verdict.faults().next().map(|fault| fault.message.trim_end_matches('.'));
        fault.map_or(Ok(()), |fault| {
            Err(JudgeError::Unusable(format!("its own solution does not pass. {fault}")))
        })
    }

    /// The first view, which is the one to show as the goal.
    pub fn goal_picture(&mut self, backend: &mut dyn Backend) -> Result<(Viewpoint, Arc<Picture>)> {
        let view = Viewpoint::all(&self.checks, self.goal.facts.responses)[0];
        let picture = self.goal.picture(view, backend)?;
        let outdated = || JudgeError::Unusable("the goal was made for other checks than these".into());
        Ok((view, picture.ok_or_else(outdated)?))
    }

    /// Only the scene of `work` counts, never its own steps, checks or locks.
    pub fn judge(&mut self, work: &Preset, backend: &mut dyn Backend) -> Verdict {
        let (mut verdict, work) = (Verdict::default(), self.as_judged(work));
        let scene = Scene::new(&work);
        let plan = backend.plan(&scene);
        let subject = Subject::new(scene, &plan);
        if let Err(why) = self.compare(&subject, backend, &mut verdict) {
            verdict.note(None, "It can be drawn", Some(format!("There is no picture: {why}.").into()));
        }
        if let Some(start) = &self.start {
            constraints::locks(start, &self.goal.facts, &subject.scene, &mut verdict);
        }
        constraints::budgets(&self.checks, &subject.scene, &mut verdict);
        if self.checks.no_problems {
            let cause = self.causes(&work, &verdict, backend).into_iter().next();
            let fault =
                cause.map(|finding| Fault::at(finding.at, "An error or a warning is left.".to_owned()));
            verdict.note(Some(Field::NO_PROBLEMS.name()), "No errors or warnings", fault);
        }
        verdict
    }

    /// The mistakes that the explainer finds in the work, less those that the exercise makes on purpose.
    /// They give the answer away, so a window holds them back until it is asked.
    pub fn causes(&self, work: &Preset, verdict: &Verdict, backend: &mut dyn Backend) -> Vec<Finding> {
        let first = Viewpoint::all(&self.checks, self.goal.facts.responses)[0];
        let view = verdict.pictures.as_ref().map_or(first, |pictures| pictures.view);
        let scene = Scene::new(&self.as_judged(work));
        let mut findings = explain(&scene, view.moment(), backend);
        findings.retain(|finding| finding.severity != Severity::Note);
        findings
    }

    pub fn start(&self) -> Option<&Preset> {
        self.start.as_ref()
    }

    /// Equal for work that differs only in comments, spacing, and what the student is free to move.
    pub fn fingerprint(&self, work: &Preset) -> String {
        constraints::fingerprint(&Scene::new(&self.as_judged(work)))
    }

    /// The work's scene, with the camera and the inputs where the exercise has them.
    pub fn as_judged(&self, work: &Preset) -> Preset {
        let (mut work, facts) = (work.scene(), &self.goal.facts);
        work.draws.iter_mut().for_each(|draw| draw.allow.clone_from(&facts.allow));
        if let Some(start) = self.start.as_ref().filter(|_| !facts.camera_counts) {
            work.camera.place_as(&start.camera);
        }
        facts.inputs.set(&mut work, 0);
        work
    }

    fn compare(&mut self, work: &Subject, backend: &mut dyn Backend, verdict: &mut Verdict) -> Result<()> {
        let of_goal = self.goal.facts.responses;
        let (time, mouse) = (of_goal.time || work.responses.time, of_goal.mouse || work.responses.mouse);
        let responses = Responses { time, mouse, ..of_goal };
        let time_samples = Viewpoint::time_samples(&self.checks, responses);
        let views = [Viewpoint::all(&self.checks, responses), time_samples.clone()].concat();
        // With feedback a picture carries on from the last, unless another scene was drawn in between.
        for &view in views.iter().filter(|_| responses.feedback) {
            self.goal.picture(view, backend)?;
        }
        let is_fixed =
            !(responses.time || responses.mouse || responses.drag || responses.camera || responses.inputs);
        let mut fault = None;
        for &view in &views {
            let Some(goal) = self.goal.picture(view, backend)? else { continue };
            let picture = work.picture(view, &self.goal.facts, backend)?;
            let tolerance = self.checks.tolerance.min(255) as u8;
            let mut pictures =
                PicturePair { view, goal, picture, tolerance, is_fixed: is_fixed && view == views[0] };
            // There are too many time samples to trace each one that differs by rounding.
            if time_samples.contains(&view) {
                let comparison = Comparison::new(&pictures.goal, &pictures.picture, tolerance);
                if !self.is_real(&comparison, &pictures, &[], work, backend)? {
                    continue;
                }
            }
            let found = self.fault_in(&mut pictures, work, backend)?;
            if found.is_some()
                && work.responses.time
                && !responses.feedback
                && self.is_switching(&pictures, work, backend)?
            {
                continue;
            }
            fault = found.map(|fault| Fault {
                message: wording::in_view(view, views[0], &self.goal.facts.inputs, &fault.message),
                ..fault
            });
            if fault.is_some() || verdict.pictures.is_none() {
                verdict.pictures = Some(pictures);
            }
            if fault.is_some() {
                break;
            }
        }
        let cameras = self.goal.solution.iter().chain([work]).map(|subject| subject.scene.preset().camera);
        if let (Some(Fault { message, .. }), [goal, of_work]) = (&mut fault, &cameras.collect::<Vec<_>>()[..])
            && responses.camera
            && goal != of_work
        {
            *message += " The camera is not set as the goal's is.";
        }
        if fault.is_some() && self.goal.facts.has_noise && self.goal.facts.driver != backend.driver() {
            verdict.is_inconclusive = true;
            fault = Some(wording::NOISE.to_owned().into());
        }
        verdict.note(Some(points::PICTURE), wording::picture_check(responses), fault);
        for name in &self.checks.outputs {
            let wanted = self.goal.outputs(name, views[0], backend)?;
            let fault = outputs::fault(name, &wanted, &work.traces(views[0], &self.goal.facts, backend));
            verdict.note(Some(name), format!("The values of `{name}`"), fault.map(Fault::from));
        }
        Ok(())
    }

    /// Whether the work matches an instant before or after. At the instant of a switch, either side is right.
    fn is_switching(
        &self,
        pictures: &PicturePair,
        work: &Subject,
        backend: &mut dyn Backend,
    ) -> Result<bool> {
        for instant in [-1e-4, 1e-4] {
            let view = Viewpoint { seconds: pictures.view.seconds + instant, ..pictures.view };
            let picture = work.picture(view, &self.goal.facts, backend)?;
            let differs =
                |from: &Picture| !Comparison::new(from, &picture, pictures.tolerance).differing().is_empty();
            if differs(&pictures.picture) && !differs(&pictures.goal) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How the work differs in one view, if it is by more than rounding.
    fn fault_in(
        &mut self,
        pictures: &mut PicturePair,
        work: &Subject,
        backend: &mut dyn Backend,
    ) -> Result<Option<Fault>> {
        if *pictures.goal == pictures.picture {
            return Ok(None);
        }
        let (wanted, traces) = (
            self.goal.corners(pictures.view, backend),
            work.traces(pictures.view, &self.goal.facts, backend),
        );
        let found = Corners::of(&traces);
        let on_border = corners::points_on_the_border(&wanted.cloud, &found.cloud);
        corners::cover(&on_border, &pictures.goal, &mut pictures.picture);

        let PicturePair { goal, picture, tolerance, .. } = &*pictures;
        let comparison = Comparison::new(goal, picture, *tolerance);
        let differs = self.is_real(&comparison, pictures, &on_border, work, backend)?;
        let backgrounds = [self.goal.facts.background, goal::background(work.scene.preset())];
        if differs && let Some(plain) = wording::whole_picture(&comparison, backgrounds) {
            return Ok(Some(plain.into()));
        }
        let misplaced = corners::misplaced(&wanted.cloud, &traces, goal, picture).map(|misplaced| Fault {
            place: Some([misplaced.position[0], misplaced.position[1]]),
            ..wording::misplaced(&misplaced, work.scene.preset()).into()
        });
        let pixels =
            differs.then(|| wording::pixels(&comparison, backgrounds[0], [wanted.shapes, found.shapes]));
        let both = |first: Fault, second: Fault| Fault {
            message: format!("{} {}", first.message, second.message),
            ..first
        };
        Ok([misplaced, pixels].into_iter().flatten().reduce(both))
    }

    /// Rounding flips other pixels at every size, while a real difference stays where it is.
    fn is_real(
        &mut self,
        first: &Comparison<'_>,
        pictures: &PicturePair,
        on_border: &[ScreenVertex],
        work: &Subject,
        backend: &mut dyn Backend,
    ) -> Result<bool> {
        if first.differing().is_empty() {
            return Ok(false);
        }
        let allowed = if self.goal.facts.driver == backend.driver() {
            ShiftTolerance::SAME_DRIVER
        } else {
            ShiftTolerance::OTHER_DRIVER
        };
        let mut evidence = first.evidence(allowed);
        for view in pictures.view.nudged() {
            if evidence.is_settled() {
                break;
            }
            let Some(goal) = self.goal.picture(view, backend)? else { break };
            let mut picture = work.picture(view, &self.goal.facts, backend)?;
            corners::cover(on_border, &goal, &mut picture);
            evidence.confirm(&Comparison::new(&goal, &picture, pictures.tolerance), allowed);
        }
        Ok(evidence.shows_difference())
    }
}
