//! What a window costs while nothing moves.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    bare,
    subject::{Places, VERTEXLAB},
    table::{Goal, Row, milliseconds},
    xvfb::{Screen, Window},
};

const SECONDS: u64 = 3;

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let places = Places::find(&screen, None);
    let bare = watch(&screen.launch(&mut bare::window(&screen, places.window_size)));
    let window = screen.launch(&mut screen.command(VERTEXLAB));
    let untouched = watch(&window);
    window.click(places.editor);
    let focused = watch(&window);

    let mut rows = Vec::new();
    for (state, own) in [("idle", untouched), ("idle with the editor focused", focused)] {
        for (index, (what, unit)) in [("CPU time", " ms"), ("repaints", "")].into_iter().enumerate() {
            rows.push(Row {
                what: format!("{what} in {SECONDS} s, {state}"),
                unit,
                own: own[index],
                baseline: bare[index],
                baseline_is: bare::WINDOW.to_owned(),
                goal: Goal::Zero,
            });
        }
    }
    rows
}

/// Milliseconds of CPU time, and repaints.
fn watch(window: &Window<'_>) -> [f64; 2] {
    window.rest();
    // Scroll bars fade and tooltips come for a moment after the last input, and spare processes end.
    sleep(Duration::from_secs(3));
    window.mark();
    let (start, before, mut repaints) = (Instant::now(), window.cpu_time(), 0.0);
    while start.elapsed() < Duration::from_secs(SECONDS) {
        sleep(Duration::from_millis(5));
        if window.has_repainted() {
            repaints += 1.0;
            window.mark();
        }
    }
    [milliseconds(window.cpu_time().saturating_sub(before)), repaints]
}
