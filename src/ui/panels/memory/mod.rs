//! The bytes that the chosen draw reads, one stride to a row, or those of one of its blocks.

mod brackets;
mod grid;
mod members;

use egui::{Id, RichText, ScrollArea, Ui, UiBuilder, vec2};
use grid::Grid;

use super::{Pane, address_line, bytes_on_show, choice_of_bytes, empty};
use crate::{
    counts::counted,
    preset::{Choice, Component},
    ui::{
        buffer_layout::BufferLayout,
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
    /// The draw and the buffer whose tabs were chosen at the time, and the layout that was. `None` is the attributes.
    choice: Option<((usize, usize), Option<usize>)>,
}

/// The length of a row in a buffer that nothing reads.
const PLAIN_ROW_BYTES: usize = 16;
const GAP: f32 = 4.0;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (layouts, grids) = (BufferLayout::all(cx.scene, cx.plan, cx.view.tabs.draw), grids(cx));
    let chosen = chosen_layout(cx, &layouts, &grids);
    widgets::tools(ui, |ui| {
        let is_written = match chosen.map(|index| &layouts[index]) {
            Some(layout) => {
                members::c_struct_menu(ui, layout);
                cx.plan.is_written(layout.buffer)
            }
            None => {
                choice_of_decoding(ui, &mut cx.view.panes.memory.decoding);
                grids.iter().any(|grid| cx.plan.is_written(grid.buffer))
            }
        };
        if !layouts.is_empty() {
            choice_of_layout(ui, cx, &layouts, chosen);
        }
        if is_written {
            let starting_data = &mut cx.view.tabs.starting_data;
            *starting_data = choice_of_bytes(ui, Pane::Memory, *starting_data).unwrap_or(*starting_data);
        }
        let note = match grids.as_slice() {
            [only] if !only.section.members.is_empty() => {
                format!("one row = one stride ({})", counted(only.section.stride, "byte"))
            }
            [_, _, ..] => "one row = one stride".to_owned(),
            _ => return,
        };
        if chosen.is_none() && ui.available_width() > 260.0 {
            ui.add_space(widgets::TAB_PADDING);
            ui.label(RichText::new(note).color(Palette::of(ui).weak));
        }
    });
}

fn choice_of_decoding(ui: &mut Ui, chosen: &mut Option<Component>) {
    let label = |decoding: Option<Component>| decoding.map_or("Hex", Choice::label);
    let tool = widgets::tool(ui, &format!("{} ▾", label(*chosen)), false).on_hover_text("Read the bytes as");
    widgets::menu(widgets::name(&tool, "Read the bytes as"), 70.0, |ui| {
        for decoding in [None].into_iter().chain(Component::PLAIN.iter().copied().map(Some)) {
            widgets::code_option(ui, chosen, decoding, label(decoding));
        }
    });
}

fn choice_of_layout(ui: &mut Ui, cx: &mut PanelContext<'_>, layouts: &[BufferLayout], chosen: Option<usize>) {
    let title = |choice: Option<usize>| choice.map_or("attributes", |index| &layouts[index].title);
    let tool = widgets::tool(ui, &format!("{} ▾", title(chosen)), true).on_hover_text("Whose bytes to show");
    widgets::menu(widgets::name(&tool, "Whose bytes to show"), 140.0, |ui| {
        for choice in [None].into_iter().chain((0..layouts.len()).map(Some)) {
            if ui.selectable_label(choice == chosen, title(choice)).clicked() {
                cx.view.panes.memory.choice = Some(((cx.view.tabs.draw, cx.view.tabs.buffer), choice));
            }
        }
    });
}

/// Until the user chooses, the pane follows the buffer on show, and prefers attributes to layouts.
fn chosen_layout(cx: &PanelContext<'_>, layouts: &[BufferLayout], grids: &[Grid<'_>]) -> Option<usize> {
    let tabs = &cx.view.tabs;
    let mut read = grids.iter().filter(|grid| !grid.section.members.is_empty() || grid.indexed.is_some());
    let first = (read.clone().next().is_none() && !layouts.is_empty()).then_some(0);
    match cx.view.panes.memory.choice {
        Some((then, choice)) if then == (tabs.draw, tabs.buffer) => {
            choice.filter(|&index| index < layouts.len())
        }
        _ if read.any(|grid| grid.buffer == tabs.buffer) => None,
        _ => layouts.iter().position(|layout| layout.buffer == tabs.buffer).or(first),
    }
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (layouts, grids) = (BufferLayout::all(cx.scene, cx.plan, cx.view.tabs.draw), grids(cx));
    match chosen_layout(cx, &layouts, &grids) {
        Some(index) => members::show(ui, cx, &layouts[index]),
        None if grids.is_empty() => empty(ui, "There are no buffers, so there are no bytes to show."),
        None => show_grids(ui, cx, grids),
    }
}

fn show_grids<'a>(ui: &mut Ui, cx: &mut PanelContext<'a>, mut grids: Vec<Grid<'a>>) {
    let scene = bytes_on_show(ui, cx, grids.iter().map(|grid| grid.buffer));
    grids.iter_mut().for_each(|grid| grid.bytes = scene.buffers()[grid.buffer].bytes());
    let more = "Drag a bracket to move what it reads, or the rows' edge to change the stride.";
    let room = address_line(ui, cx, scene, ["Point at a byte to follow it.", more]);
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
            let bytes = numbers.bytes();
            grids.push(Grid { buffer, bytes, section, readers: readers.clone(), indexed, labelled: true });
        }
    }
    // Vertex data first, then indices and unread buffers.
    grids.sort_by_key(|grid| grid.section.members.is_empty());
    grids
}
