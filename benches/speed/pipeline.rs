//! Frames of several passes, against the same presets as C programs, and what a million particles move between processes.
//!
//! Neither side shows its frames. Each waits for one by reading it into memory: the driver from its own framebuffer, and
//! the C program from its window's. The first frames, which compile and upload, are not timed.

use std::{
    ops::Range,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use vertexlab::{
    document::Document,
    driver::Driver,
    export::{self, Language},
    preset::{Data, Preset},
    scene::{Moment, Plan, Scene},
};

use crate::{
    bare, render,
    table::{Goal, Row, medians, milliseconds},
    xvfb::Screen,
};

const PRESETS: [&str; 5] = ["5h-normal-map", "8d-shadow-map", "8f-deferred-shading", FEEDBACK, COMPUTE];
const FEEDBACK: &str = "8h-particles-by-feedback";
const COMPUTE: &str = "8j-particles-by-compute";

const SIZE: [u32; 2] = [1024, 768];
const WARM_UP: u32 = 5;
const FRAMES: u32 = 30;

const PARTICLES: u32 = 1_000_000;
const PARTICLE_BYTES: u32 = 16;
const GROUP_SIZE: u32 = 64;

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let stopwatch = screen.home.path().join("stopwatch.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/stopwatch.c");
    let counts = [format!("-DWARM_UP={WARM_UP}"), format!("-DFRAMES={FRAMES}")];
    let flags = ["-shared", "-fPIC", "-O2", source, "-lglfw", "-lGL", "-o"];
    render::time(Command::new("cc").args(counts).args(flags).arg(&stopwatch));
    let frames = PRESETS.map(|name| against_export(name, &screen, &stopwatch));
    frames.into_iter().chain([FEEDBACK, COMPUTE].into_iter().flat_map(million_particles)).collect()
}

fn against_export(name: &str, screen: &Screen, stopwatch: &Path) -> Row {
    let (mut driver, folder) = (crate::lab::driver(), screen.home.path().join(name));
    let scene = Scene::new(&open(name));
    let plan = driver.plan(&scene);
    export::write(&folder, &export::export(&scene, &plan, Language::C, SIZE).unwrap()).unwrap();
    render::time(Command::new("make").current_dir(&folder));
    let mut program = screen.command(folder.join("main"));
    program.current_dir(&folder).env("LD_PRELOAD", stopwatch);
    let [own, baseline] = medians(|_| {
        draw(&mut driver, &scene, &plan, 0..WARM_UP);
        let own = draw(&mut driver, &scene, &plan, WARM_UP..WARM_UP + FRAMES);
        [milliseconds(own), bare::printed_time(&mut program)].map(|all| 1000.0 * all / f64::from(FRAMES))
    });
    Row {
        what: format!("a {} × {} frame of `{name}`, read back", SIZE[0], SIZE[1]),
        unit: " µs",
        own,
        baseline,
        baseline_is: "its export to C, read back".to_owned(),
        goal: Goal::RatioAtMost(1.2),
    }
}

/// The particles must stay on the GPU.
fn million_particles(name: &str) -> [Row; 2] {
    let (mut driver, mut preset) = (crate::lab::driver(), open(name));
    preset.buffers[0].data = Data::Zeros(PARTICLES * PARTICLE_BYTES);
    preset.draws[0].groups[0] = PARTICLES / GROUP_SIZE;
    let scene = Scene::new(&preset);
    let plan = driver.plan(&scene);
    assert!(plan.draws.iter().all(|draw| draw.invocations() == u64::from(PARTICLES)), "{:?}", plan.problems);
    let mut bytes_after = |frames| {
        draw(&mut driver, &scene, &plan, frames);
        [driver.statistics.buffer_bytes_sent, driver.statistics.buffer_bytes_read]
    };
    let (first, last) = (bytes_after(0..1), bytes_after(1..1 + FRAMES));
    [(0, "sent to"), (1, "read from")].map(|(index, way)| Row {
        what: format!(
            "`{name}` with 1,000,000 particles: buffer bytes {way} the driver in {FRAMES} more frames"
        ),
        unit: " B",
        own: (last[index] - first[index]) as f64,
        baseline: first[index] as f64,
        baseline_is: "the first frame".to_owned(),
        goal: Goal::Zero,
    })
}

fn open(name: &str) -> Preset {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("presets/{name}.ron"));
    Document::open(&path).unwrap().preset().clone()
}

fn draw(driver: &mut Driver, scene: &Scene, plan: &Plan, frames: Range<u32>) -> Duration {
    let start = Instant::now();
    for frame in frames {
        let moment = Moment::new(SIZE, f64::from(frame) / Moment::FRAMES_PER_SECOND);
        let refused = driver.draw(scene, plan, &moment).unwrap();
        assert!(refused.is_empty(), "{refused:?}");
    }
    start.elapsed()
}
