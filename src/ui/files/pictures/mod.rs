//! Saving, copying and recording the picture, at any size.

mod form;
mod render;

use std::path::Path;

use egui::{ColorImage, Context};

pub use form::Form;
pub use render::Shoot;

use super::Files;
use crate::{
    scene::{Moment, Picture},
    ui::{Workbench, dialogs::Dialog, picker::Purpose},
};

pub(super) const FAILURE: &str = "No picture was made";

impl Files {
    /// Asks for the size, and whatever else `form` has.
    pub fn ask_for_pictures(&mut self, bench: &mut Workbench, form: fn(Moment) -> Form) {
        // The picture must stay the one that was meant, and a recording has better use for the processor.
        bench.view.clock.playing = false;
        if let Some(shown) = bench.view.moment() {
            self.tell(Dialog::Pictures(form(shown)));
        }
    }

    pub(super) fn take_form(&mut self, ctx: &Context, bench: &Workbench, form: Form, is_for_file: bool) {
        self.form = Some(form);
        match form.film() {
            // The form says what is wrong with it.
            Err(_) => self.tell(Dialog::Pictures(form)),
            Ok(_) if is_for_file => self.pick(ctx, bench, Purpose::Picture(form.format)),
            Ok(_) => self.render(ctx, bench, None),
        }
    }

    /// Draws what the last form asked for, into a file or else for the clipboard.
    pub(super) fn render(&mut self, ctx: &Context, bench: &Workbench, path: Option<&Path>) {
        match self.form.take().map(|form| Shoot::start(ctx, bench, &form, path)) {
            Some(Ok(render)) => self.tell(Dialog::Shooting(Box::new(render))),
            Some(Err(why)) => self.tell(Dialog::Failure(FAILURE, why)),
            None => {}
        }
    }
}

/// Puts it on the clipboard, and gives what to tell the user.
fn copy(ctx: &Context, Picture { size, rgba }: &Picture) -> String {
    ctx.copy_image(ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), rgba));
    format!("Copied the picture, {} × {}", size[0], size[1])
}
