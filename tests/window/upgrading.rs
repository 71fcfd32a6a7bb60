//! What the first release's own program wrote must open whole.

use std::fs;

use eframe::App as _;
use egui::Key;
use serde_json::Value;
use vertexlab::{
    course::lessons::Course,
    preset::Mode,
    ui::{App, Picker},
};

use crate::support::*;

const SAMPLES: &str = "tests/cases/format-1";

fn sample(name: &str) -> String {
    fs::read_to_string(in_repository(SAMPLES).join(name)).unwrap()
}

#[test]
fn presets_draw_what_they_drew() {
    for preset in presets_in(&format!("{SAMPLES}/presets")) {
        let then = read_png(&preset.with_extension("png"));
        let now = render_with(&preset, then.size, &["--time", "1"], &[]);
        assert!(drawn(&then) > 0 && is_same(&then, &now), "{}", preset.display());
    }
}

#[test]
fn progress_keeps_its_marks_steps_hints_and_edits() {
    let lab = Lab::new();
    for name in ["progress/outline.json", "progress/stride-and-offset.json"] {
        lab.write(name, &sample(name));
    }
    let (mut lab, course) = (lab.restart(), Course::built_in());
    let lesson = |topic: &str| course.lessons().find(|lesson| lesson.topic() == topic).unwrap();
    lab.key(Key::F2);
    lab.wait_for(&format!("1 of {} done", course.lessons().count()));
    lab.click("Close the lessons");

    lab.open_lesson(lesson("stride-and-offset"));
    lab.assert_shows("step 2 of");
    // The top corner was moved to the right.
    assert_eq!(color_at(&lab.picture(), [0.0, 0.35]), color_at(&lab.picture(), [-0.9, 0.9]));
    assert!(color_at(&lab.picture(), [0.22, 0.35])[0] > 200);

    lab.open_lesson(lesson("outline"));
    assert_eq!(lab.draw().mode, Mode::LineLoop);
    lab.wait_for("✓ Solved");
    assert!(lab.shows("Everything that you need") && !lab.shows("How many corners"));
}

#[test]
fn unsaved_work_is_restored_and_saved_to_its_files() {
    let lab = Lab::new();
    let mut work: Value = serde_json::from_str(&sample("unsaved.json")).unwrap();
    // The files are put back as they were before the edits, but in this test's folder.
    let baseline = &mut work["baseline"];
    let text = |file: &Value| file["text"].as_str().unwrap().to_owned();
    let [preset, shader] = [&baseline["file"], &baseline["shader_files"]["colored.vert"]].map(text);
    lab.write("colored.vert", &shader);
    lab.write("colored.frag", &text(&baseline["shader_files"]["colored.frag"]));
    baseline["path"] = lab.write("homework.ron", &preset).to_str().into();
    lab.write("unsaved/work.json", &work.to_string());

    let mut lab = lab.restart();
    lab.click("Restore");
    assert!(lab.is_edited());
    lab.command(Key::S);
    assert_eq!(lab.read("homework.ron"), preset.replace("0.0,  0.5,", "0.25,  0.5,"));
    assert_eq!(lab.read("colored.vert"), shader.replace("= a_color", "= a_color.bgr"));
}

#[test]
fn preferences_the_layout_and_the_way_of_presenting_are_kept() {
    let stored = Memory(ron::from_str(&sample("preferences.ron")).unwrap());
    let mut lab = Lab::start([1440.0, 900.0], 1.0, Some(&stored));
    lab.settle();
    assert_eq!(lab.harness.ctx.zoom_factor(), 0.9);
    lab.assert_shows("Explaining is switched off");
    assert!(!lab.shows("Drag a corner"));
    // A divider was dragged, to give the picture half of the window.
    assert!(lab.widget("The picture").rect().left() < 800.0);

    let mut again = Memory::default();
    lab.harness.state_mut().save(&mut again);
    for kept in ["text_size:Some(14.375)", "homework.ron"] {
        assert!(again.0["preferences"].contains(kept), "{kept}");
    }
    lab.key(Key::F5);
    assert!(lab.widget("The picture").rect().contains(lab.widget("Vertex shader").rect().left_top()));

    // The harness chooses a theme of its own.
    let ctx = egui::Context::default();
    App::new(&ctx, Some(&stored), driver(), lab.folder.path(), Picker::Typed);
    assert_eq!(ctx.theme(), egui::Theme::Light);
}
