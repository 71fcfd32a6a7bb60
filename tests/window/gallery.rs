//! The first start, the gallery, courses in folders, and progress.

use std::fs;

use egui::Key;
use vertexlab::course::lessons::{Course, Lesson};

use crate::{steps::lesson, support::*};

/// Two chapters by number and one by folder, out of alphabetical order, with a file that is no preset.
fn folder_course(lab: &mut Lab) {
    let titled = |title: &str| TRIANGLE.replace("Sample", title);
    lab.write("course/chapters.txt", "\u{feff}2 Beginning\r\n10 Middle");
    lab.write("course/2a-first.ron", &lesson().replace("Sample", "First"));
    lab.write("course/2b-second.RON", &titled("Second"));
    lab.write("course/10-third.ron", &titled("Third"));
    lab.write("course/._10-third.ron", "\0");
    lab.write("course/the-end/broken.ron", "Preset(");
    lab.open(&lab.path("course"));
    lab.wait_for("Picture of 10. Third");
}

fn open_rgb_triangle(lab: &mut Lab) {
    lab.open_lesson(&Lesson::welcome());
}

#[test]
fn the_first_start_offers_one_thing_to_try_and_then_the_course() {
    let mut lab = Lab::new();
    lab.assert_shows("Drag a corner");
    lab.rest();
    lab.drag_from(lab.widget("The picture").rect().lerp_inside([0.5, 0.25]), egui::vec2(40.0, 0.0));
    assert!(lab.is_edited() && !lab.shows("Drag a corner"));
    assert!(!lab.path("progress").exists(), "looking at the welcome counts as progress");
    let tried = lab.preset();
    lab.choose(&["Start the course", "Start the course"]);
    assert!(!lab.shows("Save your changes?"));
    lab.open_lesson(&Lesson::welcome());
    assert_eq!(lab.preset().buffers, tried.buffers);
}

#[test]
fn a_folder_is_a_course_in_the_order_of_its_names() {
    let mut lab = Lab::new();
    folder_course(&mut lab);
    let expected = ["2 Beginning", "2a. First", "2b. Second", "10 Middle", "10. Third", "the end", "broken"];
    let mut names = lab.names();
    names.retain(|name| expected.contains(&name.as_str()));
    names.dedup();
    assert_eq!(names, expected);
    lab.assert_shows("0 of 4 done");
    assert_eq!(lab.value("broken"), "Cannot be opened");
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);

    lab.choose(&["2a. First", "Next step", "Next step", "Next lesson"]);
    assert_eq!(lab.preset().title, "Second");
    lab.choose(&["Next lesson", "Next lesson"]);
    lab.assert_shows("broken.ron");
    lab.choose(&["OK", "Lessons"]);
    lab.assert_shows("3 of 4 done");
}

#[test]
fn search_looks_through_the_notes_of_steps_and_enter_opens_the_match() {
    let mut lab = Lab::new();
    folder_course(&mut lab);
    lab.type_keys("WORDS third");
    assert!(lab.shows("2a. First") && !lab.shows("10. Third"));
    lab.key(Key::Enter);
    assert_eq!(lab.preset().title, "First");
    lab.key(Key::F2);
    lab.type_keys("nowhere");
    lab.assert_shows("No lesson has all of those words.");
    lab.key(Key::Escape);
    lab.assert_shows("First words.");
}

#[test]
fn a_folder_with_no_presets_says_so() {
    let mut lab = Lab::new();
    lab.write("empty/notes.txt", "");
    lab.choose(&["File", "Open a folder as a course…"]);
    lab.paste("Path", lab.path("empty").to_str().unwrap());
    lab.key(Key::Enter);
    lab.assert_shows("it holds no presets");
}

#[test]
fn a_lesson_opens_on_the_step_where_it_was_left() {
    let mut lab = Lab::new();
    folder_course(&mut lab);
    lab.choose(&["2a. First", "Next step"]);
    let mut lab = lab.restart();
    folder_course(&mut lab);
    assert_eq!(lab.value("2a. First"), "3 steps Begun");
    lab.click("Continue");
    lab.assert_shows("step 2 of 3");
}

#[test]
fn edits_of_a_built_in_lesson_are_kept_without_a_question() {
    let mut lab = Lab::new();
    open_rgb_triangle(&mut lab);
    lab.enter("vertices row 0 column 2", "0");
    lab.replace_in("Vertex shader", "= a_color", "= a_color.bgr");
    lab.command(Key::N);
    assert!(!lab.shows("Save your changes?"));
    lab.click("Triangle");

    let mut lab = lab.restart();
    assert!(!lab.shows("Restore unsaved work?"));
    open_rgb_triangle(&mut lab);
    lab.assert_color(INSIDE, [128, 51, 0]);
    lab.command(Key::Z);
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn what_cannot_be_remembered_is_asked_about() {
    let mut lab = Lab::new();
    open_rgb_triangle(&mut lab);
    lab.click("Edit the lesson");
    lab.enter("title", "My own");
    lab.command(Key::N);
    lab.choose(&["Don't save", "Triangle"]);

    let mut lab = lab.restart_with(|folder| {
        fs::remove_dir_all(folder.join("progress")).unwrap();
        fs::write(folder.join("progress"), "in the way").unwrap();
    });
    open_rgb_triangle(&mut lab);
    lab.enter("vertices row 0 column 2", "0");
    lab.command(Key::N);
    lab.assert_shows("Save your changes?");
    lab.assert_shows("Progress is not remembered");
}

#[test]
fn built_in_lessons_have_names_that_progress_can_tell_apart() {
    let course = Course::built_in();
    let topics: std::collections::BTreeSet<&str> = course.lessons().map(Lesson::topic).collect();
    assert_eq!(topics.len(), presets_in("presets").len());
    assert!(
        course.chapters.iter().all(|chapter| !chapter.title.is_empty()),
        "presets/chapters.txt lacks a chapter"
    );
}

#[test]
fn enter_opens_the_lesson_of_that_title_before_one_that_mentions_it() {
    let mut lab = Lab::new();
    lab.write("course/1.ron", &lesson());
    lab.write("course/2.ron", &TRIANGLE.replace("Sample", "Reversed"));
    lab.open(&lab.path("course"));
    lab.wait_for("Picture of Reversed");
    lab.enter("Search the lessons", "reversed");
    assert_eq!(lab.preset().title, "Reversed");
}
