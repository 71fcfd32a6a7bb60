//! From starting the process to its picture on the screen, and the memory that it then holds.

use std::{fs, process::Command, time::Instant};

use crate::{
    bare,
    subject::{Places, VERTEXLAB},
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, poll},
};

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let places = Places::find(&screen, None);
    let start = |command: &mut Command, is_shown: fn([u8; 3]) -> bool| {
        screen.wait_until_empty();
        let started = Instant::now();
        let window = screen.launch(command);
        poll("the first picture", || is_shown(window.pixel(places.in_triangle())).then_some(()));
        let time = milliseconds(started.elapsed());
        window.rest();
        // The process that explains ends after a moment with nothing to do.
        std::thread::sleep(std::time::Duration::from_secs(3));
        (time, megabytes(&screen))
    };
    let [time, bare_time, memory, bare_memory] = medians(|_| {
        let own = start(&mut screen.command(VERTEXLAB), |[red, green, blue]| {
            green < red && red < blue && blue > 100
        });
        let bare = start(&mut bare::window(&screen, places.window_size), |pixel| pixel != [0; 3]);
        [own.0, bare.0, own.1, bare.1]
    });
    let row = |what: &str, unit, own, baseline, most| Row {
        what: what.to_owned(),
        unit,
        own,
        baseline,
        baseline_is: bare::WINDOW.to_owned(),
        goal: Goal::RatioAtMost(most),
    };
    vec![
        row("start to first picture", " ms", time, bare_time, 1.5),
        row("memory of all processes at rest (PSS)", " MB", memory, bare_memory, 1.8),
    ]
}

/// PSS, which counts a page that several processes share only once in all.
pub fn megabytes(screen: &Screen) -> f64 {
    let kilobytes = |process: std::path::PathBuf| {
        let sums = fs::read_to_string(process.join("smaps_rollup")).unwrap();
        let line = sums.lines().find_map(|line| line.strip_prefix("Pss:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap()
    };
    screen.processes().map(kilobytes).sum::<f64>() * 1024.0 / 1e6
}
