//! Fixed-function state, several draws, and what an edit leaves in place.

use vertexlab::{
    preset::{Data, Draw, Preset, Stage},
    scene::{Moment, Scene},
};

use crate::support::{Lab, assert_none, draw, preset};

const VERTEX: &str = "#version 330 core
in vec2 a;
uniform float z;
void main() { gl_Position = vec4(a, z, 1); }";
const FRAGMENT: &str = "#version 330 core
uniform vec4 tint;
out vec4 color;
void main() { color = tint; }";

const BLUE: [u8; 3] = [0, 0, 102];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// A counter-clockwise triangle over the picture's middle.
fn triangle(tint: &str, z: f64, state: &str) -> Draw {
    let uniforms = format!("uniforms: {{\"tint\": Value([{tint}]), \"z\": Value([{z}])}}");
    let attributes = "attributes: [(name: \"a\", buffer: \"b\", size: 2)]";
    draw(VERTEX, FRAGMENT, &format!("{attributes}, {uniforms}, state: ({state})"))
}

fn scene(draws: Vec<Draw>) -> Preset {
    let buffers = r#"buffers: [(name: "b", data: Numbers("-0.9 -0.9 0.9 -0.9 0 0.9"))]"#;
    Preset { draws, ..preset(&format!("clear: (0, 0, 0.4, 0), {buffers}")) }
}

#[test]
fn state_decides_the_middle_pixel() {
    let red = |z, state: &str| triangle("1, 0, 0, 1", z, state);
    let green = |z, state: &str| triangle("0, 1, 0, 1", z, state);
    let blended = |blend: &str| vec![triangle("1, 0, 0.2, 0.2", 0.0, &format!("blend: ({blend})"))];
    let mut cases = vec![
        (vec![], BLUE),
        (vec![red(0.0, ""), green(0.5, "")], GREEN),
        (vec![red(0.0, ""), green(0.5, "depth: Less")], GREEN),
        (vec![red(0.0, "depth: Less"), green(0.5, "")], GREEN),
        (vec![red(0.0, "depth: Less, depth_write: false"), green(0.5, "depth: Less")], GREEN),
        (vec![red(0.0, "depth: Greater")], BLUE),
        (vec![red(0.0, "cull: Back")], RED),
        (vec![red(0.0, "cull: Front")], BLUE),
        (vec![red(0.0, "cull: Back, front: Cw")], BLUE),
        (vec![red(0.0, "cull: Front, front: Cw")], RED),
        (vec![red(0.0, "cull: FrontAndBack")], BLUE),
        (vec![red(0.0, "wireframe: true, cull: Back, front: Cw"), green(0.0, "")], GREEN),
        (vec![triangle("0.2, 0.4, 0.6, 0", 0.0, "")], [51, 102, 153]),
        (blended(""), [255, 0, 51]),
        (blended("source: SrcAlpha, destination: OneMinusSrcAlpha"), [51, 0, 92]),
        (blended("source: DstColor"), [0, 0, 20]),
        (blended("source: OneMinusDstColor, destination: SrcColor"), [255, 0, 51]),
        (blended("source: DstAlpha, destination: OneMinusSrcColor"), [0, 0, 82]),
        (blended("source: OneMinusDstAlpha, destination: One"), [255, 0, 153]),
        (blended("destination: One, equation: Subtract"), [255, 0, 0]),
        (blended("destination: One, equation: ReverseSubtract"), [0, 0, 51]),
        (blended("equation: Min"), [0, 0, 51]),
        (blended("equation: Max"), [255, 0, 102]),
    ];
    // Bit 0 passes nearer fragments, bit 1 equal ones and bit 2 farther ones.
    let compares = ["Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"];
    for (passes, compare) in compares.iter().enumerate() {
        for (bit, z) in [-0.5, 0.0, 0.5].into_iter().enumerate() {
            let draws = vec![red(0.0, "depth: Less"), green(z, &format!("depth: {compare}"))];
            cases.push((draws, if passes >> bit & 1 == 1 { GREEN } else { RED }));
        }
    }
    let mut lab = Lab::new();
    let check = |(draws, expected): (Vec<Draw>, [u8; 3])| {
        let states: Vec<_> = draws.iter().map(|draw| draw.state).collect();
        let found = lab.draw(&scene(draws), [16, 16]).picture.pixel(8, 8);
        let differs = found.iter().zip(expected).any(|(a, b)| a.abs_diff(b) > 1);
        differs.then(|| format!("{states:?}: {found:?}, not {expected:?}"))
    };
    assert_none(cases.into_iter().map(check));
}

#[test]
fn a_wireframe_is_its_edges() {
    let picture =
        Lab::new().draw(&scene(vec![triangle("1, 0, 0, 1", 0.0, "wireframe: true")]), [16, 16]).picture;
    assert_eq!([picture.pixel(8, 8), picture.pixel(8, 15)], [BLUE, RED]);
}

#[test]
fn a_failed_draw_leaves_the_others() {
    let good = triangle("1, 0, 0, 1", 0.0, "");
    let (illegal, broken) = (Draw { instances: -1, ..good.clone() }, draw("oops", "oops", "count: 3"));
    let drawn = Lab::new().draw(&scene(vec![illegal, broken, good]), [16, 16]);
    let runs: Vec<bool> = drawn.plan.draws.iter().map(|draw| draw.call.is_some()).collect();
    assert_eq!((drawn.picture.pixel(8, 8), runs), (RED, vec![false, false, true]));
}

#[test]
fn the_last_good_program_draws_while_a_shader_is_broken() {
    let (mut lab, mut preset) = (Lab::new(), scene(vec![triangle("1, 0, 0, 1", 0.0, "")]));
    let mut check = |preset: &Preset, afresh: bool, expected| {
        if afresh {
            lab.0.start_afresh();
        }
        let drawn = lab.redraw(&Scene::new(preset), Moment::new([16, 16], 0.0));
        assert_eq!((drawn.picture.pixel(8, 8), drawn.plan.draws[0].program.is_broken()), expected);
    };
    check(&preset, false, (RED, false));
    for typed in ["tin", "ti"] {
        preset.set_glsl(0, Stage::Fragment, FRAGMENT.replace("= tint", &format!("= {typed}")).into());
        check(&preset, false, (RED, true));
    }
    preset.draws[0].uniforms = triangle("0, 1, 0, 1", 0.0, "").uniforms;
    check(&preset, false, (GREEN, true));
    check(&preset, true, (BLUE, true));
}

#[test]
fn an_edited_number_reaches_the_picture_without_the_rest() {
    let (mut lab, mut preset) = (Lab::new(), scene(vec![triangle("1, 0, 0, 1", 0.0, "")]));
    let (mut scene, moment) = (Scene::new(&preset), Moment::new([16, 16], 0.0));
    assert_eq!(lab.redraw(&scene, moment).picture.pixel(8, 8), RED);
    preset.buffers[0].data = Data::Numbers("-0.9 -0.9 0.9 -0.9 0 -0.5".into());
    scene.update(&preset);
    assert_eq!(lab.redraw(&scene, moment).picture.pixel(8, 8), BLUE);
    assert!((24 + 4..=24 + 8).contains(&lab.0.statistics.buffer_bytes_sent));
}
