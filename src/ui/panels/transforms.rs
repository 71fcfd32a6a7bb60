//! The draw's model transform and the preset's camera, under the uniforms that they feed.

use egui::{Align, CollapsingHeader, Ui};

use crate::{
    preset::{Camera, Model, Real},
    scene::uniforms::Uses,
    ui::{
        desk::Desk,
        theme,
        widgets::{self, Cell},
    },
};

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, index: usize, uses: Uses) {
    CollapsingHeader::new("Model transform")
        .id_salt(("model", uses.model))
        .default_open(uses.model)
        .show_unindented(ui, |ui| {
            if !uses.model {
                widgets::hint(ui, "It takes effect through `uniform mat4 modelMatrix`.");
            }
            let Model { scale, rotate, spin, translate } = &mut desk.draft.draws[index].model;
            vector(ui, "scale", "Along X, Y and Z", scale);
            vector(ui, "rotate", "Degrees about X, then Y, then Z", rotate);
            vector(ui, "spin", "Degrees a second, added to rotate", spin);
            vector(ui, "translate", "Applied last", translate);
        });
    if uses.camera {
        CollapsingHeader::new("Camera").default_open(true).show_unindented(ui, |ui| {
            let Camera { eye, target, fov, near, far } = &mut desk.draft.camera;
            vector(ui, "eye", "Where the camera stands", eye);
            vector(ui, "target", "What it looks at", target);
            let lens = [("fov", fov), ("near", near), ("far", far)];
            cells(
                ui,
                "fov, near, far",
                "The vertical field of view in degrees, and the nearest and farthest that it sees",
                lens,
            );
        });
    }
}

fn vector(ui: &mut Ui, caption: &str, tip: &str, [x, y, z]: &mut [Real; 3]) {
    let names = ["x", "y", "z"].map(|axis| format!("{caption} {axis}"));
    cells(ui, caption, tip, [(&names[0], x), (&names[1], y), (&names[2], z)]);
}

fn cells(ui: &mut Ui, caption: &str, tip: &str, values: [(&str, &mut Real); 3]) {
    widgets::row(ui, |ui| {
        widgets::caption(ui, caption, (ui.available_width() * 0.3).min(160.0), Align::Min).on_hover_text(tip);
        let width = (ui.available_width() - 2.0 * theme::CELL_GAP) / 3.0;
        for (name, value) in values {
            Cell::new(name, width).real(ui, &mut value.0);
        }
    });
}
