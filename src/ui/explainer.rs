//! Keeps the findings up to date, away from the window's thread and never in the middle of a word.

use std::time::Duration;

use egui::Context;

use super::pacing::{
    Pacing,
    worker::{Errand, Loss, Worker},
};
use crate::{
    explain::{self, Finding, Lab},
    glsl::Severity,
    gpu::{self, Renderer},
    preset::Real,
    scene::{Moment, Plan, Scene},
};

/// How long nothing must change before explaining or judging starts.
pub fn pause_seconds(ctx: &Context) -> f64 {
    if ctx.egui_wants_keyboard_input() { 0.6 } else { 0.1 }
}

struct Explanation {
    findings: Vec<Finding>,
    is_blank: bool,
    has_looked: bool,
}

impl Explanation {
    fn without_a_look(scene: &Scene, plan: &Plan) -> Self {
        Self { findings: explain::unexplained(scene.preset(), plan), is_blank: false, has_looked: false }
    }

    fn of(renderer: &mut Renderer, scene: &Scene, moment: Moment) -> Self {
        let findings = explain::explain(scene, moment, renderer);
        let is_blank = findings.first().is_some_and(|cause| {
            let picture = Lab::draw(renderer, scene, &moment, None).picture;
            let is_clear = |(&own, clear): (&u8, Real)| (f64::from(own) - 255.0 * clear.0).abs() <= 1.0;
            let is_background = picture.rgba.iter().take(3).zip(scene.preset().clear.0).all(is_clear);
            // Where nothing is wrong, a draw may mean to fill the picture with one colour.
            picture.is_plain() && (cause.severity != Severity::Note || is_background)
        });
        // This comes once after each run of edits, when the window is at rest.
        gpu::release_freed_memory();
        Self { findings, is_blank, has_looked: true }
    }
}

#[derive(Default)]
pub struct Explainer {
    /// They may be about the preset as it was a moment ago; `is_current` says.
    pub findings: Vec<Finding>,
    pub is_blank: bool,
    /// Whether the findings come from a look at the picture, and not only from OpenGL's complaints.
    pub has_looked: bool,
    /// A teacher may want students to find the cause themselves. Then only OpenGL's own complaints are listed.
    pub switched_off: bool,
    /// In an exercise, nothing is found until the learner asks.
    is_withheld: bool,
    errand: Option<Errand<Explanation>>,
    worker: Worker,
    /// Where no second context can be had, the window's own has to do.
    inline: Option<Box<Renderer>>,
    /// Changes are numbered: the latest, and the last that was answered.
    latest: u64,
    pub answered: u64,
    /// When to send the latest; `None` until a frame has seen it.
    due: Option<f64>,
    moment: Option<Moment>,
}

impl Explainer {
    pub fn is_current(&self) -> bool {
        self.answered == self.latest
    }

    pub fn notice_change(&mut self) {
        (self.latest, self.due, self.errand) = (self.latest + 1, None, None);
    }

    /// Nothing that was found so far is about the new document.
    pub fn forget(&mut self) {
        self.notice_change();
        (self.findings, self.is_blank, self.has_looked) = (Vec::new(), false, false);
        self.answered = self.latest - 1;
    }

    pub fn withhold(&mut self, is_withheld: bool) {
        if std::mem::replace(&mut self.is_withheld, is_withheld) != is_withheld {
            self.forget();
        }
    }

    pub fn is_withheld(&self) -> bool {
        self.is_withheld
    }

    /// A running clock is no change: the picture is explained as it was at the last edit.
    pub fn notice_moment(&mut self, moment: Moment, is_playing: bool) {
        if self.moment.replace(moment).is_some_and(|before| {
            before.size != moment.size || (before.seconds != moment.seconds && !is_playing)
        }) {
            self.notice_change();
        }
    }

    pub fn refresh(
        &mut self,
        ctx: &Context,
        renderer: &Renderer,
        scene: &Scene,
        plan: &Plan,
        pacing: &Pacing,
    ) {
        if let Some(explanation) = self.worker.receive(&mut self.errand) {
            self.accept(ctx, explanation);
        }
        if self.is_withheld {
            self.answered = self.latest;
        }
        let now = ctx.input(|input| input.time);
        let due = *self.due.get_or_insert(now + pause_seconds(ctx));
        if self.is_current() || self.errand.is_some() || pacing.is_waiting() {
            return;
        }
        if now < due {
            return ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
        // The picture comes first, since both may have to share the same processors. A slow one must
        // not keep the compiler's errors back, though.
        if pacing.is_slow() {
            self.show(Explanation::without_a_look(scene, plan));
        }
        let stopped_at = pacing.stopped.as_ref().map(|(_, moment)| *moment);
        let Some(moment) = stopped_at.or(self.moment.filter(|_| pacing.is_fresh)) else { return };
        // If the thread died on this preset, the window would too.
        self.switched_off |= self.worker.loss == Some(Loss::Panicked);
        if !self.switched_off {
            self.errand =
                self.worker.send(ctx, scene.preset(), move |own, scene| Explanation::of(own, scene, moment));
            if self.errand.is_some() {
                return;
            }
            self.inline = self.inline.take().or_else(|| renderer.sibling().ok().map(Box::new));
        }
        let explanation = match self.inline.as_mut().filter(|_| !self.switched_off && !pacing.is_slow()) {
            Some(own) => Explanation::of(own, scene, moment),
            None => Explanation::without_a_look(scene, plan),
        };
        self.accept(ctx, explanation);
    }

    fn accept(&mut self, ctx: &Context, explanation: Explanation) {
        self.show(explanation);
        self.answered = self.latest;
        ctx.request_repaint();
    }

    fn show(&mut self, Explanation { findings, is_blank, has_looked }: Explanation) {
        (self.findings, self.is_blank, self.has_looked) = (findings, is_blank, has_looked);
    }
}
