//! Keeps the findings up to date, and never works them out in the middle of a word.

use std::sync::Arc;

use egui::Context;

use super::{
    painter::Painter,
    scheduler::{Derived, Lane, Start, after_a_pause},
};
use crate::{
    driver::Driver,
    explain::{self, Backend, Finding},
    glsl::Severity,
    preset::Real,
    scene::{Moment, Plan, ProblemKind, Scene},
};

#[derive(Default)]
struct Explanation {
    findings: Vec<Finding>,
    is_blank: bool,
    has_looked: bool,
}

impl Explanation {
    fn without_a_look(scene: &Scene, plan: &Plan) -> Self {
        Self { findings: explain::unexplained(scene.preset(), plan), ..Self::default() }
    }

    fn of(driver: &mut Driver, scene: &Scene, moment: Moment) -> Self {
        let findings = explain::explain(scene, moment, driver);
        let is_blank = findings.first().is_some_and(|cause| {
            let picture = Backend::draw(driver, scene, &moment, None).picture;
            let is_clear = |(&level, clear): (&u8, Real)| (f64::from(level) - 255.0 * clear.0).abs() <= 1.0;
            let is_background = picture.rgba.iter().take(3).zip(scene.preset().clear.0).all(is_clear);
            // Where nothing is wrong, a draw may mean to fill the picture with one colour.
            picture.is_plain() && (cause.severity != Severity::Note || is_background)
        });
        Self { findings, is_blank: is_blank && !driver.has_failed(), has_looked: true }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    revision: u64,
    /// `None` for OpenGL's own complaints alone.
    moment: Option<Moment>,
    is_stopped: bool,
    /// Whether the explanation only stands in until a slow picture is whole.
    is_interim: bool,
}

#[derive(Default)]
pub struct Explainer {
    /// A teacher may want students to find the cause themselves. Then only OpenGL's own complaints are listed.
    pub switched_off: bool,
    /// In an exercise, nothing is found until the learner asks.
    pub is_withheld: bool,
    explanation: Derived<Key, Explanation>,
    /// How many explanations have come.
    pub answered: u64,
}

impl Explainer {
    /// The findings may be about the preset as it was a moment ago; [`Self::is_current`] says.
    pub fn findings(&self) -> &[Finding] {
        self.explanation.value().map_or(&[], |explanation| &explanation.findings)
    }

    pub fn is_blank(&self) -> bool {
        self.explanation.value().is_some_and(|explanation| explanation.is_blank)
    }

    /// Whether the findings come from a look at the picture, and not only from OpenGL's complaints.
    pub fn has_looked(&self) -> bool {
        self.explanation.value().is_some_and(|explanation| explanation.has_looked)
    }

    pub fn is_current(&self) -> bool {
        self.is_withheld
            || (self.explanation.is_current() && self.explanation.wanted().is_some_and(|key| !key.is_interim))
    }

    /// Nothing that was found so far is about what is now on show.
    pub fn forget(&mut self) {
        self.explanation.clear();
    }

    /// `moment` is `None` while nothing can be drawn.
    pub fn update(
        &mut self,
        ctx: &Context,
        lane: &Lane,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        painter: &Painter,
        (moment, is_playing): (Option<Moment>, bool),
    ) {
        if self.is_withheld {
            return self.forget();
        }
        let (revision, stopped) = (scene.revision(), painter.stopped());
        // A running clock is no change, nor is the mouse: the picture is explained as it was at the last edit.
        let before = self
            .explanation
            .wanted()
            .filter(|key| key.revision == revision && key.is_stopped == stopped.is_some());
        let kept = before.and_then(|key| key.moment).zip(moment);
        let kept =
            kept.filter(|(then, now)| then.size == now.size && (is_playing || then.seconds == now.seconds));
        let looked_at = kept.map(|(then, _)| then).or(stopped.map(|(_, moment)| moment)).or(moment);
        // The picture comes first, since both may have to share the same processors. A slow one must not keep the
        // compiler's errors back, though.
        let has_picture = painter.is_fresh() || stopped.is_some();
        let is_interim = !has_picture && painter.is_slow();
        let would_stop = plan.problems.iter().any(|problem| problem.kind == ProblemKind::DriverStopped);
        let looks = !(self.switched_off || is_interim || would_stop);
        let key =
            Key { revision, moment: looked_at.filter(|_| looks), is_stopped: stopped.is_some(), is_interim };
        let start =
            if moment.is_some() && (has_picture || is_interim) { after_a_pause(ctx) } else { Start::NotYet };
        let (scene, plan) = (Arc::clone(scene), Arc::clone(plan));
        let has_come = self.explanation.update(lane, key, start, move |driver, key| match key.moment {
            Some(moment) => Explanation::of(driver, &scene, moment),
            None => Explanation::without_a_look(&scene, &plan),
        });
        if has_come {
            self.answered += 1;
            ctx.request_repaint();
        }
    }
}
