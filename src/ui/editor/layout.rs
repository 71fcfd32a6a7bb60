//! Text laid out line by line, so that a keystroke colours and shapes only the line that it changed.

use std::{ops::Range, sync::Arc};

use egui::{
    Galley, Pos2, Rangef, Rect, Ui,
    text::{CharIndex, LayoutJob},
};

use super::{highlight::Style, text::colors::Color};

pub struct Line {
    galley: Arc<Galley>,
    starts_in_comment: bool,
    ends_in_comment: bool,
    pub colors: Vec<Color>,
}

#[derive(Default)]
pub struct Layout {
    lines: Vec<Line>,
    /// Where each line starts in the text.
    starts: Vec<usize>,
    whole: Option<Arc<Galley>>,
    /// egui lays this out anew once the style has changed or its glyphs have moved, and so must we.
    sample: Option<Arc<Galley>>,
}

impl Layout {
    pub fn of(&mut self, ui: &Ui, text: &str, style: &Style<'_>) -> Arc<Galley> {
        let mut sample =
            LayoutJob::single_section(style.is_glsl.to_string(), style.format(style.palette.text));
        style.names.iter().for_each(|(name, color)| sample.append(name, 1.0, style.format(*color)));
        let sample = ui.painter().layout_job(sample);
        if self.sample.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &sample)) {
            *self = Self { sample: Some(sample), ..Self::default() };
        }
        if let Some(whole) = self.whole.as_ref().filter(|whole| whole.text() == text) {
            return Arc::clone(whole);
        }
        self.update_lines(ui, text, style);
        let job = LayoutJob::single_section(text.to_owned(), style.format(style.palette.text));
        let galleys: Vec<_> = self.lines.iter().map(|line| Arc::clone(&line.galley)).collect();
        Arc::clone(self.whole.insert(Galley::concat(job.into(), &galleys, ui.pixels_per_point()).into()))
    }

    fn update_lines(&mut self, ui: &Ui, text: &str, style: &Style<'_>) {
        let new: Vec<&str> = text.split('\n').collect();
        let is_same = |(old, new): &(&Line, &&str)| old.galley.text() == **new;
        let same_end = self.lines.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        // Old lines are offered by their place from the top, and the last ones from the bottom.
        let bottom = self.lines.split_off(self.lines.len() - same_end);
        let top =
            std::mem::take(&mut self.lines).into_iter().map(Some).chain(std::iter::repeat_with(|| None));
        let old = top.take(new.len() - same_end).chain(bottom.into_iter().map(Some));
        let (mut start, mut in_comment) = (0, false);
        self.starts.clear();
        for (text, old) in new.into_iter().zip(old) {
            let still_good =
                old.filter(|old| old.starts_in_comment == in_comment && old.galley.text() == text);
            let line = still_good.unwrap_or_else(|| {
                let new = style.highlight(text, in_comment);
                Line {
                    galley: ui.painter().layout_job(new.job),
                    starts_in_comment: in_comment,
                    ends_in_comment: new.ends_in_comment,
                    colors: new.colors,
                }
            });
            self.starts.push(start);
            (start, in_comment) = (start + text.len() + 1, line.ends_in_comment);
            self.lines.push(line);
        }
    }
}

/// Laid-out text at its place on the screen.
pub struct Page<'a> {
    pub layout: &'a Layout,
    pub galley: &'a Galley,
    pub origin: Pos2,
}

pub struct Row<'a> {
    /// From 0.
    pub index: usize,
    pub start: usize,
    pub text: &'a str,
    pub rect: Rect,
    pub line: &'a Line,
}

impl<'a> Page<'a> {
    pub fn row(&self, index: usize) -> Option<Row<'a>> {
        let line = self.layout.lines.get(index)?;
        let rect = self.galley.rows.get(index)?.rect().translate(self.origin.to_vec2());
        Some(Row { index, start: self.layout.starts[index], text: line.galley.text(), rect, line })
    }

    pub fn rows_in(&self, range: Rangef) -> impl Iterator<Item = Row<'a>> {
        let first = self.galley.rows.partition_point(|row| self.origin.y + row.max_y() <= range.min);
        (first..).map_while(|index| self.row(index)).take_while(move |row| row.rect.top() <= range.max)
    }

    /// Around as much of a span as lies on its first line.
    pub fn rect(&self, span: Range<usize>) -> Rect {
        let index = self.layout.starts.partition_point(|&start| start <= span.start).saturating_sub(1);
        self.row(index).map_or(Rect::ZERO, |row| {
            row.rect_of(span.start.saturating_sub(row.start)..span.end.saturating_sub(row.start))
        })
    }

    /// The row under a point, and the byte of it, if a character is there.
    pub fn under(&self, point: Pos2) -> Option<(Row<'a>, usize)> {
        let row = self.rows_in(Rangef::point(point.y)).next()?;
        let (x, glyphs) = (point.x - row.rect.left(), &row.line.galley.rows.first()?.glyphs);
        let column = glyphs.iter().position(|glyph| (glyph.pos.x..glyph.max_x()).contains(&x))?;
        let (byte, _) = row.text.char_indices().nth(column)?;
        Some((row, byte))
    }
}

impl Row<'_> {
    /// The span counts from the start of the row.
    pub fn rect_of(&self, span: Range<usize>) -> Rect {
        let x = |byte: usize| {
            let column = CharIndex(self.text[..self.text.floor_char_boundary(byte)].chars().count());
            self.rect.left() + self.line.galley.rows.first().map_or(0.0, |row| row.x_offset(column))
        };
        Rect::from_x_y_ranges(x(span.start)..=x(span.end), self.rect.y_range())
    }
}
