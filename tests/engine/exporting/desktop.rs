//! The C, Rust and Python exports, built without a warning and run on a private X server.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use vertexlab::{export::Language, scene::Picture};

use super::{FRAME, SIZE, VERTEXLAB, case, differences, export_into, for_all_languages, preset, unrecorded};
use crate::{
    support::{Lab, assert_none},
    xvfb::Screen,
};

/// The one that Debian's packages are for.
const PYTHON: &str = "/usr/bin/python3";

#[track_caller]
fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; see scripts/test"));
    let said = [&output.stdout[..output.stdout.len().min(4000)], &output.stderr].map(String::from_utf8_lossy);
    assert!(output.status.success(), "{command:?}\n{}", said.concat());
    output.stdout
}

/// `build` gives the program and its arguments.
fn draws_the_same(language: Language, build: impl Fn(&Path) -> Vec<PathBuf>) {
    let (mut lab, screen) = (Lab::new(), Screen::start());
    let camera = screen.home.path().join("camera.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/exporting/camera.c");
    let flags = ["-shared", "-fPIC", &format!("-DFRAME={FRAME}"), source, "-lglfw", "-lGL", "-o"];
    run(Command::new("cc").args(flags).arg(&camera));

    let only_here = [case("stages"), case("desktop"), preset("8j-particles-by-compute")];
    assert_none(for_all_languages().into_iter().chain(only_here).map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let folder = screen.home.path().join(name);
        let expected = export_into(&mut lab, &path, language, &folder);
        let program = build(&folder);
        let command = |program: &Path| {
            let mut command = screen.command(program);
            // PyOpenGL asks the system's tools where OpenGL is.
            command.current_dir(&folder).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
            command
        };
        let rgba = run(command(&program[0])
            .args(&program[1..])
            .env("LD_PRELOAD", &camera)
            .env("PYGLFW_LIBRARY", &camera));
        let rgba = rgba.rchunks(4 * SIZE[0] as usize).collect::<Vec<_>>().concat();
        let failure = differences(&Picture { size: SIZE, rgba }, &expected, 0)
            .or_else(|| unrecorded(command(VERTEXLAB.as_ref()), &folder, &program))?;
        Some(format!("{name}: {failure}"))
    }));
}

#[test]
fn the_c_project_draws_the_same_picture() {
    draws_the_same(Language::C, |folder| {
        run(Command::new("make").current_dir(folder).env("CFLAGS", "-std=c11 -Wall -Wextra -Werror"));
        vec![folder.join("main")]
    });
}

#[test]
fn the_cargo_project_draws_the_same_picture() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exported");
    draws_the_same(Language::Rust, |folder| {
        // With the lock file of the run before, Cargo has no need of the registry.
        fs::copy(target.join("Cargo.lock"), folder.join("Cargo.lock")).ok();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(folder).env("CARGO_TARGET_DIR", &target).env("CARGO_PROFILE_DEV_DEBUG", "0");
        run(cargo.args(["rustc", "--quiet", "--", "--deny", "warnings"]));
        fs::copy(folder.join("Cargo.lock"), target.join("Cargo.lock")).unwrap();
        vec![target.join("debug/picture")]
    });
}

#[test]
fn the_python_script_draws_the_same_picture() {
    draws_the_same(Language::Python, |folder| vec![PYTHON.into(), folder.join("main.py")]);
}

#[test]
fn the_python_script_passes_a_strict_type_check() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("mypy"));
    let (names, mut lab) = (["uniforms", "state", "formats", "desktop"], Lab::new());
    for name in names {
        export_into(&mut lab, &case(name), Language::Python, folder.path());
        fs::rename(folder.path().join("main.py"), folder.path().join(format!("{name}.py"))).unwrap();
    }
    let flags = ["-m", "mypy", "--strict", "--ignore-missing-imports", ".", "--cache-dir"];
    run(Command::new(PYTHON).current_dir(folder.path()).args(flags).arg(cache));
}
