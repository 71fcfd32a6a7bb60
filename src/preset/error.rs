//! Why a part of a preset cannot be had or changed. Messages are clauses, with names and code in backticks.

use std::io;

use serde::{Deserialize, Serialize};

/// Why a file, a shader's text, a shape or an image cannot be had. Unsaved work stores it as its message.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum LoadError {
    /// Missing, damaged, or of the wrong kind.
    #[error("{0}")]
    Unusable(String),
    #[error("{0}")]
    OverLimit(String),
    /// The file was read, but what it holds is refused.
    #[error("cannot load `{name}`: {cause}")]
    Decoding { name: String, cause: Box<Self> },
}

impl LoadError {
    pub fn unreadable(name: &str, error: &io::Error) -> Self {
        let message = format!("cannot read `{name}`: {error}");
        if error.kind() == io::ErrorKind::FileTooLarge { Self::OverLimit(message) } else { message.into() }
    }

    pub fn is_over_limit(&self) -> bool {
        match self {
            Self::Decoding { cause, .. } => cause.is_over_limit(),
            other => matches!(other, Self::OverLimit(_)),
        }
    }
}

impl<T: AsRef<str>> From<T> for LoadError {
    fn from(why: T) -> Self {
        Self::Unusable(why.as_ref().to_owned())
    }
}

impl From<LoadError> for String {
    fn from(error: LoadError) -> Self {
        error.to_string()
    }
}

/// Why a [`Change`](super::Change) does not apply, or an address cannot be followed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    /// The address leads nowhere, or to another kind of thing than is needed.
    #[error("{0}")]
    BadAddress(String),
    /// The new value, or the piece of text to replace, does not fit what is there.
    #[error("{0}")]
    BadValue(String),
    #[error(transparent)]
    Load(#[from] LoadError),
}
