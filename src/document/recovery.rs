//! Unsaved work, kept on disk so that it survives a crash.
//!
//! Each running window holds a lock file, and keeps its work in a file of the same name beside it.
//! The system releases the lock however the process ends, so work whose lock is free was left behind.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{BackgroundWriter, Baseline, Document, Part, write_atomically};
use crate::preset::{self, LoadError, Preset, Text};

#[derive(Serialize, Deserialize)]
struct Record {
    baseline: Baseline,
    preset: String,
    files: BTreeMap<String, Result<Text, LoadError>>,
    /// Saving over these must still ask.
    #[serde(default)]
    undone_reloads: Vec<Part>,
}

/// A snapshot, or `None` where there is nothing to keep.
type Work = Option<Document>;

/// Keeps one window's unsaved work, from a thread of its own.
pub struct Autosave {
    writer: BackgroundWriter<Work>,
    folder: PathBuf,
}

impl Autosave {
    pub fn start(folder: &Path) -> Self {
        Self::resume(folder, None)
    }

    fn resume(folder: &Path, mut slot: Option<Slot>) -> Self {
        let own = folder.to_owned();
        let writer = BackgroundWriter::start(move |mut works: Vec<Work>| {
            store(&own, &mut slot, works.pop().flatten()).map_err(|error| (own.clone(), error))
        });
        Self { writer, folder: folder.to_owned() }
    }

    /// For a second piece of work in the same window.
    pub fn another(&self) -> Self {
        Self::start(&self.folder)
    }

    /// Keeps the document if it has unsaved edits, and forgets what was kept if not.
    pub fn keep(&self, document: &Document) {
        self.writer.send(document.is_edited().then(|| document.snapshot()));
    }

    /// The user chose to throw the work away.
    pub fn forget(&self) {
        self.writer.send(None);
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.writer.failure()
    }
}

fn store(folder: &Path, slot: &mut Option<Slot>, work: Work) -> io::Result<()> {
    let Some(Document { baseline, history, .. }) = work else {
        return slot.take().map_or(Ok(()), Slot::delete);
    };
    let slot = match slot {
        Some(slot) => slot,
        None => slot.insert(Slot::create(folder)?),
    };
    let (preset, undone_reloads) = (history.present(), history.undone_reloads());
    let record =
        Record { baseline, preset: preset::write(preset), files: preset.files.clone(), undone_reloads };
    write_atomically(&slot.work, &serde_json::to_vec(&record)?)
}

/// A place for one piece of work, locked for as long as this value lives.
struct Slot {
    work: PathBuf,
    _lock: File,
}

impl Slot {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (lock, path) =
            tempfile::Builder::new().prefix("work-").suffix(".lock").tempfile_in(folder)?.keep()?;
        lock.lock()?;
        Ok(Self { work: path.with_extension("json"), _lock: lock })
    }

    fn claim(work: PathBuf) -> Option<Self> {
        let lock = lock_file(&work.with_extension("lock")).ok()?;
        lock.try_lock().ok()?;
        Some(Self { work, _lock: lock })
    }

    fn delete(self) -> io::Result<()> {
        // On a full disk, the work may never have got there.
        if self.work.exists() {
            fs::remove_file(&self.work)?;
        }
        fs::remove_file(self.work.with_extension("lock"))
    }
}

/// Work that a window left behind. Dropping it leaves it on disk, to be offered again.
pub struct RecoverableWork {
    slot: Slot,
    pub document: Document,
}

impl RecoverableWork {
    /// The newest first.
    pub fn find(folder: &Path) -> Vec<Self> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut works: Vec<PathBuf> =
            entries.filter(|path| path.extension().is_some_and(|e| e == "json")).collect();
        works
            .sort_by_cached_key(|path| std::cmp::Reverse(fs::metadata(path).and_then(|m| m.modified()).ok()));
        works.into_iter().filter_map(Slot::claim).filter_map(Self::read).collect()
    }

    fn read(slot: Slot) -> Option<Self> {
        let Record { baseline, preset, files, undone_reloads } =
            serde_json::from_slice(&fs::read(&slot.work).ok()?).ok()?;
        let shader = |name: &str| match (baseline.shader_files.get(name), files.get(name)) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(Err(why))) => Err(why.clone()),
            (None, _) => Err(format!("`{name}` has not been read").into()),
        };
        let unread = Baseline { shader_files: BTreeMap::new(), ..baseline.clone() };
        let mut document = Document::load(unread, shader).ok()?;
        // The window starts without waiting for work that may only be discarded.
        document.leave_big_files();
        // It also knows the shader files that only the edits, or an undone step, name.
        for (name, file) in baseline.shader_files {
            document.learn(&name, Ok(file));
        }
        document.edit(Preset { files, ..preset::read(&preset).ok()? });
        document.history.note_undone_reloads(undone_reloads);
        Some(Self { slot, document })
    }

    /// The work, and an autosave that carries on in its place, so that it is never off the disk.
    pub fn restore(self) -> (Document, Autosave) {
        let folder = super::folder_of(&self.slot.work).to_owned();
        (self.document, Autosave::resume(&folder, Some(self.slot)))
    }

    pub fn discard(self) -> io::Result<()> {
        self.slot.delete()
    }
}

/// Windows does not lock a file that is open only for appending.
pub(crate) fn lock_file(path: &Path) -> io::Result<File> {
    fs::create_dir_all(super::folder_of(path))?;
    File::options().create(true).write(true).truncate(false).open(path)
}
