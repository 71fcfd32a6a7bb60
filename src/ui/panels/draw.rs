//! Pane 3: a tab for each draw, and the arguments of its call.

use egui::{Align, Context, RichText, Ui, Vec2, vec2};
use egui_extras::Size;

use super::{InputError, NO_DRAW, draw_state, empty};
use crate::{
    preset::{Choice, Draw, Field, FieldPath, IndexType, Indices, Mode, Preset},
    scene::DrawPlan,
    ui::{
        panel_context::{Marks, PanelContext},
        starter,
        theme::{self, Palette},
        widgets::{self, Cell, Column, Steps, Tab},
    },
    vertex::evaluate_integer,
};

/// The table scrolls sideways where it has less room than this.
const LEAST_WIDTH: f32 = 384.0;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tab_strip(ui, |ui| {
        for (index, plan) in cx.plan.draws.iter().enumerate() {
            let failing = !cx.plan.is_uncompiled() && (plan.program.is_broken() || plan.call.is_none());
            let badge = failing.then(|| ("!".to_owned(), Palette::of(ui).error));
            let text = cx.scene.preset().draw_label(index);
            if (Tab { badge, ..Tab::new(&text, index == cx.view.tabs.draw) })
                .show_with_menu(ui, |ui| menu(ui, cx, index))
            {
                cx.view.tabs.draw = index;
            }
        }
    });
    if widgets::add_tool(ui, "Add a draw") {
        starter::add_draw(cx.draft);
        (cx.view.tabs.draw, cx.view.tabs.buffer) = (cx.draft.draws.len() - 1, cx.draft.buffers.len() - 1);
    }
}

fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let preset = cx.scene.preset();
    let old_name = preset.draws[index].name.as_deref();
    let parse = |name: &str| match name.trim() {
        "" => Ok(None),
        name if Some(name) != old_name && starter::draw_name(preset, name) != name => {
            Err(InputError::NameTaken("draw"))
        }
        name => Ok(Some(name.to_owned())),
    };
    let cell = Cell::new("draw name", 180.0).at(&FieldPath::draw(index).field(Field::NAME), cx.marks);
    if let Some(name) = cell.text(ui, old_name.unwrap_or_default(), parse) {
        cx.draft.draws[index].name = name;
    }
    ui.add_space(4.0);
    let moves = [
        ("Draw earlier", index.checked_sub(1)),
        ("Draw later", Some(index + 1).filter(|&to| to < preset.draws.len())),
    ];
    for (label, to) in moves {
        if let (true, Some(to)) = (ui.add_enabled(to.is_some(), egui::Button::new(label)).clicked(), to) {
            cx.draft.draws.swap(index, to);
            cx.view.tabs.draw = to;
            ui.close();
        }
    }
    if ui.button("Duplicate draw").clicked() {
        let name = old_name.map(|name| starter::draw_name(preset, name));
        cx.draft.draws.insert(index + 1, Draw { name, ..preset.draws[index].clone() });
        cx.view.tabs.draw = index + 1;
        ui.close();
    }
    if ui.button("Delete draw").clicked() {
        cx.draft.draws.remove(index);
        ui.close();
    }
}

/// Enough for the call and, once that is unfolded, for the most used of its state.
pub fn wanted_size(ctx: &Context, draw: &Draw) -> Vec2 {
    let more = usize::from(draw.indices.is_some()) + usize::from(matches!(draw.mode, Mode::Patches(_)));
    vec2(
        LEAST_WIDTH + 2.0 * theme::PADDING,
        widgets::form_height(if draw_state::is_open(ctx) { 7 } else { 2 + more }),
    )
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    widgets::padded_scroll(ui, LEAST_WIDTH, |ui| {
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
        ui.add_space(4.0);
        draw_state::show(ui, cx, index);
    });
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
        widgets::caption(ui, "index type", 72.0, Align::Min);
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
