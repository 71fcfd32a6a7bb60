//! The library that `vertexlab run` loads into a program, to report its OpenGL calls.
//!
//! `build.rs` compiles it by itself, so it has only the standard library. `system` gets the program's calls to the
//! `hooks`. Each makes the real call, and then has the `Recorder` send it. What a call means is for Vertexlab to say.
//!
//! An unsafe function here is handed what the program handed to OpenGL, and reads no more of it than the driver does.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "nearly every line calls into C")]

/// Calls an OpenGL function that has no hook, or goes round its hook. Gives the default where there is none.
macro_rules! gl {
    ($name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        static ADDRESS: crate::hooks::Real = crate::hooks::Real::new();
        let address = ADDRESS.get(concat!(stringify!($name), "\0"));
        let function = std::mem::transmute::<usize, Option<unsafe extern "system" fn($($type),*) $(-> $result)?>>;
        function(address).map(|function| function($($value),*)).unwrap_or_default()
    }};
}

mod arguments;
mod context;
mod hooks;
#[cfg(windows)]
mod inject;
mod memory;
mod recorder;
mod reflection;
mod stack;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "linux.rs")]
mod system;
mod unpacking;
mod wire;
