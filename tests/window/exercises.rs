//! Solving exercises, and making them.

use egui::{Key, vec2};
use vertexlab::{
    course::{
        journal::Journal,
        lessons::{Course, Lesson},
    },
    document::Document,
};

use crate::support::*;

/// The colour's offset counts floats, where it should count bytes.
pub fn exercise(locked: &str) -> String {
    let exercise = format!(
        r#"
    notes: "Mend the colours.",
    exercise: (
        hints: ["Look at the units.", "A float has four bytes."],
        locked: [{locked}],
        solution: [Set("draws[shaded].attributes[a_color].offset", 8)],
    ),
    draws:"#
    );
    TRIANGLE.replace("offset: 8", "offset: 2").replace("\n    draws:", &exercise)
}

const SOLVED: &str = "✓ Solved";

#[test]
fn it_says_what_is_wrong_until_it_is_solved() {
    let mut lab = Lab::with(&exercise(""));
    lab.rest();
    assert!(lab.shows("✗") && lab.shows("Mend the colours.") && !lab.shows(SOLVED));
    lab.enter("a_color offset", "4");
    lab.rest();
    assert!(lab.shows("✗") && !lab.shows(SOLVED));
    lab.enter("a_color offset", "8");
    lab.rest();
    assert!(lab.shows(SOLVED) && !lab.shows("✗"));
    lab.click("Start over");
    lab.rest();
    assert_eq!(lab.value("a_color offset"), "2");
    assert!(!lab.shows(SOLVED));
}

#[test]
fn the_cause_is_kept_back_until_it_is_asked_for() {
    let mut lab = Lab::with(&exercise(""));
    lab.rest();
    assert!(lab.harness.state().bench().findings().is_empty());
    assert!(!lab.shows("Set offset to 8"));
    lab.click("Tell me what is wrong");
    lab.rest();
    lab.assert_shows("Set offset to 8");
    lab.click("Stop telling me");
    assert!(!lab.shows("Set offset to 8"));
}

#[test]
fn hints_come_one_at_a_time_and_then_a_solution_that_can_be_undone() {
    let mut lab = Lab::with(&exercise(""));
    assert!(!lab.shows("Look at the units."));
    lab.click("Show a hint");
    assert!(lab.shows("Look at the units.") && !lab.shows("four bytes"));
    lab.enter("a_color offset", "12");
    // The buttons move when the verdict comes.
    lab.rest();
    lab.choose(&["Show a hint", "Show a solution"]);
    lab.rest();
    assert!(lab.shows("This is one solution") && !lab.shows(SOLVED));
    lab.assert_color(INSIDE, MIXED);
    lab.command(Key::Z);
    assert_eq!(lab.value("a_color offset"), "12");
}

#[test]
fn the_goal_is_shown_in_every_way() {
    let mut lab = Lab::with(&exercise(""));
    lab.rest();
    let rects = |lab: &Lab| ["The picture", "The goal"].map(|name| lab.widget(name).rect());
    let [own, goal] = rects(&lab);
    assert!(own.contains_rect(goal) && goal.area() < own.area() / 8.0);
    lab.click("Side by side");
    lab.rest();
    let [own, goal] = rects(&lab);
    assert!(!own.intersects(goal) && (own.size() - goal.size()).length() < 2.0, "{own} {goal}");
    lab.click("Wipe");
    lab.rest();
    let before = rects(&lab)[1].left();
    lab.drag("Position of the wipe", vec2(-80.0, 0.0));
    assert!((before - 80.0 - rects(&lab)[1].left()).abs() < 2.0);
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);
    lab.click("Difference");
    lab.assert_shows("Magenta differs from the goal");
    assert!(!lab.is_edited());
}

#[test]
fn no_route_changes_what_is_locked() {
    let locked =
        r#""buffers", "draws[shaded].vertex", "draws[shaded].attributes[a_position]", "draws[shaded].mode""#;
    let routes: [Action; 11] = [
        ("typing a number", |lab| lab.enter("vertices row 0 column 0", "1")),
        ("dragging a number", |lab| lab.drag("vertices row 0 column 0", vec2(30.0, 0.0))),
        ("typing in a field", |lab| lab.enter("a_position stride", "8")),
        ("ticking a box", |lab| lab.click("a_position normalized")),
        ("typing in the shader", |lab| lab.enter("Vertex shader", "x")),
        ("pasting in the shader", |lab| lab.paste("Vertex shader", "x")),
        ("adding a buffer", |lab| lab.click("Add a buffer")),
        ("deleting the buffer", |lab| lab.choose(&["vertices", "Delete buffer"])),
        ("removing the row", |lab| lab.choose(&["More of a_position", "Remove a_position"])),
        ("deleting the draw", |lab| lab.choose(&["shaded", "Delete draw"])),
        ("the buffer's text", |lab| {
            lab.click("Text");
            lab.enter("Buffer text", "1");
        }),
    ];
    let mut lab = Lab::with(&exercise(locked));
    lab.assert_shows("Fragment shader");
    lab.click("Vertex");
    for (route, act) in routes {
        act(&mut lab);
        assert!(!lab.is_edited(), "{route} changed it");
        lab.key(Key::Escape);
    }
    lab.assert_shows("Locked in this exercise");

    // The top corner of the picture.
    lab.rest();
    let picture = lab.widget("The picture").rect();
    lab.drag_from(picture.lerp_inside([0.5, 0.25]), vec2(40.0, 0.0));
    lab.assert_shows("buffers is locked in this exercise");
    assert!(!lab.is_edited());
    lab.enter("a_color offset", "8");
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn a_locked_shader_is_not_changed_through_its_file_or_its_includes() {
    let mut lab = Lab::new();
    lab.write("shade.glsl", "const float shade = 1.0;\n");
    let text = exercise(r#""draws[shaded].vertex""#).replace("in vec2", "#include \"shade.glsl\"\nin vec2");
    lab.open(&lab.write("task.ron", &text));
    lab.choose(&["Vertex", "shade.glsl"]);
    lab.enter("Included file shade.glsl", "x");
    assert!(!lab.is_edited());
}

#[test]
fn a_teacher_makes_an_exercise_and_a_student_solves_the_copy() {
    let mut lab = Lab::with(TRIANGLE);
    lab.key(Key::F8);
    lab.choose(&["Edit the lesson", "Make an exercise from this"]);
    assert_eq!(lab.harness.state().bench().document().history().checkpoints().len(), 0);
    lab.rest();
    lab.assert_shows("The start passes already");
    lab.click("The solution");
    lab.replace_in("Vertex shader", "= a_color;", "= a_color.bgr; // the secret");
    lab.click("The start");
    lab.assert_color(INSIDE, MIXED);
    lab.enter("a_color offset", "0");
    lab.paste("Task", "Reverse the channels.");
    lab.click("Add a hint");
    lab.paste("Hint 1", "Swizzle.");
    lab.choose(&["Lock a part", "All buffers", "Lock single fields…", "a_color stride", "Stop picking"]);
    lab.enter("most bytes", "15 * 4");
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);

    // Whatever is on show, the teacher's file is saved at its start.
    lab.click("The solution");
    lab.assert_color(INSIDE, crate::steps::REVERSED);
    lab.command(Key::S);
    let saved = Document::open(&lab.path("sample.ron")).unwrap().preset().clone();
    assert_eq!(saved.draws[0].attributes[1].offset, 0);
    let exercise = saved.exercise.unwrap();
    assert_eq!(exercise.locked, ["buffers", "draws[shaded].attributes[a_color].stride"]);
    assert_eq!((exercise.checks.most_bytes, exercise.reset), (Some(60), Vec::new()));

    let copy = lab.path("students.ron");
    lab.click("Save a students' copy…");
    lab.paste("Path", copy.to_str().unwrap());
    lab.key(Key::Enter);
    lab.wait_for("without the solution");
    let text = lab.read("students.ron");
    assert!(!text.contains(".bgr") && !text.contains("the secret") && !text.contains("solution:"), "{text}");

    lab.open(&copy);
    lab.rest();
    assert!(lab.shows("✗") && lab.shows("The goal") && !lab.shows("Edit the lesson"));
    lab.enter("a_color offset", "8");
    lab.replace_in("Vertex shader", "= a_color;", "= vec3(a_color.b, a_color.g, a_color.r);");
    lab.rest();
    lab.assert_shows(SOLVED);
}

#[test]
fn a_copy_is_refused_when_its_own_solution_fails() {
    let mut lab = Lab::with(&exercise(r#""draws[shaded].attributes""#));
    lab.choose(&["Edit the lesson", "Save a students' copy…"]);
    lab.paste("Path", lab.path("students.ron").to_str().unwrap());
    lab.key(Key::Enter);
    lab.wait_for("its own solution does not pass");
    assert!(!lab.path("students.ron").exists());
}

#[test]
fn success_and_hints_are_remembered_across_runs() {
    let mut lab = Lab::new();
    let path = lab.write("course/1-units.ron", &exercise(""));
    lab.open(&path);
    lab.click("Show a hint");
    lab.enter("a_color offset", "8");
    lab.rest();
    lab.command(Key::S);

    let mut lab = lab.restart();
    lab.open(&lab.path("course"));
    lab.wait_for("1. Sample");
    assert_eq!(lab.value("1. Sample"), "Exercise ✓ Done");
    lab.click("1. Sample");
    assert!(lab.shows("Look at the units.") && !lab.shows("four bytes"));
}

#[test]
fn an_exercise_made_from_a_step_does_not_overwrite_the_lesson() {
    let mut lab = Lab::with(&crate::steps::lesson());
    lab.choose(&["Next step", "Edit the lesson", "Make an exercise from this"]);
    lab.assert_color(INSIDE, crate::steps::REVERSED);
    lab.command(Key::S);
    lab.key(Key::Enter);
    assert_eq!(lab.read("sample.ron"), crate::steps::lesson());
    assert!(lab.read("sample.exercise.ron").contains("a_color.bgr"));
}

#[test]
fn a_goal_that_moves_runs_the_clock_and_a_still_one_lets_the_window_rest() {
    let delay = |lab: &mut Lab| {
        lab.harness.remove_cursor();
        lab.harness.run_steps(30);
        lab.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay
    };
    let mut lab = Lab::with(&exercise(""));
    lab.rest();
    crate::xvfb::poll("rest in an exercise", || (delay(&mut lab) == std::time::Duration::MAX).then_some(()));
    let fading = r#"Replace("draws[0].fragment", "out vec4 color;", "out vec4 color; uniform float time;"),
        Replace("draws[0].fragment", "(v_color, 1.0)", "(v_color * cos(time), 1.0)"), Set("#;
    lab.open(&lab.write("moving.ron", &exercise("").replace("Set(", fading)));
    lab.wait_for("Pause");
    // It is right at time 0, and at no other.
    lab.enter("a_color offset", "8");
    lab.click("Difference");
    lab.wait_for("Magenta differs from the goal at");
    assert!(!lab.shows(SOLVED));
}

#[test]
fn an_unfinished_answer_to_a_built_in_exercise_comes_back() {
    let course = Course::built_in();
    let is_open_task = |lesson: &&Lesson| {
        let exercise = lesson.open().unwrap().preset().exercise.clone();
        exercise.is_some_and(|own| !own.locked.iter().any(|lock| lock == "draws" || lock == "buffers"))
    };
    let lesson = course.lessons().find(is_open_task).expect("no exercise is built in");
    let mut lab = Lab::new();
    lab.open_lesson(lesson);
    assert!(!lab.shows("Edit the lesson"), "its locks could be lifted");
    let start = lab.preset();
    lab.choose(&["Add a draw", "Draw call"]);
    let answer = lab.preset();
    assert_eq!(answer.draws.len(), start.draws.len() + 1);

    let mut lab = lab.restart();
    lab.open_lesson(lesson);
    assert_eq!(lab.preset().scene(), answer.scene());
    lab.click("Start over");
    assert_eq!(lab.preset(), start);
}

#[test]
fn unsaved_steps_are_not_lost_to_an_exercise() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Edit the lesson", "Add a step from here"]);
    lab.enter("step title", "Unsaved so far");
    lab.choose(&["Make an exercise from this", "Cancel"]);
    assert_eq!(lab.preset().steps.len(), 1);
    lab.choose(&["Make an exercise from this", "Save"]);
    assert!(lab.preset().exercise.is_some());
    lab.command(Key::S);
    lab.key(Key::Enter);
    assert!(lab.read("sample.ron").contains("Unsaved so far"));
    assert!(lab.read("sample.exercise.ron").contains("exercise:"));
}

#[test]
fn presenting_puts_the_hints_and_the_solution_away() {
    let mut lab = Lab::with(&exercise(""));
    lab.choose(&["Edit the lesson", "The solution"]);
    lab.key(Key::F5);
    assert!(!lab.shows("four bytes") && !lab.shows("Writing the exercise"));
    assert_eq!(lab.value("a_color offset"), "2");
}

#[test]
fn work_that_is_back_at_the_start_is_no_edit() {
    let mut lab = Lab::with(&exercise(""));
    lab.enter("a_color offset", "4");
    lab.assert_shows("Start over");
    lab.enter("a_color offset", "2");
    assert!(!lab.shows("Start over") && !lab.is_edited());
}

#[test]
fn an_exercise_opens_on_its_uniforms_and_shows_what_is_locked() {
    let mut lab = Lab::new();
    lab.open(&in_repository("presets/4b-place-the-dart.ron"));
    lab.assert_shows("translate x");
    lab.click("Data layout");
    let signs = lab.names().into_iter().filter(|name| name == "Locked in this exercise");
    assert_eq!(signs.count(), 3, "the buffer, the attributes and the shader have one each");
    assert!(!lab.shows("Add an attribute"));
}

#[test]
fn the_goal_keeps_off_the_work() {
    let mut lab = Lab::new();
    // It starts in the top right corner.
    lab.open(&in_repository("presets/2d-colour-first.ron"));
    lab.rest();
    let (picture, goal) = (lab.widget("The picture").rect(), lab.widget("The goal").rect());
    assert!(picture.contains_rect(goal) && goal.top() > picture.center().y, "{goal:?} in {picture:?}");
}

#[test]
fn nothing_looks_wrong_never_stands_beside_a_failing_verdict() {
    let mut lab = Lab::with(&exercise(""));
    lab.enter("a_color offset", "8");
    lab.enter("vertices row 0 column 1", "0.9");
    lab.rest();
    lab.click("Tell me what is wrong");
    lab.rest();
    assert!(lab.shows("the work is not the goal yet") && !lab.shows("looks wrong"));
}

#[test]
fn the_fixes_for_a_layout_lead_to_the_goal() {
    let mut lab = Lab::new();
    lab.open(&in_repository("presets/2d-colour-first.ron"));
    for (cell, value) in [("a_position stride", "6"), ("a_color stride", "6"), ("a_position offset", "3")] {
        lab.enter(cell, value);
    }
    lab.click("Tell me what is wrong");
    for _ in 0..2 {
        lab.rest();
        let label = lab.harness.state().bench().findings()[0].fix.clone().unwrap().label;
        lab.click(&label);
    }
    lab.rest();
    lab.assert_shows(SOLVED);
}

#[test]
fn a_second_window_on_one_exercise_does_not_discard_the_first_one_s_work() {
    let (folder, course) = (tempfile::tempdir().unwrap(), Course::built_in());
    let lesson = course.lessons().find(|own| own.open().unwrap().preset().exercise.is_some()).unwrap();
    let window = || {
        let (mut journal, mut document) = (Journal::new(folder.path().to_owned()), lesson.open().unwrap());
        let standing = journal.resume(lesson, &mut document);
        (journal, document, standing)
    };
    // Says whether the journal keeps the edit. If not, the window treats it as unsaved work.
    let edit = |(journal, document, standing): &mut (Journal, Document, _), instances| {
        let mut preset = document.preset().clone();
        preset.draws[0].instances = instances;
        document.edit(preset);
        let is_kept = journal.can_keep(lesson, document);
        journal.note(lesson, *standing, document);
        journal.flush();
        is_kept
    };
    let (mut first, mut second, mut idle) = (window(), window(), window());
    assert_eq!([edit(&mut first, 7), edit(&mut second, 9)], [true, false]);
    drop(first);
    idle.0.note(lesson, idle.2, &idle.1);
    drop((second, idle));
    assert_eq!(window().1.preset().draws[0].instances, 7);
}
