//! Text laid out line by line, so that a keystroke colours and shapes only the line that it changed.

use std::{ops::Range, sync::Arc};

use egui::{
    Galley, Pos2, Rangef, Rect, Ui,
    epaint::text::PlacedRow,
    text::{CharIndex, LayoutJob},
    vec2,
};

use super::{highlight::Style, text::colors::Color};

pub struct Line {
    galley: Arc<Galley>,
    starts_in_comment: bool,
    ends_in_comment: bool,
    pub colors: Vec<Color>,
}

/// Room that is left under a line. It stays with that line through edits.
#[derive(Clone, Copy, PartialEq)]
pub struct Gap {
    /// From 0.
    pub line: usize,
    pub height: f32,
}

#[derive(Default)]
pub struct Layout {
    lines: Vec<Line>,
    /// Where each line starts in the text.
    starts: Vec<usize>,
    /// Each line's first row in `whole`. A line that wraps has several.
    first_rows: Vec<usize>,
    /// In the order of their lines.
    gaps: Vec<Gap>,
    wrap_width: f32,
    whole: Option<Arc<Galley>>,
    /// egui lays this out anew once the style has changed or its glyphs have moved, and so must we.
    sample: Option<Arc<Galley>>,
}

impl Layout {
    pub fn holds(&self, text: &str) -> bool {
        self.whole.as_ref().is_some_and(|whole| whole.text() == text)
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    pub fn set_gaps(&mut self, gaps: Vec<Gap>) {
        if gaps != self.gaps {
            (self.gaps, self.whole) = (gaps, None);
        }
    }

    /// How far the gaps push down the line that holds a byte.
    pub fn gaps_above(&self, byte: usize) -> f32 {
        let line = self.line_holding(byte);
        self.gaps.iter().filter(|gap| gap.line < line).map(|gap| gap.height).sum()
    }

    fn line_holding(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start <= byte).saturating_sub(1)
    }

    pub fn of(&mut self, ui: &Ui, text: &str, style: &Style<'_>, wrap_width: f32) -> Arc<Galley> {
        let mut sample =
            LayoutJob::single_section(style.is_glsl.to_string(), style.format(style.palette.text));
        style.names.iter().for_each(|(name, color)| sample.append(name, 1.0, style.format(*color)));
        let sample = ui.painter().layout_job(sample);
        if self.sample.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &sample)) || wrap_width != self.wrap_width
        {
            let gaps = std::mem::take(&mut self.gaps);
            *self = Self { sample: Some(sample), gaps, wrap_width, ..Self::default() };
        }
        if let Some(whole) = self.whole.as_ref().filter(|whole| whole.text() == text) {
            return Arc::clone(whole);
        }
        self.update_lines(ui, text, style);
        let job = LayoutJob::single_section(text.to_owned(), style.format(style.palette.text));
        let galleys: Vec<_> = self.lines.iter().map(|line| Arc::clone(&line.galley)).collect();
        let mut whole = Galley::concat(job.into(), &galleys, ui.pixels_per_point());
        for gap in &self.gaps {
            let below = self.first_rows.get(gap.line + 1).copied().unwrap_or(whole.rows.len());
            whole.rows[below..].iter_mut().for_each(|row| row.pos.y += gap.height);
            whole.rect.max.y += gap.height;
            whole.mesh_bounds.max.y += gap.height;
        }
        Arc::clone(self.whole.insert(whole.into()))
    }

    fn update_lines(&mut self, ui: &Ui, text: &str, style: &Style<'_>) {
        let new: Vec<&str> = text.split('\n').collect();
        let is_same = |(old, new): &(&Line, &&str)| old.galley.text() == **new;
        let same_end = self.lines.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        let old_count = self.lines.len();
        for gap in &mut self.gaps {
            gap.line = match old_count.checked_sub(gap.line) {
                Some(from_end @ 1..) if from_end <= same_end => new.len() - from_end,
                _ => gap.line.min((new.len() - same_end).saturating_sub(1)),
            };
        }
        // Old lines are offered by their place from the top, and the last ones from the bottom.
        let bottom = self.lines.split_off(self.lines.len() - same_end);
        let top =
            std::mem::take(&mut self.lines).into_iter().map(Some).chain(std::iter::repeat_with(|| None));
        let old = top.take(new.len() - same_end).chain(bottom.into_iter().map(Some));
        let (mut start, mut first_row, mut in_comment) = (0, 0, false);
        self.starts.clear();
        self.first_rows.clear();
        for (text, old) in new.into_iter().zip(old) {
            let still_good =
                old.filter(|old| old.starts_in_comment == in_comment && old.galley.text() == text);
            let line = still_good.unwrap_or_else(|| {
                let new = style.highlight(text, in_comment);
                Line {
                    galley: wrapped(ui, new.job, style, self.wrap_width),
                    starts_in_comment: in_comment,
                    ends_in_comment: new.ends_in_comment,
                    colors: new.colors,
                }
            });
            self.starts.push(start);
            self.first_rows.push(first_row);
            first_row += line.galley.rows.len();
            (start, in_comment) = (start + text.len() + 1, line.ends_in_comment);
            self.lines.push(line);
        }
    }
}

/// A line that is too wide goes on in rows that are indented further than its start.
fn wrapped(ui: &Ui, mut job: LayoutJob, style: &Style<'_>, width: f32) -> Arc<Galley> {
    let whole = ui.painter().layout_job(job.clone());
    if whole.size().x <= width {
        return whole;
    }
    let indentation = CharIndex(job.text.chars().take_while(|character| character.is_whitespace()).count());
    let indentation = whole.rows.first().map_or(0.0, |row| row.x_offset(indentation));
    let indent = (indentation + 2.0 * style.font.size).min(width / 3.0).round();
    job.wrap.max_width = width - indent;
    let mut galley = ui.painter().layout_job(job);
    Arc::make_mut(&mut galley).rows.iter_mut().skip(1).for_each(|row| row.pos.x += indent);
    galley
}

/// Laid-out text at its place on the screen.
pub struct Page<'a> {
    pub layout: &'a Layout,
    pub galley: &'a Galley,
    pub origin: Pos2,
}

/// A line at its place on the screen.
pub struct Row<'a> {
    /// From 0.
    pub index: usize,
    pub start: usize,
    pub text: &'a str,
    /// Around all of it, where it wraps.
    pub rect: Rect,
    pub line: &'a Line,
}

impl<'a> Page<'a> {
    pub fn row(&self, index: usize) -> Option<Row<'a>> {
        let line = self.layout.lines.get(index)?;
        let first = self.galley.rows.get(self.layout.first_rows[index])?;
        let around = line.galley.rows.iter().fold(Rect::NOTHING, |around, row| around | row.rect());
        let rect = around.translate(self.origin.to_vec2() + vec2(0.0, first.pos.y));
        Some(Row { index, start: self.layout.starts[index], text: line.galley.text(), rect, line })
    }

    pub fn rows_in(&self, range: Rangef) -> impl Iterator<Item = Row<'a>> {
        let above = self.galley.rows.partition_point(|row| self.origin.y + row.max_y() <= range.min);
        let first = self.layout.first_rows.partition_point(|&row| row <= above).saturating_sub(1);
        (first..).map_while(|index| self.row(index)).take_while(move |row| row.rect.top() <= range.max)
    }

    /// Around as much of a span as lies on its first row.
    pub fn rect(&self, span: Range<usize>) -> Rect {
        self.row(self.layout.line_holding(span.start)).map_or(Rect::ZERO, |row| {
            row.rect_of(span.start.saturating_sub(row.start)..span.end.saturating_sub(row.start))
        })
    }

    /// The line under a point, and the byte of it, if a character is there.
    pub fn under(&self, point: Pos2) -> Option<(Row<'a>, usize)> {
        let row = self.rows_in(Rangef::point(point.y)).next()?;
        let point = point - row.rect.min.to_vec2();
        let column = row.pieces().find_map(|(columns, piece)| {
            let x = piece.rect().contains(point).then_some(point.x - piece.pos.x)?;
            Some(columns.start + piece.glyphs.iter().position(|it| (it.pos.x..it.max_x()).contains(&x))?)
        })?;
        let (byte, _) = row.text.char_indices().nth(column)?;
        Some((row, byte))
    }
}

impl<'a> Row<'a> {
    /// The pieces that the line is wrapped into, each with the characters that it holds.
    fn pieces(&self) -> impl Iterator<Item = (Range<usize>, &'a PlacedRow)> + use<'a> {
        self.line.galley.rows.iter().scan(0, |end, piece| {
            let start = std::mem::replace(end, *end + piece.glyphs.len());
            Some((start..*end, piece))
        })
    }

    /// Around a span, piece by piece. The span counts from the start of the line.
    pub fn rects_of(&self, span: Range<usize>) -> impl Iterator<Item = Rect> {
        let column = |byte: usize| self.text[..self.text.floor_char_boundary(byte)].chars().count();
        let (start, end, last) = (column(span.start), column(span.end), column(self.text.len()));
        let is_touched = move |columns: &Range<usize>| {
            (start < columns.end || columns.end == last) && columns.start < end.max(start + 1)
        };
        self.pieces().filter(move |(columns, _)| is_touched(columns)).map(move |(columns, piece)| {
            let x = |at: usize| piece.pos.x + piece.x_offset(CharIndex(at.saturating_sub(columns.start)));
            Rect::from_x_y_ranges(x(start)..=x(end), piece.rect().y_range())
                .translate(self.rect.min.to_vec2())
        })
    }

    /// The first of those.
    pub fn rect_of(&self, span: Range<usize>) -> Rect {
        self.rects_of(span).next().unwrap_or(self.rect)
    }

    /// Where the line's text ends.
    pub fn end(&self) -> Rect {
        self.rect_of(self.text.len()..self.text.len())
    }
}
