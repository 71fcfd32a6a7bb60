use serde_json::json;
use vertexlab::{preset::Mode, scene::Moment};

use super::{SIZE, assert_color, files, pasted, picture, says};
use crate::support::{Lab, on_both_drivers};

const MIDDLE: [u32; 2] = [20, 10];

#[test]
fn a_fragment_shader_gets_what_its_playground_gives() {
    let cases = [
        (
            "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec2 u_resolution, u_mouse; uniform float u_time;
            varying vec2 v_texcoord; vec2 share = u_mouse / u_resolution;
            void main() { gl_FragColor = vec4(share.x, v_texcoord.y, u_time * 2, 1); }",
            [0.75, 4.5 / 20.0, 0.1],
        ),
        (
            "#extension GL_OES_standard_derivatives : enable\nprecision mediump float;
            uniform vec2 mouse, surfaceSize; varying vec2 surfacePosition;
            void main() { gl_FragColor = vec4(mouse.x, -surfacePosition.x, surfaceSize.x / 4.0, 1); }",
            [0.75, 1.0 - 10.5 / 20.0, 0.5],
        ),
        (
            "precision highp float; uniform sampler2D backbuffer; uniform vec2 resolution;
            void main() { gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + vec4(0.2, 0, 0, 0); }",
            [0.8, 0.0, 0.0],
        ),
        (
            "#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution; uniform sampler1D texFFT;
            uniform sampler2D texPreviousFrame; in vec2 out_texcoord; layout(location = 0) out vec4 out_color;
            void main() { float before = texture(texPreviousFrame, out_texcoord).z + texture(texFFT, 0.1).x;
                out_color = vec4(fGlobalTime * 10, v2Resolution.y / 80, before + 0.2, 1); }",
            [0.5, 0.25, 0.8],
        ),
        (
            "uniform sampler2D u_buffer0, u_doubleBuffer0, u_scene; uniform vec2 u_resolution;
            void main() { vec2 st = gl_FragCoord.xy / u_resolution;
            #if defined(BUFFER_0)
                gl_FragColor = vec4(0.1);
            #elif defined(DOUBLE_BUFFER_0)
                gl_FragColor = texture2D(u_doubleBuffer0, st) + texture2D(u_buffer0, st);
            #elif defined(POSTPROCESSING)
                gl_FragColor = vec4(texture2D(u_scene, st).xy, 1, 1);
            #else
                gl_FragColor = vec4(texture2D(u_doubleBuffer0, st).x, texture2D(u_buffer0, st).x, 0, 1);
            #endif
            }",
            [0.4, 0.1, 1.0],
        ),
        ("void main() { gl_FragColor = vec4(0.25); }", [0.25; 3]),
        ("struct M { vec3 diffuse; }; uniform M m; void main() { gl_FragColor = vec4(m.diffuse, 1); }", [1.0; 3]),
        ("in vec2 TexCoords; out vec4 c; void main() { c = vec4(TexCoords, 0, 1); }", [10.5 / 40.0, 4.5 / 20.0, 0.0]),
        ("#version 330\nuniform vec3 color = vec3(0.5); out vec4 c; void main() { c = color.rgbr; }", [0.5; 3]),
    ];
    // Frames 0 to 3.
    let moment = Moment { mouse: [30.0, 5.0], ..Moment::new(SIZE, 0.05) };
    on_both_drivers(|lab| {
        for (text, expected) in cases {
            assert_color(&picture(lab, &pasted(text), moment), [10, 4], expected);
        }
    });
}

#[test]
fn what_is_added_is_said() {
    assert!(says(&pasted("void main() { gl_FragColor = vec4(1); }"), "added: `#version 120`"));
    let derivatives =
        "#extension GL_OES_standard_derivatives : enable\nvoid main() { gl_FragColor = vec4(1); }";
    assert!(says(&pasted(derivatives), "added: `precision highp float;`"));
    let whole =
        pasted("precision highp float;\nuniform float size;\nvoid main() { gl_FragColor = vec4(size); }");
    assert!(whole.document.preset().shaders.is_empty(), "it needs no wrapper");
    assert!(says(&whole, ":2: not carried over: the value of `size`"));
}

#[test]
fn vertex_shaders_get_something_to_draw() {
    let three = "varying vec3 vNormal;\nvoid main() { vNormal = normalMatrix * normal;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let instanced = &three.replace("* vec4", "* instanceMatrix * vec4");
    let geexlab =
        "[Vertex_Shader]\n#version 150\nin vec4 gxl3d_Position; uniform mat4 gxl3d_ModelViewProjectionMatrix;
        void main() { gl_Position = gxl3d_ModelViewProjectionMatrix * gxl3d_Position; }
        [Pixel_Shader]\n#version 150\nout vec4 c; void main() { c = vec4(0, 1, 0, 1); }";
    let bare =
        "#version 330\nconst vec2 at[4] = vec2[](vec2(-0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5));
        void main() { gl_Position = vec4(at[gl_VertexID], 0, 1); }";
    let points = "#version 330\nlayout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4.0; EmitVertex(); }";
    let facing = "#include <common>\nvarying vec3 vNormal;
        void main() { gl_FragColor = vec4(step(0.9, vNormal.z), cameraPosition.z / 6.0, PI / 10.0, 1);\n#include <colorspace_fragment>\n}";
    let chunks = "void main() {\n#include <begin_vertex>\n#include <project_vertex>\n}";
    let random = "#include <common>\nvoid main() { gl_FragColor = vec4(1, rand(vec2(0)), 1, 1); }";
    let turned = "#version 150\nin vec4 gxl3d_Position, gxl3d_Normal; out vec4 turned;
        uniform mat4 gxl3d_ModelViewProjectionMatrix, gxl3d_ModelViewMatrix; void main() {
        gl_Position = gxl3d_ModelViewProjectionMatrix * gxl3d_Position; turned = gxl3d_ModelViewMatrix * gxl3d_Normal; }
        #version 150\nin vec4 turned; out vec4 c; void main() { c = vec4(step(0.9, turned.z), turned.w, 0, 1); }";
    let blocks = "#version 330\nin vec3 aPos; uniform Matrices { mat4 projection; }; uniform Eye { mat4 view; } eye;
        void main() { gl_Position = projection * eye.view * vec4(aPos, 1); }
        #version 330\nuniform Material { vec3 color; } own; out vec4 c; void main() { c = vec4(own.color, 1); }";
    let switched =
        "precision highp float;\nvarying float v_shade;\n#if defined(VERTEX)\nattribute vec4 a_position;
        void main() { v_shade = 0.5; gl_Position = vec4(0.5 * a_position.xy, 0, 1); }
        #else\nvoid main() { gl_FragColor = vec4(v_shade); }\n#endif\n";
    let cases = [
        (vec![("a.vert", chunks), ("b.frag", random)], [1.0, 0.0, 1.0]),
        (vec![("a.glsl", turned)], [1.0, 0.0, 0.0]),
        (vec![("a.glsl", blocks)], [1.0; 3]),
        (vec![("a.glsl", switched)], [0.5; 3]),
        (vec![("a.txt", switched)], [0.5; 3]),
        (vec![("a.vert", three), ("b.frag", facing)], [1.0, 0.5, std::f64::consts::PI / 10.0]),
        (vec![("a.vert", instanced), ("b.frag", facing)], [1.0, 0.5, std::f64::consts::PI / 10.0]),
        (vec![("a.glsl", geexlab)], [0.0, 1.0, 0.0]),
        (vec![("a.txt", bare)], [1.0; 3]),
        (vec![("a.geom", points)], [1.0; 3]),
    ];
    on_both_drivers(|lab| {
        for (texts, expected) in &cases {
            let picture = picture(lab, &files(texts), Moment::new(SIZE, 0.0));
            assert_color(&picture, MIDDLE, *expected);
            assert_color(&picture, [0, 0], [0.0; 3]);
        }
    });
}

#[test]
fn shaders_that_come_with_a_mesh_draw_it() {
    let mesh = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";
    let shader = "varying vec3 v_normal; void main() { gl_FragColor = vec4(v_normal, 1); }";
    let opened = files(&[("a.obj", mesh), ("a.frag", shader)]);
    assert_color(&Lab::new().open(opened.document.preset(), SIZE).picture, MIDDLE, [0.0, 0.0, 1.0]);
}

#[test]
fn vertexshaderart_counts_its_vertices() {
    let shader = "void main() {
        gl_Position = vec4(mod(vertexId, 2.0) * 4.0 - 1.0, floor(vertexId / 2.0) * 4.0 - 1.0, 0, 1);
        v_color = vec4(vertexCount / 6.0, mouse.x + texture2D(sound, vec2(0.5)).a, 0, 0.5);
    }";
    let settings = json!({"num": 3, "mode": "TRIANGLES", "backgroundColor": [0, 0, 1, 1], "shader": shader});
    let opened = pasted(&json!({"settings": settings}).to_string());
    let moment = Moment { mouse: [30.0, 5.0], ..Moment::new(SIZE, 0.0) };
    on_both_drivers(|lab| assert_color(&picture(lab, &opened, moment), MIDDLE, [0.5; 3]));
    assert!(says(&opened, "`sound`, which reads as silence"));
    let draw = pasted(shader).document.preset().draws[0].clone();
    assert_eq!((draw.mode, draw.count), (Mode::Lines, Some(10_000)));
}

#[test]
fn the_date_follows_the_calendar() {
    let date = |began: f64| Moment { began, ..Moment::new(SIZE, 1.5) }.date();
    assert_eq!(date(0.0), [1970.0, 0.0, 1.0, 1.5]);
    assert_eq!(date(1_709_164_800.0), [2024.0, 1.0, 29.0, 1.5]);
    assert_eq!(date(1_735_689_598.0), [2024.0, 11.0, 31.0, 86_399.5]);
}

#[test]
fn a_tessellation_level_that_nothing_sets_keeps_its_patch() {
    let control = "#version 410\nlayout(vertices = 3) out; uniform int tessLevel; void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = tessLevel; }";
    let evaluation = "#version 410\nlayout(triangles) in; void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }";
    let vertex = "#version 410\nin vec4 aPos; void main() { gl_Position = aPos; }";
    let opened = files(&[("a.vert", vertex), ("a.tesc", control), ("a.tese", evaluation)]);
    assert_color(&picture(&mut Lab::new(), &opened, Moment::new(SIZE, 0.0)), MIDDLE, [1.0; 3]);
}

#[test]
fn a_finding_about_an_attribute_is_in_the_vertex_shader() {
    let folder = tempfile::tempdir().unwrap();
    let vertex = "attribute vec4 aPos; attribute vec3 aNormal; void main() { gl_Position = aPos; }";
    std::fs::write(folder.path().join("a.vert"), vertex).unwrap();
    std::fs::write(folder.path().join("a.frag"), "void main() { gl_FragColor = vec4(1); }").unwrap();
    let output = crate::support::run_vertexlab(folder.path(), &["check", "--json", "a.vert", "a.frag"], &[]);
    let findings: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&findings[0]["rule"], &findings[0]["file"]], ["attribute-not-used", "a.vert"]);
}
