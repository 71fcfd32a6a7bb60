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

use super::{lessons::Lesson, steps};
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
    /// That of the open step, which a later release may have moved.
    title: Option<String>,
    /// A preset that has only steps: the first holds the edits of the lesson's own scene, the rest its steps'.
    edits: Option<String>,
}

/// One write of a lesson's entry.
struct Note {
    progress: LessonProgress,
    title: Option<String>,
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
    set_aside: Option<PathBuf>,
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
        (self.claim, self.resumed, self.set_aside) = (Claim::Unclaimed(None), None, None);
    }

    /// Where the learner left off. Their edits come back as an edit, so that Undo gives the lesson itself.
    pub fn resume(&mut self, lesson: &Lesson, document: &mut Document) -> LessonProgress {
        self.leave();
        let path = self.folder.join(file_name(lesson));
        let Entry { mut progress, title, edits } = read(&path).unwrap_or_default();
        let kept = edits.as_ref().and_then(|text| preset::read(text).ok()).unwrap_or_default().steps;
        let (resumed, is_whole) = with_edits(document.preset(), &kept);
        if resumed != *document.preset() {
            document.edit(resumed);
        }
        self.set_aside = edits.as_ref().filter(|_| !is_whole).and_then(|text| set_aside(&path, text).ok());
        let title = title.or_else(|| Some(kept.get(progress.step)?.title.clone()));
        let steps =
            (1..).zip(&document.preset().steps).filter(|(_, step)| Some(&step.title) == title.as_ref());
        let nearest =
            steps.map(|(number, _)| number).min_by_key(|number: &usize| number.abs_diff(progress.step));
        progress.step = nearest.unwrap_or(progress.step);
        (self.claim, self.resumed) = (Claim::Unclaimed(edits), Some(document.preset().clone()));
        progress
    }

    /// The file that holds the resumed lesson's edits as they were, if some no longer fit it.
    pub fn set_aside(&self) -> Option<&Path> {
        self.set_aside.as_deref()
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
        let title = document.preset().steps.get(progress.step.wrapping_sub(1)).map(|step| step.title.clone());
        writer.send((self.folder.join(file_name(lesson)), Note { progress, title, edits }));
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
        let words = (preset.title.clone(), preset.notes.clone(), preset.view.clone());
        (words, preset.embedded.clone(), Vec::from_iter(steps), exercise)
    };
    document.path().is_none() && teaching(document.original()) == teaching(document.preset())
}

fn file_name(lesson: &Lesson) -> String {
    let Lesson::File(path) = lesson else { return format!("{}.json", lesson.topic()) };
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
    format!("file-{:016x}.json", hash(path.as_os_str().as_encoded_bytes()))
}

/// FNV-1a, since the standard library's hashes may change from one release to the next.
fn hash(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// The next edit writes over the entry, so this copy goes beside it, under a name that other edits never get.
fn set_aside(entry: &Path, edits: &str) -> io::Result<PathBuf> {
    let path = entry.with_extension(format!("{:08x}.ron", hash(edits.as_bytes()) as u32));
    if !path.exists() {
        write_atomically(&path, edits.as_bytes())?;
    }
    Ok(path)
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

fn write(path: &Path, Note { progress, title, edits }: Note) -> io::Result<()> {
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
    write_atomically(path, &serde_json::to_vec(&Entry { progress, title, edits })?)
}

fn edits_between([original, now]: [Preset; 2]) -> String {
    let of_scene = Step { edits: original.changes_to(&now), ..Step::default() };
    let of_step = |step: Step| Step { title: step.title, edits: step.edits, ..Step::default() };
    let steps = [of_scene].into_iter().chain(now.steps.into_iter().map(of_step)).collect();
    preset::write(&Preset { format: FORMAT, steps, ..Preset::default() })
}

/// The lesson with those of the edits that fit it, and whether all did. A later release may have rewritten it.
fn with_edits(lesson: &Preset, edits: &[Step]) -> (Preset, bool) {
    let Some((of_scene, kept)) = edits.split_first() else { return (lesson.clone(), true) };
    let mut misfits = Vec::new();
    // A lesson that has gained steps no longer shows its own scene, so its edits go to the first.
    let step = usize::from(kept.is_empty() && !lesson.steps.is_empty() && lesson.exercise.is_none());
    let scene = super::shown(lesson, step).changed(&of_scene.edits, &FieldPath::default(), &mut misfits);
    let mut resumed = super::absorb(lesson, step, &lesson.with_scene(&scene));
    let mut is_whole = misfits.is_empty();
    for (old, place) in kept.iter().zip(places(kept, &lesson.steps)).filter(|(old, _)| !old.edits.is_empty())
    {
        let Some(index) = place else {
            is_whole = false;
            continue;
        };
        let (mut scene, _) = steps::scenes(&resumed, index + 1, &mut Vec::new());
        let fitting = old.edits.iter().filter(|edit| edit.apply(&mut scene).is_ok());
        resumed.steps[index].edits = fitting.cloned().collect();
        is_whole &= resumed.steps[index].edits.len() == old.edits.len();
    }
    (resumed, is_whole)
}

/// Where each old step is now: under its title, or else in its old place, if no old title stands there.
fn places(old: &[Step], new: &[Step]) -> Vec<Option<usize>> {
    let mut is_taken = vec![false; new.len()];
    let by_title = |step: &Step| {
        let index = (0..new.len()).find(|&index| !is_taken[index] && new[index].title == step.title)?;
        is_taken[index] = true;
        Some(index)
    };
    let places: Vec<_> = old.iter().map(by_title).collect();
    let or_same = |(index, place): (usize, Option<usize>)| {
        place.or((is_taken.get(index) == Some(&false)).then_some(index))
    };
    places.into_iter().enumerate().map(or_same).collect()
}
