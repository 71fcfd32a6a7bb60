//! A run of text with formulas and links in it.

use std::{ops::Range, sync::Arc};

use egui::{
    Color32, CursorIcon, Galley, Label, OpenUrl, Pos2, Rect, Response, Role, Sense, TextFormat, Ui, Vec2,
    WidgetInfo,
    text::{CCursor, LayoutJob},
};

use super::formula::Figure;

/// Two of these keep the room for a piece of a formula, by the spacing between them.
const NO_BREAK_SPACE: &str = "\u{a0}";

#[derive(Default)]
pub struct RichText {
    job: LayoutJob,
    /// What a screen reader says: the text, with each formula as it was typed.
    spoken: String,
    characters: usize,
    /// Characters, and where they lead.
    links: Vec<(Range<usize>, String)>,
    /// Each with the character at which it starts.
    figures: Vec<(usize, Figure)>,
}

impl RichText {
    pub fn is_empty(&self) -> bool {
        self.job.is_empty()
    }

    pub fn spoken(&self) -> &str {
        &self.spoken
    }

    pub fn append(&mut self, text: &str, format: TextFormat, url: Option<&str>) {
        let start = self.characters;
        self.spoken += text;
        self.push(text, format);
        match (self.links.last_mut(), url) {
            (Some((span, last)), Some(url)) if span.end == start && last == url => span.end = self.characters,
            (_, Some(url)) => self.links.push((start..self.characters, url.to_owned())),
            (_, None) => {}
        }
    }

    /// `format` is that of the text round it, on whose baseline it stands.
    pub fn append_formula(&mut self, ui: &Ui, tex: &str, pieces: Vec<Figure>, format: &TextFormat) {
        self.spoken += tex;
        let space = ui.fonts_mut(|fonts| fonts.glyph_width(&format.font_id, ' '));
        // How far the baseline lies below the middle of a row.
        let drop = 0.36 * format.font_id.size;
        for (index, piece) in pieces.into_iter().enumerate() {
            if index > 0 {
                self.push(" ", format.clone());
            }
            let height = 2.0 * (piece.ascent - drop).max(piece.descent + drop) + 2.0;
            let room = TextFormat {
                line_height: format.line_height.map(|usual| usual.max(height)),
                ..format.clone()
            };
            let spaced = TextFormat { extra_letter_spacing: piece.width - 2.0 * space, ..room.clone() };
            self.figures.push((self.characters, piece));
            self.push(NO_BREAK_SPACE, room);
            self.push(NO_BREAK_SPACE, spaced);
        }
    }

    fn push(&mut self, text: &str, format: TextFormat) {
        self.characters += text.chars().count();
        self.job.append(text, 0.0, format);
    }

    pub fn lay_out(mut self, ui: &Ui, width: f32) -> LaidOut {
        self.job.wrap.max_width = width;
        LaidOut { galley: ui.painter().layout_job(std::mem::take(&mut self.job)), text: self }
    }
}

pub struct LaidOut {
    galley: Arc<Galley>,
    text: RichText,
}

impl LaidOut {
    pub fn size(&self) -> Vec2 {
        self.galley.size()
    }

    pub fn spoken(&self) -> &str {
        &self.text.spoken
    }

    /// As text that can be selected, with links that can be followed.
    pub fn show(self, ui: &mut Ui, corner: Pos2) {
        let label = Label::new(self.galley.clone()).selectable(true);
        let label = ui.place(Rect::from_min_size(corner, self.size()), label);
        if !self.text.figures.is_empty() {
            ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(self.spoken()));
        }
        for (span, url) in &self.text.links {
            link(ui, &label, &self.galley, span, url);
        }
        self.paint_figures(ui, label.rect.min);
    }

    pub fn paint(self, ui: &Ui, corner: Pos2) {
        ui.painter().galley(corner, self.galley.clone(), Color32::PLACEHOLDER);
        self.paint_figures(ui, corner);
    }

    fn paint_figures(self, ui: &Ui, corner: Pos2) {
        for (start, figure) in self.text.figures {
            let at = self.galley.layout_from_cursor(CCursor { prefer_next_row: true, ..CCursor::new(start) });
            let row = &self.galley.rows[at.row];
            if let Some(glyph) = row.glyphs.get(usize::from(at.column)) {
                figure.paint(ui.painter(), corner + row.pos.to_vec2() + glyph.pos.to_vec2());
            }
        }
    }
}

/// A link lies over its words, with a piece for each row that they run through.
fn link(ui: &Ui, label: &Response, galley: &Galley, span: &Range<usize>, url: &str) {
    let [start, end] = [span.start, span.end].map(CCursor::new);
    let [start, end] =
        [CCursor { prefer_next_row: true, ..start }, end].map(|at| galley.layout_from_cursor(at));
    for (index, row) in galley.rows.iter().enumerate().take(end.row + 1).skip(start.row) {
        let left = if index == start.row { row.x_offset(start.column) } else { 0.0 };
        let right = if index == end.row { row.x_offset(end.column) } else { row.size.x };
        let rect =
            Rect::from_x_y_ranges(left..=right, row.rect().y_range()).translate(label.rect.min.to_vec2());
        let piece = ui.interact(rect, label.id.with((span.start, index)), Sense::click());
        let words = || galley.text().chars().skip(span.start).take(span.len()).collect::<String>();
        piece.widget_info(|| WidgetInfo::labeled(Role::Link, true, words()));
        if piece.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(url).clicked() {
            ui.open_url(OpenUrl::new_tab(url));
        }
    }
}
