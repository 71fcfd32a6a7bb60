//! `vertexlab serve`

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use vertexlab::{class::Link, preset};

use super::support::*;
use crate::support::{TRIANGLE, VERTEXLAB, in_repository, is_same, render};

pub struct Served {
    child: Child,
    pub link: Link,
}

fn command(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(VERTEXLAB);
    command.current_dir(home).env("XDG_DATA_HOME", home).arg("serve").args(arguments).stdout(Stdio::piped());
    command
}

impl Served {
    pub fn start(home: &Path, arguments: &[&str]) -> Self {
        let mut child = command(home, arguments).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { child, link: line.parse().unwrap() }
    }

    fn get(&self, rest: &str) -> (u16, String) {
        get(address_of(&self.link), &format!("/{}{rest}", code_of(&self.link)))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

const ANY_PORT: [&str; 2] = ["--listen", "127.0.0.1:0"];

#[test]
fn the_download_is_the_preset_with_its_files_and_without_the_code_there_is_only_404() {
    let home = tempfile::tempdir().unwrap();
    let (file, shaders) = (in_repository("presets/1a-rgb-triangle.ron"), in_repository("shaders"));
    let refused = command(home.path(), &[file.to_str().unwrap()]).args(ANY_PORT).output().unwrap();
    assert_eq!((refused.status.code(), &*refused.stdout), (Some(2), &b""[..]));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("colored.vert"));

    let served = Served::start(
        home.path(),
        &[file.to_str().unwrap(), "--allow", shaders.to_str().unwrap(), ANY_PORT[0], ANY_PORT[1]],
    );
    let (status, download) = served.get("/preset.ron");
    fs::write(home.path().join("got.ron"), download).unwrap();
    assert!(
        status == 200
            && is_same(&render(&home.path().join("got.ron"), [64; 2], &[]), &render(&file, [64; 2], &[]))
    );

    let (status, page) = served.get("");
    assert!(status == 200 && !page.contains("http:") && !page.contains("https:"));
    let code = code_of(&served.link);
    let other = format!("/{}{}", if code.starts_with('A') { 'B' } else { 'A' }, &code[1..]);
    let paths = [
        "/",
        "/preset.ron",
        "/socket",
        &other,
        &format!("{other}/preset.ron"),
        &format!("{other}/socket"),
        &format!("/{}", &code[..9]),
        &format!("/{code}/../got.ron"),
        &format!("/{code}/got.ron"),
    ];
    for path in paths {
        assert_eq!(get(address_of(&served.link), path), (404, String::new()), "{path}");
    }
}

#[test]
fn each_save_is_followed_and_a_broken_one_or_a_foreign_file_is_not() {
    let home = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(home.path().join(name), text).unwrap();
    let with_file =
        |name: &str| TRIANGLE.replace("title:", &format!(r#"shaders: {{"more": File("{name}")}}, title:"#));
    fs::create_dir(home.path().join("talk")).unwrap();
    write("private.glsl", SECRET);
    write("talk/a.glsl", "// first");
    write("talk/a.ron", &with_file("a.glsl"));
    let served = Served::start(home.path(), &["talk/a.ron", ANY_PORT[0], ANY_PORT[1]]);
    let student = student(&served.link, "a");
    let has = |text: &str| student.followed().entries.values().any(|entry| entry.contains(text));
    until("the first version", || has("// first").then_some(()));
    write("talk/a.glsl", "// second");
    until("the saved shader", || has("// second").then_some(()));

    write("talk/a.ron", "Preset(format: 1, title: ");
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(served.get("/preset.ron").1.contains("// second"));
    write("talk/a.ron", &with_file("../private.glsl"));
    until("the pause", || student.followed().screen.is_paused.then_some(()));
    assert!(has("// second") && !has(SECRET));
    write("talk/a.ron", &TRIANGLE.replace("Sample", "Third"));
    wait_for_title(&student, "Third");
}

#[test]
fn an_exercise_is_served_at_its_start_and_without_its_solution() {
    let home = tempfile::tempdir().unwrap();
    let stored = preset::read(&exercise()).unwrap();
    let solved = vertexlab::course::exercise::solved(&stored).unwrap();
    fs::write(home.path().join("a.ron"), preset::write(&solved)).unwrap();
    let served = Served::start(home.path(), &["a.ron", ANY_PORT[0], ANY_PORT[1]]);
    let download = served.get("/preset.ron").1;
    let copy = preset::read(&download).unwrap();
    assert!(!download.contains(SECRET) && copy.draws[0].attributes[1].offset == 4);
    assert!(copy.exercise.is_some_and(|exercise| exercise.solution.is_empty() && exercise.goal.is_some()));
}

#[test]
fn students_come_back_by_themselves_when_it_is_started_again() {
    let (home, address) = (tempfile::tempdir().unwrap(), free_address().to_string());
    fs::write(home.path().join("a.ron"), TRIANGLE).unwrap();
    let start =
        |more: &[&str]| Served::start(home.path(), &[&["a.ron", "--listen", &address], more].concat());
    let first = start(&[]);
    let student = student(&first.link, "a");
    wait_for_title(&student, "Sample");
    drop(first);
    why_lost(&student);
    fs::write(home.path().join("a.ron"), TRIANGLE.replace("Sample", "Later")).unwrap();
    let second = start(&[]);
    wait_for_title(&student, "Later");
    drop(second);
    let third = start(&["--new-code"]);
    until("the old code to be refused", || {
        why_lost(&student).contains("no class with this code").then_some(())
    });
    assert_ne!(third.link, student.link);
}
