//! From typed numbers to bytes, and from bytes to what a vertex shader receives.

mod assembly;
mod block;
mod component;
mod indices;
mod numbers;
mod pointer;
mod rows;
mod sections;
mod sum;
mod words;

pub use assembly::{Assembly, partition_point};
pub use block::Block;
pub use indices::IndexReader;
pub use numbers::{Fault, FaultKind, Numbers};
pub use pointer::Pointer;
pub use rows::Rows;
pub use sections::Section;
pub use sum::{NumberError, evaluate, evaluate_integer, evaluate_unsigned};
pub use words::parse_number;
