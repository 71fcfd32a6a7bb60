//! The commands, each from the start of its process to its end.

use std::path::Path;

use super::{Costs, peak_mebibytes, watched};
use crate::{render::time, subject::VERTEXLAB};

/// Each is given the preset, after the command's own name.
const JOBS: [(&str, &str); 8] = [
    ("render", "render -o out.png"),
    ("check", "check"),
    ("inspect", "inspect --json"),
    ("pixel", "inspect --pixel 280,270"),
    ("export", "export --to webgl -o page"),
    ("pack", "pack -o packed.ron"),
    ("record", "render -o out.gif --frames 3"),
    ("grade", "grade in.ron"),
];

pub fn measure(home: &Path, file: &str) -> Costs {
    let run =
        |words: &str, file: &str| time(watched(Path::new(VERTEXLAB), home).args(words.split(' ')).arg(file));
    let mut costs = vec![("import".to_owned(), (file != "in.ron").then(|| run("import -o in.ron", file)))];
    costs.extend(JOBS.map(|(job, words)| (job.to_owned(), Some(run(words, "in.ron")))));
    costs.push(peak_mebibytes(home));
    costs
}
