//! A class on the teacher's disk, so that it goes on after the program has been restarted.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{HostError, Settings, board::Groups, room::Room};
use crate::{
    class::{Code, bundle, limits, protocol},
    document::{recovery::lock_file, write_atomically},
    preset::Text,
};

const RECORD: &str = "class.json";

/// On the disk, each file of a preset stands apart, so that it is written once.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    pub code: Code,
    /// By [`protocol::now`].
    pub written: f64,
    pub groups: Groups,
    pub room: Room,
}

impl Record {
    fn files(&mut self) -> impl Iterator<Item = (&String, &mut Text)> {
        let exercise = self.room.exercise.iter_mut().map(Arc::make_mut);
        let all = self.groups.values_mut().chain(exercise.flat_map(|it| [&mut it.teachers, &mut it.files]));
        all.flatten().filter(|(name, _)| bundle::is_file(name))
    }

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

    /// A record that cannot be read is moved to the archive, since it may hold answers.
    pub(super) fn read(&self) -> Result<Option<Record>, HostError> {
        let path = self.folder.join(RECORD);
        let read = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice::<Record>(&bytes)?));
        let mut record = match read {
            Ok(record) => record,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => {
                let aside = self.archive.join(format!("unreadable-{:.0}", protocol::now()));
                let set_aside = || {
                    fs::create_dir_all(&aside)?;
                    let mut paths =
                        fs::read_dir(&self.folder)?.flatten().filter(|entry| entry.file_name() != "lock");
                    paths.try_for_each(|entry| fs::rename(entry.path(), aside.join(entry.file_name())))
                };
                set_aside().map_err(|error| HostError::Store(aside.clone(), error))?;
                return Err(HostError::Unreadable(aside, error));
            }
        };
        // A preset that lacks a file says so, and the answers do not depend on it.
        for (name, text) in record.files() {
            *text = fs::read_to_string(self.path_of(name)).unwrap_or_default().into();
        }
        Ok(Some(record))
    }

    pub(super) fn write(&self, mut record: Record) -> io::Result<()> {
        let mut files = BTreeSet::new();
        for (name, text) in record.files() {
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
