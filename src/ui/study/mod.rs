//! Where the user is in a lesson or an exercise, and what that means for the panes.

mod answers;
mod guide;
mod live_judge;
mod locks;
mod page;

pub use answers::{Answers, notice_task};
pub use guide::{Guide, Look, pick, take_pick};
pub use live_judge::LiveJudge;
pub use locks::broken_lock;
pub use page::Page;

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    course::{journal::LessonProgress, lessons::Lesson},
    preset::{Preset, Text},
};

/// Where the user is in a lesson. As part of the view, it starts afresh with each document.
#[derive(Default)]
pub struct LessonState {
    /// Where the document came from, if it is built in or has a file.
    pub lesson: Option<Lesson>,
    /// Whether the first thing to try is still offered.
    pub is_welcoming: bool,
    pub is_in_course: bool,
    pub has_next_lesson: bool,
    pub page: Page,
    pub is_done: bool,
    pub hints: usize,
    pub answers: Answers,
    pub class: ClassState,
    /// The file of the edits that were made in an earlier version of the lesson, and do not fit this one.
    pub set_aside: Option<PathBuf>,
    /// Whether the learner has asked what is wrong, in an exercise.
    pub wants_causes: bool,
    /// A solution that was only looked up does not count as done.
    pub saw_solution: bool,
    pub comparison: Comparison,
    /// How far from the middle the wipe stands, as a share of the picture's width.
    pub wipe: f32,
    /// Whether the lesson itself is being written, and whether it may be.
    pub is_writing: bool,
    pub may_write: bool,
    pub picking: Option<Picking>,
    /// The embedded images that the notes have shown while they were written.
    pub images: BTreeMap<String, Text>,
    /// Why the last edit was refused, or something else could not be done.
    pub refusal: Option<String>,
    /// A page to turn to once the panel is done, and perhaps what to store first.
    request: Option<(Page, Option<Preset>)>,
}

/// What a live class adds to a lesson.
#[derive(Default)]
pub struct ClassState {
    /// For a student who follows: the teacher's step, past which they would see the poll's answer.
    pub last_step: Option<usize>,
    /// For the teacher: how many have predicted the next step, and how many have joined.
    pub voters: Option<(usize, usize)>,
    /// For each choice, how many predicted it of the teacher's step.
    pub votes: Vec<usize>,
}

impl ClassState {
    pub fn allows(&self, step: usize) -> bool {
        self.last_step.is_none_or(|last| step <= last)
    }
}

/// How an exercise's goal is shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Comparison {
    #[default]
    Corner,
    SideBySide,
    Wipe,
    Difference,
}

/// What the next click on a field is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Picking {
    Pointer,
    /// What a try waits for.
    Task,
    Lock,
}

impl LessonState {
    pub fn turn_to(&mut self, page: Page) {
        self.request = Some((page, None));
    }

    /// An edit of more than the scene on show, such as of the order of the steps.
    pub fn store(&mut self, stored: Preset, page: Page) {
        self.request = Some((page, Some(stored)));
    }

    pub fn take_request(&mut self) -> Option<(Page, Option<Preset>)> {
        self.request.take()
    }

    /// What to note progress under. An ordinary file has none.
    pub fn noted_under(&self, preset: &Preset) -> Option<&Lesson> {
        let teaches = self.is_in_course || !preset.steps.is_empty() || preset.exercise.is_some();
        self.lesson.as_ref().filter(|lesson| teaches || matches!(lesson, Lesson::BuiltIn(_)))
    }

    pub fn progress(&self) -> LessonProgress {
        LessonProgress { is_done: self.is_done, step: self.page.step(), hints: self.hints }
    }

    /// Whether an exercise is being solved, and not written.
    pub fn is_solving(&self, preset: &Preset) -> bool {
        preset.exercise.is_some() && !self.is_writing
    }
}
