//! The widget of a sampler or an image: which texture or target it gets, and how it reads that.

use egui::{Id, Ui};

use super::{entry_key, entry_path, name_width, named_row};
use crate::{
    glsl::{self, Access, ActiveUniform, SamplerKind, Scalar},
    preset::{
        Choice, Field, FieldPath, Format, Image, MagFilter, MinFilter, Sampler, Target, Texture,
        TextureShape, Uniform, Wrap,
    },
    scene::uniforms,
    ui::{
        command::Command,
        panel_context::PanelContext,
        panels::{Pane, textures},
        starter,
        widgets::{self, Cell, Form},
    },
};

/// The layers of a new array or volume.
const LAYERS: u32 = 4;

pub fn show(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    index: usize,
    uniform: &ActiveUniform,
    kind: SamplerKind,
) {
    let (draw, name) = (&cx.scene.preset().draws[index], uniform.name.as_str());
    // One entry may serve a whole array of samplers.
    let key =
        [name, uniforms::root(name)].into_iter().find(|&key| draw.samplers.contains_key(key)).unwrap_or(name);
    let form = Form::new(FieldPath::draw(index).field(Field::SAMPLERS).key(key), cx.marks, name_width(ui))
        .named(name);
    let (fold, before) =
        (Id::unique((&form.at, "fold")), draw.samplers.get(key).copied().unwrap_or_default());
    let was_open = ui.data(|data| data.get_temp(fold)).unwrap_or(before != Sampler::default());
    let mut open = was_open || cx.marks.destination.is_some_and(|place| place.at.starts_with(&form.at));
    named_row(ui, name, &format!("uniform {kind} {name}"), |ui| {
        source_menu(ui, cx, index, uniform, kind, &form.at);
        if !kind.is_image() {
            ui.spacing_mut().button_padding.x = 4.0;
            let more = widgets::quiet_button(ui, if open { "▾" } else { "▸" })
                .on_hover_text("Filters and wrapping, for this sampler alone");
            open ^= widgets::name(&more, &format!("More of {name}")).clicked();
        }
    });
    let mut sampler = before;
    if open && !kind.is_image() {
        let feed = cx.plan.draws[index].samplers.iter().find(|feed| feed.name == name);
        let has_border = feed.is_some_and(|feed| feed.sampling.wrap.contains(&Wrap::ClampToBorder));
        settings(ui, &form, &mut sampler, kind, has_border);
    }
    if open != was_open || sampler != before {
        ui.data_mut(|data| data.insert_temp(fold, open));
    }
    let samplers = &mut cx.draft.draws[index].samplers;
    match sampler {
        _ if sampler == before => {}
        _ if sampler == Sampler::default() => _ = samplers.remove(key),
        _ => _ = samplers.insert(key.to_owned(), sampler),
    }
}

fn settings(ui: &mut Ui, form: &Form<'_>, sampler: &mut Sampler, kind: SamplerKind, has_border: bool) {
    fn line<T: Choice>(
        ui: &mut Ui,
        form: &Form<'_>,
        field: Field,
        help: &'static str,
        value: &mut Option<T>,
    ) {
        let unset = if field == Field::COMPARE { "usual (LEQUAL)" } else { "the texture's" };
        let field = form.field(field, &field.name().replace('_', " "), help);
        field.line(ui, |ui| field.cell(ui.available_width() - 20.0).choice_or(ui, unset, value));
    }
    line(ui, form, Field::MIN_FILTER, textures::MIN_FILTER_HELP, &mut sampler.min_filter);
    line(ui, form, Field::MAG_FILTER, textures::MAG_FILTER_HELP, &mut sampler.mag_filter);
    line(ui, form, Field::WRAP_S, textures::WRAP_HELP, &mut sampler.wrap_s);
    line(ui, form, Field::WRAP_T, textures::WRAP_HELP, &mut sampler.wrap_t);
    if matches!(kind.shape, Some(TextureShape::Volume(_) | TextureShape::Cube)) || sampler.wrap_r.is_some() {
        line(ui, form, Field::WRAP_R, textures::WRAP_HELP, &mut sampler.wrap_r);
    }
    if has_border || sampler.border.is_some() {
        let field = form.field(
            Field::BORDER,
            "border",
            "`GL_TEXTURE_BORDER_COLOR`: what `CLAMP_TO_BORDER` reads outside the texture",
        );
        let mut border = sampler.border.unwrap_or_default();
        field.line(ui, |ui| field.color(ui, &mut border));
        if border != sampler.border.unwrap_or_default() {
            sampler.border = Some(border).filter(|border| *border != <[_; 4]>::default());
        }
    }
    if kind.access == Access::Compare || sampler.compare.is_some() {
        let help =
            "`GL_TEXTURE_COMPARE_FUNC`: it reads 1 where the depth asked for compares so with the one stored";
        line(ui, form, Field::COMPARE, help, &mut sampler.compare);
    }
    ui.add_space(4.0);
}

/// It also shows what is wrong with the whole of the entry at `settings`.
fn source_menu(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    index: usize,
    uniform: &ActiveUniform,
    kind: SamplerKind,
    settings: &FieldPath,
) {
    let key = entry_key(cx, index, uniform);
    let before = cx.scene.preset().draws[index].uniforms.get(key).cloned();
    let (name, mut chosen) = (format!("{} source", uniform.name), before.clone());
    let cell = Cell::new(&name, ui.available_width() - 20.0).at(&entry_path(cx, index, uniform), cx.marks);
    cell.also_at(settings, cx.marks).id(Id::unique(&name)).menu(ui, &label(before.as_ref()), |ui| {
        let declared = image_format(cx, index, uniform);
        for choice in [None].into_iter().chain(fitting(cx, index, kind, declared).into_iter().map(Some)) {
            widgets::code_option(ui, &mut chosen, choice.clone(), &label(choice.as_ref()));
        }
        ui.separator();
        if let Some(new) = offer_new(ui, cx, uniforms::root(&uniform.name), kind, declared) {
            chosen = Some(Uniform::Texture(new));
            cx.view.requests.reveal(Pane::Textures);
        }
        if kind == SamplerKind::FLAT && ui.button("New texture: image file…").clicked() {
            cx.view.requests.ask(Command::PickImages(Some((index, key.clone()))));
        }
    });
    let entries = &mut cx.draft.draws[index].uniforms;
    match chosen {
        _ if chosen == before => {}
        Some(source) => _ = entries.insert(key.clone(), source),
        None => _ = entries.remove(key),
    }
}

/// The format in an image's `layout(…)`.
fn image_format(cx: &PanelContext<'_>, index: usize, uniform: &ActiveUniform) -> Option<Format> {
    let mut stages = cx.plan.draws[index].program.working.iter().flat_map(|build| &build.sources.stages);
    let (word, _) =
        stages.find_map(|(_, source)| glsl::blocks::image_layout(source, uniforms::root(&uniform.name)))?;
    Format::ALL.iter().copied().find(|format| format.image_layout().as_ref() == Some(&word))
}

/// What the uniform can be given. A draw cannot sample what it draws into, and only a target can be stored into.
fn fitting(cx: &PanelContext<'_>, index: usize, kind: SamplerKind, declared: Option<Format>) -> Vec<Uniform> {
    let (preset, is_stored) = (cx.scene.preset(), kind.access == Access::Store);
    let draw = &preset.draws[index];
    let textures =
        preset.textures.iter().filter(|_| !is_stored).map(|texture| Uniform::Texture(texture.name.clone()));
    let of_targets = preset.targets.iter().flat_map(|Target { name, format, .. }| {
        let is_free = draw.compute.is_some() || draw.targets().all(|own| own != Some(name));
        [
            is_free.then(|| Uniform::Texture(name.clone())),
            (!is_stored).then(|| Uniform::Previous(name.clone())),
            (is_free && *format != Format::Depth).then(|| Uniform::Depth(name.clone())),
        ]
    });
    let fits = |source: &Uniform| match cx.plan.sampler_for(cx.scene, source) {
        Some((plain, format)) => {
            plain.shape.is_some_and(|shape| kind.takes(shape, format))
                && declared.is_none_or(|declared| declared == format)
        }
        // A texture whose file is not there yet may turn out to fit.
        None => matches!(source, Uniform::Texture(_)),
    };
    textures
        .chain(of_targets.flatten())
        .chain((!is_stored).then_some(Uniform::Backbuffer))
        .filter(fits)
        .collect()
}

/// Offers textures and a target that are made to fit. Gives the name of the one that was added.
fn offer_new(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    stem: &str,
    kind: SamplerKind,
    declared: Option<Format>,
) -> Option<String> {
    let shape = match kind.shape? {
        TextureShape::Array(_) => TextureShape::Array(LAYERS),
        TextureShape::Volume(_) => TextureShape::Volume(LAYERS),
        other => other,
    };
    let format = declared.unwrap_or(match (kind.access, kind.scalar) {
        (Access::Compare, _) => Format::Depth,
        (_, Scalar::Int) => Format::Rgba32I,
        (_, Scalar::Uint) => Format::Rgba8UI,
        _ => Format::Rgba8,
    });
    let mut added = None;
    for (label, stem, image) in textures::BUILT_IN {
        let fits = matches!(kind.access, Access::Sample | Access::Load)
            && image.is_cube() == (shape == TextureShape::Cube);
        if fits && ui.button(format!("New texture: {label}")).clicked() {
            added = Some(textures::add_texture(cx, stem, new_texture(image, shape, format)));
        }
    }
    if ui.button("New target").clicked() {
        let needs_size = kind.is_image() || matches!(shape, TextureShape::Cube | TextureShape::Volume(_));
        let mut target = Target {
            format,
            shape,
            size: needs_size.then_some([starter::TARGET_SIDE; 2]),
            ..Target::default()
        };
        if format.is_integer() {
            (target.min_filter, target.mag_filter) = (MinFilter::Nearest, MagFilter::Nearest);
        }
        added = Some(textures::add_target(cx, stem, target));
    }
    added
}

fn new_texture(image: Image, shape: TextureShape, format: Format) -> Texture {
    let shape = if image.is_cube() { TextureShape::Flat } else { shape };
    let texture =
        Texture { image, shape, format: (format != Format::Rgba8).then_some(format), ..Texture::default() };
    match format.is_integer() {
        true => Texture {
            min_filter: MinFilter::Nearest,
            mag_filter: MagFilter::Nearest,
            mipmaps: false,
            ..texture
        },
        false => texture,
    }
}

fn label(source: Option<&Uniform>) -> String {
    match source {
        Some(Uniform::Texture(name)) => name.clone(),
        Some(Uniform::Previous(name)) => format!("{name}, the frame before"),
        Some(Uniform::Depth(name)) => format!("{name}, its depth"),
        Some(Uniform::Backbuffer) => "the picture before".to_owned(),
        _ => "no texture".to_owned(),
    }
}
