//! Everything below the window, against the real driver. One binary, so that it links only once.

mod cases;
mod commands;
mod dialects;
mod drawing;
mod fetch;
mod files;
mod logs;
mod numbers;
mod reading;
mod saving;
mod support;
mod typing;
mod uniforms;
