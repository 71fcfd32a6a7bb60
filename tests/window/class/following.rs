//! A teacher's window and a student's.

use std::fs;

use egui::Key;

use super::support::*;
use crate::support::*;

fn pair(ron: &str) -> (Lab, Lab) {
    let (mut teacher, mut student) = (Lab::with(ron), Lab::new());
    assert!(teacher.harness.state().host().is_none());
    student.join(&teacher.start_class());
    together("the preset", [&mut teacher, &mut student], |[_, student]| student.preset().title == "Sample");
    (teacher, student)
}

fn stride(lab: &Lab) -> i64 {
    lab.draw().attributes[0].stride
}

#[test]
fn a_student_follows_branches_off_and_returns_and_their_copy_is_kept() {
    let (mut teacher, mut student) = pair(TRIANGLE);
    teacher.click("Fragment");
    teacher.replace_in("Fragment shader", "vec4(v_color, 1.0)", "vec4(0, 1, 0, 1)");
    together("green", [&mut teacher, &mut student], |[_, student]| {
        color_at(&student.picture(), INSIDE) == GREEN
    });
    assert!(student.value("Fragment shader").contains("vec4(0, 1, 0, 1)") && !student.is_edited());

    student.enter("a_position stride", "12");
    student.wait_for("Your own copy");
    teacher.enter("a_position stride", "40");
    let late = student_of(&teacher);
    until("the teacher's edit", || late.followed().entries.get("live")?.contains("stride: 40").then_some(()));
    student.rest();
    assert_eq!((stride(&student), stride(&teacher)), (12, 40));

    student.click("Back to the teacher");
    together("the teacher's", [&mut teacher, &mut student], |[_, student]| stride(student) == 40);
    student.choose(&["My copies", "sample-copy"]);
    together("the copy", [&mut student], |[student]| stride(student) == 12);
    student.enter("a_position stride", "16");
    let file = student.file().unwrap();
    student.click("Back to the teacher");
    together("the teacher's", [&mut teacher, &mut student], |[_, student]| stride(student) == 40);
    assert!(fs::read_to_string(&file).unwrap().contains("stride: 16"));
    assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 1);
}

fn student_of(teacher: &Lab) -> vertexlab::class::Follower {
    student(&teacher.host().links[0], "another")
}

#[test]
fn joining_asks_about_unsaved_work_and_never_replaces_work_that_is_begun_meanwhile() {
    let mut host = start_host(None);
    let mut student = Lab::with(&TRIANGLE.replace("Sample", "Homework"));
    student.enter("a_position stride", "12");
    student.join(&host.links[0]);
    student.click("Save");
    student.wait_for("The teacher shows nothing yet");
    assert!(student.read("sample.ron").contains("stride: 12"));

    student.enter("a_position stride", "16");
    show(&mut host, TRIANGLE, 0);
    student.wait_for("Ask for help");
    assert_eq!((stride(&student), student.preset().title), (16, "Homework".to_owned()));
    student.choose(&["Back to the teacher", "Don't save"]);
    together("the teacher's", [&mut student], |[student]| student.preset().title == "Sample");
}

#[test]
fn the_selection_is_followed() {
    let (mut teacher, mut student) = pair(TRIANGLE);
    let focus = |lab: &Lab| lab.harness.state().bench().focus().map(|focus| focus.vertices.clone());
    teacher.rest();
    teacher.drag_from(
        teacher.widget("The picture").rect().lerp_inside(egui::vec2(0.25, 0.75)),
        egui::Vec2::ZERO,
    );
    teacher.harness.remove_cursor();
    teacher.settle();
    assert_eq!(focus(&teacher), Some(vec![1]));
    together("the vertex", [&mut teacher, &mut student], |[_, student]| focus(student) == Some(vec![1]));
    teacher.key(Key::Escape);
    together("no vertex", [&mut teacher, &mut student], |[_, student]| focus(student).is_none());
}

#[test]
fn a_prediction_is_a_poll_and_students_cannot_look_ahead() {
    let (mut teacher, mut student) = pair(&lesson());
    student.wait_for("Which colour?");
    student.key(Key::PageDown);
    assert!(student.harness.state().bench().step() == 1 && !student.has("Go on to the next step"));
    student.click("Red");
    together("the vote", [&mut teacher, &mut student], |[teacher, _]| teacher.shows("1 of 1 have answered"));

    teacher.key(Key::PageDown);
    together("green", [&mut teacher, &mut student], |[_, student]| {
        color_at(&student.picture(), INSIDE) == GREEN
    });
    for lab in [&mut teacher, &mut student] {
        lab.wait_for("1 chose Red");
    }
    student.assert_shows("Your guess: Red");
    student.assert_shows("Following the teacher");
}

#[test]
fn one_who_comes_late_gets_the_checkpoints_of_every_preset() {
    let mut teacher = Lab::with(TRIANGLE);
    let link = teacher.start_class();
    teacher.enter("a_position stride", "12");
    teacher.key(Key::F8);
    teacher.command(Key::S);
    teacher.open(&teacher.write("next.ron", &TRIANGLE.replace("Sample", "Next")));

    let mut student = Lab::new();
    student.join(&link);
    together("the second preset", [&mut teacher, &mut student], |[_, student]| {
        student.preset().title == "Next"
    });
    student.choose(&["Checkpoints", "1. Sample"]);
    together("the checkpoint", [&mut student], |[student]| stride(student) == 12);
    student.click("Back to the teacher");
    together("the teacher's", [&mut student], |[student]| student.preset().title == "Next");
}

#[test]
fn a_foreign_file_or_a_hidden_screen_or_a_solution_goes_out_only_when_the_teacher_says() {
    let mut teacher = Lab::with(TRIANGLE);
    teacher.start_class();
    let student = student_of(&teacher);
    let has = |text: &str| student.followed().entries.values().any(|entry| entry.contains(text));
    let settle = |teacher: &mut Lab| {
        teacher.harness.run_steps(2);
        together("the host", [teacher], |[teacher]| teacher.host().is_up_to_date());
        std::thread::sleep(std::time::Duration::from_millis(200));
    };
    teacher.write("private.glsl", "// private");
    let foreign = TRIANGLE.replace("title:", r#"shaders: {"more": File("../private.glsl")}, title:"#);
    teacher.open(&teacher.write("talk/a.ron", &foreign));
    teacher.wait_for("files outside its folder");
    settle(&mut teacher);
    assert!(!has("// private"));
    teacher.click("Let students have them");
    until("the file", || has("// private").then_some(()));

    teacher.choose(&["Class", "Hide my screen from students"]);
    teacher.open(&teacher.write("b.ron", &exercise().replace("Sample", "Hidden")));
    settle(&mut teacher);
    assert!(!has("Hidden") && student.followed().screen.is_paused);
    teacher.click("Show my screen");
    teacher.click("Show a solution");
    teacher.key(Key::F8);
    wait_for_title(&student, "Hidden");
    settle(&mut teacher);
    assert!(!has(SECRET));
    teacher.choose(&["Start over", "Show them my work on it"]);
    settle(&mut teacher);
    assert!(!has(SECRET), "the checkpoint was never in their sight");
    teacher.key(Key::F9);
    until("the solution", || has(SECRET).then_some(()));
}

#[test]
fn the_class_goes_on_after_a_restart_and_not_after_its_end() {
    let (teacher, mut student) = pair(TRIANGLE);
    let mut teacher = teacher.restart_with(|_| student.wait_for("Not connected"));
    teacher.assert_shows("Students do not see your screen");
    together("the pause", [&mut teacher, &mut student], |[_, student]| student.shows("screen is paused"));
    assert_eq!(student.preset().title, "Sample");
    teacher.open(&teacher.path("sample.ron"));
    teacher.enter("a_position stride", "40");
    together("the edit", [&mut teacher, &mut student], |[_, student]| stride(student) == 40);

    teacher.choose(&["Class", "End the class…", "End it"]);
    together("the end", [&mut teacher, &mut student], |[_, student]| student.shows("The class has ended"));
    assert!(teacher.restart().harness.state().host().is_none());
}

#[test]
fn a_hidden_screen_stays_hidden_after_a_restart() {
    let (mut teacher, mut student) = pair(TRIANGLE);
    teacher.choose(&["Class", "Hide my screen from students"]);
    together("the pause", [&mut teacher, &mut student], |[_, student]| student.shows("screen is paused"));
    let mut teacher = teacher.restart();
    teacher.open(&teacher.path("sample.ron"));
    teacher.assert_shows("Students do not see your screen");
}

#[test]
fn a_copy_of_a_lesson_opens_at_its_step() {
    let (mut teacher, mut student) = pair(&lesson());
    teacher.key(Key::PageDown);
    together("the step", [&mut teacher, &mut student], |[_, student]| {
        student.harness.state().bench().step() == 2
    });
    student.enter("a_position stride", "12");
    student.click("Back to the teacher");
    student.wait_for("Following the teacher");
    student.choose(&["My copies", "sample-copy"]);
    together("the edit", [&mut student], |[student]| student.value("a_position stride") == "12");
}
