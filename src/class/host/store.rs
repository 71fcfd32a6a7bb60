//! A class on the teacher's disk, so that it goes on after the program has been restarted.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{HostError, Settings, board::Groups, room::Room};
use crate::{
    class::{Code, bundle, limits, protocol},
    document::{recovery::lock_file, write_atomically},
};

const RECORD: &str = "class.json";

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    pub code: Code,
    /// By [`protocol::now`].
    pub written: f64,
    /// On the disk, a file's text stands in a file of its own, which is written once.
    pub groups: Groups,
    pub room: Room,
}

impl Record {
    pub fn has_expired(&self) -> bool {
        protocol::now() - self.written > limits::RESUMING_TIME.as_secs_f64()
    }
}

/// Only one window at a time has it.
pub struct Store {
    folder: PathBuf,
    /// Where answers go that nobody has collected.
    pub(super) archive: PathBuf,
    lock: File,
}

impl Store {
    /// Whether a class was left without being ended, or is still held.
    pub fn has_class(home: &Path) -> bool {
        home.join("held").join(RECORD).exists()
    }

    pub fn open(home: &Path) -> Result<Self, HostError> {
        let folder = home.join("held");
        let lock =
            lock_file(&folder.join("lock")).map_err(|error| HostError::Store(folder.clone(), error))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(HostError::HeldElsewhere);
        }
        // The record has the class's code, the solution and the students' work.
        #[cfg(unix)]
        fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700)).ok();
        Ok(Self { folder, archive: home.join("answers"), lock })
    }

    /// Threads that are still ending may hold the store for a while, and write nothing more.
    pub(super) fn release(&self) {
        self.lock.unlock().ok();
    }

    pub(super) fn read(&self) -> Option<Record> {
        let mut record: Record = serde_json::from_slice(&fs::read(self.folder.join(RECORD)).ok()?).ok()?;
        for (name, text) in record.groups.values_mut().flatten().filter(|(name, _)| bundle::is_file(name)) {
            *text = fs::read_to_string(self.path_of(name)).ok()?.into();
        }
        Some(record)
    }

    pub(super) fn write(&self, mut record: Record) -> io::Result<()> {
        let mut files = BTreeSet::new();
        for (name, text) in record.groups.values_mut().flatten().filter(|(name, _)| bundle::is_file(name)) {
            let (path, text) = (self.path_of(name), std::mem::take(text));
            if !path.exists() {
                write_atomically(&path, text.as_bytes())?;
            }
            files.insert(path);
        }
        write_atomically(&self.folder.join(RECORD), &serde_json::to_vec(&record)?)?;
        self.remove_files_but(&files)
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        fs::remove_file(self.folder.join(RECORD)).ok();
        self.remove_files_but(&BTreeSet::new())
    }

    fn path_of(&self, entry: &str) -> PathBuf {
        self.folder.join(bundle::digest(entry) + ".file")
    }

    fn remove_files_but(&self, kept: &BTreeSet<PathBuf>) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let mut files =
            paths.filter(|path| path.extension().is_some_and(|it| it == "file") && !kept.contains(path));
        files.try_for_each(fs::remove_file)
    }
}

/// The code that this file was last served under on this port, or a new one that is remembered for it.
pub fn lasting_code(home: &Path, file: &Path, port: u16, is_renewed: bool) -> io::Result<Code> {
    let subject = format!("{port} {}", fs::canonicalize(file)?.display());
    let folder = home.join("served");
    let path = folder.join(bundle::digest(&subject));
    if let Some(code) =
        fs::read_to_string(&path).ok().and_then(|text| Code::parse(&text)).filter(|_| !is_renewed)
    {
        return Ok(code);
    }
    fs::create_dir_all(&folder)?;
    #[cfg(unix)]
    fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let code = Code::random()?;
    write_atomically(&path, code.to_string().as_bytes()).map(|()| code)
}
