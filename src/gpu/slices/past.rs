//! A picture together with the frames that lead up to it, where it has feedback.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Drawing, SliceResult};
use crate::{
    counts::grouped,
    gpu::{GlError, Renderer, Stop, frames::Frames},
    preset::limits,
    scene::{Moment, Plan, Scene},
};

/// Which picture is wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub moment: Moment,
    pub stop: Option<Stop>,
    pub past: Past,
    /// How long one slice should take.
    pub slice: Duration,
}

/// What a picture with feedback builds on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Past {
    /// The last picture, whichever that was. With none, it is frame 0.
    Last,
    /// Every frame before it, up to a limit. Those of this scene that have just been drawn are not drawn again.
    Continued,
    /// Every frame before it, drawn afresh.
    Replayed,
}

/// An order under way. It is good only for the scene and the plan that it was begun with.
pub struct Work {
    pub order: Order,
    /// The order's own, unless the frame that it was to follow is gone.
    pub moment: Moment,
    drawing: Option<Drawing>,
}

impl Renderer {
    pub fn begin(&mut self, order: Order, plan: &Plan) -> Work {
        if order.past == Past::Replayed {
            self.frames = Frames::default();
        }
        let lacks_last_frame = order.past == Past::Last && plan.has_feedback() && !self.has_frames();
        let moment = Moment { frame: if lacks_last_frame { 0 } else { order.moment.frame }, ..order.moment };
        Work { order, moment, drawing: None }
    }

    /// Whether the passes of some picture are there to be sampled.
    pub fn has_frames(&self) -> bool {
        self.frames.is_shown()
    }

    /// Draws at least one slice, and then more for as long as there is `time`.
    pub fn advance(
        &mut self,
        work: &mut Work,
        scene: &Scene,
        plan: &Plan,
        time: Duration,
    ) -> Result<SliceResult, GlError> {
        let start = Instant::now();
        loop {
            let mut drawing = match work.drawing.take() {
                Some(drawing) => drawing,
                None => self.next_frame(work, scene, plan)?,
            };
            let (frame, last) = (drawing.moment.frame, work.moment.frame);
            let leads_up = plan.has_feedback() && work.order.past != Past::Last;
            let share =
                |within: f32| if leads_up { (frame as f32 + within) / (last as f32 + 1.0) } else { within };
            self.frames.is_drawing = true;
            let result = self.advance_frame(&mut drawing, scene, plan, time.saturating_sub(start.elapsed()));
            self.frames.is_drawing = false;
            match result? {
                SliceResult::Partial(within) => {
                    work.drawing = Some(drawing);
                    return Ok(SliceResult::Partial(share(within)));
                }
                SliceResult::Whole(_) if frame < last && start.elapsed() < time => {}
                SliceResult::Whole(_) if frame < last => return Ok(SliceResult::Partial(share(1.0))),
                end => return Ok(end),
            }
        }
    }

    fn next_frame(&self, work: &Work, scene: &Scene, plan: &Plan) -> Result<Drawing, GlError> {
        let (moment, past, slice) = (work.moment, work.order.past, work.order.slice);
        let done = self.frames.number(scene, moment.size).filter(|&number| number <= moment.frame);
        let next = done.map_or(0, |number| number + 1);
        if past == Past::Last || !plan.has_feedback() || next >= moment.frame {
            return Ok(Drawing::new(moment, work.order.stop.clone(), slice));
        }
        if past == Past::Continued && moment.frame - next > limits::FEEDBACK_FRAMES {
            let (frames, most) = (grouped(moment.frame - next), grouped(limits::FEEDBACK_FRAMES));
            return Err(GlError::OverLimit(format!(
                "with feedback this picture takes the {frames} frames before it, and the limit is {most}"
            )));
        }
        Ok(Drawing::new(moment.at_frame(next), None, slice))
    }
}
