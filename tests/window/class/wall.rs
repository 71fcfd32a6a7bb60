//! Handing an exercise out, and what the teacher sees of it.

use std::process::Command;

use egui::Key;
use vertexlab::preset::reals;

use super::support::*;
use crate::support::*;

#[test]
fn answers_are_grouped_by_their_cause_opened_and_collected() {
    let mut teacher = Lab::with(&exercise());
    let link = teacher.start_class();
    teacher.click("Hand out");
    let names = ["right", "floats 1", "floats 2", "../con", "idle"];
    let students = names.map(|name| student(&link, name));
    answer(&students[0], |work| work.draws[0].attributes[1].offset = 8);
    for student in &students[1..3] {
        answer(student, |work| {
            work.draws[0].attributes[1].offset = 8;
            work.draws[0].attributes.iter_mut().for_each(|attribute| attribute.stride = 5);
        });
    }
    answer(&students[3], |work| {
        work.draws[0].fragment = vertexlab::preset::Source::Text("void main() { oops".into())
    });
    groups(teacher.host(), 4);
    teacher.enter("a_color offset", "12");
    teacher.key(Key::F8);

    teacher.choose(&["Class", "Show the wall"]);
    for group in ["1: Solved", "1: Nothing changed yet"] {
        teacher.wait_for(group);
    }
    assert_eq!(
        [teacher.value("The work of right"), teacher.value("The work of floats 1")],
        ["✓ solved", "stride"]
    );
    let group = teacher.name_with("counts floats");
    assert!(group.starts_with("2: The stride"), "{group}");
    teacher.choose(&[&group, "Show one of the 2, unnamed"]);
    assert!(
        teacher.draw().attributes[0].stride == 5 && !teacher.shows("floats 1") && !teacher.shows("floats 2")
    );
    teacher.choose(&["Back to the wall", "The work of right"]);
    teacher.wait_for("✓ Solved");
    assert_eq!(teacher.preset().title, "The answer of right");
    assert!(students[4].followed().entries.values().all(|entry| !entry.contains("The answer of")));

    teacher.click("Back to my screen");
    assert_eq!((teacher.draw().attributes[1].offset, teacher.file()), (12, Some(teacher.path("sample.ron"))));
    assert!(teacher.has("Back to checkpoint 1"));
    teacher.command(Key::Z);
    assert_eq!(teacher.draw().attributes[1].offset, 4);

    teacher.choose(&["Class", "Show the wall", "Hide names"]);
    assert!(!teacher.shows("The work of right"));
    teacher.click("Collect all answers…");
    teacher.paste("Path", teacher.path("week").to_str().unwrap());
    teacher.click("Collect");
    teacher.wait_for("Collected 4 answers");
    let collected = teacher.path("week/answers").read_dir().unwrap().next().unwrap().unwrap().path();
    teacher.open(&collected);
    teacher.click("Discard");
    teacher.wait_for("it is a student's answer");
    until("the pause", || students[4].followed().screen.is_paused.then_some(()));
    wait_for_title(&students[4], "Sample");
    let graded = Command::new(VERTEXLAB)
        .current_dir(teacher.folder.path())
        .args(["grade", "sample.ron", "week/answers"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&graded.stdout) + String::from_utf8_lossy(&graded.stderr);
    assert!(said.contains("1 of 4 passed") && said.contains("-con"), "{said}");
}

#[test]
fn a_student_shares_only_when_they_choose_and_can_ask_for_help() {
    let (mut teacher, mut student) = (Lab::with(&exercise()), Lab::new());
    student.join(&teacher.start_class());
    teacher.choose(&["Hand out", "Class", "Show the wall"]);
    student.wait_for("Share my work");
    student.enter("a_color offset", "8");
    student.click("Ask for help");
    together("the hand", [&mut teacher, &mut student], |[teacher, _]| teacher.shows("1 asks for help"));
    assert_eq!(teacher.value("The work of Seat 1"), "not sharing asks");

    student.click("Share my work");
    student.paste("Your name", "Row  five");
    student.click("Stop asking");
    let is_solved = |teacher: &Lab| {
        teacher.has("The work of Row five") && teacher.value("The work of Row five") == "✓ solved"
    };
    together("the answer", [&mut teacher, &mut student], |[teacher, _]| is_solved(teacher));

    // Neither going back to the start, nor an edit there, nor a restart takes the answer off the wall.
    student.click("Back to the teacher");
    together("the start", [&mut student], |[student]| student.draw().attributes[1].offset == 4);
    student.enter("a_color offset", "2");
    student.wait_for("a second copy, so it is not shared");
    student.click("Back to my answer");
    together("the answer", [&mut student], |[student]| student.draw().attributes[1].offset == 8);
    let mut student = student
        .restart_with(|_| together("the leaving", [&mut teacher], |[teacher]| teacher.host().joined() == 0));
    student.choose(&["Class", "Join…", "Join"]);
    student.wait_for("Share my work");
    together("the seat", [&mut teacher, &mut student], |[teacher, _]| is_solved(teacher));
    student.click("Share my work");
    together("an empty wall", [&mut teacher, &mut student], |[teacher, _]| {
        teacher.shows("Nobody shares yet")
    });
}

#[test]
fn the_next_exercise_keeps_the_last_ones_answers_and_takes_no_old_work() {
    let home = tempfile::tempdir().unwrap();
    let mut host = start_host(Some(home.path()));
    hand_out(&mut host, &exercise());
    let student = student(&host.links[0], "a");
    answer(&student, |work| work.draws[0].attributes[1].offset = 8);
    groups(&host, 1);
    hand_out(&mut host, &exercise().replace("Sample", "Next"));
    wait_for_title(&student, "Next");
    std::thread::sleep(std::time::Duration::from_millis(600));
    assert_eq!(groups(&host, 0), [("Nothing changed yet".to_owned(), 1)]);
    let kept =
        std::fs::read_to_string(host.publication().archived.unwrap().join("answers/seat-1-a.ron")).unwrap();
    assert!(kept.contains("offset: 8"));
}

#[test]
fn the_teachers_unsaved_work_is_safe_behind_an_answer() {
    let mut teacher = Lab::with(&exercise());
    let link = teacher.start_class();
    teacher.click("Hand out");
    let student = student(&link, "a");
    answer(&student, |work| work.draws[0].attributes[1].offset = 8);
    groups(teacher.host(), 1);
    teacher.enter("a_color offset", "12");
    teacher.choose(&["Class", "Show the wall", "The work of a"]);
    teacher.command(Key::N);
    teacher.assert_shows("“Sample” has edits that are not saved");
    teacher.choose(&["Cancel", "Class", "Show the wall", "The work of a"]);

    let mut teacher = teacher.restart();
    teacher.click("Restore");
    assert_eq!(teacher.draw().attributes[1].offset, 12);
}

#[test]
fn an_answer_that_breaks_no_rule_is_grouped_by_where_it_is_not_the_solution() {
    let mut host = start_host(None);
    hand_out(&mut host, &TRIANGLE.replace("title:", r#"exercise: (solution: [Set("draws[0].model.scale", (2, 2, 2)), Set("clear", (1, 1, 1, 1))]), title:"#).replace("vec4(a_position, 0.0, 1.0)", "m * vec4(a_position, 0.0, 1.0)").replace("in vec2", "uniform mat4 m; in vec2").replace("attributes:", r#"uniforms: {"m": Model}, attributes:"#));
    let students = ["a", "b", "c"].map(|name| student(&host.links[0], name));
    for (student, (white, scale)) in students.iter().zip([(1.0, 1.2), (1.0, 1.5), (0.5, 2.0)]) {
        answer(student, |work| {
            (work.clear.0, work.draws[0].model.scale) = (reals([white, white, white, 1.0]), reals([scale; 3]))
        });
    }
    let title = |address: &str| format!("No rule is broken, but `{address}` is not as in the solution");
    assert_eq!(groups(&host, 3), [(title("model.scale"), 2), (title("clear"), 1)]);
}

#[test]
fn work_on_another_version_of_the_exercise_is_said_not_to_be_shared() {
    let (mut host, mut student) = (start_host(None), Lab::new());
    hand_out(&mut host, &exercise());
    show(&mut host, &exercise().replace("0.0, 0.5", "0.0, 0.9"), 0);
    student.join(&host.links[0]);
    student.wait_for("Open the exercise");
    student.click("Share my work");
    student.enter("a_color offset", "8");
    student.wait_for("not the exercise that was handed out");
    student.click("Open the exercise");
    student.wait_for("The exercise. An edit");
    student.enter("a_color offset", "8");
    student.rest();
    assert_eq!(groups(&host, 1), [("Solved".to_owned(), 1)]);
}
