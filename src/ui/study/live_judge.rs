//! Judges an exercise's work and draws its goal, away from the window's thread.

use std::sync::Arc;

use egui::{Align2, Context, TextureHandle, TextureOptions, mutex::Mutex};

use crate::{
    course::{
        exercise,
        judge::{CheckResult, Fault, Inputs, Judge, Viewpoint},
    },
    driver::Driver,
    explain::Backend,
    preset::{Exercise, Preset, Text},
    scene::{Moment, Picture, Scene, uniforms::Uses},
    ui::{
        scheduler::{Derived, Lane, Start, after_a_pause},
        widgets,
    },
};

/// The judge keeps the goal's pictures, so it lasts for as long as the exercise that it was made for.
type Kept = Arc<Mutex<Option<(Preset, Judge)>>>;

/// The pictures that were compared: the goal, and if the work can be drawn, that and the difference.
pub struct Stills<T> {
    pub view: Viewpoint,
    pub goal: T,
    pub work: Option<[T; 2]>,
    /// Where the goal can lie over the work and hide the least.
    pub emptiest_corner: Align2,
    /// Whether a fault's place holds for the live picture too.
    pub is_fixed: bool,
}

type Exam = Result<(Vec<CheckResult>, Stills<Picture>), String>;

struct Verdict {
    outcomes: Result<Vec<CheckResult>, String>,
    stills: Option<Stills<TextureHandle>>,
}

#[derive(Default)]
pub struct LiveJudge {
    /// The exercise as it is stored, and the work on show.
    subject: Option<Arc<[Preset; 2]>>,
    judge: Kept,
    /// What the live goal is to show.
    solution: Option<Preset>,
    /// Its scene, which follows it on the lane's thread.
    goal_scene: Arc<Mutex<Scene>>,
    verdict: Derived<Arc<[Preset; 2]>, Verdict>,
    /// With whether it moves.
    goal: Derived<(Preset, Moment), (Option<TextureHandle>, bool)>,
}

impl LiveJudge {
    /// Every check, or why the exercise cannot be judged. They may be about the work of a moment ago.
    pub fn outcomes(&self) -> Option<&Result<Vec<CheckResult>, String>> {
        self.verdict.value().map(|verdict| &verdict.outcomes)
    }

    pub fn stills(&self) -> Option<&Stills<TextureHandle>> {
        self.verdict.value()?.stills.as_ref()
    }

    /// The goal at the picture's own size, time and camera. A students' copy has only stills.
    pub fn live_goal(&self) -> Option<&TextureHandle> {
        self.goal.value()?.0.as_ref()
    }

    pub fn goal_moves(&self) -> bool {
        self.goal.value().is_some_and(|(_, moves)| *moves)
    }

    pub fn is_current(&self) -> bool {
        self.subject.is_none()
            || (self.verdict.wanted() == self.subject.as_ref() && self.verdict.is_current())
    }

    /// A goal that moves is always being drawn.
    pub fn is_settled(&self) -> bool {
        self.is_current() && (self.solution.is_none() || self.goal.is_current() || self.goal_moves())
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.outcomes(), Some(Ok(outcomes)) if outcomes.iter().all(|outcome| outcome.fault.is_none()))
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.outcomes().into_iter().flatten().flatten().filter_map(|outcome| outcome.fault.as_ref())
    }

    pub fn follow(&mut self, stored: &Preset, shown: &Preset) {
        if stored.exercise.is_none() {
            return *self = Self::default();
        }
        self.subject = Some(Arc::new([stored.clone(), shown.clone()]));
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
    }

    pub fn update(&mut self, ctx: &Context, lane: &Lane, may_start: bool) {
        let Some(subject) = self.subject.clone() else { return };
        let (start, kept, window) = (
            if may_start { after_a_pause(ctx) } else { Start::NotYet },
            Arc::clone(&self.judge),
            ctx.clone(),
        );
        let has_come = self.verdict.update(lane, subject, start, move |driver, subject| {
            let exam = examine(&kept, &subject[0], &subject[1], driver);
            Verdict::of(&window, driver.loss().map_or(exam, |loss| Err(loss.to_string())))
        });
        if has_come {
            ctx.request_repaint();
        }
    }

    pub fn update_goal(&mut self, ctx: &Context, lane: &Lane, moment: Moment) {
        let Some(solution) = self.solution.clone() else { return self.goal.clear() };
        let (moment, window) =
            (if self.goal_moves() { moment } else { Moment::new(moment.size, 0.0) }, ctx.clone());
        let scene = Arc::clone(&self.goal_scene);
        let has_come =
            self.goal.update(lane, (solution, moment), Start::Now, move |driver, (solution, moment)| {
                let mut scene = scene.lock();
                if scene.preset() != solution {
                    scene.update(solution);
                }
                let (picture, moves) = draw(driver, &scene, *moment);
                (widgets::texture(&window, &picture, TextureOptions::LINEAR), moves)
            });
        if has_come {
            ctx.request_repaint();
        }
    }
}

impl Verdict {
    fn of(ctx: &Context, exam: Exam) -> Self {
        let texture = |picture: &Picture| widgets::texture(ctx, picture, TextureOptions::LINEAR);
        let stills = exam.as_ref().ok().and_then(
            |&(_, Stills { view, ref goal, ref work, emptiest_corner, is_fixed })| {
                let work = work
                    .as_ref()
                    .and_then(|[picture, difference]| Some([texture(picture)?, texture(difference)?]));
                Some(Stills { view, goal: texture(goal)?, work, emptiest_corner, is_fixed })
            },
        );
        Self { outcomes: exam.map(|(outcomes, _)| outcomes), stills }
    }
}

fn examine(kept: &Kept, stored: &Preset, work: &Preset, backend: &mut Driver) -> Exam {
    // Neither the work nor the wording makes it another exercise.
    let mut terms = exercise::start(stored).unwrap_or_default();
    terms.exercise = terms.exercise.map(|exercise| Exercise { hints: Vec::new(), ..exercise });
    (terms.title, terms.notes) = (String::new(), Text::default());
    let mut kept = kept.lock();
    let (_, judge) = match kept.take().filter(|(made_for, _)| *made_for == terms) {
        Some(same) => kept.insert(same),
        None => kept.insert((terms, Judge::new(stored, backend)?)),
    };
    let verdict = judge.judge(work, backend);
    let stills = match verdict.pictures {
        Some(compared) => {
            let difference = compared.difference();
            Stills {
                view: compared.view,
                is_fixed: compared.is_fixed,
                emptiest_corner: emptiest_corner(&[&compared.goal, &compared.picture]),
                goal: Arc::unwrap_or_clone(compared.goal),
                work: Some([compared.picture, difference]),
            }
        }
        None => {
            let (view, goal) = judge.goal_picture(backend)?;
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
fn draw(backend: &mut Driver, goal: &Scene, moment: Moment) -> (Picture, bool) {
    let plan = Backend::plan(backend, goal);
    match plan.has_feedback() {
        true => Default::default(),
        false => (
            Backend::draw(backend, goal, &moment, None).picture,
            Uses::of(goal, &plan, 0..plan.draws.len()).time,
        ),
    }
}
