//! What is pointed at and what is pinned, shared by every pane.

use egui::{Context, Key, Modifiers, Response};

use super::widgets::KeyAction;
use crate::trace::{Focus, Trace};

#[derive(Default)]
pub struct Selection {
    pub pinned: Option<Focus>,
    /// Under the pointer in the last frame, so that panes laid out earlier see it too.
    pointed: Option<Focus>,
    pointing: Option<Focus>,
    shown: Option<Focus>,
    moved: bool,
    keys_lead: bool,
}

impl Selection {
    pub fn focus(&self) -> Option<&Focus> {
        self.shown.as_ref()
    }

    /// The focus, in the one frame in which views should scroll to it.
    pub fn just_moved(&self) -> Option<&Focus> {
        self.focus().filter(|_| self.moved)
    }

    /// Hovering points at the focus, and a click pins it, as Enter does on a button.
    pub fn offer(&mut self, response: &Response, focus: impl FnOnce() -> Focus) {
        if response.hovered() || response.dragged() || response.clicked() {
            let focus = focus();
            if response.clicked() {
                self.pinned = Some(focus.clone());
            }
            self.pointing = Some(focus);
        }
    }

    /// In a list, the keyboard's cursor pins whatever it touches.
    pub fn offer_in_list(
        &mut self,
        response: &Response,
        touch: Option<KeyAction>,
        focus: impl FnOnce() -> Focus,
    ) {
        match touch {
            Some(_) => self.pinned = Some(focus()),
            None if response.hovered() || response.dragged() => self.offer(response, focus),
            None => {}
        }
    }

    pub fn point(&mut self, focus: Focus) {
        self.pointing = Some(focus);
    }

    /// Keys are the selection's whenever no field, menu or dialog has them, or had them a moment ago.
    pub fn has_keyboard(ctx: &Context) -> bool {
        let was_busy = ctx.data(|data| data.get_temp(egui::Id::unique("keyboard was busy"))).unwrap_or(false);
        !was_busy && !is_busy(ctx)
    }

    /// Arrow keys move the pinned focus.
    pub fn begin_frame(&mut self, ctx: &Context, trace: Option<&Trace>, attributes: usize) {
        if let Some(pinned) = self.pinned.clone().filter(|_| Self::has_keyboard(ctx)) {
            let presses =
                |key| ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
            let (rows, columns) = (
                presses(Key::ArrowDown) - presses(Key::ArrowUp),
                presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            );
            if let Some(trace) = trace.filter(|_| (rows, columns) != (0, 0)) {
                self.pinned = Some(pinned.moved(trace, attributes, rows, columns));
            }
        }
        // The keys win over a pointer that has been left lying on something, until it moves again.
        let used_keys =
            ctx.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Key { .. })));
        let pointer_moved =
            ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO || input.pointer.any_pressed());
        self.keys_lead = (self.keys_lead || (used_keys && self.pinned.is_some())) && !pointer_moved;
        let shown = self.wanted();
        self.moved = shown != self.shown;
        self.shown = shown;
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        let is_busy = is_busy(ctx);
        ctx.data_mut(|data| data.insert_temp(egui::Id::unique("keyboard was busy"), is_busy));
        self.pointed = self.pointing.take();
        if self.wanted() != self.shown {
            ctx.request_repaint();
        }
    }

    fn wanted(&self) -> Option<Focus> {
        let pointed = self.pointed.clone().filter(|_| !self.keys_lead);
        match (pointed, &self.pinned) {
            // An attribute alone, with a vertex pinned, means that vertex's value of it.
            (Some(Focus { vertices, byte: None, position: None, attribute, .. }), Some(pinned))
                if vertices.is_empty() =>
            {
                Some(Focus { attribute, byte: None, ..pinned.clone() })
            }
            (pointed, pinned) => pointed.or(pinned.clone()),
        }
    }
}

fn is_busy(ctx: &Context) -> bool {
    egui::Popup::is_any_open(ctx)
        || ctx.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
}
