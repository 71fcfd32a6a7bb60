//! What the GL calls panel does after each edit, on a million vertices.

use std::time::Instant;

use vertexlab::{
    export::{Language, listing},
    preset,
    scene::Scene,
};

use crate::table::{Goal, Row, medians, milliseconds};

fn scene(vertices: usize) -> Scene {
    let ron = format!(
        r#"Preset(format: 1, buffers: [(name: "vertices", data: Numbers("{}"))], draws: [(
            vertex: Text("attribute vec4 a_position; void main() {{ gl_Position = a_position; }}"),
            fragment: Text("void main() {{ gl_FragColor = vec4(1); }}"),
            attributes: [(name: "a_position", buffer: "vertices", size: 3)])])"#,
        "0.5, -0.25, 0\n".repeat(vertices)
    );
    Scene::new(&preset::read(&ron).unwrap())
}

pub fn measure() -> Vec<Row> {
    let mut driver = crate::lab::driver();
    let planned = [1_000_000, 3].map(scene).map(|scene| (driver.plan(&scene), scene));
    let [own, baseline] = medians(|_| {
        planned.each_ref().map(|(plan, scene)| {
            let start = Instant::now();
            assert!(listing(scene, plan, Language::WebGl).refusals.is_empty());
            1e3 * milliseconds(start.elapsed())
        })
    });
    vec![Row {
        what: "the GL calls of 1,000,000 vertices".to_owned(),
        unit: " µs",
        own,
        baseline,
        baseline_is: "those of 3 vertices".to_owned(),
        goal: Goal::RatioAtMost(2.0),
    }]
}
