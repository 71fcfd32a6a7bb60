//! The arguments of a draw call, or of a dispatch.

use egui::{Align, RichText, Ui};
use egui_extras::Size;

use crate::{
    counts::counted,
    preset::{Choice, Field, FieldPath, IndexType, Indices, Mode, Preset},
    scene::DrawPlan,
    ui::{
        panel_context::{Marks, PanelContext},
        starter,
        widgets::{self, Cell, Column, Extras, Form, Steps},
    },
    vertex::evaluate_integer,
};

pub fn draw(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, plan: &DrawPlan) {
    let at = FieldPath::draw(index);
    call(ui, cx, index, plan);
    if let Some(indices) = &mut cx.draft.draws[index].indices {
        index_reading(ui, indices, &at.field(Field::INDICES), cx.marks);
    }
    if let Mode::Patches(vertices) = &mut cx.draft.draws[index].mode {
        widgets::line(ui, "vertices a patch", 104.0, |ui| {
            Cell::new("patch vertices", 42.0)
                .look(cx.marks.guide.look(&at.field(Field::MODE)))
                .unsigned(ui, vertices)
        });
    }
}

pub fn dispatch(ui: &mut Ui, form: &Form<'_>, groups: &mut [u32; 3], plan: &DrawPlan) {
    let field =
        form.field(Field::GROUPS, "groups", "`glDispatchCompute`: how many work groups run along x, y and z");
    field.line(ui, |ui| field.parts(ui, ["x", "y", "z"], groups, |cell, ui, count| cell.unsigned(ui, count)));
    let size = plan.program.interface().and_then(|interface| interface.group_size);
    if let Some([x, y, z]) = size.filter(|_| plan.runs()) {
        let total = counted(plan.invocations(), "invocation");
        ui.add_space(4.0);
        widgets::hint(ui, &format!("each group is {x} × {y} × {z}, so {total} in all"));
    }
}

fn columns() -> [Column; 5] {
    let mode = "How the vertices are joined into points, lines or triangles";
    let indices = "A buffer that lists which vertices to draw, as in `drawElements`";
    let count = "How many vertices, or indices, to draw. Type `all` for as many as the data holds";
    let instances = "How many times to draw them, with `gl_InstanceID` counting up";
    [
        Column::new("mode", Size::remainder(), Align::Min, mode),
        Column::new("indices", Size::relative(0.21), Align::Min, indices),
        Column::new(
            "first",
            Size::exact(42.0),
            Align::Max,
            "The vertex to start at, in a draw without indices",
        ),
        Column::new("count", Size::exact(76.0), Align::Max, count),
        Column::new("instances", Size::exact(66.0), Align::Max, instances),
    ]
}

/// The arguments of the draw call.
fn call(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, plan: &DrawPlan) {
    let (columns, marks, draw) = (columns(), cx.marks, &mut cx.draft.draws[index]);
    let cell = |field: Field| Cell::filling(field.name()).at(&FieldPath::draw(index).field(field), marks);
    let (indices, mut wants_buffer) = (draw.indices.as_ref().map(|indices| indices.buffer.clone()), false);
    widgets::table_header(ui, &columns);
    widgets::table_row(ui, &columns, |mut row| {
        row.cell(|ui| _ = cell(Field::MODE).menu(ui, draw.mode.label(), |ui| modes(ui, &mut draw.mode)));
        row.cell(|ui| {
            cell(Field::INDICES).menu(ui, indices.as_deref().unwrap_or("none"), |ui| {
                index_buffers(ui, cx.scene.preset(), &mut draw.indices);
                ui.separator();
                wants_buffer = ui.button("New index buffer").clicked();
            });
        });
        row.cell(|ui| _ = cell(Field::FIRST).integer(ui, &mut draw.first));
        row.cell(|ui| count(ui, cell(Field::COUNT), &mut draw.count, plan));
        row.cell(|ui| _ = cell(Field::INSTANCES).integer(ui, &mut draw.instances));
    });
    if wants_buffer {
        new_index_buffer(cx, index, plan);
    }
}

fn modes(ui: &mut Ui, mode: &mut Mode) {
    for &choice in Mode::ALL.iter().chain([&Mode::Patches(mode.arity() as u32)]) {
        widgets::code_option(ui, mode, choice, choice.label());
    }
}

fn index_buffers(ui: &mut Ui, preset: &Preset, indices: &mut Option<Indices>) {
    ui.selectable_value(indices, None, "none");
    for buffer in &preset.buffers {
        let is_chosen = indices.as_ref().is_some_and(|indices| indices.buffer == buffer.name);
        if ui.selectable_label(is_chosen, RichText::new(&buffer.name).monospace()).clicked() {
            let stored = IndexType::ALL.iter().find(|index_type| buffer.types == [index_type.component()]);
            let indices = indices.get_or_insert_default();
            indices.buffer.clone_from(&buffer.name);
            indices.index_type = stored.copied().unwrap_or(indices.index_type);
        }
    }
}

fn count(ui: &mut Ui, cell: Cell<'_>, count: &mut Option<i64>, plan: &DrawPlan) {
    let natural = plan.natural_count.unwrap_or(0) as i64;
    let text = count.map_or("all".to_owned(), |count| count.to_string());
    let shown = if count.is_some() || natural > 999 { text.clone() } else { format!("all ({natural})") };
    let parse = |text: &str| match text.trim() {
        "" | "all" => Ok(None),
        _ => evaluate_integer(text).map(Some),
    };
    let steps = Steps { value: count.unwrap_or(natural) as f64, whole: true, least: 0.0 };
    cell.shown_as(&shown).value(ui, &text, count, Some(steps), parse);
}

fn index_reading(ui: &mut Ui, indices: &mut Indices, at: &FieldPath, marks: Marks<'_>) {
    widgets::row(ui, |ui| {
        let cell = |name, field, width| Cell::new(name, width).at(&at.field(field), marks);
        widgets::caption(ui, "index type", super::CAPTION, Align::Min);
        cell("index type", Field::TYPE, 54.0).choice(ui, &mut indices.index_type);
        widgets::caption(ui, "offset", 54.0, Align::Max).on_hover_text("Bytes before the first index");
        cell("index offset", Field::OFFSET, 54.0).integer(ui, &mut indices.offset);
        let tip = format!(
            "Primitive restart: the index {} starts a new strip, loop or fan",
            indices.index_type.largest()
        );
        widgets::caption(ui, "restart", 58.0, Align::Max).on_hover_text(tip);
        cell("primitive restart", Field::RESTART, 20.0).check(ui, &mut indices.restart);
    });
}

pub fn base_vertex(ui: &mut Ui, extras: &mut Extras, form: &Form<'_>, indices: &mut Option<Indices>) {
    let Some(indices) = indices else { return };
    let help = "`glDrawElementsBaseVertex`: a number that is added to every index";
    let field = form.within(Field::INDICES).field(Field::BASE_VERTEX, "base vertex", help);
    extras.value(ui, &field, &mut indices.base_vertex, 0, |ui, value| {
        _ = field.cell(64.0).signed_integer(ui, value, true)
    });
}

/// Lists the vertices that are drawn now, so that the picture stays as it is.
fn new_index_buffer(cx: &mut PanelContext<'_>, index: usize, plan: &DrawPlan) {
    const MOST: usize = 60_000;
    let drawn = plan.call.iter().flat_map(|call| call.vertex_ids(cx.scene, 0)).flatten();
    let ids: Vec<String> =
        drawn.take_while(|&id| (id as usize) < MOST).take(MOST).map(|id| format!("{id},")).collect();
    let text: String = ids.chunks(3).map(|row| format!("\n{}", row.join(" "))).collect();
    let buffer = starter::add_buffer(cx.draft, "indices", &(text + "\n"));
    cx.view.tabs.buffer = cx.draft.buffers.len() - 1;
    cx.draft.buffers[cx.view.tabs.buffer].types = vec![IndexType::U16.component()];
    let draw = &mut cx.draft.draws[index];
    (draw.indices, draw.first) = (Some(Indices { buffer, ..Indices::default() }), 0);
}
