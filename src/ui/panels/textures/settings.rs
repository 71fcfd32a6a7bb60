//! The fields of one texture, or of one target.

use egui::{Align, RichText, Ui};

use super::BUILT_IN;
use crate::{
    preset::{Field, FieldPath, Image, MagFilter, MinFilter, Preset, Target, Texture, Wrap},
    ui::{
        panel_context::{Marks, PanelContext},
        panels::InputError,
        widgets::{self, Cell},
    },
};

const CAPTION: f32 = 68.0;
const CHOICE: f32 = 186.0;
const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

pub fn texture(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (preset, at, marks) = (cx.scene.preset(), FieldPath::texture(index), cx.marks);
    if title(ui, cx, &at, &preset.textures[index].name) {
        cx.draft.textures.remove(index);
        return;
    }
    let Texture { image, min_filter, mag_filter, wrap_s, wrap_t, mipmaps, flip, .. } =
        &mut cx.draft.textures[index];
    widgets::line(ui, "image", CAPTION, |ui| image_fields(ui, preset, image, &at.field(Field::IMAGE), marks));
    if let Image::Cube(paths) = image {
        for (face, path) in FACES.iter().zip(paths) {
            widgets::line(ui, face, CAPTION, |ui| {
                let look = marks.guide.look(&at.field(Field::IMAGE));
                path_field(ui, Cell::filling(&format!("face {face}")).look(look), path)
            });
        }
    }
    sampling(ui, &at, marks, (min_filter, mag_filter), [wrap_s, wrap_t]);
    widgets::line(ui, "mipmaps", CAPTION, |ui| {
        Cell::new("mipmaps", 26.0).at(&at.field(Field::MIPMAPS), marks).check(ui, mipmaps);
        widgets::caption(ui, "flip", 44.0, Align::Max).on_hover_text(
            "Upload the last row first. A file starts with its top row, and v = 0 is the first row uploaded",
        );
        Cell::new("flip", 26.0).at(&at.field(Field::FLIP), marks).check(ui, flip);
    });
}

pub fn target(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (at, marks) = (FieldPath::target(index), cx.marks);
    if title(ui, cx, &at, &cx.scene.preset().targets[index].name) {
        let gone = Some(cx.draft.targets.remove(index).name);
        let its_draws = cx.draft.draws.iter_mut().filter(|draw| draw.target == gone);
        return its_draws.for_each(|draw| draw.target = None);
    }
    let Target { format, size, clear, samples, min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } =
        &mut cx.draft.targets[index];
    let cell = |name, field, width| Cell::new(name, width).at(&at.field(field), marks);
    widgets::line(ui, "format", CAPTION, |ui| {
        cell("target format", Field::FORMAT, CHOICE).choice(ui, format);
        cell("target size", Field::SIZE, ui.available_width()).left().size(ui, "picture's size", size);
    });
    sampling(ui, &at, marks, (min_filter, mag_filter), [wrap_s, wrap_t]);
    widgets::line(ui, "mipmaps", CAPTION, |ui| {
        cell("mipmaps", Field::MIPMAPS, 26.0).check(ui, mipmaps);
        widgets::caption(ui, "samples", 70.0, Align::Max).on_hover_text("Multisampling; 0 is off");
        cell("target samples", Field::SAMPLES, 36.0).unsigned(ui, samples);
        widgets::caption(ui, "clear colour", 90.0, Align::Max);
        widgets::rgba(ui, "target's clear colour", clear, marks.guide.is_locked(&at.field(Field::CLEAR)));
    });
}

/// The row with the name and the size. Says whether Delete was clicked.
fn title(ui: &mut Ui, cx: &mut PanelContext<'_>, at: &FieldPath, name: &str) -> bool {
    let preset = cx.scene.preset();
    let parse = |new: &str| match new.trim() {
        "" => Err(InputError::NoTextureName),
        new if new != name && preset.free_texture_name(new) != new => {
            Err(InputError::NameTaken("texture or target"))
        }
        new => Ok(new.to_owned()),
    };
    widgets::line(ui, "name", CAPTION, |ui| {
        let cell = Cell::new("texture name", CHOICE).at(&at.field(Field::NAME), cx.marks);
        if let Some(new) = cell.text(ui, name, parse) {
            cx.draft.rename_texture(name, &new);
        }
        let size = cx.scene.size_of(name, cx.view.viewport.size().unwrap_or_default());
        let size = size.map_or(String::new(), |[width, height]| format!("{width} × {height}"));
        widgets::caption(ui, &size, ui.available_width() - 64.0, Align::Min);
        widgets::name(&widgets::quiet_button(ui, "Delete"), &format!("Delete {name}")).clicked()
    })
}

fn image_fields(ui: &mut Ui, preset: &Preset, image: &mut Image, at: &FieldPath, marks: Marks<'_>) {
    let label = match &*image {
        Image::File(_) => "File",
        Image::Cube(_) => "Six files (cube map)",
        Image::Buffer(name, _) => name,
        other => BUILT_IN.iter().find(|(.., image)| image == other).map_or("Silence", |(label, ..)| label),
    }
    .to_owned();
    let kind = Cell::new("image", CHOICE);
    let kind =
        if matches!(image, Image::File(_)) { kind.look(marks.guide.look(at)) } else { kind.at(at, marks) };
    kind.menu(ui, &label, |ui| {
        let files = [
            ("File", Image::File(String::new())),
            ("Six files (cube map)", Image::Cube(vec![String::new(); 6])),
        ];
        for (name, choice) in BUILT_IN.map(|(label, _, image)| (label, image)).into_iter().chain(files) {
            let is_chosen = std::mem::discriminant(image) == std::mem::discriminant(&choice);
            if ui.selectable_label(is_chosen, name).clicked() && !is_chosen {
                *image = choice;
            }
        }
        for buffer in &preset.buffers {
            let is_chosen = matches!(image, Image::Buffer(name, _) if *name == buffer.name);
            let choice = ui.selectable_label(is_chosen, RichText::new(&buffer.name).monospace());
            if choice.on_hover_text("This buffer's bytes as red, green, blue and alpha").clicked() {
                *image = Image::Buffer(buffer.name.clone(), 1);
            }
        }
    });
    match image {
        Image::File(path) => path_field(ui, Cell::filling("image file").at(at, marks), path),
        Image::Buffer(_, width) => {
            widgets::caption(ui, "texels a row", 84.0, Align::Max);
            Cell::new("texels a row", 54.0).look(marks.guide.look(at)).unsigned(ui, width);
        }
        _ => {}
    }
}

fn sampling(
    ui: &mut Ui,
    at: &FieldPath,
    marks: Marks<'_>,
    (min, mag): (&mut MinFilter, &mut MagFilter),
    [s, t]: [&mut Wrap; 2],
) {
    let cell = |name, field, width| Cell::new(name, width).at(&at.field(field), marks);

    widgets::line(ui, "min, mag", CAPTION, |ui| {
        cell("min filter", Field::MIN_FILTER, CHOICE).choice(ui, min);
        cell("mag filter", Field::MAG_FILTER, ui.available_width()).choice(ui, mag);
    });
    widgets::line(ui, "wrap s, t", CAPTION, |ui| {
        cell("wrap s", Field::WRAP_S, CHOICE).choice(ui, s);
        cell("wrap t", Field::WRAP_T, ui.available_width()).choice(ui, t);
    });
}

fn path_field(ui: &mut Ui, cell: Cell<'_>, path: &mut String) {
    if let Some(new) = cell.path(ui, path) {
        *path = new;
    }
}
