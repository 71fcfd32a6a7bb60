//! Where a uniform's numbers come from: typed, shared, a built-in, or a camera.

use egui::{Align, Id, Ui};

use super::{add_camera, entry_key, entry_path, numbers};
use crate::{
    glsl::ActiveUniform,
    preset::{Real, Uniform, free_name},
    scene::uniforms::{self, BUILT_INS},
    ui::{
        panel_context::PanelContext,
        widgets::{self, Cell},
    },
};

/// The camera that a source names, if any, and the source itself.
fn split(source: Uniform) -> (Option<String>, Uniform) {
    match source {
        Uniform::Camera(name, source) => (Some(name), *source),
        other => (None, other),
    }
}

fn joined(camera: Option<String>, source: Uniform) -> Uniform {
    match camera {
        Some(name) if source.uses_camera() => Uniform::Camera(name, Box::new(source)),
        _ => source,
    }
}

fn label(source: Option<&Uniform>) -> String {
    match source {
        None => "Value".to_owned(),
        Some(Uniform::Shared(name)) => format!("Shared: {name}"),
        Some(other) => format!("{other:?}"),
    }
}

/// The choice between a typed value, which is `None`, and all else that suits the uniform's type.
pub fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform, value: &[f64]) {
    let preset = cx.scene.preset();
    let (camera, before) = uniforms::built_in(&preset.draws[index], uniform).map(split).unzip();
    let (name, mut chosen) = (format!("{} source", uniform.name), before.clone());
    let (mut camera, mut has_new_camera) = (camera.flatten(), false);
    let (text, help) = match &before {
        Some(Uniform::Shared(name)) => {
            ("Shared".to_owned(), format!("This is `{name}`, which changes in every draw that uses it"))
        }
        other => (label(other.as_ref()), "Where the value comes from".to_owned()),
    };
    let cell = Cell::filling(&name).at(&entry_path(cx, index, uniform), cx.marks).id(Id::unique(&name));
    cell.help(&help).menu(ui, &text, |ui| {
        let is_array = uniform.name.ends_with(']');
        let fits = |count: usize| count == value.len() || (is_array && count.is_multiple_of(value.len()));
        let shared = preset.values.iter().filter(|(_, numbers)| fits(numbers.len()));
        let textures = preset.textures.iter().map(|texture| texture.name.clone());
        let names = textures.chain(preset.targets.iter().map(|target| target.name.clone()));
        let others = shared
            .map(|(name, _)| Uniform::Shared(name.clone()))
            .chain(BUILT_INS)
            .chain(names.map(Uniform::SizeOf));
        for choice in
            [None].into_iter().chain(others.filter(|other| other.suits(uniform.glsl_type)).map(Some))
        {
            widgets::code_option(ui, &mut chosen, choice.clone(), &label(choice.as_ref()));
        }
        if before.as_ref().is_none_or(Uniform::uses_camera) {
            ui.separator();
        }
        if before.is_none() && ui.button("Share with other draws").clicked() {
            share(cx, index, uniform, value);
        }
        let of_camera = before.clone().filter(Uniform::uses_camera).or_else(|| {
            Some(Uniform::ViewProjection).filter(|source| before.is_none() && source.suits(uniform.glsl_type))
        });
        if of_camera.is_some() && ui.button("From a new camera").clicked() {
            (chosen, camera, has_new_camera) = (of_camera, Some(add_camera(cx)), true);
        }
    });
    let key = entry_key(cx, index, uniform);
    let draft = &mut cx.draft.draws[index];
    match chosen {
        _ if chosen == before && !has_new_camera => {}
        Some(source) => _ = draft.uniforms.insert(uniform.name.clone(), joined(camera, source)),
        // The whole entry is copied, since it may run on over an array.
        None if let Some(Uniform::Shared(name)) = &before
            && let Some(numbers) = preset.values.get(name) =>
        {
            draft.uniforms.insert(key.clone(), Uniform::Value(numbers.clone()));
        }
        // It keeps the value that it had, short enough to edit.
        None => uniforms::set_value(
            draft,
            uniform,
            &value.iter().copied().map(numbers::shortened).collect::<Vec<_>>(),
        ),
    }
}

/// Moves a uniform's entry into the preset's `values`.
fn share(cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform, value: &[f64]) {
    let key = entry_key(cx, index, uniform);
    let name = free_name(key.trim_end_matches("[0]"), |name| cx.draft.values.contains_key(name));
    let numbers = match cx.draft.draws[index].uniforms.insert(key.clone(), Uniform::Shared(name.clone())) {
        Some(Uniform::Value(numbers)) => numbers,
        _ => value.iter().copied().map(Real).collect(),
    };
    cx.draft.values.insert(name, numbers);
}

/// What a built-in gives, or whose it is where there is a choice of cameras.
pub fn given(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform, value: &[f64]) {
    let (preset, glsl_type) = (cx.scene.preset(), uniform.glsl_type);
    let has_choice = |(camera, source): &(Option<String>, Uniform)| {
        camera.is_some() || (source.uses_camera() && !preset.cameras.is_empty())
    };
    let response = match uniforms::built_in(&preset.draws[index], uniform).map(split).filter(has_choice) {
        None => widgets::caption(
            ui,
            &numbers::readout(value, glsl_type.columns),
            ui.available_width(),
            Align::Min,
        ),
        Some((before, source)) => {
            let (name, mut chosen) = (format!("{} camera", uniform.name), before.clone());
            let own = if preset.draws[index].camera.is_some() { "draw's" } else { "main" };
            let cell = Cell::filling(&name).look(cx.marks.guide.look(&entry_path(cx, index, uniform)));
            let response =
                cell.help("The camera that it comes from").menu(ui, before.as_deref().unwrap_or(own), |ui| {
                    ui.selectable_value(&mut chosen, None, format!("the {own} camera"));
                    for name in preset.cameras.keys() {
                        widgets::code_option(ui, &mut chosen, Some(name.clone()), name);
                    }
                });
            if chosen != before {
                cx.draft.draws[index].uniforms.insert(uniform.name.clone(), joined(chosen, source));
            }
            response
        }
    };
    response.on_hover_text(numbers::grid(value, glsl_type.rows));
}
