//! One section of a buffer: a ruler, rows of bytes, and the brackets under them.

use std::ops::Range;

use egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2};

use super::brackets::Brackets;
use crate::{
    course::steps::Spot,
    preset::{Choice, Component},
    scene::{Call, Reader},
    trace::{Focus, shown},
    ui::{
        panel_context::PanelContext,
        study,
        theme::{self, Palette},
        widgets::{self, Cursor, KeyAction, List},
    },
    vertex::Section,
};

const RULER: f32 = 20.0;

/// The room that a decoded number needs.
pub fn number_width(component: Component) -> f32 {
    match component {
        Component::U8 | Component::I8 => 34.0,
        Component::U16 | Component::I16 => 50.0,
        Component::F16 | Component::F32 | Component::F64 => 66.0,
        Component::U32 | Component::I32 | Component::I2_10_10_10 | Component::U2_10_10_10 => 88.0,
    }
}

pub struct Grid<'a> {
    pub buffer: usize,
    pub bytes: &'a [u8],
    pub section: Section,
    /// Everything that reads the buffer; the section's members are among them.
    pub readers: Vec<Reader>,
    /// The draw's call, if this buffer holds its indices.
    pub indexed: Option<&'a Call>,
    /// Whether each row says which vertex it is.
    pub labelled: bool,
}

impl Grid<'_> {
    /// The width of what stands beside the bytes.
    pub fn margins(&self) -> f32 {
        self.left_margin() + self.right_margin()
    }

    fn left_margin(&self) -> f32 {
        20.0 + 7.5 * self.section.bytes.end.to_string().len().max(2) as f32
    }

    fn right_margin(&self) -> f32 {
        let digits = self.section.rows().to_string().len() as f32;
        let letters = match self.members().next() {
            Some(reader) if reader.pointer.divisor > 0 => {
                9.0 + digits + if reader.pointer.divisor > 1 { digits + 2.0 } else { 0.0 }
            }
            Some(_) => 7.0 + digits,
            None => self.indexed.map_or(0.0, |call| 3.0 * (call.vertices.end.to_string().len() as f32 + 2.0)),
        };
        if self.labelled { 18.0 + 7.2 * letters } else { 8.0 }
    }

    pub fn members(&self) -> impl Iterator<Item = &Reader> {
        self.section.members.iter().map(|&member| &self.readers[member])
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, byte_width: f32, named: bool) {
        let whole = ui.max_rect();
        let left = whole.left() + self.left_margin();
        let brackets = Brackets::new(self, cx, left, byte_width);
        let room = whole.height() - RULER - brackets.height();
        // Rows close up where that lets one more show.
        let row_height = (room / self.section.rows().clamp(1, 3) as f32).floor().clamp(19.0, 25.0);
        let height = room.clamp(row_height, row_height * self.section.rows().max(1) as f32);
        let rows = Rect::from_min_size(whole.min + vec2(0.0, RULER), vec2(whole.width(), height));
        self.ruler(ui, cx, left, byte_width, named);

        let wanted = cx.view.selection.just_moved().filter(|_| !ui.rect_contains_pointer(rows));
        let pointed = cx.marks.destination.and(cx.marks.guide.pointed_bytes(self.buffer));
        let pointed = pointed.map(|bytes| bytes.start).filter(|byte| self.section.bytes.contains(byte));
        let wanted = pointed.or_else(|| self.byte_of(cx, wanted?)).map(|byte| self.section.row_holding(byte));
        let list = List {
            id: ui.scope_id().with("rows"),
            name: &format!("The bytes of {}", cx.scene.preset().buffers[self.buffer].name),
            row_height,
            rows: self.section.rows(),
            columns: self.section.stride.div_ceil(cx.view.panes.memory.decoding.map_or(1, Component::bytes)),
            reveal: wanted,
        };
        let mut reached = None;
        list.show(&mut ui.new_child(UiBuilder::new().max_rect(rows)), |ui, row, cursor| {
            reached = self.row(ui, cx, row, left, vec2(byte_width, row_height), cursor).or(reached);
        });
        // The grids scroll sideways together.
        if let Some(cell) = reached {
            ui.scroll_to_rect(cell, None);
        }
        if self.section.rows() == 0 {
            let (start, color) = (pos2(left, rows.center().y), Palette::of(ui).faint);
            ui.painter().text(start, Align2::LEFT_CENTER, "The buffer is empty.", theme::body(), color);
        }
        brackets.show(ui, cx, rows);
    }

    /// The byte of this section that a focus is about.
    fn byte_of(&self, cx: &PanelContext<'_>, focus: &Focus) -> Option<usize> {
        let index = || {
            let trace = &cx.tracer.traced()?.trace;
            let position =
                focus.position.or_else(|| Some(trace.assembly.position(trace.place(focus.row(trace)?).1)))?;
            Some(self.indexed?.indices?.reader.bytes_of(position).start)
        };
        let pointed = focus.byte_in(self.buffer).filter(|byte| self.section.bytes.contains(byte));
        self.members().next().and_then(|reader| focus.start(reader)).or(pointed).or_else(index)
    }

    fn ruler(&self, ui: &Ui, cx: &PanelContext<'_>, left: f32, byte_width: f32, named: bool) {
        let (palette, y) = (Palette::of(ui), ui.max_rect().top() + RULER / 2.0 + 1.0);
        let mut end = left + self.section.stride as f32 * byte_width;
        if named {
            // Attributes that disagree about the stride each get the same bytes, cut their own way.
            let name = &cx.scene.preset().buffers[self.buffer].name;
            let is_cut_twice = self.readers.iter().any(|reader| {
                reader.pointer.stride_bytes != self.section.stride
                    && self.section.bytes.contains(&reader.pointer.offset_bytes)
            });
            let title =
                if is_cut_twice { format!("{name}, by {}", self.section.stride) } else { name.clone() };
            let right = (ui.max_rect().right() - 8.0).min(ui.clip_rect().right() - 8.0).max(left + 60.0);
            let title = widgets::one_line(ui, &title, theme::bold(12.0), palette.weak, right - left);
            end = right - title.size().x;
            ui.painter().galley(pos2(end, y - title.size().y / 2.0), title, palette.weak);
        }
        let every = if byte_width < 10.0 { 8 } else { 4 };
        for column in self.visible_columns(ui, left, byte_width).filter(|column| column % every == 0) {
            let x = left + column as f32 * byte_width + 2.0;
            if x + if named { 30.0 } else { 0.0 } < end {
                let offset = format!("+{column}");
                ui.painter().text(pos2(x, y), Align2::LEFT_CENTER, offset, theme::small(), palette.faint);
            }
        }
    }

    fn visible_columns(&self, ui: &Ui, left: f32, byte_width: f32) -> Range<usize> {
        let column = |x: f32| (((x - left) / byte_width).max(0.0) as usize).min(self.section.stride);
        column(ui.clip_rect().left() - 8.0 * byte_width) / 8 * 8..column(ui.clip_rect().right() + byte_width)
    }

    /// Gives the cell that the keys have just acted on.
    fn row(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        row: usize,
        left: f32,
        Vec2 { x: byte_width, y: height }: Vec2,
        cursor: &mut Cursor,
    ) -> Option<Rect> {
        let (palette, start) = (Palette::of(ui), self.section.start(row));
        let (_, line) = ui.allocate_space(vec2(0.0, height));
        let right = left + self.section.stride as f32 * byte_width;
        let response =
            ui.interact(line.with_min_x(left).with_max_x(right), ui.scope_id().with(row), Sense::CLICK);
        response.widget_info(|| {
            let name = format!("{} bytes from {}", cx.scene.preset().buffers[self.buffer].name, start.max(0));
            egui::WidgetInfo::labeled(egui::Role::Row, true, name)
        });
        let step = cx.view.panes.memory.decoding.map_or(1, Component::bytes);
        let place = |column: usize| {
            let size = vec2(step.min(self.section.stride - column) as f32 * byte_width, height);
            Rect::from_min_size(pos2(left + column as f32 * byte_width, line.top()), size)
        };
        let bytes = |column: usize| {
            let byte = usize::try_from(start + column as i64)
                .ok()
                .filter(|byte| self.section.bytes.contains(byte))?;
            Some(byte..byte + step.min(self.section.stride - column))
        };
        let (mut any_lit, mut pointed) = (false, Rect::NOTHING);
        for column in self.visible_columns(ui, left, byte_width).step_by(step) {
            let (Some(bytes), rect) = (bytes(column), place(column)) else { continue };
            any_lit |= self.cell(ui, cx, rect.shrink(1.0), bytes.clone());
            if cx.marks.guide.points_at_bytes(self.buffer, &bytes) {
                pointed |= rect;
            }
            if response.hover_pos().is_some_and(|pointer| rect.x_range().contains(pointer.x)) {
                self.select(cx, &response, None, bytes);
            }
        }
        if pointed.is_positive() {
            widgets::spotlight(ui, pointed.shrink(1.0));
        }
        let (color, y) = (if any_lit { palette.text } else { palette.faint }, line.center().y);
        let font = egui::FontId::monospace(12.0);
        ui.painter().text(pos2(left - 8.0, y), Align2::RIGHT_CENTER, start.max(0), font.clone(), color);
        let label = self.row_label(row).unwrap_or_default();
        ui.painter().text(pos2(right + 10.0, y), Align2::LEFT_CENTER, label, font, color);

        let column = cursor.column_in(row)? * step;
        let action = cursor.show(ui, &response, place(column))?;
        if let Some(bytes) = bytes(column) {
            self.select(cx, &response, Some(action), bytes);
        }
        Some(place(column))
    }

    fn select(
        &self,
        cx: &mut PanelContext<'_>,
        row: &Response,
        action: Option<KeyAction>,
        bytes: Range<usize>,
    ) {
        if cx.marks.guide.is_picking && (row.clicked() || action == Some(KeyAction::Pressed)) {
            study::pick(&row.ctx, Spot::Bytes { buffer: self.buffer, bytes: bytes.clone() });
        }
        let members: Vec<usize> = self.members().map(|reader| reader.attribute).collect();
        let (scene, plan, draw) = (cx.scene, cx.plan, cx.view.tabs.draw);
        let focus = || Focus::of_bytes(scene, plan, draw, self.buffer, bytes, &members);
        cx.view.selection.offer_in_list(row, action, focus);
    }

    fn row_label(&self, row: usize) -> Option<String> {
        let element = usize::try_from(self.section.element(row)).ok().filter(|_| self.labelled);
        match (self.members().next(), self.indexed.and_then(|call| Some((call, call.indices?.reader)))) {
            (Some(reader), _) => {
                let element = element.filter(|element| reader.elements.contains(element))?;
                Some(match reader.pointer.divisor as usize {
                    0 => format!("vertex {element}"),
                    1 => format!("instance {element}"),
                    divisor => format!("instances {}–{}", element * divisor, (element + 1) * divisor - 1),
                })
            }
            (None, indexed) => {
                let (call, reader) = indexed?;
                let first = call.index_over(self.buffer, self.section.start(row).try_into().ok()?)?;
                let count =
                    (self.section.stride / reader.index_type.bytes()).min(call.asked as usize - first);
                let indices = reader.read(self.bytes, first).take(count);
                let words =
                    indices.map(|index| index.map_or("restart".to_owned(), |index| index.to_string()));
                Some(words.collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// Paints one byte or number, and says whether it is highlighted.
    fn cell(&self, ui: &Ui, cx: &PanelContext<'_>, rect: Rect, bytes: Range<usize>) -> bool {
        let (palette, painter, focus) = (Palette::of(ui), ui.painter(), cx.view.selection.focus());
        let index = self.indexed.and_then(|call| call.index_over(self.buffer, bytes.start));
        // One colour for each time that it is read, which a short stride makes more than once by one attribute.
        let mut colors = Vec::from_iter(index.map(|_| palette.weak));
        for reader in &self.readers {
            let reads = reader.elements_over(bytes.clone()).len().min(2);
            colors.extend(std::iter::repeat_n(palette.attribute(reader.attribute), reads));
        }
        let is_lit = focus.is_some_and(|focus| {
            focus.highlights_bytes(cx.scene, self.indexed, self.buffer, &self.readers, bytes.clone())
        });
        let stored = self.bytes.get(bytes.clone());
        let fill = |color: Color32| if is_lit { palette.lit(color) } else { palette.tint(color) };
        let mut ink = match (colors.as_slice(), stored) {
            ([], None) => return false,
            ([], Some(_)) => palette.faint,
            (_, None) => {
                painter.rect(
                    rect,
                    theme::RADIUS,
                    fill(palette.error),
                    (1.0, palette.error),
                    StrokeKind::Inside,
                );
                palette.error
            }
            ([only], _) => {
                painter.rect_filled(rect, theme::RADIUS, fill(*only));
                *only
            }
            ([first, .., last], _) => {
                painter.rect_filled(rect, theme::RADIUS, fill(*first));
                let stripes = palette.panel.lerp_to_gamma(*last, if is_lit { 0.6 } else { 0.4 });
                widgets::hatch(ui, rect.shrink(0.5), stripes);
                palette.strong
            }
        };
        if is_lit && stored.is_some() {
            ink = palette.strong;
        }
        if focus.and_then(|focus| focus.byte_in(self.buffer)).is_some_and(|byte| bytes.contains(&byte)) {
            painter.rect_stroke(rect, theme::RADIUS, Stroke::new(1.0, palette.strong), StrokeKind::Inside);
        }
        let text = match (stored, cx.view.panes.memory.decoding) {
            (None, _) => "×".to_owned(),
            (Some(stored), None) => format!("{:02x}", stored[0]),
            (Some(stored), Some(component)) => component.decode(stored).map_or("…".to_owned(), shown),
        };
        let font = egui::FontId::monospace(if rect.width() < 18.0 { 11.0 } else { 12.0 });
        painter.text(rect.center(), Align2::CENTER_CENTER, text, font, ink);
        is_lit
    }
}

/// `a_color · 3 × f32`
pub fn describe(name: &str, reader: &Reader) -> String {
    match reader.pointer.component {
        packed if packed.is_packed() => format!("{name} · {}", packed.label()),
        plain => format!("{name} · {} × {}", reader.pointer.size, plain.label()),
    }
}
