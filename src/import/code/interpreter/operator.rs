//! Operators.

use std::rc::Rc;

use super::{EvalResult, Host, Interpreter};
use crate::import::code::{
    Kind, Language, MOST_NESTING, Node, Number, Place, Span, Type, Unknown, Value, among, hints, library,
    scalar,
};

/// Texts can double with every step.
const MOST_TEXT_BYTES: usize = 4 << 20;

impl<'t, W: Host> Interpreter<'t, W> {
    /// `None` where only running the program would tell.
    pub(super) fn truth(&self, value: &Value, at: Span) -> Option<bool> {
        Some(match value {
            Value::Null => false,
            Value::Number(number) => number.value != 0.0 && !number.value.is_nan(),
            Value::Text(text, _) => !text.is_empty(),
            Value::List(list) => {
                let list = &self.heap.lists[*list];
                self.language(at) != Language::Python || list.class.is_some() || !list.items.is_empty()
            }
            Value::Unknown(_) => return None,
            _ => true,
        })
    }

    pub(super) fn prefixed(&mut self, operator: &str, operand: &'t Node, at: Span) -> EvalResult {
        if operator == "&" {
            // Until it is cast, Rust's reference to an item is to that item alone.
            let is_item = self.language(at) == Language::Rust && matches!(operand.kind, Kind::Index(_));
            let item = if is_item { self.evaluate(operand)? } else { Value::Null };
            return if item.list().is_some() { Ok(item) } else { self.address(operand) };
        }
        let value = self.evaluate(operand)?;
        let text = |text: &str| Value::Text(text.into(), at);
        Ok(match (operator, &value) {
            ("!", Value::Unknown(unknown)) => guessed(unknown, !unknown.guess),
            ("!", _) => (self.truth(&value, at) == Some(false)).into(),
            ("*", Value::List(list))
                if self.language(at) == Language::C && self.heap.lists[*list].is_array() =>
            {
                self.heap.get(Place::Item(*list, 0))
            }
            ("*", _) => self.heap.target(&value),
            (_, Value::Unknown(_)) => value,
            ("-", _) => self.heap.mapped(&value, MOST_NESTING, &|number| number.with(-number.value)),
            ("~", Value::Number(number)) => Value::Number(number.with(-number.value.trunc() - 1.0)),
            ("sizeof", _) => self.heap.size(&value).map_or_else(|| self.unknown(at), Value::count),
            ("keys", _) => self.heap.keys(&value, at).unwrap_or_else(|| self.unknown(at)),
            ("typeof", Value::Null) => text("undefined"),
            ("typeof", Value::Number(_)) => text("number"),
            ("typeof", Value::Text(..)) => text("string"),
            ("typeof", Value::Function(_)) => text("function"),
            ("typeof", _) => text("object"),
            _ => self.unknown(at),
        })
    }

    /// Lists are shared anyway, so a list is its own address, and so is its first item.
    pub(super) fn address(&mut self, of: &'t Node) -> EvalResult {
        let language = self.language(of.at);
        match &of.kind {
            Kind::Index(parts) if !matches!(parts[1].kind, Kind::Range(_)) => {
                let (list, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                return Ok(match (index.index(), &parts[0].kind) {
                    (Some(0), Kind::Index(_)) => self.address(&parts[0])?,
                    _ => self.advanced(&list, &index, of.at),
                });
            }
            Kind::Member(owner, name) if among(name, "x r") => return self.address(owner),
            _ => {}
        }
        let value = self.evaluate(of)?;
        let is_written_to =
            language != Language::Rust || matches!(value, Value::Number(_) | Value::Unknown(_));
        Ok(match value.list().is_none() && is_written_to {
            true => self.place(of)?.map_or(value, Value::Pointer),
            false => value,
        })
    }

    /// C's `array + count`.
    fn advanced(&mut self, list: &Value, count: &Value, at: Span) -> Value {
        match (list, count.index()) {
            (_, Some(0)) => list.clone(),
            (Value::List(list), Some(count)) => Value::Pointer(Place::Item(*list, count)),
            _ => self.unknown(at),
        }
    }

    /// Whether an operator's left side is its result, whatever is on the right.
    pub(super) fn short_circuits(&self, operator: &str, left: &Value, at: Span) -> bool {
        match operator {
            "&&" => self.truth(left, at) == Some(false),
            "||" => self.truth(left, at) == Some(true),
            "??" => !matches!(left, Value::Null),
            _ => false,
        }
    }

    pub(super) fn operated(&mut self, first: &'t Node, rest: &'t [(&str, Node)], at: Span) -> EvalResult {
        let (mut left, mut compared) = (self.evaluate(first)?, None);
        for (operator, node) in rest {
            if self.short_circuits(operator, &left, at) {
                continue;
            }
            // `std::cin >> x`
            if *operator == ">>"
                && left.word().is_some_and(|word| among(word, "cin") || hints(word, "file stream"))
            {
                self.assign(node, self.unknown(node.at))?;
                continue;
            }
            let mut right = self.evaluate(node)?;
            // Python's `a < b < c` is `a < b and b < c`.
            let compares = matches!(*operator, "<" | "<=" | ">" | ">=" | "==" | "!=")
                && self.language(at) == Language::Python;
            if let Some(middle) =
                std::mem::replace(&mut compared, compares.then(|| right.clone())).filter(|_| compares)
            {
                let second = self.binary(operator, middle, right, at);
                left = if self.short_circuits("&&", &left, at) {
                    left
                } else {
                    self.binary("&&", left, second, at)
                };
                continue;
            }
            // `(float*)0 + 3` is 12 bytes on.
            if let (Kind::Cast(to, _), Some(_), "+") = (&first.kind, left.number(), *operator)
                && let Type::Pointer(to) = &**to
            {
                let unit = Value::count(self.size_of(to, at)?.unwrap_or(1));
                right = self.binary("*", right, unit, at);
            }
            left = self.operate(operator, left, right, Span { end: node.at.end, ..at })?;
        }
        // Only JavaScript and Python give one of the operands.
        let is_logical = rest.last().is_some_and(|(operator, _)| matches!(*operator, "&&" | "||"));
        Ok(match left {
            Value::Number(number) if is_logical && self.language(at).divides_whole() => {
                (number.value != 0.0).into()
            }
            _ => left,
        })
    }

    /// A class of the source may have its own meaning for an operator.
    pub(super) fn operate(&mut self, operator: &str, left: Value, right: Value, at: Span) -> EvalResult {
        let is_object = self.heap.list(&left).is_some_and(|list| list.class.is_some());
        let overload =
            || self.method(&left, &format!("operator{operator}"), Some(std::slice::from_ref(&right)));
        match is_object.then(overload).flatten() {
            Some(method) => self.invoke_with(&method, vec![right]),
            None => Ok(self.binary(operator, left, right, at)),
        }
    }

    pub(super) fn binary(&mut self, operator: &str, left: Value, right: Value, at: Span) -> Value {
        use Value::*;
        let language = self.language(at);
        let result = match (operator, &left, &right) {
            ("&&" | "||", Unknown(unknown), _) => {
                let other = match &right {
                    Unknown(other) => other.guess,
                    _ => self.truth(&right, at) == Some(true),
                };
                Some(guessed(
                    unknown,
                    if operator == "&&" { unknown.guess && other } else { unknown.guess || other },
                ))
            }
            ("&&" | "||" | "??", ..) => Some(right.clone()),
            (_, Number(a), Number(b)) => self.arithmetic(operator, *a, *b, at),
            // ctypes spells an array type `GLfloat * 9`.
            ("*", Unknown(_), Number(_)) if left.word().and_then(scalar).is_some() => {
                left.word().map(|word| Value::unknown(format!("{word}Array"), at))
            }
            ("==" | "<" | "<=" | "in", Unknown(unknown), _)
            | ("==" | "<" | "<=" | "in", _, Unknown(unknown)) => Some(guessed(unknown, false)),
            (_, Unknown(unknown), _) | (_, _, Unknown(unknown)) => Some(guessed(unknown, true)),
            ("==" | "!=", ..) => Some((left.is_same(&right) == (operator == "==")).into()),
            ("in" | "!in", ..) => {
                self.heap.contains(&right, &left).map(|has| (has == (operator == "in")).into())
            }
            ("*", Text(text, at), Number(count)) if language == Language::Python => {
                let fits = text.len() as f64 * count.value <= MOST_TEXT_BYTES as f64;
                let repeated = fits.then(|| text.repeat(count.value as usize));
                repeated
                    .filter(|text| self.heap.spend(text.len() / 16).is_some())
                    .map(|text| Text(text.into(), *at))
            }
            ("+", Text(..), _) | ("+", _, Text(..)) => self.joined(&left, &right),
            ("+", Handle(handle, added), Number(n)) | ("+", Number(n), Handle(handle, added)) => {
                Some(Handle(*handle, added.saturating_add(n.value as i64)))
            }
            (">" | ">=" | "<" | "<=", Handle(..), Number(_)) => Some(operator.starts_with('>').into()),
            ("+", List(list), Number(_)) if language == Language::C && self.heap.lists[*list].is_array() => {
                Some(self.advanced(&left, &right, at))
            }
            (_, List(_), _) | (_, _, List(_)) => library::operate(&mut self.heap, operator, &left, &right),
            ("+", Null, Number(_)) => Some(right.clone()),
            _ => None,
        };
        result.unwrap_or_else(|| self.unknown(at))
    }

    fn joined(&self, left: &Value, right: &Value) -> Option<Value> {
        let as_text = |value: &Value| match value {
            Value::Text(text, at) => Some((text.clone(), Some(*at).filter(|_| !text.is_empty()))),
            Value::Number(number) => Some((number.value.to_string().into(), None)),
            _ => None,
        };
        let ((left, first), (right, second)) = (as_text(left)?, as_text(right)?);
        let bytes = Some(left.len() + right.len()).filter(|&bytes| bytes <= MOST_TEXT_BYTES)?;
        self.heap.spend(bytes / 16)?;
        Some(Value::Text([left, right].concat().into(), first.or(second).unwrap_or_default()))
    }

    fn arithmetic(&mut self, operator: &str, a: Number, b: Number, at: Span) -> Option<Value> {
        let (language, is_whole) = (self.language(at), a.is_whole && b.is_whole);
        let value = match operator {
            "/" if is_whole && language.divides_whole() => {
                (b.value != 0.0).then_some(())?;
                if a.value % b.value != 0.0 && self.whole_divisions.len() < 100 {
                    self.whole_divisions.push(at);
                }
                (a.value / b.value).trunc()
            }
            "%" if language == Language::Python => a.value - b.value * (a.value / b.value).floor(),
            _ => library::arithmetic(operator, a.value, b.value)?,
        };
        // Whether it wraps round depends on the integer's width, which is not kept.
        let has_fixed_width = !matches!(language, Language::Python | Language::JavaScript);
        if is_whole && has_fixed_width && value.abs() > f64::from(u32::MAX) {
            return None;
        }
        // Only in Rust does a sum have the very type of its terms.
        let stored = a.stored.or(b.stored).filter(|_| language == Language::Rust);
        Some(Value::Number(Number {
            is_whole: is_whole && value.fract() == 0.0 && (operator, language) != ("/", Language::Python),
            stored,
            ..Number::real(value)
        }))
    }
}

fn guessed(unknown: &Unknown, guess: bool) -> Value {
    Value::Unknown(Rc::new(Unknown { guess, ..unknown.clone() }))
}
