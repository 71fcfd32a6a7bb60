//! `vertexlab render --frames`, from starting the process to the last PNG on disk.
//!
//! The baseline is the glslViewer that `GLSLVIEWER` names, on the same fragment shader, or else one picture.

use std::{fs, process::Command};

use crate::{
    render::time,
    subject::VERTEXLAB,
    table::{Goal, Row, medians},
    xvfb::Screen,
};

const FRAMES: usize = 120;

const FRAGMENT: &str = "#ifdef GL_ES
precision highp float;
#endif
uniform vec2 u_resolution;
uniform float u_time;
void main() {
    vec2 p = gl_FragCoord.xy / u_resolution;
    gl_FragColor = vec4(p, 0.5 + 0.5 * sin(u_time + 10.0 * p.x * p.y), 1.0);
}
";

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let (shader, out) = (screen.home.path().join("waves.frag"), screen.home.path().join("out"));
    fs::write(&shader, FRAGMENT).unwrap();
    let time_pngs = |command: &mut Command, count: usize| {
        fs::create_dir(&out).unwrap();
        let time = time(command.current_dir(&out));
        assert_eq!(fs::read_dir(&out).unwrap().count(), count, "{command:?}");
        fs::remove_dir_all(&out).unwrap();
        time
    };
    let own = |arguments: &[&str], count| {
        time_pngs(screen.command(VERTEXLAB).arg("render").arg(&shader).args(arguments), count)
    };
    let peer = std::env::var_os("GLSLVIEWER").map(|program| std::path::absolute(program).unwrap());
    let baseline = || match &peer {
        Some(program) => {
            let options = format!("--noncurses --headless -w 512 -h 512 -E frames,0,{FRAMES},60");
            time_pngs(screen.command(program).arg(&shader).args(options.split(' ')), FRAMES)
        }
        None => own(&["-o", "one.png"], 1),
    };
    let record = |frames: usize| own(&["-o", ".", "--frames", &frames.to_string()], frames);
    let [own, baseline] = medians(|_| [record(FRAMES), baseline()]);
    let tenfold = Row::tenfold("`render`, 1,200 frames", record(10 * FRAMES), own);
    let (baseline_is, goal) = match peer {
        Some(_) => ("glslViewer, on the same shader", Goal::RatioAtMost(0.33)),
        None => ("one frame (GLSLVIEWER is not set)", Goal::None),
    };
    let what = format!("`render`, {FRAMES} frames of 512 × 512 to PNG");
    vec![Row { what, unit: " ms", own, baseline, baseline_is: baseline_is.to_owned(), goal }, tenfold]
}
