use vertexlab::{import::paste, preset::Preset};

use super::layout;
use crate::support::*;

fn pasted(text: &str) -> Result<Preset, String> {
    let buffers = buffer("vertices", "F32", "0") + &buffer("colors", "U8", "0");
    let vertex = "attribute vec2 a_position; attribute vec4 a_color; void main() {}";
    let mut preset =
        single(&buffers, vertex, None, "", r#"attributes: [(name: "a_color", buffer: "colors", size: 1)]"#);
    preset.draws[0].attributes =
        paste::calls(text, &preset, 0, "vertices").map_err(|error| error.to_string())?.attributes;
    Ok(preset)
}

#[test]
fn a_pointer_in_any_language_takes_the_place_of_the_row_for_its_input() {
    let calls = [
        "glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 5 * sizeof(float), (void*)(2 * sizeof(GLfloat)));",
        "#define AT(n) ((char *)NULL + (n))\nconst int FLOATS = 5;\nglVertexAttribPointer(1, 3, GL_FLOAT, 0, FLOATS * 4, AT(8));",
        "struct Vertex { glm::vec2 place; float color[3]; };
         glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), (const void *)offsetof(Vertex, color));",
        "glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 20, (float*)0 + 2);",
        "const F = Float32Array.BYTES_PER_ELEMENT;\ngl.vertexAttribPointer(1, 3, gl.FLOAT, false, 5 * F, 2 * F);",
        "glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 5 * ctypes.sizeof(GLfloat), ctypes.c_void_p(8))",
        "glVertexAttribPointer(1, 3, GL_FLOAT, false, 5 * Float.BYTES, 2L * Float.BYTES);",
        "GL.VertexAttribPointer(1, 3, VertexAttribPointerType.Float, false, 5 * sizeof(float), 2 * sizeof(float));",
        "gl::VertexAttribPointer(1, 3, gl::FLOAT, gl::FALSE, 5 * size_of::<f32>() as i32, (2 * size_of::<f32>()) as *const _);",
        "gl.vertex_attrib_pointer_f32(1, 3, glow::FLOAT, false, 20, 8);",
        "glVertexArrayVertexBuffer(vao, 0, vbo, 0, 20);\nglVertexArrayAttribFormat(vao, 1, 3, GL_FLOAT, GL_FALSE, 8);
         glVertexArrayAttribBinding(vao, 1, 0);",
    ];
    assert_none(calls.map(|text| {
        let rows = pasted(text).map(|preset| (layout(&preset, 0), preset.draws[0].attributes[0].enabled));
        (rows != Ok((vec!["location 1 vertices 3 F32 20+8".to_owned()], true)))
            .then(|| format!("{text}\ngives {rows:?}"))
    }));
}

#[test]
fn names_buffers_and_companions_come_along() {
    let preset = pasted(
        "gl.vertexAttribPointer(positionLoc, 2, gl.FLOAT, false, 2, 0);
         gl.bindBuffer(gl.ARRAY_BUFFER, colors);
         const tint = gl.getAttribLocation(program, 'a_color');
         gl.vertexAttribPointer(tint, 4, gl.UNSIGNED_BYTE, true, 0, 0);
         gl.vertexAttribDivisor(tint, 1);
         gl.enableVertexAttribArray(tint);",
    )
    .unwrap();
    assert_eq!(layout(&preset, 0), ["a_color colors 4 U8 0+0", "a_position vertices 2 F32 2+0"]);
    let [color, position] = &preset.draws[0].attributes[..] else { panic!() };
    assert_eq!((color.normalized, color.divisor, color.enabled, position.enabled), (true, 1, true, false));
}

#[test]
fn a_value_that_is_not_there_is_named() {
    let error = pasted("\nglVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), 0);").unwrap_err();
    assert_eq!(error, "line 2: the value of `sizeof(Vertex)` is not known");
}
