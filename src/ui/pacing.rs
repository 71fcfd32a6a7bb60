//! Gives the picture only so much of each frame, so that the window answers however slow it is.

mod compiler;
pub mod rehearsal;
pub mod worker;

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use egui::Context;

use compiler::Compiler;

use super::input::has_key;
use crate::{
    gpu::{
        Renderer, Stop,
        slices::{Drawing, Progress},
    },
    preset::FieldPath,
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
};

const FRAME_TIME: Duration = Duration::from_millis(20);

/// These are in frame times. A picture that takes up to this long is still drawn in one frame, so that
/// it follows a drag.
const ONE_GO: u32 = 4;

/// A picture or a compile that takes longer is slow: that is said, and typing does not wait for it.
const SLOW: u32 = 12;

const TYPING_PAUSE_SECONDS: f64 = 0.5;

/// A loop that had to be stopped may end at another moment, so it is tried again after this much of the clock.
const RETRY_SECONDS: f64 = 1.0;

/// Which picture is wanted: its moment, and the draw and the step to stop at.
pub type Wanted = (Moment, Option<(usize, usize)>);

pub struct Pacing {
    /// How much of a frame a slow picture gets.
    pub frame_time: Cell<Duration>,
    /// The picture that was last begun; `None` once an edit has outdated it.
    begun: Option<Wanted>,
    drawing: Option<Drawing>,
    share: f32,
    /// Whether a picture has been finished since the last edit.
    pub is_fresh: bool,
    /// The moment of the last whole picture, and how long it took, or an unfinished one since that took longer.
    pub shown: Option<Moment>,
    took: Duration,
    /// The loop that had to be stopped, and at what moment.
    pub stopped: Option<(Problem, Moment)>,
    /// How long the last new programs took to compile, and whether their first draw is still to be added.
    compile_time: (Duration, bool),
    /// When to compile what has been typed.
    compile_at: Option<f64>,
    compiler: Compiler,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            frame_time: FRAME_TIME.into(),
            begun: None,
            drawing: None,
            share: 0.0,
            is_fresh: false,
            shown: None,
            took: Duration::ZERO,
            stopped: None,
            compile_time: (Duration::ZERO, false),
            compile_at: None,
            compiler: Compiler::default(),
        }
    }
}

impl Pacing {
    /// Nothing that was timed so far is about the new document.
    pub fn forget(&mut self) {
        self.compiler.call_off();
        let compiler = std::mem::take(&mut self.compiler);
        *self = Self { frame_time: self.frame_time.clone(), compiler, ..Self::default() };
    }

    pub fn notice_edit(&mut self) {
        self.took = self.picture_time();
        (self.begun, self.drawing, self.stopped, self.is_fresh) = (None, None, None, false);
    }

    pub fn notice_compile(&mut self, time: Duration) {
        self.compile_time = (time, true);
    }

    /// Puts compiling off where it would hold the window up: until typing pauses, and then until another thread
    /// has done it. Says whether it did.
    pub fn put_off_compile(&mut self, scene: &Scene, typed_at: Option<f64>) -> bool {
        let (took, slow) = (self.compile_time.0, self.frames(SLOW));
        self.compile_at =
            typed_at.filter(|_| took > slow || self.is_slow()).map(|time| time + TYPING_PAUSE_SECONDS);
        if self.compile_at.is_some() {
            self.compiler.call_off();
            return true;
        }
        self.compiler.take_on(scene, took, slow)
    }

    /// Whether the scene has shaders that the window has yet to compile.
    pub fn is_waiting(&self) -> bool {
        self.compile_at.is_some() || self.compiler.is_busy()
    }

    pub fn is_pause_over(&self, ctx: &Context) -> bool {
        let Some(left) = self.compile_at.map(|due| due - ctx.input(|input| input.time)) else { return false };
        ctx.request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
        left <= 0.0
    }

    /// Gives how long the other thread took, once it has compiled the scene.
    pub fn compile_elsewhere(&mut self, ctx: &Context, scene: &Scene, moment: Moment) -> Option<Duration> {
        self.compiler.advance(ctx, scene, moment)
    }

    pub fn is_slow(&self) -> bool {
        self.picture_time() > self.frames(SLOW)
    }

    /// Why the picture is behind the shaders.
    pub fn wait(&self) -> Option<&'static str> {
        match self.compile_at {
            Some(_) => Some("This shader is slow, so it waits for a pause in typing."),
            None => self.compiler.is_taking_a_while().then_some("Compiling the shaders…"),
        }
    }

    /// What to say on a slow picture.
    pub fn notice(&self) -> Option<String> {
        let percent = 100.0 * self.share;
        self.drawing
            .as_ref()
            .filter(|_| self.is_slow())
            .map(|_| format!("Slow picture, drawn in slices: {percent:.0}%"))
    }

    /// Whether `wanted` needs a new picture. One that only the clock or the mouse has outdated is finished first.
    pub fn must_begin(&self, wanted: Wanted, is_playing: bool) -> bool {
        let Some((moment, step)) = self.begun else { return true };
        let is_same_view = step == wanted.1 && moment.size == wanted.0.size;
        let only_moved_on = is_same_view && (is_playing || moment.seconds == wanted.0.seconds);
        let is_resting =
            self.stopped.is_some() && is_playing && (wanted.0.seconds - moment.seconds).abs() < RETRY_SECONDS;
        (moment, step) != wanted && !(only_moved_on && (self.drawing.is_some() || is_resting))
    }

    pub fn begin(&mut self, wanted: Wanted, stop: Option<Stop>) {
        self.took = self.picture_time();
        let slice = self.frame_time.get().clamp(FRAME_TIME / 10, 10 * FRAME_TIME) / 2;
        (self.begun, self.drawing, self.share) =
            (Some(wanted), Some(Drawing::new(wanted.0, stop, slice)), 0.0);
    }

    /// Draws for this frame's share of time. Gives the picture's problems once it is whole or stopped.
    pub fn advance(
        &mut self,
        ctx: &Context,
        renderer: &mut Renderer,
        scene: &Scene,
        plan: &Plan,
    ) -> Option<Vec<Problem>> {
        let fits = self.picture_time() <= self.frames(ONE_GO);
        let time = self.frames(if fits { ONE_GO } else { 1 });
        // In a new state, drawing would be compiling.
        let may_draw = !self.compiler.is_busy() && (fits || self.compile_at.is_none());
        let drawing = self.drawing.as_mut().filter(|_| may_draw)?;
        // What a key did is shown first.
        if has_key(ctx) && !fits {
            ctx.request_repaint();
            return None;
        }
        let (start, is_first) = (Instant::now(), drawing.spent.is_zero());
        let progress = renderer.advance(drawing, scene, plan, time);
        // Drivers leave much of compiling to the first draw.
        if std::mem::take(&mut self.compile_time.1) {
            self.compile_time.0 += start.elapsed();
        }
        let (moment, spent) = (drawing.moment, drawing.spent);
        let problems = match progress {
            Ok(Progress::Partial(share)) => {
                self.share = share;
                ctx.request_repaint();
                return None;
            }
            Ok(Progress::Stopped(problem)) => {
                (self.stopped, self.is_fresh) = (Some((problem.clone(), moment)), false);
                vec![problem]
            }
            Ok(Progress::Whole(refused)) => {
                (self.stopped, self.is_fresh, self.shown) = (None, true, Some(moment));
                refused
            }
            Err(error) => {
                (self.stopped, self.is_fresh) = (None, true);
                vec![Problem::new(ProblemKind::IllegalCall, FieldPath::default(), error.to_string())]
            }
        };
        // The pane has been laid out with a notice, and the next picture may be due.
        if !is_first {
            ctx.request_repaint();
        }
        (self.drawing, self.took) = (None, spent);
        Some(problems)
    }

    /// Whether the picture that was begun last is that of this moment.
    pub fn was_begun(&self, moment: Moment) -> bool {
        self.begun.is_some_and(|(begun, _)| begun == moment)
    }

    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// As far as is known.
    fn picture_time(&self) -> Duration {
        self.drawing.as_ref().map_or(self.took, |drawing| drawing.spent.max(self.took))
    }

    fn frames(&self, count: u32) -> Duration {
        self.frame_time.get().saturating_mul(count)
    }
}
