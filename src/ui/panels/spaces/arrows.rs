//! Vectors as arrows: choosing them, and where their ends are.

use egui::{Color32, RichText, ScrollArea, Ui};
use glam::{DVec3, DVec4};

use super::lens::Lens;
use crate::{
    preset::{Space, Stage},
    trace::spaces::{Route, Sample},
    ui::{panel_context::PanelContext, theme::Palette, widgets},
};

/// More at once cannot be told apart.
const MOST: usize = 7;

/// A longer vector is drawn as if it had this length.
const LONGEST: f64 = 1.5;

pub fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::menu_style(ui, 220.0);
    let view = &mut cx.view.spaces;
    let Some(followed) = view.followed.value().cloned().flatten() else { return };
    let [of_vertices, mut of_pixels] =
        [Stage::Vertex, Stage::Fragment].map(|stage| followed.route.vectors(stage));
    of_pixels.retain(|name| !of_vertices.contains(name));
    let pixel =
        if followed.pixel.is_some() { "At the picked pixel" } else { "At a pixel: click one in the picture" };
    ScrollArea::vertical().max_height(0.6 * ui.ctx().content_rect().height()).show(ui, |ui| {
        for (heading, names) in [("At each vertex", of_vertices), (pixel, of_pixels)] {
            widgets::hint(ui, if names.is_empty() { "" } else { heading });
            for name in names {
                let mut on = view.arrows.contains(&name);
                let checkbox = ui.checkbox(&mut on, RichText::new(&name).monospace());
                if widgets::name(&checkbox, &format!("Arrows of {name}")).changed() {
                    view.arrows.retain(|other| *other != name);
                    view.arrows.extend(on.then_some(name));
                }
            }
        }
        widgets::hint(ui, "Any `vec3` that `main` can name is listed.");
    });
}

/// Those of the names that a stage has, each with the space that it is in.
pub fn chosen(route: &Route, stage: Stage, names: &[String]) -> Vec<(String, Space)> {
    let known = if names.is_empty() { Vec::new() } else { route.vectors(stage) };
    let names = names.iter().filter(|name| known.contains(name)).take(MOST);
    names.map(|name| (name.clone(), route.space_of(stage, name))).collect()
}

/// The colour of each name: an attribute's own, and for the others those that no attribute has, while they last.
pub fn colors(ui: &Ui, cx: &PanelContext<'_>, draw: usize) -> Vec<(String, Color32)> {
    let inputs = &cx.plan.draws[draw].inputs;
    let row = |name: &String| inputs.iter().position(|input| input.as_ref() == Some(name));
    let mut spare = inputs.len()..;
    let colored = |name: &String| {
        (name.clone(), Palette::of(ui).attribute(row(name).or_else(|| spare.next()).unwrap_or_default()))
    };
    cx.view.spaces.all_arrows.iter().map(colored).collect()
}

pub fn color_of(colors: &[(String, Color32)], name: &str) -> Color32 {
    colors.iter().find(|(other, _)| other == name).map_or(Color32::GRAY, |(_, color)| *color)
}

/// The foot and the tip in the lens's clip space. An arrow is true in the space that its vector is in, and goes into the
/// others as the surface does. `unit` is how long a vector of length 1 is drawn.
pub fn ends(
    lens: &Lens,
    (route, sample): (&Route, &Sample),
    (vector, home): (DVec3, Space),
    unit: f64,
) -> Option<[DVec4; 2]> {
    let arrow = (vector.clamp_length_max(LONGEST) * unit).extend(0.0);
    let tip = |space| Some(route.point(sample, space)? + route.carry(sample, home, space) * arrow);
    Some([lens.point(|space| route.point(sample, space))?.0, lens.point(tip)?.0])
}
