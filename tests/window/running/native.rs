//! Programs in C and Python: their pictures, and their mistakes.

use super::{Change, HOUSE, PYTHON, Project, assert_none};
use crate::support::{BLUE, color_at, read_png};

const SCENE: [([f32; 2], [u8; 3]); 6] = [
    ([-0.5, 0.0], [128, 0, 0]),
    ([-0.2, 0.6], [0, 128, 0]),
    ([-0.8, 0.6], [128; 3]),
    ([0.5, -0.5], [255, 255, 0]),
    ([0.5, 0.5], [255, 255, 0]),
    ([0.5, 0.0], BLUE),
];

/// A change to `scene.c`, words of the first finding, and code on its line.
#[rustfmt::skip]
const MISTAKES: [(Change<'_>, &str, &str); 28] = [
    (("sizeof pair_data, pair_data", "0, pair_data"), "`pair` is given only 0 bytes", "0, pair_data"),
    (("6, GL_UNSIGNED_SHORT, NULL", "6, GL_UNSIGNED_SHORT, order_data"), "An address is given as the offset", "glDrawElements"),
    (("GL_FALSE, 0, NULL)", "GL_FALSE, 0, corner_data)"), "An address is given as the offset into `corners`", "corner_data)"),
    (("    glBindVertexArray(0);", "glDeleteBuffers(1, &corners);"), "`corners` is deleted", "glDeleteBuffers"),
    (("    glEnable(GL_DEPTH_TEST);", "glDeleteTextures(1, &image);"), "`image` is deleted", "glDeleteTextures"),
    (("    glEnable(GL_DEPTH_TEST);", "glColor3f(1, 1, 1);"), "none of old OpenGL's calls", "glColor3f"),
    (("sizeof pair_data, pair_data", "sizeof &pair_data, pair_data"), "the size of a pointer", "&pair_data"),
    (("tile), set_pointers();", "tile);"), "`tile` is bound for a draw, but that reads `pair`", "GL_ARRAY_BUFFER, tile"),
    (("Pointer(1, 3", "Pointer(0, 3"), "second pointer", "(void *)12"),
    (("glBindVertexArray(0);", "glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);"), "element buffer is unbound", "BUFFER, 0)"),
    (("glBindVertexArray(shape_array);", "glBindVertexArray(0);"), "No vertex array is bound", "glVertexAttribPointer(0, 3"),
    (("\"width\"), 1.0f", "\"widht\"), 1.0f"), "no uniform `widht`", "widht"),
    (("glUniform1f(", "glUniform1i("), "`glUniform1i` does not fit `width`", "\"width\""),
    (("\n    glUseProgram(card);", ""), "no program is in use", "\"width\""),
    (("\"image\"), 1)", "\"image\"), image)"), "`image` is given a texture's name", "\"image\""),
    (("\"image\"), 1)", "\"image\"), GL_TEXTURE1)"), "`image` is given no texture unit", "GL_TEXTURE1)"),
    (("glUniform1i(glGetUniformLocation(card, \"image\"), 1);", ""), "`image` is never given a texture unit", "glDrawElements"),
    (("glUniformBlockBinding(card, glGetUniformBlockIndex(card, \"Look\"), 2);", ""), "`Look` is never given a binding", "glDrawElements"),
    (("glPixelStorei(GL_UNPACK_ALIGNMENT, 1);", ""), "not padded to 4 bytes", "GL_RGB, 3, 3"),
    (("glViewport(0, 0, 200, 160);", ""), "viewport is still that of another framebuffer", "glDrawArraysInstanced"),
    (("glFramebufferRenderbuffer(", "(void)("), "framebuffer has no depth buffer", "GL_TRIANGLES, 0, 12"),
    (("glRenderbufferStorage(", "(void)("), "framebuffer is incomplete", "glClear(GL_DEPTH"),
    (("GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT", "GL_COLOR_BUFFER_BIT"), "depth is never cleared", "glClear(GL_COLOR"),
    (("glClearColor(0, 0, 1, 1);\n        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);",
      "glDepthMask(0); glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT); glDepthMask(1);"), "because it is masked", "glDepthMask(0)"),
    (("6, GL_UNSIGNED_SHORT", "6, GL_SHORT"), "`GL_SHORT` is no type for indices", "glDrawElements"),
    (("        swap();", ""), "never swaps", "glDrawElements"),
    (("v_color = color;", "v_color = colour;"), "colour", "v_color = colour"),
    (("GL_FALSE, 24, (void *)0", "GL_FALSE, 6, (void *)0"), "stride", "GL_FALSE, 6"),
];

#[test]
fn a_c_program_is_recorded_to_its_own_picture() {
    let project = Project::new();
    project.assert_draws(&[project.build(&[])], &SCENE);
}

#[test]
fn a_c_program_has_each_mistake_found_first_and_at_its_line() {
    let project = Project::new();
    assert_none(
        MISTAKES.map(|(change, words, code)| project.misjudged(&[project.build(&[change])], words, code)),
    );
}

#[test]
fn a_c_program_reads_the_errors_that_it_would_read_alone() {
    let project = Project::new();
    let reading = "glEnable(7); swap(); int first = glGetError(); printf(\"errors %x %x\\n\", first, glGetError()); return 0;";
    let said = project.run(&["--check", "--", project.build(&[("swap();", reading)])]).said;
    assert!(said.contains("errors 500 0"), "{said}");
}

#[test]
fn a_c_program_gives_the_frame_that_is_asked_for() {
    let project = Project::new();
    let program = project.build(&[("glClearColor(0, 0, 1, 1)", "glClearColor(0, 0, frame / 255.0f, 1)")]);
    for (options, frame) in [(&[][..], 3), (&["--frame", "40"][..], 40)] {
        let outcome = project.run(&[options, &["--picture", "out.png", "--", program]].concat());
        assert_eq!(outcome.code, Some(0), "{}", outcome.said);
        assert_eq!(color_at(&read_png(&project.folder().join("out.png")), [0.5, 0.0]), [0, 0, frame]);
    }
}

#[test]
fn a_draw_that_is_out_of_view_in_this_frame_is_no_problem() {
    let project = Project::new();
    let program = project.build(&[("SQUARE(0.2, -0.8", "SQUARE(1.2, -0.8")]);
    project.assert_draws(&[program], &[([0.5, -0.5], BLUE)]);
}

#[test]
fn an_offset_past_a_large_buffer_is_not_called_an_address() {
    let project = Project::new();
    let large = ("sizeof corner_data, corner_data", "1 << 21, NULL");
    let program = project.build(&[large, ("GL_FALSE, 0, NULL)", "GL_FALSE, 0, (void *)(4 << 21))")]);
    let outcome = project.run(&["--check", "--", program]);
    assert!(outcome.code == Some(1) && !outcome.printed.contains("An address"), "{}", outcome.printed);
}

#[test]
fn an_empty_texture_is_a_problem_only_where_it_is_read() {
    let project = Project::new();
    let empty = ("GL_RGB, 3, 3", "GL_RGB, 0, 0");
    assert_none([project.misjudged(&[project.build(&[empty])], "`image`", "")]);
    let outcome =
        project.run(&["--check", "--", project.build(&[empty, ("\"width\"), 1.0f", "\"width\"), 0.0f")])]);
    assert_eq!(outcome.code, Some(0), "{}", outcome.printed);
}

#[test]
fn what_libraries_do_with_no_harm_is_no_problem() {
    let project = Project::new();
    let shader = "in vec2 position, morph; uniform float weight; uniform mat4 for_normals;
void main() { gl_Position = vec4((for_normals * vec4(position + weight * morph, 0.0, 0.0)).xyz, 1.0); }";
    let matrix = "glUseProgram(program); glUniformMatrix4fv(glGetUniformLocation(program, 'for_normals'), 1, False, \
        [1, 0, 0, 5, 0, 1, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1]); glUniform1f(glGetUniformLocation(program, 'weight'), 0)";
    let plain = "in vec2 position;\nvoid main() { gl_Position = vec4(position, 0.0, 1.0); }";
    project.change("house.py", &[(plain, shader), ("glUseProgram(program)", matrix)]);
    let outcome = project.run(&["--check", "--", PYTHON, "house.py"]);
    assert_eq!(outcome.code, Some(0), "{}{}", outcome.printed, outcome.said);
}

#[test]
fn opengl_es_reads_arrays_from_memory_by_the_indices_of_a_buffer() {
    let project = Project::new();
    let hint = "glfw.init(); glfw.window_hint(glfw.CLIENT_API, glfw.OPENGL_ES_API); glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)";
    let indexed = "glBindBuffer(GL_ARRAY_BUFFER, 0); glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, corners)
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, order); glBufferData(GL_ELEMENT_ARRAY_BUFFER, bytes([0, 1, 2, 3]), GL_STATIC_DRAW)
    glUniform3f(glGetUniformLocation(program, 'color'), 1, 0, 0); glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, None)
    glfw.swap_buffers(window); continue";
    let corners = "order, corners = glGenBuffers(1), numpy.array([-0.7, 0, 0.7, 0, -0.2, 0.8, 0.2, 0.8], 'f4')\nwhile True:";
    project.change(
        "house.py",
        &[
            ("glfw.init()", hint),
            ("330 core\nin", "300 es\nin"),
            ("330 core\nuniform", "300 es\nprecision highp float; uniform"),
            ("while True:", corners),
            ("glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, None)", indexed),
        ],
    );
    project.assert_draws(&[PYTHON, "house.py"], &HOUSE);
}

#[test]
fn contexts_that_share_nothing_get_no_false_finding() {
    let project = Project::new();
    let other = "glfw.make_context_current(glfw.create_window(50, 50, 'other', None, None))
glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1)); glBufferData(GL_ARRAY_BUFFER, bytes(8), GL_STATIC_DRAW)
glfw.make_context_current(window)
while True:";
    project.change("house.py", &[("while True:", other)]);
    let outcome = project.run(&["--check", "--", PYTHON, "house.py"]);
    assert!(
        outcome.code == Some(3) && outcome.said.contains("not kept apart"),
        "{}{}",
        outcome.printed,
        outcome.said
    );
}

#[test]
fn python_is_recorded_with_pyopengl_and_with_moderngl() {
    let project = Project::new();
    project.assert_draws(&[PYTHON, "house.py"], &HOUSE);
    project.assert_draws(&[PYTHON, "house_moderngl.py"], &HOUSE);
}

#[test]
fn python_has_its_mistakes_at_its_own_lines() {
    let project = Project::new();
    project.change("house.py", &[("glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, None)", "")]);
    project.change("house_moderngl.py", &[("corners, \"f4\"", "corners"), ("[-0.7, 0,", "[-0.7, 1e-16,")]);
    assert_none([
        project.misjudged(
            &[PYTHON, "house.py"],
            "`roof` is bound for a draw, but that reads `walls`",
            "roof)",
        ),
        project.misjudged(&[PYTHON, "house_moderngl.py"], "f64", "context."),
    ]);
}

#[test]
fn a_call_that_no_preset_holds_is_named_once_and_nothing_is_claimed() {
    let project = Project::new();
    let old = "    glBegin(GL_TRIANGLES); glVertex2f(-1, 1); glVertex2f(-1, 0); glVertex2f(0, 1); glEnd()\n    glfw.swap";
    project.change("house.py", &[("    glfw.swap", old)]);
    let outcome = project.run(&["--check", "--", PYTHON, "house.py"]);
    assert_eq!(outcome.code, Some(3), "{}{}", outcome.printed, outcome.said);
    assert_eq!(outcome.said.matches("`glBegin`").count(), 1, "{}", outcome.said);
    assert!(outcome.said.contains("of the pixels differ") && !outcome.said.contains("same picture"));
}
