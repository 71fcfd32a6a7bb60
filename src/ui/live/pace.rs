//! Runs an instrumented copy again only when it must, and never in the way of typing.

use std::time::{Duration, Instant};

use egui::{Context, Event};

use crate::{
    glsl::{Sources, values::Study},
    gpu::Renderer,
    preset::Preset,
    scene::{Moment, uniforms::Uses},
    ui::desk::Desk,
};

/// A compile waits for this long a pause in typing.
const PAUSE_SECONDS: f64 = 0.3;

/// Work that takes longer than this is followed by a rest, several times as long as it took.
const QUICK_SECONDS: f64 = 0.004;
const REST: f64 = 3.0;

/// Everything that a result depends on.
#[derive(PartialEq)]
pub struct Causes<T> {
    preset: Preset,
    draw: usize,
    sources: Sources,
    pub moment: Moment,
    pub study: Study,
    rest: T,
}

impl<T> Causes<T> {
    /// `None` while the text on show is not what draws.
    pub fn of(desk: &Desk<'_>, study: Study, rest: T) -> Option<Self> {
        if desk.view.held || desk.pacing.is_waiting() || desk.pacing.stopped.is_some() {
            return None;
        }
        let (draw, planned) = desk.current_draw().filter(|(_, planned)| !planned.program.is_broken())?;
        let moment = Uses::of(desk.scene, desk.plan, 0..desk.plan.draws.len()).only(desk.view.moment()?);
        let sources = planned.program.latest.sources.clone();
        Some(Self { preset: desk.scene.preset().clone(), draw, sources, moment, study, rest })
    }
}

pub struct Paced<T, R> {
    done: Option<(Causes<T>, R)>,
    /// What was last wanted of the compiler.
    wanted: Option<(Sources, Study)>,
    typed_at: f64,
    rests_until: f64,
}

impl<T, R> Default for Paced<T, R> {
    fn default() -> Self {
        Self { done: None, wanted: None, typed_at: f64::NEG_INFINITY, rests_until: 0.0 }
    }
}

impl<T: PartialEq, R> Paced<T, R> {
    /// It may be a moment old, but it is always for the text on show.
    pub fn result(&self) -> Option<&R> {
        self.done.as_ref().map(|(_, result)| result)
    }

    pub fn forget(&mut self) {
        self.done = None;
    }

    pub fn refresh(
        &mut self,
        ctx: &Context,
        renderer: &mut Renderer,
        causes: Causes<T>,
        work: impl FnOnce(&mut Renderer, &Causes<T>) -> R,
    ) {
        let now = ctx.input(|input| input.time);
        let is_key = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { .. });
        let wanted = (causes.sources.clone(), causes.study.clone());
        let was_edited =
            self.wanted.as_ref().is_some_and(|old| *old != wanted && old.1.stage == wanted.1.stage);
        self.wanted = Some(wanted);
        if was_edited || ctx.input(|input| input.events.iter().any(is_key)) {
            self.typed_at = now;
        }
        self.done.take_if(|(old, _)| old.sources != causes.sources);
        if self.done.as_ref().is_some_and(|(old, _)| *old == causes) {
            return;
        }
        let must_compile = renderer.must_compile_to_study(&causes.sources, &causes.study);
        let due = if must_compile { self.typed_at + PAUSE_SECONDS } else { self.rests_until };
        if now < due || now == self.typed_at {
            return ctx.request_repaint_after(Duration::from_secs_f64((due - now).max(0.0)));
        }
        let started = Instant::now();
        let result = work(renderer, &causes);
        let took = started.elapsed().as_secs_f64();
        if took > QUICK_SECONDS && !must_compile {
            self.rests_until = now + (1.0 + REST) * took;
        }
        self.done = Some((causes, result));
        // What was laid out before now has not seen it.
        ctx.request_repaint();
    }
}
