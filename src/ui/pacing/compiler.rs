//! Has slow shaders compiled on another thread first. A compile cannot be interrupted, and what one context has
//! compiled, another finds in the driver's cache.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use egui::Context;

use super::worker::{Errand, Worker};
use crate::{
    glsl::Sources,
    gpu::Renderer,
    preset::{Mode, Sampling, State, TargetFormat, Uniform, limits},
    scene::{Moment, Scene},
};

/// What llvmpipe takes to compile any program, and each word of it with its calls written out. Real shaders
/// mostly lie within a factor of three of this.
const PROGRAM_TIME: Duration = Duration::from_millis(25);
const WORD_TIME: Duration = Duration::from_micros(150);

/// A quicker compile is not worth a word.
const NOTICE_AFTER: Duration = Duration::from_millis(250);

/// What goes into the code for one draw. Drivers compile a program again for each state that it is drawn in.
#[derive(PartialEq)]
struct Recipe {
    sources: Sources,
    state: (State, Mode),
    canvas: (Option<TargetFormat>, u32),
    sampled: Vec<(Uniform, Option<Sampling>)>,
}

impl Recipe {
    fn of(scene: &Scene, index: usize) -> Option<Self> {
        let (preset, draw) = (scene.preset(), &scene.preset().draws[index]);
        let target = |name: &str| preset.target_index(name).map(|index| &preset.targets[index]);
        let sampled = |source: &Uniform| {
            let name = source.texture_name()?;
            let texture = preset.texture_index(name).map(|index| preset.textures[index].sampling());
            Some((source.clone(), texture.or(target(name).map(|target| target.sampling()))))
        };
        let into = draw.target.as_deref().and_then(target);
        Some(Self {
            sources: scene.sources(index).ok()?,
            state: (draw.state, draw.mode),
            canvas: into.map_or((None, preset.samples), |target| (Some(target.format), target.samples)),
            sampled: draw.uniforms.values().filter_map(sampled).collect(),
        })
    }
}

struct Order {
    recipes: Vec<Recipe>,
    guess: Duration,
    since: Instant,
    errand: Option<Errand<Duration>>,
}

#[derive(Default)]
pub struct Compiler {
    /// What the driver has been given.
    known: Vec<Recipe>,
    /// How long the last of that was expected to take.
    guess: Duration,
    order: Option<Order>,
    worker: Worker,
}

impl Compiler {
    /// Takes on what is new in the scene if that is likely to be `slow`, and says whether it did. `took` is the
    /// last compile's time, which shows how far off a guess can be.
    pub fn take_on(&mut self, scene: &Scene, took: Duration, slow: Duration) -> bool {
        let draws = 0..scene.preset().draws.len().min(limits::DRAWS);
        let recipes: Vec<Recipe> = draws.filter_map(|draw| Recipe::of(scene, draw)).collect();
        if self.order.as_ref().is_some_and(|order| order.recipes == recipes) {
            return true;
        }
        let is_new =
            |&(at, own): &(usize, &Recipe)| self.known.get(at) != Some(own) && !self.known.contains(own);
        let new: HashSet<&Sources> =
            recipes.iter().enumerate().filter(is_new).map(|(_, own)| &own.sources).collect();
        let guess: Duration =
            new.iter().map(|sources| PROGRAM_TIME + WORD_TIME * sources.words() as u32).sum();
        let likely = guess.mul_f64(took.div_duration_f64(self.guess.max(PROGRAM_TIME)).max(1.0));
        if likely > slow && self.worker.loss.is_none() {
            self.order = Some(Order { recipes, guess, since: Instant::now(), errand: None });
        } else {
            self.guess = if new.is_empty() { self.guess } else { guess };
            (self.known, self.order) = (recipes, None);
        }
        self.is_busy()
    }

    pub fn call_off(&mut self) {
        self.order = None;
    }

    pub fn is_busy(&self) -> bool {
        self.order.is_some()
    }

    pub fn is_taking_a_while(&self) -> bool {
        self.order.as_ref().is_some_and(|order| order.since.elapsed() >= NOTICE_AFTER)
    }

    /// Gives how long the compile took, once the window may go ahead.
    pub fn advance(&mut self, ctx: &Context, scene: &Scene, moment: Moment) -> Option<Duration> {
        let order = self.order.as_mut()?;
        let (is_new, took) = (order.errand.is_none(), self.worker.receive(&mut order.errand));
        if is_new {
            order.errand = self.worker.send(ctx, scene.preset(), move |own: &mut Renderer, scene: &Scene| {
                let start = Instant::now();
                own.rehearse(scene, moment);
                start.elapsed()
            });
        }
        if order.errand.is_some() {
            NOTICE_AFTER
                .checked_sub(order.since.elapsed())
                .into_iter()
                .for_each(|left| ctx.request_repaint_after(left));
            return None;
        }
        Order { recipes: self.known, guess: self.guess, .. } = self.order.take()?;
        Some(took.unwrap_or_default())
    }
}
