//! Taking an edit over: into the history, and on to the scene and the plan.

use std::{sync::Arc, time::Instant};

use egui::{Context, Id, Key};

use super::Workbench;
use crate::{
    scene::{Plan, uniforms},
    ui::{desk::Overlays, widgets},
};

/// Typing or scrolling that pauses for longer than this starts a new undo step.
const PAUSE_SECONDS: f64 = 1.0;

/// Edits that belong to one gesture are one undo step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Drag { pressed_at: f64 },
    Typing(Id),
    Scrolling,
}

impl Workbench {
    pub(super) fn commit(&mut self, ctx: &Context) {
        let Some(next) = self.absorb_draft() else {
            widgets::forget_typing(ctx);
            return ctx.request_repaint();
        };
        let (gesture, now) = (current_gesture(ctx), ctx.input(|input| input.time));
        let continues = self.gesture.is_some_and(|(last, then)| {
            Some(last) == gesture && (matches!(last, Gesture::Drag { .. }) || now - then < PAUSE_SECONDS)
        });
        self.gesture = gesture.map(|gesture| (gesture, now));
        match continues {
            true => self.document.amend(next),
            false => self.document.edit(next),
        }
        self.follow_edit(matches!(gesture, Some(Gesture::Typing(_))).then_some(now));
        // Panels that were laid out before the edit still show the old state.
        ctx.request_repaint();
    }

    fn follow_edit(&mut self, typed_at: Option<f64>) {
        let before = self.plan.clone();
        self.follow_document(typed_at);
        if !before.is_uncompiled()
            && self.list_conventional_uniforms(&before)
            && let Some(next) = self.absorb_draft()
        {
            self.document.amend(next);
            self.follow_document(typed_at);
        }
        self.is_edit_waiting = self.pacing.is_waiting();
    }

    /// Compiles what was held or put off, once its time has come.
    pub(super) fn catch_up(&mut self, ctx: &Context) {
        let elsewhere =
            self.view.moment().and_then(|now| self.pacing.compile_elsewhere(ctx, &self.scene, now));
        let is_released = self.was_held && !self.view.held;
        if elsewhere.is_none() && !is_released && !self.pacing.is_pause_over(ctx) {
            return;
        }
        let suited = self.plan.is_uncompiled().then(|| Overlays::suiting(&self.draft, &self.plan));
        if elsewhere.is_some() {
            self.tracer.notice_slow_programs();
        }
        self.compiled_elsewhere = elsewhere.unwrap_or_default();
        match self.is_edit_waiting {
            true => self.follow_edit(None),
            false => self.follow_draft(None),
        }
        if suited == Some(self.view.overlays) {
            self.view.overlays = Overlays::suiting(&self.draft, &self.plan);
        }
        ctx.request_repaint();
    }

    pub(super) fn follow_document(&mut self, typed_at: Option<f64>) {
        self.is_edit_waiting = false;
        self.follow_page();
        // First, in case the driver does not come back from the new shaders.
        self.keep_work();
        self.follow_draft(typed_at);
    }

    pub(super) fn follow_draft(&mut self, typed_at: Option<f64>) {
        self.scene.update(&self.draft);
        self.replan(typed_at);
        self.is_edit_waiting &= self.pacing.is_waiting();
        self.view.keep_within(&self.draft);
        self.tracer.notice_edit(&self.scene, &self.plan, self.view.draw);
        self.explainer.notice_change();
        self.pacing.notice_edit();
    }

    fn replan(&mut self, typed_at: Option<f64>) {
        let renderer = self.renderer.get_mut();
        let must_compile = renderer.must_compile(&self.scene);
        let may_wait = must_compile && self.plan.draws.len() == self.draft.draws.len();
        let elsewhere = std::mem::take(&mut self.compiled_elsewhere);
        self.was_held = self.view.held;
        if self.view.held || self.pacing.put_off_compile(&self.scene, typed_at.filter(|_| may_wait)) {
            self.plan = renderer.plan_without_compiling(&self.scene);
            return;
        }
        let start = Instant::now();
        let before = std::mem::replace(&mut self.plan, renderer.plan(&self.scene));
        // A shader with an error fails quickly, however slow it is once mended.
        let programs = |plan: &Plan| {
            plan.draws.iter().map(|draw| draw.program.working.as_ref().map(Arc::as_ptr)).collect::<Vec<_>>()
        };
        if must_compile && programs(&before) != programs(&self.plan) {
            self.pacing.notice_compile(elsewhere + start.elapsed());
        }
    }

    /// Gives a name such as `u_time` its usual source when an edit first puts it to use.
    fn list_conventional_uniforms(&mut self, before: &Plan) -> bool {
        let mut listed = false;
        let same_draws = before.draws.len() == self.plan.draws.len();
        for ((draw, now), before) in self.draft.draws.iter_mut().zip(&self.plan.draws).zip(&before.draws) {
            let was_active = |name: &str| {
                before.program.interface().is_some_and(|old| old.uniforms.iter().any(|u| u.name == name))
            };
            for uniform in now
                .program
                .interface()
                .filter(|_| same_draws)
                .iter()
                .flat_map(|interface| &interface.uniforms)
            {
                let is_set = uniforms::entry(draw, uniform).is_some()
                    || uniforms::automatic(&uniform.name).is_some()
                    || uniform.initial.iter().any(|&number| number != 0.0);
                if let Some(source) =
                    uniforms::conventional(uniform).filter(|_| !is_set && !was_active(&uniform.name))
                {
                    draw.uniforms.insert(uniform.name.clone(), source);
                    listed = true;
                }
            }
        }
        listed
    }
}

fn current_gesture(ctx: &Context) -> Option<Gesture> {
    let focused = ctx.memory(|memory| memory.focused());
    ctx.input(|input| match input.pointer.press_start_time() {
        Some(pressed_at) => Some(Gesture::Drag { pressed_at }),
        None if input.pointer.any_released() || input.key_pressed(Key::Enter) => None,
        None if input.is_scrolling() || input.zoom_delta() != 1.0 => Some(Gesture::Scrolling),
        None => focused.map(Gesture::Typing),
    })
}
