//! Runs an instrumented copy of a shader again only when it must, and never in the way of typing or of the picture.

use std::{sync::Arc, time::Duration};

use egui::{Context, Event};

use crate::{
    driver::Driver,
    glsl::{Sources, values::Instrumentation},
    scene::{Moment, Plan, Scene, uniforms::Uses},
    ui::{
        panel_context::PanelContext,
        scheduler::{Derived, Lane, Start},
    },
};

/// A new copy waits for this long a pause in typing.
const PAUSE_SECONDS: f64 = 0.3;

/// Work that takes longer than this is followed by a rest, several times as long as it took.
const QUICK: Duration = Duration::from_millis(4);
const REST: u32 = 3;

/// Work that takes longer than this is worth a word.
const SLOW: Duration = Duration::from_millis(250);

/// The copy of a longer shader is made where it does not hold the picture up.
const SHORT_BYTES: usize = 2 << 10;

/// Everything that a result depends on.
#[derive(Clone, PartialEq)]
pub struct Causes<T> {
    revision: u64,
    /// Where draws read what others made: the number of the picture on show, whose passes and buffers a run reads.
    frame: Option<u64>,
    draw: usize,
    sources: Sources,
    pub moment: Moment,
    pub instrumentation: Instrumentation,
    pub rest: T,
}

impl<T> Causes<T> {
    /// `None` while the text on show is not what draws.
    pub fn of(cx: &PanelContext<'_>, instrumentation: Instrumentation, rest: T) -> Option<Self> {
        if cx.view.is_paused || cx.compiler.is_waiting() || cx.painter.stopped().is_some() {
            return None;
        }
        let (draw, planned) = cx.current_draw().filter(|(_, planned)| !planned.program.is_broken())?;
        let shown = cx.painter.shown.as_ref().filter(|_| cx.plan.samples_passes());
        let now = Uses::of(cx.scene, cx.plan, 0..cx.plan.draws.len()).only(cx.view.moment()?);
        let (frame, moment) = shown.map_or((None, now), |shown| (Some(shown.frame.number), shown.moment));
        let sources = planned.program.latest.sources.clone();
        Some(Self { revision: cx.scene.revision(), frame, draw, sources, moment, instrumentation, rest })
    }
}

pub fn lane<'a, T>(cx: &PanelContext<'a>, causes: &Causes<T>) -> &'a Lane {
    let is_long =
        causes.sources.get(causes.instrumentation.stage).is_some_and(|text| text.len() > SHORT_BYTES);
    cx.scheduler.inspecting(cx.plan, is_long || cx.painter.is_slow())
}

pub struct Reader<T, R> {
    result: Derived<Causes<T>, R>,
    /// By the window's clock.
    typed_at: f64,
    rests_until: f64,
}

impl<T, R> Default for Reader<T, R> {
    fn default() -> Self {
        Self { result: Derived::default(), typed_at: f64::NEG_INFINITY, rests_until: 0.0 }
    }
}

impl<T: Clone + PartialEq + Send + 'static, R: Send + 'static> Reader<T, R> {
    /// It may be a moment old, but it is always for the text on show.
    pub fn result(&self) -> Option<&R> {
        let (causes, result) = self.result.last()?;
        (causes.sources == self.result.wanted()?.sources).then_some(result)
    }

    pub fn is_slow(&self) -> bool {
        self.result().is_none() && self.result.running_for().is_some_and(|time| time > SLOW)
    }

    pub fn forget(&mut self) {
        self.result.clear();
    }

    pub fn update(
        &mut self,
        ctx: &Context,
        lane: &Lane,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        causes: Causes<T>,
        work: impl FnOnce(&mut Driver, &Scene, &Plan, &Causes<T>) -> R + Send + 'static,
    ) {
        let now = ctx.input(|input| input.time);
        let is_key = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { .. });
        if ctx.input(|input| input.events.iter().any(is_key)) {
            self.typed_at = now;
        }
        let has_copy = self.result.last().is_some_and(|(old, _)| {
            (&old.sources, &old.instrumentation) == (&causes.sources, &causes.instrumentation)
        });
        let left = if has_copy { self.rests_until } else { self.typed_at + PAUSE_SECONDS } - now;
        let start = if left > 0.0 { Start::NotYet } else { Start::Now };
        let (scene, plan) = (Arc::clone(scene), Arc::clone(plan));
        if self.result.update(lane, causes, start, move |driver, causes| work(driver, &scene, &plan, causes))
        {
            let took = Some(self.result.took()).filter(|&took| has_copy && took > QUICK);
            self.rests_until = now + took.map_or(0.0, |took| (took * REST).as_secs_f64());
            // What was laid out before now has not seen it.
            ctx.request_repaint();
        }
        match self.result.running_for() {
            Some(time) => SLOW.checked_sub(time).into_iter().for_each(|left| ctx.request_repaint_after(left)),
            None if !self.result.is_current() => {
                ctx.request_repaint_after(Duration::from_secs_f64(left.max(0.0)))
            }
            None => {}
        }
    }
}
