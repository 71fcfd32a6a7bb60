//! Puts a geometry shader between two stages, or takes it out, without changing the picture.
//!
//! A geometry shader cannot take in and give out one name, so what it hands on gets a suffix, and
//! the fragment shader's inputs are renamed to match.

pub mod tessellation;

use std::collections::{HashMap, HashSet};

use super::{
    Declaration, Dialect, Primitive, Storage, Token, declarations, storage, tokens,
    tree::{Kind, Symbol, Tree},
};
use crate::preset::{Stage, free_name};

/// Numbered where that would give a name that is in use.
const SUFFIX: &str = "_out";

/// A geometry shader that hands everything on, and the fragment shader that goes with it.
pub fn insert(vertex: &str, fragment: &str, primitive: Primitive) -> (String, String) {
    let outputs = vertex_outputs(vertex);
    let words: HashSet<&str> = tokens(vertex).chain(tokens(fragment)).map(|token| token.text).collect();
    let names: HashSet<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    let suffix =
        free_name(SUFFIX, |suffix| names.iter().any(|name| words.contains(&*format!("{name}{suffix}"))));
    let i = free_name("i", |name| names.contains(name));
    let vertex_version =
        Dialect::of(vertex).filter(|dialect| !dialect.es).map_or(330, |dialect| dialect.version);
    let version = outputs.iter().map(version_to_hand_on).fold(vertex_version.max(330), u32::max);
    let corners = primitive.corners();
    let strip = ["points", "line_strip", "triangle_strip"][corners.len() - 1];
    let step = corners.get(1).map_or(1, |second| second - corners[0]);

    let (mut interface, mut copies) = (String::new(), String::new());
    if words.contains("gl_PointSize") {
        copies += &format!("        gl_PointSize = gl_in[{i}].gl_PointSize;\n");
    }
    if words.contains("gl_PrimitiveID") {
        copies += "        gl_PrimitiveID = gl_PrimitiveIDIn;\n";
    }
    define_structs(&outputs, &mut HashSet::new(), &mut interface);
    for output in &outputs {
        let (name, type_name, qualifiers) = (&output.name, &output.type_name, qualifiers(output));
        if output.is_block {
            let members = members(output);
            interface += &format!("in {type_name} {{ {members} }} {type_name}_in[];\n");
            interface += &format!("out {type_name} {{ {members} }} {type_name}{suffix};\n");
            for Declaration { name, .. } in output.members.iter() {
                copies += &format!("        {type_name}{suffix}.{name} = {type_name}_in[{i}].{name};\n");
            }
        } else {
            let length = length(output);
            interface += &format!("{qualifiers}in {type_name} {name}[]{length};\n");
            interface += &format!("{qualifiers}out {type_name} {name}{suffix}{length};\n");
            copies += &format!("        {name}{suffix} = {name}[{i}];\n");
        }
    }
    let (first, last, count) = (corners[0], corners[corners.len() - 1], corners.len());
    let next = if step == 1 { format!("{i}++") } else { format!("{i} += {step}") };
    let geometry = format!(
        "#version {version} core\nlayout({}) in;\nlayout({strip}, max_vertices = {count}) out;\n\n{interface}\n\
         void main() {{\n    for (int {i} = {first}; {i} < {}; {next}) {{\n        gl_Position = gl_in[{i}].gl_Position;\n\
         {copies}        EmitVertex();\n    }}\n    EndPrimitive();\n}}\n",
        primitive.layout(),
        last + 1,
    );
    (
        geometry,
        rename_inputs(fragment, Stage::Fragment, |name| {
            names.contains(name).then(|| format!("{name}{suffix}"))
        }),
    )
}

/// The fragment shader, reading the vertex shader's outputs under their own names again.
pub fn remove(vertex: &str, fragment: &str) -> String {
    let outputs: HashSet<String> = vertex_outputs(vertex).into_iter().map(|output| output.name).collect();
    rename_inputs(fragment, Stage::Fragment, |name| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(SUFFIX)?;
        outputs.get(stem).filter(|_| !outputs.contains(name)).cloned()
    })
}

fn version_to_hand_on(output: &Declaration) -> u32 {
    match output {
        // An array for each vertex makes an array of arrays.
        Declaration { array: Some(_), .. } => 430,
        Declaration { location: Some(_), .. } => 410,
        _ => 330,
    }
}

/// Writes out the structs that these declarations use, inner ones first.
fn define_structs<'a>(declarations: &'a [Declaration], defined: &mut HashSet<&'a str>, glsl: &mut String) {
    for declaration in declarations.iter().filter(|declaration| !declaration.members.is_empty()) {
        define_structs(&declaration.members, defined, glsl);
        if !declaration.is_block && defined.insert(&declaration.type_name) {
            *glsl += &format!("struct {} {{ {} }};\n", declaration.type_name, members(declaration));
        }
    }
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

fn length(declaration: &Declaration) -> String {
    declaration.array.map(|length| format!("[{length}]")).unwrap_or_default()
}

fn members(declaration: &Declaration) -> String {
    let member = |m: &Declaration| format!("{}{} {}{};", qualifiers(m), m.type_name, m.name, length(m));
    declaration.members.iter().map(member).collect::<Vec<_>>().join(" ")
}

fn rename_inputs(source: &str, stage: Stage, new_name: impl Fn(&str) -> Option<String>) -> String {
    let tree = Tree::of(source);
    let is_input =
        |symbol: &&Symbol| symbol.is_global && storage(tree.declaration(symbol), stage) == Some(Storage::In);
    let inputs = tree.symbols().iter().filter(is_input).map(|input| tree.name(input));
    let names: HashMap<&str, String> = inputs.filter_map(|name| Some((name, new_name(name)?))).collect();
    // A member or a local variable may share an input's name, and keeps it.
    let others = tree
        .nodes()
        .filter(|node| node.kind() == Kind::Member || node.symbol().is_some_and(|symbol| !is_input(&symbol)));
    let others: HashSet<usize> = others.map(|node| node.lexeme().spelling.start).collect();
    let renamed = |token: &Token<'_>| names.get(token.text).filter(|_| !others.contains(&token.start));
    tokens(source).map(|token| renamed(&token).map_or(token.text, String::as_str)).collect()
}
