//! The type of any variable or expression.

use std::sync::Arc;

use super::{SymbolId, Tree};
use crate::glsl::{Scalar, Type};

/// No driver has room for an array of more dimensions.
const MOST_DIMENSIONS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataType {
    pub base: Base,
    /// For each dimension of an array, the outermost first: its length, where that is known.
    pub lengths: Vec<Option<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Base {
    #[default]
    Unknown,
    /// A number, a vector or a matrix.
    Numeric(Type),
    /// `void`, a sampler or another of the language's own, by its name.
    Other(Arc<str>),
    /// A struct or a block.
    Record(SymbolId),
}

impl From<Base> for DataType {
    fn from(base: Base) -> Self {
        Self { base, lengths: Vec::new() }
    }
}

impl From<Type> for DataType {
    fn from(numeric: Type) -> Self {
        Base::Numeric(numeric).into()
    }
}

impl DataType {
    pub fn vector(scalar: Scalar, rows: usize) -> Self {
        Type::vector(scalar, rows).into()
    }

    /// One of the language's own.
    pub fn named(name: &str) -> Option<Self> {
        match Type::from_name(name) {
            Some(numeric) if numeric.scalar != Scalar::Opaque => Some(numeric.into()),
            None if !matches!(name, "void" | "gl_PerVertex") => None,
            _ => Some(Base::Other(name.into()).into()),
        }
    }

    pub fn array_of(&self, lengths: impl IntoIterator<Item = Option<u32>>) -> Self {
        let lengths = lengths.into_iter().chain(self.lengths.iter().copied()).take(MOST_DIMENSIONS).collect();
        Self { base: self.base.clone(), lengths }
    }

    /// `None` for an array too.
    pub fn numeric(&self) -> Option<Type> {
        match self.base {
            Base::Numeric(numeric) if self.lengths.is_empty() => Some(numeric),
            _ => None,
        }
    }

    /// Also for an array of them.
    pub fn record(&self) -> Option<SymbolId> {
        if let Base::Record(record) = self.base { Some(record) } else { None }
    }

    /// What an index picks out of it.
    pub fn element(&self) -> Self {
        match (&self.lengths[..], self.numeric()) {
            ([_, inner @ ..], _) => Self { base: self.base.clone(), lengths: inner.to_vec() },
            (_, Some(whole)) => Self::vector(whole.scalar, if whole.columns > 1 { whole.rows } else { 1 }),
            _ => Self::default(),
        }
    }
}

impl Tree {
    /// As GLSL spells it, without any array's brackets. `None` where it is not known.
    pub fn base_name(&self, data_type: &DataType) -> Option<String> {
        Some(match &data_type.base {
            Base::Unknown => return None,
            Base::Numeric(numeric) => numeric.to_string(),
            Base::Other(name) => name.to_string(),
            Base::Record(record) => self.name(&self.symbols()[*record]).to_owned(),
        })
    }

    pub fn type_name(&self, data_type: &DataType) -> Option<String> {
        let brackets = |length: &Option<u32>| length.map_or("[]".to_owned(), |length| format!("[{length}]"));
        Some(self.base_name(data_type)? + &data_type.lengths.iter().map(brackets).collect::<String>())
    }
}
