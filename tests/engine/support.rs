//! The driver, the binary and the seeded runner that the topics share.

use std::{
    env, fs,
    io::Cursor,
    path::{Path, PathBuf},
    process::{Command, Output},
    thread,
};

use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::{Config, RngSeed, TestRunner},
};
use vertexlab::{
    driver::{self, Driver},
    preset::{self, Draw, Preset, Source},
    scene::{Moment, Picture, Plan, Problem, Scene},
    trace::{Hit, Trace},
};

pub use crate::plain_driver::OPENGL_33;

/// A vertex shader whose three vertices cover the picture.
pub const COVER: &str = "#version 330 core
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";

pub const WHITE: &str = "#version 330 core\nout vec4 color; void main() { color = vec4(1); }";

pub struct Lab(pub Driver);

pub struct Drawn {
    pub picture: Picture,
    pub plan: Plan,
    pub problems: Vec<Problem>,
}

/// A preset that was just drawn, with all that it takes to trace it.
pub struct Opened {
    pub scene: Scene,
    pub plan: Plan,
    pub moment: Moment,
    pub picture: Picture,
}

impl Lab {
    pub fn new() -> Self {
        driver::set_program(env!("CARGO_BIN_EXE_vertexlab"));
        let mut driver = Driver::default();
        driver.about().expect("the tests need OpenGL");
        Self(driver)
    }

    pub fn is_33(&mut self) -> bool {
        self.0.about().unwrap().name == "OpenGL 3.3 core"
    }

    pub fn draw(&mut self, preset: &Preset, size: [u32; 2]) -> Drawn {
        self.0.start_afresh();
        self.redraw(&Scene::new(preset), Moment::new(size, 0.0))
    }

    /// Its shaders must compile.
    #[track_caller]
    pub fn open(&mut self, preset: &Preset, size: [u32; 2]) -> Opened {
        let (scene, moment) = (Scene::new(preset), Moment::new(size, 0.0));
        self.0.start_afresh();
        let Drawn { picture, plan, problems } = self.redraw(&scene, moment);
        assert!(plan.draws.iter().all(|draw| !draw.program.is_broken()), "{problems:?}\n{preset:?}");
        Opened { scene, plan, moment, picture }
    }

    #[track_caller]
    pub fn trace(&mut self, Opened { scene, plan, moment, .. }: &Opened, draw: usize) -> Trace {
        let trace = self.0.trace(scene, plan, draw, moment);
        trace.unwrap_or_else(|| panic!("no trace: {:?}\n{:?}", plan.problems, scene.preset()))
    }

    /// What drew a pixel. `None` is the background.
    #[track_caller]
    pub fn pick(&mut self, Opened { scene, plan, moment, .. }: &Opened, pixel: [u32; 2]) -> Option<Hit> {
        self.0.pick(scene, plan, moment, pixel).hit.unwrap()
    }

    pub fn redraw(&mut self, scene: &Scene, moment: Moment) -> Drawn {
        let plan = self.0.plan(scene);
        let refused = self.0.draw(scene, &plan, &moment).unwrap();
        let problems = plan.shader_problems().chain(plan.problems.clone()).chain(refused).collect();
        Drawn { picture: self.0.read(), plan, problems }
    }
}

impl Drawn {
    /// The fields that are blamed, apart by spaces.
    pub fn blamed(&self) -> String {
        self.problems.iter().map(|problem| problem.at.to_string()).collect::<Vec<_>>().join(" ")
    }
}

/// Mesa reads its overrides once, so the calling test runs again in a process of its own.
pub fn on_both_drivers(test: impl FnOnce(&mut Lab)) {
    let mut lab = Lab::new();
    if env::var_os(OPENGL_33[1].0).is_some() {
        assert!(lab.is_33(), "only Mesa can imitate a 3.3 driver");
        return test(&mut lab);
    }
    test(&mut lab);
    // Under Wine, what a program sets does not reach Mesa.
    if cfg!(windows) {
        return;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    let output = again.args(["--exact", thread::current().name().unwrap()]).envs(OPENGL_33).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "on OpenGL 3.3:{report}");
}

/// A preset with these fields.
pub fn preset(fields: &str) -> Preset {
    preset::read(&format!("Preset(format: 1, {fields})")).unwrap_or_else(|error| panic!("{error}: {fields}"))
}

/// A draw with these shaders and further fields.
pub fn draw(vertex: &str, fragment: &str, fields: &str) -> Draw {
    let draws = format!("draws: [(vertex: Text({vertex:?}), fragment: Text({fragment:?}), {fields})]");
    preset(&draws).draws.remove(0)
}

/// One draw, over these buffers.
pub fn single(buffers: &str, vertex: &str, geometry: Option<&str>, fragment: &str, fields: &str) -> Preset {
    let draws = vec![Draw { geometry: geometry.map(text), ..draw(vertex, fragment, fields) }];
    Preset { draws, ..preset(&format!("buffers: [{buffers}]")) }
}

/// A buffer, as RON with a comma after it.
pub fn buffer(name: &str, types: &str, numbers: &str) -> String {
    format!("(name: {name:?}, types: [{types}], data: Numbers({numbers:?})),")
}

pub fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn text(glsl: &str) -> Source {
    Source::Text(glsl.into())
}

/// Fails with every case that went wrong, not just the first.
#[track_caller]
pub fn assert_none(failures: impl IntoIterator<Item = Option<String>>) {
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(20);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let result = runner(cases).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// [`for_all`] for a test that can check only some values, and says which. Gives their share, from 0 to 1.
#[must_use]
pub fn share_checked<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> bool) -> f64 {
    let verdicts = std::cell::RefCell::new(Vec::new());
    for_all(cases, strategy, |value| verdicts.borrow_mut().push(test(value)));
    let verdicts = verdicts.into_inner();
    verdicts.iter().filter(|&&was_checked| was_checked).count() as f64 / verdicts.len() as f64
}

/// Seeded values without end, to pair with a list that must be covered in full.
pub fn samples<S: Strategy>(strategy: S) -> impl Iterator<Item = S::Value> {
    let mut runner = runner(0);
    std::iter::repeat_with(move || strategy.new_tree(&mut runner).unwrap().current())
}

/// The exit code, which a crash lacks, and standard error.
pub fn vertexlab(folder: &Path, arguments: &[&str], environment: &[(&str, &str)]) -> (Option<i32>, String) {
    let output = run_vertexlab(folder, arguments, environment);
    (output.status.code(), with_slashes(&String::from_utf8_lossy(&output.stderr)))
}

pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// What [`vertexlab`] gives for a command that writes one file and has no complaint.
pub fn wrote(file: &str) -> (Option<i32>, String) {
    (Some(0), format!("wrote {file}\n"))
}

pub fn run_vertexlab(folder: &Path, arguments: &[&str], environment: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vertexlab"));
    command.current_dir(folder).args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.envs(environment.iter().copied()).output().unwrap()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The presets in a folder of `tests/cases`.
pub fn cases(kind: &str) -> Vec<PathBuf> {
    let folder = in_repository("tests/cases").join(kind);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut presets: Vec<PathBuf> = paths.filter(|path| path.extension().unwrap() == "ron").collect();
    assert!(!presets.is_empty());
    presets.sort();
    presets
}

pub fn read_png(path: &Path) -> Picture {
    let mut decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgba).unwrap();
    Picture { size: [frame.width, frame.height], rgba }
}

/// Within 2 levels a channel, on all but 1% of the drawn pixels.
pub fn is_the_picture(picture: &Picture, expected: &Picture) -> bool {
    let drawn = expected.rgba.chunks(4).filter(|pixel| *pixel != &expected.rgba[..4]).count();
    let pairs = picture.rgba.chunks(4).zip(expected.rgba.chunks(4));
    let wrong = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
    picture.size == expected.size && wrong * 100 <= drawn
}
