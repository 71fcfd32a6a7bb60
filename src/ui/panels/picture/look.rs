//! The menu that chooses what to look at: the picture or a target, and which of its numbers.

use egui::{Align, PointerButton, Popup, PopupCloseBehavior, ScrollArea, Ui};

use crate::{
    preset::{Format, TextureShape},
    scene::{Canvas, Look, Plane},
    ui::{
        keyboard,
        panel_context::PanelContext,
        panels::textures::FACES,
        widgets::{self, Cell},
    },
};

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];
const PLANES: [(Plane, &str); 4] = [
    (Plane::Color, "colour"),
    (Plane::Depth, "depth"),
    (Plane::LinearDepth, "linear depth"),
    (Plane::Stencil, "stencil"),
];

const CAPTION_WIDTH: f32 = 60.0;

/// Shows nothing where the picture's colours are all that there is.
pub fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (preset, viewport) = (cx.scene.preset(), &mut cx.view.viewport);
    let (target, look) = (viewport.target, viewport.look);
    let is_plain = target.is_none() && look == Look::default();
    let tests = preset.draws.iter().any(|draw| draw.state.depth.is_some() || draw.state.stencil.is_some());
    if is_plain && preset.targets.is_empty() && !tests {
        return;
    }
    let canvas = preset.canvas(target, [1, 1]);
    let has_depth = cx.plan.passes.iter().any(|pass| pass.target == target && pass.has_depth);
    let name = target.map_or("final", |index| &preset.targets[index].name);
    let tool = widgets::tool(ui, &format!("{} ▾", title(name, look, &canvas)), !is_plain)
        .on_hover_text("Look at a target, a depth or one channel in place of the picture");
    let popup =
        Popup::menu(widgets::name(&tool, "Look at")).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        widgets::menu_style(ui, 330.0);
        ui.set_max_width(330.0);
        let names =
            preset.targets.iter().enumerate().map(|(index, target)| (Some(index), target.name.as_str()));
        let targets = |ui: &mut Ui| {
            for (choice, name) in [(None, "the final picture")].into_iter().chain(names) {
                let item = ui.selectable_label(choice == target, name);
                if item.clicked() {
                    (viewport.target, viewport.look) = (choice, Look::default());
                    ui.close();
                }
                // The keyboard returns to the button.
                if item.clicked() && !item.clicked_by(PointerButton::Primary) {
                    tool.request_focus();
                }
            }
        };
        let list = ScrollArea::vertical().max_height(0.4 * ui.ctx().content_rect().height());
        list.show(ui, |ui| keyboard::keeping_in_sight(ui, targets));
        ui.separator();
        ui.spacing_mut().button_padding.x = 6.0;
        choice_of_layer(ui, &mut viewport.look.layer, canvas.shape);
        choice_of_numbers(ui, &mut viewport.look, canvas.format, has_depth);
        range(ui, &mut viewport.look.range);
    });
    // The pixel stays while only its numbers are looked at in another way.
    if (viewport.target, viewport.look.layer) != (target, look.layer) {
        cx.view.unpick();
    }
}

/// `shadows · layer 2 · linear depth`
fn title(name: &str, look: Look, canvas: &Canvas) -> String {
    let layer = match canvas.shape {
        TextureShape::Flat => None,
        TextureShape::Cube => FACES.get(look.layer as usize).map(|&face| face.to_owned()),
        _ => Some(format!("layer {}", look.layer)),
    };
    let plane = PLANES[1..].iter().find(|(plane, _)| *plane == look.plane).map(|(_, name)| *name);
    let channel = look.channel.map(|channel| CHANNELS[channel]);
    [Some(name), layer.as_deref(), plane, channel].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn choice_of_layer(ui: &mut Ui, layer: &mut u32, shape: TextureShape) {
    match shape {
        TextureShape::Flat => {}
        TextureShape::Cube => widgets::line(ui, "face", CAPTION_WIDTH, |ui| {
            (0..).zip(FACES).for_each(|(face, name)| widgets::code_option(ui, layer, face, name));
        }),
        TextureShape::Array(layers) | TextureShape::Volume(layers) => {
            widgets::line(ui, "layer", CAPTION_WIDTH, |ui| {
                Cell::new("layer to look at", 64.0).unsigned(ui, layer);
                widgets::caption(ui, &format!("of 0 to {}", layers.saturating_sub(1)), 90.0, Align::Min);
            })
        }
    }
}

fn choice_of_numbers(ui: &mut Ui, look: &mut Look, format: Format, has_depth: bool) {
    let has_color = format != Format::Depth;
    let shown = if look.plane == Plane::Color && !has_color { Plane::Depth } else { look.plane };
    let is_there = |(plane, _): &(Plane, &str)| if *plane == Plane::Color { has_color } else { has_depth };
    widgets::line(ui, "show", CAPTION_WIDTH, |ui| {
        for (plane, name) in PLANES.into_iter().filter(is_there) {
            if ui.selectable_label(plane == shown, name).clicked() {
                *look = Look { plane, layer: look.layer, ..Look::default() };
            }
        }
    });
    if shown == Plane::Color {
        widgets::line(ui, "channel", CAPTION_WIDTH, |ui| {
            ui.selectable_value(&mut look.channel, None, "all");
            for (channel, name) in CHANNELS.into_iter().enumerate().take(format.layout().0) {
                ui.selectable_value(&mut look.channel, Some(channel), name);
            }
        });
    }
}

fn range(ui: &mut Ui, range: &mut [f32; 2]) {
    widgets::row(ui, |ui| {
        for (end, (color, align)) in range.iter_mut().zip([("black", Align::Min), ("white", Align::Max)]) {
            widgets::caption(ui, &format!("{color} at"), CAPTION_WIDTH, align);
            // By way of its text, so that 0.1 is not shown with the error that it has as an `f32`.
            let mut number = end.to_string().parse().unwrap_or_default();
            Cell::new(&format!("value shown as {color}"), 64.0).real(ui, &mut number);
            *end = Some(number as f32).filter(|number| number.is_finite()).unwrap_or(*end);
        }
    });
}
