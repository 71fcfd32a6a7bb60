//! Puts a geometry shader between two stages, or takes it out, without changing the picture.
//!
//! A geometry shader cannot take in and give out one name, so what it hands on gets a suffix, and
//! the fragment shader's inputs are renamed to match.

use super::{Declaration, Dialect, Primitive, Storage, declarations, tokens};
use crate::preset::Stage;

const SUFFIX: &str = "_out";

/// A geometry shader that hands everything on, and the fragment shader that goes with it.
pub fn insert(vertex: &str, fragment: &str, primitive: Primitive) -> (String, String) {
    let outputs = vertex_outputs(vertex);
    let version =
        Dialect::of(vertex).filter(|dialect| !dialect.es).map_or(330, |dialect| dialect.version.max(330));
    let corners = primitive.corners();
    let strip = ["points", "line_strip", "triangle_strip"][corners.len() - 1];
    let step = corners.get(1).map_or(1, |second| second - corners[0]);

    let (mut interface, mut copies) = (String::new(), String::new());
    if tokens(vertex).any(|token| token.text == "gl_PointSize") {
        copies += "        gl_PointSize = gl_in[i].gl_PointSize;\n";
    }
    for output in &outputs {
        let (name, type_name, qualifiers) = (&output.name, &output.type_name, qualifiers(output));
        if output.is_block {
            let member =
                |member: &Declaration| format!("{}{};", self::qualifiers(member), declarator(member));
            let members = output.members.iter().map(member).collect::<Vec<_>>().join(" ");
            interface += &format!("in {type_name} {{ {members} }} {type_name}_in[];\n");
            interface += &format!("out {type_name} {{ {members} }} {type_name}{SUFFIX};\n");
            for Declaration { name, .. } in &output.members {
                copies += &format!("        {type_name}{SUFFIX}.{name} = {type_name}_in[i].{name};\n");
            }
        } else {
            interface += &format!(
                "{qualifiers}in {type_name} {name}[];\n{qualifiers}out {type_name} {name}{SUFFIX};\n"
            );
            copies += &format!("        {name}{SUFFIX} = {name}[i];\n");
        }
    }
    let (first, last, count) = (corners[0], corners[corners.len() - 1], corners.len());
    let next = if step == 1 { "i++".to_owned() } else { format!("i += {step}") };
    let geometry = format!(
        "#version {version} core\nlayout({}) in;\nlayout({strip}, max_vertices = {count}) out;\n\n{interface}\n\
         void main() {{\n    for (int i = {first}; i < {}; {next}) {{\n        gl_Position = gl_in[i].gl_Position;\n\
         {copies}        EmitVertex();\n    }}\n    EndPrimitive();\n}}\n",
        primitive.layout(),
        last + 1,
    );
    let is_handed_on = |word: &str| outputs.iter().any(|output| !output.is_block && output.name == word);
    (geometry, rename(fragment, |word| is_handed_on(word).then(|| format!("{word}{SUFFIX}"))))
}

/// The fragment shader, reading the vertex shader's outputs under their own names again.
pub fn remove(vertex: &str, fragment: &str) -> String {
    let outputs = vertex_outputs(vertex);
    let is_output = |name: &&str| outputs.iter().any(|output| output.name == *name);
    rename(fragment, |word| word.strip_suffix(SUFFIX).filter(is_output).map(str::to_owned))
}

fn vertex_outputs(vertex: &str) -> Vec<Declaration> {
    let mut outputs = declarations(vertex, Stage::Vertex);
    outputs.retain(|output| output.storage == Storage::Out && output.type_name != "gl_PerVertex");
    outputs
}

fn qualifiers(declaration: &Declaration) -> String {
    let location = declaration.location.map(|location| format!("layout(location = {location}) "));
    let interpolation = match declaration {
        Declaration { flat: true, .. } => "flat ",
        Declaration { noperspective: true, .. } => "noperspective ",
        _ => "",
    };
    location.unwrap_or_default() + interpolation
}

fn declarator(Declaration { type_name, name, array, .. }: &Declaration) -> String {
    format!("{type_name} {name}{}", array.map(|length| format!("[{length}]")).unwrap_or_default())
}

fn rename(source: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    let mut after_dot = false;
    let word = |token: super::Token<'_>| {
        let renamed = new_name(token.text).filter(|_| !after_dot);
        after_dot = token.text == ".";
        renamed.unwrap_or_else(|| token.text.to_owned())
    };
    tokens(source).map(word).collect()
}
