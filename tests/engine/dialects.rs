//! GLSL as tutorials write it, on a driver with ES support and on one without.

use vertexlab::{
    glsl::{Primitive, Severity, geometry},
    preset::{Mode, Preset},
};

use crate::support::{Drawn, Lab, assert_none, draw, on_both_drivers, preset, text};

const OLD: [&str; 2] = [
    "attribute vec2 a;\nvarying vec4 v;\nvoid main() {\nv = vec4(0, 1, 0, 1);\ngl_Position = vec4(a, 0, 1);\n}\n",
    "#ifdef GL_ES\nprecision mediump float;\n#endif\nvarying vec4 v;\nvoid main() {\ngl_FragColor = v;\n}\n",
];
const NEW: [&str; 2] = [
    "in vec2 a;\nout vec4 v;\nvoid main() {\nv = vec4(0, 1, 0, 1);\ngl_Position = vec4(a, 0, 1);\n}\n",
    "precision mediump float;\nin vec4 v;\nout vec4 color;\nvoid main() {\ncolor = v;\n}\n",
];
const VERSIONS: [&str; 22] = [
    "",
    "100",
    "300 es",
    "310 es",
    "320 es",
    "110",
    "120",
    "130",
    "140",
    "150",
    "150 compatibility",
    "330",
    "330 core",
    "330 compatibility",
    "400",
    "410 core",
    "420",
    "430",
    "440",
    "450",
    "460 core",
    "460 compatibility",
];

/// Two stages that draw green.
fn plain(version: &str) -> [String; 2] {
    let line = if version.is_empty() { String::new() } else { format!("#version {version}\n") };
    let bodies = if ["", "100", "110", "120"].contains(&version) { OLD } else { NEW };
    bodies.map(|body| line.clone() + body)
}

/// The same, with global code before the fragment shader's `main` and an expression for its colour.
fn shading(version: &str, globals: &str, color: &str) -> [String; 2] {
    let [vertex, fragment] = plain(version);
    [
        vertex,
        fragment
            .replace("void main", &format!("{globals}\nvoid main"))
            .replace("= v;", &format!("= {color};")),
    ]
}

fn edited(stages: [String; 2], from: &str, to: &str) -> [String; 2] {
    assert!(stages.iter().any(|stage| stage.contains(from)), "no `{from}` in {stages:?}");
    stages.map(|stage| stage.replace(from, to))
}

fn run(lab: &mut Lab, [vertex, fragment]: &[String; 2], geometry: Option<&str>, mode: Mode) -> Drawn {
    let corners = "-0.8 -0.8  0.9 -0.7  0.1 0.9  -0.9 0.6  0.7 0.5  0.2 -0.9";
    let fields = format!("mode: {mode:?}, attributes: [(name: \"a\", buffer: \"b\", size: 2)]");
    let mut draws = vec![draw(vertex, fragment, &fields)];
    draws[0].geometry = geometry.map(text);
    lab.draw(
        &Preset { draws, ..preset(&format!("buffers: [(name: \"b\", data: Numbers({corners:?}))]")) },
        [16, 16],
    )
}

fn check_green(lab: &mut Lab, stages: &[String; 2], geometry: Option<&str>) -> Option<String> {
    let Drawn { picture, problems, .. } = run(lab, stages, geometry, Mode::Triangles);
    (picture.pixel(8, 8) != [0, 255, 0] || !problems.is_empty())
        .then(|| format!("{}{}{problems:?}", stages[0], stages[1]))
}

#[test]
fn every_version_draws() {
    on_both_drivers(|lab| assert_none(VERSIONS.map(|version| check_green(lab, &plain(version), None))));
}

#[test]
fn tutorial_idioms_draw() {
    let derivatives =
        "#ifdef GL_OES_standard_derivatives\n#extension GL_OES_standard_derivatives : enable\n#endif\n";
    let portable = "#if __VERSION__ >= 130\n#define varying in\n#define texture2D texture\nout vec4 result;\n\
        #else\n#define result gl_FragColor\n#endif\nuniform sampler2D s;\nvarying vec4 v;\n\
        void main() { result = v + texture2D(s, v.xy); }\n";
    let portable = |version| [plain(version)[0].clone(), format!("#version {version}\n{portable}")];
    let mut cases = vec![
        shading("", "uniform sampler2D texture;", "v + texture2D(texture, v.xy)"),
        shading("120", "uniform sampler2D texture;", "v + texture2D(texture, v.xy)"),
        shading("", "uniform samplerCube sky;", "v + textureCube(sky, v.xyz)"),
        // Bodies that the built-ins of the same names would not match.
        shading("", "mat4 inverse(mat4 m) { return m * 2.0; }", "inverse(mat4(0.5)) * v * 0.5 + v * 0.5"),
        shading("", "mat2 transpose(mat2 m) { return -m; }", "-v * transpose(mat2(1))[0][0]"),
        shading("", "float round(float x) { return 1.0; }", "v * round(0.0)"),
        shading(
            "",
            "float sample = 1.0, smooth = 1.0; const float layout = 1.0;",
            "v * sample * smooth * layout",
        ),
        shading("", "struct filter { float sample; };", "v * filter(1.0).sample"),
        shading("", "struct L { float x; }; uniform L active[2];", "v + active[1].x"),
        edited(plain(""), "vec4 v;", "vec4 v; varying float patch;"),
        edited(plain(""), "gl_FragColor", "gl_FragData[0]"),
        edited(plain("110"), "gl_FragColor", "gl_FragData[0]"),
        edited(
            shading("", "", "v * fwidth(gl_FragCoord.x)"),
            "#ifdef GL_ES",
            &format!("{derivatives}#ifdef GL_ES"),
        ),
        edited(
            shading("", "", "v; gl_FragDepthEXT = 0.5"),
            "#ifdef",
            "#extension GL_EXT_frag_depth : require\n#ifdef",
        ),
        shading("", "#if defined(GL_ES) && __VERSION__ == 100\n#define C v\n#endif", "C"),
        shading("", "#ifdef GL_FRAGMENT_PRECISION_HIGH\nhighp float one = 1.0;\n#endif", "v * one"),
        shading("120", "#if defined(__VERSION__) && __VERSION__ == 120\n#define C v\n#endif", "C"),
        shading("150", "#ifdef __VERSION__\n#define C v\n#endif", "C"),
        shading("330", "#ifndef GL_ES\n#define C v\n#endif", "C"),
        shading(
            "330",
            "uniform sampler2D s;\nvec4 texture2D(sampler2D t, vec2 p) { return texture(t, p); }",
            "v + texture2D(s, v.xy)",
        ),
        shading("120", "#define sample (1.0)\nfloat one = sample;", "v * one"),
        portable("120"),
        portable("150"),
        edited(edited(plain("330"), "out vec4 color;", ""), "color =", "gl_FragColor ="),
        shading("300 es", "", "v * unpackHalf2x16(packHalf2x16(vec2(1))).x"),
        shading("300 es", "#define TWICE(x) \\\n (x + x)", "TWICE(v)"),
        shading(
            "460",
            "layout(binding = 0) uniform sampler2D s;\nlayout(location = 3) uniform float f;",
            "v + f * texture(s, v.xy)",
        ),
        edited(
            edited(plain("310 es"), "out vec4 v", "layout(location = 1) out vec4 v"),
            "in vec4 v",
            "layout(location = 1) in vec4 v",
        ),
        edited(plain("300 es"), "#version", "# version"),
        edited(plain("300 es"), "#version", "\n\n  // first\n/* of\nall */\t#version"),
        edited(plain("330 core"), "core", "core // März"),
        edited(plain("300 es"), "\n", "\r\n"),
        edited(plain(""), "void", "// 顶点 — ¿qué?\n/* цвет 🎨 */ void"),
        edited(plain(""), "void", "// #version 300 es\n#line 100\nvoid"),
        [plain("300 es")[0].clone(), plain("330")[1].clone()],
        [plain("120")[0].clone(), plain("460")[1].clone()],
    ];
    // A variable is not in scope in its own initializer, so it may take the function's name.
    for version in ["300 es", "150", "460"] {
        let globals =
            "uniform sampler2D s;\nvec4 f() { vec4 texture = texture(s, v.xy); return texture + v; }";
        cases.push(shading(version, globals, "f()"));
    }
    on_both_drivers(|lab| assert_none(cases.iter().map(|stages| check_green(lab, stages, None))));
}

#[test]
fn es_stages_take_a_geometry_shader() {
    let body = "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\nin vec4 v[];\nout vec4 w;\n\
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; w = v[i]; EmitVertex(); } }";
    let extension = "310 es\n#extension GL_EXT_geometry_shader : require";
    let pairs =
        [("", "150"), ("300 es", "330 core"), ("300 es", "460"), ("310 es", extension), ("320 es", "320 es")];
    on_both_drivers(|lab| {
        assert_none(pairs.map(|(stages, geometry)| {
            let [vertex, fragment] = plain(stages);
            check_green(
                lab,
                &[vertex, fragment.replace(" v;", " w;")],
                Some(&format!("#version {geometry}\n{body}")),
            )
        }));
    });
}

/// The first error must be on the line that says `HERE`, if one does, and some message must have `words`.
fn check_error(lab: &mut Lab, stages: &[String; 2], words: &str) -> Option<String> {
    let Drawn { problems, plan, .. } = run(lab, stages, None, Mode::Triangles);
    let marked = ["vertex", "fragment"].iter().zip(stages).find_map(|(field, stage)| {
        let line = stage.lines().position(|line| line.contains("HERE"))?;
        Some((format!("draws[0].{field}"), Some(line as u32 + 1)))
    });
    let first = problems.iter().find(|problem| problem.severity == Severity::Error);
    let is_right = plan.draws[0].program.is_broken()
        && (marked.is_none() || first.map(|error| (error.at.to_string(), error.line)) == marked)
        && problems.iter().any(|problem| problem.message.contains(words))
        && problems.iter().all(|problem| !problem.message.contains("vertexlab_"));
    (!is_right).then(|| format!("{}{}{problems:?}", stages[0], stages[1]))
}

#[test]
fn errors_come_at_the_users_line_in_the_users_words() {
    let mut cases = Vec::new();
    for version in VERSIONS {
        cases.push((shading(version, "/* é\n\n*/\n#line 50", "HERE"), "HERE"));
        cases.push((
            edited(plain(version), "(a, 0, 1)", "(HERE)").map(|stage| format!("\n// top\n{stage}")),
            "HERE",
        ));
    }
    let fixed =
        |version, name: &str| edited(plain(version), "vec4(a, 0, 1);", &format!("vec4({name}); // HERE"));
    cases.extend([
        (shading("120", "uniform float texture;\nuniform int texture; // HERE", "v"), "texture"),
        (shading("300 es", "#define A \\\n 1.0", "HERE"), "HERE"),
        (fixed("120", "gl_Vertex"), "a_position"),
        (fixed("110", "ftransform()"), "projectionMatrix * viewMatrix * modelMatrix"),
        (fixed("330 compatibility", "gl_ModelViewProjectionMatrix[0]"), "uniform mat4"),
        (fixed("", "gl_MultiTexCoord0"), "a_uv"),
        (shading("120", "", "gl_TexCoord[0] /* HERE */"), "v_uv"),
        (edited(plain("330"), "330\nin", "335 // HERE\nin"), "3.35"),
        ([plain("")[0].clone(), plain("300 es")[1].clone()], "same #version"),
        (
            edited(plain("330"), "in vec4 v", "in vec3 v").map(|stage| stage.replace("= v;", "= v.xyzz;")),
            "vec3",
        ),
    ]);
    on_both_drivers(|lab| {
        let mut cases = cases.clone();
        cases.push(match lab.is_33() {
            true => (shading("400", "", "v * float(dvec2(1).x) /* HERE */"), "needs a newer driver"),
            // As strict as a browser.
            false => (shading("300 es", "float x = 1; // HERE", "v"), "int"),
        });
        assert_none(cases.iter().map(|(stages, words)| check_error(lab, stages, words)));
    });
}

#[test]
fn inputs_take_the_lowest_free_locations_in_source_order() {
    let cases = [
        (
            "",
            "attribute vec2 z, a; attribute mat2 m; attribute float b;",
            "z.x + m[1].x + b",
            "z=0 a=1 m=2 b=4",
        ),
        ("120", "attribute float unused, smooth; attribute vec2 a;", "smooth", "smooth=1 a=2"),
        ("300 es", "in mat2 m; layout(location = 1) in vec2 a; in float b;", "m[0].x + b", "m=2 a=1 b=0"),
        (
            "330",
            "#define AT 2\n#if 0\nin float no;\n#endif\nlayout(location = AT) in vec2 a; in float b;",
            "b",
            "a=2 b=0",
        ),
        (
            "330",
            "float f(in float x) { return x; }\n// in float no;\nin float z[2]; in vec2 a;",
            "f(z[1])",
            "z=0 a=2",
        ),
    ];
    on_both_drivers(|lab| {
        for (version, inputs, used, expected) in cases {
            let [vertex, fragment] = edited(plain(version), "(a, 0, 1)", &format!("(a, {used}, 1)"));
            let own = vertex.lines().find(|line| line.ends_with("vec2 a;")).unwrap();
            let drawn = run(lab, &[vertex.replace(own, inputs), fragment], None, Mode::Triangles);
            let interface =
                drawn.plan.draws[0].program.interface().unwrap_or_else(|| panic!("{:?}", drawn.problems));
            let found: Vec<_> =
                interface.inputs.iter().map(|i| format!("{}={}", i.name, i.location)).collect();
            assert_eq!(found.join(" "), expected);
        }
    });
}

#[test]
fn a_geometry_shader_goes_in_and_out_without_changing_the_picture() {
    let varied = |stages| edited(stages, "vec4(0, 1, 0, 1)", "vec4(a * 0.5 + 0.5, 1, 1); gl_PointSize = 3.0");
    // An output of the vertex shader, as both stages declare it, write it and read it.
    let passing = |version, declaration: &str, write: &str, color| {
        let [vertex, fragment] = shading(version, &declaration.replace("out ", "in "), color);
        [vertex.replace("void main() {", &format!("{declaration}\nvoid main() {{ {write};")), fragment]
    };
    let shapes = [
        plain(""),
        plain("120"),
        plain("460"),
        passing("300 es", "flat out int id;", "id = gl_VertexID", "v * float(id) / 5.0"),
        passing("330", "noperspective out float i;", "i = a.x", "v * i"),
        passing("330", "out mat2 m;", "m = mat2(a, a)", "v * m[1].y"),
        passing("330", "out float w[2];", "w[0] = 1.0; w[1] = a.x", "v * w[1] * w[0]"),
        passing("330", "out B { vec2 p; flat int n; } b;", "b.p = a; b.n = 1", "v * b.p.x * b.n"),
        passing("330", "struct S { vec2 p; }; out S s;", "s.p = a", "v * s.p.x"),
        passing("310 es", "layout(location = 3) out float w;", "w = a.x", "v * w"),
        shading("330", "struct Light { vec4 v; }; const Light sun = Light(vec4(1));", "v * sun.v"),
        shading("330", "", "v * float(gl_PrimitiveID)"),
        edited(plain("330"), "color", "v_out"),
    ];
    let modes = [
        (Mode::Points, Primitive::Points),
        (Mode::LineLoop, Primitive::Lines),
        (Mode::LineStripAdjacency, Primitive::LinesAdjacency),
        (Mode::TrianglesAdjacency, Primitive::TrianglesAdjacency),
    ];
    let strips = shapes.map(|stages| (stages, (Mode::TriangleStrip, Primitive::Triangles)));
    let cases: Vec<_> = strips.into_iter().chain(modes.map(|mode| (plain("300 es"), mode))).collect();
    on_both_drivers(|lab| {
        assert_none(cases.into_iter().map(|(stages, (mode, primitive))| {
            let [vertex, fragment] = &varied(stages);
            let before = run(lab, &[vertex.clone(), fragment.clone()], None, mode);
            assert!(
                before.picture.rgba.chunks(4).any(|pixel| pixel[2] > 0),
                "{fragment}{:?}",
                before.problems
            );
            let (inserted, renamed) = geometry::insert(vertex, fragment, primitive);
            let after = run(lab, &[vertex.clone(), renamed.clone()], Some(&inserted), mode);
            let differs =
                before.picture.rgba.iter().zip(&after.picture.rgba).any(|(a, b)| a.abs_diff(*b) > 1);
            (differs || !after.problems.is_empty() || geometry::remove(vertex, &renamed) != *fragment)
                .then(|| format!("{inserted}{renamed}{:?}", after.problems))
        }));
    });
}
