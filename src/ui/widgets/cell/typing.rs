//! Typing into a cell. Each keystroke that makes a value takes effect at once.

use std::error::Error;

use egui::{
    Align, Align2, Context, CursorIcon, Frame, Id, Key, Label, Modifiers, PopupAnchor, Rect, Response, Role,
    Sense, Stroke, StrokeKind, TextEdit, Tooltip, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{Cell, INSET, Steps};
use crate::{
    preset::Real,
    ui::{
        theme::{self, Palette},
        widgets::{describe_value, name, one_line, prose},
    },
    vertex::evaluate,
};

/// What is being typed, which may not be a value yet.
#[derive(Clone)]
struct Typing {
    text: String,
    /// What the cell held before, to go back to.
    original: String,
    /// When the cell was last shown. One that has been out of sight since may be another by now.
    pass: u64,
}

/// The pass of the last undo or redo.
#[derive(Clone, Copy)]
struct Undone(u64);

/// Drops half-typed text, because an undo or a redo has changed the value under it.
pub fn forget_typing(ctx: &Context) {
    let pass = ctx.cumulative_pass_nr();
    ctx.data_mut(|data| {
        data.remove_by_type::<Typing>();
        data.insert_temp(egui::Id::NULL, Undone(pass));
    });
}

/// The Edit menu acts after the panes are laid out, so the pass before counts too.
pub fn was_just_undone(ctx: &Context) -> bool {
    let undone = ctx.data(|data| data.get_temp(egui::Id::NULL));
    undone.is_some_and(|Undone(pass)| ctx.cumulative_pass_nr() <= pass + 1)
}

impl Cell<'_> {
    /// Gives the new value whenever the text is typed or dragged into one that `parse` accepts.
    pub fn edit<T, E: Error>(
        self,
        ui: &mut Ui,
        text: &str,
        steps: Option<Steps>,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> (Response, Option<T>) {
        if self.look.is_inert() {
            let shown = self.shown.unwrap_or(text);
            return (self.fixed(ui, shown), None);
        }
        let (id, rect) = self.place(ui);
        let has_focus = ui.memory_mut(|memory| {
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id)
        });
        let pass = ui.ctx().cumulative_pass_nr();
        let typing = ui.data(|data| data.get_temp::<Typing>(id)).filter(|typing| typing.pass + 1 >= pass);
        if has_focus {
            let is_fresh = typing.is_none();
            let mut typing =
                typing.unwrap_or_else(|| Typing { text: text.to_owned(), original: text.to_owned(), pass });
            let (response, changed) = self.field(ui, id, rect, &mut typing.text, steps, is_fresh);
            let parsed = parse(&typing.text);
            feedback(ui, id, rect, &typing.text, parsed.as_ref().err(), steps.is_some());
            ui.data_mut(|data| data.insert_temp(id, Typing { pass, ..typing }));
            return (response, parsed.ok().filter(|_| changed));
        }
        // Left with something that is no value, or by Escape: as if nothing had been typed.
        let escaped = ui.input(|input| input.key_pressed(Key::Escape));
        let restored = typing.and_then(|typing| {
            ui.data_mut(|data| data.remove::<Typing>(id));
            (escaped || parse(&typing.text).is_err()).then(|| parse(&typing.original).ok())?
        });
        let response = self.at_rest(ui, id, rect, text, steps.is_some());
        let dragged = steps
            .and_then(|steps| steps.dragged(ui, &response, self.is_angle))
            .and_then(|value| parse(&Real(value).to_string()).ok());
        (response, dragged.or(restored))
    }

    fn at_rest(&self, ui: &Ui, id: Id, rect: Rect, text: &str, can_drag: bool) -> Response {
        let shown = self.shown.unwrap_or(text);
        let mut response =
            ui.interact(rect, id, if can_drag { Sense::click_and_drag() } else { Sense::click() });
        describe_value(&response, Role::TextInput, self.name, shown);
        self.paint(ui, &response, shown, 0.0);
        if response.clicked() {
            response.request_focus();
        }
        if response.hovered() && overflows(ui, shown, rect) {
            response = response.on_hover_text(egui::RichText::new(shown).monospace());
        }
        let icon = if can_drag { CursorIcon::ResizeHorizontal } else { CursorIcon::Text };
        self.with_tooltip(response.on_hover_cursor(icon))
    }

    /// The cell while it has the keyboard. Says whether the text changed.
    fn field(
        &self,
        ui: &mut Ui,
        id: Id,
        rect: Rect,
        text: &mut String,
        steps: Option<Steps>,
        is_fresh: bool,
    ) -> (Response, bool) {
        let nudge = ui.input_mut(|input| {
            let mut presses =
                |key| steps.map_or(0, |_| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
            presses(Key::ArrowUp) - presses(Key::ArrowDown)
        });
        if let Some(steps) = steps.filter(|_| nudge != 0.0) {
            *text = Real(steps.moved(nudge, if steps.whole { 0 } else { 1 })).to_string();
        }
        if is_fresh || nudge != 0.0 {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), id);
            // With the row below it, so that there is a cell for Tab or Enter to move on to.
            let with_next = rect.with_max_y(rect.bottom() + 8.0);
            ui.scroll_to_rect_animation(with_next, None, egui::style::ScrollAnimation::none());
        }
        ui.painter().rect_filled(rect, theme::RADIUS, Palette::of(ui).bar);
        let align = Align2([if overflows(ui, text, rect) { Align::Min } else { self.align }, Align::Center]);
        let field =
            TextEdit::singleline(text).id(id).font(theme::mono()).frame(Frame::NONE).margin(0).align(align);
        let response = ui.place(rect.shrink2(vec2(INSET, 0.0)), field);
        let changed = name(&response, self.name).changed() || nudge != 0.0;
        (response.with_new_rect(rect), changed)
    }
}

pub(super) fn overflows(ui: &Ui, text: &str, cell: Rect) -> bool {
    one_line(ui, text, theme::mono(), Palette::of(ui).text, f32::INFINITY).size().x
        > cell.width() - 2.0 * INSET + 3.0
}

/// The outline, and a note under it. A sum is longer than its cell, so it is shown whole, with its result or its fault.
fn feedback(ui: &Ui, id: Id, rect: Rect, text: &str, fault: Option<&impl Error>, is_number: bool) {
    let (palette, is_long) = (Palette::of(ui), overflows(ui, text, rect));
    let outline = if fault.is_none() { palette.accent } else { palette.error };
    ui.painter().rect_stroke(rect, theme::RADIUS, Stroke::new(1.5, outline), StrokeKind::Inside);
    let note = match (fault, evaluate(text)) {
        _ if text.trim().is_empty() => return,
        (Some(fault), _) if is_long => format!("`{text}`\n{fault}"),
        (Some(fault), _) => fault.to_string(),
        (_, Ok(value)) if is_number && (is_long || text.contains(['*', '/', '+', '('])) => {
            format!("`{text} = {}`", Real(value))
        }
        _ => return,
    };
    let tooltip = Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::ParentRect(rect));
    tooltip.show(|ui| ui.add(Label::new(prose(ui, &note, |_| None)).extend()));
}
