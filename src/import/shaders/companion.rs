//! The stage that a lone shader lacks.

use std::collections::BTreeSet;

use super::parts::Shader;
use crate::{
    glsl::{Declaration, Dialect, Scalar, Storage, Type},
    preset::Stage,
    scene::conventions::Role,
};

/// Hands on whatever `next` takes. A solid is seen through the camera; anything else is in clip space.
pub fn vertex(next: &Shader, dialect: Dialect, is_solid: bool) -> Shader {
    let (input, output) = if is_old(dialect) { ("attribute", "varying") } else { ("in", "out") };
    let (mut roles, mut globals, mut body) = (BTreeSet::from([Role::Position]), String::new(), String::new());
    if is_solid {
        globals += "uniform mat4 modelMatrix;\nuniform mat4 viewMatrix;\nuniform mat4 projectionMatrix;\n";
    }
    for varying in next
        .code
        .globals(Storage::In)
        .filter(|varying| !varying.name.starts_with("gl_") && varying.type_name != "gl_PerVertex")
    {
        let (declared, values) = match varying.is_block {
            true => {
                let members: String = varying
                    .members
                    .iter()
                    .map(|member| format!("    {};\n", declaration(member, "")))
                    .collect();
                (format!("out {} {{\n{members}}}", varying.type_name), &varying.members[..])
            }
            false => (declaration(varying, output), std::slice::from_ref(varying)),
        };
        globals += &format!("{declared};\n");
        for (name, glsl_type) in values.iter().filter_map(|value| Some((&value.name, value.glsl_type()?))) {
            let role = role_of(name, glsl_type);
            let value = match (role, is_solid) {
                _ if glsl_type.scalar != Scalar::Float || glsl_type.columns > 1 => format!("{glsl_type}(1)"),
                _ if name == "surfacePosition" => {
                    globals += "uniform vec2 u_surfaceSize;\n";
                    fitted("0.5 * u_surfaceSize * a_position.xy", 2, glsl_type.rows)
                }
                (Role::Position, true) => fitted("(modelMatrix * a_position)", 4, glsl_type.rows),
                (Role::Normal, true) => {
                    fitted("normalize(modelMatrix * vec4(a_normal, 0.0))", 4, glsl_type.rows)
                }
                _ => fitted(attribute(role).0, attribute(role).1, glsl_type.rows),
            };
            roles.extend(value.contains("a_").then_some(role));
            body += &format!("    {name} = {value};\n");
        }
    }
    let inputs: String =
        roles.into_iter().map(attribute).map(|(name, size)| format!("{input} vec{size} {name};\n")).collect();
    let camera = if is_solid { "projectionMatrix * viewMatrix * modelMatrix * " } else { "" };
    let text = format!(
        "{}{inputs}{globals}\nvoid main() {{\n    gl_Position = {camera}a_position;\n{body}}}\n",
        version(dialect)
    );
    Shader::made_for(next, Stage::Vertex, text)
}

/// Shows the colour that `last` hands on, or else its normal or its UV.
pub fn fragment(last: &Shader, dialect: Dialect) -> Shader {
    let shown = [Role::Color, Role::Normal, Role::Uv].into_iter().find_map(|role| {
        let mut outputs = last
            .code
            .globals(Storage::Out)
            .filter(|varying| varying.array.is_none() && last.code.mentions_again(&varying.name));
        outputs.find_map(|varying| {
            let vector =
                varying.glsl_type().filter(|found| found.scalar == Scalar::Float && found.columns == 1)?;
            (Role::of(&varying.name) == Some(role)).then_some((role, varying, vector.rows))
        })
    });
    let (input, output, color) = if is_old(dialect) {
        ("varying", "", "gl_FragColor")
    } else {
        ("in", "out vec4 shownColor;\n", "shownColor")
    };
    let value = match shown {
        Some((Role::Normal, varying, size)) => {
            format!("vec4(0.5 + 0.5 * {}, 1.0)", fitted(&varying.name, size, 3))
        }
        Some((_, varying, size)) => fitted(&varying.name, size, 4),
        None => "vec4(1.0)".to_owned(),
    };
    let declared = shown.map_or(String::new(), |(_, varying, _)| declaration(varying, input) + ";\n");
    let precision = if dialect.es { "precision highp float;\n" } else { "" };
    let text = format!(
        "{}{precision}{declared}{output}\nvoid main() {{\n    {color} = {value};\n}}\n",
        version(dialect)
    );
    Shader::made_for(last, Stage::Fragment, text)
}

/// A name that says nothing is taken for a UV, which varies over every shape.
fn role_of(name: &str, glsl_type: Type) -> Role {
    let known = Role::of(name).filter(|role| !matches!(role, Role::Tangent | Role::Count));
    known.unwrap_or(if glsl_type.rows <= 2 { Role::Uv } else { Role::Position })
}

fn attribute(role: Role) -> (&'static str, usize) {
    match role {
        Role::Normal => ("a_normal", 3),
        Role::Uv => ("a_uv", 2),
        Role::Color => ("a_color", 4),
        Role::Position | Role::Tangent | Role::Count => ("a_position", 4),
    }
}

fn is_old(dialect: Dialect) -> bool {
    dialect.version < 130
}

fn version(dialect: Dialect) -> String {
    if dialect == Dialect::WEBGL_1 { String::new() } else { dialect.directive() + "\n" }
}

/// The other stage's declaration of a varying, with no `;`.
fn declaration(varying: &Declaration, storage: &str) -> String {
    let layout = varying.location.map_or(String::new(), |location| format!("layout(location = {location})"));
    let interpolation = if varying.flat {
        "flat"
    } else if varying.noperspective {
        "noperspective"
    } else {
        ""
    };
    let words = [&layout, interpolation, storage, &varying.type_name, &varying.name];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A value of `has` components as one of `wanted`, filled up as a vertex input is.
fn fitted(value: &str, has: usize, wanted: usize) -> String {
    match has.cmp(&wanted) {
        std::cmp::Ordering::Equal => value.to_owned(),
        std::cmp::Ordering::Greater => format!("{}({value})", Type::vector(Scalar::Float, wanted)),
        std::cmp::Ordering::Less => {
            format!("vec{wanted}({value}, {})", ["0.0", "0.0", "0.0", "1.0"][has..wanted].join(", "))
        }
    }
}
