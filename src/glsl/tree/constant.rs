//! Arithmetic on single numbers, for `#if` and for constant expressions alike. True is 1.

use crate::glsl::Scalar;

/// The type that a number's spelling gives it, and its value.
pub fn literal(text: &str) -> (Scalar, Option<f64>) {
    let text = text.to_ascii_lowercase();
    let (digits, scalar) =
        text.strip_suffix('u').map_or((&*text, Scalar::Int), |digits| (digits, Scalar::Uint));
    let (digits, radix) = match digits.strip_prefix("0x") {
        _ if matches!(digits, "true" | "false") => return (Scalar::Bool, Some((digits == "true").into())),
        Some(hexadecimal) => (hexadecimal, 16),
        None if digits.ends_with("lf") => {
            return (Scalar::Double, digits.trim_end_matches("lf").parse().ok());
        }
        None if digits.contains(['.', 'e', 'f']) => {
            return (Scalar::Float, digits.trim_end_matches('f').parse().ok());
        }
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    (scalar, u32::from_str_radix(digits, radix).ok().map(|value| cast(value.into(), scalar)))
}

pub fn cast(value: f64, to: Scalar) -> f64 {
    match to {
        Scalar::Int => (value as i64 as i32).into(),
        Scalar::Uint => (value as i64 as u32).into(),
        Scalar::Bool => (value != 0.0).into(),
        _ => value,
    }
}

pub fn unary(operator: &str, value: f64) -> Option<f64> {
    match operator {
        "+" => Some(value),
        "-" => Some(-value),
        "!" => Some((value == 0.0).into()),
        "~" => Some(-value - 1.0),
        _ => None,
    }
}

/// The result is yet to be [`cast`], which is what cuts the fraction off a quotient of integers.
pub fn binary(operator: &str, a: Option<f64>, b: Option<f64>) -> Option<f64> {
    match (operator, a? != 0.0) {
        ("||", true) => return Some(1.0),
        ("&&", false) => return Some(0.0),
        _ => {}
    }
    let (a, b) = (a?, b?);
    let (whole_a, whole_b) = (a as i64, b as i64);
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if b != 0.0 => a / b,
        "%" if b != 0.0 => a % b,
        "<<" => whole_a.wrapping_shl(b as u32) as f64,
        ">>" => whole_a.wrapping_shr(b as u32) as f64,
        "&" => (whole_a & whole_b) as f64,
        "|" => (whole_a | whole_b) as f64,
        "^" => (whole_a ^ whole_b) as f64,
        "||" | "&&" => (b != 0.0).into(),
        "==" => (a == b).into(),
        "!=" | "^^" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        _ => return None,
    })
}

pub fn call(function: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (function, arguments) {
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("min", [a, b]) => a.min(*b),
        ("max", [a, b]) => a.max(*b),
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        _ => return None,
    })
}
