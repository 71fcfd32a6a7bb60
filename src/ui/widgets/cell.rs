//! The one kind of field that tables and forms are made of: click to type, drag to change.

use egui::{
    Align, Align2, Color32, Context, CursorIcon, Frame, Id, Key, Modifiers, Popup, PopupAnchor, Rect,
    Response, Role, Sense, Stroke, StrokeKind, TextEdit, Tooltip, Ui, WidgetInfo,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::{one_line, prose};
use crate::{
    preset::{Choice, FieldPath, Real},
    scene::Problem,
    ui::{
        desk::Marks,
        theme::{self, Palette},
    },
    vertex::{evaluate, evaluate_integer},
};

/// Between a cell's edge and its text.
pub const INSET: f32 = 6.0;

/// What is being typed, which may not be a value yet. Only one cell has the keyboard at a time.
#[derive(Clone)]
struct Typing {
    text: String,
    /// What the cell held before, to go back to.
    original: String,
}

/// Drops half-typed text, because the value under it has changed.
pub fn forget_typing(ctx: &Context) {
    ctx.data_mut(|data| data.remove_by_type::<Typing>());
}

pub struct Cell<'a> {
    name: &'a str,
    width: f32,
    id: Option<Id>,
    shown: Option<&'a str>,
    color: Option<Color32>,
    fill: Option<Color32>,
    problem: Option<&'a Problem>,
    arriving: bool,
    align: Align,
}

/// How a number answers to dragging and to the arrow keys.
#[derive(Clone, Copy)]
pub struct Steps {
    pub value: f64,
    pub whole: bool,
    pub least: f64,
}

impl<'a> Cell<'a> {
    /// `name` is what a screen reader calls it.
    pub fn new(name: &'a str, width: f32) -> Self {
        Self {
            name,
            width,
            id: None,
            shown: None,
            color: None,
            fill: None,
            problem: None,
            arriving: false,
            align: Align::Max,
        }
    }

    /// Ties it to a field, whose problem it then shows.
    pub fn at(self, at: &FieldPath, marks: Marks<'a>) -> Self {
        Self {
            id: Some(Id::unique(at)),
            problem: marks.problem(at),
            arriving: marks.arrival(at).is_some(),
            ..self
        }
    }

    pub fn id(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    /// What to show in place of the text, until it is clicked.
    pub fn shown_as(self, shown: &'a str) -> Self {
        Self { shown: Some(shown), ..self }
    }

    pub fn colors(self, text: Color32, fill: Color32) -> Self {
        Self { color: Some(text), fill: Some(fill), ..self }
    }

    pub fn left(self) -> Self {
        Self { align: Align::Min, ..self }
    }

    /// Dragging stops at 0, but anything can be typed: mistakes are part of the lesson.
    pub fn integer(self, ui: &mut Ui, value: &mut i64) -> Response {
        self.signed_integer(ui, value, false)
    }

    pub fn signed_integer(self, ui: &mut Ui, value: &mut i64, drags_below_zero: bool) -> Response {
        let least = if drags_below_zero { f64::NEG_INFINITY } else { 0.0 };
        let steps = Steps { value: *value as f64, whole: true, least };
        let (response, new) = self.edit(ui, &value.to_string(), Some(steps), evaluate_integer);
        *value = new.unwrap_or(*value);
        response
    }

    pub fn unsigned(self, ui: &mut Ui, value: &mut u32) -> Response {
        let parse = |text: &str| {
            evaluate_integer(text)?.try_into().map_err(|_| format!("It must be from 0 to {}", u32::MAX))
        };
        let steps = Steps { value: (*value).into(), whole: true, least: 0.0 };
        let (response, new) = self.edit(ui, &value.to_string(), Some(steps), parse);
        *value = new.unwrap_or(*value);
        response
    }

    pub fn real(self, ui: &mut Ui, value: &mut f64) -> Response {
        let steps = Steps { value: *value, whole: false, least: f64::NEG_INFINITY };
        let (response, new) = self.edit(ui, &Real(*value).to_string(), Some(steps), evaluate);
        *value = new.unwrap_or(*value);
        response
    }

    /// Gives the new value whenever the text is typed or dragged into one that `parse` accepts.
    pub fn edit<T>(
        self,
        ui: &mut Ui,
        text: &str,
        steps: Option<Steps>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let (id, rect) = self.place(ui);
        let has_focus = ui.memory_mut(|memory| {
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id)
        });
        let mut typing = ui.data(|data| data.get_temp::<Typing>(id));
        if has_focus {
            return self.type_into(ui, id, rect, typing, text, steps, parse);
        }
        // Left with something that is no value, or by Escape: as if nothing had been typed.
        let escaped = ui.input(|input| input.key_pressed(Key::Escape));
        let mut new = typing.take().and_then(|typing| {
            ui.data_mut(|data| data.remove::<Typing>(id));
            (escaped || parse(&typing.text).is_err()).then(|| parse(&typing.original).ok())?
        });

        let response =
            ui.interact(rect, id, if steps.is_some() { Sense::click_and_drag() } else { Sense::click() });
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.shown.unwrap_or(text).to_owned()),
            ..WidgetInfo::labeled(Role::TextInput, true, self.name)
        });
        self.paint(ui, &response, self.shown.unwrap_or(text), 0.0);
        if response.clicked() {
            response.request_focus();
        }
        if let Some(steps) = steps {
            new = steps.dragged(ui, &response).and_then(|value| parse(&Real(value).to_string()).ok()).or(new);
        }
        let cursor = if steps.is_some() { CursorIcon::ResizeHorizontal } else { CursorIcon::Text };
        (self.explained(response.on_hover_cursor(cursor)), new)
    }

    #[expect(clippy::too_many_arguments, reason = "the second half of `edit`")]
    fn type_into<T>(
        self,
        ui: &mut Ui,
        id: Id,
        rect: Rect,
        typing: Option<Typing>,
        text: &str,
        steps: Option<Steps>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> (Response, Option<T>) {
        let palette = Palette::of(ui);
        let nudge = ui.input_mut(|input| {
            let mut presses =
                |key| steps.map_or(0, |_| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
            presses(Key::ArrowUp) - presses(Key::ArrowDown)
        });
        let fresh = typing.is_none();
        let mut typing =
            typing.unwrap_or_else(|| Typing { text: text.to_owned(), original: text.to_owned() });
        if let Some(steps) = steps.filter(|_| nudge != 0.0) {
            typing.text = Real(steps.moved(nudge, if steps.whole { 0 } else { 1 })).to_string();
        }
        if fresh || nudge != 0.0 {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(typing.text.chars().count()),
            )));
            state.store(ui.ctx(), id);
        }

        ui.painter().rect_filled(rect, theme::RADIUS, palette.bar);
        let overflows = one_line(ui, &typing.text, theme::mono(), palette.text, f32::INFINITY).size().x
            > rect.width() - 2.0 * INSET;
        let align = Align2([if overflows { Align::Min } else { self.align }, Align::Center]);
        let field = TextEdit::singleline(&mut typing.text)
            .id(id)
            .font(theme::mono())
            .frame(Frame::NONE)
            .margin(0)
            .align(align);
        let response = ui.place(rect.shrink2(vec2(INSET, 0.0)), field);
        super::name(&response, self.name);

        let parsed = parse(&typing.text);
        let outline = if parsed.is_ok() { palette.accent } else { palette.error };
        ui.painter().rect_stroke(rect, theme::RADIUS, Stroke::new(1.5, outline), StrokeKind::Inside);
        // A sum is longer than its cell, so it is shown whole, with its result or its fault.
        let note = match (&parsed, evaluate(&typing.text)) {
            _ if typing.text.trim().is_empty() => None,
            (Err(fault), _) if overflows => Some(format!("`{}`\n{fault}", typing.text)),
            (Err(fault), _) => Some(fault.clone()),
            (_, Ok(value))
                if steps.is_some() && (overflows || typing.text.contains(['*', '/', '+', '('])) =>
            {
                Some(format!("`{} = {}`", typing.text, Real(value)))
            }
            _ => None,
        };
        if let Some(note) = note {
            Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::ParentRect(rect))
                .show(|ui| ui.add(egui::Label::new(prose(ui, &note, |_| None)).extend()));
        }
        ui.data_mut(|data| data.insert_temp(id, typing));
        let new = parsed.ok().filter(|_| response.changed() || nudge != 0.0);
        (response.with_new_rect(rect), new)
    }

    /// A cell that opens a menu.
    pub fn menu(self, ui: &mut Ui, text: &str, content: impl FnOnce(&mut Ui)) -> Response {
        let (id, rect) = self.place(ui);
        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.to_owned()),
            ..WidgetInfo::labeled(Role::ComboBox, true, self.name)
        });
        // The arrow gives way to the text.
        let has_room =
            one_line(ui, text, theme::mono(), Color32::WHITE, f32::INFINITY).size().x + 22.0 < rect.width();
        let cell = self.left();
        cell.paint(ui, &response, text, if has_room { 8.0 } else { -INSET + 1.0 });
        if has_room {
            ui.painter().text(
                rect.right_center() - vec2(INSET, 0.0),
                Align2::RIGHT_CENTER,
                "▾",
                theme::mono(),
                Palette::of(ui).faint,
            );
        }
        Popup::menu(&response).show(|ui| {
            super::menu_style(ui, rect.width());
            egui::ScrollArea::vertical().max_height(360.0).show(ui, content);
        });
        cell.explained(response)
    }

    pub fn choice<T: Choice>(self, ui: &mut Ui, value: &mut T) -> Response {
        self.menu(ui, value.label(), |ui| {
            for &choice in T::ALL {
                ui.selectable_value(value, choice, egui::RichText::new(choice.label()).monospace());
            }
        })
    }

    /// A choice that can also be `off`.
    pub fn optional_choice<T: Choice>(self, ui: &mut Ui, value: &mut Option<T>) -> Response {
        let label = |choice: Option<T>| choice.map_or("off", T::label);
        self.menu(ui, label(*value), |ui| {
            for choice in [None].into_iter().chain(T::ALL.iter().copied().map(Some)) {
                ui.selectable_value(value, choice, egui::RichText::new(label(choice)).monospace());
            }
        })
    }

    pub fn check(self, ui: &mut Ui, value: &mut bool) -> Response {
        let (palette, (id, rect)) = (Palette::of(ui), self.place(ui));
        let response = ui.interact(rect, id, Sense::click());
        *value ^= response.clicked();
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *value, self.name));
        Self { fill: Some(Color32::TRANSPARENT), ..self }.paint(ui, &response, "", 0.0);
        let mark = Rect::from_center_size(rect.center(), vec2(13.0, 13.0));
        if *value {
            ui.painter().rect_filled(mark, 2, palette.button);
            let tick = [vec2(-3.5, 0.0), vec2(-1.0, 2.5), vec2(3.5, -2.5)].map(|point| mark.center() + point);
            ui.painter().line(tick.into(), Stroke::new(1.6, Color32::WHITE));
        } else {
            ui.painter().rect_stroke(mark, 2, Stroke::new(1.0, palette.faint), StrokeKind::Inside);
        }
        self.explained(response)
    }

    fn place(&self, ui: &mut Ui) -> (Id, Rect) {
        let (_, rect) = ui.allocate_space(vec2(self.width, theme::CELL_HEIGHT));
        let id = self.id.unwrap_or_else(|| Id::unique(("cell", self.name)));
        if self.arriving {
            ui.memory_mut(|memory| memory.request_focus(id));
            ui.scroll_to_rect(rect, None);
        }
        (id, rect)
    }

    fn paint(&self, ui: &Ui, response: &Response, text: &str, reserved: f32) {
        let (palette, rect) = (Palette::of(ui), response.rect);
        if !ui.is_rect_visible(rect) {
            return;
        }
        let mut fill = self.fill.unwrap_or(palette.cell);
        if response.hovered() || response.dragged() {
            fill = palette.panel.blend(fill).lerp_to_gamma(palette.strong, 0.07);
        }
        ui.painter().rect_filled(rect, theme::RADIUS, fill);
        let alarm = self.problem.map(|problem| palette.severity(problem.severity));
        if let Some(color) = alarm.or(response.has_focus().then_some(palette.accent)) {
            ui.painter().rect_stroke(rect, theme::RADIUS, Stroke::new(1.5, color), StrokeKind::Inside);
        }
        let color = self.color.or(alarm).unwrap_or(palette.text);
        let galley = one_line(ui, text, theme::mono(), color, rect.width() - 2.0 * INSET - reserved + 3.0);
        let place = Align2([self.align, Align::Center])
            .align_size_within_rect(galley.size(), rect.shrink2(vec2(INSET, 0.0)));
        ui.painter().galley(place.min, galley, color);
    }

    fn explained(&self, response: Response) -> Response {
        match self.problem {
            Some(problem) => response.on_hover_ui(|ui| _ = ui.label(prose(ui, &problem.message, |_| None))),
            None => response,
        }
    }
}

impl Steps {
    /// The value `count` steps on, where a step is one in that decimal place.
    fn moved(self, count: f64, decimals: i32) -> f64 {
        let unit = 10f64.powi(decimals.max(0));
        let start = if self.value.is_finite() { self.value } else { 0.0 };
        (((start + count * 10f64.powi(-decimals)) * unit).round() / unit).max(self.least) + 0.0
    }

    fn dragged(self, ui: &Ui, response: &Response) -> Option<f64> {
        if !response.dragged() {
            return None;
        }
        // Where the drag began, and how far it has gone, counted in steps.
        let (start, travelled) = ui.data_mut(|data| {
            if response.drag_started() {
                data.insert_temp(Id::NULL, (self.value, 0f64));
            }
            *data.get_temp_mut_or(Id::NULL, (self.value, 0f64))
        });
        let fine = ui.input(|input| input.modifiers.shift);
        let magnitude = if start.is_finite() { start.abs().log10().floor().max(0.0) as i32 } else { 0 };
        let (decimals, points_per_step) = match self.whole {
            true => ((2 - magnitude).min(0).max(-magnitude), if magnitude >= 2 { 2.0 } else { 8.0 }),
            false => (2 - magnitude, 1.5),
        };
        let speed = if fine { 0.1 } else { 1.0 };
        let travelled = travelled + f64::from(response.drag_delta().x) / points_per_step * speed;
        ui.data_mut(|data| data.insert_temp(Id::NULL, (start, travelled)));
        let start = Self { value: start, ..self };
        let value = match fine && !self.whole {
            true => start.moved((travelled * 10.0).round(), decimals + 1),
            false => start.moved(travelled.round(), decimals),
        };
        (response.drag_delta().x != 0.0 && value != self.value).then_some(value)
    }
}
