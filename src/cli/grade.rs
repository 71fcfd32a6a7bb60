//! `vertexlab grade`

mod hand_ins;
mod html;
mod marking;
mod table;

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, consent, say_written};
use crate::{
    course::natural_order,
    document::{same_file, write_atomically},
    scene::{counted, grouped},
};
use hand_ins::HandIns;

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
    /// Write a report even over a file that was handed in, or that the exercise reads
    #[arg(long)]
    force: bool,
    /// The window's packed copy of the exercise, with its unsaved edits. It decides the checks instead
    #[arg(long, hide = true)]
    edited: Option<PathBuf>,
}

/// What became of one submission.
#[derive(Default)]
struct Mark {
    /// Whether the work was compared with the goal. If not, the one fault says why.
    is_judged: bool,
    /// The real paths of the files that the work reads.
    files: Vec<PathBuf>,
    faults: Vec<String>,
    causes: Vec<String>,
    pictures: Vec<Figure>,
}

#[derive(Clone)]
struct Figure {
    caption: String,
    /// In base64.
    png: String,
}

/// The exercise, as a report's heading shows it.
struct Task {
    title: String,
    goal: Option<Figure>,
    /// The real paths of the files that the exercise reads.
    files: Vec<PathBuf>,
}

impl Mark {
    fn not_graded(why: impl Into<String>) -> Self {
        Self { faults: vec![why.into()], ..Self::default() }
    }

    fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    fn result(&self) -> &'static str {
        match (self.is_judged, self.passed()) {
            (false, _) => "not graded",
            (true, true) => "pass",
            (true, false) => "fail",
        }
    }
}

impl Grade {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let mut found = HandIns::find(&self.submissions);
        // The exercise may lie among the answers.
        if !self.submissions.iter().any(|path| same_file(path, &self.exercise)) {
            found.presets.retain(|path| path.is_symlink() || !same_file(path, &self.exercise));
        }
        if found.presets.is_empty() && found.others.is_empty() {
            return Err(Failure::Call("there is no submission to grade: no file was found".to_owned()));
        }
        self.check_outputs(&found.files)?;
        let paths = &found.presets;
        let names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();

        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} graded");
        let bar =
            ProgressBar::new(paths.len() as u64).with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let (mut marks, mut early) = (Vec::new(), BTreeMap::new());
        let others = found.others.iter().map(|path| name_of(path));
        let width = table::name_width(&names.iter().cloned().chain(others).collect::<Vec<_>>());
        let task = marking::mark_all(self, paths, |index, mark| {
            bar.inc(1);
            early.insert(index, mark);
            while let Some(mark) = early.remove(&marks.len()) {
                bar.suspend(|| print(&table::row(&names[marks.len()], width, &mark)));
                marks.push(mark);
            }
        });
        bar.finish_and_clear();
        let task = task?;
        let used = marks.iter().flat_map(|mark| &mark.files).chain(&task.files);
        let used: Vec<PathBuf> = used.cloned().collect();
        self.check_outputs(&used)?;

        let mut rows: Vec<(&PathBuf, Mark)> = paths.iter().zip(marks).collect();
        let allowed: Vec<PathBuf> = self.allow.iter().flat_map(fs::canonicalize).collect();
        let is_used =
            |real: PathBuf| used.iter().any(|file| file.starts_with(&real)) || allowed.contains(&real);
        for path in found.others.iter().filter(|path| !fs::canonicalize(path).is_ok_and(is_used)) {
            let mark = Mark::not_graded(hand_ins::why_no_preset(path));
            print(&table::row(&name_of(path), width, &mark));
            rows.push((path, mark));
        }
        rows.sort_by_cached_key(|(path, _)| {
            let argument = self.submissions.iter().position(|given| path.starts_with(given));
            (argument, path.iter().map(|name| natural_order(&name.to_string_lossy())).collect::<Vec<_>>())
        });
        let rows: Vec<(String, Mark)> = rows.into_iter().map(|(path, mark)| (name_of(path), mark)).collect();
        print(&format!("\n{}", summary(&rows)));

        let csv = self.csv.as_ref().map(|path| write(path, table::csv(&rows)));
        let html = self.html.as_ref().map(|path| write(path, Ok(html::report(&task, &rows).into_bytes())));
        csv.into_iter().chain(html).collect::<Result<(), _>>()?;
        match rows.iter().filter(|(_, mark)| !mark.passed()).count() {
            0 => Ok(()),
            failed => Err(Failure::Preset(format!("{} did not pass", counted(failed, "submission")))),
        }
    }

    /// A name left out after `--csv` must not cost a student their work.
    fn check_outputs(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        if self.csv.is_some() && self.csv == self.html {
            return Err(Failure::Call("--csv and --html name the same file".to_owned()));
        }
        for output in self.csv.iter().chain(&self.html) {
            if output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
                return Err(Failure::Call(format!("`{}` names a preset, not a report", output.display())));
            }
            if !self.force {
                consent::spare_inputs(output, inputs)?;
            }
        }
        Ok(())
    }
}

fn summary(rows: &[(String, Mark)]) -> String {
    let passed = rows.iter().filter(|(_, mark)| mark.passed()).count();
    let rest = match rows.iter().filter(|(_, mark)| !mark.is_judged).count() {
        0 => String::new(),
        count => format!(" {} could not be graded.", grouped(count)),
    };
    format!("{} of {} passed.{rest}", grouped(passed), grouped(rows.len()))
}

fn name_of(path: &Path) -> String {
    one_line(&path.display().to_string())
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
    written.map(|()| say_written(path)).map_err(|error| Failure::unwritable(path, &error))
}
