//! Asks the driver what a linked program takes.

use std::collections::HashMap;

use glow::HasContext;

use super::{Gl, enums};
use crate::{
    glsl::{self, ActiveUniform, Input, Interface, Scalar, Sources, Type},
    preset::Stage,
};

/// The interface, and the location of each of its uniforms.
pub fn interface(
    gl: &Gl,
    program: glow::Program,
    sources: &Sources,
) -> (Interface, Vec<glow::UniformLocation>) {
    // Drivers list things in an order of their own; people expect the order that they wrote.
    let mut first_mention = HashMap::new();
    for (position, token) in sources.0.iter().flat_map(|(_, text)| glsl::tokens(text)).enumerate() {
        first_mention.entry(token.text).or_insert(position);
    }
    let order = |name: &str| -> Vec<usize> {
        let place = |text: &str| text.parse().ok().or(first_mention.get(text).copied()).unwrap_or(0);
        glsl::tokens(name).map(|token| place(token.text)).collect()
    };
    let mut inputs = inputs(gl, program);
    inputs.sort_by_cached_key(|input| order(&input.name));
    let mut uniforms = uniforms(gl, program);
    uniforms.sort_by_cached_key(|(uniform, _)| order(&uniform.name));
    let (uniforms, locations) = uniforms.into_iter().unzip();

    // SAFETY: see the module.
    let parameter = |name| unsafe { gl.get_program_parameter_i32(program, name) };
    let geometry_input =
        sources.get(Stage::Geometry).and_then(|_| enums::primitive(parameter(glow::GEOMETRY_INPUT_TYPE)));
    let uniform_blocks = parameter(glow::ACTIVE_UNIFORM_BLOCKS) as usize;
    (Interface { inputs, uniforms, geometry_input, uniform_blocks }, locations)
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

fn uniforms(gl: &Gl, program: glow::Program) -> Vec<(ActiveUniform, glow::UniformLocation)> {
    let (mut found, mut units) = (Vec::new(), HashMap::new());
    // SAFETY: see the module.
    unsafe {
        for active in
            (0..gl.get_active_uniforms(program)).filter_map(|index| gl.get_active_uniform(program, index))
        {
            let glsl_type = enums::glsl_type(active.utype);
            let names = match active.name.strip_suffix("[0]").or((active.size > 1).then_some(&active.name)) {
                Some(array) => (0..active.size).map(|index| format!("{array}[{index}]")).collect(),
                None => vec![active.name],
            };
            // Members of a block have no location.
            for (location, name) in
                names.iter().map_while(|name| gl.get_uniform_location(program, name)).zip(&names)
            {
                let mut initial = initial_value(gl, program, &location, glsl_type);
                if glsl_type.scalar == Scalar::Opaque {
                    // Samplers of different types on one unit would make the driver refuse the draw.
                    let next = units.len();
                    initial[0] = *units.entry(active.utype).or_insert(next) as f64;
                }
                found.push((ActiveUniform { name: glsl::user_terms(name), glsl_type, initial }, location));
            }
        }
    }
    found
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
            Scalar::Opaque => [0.0; 16],
            Scalar::Float | Scalar::Double => {
                gl.get_uniform_f32(program, location, &mut floats);
                // Through its shortest text, so that 0.1 is shown and saved as 0.1.
                floats.map(|float| float.to_string().parse().unwrap_or_default())
            }
            Scalar::Int | Scalar::Bool => {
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
