//! A call's arguments as what OpenGL takes them for, or the reason why they cannot be.

use super::names;
use crate::{
    import::code::{Call, Heap, Span, Value},
    preset::Choice,
};

/// Why a call is not carried over, to follow “since”.
#[derive(Clone, Debug, PartialEq)]
pub struct Lack(pub String);

/// `None` where the call is not this handler's.
pub type Handled = Result<Option<Value>, Lack>;

/// What a handler gives for a call that has no result.
pub const DONE: Handled = Ok(Some(Value::Null));

pub struct Arguments<'a, 'c> {
    pub call: &'a Call<'c>,
    pub heap: &'a mut Heap,
}

impl<'c> Arguments<'_, 'c> {
    pub fn all(&self) -> &'c [Value] {
        self.call.arguments
    }

    pub fn at(&self) -> Span {
        self.call.at
    }

    pub fn get(&self, nth: usize) -> Result<&'c Value, Lack> {
        self.all().get(nth).ok_or_else(|| Lack("it has too few arguments".to_owned()))
    }

    pub fn has_text(&self) -> bool {
        self.all().iter().any(|value| value.text().is_some())
    }

    pub fn unknown(&self, nth: usize) -> Lack {
        Lack(format!("the value of {} is not known", self.call.quote(self.call.place_of(nth))))
    }

    pub fn unsupported(&self, nth: usize) -> Lack {
        Lack(format!("a preset has no place for {}", self.call.quote(self.call.place_of(nth))))
    }

    pub fn number(&self, nth: usize) -> Result<f64, Lack> {
        self.get(nth)?.number().ok_or_else(|| self.unknown(nth))
    }

    pub fn integer(&self, nth: usize) -> Result<i64, Lack> {
        Ok(self.number(nth)? as i64)
    }

    pub fn index(&self, nth: usize) -> Result<usize, Lack> {
        Ok(self.number(nth)? as usize)
    }

    pub fn flag(&self, nth: usize) -> Result<bool, Lack> {
        Ok(self.number(nth)? != 0.0)
    }

    /// One that is not among the known ones is not one that a preset has.
    pub fn constant(&self, nth: usize) -> Result<u32, Lack> {
        let is_constant = |word: &str| !word.contains(char::is_lowercase);
        match self.get(nth)? {
            own if own.word().is_some_and(is_constant) => Err(self.unsupported(nth)),
            _ => Ok(self.integer(nth)? as u32),
        }
    }

    pub fn choice<C: Choice>(&self, nth: usize) -> Result<C, Lack> {
        names::choice(self.constant(nth)?).ok_or_else(|| self.unsupported(nth))
    }

    pub fn text(&self, nth: usize) -> Result<String, Lack> {
        self.get(nth)?.text().map(|text| text.to_string()).ok_or_else(|| self.unknown(nth))
    }
}
