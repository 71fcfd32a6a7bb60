//! Vertexlab shows how vertex data becomes a picture. ARCHITECTURE.md is the map of these modules.

pub mod arrange;
pub mod cli;
pub mod course;
pub mod doctor;
pub mod document;
pub mod driver;
pub mod exchange;
pub mod explain;
pub mod glsl;
pub mod gpu;
pub mod grading;
mod lines;
pub mod mesh;
pub mod preset;
pub mod record;
pub mod scene;
pub mod trace;
pub mod ui;
pub mod vertex;
