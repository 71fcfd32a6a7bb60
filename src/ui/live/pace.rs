//! Runs an instrumented copy again only when it must, and never in the way of typing.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use egui::{Context, Event};

use crate::{
    glsl::{Sources, size, values::Study},
    gpu::Renderer,
    preset::{Preset, Text},
    scene::{Moment, Plan, Scene, uniforms::Uses},
    ui::{
        desk::Desk,
        pacing::{rehearsal::Rehearsal, worker::Worker},
    },
};

/// A compile waits for this long a pause in typing.
const PAUSE_SECONDS: f64 = 0.3;

/// Work that takes longer than this is followed by a rest, several times as long as it took.
const QUICK_SECONDS: f64 = 0.004;
const REST: f64 = 3.0;

/// The copy of a shader with more statements than this, or more words with its calls written out, is slow to compile.
const QUICK_STATEMENTS: usize = 80;
const QUICK_WORDS: usize = 600;

/// What the work is done with.
pub struct Tools<'a> {
    scene: &'a Scene,
    plan: &'a Plan,
    renderer: &'a RefCell<Renderer>,
    rehearser: &'a RefCell<Worker>,
}

impl<'a> Tools<'a> {
    pub fn of(&Desk { scene, plan, renderer, rehearser, .. }: &Desk<'a>) -> Self {
        Self { scene, plan, renderer, rehearser }
    }
}

/// Everything that a result depends on.
#[derive(PartialEq)]
pub struct Causes<T> {
    preset: Preset,
    draw: usize,
    sources: Sources,
    pub moment: Moment,
    pub study: Study,
    pub rest: T,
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
    rehearsal: Rehearsal,
    typed_at: f64,
    rests_until: f64,
}

impl<T, R> Default for Paced<T, R> {
    fn default() -> Self {
        Self {
            done: None,
            wanted: None,
            rehearsal: Rehearsal::Due,
            typed_at: f64::NEG_INFINITY,
            rests_until: 0.0,
        }
    }
}

impl<T: PartialEq + Send + 'static, R> Paced<T, R> {
    /// It may be a moment old, but it is always for the text on show.
    pub fn result(&self) -> Option<&R> {
        self.done.as_ref().map(|(_, result)| result)
    }

    pub fn is_rehearsing(&self) -> bool {
        self.rehearsal.is_under_way()
    }

    pub fn forget(&mut self) {
        self.done = None;
        if self.is_rehearsing() {
            self.rehearsal = Rehearsal::Due;
        }
    }

    pub fn refresh(
        &mut self,
        ctx: &Context,
        Tools { scene, plan, renderer, rehearser }: Tools<'_>,
        causes: Causes<T>,
        work: impl FnOnce(&mut Renderer, &Scene, &Plan, &Causes<T>) -> R + Send + 'static,
    ) {
        let (renderer, rehearser) = (&mut *renderer.borrow_mut(), &mut *rehearser.borrow_mut());
        let now = ctx.input(|input| input.time);
        let is_key = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { .. });
        let wanted = (causes.sources.clone(), causes.study.clone());
        let was_edited =
            self.wanted.as_ref().is_some_and(|old| *old != wanted && old.1.stage == wanted.1.stage);
        if self.wanted.as_ref() != Some(&wanted) {
            (self.wanted, self.rehearsal) = (Some(wanted), Rehearsal::Due);
        }
        self.rehearsal.follow(rehearser);
        if was_edited || ctx.input(|input| input.events.iter().any(is_key)) {
            self.typed_at = now;
        }
        self.done.take_if(|(old, _)| old.sources != causes.sources);
        if self.is_rehearsing() || self.done.as_ref().is_some_and(|(old, _)| *old == causes) {
            return;
        }
        let must_compile = renderer.must_compile_to_study(&causes.sources, &causes.study);
        let due = if must_compile { self.typed_at + PAUSE_SECONDS } else { self.rests_until };
        if now < due || now == self.typed_at {
            return ctx.request_repaint_after(Duration::from_secs_f64((due - now).max(0.0)));
        }
        let is_long = |text: &Text| {
            text.matches(';').count() > QUICK_STATEMENTS
                || size::check(text).is_ok_and(|words| words > QUICK_WORDS)
        };
        if must_compile
            && self.rehearsal.is_due()
            && causes.sources.get(causes.study.stage).is_some_and(is_long)
        {
            return self.rehearsal.begin(ctx, rehearser, (scene, plan), move |own, scene, plan| {
                own.draw_what_is_sampled(scene, plan, &plan.with_short_past(causes.moment));
                work(own, scene, plan, &causes);
            });
        }
        let started = Instant::now();
        let result = work(renderer, scene, plan, &causes);
        let took = started.elapsed().as_secs_f64();
        if took > QUICK_SECONDS && !must_compile {
            self.rests_until = now + (1.0 + REST) * took;
        }
        self.done = Some((causes, result));
        // What was laid out before now has not seen it.
        ctx.request_repaint();
    }
}
