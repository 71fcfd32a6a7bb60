//! The window as a user meets it: its panels through egui_kittest, and the real one under Xvfb.

#![cfg_attr(windows, allow(unused, reason = "some helpers serve only tests that need Linux"))]

mod access;
mod appearance;
mod attributes;
mod blocks;
mod buffers;
mod calls;
mod cards;
mod class;
#[cfg(target_os = "linux")]
mod crashes;
mod dispatches;
mod draws;
mod editor;
#[cfg(target_os = "linux")]
mod endurance;
mod exercises;
mod explaining;
mod feedback;
mod files;
mod freezes;
mod gallery;
mod history;
mod importing;
mod layouts;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod live;
mod looking;
mod marks;
mod matrices;
#[cfg(target_os = "linux")]
mod mishaps;
mod notes;
mod passes;
mod pasting;
#[path = "../engine/plain_driver.rs"]
mod plain_driver;
mod presenting;
#[cfg(target_os = "linux")]
mod real_window;
#[cfg(target_os = "linux")]
mod running;
mod shaders;
mod sharing;
mod slow;
mod spaces;
mod starting;
mod steps;
mod support;
mod textures;
#[path = "../engine/too_large.rs"]
mod too_large;
mod tracing;
mod uniforms;
mod upgrading;
mod watching;
mod written;
mod xvfb;
