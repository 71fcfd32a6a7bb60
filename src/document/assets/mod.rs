//! Loading the images, meshes and raw data that a preset names.
//!
//! They are never edited or written here, so loading is no undo step: every step holds the same assets.

mod adopt;
mod bitmap;
mod reader;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use super::{Document, Progress};
use crate::preset::{Asset, Assets, Content, Data, FileKind, LoadError, Preset, Version, limits};
pub use adopt::adopt;
pub(super) use adopt::drop_unused;
use reader::Reader;
pub(super) use reader::Store;
pub use reader::encode;

/// Files of no more bytes than this load too quickly to be worth another thread.
const SMALL_BYTES: u64 = 256 << 10;

/// Files to load. It needs nothing of its document, and so can run on any thread.
pub struct Load {
    store: Store,
    files: Vec<(String, FileKind)>,
    /// The meshes whose tangents are read. Computing those is slow, so it is part of loading.
    with_tangents: BTreeSet<String>,
    /// Whether only the notes show one of the files. No picture waits for that, and a small file may hold many pixels.
    has_note_image: bool,
    /// The assets that stay, which count towards the limits.
    kept: Assets,
}

impl Load {
    /// The assets of `preset` that `is_due` picks, if there are any.
    fn of(
        preset: &Preset,
        folder: Option<&Path>,
        is_due: impl Fn(&str, Option<&Asset>) -> bool,
    ) -> Option<Self> {
        let mut kept = preset.assets.clone();
        let due = named(preset).into_iter().filter(|(name, _)| is_due(name, kept.0.get(name).map(|a| &**a)));
        let files: Vec<_> = due.collect();
        for (name, _) in &files {
            kept.0.remove(name);
        }
        let tangents = preset.buffers.iter().filter(|buffer| matches!(buffer.data, Data::Tangents(_)));
        let with_tangents = tangents.filter_map(|buffer| Some(buffer.data.file()?.0.to_owned())).collect();
        let (in_notes, drawn) = (preset.note_images(), preset.asset_paths());
        let has_note_image =
            files.iter().any(|(name, _)| in_notes.contains(name) && !drawn.contains_key(&**name));
        let store = || Store::of(preset, folder);
        (!files.is_empty()).then(|| Self { store: store(), files, with_tangents, has_note_image, kept })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.iter().map(|(name, _)| name)
    }

    pub fn is_small(&self) -> bool {
        let bytes = self.files.iter().map(|(name, kind)| match self.store.version(name, *kind) {
            // A glTF file is small itself, however big its side files are.
            _ if name.to_lowercase().ends_with(".gltf") => SMALL_BYTES + 1,
            Version::Embedded(text) => text.len() as u64,
            Version::OnDisk(length, _) => length,
            Version::Missing => 0,
        });
        !self.has_note_image && bytes.sum::<u64>() <= SMALL_BYTES
    }

    /// A file that cannot be loaded gives an asset that says why.
    pub fn run(&self, progress: &Progress) -> Assets {
        let size = |asset: &Asset| asset.content.as_ref().map_or(0, Content::bytes) as u64;
        let mut bytes: u64 = self.kept.0.values().map(|asset| size(asset)).sum();
        let mut loaded = Assets::default();
        for (name, kind) in &self.files {
            let mut reader = Reader { store: &self.store, progress, name, sources: BTreeMap::new() };
            let (most_files, most_bytes) = (limits::ASSET_FILES, limits::ASSET_BYTES);
            let content = if self.kept.0.len() + loaded.0.len() >= most_files {
                Err(LoadError::OverLimit(format!("`{name}` is one file too many; the limit is {most_files}")))
            } else if bytes > most_bytes {
                Err(LoadError::OverLimit(format!(
                    "`{name}` comes after files that take {bytes} bytes; the limit is {most_bytes}"
                )))
            } else {
                load(&mut reader, *kind)
            };
            if let Ok(Content::Mesh(mesh)) = &content
                && self.with_tangents.contains(name)
            {
                mesh.tangents();
            }
            let asset = Asset { content, sources: reader.sources };
            bytes += size(&asset);
            loaded.0.insert(name.clone(), Arc::new(asset));
        }
        loaded
    }
}

fn load(reader: &mut Reader<'_>, kind: FileKind) -> Result<Content, LoadError> {
    let name = reader.name;
    let bytes = reader.bytes(name, kind)?;
    let failed = |cause| LoadError::Decoding { name: name.to_owned(), cause: Box::new(cause) };
    let (progress, doing) = (reader.progress, format!("Loading {name}"));
    let report = |share| progress.report(&doing, share).map_err(|error| error.to_string().into());
    report(None).map_err(failed)?;
    match kind {
        FileKind::Image => Ok(Content::Image(Arc::new(bitmap::decode(name, &bytes).map_err(failed)?))),
        FileKind::Mesh => {
            let side = &mut |path: &str, kind| reader.side_file(path, kind);
            let mesh = crate::mesh::read(name, bytes, side, &|share| report(Some(share)));
            Ok(Content::Mesh(Arc::new(mesh.map_err(failed)?)))
        }
        _ => Ok(Content::Raw(Arc::new(bytes))),
    }
}

impl Store {
    pub(super) fn of(preset: &Preset, folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), embedded: preset.embedded.clone() }
    }
}

/// The assets that the notes or any scene of the preset name.
pub(super) fn named(preset: &Preset) -> BTreeMap<String, FileKind> {
    named_in(preset, &preset.other_scenes())
}

fn named_in(preset: &Preset, others: &[Preset]) -> BTreeMap<String, FileKind> {
    let paths = others.iter().chain([preset]).flat_map(Preset::asset_paths);
    let in_notes = preset.note_images().into_iter().map(|name| (name, FileKind::Image));
    paths.map(|(name, kind)| (name.to_owned(), kind)).chain(in_notes).collect()
}

/// Loads what a preset names and does not hold yet. A document made from it keeps what was loaded.
pub fn load_into(preset: &mut Preset, folder: Option<&Path>, progress: &Progress) {
    if let Some(load) = Load::of(preset, folder, |_, asset| asset.is_none()) {
        preset.assets.0.extend(load.run(progress).0);
    }
}

/// Whether the asset came from other entries of `embedded` than the preset has.
fn is_outdated(asset: &Asset, preset: &Preset) -> bool {
    asset.sources.iter().any(|(name, (_, version))| match version {
        Version::Embedded(text) => preset.embedded.get(name) != Some(text),
        _ => preset.embedded.contains_key(name),
    })
}

impl Document {
    /// Lets go of what the present does not name, and loads what it names for the first time.
    pub(super) fn follow_assets(&mut self, others: &[Preset]) {
        let (present, mut assets) = (self.preset(), self.saved.assets.clone());
        let named = named_in(present, others);
        // An edit may bring assets along.
        for (name, asset) in &present.assets.0 {
            assets.0.entry(name.clone()).or_insert_with(|| Arc::clone(asset));
        }
        assets.0.retain(|name, asset| named.contains_key(name.as_str()) && !is_outdated(asset, present));
        let has_all = assets.0.len() == named.len();
        self.set_assets(assets);
        if !has_all
            && let Some(load) = self.load_due().filter(|load| !self.leaves_big_files || load.is_small())
        {
            let mut assets = load.run(&Progress::default());
            assets.0.extend(load.kept.0);
            self.set_assets(assets);
        }
    }

    /// From now on an edit does not wait for a big file. The caller runs [`Self::load_due`] instead.
    pub fn leave_big_files(&mut self) {
        self.leaves_big_files = true;
    }

    /// What the present names and does not hold yet.
    pub fn load_due(&self) -> Option<Load> {
        Load::of(self.preset(), self.folder(), |_, asset| asset.is_none())
    }

    /// The assets whose files are no longer as they were read.
    pub fn reload_due(&self) -> Option<Load> {
        let store = Store::of(self.preset(), self.folder());
        let has_changed = |asset: &Asset| {
            asset.sources.iter().any(|(name, (kind, read))| store.version(name, *kind) != *read)
        };
        Load::of(self.preset(), self.folder(), |_, asset| asset.is_some_and(has_changed))
    }

    /// A load of the named assets, whether or not their files have changed.
    pub fn load_again(&self, names: &BTreeSet<String>) -> Option<Load> {
        Load::of(self.preset(), self.folder(), |name, _| names.contains(name))
    }

    /// Takes in what a [`Load`] gave. Says of each asset that was there before whether it was replaced, or
    /// why not: what a half-written or deleted file last held stays.
    pub fn take_loaded(&mut self, loaded: Assets) -> Vec<(String, Result<(), LoadError>)> {
        let (mut assets, mut outcomes) = (self.saved.assets.clone(), Vec::new());
        for (name, mut new) in loaded.0 {
            match (assets.0.get(&name).map(|old| &old.content), &new.content) {
                (Some(Ok(old)), Err(why)) => {
                    outcomes.push((name.clone(), Err(why.clone())));
                    new = Arc::new(Asset { content: Ok(old.clone()), sources: new.sources.clone() });
                }
                (Some(_), Ok(_)) => outcomes.push((name.clone(), Ok(()))),
                _ => {}
            }
            assets.0.insert(name, new);
        }
        self.set_assets(assets);
        self.follow_assets(&self.preset().other_scenes());
        outcomes
    }

    fn set_assets(&mut self, assets: Assets) {
        if assets != self.saved.assets || assets != self.preset().assets {
            self.rewrite(|preset| preset.assets = assets.clone());
        }
    }
}
