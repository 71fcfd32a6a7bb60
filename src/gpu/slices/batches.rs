//! Cuts a draw into runs of instances or of primitives that each take about a slice of time.

use std::{cell::OnceCell, time::Duration};

use super::FEW_VERTICES;
use crate::{
    gpu::{
        Stop,
        job::{Job, Part},
    },
    vertex::Assembly,
};

/// Vertices that are out of sight say nothing of the next ones, so batches grow only this far.
const MOST_VERTICES: u64 = 1 << 16;

pub struct Batch {
    instance: u32,
    extent: Extent,
    /// Whether the batch is as small as batches get, so that only bands can make its slices shorter.
    pub is_least: bool,
}

enum Extent {
    Whole,
    Instances(u32),
    Primitives { first: u32, vertices: Vec<u32> },
}

impl Batch {
    pub fn part(&self) -> Part<'_> {
        match &self.extent {
            Extent::Whole => Part::Whole,
            Extent::Instances(count) => Part::Instances { first: self.instance, count: *count },
            Extent::Primitives { first, vertices } => {
                Part::Listed { vertices, instance: self.instance, primitive: *first }
            }
        }
    }
}

/// A place in a draw: an instance, and a primitive of it.
type Place = (u32, usize);

pub struct Batches {
    next: Place,
    end: Place,
    /// How many vertices to draw next, and how many the last batch had.
    vertices: u64,
    last: u64,
    /// The fewest that a batch is given.
    least: u64,
    /// Where the last batch began.
    previous: Place,
    assembly: OnceCell<Assembly>,
}

impl Batches {
    pub fn new(job: &Job<'_>, stop: Option<&Stop>, was_quick: bool) -> Self {
        let instances = if job.call.count == 0 { 0 } else { job.call.instances };
        let end = match stop.filter(|stop| stop.instance < instances) {
            Some(stop) => (stop.instance, stop.vertices.len() / job.draw.mode.arity()),
            None => (instances, 0),
        };
        // One instance may be a triangle that covers the picture, and one primitive may be made into thousands.
        let few =
            if job.build.sources.emitter().is_some() { job.draw.mode.arity() as u64 } else { FEW_VERTICES };
        let least = few.min(job.call.count.into());
        let vertices = if was_quick { u64::from(job.call.count) * u64::from(instances) } else { least };
        Self { next: (0, 0), end, vertices, last: 0, least, previous: (0, 0), assembly: OnceCell::new() }
    }

    pub fn next(&mut self, job: &Job<'_>) -> Option<Batch> {
        let ((instance, primitive), count) = (self.next, u64::from(job.call.count));
        if self.are_done() {
            return None;
        }
        // Nothing can make up for the numbers that a fragment shader sees starting again.
        let stays_whole = job.mentions("gl_PrimitiveID")
            && (job.draw.geometry.is_none() || job.draw.tess_evaluation.is_some());
        let extent = if primitive == 0 && instance < self.end.0 && (self.vertices >= count || stays_whole) {
            let wanted = (self.vertices / count).clamp(1, (self.end.0 - instance).into()) as u32;
            // An array that moves on every few instances must do so at the same ones as in the whole draw.
            let divisors = job.call.feeds.iter().map(|feed| feed.pointer.divisor);
            let astride = divisors.filter(|&divisor| divisor > 0 && instance % divisor > 0);
            let instances = astride.map(|divisor| divisor - instance % divisor).fold(wanted, u32::min);
            (self.next, self.last) = ((instance + instances, 0), u64::from(instances) * count);
            if instances == job.call.instances { Extent::Whole } else { Extent::Instances(instances) }
        } else {
            let assembly =
                self.assembly.get_or_init(|| Assembly::new(job.draw.mode, job.call.vertex_ids(job.scene, 0)));
            let all = assembly.primitives();
            let most = if instance == self.end.0 { self.end.1.min(all) } else { all };
            let until = most.min(primitive + (self.vertices as usize / job.draw.mode.arity()).max(1));
            let vertices = assembly.listed(primitive..until);
            self.next = if until == most { (instance + 1, 0) } else { (instance, until) };
            self.last = vertices.len() as u64;
            Extent::Primitives { first: primitive as u32, vertices }
        };
        self.previous = (instance, primitive);
        Some(Batch { instance, extent, is_least: self.vertices <= self.least })
    }

    pub fn took(&mut self, time: Duration, slice: Duration) {
        let fitting = (self.last as f64 * slice.as_secs_f64() / time.as_secs_f64().max(1e-6)) as u64;
        self.vertices = fitting.min(4 * self.vertices).min(MOST_VERTICES).max(self.least);
    }

    pub fn are_done(&self) -> bool {
        self.next >= self.end
    }

    /// How much of the draw is done, when this share of the last batch is.
    pub fn share(&self, of_last: f32) -> f32 {
        let primitives = self.assembly.get().map_or(1, |assembly| assembly.primitives().max(1));
        let instances = |(instance, primitive): Place| instance as f32 + primitive as f32 / primitives as f32;
        let (from, to) = (instances(self.previous), instances(self.next));
        ((from + of_last * (to - from)) / instances(self.end)).min(1.0)
    }
}
