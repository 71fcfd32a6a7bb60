//! Work on files, done on a thread of its own so that the window goes on.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use egui::Context;

use super::Files;
use crate::{
    document::Progress,
    driver::Driver,
    ui::{Workbench, dialogs::Dialog},
};

/// Most jobs end sooner than this, and then no dialog flashes by.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// It leaves nothing behind, so it can be called off at any moment.
    Reads,
    /// It makes what is to be written. It can be called off, but closing the window waits for it.
    Makes,
    /// It runs to its end, and the program does not end before it.
    Writes,
}

/// Dropping one that writes waits for it. Dropping any other cancels it.
pub struct Job<T> {
    pub progress: Progress,
    result: Receiver<Result<T, String>>,
    writer: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        ctx: &Context,
        access: Access,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let ((sender, result), progress) = (mpsc::channel(), Progress::default());
        let (ctx, report) = (ctx.clone(), progress.clone());
        let thread = thread::spawn(move || {
            sender.send(work(&report)).ok();
            ctx.request_repaint();
        });
        Self { progress, result, writer: (access == Access::Writes).then_some(thread) }
    }

    pub fn writes(&self) -> bool {
        self.writer.is_some()
    }

    pub fn result(&self) -> Option<Result<T, String>> {
        self.result_within(Duration::ZERO)
    }

    fn result_within(&self, patience: Duration) -> Option<Result<T, String>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err("Vertexlab failed at it.".to_owned())),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        match self.writer.take() {
            Some(thread) => drop(thread.join()),
            None => self.progress.cancel(),
        }
    }
}

/// Lends a driver that is ended when the job is cancelled.
pub fn with_driver<T>(
    progress: &Progress,
    work: impl FnOnce(&mut Driver, &Progress) -> Result<T, String>,
) -> Result<T, String> {
    let mut driver = Driver::default();
    driver.slice = Duration::from_millis(60);
    driver.begin(progress.cancelled.clone().into());
    let result = work(&mut driver, progress);
    driver.loss().map_or(result, |loss| Err(loss.sentence("drawing")))
}

/// A job that the user waits for, as its dialog puts it.
pub struct Task {
    pub access: Access,
    /// Such as "Opening", and the name of what is opened.
    pub doing: &'static str,
    pub subject: String,
    /// The title of the message if it fails.
    pub failure: &'static str,
}

/// What the window does with a job's result.
pub type Continuation = Box<dyn FnOnce(&mut Files, &Context, &mut Workbench) + Send>;

impl Files {
    /// Does `work` on another thread, behind a dialog if it takes a while, and `then` on this one.
    pub(super) fn run<T: Send + 'static>(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        task: Task,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Self, &Context, &mut Workbench, T) + Send + 'static,
    ) {
        let job = Job::<Continuation>::start(ctx, task.access, |progress| {
            let value = work(progress)?;
            Ok(Box::new(|files, ctx, bench| then(files, ctx, bench, value)))
        });
        match job.result_within(PATIENCE) {
            Some(result) => self.finish(ctx, bench, &task, result),
            None => self.tell(Dialog::Waiting(task, job)),
        }
    }

    /// As [`Self::run`], for work that compiles or draws.
    pub(super) fn run_with_driver<T: Send + 'static>(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        task: Task,
        work: impl FnOnce(&mut Driver, &Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Self, &Context, &mut Workbench, T) + Send + 'static,
    ) {
        self.run(ctx, bench, task, |progress| with_driver(progress, work), then);
    }

    pub(super) fn finish(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        task: &Task,
        result: Result<Continuation, String>,
    ) {
        match result {
            Ok(continuation) => continuation(self, ctx, bench),
            Err(why) => self.tell(Dialog::Failure(task.failure, why)),
        }
        if task.access != Access::Reads && !self.is_asking() {
            self.carry_on(ctx, bench);
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.dialogs.last(), Some(Dialog::Waiting(..)))
    }

    /// Whether something that the user asked for is still on its way to a file.
    pub fn is_writing(&self) -> bool {
        self.dialogs.iter().any(|dialog| match dialog {
            Dialog::Waiting(task, _) => task.access != Access::Reads,
            dialog => matches!(dialog, Dialog::Shooting(_)),
        })
    }
}
