//! Shaders that come without a preset, from another playground or from none.
//!
//! The user's text stays as it is. What its playground puts around it goes into a wrapper, and what
//! that playground feeds it becomes buffers, textures and uniform entries.

mod body;
mod code;
mod companion;
mod compute;
mod parts;
mod passes;
mod program;
mod samplers;
mod shadertoy;
mod three;
mod uniforms;
mod vertex_art;
mod wrapper;

use serde_json::Value;

use super::{Import, ImportError, Input, Kind};
use crate::{
    glsl::{Dialect, Storage, declarations, include, tokens},
    preset::{Model, Preset, Source, Stage},
    scene::conventions::Playground,
};
use body::Body;
use code::Code;
use parts::Shader;
use program::Program;
use samplers::Images;

/// Shows an image that comes with no shader.
const VIEWER: &str = "#version 300 es
precision highp float;
uniform sampler2D u_tex0;
uniform vec2 u_tex0Resolution;
uniform vec2 u_resolution;
out vec4 color;

void main() {
    vec2 fit = u_resolution / u_tex0Resolution;
    vec2 uv = (gl_FragCoord.xy - 0.5 * u_resolution) / (u_tex0Resolution * min(fit.x, fit.y)) + 0.5;
    color = uv == clamp(uv, 0.0, 1.0) ? texture(u_tex0, uv) : vec4(0.0, 0.0, 0.0, 1.0);
}
";

pub fn is_glsl(text: &str) -> bool {
    let has = |words: &[&str]| tokens(text).any(|token| words.contains(&token.text));
    let needs_main = ["vec4", "gl_Position", "gl_FragColor", "gl_FragCoord", "local_size_x"];
    text.contains("main") && (has(&["mainImage"]) || (has(&["main"]) && has(&needs_main)))
}

/// Whether a text is a playground's JSON, which holds GLSL in strings.
pub fn is_export(text: &str) -> bool {
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    // Behind a comment or a Markdown fence it is still JSON, whose reader then says what is wrong.
    let first = tokens(text).find(|token| token.is_code());
    first.is_some_and(|token| matches!(token.text, "{" | "[" | "`"))
        && (has("renderpass") || (has("settings") && has("shader")))
}

/// Adds the draws that show these shaders. Draws that the preset has already, such as a mesh's, give
/// them their geometry and make way.
pub fn import(inputs: &[Input], import: &mut Import) -> Result<(), ImportError> {
    let bodies = std::mem::take(&mut import.preset.draws).into_iter().map(Body::of_mesh).collect();
    add(inputs, bodies, import)
}

fn add(inputs: &[Input], bodies: Vec<Body>, import: &mut Import) -> Result<(), ImportError> {
    let of_kind = |kind| inputs.iter().filter(move |input| input.kind == kind);
    let mut images = Images::new(of_kind(Kind::Image).cloned().collect());
    let mut texts: Vec<Input> = of_kind(Kind::Shader).cloned().collect();
    if let ([], Some(image)) = (&texts[..], of_kind(Kind::Image).next()) {
        texts.push(Input { path: None, text: VIEWER.into(), ..image.clone() });
    }
    let dispatches: Vec<Input> = texts.extract_if(.., |input| compute::is_compute(input)).collect();
    for input in &dispatches {
        compute::import(input, texts.is_empty(), &mut images, import)?;
    }
    match texts.iter().find(|input| is_export(&input.text)) {
        None if texts.is_empty() && !dispatches.is_empty() => {}
        Some(export) if texts.len() > 1 => {
            return Err(export.error(None, "it holds whole shaders, so import it without the others"));
        }
        Some(export) => {
            let json: Value = serde_json::from_str(&export.text)
                .map_err(|error| export.error(error.line() as u32, error))?;
            match json["settings"].is_object() {
                true => vertex_art::import_export(export, &json, import)?,
                false => shadertoy::import_export(export, &json, &mut images, import)?,
            }
        }
        None => {
            let shaders = parts::shaders(&texts, import)?;
            match recognize(&shaders) {
                Some(Playground::Shadertoy) => shadertoy::import_files(shaders, &mut images, import)?,
                Some(Playground::VertexShaderArt) => vertex_art::import_file(&shaders[0], import),
                playground => Program::new(shaders, playground, import)?.add(bodies, &mut images, import),
            }
        }
    }
    if import.preset.draws.iter().all(|draw| draw.model == Model::default() && draw.indices.is_none()) {
        of_kind(Kind::Mesh)
            .for_each(|mesh| import.left_out(mesh, None, "this mesh, as the shader draws none"));
    }
    let unread = of_kind(Kind::Unknown).map(|input| (input.clone(), "this file, which is of no known kind"));
    for (input, what) in
        images.unused().map(|image| (image, "this image, which no sampler takes")).chain(unread)
    {
        import.left_out(&input, None, what);
    }
    Ok(())
}

fn recognize(shaders: &[Shader]) -> Option<Playground> {
    let any = |test: &dyn Fn(&Code) -> bool| shaders.iter().any(|shader| test(&shader.code));
    // A shader with a `#version` line stands alone, so what it does not declare is its own mistake.
    let is_given = |names: &[&str]| {
        any(&|code| code.version.is_none() && names.iter().any(|name| code.uses_undeclared(name)))
    };
    let is_lone = |stage| matches!(shaders, [only] if only.stage == stage);
    if any(&|code| code.mentions("mainImage") && !code.has_main)
        || (is_lone(Stage::Fragment) && is_given(&["iTime", "iGlobalTime", "iResolution"]))
    {
        return Some(Playground::Shadertoy);
    }
    if is_lone(Stage::Vertex)
        && is_given(&["vertexId", "vertexCount", "v_color"])
        && !shaders[0].code.has_inputs()
    {
        return Some(Playground::VertexShaderArt);
    }
    let has_bare_vertex =
        shaders.iter().any(|shader| shader.stage == Stage::Vertex && !shader.code.has_inputs());
    if is_given(&["projectionMatrix", "modelViewMatrix", "cameraPosition"])
        || (has_bare_vertex && is_given(&["position"]))
        || shaders.iter().any(three::has_chunks)
    {
        return Some(Playground::ThreeJs);
    }
    let declared = |playground: Playground| {
        playground.conventions().filter(|(_, name, _)| any(&|code| code.declares_global(name))).count()
    };
    let could_be_sandbox = is_lone(Stage::Fragment) && shaders[0].code.version.is_none();
    let candidates = [Playground::Bonzomatic, Playground::GeeXLab, Playground::GlslViewer];
    let candidates = could_be_sandbox.then_some(Playground::Sandbox).into_iter().chain(candidates);
    let likeliest = candidates
        .filter(|&playground| declared(playground) > 0)
        .max_by_key(|&playground| declared(playground));
    likeliest.or(any(&passes::has_any).then_some(Playground::GlslViewer))
}

/// For text that was pasted over the whole of a shader: the preset with that draw made fit for it, if
/// it is from another playground and cannot run where it is.
pub fn adopt(preset: &Preset, index: usize, stage: Stage, input: &Input) -> Option<Import> {
    let old = preset.draws.get(index)?;
    let mut import = Import::continuing(preset.clone());
    if !is_export(&input.text) {
        let shaders =
            parts::shaders(std::slice::from_ref(input), &mut Import::continuing(Preset::default())).ok()?;
        let ([shader], playground) = (&shaders[..], recognize(&shaders)?) else { return None };
        let is_needed = match playground {
            // A wrapper of the same kind does for new code, but for its channels. One of several passes keeps those.
            Playground::Shadertoy | Playground::VertexShaderArt => {
                let has_channels = (0..4).any(|nth| shader.code.mentions(&format!("iChannel{nth}")));
                let is_its_own =
                    old.wrappers.of(stage).is_some_and(|name| name.starts_with(playground.name()));
                !is_its_own || (has_channels && preset.draws.len() == 1)
            }
            Playground::ThreeJs => old.wrappers.of(stage).is_none(),
            _ => shader.stage == Stage::Fragment && !fits(preset, index, stage, shader),
        };
        is_needed.then_some(())?;
    }
    let later = import.preset.draws.split_off(index).split_off(1);
    add(std::slice::from_ref(input), Vec::new(), &mut import).ok()?;
    let new = import.preset.draws.last_mut()?;
    new.target.clone_from(&old.target);
    if !is_export(&input.text) {
        // What the user chose stays on its channel; a stand-in is guessed afresh.
        let is_chosen = |name| {
            preset.texture_index(name).is_none_or(|index| !preset.textures[index].image.files().is_empty())
        };
        for (name, source) in
            old.uniforms.iter().filter(|(_, source)| source.texture_name().is_some_and(is_chosen))
        {
            new.uniforms.entry(name.clone()).and_modify(|entry| entry.clone_from(source));
        }
        // A shader that is a file stays that file.
        let is_pasted = new.source(stage) == Some(&Source::Text(input.text.clone()));
        if let Some(file @ Source::File(_)) =
            old.source(stage).filter(|_| is_pasted && preset.draws.len() == 1)
        {
            new.set_source(stage, file.clone());
            import.preset.set_glsl(index, stage, input.text.clone());
        }
    }
    import.preset.draws.extend(later);
    Some(import)
}

/// Whether a fragment shader links with the draw's vertex shader, as far as the text says.
fn fits(preset: &Preset, index: usize, stage: Stage, fragment: &Shader) -> bool {
    let Ok(vertex) = include::expand_stage(preset, &preset.draws[index], Stage::Vertex) else { return false };
    let outputs = declarations(&vertex, Stage::Vertex);
    let is_fed = fragment
        .code
        .globals(Storage::In)
        .all(|input| outputs.iter().any(|output| output.name == input.name));
    let is_same_dialect = Dialect::of(&vertex) == Some(fragment.code.version.unwrap_or(Dialect::WEBGL_1));
    stage == Stage::Fragment && is_fed && is_same_dialect && !passes::has_any(&fragment.code)
}
