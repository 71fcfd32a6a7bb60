//! The end of a frame: the picture, and what waits for it.

use std::sync::Arc;

use super::Workbench;
use crate::{
    gpu::{Stop, slices::Past},
    scene::{Look, Moment, Problem},
    ui::painter::Wanted,
};

impl Workbench {
    /// Draws the picture and follows the clicked pixel, unless what there is still holds.
    pub(in crate::ui) fn end_frame(&mut self) {
        self.follow_compiler();
        self.follow_feedback();
        self.follow_view();
        self.view.selection.end_frame(&self.ctx);
        let is_playing = self.is_playing();
        let preview_ended = self.view.viewport.end_frame();
        if let Some(moment) = self.wanted_moment() {
            self.draw(moment, is_playing);
            // A trace may have waited for the picture.
            self.follow_view();
            self.follow_wanted();
            self.follow_pixel();
            self.examine(Moment { look: Look::default(), ..moment });
        }
        let (subject, chosen) = ((&self.scene, &self.plan), (self.view.tabs.draw, is_playing));
        let has_new_bytes = self.readback.update(&self.scheduler.picture, subject, &self.painter, chosen);
        // A picture that is under way asks for the next frame itself.
        if preview_ended
            || has_new_bytes
            || self.view.requests.has_panes()
            || (is_playing && !self.is_drawing())
        {
            self.ctx.request_repaint();
        }
        self.painter
            .becomes_slow_in()
            .into_iter()
            .chain(self.compiler.becomes_slow_in())
            .for_each(|left| self.ctx.request_repaint_after(left));
    }

    pub(super) fn is_playing(&self) -> bool {
        self.uses().time && self.view.clock.playing && !self.view.is_paused
    }

    pub(super) fn wanted_moment(&self) -> Option<Moment> {
        self.view.moment().filter(|_| !self.view.is_paused).map(|moment| self.uses().only(moment))
    }

    fn follow_feedback(&mut self) {
        let view = &mut self.view;
        view.feedback = self.plan.has_feedback().then(|| view.feedback.take().unwrap_or_default());
        let has_jumped = std::mem::take(&mut view.clock.has_jumped);
        if let Some((feedback, size)) = view.feedback.as_mut().zip(view.viewport.size()) {
            feedback.follow(&self.scene, &self.plan, size);
            if has_jumped {
                feedback.replay();
            }
        }
    }

    fn draw(&mut self, moment: Moment, is_playing: bool) {
        let step = self
            .view
            .viewport
            .step()
            .filter(|_| self.tracer.traced().is_some())
            .map(|step| (self.view.tabs.draw, step));
        let stop = step.zip(self.tracer.traced()).map(|((draw, step), traced)| {
            let (trace, (instance, slots)) =
                (&traced.trace, traced.trace.place(step.min(traced.trace.rows())));
            Stop { draw, instance, vertices: trace.assembly.listed(0..trace.assembly.completed_by(slots)) }
        });
        let done = self.view.draws_done().filter(|&done| done < self.plan.draws.len());
        let stop = stop.or(done.map(|draw| Stop { draw, instance: 0, vertices: Vec::new() }));
        let step = step.or(done.map(|draw| (draw, 0)));
        let replays = self.view.feedback.as_ref().map_or(0, |feedback| feedback.replays);
        let wanted = Wanted { revision: self.scene.revision(), moment, step, replays };
        let past = if self.view.is_replaying() { Past::Replayed } else { Past::Last };
        // The shaders before the last edit are worth drawing only while that is quick, and nothing else is to be done.
        let must_wait = self.compiler.is_waiting()
            && (self.compiler.is_running() || self.painter.is_slow() || self.plan.is_uncompiled());
        let order = (!must_wait).then_some((stop, past));
        let ended = self.painter.update(
            &self.scheduler.picture,
            (&self.scene, &self.plan),
            (wanted, is_playing),
            order,
        );
        // The next turn is due, or the pane has been laid out with a notice that no longer holds.
        if self.take_picture(ended) || (self.painter.is_drawing() && !self.scheduler.picture.is_busy()) {
            self.ctx.request_repaint();
        }
    }

    /// Takes in a picture that has ended. Says whether that has changed the problems.
    pub(super) fn take_picture(&mut self, ended: Option<(Wanted, Vec<Problem>)>) -> bool {
        let Some((wanted, problems)) = ended else { return false };
        if let Some(feedback) = &mut self.view.feedback {
            let shown = self.painter.shown.as_ref().filter(|_| !problems.iter().any(Problem::stops_picture));
            feedback.note_picture(shown.map(|shown| shown.moment), wanted.replays);
        }
        if wanted.revision != self.scene.revision() || problems == self.picture_problems {
            return false;
        }
        // A loop may end at one moment and not at another.
        let plan = Arc::make_mut(&mut self.plan);
        plan.problems.splice(..self.picture_problems.len(), problems.iter().cloned());
        self.picture_problems = problems;
        true
    }

    fn follow_pixel(&mut self) {
        self.was_clicked |= self.view.viewport.take_click();
        self.was_clicked &= self.view.viewport.pixel().is_some();
        let may_start = self.tracer.is_current() || self.was_clicked;
        let subject = (&self.scene, &self.plan);
        if self.tracer.pick(&self.scheduler, subject, &self.painter, self.view.viewport.pixel(), may_start) {
            let winner = self.tracer.picked().and_then(|picked| picked.draw);
            let is_answer = self.was_clicked && !self.tracer.is_picking();
            self.view.tabs.draw = winner
                .filter(|&draw| is_answer && draw < self.plan.draws.len())
                .unwrap_or(self.view.tabs.draw);
            self.was_clicked &= !is_answer;
            self.ctx.request_repaint();
        }
    }
}
