//! How a preset or a step is first looked at: as it asks to be, or else as fits it.

use super::Workbench;
use crate::{
    course::steps::{self, Spot},
    preset::{FieldPath, LayoutKind, StoredView, Uniform},
    trace::Focus,
    ui::panels::{Overlays, Pane},
};

impl Workbench {
    /// Has the layout change only where a preset or a step names one.
    pub fn set_keeps_layout(&mut self, keeps: bool) {
        self.view.keeps_layout = keeps;
    }

    /// Goes to the layout that the user chose, with what the step points at in front if it is there.
    pub(in crate::ui) fn choose_layout(&mut self, layout: LayoutKind) {
        self.view.switch_layout(layout);
        self.guide.pointed_pane().into_iter().for_each(|pane| self.view.requests.raise(pane));
    }

    /// `None` where that depends on shaders that have not been compiled.
    pub(super) fn fitting_layout(&self) -> Option<LayoutKind> {
        let preset = &self.draft;
        let is_compiled =
            !self.plan.is_uncompiled() && !self.plan.draws.iter().any(|draw| draw.program.is_broken());
        match () {
            () if preset.recorded => Some(LayoutKind::Calls),
            () if matches!(self.guide.spot, Some(Spot::Bytes { .. })) => Some(LayoutKind::Data),
            () if preset.buffers.iter().any(|buffer| buffer.data.geometry().is_some()) => {
                Some(LayoutKind::Scene)
            }
            () if self.uses().camera || !preset.cameras.is_empty() => Some(LayoutKind::Scene),
            () if preset.canvas_draw().is_some() => Some(LayoutKind::Shader),
            () => is_compiled.then_some(LayoutKind::Data),
        }
    }

    /// Where the fragment shader is the subject, nothing is drawn over its picture.
    pub(super) fn fitting_overlays(&self) -> Overlays {
        match self.draft.canvas_draw().is_some() || self.view.layout == LayoutKind::Shader {
            true => Overlays::default(),
            false => Overlays::suiting(&self.draft, &self.plan),
        }
    }

    /// What the preset or the open step asks for.
    pub(super) fn stored_view(&self) -> StoredView {
        steps::view(self.document.preset(), self.step())
    }

    pub(super) fn suit_layout(&mut self) {
        let stored = self.stored_view().layout;
        let fitting = self.fitting_layout().filter(|_| !self.view.keeps_layout && self.view.run.is_none());
        self.view.switch_layout(stored.or(fitting).unwrap_or(self.view.layout));
    }

    /// Chooses the overlays and the panes that a document opens with, which depend on what its shaders take.
    pub(super) fn suit_view(&mut self) {
        let before = self.view.layout;
        self.suit_layout();
        self.view.viewport.set_overlays(self.fitting_overlays());
        // Shaders that were slow to compile change the layout late.
        if self.view.layout != before {
            self.show_spot();
        }
        // A lesson opens on what it is about.
        let lesson =
            self.draft.draws.first().filter(|_| self.document.path().is_none() && !self.draft.recorded);
        let has_values = lesson
            .is_some_and(|draw| draw.uniforms.values().any(|source| matches!(source, Uniform::Value(_))));
        // In an exercise, Problems has nothing to say until it is asked.
        let has_uniforms = self.plan.draws.iter().any(|draw| !draw.program.uniforms().is_empty());
        let shows_uniforms = match self.view.layout {
            LayoutKind::Scene => has_values && self.draft.exercise.is_some(),
            LayoutKind::Shader => has_uniforms,
            _ => has_values || (has_uniforms && self.draft.exercise.is_some()),
        };
        let notes = self.has_notes().then_some(Pane::Lesson);
        let report = if shows_uniforms { Pane::Uniforms } else { Pane::Problems };
        // Of those that share a place, the first wins.
        for pane in notes.into_iter().chain([report, Pane::Lesson]) {
            self.view.requests.suggest(pane);
        }
        if self.view.layout == LayoutKind::Scene {
            [Pane::Matrices, Pane::Spaces].into_iter().for_each(|pane| self.view.requests.suggest(pane));
        }
    }

    /// Takes a stored view, and shows the open step's notes and what it points at.
    pub(super) fn restore_view(&mut self, stored: StoredView) {
        let has_notes = self.has_notes();
        let step = self.draft.steps.get(self.step().wrapping_sub(1));
        let view = &mut self.view;
        view.guests.clear();
        view.switch_layout(stored.layout.unwrap_or(view.layout));
        view.spaces.restore(&stored);
        view.tabs.draw = stored.draw.map_or(view.tabs.draw, |draw| draw as usize);
        view.keep_within(&self.draft);
        view.calls.row = None;
        if let Some(point) = stored.pixel {
            view.viewport.pick_point(point.map(|at| at.0));
        }
        if stored.space.is_some() {
            view.requests.raise(Pane::Spaces);
        }
        if step.is_some_and(|step| !step.expect.is_empty()) {
            view.requests.raise(Pane::Problems);
        }
        // A teacher may have closed the notes on purpose.
        match (has_notes, view.projection.is_presenting) {
            (true, false) => view.requests.reveal(Pane::Lesson),
            (true, true) => view.requests.raise(Pane::Lesson),
            (false, _) => {}
        }
        self.wanted_focus = stored.vertex.map(|vertex| Focus { vertices: vec![vertex], ..Focus::default() });
        self.wanted_call = stored.call;
        self.show_spot();
    }

    /// Selects the stored vertex and call, once there is what they are part of.
    pub(super) fn follow_wanted(&mut self) {
        if self.compiler.is_waiting() {
            return;
        }
        if let Some(call) = self.wanted_call.take().filter(|_| self.view.layout == LayoutKind::Calls) {
            self.follow_calls();
            let row = (call as usize).checked_sub(1).filter(|&row| row < self.view.calls.all.rows.len());
            self.view.choose_call(row);
            self.ctx.request_repaint();
        } else if self.tracer.traced().is_some()
            && let Some(focus) = self.wanted_focus.take()
        {
            let attributes =
                self.draft.draws.get(self.view.tabs.draw).map_or(0, |draw| draw.attributes.len());
            let bytes =
                |buffer: usize| self.scene.buffers().get(buffer).map_or(0, |numbers| numbers.bytes().len());
            let is_there = focus != Focus::default()
                && focus.attribute.is_none_or(|row| row < attributes)
                && focus.byte.is_none_or(|(buffer, byte)| byte < bytes(buffer));
            self.view.selection.pinned = is_there.then(|| self.still_there(focus)).flatten();
            self.ctx.request_repaint();
        }
    }

    /// Brings what the step points at into sight. The keyboard stays where it is.
    pub(super) fn show_spot(&mut self) {
        match self.guide.spot.clone() {
            Some(Spot::Field(at)) => self.view.show(at, None),
            Some(Spot::Line { at, line }) => self.view.show(at, Some(line)),
            Some(Spot::Bytes { buffer, .. }) => {
                let mut draws = [self.view.tabs.draw].into_iter().chain(0..self.draft.draws.len());
                let reads = |&draw: &usize| {
                    self.draft.draws.get(draw).is_some_and(|draw| self.draft.reads(draw, buffer))
                };
                self.view.tabs.draw = draws.find(reads).unwrap_or(self.view.tabs.draw);
                self.view.show(FieldPath::buffer(buffer), None);
                self.view.requests.reveal(Pane::Memory);
            }
            None => {}
        }
    }
}
