//! An image that is dropped on the window becomes a texture.

use std::path::{Path, PathBuf};

use super::{Files, Task};
use crate::{
    document::{Progress, assets},
    glsl::SamplerKind,
    preset::{FileKind, Image, Preset, Texture, Uniform},
    scene::uniforms,
    ui::{
        Workbench,
        job::{Access, JobResult},
        panels::Pane,
    },
};

/// A draw, and the name of a sampler in it.
pub type Sampler = (usize, String);

const FAILURE: &str = "This image cannot be added";

impl Files {
    /// Adds them in one edit, the first for the `chosen` sampler.
    pub fn add_images(&mut self, bench: &mut Workbench, paths: Vec<PathBuf>, chosen: Option<Sampler>) {
        let task =
            Task { access: Access::Reads, doing: "Adding", subject: super::names(&paths), failure: FAILURE };
        let (mut preset, folder) = (bench.shown().clone(), bench.document().folder().map(Path::to_owned));
        let adopt = move |_: &Progress| {
            let texture = |file: &PathBuf| {
                let path = assets::adopt(&mut preset, folder.as_deref(), file, FileKind::Image)?;
                Ok(texture_for(&mut preset, file, path))
            };
            let textures = paths.iter().map(texture).collect::<JobResult<_>>()?;
            Ok((preset, textures))
        };
        self.run(bench, task, adopt, |files, bench, (preset, textures)| {
            files.report(FAILURE, add(bench, preset, textures, chosen))
        });
    }

    /// Shows them at the end of the open step's notes.
    pub(super) fn add_note_images(&mut self, bench: &mut Workbench, paths: Vec<PathBuf>) {
        let task =
            Task { access: Access::Reads, doing: "Adding", subject: super::names(&paths), failure: FAILURE };
        let (mut preset, folder) = (bench.shown().clone(), bench.document().folder().map(Path::to_owned));
        let step = bench.step();
        let adopt = move |_: &Progress| {
            for file in &paths {
                let path = assets::adopt(&mut preset, folder.as_deref(), file, FileKind::Image)?;
                preset.add_note_image(step, &path);
            }
            Ok(preset)
        };
        self.run(bench, task, adopt, |files, bench, preset| {
            files.report(FAILURE, bench.edit(preset).map(|()| "Added to the notes".to_owned()))
        });
    }
}

/// Gives `preset`'s new textures to samplers, makes that an edit, and gives what to tell the user.
fn add(
    bench: &mut Workbench,
    mut preset: Preset,
    textures: Vec<String>,
    mut chosen: Option<Sampler>,
) -> JobResult<String> {
    let mut added = Vec::new();
    for name in textures {
        let sampler = chosen.take().or_else(|| free_sampler(&preset, bench, &name));
        added.push(match sampler.and_then(|(draw, sampler)| Some((preset.draws.get_mut(draw)?, sampler))) {
            Some((draw, sampler)) => {
                draw.uniforms.insert(sampler.clone(), Uniform::Texture(name.clone()));
                format!("{name} for {sampler}")
            }
            None => name,
        });
    }
    bench.edit(preset)?;
    bench.view.requests.reveal(Pane::Textures);
    Ok(format!("Added the texture {}", added.join(", ")))
}

/// A texture that lacks a file of this name, or has none yet, gets it. Otherwise a new one does.
fn texture_for(preset: &mut Preset, file: &Path, path: String) -> String {
    let waits = |named: &str| {
        named.is_empty() || (Path::new(named).file_name() == file.file_name() && preset.image(named).is_err())
    };
    let waiting = preset
        .textures
        .iter()
        .position(|texture| matches!(&texture.image, Image::File(named) if waits(named)));
    let index = waiting.unwrap_or_else(|| {
        let name = preset.free_texture_name(&file.file_stem().unwrap_or_default().to_string_lossy());
        preset.textures.push(Texture { name, flip: true, ..Texture::default() });
        preset.textures.len() - 1
    });
    preset.textures[index].image = Image::File(path);
    preset.textures[index].name.clone()
}

/// For a texture that nothing samples, the first sampler that has none, in the chosen draw if it has one.
fn free_sampler(preset: &Preset, bench: &Workbench, texture: &str) -> Option<Sampler> {
    let source = Uniform::Texture(texture.to_owned());
    if preset.draws.iter().any(|draw| draw.uniforms.values().any(|other| *other == source)) {
        return None;
    }
    let exists = |name: &str| preset.texture_index(name).or(preset.target_index(name)).is_some();
    let samples = |source: &Uniform| source.texture_name().map_or(*source == Uniform::Backbuffer, exists);
    [bench.view.tabs.draw].into_iter().chain(0..preset.draws.len()).find_map(|index| {
        let (draw, planned) = (preset.draws.get(index)?, bench.plan().draws.get(index)?);
        let mut flat =
            planned.program.uniforms().iter().filter(|uniform| uniform.sampler == Some(SamplerKind::FLAT));
        let free = flat
            .find(|uniform| uniforms::entry(draw, uniform).is_none_or(|(_, source, _)| !samples(source)))?;
        Some((index, free.name.clone()))
    })
}
