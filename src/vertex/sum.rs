//! The sums that people type for strides and offsets, such as `5 * sizeof(float)`.

use super::parse_number;

/// Far longer than any real sum, and short enough to bound the recursion.
const MOST_CHARACTERS: usize = 200;

/// Why a typed sum gives no number, or none of the kind that is wanted.
#[derive(Debug, thiserror::Error)]
pub enum NumberError {
    #[error("This is too long for a number")]
    TooLong,
    #[error("Expected +, -, * or / before `{0}`")]
    NoOperator(String),
    #[error("Expected a number")]
    NoOperand,
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error("A closing bracket is missing")]
    Unclosed,
    #[error("The size of `{0}` is not known; try float, int, short or char")]
    UnknownType(String),
    #[error("{0} is not a whole number that fits here")]
    NotWhole(f64),
    #[error("It must be from 0 to {}", u32::MAX)]
    NotUnsigned,
}

pub fn evaluate(text: &str) -> Result<f64, NumberError> {
    if text.len() > MOST_CHARACTERS {
        return Err(NumberError::TooLong);
    }
    let mut parser = Parser(text);
    let value = parser.sum()?;
    match parser.0.trim() {
        "" => Ok(value),
        rest => Err(NumberError::NoOperator(rest.to_owned())),
    }
}

pub fn evaluate_integer(text: &str) -> Result<i64, NumberError> {
    match evaluate(text)? {
        value if value.fract() == 0.0 && value.abs() < 1e15 => Ok(value as i64),
        value => Err(NumberError::NotWhole(value)),
    }
}

pub fn evaluate_unsigned(text: &str) -> Result<u32, NumberError> {
    evaluate_integer(text)?.try_into().map_err(|_| NumberError::NotUnsigned)
}

/// The text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<f64, NumberError> {
        let mut value = self.product()?;
        loop {
            match () {
                () if self.eat(&['+']) => value += self.product()?,
                () if self.eat(&['-', '−']) => value -= self.product()?,
                () => return Ok(value),
            }
        }
    }

    fn product(&mut self) -> Result<f64, NumberError> {
        let mut value = self.factor()?;
        loop {
            match () {
                () if self.eat(&['*', '×']) => value *= self.factor()?,
                () if self.eat(&['/']) => value /= self.factor()?,
                () => return Ok(value),
            }
        }
    }

    fn factor(&mut self) -> Result<f64, NumberError> {
        if self.eat(&['-', '−']) {
            return Ok(-self.factor()?);
        }
        if self.eat(&['+']) {
            return self.factor();
        }
        if self.eat(&['(']) {
            let value = self.sum()?;
            return self.close(value);
        }
        match self.word() {
            "" => Err(NumberError::NoOperand),
            "sizeof" if self.eat(&['(']) => {
                let (name, rest) = self.0.split_at(self.0.find(')').unwrap_or(self.0.len()));
                self.0 = rest;
                self.close(size_of(name)?)
            }
            word => match word.strip_suffix("Array.BYTES_PER_ELEMENT") {
                Some(name) => size_of(name),
                None => parse_number(word).ok_or_else(|| NumberError::NotANumber(word.to_owned())),
            },
        }
    }

    fn close(&mut self, value: f64) -> Result<f64, NumberError> {
        if self.eat(&[')']) { Ok(value) } else { Err(NumberError::Unclosed) }
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let mut previous = ' ';
        let end = text.find(|c: char| {
            let exponent_sign = matches!((previous, c), ('e' | 'E', '+' | '-')) && !text.starts_with("0x");
            previous = c;
            !(c.is_alphanumeric() || c == '.' || c == '_' || exponent_sign)
        });
        let word;
        (word, self.0) = text.split_at(end.unwrap_or(text.len()));
        word
    }

    fn eat(&mut self, signs: &[char]) -> bool {
        self.0.trim_start().strip_prefix(signs).map(|rest| self.0 = rest).is_some()
    }
}

/// The bytes in a type, as C, OpenGL, GLM, JavaScript or Rust names it.
fn size_of(name: &str) -> Result<f64, NumberError> {
    let lower = name.trim().to_lowercase();
    let plain = ["unsigned ", "signed ", "glm::", "gl"]
        .iter()
        .fold(lower.as_str(), |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    Ok(match plain.strip_suffix("_t").unwrap_or(plain) {
        "char" | "byte" | "ubyte" | "int8" | "uint8" | "i8" | "u8" => 1.0,
        "short" | "ushort" | "half" | "int16" | "uint16" | "float16" | "i16" | "u16" | "f16" => 2.0,
        "float" | "int" | "uint" | "unsigned" | "int32" | "uint32" | "float32" | "i32" | "u32" | "f32" => 4.0,
        "double" | "float64" | "f64" | "vec2" => 8.0,
        "vec3" => 12.0,
        "vec4" => 16.0,
        "mat3" => 36.0,
        "mat4" => 64.0,
        _ => return Err(NumberError::UnknownType(name.trim().to_owned())),
    })
}
