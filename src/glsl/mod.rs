//! GLSL. The driver is the compiler; this reads a shader into a tree, rewrites it for the driver, and maps the
//! driver's messages back to the user's lines and names.

pub mod blocks;
mod build;
mod built_ins;
mod c_struct;
mod declarations;
mod dialect;
pub mod es;
mod fixed_function;
pub mod geometry;
pub mod guard;
mod headroom;
pub mod include;
mod instrument;
pub mod layout;
mod log;
pub mod occurrences;
mod prepared;
pub mod reference;
mod rewrite;
pub mod size;
pub mod spaces;
mod token;
mod translate;
pub mod tree;
mod types;
pub mod values;
pub mod words;
mod zeroing;

pub use blocks::Block;
pub use build::{
    Access, ActiveUniform, Build, Input, Interface, Member, Message, SamplerKind, Severity, Sources,
};
pub use built_ins::BuiltIn;
pub use c_struct::c_struct;
pub use declarations::{Declaration, Storage, declarations, input_locations, storage};
pub use dialect::{Dialect, Support};
pub use fixed_function::fixed_function_name;
pub use headroom::{GEOMETRY_COMPONENTS, components_per_vertex, max_vertices, with_headroom};
pub use instrument::{
    DRAW_NUMBER, FIRST_INSTANCE, FIRST_PRIMITIVE, GROUP_UNIFORMS, INSTANCE, ORIGIN, Origin, Output,
    PASS_COMPONENTS, PICK_LOCATION, RESULT_BLOCKS, instrument, interpolate_as, outputs,
};
pub use log::parse_log;
pub use prepared::{Prepared, user_terms};
pub use token::{Token, TokenKind, find_word, mentions, tokens};
pub use translate::prepare;
pub use types::{Primitive, Scalar, Type};
pub use zeroing::zeroed;
