//! `run`: from starting a program to its preset on disk, and what recording costs the program.
//!
//! The baseline is the `apitrace` that `APITRACE` names, or else the program by itself.

use std::{fs, process::Command, time::Instant};

use vertexlab::run::{Launch, Session};

use crate::{
    subject::VERTEXLAB,
    table::{Goal, Row, medians, milliseconds},
    xvfb::{Screen, poll},
};

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/many_draws.c");
    let flags = ["-g", "-O1", source, "-o", "draws", "-lglfw", "-lGL"];
    time(Command::new("cc").current_dir(screen.home.path()).args(flags));
    [["3", "900"].map(|draws| to_preset(&screen, draws)), slowing(&screen)].into_iter().flatten().collect()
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

/// Each frame up to the one that is taken may be the last, so its picture is read too.
fn slowing(screen: &Screen) -> [Row; 2] {
    let (home, display) = (screen.home.path(), screen.display_setting());
    let words = ["env", &display, "/bin/sh", "-c", "./draws 1000 400 2>said"];
    let frame_time = || {
        let said = fs::read_to_string(home.join("said")).unwrap();
        1000.0 * said.trim().strip_prefix("a frame takes ").expect(&said).parse::<f64>().unwrap()
    };
    let recorded = |frame| {
        let launch = Launch { frame, ..Launch::new(words.map(Into::into).into(), home.to_owned()) };
        let mut session = Session::start(launch).unwrap();
        poll("the program to end", || session.has_ended().then_some(()));
        frame_time()
    };
    let [after, before, baseline] = medians(|_| {
        time(Command::new(words[0]).args(&words[1..]).current_dir(home));
        let alone = frame_time();
        [recorded(3), recorded(1000), alone]
    });
    [("after", after), ("before", before)].map(|(when, own)| Row {
        what: format!("a recorded program's frame of 1,000 small draws, {when} the one that is taken"),
        unit: " µs",
        own,
        baseline,
        baseline_is: "the program alone".to_owned(),
        goal: Goal::RatioAtMost(1.2),
    })
}

fn time(command: &mut Command) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    milliseconds(start.elapsed())
}
