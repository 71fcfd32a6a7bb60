//! A preset made ready to draw: its bytes, the calls that it amounts to, and its uniforms' values.

mod buffers;
mod call;
pub mod conventions;
mod images;
mod moment;
mod passes;
mod picture;
mod plan;
mod problem;
mod programs;
mod texels;
pub mod transform;
pub mod uniforms;

pub use call::{Call, Feed, IndexFeed, natural_count};
pub use moment::Moment;
pub use passes::{Canvas, Pass, Sampled};
pub use picture::{Picture, Png};
pub use plan::{DrawPlan, Obstacle, Plan, Program, Reader};
pub use problem::{Problem, ProblemKind};
pub use programs::Programs;
pub use texels::Texels;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{
    glsl::{Sources, include},
    preset::{LoadError, Preset, Stage, limits},
    vertex::Numbers,
};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    preset: Preset,
    buffers: Vec<Numbers>,
    /// By buffer: why its shape or its file gives nothing.
    buffer_errors: Vec<Option<LoadError>>,
    textures: Vec<Result<Texels, LoadError>>,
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
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
    }

    /// A copy of another process's scene, whose buffers and textures have been worked out there.
    pub fn from_parts(
        preset: Preset,
        buffers: Vec<Numbers>,
        textures: Vec<Result<Texels, LoadError>>,
        revision: u64,
    ) -> Self {
        Self { preset, buffer_errors: vec![None; buffers.len()], buffers, textures, revision }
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
        let faces = self.textures.iter().flatten().flat_map(|texels| &texels.0).map(|face| face.rgba.len());
        self.buffers.iter().map(|numbers| numbers.bytes().len()).chain(faces).sum::<usize>() as u64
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
        (0..self.preset.draws.len().min(limits::DRAWS)).map(|draw| self.sources(draw).ok())
    }

    /// A draw's shaders with their includes put in, or the first stage that has no usable text, and why.
    pub fn sources(&self, draw: usize) -> Result<Sources, (Stage, LoadError)> {
        let (preset, draw) = (&self.preset, &self.preset.draws[draw]);
        let text = |stage| include::expand_stage(preset, draw, stage).map_err(|why| (stage, why));
        draw.stages().map(|(stage, _)| Ok((stage, text(stage)?))).collect::<Result<_, _>>().map(Sources)
    }
}
