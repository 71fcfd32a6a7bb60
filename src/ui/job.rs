//! Work that is done on a thread of its own, so that the window goes on.

use std::{
    error::Error,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use egui::Context;

use crate::{document::Progress, driver::Driver};

/// The window only ever shows the error.
pub type JobResult<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Most jobs end sooner than this, and then no dialog flashes by.
pub const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The job leaves nothing behind, so it can be called off at any moment.
    Reads,
    /// The job makes what is to be written. It can be called off, but closing the window waits for it.
    Makes,
    /// The job can be called off, and is then waited for while it removes what it has written.
    Records,
    /// The job runs to its end, and the program does not end before it.
    Writes,
}

/// Dropping a job cancels it, waits for it, or both, as its [`Access`] says.
pub struct Job<T> {
    pub progress: Progress,
    result: Receiver<JobResult<T>>,
    access: Access,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        ctx: &Context,
        access: Access,
        work: impl FnOnce(&Progress) -> JobResult<T> + Send + 'static,
    ) -> Self {
        let ((sender, result), progress) = (mpsc::channel(), Progress::default());
        let (ctx, report) = (ctx.clone(), progress.clone());
        let thread = thread::spawn(move || {
            sender.send(work(&report)).ok();
            ctx.request_repaint();
        });
        Self { progress, result, access, thread: Some(thread) }
    }

    pub fn result(&self) -> Option<JobResult<T>> {
        self.result_within(Duration::ZERO)
    }

    pub fn result_within(&self, patience: Duration) -> Option<JobResult<T>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err("Vertexlab failed at it.".into())),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        if self.access != Access::Writes {
            self.progress.cancel();
        }
        if matches!(self.access, Access::Records | Access::Writes) {
            self.thread.take().map(JoinHandle::join);
        }
    }
}

/// Lends a driver that is ended when the job is cancelled.
pub fn with_driver<T>(
    work: impl FnOnce(&mut Driver, &Progress) -> JobResult<T>,
) -> impl FnOnce(&Progress) -> JobResult<T> {
    |progress| {
        let mut driver = Driver::default();
        driver.slice = Duration::from_millis(60);
        driver.begin(progress.cancelled.clone().into());
        let result = work(&mut driver, progress);
        driver.loss().map_or(result, |loss| Err(loss.sentence("drawing").into()))
    }
}
