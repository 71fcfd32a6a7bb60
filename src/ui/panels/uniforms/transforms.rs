//! The draw's model transform and the preset's cameras, under the uniforms that they feed.

use egui::Ui;

use super::{name_width, section};
use crate::{
    preset::{Camera, Field, FieldPath, Model, Real, Stage, free_name},
    scene::uniforms::Uses,
    ui::{
        panel_context::PanelContext,
        widgets::{self, Cell, Form},
    },
};

/// A copy of the main one, so that the picture stays as it is. Gives its name.
pub fn add_camera(cx: &mut PanelContext<'_>) -> String {
    let name = free_name("camera", |name| cx.draft.cameras.contains_key(name));
    cx.draft.cameras.insert(name.clone(), cx.draft.camera);
    cx.view.show(FieldPath::root(Field::CAMERAS).key(&name).field(Field::TARGET), None);
    name
}

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uses: Uses) {
    let (preset, width) = (cx.scene.preset(), name_width(ui));
    if uses.model || preset.draws[index].source(Stage::Vertex).is_some() {
        let form = Form::new(FieldPath::draw(index).field(Field::MODEL), cx.marks, width);
        let header = section("Model transform", &form.at, cx).id_salt(("model", uses.model));
        header.default_open(uses.model).show_unindented(ui, |ui| {
            if !uses.model {
                widgets::hint(ui, "It takes effect through `uniform mat4 modelMatrix`.");
            }
            model(ui, &form, &mut cx.draft.draws[index].model);
        });
    }
    if uses.camera {
        let form = Form::new(FieldPath::root(Field::CAMERA), cx.marks, width);
        let header = section("Camera", &form.at, cx).default_open(true);
        header.show_unindented(ui, |ui| camera(ui, &form, &mut cx.draft.camera));
    }
    for name in preset.cameras.keys() {
        named_camera(ui, cx, name, preset.draws[index].uses_camera(name));
    }
    if uses.camera || !preset.cameras.is_empty() {
        let add =
            widgets::quiet_button(ui, "+ Camera").on_hover_text("Another point of view, such as a light's");
        if widgets::name(&add, "Add a camera").clicked() {
            add_camera(cx);
        }
    }
}

fn named_camera(ui: &mut Ui, cx: &mut PanelContext<'_>, name: &str, is_used: bool) {
    let (cameras, map) = (&cx.scene.preset().cameras, FieldPath::root(Field::CAMERAS));
    let form = Form::new(map.key(name), cx.marks, name_width(ui)).named(name);
    let id = (widgets::entry_id(ui, &form.at), is_used);
    let header = section(&format!("Camera: {name}"), &form.at, cx).id_salt(id).default_open(is_used);
    header.show_unindented(ui, |ui| {
        let field = form.field_at(form.at.clone(), "name", "What draws and uniforms know it by");
        let (field, label) = (field.known_as(&format!("camera {name}")), format!("{name} name"));
        let mut new_name = None;
        let is_removed = field.removable(ui, |ui| {
            let cell = Cell::filling(&label).at(&form.at, form.marks);
            new_name = field
                .line(ui, |ui| widgets::key_cell(ui, cell, &map, name, |name| cameras.contains_key(name)));
        });
        if let Some(draft) = cx.draft.cameras.get_mut(name) {
            camera(ui, &form, draft);
        }
        match new_name {
            _ if is_removed => cx.draft.remove_camera(name),
            Some(new) => cx.draft.rename_camera(name, &new),
            None => {}
        }
    });
}

pub fn model(ui: &mut Ui, form: &Form<'_>, Model { scale, rotate, spin, translate }: &mut Model) {
    headings(ui, ["x", "y", "z"]);
    vector(ui, form, Field::SCALE, "Along X, Y and Z", scale);
    angles(ui, form, Field::ROTATE, "Degrees about X, then Y, then Z", rotate);
    angles(ui, form, Field::SPIN, "Degrees a second, added to rotate", spin);
    vector(ui, form, Field::TRANSLATE, "Applied last", translate);
}

fn camera(ui: &mut Ui, form: &Form<'_>, camera: &mut Camera) {
    view(ui, form, camera);
    projection(ui, form, camera);
}

/// The fields that a camera's view matrix is made of.
pub fn view(ui: &mut Ui, form: &Form<'_>, Camera { eye, target, up, .. }: &mut Camera) {
    headings(ui, ["x", "y", "z"]);
    vector(ui, form, Field::EYE, "Where the camera stands", eye);
    vector(ui, form, Field::TARGET, "What it looks at", target);
    vector(ui, form, Field::UP, "The direction that is to point up in its picture", up);
}

/// Likewise for its projection matrix.
pub fn projection(ui: &mut Ui, form: &Form<'_>, camera: &mut Camera) {
    let Camera { eye, target, fov, near, far, orthographic, .. } = camera;
    let help =
        "In perspective, what is farther looks smaller. An orthographic camera sees a box, as the sun does";
    let projection = form.field(Field::ORTHOGRAPHIC, "projection", help);
    let label = |is_orthographic| if is_orthographic { "orthographic" } else { "perspective" };
    let mut is_orthographic = orthographic.is_some();
    projection.line(ui, |ui| {
        let cell = Cell::filling(&projection.name)
            .id(ui.scope_id().with(&projection.at))
            .look(projection.look())
            .help(help);
        cell.menu(ui, label(is_orthographic), |ui| {
            for choice in [false, true] {
                widgets::code_option(ui, &mut is_orthographic, choice, label(choice));
            }
        })
    });
    // What it looks at stays as large as it was.
    let distance = eye.iter().zip(&*target).map(|(a, b)| (a.0 - b.0).powi(2)).sum::<f64>().sqrt();
    let height = super::numbers::shortened(2.0 * distance * (fov.0.to_radians() / 2.0).tan());
    *orthographic = is_orthographic.then(|| orthographic.unwrap_or(Real(height)));

    let opening = match orthographic {
        Some(height) => {
            (form.field(Field::ORTHOGRAPHIC, "height", "The height of the box that it sees"), height)
        }
        None => (form.field(Field::FOV, "fov", "The vertical field of view, in degrees"), fov),
    };
    let near = (form.field(Field::NEAR, "near", "The distance of the nearest that it sees"), near);
    let far = (form.field(Field::FAR, "far", "The distance of the farthest that it sees"), far);
    headings(ui, [&opening.0.caption, "near", "far"]);
    widgets::line(ui, "", name_width(ui), |ui| {
        widgets::strip(ui, [egui_extras::Size::remainder(); 3], |mut row| {
            for (field, value) in [opening, near, far] {
                row.cell(|ui| _ = field.rest().real(ui, &mut value.0));
            }
        })
    });
}

fn vector(ui: &mut Ui, form: &Form<'_>, field: Field, help: &'static str, value: &mut [Real; 3]) {
    let field = form.field(field, field.name(), help);
    field.line(ui, |ui| field.reals(ui, ["x", "y", "z"], value));
}

fn angles(ui: &mut Ui, form: &Form<'_>, field: Field, help: &'static str, value: &mut [Real; 3]) {
    let field = form.field(field, field.name(), help);
    field.line(ui, |ui| {
        field.parts(ui, ["x", "y", "z"], value, |cell, ui, angle| cell.degrees(ui, &mut angle.0))
    });
}

fn headings(ui: &mut Ui, headings: [&str; 3]) {
    ui.add_space(-4.0);
    widgets::line(ui, "", name_width(ui), |ui| {
        widgets::strip(ui, [egui_extras::Size::remainder(); 3], |mut row| {
            for heading in headings {
                row.cell(|ui| _ = widgets::caption(ui, heading, ui.available_width(), egui::Align::Max));
            }
        })
    });
    ui.add_space(-5.0);
}
