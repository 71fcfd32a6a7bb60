//! Pane 1: a tab for each buffer, its types and its size, around the table or the text.

mod feeding;
mod gutter;
mod origin;
mod table;
mod text;
mod usage;

use egui::{Align, Frame, Label, Layout, Panel, Popup, PopupCloseBehavior, Ui, vec2};

use super::{InputError, Pane, bytes_on_show, choice_of_bytes, empty};
use crate::{
    counts::{counted, grouped},
    preset::{Choice, Component, Field, FieldPath},
    ui::{
        panel_context::PanelContext,
        paste,
        theme::{self, Palette},
        widgets::{self, Cell, Tab},
    },
};

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let has_text = cx.scene.buffers().get(cx.view.tabs.buffer).is_none_or(|numbers| numbers.text().is_some());
    widgets::tools(ui, |ui| {
        for (label, as_text) in [("Text", true), ("Table", false)].into_iter().filter(|_| has_text) {
            if widgets::tool(ui, label, cx.view.tabs.buffer_as_text == as_text).clicked() {
                cx.view.tabs.buffer_as_text = as_text;
            }
        }
    });
    widgets::tab_strip(ui, |ui| {
        for (index, buffer) in cx.scene.preset().buffers.iter().enumerate() {
            let problem =
                cx.marks.problems().find(|problem| problem.at.index_in(Field::BUFFERS) == Some(index));
            let badge = problem.map(|problem| ("!".to_owned(), Palette::of(ui).severity(problem.severity)));
            let tab = Tab { badge, ..Tab::new(&buffer.name, index == cx.view.tabs.buffer) };
            if tab.show_with_menu(ui, |ui| menu(ui, cx, index)) {
                cx.view.tabs.buffer = index;
            }
        }
    });
    origin::add_menu(ui, cx);
}

fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let preset = cx.scene.preset();
    let parse = |name: &str| match preset.buffer_index(name.trim()) {
        _ if name.trim().is_empty() => Err(InputError::NoBufferName),
        Some(other) if other != index => Err(InputError::NameTaken("buffer")),
        _ => Ok(name.trim().to_owned()),
    };
    let cell = Cell::new("buffer name", 180.0).at(&FieldPath::buffer(index).field(Field::NAME), cx.marks);
    if let Some(name) = cell.text(ui, &preset.buffers[index].name, parse) {
        cx.draft.rename_buffer(index, &name);
    }
    ui.add_space(4.0);
    let paste =
        ui.button("Paste numbers").on_hover_text("An array in any language, or a spreadsheet's cells");
    if paste.clicked() {
        cx.view.tabs.buffer = index;
        cx.view.pasting.ask(ui.ctx());
        ui.close();
    }
    if ui.button("Duplicate buffer").clicked() {
        let mut copy = preset.buffers[index].clone();
        copy.name = preset.free_buffer_name(&copy.name);
        cx.draft.buffers.insert(index + 1, copy);
        cx.view.tabs.buffer = index + 1;
        ui.close();
    }
    if ui.button("Delete buffer").clicked() {
        cx.draft.buffers.remove(index);
        ui.close();
    }
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    paste::show(ui, cx, Pane::Buffers);
    let index = cx.view.tabs.buffer;
    if index >= cx.scene.buffers().len() {
        return empty(
            ui,
            "No buffers. The + above adds numbers or a shape. A draw can also do without, and work from `gl_VertexID`.",
        );
    }
    let frame = Frame::NONE.inner_margin(vec2(theme::PADDING - 9.0, 2.0));
    let strip = Panel::bottom("size").frame(frame).resizable(false).show_separator_line(false);
    let text = cx.scene.buffers()[index].text();
    // Only the starting data has a text.
    let shows_start = cx.view.tabs.starting_data || (text.is_some() && cx.view.tabs.buffer_as_text);
    let is_live = cx.plan.is_written(index) && !shows_start;
    strip.show(ui, |ui| footer(ui, cx, index, is_live));
    let is_locked = cx.marks.guide.is_locked(&FieldPath::buffer(index).field(Field::DATA));
    if is_locked && !(text.is_some() && cx.view.tabs.buffer_as_text) {
        widgets::lock_sign(ui, egui::Align2::RIGHT_BOTTOM, ui.max_rect());
    }
    if text.is_none() && !is_live {
        Frame::NONE.inner_margin(vec2(theme::PADDING, 4.0)).show(ui, |ui| origin::show(ui, cx, index));
    }
    let room = ui.available_rect_before_wrap();
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room));
    ui.shrink_clip_rect(room);
    match (text.filter(|_| cx.view.tabs.buffer_as_text), cx.scene.buffer_error(index)) {
        (_, Some(why)) => empty(&mut ui, &format!("It is empty: {why}.")),
        (Some(text), _) => text::show(&mut ui, cx, index, text),
        (None, _) => {
            let scene = bytes_on_show(&mut ui, cx, [index]);
            table::show(&mut ui, cx, index, &scene.buffers()[index]);
        }
    }
}

fn footer(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, is_live: bool) {
    if let Some(text) = usage::sentence(cx, index, is_live) {
        let line = widgets::prose_in(theme::small(), Palette::of(ui).weak, &text, |_| None);
        Frame::NONE.inner_margin(vec2(9.0, 0.0)).show(ui, |ui| ui.add(Label::new(line).truncate()));
    }
    if !cx.plan.is_written(index) {
        return size(ui, cx, index);
    }
    widgets::row(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(shows_start) = choice_of_bytes(ui, Pane::Buffers, !is_live) {
                cx.view.tabs.starting_data = shows_start;
                cx.view.tabs.buffer_as_text &= shows_start;
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| size(ui, cx, index));
        });
    });
}

/// `15 × f32 = 60 bytes`, which opens the choice of types.
fn size(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let numbers = &cx.scene.buffers()[index];
    let bytes = counted(numbers.bytes().len(), "byte");
    let text = match numbers.types() {
        [only] => format!("{} × {} = {bytes} ▾", grouped(numbers.count()), only.label()),
        types => format!("{} as {} = {bytes} ▾", counted(numbers.count(), "number"), type_list(types)),
    };
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let button = widgets::quiet_button(ui, &text).on_hover_text("How the numbers are stored");
    widgets::name(&button, "Buffer types");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(330.0);
        let types = &mut cx.draft.buffers[index].types;
        ui.label(if numbers.is_raw() { "Show the bytes as" } else { "Store every number as" });
        widgets::row(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            for &component in Component::PLAIN {
                widgets::code_option(ui, types, vec![component], component.label());
            }
        });
        ui.add_space(6.0);
        ui.label("or as a repeating record, such as f32 f32 u8 u8 u8 u8");
        let cell =
            Cell::new("record types", 330.0).at(&FieldPath::buffer(index).field(Field::TYPES), cx.marks);
        if let Some(new) = cell.text(ui, &type_list(types), parse_types) {
            *types = new;
        }
    });
}

fn type_list(types: &[Component]) -> String {
    types.iter().map(|component| component.label()).collect::<Vec<_>>().join(" ")
}

fn parse_types(text: &str) -> Result<Vec<Component>, InputError> {
    let component =
        |word: &str| Component::PLAIN.iter().copied().find(|plain| plain.label().eq_ignore_ascii_case(word));
    let types: Option<Vec<_>> =
        text.split([' ', ',']).filter(|word| !word.is_empty()).map(component).collect();
    types
        .filter(|types| !types.is_empty())
        .ok_or_else(|| InputError::UnknownType(type_list(Component::PLAIN)))
}
