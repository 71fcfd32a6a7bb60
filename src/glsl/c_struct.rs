//! The C struct whose members lie where a block's do.

use super::{
    Scalar,
    blocks::Dimension,
    layout::{Field, Layout, Shape},
};

/// The words that C keeps for itself and GLSL does not.
const KEYWORDS: [&str; 4] = ["auto", "char", "register", "signed"];

/// Every gap is a member, so that no compiler adds any of its own. Comments give the offsets.
pub fn c_struct(layout: &Layout) -> String {
    let (remark, body) = match layout.fields.as_slice() {
        // A struct cannot consist of an open array alone.
        [Field { name, offset: 0, shape: Shape::Array(Dimension { length: None, stride }, element, _) }] => {
            ("// One element. The buffer holds an array of these.\n", element_body(element, name, *stride))
        }
        fields => ("", body(fields, layout.fixed_bytes)),
    };
    format!("#include <stdint.h>\n\n{remark}typedef {body} {};\n", identifier(&layout.name))
}

/// `struct { … }`, padded to `bytes`.
fn body(fields: &[Field], bytes: usize) -> String {
    let padding =
        |from: usize, to: usize| (from < to).then(|| format!("uint8_t pad_at_{from}[{}];", to - from));
    let (mut members, mut end) = (Vec::new(), 0);
    for Field { name, offset, shape } in fields {
        members.extend(padding(end, *offset));
        members.push(format!("{}; // at {offset}", declaration(shape, &identifier(name))));
        end = offset + shape.bytes();
    }
    members.extend(padding(end, bytes));
    format!("struct {{\n    {}\n}}", members.join("\n").replace('\n', "\n    "))
}

/// An array's element as a struct of `stride` bytes. One that is no struct becomes its member of that name.
fn element_body(element: &Shape, name: &str, stride: usize) -> String {
    match element {
        Shape::Struct(fields) => body(fields, stride),
        _ => body(&[Field { name: name.to_owned(), offset: 0, shape: element.clone() }], stride),
    }
}

fn declaration(shape: &Shape, name: &str) -> String {
    match shape {
        Shape::Vector(vector) if vector.components == 1 => {
            format!("{} {name}", c_type(vector.declared.scalar))
        }
        Shape::Vector(vector) => format!("{} {name}[{}]", c_type(vector.declared.scalar), vector.components),
        Shape::Struct(fields) => format!("{} {name}", body(fields, shape.bytes())),
        Shape::Array(Dimension { length, stride }, element, word) => {
            let name = format!("{name}[{}]", length.map_or(String::new(), |length| length.to_string()));
            match element.bytes() == *stride {
                true => declaration(element, &name),
                false => format!("{} {name}", element_body(element, word.unwrap_or("value"), *stride)),
            }
        }
    }
}

fn c_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "float",
        Scalar::Double => "double",
        Scalar::Int => "int32_t",
        Scalar::Uint | Scalar::Bool | Scalar::Opaque => "uint32_t",
    }
}

fn identifier(name: &str) -> String {
    let word = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if KEYWORDS.contains(&word.as_str()) { word + "_" } else { word }
}
