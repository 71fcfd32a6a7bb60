//! What a draw goes into, and what is cleared or copied there first.

use egui::Ui;

use super::{CHOICE, Pane, textures};
use crate::{
    preset::{Blit, Clear, Draw, Field, Format, Preset, Real, Rgba, Target, TextureShape, limits},
    ui::{
        panel_context::PanelContext,
        widgets::{self, Cell, Extras, Form},
    },
};

const PICTURE: &str = "the picture";

pub fn target(ui: &mut Ui, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize) {
    let (preset, draw) = (cx.scene.preset(), &cx.scene.preset().draws[index]);
    let field = form.field(
        Field::TARGET,
        "draw into",
        "`glBindFramebuffer`: the picture, or a target that later draws can sample",
    );
    field.line(ui, |ui| {
        let mut chosen = draw.target.clone();
        field.cell(CHOICE).menu(ui, draw.target.as_deref().unwrap_or(PICTURE), |ui| {
            target_options(ui, preset, &mut chosen);
            ui.separator();
            for (label, stem, format) in
                [("New target", "scene", Format::Rgba8), ("New depth target", "depth", Format::Depth)]
            {
                if ui.button(label).clicked() {
                    chosen = Some(textures::add_target(cx, stem, Target { format, ..Target::default() }));
                    cx.view.requests.reveal(Pane::Textures);
                }
            }
        });
        let draft = &mut cx.draft.draws[index];
        if chosen != draw.target {
            // The picture shares a framebuffer with nothing, and no target is listed twice.
            draft.more_targets.retain(|name| chosen.as_ref().is_some_and(|first| first != name));
            (draft.target, draft.layer) = (chosen, None);
        }
        let shape = shape_of(preset, draw.target.as_deref());
        if shape != TextureShape::Flat || draw.layer.is_some() {
            let layer = form.field(
                Field::LAYER,
                "layer",
                "The face or the layer to draw into. `gl_Layer` leaves the choice to a geometry shader",
            );
            layer.label(ui, 48.0);
            layer_menu(ui, layer.cell(96.0), shape, Some("gl_Layer"), &mut draft.layer);
        }
    });
}

fn target_options(ui: &mut Ui, preset: &Preset, chosen: &mut Option<String>) {
    ui.selectable_value(chosen, None, PICTURE);
    for Target { name, .. } in &preset.targets {
        widgets::code_option(ui, chosen, Some(name.clone()), name);
    }
}

fn shape_of(preset: &Preset, target: Option<&str>) -> TextureShape {
    preset.canvas(target.and_then(|name| preset.target_index(name)), [1, 1]).shape
}

/// `unset` is what to call no layer, where that is a choice.
fn layer_menu(
    ui: &mut Ui,
    cell: Cell<'_>,
    shape: TextureShape,
    unset: Option<&str>,
    layer: &mut Option<u32>,
) {
    let label = |layer: Option<u32>| match layer {
        Some(face @ 0..6) if shape == TextureShape::Cube => {
            format!("{face}: {}", textures::FACES[face as usize])
        }
        Some(layer) => layer.to_string(),
        None => unset.unwrap_or_default().to_owned(),
    };
    cell.menu(ui, &label(*layer), |ui| {
        for choice in unset.map(|_| None).into_iter().chain((0..shape.layers()).map(Some)) {
            widgets::code_option(ui, layer, choice, &label(choice));
        }
    });
}

/// A line for each of the fragment shader's further outputs.
pub fn more_targets(
    ui: &mut Ui,
    extras: &mut Extras,
    cx: &mut PanelContext<'_>,
    form: &Form<'_>,
    index: usize,
) {
    let help = "`glDrawBuffers`: a further target, for the fragment shader's output at the next location";
    let (preset, list) = (cx.scene.preset(), form.at.field(Field::MORE_TARGETS));
    let draw = &preset.draws[index];
    let first =
        draw.target.as_ref().and_then(|name| preset.target_index(name)).map(|first| &preset.targets[first]);
    // It must match the first in all but its format.
    let add_target = |cx: &mut PanelContext<'_>| {
        let (size, shape, samples) =
            first.map(|first| (first.size, first.shape, first.samples)).unwrap_or_default();
        textures::add_target(cx, "output", Target { size, shape, samples, ..Target::default() })
    };
    let mut kept = Vec::new();
    for (nth, name) in draw.more_targets.iter().enumerate() {
        let (field, mut chosen) =
            (form.field_at(list.item(nth), &format!("output {}", nth + 1), help), name.clone());
        let choices = |ui: &mut Ui| {
            let is_free =
                |other: &&Target| other.name == *name || draw.targets().all(|used| used != Some(&other.name));
            for Target { name, .. } in preset.targets.iter().filter(is_free) {
                widgets::code_option(ui, &mut chosen, name.clone(), name);
            }
            ui.separator();
            if ui.button("New target").clicked() {
                chosen = add_target(cx);
            }
        };
        if !field.removable(ui, |ui| _ = field.line(ui, |ui| field.cell(CHOICE).menu(ui, name, choices))) {
            kept.push(chosen);
        }
    }
    if kept != draw.more_targets {
        cx.draft.draws[index].more_targets = kept;
    }
    let has_room = draw.more_targets.len() + 1 < limits::COLOR_OUTPUTS;
    if has_room && extras.offer(ui, &form.field(Field::MORE_TARGETS, "another target", help)) {
        if draw.target.is_none() {
            cx.draft.draws[index].target = Some(textures::add_target(cx, "scene", Target::default()));
        }
        let name = add_target(cx);
        cx.draft.draws[index].more_targets.push(name);
    }
}

/// A copy of the colour of the last target that the draw does not go into, or else of a new one.
pub fn new_copy(cx: &mut PanelContext<'_>, draw: &Draw) -> Blit {
    let is_other = |target: &&Target| {
        target.format != Format::Depth && draw.targets().all(|own| own != Some(&target.name))
    };
    let from = match (cx.draft.targets.iter().rfind(is_other), &draw.target) {
        (Some(target), _) => Some(target.name.clone()),
        (None, Some(_)) => None,
        (None, None) => Some(textures::add_target(cx, "scene", Target::default())),
    };
    Blit { from, ..Blit::default() }
}

pub fn clear_and_copy(
    ui: &mut Ui,
    extras: &mut Extras,
    cx: &mut PanelContext<'_>,
    form: &Form<'_>,
    index: usize,
) {
    clear(ui, extras, form, &mut cx.draft.draws[index].clear);
    let (preset, parts) = (cx.scene.preset(), form.within(Field::COPY).named("copy"));
    let help = "`glBlitFramebuffer`: first copy the whole of another target into this viewport";
    let (field, mut copy) = (form.field(Field::COPY, "copy from", help), cx.draft.draws[index].copy.clone());
    extras.option(
        ui,
        &field,
        &mut copy,
        || new_copy(cx, &preset.draws[index]),
        |ui, copy| {
            let (source, before) = (parts.field(Field::FROM, "from", help), copy.from.clone());
            let cell = source.cell(CHOICE).also_at(&field.at, form.marks);
            cell.menu(ui, before.as_deref().unwrap_or(PICTURE), |ui| {
                target_options(ui, preset, &mut copy.from)
            });
            let (shape, mut layer) =
                (shape_of(preset, copy.from.as_deref()), Some(copy.layer).filter(|_| copy.from == before));
            if shape != TextureShape::Flat || copy.layer > 0 {
                let field = parts.field(Field::LAYER, "layer", "The face or the layer to copy");
                field.label(ui, 48.0);
                layer_menu(ui, field.rest(), shape, None, &mut layer);
            }
            copy.layer = layer.unwrap_or(0);
        },
    );
    if let Some(Blit { color, depth, stencil, filter, .. }) = &mut copy {
        widgets::row(ui, |ui| {
            let field = parts.field(Field::FILTER, "filter", "How texels are mixed where the sizes differ");
            field.label(ui, super::CAPTION).cell(84.0).choice(ui, filter);
            for ((field, caption, help), is_copied) in PLANES.into_iter().zip([color, depth, stencil]) {
                parts.field(field, caption, help).label(ui, 46.0).cell(18.0).check(ui, is_copied);
            }
        });
    }
    cx.draft.draws[index].copy = copy;
}

const PLANES: [(Field, &str, &str); 3] = [
    (Field::COLOR, "colour", "`GL_COLOR_BUFFER_BIT`"),
    (Field::DEPTH, "depth", "`GL_DEPTH_BUFFER_BIT`"),
    (Field::STENCIL, "stencil", "`GL_STENCIL_BUFFER_BIT`"),
];

fn clear(ui: &mut Ui, extras: &mut Extras, form: &Form<'_>, clear: &mut Option<Clear>) {
    let field =
        form.field(Field::CLEAR, "clear", "`glClear`: first clear what this goes into, within its scissor");
    let parts = form.within(Field::CLEAR).named("cleared");
    let [color, depth, stencil] = PLANES.map(|(field, caption, help)| parts.field(field, caption, help));
    let (black, farthest) = (Rgba::default(), Real(1.0));
    extras.option(
        ui,
        &field,
        clear,
        || Clear { depth: Some(farthest), ..Clear::default() },
        |ui, clear| {
            let mut has_color = clear.color.is_some();
            color.label(ui, 52.0).cell(26.0).also_at(&field.at, form.marks).check(ui, &mut has_color);
            clear.color = has_color.then(|| clear.color.unwrap_or(black));
            depth.label(ui, 52.0).switch(ui, &mut clear.depth, farthest);
            stencil.label(ui, 52.0).switch(ui, &mut clear.stencil, 0);
        },
    );
    let Some(clear) = clear else { return };
    if let Some(value) = &mut clear.color {
        let field = parts.field(Field::COLOR, "colour", "`glClearColor`").known_as("colour to clear to");
        widgets::row(ui, |ui| field.label(ui, super::CAPTION).color(ui, &mut value.0));
    }
    if clear.depth.is_some() || clear.stencil.is_some() {
        widgets::row(ui, |ui| {
            if let Some(value) = &mut clear.depth {
                let cell = depth.label(ui, super::CAPTION).part("depth to clear to", 64.0);
                cell.help("`glClearDepth`, from 0 to 1").real(ui, &mut value.0);
            }
            if let Some(value) = &mut clear.stencil {
                let cell = stencil.label(ui, super::CAPTION).part("stencil to clear to", 64.0);
                cell.help("`glClearStencil`, from 0 to 255").unsigned(ui, value);
            }
        });
    }
}
