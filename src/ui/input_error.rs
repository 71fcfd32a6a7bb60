//! Why a field does not take what was typed into it.

use crate::vertex::NumberError;

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("Type a width and a height, such as 256 x 128, or nothing")]
    NotASize,
    #[error("It takes two numbers, such as 0 to 1")]
    NotARange,
    #[error("Each takes two numbers")]
    NotAPair,
    #[error("Type an input's name, or its location")]
    NoInput,
    /// With the last invocation that there is.
    #[error("Type an invocation from 0 to {0}, or nothing")]
    NoInvocation(String),
    #[error("A buffer needs a name")]
    NoBufferName,
    #[error("It needs a name")]
    NoName,
    /// With the kind of thing that has the name.
    #[error("Another {0} has this name")]
    NameTaken(&'static str),
    /// With a list of the types that there are.
    #[error("The types are {0}")]
    UnknownType(String),
}
