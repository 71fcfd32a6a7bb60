//! What each draw draws into, and what each of its samplers reads.

use serde::{Deserialize, Serialize};

use super::{
    DrawPlan, Moment, Plan, Problem, ProblemKind, Scene, canvas,
    framebuffer::{copy_source, has_depth, targets_of},
    uniforms,
};
use crate::{
    counts::grouped,
    glsl::{Access, ActiveUniform, SamplerKind},
    preset::{
        Compare, Draw, Field, FieldPath, Format, Preset, Sampling, Stage, TextureShape, Uniform, limits,
    },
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
    /// A volume has no depth and no stencil, and nor has a target that is only ever one of a draw's `more_targets`.
    pub has_depth: bool,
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

/// One sampler or image that has a texture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SamplerFeed {
    pub name: String,
    pub read: Sampled,
    /// The texture's own, with what the draw sets for this sampler. `mipmaps` is whether it has any.
    pub sampling: Sampling,
    pub format: Format,
    pub is_written: bool,
}

impl DrawPlan {
    /// The passes that its images store into.
    pub fn stored_passes(&self) -> impl Iterator<Item = usize> {
        self.samplers.iter().filter(|feed| feed.is_written && self.runs()).filter_map(|feed| {
            match feed.read {
                Sampled::Color(pass) => Some(pass),
                _ => None,
            }
        })
    }

    /// Those, and the passes that it clears, copies or draws into.
    pub fn written_passes(&self) -> impl Iterator<Item = usize> {
        let targets = [self.pass].into_iter().chain(self.resources.more_passes.iter().copied());
        targets.filter(|_| self.call.is_some() || self.resources.prepares).chain(self.stored_passes())
    }
}

impl Plan {
    /// Whether a draw clears, copies, draws or stores into a target, or into the picture.
    pub fn goes_into(&self, draw: usize, target: Option<usize>) -> bool {
        self.draws
            .get(draw)
            .is_some_and(|draw| draw.written_passes().any(|pass| self.passes[pass].target == target))
    }

    /// The draws that go into one face or layer of a target, or may by way of `gl_Layer`.
    pub fn draws_into(
        &self,
        preset: &Preset,
        target: Option<usize>,
        layer: u32,
    ) -> impl Iterator<Item = usize> {
        (0..self.draws.len()).filter(move |&index| {
            let stages = &self.draws[index].program.latest.sources.stages;
            let picks_layers = || stages.iter().any(|(_, text)| text.contains("gl_Layer"));
            let is_in_layer =
                preset.draws[index].layer.map_or_else(|| layer == 0 || picks_layers(), |own| own == layer);
            self.goes_into(index, target) && is_in_layer
        })
    }

    /// The pass that holds what a target, or the picture, has in the end.
    fn last_pass(&self, target: Option<usize>) -> Option<usize> {
        self.passes.iter().rposition(|pass| pass.target == target)
    }

    /// The moment with only a few frames leading up to it, for work that draws it again and again.
    pub fn with_short_past(&self, moment: Moment) -> Moment {
        Moment { frame: if self.has_feedback() { moment.frame.min(3) } else { moment.frame }, ..moment }
    }

    /// Whether any draw reads what another has drawn or written, in this frame or the last.
    pub fn samples_passes(&self) -> bool {
        let reads = |draw: &DrawPlan| {
            draw.resources.copied.is_some() || draw.samplers.iter().any(|feed| feed.read.is_drawn())
        };
        !self.writes.is_empty() || self.draws.iter().any(reads)
    }

    /// What a draw's stages before the rasterizer may sample.
    pub fn vertices_sample(&self, draw: usize) -> impl Iterator<Item = Sampled> {
        self.draws.get(draw).into_iter().flat_map(|draw| {
            let stages = draw.program.working.iter().flat_map(|build| &build.sources.stages);
            let early = stages.filter(|(stage, _)| *stage != Stage::Fragment);
            let is_named =
                move |name: &str| early.clone().any(|(_, text)| text.contains(uniforms::root(name)));
            draw.samplers.iter().filter(move |feed| is_named(&feed.name)).map(|feed| feed.read)
        })
    }

    /// The memory that the passes and the written buffers of one frame take.
    pub fn target_bytes(&self, scene: &Scene, moment: &Moment) -> u64 {
        let passes = self.passes.iter().map(|pass| scene.preset().canvas(pass.target, moment.size).bytes());
        let buffers = self.writes.iter().map(|write| scene.buffers()[write.buffer].bytes().len() as u64);
        passes.chain(buffers).fold(0, u64::saturating_add)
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
        canvas::check(preset, &mut self.problems);
        let first_pass =
            |target| Pass { target, first_draw: 0, continues: None, has_depth: has_depth(preset, target) };
        let targets = (0..preset.targets.len().min(limits::PASSES)).map(Some);
        self.passes = [None].into_iter().chain(targets).map(first_pass).collect();
        let mut ended = Vec::new();
        for index in 0..self.draws.len().min(limits::DRAWS) {
            if let Err(problem) = self.route(scene, index, &mut ended) {
                self.draws[index].resources.prepares = false;
                self.skip(index, problem);
            }
        }
        let mut feeds = self.draws.iter().flat_map(|draw| &draw.samplers);
        self.builds_on_past = feeds.any(|feed| matches!(feed.read, Sampled::Previous(_)))
            || preset.keep
            || preset.targets.iter().any(|target| target.keep);
    }

    /// Gives a draw its passes and what it reads. `ended` are the passes that have been read. The error skips the draw.
    fn route(&mut self, scene: &Scene, index: usize, ended: &mut Vec<usize>) -> Result<(), Problem> {
        let (preset, at) = (scene.preset(), FieldPath::draw(index));
        let (draw, planned) = (&preset.draws[index], &self.draws[index]);
        let too_many = || {
            let why = format!("This would be one pass more than the limit of {}", limits::PASSES);
            Problem::skipped(ProblemKind::OverLimit, at.field(Field::TARGET), why)
        };
        let targets = targets_of(preset, draw, &at)?;
        let mut passes: Vec<usize> = targets
            .iter()
            .map(|&target| self.last_pass(target).ok_or_else(too_many))
            .collect::<Result<_, _>>()?;
        let source =
            draw.copy.as_ref().map(|copy| copy_source(preset, copy, &targets, &at.field(Field::COPY)));
        let copied =
            source.transpose()?.map(|source| self.last_pass(source).ok_or_else(too_many)).transpose()?;
        let draws = planned.call.is_some() || planned.resources.prepares;
        let mut samplers = self.sampler_feeds(scene, index, if draws { &passes } else { &[] })?;
        let runs = planned.runs();
        let continued = |plan: &mut Self, last: usize| {
            (plan.passes.len() <= limits::PASSES).then_some(()).ok_or_else(too_many)?;
            plan.passes.push(Pass { first_draw: index, continues: Some(last), ..plan.passes[last] });
            Ok::<_, Problem>(plan.passes.len() - 1)
        };
        for pass in passes.iter_mut().filter(|pass| draws && ended.contains(pass)) {
            *pass = continued(self, *pass)?;
        }
        // An image is always stored into a copy, so that the dispatch can be run again on what it found.
        for feed in &mut samplers {
            match &mut feed.read {
                Sampled::Color(pass) if feed.is_written && runs => *pass = continued(self, *pass)?,
                Sampled::Color(pass) | Sampled::Depth(pass) => ended.push(*pass),
                Sampled::Texture(_) | Sampled::Previous(_) => {}
            }
        }
        ended.extend(copied);
        let planned = &mut self.draws[index];
        (planned.pass, planned.samplers) = (passes.remove(0), samplers);
        (planned.resources.more_passes, planned.resources.copied) = (passes, copied);
        Ok(())
    }

    /// `own` are the passes that the draw draws into.
    fn sampler_feeds(&self, scene: &Scene, index: usize, own: &[usize]) -> Result<Vec<SamplerFeed>, Problem> {
        let (draw, mut feeds) = (&scene.preset().draws[index], Vec::<SamplerFeed>::new());
        for uniform in self.draws[index].program.uniforms().iter().filter(|uniform| uniform.sampler.is_some())
        {
            let Some((key, source, _)) = uniforms::entry(draw, uniform) else { continue };
            let Some(feed) = self.sampler_feed(scene, draw, uniform, source) else { continue };
            let shares =
                |other: &SamplerFeed| other.read == feed.read && (other.is_written || feed.is_written);
            let why = match feed.read {
                _ if feed.is_written && draw.compute.is_none() => {
                    "is written, and here only a compute shader can do that"
                }
                Sampled::Texture(_) | Sampled::Previous(_) if feed.is_written => {
                    "is written, so it takes a target of this frame"
                }
                Sampled::Color(pass) | Sampled::Depth(pass) if own.contains(&pass) => {
                    "samples the target that this draw draws into"
                }
                Sampled::Color(pass)
                    if feed.is_written
                        && scene.preset().canvas(self.passes[pass].target, [1, 1]).samples > 0 =>
                {
                    "is written, so its target cannot be multisampled"
                }
                _ if feeds.iter().any(shares) => "has the same target as another, and one of them is written",
                _ => {
                    feeds.push(feed);
                    continue;
                }
            };
            return Err(Problem::illegal(
                FieldPath::draw(index).field(Field::UNIFORMS).key(key),
                format!("`{}` {why}", uniform.name),
            ));
        }
        Ok(feeds)
    }

    /// `None` where the sampler gets no texture, and so reads black.
    fn sampler_feed(
        &self,
        scene: &Scene,
        draw: &Draw,
        uniform: &ActiveUniform,
        source: &Uniform,
    ) -> Option<SamplerFeed> {
        let kind = uniform.sampler?;
        let (read, _, format, own) =
            self.texture_of(scene, source).filter(|(_, shape, format, _)| kind.takes(*shape, *format))?;
        let own = Sampling { compare: (kind.access == Access::Compare).then_some(Compare::LessEqual), ..own };
        let sampler = draw.samplers.get(&uniform.name).or(draw.samplers.get(uniforms::root(&uniform.name)));
        let sampling = sampler.map_or(own, |sampler| own.under(sampler));
        Some(SamplerFeed {
            name: uniform.name.clone(),
            read,
            sampling,
            format,
            is_written: kind.access == Access::Store,
        })
    }

    /// For a sampler that only a copy of the program uses. No pass is planned for it, so it can read only a texture.
    pub fn spare_feed(&self, scene: &Scene, draw: &Draw, uniform: &ActiveUniform) -> Option<SamplerFeed> {
        let (_, source, _) = uniforms::entry(draw, uniform)?;
        scene.preset().texture_index(source.texture_name()?)?;
        self.sampler_feed(scene, draw, uniform, source)
            .filter(|feed| !feed.read.is_drawn() && !feed.is_written)
    }

    /// The plain sampler for what a source names, if it names anything that can be read.
    pub fn sampler_for(&self, scene: &Scene, source: &Uniform) -> Option<(SamplerKind, Format)> {
        self.texture_of(scene, source).map(|(_, shape, format, _)| (SamplerKind::of(shape, format), format))
    }

    fn texture_of(
        &self,
        scene: &Scene,
        source: &Uniform,
    ) -> Option<(Sampled, TextureShape, Format, Sampling)> {
        let preset = scene.preset();
        if let Uniform::Texture(name) = source
            && let Some(index) = preset.texture_index(name)
        {
            let texels = scene.textures()[index].as_ref().ok()?;
            let own = preset.textures[index].sampling();
            let mipmaps = (own.mipmaps && texels.format().can_make_mipmaps()) || texels.levels.len() > 1;
            return Some((
                Sampled::Texture(index),
                texels.shape,
                texels.format(),
                Sampling { mipmaps, ..own },
            ));
        }
        let target = match source {
            Uniform::Texture(name) | Uniform::Previous(name) | Uniform::Depth(name) => {
                Some(preset.target_index(name)?)
            }
            Uniform::Backbuffer => None,
            _ => return None,
        };
        let (pass, canvas) = (self.last_pass(target)?, preset.canvas(target, [1, 1]));
        let (read, format, sampling) = match source {
            Uniform::Previous(_) | Uniform::Backbuffer => {
                (Sampled::Previous(target), canvas.format, canvas.sampling)
            }
            _ if canvas.format == Format::Depth => (Sampled::Depth(pass), Format::Depth, canvas.sampling),
            Uniform::Depth(_) if !self.passes[pass].has_depth => return None,
            Uniform::Depth(_) => (Sampled::Depth(pass), Format::Depth, Sampling::NEAREST),
            _ => (Sampled::Color(pass), canvas.format, canvas.sampling),
        };
        Some((read, canvas.shape, format, sampling))
    }
}
