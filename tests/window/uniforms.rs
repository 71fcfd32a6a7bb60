//! Uniforms, the clock and the camera.

use egui::{Key, vec2};
use vertexlab::preset::{Uniform, reals};

use crate::support::*;

fn with_uniforms(declarations: &str, color: &str) -> Lab {
    let mut lab = Lab::with(&triangle_colored(declarations, color));
    lab.click("Uniforms");
    lab
}

#[test]
fn each_kind_of_uniform_has_a_cell_that_sets_it() {
    // Each is typed in so that the red channel comes to 0.4.
    let kinds = [
        ("uniform float level;", "level", "level", "0.4"),
        ("uniform int steps;", "float(steps) / -5.0", "steps", "-2"),
        ("uniform uint mask;", "float(mask) / 10.0", "mask", "4"),
        ("uniform vec2 shift;", "shift.y", "shift 1", "0.4"),
        ("uniform ivec3 cell;", "float(cell.z) / 10.0", "cell 2", "4"),
        ("uniform mat3 turn;", "turn[2][1]", "turn 7", "0.4"),
        ("uniform mat2x3 tall;", "tall[1][0]", "tall 3", "0.4"),
        ("uniform float weights[3];", "weights[0] + weights[2]", "weights[2]", "0.4"),
        ("struct L { vec2 at; }; uniform L lamps[2];", "lamps[1].at.y", "lamps[1].at 1", "0.4"),
    ];
    let mut lab = Lab::new();
    for (declarations, red, cell, typed) in kinds {
        lab.open(&lab.write("kind.ron", &triangle_colored(declarations, &format!("vec4({red}, 0, 1, 1)"))));
        lab.click("Uniforms");
        lab.assert_color(INSIDE, BLUE);
        lab.enter(cell, typed);
        lab.assert_color(INSIDE, [102, 0, 255]);
        lab.command(Key::S);
    }
}

#[test]
fn booleans_are_ticked_floats_slide_and_colours_have_a_swatch() {
    let mut lab = with_uniforms(
        "uniform bool lit; uniform float level; uniform vec3 tint;",
        "vec4(vec3(lit, level, 0) + tint, 1)",
    );
    lab.click("lit");
    lab.drag("level slider", vec2(lab.widget("level slider").rect().width(), 0.0));
    lab.enter("tint 2", "0.2");
    lab.assert_color(INSIDE, [255, 255, 51]);
    assert_eq!(lab.draw().uniforms["tint"], Uniform::Value(reals([0.0, 0.0, 0.2]).into()));
    lab.assert_shows("tint colour");
}

#[test]
fn a_uniform_can_follow_the_mouse() {
    let mut lab = with_uniforms("uniform vec2 spot, resolution;", "vec4(spot / resolution, 0, 1)");
    lab.choose(&["spot source", "Mouse"]);
    lab.harness.hover_at(lab.widget("The picture").rect().lerp_inside(vec2(0.2, 0.4)));
    lab.settle();
    lab.assert_color(INSIDE, [51, 153, 0]);
}

#[test]
fn u_time_gets_an_entry_when_typed_but_not_when_opened() {
    let mut lab = Lab::with(&triangle_colored("uniform float u_time;", "vec4(u_time)"));
    assert!(lab.draw().uniforms.is_empty() && !lab.is_edited());

    lab.open(&lab.write("plain.ron", TRIANGLE));
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "void main() {\n", "uniform float u_time;\nvoid main() {\n");
    lab.replace_in("Fragment shader", "v_color, 1.0", "v_color, u_time");
    assert_eq!(lab.draw().uniforms.get("u_time"), Some(&Uniform::Time));
    lab.assert_shows("Pause");
}

#[test]
fn the_clock_plays_pauses_and_scrubs() {
    let mut lab = Lab::with(&triangle_colored("uniform float time;", "vec4(time / 10.0, 0, 0, 1)"));
    lab.click("Pause");
    lab.enter("time", "2");
    lab.harness.run_steps(20);
    lab.assert_color(INSIDE, [51, 0, 0]);

    lab.command(Key::P);
    let seconds = |lab: &Lab| lab.value("time").trim_end_matches(" s").parse::<f32>().unwrap();
    let before = seconds(&lab);
    lab.harness.run_steps(20);
    assert!((seconds(&lab) - before - 20.0 * FRAME_SECONDS).abs() < 0.02);
    lab.assert_color(INSIDE, [(seconds(&lab) * 25.5) as u8, 0, 0]);

    lab.drag("Scrub time", vec2(-lab.widget("Scrub time").rect().width(), 0.0));
    lab.harness.run_steps(5);
    assert_eq!(seconds(&lab), 0.0);
    lab.assert_shows("Play");
    assert!(!lab.is_edited());
}

fn transformed(matrices: &str, product: &str) -> Lab {
    let declared = format!("uniform mat4 {matrices}; in vec2 a_position;");
    let moved = format!("gl_Position = {product} *");
    Lab::with(&TRIANGLE.replace("in vec2 a_position;", &declared).replace("gl_Position =", &moved))
}

#[test]
fn the_model_transform_moves_the_draw() {
    let mut lab = transformed("modelMatrix", "modelMatrix");
    lab.click("Uniforms");
    lab.enter("rotate z", "90");
    lab.enter("translate x", "0.4");
    lab.assert_color([0.4 - INSIDE[1], INSIDE[0]], MIXED);

    let before = lab.preset();
    lab.drag("The picture", vec2(60.0, 0.0));
    assert_eq!(lab.preset(), before, "no shader uses the camera");
}

#[test]
fn the_camera_orbits_and_zooms() {
    let mut lab = transformed("viewMatrix, projectionMatrix", "projectionMatrix * viewMatrix");
    let eye = |lab: &Lab| glam::DVec3::from(lab.preset().camera.eye.map(|real| real.0));
    let facing = drawn(&lab.picture());
    lab.drag("The picture", vec2(lab.widget("The picture").rect().height() / 4.0, 0.0));
    // Dragging right turns the model right, so the eye goes left.
    assert!(eye(&lab).x < -0.5 && eye(&lab).y == 0.0 && (eye(&lab).length() - 3.0).abs() < 0.02);
    assert!(drawn(&lab.picture()) < facing * 9 / 10);
    lab.command(Key::Z);
    assert!(!lab.is_edited());

    lab.scroll("The picture", 100.0);
    assert!(eye(&lab).z < 2.9 && drawn(&lab.picture()) > facing);
    lab.command(Key::Z);
    assert!(!lab.is_edited());
}

#[test]
fn a_shared_value_moves_in_every_draw_and_outlives_its_name() {
    let mut lab = with_uniforms("uniform float level;", "vec4(level, 0, 0, 1)");
    lab.enter("level", "0.2");
    lab.choose(&["level source", "Share with other draws", "Add a draw", "Draw call"]);
    lab.write_shaders(
        "in vec2 a_position; void main() { gl_Position = vec4(a_position / 2.0 + 0.7, 0, 1); }",
        "uniform float green; out vec4 color; void main() { color = vec4(0, green, 0, 1); }",
    );
    lab.choose(&["green source", "Shared: level"]);
    let assert_level = |lab: &Lab, level| {
        lab.assert_color(INSIDE, [level, 0, 0]);
        lab.assert_color([0.7; 2], [0, level, 0]);
    };
    assert_level(&lab, 51);
    lab.drag("green slider", vec2(lab.widget("green slider").rect().width(), 0.0));
    assert_level(&lab, 255);
    lab.command(Key::Z);
    assert_level(&lab, 51);

    lab.enter("name of shared level", "glow");
    lab.enter("shared glow", "0.4");
    assert_level(&lab, 102);
    lab.click("Remove shared glow");
    assert_level(&lab, 102);
    assert!(lab.preset().values.is_empty());
}

#[test]
fn an_array_is_shared_as_a_whole() {
    let ron = triangle_colored("uniform float w[3];", "vec4(w[0], w[1], w[2], 1)");
    let mut lab = Lab::with(&ron.replace("attributes:", r#"uniforms: {"w": Value([1, 0, 0])}, attributes:"#));
    lab.choose(&["Uniforms", "w[1] source", "Share with other draws"]);
    lab.enter("w[2]", "1");
    assert_eq!(lab.preset().values["w"], reals([1.0, 0.0, 1.0]));
    lab.choose(&["w[0] source", "Value"]);
    lab.assert_color(INSIDE, [255, 0, 255]);
}
