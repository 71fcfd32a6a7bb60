//! The draw's model transform and the preset's camera, under the uniforms that they feed.

use egui::{Align, CollapsingHeader, Ui};

use crate::{
    preset::{Camera, FieldPath, Model, Real},
    scene::uniforms::Uses,
    ui::{
        desk::{Desk, Marks},
        theme,
        widgets::{self, Cell},
    },
};

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, index: usize, uses: Uses) {
    let (marks, model, camera) =
        (desk.marks, FieldPath::draw(index).field("model"), FieldPath::default().field("camera"));
    CollapsingHeader::new("Model transform")
        .id_salt(("model", uses.model))
        .default_open(uses.model)
        .show_unindented(ui, |ui| {
            if !uses.model {
                widgets::hint(ui, "It takes effect through `uniform mat4 modelMatrix`.");
            }
            let Model { scale, rotate, spin, translate } = &mut desk.draft.draws[index].model;
            vector(ui, marks, &model, "scale", "Along X, Y and Z", scale);
            vector(ui, marks, &model, "rotate", "Degrees about X, then Y, then Z", rotate);
            vector(ui, marks, &model, "spin", "Degrees a second, added to rotate", spin);
            vector(ui, marks, &model, "translate", "Applied last", translate);
        });
    if uses.camera {
        CollapsingHeader::new("Camera").default_open(true).show_unindented(ui, |ui| {
            let Camera { eye, target, fov, near, far } = &mut desk.draft.camera;
            vector(ui, marks, &camera, "eye", "Where the camera stands", eye);
            vector(ui, marks, &camera, "target", "What it looks at", target);
            let lens = [("fov", fov), ("near", near), ("far", far)]
                .map(|(name, value)| (name, camera.field(name), value));
            cells(
                ui,
                marks,
                "fov, near, far",
                "The vertical field of view in degrees, and the nearest and farthest that it sees",
                lens,
            );
        });
    }
}

fn vector(
    ui: &mut Ui,
    marks: Marks<'_>,
    owner: &FieldPath,
    field: &'static str,
    tip: &str,
    [x, y, z]: &mut [Real; 3],
) {
    let (names, at) = (["x", "y", "z"].map(|axis| format!("{field} {axis}")), || owner.field(field));
    cells(ui, marks, field, tip, [(&names[0], at(), x), (&names[1], at(), y), (&names[2], at(), z)]);
}

fn cells(ui: &mut Ui, marks: Marks<'_>, caption: &str, tip: &str, values: [(&str, FieldPath, &mut Real); 3]) {
    widgets::row(ui, |ui| {
        widgets::caption(ui, caption, (ui.available_width() * 0.3).min(160.0), Align::Min).on_hover_text(tip);
        let width = (ui.available_width() - 2.0 * theme::CELL_GAP) / 3.0;
        for (name, at, value) in values {
            Cell::new(name, width).at(&at, marks).id(egui::Id::unique(name)).real(ui, &mut value.0);
        }
    });
}
