//! `vertexlab grade`

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, consent, say_written};
use crate::{
    counts::counted,
    document::{Document, Progress, write_atomically},
    grading::{self, Grading, Submissions, table},
};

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
}

impl Grade {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let submissions = &Submissions::find(&self.submissions, Some(&self.exercise));
        self.check_outputs(&submissions.files)?;
        let exercise = &Document::open(&self.exercise)?;
        let grading = Grading {
            exercise,
            saved: exercise,
            submissions,
            folder: Path::new(""),
            allow: &self.allow,
            timeout: self.timeout.map(|seconds| Duration::from_secs(seconds.into())),
            with_pictures: self.html.is_some(),
            progress: &Progress::default(),
        };
        let width = table::name_width(
            submissions.presets.iter().chain(&submissions.others).map(|path| grading.name_of(path)),
        );
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} graded");
        let bar = ProgressBar::new(submissions.presets.len() as u64)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let marks = grading.run(|name, mark| {
            bar.inc(1);
            bar.suspend(|| print(&table::row(name, width, mark)));
        });
        bar.finish_and_clear();
        let marks = marks.map_err(|error| Failure::Call(error.to_string()))?;
        self.check_outputs(&marks.files_read)?;
        print(&format!("\n{}", grading::summary(&marks.rows)));

        let csv = self.csv.as_ref().map(|path| write(path, table::csv(&marks.rows)));
        let html = self.html.as_ref().map(|path| write(path, Ok(marks.html().into_bytes())));
        csv.into_iter().chain(html).collect::<Result<(), _>>()?;
        match marks.rows.iter().filter(|(_, mark)| !mark.passed()).count() {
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

fn print(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn write(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<(), Failure> {
    let written = bytes.and_then(|bytes| write_atomically(path, &bytes));
    written.map(|()| say_written(path)).map_err(|error| Failure::unwritable(path, &error))
}
