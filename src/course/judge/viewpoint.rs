//! The sizes, times, camera positions and inputs at which pictures are compared.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::{JudgeError, Result, goal::Facts, inputs::SAMPLES};
use crate::{
    course::limits,
    explain::Backend,
    preset::{Camera, Checks, Real, Variation, reals},
    scene::{Moment, Obstacle, Picture, Plan, ProblemKind, Scene, uniforms::Uses},
    trace::Trace,
};

const SIZES: [[u32; 2]; 3] = [[512, 512], [480, 360], [240, 400]];

/// No round period of an animation fits these.
const TIMES: [f64; 5] = [0.0, 0.37, 1.93, 7.31, 23.71];

/// With feedback, a picture takes every frame before it.
const FEEDBACK_TIMES: [f64; 3] = [0.5, 0.0, 0.05];

/// Between those times, many small pictures catch what shows only for a while.
const TIME_SAMPLE_SIZE: [u32; 2] = [160, 120];

/// How long they go on for, in seconds. Work with feedback can be drawn for a minute at most.
const WATCHED_SECONDS: f64 = 59.0;
const WATCHED_FEEDBACK_SECONDS: f64 = 5.0;

/// Between them they see every side of a cube.
const ORBITS: [[f64; 2]; 3] = [[41.0, 23.0], [-127.0, -53.0], [149.0, 11.0]];

const MICE: [[f64; 2]; 2] = [[0.31, 0.67], [0.83, 0.19]];

/// With the size itself, these make each side both odd and even, so that no tie between pixels holds in all.
const NUDGES: [[i32; 2]; 3] = [[1, 2], [2, -1], [-1, 1]];

/// The vertices of larger pictures are not compared.
const MOST_VERTICES: u64 = 200_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub size: [u32; 2],
    pub seconds: f64,
    /// Degrees to the right and up.
    pub orbit: [f64; 2],
    /// In widths and heights from the bottom left.
    pub mouse: [f64; 2],
    /// Whether the mouse's button is down.
    #[serde(default)]
    pub is_dragged: bool,
    /// Which values the [inputs](super::inputs) have; 0 is the exercise's own.
    #[serde(default)]
    pub sample: usize,
}

/// What a picture responds to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Responses {
    pub time: bool,
    pub feedback: bool,
    pub mouse: bool,
    #[serde(default)]
    pub drag: bool,
    pub camera: bool,
    #[serde(default)]
    pub inputs: bool,
}

/// How far a camera's eye is above its target, and how far to the side. That decides how it swings, and does
/// not give away where it is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct EyeOffset([f64; 2]);

impl EyeOffset {
    pub fn of(camera: &Camera) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| camera.eye[axis].0 - camera.target[axis].0);
        Self([y, x.hypot(z)])
    }
}

pub(super) fn check_limits(checks: &Checks) -> Result<()> {
    let views = checks.sizes.len() + checks.times.len() + checks.orbits.len();
    let ranges = checks.inputs.values().flat_map(|variation| match variation {
        Variation::Range(low, high) => vec![low, high],
        Variation::Off => Vec::new(),
    });
    let mut numbers = checks.times.iter().chain(checks.orbits.as_flattened()).chain(ranges);
    let (least, most) = limits::JUDGED_SIDES.into_inner();
    Err(JudgeError::Unusable(if views > limits::JUDGED_VIEWS {
        format!("the checks list {views} sizes, times and orbits; the limit is {}", limits::JUDGED_VIEWS)
    } else if !numbers.all(|number| (number.0 as f32).is_finite()) {
        "the times, orbits and ranges of the checks must be finite".to_owned()
    } else if let Some(side) = checks.sizes.iter().flatten().find(|&&side| side < least || side > most) {
        format!("a size in the checks has a side of {side}; it takes {least} to {most}")
    } else {
        return Ok(());
    }))
}

impl Viewpoint {
    /// Each differs from the first in one way, apart from its size, so that a message can say which.
    pub(super) fn all(checks: &Checks, responses: Responses) -> Vec<Self> {
        fn or_else<T: Clone>(listed: impl Iterator<Item = T>, usual: &[T]) -> Vec<T> {
            Some(listed.collect::<Vec<T>>())
                .filter(|listed| !listed.is_empty())
                .unwrap_or_else(|| usual.to_vec())
        }
        let sizes = or_else(checks.sizes.iter().copied(), &SIZES);
        let times = or_else(
            checks.times.iter().map(|time| time.0),
            if responses.feedback { &FEEDBACK_TIMES } else { &TIMES },
        );
        let orbits = or_else(checks.orbits.iter().map(|orbit| orbit.map(|real| real.0)), &ORBITS);

        let sized = |size: &[u32; 2]| Self { size: *size, seconds: times[0], ..Self::default() };
        let other = sized(sizes.get(1).unwrap_or(&sizes[0]));
        let mut views: Vec<Self> = sizes.iter().map(sized).collect();
        views.extend(times[1..].iter().filter(|_| responses.time).map(|&seconds| Self { seconds, ..other }));
        views.extend(orbits.into_iter().filter(|_| responses.camera).map(|orbit| Self { orbit, ..other }));
        let mice = MICE.into_iter().filter(|_| responses.mouse || responses.drag);
        views.extend(mice.map(|mouse| Self { mouse, is_dragged: responses.drag, ..other }));
        views.extend((1..=SAMPLES).filter(|_| responses.inputs).map(|sample| Self { sample, ..other }));
        views
    }

    /// The small pictures over time, unless the checks list their own times. They come about 0.15 s apart at first
    /// and 2 s at last, and at no steady pace, so that they cannot keep step with a blink.
    pub(super) fn time_samples(checks: &Checks, responses: Responses) -> Vec<Self> {
        let end = if responses.feedback { WATCHED_FEEDBACK_SECONDS } else { WATCHED_SECONDS };
        let times = (1..).scan(0.0, |seconds: &mut f64, nth| {
            *seconds += (0.13 + 0.035 * *seconds) * (0.6 + 0.8 * (f64::from(nth) * 0.618_034).fract());
            // With feedback, each picture carries on from the last, so all must be frames of one clock.
            let steps = if responses.feedback { Moment::FRAMES_PER_SECOND } else { 997.0 };
            Some((*seconds * steps).round() / steps)
        });
        let times = times.take_while(|&seconds| seconds < end && responses.time && checks.times.is_empty());
        times.map(|seconds| Self { size: TIME_SAMPLE_SIZE, seconds, ..Self::default() }).collect()
    }

    /// The same view at sizes that are a pixel or two off.
    pub(super) fn nudged(self) -> [Self; 3] {
        NUDGES.map(|by| Self {
            size: [0, 1].map(|axis| self.size[axis].saturating_add_signed(by[axis])),
            ..self
        })
    }

    /// Without whatever a picture does not respond to.
    pub(super) fn only(self, responses: Responses) -> Self {
        let seconds = if responses.time { self.seconds } else { 0.0 };
        Self { seconds, mouse: if responses.mouse || responses.drag { self.mouse } else { [0.0; 2] }, ..self }
    }

    pub fn shown_seconds(self) -> f64 {
        (self.seconds * 1000.0).round() / 1000.0
    }

    pub fn moment(self) -> Moment {
        let mouse = [0, 1].map(|axis| (self.mouse[axis] * f64::from(self.size[axis])).round());
        let drag = if self.is_dragged { [mouse[0], mouse[1], mouse[0], -mouse[1]] } else { [0.0; 4] };
        Moment { mouse, drag, ..Moment::new(self.size, self.seconds) }
    }

    /// Moves a camera just as the goal's moves, seen from each. So work that moves its model where the goal
    /// moves its camera still shows the same.
    fn swing(self, camera: Camera, EyeOffset([above, aside]): EyeOffset) -> Camera {
        let resting = Camera { eye: reals([0.0, above, aside]), ..Camera::default() };
        let mut swung = resting;
        swung.orbit(self.orbit[0].to_radians(), self.orbit[1].to_radians());
        let work_from_goal = camera.view_from_world().inverse() * resting.view_from_world();
        let moved =
            |point: [Real; 3]| reals(work_from_goal.transform_point3(point.map(|real| real.0).into()).into());
        Camera { eye: moved(swung.eye), target: moved(swung.target), ..camera }
    }
}

/// A scene to be looked at in several views.
pub(super) struct Subject {
    pub scene: Scene,
    pub responses: Responses,
    /// Why it has no picture.
    obstacle: Option<Obstacle>,
    vertices: u64,
    /// The scene with its camera swung or its inputs set, kept so that its numbers are read only once.
    varied: RefCell<Option<Scene>>,
}

impl Subject {
    pub fn new(scene: Scene, plan: &Plan) -> Self {
        let Uses { time, mouse, drag, camera, .. } = Uses::of(&scene, plan, 0..plan.draws.len());
        let obstacle = plan.obstacle();
        let vertices = plan.draws.iter().filter_map(|draw| Some(draw.call.as_ref()?.total_vertices())).sum();
        let responses = Responses { time, mouse, drag, camera, feedback: plan.has_feedback(), inputs: false };
        Self { scene, responses, obstacle, vertices, varied: RefCell::new(None) }
    }

    pub fn picture(&self, view: Viewpoint, goal: &Facts, backend: &mut dyn Backend) -> Result<Picture> {
        self.obstacle.map_or(Ok(()), |obstacle| Err(JudgeError::NoPicture(obstacle)))?;
        let drawn = self.seen(view, goal, |scene| backend.draw(scene, &view.moment(), None));
        match drawn.refused.iter().any(|problem| problem.kind == ProblemKind::EndlessLoop) {
            true => Err(JudgeError::NoPicture(Obstacle::EndlessLoop)),
            false if drawn.picture.size != view.size => Err(JudgeError::NoPicture(Obstacle::Unfinished)),
            false => Ok(drawn.picture),
        }
    }

    /// Each with the number of its draw.
    pub fn traces(&self, view: Viewpoint, goal: &Facts, backend: &mut dyn Backend) -> Vec<(usize, Trace)> {
        let all = &self.scene.preset().draws;
        let draws = (0..all.len())
            .filter(|&draw| self.vertices <= MOST_VERTICES && !all[draw].state.rasterizer_discard);
        self.seen(view, goal, |scene| {
            draws.filter_map(|draw| Some((draw, backend.trace(scene, draw, &view.moment())?))).collect()
        })
    }

    fn seen<T>(&self, view: Viewpoint, goal: &Facts, look: impl FnOnce(&Scene) -> T) -> T {
        if view.orbit == [0.0; 2] && view.sample == 0 {
            return look(&self.scene);
        }
        let (mut preset, mut varied) = (self.scene.preset().clone(), self.varied.borrow_mut());
        if view.orbit != [0.0; 2] {
            preset.camera = view.swing(preset.camera, goal.arm);
        }
        goal.inputs.set(&mut preset, view.sample);
        let scene = varied.get_or_insert_with(|| self.scene.clone());
        scene.update(&preset);
        look(scene)
    }
}
