//! A block, or what transform feedback records: a row for each member, with its bytes, its value and its padding.

use egui::{
    Align2, Color32, FontId, Frame, Id, Label, Popup, PopupCloseBehavior, Rect, RichText, Role, ScrollArea,
    Sense, StrokeKind, Ui, UiBuilder, pos2, vec2,
};

use super::super::{address_line, bytes_on_show};
use crate::{
    counts::counted,
    glsl::{c_struct, layout::Line},
    scene::Scene,
    trace::Focus,
    ui::{
        buffer_layout::BufferLayout,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, Cursor, List},
    },
};

/// The standard layouts align members within so many bytes, and each row has a place for every one of them.
const SLOT_BYTES: usize = 16;
const BYTE_WIDTH: f32 = 18.0;
const ROW_HEIGHT: f32 = 20.0;
const LETTER: f32 = 7.2;

pub fn c_struct_menu(ui: &mut Ui, layout: &BufferLayout) {
    let tool =
        widgets::tool(ui, "C struct", false).on_hover_text("A struct whose members lie where these do");
    Popup::menu(&tool).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let code = c_struct(&layout.layout);
        let text = Label::new(RichText::new(code.trim_end()).monospace()).extend();
        let area = ScrollArea::vertical().max_height(0.5 * ui.ctx().content_rect().height());
        area.show(ui, |ui| Frame::NONE.inner_margin(vec2(theme::PADDING, 0.0)).show(ui, |ui| ui.add(text)));
        ui.separator();
        if ui.button("Copy the struct").clicked() {
            ui.ctx().copy_text(code);
            ui.close();
        }
    });
}

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, shown: &BufferLayout) {
    let scene = bytes_on_show(ui, cx, [shown.buffer]);
    let summary = shown.summary(cx.scene) + ".";
    let room = address_line(ui, cx, scene, [&summary, "Point at a member to see how its place is found."]);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(room.with_min_y(room.top() + 4.0)));
    let moved = cx.view.selection.just_moved().filter(|_| !ui.rect_contains_pointer(room));
    let list = List {
        id: Id::unique(("members", &shown.title)),
        name: &format!("The members of {}", shown.title),
        row_height: ROW_HEIGHT,
        rows: shown.layout.line_count(),
        columns: 1,
        reveal: moved.and_then(|focus| shown.line_holding(focus.byte?)),
    };
    let left_margin = 20.0 + LETTER * (shown.offset + shown.layout.bytes()).to_string().len().max(2) as f32;
    let members = Members { shown, scene, left_margin };
    list.show(ui, |ui, nth, cursor| {
        if let Some(line) = shown.layout.line(nth) {
            members.row(ui, cx, nth, &line, cursor);
        }
    });
}

struct Members<'a> {
    shown: &'a BufferLayout,
    /// Has the bytes.
    scene: &'a Scene,
    left_margin: f32,
}

impl Members<'_> {
    fn row(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, nth: usize, line: &Line, cursor: &mut Cursor) {
        let (shown, palette, font) = (self.shown, Palette::of(ui), FontId::monospace(12.0));
        let (start, length) = (shown.offset + line.offset, line.vector.bytes());
        let (padding, first_column) = (shown.layout.padding_after(nth), self.first_column(line));
        let color = palette.attribute(line.vector.member);
        let texts = [
            (format!("{} {}", line.vector.declared, line.name), color),
            (format!("= {}", shown.value(self.scene, line)), palette.text),
            (notes(line, padding), palette.weak),
        ];
        let columns = SLOT_BYTES.max(length);
        let text_left = self.left_margin + columns as f32 * BYTE_WIDTH + theme::PADDING;
        let width = text_left + texts.iter().map(|(text, _)| text_width(text)).sum::<f32>();
        let size = vec2(width.max(ui.available_width() - 1.0), ROW_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let spoken = format!("at {start}: {}", texts.each_ref().map(|(text, _)| text.as_str()).join(" "));
        widgets::describe_value(&response, Role::Row, &format!("Member {}", line.name), spoken.trim_end());

        let is_lit = cx.view.selection.focus().and_then(|focus| shown.line_holding(focus.byte?)) == Some(nth);
        let (left, y) = (rect.left() + self.left_margin, rect.center().y);
        let ink = if is_lit { palette.text } else { palette.faint };
        ui.painter().text(pos2(left - 8.0, y), Align2::RIGHT_CENTER, start, font.clone(), ink);
        let mut pointed = start;
        for (byte, column) in (first_column..columns).take(length + padding).enumerate() {
            let corner = pos2(left + column as f32 * BYTE_WIDTH, rect.top());
            let cell = Rect::from_min_size(corner, vec2(BYTE_WIDTH, ROW_HEIGHT));
            self.cell(ui, cell.shrink(1.0), line.offset + byte, (byte < length).then_some(color), is_lit);
            if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                pointed = start + byte;
            }
        }
        let mut x = rect.left() + text_left;
        for (text, color) in texts {
            ui.painter().text(pos2(x, y), Align2::LEFT_CENTER, &text, font.clone(), color);
            x += text_width(&text);
        }

        let action = cursor.column_in(nth).and_then(|_| cursor.show(ui, &response, rect));
        let (scene, plan, draw) = (cx.scene, cx.plan, cx.view.tabs.draw);
        let focus = || Focus::of_bytes(scene, plan, draw, shown.buffer, pointed..pointed + 1, &[]);
        cx.view.selection.offer_in_list(&response, action, focus);
    }

    /// Every element of an array that runs to the buffer's end looks like the first, whatever its stride.
    fn first_column(&self, line: &Line) -> usize {
        let layout = &self.shown.layout;
        let is_in_open_array = layout.open_stride().is_some() && line.offset >= layout.fixed_bytes;
        let skipped =
            line.steps.first().filter(|_| is_in_open_array).map_or(0, |(index, stride)| index * stride);
        let column = (line.offset - skipped) % SLOT_BYTES;
        if column + line.vector.bytes() <= SLOT_BYTES { column } else { 0 }
    }

    /// Paints one byte. Padding has no colour, and only an outline.
    fn cell(&self, ui: &Ui, rect: Rect, byte: usize, color: Option<Color32>, is_lit: bool) {
        let (palette, stored) = (Palette::of(ui), self.shown.bytes(self.scene).get(byte));
        let color = if stored.is_some() { color } else { Some(palette.error) };
        let (fill, outline, ink) = match color {
            Some(color) if is_lit => (palette.lit(color), Color32::TRANSPARENT, palette.strong),
            Some(color) => (palette.tint(color), Color32::TRANSPARENT, color),
            None => (Color32::TRANSPARENT, palette.hover, palette.faint),
        };
        ui.painter().rect(rect, theme::RADIUS, fill, (1.0, outline), StrokeKind::Inside);
        let text = stored.map_or("×".to_owned(), |byte| format!("{byte:02x}"));
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::monospace(11.0), ink);
    }
}

fn notes(line: &Line, padding: usize) -> String {
    let padding = (padding > 0).then(|| format!("· {} of padding", counted(padding, "byte")));
    let strides = line.begins.iter().map(|(array, stride)| format!("· {array}: stride {stride}"));
    padding.into_iter().chain(strides).collect::<Vec<_>>().join(" ")
}

/// With a space after it.
fn text_width(text: &str) -> f32 {
    (text.chars().count() + 1) as f32 * LETTER
}
