//! Everything that talks to OpenGL. Only [`Screen`] is used in the window's own process, and all else in a
//! [driver process](crate::driver).
//!
//! Every GL call relies on the same two things. The context that a [`Gl`] was made from is current
//! on this thread, which holds because a `Gl` cannot leave its thread and a thread has one context.
//! And whatever the driver reads lies inside a buffer, which `scene::Call` has made sure of.

#![allow(unsafe_code)]

mod audit;
mod blocks;
mod buffers;
mod capture;
mod context;
mod counter;
mod enums;
mod frames;
mod job;
mod look;
mod memory;
mod offscreen;
mod pick;
mod probe;
mod program;
mod reflect;
mod region;
mod renderer;
mod runaway;
mod screen;
mod shader;
pub mod slices;
pub mod spaces;
mod state;
mod storage;
mod target;
mod textures;
pub mod values;
mod writing;

pub use audit::Audit;
pub use context::{About, Gl, GlError};
pub use look::camera_of;
pub use memory::release_freed_memory;
pub use offscreen::with_context;
pub use renderer::{Renderer, Stop};
pub use screen::Screen;
