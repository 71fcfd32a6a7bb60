//! How far the learner has come: a small file for each lesson.
//!
//! Two windows may have one lesson open. The first to edit it claims the entry's edits, and the other's edits are
//! then ordinary unsaved work. So neither writes over the other.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::lessons::Lesson;
use crate::{
    document::{BackgroundWriter, Document, recovery::lock_file, write_atomically},
    preset::{self, Exercise, FORMAT, FieldPath, Preset, Step},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    New,
    Begun,
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonProgress {
    pub is_done: bool,
    pub step: usize,
    /// How many of an exercise's hints have been asked for.
    pub hints: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "standing")]
    progress: LessonProgress,
    /// A preset that has only steps: the first holds the edits of the lesson's own scene, the rest its steps'.
    edits: Option<String>,
}

/// One write of a lesson's entry.
struct Note {
    progress: LessonProgress,
    edits: Edits,
}

enum Edits {
    /// The edits are not this window's to change.
    Untouched,
    None,
    /// From the lesson as it was opened, to the lesson as it is now.
    Between(Box<[Preset; 2]>),
}

/// This window's right to write the open lesson's edits.
enum Claim {
    /// With the edits that the entry had when the lesson was opened.
    Unclaimed(Option<String>),
    Held {
        _lock: Option<File>,
    },
    /// Another window has edited the lesson since.
    Refused,
}

impl Default for Claim {
    fn default() -> Self {
        Self::Unclaimed(None)
    }
}

#[derive(Default)]
pub struct Journal {
    folder: PathBuf,
    marks: HashMap<Lesson, Mark>,
    writer: Option<BackgroundWriter<(PathBuf, Note)>>,
    failure: Option<String>,
    claim: Claim,
    /// The open lesson as it was resumed. Whatever differs from that is this window's own edit.
    resumed: Option<Preset>,
}

impl Journal {
    /// Nothing is read, written or started until it is needed.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn mark(&mut self, lesson: &Lesson) -> Mark {
        let read =
            || read(&self.folder.join(file_name(lesson))).map_or(Mark::New, |entry| entry.progress.mark());
        let mark = self.marks.get(lesson).copied().unwrap_or_else(read);
        *self.marks.entry(lesson.clone()).or_insert(mark)
    }

    /// Finishes with the open lesson, so that another window may take it over.
    pub fn leave(&mut self) {
        self.flush();
        (self.claim, self.resumed) = (Claim::Unclaimed(None), None);
    }

    /// Where the learner left off. Their edits come back as an edit, so that Undo gives the lesson itself.
    pub fn resume(&mut self, lesson: &Lesson, document: &mut Document) -> LessonProgress {
        self.leave();
        let Entry { progress, edits } = read(&self.folder.join(file_name(lesson))).unwrap_or_default();
        if let Some(edits) = edits.as_ref().and_then(|text| preset::read(text).ok()) {
            let resumed = with_edits(document.preset(), &edits.steps);
            if resumed != *document.preset() {
                document.edit(resumed);
            }
        }
        (self.claim, self.resumed) = (Claim::Unclaimed(edits), Some(document.preset().clone()));
        progress
    }

    /// Whether [`Self::note`] keeps all that was edited. The first edit claims the lesson for this window.
    pub fn can_keep(&mut self, lesson: &Lesson, document: &Document) -> bool {
        if let Claim::Unclaimed(edits) = &self.claim
            && self.resumed.as_ref() != Some(document.preset())
        {
            self.claim = claim(&self.folder.join(file_name(lesson)), edits.as_deref());
        }
        !matches!(self.claim, Claim::Refused) && holds_only_edits(document) && self.failure().is_none()
    }

    pub fn note(&mut self, lesson: &Lesson, progress: LessonProgress, document: &Document) {
        self.marks.insert(lesson.clone(), progress.mark());
        let edits = match self.claim {
            Claim::Unclaimed(_) | Claim::Refused => Edits::Untouched,
            Claim::Held { .. } if document.is_edited() && holds_only_edits(document) => {
                Edits::Between(Box::new([document.original().clone(), document.preset().clone()]))
            }
            Claim::Held { .. } => Edits::None,
        };
        let writer = self.writer.get_or_insert_with(|| {
            BackgroundWriter::start(|notes: Vec<(PathBuf, Note)>| {
                let mut latest = BTreeMap::from_iter(notes).into_iter();
                latest.try_for_each(|(path, note)| write(&path, note).map_err(|error| (path, error)))
            })
        });
        writer.send((self.folder.join(file_name(lesson)), Note { progress, edits }));
    }

    /// Waits until all that was noted is on the disk, or has failed to get there.
    pub fn flush(&mut self) {
        if let Some(mut writer) = self.writer.take() {
            writer.finish();
            self.failure = writer.failure();
        }
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.writer.as_ref().and_then(BackgroundWriter::failure).or_else(|| self.failure.clone())
    }
}

impl LessonProgress {
    fn mark(self) -> Mark {
        if self.is_done { Mark::Done } else { Mark::Begun }
    }
}

/// Work that has a file belongs in that file, and what rewrites a lesson is more than a learner's edit.
fn holds_only_edits(document: &Document) -> bool {
    let teaching = |preset: &Preset| {
        let steps = preset.steps.iter().map(|step| Step { edits: Vec::new(), ..step.clone() });
        let exercise = preset.exercise.clone().map(|exercise| Exercise { reset: Vec::new(), ..exercise });
        (preset.title.clone(), preset.notes.clone(), preset.embedded.clone(), Vec::from_iter(steps), exercise)
    };
    document.path().is_none() && teaching(document.original()) == teaching(document.preset())
}

fn file_name(lesson: &Lesson) -> String {
    let Lesson::File(path) = lesson else { return format!("{}.json", lesson.topic()) };
    // FNV-1a, since the standard library's hashes may change from one release to the next.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("file-{:016x}.json", path.as_os_str().as_encoded_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix))
}

fn read(path: &Path) -> Option<Entry> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// `resumed` is the edits that this window's work builds on.
fn claim(path: &Path, resumed: Option<&str>) -> Claim {
    // Where there are no locks, as on some network drives, the comparison has to do.
    let lock = lock_file(&path.with_extension("lock")).ok();
    let is_taken = lock.as_ref().is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)));
    match is_taken || read(path).and_then(|entry| entry.edits).as_deref() != resumed {
        true => Claim::Refused,
        false => Claim::Held { _lock: lock },
    }
}

fn write(path: &Path, Note { progress, edits }: Note) -> io::Result<()> {
    // No other window may write between this reading and this writing.
    let turn = lock_file(&path.with_file_name(".lock"))?;
    turn.lock().ok();
    let old = read(path).unwrap_or_default();
    let edits = match edits {
        Edits::Untouched => old.edits,
        Edits::None => None,
        Edits::Between(presets) => Some(edits_between(*presets)),
    };
    let (is_done, hints) = (progress.is_done || old.progress.is_done, progress.hints.max(old.progress.hints));
    let progress = LessonProgress { is_done, hints, ..progress };
    write_atomically(path, &serde_json::to_vec(&Entry { progress, edits })?)
}

fn edits_between([original, now]: [Preset; 2]) -> String {
    let of_scene = Step { edits: original.changes_to(&now), ..Step::default() };
    let of_step = |step: Step| Step { title: step.title, edits: step.edits, ..Step::default() };
    let steps = [of_scene].into_iter().chain(now.steps.into_iter().map(of_step)).collect();
    preset::write(&Preset { format: FORMAT, steps, ..Preset::default() })
}

/// A later release may have added steps, so they are known by their titles.
fn with_edits(lesson: &Preset, edits: &[Step]) -> Preset {
    let Some((of_scene, mut rest)) = edits.split_first() else { return lesson.clone() };
    let scene = lesson.changed(&of_scene.edits, &FieldPath::default(), &mut Vec::new());
    let mut resumed = super::absorb(lesson, 0, &lesson.with_scene(&scene));
    for step in &mut resumed.steps {
        if let Some(index) = rest.iter().position(|kept| kept.title == step.title) {
            step.edits.clone_from(&rest[index].edits);
            rest = &rest[index + 1..];
        }
    }
    resumed
}
