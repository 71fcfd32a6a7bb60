//! The one kind of field that tables and forms are made of: click to type, drag to change.

mod steps;
mod typing;

use std::{convert::Infallible, error::Error};

use egui::{
    Align, Align2, Color32, Id, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
pub use steps::Steps;
pub use typing::{forget_typing, was_just_undone};

use super::{code_option, describe_value, one_line, prose, signs};
use crate::{
    course::steps::Spot,
    explain::Finding,
    preset::{Choice, FieldPath, Real},
    ui::{
        input_error::InputError,
        panel_context::Marks,
        study::{self, Look},
        theme::{self, Palette},
        view::Place,
    },
    vertex::{evaluate, evaluate_integer, evaluate_unsigned},
};

/// Between a cell's edge and its text.
pub(super) const INSET: f32 = 6.0;

pub struct Cell<'a> {
    name: &'a str,
    /// `None` fills the room that there is.
    width: Option<f32>,
    id: Option<Id>,
    shown: Option<&'a str>,
    help: Option<&'a str>,
    color: Option<Color32>,
    fill: Option<Color32>,
    problem: Option<&'a Finding>,
    destination: Option<&'a Place>,
    /// Whether a step points at its field. A long table brings its own rows into sight.
    is_sought: bool,
    look: Look,
    align: Align,
    has_padlock: bool,
    is_angle: bool,
}

impl<'a> Cell<'a> {
    /// `name` is what a screen reader calls it.
    pub fn new(name: &'a str, width: f32) -> Self {
        Self { width: Some(width), ..Self::filling(name) }
    }

    /// A cell as wide as its column, or as the rest of its row.
    pub fn filling(name: &'a str) -> Self {
        Self {
            name,
            width: None,
            id: None,
            shown: None,
            help: None,
            color: None,
            fill: None,
            problem: None,
            destination: None,
            is_sought: false,
            look: Look::default(),
            align: Align::Max,
            has_padlock: true,
            is_angle: false,
        }
    }

    /// Ties it to a field, whose problem it then shows.
    pub fn at(self, at: &FieldPath, marks: Marks<'a>) -> Self {
        let look = marks.guide.look(at);
        Self {
            id: Some(Id::unique(at)),
            problem: marks.problem(at),
            destination: marks.destination(at),
            is_sought: look.is_pointed_at,
            look,
            ..self
        }
    }

    /// Also shows the problem of a field that has no cell of its own, and is moved to for it.
    pub fn also_at(self, at: &FieldPath, marks: Marks<'a>) -> Self {
        Self {
            problem: self.problem.or_else(|| marks.problem(at)),
            destination: self.destination.or_else(|| marks.destination(at)),
            ..self
        }
    }

    /// What it says under the pointer, while it has no problem to tell of.
    pub fn help(self, help: &'a str) -> Self {
        Self { help: Some(help), ..self }
    }

    /// Locks or spotlights a cell that is only a part of a field.
    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// Whether one sign for a whole table stands for a padlock in every cell.
    pub fn under_lock_sign(self, has_sign: bool) -> Self {
        Self { has_padlock: !has_sign, ..self }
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
        self.value(ui, &value.to_string(), value, Some(steps), evaluate_integer)
    }

    pub fn unsigned(self, ui: &mut Ui, value: &mut u32) -> Response {
        let steps = Steps { value: (*value).into(), whole: true, least: 0.0 };
        self.value(ui, &value.to_string(), value, Some(steps), evaluate_unsigned)
    }

    pub fn real(self, ui: &mut Ui, value: &mut f64) -> Response {
        let steps = Steps { value: *value, whole: false, least: f64::NEG_INFINITY };
        self.value(ui, &Real(*value).to_string(), value, Some(steps), evaluate)
    }

    pub fn degrees(self, ui: &mut Ui, value: &mut f64) -> Response {
        Cell { is_angle: true, shown: Some(&format!("{}°", Real(*value))), ..self }.real(ui, value)
    }

    /// A size in pixels: `256 × 128`, `256` for a square, or no number for what `unset` describes.
    pub fn size(self, ui: &mut Ui, unset: &str, value: &mut Option<[u32; 2]>) -> Response {
        let parse = |text: &str| {
            let words = text.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
            match words.map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
                Ok([]) => Ok(None),
                Ok(&[side]) => Ok(Some([side; 2])),
                Ok(&[width, height]) => Ok(Some([width, height])),
                _ => Err(InputError::NotASize),
            }
        };
        let text = value.map_or(unset.to_owned(), |[width, height]| format!("{width} × {height}"));
        self.value(ui, &text, value, None, parse)
    }

    /// Edits `value`, which is written as `text`.
    pub fn value<T: Copy, E: Error>(
        self,
        ui: &mut Ui,
        text: &str,
        value: &mut T,
        steps: Option<Steps>,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Response {
        let (response, new) = self.edit(ui, text, steps, parse);
        *value = new.unwrap_or(*value);
        response
    }

    /// A name or a list. Gives what `parse` makes of each change that it accepts.
    pub fn text<T, E: Error>(
        self,
        ui: &mut Ui,
        text: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Option<T> {
        self.left().edit(ui, text, None, parse).1
    }

    /// Gives the new path whenever it is changed.
    pub fn path(self, ui: &mut Ui, path: &str) -> Option<String> {
        self.text(ui, path, |path| Ok::<_, Infallible>(path.trim().to_owned()))
    }

    /// A cell that cannot be changed. A number that is too long loses decimals.
    pub fn fixed(self, ui: &mut Ui, word: &str) -> Response {
        let (id, rect) = self.place(ui);
        let response = ui.interact(rect, id, Sense::click());
        describe_value(&response, Role::Cell, self.name, word);
        let value = word.parse::<f64>().ok().filter(|_| typing::overflows(ui, word, rect));
        let mut rounded =
            value.iter().flat_map(|value| (0..9).rev().map(move |decimals| format!("{value:.decimals$}")));
        let short = rounded.find(|short| !typing::overflows(ui, short, rect));
        self.paint(ui, &response, short.as_deref().unwrap_or(word), 0.0);
        self.with_tooltip(if value.is_some() {
            response.on_hover_text(egui::RichText::new(word).monospace())
        } else {
            response
        })
    }

    /// A cell that opens a menu.
    pub fn menu(self, ui: &mut Ui, text: &str, content: impl FnOnce(&mut Ui)) -> Response {
        if self.look.is_inert() {
            return self.left().fixed(ui, text);
        }
        let (id, rect) = self.place(ui);
        let response = ui.interact(rect, id, Sense::click());
        describe_value(&response, Role::ComboBox, self.name, text);
        // The arrow gives way to the text.
        let has_room =
            one_line(ui, text, theme::mono(), Color32::WHITE, f32::INFINITY).size().x + 22.0 < rect.width();
        let cell = self.left();
        cell.paint(ui, &response, text, if has_room { 8.0 } else { -INSET + 1.0 });
        if has_room {
            let end = rect.right_center() - vec2(INSET, 0.0);
            ui.painter().text(end, Align2::RIGHT_CENTER, "▾", theme::mono(), Palette::of(ui).faint);
        }
        super::menu(&response, rect.width(), content);
        cell.with_tooltip(response)
    }

    pub fn choice<T: Choice>(self, ui: &mut Ui, value: &mut T) -> Response {
        self.menu(ui, value.label(), |ui| {
            for &choice in T::ALL {
                code_option(ui, value, choice, choice.label());
            }
        })
    }

    /// A choice that can also be `off`.
    pub fn optional_choice<T: Choice>(self, ui: &mut Ui, value: &mut Option<T>) -> Response {
        self.choice_or(ui, "off", value)
    }

    /// A choice, or none for what `unset` describes.
    pub fn choice_or<T: Choice>(self, ui: &mut Ui, unset: &str, value: &mut Option<T>) -> Response {
        let label = |choice: Option<T>| choice.map_or(unset, |choice| choice.label());
        self.menu(ui, label(*value), |ui| {
            for choice in [None].into_iter().chain(T::ALL.iter().copied().map(Some)) {
                code_option(ui, value, choice, label(choice));
            }
        })
    }

    pub fn check(self, ui: &mut Ui, value: &mut bool) -> Response {
        let (palette, (id, rect)) = (Palette::of(ui), self.place(ui));
        let response = ui.interact(rect, id, Sense::click());
        *value ^= response.clicked() && !self.look.is_inert();
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *value, self.name));
        let cell = Self { fill: Some(Color32::TRANSPARENT), ..self };
        cell.paint(ui, &response, "", rect.width());
        let mark = Rect::from_center_size(rect.center(), vec2(13.0, 13.0));
        if *value {
            ui.painter().rect_filled(mark, 2, palette.button);
            let tick = [vec2(-3.5, 0.0), vec2(-1.0, 2.5), vec2(3.5, -2.5)].map(|point| mark.center() + point);
            ui.painter().line(tick.into(), Stroke::new(1.6, Color32::WHITE));
        } else {
            ui.painter().rect_stroke(mark, 2, Stroke::new(1.0, palette.faint), StrokeKind::Inside);
        }
        cell.with_tooltip(response)
    }

    fn place(&self, ui: &mut Ui) -> (Id, Rect) {
        let (_, rect) =
            ui.allocate_space(vec2(self.width.unwrap_or(ui.available_width()), theme::CELL_HEIGHT));
        let id = self.id.unwrap_or_else(|| Id::unique(("cell", self.name)));
        if let Some(place) = self.destination {
            if place.takes_keyboard {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            ui.scroll_to_rect(rect, None);
        }
        if self.is_sought {
            signs::seek(ui, id, rect);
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
        if self.look.is_locked {
            ui.painter().rect_stroke(rect, theme::RADIUS, Stroke::new(1.0, palette.cell), StrokeKind::Inside);
        } else {
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }
        if self.look.is_pointed_at {
            signs::spotlight(ui, rect.expand(if self.problem.is_some() { 2.0 } else { 0.0 }));
        }
        let problem_color = self.problem.map(|problem| palette.severity(problem.severity));
        if let Some(color) = problem_color {
            ui.painter().rect_stroke(rect, theme::RADIUS, Stroke::new(1.5, color), StrokeKind::Inside);
        }
        let color = self.color.or(problem_color).unwrap_or(if self.look.is_locked {
            palette.weak
        } else {
            palette.text
        });
        let galley = one_line(ui, text, theme::mono(), color, rect.width() - 2.0 * INSET - reserved + 3.0);
        let place = Align2([self.align, Align::Center])
            .align_size_within_rect(galley.size(), rect.shrink2(vec2(INSET, 0.0)));
        if self.look.is_locked && self.has_padlock {
            let (side, inward) =
                if self.align == Align::Min { (Align::Max, -1.0) } else { (Align::Min, 1.0) };
            // Where the text leaves it no room, it hangs in the corner.
            let center = match place.width() + reserved + 24.0 < rect.width() {
                true => Align2([side, Align::Center]).pos_in_rect(&rect) + vec2(9.0 * inward, 0.0),
                false => Align2([side, Align::Min]).pos_in_rect(&rect) + vec2(4.0 * inward, 3.0),
            };
            signs::padlock(ui, center);
        }
        ui.painter().galley(place.min, galley, color);
    }

    fn with_tooltip(&self, response: Response) -> Response {
        if let Some(at) = &self.look.pickable {
            if response.clicked() {
                study::pick(&response.ctx, Spot::Field(at.clone()));
            }
            return response.on_hover_cursor(egui::CursorIcon::Crosshair);
        }
        match self.problem {
            None if self.look.is_locked => {
                response.ctx.accesskit_node_builder(response.id, |node| node.set_read_only());
                response.on_hover_text(signs::LOCKED)
            }
            Some(problem) => response.on_hover_ui(|ui| _ = ui.label(prose(ui, &problem.message(), |_| None))),
            None if let Some(help) = self.help => response.on_hover_ui(super::prose_tooltip(help)),
            None => response,
        }
    }
}
