//! `main.c`, with files for make and for CMake.

use super::{MOUSE, Parts, indented, source};
use crate::export::{File, Language, print::text::quoted};

const MAKEFILE: &str = "\
# Needs GLFW. Debian and Ubuntu: apt install libglfw3-dev pkg-config. macOS: brew install glfw pkg-config.
OPENGL := $(if $(filter Darwin,$(shell uname)),-framework OpenGL,-lGL)
CFLAGS ?= -std=c11 -Wall -O2

main: main.c
\t$(CC) $(CFLAGS) main.c -o main $(shell pkg-config --cflags --libs glfw3) $(OPENGL) -lm

.PHONY: run
run: main
\t./main
";

const CMAKE_LISTS: &str = "\
# Needs GLFW, and on Windows also GLEW. Run the program from this folder.
cmake_minimum_required(VERSION 3.16)
project(main C)
set(CMAKE_C_STANDARD 11)

find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
add_executable(main main.c)
target_link_libraries(main glfw OpenGL::GL)
if(WIN32)
  find_package(GLEW REQUIRED)
  target_link_libraries(main GLEW::GLEW)
else()
  target_link_libraries(main m)
endif()
";

const MOUSE_START: &str = "    float mouseX = 0.0f, mouseY = 0.0f; // In pixels from the bottom left.\n";

const FOLLOW_MOUSE: &str = "        if (glfwGetWindowAttrib(window, GLFW_HOVERED)) {
            double x, y;
            glfwGetCursorPos(window, &x, &y);
            mouseX = (float)x;
            mouseY = (float)(height - y);
        }
";

pub fn files(parts: &Parts<'_>) -> Vec<File> {
    vec![
        source("main.c", main(parts)),
        source("Makefile", MAKEFILE.into()),
        source("CMakeLists.txt", CMAKE_LISTS.into()),
    ]
}

fn main(parts: &Parts<'_>) -> String {
    let Parts { header, shaders, helpers, size: [width, height], .. } = parts;
    let (title, [major, minor]) = (quoted(Language::C, parts.title), parts.version);
    let (setup, frame) = (indented(&parts.setup, 4), indented(&parts.frame, 8));
    let (mouse_start, mouse) = (parts.if_used(&MOUSE, MOUSE_START), parts.if_used(&MOUSE, FOLLOW_MOUSE));
    let time = parts.if_used(&["time_t"], "#include <time.h>\n");
    let clock = parts.if_used(&["clock"], "    glfwSetTime(0.0);\n");
    format!(
        r#"{header}
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
{time}
// Only Windows needs a library to find OpenGL's functions.
#ifdef _WIN32
#include <GL/glew.h>
#else
#define GL_GLEXT_PROTOTYPES
#define GL_SILENCE_DEPRECATION
#define GLFW_INCLUDE_GLCOREARB
#endif
#include <GLFW/glfw3.h>

{shaders}{helpers}int main(void) {{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, {major});
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, {minor});
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_COCOA_RETINA_FRAMEBUFFER, GLFW_FALSE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow({width}, {height}, {title}, NULL, NULL);
    if (!window) {{
        fprintf(stderr, "Cannot open a window with OpenGL {major}.{minor}.\n");
        return EXIT_FAILURE;
    }}
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
#ifdef _WIN32
    glewExperimental = GL_TRUE;
    glewInit();
#endif
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);

{setup}

{mouse_start}{clock}    while (!glfwWindowShouldClose(window)) {{
{mouse}{frame}

        glfwSwapBuffers(window);
        glfwPollEvents();
    }}
    glfwTerminate();
    return EXIT_SUCCESS;
}}
"#
    )
}
