//! Saving, copying and recording the picture, at any size.

mod form;
mod render;

pub use form::Form;

use super::{Dialog, Files};
use crate::{
    scene::Moment,
    ui::{Workbench, picker::Purpose},
};

impl Files {
    /// Asks for the size, and whatever else `form` has.
    pub fn ask_for_pictures(&mut self, bench: &mut Workbench, form: fn(Moment) -> Form) {
        // The picture must stay the one that was meant, and a recording has better use for the processor.
        bench.view.clock.playing = false;
        if let Some(shown) = bench.view.moment() {
            self.tell(Dialog::Pictures(form(shown)));
        }
    }

    pub(super) fn take_form(&mut self, bench: &mut Workbench, form: Form, is_for_file: bool) {
        self.form = Some(form);
        match form.film() {
            // The form says what is wrong with it.
            Err(_) => self.tell(Dialog::Pictures(form)),
            Ok(_) if is_for_file => self.pick(bench, Purpose::Picture(form.format)),
            Ok(_) => self.render(bench, None),
        }
    }
}
