//! A preset made ready to draw: its bytes, the calls that it amounts to, and its uniforms' values.

mod blocks;
mod buffers;
mod call;
mod canvas;
pub mod conventions;
mod framebuffer;
mod images;
mod moment;
mod passes;
mod picture;
mod plan;
mod problem;
mod programs;
mod state;
mod texels;
pub mod transform;
pub mod uniforms;
mod writes;

pub use blocks::BlockFeed;
pub use call::{Call, Feed, IndexFeed, natural_count};
pub use canvas::Canvas;
pub use moment::{Look, Moment, Plane};
pub use passes::{Pass, Sampled, SamplerFeed};
pub use picture::{Picture, Png};
pub use plan::{DrawPlan, Obstacle, Plan, Program, Reader, Resources};
pub use problem::{Problem, ProblemKind};
pub use programs::Programs;
pub use texels::Texels;
pub use writes::{Contents, Recorded, Write};

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use crate::{
    glsl::{Sources, include},
    preset::{LoadError, Preset, Stage, limits},
    vertex::{Block, Numbers},
};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    preset: Preset,
    buffers: Vec<Numbers>,
    /// By buffer: why its shape or its file gives nothing.
    buffer_errors: Vec<Option<LoadError>>,
    textures: Vec<Result<Texels, LoadError>>,
    texture_origins: Vec<Option<texels::Origin>>,
    revision: u64,
}

impl Scene {
    pub fn new(preset: &Preset) -> Self {
        let mut scene = Self::default();
        scene.update(preset);
        scene
    }

    /// Follows an edit, reading again only the numbers that changed.
    pub fn update(&mut self, preset: &Preset) {
        self.update_buffers(preset);
        self.preset = preset.clone();
        self.update_textures();
        self.revision = next_revision();
    }

    /// The scene with other bytes in some buffers, such as those that the GPU wrote. It is for reading, not drawing.
    pub fn with_bytes(&self, buffers: impl IntoIterator<Item = (usize, Vec<u8>)>) -> Self {
        let mut scene = Self { revision: next_revision(), ..self.clone() };
        for (index, bytes) in buffers {
            scene.buffers[index] =
                Numbers::of_block(Block::Raw(Arc::new(bytes)), self.buffers[index].types());
        }
        scene
    }

    /// A copy of another process's scene, whose buffers and textures have been worked out there.
    pub fn from_parts(
        preset: Preset,
        buffers: Vec<Numbers>,
        textures: Vec<Result<Texels, LoadError>>,
        revision: u64,
    ) -> Self {
        Self {
            preset,
            buffer_errors: vec![None; buffers.len()],
            buffers,
            textures,
            texture_origins: Vec::new(),
            revision,
        }
    }

    pub fn preset(&self) -> &Preset {
        &self.preset
    }

    /// In the order of the preset's buffers.
    pub fn buffers(&self) -> &[Numbers] {
        &self.buffers
    }

    /// In the order of the preset's textures: their texels, or why they have none.
    pub fn textures(&self) -> &[Result<Texels, LoadError>] {
        &self.textures
    }

    /// Whether a limit keeps the data of some buffer or texture from being loaded.
    fn has_data_over_limit(&self) -> bool {
        let of_textures = self.textures.iter().filter_map(|texels| texels.as_ref().err());
        self.buffer_errors.iter().flatten().chain(of_textures).any(LoadError::is_over_limit)
    }

    /// The bytes of its buffers and its texels.
    pub fn bytes(&self) -> u64 {
        let texels = self.textures.iter().flatten().map(Texels::bytes);
        self.buffers.iter().map(|numbers| numbers.bytes().len()).chain(texels).sum::<usize>() as u64
    }

    /// The size of the texture or the target of that name.
    pub fn size_of(&self, name: &str, picture: [u32; 2]) -> Option<[u32; 2]> {
        match self.preset.texture_index(name) {
            Some(index) => self.textures[index].as_ref().ok().map(Texels::size),
            None => Some(self.preset.canvas(Some(self.preset.target_index(name)?), picture).size),
        }
    }

    /// Scenes that differ never share one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The shaders of each draw within the limit, where the draw has all its stages.
    pub fn all_sources(&self) -> impl Iterator<Item = Option<Sources>> {
        (0..self.preset.draws.len().min(limits::DRAWS))
            .map(|draw| self.sources(draw).ok().filter(|sources| !sources.stages.is_empty()))
    }

    /// A draw's shaders with their includes put in, or the first stage that has no usable text, and why.
    pub fn sources(&self, draw: usize) -> Result<Sources, (Stage, LoadError)> {
        let (preset, draw) = (&self.preset, &self.preset.draws[draw]);
        let text = |stage| include::expand_stage(preset, draw, stage).map_err(|why| (stage, why));
        let stages = draw.stages().map(|(stage, _)| Ok((stage, text(stage)?)));
        let mut sources: Sources = stages.collect::<Result<_, _>>()?;
        if draw.state.rasterizer_discard
            && draw.fragment.is_blank()
            && let [(_, vertex), .., (_, fragment)] = &mut sources.stages[..]
        {
            // Nothing is rasterized, but ES links no program without a fragment shader.
            let version =
                vertex.lines().find(|line| line.trim_start().starts_with("#version")).unwrap_or_default();
            *fragment = format!("{version}\nvoid main() {{}}\n").into();
        }
        // The linker's words for a wrong list are cryptic, so the plan says what is wrong with it.
        if let Some(feedback) =
            draw.transform_feedback.as_ref().filter(|it| writes::outputs(it, &sources).is_ok())
        {
            (sources.recorded, sources.is_separate) = (feedback.outputs.clone(), feedback.buffers.len() > 1);
        }
        Ok(sources)
    }
}

fn next_revision() -> u64 {
    static REVISIONS: AtomicU64 = AtomicU64::new(1);
    REVISIONS.fetch_add(1, Ordering::Relaxed)
}
