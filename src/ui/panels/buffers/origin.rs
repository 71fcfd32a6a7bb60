//! Buffers that have no text: adding one, where its numbers come from, and the way to edit them.

use egui::{Align, Layout, Ui};

use super::feeding;
use crate::{
    counts::grouped,
    mesh::{Mesh, showing},
    preset::{Buffer, Choice, Data, Field, FieldPath, Geometry, Shape, limits, reals},
    ui::{
        panel_context::PanelContext,
        starter,
        widgets::{self, Cell},
    },
    vertex::Block,
};

pub fn add_menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let tool = widgets::tool(ui, "+", false).on_hover_text("Add a buffer, a shape or a mesh");
    widgets::menu(widgets::name(&tool, "Add a buffer"), 150.0, |ui| {
        let before = cx.draft.buffers.clone();
        if ui.button("Numbers").clicked() {
            cx.view.tabs.buffer = before.len();
            starter::add_buffer(cx.draft, "buffer", "\n0, 0, 0,\n0, 0, 0,\n0, 0, 0,\n");
        }
        generated_buffers(ui, cx);
        ui.separator();
        for &shape in Shape::ALL {
            if ui.button(format!("{shape:?}")).clicked() {
                add_drawn(cx, shape.label(), &shape.into());
            }
        }
        ui.menu_button("A shape's data only", |ui| {
            widgets::menu_style(ui, 100.0);
            for &shape in Shape::ALL {
                let button = ui.button(format!("{shape:?}"));
                if widgets::name(&button, &format!("{shape:?} data")).clicked() {
                    feeding::add_data(cx, shape);
                }
            }
        });
        ui.separator();
        if ui.button("Mesh file").on_hover_text("OBJ, PLY, STL or glTF. Or drop one on the window").clicked()
        {
            add_drawn(cx, "mesh", &Geometry::File(String::new()));
        }
        if ui.button("Raw file").on_hover_text("The bytes of a .bin file, as they are").clicked() {
            add(cx, "bytes", Data::File(String::new()));
        }
        if cx.draft.buffers != before && cx.draft.buffers[cx.view.tabs.buffer].data.file().is_some() {
            cx.view.go_to(FieldPath::buffer(cx.view.tabs.buffer).field(Field::DATA), None);
        }
    });
}

/// The menu's buffers that have no numbers of their own. Two are made from the buffer on show, and are offered only
/// where that makes sense.
fn generated_buffers(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if ui.button("Zeros").on_hover_text("Room for a shader to write into").clicked() {
        add(cx, "zeros", Data::Zeros(1024));
    }
    let Some(Buffer { name, data, .. }) = cx.scene.preset().buffers.get(cx.view.tabs.buffer) else { return };
    let tip = "This buffer as the frame before left it";
    if !matches!(data, Data::Previous(_))
        && ui.button(format!("Previous {name}")).on_hover_text(tip).clicked()
    {
        add(cx, &format!("previous_{name}"), Data::Previous(name.clone()));
    }
    if let Some(geometry) = data.geometry()
        && ui.button(format!("Tangents of {name}")).on_hover_text("For normal mapping").clicked()
    {
        add(cx, "tangents", Data::Tangents(geometry.clone()));
    }
}

fn add(cx: &mut PanelContext<'_>, stem: &str, data: Data) {
    cx.view.tabs.buffer = cx.draft.buffers.len();
    let name = cx.draft.free_buffer_name(stem);
    cx.draft.buffers.push(Buffer { name, data, ..Buffer::default() });
}

/// Adds a shape or a mesh, with a lit draw that takes all its indices, however many it comes to have.
fn add_drawn(cx: &mut PanelContext<'_>, name: &str, geometry: &Geometry) {
    // A new preset's white triangle only stands in until there is something to draw.
    if *cx.draft == starter::triangle() {
        (cx.draft.buffers, cx.draft.draws) = Default::default();
    }
    cx.view.tabs.buffer = cx.draft.buffers.len();
    cx.view.viewport.hide_overlays();
    cx.view.tabs.draw = showing::add(cx.draft, name, geometry, &Mesh::default(), &[Default::default()]).start;
    let draw = &mut cx.draft.draws[cx.view.tabs.draw];
    (draw.count, draw.model.rotate) = (None, reals([25.0, -30.0, 0.0]));
}

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (data, at) = (&cx.scene.preset().buffers[index].data, FieldPath::buffer(index).field(Field::DATA));
    let origin = |ui: &mut Ui, cx: &mut PanelContext<'_>| match (data.file(), data.geometry()) {
        (Some((path, _)), _) => match Cell::filling("file").at(&at, cx.marks).path(ui, path) {
            Some(path) if data.geometry().is_none() => cx.draft.buffers[index].data = Data::File(path),
            Some(path) => replace(cx, data, &Geometry::File(path)),
            None => {}
        },
        (_, Some(&Geometry::Shape(old, detail))) => {
            let (mut shape, before) = (old, detail.unwrap_or(old.usual_detail()));
            let mut level = before;
            Cell::new("shape", 92.0).look(cx.marks.guide.look(&at)).choice(ui, &mut shape);
            widgets::caption(ui, "detail", 44.0, Align::Max);
            Cell::new("detail", 40.0).at(&at, cx.marks).unsigned(ui, &mut level);
            if (shape, level) != (old, before) {
                replace(cx, data, &Geometry::Shape(shape, (shape == old).then_some(level)));
            }
        }
        _ => zeros_or_previous(ui, cx, index, &at),
    };
    let has_own_row = ui.available_width() < 320.0;
    if has_own_row {
        widgets::row(ui, |ui| origin(ui, cx));
    }
    widgets::row(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            turn_into_numbers(ui, cx, index);
            if data.file().is_some() {
                fit(ui, cx, index);
            }
            if !has_own_row {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| origin(ui, cx));
            }
        });
    });
    feeding::offer(ui, cx, index);
}

fn zeros_or_previous(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, at: &FieldPath) {
    match &mut cx.draft.buffers[index].data {
        Data::Zeros(bytes) => {
            Cell::new("bytes of zeros", 92.0).at(at, cx.marks).unsigned(ui, bytes);
            widgets::caption(ui, "bytes of zeros", 100.0, Align::Min);
        }
        Data::Previous(source) => {
            widgets::caption(ui, "previous", 60.0, Align::Min);
            let buffers = cx.scene.preset().buffers.iter();
            Cell::filling("previous buffer").at(at, cx.marks).menu(ui, &source.clone(), |ui| {
                for Buffer { name, .. } in buffers.filter(|other| !matches!(other.data, Data::Previous(_))) {
                    widgets::code_option(ui, source, name.clone(), name);
                }
            });
        }
        _ => {}
    }
}

/// Vertices and indices only make sense together, so the parts that are drawn with this one change too.
fn replace(cx: &mut PanelContext<'_>, old: &Data, new: &Geometry) {
    let (preset, shown) = (cx.scene.preset(), cx.view.tabs.buffer);
    let draws = || preset.draws.iter().filter(|draw| preset.reads(draw, shown));
    for (index, buffer) in cx.draft.buffers.iter_mut().enumerate() {
        let goes_with = index == shown || draws().any(|draw| preset.reads(draw, index));
        if let Some(geometry) =
            buffer.data.geometry_mut().filter(|geometry| goes_with && Some(&**geometry) == old.geometry())
        {
            geometry.clone_from(new);
        }
    }
    // A count that took all of the old one goes on taking all.
    for (draw, plan) in
        cx.draft.draws.iter_mut().zip(&cx.plan.draws).filter(|(draw, _)| preset.reads(draw, shown))
    {
        draw.count.take_if(|count| usize::try_from(*count).ok() == plan.natural_count);
    }
}

/// A file's positions may be of any size, and anywhere.
fn fit(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let Some(mesh) = cx.scene.buffers()[index].block().and_then(Block::mesh) else { return };
    let tip = "Scale and move the draws that read it into the middle of the picture";
    if ui.button("Fit").on_hover_text(tip).clicked() {
        let (preset, model) = (cx.scene.preset(), showing::fitting(&[mesh], false)[0]);
        for draw in cx.draft.draws.iter_mut().filter(|draw| preset.reads(draw, index)) {
            draw.model = model;
        }
    }
}

fn turn_into_numbers(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let numbers = &cx.scene.buffers()[index];
    let refusal = match (cx.scene.buffer_error(index), numbers.count()) {
        _ if cx.marks.guide.is_locked(&FieldPath::buffer(index).field(Field::DATA)) => {
            Some(widgets::LOCKED.to_owned())
        }
        (Some(_), _) => Some("There are no numbers.".to_owned()),
        (_, count @ limits::WRITTEN_NUMBERS..) => Some(format!(
            "It has {} numbers, and fewer than {} can be written out.",
            grouped(count),
            grouped(limits::WRITTEN_NUMBERS)
        )),
        _ => None,
    };
    let button = ui
        .add_enabled(refusal.is_none(), egui::Button::new("Turn into numbers"))
        .on_hover_text("Write them into the preset, where they can be edited")
        .on_disabled_hover_text(refusal.unwrap_or_default());
    if button.clicked() {
        let readers = cx.plan.readers(cx.scene, cx.view.tabs.draw, index);
        let (types, text) = numbers.written_out(readers.first().map(|reader| reader.pointer.stride_bytes));
        let buffer = &mut cx.draft.buffers[index];
        (buffer.types, buffer.data) = (types, Data::Numbers(text));
    }
}
