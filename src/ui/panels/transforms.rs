//! The draw's model transform and the preset's camera, under the uniforms that they feed.

use egui::{Align, CollapsingHeader, Ui};
use egui_extras::Size;

use crate::{
    preset::{Camera, Field, FieldPath, Model, Real},
    scene::uniforms::Uses,
    ui::{
        panel_context::{Marks, PanelContext},
        widgets::{self, Cell},
    },
};

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uses: Uses) {
    let (marks, model, camera) =
        (cx.marks, FieldPath::draw(index).field(Field::MODEL), FieldPath::default().field(Field::CAMERA));
    CollapsingHeader::new("Model transform")
        .id_salt(("model", uses.model))
        .default_open(uses.model)
        .show_unindented(ui, |ui| {
            if !uses.model {
                widgets::hint(ui, "It takes effect through `uniform mat4 modelMatrix`.");
            }
            let Model { scale, rotate, spin, translate } = &mut cx.draft.draws[index].model;
            vector(ui, marks, &model, Field::SCALE, "Along X, Y and Z", scale);
            vector(ui, marks, &model, Field::ROTATE, "Degrees about X, then Y, then Z", rotate);
            vector(ui, marks, &model, Field::SPIN, "Degrees a second, added to rotate", spin);
            vector(ui, marks, &model, Field::TRANSLATE, "Applied last", translate);
        });
    if uses.camera {
        CollapsingHeader::new("Camera").default_open(true).show_unindented(ui, |ui| {
            let Camera { eye, target, fov, near, far, .. } = &mut cx.draft.camera;
            vector(ui, marks, &camera, Field::EYE, "Where the camera stands", eye);
            vector(ui, marks, &camera, Field::TARGET, "What it looks at", target);
            let frustum = [(Field::FOV, fov), (Field::NEAR, near), (Field::FAR, far)]
                .map(|(name, value)| (name.name(), camera.field(name), value));
            let tip = "The vertical field of view in degrees, and the nearest and farthest that it sees";
            cells(ui, marks, "fov, near, far", tip, frustum);
        });
    }
}

fn vector(ui: &mut Ui, marks: Marks<'_>, owner: &FieldPath, field: Field, tip: &str, value: &mut [Real; 3]) {
    let [x, y, z] = value;
    let (names, at) = (["x", "y", "z"].map(|axis| format!("{field} {axis}")), || owner.field(field));
    cells(ui, marks, field.name(), tip, [(&names[0], at(), x), (&names[1], at(), y), (&names[2], at(), z)]);
}

fn cells(ui: &mut Ui, marks: Marks<'_>, caption: &str, tip: &str, values: [(&str, FieldPath, &mut Real); 3]) {
    let columns = [super::uniforms::name_column()].into_iter().chain([Size::remainder(); 3]);
    widgets::strip(ui, columns, |mut row| {
        row.cell(|ui| _ = widgets::caption(ui, caption, ui.available_width(), Align::Min).on_hover_text(tip));
        for (name, at, value) in values {
            let cell = Cell::filling(name).at(&at, marks).id(egui::Id::unique(name));
            row.cell(|ui| _ = cell.real(ui, &mut value.0));
        }
    });
}
