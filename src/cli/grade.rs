//! `vertexlab grade`

mod html;
mod pool;
mod table;
mod worker;

use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};

use super::{Failure, say};
use crate::{
    course::{files_in, presets_in},
    document::{same_file, write_atomically},
    scene::{counted, grouped},
};
use worker::Orders;
pub(super) use worker::{is_worker, serve};

/// How work arrives when it was packed up, or saved by an editor that adds its own ending.
const WRAPPINGS: [&str; 6] = [".ron.txt", ".zip", ".7z", ".rar", ".gz", ".tar"];

#[derive(clap::Args)]
pub struct Grade {
    /// The teacher's file, which decides the checks. With a plain preset, the task is to draw what it draws
    exercise: PathBuf,
    /// Presets, or folders to look for them in
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Write the table for a spreadsheet
    #[arg(long, value_name = "OUT.csv")]
    csv: Option<PathBuf>,
    /// Write one page with each picture, its difference and the explanation
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
    /// Let every submission use the files in this folder
    #[arg(long, value_name = "FOLDER")]
    allow: Vec<PathBuf>,
    /// How long one submission may take [default: 10, and more for a slow exercise]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// The window's packed copy of the exercise, with its unsaved edits. It decides the checks instead
    #[arg(long, hide = true)]
    edited: Option<PathBuf>,
}

/// What became of one submission.
#[derive(Default, Serialize, Deserialize)]
struct Mark {
    faults: Vec<String>,
    causes: Vec<String>,
    pictures: Vec<Figure>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Figure {
    caption: String,
    /// In base64.
    png: String,
}

/// The exercise, as a report's heading shows it.
#[derive(Serialize, Deserialize)]
struct Task {
    title: String,
    goal: Option<Figure>,
}

impl Mark {
    fn failed(why: impl Into<String>) -> Self {
        Self { faults: vec![why.into()], ..Self::default() }
    }

    fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    fn result(&self) -> &'static str {
        if self.passed() { "pass" } else { "fail" }
    }
}

impl Grade {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.name_wrapped_work();
        let paths = self.paths()?;
        self.check_outputs(&paths)?;
        let names: Vec<String> = paths.iter().map(|path| one_line(&path.display().to_string())).collect();
        let orders = Orders::new(self, &paths);
        let timeout = self.timeout.map(|seconds| Duration::from_secs(seconds.into()));

        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} graded");
        let bar =
            ProgressBar::new(paths.len() as u64).with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let (mut marks, mut early) = (Vec::new(), BTreeMap::new());
        let width = table::name_width(&names);
        let task = pool::grade(&orders, timeout, |index, mark| {
            bar.inc(1);
            early.insert(index, mark);
            while let Some(mark) = early.remove(&marks.len()) {
                bar.suspend(|| print(&table::row(&names[marks.len()], width, &mark)));
                marks.push(mark);
            }
        });
        bar.finish_and_clear();
        let task = task.map_err(Failure::Call)?;
        let rows: Vec<(String, Mark)> = names.into_iter().zip(marks).collect();
        print(&format!("\n{}", summary(&rows)));

        let csv = self.csv.as_ref().map(|path| write(path, table::csv(&rows)));
        let html = self.html.as_ref().map(|path| write(path, Ok(html::report(&task, &rows).into_bytes())));
        csv.into_iter().chain(html).collect::<Result<(), _>>()?;
        match rows.iter().filter(|(_, mark)| !mark.passed()).count() {
            0 => Ok(()),
            failed => Err(Failure::Preset(format!("{} did not pass", counted(failed, "submission")))),
        }
    }

    /// Or its student would be missing from the table unnoticed.
    fn name_wrapped_work(&self) {
        for path in self.submissions.iter().flat_map(|path| files_in(path, &WRAPPINGS).unwrap_or_default()) {
            let name = one_line(&path.display().to_string());
            say(&format!("warning: {name} is not graded; unpack it, or make its name end in `.ron`"));
        }
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut paths = Vec::new();
        for path in &self.submissions {
            // One that cannot be listed fails by itself, as a file that cannot be read does.
            match presets_in(path) {
                Ok(found) => paths.extend(
                    found.into_iter().filter(|path| path.is_symlink() || !same_file(path, &self.exercise)),
                ),
                Err(_) => paths.push(path.clone()),
            }
        }
        match paths.is_empty() {
            true => {
                Err(Failure::Call("there is no submission to grade: no `.ron` file was found".to_owned()))
            }
            false => Ok(paths),
        }
    }

    /// A name left out after `--csv` must not cost a student their work.
    fn check_outputs(&self, submissions: &[PathBuf]) -> Result<(), Failure> {
        let is_work = |output: &&PathBuf| {
            output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
                || submissions.iter().chain([&self.exercise]).any(|path| same_file(path, output))
        };
        match self.csv.iter().chain(&self.html).find(is_work) {
            Some(output) => {
                Err(Failure::Call(format!("`{}` names a preset, not a report", output.display())))
            }
            None => Ok(()),
        }
    }
}

fn summary(rows: &[(String, Mark)]) -> String {
    let passed = rows.iter().filter(|(_, mark)| mark.passed()).count();
    format!("{} of {} passed.", grouped(passed), grouped(rows.len()))
}

/// A submission chooses its own name and much of its messages. They get one line, of a length that can be read.
fn one_line(text: &str) -> String {
    const MOST_CHARACTERS: usize = 1000;
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let line: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    line + characters.next().map_or("", |_| "…")
}

fn print(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn write(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<(), Failure> {
    let written = bytes.and_then(|bytes| write_atomically(path, &bytes));
    written.map_err(|error| Failure::unwritable(path, &error))
}
