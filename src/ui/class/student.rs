//! Following a class: showing what the teacher shows, until the first edit makes it the student's own copy.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Context;

use super::ClassCommand;
use crate::{
    class::{
        Connection, Followed, Follower, Link, Membership, Notify, bundle,
        protocol::{self, CheckpointInfo, Handout, Poll, Screen, Wishes},
    },
    course,
    document::{Document, file_stem},
    preset::{Preset, Text, free_name},
    ui::{
        Workbench,
        files::{Files, Next},
        job::{Access, Job},
        study::ClassState,
    },
};

/// What of the class a student can look at.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Teacher,
    Checkpoint(CheckpointInfo),
    Exercise,
    Copy(PathBuf),
}

pub struct Student {
    pub follower: Follower,
    pub followed: Arc<Followed>,
    pub membership: Membership,
    pub asks_for_help: bool,
    /// `None` is the student's own work.
    pub place: Option<Place>,
    /// The window's document, its file and its preset, when the student last had no part in them.
    untouched: (u64, Option<PathBuf>, Preset),
    /// The number of the document that came from the class.
    received: Option<u64>,
    /// The title and the goal of the open exercise, and the id that they give.
    exercise: Option<((String, Text), String)>,
    /// The number of the document that is the answer, which may have no file yet.
    answer: Option<u64>,
    /// The teacher's screen as the window last took it over.
    screen: Option<Screen>,
    opening: Option<Job<Document>>,
    sent: (Wishes, Option<Preset>),
    stored: Membership,
    membership_file: PathBuf,
    /// This class's folder of copies, and those in it, the newest first.
    folder: PathBuf,
    pub copies: Vec<PathBuf>,
}

pub fn membership_file(folder: &Path) -> PathBuf {
    folder.join("joined.json")
}

impl Student {
    pub fn join(link: Link, folder: &Path, notify: Notify) -> io::Result<Self> {
        let membership_file = membership_file(folder);
        let membership = Membership::load(&membership_file).for_class(&link)?;
        let wishes =
            Wishes { name: membership.name.clone(), is_sharing: membership.is_sharing, ..Wishes::default() };
        let folder = folder.join("copies").join(&bundle::digest(&membership.link)[..8]);
        Ok(Self {
            follower: Follower::join(link, membership.key.clone(), wishes.clone(), notify)?,
            followed: Arc::default(),
            membership,
            asks_for_help: false,
            place: None,
            untouched: Default::default(),
            received: None,
            exercise: None,
            answer: None,
            screen: None,
            opening: None,
            sent: (wishes, None),
            stored: Membership::default(),
            membership_file,
            copies: copies_in(&folder),
            folder,
        })
    }

    /// Whether the open work began as the teacher's, and is kept by itself when the student goes elsewhere.
    pub fn is_in_copy(&self, bench: &Workbench) -> bool {
        let path = bench.document().path();
        self.place.is_none()
            && path
                .map_or(self.received == Some(bench.document_number()), |path| path.starts_with(&self.folder))
    }

    /// Whether the open preset is the exercise that is handed out.
    pub fn is_on_exercise(&self) -> bool {
        self.exercise
            .as_ref()
            .zip(self.followed.handout.as_ref())
            .is_some_and(|((_, id), handout)| *id == handout.id)
    }

    /// The file of the answer to the exercise that is handed out, once it has one.
    pub fn answer_file(&self) -> Option<&Path> {
        let ((id, path), handout) = self.membership.answer.as_ref().zip(self.followed.handout.as_ref())?;
        (*id == handout.id).then_some(path)
    }

    /// Of several copies of the exercise only the first counts, so that a stray edit of the teacher's replaces nothing.
    pub fn is_in_answer(&self, bench: &Workbench) -> bool {
        let is_that =
            |file| bench.document().path() == Some(file) || self.answer == Some(bench.document_number());
        self.place.is_none() && self.is_on_exercise() && self.answer_file().is_none_or(is_that)
    }

    pub fn make_this_the_answer(&mut self) {
        self.membership.answer = None;
    }

    fn note_answer(&mut self, bench: &Workbench, file: Option<&Path>) {
        if self.is_in_answer(bench) {
            self.answer = Some(bench.document_number());
            self.membership.answer =
                self.exercise.as_ref().zip(file).map(|((_, id), file)| (id.clone(), file.to_owned()));
        }
    }

    fn follow_exercise(&mut self, preset: &Preset) {
        let terms = preset.exercise.as_ref().and_then(|it| Some((preset.title.clone(), it.goal.clone()?)));
        if self.exercise.as_ref().map(|(old, _)| old) != terms.as_ref() {
            self.exercise = terms.zip(Handout::id_of(preset));
        }
    }

    /// The teacher's question, while it is open.
    pub fn poll(&self) -> Option<Poll<'_>> {
        let Followed { live: Some(Ok(live)), screen, .. } = &*self.followed else { return None };
        Poll::about(live.preset(), screen.step.saturating_add(1)).filter(|_| screen.is_led)
    }

    pub fn go_to(&mut self, place: Place, bench: &mut Workbench, files: &mut Files) {
        let then = ClassCommand::Arrive(place).into();
        if self.place.is_some() && self.received == Some(bench.document_number()) {
            files.carry_out(bench, then);
        } else if self.is_in_copy(bench) && bench.document().is_edited() {
            let path =
                bench.document().path().map_or_else(|| self.new_copy(bench.document()), Path::to_owned);
            self.note_answer(bench, Some(&path));
            files.keep_copy(bench, path, then);
        } else {
            files.request(bench, Next::Command(then));
        }
    }

    fn new_copy(&self, document: &Document) -> PathBuf {
        // The teacher's words are only a part of the name, and never a path.
        let stem = format!("{}-copy", file_stem(&document.name())).trim_start_matches('-').to_owned();
        let path = |stem: &str| self.folder.join(format!("{stem}.ron"));
        path(&free_name(&stem, |stem| path(stem).exists()))
    }

    /// The open work has been kept, or the student has let it go.
    pub fn arrive(&mut self, place: Place, ctx: &Context, bench: &mut Workbench, files: &mut Files) {
        self.copies = copies_in(&self.folder);
        let entry = match (place.clone(), self.answer_file().filter(|file| file.exists()).map(Path::to_owned))
        {
            (Place::Copy(path), _) | (Place::Exercise, Some(path)) => {
                self.place = None;
                return files.open_copy(bench, path);
            }
            (Place::Teacher, _) => None,
            (Place::Checkpoint(info), _) => Some(info.entry),
            (Place::Exercise, None) => {
                self.make_this_the_answer();
                Some(protocol::HANDOUT.to_owned())
            }
        };
        let followed = Arc::clone(&self.followed);
        self.opening = entry.map(|entry| {
            Job::start(ctx, Access::Reads, move |_| {
                Ok(bundle::open(
                    &followed.entries,
                    &entry,
                    followed.live.as_ref().and_then(|live| live.as_ref().ok()),
                )?)
            })
        });
        (self.place, self.screen) = (Some(place), None);
        self.note_untouched(bench);
    }

    fn note_untouched(&mut self, bench: &Workbench) {
        self.untouched = (
            bench.document_number(),
            bench.document().path().map(Path::to_owned),
            bench.document().preset().clone(),
        );
    }

    /// Looking round with the camera is no edit.
    fn notice_edit(&mut self, bench: &Workbench) {
        let ((number, path, before), document) = (&self.untouched, bench.document());
        let is_only_looked_at = || {
            let (before, now) = (course::shown(before, bench.step()), bench.shown());
            before.camera != now.camera
                && Preset { camera: now.camera, steps: now.steps.clone(), ..before } == *now
        };
        let is_saved = document.path() != path.as_deref();
        let is_own = || is_saved || (before != document.preset() && !is_only_looked_at());
        if self.place.is_some() && (*number != bench.document_number() || is_own()) {
            (self.place, self.opening) = (None, None);
        }
    }

    pub fn receive(&mut self, bench: &mut Workbench, files: &mut Files) {
        self.notice_edit(bench);
        let is_news =
            !Arc::ptr_eq(&std::mem::replace(&mut self.followed, self.follower.followed()), &self.followed);
        let is_following = self.place == Some(Place::Teacher);
        if is_following && (is_news || self.screen.is_none()) {
            self.follow_teacher(bench, files);
        }
        if !is_following || matches!(self.follower.connection(), Connection::Ended(_)) {
            bench.view.study.class = ClassState::default();
        }
        let Some(opened) = self.opening.as_ref().and_then(Job::result) else { return };
        self.opening = None;
        match opened {
            Ok(document) => self.open(document, bench, files),
            Err(why) => {
                self.place = None;
                files.fail("This cannot be opened", format!("The teacher has sent it, but {why}."));
            }
        }
        if let Some(Place::Checkpoint(CheckpointInfo { step, view, .. })) = &self.place {
            bench.look_at_step(*step, view.clone());
        }
    }

    fn open(&mut self, document: Document, bench: &mut Workbench, files: &mut Files) {
        files.forget_document();
        bench.replace(document, None);
        self.received = Some(bench.document_number());
        self.note_untouched(bench);
    }

    fn follow_teacher(&mut self, bench: &mut Workbench, files: &mut Files) {
        let followed = Arc::clone(&self.followed);
        let Followed { live: Some(Ok(live)), screen, clock_offset, .. } = &*followed else { return };
        let before = self.screen.replace(screen.clone()).filter(|before| before.document == screen.document);
        if before.is_none() {
            self.open(live.snapshot(), bench, files);
        }
        let last_step = screen.is_led.then_some(screen.step);
        bench.view.study.class = ClassState { last_step, voters: None, votes: screen.votes.clone() };
        // A student who has turned back stays there until the teacher does something.
        let has_moved = before.as_ref().is_none_or(|before| before.step != screen.step);
        if has_moved || self.untouched.2 != *live.preset() {
            bench.take_over(
                live.snapshot(),
                if screen.is_led || has_moved { screen.step } else { bench.step() },
            );
            self.note_untouched(bench);
        }
        bench.look_as(screen, &before.unwrap_or_default(), protocol::now() + clock_offset);
    }

    pub fn send(&mut self, bench: &Workbench) {
        self.notice_edit(bench);
        self.follow_exercise(bench.document().preset());
        if self.membership.answer.is_none() || bench.document().path().is_some() {
            self.note_answer(bench, bench.document().path());
        }
        let step = self.followed.screen.step.saturating_add(1);
        let guess = |poll: Poll<'_>| Some((poll.id, bench.view.study.answers.guess(step, poll.asked)?));
        let Membership { name, is_sharing, .. } = self.membership.clone();
        let vote = self.poll().and_then(guess).or(self.sent.0.vote.clone());
        let wishes =
            Wishes { name, is_sharing, asks_for_help: self.asks_for_help, vote, ..Wishes::default() };
        if wishes != self.sent.0 {
            self.follower.wish(wishes.clone());
            self.sent.0 = wishes;
        }
        let preset = bench.document().preset();
        if is_sharing && self.is_in_answer(bench) && self.sent.1.as_ref() != Some(preset) {
            self.follower.offer(bench.document().snapshot());
            self.sent.1 = Some(preset.clone());
        }
        // Without it, the student only gets another seat after a restart.
        if self.stored != self.membership {
            self.stored = self.membership.clone();
            self.stored.store(&self.membership_file).ok();
        }
    }
}

fn copies_in(folder: &Path) -> Vec<PathBuf> {
    let mut copies = course::presets_in(folder).unwrap_or_default();
    copies.sort_by_cached_key(|path| {
        std::cmp::Reverse(fs::metadata(path).and_then(|file| file.modified()).ok())
    });
    copies
}
