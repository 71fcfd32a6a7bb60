//! A call's arguments as what OpenGL takes them for, or the reason why they cannot be.

use crate::{
    counts::counted,
    import::code::{Call, Heap, Name, Span, Value},
    preset::Choice,
};

/// Why a call is not carried over, to follow “since”.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CallError {
    #[error("{0} is not known")]
    Unknown(String),
    #[error("the numbers of `{0}` are not known")]
    UnknownArray(Name),
    #[error("the reader does not take {0}")]
    Unsupported(String),
    #[error("{} are too many", counted(*.0, "byte"))]
    TooLarge(usize),
    /// The state that the call meets, or what a preset can hold, rules it out.
    #[error("{0}")]
    Impossible(&'static str),
}

/// `None` where the call is not this handler's.
pub type Handled = Result<Option<Value>, CallError>;

/// What a handler gives for a call that has no result.
pub const DONE: Handled = Ok(Some(Value::Null));

pub struct Arguments<'a> {
    pub call: &'a Call<'a>,
    pub heap: &'a mut Heap,
}

impl<'a> Arguments<'a> {
    pub fn all(&self) -> &'a [Value] {
        self.call.arguments
    }

    pub fn at(&self) -> Span {
        self.call.at
    }

    pub fn get(&self, nth: usize) -> Result<&'a Value, CallError> {
        self.all().get(nth).ok_or(CallError::Impossible("it has too few arguments"))
    }

    pub fn has_text(&self) -> bool {
        self.all().iter().any(|value| value.text().is_some())
    }

    pub fn unknown(&self, nth: usize) -> CallError {
        CallError::Unknown(format!("the value of {}", self.call.quote_argument(nth)))
    }

    pub fn unsupported(&self, nth: usize) -> CallError {
        CallError::Unsupported(self.call.quote_argument(nth))
    }

    pub fn number(&self, nth: usize) -> Result<f64, CallError> {
        self.get(nth)?.number().ok_or_else(|| self.unknown(nth))
    }

    /// All the numbers in the arguments from this one on, be they numbers or lists.
    pub fn numbers_from(&self, first: usize) -> Result<Vec<f64>, CallError> {
        let numbers = |nth| self.heap.numbers(&self.all()[nth]).ok_or_else(|| self.unknown(nth));
        Ok((first..self.all().len()).map(numbers).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Stores results through the arguments that are pointers, in order.
    pub fn write_out(&mut self, results: impl IntoIterator<Item = Value>) {
        for (place, result) in self.all().iter().filter_map(Value::place).zip(results) {
            self.heap.set(place, result);
        }
    }

    pub fn integer(&self, nth: usize) -> Result<i64, CallError> {
        Ok(self.number(nth)? as i64)
    }

    pub fn index(&self, nth: usize) -> Result<usize, CallError> {
        Ok(self.number(nth)? as usize)
    }

    pub fn flag(&self, nth: usize) -> Result<bool, CallError> {
        Ok(self.number(nth)? != 0.0)
    }

    /// An argument that is a `GL_` constant. One that is not among the known ones is not one that a preset has.
    pub fn constant(&self, nth: usize) -> Result<u32, CallError> {
        let is_constant = |word: &str| !word.contains(char::is_lowercase);
        match self.get(nth)? {
            value if value.word().is_some_and(is_constant) => Err(self.unsupported(nth)),
            _ => Ok(self.integer(nth)? as u32),
        }
    }

    pub fn choice<C: Choice>(&self, nth: usize) -> Result<C, CallError> {
        C::from_gl(self.constant(nth)?).ok_or_else(|| self.unsupported(nth))
    }

    pub fn text(&self, nth: usize) -> Result<String, CallError> {
        self.get(nth)?.text().map(|text| text.to_string()).ok_or_else(|| self.unknown(nth))
    }
}
