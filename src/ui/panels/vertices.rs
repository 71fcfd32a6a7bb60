//! The vertex table: what each vertex of the chosen draw read and wrote, and where it landed.

use egui::{Align2, FontId, Rect, Sense, Ui, UiBuilder, pos2, vec2};

use super::{address_line, empty};
use crate::{
    trace::{Focus, Heading, Table, TableCell},
    ui::{
        funnel::work_without_vertices,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, Cursor, List},
    },
};

#[derive(Default)]
pub struct State {
    /// Whether the table lists what the geometry shader emitted, and not what the vertex shader wrote.
    lists_emitted: bool,
}

const ROW: f32 = 22.0;
const LETTER: f32 = 7.2;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if cx.tracer.traced().is_some_and(|traced| traced.trace.has_geometry()) {
        let has_geometry = cx.draft.draws.get(cx.view.tabs.draw).is_some_and(|draw| draw.geometry.is_some());
        let emitter = if has_geometry { "Geometry shader" } else { "Tessellation" };
        widgets::tools(ui, |ui| {
            for (label, emitted) in [(emitter, true), ("Vertex shader", false)] {
                let tool = widgets::tool(ui, label, cx.view.panes.vertices.lists_emitted == emitted);
                if widgets::name(&tool, &format!("{label}'s outputs")).clicked() {
                    cx.view.panes.vertices.lists_emitted = emitted;
                }
            }
        });
    }
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((traced, size)) = cx.tracer.traced().zip(cx.view.viewport.size()) else {
        if let Some(work) = work_without_vertices(cx.scene.preset(), cx.plan, cx.view.tabs.draw) {
            return empty(ui, &format!("There are no vertices here, only {work}."));
        }
        let why = match cx.tracer.is_current() {
            true => "No draw runs here, so there are no vertices to list.",
            false => "Tracing waits until the picture stands still.",
        };
        return empty(ui, why);
    };
    let (trace, preset) = (&traced.trace, cx.scene.preset());
    let size = preset.draws.get(cx.view.tabs.draw).map_or(size, |draw| preset.target_size(draw, size));
    let emitted = cx.view.panes.vertices.lists_emitted && trace.has_geometry();
    let inputs = cx.written_inputs();
    let scene = inputs.unwrap_or(cx.scene);
    let table = Table { scene, trace, inputs: &cx.tracer.inputs, size, emitted };
    let more = "The arrow keys then move it, and Escape lets go.";
    let room = address_line(ui, cx, scene, ["Point at a vertex to follow it, and click to pin it.", more]);
    let headings = table.headings();
    let mut ui = ui.new_child(UiBuilder::new().max_rect(room));
    ui.multiply_opacity(if cx.tracer.is_current() && inputs.is_some() { 1.0 } else { 0.5 });

    // Columns widen to what has been seen in them, and never narrow, so that they hold still.
    let titles: Vec<&str> =
        ["#"].into_iter().chain(headings.iter().map(|heading| heading.title.as_str())).collect();
    let id = egui::Id::unique(("letters", &titles, cx.view.tabs.draw));
    let mut letters: Vec<usize> =
        ui.data(|data| data.get_temp(id)).unwrap_or_else(|| titles.iter().map(|title| title.len()).collect());
    let edges: Vec<f32> = letters
        .iter()
        .scan(theme::PADDING, |x, &letters| Some(std::mem::replace(x, *x + letters as f32 * LETTER + 18.0)))
        .collect();
    let width = theme::PADDING + letters.iter().map(|&letters| letters as f32 * LETTER + 18.0).sum::<f32>();
    let before = letters.clone();

    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, top) = ui.allocate_space(vec2(0.0, ROW + 2.0));
    let moved = cx.view.selection.just_moved().filter(|_| !ui.rect_contains_pointer(room));
    let list = List {
        id: egui::Id::unique("vertex table"),
        name: "The vertex table",
        row_height: ROW,
        rows: table.rows(),
        columns: titles.len(),
        reveal: moved.and_then(|focus| if table.emitted { focus.emitted } else { focus.row(trace) }),
    };
    let painter = RowPainter {
        table: &table,
        headings: &headings,
        edges: &edges,
        width: width.max(room.width() - 1.0),
    };
    let scrolled = list.show(&mut ui, |ui, row, cursor| {
        let mut cells = table.cells(row);
        cells.insert(0, TableCell::plain(row));
        letters.iter_mut().zip(&cells).for_each(|(letters, cell)| *letters = cell.text.len().max(*letters));
        painter.show(ui, cx, row, &cells, cursor);
    });
    for (column, (title, x)) in titles.iter().zip(&edges).enumerate() {
        let palette = Palette::of(&ui);
        let color = painter.attribute(column).map_or(palette.weak, |row| palette.attribute(row));
        let place = top.left_center() + vec2(x - scrolled, 1.0);
        ui.painter().text(place, Align2::LEFT_CENTER, title, theme::small(), color);
    }
    if letters != before {
        ui.data_mut(|data| data.insert_temp(id, letters));
        ui.request_repaint();
    }
}

struct RowPainter<'a> {
    table: &'a Table<'a>,
    headings: &'a [Heading],
    /// Where each column starts.
    edges: &'a [f32],
    width: f32,
}

impl RowPainter<'_> {
    /// The first column is the row's number, which has no heading of its own.
    fn attribute(&self, column: usize) -> Option<usize> {
        self.headings.get(column.checked_sub(1)?)?.attribute
    }

    fn show(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        row: usize,
        cells: &[TableCell],
        cursor: &mut Cursor,
    ) {
        let (palette, table, trace, edges) = (Palette::of(ui), self.table, self.table.trace, self.edges);
        let (rect, response) = ui.allocate_exact_size(vec2(self.width, ROW), Sense::CLICK);
        let texts: Vec<&str> = cells[1..].iter().map(|cell| cell.text.as_str()).collect();
        widgets::describe_value(&response, egui::Role::Row, &format!("Vertex row {row}"), &texts.join(" "));
        let focus = cx.view.selection.focus();
        let is_lit = focus.is_some_and(|focus| match (table.emitted, focus.emitted) {
            (true, Some(corner)) => corner == row,
            (true, None) => trace.rows_behind(row).iter().any(|&source| focus.highlights_row(trace, source)),
            (false, _) => focus.highlights_row(trace, row),
        });
        if is_lit {
            ui.painter().rect_filled(rect.shrink2(vec2(4.0, 0.5)), theme::RADIUS, palette.hover);
        }
        if !table.emitted && trace.assembly.follows_restart(trace.place(row).1) {
            ui.painter().hline(rect.shrink(4.0).x_range(), rect.top(), (1.0, palette.faint));
        }
        let (mut pointed, mut action) = (None, None);
        for (column, (cell, x)) in cells.iter().zip(edges).enumerate() {
            let attribute = self.attribute(column);
            let end = edges.get(column + 1).map_or(rect.right(), |next| rect.left() + next);
            let place = Rect::from_x_y_ranges(rect.left() + x - 6.0..=end - 8.0, rect.shrink(1.0).y_range());
            let mut color = attribute
                .map_or(if column == 0 { palette.faint } else { palette.text }, |row| palette.attribute(row));
            if attribute.is_some()
                && focus.is_some_and(|focus| {
                    focus.attribute == attribute && (is_lit || focus.vertices.is_empty())
                })
            {
                ui.painter().rect_filled(place, theme::RADIUS, palette.lit(color));
                color = palette.strong;
            } else if cell.is_faulty {
                color = palette.error;
            }
            if ui.is_rect_visible(place) {
                let start = pos2(rect.left() + x, rect.center().y);
                ui.painter().text(start, Align2::LEFT_CENTER, &cell.text, FontId::monospace(12.0), color);
            }
            if cursor.column_in(row) == Some(column) {
                action = cursor.show(ui, &response, place);
                pointed = attribute.filter(|_| action.is_some()).or(pointed);
            }
            if action.is_none()
                && response.hover_pos().is_some_and(|pointer| place.x_range().contains(pointer.x))
            {
                pointed = attribute;
            }
        }
        let focus = || match table.emitted {
            true => Focus::of_corner(trace, row),
            false => Focus { attribute: pointed, ..Focus::of_rows(trace, &[row]) },
        };
        cx.view.selection.offer_in_list(&response, action, focus);
    }
}
