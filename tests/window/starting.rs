//! What New offers.

use egui::Key;
use vertexlab::preset::LayoutKind;

use crate::support::*;

fn started(name: &str) -> Lab {
    let mut lab = Lab::start([1366.0, 768.0], 1.0, None);
    lab.choose(&["File", "New", name]);
    lab.rest();
    lab
}

fn findings(lab: &Lab) -> Vec<String> {
    lab.harness.state().bench().findings().iter().map(|finding| finding.message()).collect()
}

#[test]
fn each_starter_has_its_layout_and_nothing_wrong() {
    for (name, layout) in [
        ("Triangle", LayoutKind::Data),
        ("Full-screen shader", LayoutKind::Shader),
        ("Lit model", LayoutKind::Scene),
        ("Particles", LayoutKind::Shader),
        ("Empty", LayoutKind::Data),
    ] {
        let lab = started(name);
        assert_eq!(lab.preset().view.layout, Some(layout), "{name}");
        assert_eq!(findings(&lab), [""; 0], "{name}");
        assert_eq!(drawn(&lab.picture()) > 500, name != "Empty", "{name}");
        assert!(!lab.is_edited(), "{name}");
    }
}

#[test]
fn the_keyboard_chooses_a_starter_or_leaves_the_work_alone() {
    let mut lab = Lab::with(TRIANGLE);
    lab.command(Key::N);
    lab.key(Key::Escape);
    lab.assert_color(INSIDE, MIXED);
    lab.command(Key::N);
    lab.key(Key::ArrowDown);
    lab.key(Key::Enter);
    lab.rest();
    assert!(lab.value("Fragment shader").contains("gl_FragCoord"));
}

#[test]
fn a_scene_is_built_from_nothing_and_a_shapes_data() {
    let mut lab = started("Empty");
    lab.choose(&["Add a buffer", "A shape's data only", "Cube data"]);
    assert_eq!((lab.preset().buffers.len(), lab.preset().draws.len()), (2, 0));
    lab.click("Feed a new draw");
    lab.rest();
    // With no matrices, a cube from -0.5 to 0.5 is a square.
    lab.assert_color([0.45, 0.45], WHITE);
    lab.assert_color([0.6, 0.0], BLACK);
    assert_eq!(findings(&lab), [""; 0]);

    let shaders = (lab.draw().vertex, lab.draw().fragment);
    lab.choose(&["Add a buffer", "A shape's data only", "Sphere data", "Feed cube"]);
    lab.assert_color([0.9, 0.0], WHITE);
    lab.assert_color([0.9, 0.9], BLACK);
    assert_eq!((lab.draw().vertex, lab.draw().fragment), shaders);
}
