//! The part of the Draw pane that unfolds: depth, culling, blending, the stencil, the target and the background.

use egui::{Align, Context, Id, Ui};

use super::{Pane, textures};
use crate::{
    preset::{Blend, Choice, Field, FieldPath, State, Stencil},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, Cell},
    },
};

const FOLD: &str = "state fold";
const CAPTION: f32 = 72.0;
const CHOICE: f32 = 132.0;

pub fn is_open(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::unique(FOLD))).unwrap_or(false)
}

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (at, marks) = (FieldPath::draw(index).field(Field::STATE), cx.marks);
    let (target_at, draw) = (FieldPath::draw(index).field(Field::TARGET), &mut cx.draft.draws[index]);
    let (into, state) =
        (draw.target.as_ref().map_or(String::new(), |name| format!("into {name} · ")), &mut draw.state);
    let mut open = is_open(ui.ctx())
        || marks.destination.is_some_and(|place| {
            place.at.starts_with(&at)
                || place.at == target_at
                || [Field::CLEAR, Field::SIZE, Field::SAMPLES]
                    .map(|field| FieldPath::default().field(field))
                    .contains(&place.at)
        });
    ui.spacing_mut().button_padding.x = 5.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let button =
        widgets::quiet_button(ui, &format!("{} {into}{}", if open { "▾" } else { "▸" }, summary(state)));
    let toggled = widgets::name(&button, "State").clicked();
    let is_inside = |field: &FieldPath| field.starts_with(&at) || *field == target_at;
    if !open && let Some(problem) = marks.problems().find(|problem| is_inside(&problem.at)) {
        let stroke = (1.5, Palette::of(ui).severity(problem.severity));
        ui.painter().rect_stroke(button.rect, theme::RADIUS, stroke, egui::StrokeKind::Inside);
    }
    open ^= toggled;
    ui.data_mut(|data| data.insert_temp(Id::unique(FOLD), open));
    if !open {
        return;
    }

    let cell = |name, field, width| Cell::new(name, width).at(&at.field(field), marks);
    let (blend_at, stencil_at) = (at.field(Field::BLEND), at.field(Field::STENCIL));
    let part = |name, of: &FieldPath, field, width| Cell::new(name, width).at(&of.field(field), marks);
    widgets::line(ui, "depth test", CAPTION, |ui| {
        cell("depth test", Field::DEPTH, CHOICE).optional_choice(ui, &mut state.depth);
        widgets::caption(ui, "write depth", 84.0, Align::Max);
        cell("write depth", Field::DEPTH_WRITE, 20.0).check(ui, &mut state.depth_write);
    });
    widgets::line(ui, "culling", CAPTION, |ui| {
        cell("culling", Field::CULL, CHOICE).optional_choice(ui, &mut state.cull);
        widgets::caption(ui, "winding", 84.0, Align::Max)
            .on_hover_text("Which way round a front face's corners go on screen");
        cell("winding", Field::FRONT, 56.0).choice(ui, &mut state.front);
    });
    widgets::line(ui, "blending", CAPTION, |ui| {
        let mut on = state.blend.is_some();
        cell("blending", Field::BLEND, 26.0).check(ui, &mut on);
        state.blend = on.then(|| state.blend.unwrap_or(Blend::over()));
        if let Some(blend) = &mut state.blend {
            part("blend equation", &blend_at, Field::EQUATION, 190.0).choice(ui, &mut blend.equation);
        }
    });
    if let Some(blend) = &mut state.blend {
        widgets::line(ui, "source", CAPTION, |ui| {
            _ = part("blend source", &blend_at, Field::SOURCE, 218.0).choice(ui, &mut blend.source)
        });
        widgets::line(ui, "destination", CAPTION, |ui| {
            _ = part("blend destination", &blend_at, Field::DESTINATION, 218.0)
                .choice(ui, &mut blend.destination)
        });
    }
    widgets::line(ui, "stencil", CAPTION, |ui| {
        let mut on = state.stencil.is_some();
        cell("stencil test", Field::STENCIL, 26.0).check(ui, &mut on);
        state.stencil = on.then(|| state.stencil.unwrap_or_default());
        widgets::caption(ui, "write colour", CHOICE + 56.0, Align::Max);
        cell("write colour", Field::COLOR_WRITE, 20.0).check(ui, &mut state.color_write);
    });
    if let Some(Stencil { func, reference, mask, fail, depth_fail, pass, write_mask }) = &mut state.stencil {
        widgets::line(ui, "func, ref", CAPTION, |ui| {
            part("stencil func", &stencil_at, Field::FUNC, 88.0).choice(ui, func);
            part("stencil reference", &stencil_at, Field::REFERENCE, 42.0).unsigned(ui, reference);
            widgets::caption(ui, "masks", 48.0, Align::Max)
                .on_hover_text("The bits that are compared, and those that are written");
            part("stencil mask", &stencil_at, Field::MASK, 42.0).unsigned(ui, mask);
            part("stencil write mask", &stencil_at, Field::WRITE_MASK, 42.0).unsigned(ui, write_mask);
        });
        widgets::line(ui, "operations", CAPTION, |ui| {
            for (when, field, operation) in [
                ("the stencil test fails", Field::FAIL, fail),
                ("the depth test fails", Field::DEPTH_FAIL, depth_fail),
                ("both tests pass", Field::PASS, pass),
            ] {
                Cell::new(&format!("when {when}"), 88.0)
                    .at(&stencil_at.field(field), marks)
                    .choice(ui, operation)
                    .on_hover_text(format!("When {when}"));
            }
        });
    }
    widgets::line(ui, "wireframe", CAPTION, |ui| {
        cell("wireframe", Field::WIREFRAME, 26.0).check(ui, &mut state.wireframe);
        widgets::caption(ui, "clear colour", CHOICE + 56.0, Align::Max)
            .on_hover_text("The background, for all draws");
        let is_locked = marks.guide.is_locked(&FieldPath::default().field(Field::CLEAR));
        widgets::rgba(ui, "clear colour", &mut cx.draft.clear, is_locked);
    });
    widgets::line(ui, "draw into", CAPTION, |ui| {
        target(ui, cx, index, &target_at);
        widgets::caption(ui, "samples", 84.0, Align::Max)
            .on_hover_text("Multisampling of the picture; 0 is off");
        Cell::new("samples", 36.0)
            .at(&FieldPath::default().field(Field::SAMPLES), marks)
            .unsigned(ui, &mut cx.draft.samples);
    });
    widgets::line(ui, "size", CAPTION, |ui| {
        let at = FieldPath::default().field(Field::SIZE);
        Cell::new("picture size", CHOICE).at(&at, marks).left().size(ui, "the pane's", &mut cx.draft.size);
    });
    if toggled {
        button.scroll_to_me(Some(Align::Min));
    }
}

fn target(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, at: &FieldPath) {
    let preset = cx.scene.preset();
    let current = preset.draws[index].target.as_deref().unwrap_or("the picture");
    Cell::new("draw into", CHOICE).at(at, cx.marks).menu(ui, current, |ui| {
        let chosen = &mut cx.draft.draws[index].target;
        ui.selectable_value(chosen, None, "the picture");
        for target in &preset.targets {
            widgets::code_option(ui, chosen, Some(target.name.clone()), &target.name);
        }
        ui.separator();
        if ui.button("New target").clicked() {
            cx.draft.draws[index].target = Some(textures::add_target(cx));
            cx.view.requests.reveal(Pane::Textures);
        }
    });
}

fn summary(state: &State) -> String {
    let depth = state.depth.map_or("off", Choice::label);
    let cull = state.cull.map_or("off", Choice::label);
    let blend = if state.blend.is_some() { "on" } else { "off" };
    format!(
        "depth {depth} · culling {cull} · blending {blend}{}{}",
        if state.stencil.is_some() { " · stencil" } else { "" },
        if state.wireframe { " · wireframe" } else { "" }
    )
}
