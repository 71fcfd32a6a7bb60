//! `run`: from starting a program to its preset on disk, and what recording costs the program.
//!
//! The baseline is the `apitrace` that `APITRACE` names, or else the program by itself.

use std::{process::Command, time::Instant};

use crate::{
    subject::VERTEXLAB,
    table::{Goal, Row, medians, milliseconds},
    xvfb::Screen,
};

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/many_draws.c");
    let flags = ["-g", "-O1", source, "-o", "draws", "-lglfw", "-lGL"];
    time(Command::new("cc").current_dir(screen.home.path()).args(flags));
    vec![to_preset(&screen, "3"), to_preset(&screen, "1000"), slowing(&screen)]
}

fn to_preset(screen: &Screen, draws: &str) -> Row {
    let (peer, program) = (std::env::var_os("APITRACE"), ["./draws", draws, "3"]);
    let baseline = || match &peer {
        Some(peer) => {
            let peer = || {
                let mut command = screen.command(std::path::absolute(peer).unwrap());
                command.env("PATH", "/usr/bin:/bin");
                command
            };
            time(peer().args(["trace", "-o", "out.trace"]).args(program))
                + time(peer().args(["replay", "-D", &last_draw(peer()), "out.trace"]))
        }
        None => time(screen.command(screen.home.path().join(program[0])).args(&program[1..])),
    };
    let options = ["run", "-o", "out.ron", "--force", "--"];
    let [own, baseline] =
        medians(|_| [time(screen.command(VERTEXLAB).args(options).args(program)), baseline()]);
    let (baseline_is, goal) = match peer {
        Some(_) => ("`apitrace trace`, then `glretrace -D`", Goal::RatioAtMost(0.5)),
        None => ("the program alone (APITRACE is not set)", Goal::None),
    };
    let what = format!("`run`, from the start to a preset of {draws} draws");
    Row { what, unit: " ms", own, baseline, baseline_is: baseline_is.to_owned(), goal }
}

/// The number of the last draw call in the peer's trace.
fn last_draw(mut peer: Command) -> String {
    let calls = String::from_utf8(peer.args(["dump", "out.trace"]).output().unwrap().stdout).unwrap();
    calls.lines().rev().find_map(|line| line.split_once(" glDrawArrays")).unwrap().0.to_owned()
}

fn slowing(screen: &Screen) -> Row {
    let program = ["./draws", "1000", "120"];
    let frame_time = |command: &mut Command| {
        let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
        let figure = said.lines().find_map(|line| line.strip_prefix("a frame takes "));
        1000.0 * figure.expect(&said).parse::<f64>().unwrap()
    };
    // A frame that never comes keeps it recording to its end.
    let options = ["run", "--frame", "1000", "--picture", "out.png", "--"];
    let [own, baseline] = medians(|_| {
        [
            frame_time(screen.command(VERTEXLAB).args(options).args(program)),
            frame_time(screen.command(screen.home.path().join(program[0])).args(&program[1..])),
        ]
    });
    Row {
        what: "a frame of 1,000 draws while it is recorded".to_owned(),
        unit: " µs",
        own,
        baseline,
        baseline_is: "the program alone".to_owned(),
        goal: Goal::RatioAtMost(1.2),
    }
}

fn time(command: &mut Command) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    milliseconds(start.elapsed())
}
