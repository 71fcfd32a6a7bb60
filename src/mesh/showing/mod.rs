//! The buffers and draws that show a mesh: lit, in its own colours, and with shaders that do no more than that.

mod look;

use std::ops::Range;

use glam::DVec3;
pub use look::Look;

use super::{Mesh, NORMAL, POSITION, UV, Vertex, bounds};
use crate::preset::{
    Attribute, Buffer, Camera, Compare, Component, Data, Draw, Geometry, IndexType, Indices, Mode, Model,
    Preset, Real, Source, State, Uniform, free_name, reals,
};

const TEMPLATES: [(&str, &str); 2] =
    [("lit.vert", include_str!("lit.vert")), ("lit.frag", include_str!("lit.frag"))];

/// A run of a mesh's indices that one draw takes.
#[derive(Default)]
pub struct Part {
    pub indices: Range<usize>,
    /// What tells its draw from the others.
    pub name: Option<String>,
    pub look: Look,
}

impl Part {
    /// With no maps.
    pub fn whole(mesh: &Mesh) -> Self {
        Self { indices: 0..mesh.indices.len(), ..Self::default() }
    }
}

/// Adds a draw for each part, and gives their places among the draws.
pub fn add(
    preset: &mut Preset,
    name: &str,
    geometry: &Geometry,
    mesh: &Mesh,
    parts: &[Part],
) -> Range<usize> {
    let mut buffer = |stem: &str, component, data: fn(Geometry) -> Data| {
        let is_taken = preset.buffer_index(stem).is_some();
        let name =
            if is_taken { preset.free_buffer_name(&format!("{name}_{stem}")) } else { stem.to_owned() };
        preset.buffers.push(Buffer {
            name: name.clone(),
            types: vec![component],
            data: data(geometry.clone()),
        });
        name
    };
    let vertices = buffer("vertices", Component::F32, Data::Vertices);
    let indices = (mesh.mode != Mode::Points).then(|| buffer("indices", Component::U32, Data::Indices));
    // White is what a textured mesh has in place of colours.
    let has_colors = mesh.colors.iter().any(|color| color[..3] != [255; 3]);
    let colors = has_colors.then(|| buffer("colors", Component::U8, Data::Colors));
    let is_bumpy = parts.iter().any(|part| part.look.normal.is_some());
    let tangents = is_bumpy.then(|| buffer("tangents", Component::F32, Data::Tangents));
    let is_lit = mesh.has_normals || mesh.mode == Mode::Triangles;

    let first = preset.draws.len();
    for Part { indices: run, name: own_name, look } in parts {
        let [position, normal, uv] = columns(&vertices);
        let color = colors.clone().map(|buffer| Attribute {
            name: Some("a_color".to_owned()),
            buffer,
            size: 4,
            component: Component::U8,
            normalized: true,
            ..Attribute::default()
        });
        let tangent = look.normal.as_ref().and(tangents.clone()).map(tangent);
        let is_mapped = look.textures().next().is_some();
        let attributes = [Some(position), is_lit.then_some(normal), tangent, is_mapped.then_some(uv), color];
        let uniforms =
            is_lit.then_some(("normalMatrix", Uniform::NormalMatrix)).into_iter().chain(look.uniforms());
        let holds = |condition: &str| match condition {
            "lit" => is_lit,
            "smooth" => is_lit && look.normal.is_none(),
            "bumpy" => look.normal.is_some(),
            "mapped" => is_mapped,
            "textured" => look.texture.is_some(),
            "tinted" => look.tint.is_some(),
            "occluded" => look.occlusion.is_some(),
            "glowing" => look.glow.is_some(),
            "colored" => colors.is_some(),
            "white" => colors.is_none(),
            _ => mesh.mode == Mode::Points,
        };
        let [vertex, fragment] = TEMPLATES.map(|(file, template)| match (shader(template, holds), parts) {
            (source, [_]) => source,
            (source, _) => shared(preset, file, source),
        });
        let is_taken = |name: &str| preset.draws.iter().any(|draw| draw.name.as_deref() == Some(name));
        preset.draws.push(Draw {
            name: Some(free_name(own_name.as_deref().filter(|_| parts.len() > 1).unwrap_or(name), is_taken)),
            vertex,
            fragment,
            attributes: attributes.into_iter().flatten().collect(),
            indices: indices.clone().map(|buffer| Indices {
                buffer,
                index_type: IndexType::U32,
                offset: (run.start * size_of::<u32>()) as i64,
                ..Indices::default()
            }),
            mode: mesh.mode,
            count: Some(if indices.is_some() { run.len() } else { mesh.vertices.len() } as i64),
            uniforms: uniforms.map(|(name, source)| (name.to_owned(), source)).collect(),
            state: State { depth: Some(Compare::Less), ..State::default() },
            ..Draw::default()
        });
    }
    first..preset.draws.len()
}

/// The attributes that read positions, normals and UVs from a buffer of a mesh's vertices.
pub fn columns(buffer: &str) -> [Attribute; 3] {
    [("a_position", 3, POSITION), ("a_normal", 3, NORMAL), ("a_uv", 2, UV)].map(|(name, size, start)| {
        Attribute {
            name: Some(name.to_owned()),
            buffer: buffer.to_owned(),
            size,
            stride: size_of::<Vertex>() as i64,
            offset: (start * size_of::<f32>()) as i64,
            ..Attribute::default()
        }
    })
}

/// The attribute that reads a buffer of a mesh's tangents.
pub fn tangent(buffer: String) -> Attribute {
    Attribute { name: Some("a_tangent".to_owned()), buffer, size: 4, stride: 16, ..Attribute::default() }
}

/// So that one edit reaches every part that is drawn alike.
fn shared(preset: &mut Preset, file: &str, source: Source) -> Source {
    let known = preset.shaders.iter().find(|(_, other)| **other == source).map(|(name, _)| name.clone());
    Source::Shared(known.unwrap_or_else(|| preset.share_beside(file, source)))
}

/// A line that ends in `// if lit` is kept only if that holds.
fn shader(template: &str, holds: impl Fn(&str) -> bool) -> Source {
    let lines = template.lines().filter_map(|line| match line.split_once(" // if ") {
        Some((line, condition)) => holds(condition).then_some(line),
        None => Some(line),
    });
    Source::Text(lines.flat_map(|line| [line, "\n"]).collect::<String>().into())
}

/// A camera that sees all of a sphere of radius 1, from a little to the right and above.
pub fn camera() -> Camera {
    Camera { eye: reals([1.2, 0.9, 2.4]), ..Camera::default() }
}

/// For each mesh, the model that moves and scales all of them into that sphere together, so that one camera
/// suits a screw and a city.
pub fn fitting(meshes: &[&Mesh], has_z_up: bool) -> Vec<Model> {
    let corners = meshes
        .iter()
        .filter_map(|mesh| Some(bounds(mesh.places())?.map(|corner| corner.as_dvec3() + mesh.origin)));
    let whole = corners.reduce(|[low, high], [least, most]| [low.min(least), high.max(most)]);
    let centre = whole.map_or(DVec3::ZERO, |[low, high]| low.midpoint(high));
    let places = meshes.iter().flat_map(|mesh| mesh.places().map(|place| place.as_dvec3() + mesh.origin));
    let radius = places.map(|place| place.distance_squared(centre)).fold(0.0, f64::max).sqrt();
    let scale = if radius > 0.0 { format!("{:.2e}", radius.recip()).parse().unwrap_or(1.0) } else { 1.0 };
    let model = |mesh: &&Mesh| {
        let shift = mesh.origin - centre;
        let turned = if has_z_up { DVec3::new(shift.x, shift.z, -shift.y) } else { shift };
        Model {
            scale: [Real(scale); 3],
            rotate: reals([if has_z_up { -90.0 } else { 0.0 }, 0.0, 0.0]),
            translate: reals(((turned * scale * 1e3).round() / 1e3 + 0.0).to_array()),
            ..Model::default()
        }
    };
    meshes.iter().map(model).collect()
}
