//! The end of a frame: the picture, and what waits for it.

use egui::Context;

use super::Workbench;
use crate::{
    gpu::Stop,
    scene::{Moment, ProblemKind},
};

impl Workbench {
    /// Draws the picture and follows the clicked pixel, unless what there is still holds.
    pub(in crate::ui) fn end_frame(&mut self, ctx: &Context) {
        self.catch_up(ctx);
        self.view.fed_back = self.plan.has_feedback().then(|| self.view.fed_back.flatten());
        self.follow_view(ctx);
        self.view.selection.end_frame(ctx);
        let uses = self.uses();
        let is_playing = uses.time && self.view.clock.playing && !self.view.held;
        let was_previewing = std::mem::take(&mut self.view.is_previewing);
        let preview_ended = self.view.preview.take_if(|_| !was_previewing).is_some();
        if preview_ended || !self.view.to_reveal.is_empty() || is_playing {
            ctx.request_repaint();
        }
        if let Some(moment) = self.view.moment().filter(|_| !self.view.held).map(|moment| uses.only(moment)) {
            self.draw(ctx, moment, is_playing);
            // A trace may have waited for the picture.
            self.follow_view(ctx);
            self.follow_pixel(ctx);
            self.explainer
                .notice_moment(Moment { target: None, ..self.plan.with_short_past(moment) }, is_playing);
            self.explainer.refresh(ctx, self.renderer.get_mut(), &self.scene, &self.plan, &self.pacing);
            self.examine(ctx, moment);
            self.view.was_explained |= self.explainer.is_current();
        }
        self.renderer.get_mut().unbind();
    }

    fn draw(&mut self, ctx: &Context, moment: Moment, is_playing: bool) {
        let step = self.view.step.filter(|_| self.trace().is_some()).map(|step| (self.view.draw, step));
        if self.pacing.must_begin((moment, step), is_playing) {
            let stop = step.zip(self.trace()).map(|((draw, step), trace)| {
                let (instance, slots) = trace.place(step.min(trace.rows()));
                Stop {
                    draw,
                    instance,
                    vertices: trace.assembly.listed(0..trace.assembly.completed_by(slots)),
                }
            });
            self.pacing.begin((moment, step), stop);
        }
        let Some(problems) = self.pacing.advance(ctx, self.renderer.get_mut(), &self.scene, &self.plan)
        else {
            return;
        };
        self.picked = None;
        self.view.fed_back = self.view.fed_back.map(|_| self.pacing.shown);
        // A loop may end at one moment and not at another.
        self.plan.problems.retain(|old| old.kind != ProblemKind::EndlessLoop || problems.contains(old));
        for problem in problems {
            if !self.plan.problems.contains(&problem) {
                if problem.kind == ProblemKind::EndlessLoop {
                    self.explainer.notice_change();
                }
                self.plan.problems.insert(0, problem);
                ctx.request_repaint();
            }
        }
    }

    fn follow_pixel(&mut self, ctx: &Context) {
        self.was_clicked = self.view.pixel.is_some() && (self.was_clicked || self.view.just_picked);
        let is_ready = self.pacing.is_fresh && (self.tracer.is_current || self.was_clicked);
        let pixel = self.view.pixel.filter(|&pixel| is_ready && self.picked != Some(pixel));
        if let Some((pixel, moment)) = pixel.zip(self.pacing.shown)
            && !self.tracer.rehearse_pick(ctx, &self.scene, &self.plan, moment)
        {
            self.tracer.pick(ctx, self.renderer.get_mut(), &self.scene, &self.plan, moment, pixel);
            self.picked = Some(pixel);
        }
        if let Some(winner) = self.tracer.take_winner() {
            self.view.draw = winner.filter(|_| self.was_clicked).unwrap_or(self.view.draw);
            self.was_clicked = false;
            ctx.request_repaint();
        }
    }
}
