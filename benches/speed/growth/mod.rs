//! Every command and every job in the window, on an input of the usual size and on one ten times as large.

mod commands;
mod inputs;
pub mod window;

use std::{fs, path::Path, process::Command};

use inputs::{INPUTS, Input};
use vertexlab::counts::grouped;

use crate::{table::median, xvfb::isolated};

const FACTOR: usize = 10;
const ROUNDS: usize = 3;

/// A job's name and its cost, if the input has such a job.
type Costs = Vec<(String, Option<f64>)>;

/// Prints a table for the commands and one for the window. `only` picks inputs by their noun.
pub fn report(only: &[&str]) {
    let chosen = || INPUTS.iter().filter(|input| only.is_empty() || only.contains(&input.noun));
    for measure in [commands::measure, window::measure] {
        for (nth, input) in chosen().enumerate() {
            let [usual, large] = [1, FACTOR].map(|factor| costs(input, input.usual * factor, measure));
            if nth == 0 {
                let jobs: String = large.iter().map(|(job, _)| format!(" {job} |")).collect();
                println!("\n| input |{jobs}\n| --- |{}", " ---: |".repeat(large.len()));
            }
            let cells: String =
                usual.iter().zip(&large).map(|(usual, large)| cell(usual.1, large.1)).collect();
            println!("| {} {} |{cells}", grouped(input.usual * FACTOR), input.noun);
        }
    }
}

fn cell(usual: Option<f64>, large: Option<f64>) -> String {
    match usual.zip(large).map(|(usual, large)| (large, large / usual)) {
        Some((cost, growth)) if growth > FACTOR as f64 => format!(" {cost:.0} **×{growth:.0}** |"),
        Some((cost, growth)) => format!(" {cost:.0} ×{growth:.0} |"),
        None => " – |".to_owned(),
    }
}

/// Each round has a new folder. The driver's shader cache stays, so the median is of a warm one.
fn costs(input: &Input, size: usize, measure: fn(&Path, &str) -> Costs) -> Costs {
    let rounds = [(); ROUNDS].map(|()| {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join(input.file), (input.text)(size, home.path())).unwrap();
        measure(home.path(), input.file)
    });
    let of_job = |job: usize| rounds.iter().map(|round| round[job].1).collect::<Option<_>>().map(median);
    rounds[0].iter().enumerate().map(|(job, (name, _))| (name.clone(), of_job(job))).collect()
}

/// Runs a program under GNU time, for [`peak_mebibytes`].
fn watched(program: &Path, home: &Path) -> Command {
    let mut command = isolated("/usr/bin/time", home);
    command.args(["--quiet", "--format=%M", "--append", "--output=peaks"]).arg(program);
    command
}

/// The most memory that any watched program has had.
fn peak_mebibytes(home: &Path) -> (String, Option<f64>) {
    let peaks = fs::read_to_string(home.join("peaks")).unwrap();
    let kibibytes = peaks.lines().map(|line| line.parse::<u32>().unwrap()).max();
    ("MiB".to_owned(), kibibytes.map(|peak| f64::from(peak) / 1024.0))
}
