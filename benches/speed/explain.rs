//! What explaining adds to drawing a lesson-sized preset.

use std::{fs, path::Path, time::Instant};

use vertexlab::{
    document::Document,
    explain::explain,
    scene::{Moment, Scene},
};

use crate::table::{Goal, Row, medians, milliseconds};

const BUDGET_MILLISECONDS: f64 = 50.0;

pub fn measure() -> Vec<Row> {
    let mut driver = crate::lab::driver();
    let mut row = |what: &str, folder: &str| {
        let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let scenes = paths
            .filter(|path| path.extension().is_some_and(|e| e == "ron"))
            .map(|path| Scene::new(Document::open(&path).unwrap().preset()));
        let time = |scene: Scene| {
            let [time] = medians(|_| {
                let start = Instant::now();
                std::hint::black_box(explain(&scene, Moment::new([512, 512], 0.0), &mut driver));
                [milliseconds(start.elapsed())]
            });
            time
        };
        Row {
            what: format!("explaining, the slowest {what}"),
            unit: " ms",
            own: scenes.map(time).fold(0.0, f64::max),
            baseline: BUDGET_MILLISECONDS,
            baseline_is: "the budget".to_owned(),
            goal: Goal::RatioAtMost(1.0),
        }
    };
    vec![row("lesson", "presets"), row("mistaken sample", "tests/cases/mistaken")]
}
