//! The window as a user meets it: its panels through egui_kittest, and the real one under Xvfb.

mod access;
mod appearance;
mod attributes;
mod buffers;
mod calls;
mod draws;
mod editor;
mod endurance;
mod exercises;
mod explaining;
mod feedback;
mod files;
mod freezes;
mod gallery;
mod history;
mod importing;
mod lessons;
mod limits;
mod live;
mod mishaps;
mod pasting;
#[path = "../engine/plain_driver.rs"]
mod plain_driver;
mod presenting;
mod real_window;
mod shaders;
mod sharing;
mod slow;
mod steps;
mod support;
mod textures;
#[path = "../engine/too_large.rs"]
mod too_large;
mod tracing;
mod uniforms;
mod watching;
mod xvfb;
