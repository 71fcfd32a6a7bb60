//! A number in the source, changed by dragging without changing its type.

use std::ops::Range;

use super::is_in_word;
use crate::glsl::{TokenKind, tokens};

#[derive(Clone, Debug)]
pub struct Number {
    /// Where the number stands in its line, with its minus sign.
    pub span: Range<usize>,
    written: String,
    value: f64,
    form: Form,
    /// An exponent, or letters such as `u` and `f`.
    suffix: String,
    /// A sign straight after this minus would make `--`.
    follows_minus: bool,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Float { decimals: usize },
    Decimal,
    Hex { digits: usize },
    Octal,
}

impl Number {
    /// The one that covers this byte of a line. In GLSL, a minus after a value is a subtraction.
    pub fn at(line: &str, at: usize, is_glsl: bool) -> Option<Self> {
        let token =
            tokens(line).find(|token| token.kind == TokenKind::Number && token.span().contains(&at))?;
        let before_minus = line[..token.start].strip_suffix('-');
        let is_signed = before_minus.is_some_and(|before| {
            let code: Vec<_> =
                tokens(before).filter(|token| token.is_code()).map(|token| token.text).collect();
            match code[..] {
                [.., "return" | "case"] | ["#define", _] => true,
                _ => !is_glsl || !before.trim_end().ends_with(|c| is_in_word(c) || ").]".contains(c)),
            }
        });
        let text = token.text;
        let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let is_digit =
            |c: char| if hex.is_some() { c.is_ascii_hexdigit() } else { c.is_ascii_digit() || c == '.' };
        let body = hex.unwrap_or(text);
        let (digits, suffix) = body.split_at(body.find(|c| !is_digit(c)).unwrap_or(body.len()));
        let whole = |radix| u32::from_str_radix(digits, radix).ok().map(f64::from);
        let (form, size) = match digits.split_once('.') {
            _ if hex.is_some() => (Form::Hex { digits: digits.len() }, whole(16)?),
            None if !suffix.starts_with(['e', 'E', 'f', 'F']) => match is_glsl && digits.starts_with('0') {
                true if digits.len() > 1 => (Form::Octal, whole(8)?),
                _ => (Form::Decimal, whole(10)?),
            },
            parts => (Form::Float { decimals: parts.map_or(0, |parts| parts.1.len()) }, digits.parse().ok()?),
        };
        let span = token.start - usize::from(is_signed)..token.span().end;
        size.is_finite().then(|| Self {
            written: line[span.clone()].to_owned(),
            follows_minus: line[..span.start].ends_with('-'),
            value: if is_signed { -size } else { size },
            suffix: suffix.to_owned(),
            span,
            form,
        })
    }

    /// The number's text after a drag of so many points to the right. `fine` allows one more decimal.
    pub fn dragged(&self, points: f64, fine: bool) -> String {
        let magnitude = if self.value == 0.0 { 0.0 } else { self.value.abs().log10().floor() };
        // The decimal place that moves: the third digit, or the second of a small number.
        let place = (if magnitude < 0.0 { 1.0 - magnitude } else { 2.0 - magnitude }).min(12.0);
        let change = match self.form {
            Form::Float { .. } if fine => (points * 10.0 / 1.5).round() / 10f64.powf(place + 1.0),
            Form::Float { .. } => (points / 1.5).round() / 10f64.powf(place),
            _ => (points / 8.0).round() * 10f64.powf((-place).max(0.0)),
        };
        if change == 0.0 {
            return self.written.clone();
        }
        let value = if self.suffix.starts_with(['u', 'U']) {
            (self.value + change).max(0.0)
        } else {
            self.value + change
        };
        let whole = value.abs() as u32;
        let digits = match self.form {
            Form::Float { decimals } => {
                let decimals = decimals.clamp(1, 20).max((place + f64::from(fine)) as usize);
                format!("{:.decimals$}", value.abs())
            }
            Form::Decimal => whole.to_string(),
            Form::Hex { digits } => format!("0x{whole:0digits$X}", digits = digits.min(8)),
            Form::Octal => format!("0{whole:o}"),
        };
        let sign = match value < 0.0 && digits.contains(|c| !"0.x".contains(c)) {
            true if self.follows_minus => " -",
            true => "-",
            false => "",
        };
        [sign, &digits, &self.suffix].concat()
    }
}
