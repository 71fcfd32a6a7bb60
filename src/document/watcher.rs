//! Hears from the system when a document's files are written. Until then it does nothing.
//!
//! Folders are watched, not files, since many editors save by putting a new file in the old one's place.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use notify::{
    Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::{AccessKind, AccessMode, ModifyKind, RenameMode},
};

use super::Part;

/// How long a file must be left alone, where nothing says that its writer is done.
const QUIET: Duration = Duration::from_millis(50);

/// Only Linux tells when a written file is closed.
const HEARS_CLOSING: bool = cfg!(target_os = "linux");

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Default)]
pub struct Watcher {
    system: Option<RecommendedWatcher>,
    parts: Vec<(Part, PathBuf)>,
    pending: Arc<Mutex<PendingChanges>>,
    /// Why some changes may go unnoticed.
    pub failure: Option<String>,
}

/// Shared with the system's thread.
#[derive(Default)]
struct PendingChanges {
    /// Every place at which a change would change a part.
    places: Vec<(Part, PathBuf)>,
    /// When to read a part; `None` while it is being written.
    due: BTreeMap<Part, Option<Instant>>,
}

impl Watcher {
    /// Watches these parts from now on, and gives those that are new or have been written.
    /// `wake` is told, from any thread, how soon to ask again.
    pub fn touched(
        &mut self,
        wake: impl Fn(Duration) + Send + 'static,
        parts: Vec<(Part, PathBuf)>,
    ) -> BTreeSet<Part> {
        let (now, mut pending) = (Instant::now(), lock(&self.pending));
        let ready = pending.due.extract_if(.., |_, due| due.is_some_and(|due| due <= now));
        let mut touched: BTreeSet<Part> = ready.map(|(part, _)| part).collect();
        if let Some(next) = pending.due.values().flatten().min() {
            wake(next.duration_since(now));
        }
        drop(pending);
        if touched.is_empty() && parts == self.parts {
            return touched;
        }
        touched.retain(|part| parts.iter().any(|(other, _)| other == part));
        let new = parts.iter().filter(|part| self.parts.binary_search(part).is_err());
        touched.extend(new.map(|(part, _)| part.clone()));
        self.parts = parts;
        // Again after every change, which may have moved a link or replaced a folder.
        self.failure =
            self.watch(wake).err().map(|error| format!("Other editors' saves may not show: {error}"));
        touched
    }

    fn watch(&mut self, wake: impl Fn(Duration) + Send + 'static) -> notify::Result<()> {
        let places =
            self.parts.iter().flat_map(|(part, path)| route(path).into_iter().map(|p| (part.clone(), p)));
        let places: Vec<(Part, PathBuf)> = places.collect();
        let folders: BTreeSet<PathBuf> =
            places.iter().filter_map(|(_, place)| Some(place.parent()?.to_owned())).collect();
        lock(&self.pending).places = places;
        if folders.is_empty() {
            self.system = None;
            return Ok(());
        }
        let pending = Arc::clone(&self.pending);
        let mut system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let wait = event.ok().and_then(|event| lock(&pending).note_event(&event));
            wait.inspect(|wait| wake(*wait));
        })?;
        let results = folders.iter().map(|folder| system.watch(folder, RecursiveMode::NonRecursive));
        let result = results.fold(Ok(()), Result::and);
        // The old one ends only now, so nothing is missed. Windows would keep both of two watches on one folder.
        self.system = Some(system);
        result
    }
}

impl PendingChanges {
    /// Gives how soon there is something to read, if the event is about a part at all.
    fn note_event(&mut self, event: &Event) -> Option<Duration> {
        let wait = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Some(Duration::ZERO),
            // Reading changes nothing, and each half of a rename is told by itself too.
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
            EventKind::Modify(ModifyKind::Data(_)) if HEARS_CLOSING => None,
            _ => Some(QUIET),
        };
        let is_about =
            |place: &Path| event.need_rescan() || event.paths.iter().any(|path| place.starts_with(path));
        let is_metadata = HEARS_CLOSING && matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_)));
        let mut soonest = None;
        for (part, _) in self.places.iter().filter(|(_, place)| is_about(place)) {
            // New permissions neither end a write nor put off a read.
            if !(is_metadata && self.due.contains_key(part)) {
                self.due.insert(part.clone(), wait.map(|wait| Instant::now() + wait));
                soonest = wait;
            }
        }
        soonest
    }
}

fn lock(pending: &Mutex<PendingChanges>) -> MutexGuard<'_, PendingChanges> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each link on the way to a file, and then the file or the first name that is missing.
fn route(path: &Path) -> Vec<PathBuf> {
    let (mut route, mut place, mut rest) = (Vec::new(), PathBuf::new(), path.to_owned());
    while let Some(step) = rest.components().next().filter(|_| route.len() < MOST_LINKS) {
        let is_drive = matches!(step, Component::Prefix(_));
        match step {
            Component::ParentDir => drop(place.pop()),
            Component::CurDir => {}
            _ => place.push(step),
        }
        rest = rest.components().skip(1).collect();
        match fs::read_link(&place) {
            Ok(target) => {
                route.push(place.clone());
                place.pop();
                rest = target.join(rest);
            }
            // A drive's name alone, as in `\\?\C:`, is no folder.
            Err(_) if place.has_root() && !is_drive && !place.is_dir() => break,
            Err(_) => {}
        }
    }
    // Windows and macOS tell of a file by its own spelling, in whatever case a shader names it.
    route.extend(fs::canonicalize(&place).ok().filter(|real| *real != place));
    route.push(place);
    route
}
