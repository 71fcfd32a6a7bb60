//! A picture that may be slow, drawn a slice at a time, out of sight until it is whole.
//!
//! A draw is cut into batches of instances or primitives, and a batch into bands of pixels. Each slice
//! is timed, and the next is sized to match. Every pixel still gets its fragments in the draw's order.

mod bands;
mod batches;
mod past;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use bands::Bands;
use batches::{Batch, Batches};
pub use past::{Order, Past, Work};

use super::{GlError, Renderer, Stop, counter::Counter, job::Job, probe::Purpose, state};
use crate::{
    preset::{Stage, State},
    scene::{DrawPlan, Look, Moment, Plan, Problem, Resources, Scene},
};

/// A picture of no more vertices than this, with plain shaders, is drawn in one go and never timed.
const FEW_VERTICES: u64 = 192;

/// If a batch that writes no more than this is slow, its vertices are, and bands would only run them again.
const FEW_FRAGMENTS: usize = 1024;

/// A longer fragment shader may be slow even with no loop.
const PLAIN_BYTES: usize = 8 << 10;

/// A picture that took no longer than this is trusted to be quick the next time.
const QUICK: Duration = Duration::from_millis(40);

pub enum SliceResult {
    /// The share that is done, from 0 to 1.
    Partial(f32),
    /// With the draws that the driver refused.
    Whole(Vec<Problem>),
    /// A loop had to be stopped, and the last picture stays.
    Stopped(Problem),
}

/// A picture under way. It is good only for the scene and the plan that it was begun with.
struct Drawing {
    moment: Moment,
    stop: Option<Stop>,
    /// How long a slice should take.
    slice: Duration,
    /// The time that has gone into it.
    spent: Duration,
    is_begun: bool,
    draw: usize,
    cuts: Option<Cuts>,
    fragments: HashMap<usize, usize>,
    refused: Vec<Problem>,
}

/// How far one draw has come.
struct Cuts {
    batches: Batches,
    current: Option<(Batch, Bands)>,
    /// The fragments that the draw had written before the current batch.
    written: usize,
    /// Whether the last batch was slow for its fragments, once there has been one.
    was_slow: Option<bool>,
}

/// What the time that a picture takes mostly depends on: its size, and each draw's program and counts.
#[derive(PartialEq)]
pub(super) struct Workload([u32; 2], Vec<(usize, u32, u32)>);

impl Drawing {
    fn new(moment: Moment, stop: Option<Stop>, slice: Duration) -> Self {
        let (fragments, refused) = Default::default();
        Self {
            moment,
            stop,
            slice,
            spent: Duration::ZERO,
            is_begun: false,
            draw: 0,
            cuts: None,
            fragments,
            refused,
        }
    }

    fn share(&self, draws: usize) -> f32 {
        let within = self.cuts.as_ref().map_or(0.0, |Cuts { batches, current, .. }| {
            batches.share(current.as_ref().map_or(1.0, |(_, bands)| bands.share()))
        });
        (self.draw as f32 + within) / draws as f32
    }
}

impl Renderer {
    /// Draws at least one slice, and then more for as long as there is `time`.
    fn advance_frame(
        &mut self,
        drawing: &mut Drawing,
        scene: &Scene,
        plan: &Plan,
        time: Duration,
    ) -> Result<SliceResult, GlError> {
        let (start, moment) = (Instant::now(), drawing.moment);
        let about = (scene, plan, &moment);
        let draws = drawing.stop.as_ref().map_or(plan.draws.len(), |stop| stop.draw + 1);
        let jobs = || (0..draws).filter_map(|index| Job::new(scene, plan, index, &moment));
        state::isolate(&self.gl);
        self.upload(scene)?;
        if !std::mem::replace(&mut drawing.is_begun, true) {
            let vertices: u64 = jobs().map(|job| job.call.total_vertices()).sum();
            let is_plain = |draw: &DrawPlan| draw.resources == Resources::default();
            let is_one_pass = plan.passes.len() == 1
                && !plan.has_feedback()
                && plan.draws.iter().all(is_plain)
                && (scene.preset().samples < 2 && !scene.preset().srgb && moment.look == Look::default());
            if is_one_pass && vertices <= FEW_VERTICES && !jobs().any(|job| self.may_be_slow(&job)) {
                return self
                    .draw_at_once(scene, jobs(), &moment, drawing.stop.as_ref())
                    .map(SliceResult::Whole);
            }
            self.frames.begin(&self.gl, about, &self.buffers)?;
        }
        let counts =
            |job: Job<'_>| (std::ptr::from_ref(job.build).addr(), job.call.count, job.call.instances);
        let load = Workload(moment.size, jobs().map(counts).collect());
        let was_quick = self.quick.take().is_some_and(|quick| quick == load);

        let mut stopped = None;
        while drawing.draw < draws {
            if drawing.cuts.is_none() {
                stopped = self.begin_draw(drawing, about)?;
            }
            match Job::new(scene, plan, drawing.draw, &moment)
                .filter(|job| !job.draw.state.rasterizer_discard)
            {
                _ if stopped.is_some() => {}
                Some(job) => stopped = self.draw_slice(drawing, &job, was_quick)?,
                None => drawing.draw += 1,
            }
            if stopped.is_some() || start.elapsed() >= time {
                break;
            }
        }
        state::isolate(&self.gl);
        drawing.spent += start.elapsed();
        if let Some(problem) = stopped {
            return Ok(SliceResult::Stopped(problem));
        }
        if drawing.draw < draws {
            return Ok(SliceResult::Partial(drawing.share(draws)));
        }
        self.frames.reach(&self.gl, plan, &self.buffers, usize::MAX)?;
        self.frames.finish(about, &mut self.target)?;
        self.fragments =
            drawing.fragments.drain().map(|(draw, sum)| (draw, Counter::known(&self.gl, sum))).collect();
        self.quick = (drawing.spent <= QUICK).then_some(load);
        Ok(SliceResult::Whole(std::mem::take(&mut drawing.refused)))
    }

    /// Does what cannot be cut into slices. Gives the problem if a loop had to be stopped.
    fn begin_draw(
        &mut self,
        drawing: &mut Drawing,
        about: (&Scene, &Plan, &Moment),
    ) -> Result<Option<Problem>, GlError> {
        let ((scene, plan, moment), index) = (about, drawing.draw);
        let planned = &plan.draws[index];
        if planned.runs() || planned.resources.prepares {
            self.frames.reach(&self.gl, plan, &self.buffers, index)?;
        }
        if planned.resources.prepares {
            self.clear_and_copy(about, index)?;
        }
        let problem = match Job::new(scene, plan, index, moment) {
            Some(job) if !planned.resources.recorded.is_empty() => self.record_feedback(&job)?,
            _ => Job::of_dispatch(scene, plan, index, moment).and_then(|job| self.compute(&job)),
        };
        drawing.refused.extend(problem.clone().filter(|problem| !problem.stops_picture()));
        Ok(problem.filter(Problem::stops_picture))
    }

    /// Whether a draw's shaders alone could make it slow.
    fn may_be_slow(&self, job: &Job<'_>) -> bool {
        self.linked(job.build).is_some_and(|linked| !linked.guarded.is_empty())
            || job.build.sources.emitter().is_some()
            || job.build.sources.get(Stage::Fragment).is_some_and(|text| text.len() > PLAIN_BYTES)
    }

    /// Gives the problem if a loop had to be stopped.
    fn draw_slice(
        &mut self,
        drawing: &mut Drawing,
        job: &Job<'_>,
        was_quick: bool,
    ) -> Result<Option<Problem>, GlError> {
        let start = Instant::now();
        let stop = drawing.stop.as_ref().filter(|stop| stop.draw == job.index);
        let cuts = drawing.cuts.get_or_insert_with(|| Cuts {
            batches: Batches::new(job, stop, was_quick),
            current: None,
            written: 0,
            was_slow: None,
        });
        let fragments = drawing.fragments.entry(job.index).or_default();
        if cuts.current.is_none()
            && let Some(batch) = cuts.batches.next(job)
        {
            if let Some(problem) = self.watch_vertices(job, batch.part()) {
                return Ok(Some(problem));
            }
            let samples = match cuts.was_slow {
                Some(true) if batch.is_least => Bands::MANY_SAMPLES,
                _ if !self.may_be_slow(job) => 0,
                None if !was_quick => Bands::MANY_SAMPLES,
                // Nothing is known of a fragment shader that has not run, and the clock can change any.
                _ if *fragments == 0
                    && (!was_quick || batch.part().vertices(job.call) as u64 <= FEW_VERTICES) =>
                {
                    2
                }
                _ => 0,
            };
            cuts.current = Some((batch, Bands::new(job.size, samples, drawing.slice)));
        }
        if let Some((batch, bands)) = &mut cuts.current {
            let (part, region) = (batch.part(), bands.next());
            let copy = part
                .is_renumbered(job)
                .then(|| self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Draw));
            self.frames.resume(job.planned, job.draw.layer, |_, _| {})?;
            state::apply(&self.gl, &job.draw.state);
            state::place(&self.gl, &job.draw.state, job.size, region);
            let (counter, refusal) =
                self.counting(job, |renderer| renderer.run(job, part, copy.flatten().as_deref()));
            // This waits for the slice.
            *fragments += counter.result().div_ceil(self.frames.samples(job.planned.pass));
            drawing.refused.extend(refusal.filter(|new| !drawing.refused.contains(new)));
            if let Some(problem) = self.watch_fragments(job, part, region) {
                return Ok(Some(problem));
            }
            state::apply(&self.gl, &State::default());
            bands.took(region, start.elapsed());
            if let Some((_, bands)) = cuts.current.take_if(|(_, bands)| bands.are_done()) {
                cuts.batches.took(bands.spent, drawing.slice);
                let written = *fragments - std::mem::replace(&mut cuts.written, *fragments);
                cuts.was_slow = Some(bands.spent > 2 * drawing.slice && written > FEW_FRAGMENTS);
            }
        }
        if cuts.current.is_none() && cuts.batches.are_done() {
            (drawing.draw, drawing.cuts) = (drawing.draw + 1, None);
        }
        Ok(None)
    }
}
