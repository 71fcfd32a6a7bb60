//! Taking an edit over: into the history, and on to the scene and the plan.

use std::sync::Arc;

use egui::{Context, Id, Key};

use super::Workbench;
use crate::{
    scene::{Plan, uniforms},
    ui::{editor, widgets},
};

/// Typing or scrolling that pauses for longer than this is undone apart from what came before.
const PAUSE_SECONDS: f64 = 1.0;

/// Edits that belong to one gesture are undone together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Drag { pressed_at: f64 },
    Typing(Id),
    Scrolling,
}

impl Workbench {
    pub(super) fn commit(&mut self) {
        let Some(next) = self.absorb_draft() else {
            widgets::forget_typing(&self.ctx);
            return self.ctx.request_repaint();
        };
        let (gesture, now) = (current_gesture(&self.ctx), self.ctx.input(|input| input.time));
        let continues = self.gesture.is_some_and(|(last, then)| {
            Some(last) == gesture
                && match last {
                    Gesture::Drag { .. } => true,
                    Gesture::Typing(_) if editor::starts_undo(&self.ctx) => false,
                    _ => now - then < PAUSE_SECONDS,
                }
        });
        self.gesture = gesture.map(|gesture| (gesture, now));
        match continues {
            true => self.document.amend(next),
            false => self.document.edit(next),
        }
        self.follow_edit();
        // Panels that were laid out before the edit still show the old state.
        self.ctx.request_repaint();
    }

    fn follow_edit(&mut self) {
        let before = Arc::clone(&self.plan);
        self.follow_document();
        self.complete_edit(&before);
    }

    /// What an edit's shaders use is known only once they are compiled.
    fn complete_edit(&mut self, before: &Plan) {
        if !before.is_uncompiled()
            && self.list_conventional_uniforms(before)
            && let Some(next) = self.absorb_draft()
        {
            self.document.amend(next);
            self.follow_document();
        }
        self.is_edit_waiting = self.compiler.is_waiting();
    }

    /// Makes the plan anew once the shaders that it waited for have been compiled.
    pub(super) fn follow_compiler(&mut self) {
        if self.ask_compiler() {
            self.take_programs();
        }
    }

    pub(super) fn take_programs(&mut self) {
        let before = Arc::clone(&self.plan);
        self.follow_draft();
        if self.is_edit_waiting {
            self.complete_edit(&before);
        }
        if std::mem::take(&mut self.is_opening) {
            self.suit_view();
        }
        self.ctx.request_repaint();
    }

    fn ask_compiler(&mut self) -> bool {
        let is_typed = matches!(self.gesture, Some((Gesture::Typing(_), _)));
        self.compiler.update(&self.scheduler.picture, self.view.is_paused, is_typed, self.painter.is_slow())
    }

    pub(super) fn follow_document(&mut self) {
        self.is_edit_waiting = false;
        self.follow_page();
        self.keep_work();
        self.follow_draft();
    }

    /// The scene gets a new revision, and with that all that is derived from it is out of date.
    pub(super) fn follow_draft(&mut self) {
        Arc::make_mut(&mut self.scene).update(&self.draft);
        self.scheduler.notice_edit(self.compiler.follow(&self.scene));
        self.ask_compiler();
        (self.plan, self.picture_problems) = (Arc::new(self.compiler.plan(&self.scene)), Vec::new());
        self.view.keep_within(&self.draft);
        self.painter.follow(&self.scene);
        self.follow_findings();
    }

    /// Gives a name such as `u_time` its usual source when an edit first puts it to use.
    fn list_conventional_uniforms(&mut self, before: &Plan) -> bool {
        let mut listed = false;
        let same_draws = before.draws.len() == self.plan.draws.len();
        for ((draw, now), before) in self.draft.draws.iter_mut().zip(&self.plan.draws).zip(&before.draws) {
            let was_active = |name: &str| before.program.uniforms().iter().any(|old| old.name == name);
            for uniform in now.program.uniforms().iter().filter(|_| same_draws) {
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
