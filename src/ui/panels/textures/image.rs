//! Where a texture's texels come from: a built-in, files, or a buffer.

use egui::{RichText, Ui};

use super::{BUILT_IN, FACES, settings::CHOICE};
use crate::{
    preset::{Field, Image, Preset, Texture, limits},
    ui::widgets::{self, Cell, Form},
};

/// What a menu calls each kind that is read from files, and what that starts as.
fn of_files() -> [(&'static str, Image); 3] {
    [
        ("File", Image::File(String::new())),
        ("Six files (cube map)", Image::Cube(vec![String::new(); 6])),
        ("A file for each layer", Image::Layers(vec![String::new()])),
    ]
}

pub fn show(ui: &mut Ui, form: &Form<'_>, preset: &Preset, texture: &mut Texture) {
    let (field, Texture { image, levels, .. }) =
        (form.field(Field::IMAGE, "image", "Where the texels come from"), texture);
    field.line(ui, |ui| {
        // The path is what is wrong with a file, and what is to be typed next.
        let kind = match image {
            Image::File(_) => Cell::new("image", CHOICE).look(field.look()).help(field.help),
            _ => field.cell(CHOICE),
        };
        kind_menu(ui, kind, preset, image, levels);
        match image {
            Image::File(path) => path_cell(ui, Cell::filling("image file").at(&field.at, form.marks), path),
            Image::Buffer(_, width) => {
                let field = form.field(
                    Field::IMAGE,
                    "texels a row",
                    "The width. The height follows from the buffer's size",
                );
                field.label(ui, 84.0);
                Cell::new(&field.name, 54.0).look(field.look()).help(field.help).unsigned(ui, width);
            }
            Image::Layers(paths) if paths.len() < limits::LAYERS as usize => {
                let add = widgets::quiet_button(ui, "+ Layer");
                paths.extend(widgets::name(&add, "Add a layer").clicked().then(String::new));
            }
            _ => {}
        }
    });
    let file = |nth, caption: &str| {
        form.field_at(field.at.item(nth), caption, "An image's path, from the preset's folder")
    };
    match image {
        Image::Cube(paths) => {
            for (nth, (face, path)) in FACES.iter().zip(paths).enumerate() {
                let field = file(nth, face).known_as(&format!("face {face}"));
                field.line(ui, |ui| path_cell(ui, field.rest(), path));
            }
        }
        Image::Layers(paths) => {
            let mut removed = None;
            for (nth, path) in paths.iter_mut().enumerate() {
                let field = file(nth, &format!("layer {nth}"));
                if field.removable(ui, |ui| field.line(ui, |ui| path_cell(ui, field.rest(), path))) {
                    removed = Some(nth);
                }
            }
            if let Some(nth) = removed {
                paths.remove(nth);
            }
        }
        _ => {}
    }
    if matches!(image, Image::Buffer(..)) || *levels != 1 {
        let field =
            form.field(Field::LEVELS, "levels", "How many mip levels the buffer holds, one after another");
        field.line(ui, |ui| field.cell(54.0).unsigned(ui, levels));
    }
}

fn kind_menu(ui: &mut Ui, cell: Cell<'_>, preset: &Preset, image: &mut Image, levels: &mut u32) {
    let kinds = || BUILT_IN.map(|(label, _, image)| (label, image)).into_iter().chain(of_files());
    let before = image.clone();
    let is_chosen = |kind: &Image| std::mem::discriminant(&before) == std::mem::discriminant(kind);
    let label = match &before {
        Image::Buffer(name, _) => name,
        _ => kinds().find(|(_, kind)| is_chosen(kind)).map_or("Silence", |(label, _)| label),
    };
    cell.menu(ui, label, |ui| {
        for (label, kind) in kinds() {
            if ui.selectable_label(is_chosen(&kind), label).clicked() && !is_chosen(&kind) {
                (*image, *levels) = (kind, 1);
            }
        }
        for buffer in &preset.buffers {
            let is_chosen = matches!(&before, Image::Buffer(name, _) if *name == buffer.name);
            let choice = ui.selectable_label(is_chosen, RichText::new(&buffer.name).monospace());
            if choice.on_hover_text("This buffer's bytes, in the texture's format").clicked() {
                *image = Image::Buffer(buffer.name.clone(), 1);
            }
        }
    });
}

fn path_cell(ui: &mut Ui, cell: Cell<'_>, path: &mut String) {
    if let Some(new) = cell.path(ui, path) {
        *path = new;
    }
}
