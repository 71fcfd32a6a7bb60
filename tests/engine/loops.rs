//! Loops that must be stopped, loops that must not be, and pictures that are drawn in slices.

use std::{fs, time::Duration};

use vertexlab::{
    driver::{Advance, Finished},
    glsl::guard::{self, LoopLimit},
    gpu::slices::{Order, Past},
    preset::{Preset, Stage},
    scene::{Moment, ProblemKind, Scene},
};

use crate::support::*;

const SIZE: [u32; 2] = [24, 24];
const CORNERS: &str = "-1 -1  3 -1  -1 3";

/// A dialect's first line for each stage, and how its fragment shader writes.
const DIALECTS: [(&str, &str, &str); 3] = [
    ("attribute vec2 p;", "precision highp float;", "gl_FragColor"),
    ("#version 300 es\nin vec2 p;", "#version 300 es\nprecision highp float; out vec4 color;", "color"),
    ("#version 330 core\nin vec2 p;", "#version 330 core\nout vec4 color;", "color"),
];

/// `code` is what stands before `main`, then `|`, then statements that leave a number in `x`. That is the red level.
fn covering((vertex, header, output): (&str, &str, &str), code: &str, fields: &str) -> (Preset, String) {
    let (before, body) = code.split_once('|').unwrap_or(("", code));
    let fragment = format!(
        "{header}\nuniform float zero;\n{before}\nvoid main() {{\nfloat x = zero;\n{body}\n{output} = vec4(x / 255.0, 0, 0, 1);\n}}"
    );
    let vertex = format!("{vertex} void main() {{ gl_Position = vec4(p, 0, 1); }}");
    let fields = format!(r#"attributes: [(name: "p", buffer: "b", size: 2)], {fields}"#);
    (single(&buffer("b", "F32", CORNERS), &vertex, None, &fragment, &fields), fragment)
}

/// Endless loops in each dialect.
pub fn samples() -> impl Iterator<Item = Preset> {
    DIALECTS.into_iter().flat_map(|dialect| ENDLESS.map(|code| covering(dialect, code, "").0))
}

/// The field and the line that a stopped loop is reported at.
fn stopped_at(lab: &mut Lab, preset: &Preset) -> Option<(String, u32)> {
    // Just enough for the one pixel that a case picks, since softpipe interprets every turn in every pixel.
    let drawn = lab.draw(preset, [6, 18]);
    assert!(!drawn.plan.draws[0].program.is_broken(), "{:?}", drawn.problems);
    let problem = drawn.problems.into_iter().find(|problem| problem.kind == ProblemKind::EndlessLoop)?;
    Some((problem.at.to_string(), problem.line?))
}

fn line_of_here(source: &str) -> u32 {
    1 + source.lines().position(|line| line.contains("// here")).unwrap() as u32
}

const ENDLESS: [&str; 13] = [
    "for (float i = 0.0; i < 1.0; i + 0.01) x += 0.001; // here",
    "while (x < 1.0) { x *= 2.0; } // here",
    "do { // here\nx -= 1.0;\n} while (x < 1.0);",
    "for (;;) { if (x > 1.0) break; x -= 1.0; } // here",
    "for (int i = 0; i < 3; i++) { x += 1.0; if (x > zero) i--; } // here",
    "#define UNTIL(done) while (!(done)) // here\n|UNTIL(x > 1.0) x -= 1.0;",
    "float f(float y) {\nwhile (y < 1.0) y -= 1.0; // here\nreturn y; }|for (int i = 0; i < 99; i++)\nx += f(x);",
    "for (int a = 0; a < 2; a++)\nwhile (x < 1.0) // here\nfor (int i = 0; i < 99; i++) { x -= 1.0; if (float(i) > zero + 50.0) break; }",
    "for (int a = 0; a < 9000; a++) // here\nfor (int b = 0; b < 9000; b++) x = sin(x + 1.0);",
    // In one pixel only, and then in pixels that are discarded.
    "while (floor(gl_FragCoord.xy) == vec2(5, 17) && x < 1.0) x -= 1.0; // here",
    "while (x < 1.0) x -= 1.0; // here\nif (x < 0.0) discard;",
    "for (int i = 0; i < 300; i++) x += 1.0;\nwhile (x > 0.0) x += 1.0; // here\nfor (int i = 0; i < 300; i++) x += 1.0;",
    "float y = 0.0; while (y < 1.0) y + 0.25; // here",
];

/// Each with the number that it leaves in `x`.
const HONEST: [(&str, u8); 11] = [
    ("for (int i = 1; i <= 40; i++) x += float(i) / 4.0;", 205),
    ("while (x < 100.0) x += 7.0;", 105),
    ("do x += 3.0; while (x < 0.0);", 3),
    ("do { while (x < 5.0) x += 1.0; x *= 2.0; } while (x < 50.0);", 80),
    ("for (;;) { x += 1.0; if (x > 41.0) break; }", 42),
    ("for (int i = 0; /* ; */ i < 90 // )\n; i++) { if (i < 40) continue; x += 1.0; }", 50),
    ("if (x > 1.0) while (x < 9.0) x += 1.0; else x = 17.0;", 17),
    ("if (x > 1.0) discard; else while (x < 9.0) x += 2.0;", 10),
    ("#define TIMES(n) for (int i = 0; \\\ni < n; i++)\n|TIMES(77) x += 1.0;", 77),
    ("#define REPEAT for\n#define RANGE int i = 0; i < 60; i++\n|REPEAT (RANGE) x += 1.0;", 60),
    ("for (int a = 0; a < 200; a++) for (int b = 0; b < 300; b++) x += 1.0;\nx /= 1000.0;", 60),
];

#[test]
fn an_endless_loop_is_stopped_and_reported_at_its_line() {
    on_both_drivers(|lab| {
        assert_none(ENDLESS.iter().zip(DIALECTS.iter().cycle()).map(|(code, &dialect)| {
            let (preset, fragment) = covering(dialect, code, "");
            let found = stopped_at(lab, &preset);
            (found != Some(("draws[0].fragment".to_owned(), line_of_here(&fragment))))
                .then(|| format!("{found:?}: {fragment}"))
        }));
    });
}

#[test]
fn an_endless_loop_is_found_where_its_pixels_could_not_show_it() {
    on_both_drivers(|lab| {
        let (blended, fragment) =
            covering(DIALECTS[0], ENDLESS[9], "state: (blend: (source: Zero, destination: One))");
        assert_eq!(
            stopped_at(lab, &blended),
            Some(("draws[0].fragment".to_owned(), line_of_here(&fragment)))
        );

        let vertex = "#version 330 core\nvoid main() { float x = 9.0;\nwhile (gl_InstanceID == 70 && x > 0.0) x += 1.0;\ngl_Position = vec4(x); }";
        let instanced = single("", vertex, None, WHITE, "count: 3, instances: 90");
        assert_eq!(stopped_at(lab, &instanced), Some(("draws[0].vertex".to_owned(), 3)));

        let geometry =
            "#version 330 core\nlayout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
            void main() {
            for (int i = 0; i < 3; i + 1) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";
        let emitting = single("", COVER, Some(geometry), WHITE, "count: 3");
        assert_eq!(stopped_at(lab, &emitting), Some(("draws[0].geometry".to_owned(), 4)));
    });
}

#[test]
fn the_last_picture_stays_when_a_loop_is_stopped() {
    let mut lab = Lab::new();
    lab.draw(&covering(DIALECTS[1], "x = 99.0;", "").0, SIZE);
    let picture = lab.draw(&covering(DIALECTS[1], ENDLESS[9], "").0, SIZE).picture;
    assert!(picture.is_plain() && picture.pixel(0, 0) == [99, 0, 0]);
}

#[test]
fn honest_loops_give_their_own_result() {
    on_both_drivers(|lab| {
        assert_none(HONEST.iter().zip(DIALECTS.iter().cycle()).map(|(&(code, red), &dialect)| {
            let drawn = lab.draw(&covering(dialect, code, "").0, SIZE);
            let is_right = drawn.problems.is_empty()
                && drawn.picture.is_plain()
                && drawn.picture.pixel(0, 0) == [red, 0, 0];
            (!is_right).then(|| format!("{code}: {:?} {:?}", drawn.picture.pixel(0, 0), drawn.problems))
        }));
    });
}

/// A graphics card gets loops that count their turns. Given as the user's own shader, they run on any driver.
#[test]
fn counting_turns_ends_long_loops_and_changes_no_other() {
    let mut lab = Lab::new();
    let mut color = |code: &str, turns| {
        let (mut preset, fragment) = covering(DIALECTS[1], code, "");
        let counting =
            guard::guarded(&fragment, Stage::Fragment, LoopLimit { turns, by_driver: false }).unwrap();
        preset.draws[0].fragment = text(&counting.text);
        let drawn = lab.draw(&preset, [4, 4]);
        assert!(!drawn.plan.draws[0].program.is_broken(), "{code}: {:?}", drawn.problems);
        drawn.picture.pixel(0, 0)
    };
    for (code, red) in HONEST {
        assert_eq!(color(code, 65_000), [red, 0, 0], "{code}");
    }
    // Each of these would end by itself, and within the driver's own limit.
    for (code, _) in [0, 1, 3, 4, 5, 8, 10].map(|index| HONEST[index]) {
        assert_eq!(color(code, 8), guard::MARK[..3], "{code}");
    }
}

#[test]
fn only_loops_that_plainly_end_soon_go_unguarded() {
    let short = [
        "x = 1.0; // for ever",
        "for (int i = 0; i < 3; i++) x += v[i];",
        "for (int i = -1; i <= 1; ++i) { for (int j = -1; j <= 1; ++j) { if (i == j) x += 1.0; } }",
        "\n#define N 4\nvoid f() { for (int i = 0; i < N; i++) {} }",
        "const int N = 4; void f() { for (int i = 0; i < N; i++) {} }",
        "for (int i = 0; i < gl_in.length(); i++) {}",
        "in float bit[]; void f() { for (uint i = 0u; i < bit.length(); i += 2u) {} }",
    ];
    let long = [
        "for (int i = 0; i < 3; i--) {}",
        "for (int i = 0; i < 3; j++) {}",
        "for (int i = 0; i < 3; i += 0) {}",
        "for (int i = 0; i <= 2147483647; i += 1073741824) {}",
        "for (int i = 0; i < 3; i++) { i = 0; }",
        "for (int i = 0; i < 3; i++) if (a) {} else i -= 1;",
        "void f(inout int n) { n = 0; } void g() { for (int i = 0; i < 3; i++) f(i); }",
        "for (int i = 0; i < 30; i++) for (int j = 0; j < 30; j++) {}",
        "\n#define N 4 * 9999\nvoid f() { for (int i = 0; i < N; i++) {} }",
        "for (int i = 0; i < n; i++) {}",
        "for",
        "for (",
        "} while",
    ];
    let may_run_long = |code: &str| match code.contains("void") {
        true => guard::may_run_long(code),
        false => guard::may_run_long(&format!("void main() {{ {code}\n}}")),
    };
    assert_none(short.map(|code| may_run_long(code).then(|| code.to_owned())));
    assert_none(long.map(|code| (!may_run_long(code)).then(|| code.to_owned())));
}

#[test]
fn a_loop_can_be_guarded_at_every_stage_of_being_typed() {
    let limit = LoopLimit { turns: 9, by_driver: false };
    for code in ENDLESS.into_iter().chain(HONEST.map(|(code, _)| code)) {
        for typed in (0..code.len()).flat_map(|at| [&code[..at], &code[at..]]) {
            guard::guarded(typed, Stage::Fragment, limit);
            guard::watching(typed, Stage::Geometry, limit);
        }
    }
}

#[test]
fn every_command_fails_on_an_endless_loop() {
    let folder = tempfile::tempdir().unwrap();
    let fragment = "#version 330 core\nout vec4 color;\nvoid main() {\nfor (float i = 0.0; i < 1.0; i + 0.01) color += 0.1;\n}";
    fs::write(folder.path().join("a.frag"), fragment).unwrap();
    let ron = format!(
        r#"Preset(format: 1, draws: [(vertex: Text({COVER:?}), fragment: File("a.frag"), count: 3)])"#
    );
    fs::write(folder.path().join("a.ron"), ron).unwrap();
    for command in ["render a.ron -o a.png", "inspect a.ron", "inspect a.ron --pixel 1,1"] {
        let (code, said) = vertexlab(folder.path(), &command.split(' ').collect::<Vec<_>>(), &[]);
        assert!(code == Some(1) && said.contains("a.frag:4: error"), "{command}: {code:?} {said}");
    }
    assert!(!folder.path().join("a.png").exists());
    let checked = run_vertexlab(folder.path(), &["check", "a.ron", "--json"], &[]);
    let findings: Vec<serde_json::Value> = serde_json::from_slice(&checked.stdout).unwrap();
    assert_eq!((checked.status.code(), findings.len()), (Some(1), 1));
    assert_eq!((findings[0]["rule"].as_str(), findings[0]["line"].as_u64()), (Some("endless-loop"), Some(4)));
}

/// With no time to spare, so that the slices are as small as they get.
fn sliced(lab: &mut Lab, preset: &Preset, size: [u32; 2]) -> Finished {
    let scene = Scene::new(preset);
    let plan = lab.0.plan(&scene);
    let order = Order { moment: Moment::new(size, 0.0), stop: None, past: Past::Last, slice: Duration::ZERO };
    let mut shares = Vec::new();
    loop {
        match lab.0.advance(&scene, &plan, &order, Duration::ZERO).unwrap() {
            Advance::Partial(share) => shares.push(share),
            Advance::Stopped(problem) => panic!("{problem:?}"),
            Advance::Whole(finished) => {
                assert!(
                    shares.len() > 3 && shares.is_sorted() && shares[shares.len() - 1] <= 1.0,
                    "{shares:?}"
                );
                return finished;
            }
        }
    }
}

#[test]
fn bands_cover_every_pixel_once() {
    let mut lab = Lab::new();
    let code = "while (x < gl_FragCoord.x + gl_FragCoord.y - 1.5) x += 1.0;";
    let (preset, _) = covering(DIALECTS[0], code, "state: (blend: (source: One, destination: One))");
    let Finished { frame, fragments, .. } = sliced(&mut lab, &preset, [37, 61]);
    let picture = frame.picture();
    for (x, y) in (0..37).flat_map(|x| (0..61).map(move |y| (x, y))) {
        assert_eq!(picture.pixel(x, y)[0], (x + 60 - y) as u8, "at {x}, {y}");
    }
    assert_eq!(fragments[&0], 37 * 61);
}

#[test]
fn batches_keep_each_instance_its_number_and_its_data() {
    let vertex = "#version 300 es\nin float pairs, triples; flat out vec2 v;
        void main() { v = vec2(pairs, triples); gl_PointSize = 1.0;
        gl_Position = vec4((vec2(gl_InstanceID, gl_VertexID) + 0.5) / vec2(25, 5) - 1.0, 0, 1); }";
    let fragment = "#version 300 es\nprecision highp float; flat in vec2 v; out vec4 color;
        void main() { color = vec4(v / 255.0, 1, 1); }";
    let fields = r#"mode: Points, count: 10, instances: 50, attributes: [
        (name: "pairs", buffer: "b", size: 1, divisor: 2), (name: "triples", buffer: "b", size: 1, divisor: 3)]"#;
    let preset = single(&buffer("b", "F32", &spaced(0..25)), vertex, None, fragment, fields);
    on_both_drivers(|lab| {
        for picture in [sliced(lab, &preset, [50, 10]).frame.picture(), lab.draw(&preset, [50, 10]).picture] {
            assert!((0..50).all(|x| (0..10).all(|y| picture.pixel(x, y) == [x as u8 / 2, x as u8 / 3, 255])));
        }
    });
}

#[test]
fn batches_keep_a_strip_its_winding_and_its_flat_values() {
    // 500 squares of 2 × 2 pixels, each of two triangles that end on the next pair of vertices.
    let vertex = "#version 330 core\nflat out int column;
        void main() { column = gl_VertexID / 2; gl_Position = vec4(column / 250.0 - 1.0, 1 - gl_VertexID % 2 * 2, 0, 1); }";
    let fragment = "#version 330 core\nflat in int column; out vec4 color;
        void main() { color = vec4(column % 200 / 255.0, 1, 0, 1); }";
    let preset = single("", vertex, None, fragment, "mode: TriangleStrip, count: 1002, state: (cull: Back)");
    let picture = sliced(&mut Lab::new(), &preset, [1000, 2]).frame.picture();
    assert!((0..1000).all(|x| (0..2).all(|y| picture.pixel(x, y) == [((x / 2 + 1) % 200) as u8, 255, 0])));
}

/// A stage that cannot be guarded says so in a note.
#[test]
fn the_guard_compiles_in_every_dialect_and_stage() {
    let looping = "float x = 0.0; for (int i = 0; i < 5000; i++) { if (x > far) break; x += 1.0; }";
    let versions = ["", "100", "110", "120", "130", "140", "150", "300 es", "330 core", "410 core", "450"];
    let mut presets = Vec::from(versions.map(|version| {
        let header = if version.is_empty() { String::new() } else { format!("#version {version}\n") };
        let is_old = ["", "100", "110", "120"].contains(&version);
        let (input, output, color) =
            if is_old { ("attribute", "", "gl_FragColor") } else { ("in", "out vec4 color;", "color") };
        let precision = if ["", "100", "300 es"].contains(&version) { "precision highp float;" } else { "" };
        let vertex = format!(
            "{header}{input} vec2 p; uniform float far; void main() {{ {looping} gl_Position = vec4(p, 0, x); }}"
        );
        let fragment =
            format!("{header}{precision} uniform float far; {output} void main() {{ {looping} {color} = vec4(x); }}");
        single(&buffer("b", "F32", CORNERS), &vertex, None, &fragment, r#"attributes: [(name: "p", buffer: "b", size: 2)]"#)
    }));
    let stage = |layout: &str, body: &str| {
        Some(text(&format!(
            "#version 410 core\n{layout}; uniform float far; void main() {{ {looping} {body} }}"
        )))
    };
    let mut all = single("", COVER, None, WHITE, "count: 3, mode: Patches(3)");
    all.draws[0].tess_control = stage("layout(vertices = 3) out", "gl_TessLevelInner[0] = x;");
    all.draws[0].tess_evaluation = stage("layout(triangles) in", "gl_Position = vec4(x);");
    all.draws[0].geometry = stage(
        "layout(triangles) in; layout(points, max_vertices = 1) out",
        "gl_Position = vec4(x); EmitVertex();",
    );
    presets.push(all);
    let mut lab = Lab::new();
    assert_none(presets.iter().map(|preset| {
        let drawn = lab.draw(preset, SIZE);
        let uniforms = drawn.plan.draws[0].program.interface().map(|own| own.uniforms.len());
        (!drawn.problems.is_empty() || uniforms != Some(1))
            .then(|| format!("{:?} {uniforms:?}: {preset:?}", drawn.problems))
    }));
}

/// softpipe lets a loop run for ever, as a graphics card does, so there the guard counts the turns itself.
#[test]
fn loops_are_stopped_on_softpipe_too() {
    let folder = tempfile::tempdir().unwrap();
    let render = |preset: &Preset| {
        fs::write(folder.path().join("a.ron"), vertexlab::preset::write(preset)).unwrap();
        let arguments = ["render", "a.ron", "-o", "a.png", "--size", "1x1"];
        vertexlab(folder.path(), &arguments, &[("GALLIUM_DRIVER", "softpipe")])
    };
    let endless = ENDLESS.iter().filter(|code| !code.contains("gl_FragCoord"));
    for (code, &dialect) in endless.zip(DIALECTS.iter().cycle()) {
        let (status, said) = render(&covering(dialect, code, "").0);
        assert!(status == Some(1) && said.contains("still running"), "{code}: {said}");
    }
    for (&(code, red), &dialect) in HONEST.iter().zip(DIALECTS.iter().cycle()) {
        assert_eq!(render(&covering(dialect, code, "").0), wrote("a.png"), "{code}");
        assert_eq!(read_png(&folder.path().join("a.png")).pixel(0, 0), [red, 0, 0], "{code}");
    }
}

#[test]
fn a_loop_of_100_000_turns_runs_in_full_or_is_reported() {
    let mut lab = Lab::new();
    for dialect in DIALECTS {
        let code = "for (int i = 0; i < 100000; i++) x += 1.0 + zero;\nx /= 1000.0;";
        let drawn = lab.draw(&covering(dialect, code, "").0, SIZE);
        let is_reported = drawn.problems.iter().any(|problem| problem.kind == ProblemKind::EndlessLoop);
        assert!(is_reported || drawn.picture.pixel(0, 0) == [100, 0, 0], "{dialect:?}");
    }
}
