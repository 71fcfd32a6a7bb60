//! Jobs that the user waits for, behind a dialog, and what follows each.

use super::{Dialog, Files};
use crate::{
    document::Progress,
    ui::{
        Workbench,
        job::{Access, Job, JobResult, PATIENCE},
    },
};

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
pub type Continuation = Box<dyn FnOnce(&mut Files, &mut Workbench) + Send>;

impl Files {
    /// Does `work` on another thread, behind a dialog if it takes a while, and `then` on this one.
    pub(super) fn run<T: Send + 'static>(
        &mut self,
        bench: &mut Workbench,
        task: Task,
        work: impl FnOnce(&Progress) -> JobResult<T> + Send + 'static,
        then: impl FnOnce(&mut Self, &mut Workbench, T) + Send + 'static,
    ) {
        let job = Job::<Continuation>::start(&self.ctx, task.access, |progress| {
            let value = work(progress)?;
            Ok(Box::new(|files, bench| then(files, bench, value)))
        });
        match job.result_within(PATIENCE) {
            Some(result) => self.finish(bench, &task, result),
            None => self.tell(Dialog::Waiting(task, job)),
        }
    }

    pub(super) fn finish(&mut self, bench: &mut Workbench, task: &Task, result: JobResult<Continuation>) {
        match result {
            Ok(continuation) => continuation(self, bench),
            Err(why) => self.fail(task.failure, why),
        }
        if task.access != Access::Reads && !self.is_asking() {
            self.carry_on(bench);
        }
    }

    /// Whether the dialog in front waits for a job. A recording, which may take hours, does not count.
    pub fn is_waiting(&self) -> bool {
        matches!(self.dialogs.last(), Some(Dialog::Waiting(task, _)) if task.access != Access::Records)
    }

    /// Whether something that the user asked for is still on its way to a file.
    pub fn is_writing(&self) -> bool {
        self.dialogs
            .iter()
            .any(|dialog| matches!(dialog, Dialog::Waiting(task, _) if task.access != Access::Reads))
    }
}
