//! From a save in another editor to the new picture on the screen.
//!
//! The baseline is the glslViewer that `GLSLVIEWER` names, or else a keystroke in the window's own editor.

use std::{
    ffi::OsStr,
    fs,
    path::PathBuf,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    keystroke,
    subject::{self, Places, VERTEXLAB},
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, Window, poll},
};

const NO_CACHE: (&str, &str) = ("MESA_SHADER_CACHE_DISABLE", "true");

/// The same dialect for both programs.
const VERTEX: &str = "attribute vec2 a_position; void main() { gl_Position = vec4(a_position, 0.0, 1.0); }";

/// glslViewer looks at its files this often, and misses a second save in the same second.
const PEER_PERIOD: Duration = Duration::from_millis(500);

pub fn measure() -> Vec<Row> {
    let (own, baseline, baseline_is, goal) = match std::env::var_os("GLSLVIEWER") {
        Some(program) => {
            let [own, peer] = against_peer(&program);
            (own, peer, "glslViewer, with a picture of the same size", Goal::RatioAtMost(0.2))
        }
        None => {
            let typed = keystroke::measure()[0].own;
            (alone(), typed, "a keystroke in its own editor (GLSLVIEWER is not set)", Goal::None)
        }
    };
    let what = "save in another editor to new picture".to_owned();
    vec![Row { what, unit: " ms", own, baseline, baseline_is: baseline_is.to_owned(), goal }]
}

fn alone() -> f64 {
    let screen = Screen::start();
    let (own, _) = Viewer::vertexlab(&screen);
    medians(|round| [own.time_and_rest(round)])[0]
}

fn against_peer(program: &OsStr) -> [f64; 2] {
    let screens = [Screen::start(), Screen::start()];
    let (own, size) = Viewer::vertexlab(&screens[0]);
    let peer = Viewer::peer(&screens[1], program, size);
    let mut peer_looked = Instant::now();
    medians(|round| {
        let own_time = own.time_and_rest(round);
        // The saves fall evenly between two of its looks, as a person's would.
        let due = peer_looked + PEER_PERIOD.mul_f64(2.0 + (round as f64 + 0.5) / 10.0);
        sleep(due.saturating_duration_since(Instant::now()));
        let peer_time = peer.time_save(round);
        peer_looked = Instant::now();
        [own_time, peer_time]
    })
}

/// A window that shows a fragment shader's file.
struct Viewer<'a> {
    window: Window<'a>,
    shader: PathBuf,
    /// A pixel that the shader colours.
    probe: [u32; 2],
}

impl<'a> Viewer<'a> {
    /// Also gives the size of its picture.
    fn vertexlab(screen: &'a Screen) -> (Self, [u32; 2]) {
        let (shader, file) = (first_shader(screen), screen.home.path().join("watched.ron"));
        let preset = format!(
            r#"Preset(format: 1, buffers: [(name: "corners", data: Numbers("{corners}"))], draws: [(
                vertex: Text("{VERTEX}"), fragment: File("watched.frag"),
                attributes: [(name: "a_position", buffer: "corners", size: 2, stride: 20)])])"#,
            // Large enough to cover the picture, as the peer's does.
            corners = subject::TRIANGLE.map(|number| (8.0 * number).to_string()).join(" ")
        );
        fs::write(&file, preset).unwrap();
        let places = Places::find(screen, Some(&file));
        let window = screen.launch(screen.command(VERTEXLAB).arg(&file).envs([NO_CACHE]));
        window.rest();
        let size = [places.picture.width(), places.picture.height()].map(|side| side as u32);
        (Self { window, shader, probe: places.in_triangle() }, size)
    }

    fn peer(screen: &'a Screen, program: &OsStr, [width, height]: [u32; 2]) -> Self {
        let shader = first_shader(screen);
        let mut command = screen.command(std::path::absolute(program).unwrap());
        command.arg(&shader).args(["--noncurses", "-w", &width.to_string(), "-h", &height.to_string()]);
        // It takes commands from its input, which must stay open.
        let window = screen.launch(command.envs([NO_CACHE]).stdin(Stdio::piped()).stdout(Stdio::null()));
        // It draws a cursor in the middle.
        let viewer = Self { window, shader, probe: [width / 4, height / 4] };
        poll("glslViewer's first picture", || viewer.shows(0).then_some(()));
        viewer
    }

    fn shows(&self, blue: u8) -> bool {
        self.window.pixel(self.probe) == [255, 0, blue]
    }

    /// The peer never rests, since it keeps looking at its files.
    fn time_and_rest(&self, round: usize) -> f64 {
        let time = self.time_save(round);
        self.window.rest();
        time
    }

    fn time_save(&self, round: usize) -> f64 {
        let blue = 20 * (round as u8 + 1);
        let start = Instant::now();
        fs::write(&self.shader, fragment(blue)).unwrap();
        poll("the saved shader's picture", || self.shows(blue).then_some(()));
        milliseconds(start.elapsed())
    }
}

fn first_shader(screen: &Screen) -> PathBuf {
    let shader = screen.home.path().join("watched.frag");
    fs::write(&shader, fragment(0)).unwrap();
    shader
}

fn fragment(blue: u8) -> String {
    format!(
        "#ifdef GL_ES\nprecision highp float;\n#endif\n\
         void main() {{ gl_FragColor = vec4(1.0, 0.0, {blue}.0 / 255.0, 1.0); }}\n"
    )
}
