//! What the pointer can do to the text: ask about a word, follow it, drag a number, pick a colour.

use std::ops::Range;

use egui::{
    Color32, CursorIcon, Popup, PopupCloseBehavior, Rect, Response, Role, Sense, Stroke, StrokeKind, Tooltip,
    Ui, WidgetInfo,
    color_picker::{self, Alpha},
    vec2,
};

use super::{
    CodeEditor,
    action::{Action, command_key},
    help::{self, describe},
    highlight::Style,
    layout::{Page, Row},
    text::{Draft, brackets, numbers::Number},
};
use crate::ui::{theme::Palette, widgets};

/// A number that is being dragged.
pub struct NumberDrag {
    number: Number,
    /// Where it stands now.
    span: Range<usize>,
    points: f64,
    /// Once Shift has been held, the extra decimal stays, so that letting go changes nothing.
    is_fine: bool,
}

pub struct Pointer<'a> {
    pub editor: &'a CodeEditor<'a>,
    pub page: &'a Page<'a>,
    /// The text field.
    pub field: &'a Response,
    pub draft: &'a mut Draft,
}

impl Pointer<'_> {
    /// Gives a command to run at the cursor. `explains` allows help to appear.
    pub fn follow(&mut self, ui: &Ui, drag: &mut Option<NumberDrag>, explains: bool) -> Option<Action> {
        if let Some(held) = drag {
            if !self.drag(ui, held) {
                *drag = None;
            }
            return None;
        }
        let point = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()))?;
        let (row, byte) =
            self.page.under(point).filter(|_| self.field.contains_pointer() && self.is_current())?;
        let is_armed =
            ui.input(|input| input.modifiers.command || input.modifiers.alt) && !self.field.dragged();
        if let Some(number) = Number::at(row.text, byte, self.editor.shader.is_some()) {
            let rect = row.rect_of(number.span.clone());
            if !is_armed {
                let hint = format!("Hold {} and drag to change it", command_key(ui.ctx()));
                self.tooltip(explains, rect, || Some(|ui: &mut Ui| _ = widgets::hint(ui, &hint)));
            } else if self.handle(ui, rect, Sense::DRAG, CursorIcon::ResizeHorizontal).dragged() {
                let span = row.start + number.span.start..row.start + number.span.end;
                *drag = Some(NumberDrag { number, span, points: 0.0, is_fine: false });
            }
            return None;
        }
        let (at, word) = (row.start + byte, self.draft.word_at(row.start + byte));
        let is_sign = self.draft.text.as_bytes().get(at).is_some_and(u8::is_ascii_punctuation);
        let word = if word.contains(&at) { word } else { is_sign.then_some(at..at + 1)? };
        let (rect, text) = (self.page.rect(word.clone()), &self.draft.text);
        let reference =
            || self.editor.reference(text).filter(|_| !brackets::ends_in_comment(&text[..word.start]));
        if !is_armed {
            self.tooltip(explains, rect, || {
                let entry = reference()?.help(word.clone())?;
                Some(move |ui: &mut Ui| describe(ui, &entry))
            });
            return None;
        }
        reference()?.definition(word.clone())?;
        self.handle(ui, rect, Sense::CLICK, CursorIcon::PointingHand).clicked().then(|| {
            self.draft.put_cursor(word.start);
            Action::GoToDefinition
        })
    }

    /// The page lags a frame behind an edit made with the pointer.
    fn is_current(&self) -> bool {
        self.draft.text == self.page.galley.text()
    }

    /// Says whether the drag goes on.
    fn drag(&mut self, ui: &Ui, drag: &mut NumberDrag) -> bool {
        let rect = self.page.rect(drag.span.clone());
        let response = self.handle(ui, rect, Sense::DRAG, CursorIcon::ResizeHorizontal);
        // A key or an undo during the drag moves the text from under it.
        let now = drag.number.dragged(drag.points, drag.is_fine);
        if !response.dragged() || self.draft.text.get(drag.span.clone()) != Some(&now) {
            return false;
        }
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        let shift = ui.input(|input| input.modifiers.shift);
        drag.points += f64::from(response.drag_delta().x) * if shift { 0.1 } else { 1.0 };
        drag.is_fine |= shift;
        let new = drag.number.dragged(drag.points, drag.is_fine);
        self.draft.replace(drag.span.clone(), &new);
        drag.span.end = drag.span.start + new.len();
        true
    }

    /// Lies over the text field, and so takes the pointer from it.
    fn handle(&self, ui: &Ui, rect: Rect, sense: Sense, icon: CursorIcon) -> Response {
        ui.painter().hline(rect.x_range(), rect.bottom() - 2.0, (1.0, Palette::of(ui).accent));
        ui.interact(rect, self.editor.id.with("handle"), sense).on_hover_cursor(icon)
    }

    /// `content` is asked only once the pointer has rested, since it may read the whole shader.
    fn tooltip<C: FnOnce(&mut Ui)>(&self, explains: bool, rect: Rect, content: impl FnOnce() -> Option<C>) {
        if explains
            && Tooltip::should_show_tooltip(self.field, false)
            && let Some(content) = content()
        {
            let (ctx, layer) = (self.field.ctx.clone(), self.field.layer_id);
            Tooltip::always_open(ctx, layer, self.field.id, rect).show(|ui| {
                ui.set_max_width(help::WIDTH);
                content(ui)
            });
        }
    }

    pub fn swatches(&mut self, ui: &Ui, style: &Style<'_>) {
        let mut change = None;
        for row in self.page.rows_in(ui.clip_rect().y_range()) {
            for (index, color) in row.line.colors.iter().enumerate() {
                if let Some(rgb) = self.swatch(ui, style, &row, index).filter(|&rgb| rgb != color.rgb()) {
                    let (part, new) = color.changed(row.text, rgb);
                    change = Some((row.start + part.start..row.start + part.end, new));
                }
            }
        }
        if let Some((part, new)) = change.filter(|_| self.is_current()) {
            self.draft.replace(part, &new);
        }
    }

    /// Gives the colour that its picker holds, while that is open.
    fn swatch(&self, ui: &Ui, style: &Style<'_>, row: &Row<'_>, index: usize) -> Option<[u8; 3]> {
        let color = &row.line.colors[index];
        let [red, green, blue] = color.rgb();
        let mut shown = Color32::from_rgb(red, green, blue);
        let room = style.swatch_room();
        let center = row.rect_of(color.start..color.start).center() - vec2(room / 2.0 + 1.0, 0.0);
        let rect = Rect::from_center_size(center, egui::Vec2::splat((room * 0.72).round()));
        ui.painter().rect(rect, 2, shown, Stroke::new(1.0, style.palette.faint), StrokeKind::Inside);
        let response = ui.interact(rect.expand(1.0), self.editor.id.with((row.index, index)), Sense::click());
        let name = format!("Colour {} on line {}", index + 1, self.editor.first_line as usize + row.index);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let response = response.on_hover_cursor(CursorIcon::PointingHand);
        Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.spacing_mut().slider_width = 240.0;
            color_picker::color_picker_color32(ui, &mut shown, Alpha::Opaque);
        })?;
        Some([shown.r(), shown.g(), shown.b()])
    }
}
