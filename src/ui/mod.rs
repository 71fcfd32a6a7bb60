//! The window.

mod app;
mod app_dialog;
mod authoring;
mod bars;
mod clock;
mod command;
mod compiler;
mod course_browser;
mod job;
mod prompt;

pub mod editor;
mod explainer;
mod feedback;
mod files;
mod gallery;
mod input;
mod input_error;
mod keyboard;
mod layout;
mod live;
mod painter;
mod panel_context;
mod panels;
mod paste;
mod picker;
mod presenting;
mod scheduler;
mod selection;
mod sketch;
mod stages;
mod starter;
mod study;
mod theme;
mod tracer;
mod view;
mod watcher;
mod widgets;
mod window;
mod workbench;

pub use app::App;
pub use picker::Picker;
pub use theme::install as install_theme;
pub use window::{WindowError, open_window};
pub use workbench::Workbench;
