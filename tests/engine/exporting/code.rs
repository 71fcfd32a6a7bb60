//! What the generated code looks like.

use vertexlab::{
    export::{Language, listing},
    preset::Preset,
    scene::Scene,
};

use crate::support::{Lab, WHITE, buffer, single};

const VERTEX: &str = "#version 330 core
in vec2 a_position; in float a_depth;
void main() { gl_Position = vec4(a_position, a_depth, 1); }";

const ATTRIBUTES: &str = r#"attributes: [
    (name: "a_position", buffer: "vertices", size: 2, stride: 12),
    (name: "a_depth", buffer: "vertices", size: 1, stride: 12, offset: 8)]"#;

fn triangle(numbers: &str, fields: &str) -> Preset {
    single(&buffer("vertices", "F32", numbers), VERTEX, None, WHITE, &format!("{ATTRIBUTES}, {fields}"))
}

fn calls(preset: &Preset, language: Language) -> String {
    let scene = Scene::new(preset);
    let lines = listing(&scene, &Lab::new().0.plan(&scene), language).lines;
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

#[test]
fn a_triangle_reads_like_a_tutorial() {
    let preset = triangle("// x y z\n0, 0.50, 0, // top\n\n# the base\n-0.5 -.5 0\n0.5f, -0.5, 0", "");
    let expected = r#"// Compile the shaders, give each input its location, and link.
GLuint program = glCreateProgram();
glAttachShader(program, compileShader(GL_VERTEX_SHADER, vertexSource));
glAttachShader(program, compileShader(GL_FRAGMENT_SHADER, fragmentSource));
glBindAttribLocation(program, 0, "a_position");
glBindAttribLocation(program, 1, "a_depth");
linkProgram(program);

static const float vertices[] = {
    //  x      y     z
     0.0f, 0.50f, 0.0f,  // top

    // the base
    -0.5f, -0.5f, 0.0f,
     0.5f, -0.5f, 0.0f,
};
GLuint verticesBuffer;
glGenBuffers(1, &verticesBuffer);
glBindBuffer(GL_ARRAY_BUFFER, verticesBuffer);
glBufferData(GL_ARRAY_BUFFER, sizeof(vertices), vertices, GL_STATIC_DRAW);

// The vertex array remembers where each input finds its numbers.
GLuint vao;
glGenVertexArrays(1, &vao);
glBindVertexArray(vao);
// a_position
glBindBuffer(GL_ARRAY_BUFFER, verticesBuffer);
glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 3 * sizeof(float), (void *)0);
glEnableVertexAttribArray(0);
// a_depth
glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 3 * sizeof(float), (void *)(2 * sizeof(float)));
glEnableVertexAttribArray(1);

// ---- In every frame ----
glViewport(0, 0, width, height);
glClearColor(0.0f, 0.0f, 0.0f, 1.0f);
glClear(GL_COLOR_BUFFER_BIT);

glUseProgram(program);
glBindVertexArray(vao);
glDrawArrays(GL_TRIANGLES, 0, 3);
"#;
    assert_eq!(calls(&preset, Language::C), expected);
}

#[test]
fn a_draw_that_stops_or_is_skipped_says_why() {
    let short = calls(&triangle("0 0 0\n1 0 0\n0 1 0", "count: 9"), Language::WebGl);
    assert!(
        short.contains("// Vertex 3 needs bytes") && short.contains("\ngl.drawArrays(gl.TRIANGLES, 0, 3);"),
        "{short}"
    );
    let illegal = calls(&triangle("0 0 0", "count: -1"), Language::Python);
    assert!(
        illegal.contains("# `count` is -1") && illegal.contains("\n# glDrawArrays(GL_TRIANGLES, 0, -1)"),
        "{illegal}"
    );
}

#[test]
fn large_data_is_named_and_not_listed() {
    let code = calls(&triangle(&"0 0 0\n".repeat(30_000), ""), Language::Rust);
    assert!(
        code.len() < 2000 && code.contains(r#"let vertices = include_bytes!("../vertices.bin");"#),
        "{code}"
    );
}
