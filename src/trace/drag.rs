//! Dragging a vertex in the picture: finding the numbers that put it under the pointer.
//!
//! Nothing here knows what the shaders do. It nudges a number, has the driver run them, and sees
//! where the vertex went; so it works through any matrices and any arithmetic.

use glam::{DMat2, DVec2, DVec4};
use serde::{Deserialize, Serialize};

use super::{Trace, clip};
use crate::{
    preset::State,
    preset::{Real, Text},
    scene::{Call, Feed, Scene},
    vertex::Numbers,
};

/// Round numbers lie at least this many pixels apart.
const SNAP_PIXELS: f64 = 8.0;

/// Other bytes for a place in a buffer, to try without editing anything.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub buffer: usize,
    pub start: usize,
    pub bytes: Vec<u8>,
}

/// What the driver must draw to find one corner again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    /// One vertex or, with a geometry shader, one primitive's.
    pub vertices: Vec<u32>,
    pub instance: u32,
    /// With a geometry shader: which primitive it is, and which `EmitVertex` of its run.
    pub primitive: u32,
    pub emit: Option<u32>,
}

/// Runs the shaders on a sample with a trial's bytes, and gives the corner's `gl_Position`.
pub type Locate<'a> = dyn FnMut(&Sample, &Trial) -> Option<DVec4> + 'a;

/// A corner that is being dragged, and the numbers that move it.
#[derive(Clone, Debug)]
pub struct VertexDrag {
    sample: Sample,
    pub feed: Feed,
    pub vertex: u32,
    /// The first of the numbers, and what they were when the drag began.
    first: usize,
    start: Vec<f64>,
    size: [u32; 2],
    state: State,
}

impl VertexDrag {
    /// `None` if no typed numbers move this corner.
    pub fn take(
        scene: &Scene,
        call: &Call,
        trace: &Trace,
        corner: usize,
        size: [u32; 2],
        locate: &mut Locate<'_>,
    ) -> Option<Self> {
        let rows = trace.rows_behind(corner);
        let vertices: Vec<u32> = rows.iter().map(|&row| trace.vertex(row)).collect();
        let sample = Sample {
            vertices,
            instance: trace.place(*rows.first()?).0,
            primitive: trace.origin(corner).map_or(0, |[_, primitive, _]| primitive),
            emit: trace.origin(corner).map(|[.., emit]| emit),
        };
        let mut best: Option<(_, Self)> = None;
        for (&feed, &vertex) in
            call.feeds.iter().flat_map(|feed| sample.vertices.iter().map(move |vertex| (feed, vertex)))
        {
            let numbers = &scene.buffers()[feed.buffer];
            let bytes = feed.pointer.bytes_of(feed.pointer.element(vertex, sample.instance));
            let text = numbers.text().filter(|_| !feed.pointer.component.is_packed());
            let whole = text.and_then(|_| numbers.numbers_in(bytes, feed.pointer.component));
            let Some(whole) = whole else { continue };
            // A fourth component is w, which dragging should leave alone.
            let start = whole.clone().take(3).map(|number| numbers.value(number)).collect();
            let drag = Self {
                sample: sample.clone(),
                feed,
                vertex,
                first: whole.start,
                start,
                size,
                state: trace.state,
            };
            let Some((_, slopes)) = drag.slopes(numbers, &drag.start, locate) else { continue };
            // Prefer what moves it both ways, and alone; then the first input, which is most often the position.
            let spread = spread(&slopes);
            let reach = spread.x_axis.x + spread.y_axis.y;
            let both_ways = spread.determinant() > 1e-6 * reach.powi(2);
            let score = (both_ways, feed.pointer.divisor == 0, std::cmp::Reverse(feed.location), reach);
            if reach > 0.0 && best.as_ref().is_none_or(|(best, _)| score > *best) {
                best = Some((score, drag));
            }
        }
        best.map(|(_, drag)| drag)
    }

    /// The buffer's text with the corner at `target`, in pixels from the top left, or as near as it goes. With
    /// `snaps`, the numbers that move are round ones.
    pub fn moved_to(
        &self,
        scene: &Scene,
        target: DVec2,
        snaps: bool,
        locate: &mut Locate<'_>,
    ) -> Option<Text> {
        let numbers = scene
            .buffers()
            .get(self.feed.buffer)
            .filter(|numbers| numbers.count() >= self.first + self.start.len())?;
        let (mut values, mut steepest) = (self.start.clone(), 0f64);
        for _ in 0..6 {
            let (here, slopes) = self.slopes(numbers, &values, locate)?;
            steepest = slopes.iter().map(|slope| slope.length()).fold(0.0, f64::max);
            let miss = target - here;
            if miss.length() < 0.1 || steepest == 0.0 {
                break;
            }
            // The smallest change that closes the gap; damped, for numbers that move it only along a line.
            let pull = (spread(&slopes) + DMat2::IDENTITY * 1e-6 * steepest.powi(2)).inverse() * miss;
            let step: Vec<f64> = slopes.iter().map(|slope| slope.dot(pull)).collect();
            let stepped = |share: f64| {
                let pairs = values.iter().zip(&step);
                pairs.map(|(value, step)| self.storable(value + share * step)).collect::<Vec<_>>()
            };
            let mut is_nearer = |tried: &Vec<f64>| {
                self.place(numbers, tried, locate).is_some_and(|there| there.distance(target) < miss.length())
            };
            let Some(nearer) = [1.0, 0.5, 0.2].into_iter().map(stepped).find(&mut is_nearer) else { break };
            values = nearer;
        }
        // As many decimals as it takes to reach every pixel.
        let unit = 10f64.powi((steepest.log10().ceil() as i32).clamp(0, 9));
        let spacing = round_above(SNAP_PIXELS / steepest);
        let rounded = values.iter().zip(&self.start).map(|(&value, start)| {
            let has_moved = (value - start).abs() * steepest > 1e-3;
            let value =
                if snaps && has_moved { self.storable((value / spacing).round() * spacing) } else { value };
            (value * unit).round() / unit + 0.0
        });
        let changed = (self.first..)
            .zip(rounded)
            .filter(|&(number, value)| (value - numbers.value(number)).abs() > 0.5 / unit);
        numbers.with_words(changed.map(|(number, value)| (number, Real(value).to_string())))
    }

    /// Where the corner is, and how many pixels it moves for 1 more of each number.
    fn slopes(
        &self,
        numbers: &Numbers,
        values: &[f64],
        locate: &mut Locate<'_>,
    ) -> Option<(DVec2, Vec<DVec2>)> {
        let here = self.place(numbers, values, locate)?;
        let slope = |component: usize| {
            let value = values[component];
            let toward_zero = if value > 0.0 { -1.0 } else { 1.0 };
            let nudge = match self.feed.pointer.component.range() {
                Some(range) if self.feed.pointer.normalized => (range.end() / 100.0).round() * toward_zero,
                Some(_) => toward_zero,
                None => 0.01 * value.abs().max(1.0),
            };
            let mut nudged = values.to_vec();
            nudged[component] += nudge;
            self.place(numbers, &nudged, locate).map_or(DVec2::ZERO, |there| (there - here) / nudge)
        };
        Some((here, (0..values.len()).map(slope).collect()))
    }

    fn place(&self, numbers: &Numbers, values: &[f64], locate: &mut Locate<'_>) -> Option<DVec2> {
        let mut trial =
            Trial { buffer: self.feed.buffer, start: numbers.byte_offset(self.first), bytes: Vec::new() };
        values.iter().for_each(|&value| self.feed.pointer.component.encode(value, &mut trial.bytes));
        let position = locate(&self.sample, &trial).filter(|position| position.w > 0.0)?;
        Some(clip::window(clip::placed(position, &self.state, self.size), self.size))
            .filter(|place| place.is_finite())
    }

    fn storable(&self, value: f64) -> f64 {
        let range = self.feed.pointer.component.range();
        range.map_or(value, |range| value.round().clamp(*range.start(), *range.end()))
    }
}

/// The least of …, 0.05, 0.1, 0.5, 1, 5, … that is no less than `number`.
fn round_above(number: f64) -> f64 {
    let power = 10f64.powf(number.log10().ceil());
    if power / 2.0 >= number { power / 2.0 } else { power }
}

/// The slopes times their own transpose.
fn spread(slopes: &[DVec2]) -> DMat2 {
    slopes.iter().map(|&slope| DMat2::from_cols(slope * slope.x, slope * slope.y)).sum()
}
