//! The GL calls that the preset amounts to, as an export would make them.

use std::{ops::Range, sync::Arc};

use egui::{Color32, Id, Rect, Response, Role, Sense, TextFormat, Ui, WidgetInfo, text::LayoutJob, vec2};

use crate::{
    counts::counted,
    export::{Language, Line, Listing, listing},
    preset::Field,
    scene::Reader,
    trace::Focus,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, KeyAction, List},
    },
};

const ROW: f32 = 19.0;

/// A longer array would bury the calls, so only this many of its rows are shown until more are asked for.
const FOLDED_ROWS: usize = 12;

/// What the user has chosen, which lasts from one preset to the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Options {
    language: Language,
    is_unfolded: bool,
}

/// The listing, which is made only when it is looked at.
struct CachedListing {
    /// The scene's revision, and the address of each draw's program.
    of: (Options, u64, Vec<usize>),
    listing: Listing,
    /// Each row's line, and how many lines are folded away there.
    rows: Vec<(usize, usize)>,
    longest: usize,
}

impl Options {
    fn load(ui: &Ui) -> Self {
        ui.data(|data| data.get_temp(Id::unique("calls"))).unwrap_or_default()
    }

    fn store(self, ui: &Ui) {
        ui.data_mut(|data| data.insert_temp(Id::unique("calls"), self));
    }
}

impl CachedListing {
    fn current(ui: &Ui, cx: &PanelContext<'_>) -> Arc<Self> {
        let of = (Options::load(ui), cx.scene.revision(), cx.plan.program_addresses());
        let id = Id::unique("listing");
        ui.data(|data| data.get_temp::<Arc<Self>>(id)).filter(|shown| shown.of == of).unwrap_or_else(|| {
            let listing = listing(cx.scene, cx.plan, of.0.language);
            let mut rows: Vec<(usize, usize)> = Vec::new();
            for (index, line) in listing.lines.iter().enumerate() {
                match (line.row.filter(|_| !of.0.is_unfolded), rows.last_mut()) {
                    (Some(row), Some((_, folded))) if row > FOLDED_ROWS => *folded = row + 1 - FOLDED_ROWS,
                    _ => rows.push((index, 0)),
                }
            }
            let longest = rows.iter().map(|&(line, _)| listing.lines[line].text.len()).max().unwrap_or(0);
            let shown = Arc::new(Self { of, listing, rows, longest });
            ui.data_mut(|data| data.insert_temp(id, Arc::clone(&shown)));
            shown
        })
    }
}

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tools(ui, |ui| {
        let copy = widgets::tool(ui, "Copy", false)
            .on_hover_text("These calls. File > Export writes a whole program");
        if widgets::name(&copy, "Copy the calls").clicked() {
            let lines = &CachedListing::current(ui, cx).listing.lines;
            ui.ctx().copy_text(lines.iter().flat_map(|line| [&line.text, "\n"]).collect());
        }
        ui.add_space(theme::PADDING);
        let options = Options::load(ui);
        for language in Language::ALL.into_iter().rev() {
            if widgets::tool(ui, language.label(), language == options.language).clicked() {
                Options { language, ..options }.store(ui);
                ui.ctx().request_repaint();
            }
        }
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (shown, palette) = (CachedListing::current(ui, cx), Palette::of(ui));
    if let Some(refusal) = shown.listing.refusals.first() {
        let text = widgets::prose_in(theme::small(), palette.warning, refusal, |_| None);
        let frame = egui::Frame::NONE.inner_margin(vec2(theme::PADDING, 4.0));
        frame.show(ui, |ui| ui.add(egui::Label::new(text).truncate()));
    }
    let readers =
        (0..cx.scene.buffers().len()).map(|buffer| cx.plan.readers(cx.scene, cx.view.tabs.draw, buffer));
    let glyph_width = ui.fonts_mut(|fonts| fonts.glyph_width(&theme::mono(), '0'));
    let mut calls = CallList { readers: readers.collect(), cx, palette, glyph_width };
    let has_moved =
        calls.cx.view.selection.just_moved().is_some() && !ui.rect_contains_pointer(ui.max_rect());
    let reveal = has_moved.then(|| calls.row_in_focus(&shown)).flatten();

    let list = List {
        id: Id::unique("call list"),
        name: "The calls",
        row_height: ROW,
        rows: shown.rows.len(),
        columns: 1,
        reveal,
    };
    let width = (ui.available_width() - 1.0).max(shown.longest as f32 * glyph_width + 2.0 * theme::PADDING);
    list.show(ui, |ui, row, cursor| {
        let response = ui.allocate_response(vec2(width, ROW), Sense::CLICK);
        let action = cursor.column_in(row).and_then(|_| cursor.show(ui, &response, response.rect));
        match shown.rows[row] {
            (line, 0) => calls.line(ui, &response, action, &shown.listing.lines[line]),
            (_, folded) => calls.fold(ui, &response, action, folded),
        }
    });
}

struct CallList<'p, 'a> {
    cx: &'p mut PanelContext<'a>,
    /// What the chosen draw reads of each buffer.
    readers: Vec<Vec<Reader>>,
    palette: &'static Palette,

    glyph_width: f32,
}

impl CallList<'_, '_> {
    fn buffer(line: &Line) -> Option<usize> {
        line.at.as_ref()?.index_in(Field::BUFFERS)
    }

    /// The attribute that a line is for, and whether it is one of the chosen draw's.
    fn attribute(&self, line: &Line) -> Option<(usize, bool)> {
        let at = line.at.as_ref()?;
        Some((at.index_in(Field::ATTRIBUTES)?, at.index_in(Field::DRAWS) == Some(self.cx.view.tabs.draw)))
    }

    fn is_line_lit(&self, line: &Line) -> bool {
        let attribute = self.cx.view.selection.focus().and_then(|focus| focus.attribute);
        attribute.is_some_and(|row| self.attribute(line) == Some((row, true)))
    }

    fn is_number_lit(&self, buffer: usize, number: usize) -> bool {
        let (scene, bytes) = (self.cx.scene, self.cx.scene.buffers()[buffer].bytes_of(number));
        let Some(focus) = self.cx.view.selection.focus() else { return false };
        let call = self.cx.current_draw().and_then(|(_, plan)| plan.call.as_ref());
        focus.highlights_bytes(scene, call, buffer, &self.readers[buffer], bytes)
    }

    /// A vertex's numbers if they are on show, and otherwise the attribute's pointer.
    fn row_in_focus(&self, shown: &CachedListing) -> Option<usize> {
        let lines = || shown.rows.iter().map(|&(line, _)| &shown.listing.lines[line]);
        let has_lit_number = |line: &Line| {
            Self::buffer(line).is_some_and(|buffer| {
                line.numbers.iter().any(|(_, number)| self.is_number_lit(buffer, *number))
            })
        };
        let of_vertex = !self.cx.view.selection.focus()?.vertices.is_empty();
        let numbers = of_vertex.then(|| lines().position(has_lit_number)).flatten();
        numbers.or_else(|| lines().rposition(|line| self.is_line_lit(line)))
    }

    fn fold(&self, ui: &Ui, response: &Response, action: Option<KeyAction>, rows: usize) {
        let text = format!("Show {}", counted(rows, "more row"));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &text));
        let color = if response.hovered() { self.palette.strong } else { self.palette.accent };
        let start = response.rect.left_center() + vec2(theme::PADDING + 4.0 * self.glyph_width, 0.0);
        ui.painter().text(start, egui::Align2::LEFT_CENTER, text, theme::small(), color);
        if response.clicked() || action == Some(KeyAction::Pressed) {
            Options { is_unfolded: true, ..Options::load(ui) }.store(ui);
        }
    }

    fn line(&mut self, ui: &Ui, response: &Response, action: Option<KeyAction>, line: &Line) {
        let (palette, rect) = (self.palette, response.rect);
        response.widget_info(|| WidgetInfo::labeled(Role::Row, true, line.text.trim()));
        let color = self.attribute(line).map(|(row, _)| palette.attribute(row));
        let is_pointed = response.hovered() && line.at.is_some();
        match color.filter(|_| self.is_line_lit(line)) {
            Some(color) => _ = ui.painter().rect_filled(rect, 0, palette.tint(color)),
            None if is_pointed => _ = ui.painter().rect_filled(rect, 0, palette.hover),
            None => {}
        }

        let (mut job, mut done) = (LayoutJob::default(), 0);
        let mut append = |end: usize, color: Color32| {
            job.append(&line.text[done..end], 0.0, TextFormat::simple(theme::mono(), color));
            done = end;
        };
        let mut pointed = None;
        for ((place, number), buffer) in
            line.numbers.iter().filter_map(|number| Some((number, Self::buffer(line)?)))
        {
            let (cell, bytes) =
                (self.rect_of(rect, place), self.cx.scene.buffers()[buffer].bytes_of(*number));
            let reader =
                self.readers[buffer].iter().find(|reader| reader.element_over(bytes.clone()).is_some());
            let color = reader.map_or(palette.text, |reader| palette.attribute(reader.attribute));
            if self.is_number_lit(buffer, *number) {
                ui.painter().rect_filled(cell, theme::RADIUS, palette.lit(color));
            }
            let reach = cell.expand2(vec2(self.glyph_width, 0.0)).x_range();
            if response.hover_pos().is_some_and(|at| reach.contains(at.x)) {
                pointed = Some((buffer, bytes));
            }
            append(place.start, palette.weak);
            append(place.end, color);
        }
        append(line.comment, color.unwrap_or(if line.row.is_some() { palette.weak } else { palette.text }));
        append(line.text.len(), palette.faint);
        let galley = ui.painter().layout_job(job);
        let corner = rect.left_center() + vec2(theme::PADDING, -galley.size().y / 2.0);
        ui.painter().galley(corner, galley, palette.text);

        let (scene, plan, draw) = (self.cx.scene, self.cx.plan, self.cx.view.tabs.draw);
        let (attribute, view) = (self.attribute(line), &mut *self.cx.view);
        match (pointed.filter(|_| action.is_none()), attribute, &line.at) {
            (Some((buffer, bytes)), ..) => {
                view.selection.offer(response, || Focus::of_bytes(scene, plan, draw, buffer, bytes, &[]))
            }
            (_, Some((row, true)), _) => {
                view.selection.offer_in_list(response, action, || Focus::of_attribute(row))
            }
            (.., Some(at)) if response.clicked() || action == Some(KeyAction::Pressed) => {
                view.go_to(at.clone(), None)
            }
            _ => {}
        }
    }

    /// Numbers, and all that comes before them on a line, are ASCII.
    fn rect_of(&self, line: Rect, place: &Range<usize>) -> Rect {
        let x = |letters: usize| line.left() + theme::PADDING + letters as f32 * self.glyph_width;
        Rect::from_x_y_ranges(x(place.start) - 2.0..=x(place.end) + 2.0, line.y_range())
            .shrink2(vec2(0.0, 1.0))
    }
}
