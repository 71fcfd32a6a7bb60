//! Asks the driver what a linked program takes.

use std::collections::HashMap;

use glow::HasContext;

use super::{Gl, blocks, enums};
use crate::{
    glsl::{self, Access, ActiveUniform, Input, Interface, Primitive, SamplerKind, Scalar, Sources, Type},
    preset::Stage,
    scene::uniforms,
};

/// The interface, and the location of each of its uniforms. Members of a block have none.
pub fn interface(
    gl: &Gl,
    program: glow::Program,
    sources: &Sources,
) -> (Interface, Vec<Option<glow::UniformLocation>>) {
    // Drivers list things in an order of their own; people expect the order that they wrote.
    let mut first_mention = HashMap::new();
    for (position, token) in sources.stages.iter().flat_map(|(_, text)| glsl::tokens(text)).enumerate() {
        first_mention.entry(token.text).or_insert(position);
    }
    let order = |name: &str| -> Vec<usize> {
        let place = |text: &str| text.parse().ok().or(first_mention.get(text).copied()).unwrap_or(0);
        glsl::tokens(name).map(|token| place(token.text)).collect()
    };
    let mut inputs = inputs(gl, program);
    inputs.sort_by_cached_key(|input| order(&input.name));
    let mut uniforms = uniforms(gl, program, sources);
    uniforms.sort_by_cached_key(|(uniform, _)| order(&uniform.name));
    let (uniforms, locations) = uniforms.into_iter().unzip();

    // SAFETY: see the module.
    let parameter = |name| unsafe { gl.get_program_parameter_i32(program, name) };
    let geometry_input =
        sources.get(Stage::Geometry).and_then(|_| enums::primitive(parameter(glow::GEOMETRY_INPUT_TYPE)));
    let tessellated =
        sources.get(Stage::TessEvaluation).map(|_| match parameter(glow::TESS_GEN_MODE) as u32 {
            _ if parameter(glow::TESS_GEN_POINT_MODE) != 0 => Primitive::Points,
            glow::ISOLINES => Primitive::Lines,
            _ => Primitive::Triangles,
        });
    let geometry_output =
        sources.get(Stage::Geometry).and_then(|_| enums::primitive(parameter(glow::GEOMETRY_OUTPUT_TYPE)));
    let group_size = sources
        .get(Stage::Compute)
        .and(gl.program_queries.as_ref())
        .map(|queries| queries.group_size(program));
    let blocks = blocks::reflect(gl, program, sources);
    (
        Interface { inputs, uniforms, blocks, group_size, geometry_output, tessellated, geometry_input },
        locations,
    )
}

fn inputs(gl: &Gl, program: glow::Program) -> Vec<Input> {
    // SAFETY: see the module.
    unsafe {
        let input = |index| {
            let active = gl.get_active_attribute(program, index)?;
            let glsl_type = enums::glsl_type(active.atype);
            Some(Input {
                // Built-ins such as `gl_VertexID` are listed too, but have no location.
                location: gl.get_attrib_location(program, &active.name)?,
                name: glsl::user_terms(active.name.trim_end_matches("[0]")),
                glsl_type,
                columns: glsl_type.columns as u32 * active.size.max(1) as u32,
            })
        };
        (0..gl.get_active_attributes(program)).filter_map(input).collect()
    }
}

fn uniforms(
    gl: &Gl,
    program: glow::Program,
    sources: &Sources,
) -> Vec<(ActiveUniform, Option<glow::UniformLocation>)> {
    let (mut found, mut texture_units, mut image_units) = (Vec::new(), 0.., 0..);
    // SAFETY: see the module.
    unsafe {
        for index in 0..gl.get_active_uniforms(program) {
            let Some(active) = gl.get_active_uniform(program, index) else { continue };
            let glsl_type = enums::glsl_type(active.utype);
            let sampler = (glsl_type.scalar == Scalar::Opaque).then(|| sampler_kind(&active, sources));
            let units = if sampler.is_some_and(SamplerKind::is_image) {
                &mut image_units
            } else {
                &mut texture_units
            };
            let names = match active.name.strip_suffix("[0]").or((active.size > 1).then_some(&active.name)) {
                Some(array) => (0..active.size).map(|index| format!("{array}[{index}]")).collect(),
                None => vec![active.name],
            };
            for (element, name) in names.iter().enumerate() {
                let location = gl.get_uniform_location(program, name);
                let member =
                    location.is_none().then(|| blocks::member(gl, program, index, element)).flatten();
                let initial = match (&location, &member) {
                    (None, None) => break,
                    _ if sampler.is_some() => units.by_ref().take(1).map(|unit: u32| unit.into()).collect(),
                    (Some(location), _) => initial_value(gl, program, location, glsl_type),
                    (None, Some(_)) => vec![0.0; glsl_type.components()],
                };
                let name = glsl::user_terms(name);
                found.push((ActiveUniform { name, glsl_type, initial, sampler, member }, location));
            }
        }
    }
    found
}

fn sampler_kind(active: &glow::ActiveUniform, sources: &Sources) -> SamplerKind {
    let (kind, name) = (enums::sampler_kind(active.utype), glsl::user_terms(uniforms::root(&active.name)));
    let is_written =
        || sources.stages.iter().any(|(_, text)| text.contains(&name) && glsl::blocks::writes(text, &name));
    if kind.is_image() && is_written() { SamplerKind { access: Access::Store, ..kind } } else { kind }
}

fn initial_value(
    gl: &Gl,
    program: glow::Program,
    location: &glow::UniformLocation,
    glsl_type: Type,
) -> Vec<f64> {
    let (mut floats, mut ints, mut uints) = ([0f32; 16], [0i32; 16], [0u32; 16]);
    // SAFETY: see the module. No type has more than 16 components.
    let value = unsafe {
        match glsl_type.scalar {
            Scalar::Float | Scalar::Double => {
                gl.get_uniform_f32(program, location, &mut floats);
                // Through its shortest text, so that 0.1 is shown and saved as 0.1.
                floats.map(|float| float.to_string().parse().unwrap_or_default())
            }
            Scalar::Int | Scalar::Bool | Scalar::Opaque => {
                gl.get_uniform_i32(program, location, &mut ints);
                ints.map(f64::from)
            }
            Scalar::Uint => {
                gl.get_uniform_u32(program, location, &mut uints);
                uints.map(f64::from)
            }
        }
    };
    value[..glsl_type.components()].to_vec()
}
