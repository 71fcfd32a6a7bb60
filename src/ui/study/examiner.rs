//! Judges an exercise's work and draws its goal, away from the window's thread.

use std::{sync::Arc, time::Duration};

use egui::{Align2, Context, TextureHandle, TextureOptions, mutex::Mutex};

use crate::{
    course::{
        exercise,
        judge::{Fault, Inputs, Judge, Outcome, View},
    },
    explain::Lab,
    gpu::Renderer,
    preset::{Exercise, Preset, Text},
    scene::{Moment, Picture, Scene, uniforms::Uses},
    ui::{
        explainer::pause_seconds,
        pacing::worker::{Errand, Loss, Worker},
        widgets,
    },
};

/// The judge keeps the goal's pictures, so it lasts for as long as the exercise that it was made for.
type Kept = Arc<Mutex<Option<(Preset, Judge)>>>;

/// The pictures that were compared: the goal, and if the work can be drawn, that and the difference.
pub struct Stills<T> {
    pub view: View,
    pub goal: T,
    pub work: Option<[T; 2]>,
    /// Where the goal can lie over the work and hide the least.
    pub emptiest_corner: Align2,
    /// Whether a fault's place holds for the live picture too.
    pub is_fixed: bool,
}

type Exam = Result<(Vec<Outcome>, Stills<Picture>), String>;

#[derive(Default)]
pub struct Examiner {
    /// Every check, or why the exercise cannot be judged. They may be about the work of a moment ago.
    pub outcomes: Option<Result<Vec<Outcome>, String>>,
    pub stills: Option<Stills<TextureHandle>>,
    /// The goal at the picture's own size, time and camera. A students' copy has only stills.
    pub live_goal: Option<TextureHandle>,
    pub goal_moves: bool,
    is_stale: bool,
    /// When to judge; `None` until a frame has seen the change.
    due: Option<f64>,
    judge: Kept,
    /// What the live goal is to show, and what it was last asked to.
    solution: Option<Preset>,
    asked: Option<(Preset, Moment)>,
    judging: Option<Errand<Exam>>,
    drawing: Option<Errand<(Picture, bool)>>,
    worker: Worker,
}

impl Examiner {
    pub fn is_current(&self) -> bool {
        !self.is_stale
    }

    /// A goal that moves is always being drawn.
    pub fn is_settled(&self) -> bool {
        self.is_current() && (self.drawing.is_none() || self.goal_moves)
    }

    pub fn has_passed(&self) -> bool {
        matches!(&self.outcomes, Some(Ok(outcomes)) if outcomes.iter().all(|outcome| outcome.fault.is_none()))
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.outcomes.iter().flatten().flatten().filter_map(|outcome| outcome.fault.as_ref())
    }

    pub fn notice_change(&mut self, stored: &Preset, shown: &Preset) {
        (self.is_stale, self.due, self.judging) = (stored.exercise.is_some(), None, None);
        self.solution = exercise::solved(stored).zip(exercise::start(stored)).map(|(solved, start)| {
            // The goal turns with the learner's camera, unless placing the camera is the task.
            let mut solution = solved.scene();
            if start.camera.is_placed_as(&solution.camera) {
                solution.camera.place_as(&shown.camera);
            }
            if let Some(exercise) = &stored.exercise {
                Inputs::of(&start, &solution, &exercise.checks).follow(&mut solution, shown);
            }
            solution
        });
        if stored.exercise.is_none() {
            self.forget();
        }
    }

    /// Nothing that was found so far is about the new document.
    pub fn forget(&mut self) {
        (self.outcomes, self.stills, self.live_goal, self.goal_moves) = (None, None, None, false);
        (self.asked, self.judging, self.drawing) = (None, None, None);
    }

    /// `is_ready` says that the picture, which comes first, has been drawn.
    pub fn refresh(
        &mut self,
        ctx: &Context,
        window: &Renderer,
        stored: &Preset,
        shown: &Preset,
        is_ready: bool,
    ) {
        let lost = (self.worker.loss == Some(Loss::Panicked) && self.is_stale)
            .then(|| Err("judging failed".to_owned()));
        if let Some(exam) = self.worker.receive(&mut self.judging).or(lost) {
            self.accept(ctx, exam);
        }
        if !self.is_stale || self.judging.is_some() {
            return;
        }
        let now = ctx.input(|input| input.time);
        let due = *self.due.get_or_insert(now + pause_seconds(ctx));
        if now < due {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        } else if is_ready {
            let (kept, stored) = (Arc::clone(&self.judge), stored.clone());
            let work = move |lab: &mut Renderer, work: &Scene| examine(&kept, &stored, work.preset(), lab);
            self.judging = self.worker.send_or_do(ctx, window, shown, work);
        }
    }

    pub fn refresh_goal(&mut self, ctx: &Context, window: &Renderer, moment: Moment) {
        if let Some((picture, moves)) = self.worker.receive(&mut self.drawing) {
            (self.live_goal, self.goal_moves) =
                (widgets::texture(ctx, &picture, TextureOptions::LINEAR), moves);
            ctx.request_repaint();
        }
        let Some(solution) = self.solution.as_ref().filter(|_| self.drawing.is_none()) else { return };
        let moment =
            if self.goal_moves || self.asked.is_none() { moment } else { Moment::new(moment.size, 0.0) };
        if self.asked.as_ref().is_none_or(|(own, then)| own != solution || *then != moment) {
            self.drawing =
                self.worker.send_or_do(ctx, window, solution, move |lab, goal| draw(lab, goal, moment));
            self.asked = Some((solution.clone(), moment));
        }
    }

    fn accept(&mut self, ctx: &Context, exam: Exam) {
        let texture = |picture: &Picture| widgets::texture(ctx, picture, TextureOptions::LINEAR);
        self.stills = exam.as_ref().ok().and_then(
            |&(_, Stills { view, ref goal, ref work, emptiest_corner, is_fixed })| {
                let work =
                    work.as_ref().and_then(|[own, difference]| Some([texture(own)?, texture(difference)?]));
                Some(Stills { view, goal: texture(goal)?, work, emptiest_corner, is_fixed })
            },
        );
        (self.outcomes, self.is_stale) = (Some(exam.map(|(outcomes, _)| outcomes)), false);
        ctx.request_repaint();
    }
}

fn examine(kept: &Kept, stored: &Preset, work: &Preset, lab: &mut Renderer) -> Exam {
    // Neither the work nor the wording makes it another exercise.
    let mut terms = exercise::start(stored).unwrap_or_default();
    terms.exercise = terms.exercise.map(|own| Exercise { hints: Vec::new(), ..own });
    (terms.title, terms.notes) = (String::new(), Text::default());
    let mut kept = kept.lock();
    let (_, judge) = match kept.take().filter(|(own, _)| *own == terms) {
        Some(same) => kept.insert(same),
        None => kept.insert((terms, Judge::new(stored, lab)?)),
    };
    let verdict = judge.judge(work, lab);
    let stills = match verdict.exhibit {
        Some(own) => {
            let difference = own.difference();
            Stills {
                view: own.view,
                is_fixed: own.is_fixed,
                emptiest_corner: emptiest_corner(&[&own.goal, &own.picture]),
                goal: Arc::unwrap_or_clone(own.goal),
                work: Some([own.picture, difference]),
            }
        }
        None => {
            let (view, goal) = judge.goal_picture(lab)?;
            Stills {
                view,
                emptiest_corner: emptiest_corner(&[&goal]),
                goal: Arc::unwrap_or_clone(goal),
                work: None,
                is_fixed: false,
            }
        }
    };
    Ok((verdict.outcomes, stills))
}

/// The one with the fewest changes of colour, in a coarse grid over its third of each side.
fn emptiest_corner(pictures: &[&Picture]) -> Align2 {
    const GRID: u32 = 24;
    let detail = |corner: &Align2| {
        let changes = |picture: &&Picture| {
            let along = |axis: usize, cell: u32| {
                let start = (2 * GRID) as f32 * corner.0[axis].to_factor();
                (start as u32 + cell) * picture.size[axis] / (3 * GRID)
            };
            let color = |cell: u32| picture.pixel(along(0, cell % GRID), along(1, cell / GRID));
            (1..GRID * GRID).filter(|&cell| color(cell) != color(cell - 1)).count()
        };
        pictures.iter().filter(|picture| !picture.rgba.is_empty()).map(changes).sum::<usize>()
    };
    let corners = [Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::LEFT_BOTTOM];
    corners.into_iter().min_by_key(detail).unwrap_or(Align2::RIGHT_TOP)
}

/// Also says whether it moves. A picture with feedback takes every frame before it, so that is left to the stills.
fn draw(lab: &mut Renderer, goal: &Scene, moment: Moment) -> (Picture, bool) {
    let plan = Lab::plan(lab, goal);
    match plan.has_feedback() {
        true => Default::default(),
        false => {
            (Lab::draw(lab, goal, &moment, None).picture, Uses::of(goal, &plan, 0..plan.draws.len()).time)
        }
    }
}
