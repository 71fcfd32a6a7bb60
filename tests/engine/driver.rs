//! The driver's process: ending it, losing it, and leaving none behind.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use vertexlab::{
    document::Document,
    driver::{Cancel, Loss},
    scene::{Moment, ProblemKind, Scene},
};

use crate::support::*;

/// It takes llvmpipe minutes and gigabytes to compile.
const ENDLESS_COMPILE: &str = "tests/cases/freezes/loops-in-calls.ron";

fn endless_compile() -> Scene {
    Scene::new(Document::open(&in_repository(ENDLESS_COMPILE)).unwrap().preset())
}

#[track_caller]
fn assert_draws_again(lab: &mut Lab) {
    lab.0.begin(Cancel::default());
    let drawn = lab.draw(&single("", COVER, None, WHITE, "count: 3"), [4, 4]);
    assert_eq!((drawn.picture.pixel(1, 1), drawn.problems), ([255; 3], Vec::new()));
}

#[test]
fn each_command_gives_up_a_compile_and_says_so() {
    let (folder, file) = (tempfile::tempdir().unwrap(), in_repository(ENDLESS_COMPILE));
    let commands = ["render -o a.png", "check", "inspect", "export --to webgl -o a"];
    assert_none(commands.map(|command| {
        let arguments = command.split(' ').chain([file.to_str().unwrap(), "--timeout", "1"]);
        let output = run_vertexlab(folder.path(), &arguments.collect::<Vec<_>>(), &[]);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code() != Some(1) || !said.contains("no answer in 1 s"))
            .then(|| format!("{command}: {}\n{said}", output.status))
    }));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn no_file_that_holds_up_or_crashes_the_driver_ends_a_command_by_a_signal() {
    let folder = tempfile::tempdir().unwrap();
    assert_none(fs::read_dir(in_repository("tests/cases/freezes")).unwrap().map(|entry| {
        let file = entry.unwrap().path();
        let arguments = ["render", file.to_str().unwrap(), "-o", "a.png", "--size", "8x8", "--timeout", "2"];
        match vertexlab(folder.path(), &arguments, &[]) {
            (Some(0), _) => None,
            (Some(1), said) if said.contains("the graphics driver") || said.contains("limit") => None,
            other => Some(format!("{}: {other:?}", file.display())),
        }
    }));
}

#[test]
fn another_thread_ends_a_compile_and_the_next_picture_is_drawn() {
    let (mut lab, cancel) = (Lab::new(), Cancel::default());
    lab.0.begin(cancel.clone());
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(300));
        cancel.request(Duration::ZERO);
    });
    lab.redraw(&endless_compile(), Moment::new([4, 4], 0.0));
    assert_eq!(lab.0.loss(), Some(&Loss::Cancelled));
    assert_draws_again(&mut lab);
}

#[test]
fn passing_the_memory_cap_costs_one_picture() {
    let mut lab = Lab::new();
    lab.0.spare_bytes = 250 << 20;
    assert_draws_again(&mut lab);
    let drawn = lab.redraw(&endless_compile(), Moment::new([4, 4], 0.0));
    let stopped = drawn.problems.iter().find(|problem| problem.kind == ProblemKind::DriverStopped);
    assert!(stopped.unwrap().message.contains("GiB of memory"), "{:?}", drawn.problems);
    assert_eq!(drawn.picture.pixel(1, 1), [255; 3]);
    assert_draws_again(&mut lab);
}

#[cfg(target_os = "linux")]
mod processes {
    use super::*;
    use crate::xvfb::{Process, kill, poll, processes_in};

    #[test]
    fn a_new_child_is_given_all_that_the_last_one_had() {
        let mut lab = Lab::new();
        for path in cases("correct") {
            let opened = lab.open(Document::open(&path).unwrap().preset(), [64, 64]);
            let rows = lab.trace(&opened, 0).rows();
            kill(lab.0.process_id().unwrap());
            assert_eq!(lab.trace(&opened, 0).rows(), rows);
            lab.0.begin(Cancel::default());
            kill(lab.0.process_id().unwrap());
            assert!(lab.redraw(&opened.scene, opened.moment).picture == opened.picture, "{}", path.display());
            lab.0.begin(Cancel::default());
        }
    }

    #[test]
    fn a_child_that_is_compiling_ends_with_its_parent() {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_vertexlab"));
        command.arg("check").arg(in_repository(ENDLESS_COMPILE)).current_dir(&folder).stderr(Stdio::null());
        let parent = Process(command.spawn().unwrap());
        poll("the child", || (processes_in(folder.path()).count() == 2).then_some(()));
        thread::sleep(Duration::from_millis(500));
        drop(parent);
        poll("the child to end", || (processes_in(folder.path()).count() == 0).then_some(()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_temporary_folder_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let long = folder.path().join("long".repeat(30));
    std::fs::create_dir(&long).unwrap();
    for temporary in [folder.path().join("missing"), long] {
        let (temporary, file) = (temporary.to_str().unwrap(), in_repository("presets/1a-rgb-triangle.ron"));
        let arguments = ["render", file.to_str().unwrap(), "-o", "out.png"];
        let (code, said) = vertexlab(folder.path(), &arguments, &[("TMPDIR", temporary)]);
        assert!(code == Some(2) && said.contains(temporary), "{said}");
    }
}
