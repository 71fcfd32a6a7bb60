//! The frame of every dialog: a title, a text and up to three buttons, in front of the window.

use std::time::Duration;

use egui::{Align, Context, Frame, Id, Key, Label, Layout, Modal, ProgressBar, RichText, Ui};

use super::{keyboard, theme, widgets};
use crate::document::{Progress, Status};

/// Enter gives `Yes`, and Escape gives `Cancel`. What throws work away is never `Yes` by surprise.
pub enum Reply {
    Yes,
    No,
    Cancel,
}

pub struct Prompt {
    title: String,
    pub text: String,
    /// The buttons for `Yes`, `No` and `Cancel`; an empty one is left out. With none, Escape does nothing.
    buttons: [&'static str; 3],
    /// Whether the `Yes` button takes the keyboard.
    pub takes_keys: bool,
}

impl Prompt {
    pub fn new(title: impl Into<String>, text: impl Into<String>, buttons: [&'static str; 3]) -> Self {
        Self { title: title.into(), text: text.into(), buttons, takes_keys: true }
    }

    /// `body` goes under the text. It gets the dialog's id, and says whether Enter was pressed in it.
    pub fn show(self, ctx: &Context, body: impl FnOnce(&mut Ui, Id) -> bool) -> Option<Reply> {
        let Self { title, text, buttons, takes_keys } = self;
        let has_buttons = buttons != [""; 3];
        let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
        let id = Id::unique(("dialog", &title));
        let modal = Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 12.0;
            ui.label(RichText::new(title).font(theme::bold(15.0)).strong());
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 180.0).show(ui, |ui| {
                let text = ui.add(Label::new(widgets::prose(ui, &text, |_| None)).selectable(true));
                if text.rect.height() > ui.clip_rect().height() {
                    keyboard::reading_stop(ui, "The message");
                }
            });
            let entered = body(ui, id);
            has_buttons.then(|| buttons_row(ui, buttons, entered, takes_keys))?
        });
        let escaped = has_buttons && ctx.input(|input| input.key_pressed(Key::Escape));
        modal.inner.or(escaped.then_some(Reply::Cancel))
    }
}

pub fn progress(ui: &mut Ui, progress: &Progress) {
    let Status { doing, share } = progress.status();
    if let Some(share) = share {
        widgets::name(&ui.add(ProgressBar::new(share).desired_height(6.0)), "Progress");
    }
    // A spinner would repaint in every frame, and so take the processor from the work.
    let dots = if share.is_some() { 0 } else { 1 + (ui.input(|input| input.time) * 2.0) as usize % 3 };
    widgets::hint(ui, &format!("{}{}", if doing.is_empty() { "Working" } else { &doing }, ".".repeat(dots)));
    ui.ctx().request_repaint_after(Duration::from_millis(150));
}

fn buttons_row(ui: &mut Ui, [yes, no, cancel]: [&str; 3], entered: bool, takes_keys: bool) -> Option<Reply> {
    let row = Layout::right_to_left(Align::Center);
    ui.allocate_ui_with_layout([ui.available_width(), 28.0].into(), row, |ui| {
        ui.spacing_mut().button_padding = [14.0, 5.0].into();
        let mut answer = entered.then_some(Reply::Yes);
        if !yes.is_empty() {
            let button = widgets::primary_button(ui, yes);
            if takes_keys && ui.memory(|memory| memory.focused().is_none()) {
                button.request_focus();
            }
            answer = button.clicked().then_some(Reply::Yes).or(answer);
        }
        for (label, meaning) in [(cancel, Reply::Cancel), (no, Reply::No)] {
            if !label.is_empty() && ui.button(label).clicked() {
                answer = Some(meaning);
            }
        }
        answer
    })
    .inner
}
