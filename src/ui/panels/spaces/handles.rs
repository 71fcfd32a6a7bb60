//! The handles that move a model, a camera or a light about the world.

use egui::{Color32, CursorIcon, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::DVec3;

use super::{
    guides::{MAIN_CAMERA, camera_color},
    labels::Labels,
    lens::on_screen,
    shot::Shown,
};
use crate::{
    glsl::{ActiveUniform, Scalar, Type},
    preset::{Field, FieldPath, Space, reals},
    scene::{transform::vector, uniforms::Uses},
    ui::{
        keyboard,
        panel_context::PanelContext,
        panels::uniforms::{home_of, present_value, set_numbers},
        theme::Palette,
    },
};

/// A `vec3` is taken for a light's place or direction if its name has one of the first words, and none of the second.
const LIGHT_WORDS: [&[&str]; 2] = [
    &["light", "lamp", "sun"],
    &["col", "ambient", "diffuse", "specular", "intensity", "tint", "power", "atten"],
];

enum Handle<'a> {
    Model,
    /// An entry of `cameras`, or the main one.
    Camera(Option<&'a str>),
    Light(&'a ActiveUniform),
}

pub fn show(ui: &Ui, cx: &mut PanelContext<'_>, shown: &Shown, labels: &mut Labels) {
    let (draw, preset, palette) = (shown.surveyed.lead.draw, cx.scene.preset(), Palette::of(ui));
    cx.view.spaces.is_handle_held = false;
    if shown.lens.between.stop() != Some(Space::World) || draw >= cx.plan.draws.len() {
        return;
    }
    for handle in handles(cx, draw) {
        let (name, at, point, color) = match handle {
            Handle::Model => {
                let at = FieldPath::draw(draw).field(Field::MODEL).field(Field::TRANSLATE);
                (
                    preset.draw_label(draw),
                    Some(at),
                    vector(preset.draws[draw].model.translate),
                    palette.strong,
                )
            }
            Handle::Camera(None) => {
                let at = FieldPath::root(Field::CAMERA).field(Field::EYE);
                (MAIN_CAMERA.to_owned(), Some(at), vector(preset.camera.eye), camera_color(palette, None))
            }
            Handle::Camera(Some(name)) => {
                let at = FieldPath::root(Field::CAMERAS).key(name).field(Field::EYE);
                (
                    name.to_owned(),
                    Some(at),
                    vector(preset.cameras[name].eye),
                    camera_color(palette, Some(name)),
                )
            }
            Handle::Light(uniform) => {
                let point = DVec3::from_slice(&present_value(cx, draw, uniform));
                (uniform.name.clone(), home_of(cx, draw, uniform), point, palette.attribute(4))
            }
        };
        let place =
            shown.lens.point(|_| Some(point.extend(1.0))).and_then(|(clip, _)| on_screen(labels.room, clip));
        let Some((place, at)) = place.zip(at) else { continue };
        if matches!(handle, Handle::Light(_)) {
            ui.painter().circle(place, 5.0, color, (6.0, color.gamma_multiply(0.25)));
            labels.add(place, &name, color);
        }
        if cx.marks.guide.look(&at).is_inert() {
            continue;
        }
        let (response, moved) = drag(ui, shown, labels.room, (&name, &at), (point, place), color);
        cx.view.spaces.is_handle_held |= response.dragged();
        let Some(point) = moved.map(|moved| moved.to_array()) else { continue };
        match handle {
            Handle::Model => cx.draft.draws[draw].model.translate = reals(point),
            Handle::Camera(None) => cx.draft.camera.eye = reals(point),
            Handle::Camera(Some(name)) => {
                cx.draft.cameras.get_mut(name).into_iter().for_each(|it| it.eye = reals(point))
            }
            Handle::Light(uniform) => set_numbers(cx, draw, uniform, &point),
        }
    }
}

fn handles<'a>(cx: &PanelContext<'a>, draw: usize) -> Vec<Handle<'a>> {
    let is_light = |uniform: &&ActiveUniform| {
        let [says_so, says_otherwise] =
            LIGHT_WORDS.map(|words| words.iter().any(|word| uniform.name.to_lowercase().contains(word)));
        says_so && !says_otherwise && uniform.glsl_type == Type::vector(Scalar::Float, 3)
    };
    let model = Uses::of(cx.scene, cx.plan, [draw]).model.then_some(Handle::Model);
    let main = Uses::of(cx.scene, cx.plan, 0..cx.plan.draws.len()).camera.then_some(Handle::Camera(None));
    let cameras = cx.scene.preset().cameras.keys().map(|name| Handle::Camera(Some(name)));
    let lights = cx.plan.draws[draw].program.uniforms().iter().filter(is_light).map(Handle::Light);
    model.into_iter().chain(main).chain(cameras).chain(lights).collect()
}

/// A ring round a point. It moves in the plane of two axes that faces the viewer most, or with Shift over the ground.
/// Gives where it was moved to.
fn drag(
    ui: &Ui,
    shown: &Shown,
    room: egui::Rect,
    (name, at): (&str, &FieldPath),
    (point, place): (DVec3, egui::Pos2),
    color: Color32,
) -> (egui::Response, Option<DVec3>) {
    let facing = (shown.lens.orbit.rotation().inverse() * DVec3::Z).abs().max_position();
    let fixed = if ui.input(|input| input.modifiers.shift) { 1 } else { facing };
    let area = egui::Rect::from_center_size(place, Vec2::splat(20.0));
    let response =
        ui.interact(area, ui.scope_id().with(at), Sense::click_and_drag()).on_hover_cursor(CursorIcon::Move);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Handle of {name}")));
    let is_lit = response.hovered() || response.dragged();
    ui.painter().circle_stroke(place, 8.0, (3.5, Palette::of(ui).bar.gamma_multiply(0.6)));
    ui.painter().circle_stroke(place, 8.0, (if is_lit { 2.5 } else { 1.3 }, color));
    let axes = ["y and z", "x and z", "x and y"][fixed];
    let response =
        response.on_hover_text(format!("Drag to move {name} in {axes}. With Shift, over the ground"));

    let [right, down] = keyboard::arrows(&response).map(|presses| 12.0 * presses as f32);
    let pointer = match response.drag_delta() != Vec2::ZERO {
        true => response.interact_pointer_pos(),
        false => (right != 0.0 || down != 0.0).then(|| place + Vec2::new(right, down)),
    };
    let moved = pointer.and_then(|pointer| shown.lens.in_plane(room, pointer, point, DVec3::AXES[fixed]));
    let radius = shown.surveyed.framings[Space::World as usize].radius;
    let unit = 10f64.powf(-(radius / 12.0).log10().floor());
    let rounded = moved.filter(|moved| moved.distance(point) < 10.0 * radius).map(|moved| {
        let mut rounded = (moved * unit).round() / unit + 0.0;
        rounded[fixed] = point[fixed];
        rounded
    });
    (response, rounded)
}
