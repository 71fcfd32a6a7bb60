//! Looking at depth, stencil, channels and layers, and marks that follow a draw's targets, viewport and camera.

use egui::{Key, vec2};

use crate::{live::click_picture, support::*};

fn with(preset_fields: &str, draw_fields: &str, ron: &str) -> Lab {
    let mut lab = Lab::with(&ron.replace("draws: [(", &format!("{preset_fields} draws: [({draw_fields}")));
    lab.rest();
    lab
}

fn look(lab: &mut Lab, choices: &[&str]) {
    lab.click("Look at");
    lab.choose(choices);
    lab.click("Look at");
    lab.rest();
}

fn pinned(lab: &Lab) -> Option<Vec<u32>> {
    lab.harness.state().bench().focus().map(|focus| focus.vertices.clone())
}

#[test]
fn the_picture_s_depth_stencil_and_channels() {
    assert!(!Lab::with(TRIANGLE).shows("Look at"));
    let state = "state: (depth: Less, stencil: (func: Always, reference: 5, pass: Replace)),";
    let mut lab = with("camera: (near: 1, far: 4),", state, &TRIANGLE.replace("0.0, 1.0);", "0.5, 1.0);"));
    look(&mut lab, &["blue"]);
    lab.assert_color(INSIDE, [MIXED[2]; 3]);
    look(&mut lab, &["depth"]);
    lab.assert_color(INSIDE, [191; 3]);
    click_picture(&mut lab, INSIDE);
    lab.assert_shows("has depth 0.75");
    lab.assert_shows("From triangle 0");

    // At a depth of 0.75 the distance is 4 ÷ (4 − 0.75 × 3), which is 3/7 of the way from 1 to 4.
    look(&mut lab, &["linear depth"]);
    lab.assert_color(INSIDE, [109; 3]);
    lab.assert_shows("linear depth 0.429");

    lab.choose(&["Look at", "stencil"]);
    lab.enter("value shown as white", "10");
    lab.rest();
    lab.assert_color(INSIDE, [128; 3]);
    lab.assert_shows("has stencil 5");
}

#[test]
fn marks_and_picking_in_a_further_target() {
    let targets = r#"targets: [(name: "first"), (name: "second", format: Rg32F)],"#;
    let ron = TRIANGLE
        .replace(
            "out vec4 color;",
            "layout(location = 0) out vec4 color; layout(location = 1) out vec2 more;",
        )
        .replace("color = vec4(v_color, 1.0);", "color = vec4(v_color, 1.0); more = vec2(-3, 40);");
    let mut lab = with(targets, r#"target: "first", more_targets: ["second"],"#, &ron);
    lab.choose(&["Look at", "second", "Fragment"]);
    click_picture(&mut lab, INSIDE);
    lab.assert_shows("is (-3, 40)");
    assert_eq!(crate::live::value(&lab, "more").unwrap(), "(-3, 40)");
    click_picture(&mut lab, [0.5, -0.5]);
    assert_eq!(pinned(&lab), Some(vec![2]));
}

#[test]
fn a_draw_is_marked_only_in_its_own_face() {
    let cube = r#"targets: [(name: "sky", shape: Cube, size: (200, 200))],"#;
    let mut lab = with(cube, r#"target: "sky", layer: 3,"#, TRIANGLE);
    lab.choose(&["Look at", "sky"]);
    click_picture(&mut lab, [0.5, -0.5]);
    assert_eq!((drawn(&lab.picture()), pinned(&lab)), (0, None));
    look(&mut lab, &["-Y"]);
    lab.assert_color(INSIDE, MIXED);
    click_picture(&mut lab, [0.5, -0.5]);
    assert_eq!(pinned(&lab), Some(vec![2]));
}

#[test]
fn marks_follow_the_viewport() {
    let mut lab = with("size: (400, 400),", "state: (viewport: (200, 0, 200, 200)),", TRIANGLE);
    click_picture(&mut lab, [0.5, -0.25]);
    assert_eq!(pinned(&lab), Some(vec![0]));
    lab.key(Key::Escape);
    click_picture(&mut lab, [0.0, 0.5]);
    assert_eq!(pinned(&lab), None);
}

#[test]
fn dragging_orbits_the_camera_of_the_draw_in_view() {
    let ron = TRIANGLE
        .replace("in vec3 a_color;", "in vec3 a_color; uniform mat4 viewMatrix, projectionMatrix;")
        .replace("gl_Position = ", "gl_Position = projectionMatrix * viewMatrix * ");
    let mut lab = with(r#"cameras: {"side": (eye: (1, 0, 3))},"#, r#"camera: "side","#, &ron);
    let before = lab.preset();
    let corner = lab.widget("The picture").rect().left_top();
    lab.drag_from(corner + vec2(30.0, 80.0), vec2(40.0, 0.0));
    assert!(lab.preset().cameras != before.cameras && lab.preset().camera == before.camera);
}
