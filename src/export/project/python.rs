//! One script with PyOpenGL, GLFW and NumPy.

use super::{MOUSE, Parts, indented};
use crate::export::{Language, print::text::quoted};

const IMPORT_COLUMNS: usize = 100;

const MOUSE_START: &str = "    mouse_x, mouse_y = 0.0, 0.0  # In pixels from the bottom left.\n";

const FOLLOW_MOUSE: &str = "        if glfw.get_window_attrib(window, glfw.HOVERED):
            x, y = glfw.get_cursor_pos(window)
            mouse_x, mouse_y = x, height - y
";

pub fn script(parts: &Parts<'_>) -> String {
    let Parts { header, shaders, helpers, size: [width, height], .. } = parts;
    let (title, [major, minor]) = (quoted(Language::Python, parts.title), parts.version);
    let (setup, frame) = (indented(&parts.setup, 4), indented(&parts.frame, 8));
    let (mouse_start, mouse) = (parts.if_used(&MOUSE, MOUSE_START), parts.if_used(&MOUSE, FOLLOW_MOUSE));
    let clock = parts.if_used(&["clock"], "    glfw.set_time(0.0)\n");
    let imports = [
        ("ctypes", "import ctypes\n"),
        ("struct", "import struct\n"),
        ("datetime", "from datetime import datetime, timezone\n"),
        ("Path", "from pathlib import Path\n"),
    ];
    let imports = imports.map(|(word, import)| parts.if_used(&[word], import)).concat();
    let (typing, opengl) =
        (parts.if_used(&["NDArray"], "from numpy.typing import NDArray\n"), opengl_names(parts));
    // Only the first two lines could name an encoding, so the user's text starts after them.
    format!(
        r#"# /// script
# dependencies = ["glfw", "numpy", "PyOpenGL"]
# ///

{header}
{imports}
import glfw
import numpy as np
{typing}from OpenGL.GL import (
{opengl})

{shaders}
{helpers}def main() -> None:
    glfw.init()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, {major})
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, {minor})
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
    glfw.window_hint(glfw.COCOA_RETINA_FRAMEBUFFER, False)
    glfw.window_hint(glfw.RESIZABLE, False)
    window = glfw.create_window({width}, {height}, {title}, None, None)
    if not window:
        raise SystemExit("Cannot open a window with OpenGL {major}.{minor}.")
    glfw.make_context_current(window)
    glfw.swap_interval(1)
    width, height = glfw.get_framebuffer_size(window)

{setup}

{mouse_start}{clock}    while not glfw.window_should_close(window):
{mouse}{frame}

        glfw.swap_buffers(window)
        glfw.poll_events()
    glfw.terminate()


if __name__ == "__main__":
    main()
"#
    )
}

/// All that the script takes from PyOpenGL, several to a line.
fn opengl_names(parts: &Parts<'_>) -> String {
    let is_opengl = |word: &&String| {
        word.starts_with("GL")
            || word.strip_prefix("gl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let mut lines: Vec<String> = Vec::new();
    for word in parts.used.iter().filter(is_opengl) {
        match lines.last_mut().filter(|line| line.len() + word.len() + 2 <= IMPORT_COLUMNS) {
            Some(line) => *line += &format!(" {word},"),
            None => lines.push(format!("    {word},")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
