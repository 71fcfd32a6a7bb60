//! From a key in the shader editor to the new picture on the screen.

use std::{fs, time::Instant};

use crate::{
    bare,
    subject::{self, Places, VERTEXLAB},
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, Window, poll},
};

const NO_CACHE: (&str, &str) = ("MESA_SHADER_CACHE_DISABLE", "true");
const LEFT_ARROW: u32 = 0xFF51;

/// Digits are typed between these two, and set the blue channel.
const BEFORE: &str = "#version 300 es
precision highp float;
in vec3 v_color;
out vec4 color;
void main() { color = vec4(v_color.rg, 0.";
const AFTER: &str = ", 1); }";

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let file = screen.home.path().join("typed.ron");
    fs::write(&file, subject::triangle(&format!("{BEFORE}{AFTER}"))).unwrap();
    let places = Places::find(&screen, Some(&file));
    let window = screen.launch(screen.command(VERTEXLAB).arg(&file).envs([NO_CACHE]));
    window.rest();
    window.click(places.fragment_tab);
    window.click(places.editor);
    window.xdotool(&["key", "ctrl+End"]);
    window.xdotool(&["key", "--repeat", &AFTER.len().to_string(), "Left"]);

    let mut digits = String::new();
    let [keystroke, frame, driver] = medians(|round| {
        // Each digit goes in front of the last, so the source is always new and the blue always far off.
        let digit = [8, 2][round % 2];
        digits.insert_str(0, &digit.to_string());
        let is_new = || window.pixel(places.in_triangle())[2].abs_diff(digit * 26) < 30;
        let keystroke = time_key(&window, u32::from(b'0' + digit), is_new);
        window.mark();
        let frame = time_key(&window, LEFT_ARROW, || window.has_repainted());

        let size = [places.picture.width(), places.picture.height()].map(|side| side as u32);
        let mut driver = bare::recompile(screen.home.path(), size, &format!("{BEFORE}{digits}{AFTER}"));
        [keystroke, frame, bare::printed_time(driver.envs([NO_CACHE]))]
    });
    vec![Row {
        what: "keystroke to new picture".to_owned(),
        unit: " ms",
        own: keystroke,
        baseline: 1.2 * driver + frame,
        baseline_is: format!(
            "1.2 × the driver's compile and draw ({driver:.0} ms) + a frame ({frame:.0} ms)"
        ),
        goal: Goal::RatioAtMost(1.0),
    }]
}

/// The key is sent from here, since starting xdotool would take as long as a frame.
fn time_key(window: &Window<'_>, keysym: u32, is_done: impl Fn() -> bool) -> f64 {
    assert!(!is_done());
    let start = Instant::now();
    subject::press(window, keysym);
    poll("the key's effect", || is_done().then_some(()));
    let time = milliseconds(start.elapsed());
    window.rest();
    time
}
