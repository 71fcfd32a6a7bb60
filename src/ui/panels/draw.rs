//! Pane 3: a tab for each draw, and the arguments of its call.

use egui::{Align, Context, RichText, Ui, Vec2, vec2};

use super::{NO_DRAW, draw_state, empty};
use crate::{
    preset::{Choice, Draw, Field, FieldPath, IndexType, Indices, Mode, Preset},
    scene::DrawPlan,
    ui::{
        panel_context::{Marks, PanelContext},
        starter,
        theme::{self, Palette},
        widgets::{self, Cell, Steps, Tab},
    },
    vertex::evaluate_integer,
};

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
    let own = preset.draws[index].name.as_deref();
    let parse = |name: &str| match name.trim() {
        "" => Ok(None),
        name if Some(name) != own && starter::draw_name(preset, name) != name => {
            Err("Another draw has this name".to_owned())
        }
        name => Ok(Some(name.to_owned())),
    };
    if let (_, Some(name)) = Cell::new("draw name", 180.0)
        .at(&FieldPath::draw(index).field(Field::NAME), cx.marks)
        .left()
        .edit(ui, own.unwrap_or_default(), None, parse)
    {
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
        let name = own.map(|name| starter::draw_name(preset, name));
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
    vec2(384.0, widgets::form_height(if draw_state::is_open(ctx) { 7 } else { 2 + more }))
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    widgets::padded_scroll(ui, 360.0, |ui| {
        let at = FieldPath::draw(index);
        if call(ui, &mut cx.draft.draws[index], cx.scene.preset(), plan, &at, cx.marks) {
            new_index_buffer(cx, index, plan);
        }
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

/// Says whether a new index buffer is wanted.
fn call(
    ui: &mut Ui,
    draw: &mut Draw,
    preset: &Preset,
    plan: &DrawPlan,
    at: &FieldPath,
    marks: Marks<'_>,
) -> bool {
    let (first, count, instances) = (42.0, 76.0, 66.0);
    let flexible = ui.available_width() - first - count - instances - 4.0 * theme::CELL_GAP;
    let (mode, indices) = ((flexible * 0.62).floor(), (flexible * 0.38).floor());
    let columns = [
        ("mode", mode, Align::Min, "How the vertices are joined into points, lines or triangles"),
        ("indices", indices, Align::Min, "A buffer that lists which vertices to draw, as in `drawElements`"),
        ("first", first, Align::Max, "The vertex to start at, in a draw without indices"),
        (
            "count",
            count,
            Align::Max,
            "How many vertices, or indices, to draw. Type `all` for as many as the data holds",
        ),
        ("instances", instances, Align::Max, "How many times to draw them, with `gl_InstanceID` counting up"),
    ];
    widgets::captions(ui, &columns);
    let cell = |field: Field, width| Cell::new(field.name(), width).at(&at.field(field), marks);
    let mut wants_buffer = false;
    widgets::row(ui, |ui| {
        cell(Field::MODE, mode).menu(ui, draw.mode.label(), |ui| {
            let patches = Mode::Patches(draw.mode.arity() as u32);
            for &choice in Mode::ALL.iter().chain([&patches]) {
                ui.selectable_value(&mut draw.mode, choice, RichText::new(choice.label()).monospace());
            }
        });
        let current = draw.indices.as_ref().map(|indices| indices.buffer.clone());
        cell(Field::INDICES, indices).menu(ui, current.as_deref().unwrap_or("none"), |ui| {
            ui.selectable_value(&mut draw.indices, None, "none");
            for buffer in &preset.buffers {
                if ui
                    .selectable_label(
                        current.as_ref() == Some(&buffer.name),
                        RichText::new(&buffer.name).monospace(),
                    )
                    .clicked()
                {
                    let stored =
                        IndexType::ALL.iter().find(|index_type| buffer.types == [index_type.component()]);
                    let indices = draw.indices.get_or_insert_default();
                    indices.buffer.clone_from(&buffer.name);
                    indices.index_type = stored.copied().unwrap_or(indices.index_type);
                }
            }
            ui.separator();
            wants_buffer = ui.button("New index buffer").clicked();
        });
        cell(Field::FIRST, first).integer(ui, &mut draw.first);

        let natural = plan.natural_count.unwrap_or(0) as i64;
        let text = draw.count.map_or("all".to_owned(), |count| count.to_string());
        let shown =
            if draw.count.is_some() || natural > 999 { text.clone() } else { format!("all ({natural})") };
        let parse = |text: &str| {
            if matches!(text.trim(), "" | "all") { Ok(None) } else { evaluate_integer(text).map(Some) }
        };
        let steps = Steps { value: draw.count.unwrap_or(natural) as f64, whole: true, least: 0.0 };
        draw.count = cell(Field::COUNT, count)
            .shown_as(&shown)
            .edit(ui, &text, Some(steps), parse)
            .1
            .unwrap_or(draw.count);
        cell(Field::INSTANCES, instances).integer(ui, &mut draw.instances);
    });
    wants_buffer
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
