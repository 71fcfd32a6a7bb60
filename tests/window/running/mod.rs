//! `vertexlab run`, on the programs of `tests/cases/running` and on changed copies of them.

mod endings;
mod layout;
mod native;
mod pages;

use std::{fs, path::Path, process::Command};

use vertexlab::scene::Picture;

use crate::{
    support::{BLUE, GREEN, RED, color_at, in_repository, read_png, render, window_program},
    xvfb::{Screen, is_under_wine},
};

/// The one that Debian's packages are for.
const PYTHON: &str = "/usr/bin/python3";
const SIZE: [u32; 2] = [200, 160];
const HOUSE: [([f32; 2], [u8; 3]); 3] = [([0.0, -0.4], GREEN), ([0.0, 0.4], RED), ([0.8, 0.8], BLUE)];

/// What to replace in a source file, and with what.
type Change<'a> = (&'a str, &'a str);

/// A screen, with a copy of the programs in its home.
struct Project(Screen);

struct Outcome {
    code: Option<i32>,
    printed: String,
    /// Standard error.
    said: String,
}

impl Project {
    fn new() -> Self {
        let project = Self(Screen::start());
        let mut copy = Command::new("cp");
        assert!(
            copy.arg("-rT")
                .arg(in_repository("tests/cases/running"))
                .arg(project.folder())
                .status()
                .unwrap()
                .success()
        );
        project
    }

    fn folder(&self) -> &Path {
        self.0.home.path()
    }

    /// Writes a file anew from its original.
    fn change(&self, file: &str, changes: &[Change<'_>]) {
        let mut text = fs::read_to_string(in_repository("tests/cases/running").join(file)).unwrap();
        for (old, new) in changes {
            assert_eq!(text.matches(old).count(), 1, "`{old}` in {file}");
            text = text.replace(old, new);
        }
        fs::write(self.folder().join(file), text).unwrap();
    }

    /// Builds `scene.c` for the system that is tested, and gives the command.
    fn build(&self, changes: &[Change<'_>]) -> &'static str {
        self.change("scene.c", changes);
        let (compiler, program, libraries) = match is_under_wine() {
            true => ("x86_64-w64-mingw32-gcc", "./scene.exe", ["-lopengl32", "-lgdi32"]),
            false => ("cc", "./scene", ["-lglfw", "-lGL"]),
        };
        let mut command = Command::new(compiler);
        command.current_dir(self.folder()).args(["-g", "-w", "scene.c", "-o", program]).args(libraries);
        assert!(command.status().unwrap().success(), "{changes:?}");
        program
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.command(window_program());
        command.arg("run").args(arguments).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        command
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [printed, said] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        Outcome { code: output.status.code(), printed, said }
    }

    /// Checks that a program is found correct, and gives its own picture and that of the preset.
    #[track_caller]
    fn record(&self, command: &[&str]) -> [Picture; 2] {
        let options = ["--check", "-o", "out.ron", "--force", "--picture", "out.png", "--"];
        let Outcome { code, printed, said } = self.run(&[&options, command].concat());
        assert!(code == Some(0) && said.contains("same picture"), "{code:?}: {printed}{said}");
        [read_png(&self.folder().join("out.png")), render(&self.folder().join("out.ron"), SIZE, &[])]
    }

    #[track_caller]
    fn assert_draws(&self, command: &[&str], colors: &[([f32; 2], [u8; 3])]) {
        for picture in self.record(command) {
            assert_eq!(picture.size, SIZE);
            colors
                .iter()
                .for_each(|&(point, color)| assert_eq!(color_at(&picture, point), color, "at {point:?}"));
        }
    }

    /// What is wrong with the first finding, which should have these words, at a line with that code.
    fn misjudged(&self, command: &[&str], words: &str, code: &str) -> Option<String> {
        let outcome = self.run(&[&["--check", "--json", "--"], command].concat());
        let findings: serde_json::Value = serde_json::from_str(&outcome.printed).unwrap_or_default();
        let first = &findings[0];
        let line = || {
            let text =
                fs::read_to_string(self.folder().join(first["file"].as_str()?.replace('\\', "/"))).ok()?;
            text.lines().nth(first["line"].as_u64()? as usize - 1).map(str::to_owned)
        };
        let has_words = first["message"].as_str().is_some_and(|message| message.contains(words));
        let is_right = outcome.code == Some(1) && has_words && line().is_some_and(|line| line.contains(code));
        (!is_right)
            .then(|| format!("not \"{words}\" at `{code}`, but {first} at {:?}\n{}", line(), outcome.said))
    }
}

#[track_caller]
fn assert_none(failures: impl IntoIterator<Item = Option<String>>) {
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
