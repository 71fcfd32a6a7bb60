//! The names that languages and libraries have for numbers and vectors.

use super::plain;
use crate::preset::Component::{self, *};

/// The type of number that a name stands for: `GLfloat`, `uint8_t`, `c_ushort`, `float32`, `Uint16Array`.
pub fn scalar(name: &str) -> Option<Component> {
    if name.len() > 20 {
        return None;
    }
    let name = plain(name.strip_prefix("c_").or(name.strip_suffix("_t")).unwrap_or(name));
    let name = name.strip_suffix("array").unwrap_or(&name);
    Some(match name.strip_prefix("gl").unwrap_or(name) {
        "char" | "signed char" | "byte" | "sbyte" | "int8" | "i8" => I8,
        "unsigned char" | "ubyte" | "uint8" | "uint8clamped" | "u8" => U8,
        "short" | "short int" | "signed short" | "int16" | "i16" => I16,
        "unsigned short" | "unsigned short int" | "ushort" | "uint16" | "u16" => U16,
        "int" | "signed" | "signed int" | "integer" | "intc" | "sizei" | "int32" | "i32" => I32,
        "unsigned" | "unsigned int" | "uint" | "uintc" | "enum" | "uint32" | "u32" => U32,
        "half" | "float16" | "f16" => F16,
        "float" | "single" | "clampf" | "float32" | "f32" => F32,
        "double" | "float64" | "f64" => F64,
        _ => return None,
    })
}

/// Integers that count or point, and that no buffer holds.
pub fn is_size_type(name: &str) -> bool {
    let name = plain(name);
    name.contains("long")
        || super::among(
            name.strip_prefix("gl").unwrap_or(&name),
            "sizet usize isize u64 i64 int64t uint64t intptr intptrt uintptrt sizeiptr cvoidp nint",
        )
}

pub fn is_scalar(name: &str) -> bool {
    scalar(name).is_some() || is_size_type(name)
}

/// A letter of Python's `struct` and `array`, or a code of numpy's such as `<f4`.
pub fn type_code(code: &str) -> Option<Component> {
    Some(match code.trim_start_matches(['<', '=', '|']) {
        "b" | "i1" => I8,
        "B" | "u1" => U8,
        "h" | "i2" => I16,
        "H" | "u2" => U16,
        "i" | "i4" => I32,
        "I" | "u4" => U32,
        "e" | "f2" => F16,
        "f" | "f4" => F32,
        "d" | "f8" | "float" => F64,
        // These count bytes in numpy, and bits in Rust.
        "i8" | "u8" => return None,
        name => scalar(name)?,
    })
}

/// A vector (one column) or a matrix.
#[derive(Clone, Copy)]
pub struct VectorType {
    pub component: Component,
    pub rows: usize,
    pub columns: usize,
}

/// `vec3`, `u8vec4`, `Vec2`, `Vector3f`, `Point3`, `mat4`, `mat4x4`, `Matrix44`.
pub fn vector_type(name: &str) -> Option<VectorType> {
    let name = name.to_lowercase();
    let at = ["vec", "point", "mat", "color"].iter().find_map(|stem| name.find(stem))?;
    let (stem, size) = name[at..].split_at(name[at..].find(|c: char| c.is_ascii_digit())?);
    let rows = size[..1].parse().ok().filter(|rows| (2..=4).contains(rows))?;
    let suffix = size[1..].trim_start_matches('x').trim_start_matches(&size[..1]);
    let component = match (&name[..at], suffix) {
        ("" | "f", "" | "f") => F32,
        ("i", "") | ("", "i") => I32,
        ("u", "") => U32,
        ("d", "") | ("", "d") => F64,
        (prefix, "") => scalar(prefix)?,
        _ => return None,
    };
    let columns = match stem {
        "vec" | "vector" | "point" | "color" => 1,
        "mat" | "matrix" => rows,
        _ => return None,
    };
    Some(VectorType { component, rows, columns })
}
