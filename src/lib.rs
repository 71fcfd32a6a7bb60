//! Vertexlab shows how vertex data becomes a picture. ARCHITECTURE.md is the map of these modules.

pub mod arrange;
pub mod calls;
pub mod class;
pub mod cli;
pub mod counts;
pub mod course;
pub mod doctor;
pub mod document;
pub mod driver;
pub mod explain;
pub mod export;
pub mod glsl;
pub mod gpu;
pub mod grading;
pub mod import;
mod lines;
pub mod mesh;
pub mod preset;
pub mod record;
pub mod rename;
pub mod run;
pub mod scene;
pub mod trace;
pub mod ui;
pub mod vertex;
