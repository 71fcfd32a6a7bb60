//! Everything below the window, against the real driver. One binary, so that it links only once.

#![cfg_attr(windows, allow(unused, reason = "some helpers serve only tests that need Linux"))]

mod arranging;
mod assets;
mod c_struct;
mod cases;
mod check;
mod class;
mod commands;
mod curriculum;
mod dialects;
mod dragging;
mod drawing;
mod driver;
mod explaining;
#[cfg(target_os = "linux")]
mod exporting;
mod faults;
mod feeding;
mod fetch;
mod files;
mod format;
mod fuzzed;
mod importing;
mod includes;
mod inspect;
mod judging;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod logs;
mod loops;
mod meshes;
#[cfg(target_os = "linux")]
mod mishaps;
mod notes;
mod numbers;
mod packing;
mod pipeline;
mod pixels;
mod plain_driver;
mod playgrounds;
mod reading;
mod recorded;
mod recording;
mod reference;
mod renaming;
mod saving;
mod shapes;
mod steps;
#[cfg(target_os = "linux")]
mod strict;
mod support;
mod tessellation;
mod textures;
mod too_large;
mod tracing;
mod tree;
mod tutorials;
mod typing;
mod uniforms;
mod values;
#[expect(dead_code, reason = "only the server is needed here")]
#[path = "../window/xvfb.rs"]
mod xvfb;
