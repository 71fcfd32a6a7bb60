//! Other correct solutions pass, and near misses fail with a message that says where.

mod grade;
mod inputs;
mod marks;

use vertexlab::{
    course::{
        self, exercise,
        judge::{Judge, strip},
    },
    preset::{self, Preset},
};

use crate::support::*;

const VERTEX: &str = "#version 330 core
in vec2 p; in vec3 c; out vec3 v; uniform float time; uniform vec2 resolution;
uniform mat4 viewMatrix, projectionMatrix, modelMatrix;
void main() { v = c; gl_PointSize = 1.0; gl_Position = vec4(p, 0, 1); }";
const FRAGMENT: &str = "#version 330 core\nin vec3 v; out vec4 color; void main() { color = vec4(v, 1); }";
const FIVES: &str = r#"attributes: [(name: "p", buffer: "b", size: 2, stride: 20), (name: "c", buffer: "b", size: 3, stride: 20, offset: 8)],"#;
const TRIANGLE: &str = "0 0.7 1 0 0  -0.6 -0.5 0 0.5 0  0.6 -0.5 0 0 1";
const CAMERA: (&str, &str) =
    ("= vec4(p, 0, 1)", "= projectionMatrix * viewMatrix * modelMatrix * vec4(p, 0, 1)");

/// Rows of `x y r g b`.
fn rows(numbers: &str, fields: &str) -> Preset {
    single(&buffer("b", "F32", numbers), VERTEX, None, FRAGMENT, &format!("{FIVES}{fields}"))
}

/// The same in half floats and bytes.
fn packed(numbers: &str, fields: &str) -> Preset {
    let numbers = numbers.split_whitespace().map(|word| word.parse::<f64>().unwrap()).enumerate();
    let numbers =
        spaced(numbers.map(|(index, number)| if index % 5 < 2 { number } else { (number * 255.0).round() }));
    let attributes = r#"attributes: [(name: "p", buffer: "b", size: 2, type: F16, stride: 7),
        (name: "c", buffer: "b", size: 3, type: U8, normalized: true, stride: 7, offset: 4)],"#;
    single(
        &buffer("b", "F16, F16, U8, U8, U8", &numbers),
        VERTEX,
        None,
        FRAGMENT,
        &format!("{attributes}{fields}"),
    )
}

/// With pieces of its file replaced.
#[track_caller]
fn with(preset: &Preset, pieces: &[(&str, &str)]) -> Preset {
    let replace = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "no `{old}` in {text}");
        text.replacen(old, new, 1)
    };
    preset::read(&pieces.iter().fold(preset::write(preset), replace)).unwrap()
}

fn white(places: impl IntoIterator<Item = [f64; 2]>) -> String {
    spaced(places.into_iter().map(|[x, y]| format!("{x:.4} {y:.4} 1 1 1")))
}

fn ring(corners: usize, radius: impl Fn(usize) -> f64) -> Vec<[f64; 2]> {
    let angle = |corner: usize| corner as f64 * std::f64::consts::TAU / corners as f64;
    (0..corners)
        .map(|corner| [angle(corner).cos(), angle(corner).sin()].map(|part| part * radius(corner)))
        .collect()
}

/// Each piece of work comes with words that its fault must hold, or with none if it must pass.
#[track_caller]
fn check_by(lab: &mut Lab, exercise: &Preset, work: &[(Preset, &str)]) {
    let mut judge = Judge::new(exercise, &mut lab.0).unwrap();
    assert_none(work.iter().enumerate().map(|(index, (work, expected))| {
        let said = spaced(judge.judge(work, &mut lab.0).faults().map(|fault| &fault.message));
        (said.is_empty() != expected.is_empty() || !said.contains(expected))
            .then(|| format!("{index}: expected `{expected}`, got `{said}`"))
    }));
}

#[track_caller]
fn check(goal: &Preset, work: &[(Preset, &str)]) {
    check_by(&mut Lab::new(), goal, work);
}

fn triangle_work() -> Vec<(Preset, &'static str)> {
    let goal = rows(TRIANGLE, "");
    vec![
        (goal.clone(), ""),
        (rows("0.6 -0.5 0 0 1  -0.6 -0.5 0 0.5 0  0 0.7 1 0 0", "mode: TriangleFan"), ""),
        (packed(TRIANGLE, ""), ""),
        (with(&goal, &[("vec4(p, 0, 1)", "vec4((p + 0.3) * 3.0 - 0.9, 1, 3)")]), ""),
        (with(&goal, &[("0 0.7", "0.01 0.7")]), "Vertex 0 lands at (0.01, 0.7), which is 0.01 too far right"),
        (with(&goal, &[("0 0.7", "0 0.697")]), "0.003 too low"),
        (with(&goal, &[("0 0.5 0", "0 0.52 0")]), "The colour is wrong at the bottom left"),
        (with(&goal, &[("vec4(v, 1)", "vec4(v * 0.97, 1)")]), "The colour is wrong"),
        (with(&goal, &[("vec4(p, 0, 1)", "vec4(p.x, -p.y, 0, 1)")]), "upside down"),
        (
            with(&goal, &[("vec4(p, 0, 1)", "vec4(p.x * resolution.y / resolution.x, p.y, 0, 1)")]),
            "not at a size of 480×360",
        ),
        (with(&goal, &[("vec4(p, 0, 1)", "vec4(p + 0.01 * time, 0, 1)")]), "not at 0.37 s"),
        (
            with(&goal, &[("format: 1,", "format: 1, clear: (0.02, 0, 0, 1),")]),
            "The background is (0.02, 0, 0)",
        ),
        (rows(TRIANGLE, "count: 2"), "empty"),
        (with(&goal, &[("v = c;", "v = d;")]), "does not compile"),
    ]
}

#[test]
fn a_triangle() {
    on_both_drivers(|lab| check_by(lab, &rows(TRIANGLE, ""), &triangle_work()));
}

#[test]
fn edges_that_fall_exactly_between_pixels() {
    // At 512 pixels, the centres of a column are at 1/512.
    let edge = 1.0 / 512.0;
    let square = |shift: f64| {
        spaced(
            [[edge + shift, -0.5], [0.5, -0.5], [0.5, 0.5], [edge + shift, 0.5]]
                .map(|[x, y]| format!("{x} {y} 1 1 1")),
        )
    };
    let fan = |shift| rows(&square(shift), "mode: TriangleFan");
    check(&fan(0.0), &[(fan(0.00005), ""), (fan(-0.00005), ""), (fan(0.01), "too far right")]);
    let axes = |by: f64| {
        rows(&format!("-0.8 {by} 1 1 1  0.8 {by} 1 1 1  {by} -0.8 1 1 1  {by} 0.8 1 1 1"), "mode: Lines")
    };
    check(&axes(0.0), &[(axes(0.00005), ""), (axes(-0.00005), ""), (axes(0.006), "too high")]);
}

#[test]
fn round_and_pointed_shapes() {
    let mut circle = ring(48, |_| 0.6);
    let goal = rows(&white(circle.clone()), "mode: TriangleFan");
    let from_the_middle =
        rows(&white([&[[0.0; 2]], &circle[..], &circle[..1]].concat()), "mode: TriangleFan");
    let halves = packed(&white(circle.clone()), "mode: TriangleFan");
    // Along the outline, which it moves by a sixth of a pixel.
    circle[12][0] += 0.01;
    check(
        &goal,
        &[(from_the_middle, ""), (halves, ""), (rows(&white(circle), "mode: TriangleFan"), "Vertex 12")],
    );

    let spikes = ring(34, |corner| [0.93, 0.17][corner % 2]);
    let star = white([&[[0.0; 2]], &spikes[..], &spikes[..1]].concat());
    check(&rows(&star, "mode: TriangleFan"), &[(packed(&star, "mode: TriangleFan"), "")]);
}

#[test]
fn points_and_lines() {
    let places = ring(90, |corner| 0.2 + corner as f64 / 130.0);
    let (all, reversed) = (white(places.clone()), white(places.iter().copied().rev()));
    let points = rows(&all, "mode: Points");
    let sized = |size: &str| with(&points, &[("PointSize = 1.0", &format!("PointSize = {size}"))]);
    check(
        &points,
        &[
            (rows(&reversed, "mode: Points"), ""),
            (packed(&all, "mode: Points"), ""),
            (rows(&all, "mode: Points, count: 89"), "missing at the right: at x = 0.88, y = -0.06 the"),
            (with(&points, &[("v = c", "v = gl_VertexID == 7 ? c * 0.96 : c")]), "The colour is wrong"),
        ],
    );
    check(
        &sized("10.0"),
        &[(sized("gl_VertexID == 80 ? 11.0 : 10.0"), "size 11"), (sized("9.0"), "missing")],
    );
    check(
        &rows(&all, "mode: LineLoop"),
        &[
            (rows(&reversed, "mode: LineLoop"), ""),
            (packed(&all, "mode: LineLoop"), ""),
            (rows(&all, "mode: LineStrip"), "Something is missing"),
        ],
    );
}

#[test]
fn short_coloured_lines_may_run_either_way() {
    let (inner, outer) = (ring(60, |_| 0.7), ring(60, |_| 0.82));
    let ends =
        |([x, y], [u, v]): (&[f64; 2], &[f64; 2])| [format!("{x} {y} 1 0 0"), format!("{u} {v} 0 0.5 1")];
    let ends: Vec<String> = inner.iter().zip(&outer).flat_map(ends).collect();
    check(
        &rows(&spaced(&ends), "mode: Lines"),
        &[
            (rows(&spaced(ends.iter().rev()), "mode: Lines"), ""),
            (rows(&spaced(&ends[2..]), "mode: Lines"), "missing"),
        ],
    );
}

#[test]
fn shapes_that_a_fragment_shader_makes() {
    let shaded = |value: &str| {
        let fragment = format!("#version 330 core\nuniform vec2 resolution; out vec4 color;
            void main() {{ vec2 f = gl_FragCoord.xy, p = f / resolution * 2.0 - 1.0; color = vec4({value}); }}");
        single("", COVER, None, &fragment, "count: 3")
    };
    check(
        &shaded("length(p) < 0.5"),
        &[
            (shaded("dot(p, p) < 0.25"), ""),
            (shaded("length(p) < 0.505"), "Something extra"),
            (shaded("smoothstep(0.503, 0.497, length(p))"), "the goal's is"),
        ],
    );
    check(&shaded("mod(f.x + f.y, 2.0) < 0.5"), &[(shaded("mod(f.x + f.y, 2.0) > 0.5"), "The")]);
    check(&shaded("f.x < 100.0"), &[(shaded("f.x < 101.0"), "Something extra is drawn at the left")]);
}

#[test]
fn multisampling_counts() {
    let smooth = |preset| Preset { samples: 4, ..preset };
    check(
        &smooth(rows(TRIANGLE, "")),
        &[(smooth(packed(TRIANGLE, "")), ""), (rows(TRIANGLE, ""), "the goal's is")],
    );
}

#[test]
fn time_and_the_camera() {
    let spinning = |speed: &str| with(&rows(TRIANGLE, &format!("model: (spin: (0, 0, {speed}))")), &[CAMERA]);
    let goal = spinning("30");
    let moved_model = with(
        &goal,
        &[("spin:", "translate: (0, 0, -1), spin:"), ("format: 1,", "format: 1, camera: (eye: (0, 0, 2)),")],
    );
    let orbited = with(&goal, &[("format: 1,", "format: 1, camera: (eye: (1, 0, 3)),")]);
    check(
        &goal,
        &[
            (moved_model, ""),
            (spinning("30.1"), "not at"),
            (
                with(
                    &goal,
                    &[(
                        "viewMatrix * modelMatrix",
                        "mat4(1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-3,1) * modelMatrix",
                    )],
                ),
                "camera swung 41° right",
            ),
            (
                with(&goal, &[("spin: (0, 0, 30))", "spin: (0, 0, 30)), state: (cull: Back)")]),
                "camera swung 127° left",
            ),
            (orbited.clone(), "the goal's is"),
        ],
    );
    // In an exercise that is not about the camera, looking round costs nothing.
    check(&exercise::make(&goal), &[(orbited, "")]);
}

fn repair(fields: &str) -> Preset {
    let solution = r#"solution: [Set("draws[0].attributes[c].offset", 8)]"#;
    with(
        &rows(TRIANGLE, ""),
        &[
            ("offset: 8", "offset: 2"),
            ("format: 1,", &format!("format: 1, exercise: ({solution}, {fields}),")),
        ],
    )
}

#[test]
fn locks_budgets_and_values() {
    let solution = rows(TRIANGLE, "");
    let mut two_draws = solution.clone();
    two_draws.draws.push(solution.draws[0].clone());
    check(
        &repair(r#"locked: ["draws[0].vertex", "buffers[b]"]"#),
        &[
            (with(&solution, &[("v = c;", "v=c; // mine\n"), ("0 0.7", "0.0, .70")]), ""),
            (with(&solution, &[("v = c;", "v = c.rgb;")]), "`draws[0].vertex` is locked"),
            (packed(TRIANGLE, ""), "`buffers[b]` is locked"),
            (two_draws, "no more than 1 draw"),
        ],
    );
    check(
        &repair("checks: (most_bytes: 21)"),
        &[(packed(TRIANGLE, ""), ""), (solution.clone(), "takes 60 bytes, and the budget is 21")],
    );
    check(
        &repair("checks: (no_problems: true)"),
        &[
            (solution.clone(), ""),
            (rows(TRIANGLE, r#"count: 15, allow: ["count-in-components"]"#), "An error or a warning"),
        ],
    );
    check(
        &repair(r#"checks: (outputs: ["gl_Position", "v"])"#),
        &[
            (packed(TRIANGLE, ""), ""),
            (
                with(
                    &solution,
                    &[
                        ("vec3 v;", "vec3 w;"),
                        ("v = c", "w = c"),
                        ("vec3 v;", "vec3 w;"),
                        ("vec4(v,", "vec4(w,"),
                    ],
                ),
                "",
            ),
            (with(&solution, &[("vec4(p, 0, 1)", "vec4(p, 0, 1) * 2.0")]), "A vertex has `gl_Position`"),
            (with(&solution, &[("v = c", "v = c * 2.0"), ("vec4(v,", "vec4(v / 2.0,")]), "has `v`"),
        ],
    );
}

#[test]
fn the_cause_is_kept_apart_from_the_fault() {
    let (exercise, mut lab) = (repair(""), Lab::new());
    let mut judge = Judge::new(&exercise, &mut lab.0).unwrap();
    let verdict = judge.judge(&exercise, &mut lab.0);
    assert!(!verdict.passed() && verdict.faults().all(|fault| !fault.message.contains("offset")));
    assert_eq!(judge.causes(&exercise, &verdict, &mut lab.0)[0].rule.id, "offset-in-components");
}

#[test]
fn a_students_copy_judges_alike_and_holds_no_answer() {
    let mut lab = Lab::new();
    let teachers = with(
        &repair(r#"hints: ["Bytes."]"#),
        &[("solution: [", r#"solution: [Replace("draws[0].vertex", "v = c;", "v = c; /* secret */"), "#)],
    );
    let worked_on = course::absorb(&teachers, 0, &exercise::solved(&teachers).unwrap());
    let text = preset::write(&strip(&worked_on, &mut lab.0).unwrap());
    assert!(!text.contains("secret") && !text.contains("offset: 8") && text.contains("Bytes."));
    assert!(text.len() < 600_000, "{} bytes", text.len());

    let copy = preset::read(&text).unwrap();
    assert!(exercise::is_stripped(&copy) && exercise::solved(&copy).is_none());
    let (_, goal) = Judge::new(&copy, &mut lab.0).unwrap().goal_picture(&mut lab.0).unwrap();
    assert!(*goal == lab.draw(&rows(TRIANGLE, ""), [512, 512]).picture);
    check_by(&mut lab, &copy, &triangle_work());

    let goal = copy.exercise.as_ref().unwrap().goal.clone().unwrap();
    for length in [0, 3, 8, 400, goal.len() / 8 * 4] {
        let mut damaged = copy.clone();
        damaged.exercise.as_mut().unwrap().goal = Some(goal[..length].into());
        assert!(Judge::new(&damaged, &mut lab.0).is_err_and(|why| why.to_string().contains("damaged")));
    }
    let unsolvable = repair(r#"locked: ["draws[0].attributes"]"#);
    assert!(strip(&unsolvable, &mut lab.0).unwrap_err().to_string().contains("own solution does not pass"));
}

#[test]
fn only_the_whole_goal_in_a_mirror_is_called_that() {
    let (top, bottom) = ([[0.2, 0.2], [0.8, 0.2], [0.5, 0.8]], [[-0.2, -0.2], [-0.8, -0.2], [-0.5, -0.8]]);
    let flipped = top.map(|[x, y]: [f64; 2]| [x, -y]);
    check(
        &rows(&white([top, bottom].concat()), ""),
        &[
            (rows(&white(bottom), ""), "Something is missing at the top right"),
            (rows(&white([flipped, bottom].concat()), ""), "The shape is wrong at the right"),
        ],
    );
}
