//! Everything that the window does with files. Each question or wait is a [`Dialog`], and [`Files::show`]
//! says what follows from each answer.

mod choosing;
mod exporting;
mod grading;
mod images;
mod job;
mod loader;
mod opening;
mod pictures;
mod reloader;
mod saving;
mod sharing;

use std::path::{Path, PathBuf};

use egui::{Context, OpenUrl};

use super::{
    Picker, Workbench,
    command::Command,
    dialogs::{Answer, Dialog},
    picker::{Pick, Purpose},
};
use crate::{
    doctor,
    document::{OnConflict, Progress, recovery::RecoverableWork},
    driver::Driver,
};
pub use exporting::Project;
pub use grading::Graded;
pub use images::Sampler;
pub use job::{Access, Continuation, Job, Task};
use loader::Loader;
pub use opening::{Given, Next};
pub use pictures::{Form, Shoot};
use reloader::{Reloaded, Reloader};
pub use sharing::Destination;

const MOST_RECENT: usize = 10;

pub struct Files {
    pub recent: Vec<PathBuf>,
    picker: Picker,
    /// The last one is in front.
    dialogs: Vec<Dialog>,
    /// What the user was about to do when they had to save first, or to wait for a save.
    after_saving: Option<Next>,
    /// What to draw, while the user says where it goes.
    form: Option<Form>,
    /// What the image is for, while the user chooses it.
    sampler: Option<Sampler>,
    /// With the revision of the scene that it was first shown beside.
    notice: Option<(String, Option<u64>)>,
    /// The shader files outside the preset's folder that the user has agreed to save.
    writable_outside: Vec<PathBuf>,
    quitting: bool,
    reloader: Reloader,
}

impl Files {
    pub fn new(recent: Vec<PathBuf>, unsaved: &Path, picker: Picker) -> Self {
        let dialogs = RecoverableWork::find(unsaved)
            .into_iter()
            .rev()
            .map(|recoverable| Dialog::Recover(Box::new(recoverable)))
            .collect();
        Self {
            recent,
            picker,
            dialogs,
            after_saving: None,
            form: None,
            sampler: None,
            notice: None,
            writable_outside: Vec::new(),
            quitting: false,
            reloader: Reloader::default(),
        }
    }

    pub fn is_asking(&self) -> bool {
        !self.dialogs.is_empty()
    }

    /// What the last save, copy or reload did, for as long as nothing has been edited since.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(text, _)| text.as_str())
    }

    /// Why the window does not show what is on the disk.
    pub fn trouble(&self) -> Option<&str> {
        self.reloader.trouble()
    }

    pub fn loader(&self) -> &Loader {
        &self.reloader.loader
    }

    /// Takes in what other programs wrote. It waits for a dialog, whose question must stay true.
    pub fn follow_disk(&mut self, ctx: &Context, bench: &mut Workbench) {
        if self.is_asking() {
            return;
        }
        let Reloaded { reloaded, conflicts } = self.reloader.follow(ctx, bench);
        self.note_reload(&reloaded);
        if !conflicts.is_empty() {
            self.tell(Dialog::BothChanged(conflicts));
        }
    }

    fn note(&mut self, done: String) {
        self.notice = Some((done, None));
    }

    fn note_reload(&mut self, names: &[String]) {
        if !names.is_empty() {
            self.note(format!("Reloaded {}", names.join(", ")));
        }
    }

    pub fn test_driver(&mut self, ctx: &Context, bench: &mut Workbench) {
        let subject = "The graphics driver is given some small pictures to draw.".to_owned();
        let task = Task { access: Access::Reads, doing: "Testing", subject, failure: "Nothing was tested" };
        let work = |progress: &Progress| {
            Ok(doctor::examine(&mut Driver::default(), &progress.cancelled.clone().into()))
        };
        self.run(ctx, bench, task, work, |files, _, _, report| files.tell(Dialog::Doctor(report)));
    }

    pub fn tell(&mut self, dialog: Dialog) {
        self.dialogs.push(dialog);
    }

    pub fn pick_images(&mut self, ctx: &Context, bench: &Workbench, sampler: Option<Sampler>) {
        self.sampler = sampler;
        self.pick(ctx, bench, Purpose::Images);
    }

    /// Says in the status line what was done, or in a dialog why it was not.
    fn report(&mut self, failure: &'static str, result: Result<String, String>) {
        match result {
            Ok(done) => self.note(done),
            Err(why) => self.tell(Dialog::Failure(failure, why)),
        }
    }

    /// Shows the dialog in front, and acts on its answer.
    pub fn show(&mut self, ctx: &Context, bench: &mut Workbench) {
        let revision = bench.scene().revision();
        self.notice.take_if(|(_, first)| *first.get_or_insert(revision) != revision && bench.is_edited);
        let is_closing = matches!(self.after_saving, Some(Next::Quit));
        let Some(answer) = self.dialogs.last_mut().and_then(|dialog| dialog.show(ctx, bench, is_closing))
        else {
            return;
        };
        let Some(dialog) = self.dialogs.pop() else { return };
        ctx.request_repaint();
        match (dialog, answer) {
            (Dialog::Recover(recoverable), Answer::Yes) => self.restore(bench, *recoverable),
            (Dialog::Recover(recoverable), Answer::No) => {
                if let Err(error) = recoverable.discard() {
                    self.tell(Dialog::Failure("The work could not be discarded", error.to_string()));
                }
            }
            (Dialog::Waiting(task, _), Answer::Finished(result)) => self.finish(ctx, bench, &task, result),
            (Dialog::Unsaved, Answer::Yes) => self.save(ctx, bench),
            (Dialog::Unsaved | Dialog::Checkpoints, Answer::No) => {
                if let Some(next) = self.after_saving.take() {
                    self.proceed(ctx, bench, next);
                }
            }
            (Dialog::SaveOutside(files), Answer::No) => {
                self.writable_outside.extend(files);
                self.save(ctx, bench);
            }
            (Dialog::Conflict(_) | Dialog::BothChanged(_) | Dialog::SaveOutside(_), Answer::Yes) => {
                self.pick(ctx, bench, Purpose::Save)
            }
            (Dialog::BothChanged(parts), Answer::No) => {
                let reloaded = self.reloader.take(ctx, bench, &parts);
                self.note_reload(&reloaded);
            }
            (Dialog::Conflict(_), Answer::No) => self.save_in_place(ctx, bench, OnConflict::Overwrite),
            (Dialog::Picking(purpose, suggestion, _), Answer::Picked(Pick::NoDialog) | Answer::No) => {
                self.tell(Dialog::typed_path(purpose, &suggestion));
            }
            (Dialog::Picking(purpose, ..), Answer::Picked(Pick::ToOpen(paths))) => {
                self.read(ctx, bench, purpose, paths)
            }
            (Dialog::TypePath(purpose, text), Answer::Yes) => self.typed(ctx, bench, purpose, &text),
            (Dialog::Picking(purpose, ..), Answer::Picked(Pick::Chosen(path)))
            | (Dialog::Replace(purpose, path), Answer::Yes) => self.chosen(ctx, bench, purpose, path, true),
            (Dialog::Embed(destination, files), Answer::Yes) => self.send(ctx, bench, destination, &files),
            (Dialog::Pictures(form), answer @ (Answer::Yes | Answer::No)) => {
                self.take_form(ctx, bench, form, matches!(answer, Answer::Yes))
            }
            (Dialog::ReplaceExport(project), Answer::Yes) => self.write_export(ctx, bench, project),
            (Dialog::Graded(graded), answer) => {
                if matches!(answer, Answer::Yes) {
                    ctx.open_url(OpenUrl::new_tab(graded.report.display()));
                }
                self.carry_on(ctx, bench);
            }
            (Dialog::Doctor(report), Answer::Yes) => ctx.copy_text(report.text),
            (Dialog::MovePane(chosen), Answer::Yes) => bench.view.requests.ask(Command::MovePane(chosen)),
            (_, Answer::Shot(Err(why))) => self.tell(Dialog::Failure(pictures::FAILURE, why)),
            (_, Answer::Shot(Ok(done))) => {
                self.note(done);
                self.carry_on(ctx, bench);
            }
            (Dialog::Waiting(..) | Dialog::Shooting(_), Answer::Cancel) => self.carry_on(ctx, bench),
            _ => self.after_saving = None,
        }
    }

    fn remember(&mut self, file: Option<&Path>) {
        if let Some(path) = file.and_then(|file| std::path::absolute(file).ok()) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

/// For a dialog, without their folders.
fn names(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    names.collect::<Vec<_>>().join(", ")
}
