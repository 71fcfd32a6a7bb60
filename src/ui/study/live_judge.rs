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
    scene::{Moment, Picture, Plan, Scene, uniforms::Uses},
    ui::{
        job::JobResult,
        scheduler::{Derived, Lane, Start, after_a_pause},
        widgets,
    },
};

/// The judge keeps the goal's pictures, so it lasts for as long as the exercise that it was made for.
type JudgeCache = Arc<Mutex<Option<(Preset, Judge)>>>;

/// The pictures that were compared: the goal, and if the work can be drawn, that and the difference.
pub struct Stills {
    pub view: Viewpoint,
    pub goal: TextureHandle,
    pub work: Option<[TextureHandle; 2]>,
    /// Where the goal can lie over the work and hide the least.
    pub emptiest_corner: Align2,
    /// Whether a fault's place holds for the live picture too.
    pub is_fixed: bool,
}

struct Verdict {
    outcomes: JobResult<Vec<CheckResult>>,
    stills: Option<Stills>,
}

#[derive(Default)]
pub struct LiveJudge {
    /// The exercise as it is stored, and the work on show.
    subject: Option<Arc<[Preset; 2]>>,
    judge: JudgeCache,
    /// What the live goal is to show.
    solution: Option<Preset>,
    /// The scene of `solution`, which is brought up to date on the lane's thread.
    goal_scene: Arc<Mutex<Scene>>,
    verdict: Derived<Arc<[Preset; 2]>, Verdict>,
    /// The live goal's picture, and whether the goal moves.
    goal: Derived<(Preset, Moment), (Option<TextureHandle>, bool)>,
}

impl LiveJudge {
    /// Every check, or why the exercise cannot be judged. The checks may be about the work of a moment ago.
    pub fn outcomes(&self) -> Option<&JobResult<Vec<CheckResult>>> {
        self.verdict.value().map(|verdict| &verdict.outcomes)
    }

    pub fn stills(&self) -> Option<&Stills> {
        self.verdict.value()?.stills.as_ref()
    }

    /// The goal at the picture's own size, time and camera. A students' copy has only stills.
    pub fn live_goal(&self) -> Option<&TextureHandle> {
        self.goal.value()?.0.as_ref()
    }

    /// What the picture depends on. A goal that moves needs the clock too.
    pub fn uses(&self, scene: &Scene, plan: &Plan) -> Uses {
        let uses = Uses::of(scene, plan, 0..plan.draws.len());
        Uses { time: uses.time || self.goal_moves(), ..uses }
    }

    fn goal_moves(&self) -> bool {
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
        let start = if may_start { after_a_pause(ctx) } else { Start::NotYet };
        let (cache, window) = (Arc::clone(&self.judge), ctx.clone());
        let has_come = self.verdict.update(lane, subject, start, move |driver, subject| {
            let verdict = judge(&window, &cache, subject, driver);
            let verdict = driver.loss().map_or(verdict, |loss| Err(loss.clone().into()));
            verdict.unwrap_or_else(|why| Verdict { outcomes: Err(why), stills: None })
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

fn judge(
    ctx: &Context,
    cache: &JudgeCache,
    [stored, work]: &[Preset; 2],
    backend: &mut Driver,
) -> JobResult<Verdict> {
    // Neither the work nor the wording makes it another exercise.
    let mut terms = exercise::start(stored).unwrap_or_default();
    terms.exercise = terms.exercise.map(|exercise| Exercise { hints: Vec::new(), ..exercise });
    (terms.title, terms.notes) = (String::new(), Text::default());
    let mut kept = cache.lock();
    let (_, judge) = match kept.take().filter(|(made_for, _)| *made_for == terms) {
        Some(same) => kept.insert(same),
        None => kept.insert((terms, Judge::new(stored, backend)?)),
    };
    let verdict = judge.judge(work, backend);
    let compared = verdict.pictures.as_ref();
    let (view, goal) = match compared {
        Some(pair) => (pair.view, Arc::clone(&pair.goal)),
        None => judge.goal_picture(backend)?,
    };
    let texture = |picture: &Picture| widgets::texture(ctx, picture, TextureOptions::LINEAR);
    let stills = texture(&goal).map(|goal_texture| Stills {
        view,
        goal: goal_texture,
        work: compared.and_then(|pair| Some([texture(&pair.picture)?, texture(&pair.difference())?])),
        emptiest_corner: emptiest_corner(&[&goal, compared.map_or(&goal, |pair| &pair.picture)]),
        is_fixed: compared.is_some_and(|pair| pair.is_fixed),
    });
    Ok(Verdict { outcomes: Ok(verdict.outcomes), stills })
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
    if plan.has_feedback() {
        return Default::default();
    }
    (Backend::draw(backend, goal, &moment, None).picture, Uses::of(goal, &plan, 0..plan.draws.len()).time)
}
