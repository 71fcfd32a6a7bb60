//! The graphics driver, in a process of its own.
//!
//! Users' GLSL is compiled and run only in children of this same program. Nobody can tell beforehand which shader
//! will take minutes or crash the driver, but a process can always be ended. A [`Driver`] is the parent's side of
//! one child, and `server` is the child's.

mod backend;
mod client;
mod frame;
mod loss;
mod mirror;
mod packet;
mod process;
mod protocol;
mod server;
mod spaces;

pub use client::{Advance, Driver, Finished, Pick, Statistics};
pub use frame::Frame;
pub use loss::{Cancel, Loss};
pub use process::{prefer_device, set_program};
pub use server::{is_child, serve};
