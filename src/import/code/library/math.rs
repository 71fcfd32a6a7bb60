//! Numbers.

use std::f64::consts;

use crate::import::code::{Call, Heap, Language, MOST_NESTING, Number, Value, among, is_size_type, scalar};

/// `Math.PI`, `M_PI`, `Float32Array.BYTES_PER_ELEMENT` and their like.
pub fn constant(path: &str) -> Option<Value> {
    let mut names = path.rsplit('.');
    let (name, owner) = (names.next()?, names.next().unwrap_or_default());
    let value = match name.strip_prefix("M_").unwrap_or(name) {
        "BYTES_PER_ELEMENT" | "BYTES" => return Some(Value::count(scalar(owner)?.bytes())),
        "SIZE" => return Some(Value::count(scalar(owner)?.bytes() * 8)),
        "Zero" if owner == "IntPtr" => return Some(Value::Null),
        "PI" | "pi" | "π" => consts::PI,
        "TAU" | "tau" => consts::TAU,
        "PI_2" | "FRAC_PI_2" => consts::FRAC_PI_2,
        "FRAC_PI_3" => consts::FRAC_PI_3,
        "PI_4" | "FRAC_PI_4" => consts::FRAC_PI_4,
        "SQRT2" | "SQRT_2" => consts::SQRT_2,
        "SQRT1_2" | "FRAC_1_SQRT_2" => consts::FRAC_1_SQRT_2,
        "NaN" | "NAN" | "nan" => f64::NAN,
        "Infinity" | "INFINITY" | "inf" => f64::INFINITY,
        "NEG_INFINITY" => f64::NEG_INFINITY,
        _ => return None,
    };
    Some(Value::real(value))
}

pub fn arithmetic(operator: &str, a: f64, b: f64) -> Option<f64> {
    let (x, y) = (a as i64, b as i64);
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "//" => (a / b).floor(),
        "**" => a.powf(b),
        "|" => (x | y) as f64,
        "&" => (x & y) as f64,
        "^" => (x ^ y) as f64,
        "<<" => x.checked_shl(y.try_into().ok()?)? as f64,
        ">>" => x.checked_shr(y.try_into().ok()?)? as f64,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        _ => return None,
    })
}

fn unary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "sqrt" => f64::sqrt,
        "exp" => f64::exp,
        "log" | "ln" => f64::ln,
        "log2" => f64::log2,
        "abs" | "fabs" => f64::abs,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "round" => f64::round,
        "trunc" => f64::trunc,
        "fract" => f64::fract,
        "radians" | "toradians" | "toradian" | "degtorad" | "deg2rad" | "glmrad" | "degreestoradians"
        | "deg" => f64::to_radians,
        "degrees" | "todegrees" | "radtodeg" => f64::to_degrees,
        "rad" | "number" | "parsefloat" | "fround" => |number| number,
        _ => return None,
    })
}

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    let receiver = call.receiver.filter(|value| matches!(value, Value::Number(_)));
    let operands: Vec<&Value> = receiver.into_iter().chain(call.arguments).take(8).collect();
    // C's `sinf` is `sin`.
    let name = call.plain;
    if let (Some(function), [only]) = (unary(name).or_else(|| unary(name.strip_suffix('f')?)), &operands[..])
        && call.qualifier() != "console"
        && matches!(only, Value::Number(_) | Value::List(_) | Value::Unknown(_))
    {
        let is_whole = |number: Number| {
            (number.is_whole && name == "abs")
                || (call.language() == Language::Python && among(name, "floor ceil round"))
        };
        let stored = |number: Number| number.stored.filter(|component| !component.is_integer());
        let function = match (name, call.language()) {
            ("round", Language::Python) => f64::round_ties_even,
            ("round", Language::JavaScript | Language::Java) => |value: f64| (value + 0.5).floor(),
            _ => function,
        };
        let change = |old: Number| Number {
            is_whole: is_whole(old),
            stored: stored(old),
            ..Number::real(function(old.value))
        };
        return Some(heap.mapped(only, MOST_NESTING, &change));
    }
    let number = |operand: &Value| if let Value::Number(number) = operand { Some(*number) } else { None };
    let numbers: Vec<Number> = operands.into_iter().map(number).collect::<Option<_>>()?;
    let values: Vec<f64> = numbers.iter().map(|number| number.value).collect();
    let is_whole = numbers.iter().all(|number| number.is_whole);
    Some(Value::real(match (name, &values[..]) {
        ("pi", []) => consts::PI,
        ("twopi", []) => consts::TAU,
        ("halfpi", []) => consts::FRAC_PI_2,
        ("pow" | "powf" | "powi", [a, b]) => a.powf(*b),
        ("atan2" | "atan2f", [a, b]) => a.atan2(*b),
        ("fmod" | "fmodf", [a, b]) => a % b,
        ("hypot", _) => values.iter().map(|value| value * value).sum::<f64>().sqrt(),
        ("min" | "fmin" | "max" | "fmax", [_, _, ..]) => {
            let value =
                values.iter().copied().reduce(if name.ends_with('n') { f64::min } else { f64::max })?;
            return Some(Value::Number(Number { is_whole, ..Number::real(value) }));
        }
        ("clamp", [value, least, most]) => value.max(*least).min(*most),
        ("parseint", [value, ..]) => value.trunc(),
        // A type's name as a function is a cast. Python's own `int` and `float` say nothing of bytes.
        (_, [value])
            if !name.ends_with("array") && (scalar(call.name).is_some() || is_size_type(call.name)) =>
        {
            let component = scalar(call.name);
            let is_whole = component.is_none_or(|component| component.is_integer());
            let stored =
                component.filter(|_| call.language() != Language::Python || !among(name, "int float"));
            let value = if is_whole { value.trunc() } else { *value };
            return Some(Value::Number(Number { value, is_whole, stored, ..numbers[0] }));
        }
        ("sincos", [angle]) => return Some(heap.vector(<[f64; 2]>::from(angle.sin_cos()))),
        ("cvoidp" | "glvoidp", []) => 0.0,
        ("glvoidp", [value]) => *value,
        _ => return None,
    }))
}
