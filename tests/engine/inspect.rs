//! `vertexlab inspect`, whose JSON people script against.

use std::fs;

use serde_json::{Value, json};
use vertexlab::preset::{self, Preset};

use crate::support::{COVER, Lab, WHITE, assert_none, buffer, run_vertexlab, single, text};

const VERTEX: &str = "#version 330 core
    in vec4 a_position; in vec3 a_color; out vec3 v_color;
    void main() { v_color = a_color; gl_Position = a_position; }";
const FRAGMENT: &str =
    "#version 330 core\nin vec3 v_color; out vec4 color; void main() { color = vec4(v_color, 1); }";

fn triangle(numbers: &str, fields: &str) -> Preset {
    let fields = format!(
        r#"attributes: [(name: "a_position", buffer: "b", size: 2, stride: 20),
        (name: "a_color", buffer: "b", size: 3, stride: 20, offset: 8)], {fields}"#
    );
    single(&buffer("b", "F32", numbers), VERTEX, None, FRAGMENT, &fields)
}

fn colored(fields: &str) -> Preset {
    triangle("-1 -1 1 0 0   1 -1 0 1 0   -1 1 0 0 0.6", fields)
}

/// The exit code, standard output and standard error.
fn inspect(preset: &Preset, options: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ron"), preset::write(preset)).unwrap();
    let arguments: Vec<&str> = ["inspect", "a.ron"].into_iter().chain(options.split_whitespace()).collect();
    let output = run_vertexlab(folder.path(), &arguments, &[]);
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn listed(preset: &Preset, options: &str) -> Value {
    let (code, printed, said) = inspect(preset, &format!("--json {options}"));
    assert_eq!(code, Some(0), "{said}");
    serde_json::from_str(&printed).unwrap()
}

#[test]
fn vertices_are_listed_in_draw_order() {
    let found = listed(&colored("first: 1, instances: 2"), "");
    let vertex = |instance| {
        json!({"instance": instance, "index": 1,
        "inputs": {"a_position": {"start": 20, "length": 8, "value": [1, -1, 0, 1]},
                   "a_color": {"start": 28, "length": 12, "value": [0, 1, 0]}},
        "outputs": {"gl_Position": [1, -1, 0, 1], "v_color": [0, 1, 0]}})
    };
    assert_eq!((&found["vertices"][0], &found["vertices"][2]), (&vertex(0), &vertex(1)));
    assert_eq!(found["vertices"][3]["outputs"]["v_color"], json!([0, 0, 0.6]));
    assert_eq!((&found["vertices"][4], &found["emitted"]), (&Value::Null, &json!([])));
    assert_eq!(listed(&colored("first: 1, instances: 2"), "--range 2..3")["vertices"], json!([vertex(1)]));
}

#[test]
fn a_long_listing_keeps_its_order() {
    let (preset, rows) = (colored("instances: 7000"), 5..20_000);
    let found = listed(&preset, "--range 5..20000");
    let place = |own: &Value| 3 * own["instance"].as_u64().unwrap() + own["index"].as_u64().unwrap();
    assert!(found["vertices"].as_array().unwrap().iter().map(place).eq(rows.clone()));
    let (_, table, _) = inspect(&preset, "--range 5..20000");
    assert!(table.lines().filter_map(|line| line.split(' ').next()?.parse::<u64>().ok()).eq(rows));
}

#[test]
fn a_later_draw_lists_its_columns_and_what_it_emits() {
    let vertex = "#version 330 core\nin mat2 m; uniform float time; void main() { gl_Position = vec4(m[1], time, 1); }";
    let geometry = "#version 330 core\nlayout(points) in; layout(line_strip, max_vertices = 2) out;
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); gl_Position = vec4(0); EmitVertex(); }";
    let fields = r#"mode: Points, count: 2, attributes: [(name: "m", buffer: "b", size: 2, column: 1)]"#;
    let mut preset = colored("");
    preset.draws.extend(single("", vertex, Some(geometry), WHITE, fields).draws);
    let found = listed(&preset, "--draw 1 --time 0.5 --range 1..");
    let inputs = json!({"m[0]": {"start": null, "length": 0, "value": [0, 0]}, "m[1]": {"start": 8, "length": 8, "value": [1, 0]}});
    assert_eq!(found["vertices"][0]["inputs"], inputs);
    assert_eq!(found["emitted"], json!([[{"gl_Position": [1, 0, 0.5, 1]}, {"gl_Position": [0, 0, 0, 0]}]]));
}

#[test]
fn a_pixel_has_its_winner_or_none() {
    let found = listed(&colored(""), "--size 2x2 --pixel 0,1");
    let expected =
        json!({"draw": 0, "instance": 0, "primitive": 0, "indices": [0, 1, 2], "weights": [0.5, 0.25, 0.25]});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&found[key], value, "{key}"));
    assert_eq!((&found["color"][1], &found["color"][2]), (&json!(64), &json!(38)));
    let background = listed(&colored(""), "--size 2x2 --pixel 1,0");
    assert_eq!((&background["color"], background.get("draw")), (&json!([0, 0, 0]), Some(&Value::Null)));
}

#[test]
fn a_pixel_lists_the_fragment_shaders_variables() {
    let mut preset = colored("");
    preset.draws[0].fragment = text(
        "#version 330 core\nout vec4 color;\nvoid main() {\n float glow = gl_FragCoord.x;\n color = vec4(glow); }",
    );
    let expected = json!([{"name": "glow", "line": 4, "value": [0.5]},
        {"name": "color", "line": 5, "value": [0.5, 0.5, 0.5, 0.5]}]);
    assert_eq!(listed(&preset, "--size 2x2 --pixel 0,1")["variables"], expected);
    assert_eq!(listed(&preset, "--size 2x2 --pixel 1,0")["variables"], json!([]));
    assert!(inspect(&preset, "--size 2x2 --pixel 0,1").1.contains("line 4: glow = 0.5\n"));
}

#[test]
fn a_trace_that_was_cut_short_reaches_only_as_far_as_what_was_emitted() {
    let geometry = "#version 330 core\nlayout(triangles) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(1); EmitVertex(); }";
    let mut lab = Lab::new();
    let opened = lab.open(&single("", COVER, Some(geometry), WHITE, "count: 6"), [2, 2]);
    let mut trace = lab.trace(&opened, 0);
    assert_eq!(trace.reach(), None);
    trace.capture.cut_short = true;
    assert_eq!(trace.reach(), Some(2));
}

#[test]
fn tables_messages_and_exit_codes() {
    let odd = triangle("NaN 0 0 0 0   inf 0 0 0 0   0 0 -inf 4e-39 0", "");
    let (mut level, mut broken) = (colored(""), colored(""));
    level.draws[0].attributes[0].size = 4;
    broken.draws[0].fragment = text("oops");
    let cases = [
        (
            colored(""),
            "--size 2x2",
            0,
            "1 1 (1, -1, 0, 1) (0, 1, 0) (1, -1, 0, 1) (0, 1, 0) (1, -1, 0) (2, 2)",
        ),
        (
            colored("state: (cull: Front)"),
            "",
            0,
            "3 vertices › 1 triangle › 0 clipped › 1 culled › 0 fragments",
        ),
        (colored(""), "--size 2x2 --pixel 0,1", 0, "vertex 1 a_position = (1, -1, 0, 1) from bytes 20 to 27"),
        (colored(""), "--pixel 511,0", 0, "background"),
        (odd.clone(), "", 0, "(-inf, 4.0e-39, 0)"),
        (odd, "--json", 0, r#"["Infinity",0,0,1]"#),
        (level, "", 0, "w = 0"),
        (triangle("", ""), "", 0, "0 vertices"),
        (triangle("", "count: 3"), "--json", 0, r#""vertices": []"#),
        (colored("count: 2000000000"), "--range 7..", 0, "3 vertices"),
        (single("", COVER, None, WHITE, "count: 2000000000, instances: 0"), "", 0, "0 vertices"),
        (colored("count: 0, instances: 20000000"), "", 0, "0 vertices"),
        (colored("count: -1"), "", 1, "skipped"),
        (colored("instances: 2000000000"), "", 1, "limit"),
        (broken, "--json", 1, "does not compile"),
        (colored(""), "--draw 1", 2, "no draw 1"),
        (colored(""), "--pixel 512,0", 2, "outside"),
        (colored(""), "--pixel 1", 2, "256,300"),
        (colored(""), "--range 3..1", 2, "10..20"),
    ];
    assert_none(cases.map(|(preset, options, code, words)| {
        let (found, printed, said) = inspect(&preset, options);
        let text = if code == 0 { &printed } else { &said }.split_whitespace().collect::<Vec<_>>().join(" ");
        (found != Some(code) || !text.contains(words) || printed.is_empty() == (code == 0))
            .then(|| format!("`{options}` exits with {found:?}, without `{words}`:\n{printed}{said}"))
    }));
}
