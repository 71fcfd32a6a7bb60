//! What guarding loops costs, and how the window answers while a slow shader is on screen.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use vertexlab::{
    driver::Driver,
    preset,
    scene::{Moment, Picture, Scene},
};

use crate::{
    bare,
    subject::{self, Places, VERTEXLAB},
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, Window, poll},
};

const BACKSPACE: u32 = 0xFF08;
const KEYS: u64 = 60;

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    vec![honest_loop(&screen), echo(&screen)]
}

/// The loop's body is small, so that whatever is added to each turn shows.
fn looping(turns: u32) -> String {
    format!(
        "#version 300 es
precision highp float;
precision highp int;
uniform float time;
in vec3 v_color;
out vec4 color;
void main() {{
    vec3 p = v_color + time;
    for (int i = 0; i < {turns}; i++)
        p = sin(p.yzx + v_color);
    color = vec4(0.6 + 0.3 * p, 1);
}}
"
    )
}

/// The milliseconds to compile and draw, once the driver is warm.
pub fn time_picture(driver: &mut Driver, fragment: &str, size: [u32; 2]) -> f64 {
    let scene = Scene::new(&preset::read(&subject::triangle(fragment)).unwrap());
    driver.about().unwrap();
    let start = Instant::now();
    let plan = driver.plan(&scene);
    assert_eq!(driver.draw(&scene, &plan, &Moment::new(size, 0.0)).unwrap(), []);
    milliseconds(start.elapsed())
}

fn honest_loop(screen: &Screen) -> Row {
    const SIZE: [u32; 2] = [1024, 1024];
    let mut driver = crate::lab::driver();
    let [own, baseline] = medians(|round| {
        // A new source each round, so that both sides compile.
        let turns = 4000 + round as u32;
        let bare = bare::printed_time(&mut bare::recompile(screen.home.path(), SIZE, &looping(turns)));
        [time_picture(&mut driver, &looping(turns), SIZE), bare]
    });
    Row {
        what: "an honest loop of 4,000 turns, guarded".to_owned(),
        unit: " ms",
        own,
        baseline,
        baseline_is: "the same shader in one bare draw call".to_owned(),
        goal: Goal::RatioAtMost(1.05),
    }
}

/// How many turns make a picture of this size take two seconds, and how long it then takes.
fn two_seconds(size: [u32; 2]) -> (u32, f64) {
    let mut driver = crate::lab::driver();
    let (mut turns, mut time) = (4000, time_picture(&mut driver, &looping(4000), size));
    for _ in 0..2 {
        turns = ((f64::from(turns) * 2000.0 / time) as u32).min(64_000);
        time = time_picture(&mut driver, &looping(turns), size);
    }
    (turns, time)
}

fn echo(screen: &Screen) -> Row {
    let places = Places::find(screen, None);
    let size = [places.picture.width(), places.picture.height()].map(|side| side as u32);
    let (turns, frame) = two_seconds(size);
    assert!(frame > 1000.0, "the shader is not slow");
    // It lacks a semicolon, so that the window is at rest until that is typed.
    let file = screen.home.path().join("slow.ron");
    fs::write(&file, subject::triangle(&format!("{}int last = 0", looping(turns)))).unwrap();
    let window = screen.launch(screen.command(VERTEXLAB).arg(&file));
    window.rest();
    window.click(places.fragment_tab);
    window.click(places.editor);
    window.xdotool(&["key", "ctrl+End"]);
    for key in ";//".chars() {
        subject::press(&window, key.into());
    }
    poll("the slow picture", || (window.pixel(places.in_triangle())[0] > 70).then_some(()));
    echo_row(&format!("a shader of {:.1} s a frame", frame / 1000.0), time_echoes(&window, &places, KEYS))
}

/// Types a letter and deletes it, in turn. The caret must be in a comment near the top of the editor.
pub fn time_echoes(window: &Window<'_>, places: &Places, keys: u64) -> Vec<f64> {
    let corner = [places.editor.x - 180.0, places.fragment_tab.y + 20.0].map(|pixels| pixels as u32);
    let text = || window.grab(corner, [240, 260]);
    (0..keys)
        .map(|nth| {
            // Some keys follow at once, and some come when the picture is well under way again.
            sleep(Duration::from_millis(150 + nth * 379 % 1200));
            let (before, start) = (text(), Instant::now());
            subject::press(window, [u32::from(b'w'), BACKSPACE][nth as usize % 2]);
            poll("the key's echo", || {
                sleep(Duration::from_millis(2));
                differs_by_a_letter(&before, &text()).then_some(())
            });
            milliseconds(start.elapsed())
        })
        .collect()
}

pub fn echo_row(under: &str, mut times: Vec<f64>) -> Row {
    times.sort_by(f64::total_cmp);
    Row {
        what: format!("key to echo under {under}, 95th percentile"),
        unit: " ms",
        own: times[times.len() * 95 / 100 - 1],
        baseline: 50.0,
        baseline_is: "the budget".to_owned(),
        goal: Goal::RatioAtMost(1.0),
    }
}

/// A blinking caret changes fewer columns of pixels.
fn differs_by_a_letter(before: &Picture, now: &Picture) -> bool {
    let [width, height] = now.size;
    let differs = |&x: &u32| (0..height).any(|y| before.pixel(x, y) != now.pixel(x, y));
    before != now && (0..width).filter(differs).count() > 5
}
