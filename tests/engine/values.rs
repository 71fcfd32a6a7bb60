//! Live values against values worked out by hand.
//!
//! A line's comment, `//= …`, says what it sets; `//-` says that it does not run.

use std::time::Duration;

use vertexlab::{
    document::Document,
    glsl::values::{Goal, Instrumentation, ValuesError},
    gpu::values::Inquiry,
    preset::{Preset, Stage},
    trace::values::{Run, Subject, Turn},
};

use crate::support::{
    COVER, Lab, Opened, WHITE, assert_none, buffer, cases, draw, on_both_drivers, preset, single,
};

/// `gl_FragCoord.xy` is (2.5, 1.5) there.
const PIXEL: [u32; 2] = [2, 2];

fn study(
    lab: &mut Lab,
    opened: &Opened,
    stage: Stage,
    subject: &Subject,
    watch: &str,
    turn: Option<Turn>,
) -> Result<Run, ValuesError> {
    let instrumentation = Instrumentation { stage, goal: Goal::Values, file: None, watch: watch.to_owned() };
    let inquiry = Inquiry { instrumentation, subject: subject.clone(), turn, patience: Duration::MAX };
    lab.0.values(&opened.scene, &opened.plan, &opened.moment, inquiry)
}

fn winner(lab: &mut Lab, opened: &Opened, pixel: [u32; 2]) -> Subject {
    let hit = lab.pick(opened, pixel).unwrap();
    Subject::of_hit(hit, &lab.trace(opened, hit.draw), pixel)
}

fn on_line(run: &Run, line: u32) -> String {
    let own = run.variables.iter().filter(|variable| variable.line == line);
    let values: Vec<String> = own.map(|own| format!("{} {}", own.name, own.value)).collect();
    match (run.skipped.contains(&line), values.is_empty()) {
        (true, true) => "-".to_owned(),
        (false, true) => String::new(),
        (skipped, false) => format!("{} {}", if skipped { "-" } else { "=" }, values.join("; ")),
    }
}

#[track_caller]
fn check(lab: &mut Lab, opened: &Opened, stage: Stage, subject: &Subject) {
    let run = study(lab, opened, stage, subject, "", None).unwrap();
    let sources = opened.scene.sources(subject.draw).unwrap();
    assert_none((1..).zip(sources.get(stage).unwrap().lines()).map(|(number, line)| {
        let (expected, found) = (line.split_once("//").map_or("", |(_, said)| said), on_line(&run, number));
        (expected != found).then(|| format!("{}\n    is `{found}`", line.trim()))
    }));
    assert_eq!(lab.0.read(), opened.picture);
    assert_eq!(lab.redraw(&opened.scene, opened.moment).picture, opened.picture);
}

fn covered(lab: &mut Lab, fragment: &str, fields: &str) -> (Opened, Subject) {
    let opened = lab.open(&single("", COVER, None, fragment, &format!("count: 3, {fields}")), [4, 4]);
    let subject = winner(lab, &opened, PIXEL);
    (opened, subject)
}

#[track_caller]
fn check_fragment(fragment: &str, fields: &str) {
    on_both_drivers(|lab| {
        let (opened, subject) = covered(lab, fragment, fields);
        check(lab, &opened, Stage::Fragment, &subject);
    });
}

#[test]
fn every_kind_of_value() {
    let fragment = "#version 330 core
        #define N 2
        #define V vec2
        struct Light { vec2 at; float power[N]; };
        uniform Light lamp; //= lamp.at (3, 4); lamp.power[0] 0; lamp.power[1] 7
        uniform sampler2D unused;
        const float HALF = 0.5, TWO = 2.0; //= HALF 0.5; TWO 2
        out vec4 color;
        void main() {
            V p = gl_FragCoord.xy; //= p (2.5, 1.5)
            int i = -2147483647 - int(p.y), unset, j = 3; //= i -2147483648; j 3
            uvec2 u = uvec2(0xffffffffu, 16777217u); //= u (4294967295, 16777217)
            bvec2 b = greaterThan(p, vec2(2)); //= b (true, false)
            mat2x4 m = mat2x4(p, 3, 4, 5, 6, 7, 8); //= m ((2.5, 1.5, 3, 4), (5, 6, 7, 8))
            m[1].w *= TWO; //= m ((2.5, 1.5, 3, 4), (5, 6, 7, 16))
            float a[] = float[](1.0, p.x); //= a[0] 1; a[1] 2.5
            a[j - 2] += 1.0; //= a[j - 2] 3.5
            a[--j - 2] = 9.0; //= a[0] 9; a[1] 3.5; j 2
            Light l = Light(p, a); //= l.at (2.5, 1.5); l.power[0] 9; l.power[1] 3.5
            l.at.x = p.y = HALF; //= l.at (0.5, 1.5); p (2.5, 0.5)
            j <<= 2; j++; //= j 8; j 9
            bool same = j == 9 && j <= 9 && j != i; //= same true
            vec2 odd = vec2(p.x, lamp.power[0]) / lamp.power[0]; //= odd (inf, NaN)
            color = vec4(1); //= color (1, 1, 1, 1)
        }";
    check_fragment(fragment, r#"uniforms: {"lamp.at": Value([3, 4]), "lamp.power[1]": Value([7])}"#);
}

#[test]
fn functions_and_every_turn_of_control() {
    let fragment = "#version 330 core
        out vec4 color;
        float total;
        bool halve(float, out float);
        void never(int n) { //-
            total = 1.0; //-
        } //-
        float clip(float x) { //= x 2.5
            if (x > 2.0)
                return 2.0; //= return 2
            return x; //-
        }
        void main() {
            float h, whole, x = clip(gl_FragCoord.x); //= x 2
            if (halve(x, h)) total = h; //= h 1; total 1
            if (x < 0.0)
                if (x < -1.0) x = 5.0; //-
                else x = 6.0; //-
            else if (x > 9.0)
                discard; //-
            else
                x = modf(x + 0.25, whole); //= x 0.25; whole 2
            for (int i = 0; i < 4; i++) //= i 3
                if (i == 3) continue; else total += float(i); //= total 4
            while (total < 0.0)
                total = 0.0; //-
            do total *= 2.0; while (total < 10.0); //= total 16
            switch (int(total)) {
                case 1: //-
                    x = 1.0; //-
                case 16:
                default:
                    x = 2.0; //= x 2
                    break;
            }
            #ifdef MISSING
            float y = 1.0; //-
            #else
            vec2 y = vec2(x); //= y (2, 2)
            #endif
            color = vec4(x); //= color (2, 2, 2, 2)
            if (x > 0.0) return;
            color = vec4(0); //-
        }
        bool halve(float x, out float h) { //= x 2
            h = x / 2.0; //= h 1
            return true; //= return true
        }";
    check_fragment(fragment, "");
}

#[test]
fn every_dialect() {
    let old = ["", "#version 100", "#version 110", "#version 120"].map(|line| (line, true));
    let new = ["130", "150", "300 es", "310 es", "330 core", "410", "460 core"];
    on_both_drivers(|lab| {
        let new = new.map(|version| format!("#version {version}"));
        for (version, is_old) in old.into_iter().chain(new.iter().map(|line| (line.as_str(), false))) {
            let [input, output, varying, declared, color] = match is_old {
                true => ["attribute", "varying", "varying", "", "gl_FragColor"],
                false => ["in", "out", "in", "out vec4 color;", "color"],
            };
            let name = if is_old { "round" } else { "twice" };
            let vertex = format!(
                "{version}
                {input} vec2 a; //= a (3, -1)
                {output} vec2 v;
                void main() {{
                    v = a * 2.0; //= v (6, -2)
                    gl_Position = vec4(a, 0.0, 1.0); //= gl_Position (3, -1, 0, 1)
                }}"
            );
            let fragment = format!(
                "{version}
                #ifdef GL_ES
                precision highp float;
                #endif
                #if 0
                uniform float absent;
                #endif
                {varying} vec2 v; //= v (0.5, -0.5)
                {declared}
                void main() {{
                    float {name} = 2.0 * v.x; //= {name} 1
                    {color} = vec4(v, {name}, 1.0); //= {color} (0.5, -0.5, 1, 1)
                }}"
            );
            let fields = r#"attributes: [(name: "a", buffer: "b", size: 2)]"#;
            let preset = single(&buffer("b", "F32", "-1 -1 3 -1 -1 3"), &vertex, None, &fragment, fields);
            let opened = lab.open(&preset, [4, 4]);
            check(lab, &opened, Stage::Vertex, &Subject::vertex(0, 0, 1));
            let subject = winner(lab, &opened, PIXEL);
            check(lab, &opened, Stage::Fragment, &subject);
        }
    });
}

#[test]
fn all_three_stages_of_an_instance() {
    let vertex = "#version 330 core
        in float shift; //= shift 20
        out Data { float id; } data;
        void main() {
            data.id = shift + gl_VertexID + 100 * gl_InstanceID; //= data.id 123
        }";
    // Every run covers the picture twice, and the last shape of all is discarded.
    let geometry = "#version 330 core
        layout(lines) in;
        layout(triangle_strip, max_vertices = 120) out;
        in Data { float id; } data[]; //= data[0].id 122; data[1].id 123
        flat out int layer;
        void main() {
            int primitive = gl_PrimitiveIDIn; //= primitive 1
            for (int i = 0; i < 9; i++) { //= i 8
                layer = 10 * int(data[1].id) + i / 3; //= layer 1232
                gl_Position = vec4(i % 3 % 2 * 4 - 1, i % 3 / 2 * 4 - 1, 0, 1); //= gl_Position (-1, 3, 0, 1)
                EmitVertex();
                if (i % 3 == 2) EndPrimitive();
            }
        }";
    let fragment = "#version 330 core
        flat in int layer; //= layer 1231
        in float unfed;
        out vec4 color;
        void main() {
            if (layer == 1232)
                discard; //-
            color = vec4(layer % 10); //= color (1, 1, 1, 1)
        }";
    let fields = r#"mode: Lines, count: 4, instances: 2, attributes: [(name: "shift", buffer: "b", size: 1, divisor: 1)]"#;
    on_both_drivers(|lab| {
        let opened =
            lab.open(&single(&buffer("b", "F32", "10 20"), vertex, Some(geometry), fragment, fields), [4, 4]);
        let subject = winner(lab, &opened, PIXEL);
        check(lab, &opened, Stage::Vertex, &Subject::vertex(0, 1, 3));
        check(lab, &opened, Stage::Geometry, &subject);
        check(lab, &opened, Stage::Fragment, &subject);
    });
}

#[test]
fn the_nearest_of_overlapping_triangles_with_its_derivatives() {
    let vertex = "#version 330 core
        out vec2 uv;
        void main() {
            int corner = gl_VertexID % 3, triangle = gl_VertexID / 3;
            uv = vec2(corner % 2, corner / 2) * 8.0 * (triangle + 1);
            gl_Position = vec4(corner % 2 * 4 - 1, corner / 2 * 4 - 1, triangle == 1 ? -0.5 : 0.5, 1);
        }";
    let fragment = "#version 330 core
        in vec2 uv; //= uv (5, 3)
        out vec4 color;
        void main() {
            int triangle = gl_PrimitiveID; //= triangle 1
            vec2 slope = vec2(dFdx(uv.x * uv.x), fwidth(uv.y)); //= slope (24, 2)
            color = vec4(gl_FrontFacing); //= color (0, 0, 0, 0)
        }";
    on_both_drivers(|lab| {
        let opened = lab
            .open(&single("", vertex, None, fragment, "count: 9, state: (depth: Less, front: Cw)"), [4, 4]);
        let subject = winner(lab, &opened, PIXEL);
        check(lab, &opened, Stage::Fragment, &subject);
    });
}

const LOOPS: &str = "#version 330 core
    out vec4 color;
    int square(int n) { return n * n; }
    void main() {
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j <= i; j++)
                sum += square(j);
            if (i == 1)
                sum += 100;
        }
        int far = square(7);
        for (int k = 0; k < 20000; k++) far += k;
        color = vec4(sum, far, 0, 1);
    }";

#[test]
fn a_turn_shows_the_values_of_its_time() {
    on_both_drivers(|lab| {
        let (opened, subject) = covered(lab, LOOPS, "");
        let cases = [
            (None, "= n 7; return 49 | = i 2 | = j 2 | = sum 106 | = sum 101 | = k 19999; far 199990049"),
            (Some((0, 0)), "= n 0; return 0 | = i 0 | = j 0 | = sum 0 | - | = k 0; far 49"),
            (Some((0, 1)), "= n 1; return 1 | = i 1 | = j 1 | = sum 1 | = sum 101 | = k 0; far 49"),
            (Some((0, 2)), "= n 2; return 4 | = i 2 | = j 2 | = sum 106 | - | = k 0; far 49"),
            (Some((1, 4)), "= n 1; return 1 | = i 2 | = j 1 | = sum 102 | = sum 101 | = k 0; far 49"),
            (
                Some((2, 10000)),
                "= n 7; return 49 | = i 2 | = j 2 | = sum 106 | = sum 101 | = k 10000; far 50005049",
            ),
        ];
        for (turn, expected) in cases {
            let turn = turn.map(|(of_loop, nth)| Turn { of_loop, nth });
            let run = study(lab, &opened, Stage::Fragment, &subject, "", turn).unwrap();
            assert_eq!(run.loops, [(6, 3), (7, 6), (13, 20000)]);
            assert_eq!(
                [3, 6, 7, 8, 10, 13].map(|line| on_line(&run, line)).join(" | "),
                expected,
                "{turn:?}"
            );
        }
    });
}

#[test]
fn a_run_that_is_cut_short_says_so_and_dims_nothing() {
    let mut lab = Lab::new();
    let (Opened { scene, plan, moment, .. }, subject) = covered(&mut lab, LOOPS, "");
    let instrumentation =
        Instrumentation { stage: Stage::Fragment, goal: Goal::Values, file: None, watch: String::new() };
    let inquiry = Inquiry { instrumentation, subject, turn: None, patience: Duration::ZERO };
    let run = lab.0.values(&scene, &plan, &moment, inquiry).unwrap();
    assert!(run.cut_short && run.skipped.is_empty(), "{run:?}");
}

#[test]
fn a_watch_has_a_value_or_a_reason_and_changes_nothing() {
    let mut lab = Lab::new();
    let (opened, subject) = covered(&mut lab, LOOPS, "");
    let plain = study(&mut lab, &opened, Stage::Fragment, &subject, "", None).unwrap();
    let cases = [
        ("gl_FragCoord.xy * 2.0", None, Ok("(5, 3)")),
        ("square(sum) // why not", None, Ok("11236")),
        ("ivec2(i, sum)", Some(Turn { of_loop: 0, nth: 1 }), Ok("(1, 101)")),
        ("n >= 7", None, Ok("true")),
        ("color.a", None, Ok("1")),
        ("missing", None, Err("missing")),
        ("sum++", None, Err("must not change")),
        ("sum = 1", None, Err("must not change")),
        ("1); } (", None, Err("one whole expression")),
        ("int[](1)", None, Err("only numbers")),
        ("é\\", None, Err("")),
    ];
    for (watch, turn, expected) in cases {
        match (study(&mut lab, &opened, Stage::Fragment, &subject, watch, turn), expected) {
            (Ok(run), Ok(value)) => {
                assert_eq!(run.watched.unwrap().to_string(), value, "{watch}");
                assert!(turn.is_some() || run.variables == plain.variables, "{watch}");
            }
            (Err(why), Err(words)) => assert!(why.to_string().contains(words), "{watch}: {why}"),
            (found, _) => panic!("{watch}: {found:?}"),
        }
    }
}

#[test]
fn an_expression_as_color_marks_what_is_not_a_number() {
    let fragment = "#version 330 core
        uniform float zero; out vec4 color;
        void main() {
            color = vec4(1);
            int x = int(gl_FragCoord.x);
            if (x == 3) return;
            float value = x == 0 ? 0.2 : (x - 1) / zero;
        }";
    let cover =
        "#version 330 core\nout vec4 c; void main() { if (gl_FragCoord.x < 4.0) discard; c = vec4(1); }";
    on_both_drivers(|lab| {
        let draws = [WHITE, fragment, cover].map(|fragment| draw(COVER, fragment, "count: 3")).into();
        let Opened { scene, plan, moment, picture } = lab.open(&Preset { draws, ..preset("") }, [5, 1]);
        let mut colors = |watch| {
            let colors = lab.0.watch_as_color(&scene, &plan, &moment, 1, watch).unwrap();
            [0, 1, 2, 3, 4].map(|x| colors.pixel(x, 0))
        };
        assert_eq!(colors("value"), [[51; 3], [255, 0, 255], [0, 255, 255], [38; 3], [0; 3]]);
        assert_eq!(colors("bvec2(x == 0, x > 0)")[..2], [[255, 0, 0], [0, 255, 0]]);
        assert_eq!(lab.0.read(), picture);
    });
}

#[test]
fn a_color_keeps_nothing_of_a_longer_value_before_it() {
    let fragment = "#version 330 core
        out vec4 color;
        void main() {
            { vec3 p = vec3(1); }
            { vec2 p = vec2(0, 1); }
            color = vec4(1);
        }";
    on_both_drivers(|lab| {
        let (Opened { scene, plan, moment, .. }, _) = covered(lab, fragment, "");
        assert_eq!(lab.0.watch_as_color(&scene, &plan, &moment, 0, "p").unwrap().pixel(0, 0), [0, 255, 0]);
    });
}

#[test]
fn unusual_shaders_keep_their_meaning() {
    // Each sets `x` to 3 last of all.
    let cases = [
        ("#define LOOP for (int i = 0; i < 3; i++)", "float x = 0.0; LOOP { x += 1.0; }"),
        ("#define SET(a) a = 1.0;", "float y; { SET(y) } float x = y + 2.0;"),
        ("#define TWICE(a) a += 1.0; a += 1.0", "float y = 2.0; if (y < 0.0) TWICE(y); float x = y;"),
        ("#define OUT out\nvoid f(OUT float a) { a = 3.0; }", "float x; f(x);"),
        ("struct S { float a; } s = S(3.0); S f(void) { return s; }", "float x = f().a;"),
        ("float[2] f() { return float[](1.0, 3.0); }", "struct { float b; } t; t.b = f()[1]; float x = t.b;"),
        ("uniform Block { float z; }; invariant c;", "float sample = 3.0, x = sample;"),
        ("", "float x = 1.0; { vec2 x = vec2(0); } for (;;) { ; break; } x = 3.0;"),
        ("", "float x = 0.0;\n#if 0\nif (x == 0.0) x = 1.0; else\n#endif\nx = 3.0;"),
        ("", "float x = 0.0;\n#if 1\nif (x == 0.0) x = 3.0; else\n#endif\nx = 1.0;"),
        ("", "float x = 0.0; while (bool more = x < 3.0) x++;"),
        ("#if 1\nfloat f() {\n#else\nint f() {\n#endif\nreturn 3.0; }", "float x = f();"),
    ];
    let mut lab = Lab::new();
    assert_none(cases.map(|(globals, body)| {
        let fragment =
            format!("#version 330 core\nout vec4 c;\n{globals}\nvoid main() {{ c = vec4(1); {body} }}");
        let (opened, subject) = covered(&mut lab, &fragment, "");
        let run = study(&mut lab, &opened, Stage::Fragment, &subject, "", None);
        let x = run.as_ref().ok().and_then(|run| run.variables.iter().rfind(|own| own.name == "x"));
        x.is_none_or(|x| x.value.numbers != [3.0]).then(|| format!("{fragment}\n{run:?}"))
    }));
}

#[test]
fn every_lesson_and_case_has_values_that_agree_with_its_trace() {
    let lessons = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).unwrap();
    let mut lab = Lab::new();
    let lessons =
        lessons.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "ron");
    for path in lessons.chain(cases("correct")) {
        let preset = Document::open(&path).unwrap().preset().clone();
        // An exercise may well start black.
        if preset.exercise.is_some() {
            continue;
        }
        let opened = lab.open(&preset, [64, 64]);
        let first = preset
            .draws
            .iter()
            .position(|draw| draw.compute.is_none() && !draw.state.rasterizer_discard)
            .unwrap();
        let trace = lab.trace(&opened, first);
        let row = trace.rows() - 1;
        let subject = Subject::vertex(first, trace.place(row).0, trace.vertex(row));
        let run = study(&mut lab, &opened, Stage::Vertex, &subject, "gl_Position", None).unwrap();
        let (ours, traced) = (run.watched.unwrap().numbers, trace.capture.vertices.position(row).to_array());
        assert!(ours.iter().zip(traced).all(|(a, b)| (a - b).abs() < 1e-4), "{path:?}: {ours:?}, {traced:?}");

        let background = opened.picture.pixel(0, 0);
        let mut pixels = (0..64 * 64).map(|at| [at % 64, at / 64]);
        let pixel = pixels
            .find(|&[x, y]| opened.picture.pixel(x, y) != background)
            .unwrap_or_else(|| panic!("{path:?} is blank"));
        let subject = winner(&mut lab, &opened, pixel);
        for (stage, _) in opened.scene.preset().draws[subject.draw].stages().skip(1) {
            let run = study(&mut lab, &opened, stage, &subject, "", None);
            assert!(run.as_ref().is_ok_and(|run| !run.variables.is_empty()), "{path:?}, {stage:?}: {run:?}");
        }
    }
}

#[test]
fn both_tessellation_stages_have_values() {
    let vertex = "#version 400 core
        out float size;
        void main() { size = 10 + gl_VertexID; gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
    let control = "#version 400 core
        layout(vertices = 3) out;
        in float size[]; //= size[0] 10; size[1] 11; size[2] 12
        out float twice[];
        void main() {
            twice[gl_InvocationID] = 2.0 * size[gl_InvocationID]; //= twice[gl_InvocationID] 22
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; //= gl_out[gl_InvocationID].gl_Position (3, -1, 0, 1)
            barrier();
            float first = twice[0]; //= first 20
            if (gl_InvocationID == 1) return;
            gl_TessLevelOuter = float[](2, 2, 2, 2); //-
            gl_TessLevelInner[0] = 2; //-
        }";
    let evaluation = "#version 400 core
        layout(triangles) in;
        in float twice[]; //= twice[0] 20; twice[1] 22; twice[2] 24
        void main() {
            vec3 at = gl_TessCoord; //= at (0, 0.5, 0.5)
            float mixed = dot(at, vec3(twice[0], twice[1], twice[2])); //= mixed 23
            gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position; //= gl_Position (1, 1, 0, 1)
        }";
    let mut preset = single(
        "",
        vertex,
        None,
        "#version 400 core\nout vec4 c; void main() { c = vec4(1); }",
        "mode: Patches(3), count: 3",
    );
    (preset.draws[0].tess_control, preset.draws[0].tess_evaluation) =
        (Some(crate::support::text(control)), Some(crate::support::text(evaluation)));
    let mut lab = Lab::new();
    let opened = lab.open(&preset, [4, 4]);
    let patch = winner(&mut lab, &opened, PIXEL);
    check(&mut lab, &opened, Stage::TessControl, &Subject { emit: 1, ..patch.clone() });
    // A vertex is known by its first two coordinates, in 1023rds.
    check(&mut lab, &opened, Stage::TessEvaluation, &Subject { emit: 512, ..patch });
}

/// Every driver has the first of these extensions, and none the second.
#[test]
fn a_macro_that_depends_on_the_driver_keeps_its_meaning_in_every_copy() {
    let fragment = "#version 330 core
        #if defined GL_ARB_explicit_attrib_location && !defined GL_EXT_not_there
        #define STEPS 100.0
        #define SCALED(x) (x / 400.0)
        #define V vec3
        #else
        #define STEPS 40.0
        #define SCALED(x) 0.5
        #define V vec4
        #endif
        #define REPEAT(i, n) for (float i = 0.0; i < n; i++)
        #define TWICE(x) float w = SCALED(x); w *= 2.0
        out vec4 c;
        V spread(float x) { V unset; return V(x); }
        void main() {
            float sum = 0.0;
            REPEAT(i, STEPS) sum += 1.0;
            TWICE(sum);
            c = vec4(spread(w), 1);
        }";
    let mut lab = Lab::new();
    for fragment in [vertexlab::glsl::zeroed(fragment), fragment.to_owned()] {
        let (opened, subject) = covered(&mut lab, &fragment, "");
        assert!(opened.picture.pixel(2, 2)[0].abs_diff(128) <= 1, "{fragment}");
        let run = study(&mut lab, &opened, Stage::Fragment, &subject, "", None).unwrap();
        assert_eq!(on_line(&run, 19), "= c (0.5, 0.5, 0.5, 1)");
    }
}

#[test]
fn a_texture_that_the_colour_does_not_need_is_read_all_the_same() {
    let fragment = "#version 330 core\nuniform sampler2D t; out vec4 c;\nvoid main() {\nvec4 texel = texture(t, vec2(0.5));\nc = vec4(1); }";
    let texels = buffer("texels", "U8", "255 0 255 255");
    let draws = vec![draw(COVER, fragment, r#"count: 3, uniforms: {"t": Texture("t")}"#)];
    let textured =
        preset(&format!(r#"buffers: [{texels}], textures: [(name: "t", image: Buffer("texels", 1))]"#));
    let mut lab = Lab::new();
    let opened = lab.open(&Preset { draws, ..textured }, [4, 4]);
    let subject = winner(&mut lab, &opened, PIXEL);
    let run = study(&mut lab, &opened, Stage::Fragment, &subject, "", None).unwrap();
    assert_eq!(
        run.variables.iter().find(|it| it.name == "texel").unwrap().value.numbers,
        [1.0, 0.0, 1.0, 1.0]
    );
}
