//! What explaining adds to drawing a lesson-sized preset.

use std::{fs, path::Path, time::Instant};

use vertexlab::{
    document::Document,
    driver::Driver,
    explain::explain,
    scene::{Moment, Scene},
};

use crate::table::{Goal, Row, medians, milliseconds};

const BUDGET_MILLISECONDS: f64 = 100.0;

pub fn measure() -> Vec<Row> {
    let mut driver = crate::lab::driver();
    let mut warm = |scene: &Scene| medians(|_| [time(scene, &mut driver)])[0];
    let lessons = scenes("presets");
    vec![
        slowest("lesson", &lessons, &mut warm),
        Row { goal: Goal::None, ..slowest("lesson, with a cold shader cache", &lessons, cold) },
        slowest("mistaken sample", &scenes("tests/cases/mistaken"), &mut warm),
    ]
}

fn scenes(folder: &str) -> Vec<Scene> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let presets = paths.filter(|path| path.extension().is_some_and(|extension| extension == "ron"));
    presets.map(|path| Scene::new(Document::open(&path).unwrap().preset())).collect()
}

fn slowest(what: &str, scenes: &[Scene], time: impl FnMut(&Scene) -> f64) -> Row {
    Row {
        what: format!("explaining, the slowest {what}"),
        unit: " ms",
        own: scenes.iter().map(time).fold(0.0, f64::max),
        baseline: BUDGET_MILLISECONDS,
        baseline_is: "the budget".to_owned(),
        goal: Goal::RatioAtMost(1.0),
    }
}

fn moment() -> Moment {
    Moment::new([512, 512], 0.0)
}

fn time(scene: &Scene, driver: &mut Driver) -> f64 {
    let start = Instant::now();
    std::hint::black_box(explain(scene, moment(), driver));
    milliseconds(start.elapsed())
}

/// The first time, in a driver that has compiled only the scene's own shaders.
fn cold(scene: &Scene) -> f64 {
    let mut driver = crate::lab::driver();
    driver.environment = &[("MESA_SHADER_CACHE_DISABLE", "true")];
    let plan = driver.plan(scene);
    driver.draw(scene, &plan, &moment()).unwrap();
    time(scene, &mut driver)
}
