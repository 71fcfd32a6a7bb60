//! A draw's fixed-function state: what the fold holds, and the lines that show only once they are set.

use egui::{Align, Id, Ui};

use super::{CAPTION, CHOICE, PICTURE_FIELDS};
use crate::{
    preset::{Blend, BlendFactor, Choice, Draw, Field, FieldPath, State, Stencil, USUAL_SIZE, reals},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, Extras, Form},
    },
};

const FACTOR: f32 = 218.0;

/// The line that sums up the state, and unfolds it. Says whether it is unfolded.
pub fn fold(ui: &mut Ui, cx: &PanelContext<'_>, index: usize) -> bool {
    let (id, draw) = (Id::unique("state fold"), FieldPath::draw(index));
    let is_inside = |at: &FieldPath| {
        [Field::STATE, Field::TARGET, Field::LAYER]
            .into_iter()
            .any(|field| at.starts_with(&draw.field(field)))
            || PICTURE_FIELDS.into_iter().any(|field| at.starts_with(&FieldPath::root(field)))
    };
    // What is not set yet is in the menu at the fold's end.
    let Draw { more_targets, clear, copy, transform_feedback, camera, .. } = &cx.draft.draws[index];
    let fields = [
        (Field::MORE_TARGETS, more_targets.is_empty()),
        (Field::CLEAR, clear.is_none()),
        (Field::COPY, copy.is_none()),
        (Field::TRANSFORM_FEEDBACK, transform_feedback.is_none()),
        (Field::CAMERA, camera.is_none()),
    ];
    let is_offered =
        |at: &FieldPath| fields.iter().any(|&(field, is_unset)| is_unset && *at == draw.field(field));
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false)
        || cx.marks.destination.is_some_and(|place| is_inside(&place.at) || is_offered(&place.at));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let text = format!("{} {}", if open { "▾" } else { "▸" }, summary(&cx.draft.draws[index]));
    let button = widgets::quiet_button(ui, &text);
    if !open && let Some(problem) = cx.marks.problems().find(|problem| is_inside(&problem.at)) {
        let stroke = (1.5, Palette::of(ui).severity(problem.severity));
        ui.painter().rect_stroke(button.rect, theme::RADIUS, stroke, egui::StrokeKind::Inside);
    }
    if widgets::name(&button, "State").clicked() {
        open = !open;
        button.scroll_to_me(Some(Align::Min));
    }
    ui.data_mut(|data| data.insert_temp(id, open));
    open
}

fn summary(Draw { target, state, .. }: &Draw) -> String {
    let into = target.as_ref().map_or(String::new(), |name| format!("into {name} · "));
    let depth = state.depth.map_or("off", Choice::label);
    let cull = state.cull.map_or("off", Choice::label);
    let blend = if state.blend.is_some() { "on" } else { "off" };
    format!(
        "{into}depth {depth} · culling {cull} · blending {blend}{}{}",
        if state.stencils().is_some() { " · stencil" } else { "" },
        if state.wireframe { " · wireframe" } else { "" }
    )
}

/// What the fold always holds.
pub fn common(ui: &mut Ui, extras: &mut Extras, form: &Form<'_>, state: &mut State) {
    let depth = form.field(
        Field::DEPTH,
        "depth test",
        "`glDepthFunc`: how a fragment's depth must compare with what is there",
    );
    depth.line(ui, |ui| {
        depth.cell(CHOICE).optional_choice(ui, &mut state.depth);
        let write = form.field(Field::DEPTH_WRITE, "write depth", "`glDepthMask`");
        write.label(ui, 84.0).cell(20.0).check(ui, &mut state.depth_write);
    });
    let cull = form.field(Field::CULL, "culling", "`glCullFace`: which faces are left out");
    cull.line(ui, |ui| {
        cull.cell(CHOICE).optional_choice(ui, &mut state.cull);
        let front =
            form.field(Field::FRONT, "winding", "Which way round a front face's corners go on screen");
        front.label(ui, 84.0).cell(56.0).choice(ui, &mut state.front);
    });
    blending(ui, extras, form, &mut state.blend);

    let test =
        form.field(Field::STENCIL, "stencil", "`GL_STENCIL_TEST`: draw only where earlier draws left a mark");
    let test = test.known_as("stencil test");
    test.line(ui, |ui| {
        test.switch(ui, &mut state.stencil, Stencil::default());
        let write = form.field(Field::COLOR_WRITE, "write colour", "`glColorMask`, for all four channels");
        write.label(ui, CHOICE + 56.0).cell(20.0).check(ui, &mut state.color_write);
    });
    if let Some(front) = &mut state.stencil {
        stencil(ui, &form.within(Field::STENCIL), "", front);
    }
    if let Some([front, _]) = state.stencils() {
        let back = form.field(
            Field::STENCIL_BACK,
            "back stencil",
            "`glStencilFuncSeparate`: another stencil test for back faces",
        );
        extras.option(
            ui,
            &back,
            &mut state.stencil_back,
            || front,
            |ui, _| _ = back.rest().left().fixed(ui, "for back faces"),
        );
    }
    if let Some(back) = &mut state.stencil_back {
        stencil(ui, &form.within(Field::STENCIL_BACK), "back ", back);
    }
    let wireframe =
        form.field(Field::WIREFRAME, "wireframe", "`glPolygonMode`: draw only the edges of triangles");
    wireframe.line(ui, |ui| wireframe.cell(26.0).check(ui, &mut state.wireframe));
}

fn blending(ui: &mut Ui, extras: &mut Extras, state: &Form<'_>, blend: &mut Option<Blend>) {
    let form = state.within(Field::BLEND).named("blend");
    let switch = state.field(Field::BLEND, "blending", "`GL_BLEND`: mix a fragment with what is there");
    switch.line(ui, |ui| {
        switch.switch(ui, blend, Blend::over());
        if let Some(blend) = blend {
            form.field(Field::EQUATION, "equation", "`glBlendEquation`")
                .cell(190.0)
                .choice(ui, &mut blend.equation);
        }
    });
    let Some(blend) = blend else { return };
    for (field, caption, help, factor) in [
        (
            Field::SOURCE,
            "source",
            "`glBlendFunc`: what the fragment's colour is multiplied by",
            &mut blend.source,
        ),
        (
            Field::DESTINATION,
            "destination",
            "`glBlendFunc`: what the colour that is there is multiplied by",
            &mut blend.destination,
        ),
    ] {
        let field = form.field(field, caption, help);
        field.line(ui, |ui| field.cell(FACTOR).choice(ui, factor));
    }
    for (field, caption, factor, start) in [
        (Field::SOURCE_ALPHA, "source alpha", &mut blend.source_alpha, blend.source),
        (Field::DESTINATION_ALPHA, "dest. alpha", &mut blend.destination_alpha, blend.destination),
    ] {
        let field = form.field(field, caption, "`glBlendFuncSeparate`: another factor for alpha alone");
        extras.option(ui, &field, factor, || start, |ui, factor| _ = field.cell(FACTOR).choice(ui, factor));
    }
    let field = form.field(
        Field::EQUATION_ALPHA,
        "alpha equation",
        "`glBlendEquationSeparate`: another equation for alpha alone",
    );
    extras.option(
        ui,
        &field,
        &mut blend.equation_alpha,
        || blend.equation,
        |ui, equation| _ = field.cell(FACTOR).choice(ui, equation),
    );
    let is_constant = |factor: BlendFactor| factor.gl_name().contains("CONSTANT");
    if blend.factors().into_iter().any(is_constant) {
        let field =
            form.field(Field::COLOR, "constant", "`glBlendColor`: what the `CONSTANT` factors stand for");
        field.line(ui, |ui| field.color(ui, &mut blend.color));
    }
}

/// `side` starts each accessible name.
fn stencil(ui: &mut Ui, form: &Form<'_>, side: &str, stencil: &mut Stencil) {
    let Stencil { func, reference, mask, fail, depth_fail, pass, write_mask } = stencil;
    let field = |field, name: &str, help| form.field(field, &format!("{side}{name}"), help);
    widgets::line(ui, "func, ref", CAPTION, |ui| {
        field(
            Field::FUNC,
            "stencil func",
            "`glStencilFunc`: how the reference must compare with what is there",
        )
        .cell(88.0)
        .choice(ui, func);
        field(Field::REFERENCE, "stencil reference", "The number to compare, and to write with `REPLACE`")
            .cell(42.0)
            .unsigned(ui, reference);
        widgets::caption(ui, "masks", 48.0, Align::Max);
        field(Field::MASK, "stencil mask", "The bits that are compared").cell(42.0).unsigned(ui, mask);
        field(Field::WRITE_MASK, "stencil write mask", "The bits that are written")
            .cell(42.0)
            .unsigned(ui, write_mask);
    });
    widgets::line(ui, "operations", CAPTION, |ui| {
        for (at, when, operation) in [
            (Field::FAIL, "when the stencil test fails", fail),
            (Field::DEPTH_FAIL, "when the depth test fails", depth_fail),
            (Field::PASS, "when both tests pass", pass),
        ] {
            field(at, when, when).cell(88.0).choice(ui, operation);
        }
    });
}

/// The scissor, and the viewport where one applies or is set. Each starts as the whole target.
pub fn rectangles(
    ui: &mut Ui,
    extras: &mut Extras,
    cx: &mut PanelContext<'_>,
    index: usize,
    has_viewport: bool,
) {
    let form = Form::new(FieldPath::draw(index).field(Field::STATE), cx.marks, CAPTION);
    let size = cx.draft.target_size(&cx.draft.draws[index], cx.view.viewport.size().unwrap_or(USUAL_SIZE));
    let State { viewport, scissor, .. } = &mut cx.draft.draws[index].state;
    let mut rectangle = |field, name, help, value| {
        let (field, whole) = (form.field(field, name, help), || State::default().viewport_in(size));
        extras.option(ui, &field, value, whole, |ui, numbers| {
            field.parts(ui, ["x", "y", "width", "height"], numbers, |cell, ui, number| {
                cell.integer(ui, number)
            });
        });
    };
    if has_viewport || viewport.is_some() {
        let help =
            "`glViewport`: x, y, width and height of where -1 to 1 lands, in pixels from the bottom left";
        rectangle(Field::VIEWPORT, "viewport", help, viewport);
    }
    let help = "`glScissor`: x, y, width and height of the only pixels that may change, from the bottom left";
    rectangle(Field::SCISSOR, "scissor", help, scissor);
}

pub fn rare(ui: &mut Ui, extras: &mut Extras, form: &Form<'_>, state: &mut State) {
    let usual = State::default();
    let field = form.field(
        Field::COLOR_MASK,
        "colour mask",
        "`glColorMask`: which of red, green, blue and alpha are written",
    );
    extras.value(ui, &field, &mut state.color_mask, usual.color_mask, |ui, mask| {
        for (channel, is_written) in ["red", "green", "blue", "alpha"].into_iter().zip(mask) {
            field.part(&format!("write {channel}"), 18.0).check(ui, is_written);
            widgets::caption(ui, channel, 12.0 + 6.5 * channel.len() as f32, Align::Min);
        }
    });
    let help = "`glPolygonOffset`: factor and units. It pushes depth back, more on slopes, against z-fighting and shadow acne";
    let field = form.field(Field::POLYGON_OFFSET, "polygon offset", help);
    extras.option(
        ui,
        &field,
        &mut state.polygon_offset,
        || reals([1.0; 2]),
        |ui, offset| field.reals(ui, ["factor", "units"], offset),
    );
    let field = form.field(
        Field::DEPTH_RANGE,
        "depth range",
        "`glDepthRange`: the depths of the near and the far plane, from 0 to 1",
    );
    extras.value(ui, &field, &mut state.depth_range, usual.depth_range, |ui, range| {
        field.reals(ui, ["near", "far"], range)
    });
    let field = form.field(
        Field::CLIP_DISTANCES,
        "clip distances",
        "How many of `gl_ClipDistance` are enabled. Each cuts away where it is below 0",
    );
    extras.value(ui, &field, &mut state.clip_distances, 0, |ui, count| {
        _ = field.cell(42.0).unsigned(ui, count)
    });
    let field = form.field(
        Field::RASTERIZER_DISCARD,
        "discard",
        "`GL_RASTERIZER_DISCARD`: make no fragments, for a draw that only feeds back",
    );
    extras.flag(
        ui,
        &field.known_as("rasterizer discard"),
        &mut state.rasterizer_discard,
        "RASTERIZER_DISCARD",
    );
}
