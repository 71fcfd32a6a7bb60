//! Why a panel does not take the name or the list that was typed into it.

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("Type an input's name, or its location")]
    NoInput,
    #[error("A buffer needs a name")]
    NoBufferName,
    #[error("It needs a name")]
    NoTextureName,
    /// With the kind of thing that has the name.
    #[error("Another {0} has this name")]
    NameTaken(&'static str),
    /// With a list of the types that there are.
    #[error("The types are {0}")]
    UnknownType(String),
}
