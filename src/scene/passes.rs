//! What each draw draws into, and what each of its samplers reads.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{DrawPlan, Moment, Plan, Problem, ProblemKind, Scene, uniforms};
use crate::{
    counts::grouped,
    glsl::{ActiveUniform, SamplerKind},
    preset::{Field, FieldPath, Preset, Rgba, Sampling, Stage, TargetFormat, Uniform, limits},
};

/// A run of draws into one target, which ends where a draw samples it. Drawing into that target again goes on
/// in a copy, so what any draw sampled is still there to be looked at when the frame is done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    /// `None` is the picture.
    pub target: Option<usize>,
    /// The pass begins before this draw: cleared, or as a copy of the pass that it continues.
    pub first_draw: usize,
    pub continues: Option<usize>,
}

/// What a sampler reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sampled {
    Texture(usize),
    /// A pass's colour, or its depth.
    Color(usize),
    Depth(usize),
    /// A target, or the picture, as the frame before left it.
    Previous(Option<usize>),
}

impl Sampled {
    /// Whether only a renderer that has drawn the picture has it.
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Texture(_))
    }
}

/// How a target, or the picture, is stored and read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    pub size: [u32; 2],
    pub format: TargetFormat,
    pub samples: u32,
    pub clear: Rgba,
    pub sampling: Sampling,
}

impl Preset {
    /// `None` is the picture, which has that size.
    pub fn canvas(&self, target: Option<usize>, picture: [u32; 2]) -> Canvas {
        let screen = crate::preset::Target { clear: self.clear, samples: self.samples, ..Default::default() };
        let target = target.and_then(|index| self.targets.get(index)).unwrap_or(&screen);
        Canvas {
            // A side that passes the limit is reported, and is not worth any memory.
            size: target
                .size
                .unwrap_or(picture)
                .map(|side| if side > limits::PICTURE_SIDE { 1 } else { side.max(1) }),
            format: target.format,
            samples: if target.samples > 1 { target.samples.min(limits::SAMPLES) } else { 0 },
            clear: target.clear,
            sampling: target.sampling(),
        }
    }

    /// The size of what a draw draws into.
    pub fn viewport(&self, target: Option<&str>, picture: [u32; 2]) -> [u32; 2] {
        self.canvas(target.and_then(|name| self.target_index(name)), picture).size
    }
}

impl Plan {
    /// The pass that holds what a target, or the picture, has in the end.
    fn last_pass(&self, target: Option<usize>) -> Option<usize> {
        self.passes.iter().rposition(|pass| pass.target == target)
    }

    /// Whether the picture depends on the frame before.
    pub fn has_feedback(&self) -> bool {
        let mut samplers = self.draws.iter().flat_map(|draw| &draw.samplers);
        samplers.any(|(_, read)| matches!(read, Sampled::Previous(_)))
    }

    /// The moment with only a few frames leading up to it, for work that draws it again and again.
    pub fn with_short_past(&self, moment: Moment) -> Moment {
        Moment { frame: if self.has_feedback() { moment.frame.min(3) } else { moment.frame }, ..moment }
    }

    /// Whether any draw samples what another has drawn, in this frame or the last.
    pub fn samples_passes(&self) -> bool {
        self.draws.iter().flat_map(|draw| &draw.samplers).any(|(_, read)| read.is_drawn())
    }

    /// What a draw's stages before the rasterizer may sample.
    pub fn vertices_sample(&self, draw: usize) -> impl Iterator<Item = Sampled> {
        self.draws.get(draw).into_iter().flat_map(|draw| {
            let stages = draw.program.working.iter().flat_map(|build| &build.sources.0);
            let early = stages.filter(|(stage, _)| *stage != Stage::Fragment);
            let is_named =
                move |name: &str| early.clone().any(|(_, text)| text.contains(uniforms::root(name)));
            draw.samplers.iter().filter(move |(name, _)| is_named(name)).map(|(_, read)| *read)
        })
    }

    /// The memory that the passes of one frame take.
    pub fn target_bytes(&self, scene: &Scene, moment: &Moment) -> u64 {
        let bytes = |pass: &Pass| {
            let Canvas { size: [width, height], format, samples, .. } =
                scene.preset().canvas(pass.target, moment.size);
            let color = match format {
                TargetFormat::Rgba8 => 4,
                TargetFormat::Rgba16F => 8,
                TargetFormat::Rgba32F => 16,
            };
            u64::from(width) * u64::from(height) * (color + 4) * u64::from(1 + samples)
        };
        self.passes.iter().map(bytes).fold(0, u64::saturating_add)
    }

    /// The limit that the targets pass at this moment, if any.
    pub fn passes_over_limit(&self, scene: &Scene, moment: &Moment) -> Option<String> {
        let (bytes, most) = (self.target_bytes(scene, moment), limits::TARGET_BYTES);
        (bytes > most).then(|| {
            format!(
                "the picture and its targets would take {} bytes, and the limit is {}",
                grouped(bytes),
                grouped(most)
            )
        })
    }

    pub(super) fn plan_passes(&mut self, scene: &Scene) {
        let preset = scene.preset();
        self.check_canvases(preset);
        let targets = (0..preset.targets.len().min(limits::PASSES)).map(Some);
        let first_pass = |target| Pass { target, first_draw: 0, continues: None };
        self.passes = [None].into_iter().chain(targets).map(first_pass).collect();
        let mut sampled = Vec::new();
        for index in 0..self.draws.len() {
            match self.pass_for(scene, index, &sampled) {
                Ok((pass, samplers)) => {
                    sampled.extend(samplers.iter().filter_map(|(_, read)| match read {
                        Sampled::Color(pass) | Sampled::Depth(pass) => Some(*pass),
                        _ => None,
                    }));
                    (self.draws[index].pass, self.draws[index].samplers) = (pass, samplers);
                }
                Err(problem) => {
                    self.draws[index].call = None;
                    self.problems.push(problem);
                }
            }
        }
    }

    fn check_canvases(&mut self, preset: &Preset) {
        let mut refuse = |at: FieldPath, what: String, most: &dyn Display| {
            self.problems.push(Problem::new(
                ProblemKind::OverLimit,
                at,
                format!("{what}, and the limit is {most}."),
            ));
        };
        if preset.targets.len() > limits::PASSES {
            let what = format!("There are {} targets", preset.targets.len());
            refuse(FieldPath::target(limits::PASSES), what, &limits::PASSES);
        }
        let targets = preset.targets.iter().enumerate();
        let targets = targets.map(|(index, target)| (FieldPath::target(index), target.samples, target.size));
        let is_legal = |side: &u32| (1..=limits::PICTURE_SIDE).contains(side);
        for (at, samples, size) in targets.chain([(FieldPath::default(), preset.samples, preset.size)]) {
            if samples > limits::SAMPLES {
                let what = format!("This asks for {samples} samples a pixel");
                refuse(at.field(Field::SAMPLES), what, &limits::SAMPLES);
            }
            if let Some([width, height]) = size.filter(|size| !size.iter().all(is_legal)) {
                let most = format!("1 to {} pixels a side", limits::PICTURE_SIDE);
                refuse(at.field(Field::SIZE), format!("This is {width} × {height}"), &most);
            }
        }
    }

    /// `sampled` are the passes that earlier draws have ended. The error skips the draw.
    fn pass_for(
        &mut self,
        scene: &Scene,
        index: usize,
        sampled: &[usize],
    ) -> Result<(usize, Vec<(String, Sampled)>), Problem> {
        let (preset, at) = (scene.preset(), FieldPath::draw(index));
        let draw = &preset.draws[index];
        let skipped = |kind, at, why: String| Problem::new(kind, at, format!("{why}. The draw is skipped."));
        let too_many = || {
            let why = format!("This would be one pass more than the limit of {}", limits::PASSES);
            skipped(ProblemKind::OverLimit, at.field(Field::TARGET), why)
        };
        let find = |name: &str| {
            let why = format!("There is no target named `{name}`");
            preset
                .target_index(name)
                .ok_or_else(|| skipped(ProblemKind::IllegalCall, at.field(Field::TARGET), why))
        };
        let target = draw.target.as_deref().map(find).transpose()?;
        let last = self.last_pass(target).ok_or_else(too_many)?;

        let planned: &DrawPlan = &self.draws[index];
        let mut samplers = Vec::new();
        for uniform in planned.program.uniforms().iter().filter(|uniform| uniform.sampler.is_some()) {
            let Some((key, source, _)) = uniforms::entry(draw, uniform) else { continue };
            match self.sampled(scene, uniform, source) {
                Some(Sampled::Color(pass) | Sampled::Depth(pass)) if pass == last => {
                    let why = format!("`{}` samples the target that this draw draws into", uniform.name);
                    return Err(skipped(ProblemKind::IllegalCall, at.field(Field::UNIFORMS).key(key), why));
                }
                read => samplers.extend(read.map(|read| (uniform.name.clone(), read))),
            }
        }
        if planned.call.is_none() || !sampled.contains(&last) {
            return Ok((last, samplers));
        }
        if self.passes.len() > limits::PASSES {
            return Err(too_many());
        }
        self.passes.push(Pass { target, first_draw: index, continues: Some(last) });
        Ok((self.passes.len() - 1, samplers))
    }

    /// `None` where the sampler gets no texture, and so reads black.
    fn sampled(&self, scene: &Scene, uniform: &ActiveUniform, source: &Uniform) -> Option<Sampled> {
        let (preset, kind) = (scene.preset(), uniform.sampler?);
        let pass = |name: &str| self.last_pass(Some(preset.target_index(name)?));
        match (source, kind) {
            (Uniform::Texture(name), SamplerKind::Flat | SamplerKind::Cube) => {
                match preset.texture_index(name) {
                    Some(index) => {
                        let texels = scene.textures()[index].as_ref().ok()?;
                        (texels.is_cube() == (kind == SamplerKind::Cube)).then_some(Sampled::Texture(index))
                    }
                    None => pass(name).filter(|_| kind == SamplerKind::Flat).map(Sampled::Color),
                }
            }
            (Uniform::Previous(name), SamplerKind::Flat) => {
                Some(Sampled::Previous(self.passes[pass(name)?].target))
            }
            (Uniform::Backbuffer, SamplerKind::Flat) => Some(Sampled::Previous(None)),
            (Uniform::Depth(name), SamplerKind::Flat | SamplerKind::Shadow) => pass(name).map(Sampled::Depth),
            _ => None,
        }
    }
}
