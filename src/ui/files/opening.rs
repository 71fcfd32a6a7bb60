//! New, Open and Quit: whatever takes the open work away, after asking about its edits.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;

use super::{Dialog, Files, Task, running::Recorded};
use crate::{
    course::lessons::Lesson,
    document::{Document, Progress, recovery::RecoverableWork},
    import,
    ui::{
        Workbench, authoring,
        command::Command,
        editor,
        job::{Access, JobResult},
        starter::Starter,
        study::Page,
        widgets,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Files(Vec<PathBuf>),
    Text(String),
}

impl Given {
    fn only_file(&self) -> Option<&Path> {
        let Self::Files(paths) = self else { return None };
        paths.first().filter(|_| paths.len() == 1).map(PathBuf::as_path)
    }

    fn task(&self) -> Task {
        let (subject, failure) = match self {
            Self::Files(paths) => (super::names(paths), "This file cannot be opened"),
            Self::Text(_) => ("The pasted text".to_owned(), "This text cannot be opened"),
        };
        Task { access: Access::Reads, doing: "Opening", subject, failure }
    }

    fn read(self, progress: &Progress) -> JobResult<Next> {
        let opened = match &self {
            Self::Files(paths) => import::files(paths, None, progress),
            Self::Text(text) => import::pasted(text, progress),
        };
        Ok(Next::Opened(self, Box::new(opened?.document)))
    }
}

/// Something that takes the open work away.
pub enum Next {
    New,
    Opened(Given, Box<Document>),
    /// A student's answer, behind which the open work waits, and the way back from that.
    Visit(Box<Document>),
    OwnWork,
    /// One that opens something else.
    Command(Command),
    Recorded(Box<Recorded>),
    Lesson(Lesson),
    /// One that is made from a step, and has none of the lesson's steps.
    Exercise,
    Quit,
}

impl Files {
    pub fn may_close(&self, bench: &mut Workbench) -> bool {
        self.quitting
            || !(self.is_writing() || bench.is_visiting() || Self::question_before_leaving(bench).is_some())
    }

    /// Reads first, since what will not open is no reason to ask about unsaved edits.
    pub fn open(&mut self, bench: &mut Workbench, given: Given) {
        if let Some(folder) = given.only_file().filter(|path| path.is_dir()) {
            return self.carry_out(bench, Command::Course(Some(folder.to_owned())));
        }
        self.run(bench, given.task(), |progress| given.read(progress), Self::request);
    }

    /// A student's copy opens on its last edited step. The open work has been asked about already.
    pub fn open_copy(&mut self, bench: &mut Workbench, path: PathBuf) {
        let given = Given::Files(vec![path]);
        self.run(
            bench,
            given.task(),
            |progress| given.read(progress),
            |files, bench, opened| {
                files.proceed(bench, opened);
                if let Some(index) = bench.shown().steps.iter().rposition(|step| !step.edits.is_empty()) {
                    bench.turn(|_| Page::Step(index + 1));
                }
            },
        );
    }

    /// Goes ahead once no file is being written, and first asks what to do with unsaved edits.
    pub fn request(&mut self, bench: &mut Workbench, next: Next) {
        if self.is_writing() {
            self.after_saving = Some(next);
        } else if matches!(next, Next::Visit(_)) && !bench.is_visiting() {
            self.proceed(bench, next);
        } else if let Some(question) = Self::question_before_leaving(bench) {
            self.after_saving = Some(next);
            self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Unsaved | Dialog::Checkpoints));
            self.tell(question);
        } else {
            self.proceed(bench, next);
        }
    }

    fn question_before_leaving(bench: &mut Workbench) -> Option<Dialog> {
        let has_checkpoints = bench.document().unsaved_checkpoints() > 0;
        bench.has_work_to_lose().then_some(Dialog::Unsaved).or(has_checkpoints.then_some(Dialog::Checkpoints))
    }

    /// Takes up what had to wait for a save.
    pub(super) fn carry_on(&mut self, bench: &mut Workbench) {
        match self.after_saving.take() {
            // Saving may have written the very files that were read.
            Some(Next::Opened(given @ Given::Files(_), _)) => self.open(bench, given),
            Some(next) => self.request(bench, next),
            None => {}
        }
    }

    pub(super) fn proceed(&mut self, bench: &mut Workbench, next: Next) {
        if bench.is_visiting() && !matches!(next, Next::Visit(_) | Next::Exercise) {
            self.forget_document();
            bench.end_visit();
            if !matches!(next, Next::OwnWork) {
                self.request(bench, next);
            }
            return;
        }
        let (document, lesson) = match next {
            Next::New => return self.tell(Dialog::New(0)),
            Next::Lesson(lesson) => match lesson.open() {
                Ok(document) => (document, Some(lesson)),
                Err(error) => return self.fail("This lesson cannot be opened", error),
            },
            Next::Opened(given, document) => {
                self.remember(given.only_file());
                (*document, None)
            }
            Next::Visit(answer) => {
                self.forget_document();
                return bench.visit(*answer);
            }
            Next::OwnWork => return,
            Next::Command(command) => return self.carry_out(bench, command),
            Next::Recorded(recorded) => {
                self.forget_document();
                return self.open_recording(bench, *recorded);
            }
            Next::Exercise => return authoring::make_exercise(bench),
            Next::Quit => {
                bench.autosave.forget();
                self.quitting = true;
                return self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        };
        self.forget_document();
        bench.replace(document, lesson);
    }

    pub(super) fn start_from(&mut self, bench: &mut Workbench, starter: &Starter) {
        self.forget_document();
        bench.replace(Document::from_text(starter.text).expect("the tests open every starter"), None);
    }

    pub fn carry_out(&self, bench: &mut Workbench, command: Command) {
        bench.view.requests.ask(command);
        self.ctx.request_repaint();
    }

    pub fn forget_document(&mut self) {
        widgets::forget_typing(&self.ctx);
        editor::forget(&self.ctx);
        (self.notice, self.reloader, self.writable_outside) = Default::default();
    }

    pub(super) fn restore(&mut self, bench: &mut Workbench, recoverable: RecoverableWork) {
        // Any others stay on disk, for the next start.
        self.dialogs.clear();
        let document;
        (document, bench.autosave) = recoverable.restore();
        (self.notice, self.reloader, self.writable_outside) = Default::default();
        bench.replace_held(document);
        bench.view.clock.playing = false;
    }
}
