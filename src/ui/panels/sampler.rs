//! The widget of a sampler: which texture or target it reads.

use egui::{Id, Ui};

use super::{Pane, textures};
use crate::{
    glsl::{ActiveUniform, SamplerKind},
    preset::{Field, FieldPath, Image, Uniform},
    scene::uniforms,
    ui::{
        command::Command,
        panel_context::PanelContext,
        widgets::{self, Cell},
    },
};

pub fn show(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    index: usize,
    uniform: &ActiveUniform,
    kind: SamplerKind,
) {
    let preset = cx.scene.preset();
    let entry = uniforms::entry(&preset.draws[index], uniform);
    let (key, current) =
        (entry.map_or(&uniform.name, |(key, ..)| key), entry.map(|(_, source, _)| source.clone()));
    let (is_flat, is_cube) = (kind == SamplerKind::FLAT, kind == SamplerKind::CUBE);
    let takes = |image: &Image| if image.is_cube() { is_cube } else { is_flat };
    let textures = preset.textures.iter().filter(|texture| takes(&texture.image));
    let of_targets = preset.targets.iter().flat_map(|target| {
        [Uniform::Texture, Uniform::Previous, Uniform::Depth].map(|source| source(target.name.clone()))
    });

    let suits =
        |source: &Uniform| is_flat || (kind == SamplerKind::SHADOW && matches!(source, Uniform::Depth(_)));
    let choices = textures
        .map(|texture| Uniform::Texture(texture.name.clone()))
        .chain(of_targets.chain([Uniform::Backbuffer]).filter(suits));

    let at = FieldPath::draw(index).field(Field::UNIFORMS).key(key);
    let (name, mut chosen) = (format!("{} source", uniform.name), current.clone());
    Cell::filling(&name).at(&at, cx.marks).id(Id::unique(&name)).menu(ui, &label(current.as_ref()), |ui| {
        for choice in [None].into_iter().chain(choices.map(Some)) {
            widgets::code_option(ui, &mut chosen, choice.clone(), &label(choice.as_ref()));
        }
        ui.separator();
        for (label, stem, image) in textures::BUILT_IN {
            if takes(&image) && ui.button(format!("New texture: {label}")).clicked() {
                chosen = Some(Uniform::Texture(textures::add_texture(cx, stem, image)));
                cx.view.requests.reveal(Pane::Textures);
            }
        }
        if is_flat && ui.button("New texture: image file…").clicked() {
            cx.view.requests.ask(Command::PickImages(Some((index, key.clone()))));
        }
    });
    let entries = &mut cx.draft.draws[index].uniforms;
    match chosen {
        _ if chosen == current => {}
        Some(source) => _ = entries.insert(key.clone(), source),
        None => _ = entries.remove(key),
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
