//! OpenGL calls as plain data, and what they amount to.
//!
//! A recorder sends `Message`s. `state` keeps OpenGL's state by them, and notes each draw with all that it reads.
//! `Tracker` cuts that into frames. Of a `Frame`, `assemble` makes a preset, and `mistakes` says what is wrong with the
//! calls themselves. `listed` goes the other way, from a preset to calls.

mod assemble;
mod call;
mod frame;
mod history;
mod listed;
mod message;
mod mistakes;
mod registry;
mod state;
mod tracker;

pub use assemble::{Assembled, assemble};
use call::Argument;
pub use call::{Call, Mark, Names, Object};
pub use frame::{Frame, Logged};
pub use listed::{Listed, listed};
pub use message::{Message, StackFrame};
pub use mistakes::{Mistake, mistakes};
pub use state::{Bound, Gap, Note};
pub use tracker::{Status, Tracker};
