//! The built-in course in the window. What each step draws is for `tests/engine/curriculum` to say.

use std::{fs, path::PathBuf};

use egui::Key;
use vertexlab::course::lessons::Course;

use crate::{plain_driver::OPENGL_33, support::*};

fn open_lesson(lab: &mut Lab, topic: &str) {
    let course = Course::built_in();
    lab.open_lesson(course.lessons().find(|lesson| lesson.topic() == topic).unwrap());
}

#[test]
fn built_in_lessons_have_every_shader_that_their_steps_name() {
    for lesson in Course::built_in().lessons() {
        let stored = lesson.open().unwrap().preset().clone();
        for scene in stored.other_scenes().iter().chain([&stored]) {
            let mut sources = scene.draws.iter().flat_map(|draw| draw.stages());
            assert!(sources.all(|(_, source)| scene.glsl(source).is_ok()), "{}", lesson.name());
        }
    }
}

#[test]
fn every_lesson_starts_alike_on_both_kinds_of_driver() {
    // OpenGL 3.3 has no compute shaders.
    let is_a_lesson = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        text.contains("steps: [") && !text.contains("compute:")
    };
    for path in presets_in("presets").into_iter().filter(is_a_lesson) {
        let [own, plain] = [&[][..], &OPENGL_33].map(|driver| render(&path, [256, 256], driver));
        assert!(drawn(&own) > 100, "{} draws next to nothing", path.display());
        assert!(is_same(&own, &plain), "{} differs between drivers", path.display());
    }
}

#[test]
fn a_step_unfolds_the_field_that_it_points_at() {
    let mut lab = Lab::new();
    open_lesson(&mut lab, "instancing");
    lab.choose(&["Next step", "Next step"]);
    lab.rest();
    assert_eq!(lab.value("a_color divisor"), "0");
}

#[test]
fn an_exercise_opens_on_a_shader_that_may_be_edited() {
    let mut lab = Lab::new();
    open_lesson(&mut lab, "ring");
    lab.replace_in("Fragment shader", "vec4(color, 1.0)", "vec4(1.0)");
    lab.assert_color([0.0, 0.0], [255; 3]);
}

#[test]
fn the_rgb_triangle_has_its_colours_at_its_corners() {
    let mut lab = Lab::new();
    open_lesson(&mut lab, "rgb-triangle");
    // Nine tenths of each corner, and a twentieth of the other two.
    lab.assert_color([0.0, 0.4], [230, 13, 13]);
    lab.assert_color([-0.425, -0.45], [13, 230, 13]);
    lab.assert_color([0.425, -0.45], [13, 13, 230]);
    lab.assert_color([0.4, 0.4], BLACK);
}

#[test]
fn three_layouts_give_one_picture() {
    let mut lab = Lab::new();
    let pictures = ["two-triangles", "positions-then-colors", "indexed"].map(|topic| {
        open_lesson(&mut lab, topic);
        // Halfway from the middle of the shared edge to each tip.
        lab.assert_color([0.5, 0.5], [64, 64, 128]);
        lab.assert_color([0.5, -0.5], [64, 64, 128]);
        lab.assert_color([0.1, 0.0], [230, 26, 0]);
        lab.picture()
    });
    assert!(is_same(&pictures[0], &pictures[1]) && is_same(&pictures[0], &pictures[2]));
}

#[test]
fn editing_and_saving_a_lesson_never_alters_the_original() {
    let files = || {
        ["presets/1a-rgb-triangle.ron", "shaders/colored.vert"].map(|f| fs::read(in_repository(f)).unwrap())
    };
    let mut lab = Lab::new();
    open_lesson(&mut lab, "rgb-triangle");
    let (original, on_disk) = (lab.preset(), files());
    lab.enter("vertices row 0 column 2", "0");
    lab.replace_in("Vertex shader", "= a_color", "= a_color.bgr");
    lab.command(Key::S);
    lab.paste("Path", lab.path("mine.ron").to_str().unwrap());
    lab.key(Key::Enter);

    open_lesson(&mut lab, "rgb-triangle");
    assert_eq!(lab.preset(), original);
    assert!(files() == on_disk);
    lab.open(&lab.path("mine.ron"));
    lab.assert_color(INSIDE, [128, 51, 0]);
}
