//! A million vertices against one triangle: pointing, scrolling, and editing one number.

use std::{fs, path::Path, thread::sleep, time::Duration};

use egui::{Key, Pos2, Rect};
use egui_kittest::kittest::Queryable;
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        damage::{ConnectionExt as _, DamageWrapper, ReportLevel},
    },
    wrapper::ConnectionExt as _,
};

use crate::{
    subject::{self, FRAGMENT, VERTEXLAB},
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, Window},
};

const VERTICES: usize = 1_000_000;
const MOVES: usize = 6;
const CELL: &str = "vertices row 1 column 2";

/// The tab to click first, a widget in the view, and whether the view scrolls.
const VIEWS: [(&str, &str, &str, bool); 4] = [
    ("buffer table", "Memory", CELL, true),
    ("memory view", "Memory", "vertices bytes from 20", true),
    ("vertex table", "Vertices", "vertices bytes from 20", true),
    ("picture", "Memory", "The picture", false),
];

pub fn measure() -> Vec<Row> {
    let screens = [Screen::start(), Screen::start()];
    let [one, million] = ["one.ron", "million.ron"].map(|name| screens[0].home.path().join(name));
    fs::write(&one, subject::triangle(FRAGMENT)).unwrap();
    fs::write(&million, subject::preset(&subject::small_triangles(VERTICES), FRAGMENT)).unwrap();
    let windows = [(&screens[0], &million), (&screens[1], &one)]
        .map(|(screen, file)| screen.launch(screen.command(VERTEXLAB).arg(file)));
    let layout = subject::harness(windows[0].size, screens[0].home.path(), Some(&one));
    let rect = |name: &str| layout.get_by_label(name).rect();
    let places = VIEWS.map(|(_, tab, widget, _)| (rect(tab).center(), rect(widget)));
    drop(layout);

    let mut rows = Vec::new();
    for ((view, .., scrolls), (tab, within)) in VIEWS.into_iter().zip(places) {
        for window in &windows {
            window.click(tab);
            window.rest();
        }
        let [hover, scroll, baseline] = medians(|round| {
            let scroll = if scrolls { scrolling(&windows[0], within, round) } else { 0.0 };
            [hovering(&windows[0], within), scroll, hovering(&windows[1], within)]
        });
        let row = |doing, own| Row {
            what: format!("{doing} the {view}, 1,000,000 vertices"),
            unit: " ms",
            own,
            baseline,
            baseline_is: "processor time for a frame there with one triangle".to_owned(),
            goal: Goal::RatioAtMost(2.0),
        };
        rows.push(row("pointing in", hover));
        rows.extend(scrolls.then(|| row("scrolling", scroll)));
    }
    drop(windows);
    rows.extend(editing(screens[0].home.path(), &million));
    rows
}

fn hovering(window: &Window<'_>, within: Rect) -> f64 {
    per_frame(window, |step| move_to(window, within.lerp_inside([0.3 + 0.07 * step as f32, 0.5])))
}

fn scrolling(window: &Window<'_>, within: Rect, round: usize) -> f64 {
    move_to(window, within.center());
    window.rest();
    per_frame(window, |_| window.send(&["click", ["5", "4"][round % 2]]))
}

fn move_to(window: &Window<'_>, at: Pos2) {
    window.send(&["mousemove", &(at.x as i32).to_string(), &(at.y as i32).to_string()]);
}

/// One event can bring several frames, so the X server counts them. Asking it again and again would miss some.
fn per_frame(window: &Window<'_>, act: impl Fn(usize)) -> f64 {
    let connection = &window.screen.connection;
    window.rest();
    connection.damage_query_version(1, 1).unwrap().reply().unwrap();
    let _watch = DamageWrapper::create(connection, window.id, ReportLevel::RAW_RECTANGLES).unwrap();
    let repaints = || {
        connection.sync().unwrap();
        let events = std::iter::from_fn(|| connection.poll_for_event().unwrap());
        events.filter(|event| matches!(event, Event::DamageNotify(news) if news.area.width > 1)).count()
    };
    // The watch begins with a report of the whole window.
    repaints();
    let before = window.cpu_time();
    for step in 0..MOVES {
        act(step);
        window.rest();
    }
    milliseconds(window.cpu_time().saturating_sub(before)) / repaints() as f64
}

fn editing(home: &Path, file: &Path) -> [Row; 2] {
    let mut harness = subject::harness([1440, 900], home, Some(file));
    let settle = |harness: &mut egui_kittest::Harness<'_, vertexlab::ui::App>| {
        while !harness.state().bench().is_settled() {
            harness.step();
            sleep(Duration::from_millis(20));
        }
    };
    settle(&mut harness);
    harness.get_by_label(CELL).click();
    harness.run_steps(3);
    let text = harness.state().bench().document().preset().buffers[0].data.text().unwrap().clone();
    let sent = |harness: &egui_kittest::Harness<'_, vertexlab::ui::App>| {
        harness.state().bench().with_driver(|driver| driver.statistics.buffer_bytes_sent).unwrap()
    };
    let [key, bytes, reading] = medians(|_| {
        let (uploaded, start) = (sent(&harness), std::time::Instant::now());
        harness.key_press(Key::ArrowUp);
        harness.step();
        let key = milliseconds(start.elapsed());
        settle(&mut harness);
        let start = std::time::Instant::now();
        std::hint::black_box(vertexlab::vertex::Numbers::new(&text, &[Default::default()]));
        [key, (sent(&harness) - uploaded) as f64, milliseconds(start.elapsed())]
    });
    let row = |what: &str, unit, own, baseline, baseline_is: &str| Row {
        what: what.to_owned(),
        unit,
        own,
        baseline,
        baseline_is: baseline_is.to_owned(),
        goal: Goal::None,
    };
    [
        row(
            "editing one number of 5,000,000: the frame",
            " ms",
            key,
            reading,
            "reading the numbers again, with no drawing",
        ),
        row(
            "editing one number of 5,000,000: uploaded",
            " bytes",
            bytes,
            20.0 * VERTICES as f64,
            "the buffer",
        ),
    ]
}
