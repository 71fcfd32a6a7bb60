//! The handles on a section: a bracket for each attribute, and the rows' edge for the stride.

use egui::{Align2, CursorIcon, Id, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2};

use super::grid::{Grid, describe};
use crate::{
    preset::{Field, FieldPath, limits},
    scene::Reader,
    trace::Focus,
    ui::{
        keyboard,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

/// Where the id of the handle that is being dragged is kept.
pub const DRAGGED: &str = "dragged memory handle";

const LANE: f32 = 23.0;
const END: f32 = 7.0;

struct Bracket<'a> {
    reader: &'a Reader,
    name: String,
    left: f32,
    right: f32,
    /// Brackets that overlap go one under another.
    lane: usize,
}

pub struct Brackets<'a> {
    brackets: Vec<Bracket<'a>>,
    buffer_length: usize,
    stride: usize,
    edge: f32,
    byte_width: f32,
}

impl<'a> Brackets<'a> {
    pub fn new(grid: &'a Grid<'_>, cx: &PanelContext<'_>, left: f32, byte_width: f32) -> Self {
        let mut brackets: Vec<Bracket<'a>> = Vec::new();
        for reader in grid.members() {
            let start = left
                + ((reader.pointer.offset_bytes - grid.section.origin) % grid.section.stride) as f32
                    * byte_width;
            let is_free =
                |&lane: &usize| brackets.iter().all(|other| other.lane != lane || other.right <= start + 0.5);
            brackets.push(Bracket {
                name: cx.scene.preset().draws[cx.view.tabs.draw].attributes[reader.attribute].label(),
                lane: (0..).find(is_free).unwrap_or(0),
                left: start,
                right: start + reader.pointer.length() as f32 * byte_width,
                reader,
            });
        }
        let stride = grid.section.stride;
        let buffer_length = cx.scene.buffers()[grid.buffer].bytes().len();
        Self { brackets, buffer_length, stride, edge: left + stride as f32 * byte_width, byte_width }
    }

    pub fn height(&self) -> f32 {
        self.brackets.iter().map(|bracket| (bracket.lane + 1) as f32 * LANE).fold(0.0, f32::max)
    }

    pub fn show(&self, ui: &Ui, cx: &mut PanelContext<'_>, rows: Rect) {
        for bracket in &self.brackets {
            self.bracket(ui, cx, bracket, rows);
        }
        let Some(leader) = self.brackets.iter().min_by_key(|bracket| bracket.reader.attribute) else {
            return;
        };
        let rect = Rect::from_x_y_ranges(self.edge - 1.0..=self.edge + 8.0, rows.y_range());
        let name = format!("Stride edge of {}", leader.name);
        let (handle, stride) = self.handle(ui, rect, &name, leader.reader.attribute, self.stride, 1);
        let (palette, active) = (Palette::of(ui), handle.hovered() || handle.dragged());
        let stroke = if active { Stroke::new(3.0, palette.accent) } else { Stroke::new(2.0, palette.faint) };
        let line =
            if active { rows.y_range() } else { (rows.center().y - 9.0..=rows.center().y + 9.0).into() };
        ui.painter().vline(self.edge + 3.0, line, stroke);
        // A short stride splits the section, but everything that the drag began with goes on moving together.
        if handle.drag_started() || handle.gained_focus() {
            let rows: Vec<usize> = self.brackets.iter().map(|bracket| bracket.reader.attribute).collect();
            ui.data_mut(|data| data.insert_temp(handle.id, rows));
        }
        let stride = stride.map(|stride| stride.clamp(1, limits::STRIDE_BYTES));
        if let Some(stride) = stride.filter(|&stride| stride != self.stride as i64) {
            let rows: Vec<usize> = ui.data(|data| data.get_temp(handle.id)).unwrap_or_default();
            let attributes = cx.draft.draws[cx.view.tabs.draw].attributes.iter_mut().enumerate();
            attributes
                .filter(|(row, _)| rows.contains(row))
                .for_each(|(_, attribute)| attribute.stride = stride);
        }
        handle.on_hover_text("Drag to change the stride");
    }

    fn bracket(&self, ui: &Ui, cx: &mut PanelContext<'_>, bracket: &Bracket<'_>, rows: Rect) {
        let &Bracket { reader, ref name, left, right, lane } = bracket;
        let (pointer, row) = (reader.pointer, reader.attribute);
        let overflows = right > self.edge + 0.5;
        let top = rows.bottom() + lane as f32 * LANE;
        let rect = Rect::from_x_y_ranges(left..=right.min(self.edge + 24.0), top..=top + LANE);
        let (body, offset) =
            self.handle(ui, rect, &format!("Bracket of {name}"), row, pointer.offset_bytes, 1);
        let end = rect.with_min_x(rect.right() - END.min(rect.width() / 3.0));
        let end_name = format!("Bracket end of {name}");
        let (end, length) = self.handle(ui, end, &end_name, row, pointer.length(), pointer.component.bytes());

        let attribute = &mut cx.draft.draws[cx.view.tabs.draw].attributes[row];
        attribute.offset = offset.map_or(attribute.offset, |offset| offset.max(0));
        attribute.size = length.filter(|_| !pointer.component.is_packed()).map_or(attribute.size, |length| {
            ((length as f64 / pointer.component.bytes() as f64).round() as i64).clamp(1, 4)
        });

        let color = Palette::of(ui).attribute(row);
        let is_focus = cx.view.selection.focus().is_some_and(|focus| focus.attribute == Some(row));
        let stroke = Stroke::new(if is_focus { 3.0 } else { 2.0 }, color);
        let line = (rect.left() + 2.0, rect.right() - 2.0, top + 3.0);
        ui.painter().hline(line.0..=line.1, line.2, stroke);
        ui.painter().vline(line.0, top..=line.2 + 1.0, stroke);
        if overflows {
            // The attribute goes on into the next row.
            ui.painter().text(pos2(line.1, line.2), Align2::LEFT_CENTER, "▸", theme::mono(), color);
        } else {
            ui.painter().vline(line.1, top..=line.2 + if end.hovered() { 8.0 } else { 1.0 }, stroke);
        }
        let is_lost = pointer.offset_bytes >= self.buffer_length;
        let offset = FieldPath::draw(cx.view.tabs.draw).attribute(row).field(Field::OFFSET);
        let whole = if is_lost {
            format!("{name} starts past the end")
        } else if cx.marks.guide.is_locked(&offset) {
            describe(name, reader)
        } else {
            format!("◂ {} ▸", describe(name, reader))
        };
        let texts = [whole, describe(name, reader), name.clone()];
        let room =
            if self.brackets.len() == 1 { rect.width().max(self.edge - left) + 60.0 } else { rect.width() };
        let text = texts.iter().find(|text| text.chars().count() as f32 * 7.2 <= room).unwrap_or(name);
        let galley = widgets::one_line(ui, text, egui::FontId::monospace(12.0), color, room);
        ui.painter().galley(
            pos2((rect.center().x - galley.size().x / 2.0).max(left), top + 6.0),
            galley,
            color,
        );

        for (handle, tip) in [(body, "Drag to change the offset"), (end, "Drag to change the size")] {
            cx.view.selection.offer(&handle.on_hover_text(tip), || Focus::of_attribute(row));
        }
    }

    /// While it is dragged: what `bytes` was at the start, plus the bytes travelled. An arrow key moves it by `step`.
    fn handle(
        &self,
        ui: &Ui,
        rect: Rect,
        name: &str,
        row: usize,
        bytes: usize,
        step: usize,
    ) -> (Response, Option<i64>) {
        // Not tied to its section, which a drag may move it out of.
        let id = Id::unique((name, row));
        let response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo::slider(true, bytes as f64, name));
        let [right, _] = keyboard::arrows(&response);
        if right != 0 {
            return (response, Some(bytes as i64 + (right * step as isize) as i64));
        }
        if response.drag_started() {
            ui.data_mut(|data| {
                data.insert_temp(id, bytes);
                data.insert_temp(Id::unique(DRAGGED), id);
            });
        }
        let travelled = response
            .total_drag_delta()
            .filter(|_| response.dragged())
            .map(|delta| (delta.x / self.byte_width).round() as i64);
        let start = ui.data(|data| data.get_temp::<usize>(id));
        (response, start.zip(travelled).map(|(start, travelled)| start as i64 + travelled))
    }
}
