//! Going through a lesson's steps, and writing them.

use egui::{Key, Modifiers};
use vertexlab::{
    document::{Document, recovery::RecoverableWork},
    preset::{Point, Preset},
};

use crate::{support::*, xvfb::poll};

/// Between its steps the triangle goes from shaded, to its channels reversed, to those halved.
pub fn lesson() -> String {
    let steps = r#"
    steps: [
        (title: "Shaded", notes: "First words.", point: Bytes("vertices", 20, 8)),
        (
            title: "Reversed",
            notes: "Second words.",
            changes: [Replace("draws[shaded].vertex", "= a_color", "= a_color.bgr")],
            point: Line("draws[shaded].vertex", 7),
        ),
        (
            title: "Halved",
            notes: "Third words.",
            changes: [Replace("draws[shaded].fragment", "(v_color, 1.0)", "(0.5 * v_color, 1.0)")],
            point: Field("draws[shaded].state.cull"),
        ),
    ],
    draws:"#;
    TRIANGLE.replace("\n    draws:", steps)
}

pub const REVERSED: [u8; 3] = [128, 51, 77];
pub const HALVED: [u8; 3] = [64, 26, 38];

fn titles(preset: &Preset) -> Vec<&str> {
    preset.steps.iter().map(|step| step.title.as_str()).collect()
}

#[test]
fn steps_turn_by_keys_and_buttons_and_are_no_edit() {
    let mut lab = Lab::with(&lesson());
    lab.assert_shows("First words.");
    lab.assert_color(INSIDE, MIXED);
    lab.key(Key::PageDown);
    lab.assert_shows("step 2 of 3");
    assert!(lab.shows("Second words.") && !lab.shows("First words."));
    lab.assert_color(INSIDE, REVERSED);
    lab.click("Go on to the next step");
    lab.assert_color(INSIDE, HALVED);
    // The step points into a part that was folded, and leaves the keyboard free.
    assert!(!lab.widget("culling").is_focused());
    lab.key(Key::PageDown);
    lab.assert_shows("step 3 of 3");
    lab.choose(&["Previous step", "Previous step"]);
    lab.assert_color(INSIDE, MIXED);
    assert!(!lab.is_edited());

    lab.click("Vertex shader");
    lab.key(Key::PageDown);
    lab.assert_shows("step 1 of 3");
}

#[test]
fn edits_stay_with_their_step_and_undo_goes_there() {
    let mut lab = Lab::with(&lesson());
    lab.enter("vertices row 0 column 2", "0");
    lab.assert_color(INSIDE, [0, 51, 128]);
    lab.click("Next step");
    lab.assert_color(INSIDE, REVERSED);
    lab.enter("vertices row 1 column 3", "0");
    lab.click("Previous step");
    lab.assert_color(INSIDE, [0, 51, 128]);

    lab.command(Key::Z);
    lab.assert_shows("step 2 of 3");
    lab.assert_color(INSIDE, REVERSED);
    lab.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    lab.assert_color(INSIDE, [128, 0, 77]);
    lab.click("Reset the step");
    lab.assert_color(INSIDE, REVERSED);
    lab.click("Previous step");
    lab.assert_color(INSIDE, [0, 51, 128]);
}

#[test]
fn saving_on_the_last_step_keeps_the_lesson_and_the_edits() {
    let mut lab = Lab::with(&lesson());
    lab.choose(&["Next step", "Next step"]);
    lab.command(Key::S);
    assert_eq!(lab.read("sample.ron"), lesson());
    lab.enter("vertices row 1 column 3", "0");
    lab.command(Key::S);
    let saved = lab.read("sample.ron");
    assert!(lesson().lines().all(|line| saved.contains(line)), "{saved}");

    lab.command(Key::N);
    lab.click("Triangle");
    lab.open(&lab.path("sample.ron"));
    lab.assert_color(INSIDE, MIXED);
    lab.choose(&["Next step", "Next step"]);
    lab.assert_color(INSIDE, [64, 0, 38]);
}

#[test]
fn after_a_crash_the_edited_step_comes_back() {
    let mut lab = Lab::with(&lesson());
    lab.click("Next step");
    lab.enter("vertices row 1 column 3", "0");
    lab.click("Previous step");
    let mut lab = lab.restart_with(|folder| {
        poll("the kept work", || RecoverableWork::find(&folder.join("unsaved")).pop().map(drop));
    });
    lab.click("Restore");
    crate::sharing::share(&mut lab, "Record…");
    lab.wait_for("That would run its shaders");
    lab.choose(&["OK", "Draw it"]);
    lab.assert_shows("step 2 of 3");
    lab.assert_color(INSIDE, [128, 0, 77]);
}

#[test]
fn a_step_that_breaks_its_shader_does_not_show_another_steps_picture() {
    let mut lab = Lab::with(&lesson().replace("= a_color.bgr", "= missing"));
    lab.click("Next step");
    lab.assert_color(INSIDE, BLACK);
}

#[test]
fn a_change_that_no_longer_applies_is_named() {
    let mut lab = Lab::with(&lesson().replace(r#""= a_color", "#, r#""= a_colour", "#));
    assert!(!lab.shows("does not apply"));
    lab.click("Next step");
    lab.assert_shows("the text has no = a_colour");
}

#[test]
fn a_teacher_writes_a_lesson_without_ron() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Edit the lesson", "Add a step from here"]);
    lab.enter("step title", "Shaded");
    lab.paste("Step notes", "Some **bold** words.");
    lab.assert_shows("Some bold words.");
    lab.choose(&["Point at…", "a_color normalized"]);

    lab.replace_in("Vertex shader", "= a_color", "= a_color.bgr");
    lab.click("Add a step from here");
    lab.enter("step title", "Reversed");
    lab.choose(&["Point at…", "vertices row 1 column 2"]);
    lab.enter("how many bytes", "12");

    lab.click("Add a step from here");
    lab.enter("step title", "Halved");
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "(v_color, 1.0)", "(0.5 * v_color, 1.0)");
    lab.choose(&["Keep in this step", "Point at…", "Fragment shader", "Done"]);
    lab.command(Key::S);

    let saved = Document::open(&lab.path("sample.ron")).unwrap().preset().clone();
    assert_eq!(titles(&saved), ["Shaded", "Reversed", "Halved"]);
    assert!(saved.steps.iter().all(|step| step.edits.is_empty()));
    assert!(!saved.draws[0].attributes[1].normalized, "picking a field changed it");
    let points: Vec<_> = saved.steps.iter().filter_map(|step| step.point.clone()).collect();
    assert_eq!(points[0], Point::Field("draws[shaded].attributes[a_color].normalized".into()));
    assert_eq!(points[1], Point::Bytes("vertices".into(), 28, 12));
    assert!(matches!(&points[2], Point::Line(at, _) if at == "draws[shaded].fragment"), "{points:?}");
    for color in [HALVED, REVERSED, MIXED] {
        lab.assert_color(INSIDE, color);
        lab.click("Previous step");
    }
}

#[test]
fn steps_are_moved_and_deleted_with_their_scenes_and_that_is_undone() {
    let mut lab = Lab::with(&lesson());
    let original = lab.preset();
    lab.choose(&["Edit the lesson", "Step 3", "Move the step up", "Move the step up"]);
    assert_eq!(titles(&lab.preset()), ["Halved", "Shaded", "Reversed"]);
    lab.assert_color(INSIDE, HALVED);
    lab.choose(&["Step 2", "Delete the step", "Step 2"]);
    assert_eq!(titles(&lab.preset()), ["Halved", "Reversed"]);
    lab.assert_color(INSIDE, REVERSED);
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);
    (0..3).for_each(|_| lab.command(Key::Z));
    assert_eq!(lab.preset(), original);
}

#[test]
fn pasted_calls_edit_the_scene_of_the_open_step() {
    let mut lab = Lab::with(&lesson());
    lab.click("Next step");
    let call = "glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, (void*)8);";
    lab.harness.event(egui::Event::Paste(call.to_owned()));
    poll("the paste", || {
        lab.settle();
        lab.is_edited().then_some(())
    });
    assert!(lab.value("Vertex shader").contains("a_color.bgr"));
    assert_eq!(lab.preset().draws[0].attributes[1].stride, 20, "it changed the lesson itself");
    lab.assert_shows("You have changed this step.");
}

#[test]
fn a_field_that_is_kept_in_a_step_is_no_longer_an_edit() {
    let mut lab = Lab::with(&lesson());
    lab.choose(&["Next step", "Edit the lesson"]);
    lab.enter("a_color stride", "5");
    lab.click("Keep in this step");
    assert!(!lab.shows("You have changed") && lab.preset().steps[1].edits.is_empty());
    assert_eq!(lab.value("a_color stride"), "5");
}

#[test]
fn a_new_step_takes_its_title_straight_away() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Edit the lesson", "Add a step from here"]);
    lab.type_keys("First");
    lab.key(Key::Enter);
    lab.click("Add a step from here");
    lab.type_keys("Second");
    let titles: Vec<String> = lab.preset().steps.iter().map(|step| step.title.clone()).collect();
    assert_eq!(titles, ["First", "Second"]);
}
