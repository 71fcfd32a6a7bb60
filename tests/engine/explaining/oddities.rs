//! Presets that the generator does not make: tricks that look like mistakes, and rarer mistakes.

use vertexlab::preset::{Draw, Preset};

use super::{findings, report, serious};
use crate::support::{COVER, Lab, WHITE, assert_none, buffer, on_both_drivers, single, spaced};

const SQUARE: &str = "-0.5 -0.5\n0.5 -0.5\n0.5 0.5\n-0.5 0.5";
const P: &str = r#"(name: "p", buffer: "b", size: 2)"#;

fn vertex(head: &str, body: &str) -> String {
    format!("#version 330 core\n{head}\nvoid main() {{\n{body}\n}}")
}

/// A white draw of the floats in `b`.
fn white(numbers: &str, head: &str, body: &str, fields: &str) -> Preset {
    single(&buffer("b", "F32", numbers), &vertex(head, body), None, WHITE, fields)
}

fn indexed(indices: &str, fields: &str) -> Preset {
    let buffers = buffer("b", "F32", SQUARE) + &buffer("i", "U16", indices);
    let shader = vertex("in vec2 p;", "gl_Position = vec4(p, 0, 1);");
    single(&buffers, &shader, None, WHITE, &format!("attributes: [{P}], {fields}"))
}

fn many_draws(count: usize) -> Preset {
    let corners = (0..count).map(|at| at as f64 / count as f64 * 1.8 - 0.9);
    let numbers = spaced(corners.map(|x| format!("{x} -0.5 {} -0.5 {x} 0.5\n", x + 0.05)));
    let one = white(
        &numbers,
        "in vec2 p;",
        "gl_Position = vec4(p, 0, 1);",
        &format!("attributes: [{P}], count: 3"),
    );
    Preset {
        draws: (0..count as i64).map(|at| Draw { first: 3 * at, ..one.draws[0].clone() }).collect(),
        ..one
    }
}

#[test]
fn tricks_raise_no_alarm() {
    let flat = |numbers, fields: &str| {
        white(numbers, "in vec2 p;", "gl_Position = vec4(p, 0, 1);", &format!("attributes: [{P}], {fields}"))
    };
    let fan = format!("attributes: [{P}], mode: TriangleFan");
    let tricks = [
        ("a sheet with two sides", indexed("0 1 2\n0 2 1", r#"indices: (buffer: "i"), state: (cull: Back)"#)),
        ("restart", indexed("0 1 65535 2 3", r#"indices: (buffer: "i", restart: true), mode: LineStrip"#)),
        ("degenerate joins", indexed("0 1 3 3 1 1 2 3", r#"indices: (buffer: "i"), mode: TriangleStrip"#)),
        ("vertex 0 unused", indexed("1 2 3", r#"indices: (buffer: "i")"#)),
        ("a triangle to a line", flat("-1 -1 0 -1 -1 0\n0 0 1 0 0 1\n0 -1 1 -1 1 0", "count: 9")),
        ("half of a triangle to a line", flat("-1 -1 0 -1 -1 0\n0 0 1 0 0 1", "count: 3")),
        ("a vast triangle", flat("-100 -100 100 -100 0 100", "count: 3")),
        (
            "a window that slides along a path",
            white(
                SQUARE,
                "in vec2 a, b;",
                "gl_Position = vec4(gl_VertexID == 0 ? a : b, 0, 1);",
                r#"attributes: [(name: "a", buffer: "b", size: 2, divisor: 1),
                    (name: "b", buffer: "b", size: 2, offset: 8, divisor: 1)], mode: Lines, count: 2, instances: 3"#,
            ),
        ),
        (
            "a sky",
            white(
                "-3 -3 -1  3 -3 -1  0 3 -1  -3 -3 1  3 -3 1  0 3 1",
                "in vec3 p; uniform mat4 viewMatrix, projectionMatrix;",
                "gl_Position = (projectionMatrix * viewMatrix * vec4(p, 0.0)).xyww;",
                r#"attributes: [(name: "p", buffer: "b", size: 3)]"#,
            ),
        ),
        (
            "scaled by the mouse",
            white(
                SQUARE,
                "in vec2 p; uniform vec2 m, resolution;",
                "gl_Position = vec4(p * m / resolution, 0, 1);",
                &format!(r#"{fan}, uniforms: {{"m": Mouse}}"#),
            ),
        ),
        (
            "divided by the time",
            white(SQUARE, "in vec2 p; uniform float time;", "gl_Position = vec4(p / time, 0, 1);", &fan),
        ),
        (
            "a uniform left at 0",
            white(SQUARE, "in vec2 p; uniform vec2 by;", "gl_Position = vec4(p + by, 0, 1);", &fan),
        ),
        (
            "pixels that the shader maps",
            white("10 10 90 10 90 90", "in vec2 p;", "gl_Position = vec4(p / 50.0 - 1.0, 0, 1);", &fan),
        ),
        (
            "stages joined by a block",
            single(
                "",
                &COVER.replace("void main() {", "out V { vec4 c; } v;\nvoid main() { v.c = vec4(1);"),
                None,
                "#version 330 core\nin V { vec4 c; } f; in vec2 unread; out vec4 o; void main() { o = f.c; }",
                "count: 3",
            ),
        ),
        ("many draws", many_draws(40)),
    ];
    on_both_drivers(|lab| {
        assert_none(tricks.iter().map(|(name, preset)| {
            let found = serious(lab, preset);
            (!found.is_empty()).then(|| report(name, preset, &found))
        }))
    });
}

#[test]
fn rarer_mistakes_have_their_rules() {
    let placed = |fields: &str| white(SQUARE, "in vec2 p;", "gl_Position = vec4(p, 0, 1);", fields);
    let fan = |attribute: &str| placed(&format!("mode: TriangleFan, attributes: [{attribute}]"));
    let cramped = "#version 330 core
        layout(triangles) in; layout(triangle_strip, max_vertices = 1) out;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";
    let es = |head: &str| format!("#version 300 es\n{head}");
    let cases = [
        ("max-vertices-too-small", single("", COVER, Some(cramped), WHITE, "count: 300")),
        ("restart-not-enabled", indexed("0 1 65535 2 3", r#"indices: (buffer: "i"), mode: LineStrip"#)),
        ("missing-buffer", fan(r#"(name: "p", buffer: "B", size: 2)"#)),
        (
            "integer-division",
            white(
                "",
                "uniform int numVerts;",
                "gl_Position = vec4(gl_VertexID / numVerts, 0.1, 0, 1);",
                "mode: LineStrip, count: 9",
            ),
        ),
        (
            "uniform-name",
            white(
                SQUARE,
                "in vec2 p; uniform float zoom;",
                "gl_Position = vec4(p * zoom, 0, 1);",
                &format!(r#"mode: TriangleFan, attributes: [{P}], uniforms: {{"zom": Value([1])}}"#),
            ),
        ),
        (
            "webgl-stride-limit",
            white(
                &format!("0 0 {0}\n1 0 {0}\n0 1 {0}", spaced([0; 62])),
                "in vec2 p;",
                "gl_Position = vec4(p, 0, 1);",
                r#"attributes: [(name: "p", buffer: "b", size: 2, stride: 256)]"#,
            ),
        ),
        (
            "webgl-alignment",
            single(
                &buffer("b", "F32, F32, U8", "0 0 0\n1 0 0\n0 1 0"),
                &vertex("in vec2 p;", "gl_Position = vec4(p, 0, 1);"),
                None,
                WHITE,
                r#"attributes: [(name: "p", buffer: "b", size: 2, stride: 9)]"#,
            ),
        ),
        (
            "reserved-word",
            single(
                "",
                &COVER.replace("#version 330 core\n", &es("")),
                None,
                &es(
                    "precision highp float; out vec4 o; void main() { float buffer = 1.0; o = vec4(buffer); }",
                ),
                "count: 3",
            ),
        ),
    ];
    on_both_drivers(|lab| {
        assert_none(cases.iter().map(|(rule, preset)| {
            let found = findings(lab, preset);
            (!matches!(&found[..], [only] if only.rule.id == *rule)).then(|| report(rule, preset, &found))
        }))
    });
}

#[test]
fn a_mistake_with_no_fix_still_says_where_the_picture_was_lost() {
    let fields = format!("attributes: [{P}], state: (cull: Front)");
    let found =
        findings(&mut Lab::new(), &white(SQUARE, "in vec2 p;", "gl_Position = vec4(p, 0, 1);", &fields));
    assert_eq!(found[0].rule.id, "leftover-vertices");
    assert_eq!(found[0].consequences, ["Nothing shows. The triangle is culled."]);
}

#[test]
fn columns_added_for_a_new_input_are_interleaved() {
    let rows =
        "-0.5 -0.5 0 0 0\n0.5 -0.5 0 1 0\n0.5 0.5 0 1 1\n-0.5 -0.5 0 0 0\n0.5 0.5 0 1 1\n-0.5 0.5 0 0 1";
    for (head, body, sizes) in [
        ("in vec3 p; in vec2 more;", "gl_Position = vec4(p + more.x / 9.0, 1);", [3, 2]),
        ("in vec4 p; in vec3 more;", "gl_Position = p + more.y / 9.0;", [2, 3]),
    ] {
        let mut preset = white(rows, head, body, &format!("attributes: [{P}]"));
        findings(&mut Lab::new(), &preset)[0].fix.clone().unwrap().apply(&mut preset);
        let layout: Vec<_> =
            preset.draws[0].attributes.iter().map(|own| (own.size, own.stride, own.offset)).collect();
        assert_eq!(layout, [(sizes[0], 20, 0), (sizes[1], 20, 4 * sizes[0])]);
    }
}

#[test]
fn a_late_one_of_many_draws_is_explained_if_it_is_lost() {
    let mut preset = many_draws(60);
    preset.draws[50].state.cull = Some(vertexlab::preset::Face::Back);
    preset.draws[50].state.front = vertexlab::preset::Winding::Cw;
    let found = findings(&mut Lab::new(), &preset);
    assert_eq!(found.iter().map(|own| own.at.to_string()).collect::<Vec<_>>(), ["draws[50].state.front"]);
}

#[test]
fn stride_zero_is_found_where_attributes_of_one_size_fill_each_row() {
    for (rows, size) in [
        ("0 0.5 0.5 1\n-0.5 -0.5 0 0\n0.5 -0.5 1 0", 2),
        ("0 0.5 0 1 0 0\n-0.5 -0.5 0 0 1 0\n0.5 -0.5 0 0 0 1", 3),
    ] {
        let fields = format!(
            r#"attributes: [(name: "p", buffer: "b", size: {size}), (name: "q", buffer: "b", size: {size}, offset: {})]"#,
            4 * size
        );
        let head = format!("in vec{size} p; in vec{size} q;");
        let mut preset = white(rows, &head, "gl_Position = vec4(p.xy + q.x / 9.0, 0, 1);", &fields);
        let found = findings(&mut Lab::new(), &preset);
        assert_eq!(found.iter().map(|own| own.rule.id).collect::<Vec<_>>(), ["stride-zero"]);
        found[0].fix.clone().unwrap().apply(&mut preset);
        assert!(preset.draws[0].attributes.iter().all(|own| own.stride == 8 * size));
    }
}
