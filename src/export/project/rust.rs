//! A Cargo project with glow and GLFW.

use super::{MOUSE, Parts, indented, source};
use crate::export::{File, Language, print::text::quoted};

const MANIFEST: &str = r#"[package]
name = "picture"
version = "0.1.0"
edition = "2021"

[dependencies]
glow = "0.17"

# Linux uses the system's GLFW. Debian and Ubuntu: apt install libglfw3-dev.
[target.'cfg(target_os = "linux")'.dependencies]
glfw = { version = "0.59", default-features = false, features = ["raw-window-handle-v0-6"] }

# Elsewhere it is built from source, which needs CMake.
[target.'cfg(not(target_os = "linux"))'.dependencies]
glfw = "0.59"

# This project stands by itself, even inside another's folder.
[workspace]
"#;

const MOUSE_START: &str =
    "        let (mut mouse_x, mut mouse_y) = (0.0, 0.0); // In pixels from the bottom left.\n";

const FOLLOW_MOUSE: &str = "            if window.is_hovered() {
                let (x, y) = window.get_cursor_pos();
                (mouse_x, mouse_y) = (x as f32, height as f32 - y as f32);
            }
";

pub fn files(parts: &Parts<'_>) -> Vec<File> {
    vec![source("src/main.rs", main(parts)), source("Cargo.toml", MANIFEST.into())]
}

fn main(parts: &Parts<'_>) -> String {
    let Parts { header, shaders, helpers, size: [width, height], .. } = parts;
    let (title, [major, minor]) = (quoted(Language::Rust, parts.title), parts.version);
    let (setup, frame) = (indented(&parts.setup, 8), indented(&parts.frame, 12));
    let (mouse_start, mouse) = (parts.if_used(&MOUSE, MOUSE_START), parts.if_used(&MOUSE, FOLLOW_MOUSE));
    let clock = parts.if_used(&["clock"], "        glfw.set_time(0.0);\n");
    format!(
        r#"{header}
use glfw::{{Context, WindowHint}};
use glow::HasContext;

{shaders}{helpers}fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let mut glfw = glfw::init_no_callbacks()?;
    glfw.window_hint(WindowHint::ContextVersion({major}, {minor}));
    glfw.window_hint(WindowHint::OpenGlProfile(glfw::OpenGlProfileHint::Core));
    glfw.window_hint(WindowHint::OpenGlForwardCompat(true));
    glfw.window_hint(WindowHint::CocoaRetinaFramebuffer(false));
    glfw.window_hint(WindowHint::Resizable(false));
    let (mut window, _events) = glfw
        .create_window({width}, {height}, {title}, glfw::WindowMode::Windowed)
        .ok_or("Cannot open a window with OpenGL {major}.{minor}.")?;
    window.make_current();
    glfw.set_swap_interval(glfw::SwapInterval::Sync(1));
    let (width, height) = window.get_framebuffer_size();

    // SAFETY: the window's context is current, and no draw reads past the end of a buffer.
    unsafe {{
        let gl = glow::Context::from_loader_function(|name| window.get_proc_address(name));

{setup}

{mouse_start}{clock}        while !window.should_close() {{
{mouse}{frame}

            window.swap_buffers();
            glfw.poll_events();
        }}
    }}
    Ok(())
}}
"#
    )
}
