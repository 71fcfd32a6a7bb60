//! A buffer as a table, each number in the colour of the attribute that reads it.

use egui::{Align2, Color32, Id, Key, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::{gutter::Gutter, usage::BufferUsage};
use crate::{
    course::steps::Spot,
    glsl::Severity,
    preset::{Data, Field, FieldPath, Real, Text},
    trace::Focus,
    ui::{
        panel_context::PanelContext,
        study::{self, Look},
        theme::{self, Palette},
        widgets::{self, Cell, Cursor, KeyAction, List, Steps},
    },
    vertex::{NumberError, Numbers, Rows, evaluate, parse_number},
};

const NARROWEST_COLUMN: f32 = 50.0;
const WIDEST_COLUMN: f32 = 110.0;

struct Table<'a, 'd> {
    cx: &'a mut PanelContext<'d>,
    id: Id,
    at: FieldPath,
    name: &'a str,
    numbers: &'a Numbers,
    rows: Rows<'a>,
    usage: BufferUsage<'a>,
    gutter: Gutter<'a>,
    look: Look,
    is_editable: bool,
    width: f32,
    edited: Option<Text>,
    /// The number to give the keyboard to.
    entered: Option<usize>,
}

/// `numbers` are the buffer's data, or what the GPU has written there.
pub fn show<'a>(ui: &mut Ui, cx: &mut PanelContext<'a>, index: usize, numbers: &'a Numbers) {
    let (usage, at) = (BufferUsage::of(cx, index, numbers), FieldPath::buffer(index).field(Field::DATA));
    let look = cx.marks.guide.look(&at);
    let rows = Rows::new(numbers, usage.row_bytes(cx));
    let is_editable = numbers.text().is_some() && !look.is_locked;
    let gutter = Gutter::new(rows, is_editable);
    let fitting = (ui.available_width() - gutter.width - theme::PADDING) / rows.columns() as f32;
    let mut table = Table {
        id: Id::unique(("table", index)),
        name: &cx.scene.preset().buffers[index].name,
        width: (fitting - theme::CELL_GAP).clamp(NARROWEST_COLUMN, WIDEST_COLUMN).floor(),
        edited: None,
        entered: None,
        cx,
        at,
        numbers,
        rows,
        usage,
        gutter,
        look,
        is_editable,
    };
    table.show(ui);
    if table.look.is_pointed_at {
        widgets::spotlight(ui, ui.max_rect().shrink(2.0));
    }
    if let Some(number) = table.entered {
        ui.memory_mut(|memory| memory.request_focus(table.id.with(number)));
    }
    if let Some(text) = table.edited {
        cx.draft.buffers[index].data = Data::Numbers(text);
    }
}

impl Table<'_, '_> {
    fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let has_letters = self.usage.has_components();
        let (_, header) = ui.allocate_space(vec2(0.0, if has_letters { 21.0 } else { 28.0 }));
        let (_, letters) = ui.allocate_space(vec2(0.0, if has_letters { 15.0 } else { 0.0 }));
        let list = List {
            id: self.id,
            name: &format!("The numbers of {}", self.name),
            row_height: theme::CELL_HEIGHT + theme::CELL_GAP,
            rows: self.rows.count() + usize::from(self.is_editable),
            columns: 1 + self.rows.columns(),
            reveal: self.row_to_reveal(ui),
        };
        let mut top_row = None;
        let scrolled = list.show(ui, |ui, row, cursor| {
            top_row.get_or_insert(row);
            let (_, line) = ui.allocate_space(vec2(self.row_width(), theme::CELL_HEIGHT + theme::CELL_GAP));
            let layout = egui::Layout::left_to_right(egui::Align::Min);
            let ui = &mut ui.new_child(
                egui::UiBuilder::new().scope_id(self.id.with(("row", row))).max_rect(line).layout(layout),
            );
            ui.spacing_mut().item_spacing.x = theme::CELL_GAP;
            self.row(ui, row, cursor);
        });
        if let Some(row) = top_row.filter(|&row| row < self.rows.count()) {
            self.column_names(ui, header.translate(vec2(-scrolled, 1.0)), row);
            self.component_names(ui, letters.translate(vec2(-scrolled, -3.0)), row);
        }
    }

    fn row_width(&self) -> f32 {
        self.gutter.width + self.rows.columns() as f32 * (self.width + theme::CELL_GAP)
    }

    /// The row where a step has just pointed, or the selection has just moved.
    fn row_to_reveal(&self, ui: &Ui) -> Option<usize> {
        let marks = self.cx.marks;
        let pointed = marks.destination.and(marks.guide.pointed_bytes(self.usage.buffer));
        let has_moved =
            self.cx.view.selection.just_moved().is_some() && !ui.rect_contains_pointer(ui.max_rect());
        let in_focus = || has_moved.then(|| self.usage.byte_in_focus(self.cx))?;
        let number = self.numbers.number_at(pointed.map(|bytes| bytes.start).or_else(in_focus)?);
        (number < self.numbers.count()).then(|| self.rows.row_holding(number))
    }

    /// The columns are named after the row at the top, since in a planar buffer the readers change on the way down.
    fn column_names(&self, ui: &Ui, header: Rect, row: usize) {
        let palette = Palette::of(ui);
        let owners: Vec<_> = self.rows.row(row).map(|number| self.usage.owner(self.cx, number)).collect();
        let mut left = header.left() + self.gutter.width + theme::CELL_GAP;
        for run in owners.chunk_by(|a, b| a == b) {
            let width = run.len() as f32 * (self.width + theme::CELL_GAP);
            let (text, color) = match (&run[0], self.usage.other_use()) {
                (Some((name, color)), _) => (name.clone(), palette.attribute(*color)),
                (None, Some(purpose)) => (purpose.to_owned(), palette.weak),
                (None, None) => ("not read".to_owned(), palette.faint),
            };
            let galley = widgets::one_line(ui, &text, theme::small(), color, width);
            let place = Align2::CENTER_CENTER
                .anchor_size([left + width / 2.0, header.center().y].into(), galley.size());
            ui.painter().galley(place.min, galley, color);
            left += width;
        }
    }

    /// The x, y, z and w under those names.
    fn component_names(&self, ui: &Ui, header: Rect, row: usize) {
        for (column, number) in self.rows.row(row).enumerate() {
            let Some(letter) = self.usage.component(self.cx, number) else { continue };
            let left = header.left() + self.gutter.width + column as f32 * (self.width + theme::CELL_GAP);
            // Over the last digit of the numbers, which stand to the right.
            let place = pos2(left + self.width - 6.0, header.center().y);
            let rect =
                ui.painter().text(place, Align2::RIGHT_CENTER, letter, theme::mono(), Palette::of(ui).weak);
            let heading = ui.interact(rect, self.id.with(("heading", column)), Sense::hover());
            heading.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("column {column} holds {letter}"))
            });
        }
    }

    fn row(&mut self, ui: &mut Ui, row: usize, cursor: &mut Cursor) {
        if row == self.rows.count() {
            self.edited = self.gutter.add_button(ui, cursor).or(self.edited.take());
            return;
        }
        self.edited = self.gutter.number(ui, row, self.severity(row), cursor).or(self.edited.take());
        let numbers = self.rows.row(row);
        let under_cursor = cursor.column_in(row).map(|column| column.min(numbers.len()));
        for (column, number) in numbers.enumerate() {
            let cell = self.cell(ui, row, column, number);
            if cell.has_focus() {
                cursor.move_to(row, column + 1);
            }
            let action =
                (under_cursor == Some(column + 1)).then(|| cursor.show(ui, &cell, cell.rect)).flatten();
            self.select(&cell, number, action);
            if action == Some(KeyAction::Pressed) && self.is_editable && !self.look.is_inert() {
                cursor.lend(ui);
                self.entered = Some(number);
            } else if cell.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                self.entered =
                    (row + 1 < self.rows.count()).then(|| self.rows.row(row + 1).nth(column)).flatten();
            }
        }
    }

    /// How grave the finding is that is about a row's line of the text.
    fn severity(&self, row: usize) -> Option<Severity> {
        let problem = self.cx.marks.problem(&self.at)?;
        // Counting lines costs time in step with the text, so only near its start.
        let first = Some(self.rows.row(row).start).filter(|&number| number < 20_000)?;
        (problem.line? == self.numbers.text_line(first)?).then_some(problem.severity)
    }

    fn cell(&mut self, ui: &mut Ui, row: usize, column: usize, number: usize) -> Response {
        let (palette, word) = (Palette::of(ui), self.numbers.word(number));
        let mut colors = self.usage.colors(number).map(|color| palette.attribute(color));
        let (first, second) = (colors.next(), colors.next());
        let (color, fill) = match first {
            Some(color) => (color, palette.tint(color)),
            None if self.usage.other_use().is_some() => (palette.text, palette.cell),
            None => (palette.faint, Color32::TRANSPARENT),
        };
        let is_faulty = self.numbers.faults().iter().any(|fault| fault.number == number);
        let is_pointed_at =
            self.cx.marks.guide.points_at_bytes(self.usage.buffer, &self.numbers.bytes_of(number));
        let name = format!("{} row {row} column {column}", self.name);
        let cell = Cell::new(&name, self.width)
            .id(self.id.with(number))
            .colors(if is_faulty { palette.error } else { color }, fill)
            .look(Look { is_pointed_at, ..self.look.clone() })
            .under_lock_sign(true);
        let (response, typed) = match self.is_editable {
            true => cell.edit(ui, &word, Some(self.steps(number, &word)), number_word),
            false => (cell.fixed(ui, &word), None),
        };
        if let Some(word) = typed {
            self.edited = self.numbers.with_words([(number, word)]);
        }
        if self.usage.is_lit(self.cx, number) && !response.has_focus() {
            ui.painter().rect_stroke(response.rect, theme::RADIUS, (1.0, palette.strong), StrokeKind::Inside);
        }
        if let Some(color) = second {
            ui.painter().rect_filled(response.rect.with_min_y(response.rect.bottom() - 3.0), 1, color);
        }
        response
    }

    fn steps(&self, number: usize, word: &str) -> Steps {
        let component = self.numbers.component(number);
        let least = component.range().map_or(f64::NEG_INFINITY, |range| *range.start());
        Steps { value: parse_number(word).unwrap_or(0.0), whole: component.is_integer(), least }
    }

    fn select(&mut self, cell: &Response, number: usize, action: Option<KeyAction>) {
        let (scene, plan, draw) = (self.cx.scene, self.cx.plan, self.cx.view.tabs.draw);
        let (buffer, bytes) = (self.usage.buffer, || self.numbers.bytes_of(number));
        if self.cx.marks.guide.is_picking && (cell.clicked() || action == Some(KeyAction::Pressed)) {
            study::pick(&cell.ctx, Spot::Bytes { buffer, bytes: bytes() });
        }
        let focus = || Focus::of_bytes(scene, plan, draw, buffer, bytes(), &[]);
        self.cx.view.selection.offer_in_list(cell, action, focus);
    }
}

/// A number stays as it was typed, `0xFF` or `1.0f`; a sum becomes its result.
fn number_word(text: &str) -> Result<String, NumberError> {
    match parse_number(text.trim()) {
        Some(_) => Ok(text.trim().to_owned()),
        None => evaluate(text).map(|value| Real(value).to_string()),
    }
}
