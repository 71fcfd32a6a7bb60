//! The end of a frame: the picture, and what waits for it.

use std::time::{Duration, Instant};

use egui::Context;

use super::Workbench;
use crate::{
    gpu::Stop,
    scene::{Moment, ProblemKind},
};

const REPLAY_TIME: Duration = Duration::from_millis(20);

impl Workbench {
    /// Draws the picture and follows the clicked pixel, unless what there is still holds.
    pub(in crate::ui) fn end_frame(&mut self, ctx: &Context) {
        self.catch_up(ctx);
        self.follow_feedback();
        self.follow_view(ctx);
        self.view.selection.end_frame(ctx);
        let uses = self.uses();
        let is_playing = uses.time && self.view.clock.playing && !self.view.held;
        let was_previewing = std::mem::take(&mut self.view.is_previewing);
        let preview_ended = self.view.preview.take_if(|_| !was_previewing).is_some();
        if preview_ended || !self.view.to_reveal.is_empty() || is_playing {
            ctx.request_repaint();
        }
        self.replay(ctx);
        if let Some(moment) = self.wanted_moment() {
            self.draw(ctx, moment, is_playing);
            // A trace may have waited for the picture.
            self.follow_view(ctx);
            self.follow_pixel(ctx);
            self.explainer
                .notice_moment(Moment { target: None, ..self.plan.with_short_past(moment) }, is_playing);
            self.explainer.refresh(ctx, self.renderer.get_mut(), &self.scene, &self.plan, &self.pacing);
            self.examine(ctx, moment);
        }
        self.renderer.get_mut().unbind();
    }

    fn wanted_moment(&self) -> Option<Moment> {
        self.view.moment().filter(|_| !self.view.held).map(|moment| self.uses().only(moment))
    }

    fn follow_feedback(&mut self) {
        let view = &mut self.view;
        view.feedback = self.plan.has_feedback().then(|| view.feedback.take().unwrap_or_default());
        let has_jumped = std::mem::take(&mut view.clock.has_jumped);
        if let Some((feedback, size)) = view.feedback.as_mut().zip(view.picture_size) {
            feedback.follow(&self.scene, &self.plan, size);
            if has_jumped {
                feedback.replay();
                self.pacing.notice_edit();
            }
        }
    }

    /// Draws as many of the frames before a jump of the clock as fit into this frame of the window.
    fn replay(&mut self, ctx: &Context) {
        let start = Instant::now();
        while self.view.is_replaying()
            && start.elapsed() < REPLAY_TIME
            && let Some(moment) = self.wanted_moment()
        {
            ctx.request_repaint();
            self.draw(ctx, moment, false);
            if self.pacing.is_drawing() {
                break;
            }
        }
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
        if let Some(feedback) = &mut self.view.feedback {
            feedback.note_picture(
                self.pacing.shown.filter(|shown| self.pacing.is_fresh && self.pacing.was_begun(*shown)),
                self.view.clock.seconds,
            );
        }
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
