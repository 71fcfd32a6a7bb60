//! `vertexlab grade` of a class's submissions, against a `render` of each.

use std::{fs, process::Command, time::Instant};

use crate::{
    subject::{self, FRAGMENT, TRIANGLE, VERTEXLAB},
    table::{Goal, Row, milliseconds},
    xvfb::isolated,
};

const SUBMISSIONS: usize = 200;

/// No two are alike, in their numbers or in their shader's text. Half are right, a quarter nearly so, and a
/// quarter have a mistake to explain.
fn submission(number: usize) -> String {
    let (mut numbers, nth) = (TRIANGLE.to_vec(), number as f32);
    numbers.rotate_left(number % 3 * 5);
    numbers[0] += if number % 4 == 2 { 0.01 + nth / 1e4 } else { nth / 1e7 };
    let rows: Vec<String> = numbers.iter().map(f32::to_string).collect();
    let fragment = format!("{FRAGMENT}\nfloat unused{number}() {{ return {number}.0; }}\n");
    let preset = subject::preset(&rows.join(" "), &fragment);
    if number % 4 == 3 { preset.replace("offset: 8", "offset: 2") } else { preset }
}

pub fn measure() -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    fs::create_dir(home.join("class")).unwrap();
    fs::write(home.join("exercise.ron"), subject::triangle(FRAGMENT)).unwrap();
    let names: Vec<String> = (0..SUBMISSIONS).map(|number| format!("class/{number}.ron")).collect();
    for (number, name) in names.iter().enumerate() {
        fs::write(home.join(name), submission(number)).unwrap();
    }
    // Each side starts with an empty shader cache of its own, as a teacher meets every submission for the first time.
    let vertexlab = |cache: &str, arguments: &[&str]| {
        let mut command = isolated(VERTEXLAB, home);
        command.env("MESA_SHADER_CACHE_DIR", home.join(cache)).args(arguments);
        command
    };
    let render = |name: &String| time(vertexlab("render", &["render", name, "-o", "out.png"]), "");
    let baseline: f64 = names.iter().map(render).sum();
    let row = |(what, cache, reports): (&str, &str, &[&str])| Row {
        what: format!("`grade`, {SUBMISSIONS} submissions, {what}"),
        unit: " ms",
        own: time(
            vertexlab(cache, &[&["grade", "exercise.ron", "class"], reports].concat()),
            "100 of 200 passed",
        ),
        baseline,
        baseline_is: "one `render` for each".to_owned(),
        goal: Goal::RatioAtMost(0.2),
    };
    let [csv, page] =
        [("with a CSV", "csv", &["--csv", "out.csv"][..]), ("with a page", "html", &["--html", "out.html"])]
            .map(row);
    for number in SUBMISSIONS..10 * SUBMISSIONS {
        fs::write(home.join(format!("class/{number}.ron")), submission(number)).unwrap();
    }
    let school =
        time(vertexlab("school", &["grade", "exercise.ron", "class", "--csv", "all.csv"]), "000 passed");
    let tenfold = Row::tenfold("`grade`, 2,000 submissions", school, csv.own);
    vec![csv, page, tenfold]
}

fn time(mut command: Command, expected: &str) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(expected) && output.status.success() == expected.is_empty(), "{output:?}");
    milliseconds(start.elapsed())
}
