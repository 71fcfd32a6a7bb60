//! Save and Save As. A snapshot is written, so whatever is edited meanwhile stays an edit.

use std::path::PathBuf;

use egui::Context;

use super::{Access, Files, Task};
use crate::{
    document::{Document, OnConflict, Receipt, SaveError},
    ui::{Workbench, dialogs::Dialog, picker::Purpose},
};

pub(super) const FAILURE: &str = "Not saved";

impl Files {
    pub fn save(&mut self, ctx: &Context, bench: &mut Workbench) {
        let mut outside = bench.document().edited_outside();
        outside.retain(|file| !self.writable_outside.contains(file));
        if has_become_an_exercise(bench.document()) {
            self.pick(ctx, bench, Purpose::Save);
        } else if !outside.is_empty() {
            self.tell(Dialog::SaveOutside(outside));
        } else {
            self.save_in_place(ctx, bench, OnConflict::Refuse);
        }
    }

    pub(super) fn save_in_place(&mut self, ctx: &Context, bench: &mut Workbench, on_conflict: OnConflict) {
        // People type straight on after Ctrl+S, and a dialog would swallow that whenever the disk is slow.
        if bench.document().is_small() {
            let receipt = bench.document().write(on_conflict);
            return self.saved(ctx, bench, receipt, "");
        }
        self.write(ctx, bench, move |document| document.write(on_conflict), String::new());
    }

    /// `inside` ends the notice, with the files that went into the preset.
    pub(super) fn save_as(&mut self, ctx: &Context, bench: &mut Workbench, path: PathBuf, inside: String) {
        self.write(ctx, bench, move |document| document.write_as(&path), inside);
    }

    fn write(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        write: impl FnOnce(&Document) -> Receipt + Send + 'static,
        inside: String,
    ) {
        let document = bench.document().snapshot();
        let task =
            Task { access: Access::Writes, doing: "Saving", subject: document.name(), failure: FAILURE };
        self.run(
            ctx,
            bench,
            task,
            move |_| Ok(write(&document)),
            move |files, ctx, bench, receipt| files.saved(ctx, bench, receipt, &inside),
        );
    }

    fn saved(&mut self, ctx: &Context, bench: &mut Workbench, receipt: Receipt, inside: &str) {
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
                self.carry_on(ctx, bench);
            }
            Err(SaveError::NoPath) => self.pick(ctx, bench, Purpose::Save),
            Err(error @ SaveError::ChangedOnDisk(_)) => self.tell(Dialog::Conflict(error.to_string())),
            Err(error) => self
                .tell(Dialog::Failure(FAILURE, format!("{error}\n\nYour work is still here. Try Save As."))),
        }
    }
}

/// An exercise that was made from a step has no steps, so it must not take the lesson's file unasked.
pub(super) fn has_become_an_exercise(document: &Document) -> bool {
    let (was, is) = (document.original(), document.preset());
    !was.steps.is_empty() && is.steps.is_empty() && is.exercise.is_some()
}
