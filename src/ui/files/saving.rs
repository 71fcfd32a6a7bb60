//! Save and Save As. A snapshot is written, so whatever is edited meanwhile stays an edit.

use std::path::PathBuf;

use super::{Dialog, Files, Task};
use crate::{
    document::{Document, OnConflict, Progress, Receipt, SaveError},
    ui::{Workbench, job::Access, picker::Purpose},
};

pub(super) const FAILURE: &str = "Not saved";

impl Files {
    pub fn save(&mut self, bench: &mut Workbench) {
        let mut outside = bench.document().edited_outside();
        outside.retain(|file| !self.writable_outside.contains(file));
        if has_become_an_exercise(bench.document()) {
            self.pick(bench, Purpose::Save);
        } else if !outside.is_empty() {
            self.tell(Dialog::SaveOutside(outside));
        } else {
            self.save_in_place(bench, OnConflict::Refuse);
        }
    }

    pub(super) fn save_in_place(&mut self, bench: &mut Workbench, on_conflict: OnConflict) {
        // People type straight on after Ctrl+S, and a dialog would swallow that whenever the disk is slow.
        if bench.document().is_small() {
            let receipt = bench.document().write(on_conflict);
            return self.saved(bench, receipt, "");
        }
        self.write(bench, move |document| document.write(on_conflict), String::new());
    }

    /// `inside` ends the notice, with the files that went into the preset.
    pub(super) fn save_as(&mut self, bench: &mut Workbench, path: PathBuf, inside: String) {
        self.write(bench, move |document| document.write_as(&path), inside);
    }

    fn write(
        &mut self,
        bench: &mut Workbench,
        write: impl FnOnce(&Document) -> Receipt + Send + 'static,
        inside: String,
    ) {
        let document = bench.document().snapshot();
        let task =
            Task { access: Access::Writes, doing: "Saving", subject: document.name(), failure: FAILURE };
        let write = move |_: &Progress| Ok(write(&document));
        self.run(bench, task, write, move |files, bench, receipt| files.saved(bench, receipt, &inside));
    }

    pub(super) fn saved(&mut self, bench: &mut Workbench, receipt: Receipt, inside: &str) {
        let mut written = receipt.files_written();
        match bench.change(|document| document.take_receipt(receipt)) {
            Ok(()) => {
                let path = bench.document().path();
                self.remember(path);
                written.retain(|file| Some(&**file) != path);
                let shaders = (!written.is_empty()).then(|| super::names(&written));
                let saved: Vec<String> =
                    path.map(|path| path.display().to_string()).into_iter().chain(shaders).collect();
                self.note(format!("Saved {}{inside}", saved.join(" and ")));
                self.carry_on(bench);
            }
            Err(SaveError::NoPath) => self.pick(bench, Purpose::Save),
            Err(error @ SaveError::ChangedOnDisk(_)) => self.tell(Dialog::Conflict(error.to_string())),
            Err(error) => self.fail(FAILURE, format!("{error}\n\nYour work is still here. Try Save As.")),
        }
    }
}

/// An exercise that was made from a step has no steps, so it must not take the lesson's file unasked.
pub(super) fn has_become_an_exercise(document: &Document) -> bool {
    let (was, is) = (document.original(), document.preset());
    !was.steps.is_empty() && is.steps.is_empty() && is.exercise.is_some()
}
