//! A million pasted numbers, from the clipboard's text to a buffer's bytes.

use std::time::Instant;

use vertexlab::{import::paste, preset::Component, vertex::Numbers};

use crate::table::{Goal, Row, medians, milliseconds};

const ROWS: usize = 250_000;

pub fn measure() -> Vec<Row> {
    let rows = |suffix: &str, gap: &str, end: &str| {
        let number = |nth: usize| format!("{:.5}{suffix}", (nth as f64).sin());
        (0..ROWS)
            .map(|row| [0, 1, 2, 3].map(|column| number(4 * row + column)).join(gap) + end)
            .collect::<String>()
    };
    let texts = [
        ("a C array", format!("float vertices[] = {{\n{}}};", rows("f", ", ", ",\n"))),
        ("a `Float32Array`", format!("new Float32Array([\n{}])", rows("", ", ", ",\n"))),
        ("spreadsheet cells", format!("x\ty\tz\tw\n{}", rows("", "\t", "\n"))),
    ];
    let row = |(kind, text): (&str, String)| {
        let [own] = medians(|_| {
            let start = Instant::now();
            let pasted = paste::numbers(&text, "vertices").unwrap();
            assert_eq!(Numbers::new(&pasted.text.into(), &[Component::F32]).count(), 4 * ROWS);
            [milliseconds(start.elapsed())]
        });
        let (what, baseline_is) = (format!("pasting 1,000,000 numbers as {kind}"), "one second".to_owned());
        Row { what, unit: " ms", own, baseline: 1000.0, baseline_is, goal: Goal::RatioAtMost(1.0) }
    };
    texts.map(row).into()
}
