//! How the window answers while the driver is held up, and how soon the picture is back once the edit is undone.

use std::{
    fs,
    path::{Path, PathBuf},
    thread::sleep,
    time::{Duration, Instant},
};

use egui::Key;
use vertexlab::preset;

use crate::{
    lab::{INSIDE, Lab, color_at, in_repository},
    slow,
    subject::{self, FRAGMENT, Places, VERTEXLAB},
    table::{Goal, Row, median, milliseconds},
    xvfb::{Screen, poll},
};

const KEYS_PER_FILE: u64 = 20;

pub fn measure() -> Vec<Row> {
    let entries = fs::read_dir(in_repository("tests/cases/freezes")).unwrap();
    let files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    // Each has a home of its own, where no unsaved work of the last is offered.
    let echoes = files.iter().flat_map(|file| echoes(&Screen::start(), file)).collect();
    let slowest_undo =
        files.iter().map(|file| median((0..3).map(|_| undo(file)).collect())).fold(0.0, f64::max);
    vec![
        slow::echo_row("shaders that hold the driver up", echoes),
        Row {
            what: "undoing such a shader to the picture, the slowest".to_owned(),
            unit: " ms",
            own: slowest_undo,
            baseline: 500.0,
            baseline_is: "half a second".to_owned(),
            goal: Goal::RatioAtMost(1.0),
        },
    ]
}

fn echoes(screen: &Screen, file: &Path) -> Vec<f64> {
    let places = Places::find(screen, None);
    let window = screen.launch(screen.command(VERTEXLAB).arg(file));
    sleep(Duration::from_secs(1));
    // The window never comes to rest, so nothing here waits for that.
    for place in [places.fragment_tab, places.editor] {
        let [id, x, y] = [window.id, place.x as u32, place.y as u32].map(|number| number.to_string());
        window.send(&["mousemove", "--window", &id, &x, &y, "sleep", "0.2", "click", "1", "sleep", "0.2"]);
    }
    window.send(&[
        "key",
        "--delay",
        "100",
        "ctrl+Home",
        "Return",
        "Up",
        "slash",
        "slash",
        "w",
        "w",
        "w",
        "w",
    ]);
    slow::time_echoes(&window, &places, KEYS_PER_FILE)
}

/// Pastes the file's fragment shader over a quick one, and takes that back while the driver is deep in its work.
/// The same undo changes the colour, since the last good picture never leaves the screen.
fn undo(file: &Path) -> f64 {
    let text = fs::read_to_string(file).unwrap();
    let (name, quick, slow) = match preset::read(&text) {
        Ok(preset) => (
            "quick.ron",
            subject::triangle(FRAGMENT),
            preset.glsl(&preset.draws[0].fragment).unwrap().to_string(),
        ),
        Err(_) => ("quick.glsl", "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }".to_owned(), text),
    };
    let mut lab = Lab::new();
    lab.open(&lab.write(name, &quick));
    lab.click("Fragment");
    let first_color = color_at(&lab.picture(), INSIDE);
    let black = "#version 330\nout vec4 c; void main() { c = vec4(0); }";
    lab.paste("Fragment shader", black);
    lab.rest();
    lab.harness.state().bench().set_patience(Duration::from_millis(16));
    lab.command(Key::A);
    lab.harness.event(egui::Event::Paste(slow));
    for _ in 0..50 {
        lab.harness.step();
        sleep(Duration::from_millis(20));
    }
    let start = Instant::now();
    while lab.harness.state().bench().document().history().can_undo() {
        lab.command(Key::Z);
    }
    poll("the first picture", || {
        lab.harness.step();
        (color_at(&lab.picture(), INSIDE) == first_color).then_some(())
    });
    milliseconds(start.elapsed())
}
