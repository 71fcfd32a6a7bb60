//! A shape that comes as data alone, and the way to have a draw read it.

use egui::Ui;

use crate::{
    mesh::showing,
    preset::{Buffer, Choice, Component, Data, Geometry, IndexType, Indices, Shape, Stage},
    ui::{panel_context::PanelContext, starter, widgets},
};

/// Adds the vertices and the indices, and no draw.
pub fn add_data(cx: &mut PanelContext<'_>, shape: Shape) {
    cx.view.tabs.buffer = cx.draft.buffers.len();
    cx.view.viewport.hide_overlays();
    let (stem, geometry) = (shape.label(), Geometry::from(shape));
    for (stem, component, data) in [
        (stem.to_owned(), Component::F32, Data::Vertices(geometry.clone())),
        (format!("{stem}_indices"), Component::U32, Data::Indices(geometry)),
    ] {
        let name = cx.draft.free_buffer_name(&stem);
        cx.draft.buffers.push(Buffer { name, types: vec![component], data });
    }
}

/// The offer over a shape's vertices that no draw reads.
pub fn offer(ui: &mut Ui, cx: &mut PanelContext<'_>, buffer: usize) {
    let preset = cx.scene.preset();
    let Buffer { name, data: Data::Vertices(_), .. } = &preset.buffers[buffer] else { return };
    if preset.draws.iter().any(|draw| preset.reads(draw, buffer)) {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let tip = "Its shaders only hand the position on and paint it white";
        if widgets::primary_button(ui, "Feed a new draw").on_hover_text(tip).clicked() {
            cx.view.tabs.draw = starter::add_bare_draw(cx.draft, name);
            feed(cx, buffer, &["a_position"]);
        }
        let chosen =
            cx.current_draw().filter(|(draw, _)| preset.draws[*draw].source(Stage::Vertex).is_some());
        let Some((draw, plan)) = chosen else { return };
        let tip = "Its position, normal and UV then come from here, and its shaders stay as they are";
        if ui.button(format!("Feed {}", preset.draw_label(draw))).on_hover_text(tip).clicked() {
            let inputs = plan.program.interface().into_iter().flat_map(|interface| &interface.inputs);
            feed(cx, buffer, &inputs.map(|input| input.name.as_str()).collect::<Vec<_>>());
        }
    });
}

/// Points the chosen draw at a shape. Its inputs are matched with the shape's columns by their names.
fn feed(cx: &mut PanelContext<'_>, buffer: usize, inputs: &[&str]) {
    let buffers = &cx.scene.preset().buffers;
    let draw = &mut cx.draft.draws[cx.view.tabs.draw];
    let hints: [&[&str]; 3] = [&["pos", "vert"], &["norm"], &["uv", "tex"]];
    for (mut column, hints) in showing::columns(&buffers[buffer].name).into_iter().zip(hints) {
        let is_meant = |input: &&&str| hints.iter().any(|hint| input.to_lowercase().contains(hint));
        let Some(&input) = inputs.iter().find(is_meant) else { continue };
        column.name = Some(input.to_owned());
        match draw.attributes.iter_mut().find(|old| old.name == column.name) {
            Some(old) => *old = column,
            None => draw.attributes.push(column),
        }
    }
    // The shape's indices follow its vertices, unless they have been deleted.
    let is_partner = |other: &&Buffer| matches!(&other.data, Data::Indices(geometry) if Some(geometry) == buffers[buffer].data.geometry());
    draw.indices = buffers[buffer..].iter().find(is_partner).map(|indices| Indices {
        buffer: indices.name.clone(),
        index_type: IndexType::U32,
        ..Indices::default()
    });
    (draw.mode, draw.first, draw.count) = Default::default();
}
