//! The Spaces pane.

use egui::{Key, Rect, vec2};
use vertexlab::{course::lessons::Course, preset::reals};

use crate::support::{Lab, TRIANGLE};

/// The camera stands 4 from the origin and spans 90°, so x and y in NDC are those in view space over the distance.
pub const LIT: &str = r##"Preset(format: 1, view: (layout: Scene), size: (200, 200),
    camera: (eye: (0, 0, 4), fov: 90, near: 1, far: 7),
    buffers: [(name: "corners", data: Numbers("0 1 0  -2 -1 0  2 -1 0"))],
    draws: [(
        name: "sail",
        vertex: Text(r#"#version 300 es
in vec3 a_position;
uniform mat4 modelMatrix, viewMatrix, projectionMatrix;
out vec3 v_place;
void main() {
    vec4 world = modelMatrix * vec4(a_position, 1.0);
    vec4 seen = viewMatrix * world;
    gl_Position = projectionMatrix * seen;
    v_place = world.xyz;
}"#),
        fragment: Text(r#"#version 300 es
precision highp float;
uniform vec3 light;
in vec3 v_place;
out vec4 color;
void main() {
    vec3 toLight = normalize(light - v_place);
    color = vec4(vec3(toLight.z), 1.0);
}"#),
        attributes: [(name: "a_position", buffer: "corners", size: 3)],
        model: (translate: (1, 0, 0)),
        uniforms: {"light": Value([-1, 2, 1])},
    )],
)"##;

pub fn opened(ron: &str) -> Lab {
    let mut lab = Lab::with(ron);
    lab.rest();
    lab.harness.run_steps(10);
    lab
}

pub fn go_to(lab: &mut Lab, space: &str) {
    lab.click(&format!("{space} space"));
    lab.harness.run_steps(70);
    assert_eq!(lab.value("Space"), space);
}

/// Each label in the view, and where it is.
fn labels(lab: &Lab) -> Vec<(String, Rect)> {
    use egui_kittest::kittest::{NodeT, Queryable};
    let nodes = lab.harness.query_all_by_label_contains("In Spaces: ");
    nodes
        .map(|node| (node.accesskit_node().value().unwrap().replace("In Spaces: ", ""), node.rect()))
        .collect()
}

#[test]
fn the_selected_vertex_has_its_numbers_at_each_stop() {
    let mut lab = opened(LIT);
    let numbers = |lab: &Lab| {
        ["Object", "World", "View", "Clip", "NDC", "Window"].map(|it| lab.value(&format!("{it} space")))
    };
    assert_eq!(
        numbers(&lab),
        ["0, 1, 0", "1, 1, 0", "1, 1, -4", "1, 1, 3, 4", "0.25, 0.25, 0.75", "125, 75"]
    );

    let mut other = opened(&LIT.replace("layout: Scene", "layout: Scene, vertex: 2, space: View"));
    assert_eq!(
        (other.value("Space"), other.value("World space")),
        ("View".to_owned(), "3, -1, 0".to_owned())
    );
    other.assert_shows("near 1");
    go_to(&mut other, "Window");
    other.assert_shows("In Spaces: 200, 200");

    lab.replace_in("Vertex shader", "viewMatrix * world", "viewMatrix * (world + vec4(0, 0, 9, 0))");
    lab.harness.run_steps(20);
    assert_eq!(lab.value("NDC space"), "behind the eye");
}

#[test]
fn the_slider_follows_the_keys_and_the_pointer_and_edits_nothing() {
    let mut lab = opened(LIT);
    assert_eq!(lab.value("Space"), "World");
    lab.widget("Space").focus();
    lab.key(Key::ArrowRight);
    lab.harness.run_steps(30);
    assert_eq!(lab.value("Space"), "View");
    lab.drag("Space", vec2(900.0, 0.0));
    assert_eq!(lab.value("Space"), "Window");
    lab.drag("The scene from outside", vec2(40.0, 30.0));
    assert!(!lab.is_edited());
}

#[test]
fn a_draw_with_no_matrices_has_object_and_clip_space() {
    let mut lab = opened(TRIANGLE);
    lab.click("Scene layout");
    lab.harness.run_steps(5);
    assert!(!lab.shows("World space") && !lab.shows("View space"));
    assert_eq!([lab.value("Object space"), lab.value("Clip space")], ["0, 0.5, 0", "0, 0.5, 0, 1"]);
}

#[test]
fn a_vertex_that_is_clicked_there_is_selected_everywhere() {
    let mut lab = opened(&LIT.replace("layout: Scene", "layout: Scene, vertex: 1"));
    let (_, label) = labels(&lab).into_iter().find(|(text, _)| text == "1").unwrap();
    lab.key(Key::Escape);
    assert!(lab.harness.state().bench().focus().is_none());
    lab.drag_from(label.left_bottom() + vec2(-6.0, 6.0), vec2(0.0, 0.0));
    lab.harness.hover_at([0.0, 0.0].into());
    lab.harness.run_steps(3);
    assert_eq!(lab.harness.state().bench().focus().unwrap().vertices, [1]);
}

#[test]
fn handles_move_the_model_the_camera_and_the_light_in_one_undo_step_each() {
    // Seen from straight ahead, right is x, and z stays.
    let mut lab = opened(&LIT.replace("layout: Scene", "layout: Scene, orbit: (10, 10)"));
    let start = lab.preset();
    lab.drag("Handle of sail", vec2(60.0, 0.0));
    let [x, _, z] = lab.draw().model.translate.map(|real| real.0);
    assert!(x > 1.2 && z == 0.0 && (x * 10.0).fract() == 0.0, "{x} {z}");
    lab.command(Key::Z);
    assert_eq!(lab.draw().model.translate, reals([1.0, 0.0, 0.0]));

    lab.drag("Handle of camera", vec2(0.0, -50.0));
    assert!(lab.preset().camera.eye[1].0 > 0.2 && lab.preset().camera.eye[2].0 == 4.0);
    lab.drag("Handle of light", vec2(50.0, 0.0));
    assert_ne!(lab.draw().uniforms, start.draws[0].uniforms);
    go_to(&mut lab, "Clip");
    assert!(!lab.shows("Handle of"));
}

#[test]
fn vectors_become_arrows_at_the_vertices_and_at_the_picked_pixel() {
    let mut lab = opened(LIT);
    lab.choose(&["Arrows", "Arrows of v_place", "Arrows of toLight"]);
    lab.key(Key::Escape);
    lab.assert_shows("In Spaces: v_place");
    assert!(!lab.shows("In Spaces: toLight"));

    // The middle of the picture shows the origin of the world.
    lab.click("The picture");
    lab.rest();
    lab.assert_shows("In Spaces: toLight");
    let world: Vec<f64> =
        lab.value("World space").split(", ").map(|number| number.parse().unwrap()).collect();
    assert!(world.iter().all(|number| number.abs() < 0.05), "{world:?}");
}

#[test]
fn every_lesson_shows_there_with_its_labels_apart() {
    let mut lab = Lab::new();
    for lesson in
        Course::built_in().lessons().filter(|lesson| lesson.open().unwrap().preset().exercise.is_none())
    {
        lab.open_lesson(lesson);
        lab.click("Scene layout");
        // A step that points at a texture has that pane in front.
        if lab.shows("Maximize Textures") {
            lab.click("Spaces");
        }
        lab.harness.run_steps(8);
        lab.assert_shows("Clip space");
        assert!(!lab.shows("is left out"), "{lesson:?}");
        let labels = labels(&lab);
        assert!(!labels.is_empty(), "{lesson:?}");
        for (nth, (text, rect)) in labels.iter().enumerate() {
            assert!(labels[..nth].iter().all(|(_, other)| !other.intersects(*rect)), "{lesson:?}: {text}");
        }
    }
}

#[test]
fn a_try_is_not_done_by_the_stop_that_the_step_before_left() {
    let steps = r#"steps: [(view: (space: World)), (view: (space: View), try: (text: "Back", until: Space(World), then: "Seen it"))],"#;
    let mut lab = opened(&LIT.replace("size: (200", &format!("{steps} size: (200")));
    lab.key(Key::PageDown);
    lab.harness.run_steps(40);
    assert!(lab.value("Space") == "View" && !lab.shows("Seen it"));
    go_to(&mut lab, "World");
    lab.assert_shows("Seen it");
}
