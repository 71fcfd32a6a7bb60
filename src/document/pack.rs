//! A preset with its files inside, and which of those files need their owner's consent.
//!
//! A stranger's preset can name any image or shader on the machine. Handing that on must be a choice.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Document, Progress,
    assets::{self, Store},
    includes, named_file,
};
use crate::preset::{Asset, FileKind, LoadError, Preset, Text, Version, limits};

/// A file that is copied into a preset, or into what is made from one.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    pub name: String,
    /// The file's real path, if that is outside the preset's folder. Copying the file then needs consent.
    pub outside: Option<PathBuf>,
}

/// Files on their way into a preset.
#[derive(Default)]
pub struct Packer {
    pub(super) shaders: Vec<String>,
    /// Each with the state that it was in, and its bytes as `embedded` holds them.
    assets: BTreeMap<String, (Version, Text)>,
}

impl Packer {
    pub(super) fn embed_into(&self, preset: &mut Preset) {
        includes::embed(preset, &self.shaders);
        for (name, (_, text)) in &self.assets {
            preset.embedded.entry(name.clone()).or_insert_with(|| text.clone());
        }
    }

    /// The asset as it would load from what is embedded, if that is known without loading it.
    pub(super) fn embedded(&self, asset: &Asset) -> Option<Arc<Asset>> {
        let mut sources = asset.sources.clone();
        for (name, (_, version)) in &mut sources {
            if !matches!(version, Version::Embedded(_)) {
                let (_, text) = self.assets.get(name).filter(|(embedded, _)| embedded == version)?;
                *version = Version::Embedded(text.clone());
            }
        }
        Some(Arc::new(Asset { content: Ok(asset.content.clone().ok()?), sources }))
    }
}

impl Document {
    /// Every file that drawing the preset reads.
    pub fn files_used(&self) -> Vec<Embedding> {
        self.embeddings_of(&self.shader_names(), true)
    }

    /// Why each file that the preset names cannot be used. Includes do not count, since their branch may not be taken.
    pub fn missing_files(&self) -> Vec<LoadError> {
        let preset = self.preset();
        let others = preset.other_scenes();
        let named: BTreeSet<&str> = others.iter().chain([preset]).flat_map(Preset::file_paths).collect();
        let shaders = named.into_iter().filter_map(|name| preset.files.get(name)?.as_ref().err());
        let assets = preset.assets.0.values().filter_map(|asset| asset.content.as_ref().err());
        shaders.chain(assets).cloned().collect()
    }

    /// The text of a preset that works by itself, with the comments and the layout of this one.
    /// Whoever calls has consent for [`Self::files_used`].
    pub fn packed(&self, progress: &Progress) -> Result<Text, LoadError> {
        if let Some(why) = self.missing_files().into_iter().next() {
            return Err(why);
        }
        let mut preset = self.preset().clone();
        self.gather(self.shader_names(), true, progress)?.embed_into(&mut preset);
        Ok(self.file_holding(&preset)?.text)
    }

    /// The preset with those of its files inside that are there. `last` saves reading them again for the next version.
    /// Whoever calls has consent for [`Self::files_used`].
    pub fn self_contained(&self, last: &mut Packer) -> Result<Preset, LoadError> {
        *last = self.gather_after(last, self.shader_names(), &Progress::default())?;
        let mut preset = self.preset().clone();
        last.embed_into(&mut preset);
        Ok(preset)
    }

    /// The preset with its shader files inside, and its other files where they are.
    pub fn with_shaders_inside(&self) -> Preset {
        let mut preset = self.preset().clone();
        includes::embed(&mut preset, &self.shader_names());
        preset
    }

    pub(super) fn embeddings_of(&self, shaders: &[String], with_assets: bool) -> Vec<Embedding> {
        let folder = self.folder().and_then(|folder| fs::canonicalize(folder).ok());
        let used = includes::needed_files(self.preset(), &self.preset().other_scenes());
        let shaders =
            shaders.iter().filter(|name| used.contains(*name)).map(|name| (&**name, FileKind::Shader));
        let on_disk = self.assets_on_disk();
        let assets = on_disk.iter().map(|(name, kind)| (&**name, *kind)).filter(|_| with_assets);
        let outside = |folder: &Path, name, kind| {
            named_file::resolve(folder, name, kind).ok().filter(|file| !file.starts_with(folder))
        };
        let embeddings = shaders.chain(assets).map(|(name, kind)| Embedding {
            name: name.to_owned(),
            outside: folder.as_deref().and_then(|folder| outside(folder, name, kind)),
        });
        let borrowed = self.baseline.borrowed.iter().map(|file| Embedding {
            name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            outside: Some(file.clone()),
        });
        embeddings.chain(borrowed).collect()
    }

    pub(super) fn gather(
        &self,
        shaders: Vec<String>,
        with_assets: bool,
        progress: &Progress,
    ) -> Result<Packer, LoadError> {
        match with_assets {
            true => self.gather_after(&Packer::default(), shaders, progress),
            false => Ok(Packer { shaders, ..Packer::default() }),
        }
    }

    fn gather_after(
        &self,
        last: &Packer,
        shaders: Vec<String>,
        progress: &Progress,
    ) -> Result<Packer, LoadError> {
        let mut packer = Packer { shaders, ..Packer::default() };
        if self.load_due().is_some() {
            return Err("its files are still loading".into());
        }
        let store = Store::of(self.preset(), self.folder());
        let on_disk = self.assets_on_disk();
        let files: Vec<_> =
            on_disk.iter().map(|(name, &kind)| (name, kind, store.version(name, kind))).collect();
        let length = |version: &Version| if let Version::OnDisk(length, _) = version { *length } else { 0 };
        check_length(files.iter().map(|(.., version)| length(version).div_ceil(3) * 4).sum())?;
        for (name, kind, version) in files {
            let text = match last.assets.get(name) {
                Some((read, text)) if *read == version => text.clone(),
                _ => assets::encode(&store.bytes(name, kind, progress)?),
            };
            packer.assets.insert(name.to_owned(), (version, text));
        }
        Ok(packer)
    }

    fn shader_names(&self) -> Vec<String> {
        self.baseline.shader_files.keys().cloned().collect()
    }

    /// The files of assets, side files too, that are there to be read and are not embedded already.
    fn assets_on_disk(&self) -> BTreeMap<String, FileKind> {
        let (preset, store) = (self.preset(), Store::of(self.preset(), self.folder()));
        let mut files = assets::named(preset);
        files.extend(preset.asset_sources().into_iter().map(|(name, kind)| (name.to_owned(), kind)));
        files.retain(|name, kind| matches!(store.version(name, *kind), Version::OnDisk(..)));
        files
    }
}

/// A preset that would not open again is never written.
pub(super) fn check_length(bytes: u64) -> Result<(), LoadError> {
    match limits::FILE_BYTES {
        most if bytes > most => {
            Err(LoadError::OverLimit(format!("the preset would have {bytes} bytes, and the limit is {most}")))
        }
        _ => Ok(()),
    }
}
