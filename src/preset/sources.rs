//! Following a stage's [`Source`] to its text, wherever that lives.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Choice, Draw, Field, FieldPath, Preset, Source, Stage, Text, free_name};
use crate::preset::LoadError;

/// For each stage, the entry of `shaders` that is compiled in its place, and that includes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wrappers {
    pub vertex: Option<String>,
    pub fragment: Option<String>,
}

impl Wrappers {
    pub fn of(&self, stage: Stage) -> Option<&str> {
        match stage {
            Stage::Vertex => self.vertex.as_deref(),
            Stage::Fragment => self.fragment.as_deref(),
            _ => None,
        }
    }

    pub fn set(&mut self, stage: Stage, name: String) {
        match stage {
            Stage::Vertex => self.vertex = Some(name),
            Stage::Fragment => self.fragment = Some(name),
            _ => {}
        }
    }
}

impl Draw {
    pub fn source(&self, stage: Stage) -> Option<&Source> {
        match stage {
            Stage::Compute => self.compute.as_ref(),
            _ if self.compute.is_some() || self.has_no_shaders() => None,
            Stage::Vertex => Some(&self.vertex),
            Stage::TessControl => self.tess_control.as_ref(),
            Stage::TessEvaluation => self.tess_evaluation.as_ref(),
            Stage::Geometry => self.geometry.as_ref(),
            Stage::Fragment => Some(&self.fragment),
        }
    }

    pub fn source_mut(&mut self, stage: Stage) -> Option<&mut Source> {
        match stage {
            Stage::Vertex => Some(&mut self.vertex),
            Stage::TessControl => self.tess_control.as_mut(),
            Stage::TessEvaluation => self.tess_evaluation.as_mut(),
            Stage::Geometry => self.geometry.as_mut(),
            Stage::Fragment => Some(&mut self.fragment),
            Stage::Compute => self.compute.as_mut(),
        }
    }

    pub fn set_source(&mut self, stage: Stage, source: Source) {
        match stage {
            Stage::Vertex => self.vertex = source,
            Stage::TessControl => self.tess_control = Some(source),
            Stage::TessEvaluation => self.tess_evaluation = Some(source),
            Stage::Geometry => self.geometry = Some(source),
            Stage::Fragment => self.fragment = source,
            Stage::Compute => self.compute = Some(source),
        }
    }

    pub fn stages(&self) -> impl Iterator<Item = (Stage, &Source)> {
        Stage::ALL.iter().filter_map(|&stage| Some((stage, self.source(stage)?)))
    }
}

impl Preset {
    /// Every stage of every draw, with the draw's index.
    pub fn stages(&self) -> impl Iterator<Item = (usize, Stage, &Source)> {
        let draws = self.draws.iter().enumerate();
        draws.flat_map(|(index, draw)| draw.stages().map(move |(stage, source)| (index, stage, source)))
    }

    /// Writes each entry of `shaders` that only one stage has into that stage.
    pub fn inline_lone_shaders(&mut self) {
        for (name, text) in self.shaders.clone() {
            let shared = Source::Shared(name.clone());
            let users: Vec<_> =
                self.stages().filter(|it| *it.2 == shared).map(|it| (it.0, it.1)).take(2).collect();
            if let [(draw, stage)] = users[..] {
                self.draws[draw].set_source(stage, text);
                self.shaders.remove(&name);
            }
        }
    }

    /// What a `Shared` source stands for; any other source is itself.
    pub fn follow<'a>(&'a self, source: &'a Source) -> &'a Source {
        match source {
            Source::Shared(name) => self.shaders.get(name).unwrap_or(source),
            _ => source,
        }
    }

    /// The GLSL of a source, or why there is none.
    pub fn glsl<'a>(&'a self, source: &'a Source) -> Result<&'a Text, LoadError> {
        match self.follow(source) {
            Source::Text(text) => Ok(text),
            Source::File(path) => self.file(path),
            Source::Shared(name) if self.shaders.contains_key(name) => {
                Err("an entry of `shaders` must be Text or File, not Shared".into())
            }
            Source::Shared(name) => Err(format!("`shaders` has no entry named `{name}`").into()),
        }
    }

    fn file(&self, path: &str) -> Result<&Text, LoadError> {
        let content = self.files.get(path).ok_or_else(|| format!("`{path}` has not been read"))?;
        content.as_ref().map_err(LoadError::clone)
    }

    /// The path that a source's includes start from. The name of an entry of `shaders` counts as one.
    pub fn home<'a>(&'a self, source: &'a Source) -> &'a str {
        match (source, self.follow(source)) {
            (_, Source::File(path)) | (Source::Shared(path), _) => path,
            _ => "",
        }
    }

    /// Whether an entry of `shaders` stands in for the included file at this path.
    pub fn has_embedded(&self, path: &str) -> bool {
        matches!(self.shaders.get(path), Some(Source::Text(_)))
    }

    /// The GLSL of an included file, by its path from the preset's folder, or why there is none.
    pub fn included(&self, path: &str) -> Result<&Text, LoadError> {
        match self.shaders.get(path) {
            Some(Source::Text(text)) => Ok(text),
            _ => self.file(path),
        }
    }

    pub fn set_included(&mut self, path: &str, glsl: Text) {
        match (self.shaders.get_mut(path), self.files.get_mut(path)) {
            (Some(Source::Text(text)), _) | (_, Some(Ok(text))) => *text = glsl,
            _ => {}
        }
    }

    /// Adds an entry to `shaders` whose includes start from the folder of `path`, and gives its name.
    pub fn share_beside(&mut self, path: &str, source: Source) -> String {
        let name = free_name(path, |name| self.shaders.contains_key(name) || self.files.contains_key(name));
        self.shaders.insert(name.clone(), source);
        name
    }

    /// The field in which a stage's source is written out: its own, or an entry of `shaders`.
    pub fn source_path(&self, draw: usize, stage: Stage) -> FieldPath {
        match self.draws[draw].source(stage) {
            Some(Source::Shared(name)) => FieldPath::root(Field::SHADERS).key(name),
            _ => FieldPath::stage(draw, stage),
        }
    }

    /// Changes a stage's GLSL where it lives. A source that leads nowhere becomes text in the draw.
    pub fn set_glsl(&mut self, draw: usize, stage: Stage, glsl: Text) {
        let Some(source) = self.draws[draw].source_mut(stage) else { return };
        let home = match source {
            Source::Shared(name) if self.shaders.contains_key(name) => self.shaders.get_mut(name),
            _ => Some(source),
        };
        let Some(home) = home else { return };
        match home {
            Source::File(path) if matches!(self.files.get(path), Some(Ok(_))) => {
                self.files.insert(path.clone(), Ok(glsl));
            }
            _ => *home = Source::Text(glsl),
        }
    }

    /// The path of every `File` source.
    pub fn file_paths(&self) -> BTreeSet<&str> {
        let sources = self.stages().map(|(.., source)| source).chain(self.shaders.values());
        sources
            .filter_map(|source| if let Source::File(path) = source { Some(&**path) } else { None })
            .collect()
    }

    /// Moves a shader file's text into the preset. Draws that shared the file still share the text.
    pub fn embed(&mut self, path: &str) {
        let Some(Ok(text)) = self.files.get(path).cloned() else { return };
        self.files.remove(path);
        let file = Source::File(path.to_owned());

        let users = self.users(&file).count();
        let mut replacement = Source::Text(text.clone());
        if users > 1 {
            let stem = path.rsplit('/').next().unwrap_or(path);
            let name = free_name(stem, |name| self.shaders.contains_key(name));
            self.shaders.insert(name.clone(), replacement);
            replacement = Source::Shared(name);
        }
        self.users(&file).for_each(|source| *source = replacement.clone());
        for source in self.shaders.values_mut().filter(|source| **source == file) {
            *source = Source::Text(text.clone());
        }
    }

    /// Moves a file's text into `shaders` under its path, where includes find it and start from it.
    pub fn embed_at_path(&mut self, path: &str) {
        let Some(Ok(text)) = self.files.get(path).cloned() else { return };
        let (file, namesake) = (Source::File(path.to_owned()), Source::Shared(path.to_owned()));
        let aliases = self.shaders.extract_if(.., |_, source| *source == file);
        for alias in aliases.map(|(name, _)| Source::Shared(name)).collect::<Vec<_>>() {
            self.users(&alias).for_each(|source| *source = file.clone());
        }
        // An entry that merely has this name makes way. One that includes already find there stays.
        if !self.has_embedded(path)
            && let Some(other) = self.shaders.remove(path)
        {
            let moved = Source::Shared(self.share_beside(path, other));
            self.users(&namesake).for_each(|source| *source = moved.clone());
        }
        self.files.remove(path);
        let shared = Source::Shared(self.share_beside(path, Source::Text(text)));
        self.users(&file).for_each(|source| *source = shared.clone());
    }

    /// The stages that have this source.
    fn users<'a>(&'a mut self, of: &'a Source) -> impl Iterator<Item = &'a mut Source> {
        let stages = |draw: &'a mut Draw| {
            [
                Some(&mut draw.vertex),
                draw.tess_control.as_mut(),
                draw.tess_evaluation.as_mut(),
                draw.geometry.as_mut(),
                Some(&mut draw.fragment),
                draw.compute.as_mut(),
            ]
        };
        self.draws.iter_mut().flat_map(stages).flatten().filter(move |source| *source == of)
    }
}
