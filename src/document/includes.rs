//! Reading the files that a preset comes to name, and moving them into it.

use std::{collections::BTreeSet, path::Path};

use super::{Document, TextFile, named_file};
use crate::{
    glsl::include,
    preset::{LoadError, Preset, Source, Text, limits},
};

impl Document {
    /// Reads from the disk what the present names for the first time.
    pub(super) fn read_new_files(&mut self) {
        let folder = self.folder().map(Path::to_owned);
        let others = self.read_new_shaders(|name| match &folder {
            Some(folder) => named_file::read_shader(folder, name),
            None => Err(named_file::without_folder(name)),
        });
        self.follow_assets(&others);
    }

    /// Gives the present's other scenes, since working them out takes a replay of the whole lesson.
    pub(super) fn read_new_shaders(
        &mut self,
        read: impl Fn(&str) -> Result<TextFile, LoadError>,
    ) -> Vec<Preset> {
        // Each round may find further includes in what the last one read.
        loop {
            let others = self.preset().other_scenes();
            let (needed, files) = (needed_files(self.preset(), &others), &self.preset().files);
            let new: Vec<&String> = needed.iter().filter(|name| !files.contains_key(*name)).collect();
            if new.is_empty() {
                // Typing a name leaves a trail of files that never were.
                if files.iter().any(|(name, content)| content.is_err() && !needed.contains(name)) {
                    self.rewrite(|preset| {
                        preset.files.retain(|name, file| file.is_ok() || needed.contains(name))
                    });
                }
                return others;
            }
            for name in new {
                let most = limits::SHADER_FILES;
                let file = match self.baseline.shader_files.len() < most {
                    true => read(name),
                    false => Err(LoadError::OverLimit(format!(
                        "`{name}` is one shader file too many; the limit is {most}"
                    ))),
                };
                self.learn(name, file);
            }
        }
    }

    /// Reading a file is no edit, so every step and the saved preset get to know it alike.
    pub(super) fn learn(&mut self, name: &str, file: Result<TextFile, LoadError>) {
        let content: Result<Text, LoadError> = file.map(|file| {
            self.baseline.shader_files.insert(name.to_owned(), file.clone());
            file.text
        });
        self.rewrite(|preset| {
            if !matches!(preset.files.get(name), Some(Ok(_))) {
                preset.files.insert(name.to_owned(), content.clone());
            }
        });
    }

    pub(super) fn rewrite(&mut self, change: impl Fn(&mut Preset)) {
        change(&mut self.saved);
        self.history.rewrite(change);
    }
}

/// Every file that drawing the preset or its other scenes takes.
pub fn needed_files(preset: &Preset, others: &[Preset]) -> BTreeSet<String> {
    others.iter().chain([preset]).flat_map(files_of_scene).collect()
}

fn files_of_scene(preset: &Preset) -> BTreeSet<String> {
    let included = included_files(preset).into_iter().filter(|name| !preset.has_embedded(name));
    included.chain(preset.file_paths().into_iter().map(str::to_owned)).collect()
}

/// Moves files into the preset, so that every `#include` still finds what it found before.
pub fn embed(preset: &mut Preset, names: &[String]) {
    if !names.is_empty() {
        preset.rewrite_scenes(|scene| embed_in_scene(scene, names));
    }
}

fn embed_in_scene(preset: &mut Preset, names: &[String]) {
    let (included, needed) = (included_files(preset), files_of_scene(preset));
    for name in names {
        let text = preset.files.get(name).and_then(|content| content.as_ref().ok());
        let has_includes = text.is_some_and(|text| !include::named(text, name).is_empty());
        match needed.contains(name) && (has_includes || included.contains(name)) {
            true => preset.embed_at_path(name),
            false => preset.embed(name),
        }
    }
}

fn included_files(preset: &Preset) -> BTreeSet<String> {
    let of_draws = preset.stages().map(|(.., source)| source.clone());
    let shared = preset.shaders.keys().cloned().map(Source::Shared);
    of_draws.chain(shared).flat_map(|source| include::reached(preset, &source)).collect()
}
