//! Mistakes that leave a program's window black, and that no field of a preset can hold.
//!
//! A source may lean on helpers that are not shown, so a call is missed only where its partners are there,
//! and where nothing that could stand in for it has been called.

mod calls;
mod data;
mod objects;
mod page;
mod window;

use super::{Arguments, Gl};
use crate::import::{RemarkKind, code::Span};

/// What the checks have seen so far.
#[derive(Default)]
pub struct Checks {
    pub objects: objects::Objects,
    pub page: page::Page,
    pub window: window::WindowSetup,
}

impl Gl<'_> {
    /// The cause is a few words, and the detail whole sentences. One that is made again is told once.
    pub fn mistake(&mut self, at: Span, cause: impl AsRef<str>, detail: impl AsRef<str>) {
        let text = format!("{}. {}", cause.as_ref(), detail.as_ref());
        if self.remarks.iter().all(|note| note.text != text) {
            self.remark(RemarkKind::Mistake, at, text);
        }
    }

    /// Checks one of OpenGL's calls, before it takes effect.
    pub(super) fn check_call(&mut self, name: &str, arguments: &Arguments<'_>) {
        self.check_arguments(name, arguments);
        self.check_objects(name, arguments);
    }

    /// Checks a call that is neither OpenGL's nor a known helper's.
    pub(super) fn check_other_call(&mut self, arguments: &Arguments<'_>) {
        self.note_passed_out(arguments.call);
        self.note_step(arguments.call);
        self.check_page_call(arguments);
    }
}
