//! Pane 3: a tab for each draw, dispatch, clear or copy, and what applies to the chosen one.

mod call;
mod feedback;
mod output;
mod state;

use egui::{Context, Id, Ui, Vec2, vec2};

use super::{InputError, NO_DRAW, Pane, empty, textures, uniforms};
use crate::{
    preset::{Clear, Draw, Field, FieldPath, Real, Target},
    scene::DrawPlan,
    ui::{
        panel_context::PanelContext,
        starter,
        theme::{self, Palette},
        widgets::{self, Cell, Extras, Form, Tab},
    },
};

/// The table scrolls sideways where it has less room than this.
const LEAST_WIDTH: f32 = 384.0;
const CAPTION: f32 = 96.0;
const CHOICE: f32 = 132.0;

/// Where egui keeps the height of what the pane last showed.
const HEIGHT: &str = "draw pane's height";

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tab_strip(ui, |ui| {
        for (index, plan) in cx.plan.draws.iter().enumerate() {
            let works = match cx.scene.preset().draws[index].has_no_shaders() {
                true => plan.resources.prepares,
                false => plan.runs() && !plan.program.is_broken(),
            };
            let failing = !works && !cx.plan.is_uncompiled();
            let badge = failing.then(|| ("!".to_owned(), Palette::of(ui).error));
            let text = cx.scene.preset().draw_label(index);
            if (Tab { badge, ..Tab::new(&text, index == cx.view.tabs.draw) })
                .show_with_menu(ui, |ui| menu(ui, cx, index))
            {
                cx.view.tabs.draw = index;
            }
        }
    });
    let add = widgets::tool(ui, "+", false).on_hover_text("Add a draw");
    widgets::menu(widgets::name(&add, "Add a draw"), 180.0, |ui| add_menu(ui, cx));
}

fn add_menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let mut item = |label, help| ui.button(label).on_hover_ui(widgets::prose_tooltip(help)).clicked();
    if item("Draw call", "`glDrawArrays`: a triangle to start from") {
        starter::add_draw(cx.draft);
        cx.view.tabs.buffer = cx.draft.buffers.len() - 1;
    }
    if item(
        "Compute dispatch",
        "`glDispatchCompute`: a shader with no vertices, which writes an image or a buffer",
    ) {
        let target = Target { size: Some([starter::TARGET_SIDE; 2]), ..Target::default() };
        let dispatch = starter::dispatch(textures::add_target(cx, "painted", target));
        starter::add_entry(cx.draft, "dispatch", dispatch);
        cx.view.requests.reveal(Pane::Textures);
    }
    if item("Clear", "`glClear`, between two draws") {
        let clear = Some(Clear::all(cx.draft.clear, cx.draft.clear_depth));
        starter::add_entry(cx.draft, "clear", Draw { clear, ..Draw::default() });
    }
    if item("Copy of a target", "`glBlitFramebuffer`: show what a target holds") {
        let copy = Some(output::new_copy(cx, &Draw::default()));
        starter::add_entry(cx.draft, "copy", Draw { copy, ..Draw::default() });
    }
    if cx.draft.draws.len() > cx.plan.draws.len() {
        cx.view.tabs.draw = cx.draft.draws.len() - 1;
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

/// Enough for the most used of the state once that is unfolded, and until then for all that is on show.
pub fn wanted_size(ctx: &Context) -> Vec2 {
    let (least, most) = (widgets::form_height(2), widgets::form_height(7));
    let shown: f32 = ctx.data(|data| data.get_temp(Id::unique(HEIGHT))).unwrap_or_default();
    vec2(LEAST_WIDTH + 2.0 * theme::PADDING, (theme::HEADER_HEIGHT + shown + 12.0).clamp(least, most))
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    let draw = &cx.scene.preset().draws[index];
    let form = Form::new(FieldPath::draw(index), cx.marks, CAPTION);
    let height = widgets::padded_scroll(ui, LEAST_WIDTH, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        match draw.compute {
            Some(_) => dispatch(ui, cx, &form, index, plan),
            None if draw.has_no_shaders() => clear_or_copy(ui, cx, &form, index),
            None => draw_call(ui, cx, &form, index, plan),
        }
        ui.min_rect().height().round()
    });
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(Id::unique(HEIGHT), 0.0), height)) != height
    {
        ui.ctx().request_repaint();
    }
    // With its clear and its copy gone, nothing is left of it.
    if draw.has_no_shaders() && !cx.draft.draws[index].has_no_shaders() {
        cx.draft.draws.remove(index);
    }
}

fn draw_call(ui: &mut Ui, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize, plan: &DrawPlan) {
    let (extras, state_form) = (&mut Extras::new(ui), form.within(Field::STATE));
    call::draw(ui, cx, index, plan);
    call::base_vertex(ui, extras, form, &mut cx.draft.draws[index].indices);
    ui.add_space(4.0);
    let is_open = state::fold(ui, cx, index);
    if is_open {
        state::common(ui, extras, &state_form, &mut cx.draft.draws[index].state);
        picture(ui, extras, cx);
        output::target(ui, cx, form, index);
    }
    output::more_targets(ui, extras, cx, form, index);
    output::clear_and_copy(ui, extras, cx, form, index);
    state::rectangles(ui, extras, cx, index, true);
    state::rare(ui, extras, &state_form, &mut cx.draft.draws[index].state);
    feedback::show(ui, extras, cx, form, index);
    camera(ui, extras, cx, form, index);
    if is_open {
        extras.menu(ui);
    }
}

fn dispatch(ui: &mut Ui, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize, plan: &DrawPlan) {
    let (extras, draw) = (&mut Extras::new(ui), &cx.scene.preset().draws[index]);
    call::dispatch(ui, form, &mut cx.draft.draws[index].groups, plan);
    if draw.clear.is_some() || draw.copy.is_some() || draw.target.is_some() {
        output::target(ui, cx, form, index);
        output::more_targets(ui, extras, cx, form, index);
        state::rectangles(ui, extras, cx, index, draw.copy.is_some());
    }
    output::clear_and_copy(ui, extras, cx, form, index);
    camera(ui, extras, cx, form, index);
    extras.menu(ui);
}

fn clear_or_copy(ui: &mut Ui, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize) {
    let extras = &mut Extras::new(ui);
    output::target(ui, cx, form, index);
    output::more_targets(ui, extras, cx, form, index);
    output::clear_and_copy(ui, extras, cx, form, index);
    state::rectangles(ui, extras, cx, index, cx.draft.draws[index].copy.is_some());
    extras.menu(ui);
}

fn camera(ui: &mut Ui, extras: &mut Extras, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize) {
    let field = form.field(
        Field::CAMERA,
        "camera",
        "The named camera that this draw looks through, in place of the main one",
    );
    let (preset, mut chosen) = (cx.scene.preset(), cx.draft.draws[index].camera.clone());
    let mut wants_new = false;
    let first = || preset.cameras.keys().next().cloned().unwrap_or_else(|| uniforms::add_camera(cx));
    extras.option(ui, &field, &mut chosen, first, |ui, chosen| {
        field.rest().menu(ui, &chosen.clone(), |ui| {
            for name in preset.cameras.keys() {
                widgets::code_option(ui, chosen, name.clone(), name);
            }
            ui.separator();
            wants_new = ui.button("New camera").clicked();
        });
    });
    cx.draft.draws[index].camera = if wants_new { Some(uniforms::add_camera(cx)) } else { chosen };
}

/// The fields of the preset that describe the picture, whichever draw is chosen.
const PICTURE_FIELDS: [Field; 6] =
    [Field::CLEAR, Field::CLEAR_DEPTH, Field::KEEP, Field::SRGB, Field::SIZE, Field::SAMPLES];

fn picture(ui: &mut Ui, extras: &mut Extras, cx: &mut PanelContext<'_>) {
    let (form, preset) = (Form::new(FieldPath::default(), cx.marks, CAPTION), &mut *cx.draft);
    let size = form.field(Field::SIZE, "picture size", "The picture's width and height in pixels");
    size.line(ui, |ui| {
        size.cell(CHOICE).left().size(ui, "the pane's", &mut preset.size);
        let samples = form.field(Field::SAMPLES, "samples", "Multisampling of the picture; 0 is off");
        samples.label(ui, 84.0).cell(36.0).unsigned(ui, &mut preset.samples);
    });
    let clear = form.field(Field::CLEAR, "clear colour", "`glClearColor`: the background, for all draws");
    clear.line(ui, |ui| clear.color(ui, &mut preset.clear.0));

    let form = form.named("picture's");
    let depth = form.field(
        Field::CLEAR_DEPTH,
        "clear depth",
        "`glClearDepth`: the depth that each frame starts with, from 0 to 1",
    );
    extras.value(ui, &depth, &mut preset.clear_depth, Real(1.0), |ui, value| {
        _ = depth.cell(64.0).real(ui, &mut value.0)
    });
    let keep = form.field(
        Field::KEEP,
        "keep",
        "Clear the picture only in the first frame, so that what is drawn piles up",
    );
    extras.flag(ui, &keep, &mut preset.keep, "cleared only in frame 0");
    let srgb = form.field(
        Field::SRGB,
        "sRGB",
        "`GL_FRAMEBUFFER_SRGB`: shaders give linear colours, and the picture stores them as sRGB",
    );
    extras.flag(ui, &srgb, &mut preset.srgb, "FRAMEBUFFER_SRGB");
}
