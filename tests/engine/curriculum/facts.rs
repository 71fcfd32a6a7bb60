//! What can be said of a step's picture without having seen it.

use serde::Deserialize;
use vertexlab::{
    explain,
    preset::{Change, StoredView},
    run::Calls,
    scene::{Moment, Picture, Scene},
    trace::{Trace, ndc},
};

use super::changed;
use crate::support::Lab;

/// A pixel is 0.01 wide.
pub const SIZE: [u32; 2] = [200, 200];

/// A place stands for a pixel whose centre is up to half a pixel off, where a gradient has moved on.
const LEVELS: f64 = 6.0;

/// Places are in normalized device coordinates, and colours run from 0 to 1. Counts and vertices are the first draw's.
#[derive(Debug, Deserialize)]
pub enum Fact {
    /// The facts after it hold at this many seconds, not at 0.
    When(f64),
    /// The facts after it hold at this size.
    Size(u32, u32),
    At(f64, f64, [f64; 3]),
    /// The background shows here.
    Bare(f64, f64),
    Drawn(f64, f64),
    /// Nothing but the background shows.
    Blank,
    /// It is made of squares of one colour, this many pixels wide.
    Blocks(u32),
    Moves,
    Still,
    /// These six compare it with the step before. The first two go by how much of the background is covered.
    Fuller,
    Emptier,
    Brighter,
    Darker,
    Same,
    Differs,
    SameAs(usize),
    DiffersFrom(usize),
    /// These changes would make no difference.
    SameAfter(Vec<Change>),
    /// Over all buffers.
    Bytes(usize),
    Primitives(usize),
    Emitted(usize),
    Clipped(usize),
    Culled(usize),
    Fragments(usize),
    /// Of the vertex at this place in draw order.
    Lands(usize, f64, f64),
    Output(usize, String, Vec<f64>),
    /// The call that the step chooses is to this function, and so many draws are done by then.
    Call(String, usize),
}

/// The last of these steps, under examination.
pub struct Look<'a> {
    lab: &'a mut Lab,
    steps: &'a [Scene],
    view: &'a StoredView,
    moment: Moment,
}

impl<'a> Look<'a> {
    pub fn new(lab: &'a mut Lab, steps: &'a [Scene], view: &'a StoredView) -> Self {
        Self { lab, steps, view, moment: Moment::new(SIZE, 0.0) }
    }

    pub fn check(&mut self, fact: &Fact) -> Result<(), String> {
        let (now, scene) = (self.steps.len(), self.scene());
        match *fact {
            Fact::When(seconds) => self.moment = Moment::new(self.moment.size, seconds),
            Fact::Size(width, height) => self.moment.size = [width, height],
            Fact::At(x, y, color) => near(fact, &self.color(x, y), &color, LEVELS / 255.0)?,
            Fact::Bare(x, y) => near(fact, &self.color(x, y), &self.background(), 1.0 / 255.0)?,
            Fact::Drawn(x, y) => holds(fact, !is_near(&self.color(x, y), &self.background(), 1.0 / 255.0))?,
            Fact::Blank => equal(fact, self.covered(now), 0)?,
            Fact::Blocks(side) => {
                let picture = self.step(now);
                let is_even = |x, y| picture.pixel(x, y) == picture.pixel(x - x % side, y - y % side);
                holds(fact, (0..picture.size[0]).all(|x| (0..picture.size[1]).all(|y| is_even(x, y))))?;
            }
            Fact::Moves | Fact::Still => {
                let later = self.picture(scene, Moment::new(self.moment.size, self.moment.seconds + 1.0));
                holds(fact, is_same(&later, &self.step(now)) == matches!(fact, Fact::Still))?;
            }
            Fact::Fuller => holds(fact, self.covered(now) > self.covered(now - 1))?,
            Fact::Emptier => holds(fact, (1..self.covered(now - 1)).contains(&self.covered(now)))?,
            Fact::Brighter => holds(fact, self.light(now) > self.light(now - 1))?,
            Fact::Darker => holds(fact, self.light(now) < self.light(now - 1))?,
            Fact::Same => holds(fact, self.is_as(now - 1))?,
            Fact::Differs => holds(fact, !self.is_as(now - 1) && self.covered(now) > 0)?,
            Fact::SameAs(step) => holds(fact, self.is_as(step))?,
            Fact::DiffersFrom(step) => holds(fact, !self.is_as(step) && self.covered(now) > 0)?,
            Fact::SameAfter(ref changes) => {
                let other = self.picture(&Scene::new(&changed(scene.preset(), changes)), self.moment);
                holds(fact, is_same(&other, &self.step(now)))?;
            }
            Fact::Bytes(bytes) => {
                equal(fact, scene.buffers().iter().map(|own| own.bytes().len()).sum(), bytes)?
            }
            Fact::Primitives(count) => equal(fact, self.trace().funnel.primitives.0, count)?,
            Fact::Emitted(count) => equal(fact, self.trace().funnel.emitted.unwrap().0, count)?,
            Fact::Clipped(count) => equal(fact, self.trace().funnel.clipped, count)?,
            Fact::Culled(count) => equal(fact, self.trace().funnel.culled, count)?,
            Fact::Fragments(count) => {
                equal(
                    fact,
                    explain::Backend::draw(&mut self.lab.0, scene, &self.moment, None).fragments[0],
                    count,
                )?;
            }
            Fact::Lands(row, x, y) => {
                let place = ndc(self.trace().capture.vertices.position(row));
                near(fact, &[place.x, place.y], &[x, y], 0.002)?;
            }
            Fact::Output(row, ref name, ref value) => {
                let vertices = self.trace().capture.vertices;
                let (column, _) = vertices.outputs().find(|(_, output)| output.name == *name).unwrap();
                near(fact, &vertices.value(column, row), value, 0.002)?;
            }
            Fact::Call(ref name, draws_done) => {
                let calls = Calls::of_preset(scene, &self.lab.0.plan(scene), SIZE);
                let row = &calls.rows[self.view.call.expect("the step chooses a call") as usize - 1];
                let found = (row.logged.call.name(), row.draws_done);
                holds(fact, found == (name.as_str(), draws_done))
                    .map_err(|fault| format!("{fault}: it is {found:?}"))?;
            }
        }
        Ok(())
    }

    fn scene(&self) -> &'a Scene {
        &self.steps[self.steps.len() - 1]
    }

    fn picture(&mut self, scene: &Scene, moment: Moment) -> Picture {
        explain::Backend::draw(&mut self.lab.0, scene, &moment, None).picture
    }

    fn step(&mut self, step: usize) -> Picture {
        self.picture(&self.steps[step - 1], self.moment)
    }

    fn trace(&mut self) -> Trace {
        let scene = self.scene();
        explain::Backend::trace(&mut self.lab.0, scene, 0, &self.moment).expect("the first draw runs")
    }

    fn color(&mut self, x: f64, y: f64) -> [f64; 3] {
        let [width, height] = self.moment.size.map(f64::from);
        let [column, row] = [(1.0 + x) / 2.0 * width, (1.0 - y) / 2.0 * height].map(|at| at as u32);
        self.step(self.steps.len()).pixel(column, row).map(|level| f64::from(level) / 255.0)
    }

    fn background(&self) -> [f64; 3] {
        [0, 1, 2].map(|channel| self.scene().preset().clear.0[channel].0)
    }

    fn covered(&mut self, step: usize) -> usize {
        let background = self.background().map(|part| (part * 255.0).round() as u8);
        self.step(step).pixels().iter().filter(|pixel| apart(&pixel[..], &background) > 1).count()
    }

    fn light(&mut self, step: usize) -> u64 {
        self.step(step).rgba.iter().copied().map(u64::from).sum()
    }

    fn is_as(&mut self, step: usize) -> bool {
        is_same(&self.step(step), &self.step(self.steps.len()))
    }
}

fn apart(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// Rounding may flip a few pixels along an edge.
fn is_same(a: &Picture, b: &Picture) -> bool {
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| apart(*a, *b) > 2).count() < 8
}

fn is_near(found: &[f64], wanted: &[f64], within: f64) -> bool {
    found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= within)
}

fn near(fact: &Fact, found: &[f64], wanted: &[f64], within: f64) -> Result<(), String> {
    holds(fact, is_near(found, wanted, within)).map_err(|fault| format!("{fault}: it is {found:.3?}"))
}

fn equal(fact: &Fact, found: usize, wanted: usize) -> Result<(), String> {
    holds(fact, found == wanted).map_err(|fault| format!("{fault}: it is {found}"))
}

fn holds(fact: &Fact, is_true: bool) -> Result<(), String> {
    if is_true { Ok(()) } else { Err(format!("{fact:?} does not hold")) }
}
