//! Orbiting Spaces and moving its slider with a mesh of a million triangles, against a frame of the picture.
//!
//! The window waits for its driver, and its frame includes laying out every pane. The picture is drawn by a driver
//! alone, at the size of its own pane, which is the smaller one.

use std::{
    fs,
    time::{Duration, Instant},
};

use egui::{Event, Modifiers, PointerButton, vec2};
use vertexlab::scene::{Moment, Scene};

use crate::{
    lab::Lab,
    meshes,
    table::{Goal, Row, medians, milliseconds},
};

pub fn measure() -> Vec<Row> {
    let mut lab = Lab::new();
    fs::write(lab.path("ring.ply"), meshes::ply(true)).unwrap();
    lab.open(&lab.path("ring.ply"));
    lab.click("Scene layout");
    lab.rest();
    let (scene, size) = (Scene::new(&lab.preset()), lab.picture().size);
    let mut driver = crate::lab::driver();
    let plan = driver.plan(&scene);
    let drags =
        [("orbiting Spaces", "The scene from outside", 0.4), ("moving the slider of Spaces", "Space", 0.05)];
    let row = |(what, widget, start): (&str, &str, f32)| {
        let rect = lab.widget(widget).rect();
        let at = |round: usize| rect.lerp_inside(vec2(start + round as f32 * (0.95 - start) / 11.0, 0.8));
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        lab.harness.hover_at(at(0));
        lab.harness.event(button(at(0), true));
        lab.harness.step();
        let [own, baseline] = medians(|round| {
            lab.harness.hover_at(at(round + 1));
            let moment = Moment::new(size, round as f64);
            [time(|| lab.harness.step()), time(|| drop(driver.draw(&scene, &plan, &moment)))]
                .map(milliseconds)
        });
        lab.harness.event(button(at(11), false));
        lab.harness.run_steps(10);
        Row {
            what: format!("{what} with 1,000,000 triangles, a frame"),
            unit: " ms",
            own,
            baseline,
            baseline_is: "a frame of the picture".to_owned(),
            goal: Goal::RatioAtMost(1.5),
        }
    };
    drags.map(row).into()
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
