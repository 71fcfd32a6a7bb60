//! What it costs that the picture is drawn in another process.

use std::time::Instant;

use vertexlab::{
    preset::Preset,
    scene::{Moment, Scene},
};

use crate::{
    bare,
    table::{Goal, Row, medians, milliseconds},
};

const SIZE: [u32; 2] = [1920, 1080];

pub fn measure() -> Vec<Row> {
    let (folder, mut driver) = (tempfile::tempdir().unwrap(), crate::lab::driver());
    // With no draw, nothing is left but clearing the picture and reading it into shared memory.
    let scene = Scene::new(&Preset::default());
    let plan = driver.plan(&scene);
    let [reading, uploading] = medians(|round| {
        let start = Instant::now();
        driver.draw(&scene, &plan, &Moment::new(SIZE, round as f64)).unwrap();
        [milliseconds(start.elapsed()), bare::printed_time(&mut bare::upload(folder.path(), SIZE))]
    });
    vec![Row {
        what: "clearing a 1920 × 1080 frame, handing it over and uploading it".to_owned(),
        unit: " µs",
        own: 1000.0 * (reading + uploading),
        baseline: 3000.0,
        baseline_is: "the budget".to_owned(),
        goal: Goal::RatioAtMost(1.0),
    }]
}
