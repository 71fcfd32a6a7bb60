//! Everything below the window, against the real driver. One binary, so that it links only once.

mod arranging;
mod assets;
mod cases;
mod check;
mod commands;
mod curriculum;
mod dialects;
mod dragging;
mod drawing;
mod explaining;
mod exporting;
mod fetch;
mod files;
mod fuzzed;
mod importing;
mod includes;
mod inspect;
mod judging;
mod limits;
mod logs;
mod loops;
mod meshes;
mod mishaps;
mod numbers;
mod packing;
mod pixels;
mod plain_driver;
mod playgrounds;
mod reading;
mod recording;
mod reference;
mod saving;
mod shapes;
mod steps;
mod support;
mod tessellation;
mod textures;
mod too_large;
mod tracing;
mod tutorials;
mod typing;
mod uniforms;
mod values;
#[expect(dead_code, reason = "only the server is needed here")]
#[path = "../window/xvfb.rs"]
mod xvfb;
