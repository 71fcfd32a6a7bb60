//! Looking at a student's answer while the teacher's own work waits, with its history and its checkpoints.

use std::mem::replace;

use super::Workbench;
use crate::{
    document::{Document, recovery::Autosave},
    ui::view::View,
};

pub(super) struct OwnWork {
    document: Document,
    number: u64,
    view: View,
    /// It keeps the unsaved edits on the disk meanwhile.
    autosave: Autosave,
}

impl Workbench {
    pub(in crate::ui) fn is_visiting(&self) -> bool {
        self.own_work.is_some()
    }

    /// The open document, or the one that waits behind it.
    pub(in crate::ui) fn own_document(&self) -> &Document {
        self.own_work.as_ref().map_or(&self.document, |own| &own.document)
    }

    pub(in crate::ui) fn visit(&mut self, answer: Document) {
        if self.own_work.is_none() {
            let (view, autosave) = (self.view.for_another_document(false), self.autosave.another());
            self.own_work = Some(OwnWork {
                document: replace(&mut self.document, answer.snapshot()),
                number: self.document_number,
                view: replace(&mut self.view, view),
                autosave: replace(&mut self.autosave, autosave),
            });
        }
        self.open(answer, false, None);
    }

    pub(in crate::ui) fn end_visit(&mut self) {
        let Some(OwnWork { document, number, view, autosave }) = self.own_work.take() else { return };
        replace(&mut self.autosave, autosave).forget();
        self.view = View { projection: self.view.projection.clone(), ..view };
        self.take_document(document, number);
    }
}
