//! Everything that talks to OpenGL, and the only `unsafe` code.
//!
//! Every GL call relies on the same two things. The context that a [`Gl`] was made from is current
//! on this thread, which holds because a `Gl` cannot leave its thread and a thread has one context.
//! And whatever the driver reads lies inside a buffer, which `scene::Call` has made sure of.

#![allow(unsafe_code)]

mod blocks;
mod buffers;
mod capture;
mod context;
mod counter;
mod enums;
mod frames;
mod headless;
mod job;
mod lab;
mod memory;
mod pick;
mod probe;
mod program;
mod reflect;
mod renderer;
mod runaway;
mod shader;
mod show;
pub mod slices;
mod state;
mod target;
mod textures;
pub mod values;

pub use context::{Gl, GlError};
pub use headless::headless;
pub use memory::{release_freed_memory, with_deep_stack};
pub use renderer::{Renderer, Stop};

pub use crate::scene::Picture;
