//! The fields of one texture, or of one target.

use egui::{Align, Ui};

use super::{MAG_FILTER_HELP, MIN_FILTER_HELP, WRAP_HELP, image};
use crate::{
    preset::{
        Field, FieldPath, Format, Image, MagFilter, MinFilter, Target, Texture, TextureShape, Wrap, limits,
    },
    ui::{
        panel_context::PanelContext,
        panels::InputError,
        starter,
        widgets::{self, Form},
    },
};

const CAPTION: f32 = 76.0;
pub const CHOICE: f32 = 186.0;

const FORMAT_HELP: &str = "The internal format: how many numbers a texel has, and of what type";
const MIPMAPS_HELP: &str = "`glGenerateMipmap`: make smaller copies, for the `MIPMAP` filters";

pub fn texture(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (preset, form) = (cx.scene.preset(), Form::new(FieldPath::texture(index), cx.marks, CAPTION));
    let name = &preset.textures[index].name;
    if title(ui, cx, &form, name) {
        cx.draft.textures.remove(index);
        return cx.draft.forget_texture(name);
    }
    image::show(ui, &form, preset, &mut cx.draft.textures[index]);
    let Texture { image, format, shape, min_filter, mag_filter, wrap_s, wrap_t, mipmaps, flip, .. } =
        &mut cx.draft.textures[index];
    sampling(ui, &form, (min_filter, mag_filter), [wrap_s, wrap_t]);
    let field = form.field(Field::MIPMAPS, "mipmaps", MIPMAPS_HELP);
    field.line(ui, |ui| {
        field.cell(26.0).check(ui, mipmaps);
        let help =
            "Upload the last row first. A file starts with its top row, and v = 0 is the first row uploaded";
        form.field(Field::FLIP, "flip", help).label(ui, 44.0).cell(26.0).check(ui, flip);
    });
    let form = form.named("texture");
    let field = form.field(Field::FORMAT, "format", FORMAT_HELP);
    field.line(ui, |ui| field.cell(CHOICE).choice_or(ui, "the image's", format));
    match image {
        Image::Layers(paths) => {
            let count = paths.len() as u32;
            let is_volume = matches!(shape, TextureShape::Volume(_));
            let shapes = [TextureShape::Array(count), TextureShape::Volume(count)];
            let mut chosen = shapes[usize::from(is_volume)];
            let field = form.field(Field::SHAPE, "shape", SHAPE_HELP);
            field.line(ui, |ui| shape_menu(ui, field.cell(CHOICE), &shapes, &mut chosen));
            if chosen != shapes[usize::from(is_volume)] {
                *shape = chosen;
            }
        }
        _ if image.is_cube() && *shape == TextureShape::Flat => {}
        _ => shape_line(ui, &form, shape),
    }
}

pub fn target(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let (before, form) =
        (&cx.scene.preset().targets[index], Form::new(FieldPath::target(index), cx.marks, CAPTION));
    if title(ui, cx, &form, &before.name) {
        cx.draft.targets.remove(index);
        return cx.draft.forget_texture(&before.name);
    }
    let Target {
        format,
        shape,
        size,
        clear,
        clear_depth,
        keep,
        samples,
        min_filter,
        mag_filter,
        wrap_s,
        wrap_t,
        mipmaps,
        ..
    } = &mut cx.draft.targets[index];
    let own = form.clone().named("target");
    let field = own.field(Field::FORMAT, "format", FORMAT_HELP);
    field.line(ui, |ui| {
        field.cell(CHOICE).choice(ui, format);
        own.field(Field::SIZE, "size", "Width and height in texels").rest().left().size(
            ui,
            "picture's size",
            size,
        );
    });
    shape_line(ui, &own, shape);
    if shape.binding() != before.shape.binding() && !suits(*shape, *size) {
        *size = Some([starter::TARGET_SIDE; 2]);
    }
    sampling(ui, &form, (min_filter, mag_filter), [wrap_s, wrap_t]);
    let field = form.field(Field::MIPMAPS, "mipmaps", MIPMAPS_HELP);
    field.line(ui, |ui| {
        field.cell(26.0).check(ui, mipmaps);
        own.field(Field::SAMPLES, "samples", "Multisampling; 0 is off")
            .label(ui, 70.0)
            .cell(36.0)
            .unsigned(ui, samples);
    });
    let own = form.named("target's");
    if *format != Format::Depth {
        let field = own.field(Field::CLEAR, "clear colour", "`glClearColor`: what each frame starts with");
        field.line(ui, |ui| field.color(ui, &mut clear.0));
    }
    let field = own.field(
        Field::CLEAR_DEPTH,
        "clear depth",
        "`glClearDepth`: the depth that each frame starts with, from 0 to 1",
    );
    field.line(ui, |ui| {
        field.cell(64.0).real(ui, &mut clear_depth.0);
        let field = own.field(
            Field::KEEP,
            "keep",
            "Clear it only in the first frame, so that what is drawn piles up",
        );
        field.label(ui, 50.0).cell(26.0).check(ui, keep);
    });
}

/// Whether a target of that shape can have that size.
fn suits(shape: TextureShape, size: Option<[u32; 2]>) -> bool {
    match shape {
        TextureShape::Cube => size.is_some_and(|[width, height]| width == height),
        TextureShape::Volume(_) => size.is_some_and(|[width, height]| width.max(height) <= limits::LAYERS),
        TextureShape::Flat | TextureShape::Array(_) => true,
    }
}

/// The row with the name and the size. Says whether Delete was clicked.
fn title(ui: &mut Ui, cx: &mut PanelContext<'_>, form: &Form<'_>, name: &str) -> bool {
    let preset = cx.scene.preset();
    let parse = |new: &str| match new.trim() {
        "" => Err(InputError::NoName),
        new if new != name && preset.free_texture_name(new) != new => {
            Err(InputError::NameTaken("texture or target"))
        }
        new => Ok(new.to_owned()),
    };
    let field =
        form.field(Field::NAME, "name", "What draws and samplers know it by").known_as("texture name");
    field.line(ui, |ui| {
        if let Some(new) = field.cell(CHOICE).text(ui, name, parse) {
            cx.draft.rename_texture(name, &new);
        }
        let size = cx.scene.size_of(name, cx.view.viewport.size().unwrap_or_default());
        let size = size.map_or(String::new(), |[width, height]| format!("{width} × {height}"));
        widgets::caption(ui, &size, ui.available_width() - 64.0, Align::Min);
        widgets::name(&widgets::quiet_button(ui, "Delete"), &format!("Delete {name}")).clicked()
    })
}

const SHAPE_HELP: &str = "What it is bound to, and so which kind of sampler reads it. A single image is cut into the faces or layers, from its first row on";

fn shape_line(ui: &mut Ui, form: &Form<'_>, shape: &mut TextureShape) {
    let layers = match *shape {
        TextureShape::Array(layers) | TextureShape::Volume(layers) => layers,
        TextureShape::Flat | TextureShape::Cube => 4,
    };
    let shapes =
        [TextureShape::Flat, TextureShape::Cube, TextureShape::Array(layers), TextureShape::Volume(layers)];
    let field = form.field(Field::SHAPE, "shape", SHAPE_HELP);
    field.line(ui, |ui| {
        shape_menu(ui, field.cell(CHOICE), &shapes, shape);
        if let TextureShape::Array(layers) | TextureShape::Volume(layers) = shape {
            let field = form.field(Field::SHAPE, "layers", "How many images it is");
            field.label(ui, 54.0).part(&field.name, 48.0).unsigned(ui, layers);
        }
    });
}

fn shape_menu(ui: &mut Ui, cell: widgets::Cell<'_>, shapes: &[TextureShape], shape: &mut TextureShape) {
    cell.menu(ui, shape.binding().0, |ui| {
        for &choice in shapes {
            widgets::code_option(ui, shape, choice, choice.binding().0);
        }
    });
}

fn sampling(
    ui: &mut Ui,
    form: &Form<'_>,
    (min, mag): (&mut MinFilter, &mut MagFilter),
    [s, t]: [&mut Wrap; 2],
) {
    widgets::line(ui, "min, mag", CAPTION, |ui| {
        form.field(Field::MIN_FILTER, "min filter", MIN_FILTER_HELP).cell(CHOICE).choice(ui, min);
        form.field(Field::MAG_FILTER, "mag filter", MAG_FILTER_HELP).rest().choice(ui, mag);
    });
    widgets::line(ui, "wrap s, t", CAPTION, |ui| {
        form.field(Field::WRAP_S, "wrap s", WRAP_HELP).cell(CHOICE).choice(ui, s);
        form.field(Field::WRAP_T, "wrap t", WRAP_HELP).rest().choice(ui, t);
    });
}
