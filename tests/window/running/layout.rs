//! The Calls layout, for a recorded program and for a preset's own calls.

use std::fs;

use vertexlab::run::Launch;

use super::{PYTHON, Project};
use crate::support::{BLUE, GREEN, Lab, RED, in_repository, presets_in};

const WALLS: [f32; 2] = [0.0, -0.4];
const ROOF: [f32; 2] = [0.0, 0.4];

/// The harness has no display, so the program is told its own.
fn run_house(project: &Project) -> Lab {
    let words = ["env", &project.0.display_setting(), PYTHON, "house.py"].map(Into::into);
    let mut lab = Lab::new();
    lab.harness.state_mut().run_program(Launch::new(words.into(), project.folder().to_owned()));
    lab.wait_for("Same picture");
    lab
}

#[test]
fn choosing_a_call_shows_what_is_bound_and_the_picture_so_far() {
    let project = Project::new();
    let mut lab = run_house(&project);
    lab.assert_color(ROOF, RED);
    lab.click("glBindBuffer(GL_ARRAY_BUFFER, roof)");
    lab.assert_shows("ARRAY_BUFFER roof");
    lab.click("glVertexAttribPointer(0, 2, GL_FLOAT, false, 8, 0)");
    lab.assert_shows("ARRAY_BUFFER walls");
    lab.assert_shows("2 × f32, stride 8, at 0");
    lab.assert_color(WALLS, BLUE);
    lab.assert_shows("This is the picture up to the chosen call");
    lab.click("glVertexAttribPointer(0, 2, GL_FLOAT, false, 0, 0)");
    lab.assert_color(WALLS, GREEN);
    lab.assert_color(ROOF, BLUE);

    // The choice outlasts another frame, and a new run of a changed program.
    lab.click("Take another frame");
    lab.assert_shows("2 × f32, stride 0, at 0");
    project.change("house.py", &[("0, 1, 0)", "1, 0, 0)")]);
    lab.wait_for("The program has changed");
    lab.click("Run again");
    lab.wait_for("Same picture");
    lab.assert_color(WALLS, RED);
    lab.assert_color(ROOF, BLUE);

    lab.choose(&["File", "New", "Triangle"]);
    project.0.wait_until_empty();
}

#[test]
fn a_mistake_leads_to_its_call_and_its_line() {
    let project = Project::new();
    project.change("house.py", &[("glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, None)", "")]);
    let mut lab = run_house(&project);
    lab.click("Data layout");
    lab.wait_for("Go to the call");
    lab.click("Go to the call");
    lab.assert_shows("roof: 32 bytes; not read");
    lab.assert_shows("glBindBuffer(GL_ARRAY_BUFFER, roof)");
}

#[test]
fn a_wrong_number_leads_to_the_line_that_gives_it() {
    let project = Project::new();
    project.change("house.py", &[("GL_FLOAT, False, 8, ", "GL_FLOAT, False, 2, ")]);
    let source = fs::read_to_string(project.folder().join("house.py")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains("False, 2, ")).unwrap();
    let mut lab = run_house(&project);
    let button = format!("Go to house.py:{line}");
    lab.wait_for(&button);
    lab.click(&button);
    lab.assert_shows("2 × f32, stride 2, at 0");
}

#[test]
fn a_preset_has_calls_of_its_own_which_follow_an_edit() {
    let mut lab = Lab::new();
    let text = fs::read_to_string(in_repository("tests/cases/running/house.ron")).unwrap();
    lab.open(&lab.write("house.ron", &text));
    lab.click("Calls layout");
    lab.click("glBufferData(GL_ARRAY_BUFFER, 24, roofData, GL_STATIC_DRAW)");
    lab.assert_shows("roofBuffer: 24 bytes; not read");
    lab.click("glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)");
    lab.assert_shows("0 position; 2 × f32, stride 8, at 0");
    lab.assert_shows("wallsBuffer: 32 bytes");
    lab.assert_color(WALLS, GREEN);
    lab.assert_color(ROOF, BLUE);
    lab.write("house.ron", &text.replace("TriangleStrip", "TriangleFan"));
    lab.wait_for("glDrawArrays(GL_TRIANGLE_FAN, 0, 4)");
}

#[test]
fn every_lesson_lists_known_calls_and_all_its_draws() {
    let mut driver = crate::support::driver();
    for path in presets_in("presets").iter().filter(|path| !path.ends_with("course.ron")) {
        let scene = vertexlab::scene::Scene::new(vertexlab::document::Document::open(path).unwrap().preset());
        let plan = driver.plan(&scene);
        let rows = vertexlab::run::Calls::of_preset(&scene, &plan, [64, 64]).rows;
        assert!(rows.iter().all(|row| row.logged.call.name().starts_with("gl")), "{}", path.display());
        let drawn: Vec<usize> = rows.iter().filter(|row| row.is_draw).map(|row| row.draws_done - 1).collect();
        let running: Vec<usize> = (0..plan.draws.len()).filter(|&draw| plan.draws[draw].runs()).collect();
        assert_eq!(drawn, running, "{}", path.display());
    }
}
