//! What a class does with files: students' copies, and the teacher's answers.

use std::{fs, io, path::PathBuf};

use super::{Files, Next, Task, saving};
use crate::{
    class::bundle::BundleError,
    counts::counted,
    document::{Document, OnConflict, Progress},
    ui::{Workbench, class::ClassCommand, command::Command, job::Access},
};

impl Files {
    /// Saves a student's copy, and only then goes on.
    pub fn keep_copy(&mut self, bench: &mut Workbench, path: PathBuf, then: Command) {
        let document = bench.document().snapshot();
        let task = Task {
            access: Access::Writes,
            doing: "Saving",
            subject: document.name(),
            failure: saving::FAILURE,
        };
        let write = move |_: &Progress| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            Ok(if document.is_at(&path) {
                document.write(OnConflict::Refuse)
            } else {
                document.write_as(&path)
            })
        };
        self.run(bench, task, write, |files, bench, receipt| {
            files.after_saving = Some(Next::Command(then));
            files.saved(bench, receipt, "");
        });
    }

    pub fn open_answer(
        &mut self,
        bench: &mut Workbench,
        open: impl FnOnce() -> Result<Document, BundleError> + Send + 'static,
    ) {
        let (subject, failure) = ("The answer".to_owned(), "This answer cannot be opened");
        let task = Task { access: Access::Reads, doing: "Opening", subject, failure };
        self.run(bench, task, |_| Ok(Next::Visit(Box::new(open()?))), Self::request);
    }

    pub fn collect(
        &mut self,
        bench: &mut Workbench,
        write: impl FnOnce() -> io::Result<(PathBuf, usize)> + Send + 'static,
    ) {
        let (subject, failure) = ("The answers".to_owned(), "The answers were not collected");
        let task = Task { access: Access::Writes, doing: "Collecting", subject, failure };
        self.run(
            bench,
            task,
            |_| Ok(write()?),
            |files, _, (folder, count)| {
                files.note(format!("Collected {} in {}", counted(count, "answer"), folder.display()));
            },
        );
    }

    pub fn end_class(
        &mut self,
        bench: &mut Workbench,
        end: impl FnOnce() -> io::Result<Option<PathBuf>> + Send + 'static,
    ) {
        let (subject, failure) =
            ("The class".to_owned(), "The class goes on, since its answers cannot be kept");
        let task = Task { access: Access::Writes, doing: "Ending", subject, failure };
        self.run(
            bench,
            task,
            |_| Ok(end()?),
            |files, bench, folder| {
                let kept = folder.map(|folder| format!(". Its answers are kept in {}", folder.display()));
                files.note(format!("The class has ended{}", kept.unwrap_or_default()));
                files.carry_out(bench, ClassCommand::Leave.into());
            },
        );
    }
}
