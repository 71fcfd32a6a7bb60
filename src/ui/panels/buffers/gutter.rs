//! The left edge of a buffer's table: each row's number, with its menu, and the + under them.

use egui::{Align2, Popup, Response, Role, Sense, SetOpenCommand, StrokeKind, Ui, WidgetInfo, vec2};

use crate::{
    glsl::Severity,
    preset::Text,
    ui::{
        theme::{self, Palette},
        widgets::{self, Cursor, KeyAction},
    },
    vertex::Rows,
};

pub struct Gutter<'a> {
    rows: Rows<'a>,
    is_editable: bool,
    pub width: f32,
}

impl<'a> Gutter<'a> {
    pub fn new(rows: Rows<'a>, is_editable: bool) -> Self {
        Self { rows, is_editable, width: 20.0 + 7.5 * rows.count().to_string().len().max(2) as f32 }
    }

    /// Gives the buffer's new text, if a row was added.
    pub fn add_button(&self, ui: &mut Ui, cursor: &mut Cursor) -> Option<Text> {
        let button = self.button(ui, "+", "Add a row", None).on_hover_text("Add a row");
        let action = cursor.column_in(self.rows.count()).and_then(|_| cursor.show(ui, &button, button.rect));
        (button.clicked() || action == Some(KeyAction::Pressed)).then(|| self.rows.appended())
    }

    /// Gives the buffer's new text, if the row was duplicated or deleted.
    pub fn number(
        &self,
        ui: &mut Ui,
        row: usize,
        severity: Option<Severity>,
        cursor: &mut Cursor,
    ) -> Option<Text> {
        let button = self.button(ui, &row.to_string(), &format!("Row {row}"), severity);
        let is_pressed = cursor.column_in(row) == Some(0)
            && cursor.show(ui, &button, button.rect) == Some(KeyAction::Pressed);
        if !self.is_editable {
            return None;
        }
        if is_pressed {
            cursor.lend(ui);
        }
        let button = button.on_hover_text("Duplicate or delete this row");
        let toggle =
            (button.clicked() || button.secondary_clicked() || is_pressed).then_some(SetOpenCommand::Toggle);
        let menu = Popup::menu(&button).open_memory(toggle).show(|ui| {
            widgets::menu_style(ui, 130.0);
            let [duplicate, delete] = ["Duplicate row", "Delete row"].map(|label| ui.button(label));
            if cursor.is_lent() && ui.memory(|memory| memory.focused().is_none()) {
                duplicate.request_focus();
            }
            let edited = match () {
                () if duplicate.clicked() => self.rows.duplicated(row),
                () if delete.clicked() => self.rows.without(row),
                () => return None,
            };
            ui.close();
            Some(edited)
        });
        menu?.inner
    }

    /// Tab passes this button by, so that numbers can be typed row after row. The table's cursor reaches it.
    fn button(&self, ui: &mut Ui, text: &str, name: &str, severity: Option<Severity>) -> Response {
        let response = ui.allocate_response(vec2(self.width, theme::CELL_HEIGHT), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let (palette, is_lit) = (Palette::of(ui), response.hovered() && self.is_editable);
        let (painter, face) = (ui.painter(), response.rect.with_min_x(response.rect.left() + 6.0));
        if is_lit {
            painter.rect_filled(face, theme::RADIUS, palette.cell);
        }
        if let Some(severity) = severity {
            painter.rect_stroke(face, theme::RADIUS, (1.5, palette.severity(severity)), StrokeKind::Inside);
        }
        let color = if is_lit { palette.strong } else { palette.faint };
        painter.text(face.right_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, text, theme::mono(), color);
        response
    }
}
