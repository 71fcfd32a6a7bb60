//! The preset's textures and targets: a thumbnail of each, and the settings of the chosen one.

mod image;
mod settings;
mod thumbnail;

use egui::{Align2, Frame, Id, Panel, Rect, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use thumbnail::Thumbnails;

use super::empty;
use crate::{
    preset::{Field, FieldPath, Image, Preset, Target, Texture},
    scene::Plan,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

#[derive(Default)]
pub struct State {
    /// The index of the chosen texture, counting on through the targets.
    chosen: usize,
    scrolled_to: Option<usize>,
    thumbnails: Thumbnails,
}

/// The built-in images: what a menu calls each, and what a new texture of it is named.
pub const BUILT_IN: [(&str, &str, Image); 4] = [
    ("UV grid", "grid", Image::UvGrid),
    ("Checker", "checker", Image::Checker),
    ("Noise", "noise", Image::Noise),
    ("Sky (cube map)", "sky", Image::Sky),
];

/// In OpenGL's order.
pub const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

pub const MIN_FILTER_HELP: &str =
    "`GL_TEXTURE_MIN_FILTER`: how it is read where several texels fall on one pixel";
pub const MAG_FILTER_HELP: &str =
    "`GL_TEXTURE_MAG_FILTER`: how it is read where one texel covers several pixels";
pub const WRAP_HELP: &str = "`GL_TEXTURE_WRAP`: what is read where this coordinate lies outside 0 to 1";

const NAME_HEIGHT: f32 = 20.0;

/// Until there is something to sample, or to sample with, the pane keeps out of the way.
pub fn is_needed(preset: &Preset, plan: &Plan) -> bool {
    let mut uniforms = plan
        .draws
        .iter()
        .filter_map(|draw| draw.program.interface())
        .flat_map(|interface| &interface.uniforms);
    !preset.textures.is_empty()
        || !preset.targets.is_empty()
        || uniforms.any(|uniform| uniform.sampler.is_some())
}

/// Gives the new texture's name.
pub fn add_texture(cx: &mut PanelContext<'_>, stem: &str, texture: Texture) -> String {
    let name = cx.draft.free_texture_name(stem);
    cx.view.panes.textures.chosen = cx.draft.textures.len();
    cx.draft.textures.push(Texture { name: name.clone(), ..texture });
    name
}

pub fn add_target(cx: &mut PanelContext<'_>, stem: &str, target: Target) -> String {
    let name = cx.draft.free_texture_name(stem);
    cx.view.panes.textures.chosen = cx.draft.textures.len() + cx.draft.targets.len();
    cx.draft.targets.push(Target { name: name.clone(), ..target });
    name
}

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tools(ui, |ui| {
        let add = widgets::tool(ui, "Add ▾", false);
        widgets::menu(widgets::name(&add, "Add a texture or a target"), 180.0, |ui| {
            for (label, stem, image) in BUILT_IN {
                if ui.button(label).clicked() {
                    add_texture(cx, stem, Texture { image, ..Texture::default() });
                }
            }
            if ui.button("Image file").on_hover_text("Or drop an image on the window").clicked() {
                let image = Image::File(String::new());
                add_texture(cx, "image", Texture { image, flip: true, ..Texture::default() });
                cx.view.go_to(FieldPath::texture(cx.view.panes.textures.chosen).field(Field::IMAGE), None);
            }
            ui.separator();
            if ui.button("Target to draw into").clicked() {
                add_target(cx, "scene", Target::default());
            }
        });
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let preset = cx.scene.preset();
    let count = preset.textures.len() + preset.targets.len();
    if count == 0 {
        return empty(ui, "No textures yet. Add a built-in one above, or drop an image on the window.");
    }
    if let Some(place) = cx.marks.destination {
        let target = place.at.index_in(Field::TARGETS).map(|index| preset.textures.len() + index);
        cx.view.panes.textures.chosen =
            place.at.index_in(Field::TEXTURES).or(target).unwrap_or(cx.view.panes.textures.chosen);
    }
    // The draft may have one more already, which is then chosen from the next frame on.
    let chosen = cx.view.panes.textures.chosen.min(count - 1);
    Panel::right("settings")
        .frame(Frame::NONE)
        .resizable(false)
        .exact_size((ui.available_width() * 0.7).min(470.0))
        .show(ui, |ui| {
            widgets::padded_scroll(ui, 420.0, |ui| match chosen.checked_sub(preset.textures.len()) {
                None => settings::texture(ui, cx, chosen),
                Some(target) => settings::target(ui, cx, target),
            });
        });
    let fitting = (ui.available_width() - 2.0 * theme::PADDING) / count as f32 - ui.spacing().item_spacing.x;
    let side = (ui.available_height() - NAME_HEIGHT - 2.0 * theme::PADDING)
        .min(fitting.max(72.0))
        .clamp(32.0, 128.0)
        .floor();
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(theme::PADDING).show(ui, |ui| {
            ui.horizontal(|ui| (0..count).for_each(|index| card(ui, cx, index, side, index == chosen)));
        });
    });
    cx.view.panes.textures.thumbnails.keep(count);
}

/// `index` counts the textures, and then the targets.
fn card(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, side: f32, is_chosen: bool) {
    let (preset, palette) = (cx.scene.preset(), Palette::of(ui));
    let (name, at, kind) = match index.checked_sub(preset.textures.len()) {
        None => (&preset.textures[index].name, FieldPath::texture(index), "texture"),
        Some(target) => (&preset.targets[target].name, FieldPath::target(target), "target"),
    };
    let (_, rect) = ui.allocate_space(vec2(side, side + NAME_HEIGHT));
    let response = ui.interact(rect, Id::unique(("texture", index)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Tab, true, is_chosen, format!("{kind} {name}")));
    if response.clicked() {
        cx.view.panes.textures.chosen = index;
    }
    // Once when it becomes the chosen one, so that the others can still be scrolled to.
    if is_chosen && cx.view.panes.textures.scrolled_to.replace(index) != Some(index) {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let square = Rect::from_min_size(rect.min, vec2(side, side));
    ui.painter().rect_filled(square, theme::RADIUS, palette.hover);
    match thumbnail::of(ui, cx, index) {
        Some(image) => {
            let shape = image.size_vec2() / image.size_vec2().max_elem();
            egui::Image::new(&image)
                .paint_at(ui, Rect::from_center_size(square.center(), shape * (side - 6.0)));
        }
        None => widgets::hatch(ui, square, palette.panel),
    }
    if let Some(text) = thumbnail::note(cx, index) {
        let text = widgets::one_line(ui, &text, theme::small(), palette.text, side);
        let badge = Align2::RIGHT_BOTTOM.align_size_within_rect(text.size(), square.shrink(5.0));
        ui.painter().rect_filled(badge.expand(2.0), theme::RADIUS, palette.panel);
        ui.painter().galley(badge.min, text, palette.text);
    }
    let problem = cx.marks.problems().find(|problem| problem.at.starts_with(&at));
    let outline = problem
        .map(|problem| palette.severity(problem.severity))
        .or((is_chosen || response.has_focus()).then_some(palette.accent));
    if let Some(color) = outline {
        let stroke = (if is_chosen { 2.0 } else { 1.0 }, color);
        ui.painter().rect_stroke(square, theme::RADIUS, stroke, StrokeKind::Inside);
    }
    let color = if is_chosen { palette.strong } else { palette.weak };
    let label = widgets::one_line(ui, name, theme::mono(), color, side);
    ui.painter().galley(square.center_bottom() + vec2(-label.size().x / 2.0, 3.0), label, palette.text);
    response.on_hover_text(format!("The {kind} as a shader sees it, with (0, 0) at the bottom left"));
}
