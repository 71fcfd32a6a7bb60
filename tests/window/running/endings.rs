//! Programs that end badly or never. Each gets a clear message, and leaves no process behind.

use super::{Change, Outcome, Project};
use crate::xvfb::{Process, poll};

const START: &str = "    glEnable(GL_DEPTH_TEST);";

#[track_caller]
fn assert_ends(change: Change<'_>, code: i32, words: &str) -> Outcome {
    let project = Project::new();
    let outcome = project.run(&["--check", "--timeout", "3", "--", project.build(&[change])]);
    let all = format!("{}{}", outcome.printed, outcome.said);
    assert!(
        outcome.code == Some(code) && all.contains(words),
        "{:?}: {}",
        outcome.code,
        &all[all.len().saturating_sub(2000)..]
    );
    poll("its processes to end", || project.0.processes().next().is_none().then_some(()));
    outcome
}

#[test]
fn a_crash_is_reported_with_the_last_call() {
    assert_ends((START, "*(volatile int *)0 = 1;"), 1, "Its last recorded call is `glUniform1i`");
    assert_ends(("sizeof pair_data, pair_data", "sizeof pair_data, (void *)8"), 1, "in `glBufferData`");
}

#[test]
fn a_hang_ends_at_the_timeout() {
    assert_ends((START, "for (;;);"), 3, "it showed none in 3 seconds");
    assert_ends(("    open_window(", "for (;;); open_window("), 3, "it made none in 3 seconds");
}

#[test]
fn a_slow_start_is_waited_for() {
    let project = Project::new();
    project.record(&[project.build(&[(START, "sleep(4); glEnable(GL_DEPTH_TEST);")])]);
}

#[test]
fn a_program_that_only_opens_its_window_is_not_found_fine() {
    assert_ends(("    GLuint shapes =", "return 0; GLuint shapes ="), 3, "has no draw call");
}

#[test]
fn children_are_ended_though_they_leave_their_group() {
    assert_ends(
        (START, "if (!fork()) for (setsid(), fork();;) pause(); glEnable(GL_DEPTH_TEST);"),
        0,
        "same picture",
    );
}

#[test]
fn the_program_ends_when_vertexlab_is_killed() {
    let project = Project::new();
    let mut command = project.command(&["--check", "--frame", "1000000", "--", project.build(&[])]);
    let run = Process(command.spawn().unwrap());
    poll("the program's window", || project.0.mapped().next());
    drop(run);
    poll("its processes to end", || project.0.processes().next().is_none().then_some(()));
}

#[test]
fn a_launcher_leaves_the_drawing_to_its_child() {
    assert_ends(
        ("    open_window(", "if (fork()) return 0; usleep(300000); open_window("),
        0,
        "same picture",
    );
}

#[test]
fn endless_printing_is_cut_short() {
    let outcome = assert_ends((START, "for (;;) puts(\"again\");"), 3, "the rest is not shown");
    assert!(outcome.said.len() < 300_000);
}

#[test]
fn gigabytes_are_refused() {
    let upload = "glBufferData(GL_ARRAY_BUFFER, 1 << 29, NULL, GL_STATIC_DRAW);";
    assert_ends((START, upload), 3, "`glBufferData` takes 512 MiB at once");
}

#[test]
fn what_is_no_program_is_said_to_be_none() {
    let project = Project::new();
    for (name, words) in [("./absent", "there is no such program"), ("scene.c", "Build it first")] {
        let outcome = project.run(&["--check", "--", name]);
        assert!(outcome.code == Some(2) && outcome.said.contains(words), "{}", outcome.said);
    }
}
