//! Everything that the window does with files. Each question or wait is a [`Dialog`], and [`Files::show`]
//! says what follows from each answer.

mod choosing;
mod class;
mod dialog;
mod exporting;
mod grading;
mod images;
mod loader;
mod opening;
mod pictures;
mod reloader;
mod running;
mod saving;
mod sharing;
mod starting;
mod task;

use std::path::{Path, PathBuf};

use egui::Context;

use super::{
    Picker, Workbench,
    job::JobResult,
    picker::{Pick, Purpose},
    prompt::Reply::{Cancel, No, Yes},
    starter::STARTERS,
};
use crate::document::{OnConflict, recovery::RecoverableWork};
pub use dialog::text_field;
use dialog::{
    Answer::{self, Pressed},
    Dialog,
};
pub use images::Sampler;
use loader::Loader;
pub use opening::{Given, Next};
pub use pictures::Form;
use reloader::{Reloaded, Reloader};
use running::{RunForm, Running};
pub use sharing::Destination;
use task::Task;

const MOST_RECENT: usize = 10;

#[derive(Default)]
pub struct Files {
    ctx: Context,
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
    running: Option<Running>,
    /// The marks, while they are open.
    sheet: Option<grading::Sheet>,
    /// What was last typed to run a program.
    run_form: RunForm,
}

impl Files {
    pub fn new(ctx: &Context, recent: Vec<PathBuf>, unsaved: &Path, picker: Picker) -> Self {
        let found = RecoverableWork::find(unsaved).into_iter().rev();
        let dialogs = found.map(|work| Dialog::Recover(Box::new(work))).collect();
        Self { ctx: ctx.clone(), recent, picker, dialogs, ..Self::default() }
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

    /// Takes in what other programs wrote.
    pub fn follow_disk(&mut self, bench: &mut Workbench) {
        self.follow_program(bench);
        let Reloaded { reloaded, conflicts } = self.reloader.follow(&self.ctx, bench);
        self.note_reload(&reloaded);
        if !conflicts.is_empty() {
            self.tell(Dialog::BothChanged(conflicts));
        }
    }

    pub fn note(&mut self, done: String) {
        self.notice = Some((done, None));
    }

    fn note_reload(&mut self, names: &[String]) {
        if !names.is_empty() {
            self.note(format!("Reloaded {}", names.join(", ")));
        }
    }

    fn tell(&mut self, dialog: Dialog) {
        self.dialogs.push(dialog);
    }

    pub fn fail(&mut self, title: &'static str, why: impl ToString) {
        self.tell(Dialog::Failure(title, why.to_string()));
    }

    pub fn pick_images(&mut self, bench: &Workbench, sampler: Option<Sampler>) {
        self.sampler = sampler;
        self.pick(bench, Purpose::Images);
    }

    /// Says in the status line what was done, or in a dialog why it was not.
    fn report(&mut self, failure: &'static str, result: JobResult<String>) {
        match result {
            Ok(done) => self.note(done),
            Err(why) => self.fail(failure, why),
        }
    }

    /// Shows the dialog in front, and acts on its answer.
    pub fn show(&mut self, bench: &mut Workbench) {
        let revision = bench.scene().revision();
        self.notice.take_if(|(_, first)| *first.get_or_insert(revision) != revision && bench.is_edited);
        self.show_marks(bench);
        let is_closing = matches!(self.after_saving, Some(Next::Quit));
        let Some(answer) =
            self.dialogs.last_mut().and_then(|dialog| dialog.show(&self.ctx, bench, is_closing))
        else {
            return;
        };
        let Some(dialog) = self.dialogs.pop() else { return };
        self.ctx.request_repaint();
        match (dialog, answer) {
            (Dialog::Recover(recoverable), Pressed(Yes)) => self.restore(bench, *recoverable),
            (Dialog::Recover(recoverable), Pressed(No)) => {
                if let Err(error) = recoverable.discard() {
                    self.fail("The work could not be discarded", error);
                }
            }
            (Dialog::Waiting(task, _), Answer::Finished(result)) => self.finish(bench, &task, result),
            (Dialog::New(chosen), Pressed(Yes)) => self.start_from(bench, &STARTERS[chosen]),
            (Dialog::Unsaved, Pressed(Yes)) => self.save(bench),
            (Dialog::Unsaved | Dialog::Checkpoints, Pressed(No)) => {
                if let Some(next) = self.after_saving.take() {
                    self.proceed(bench, next);
                }
            }
            (Dialog::SaveOutside(files), Pressed(No)) => {
                self.writable_outside.extend(files);
                self.save(bench);
            }
            (Dialog::Conflict(_) | Dialog::BothChanged(_) | Dialog::SaveOutside(_), Pressed(Yes)) => {
                self.pick(bench, Purpose::Save)
            }
            (Dialog::BothChanged(parts), Pressed(No)) => {
                let reloaded = self.reloader.take(&self.ctx, bench, &parts);
                self.note_reload(&reloaded);
            }
            (Dialog::Conflict(_), Pressed(No)) => self.save_in_place(bench, OnConflict::Overwrite),
            (Dialog::Picking(purpose, suggestion, _), Answer::Picked(Pick::NoDialog) | Pressed(No)) => {
                self.tell(Dialog::typed_path(purpose, &suggestion));
            }
            (Dialog::Picking(purpose, ..), Answer::Picked(Pick::ToOpen(paths))) => {
                self.read(bench, purpose, paths)
            }
            (Dialog::TypePath(purpose, text), Pressed(Yes)) => self.typed(bench, purpose, &text),
            (Dialog::Picking(purpose, ..), Answer::Picked(Pick::Chosen(path)))
            | (Dialog::Replace(purpose, path), Pressed(Yes)) => self.chosen(bench, purpose, path, true),
            (Dialog::Embed(destination, files), Pressed(Yes)) => self.send(bench, destination, &files),
            (Dialog::Pictures(form), Pressed(reply @ (Yes | No))) => {
                self.take_form(bench, form, matches!(reply, Yes))
            }
            (Dialog::Run(form), Pressed(Yes)) => self.take_run_form(bench, form),
            (Dialog::ReplaceExport(project), Pressed(Yes)) => self.write_export(bench, project),
            (Dialog::Waiting(..), Pressed(Cancel)) => self.carry_on(bench),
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
