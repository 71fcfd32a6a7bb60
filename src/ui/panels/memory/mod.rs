//! The bytes that the chosen draw reads, one stride to a row.

mod brackets;
mod grid;

use egui::{Id, RichText, ScrollArea, Ui, UiBuilder, vec2};
use grid::Grid;

use super::{address_line, empty};
use crate::{
    counts::counted,
    preset::{Choice, Component},
    ui::{
        keyboard,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
    vertex::Section,
};

#[derive(Default)]
pub struct State {
    /// What bytes are read as; `None` is hex.
    decoding: Option<Component>,
}

/// The length of a row in a buffer that nothing reads.
const PLAIN_ROW_BYTES: usize = 16;
const GAP: f32 = 4.0;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tools(ui, |ui| {
        let label = |decoding: Option<Component>| decoding.map_or("Hex", Choice::label);
        let tool = widgets::tool(ui, &format!("{} ▾", label(cx.view.panes.memory.decoding)), false)
            .on_hover_text("Read the bytes as");
        widgets::menu(widgets::name(&tool, "Read the bytes as"), 70.0, |ui| {
            for decoding in [None].into_iter().chain(Component::PLAIN.iter().copied().map(Some)) {
                widgets::code_option(ui, &mut cx.view.panes.memory.decoding, decoding, label(decoding));
            }
        });
        let note = match grids(cx).as_slice() {
            [only] if !only.section.members.is_empty() => {
                format!("one row = one stride ({})", counted(only.section.stride, "byte"))
            }
            [_, _, ..] => "one row = one stride".to_owned(),
            _ => return,
        };
        if ui.available_width() > 260.0 {
            ui.add_space(widgets::TAB_PADDING);
            ui.label(RichText::new(note).color(Palette::of(ui).weak));
        }
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let mut grids = grids(cx);
    if grids.is_empty() {
        return empty(ui, "There are no buffers, so there are no bytes to show.");
    }
    let more = "Drag a bracket to move what it reads, or the rows' edge to change the stride.";
    let room = address_line(ui, cx, ["Point at a byte to follow it.", more]);
    // Where there is little room, rows are labelled only beside the last grid of each kind.
    let wanted: f32 = grids.iter().map(|grid| grid.margins() + GAP + 20.0 * grid.section.stride as f32).sum();
    for next in (1..grids.len()).filter(|_| wanted > room.width()) {
        let divisor = |grid: &Grid<'_>| grid.members().next().map(|reader| reader.pointer.divisor);
        grids[next - 1].labelled = divisor(&grids[next - 1]) != divisor(&grids[next]);
    }
    let margins: f32 = grids.iter().map(|grid| grid.margins() + GAP).sum();
    let fitting = (room.width() - theme::PADDING - margins)
        / grids.iter().map(|grid| grid.section.stride as f32).sum::<f32>();
    let decoding = cx.view.panes.memory.decoding;
    let narrowest =
        decoding.map_or(16.5, |component| grid::number_width(component) / component.bytes() as f32);
    // Cells keep their width during a drag, so that what is dragged stays under the pointer.
    let handle = ui.data(|data| data.get_temp(Id::unique(brackets::DRAGGED)));
    let is_dragging = handle.is_some() && handle == ui.ctx().dragged_id();
    let byte_width = ui.data_mut(|data| {
        let width = data.get_temp_mut_or(Id::unique("byte width"), narrowest);
        *width = if is_dragging { *width } else { fitting.floor().min(38.0).max(narrowest) };
        *width
    });

    let mut ui = ui.new_child(UiBuilder::new().max_rect(room));
    ScrollArea::horizontal().auto_shrink(false).show(&mut ui, |ui| {
        ui.horizontal_top(|ui| {
            keyboard::keeping_in_sight(ui, |ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (index, grid) in grids.iter().enumerate() {
                    let width = grid.margins() + grid.section.stride as f32 * byte_width;
                    let (_, rect) = ui.allocate_space(vec2(width, room.height()));
                    let builder =
                        UiBuilder::new().id_salt(index).max_rect(rect).layout(egui::Layout::default());
                    grid.show(&mut ui.new_child(builder), cx, byte_width, grids.len() > 1);
                }
            })
        });
    });
}

/// A grid for each section of each buffer that the draw reads, and for the buffer on show if it reads none of that.
fn grids<'a>(cx: &PanelContext<'a>) -> Vec<Grid<'a>> {
    let (preset, draw) = (cx.scene.preset(), cx.view.tabs.draw);
    let call = cx.plan.draws.get(draw).and_then(|plan| plan.call.as_ref());
    let mut grids = Vec::new();
    for (buffer, numbers) in cx.scene.buffers().iter().enumerate() {
        let (readers, length) = (cx.plan.readers(cx.scene, draw, buffer), numbers.bytes().len());
        let reads: Vec<_> = readers.iter().map(|reader| (reader.pointer, reader.elements.clone())).collect();
        let mut sections = Section::all(&reads, length);
        let indexed = call.filter(|call| call.indices.is_some_and(|indices| indices.buffer == buffer));
        if let Some((call, indices)) = indexed.and_then(|call| Some((call, call.indices?))) {
            let stride = preset.draws[draw].mode.arity().max(2) * indices.reader.index_type.bytes();
            let asked = indices.reader.bytes_of(call.asked as usize).start.min(length + 2 * stride);
            sections.push(Section::plain(stride, indices.reader.offset_bytes % stride, length.max(asked)));
        } else if sections.is_empty() && buffer == cx.view.tabs.buffer {
            sections.push(Section::plain(PLAIN_ROW_BYTES, 0, length));
        }
        for section in sections {
            grids.push(Grid { buffer, section, readers: readers.clone(), indexed, labelled: true });
        }
    }
    // Vertex data first, then indices and unread buffers.
    grids.sort_by_key(|grid| grid.section.members.is_empty());
    grids
}
