//! Strings, as far as shaders and paths are put together from them.

use crate::import::code::{Call, Heap, Span, Value, among};

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    let start = |values: &[Value]| {
        values.iter().find_map(|value| if let Value::Text(_, at) = value { Some(*at) } else { None })
    };
    let joined = |pieces: &[Value], between: &str| {
        let lengths = pieces.iter().map(|piece| piece.text().map_or(20, |text| text.len()) + between.len());
        heap.spend(lengths.sum::<usize>() / 8)?;
        let text = pieces.iter().map(as_text).collect::<Option<Vec<_>>>()?.join(between);
        Some(Value::Text(text.into(), start(pieces).unwrap_or(call.at)))
    };
    let (text, at) = match (call.receiver, call.plain, call.arguments) {
        (Some(Value::Text(between, _)), "join", [list]) => return joined(&heap.items(list)?, between),
        (Some(list @ Value::List(_)), "join", [Value::Text(between, _)]) => {
            return joined(&heap.items(list)?, between);
        }
        (None, "concat", pieces) => return joined(pieces, ""),
        (None | Some(Value::Unknown(_)), "str" | "tostring", [Value::Number(_)]) => {
            return joined(call.arguments, "");
        }
        (Some(Value::Number(_)), "tofixed", [digits]) => {
            let (number, digits) = (call.receiver?.number()?, digits.index()?.min(20));
            return Some(Value::Text(format!("{number:.digits$}").into(), call.at));
        }
        (None, "format", [Value::Text(text, at), values @ ..]) => {
            return filled(heap, text, values).map(|text| Value::Text(text.into(), *at));
        }
        (None | Some(Value::Unknown(_)), "dedent" | "indoc", [text @ Value::Text(..)]) => {
            return Some(text.clone());
        }
        (Some(Value::Text(text, at)), ..) => (text, *at),
        _ => return None,
    };
    heap.spend(text.len() / 8)?;
    let changed: String = match (call.plain, call.arguments) {
        ("len" | "length" | "size", []) => return Some(Value::count(text.len())),
        ("empty" | "isempty", []) => return Some(text.is_empty().into()),
        ("startswith", [Value::Text(part, _)]) => return Some(text.starts_with(&**part).into()),
        ("endswith", [Value::Text(part, _)]) => return Some(text.ends_with(&**part).into()),
        ("includes" | "contains", [Value::Text(part, _)]) => return Some(text.contains(&**part).into()),
        (name, []) if among(name, "trim strip lstrip trimstart trimindent") => {
            // What is cut off the front still counts towards the line on which the text starts.
            let cut = (text.len() - text.trim_start().len()) as u32;
            let at = Span { start: (at.start + cut + 1).min(at.end), ..at };
            return Some(Value::Text(text.trim().into(), at));
        }
        ("replace" | "replaceall", [Value::Text(old, _), new])
            if text.contains(&**old) && !old.is_empty() =>
        {
            let new = as_text(new)?;
            heap.spend(text.matches(&**old).count() * new.len())?;
            text.replace(&**old, &new)
        }
        ("format", values) => filled(heap, text, values)?,
        (name, _) if among(name, "read text encode decode rdbuf str readlines close isopen good") => {
            text.to_string()
        }
        _ => return None,
    };
    Some(Value::Text(changed.into(), at))
}

/// Python's and Rust's `{}`.
fn filled(heap: &Heap, text: &str, values: &[Value]) -> Option<String> {
    let mut pieces = text.split("{}").map(|piece| piece.replace("{{", "{").replace("}}", "}"));
    let mut filled = pieces.next()?;
    for (nth, piece) in pieces.enumerate() {
        let value = as_text(values.get(nth)?)?;
        heap.spend(value.len() / 8)?;
        filled.extend([value, piece]);
    }
    Some(filled)
}

fn as_text(value: &Value) -> Option<String> {
    value.text().map(|text| text.to_string()).or(value.number().map(|number| number.to_string()))
}
