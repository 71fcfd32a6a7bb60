//! What is drawn around and under the text: numbers, marks, matches and live values.

use std::ops::Range;

use egui::{
    Align2, Color32, Painter, Rangef, Rect, Sense, Shape, TextFormat, Ui, pos2, text::LayoutJob, vec2,
};

use super::{
    CodeEditor,
    highlight::Style,
    layout::{Page, Row},
};
use crate::glsl::{Severity, find_word};

const VALUE_GAP: f32 = 10.0;

/// In a wide editor, values end this many text sizes from the start of their line, so that the eye still finds them.
const WIDEST_LINE: f32 = 62.0;

pub struct Decorations<'a> {
    pub editor: &'a CodeEditor<'a>,
    pub page: &'a Page<'a>,
    pub style: &'a Style<'a>,
    /// The whole editor, and the part of it beside the line numbers.
    pub room: Rect,
    pub code: Rect,
}

impl Decorations<'_> {
    fn number(&self, row: &Row<'_>) -> u32 {
        self.editor.first_line + row.index as u32
    }

    /// Draws line numbers and squiggles, and gives the tints that go under the text.
    pub fn marks(&self, painter: &Painter, cursor: Option<usize>) -> Vec<Shape> {
        let (palette, mut tints) = (self.style.palette, Vec::new());
        for row in self.page.rows_in(self.room.y_range()) {
            let marks = || self.editor.marks.iter().filter(|mark| mark.line == self.number(&row));
            let severity = marks().map(|mark| mark.severity).min();
            let has_cursor = cursor.is_some_and(|at| (row.start..=row.start + row.text.len()).contains(&at));
            let plain = if has_cursor { palette.text } else { palette.faint };
            let color = severity.map_or(plain, |severity| palette.severity(severity));
            let band = Rect::from_x_y_ranges(self.room.x_range(), row.rect.y_range());
            if self.editor.is_over_picture {
                let end = if row.text.is_empty() { self.code.left() } else { row.rect.right() + 8.0 };
                tints.push(Shape::rect_filled(band.with_max_x(end), 0, Color32::from_black_alpha(200)));
            }
            if self.editor.lit_line == Some(self.number(&row)) {
                tints.extend(tinted(band, palette.tint(palette.accent), palette.accent));
            }
            if self.editor.look.pointed_line == Some(self.number(&row)) {
                tints.push(Shape::rect_filled(band, 0, palette.tint(palette.spotlight)));
                tints.push(Shape::rect_stroke(band, 3, (2.0, palette.spotlight), egui::StrokeKind::Inside));
            }
            if severity.is_some_and(|severity| severity != Severity::Note) {
                tints.extend(tinted(band, palette.tint(color), color));
            }
            if severity.is_some() {
                let word = marks()
                    .find_map(|mark| find_word(row.text, mark.word?))
                    .unwrap_or(row.text.len() - row.text.trim_start().len()..row.text.len());
                for rect in row.rects_of(word) {
                    squiggle(&painter.with_clip_rect(self.code), rect.x_range(), rect.bottom() - 2.0, color);
                }
            }
            let place = pos2(self.code.left() - 10.0, band.top() + self.style.line_height() / 2.0);
            painter.text(place, Align2::RIGHT_CENTER, self.number(&row), self.style.font.clone(), color);
        }
        tints
    }

    /// Backgrounds for spans of the text, which must be in order.
    pub fn spans(&self, spans: &[Range<usize>], color: Color32) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for row in self.page.rows_in(self.room.y_range()) {
            let first = spans.partition_point(|span| span.end <= row.start);
            for span in spans[first..].iter().take_while(|span| span.start < row.start + row.text.len()) {
                let span = span.start.saturating_sub(row.start)..span.end - row.start;
                if row.rect_of(span.clone()).left() > self.code.right() {
                    break;
                }
                shapes.extend(row.rects_of(span).map(|rect| Shape::rect_filled(rect, 2, color)));
            }
        }
        shapes
    }

    /// Inside the scrolling area, which grows to hold a value that does not fit.
    pub fn annotations(&self, ui: &mut Ui) {
        let (annotations, palette) = (self.editor.annotations, self.style.palette);
        for row in self.page.rows_in(self.room.y_range()) {
            if annotations.dimmed.contains(&self.number(&row)) {
                let band = Rect::from_x_y_ranges(self.code.x_range(), row.rect.y_range());
                ui.painter().rect_filled(band, 0, palette.panel.gamma_multiply(0.6));
            }
            let values = annotations.values.iter().filter(|(line, _)| *line == self.number(&row));
            let value = values.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("  ");
            if !value.is_empty() {
                self.value(ui, &row, value);
            }
        }
    }

    /// Values end in one column, unless their line leaves no room.
    fn value(&self, ui: &mut Ui, row: &Row<'_>, value: String) {
        let (edge, end) = (self.code.right() - 8.0, row.end());
        let laid_out = |scale: f32| {
            let mut format = TextFormat { italics: true, ..self.style.format(self.style.palette.weak) };
            format.font_id.size *= scale;
            let job = LayoutJob::single_section(value.clone(), format);
            (ui.painter().layout_job(job.clone()).size(), job)
        };
        // It gets smaller sooner than be cut off.
        let fitting = Some(laid_out(1.0)).filter(|(size, _)| end.right() + VALUE_GAP + size.x <= edge);
        let (size, mut job) = fitting.unwrap_or_else(|| laid_out(0.84));
        let column = edge.min(self.code.left() + WIDEST_LINE * self.style.font.size);
        let left = (column - size.x).max(end.right() + VALUE_GAP);
        let rect = Rect::from_min_size(pos2(left, end.top()), size);
        job.wrap = egui::text::TextWrapping::truncate_at_width((edge - left + 1.0).max(1.0));
        ui.painter().galley(rect.min, ui.painter().layout_job(job), Color32::PLACEHOLDER);
        let response = ui.interact(rect, self.editor.id.with(("value", row.index)), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &value));
        ui.expand_to_include_rect(rect.expand2(vec2(6.0, 0.0)));
        if rect.right() > edge + 1.0 {
            response.on_hover_text(egui::RichText::new(value).monospace());
        }
    }
}

/// The background of a line, with a bar at its left edge.
fn tinted(band: Rect, fill: Color32, edge: Color32) -> [Shape; 2] {
    [Shape::rect_filled(band, 0, fill), Shape::rect_filled(band.with_max_x(band.left() + 3.0), 0, edge)]
}

fn squiggle(painter: &Painter, across: Rangef, y: f32, color: Color32) {
    let steps = (across.span() / 2.0).clamp(0.0, 1000.0) as usize;
    let points = (0..=steps)
        .map(|step| pos2(across.min + 2.0 * step as f32, y + if step % 2 == 0 { 1.0 } else { -1.0 }));
    painter.line(points.collect(), (1.0, color));
}
