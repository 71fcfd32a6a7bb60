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
    grading::{self, Grading, Marks, Submissions, gradebook, table},
};

#[derive(clap::Args)]
pub struct Grade {
    /// The teacher's file, which decides the checks. With a plain preset, the task is to draw what it draws
    exercise: PathBuf,
    /// Presets, or folders or zips to look for them in
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Write the table for a spreadsheet
    #[arg(long, value_name = "OUT.csv")]
    csv: Option<PathBuf>,
    /// Write one page with each picture, its difference and the explanation
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
    /// Write the marks as Moodle or Canvas imports them, whichever handed the work out
    #[arg(long, value_name = "OUT.csv")]
    gradebook: Option<PathBuf>,
    /// Write a page for each student into this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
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
        let (exercise, progress) = (&Document::open(&self.exercise)?, &Progress::default());
        let submissions = &Submissions::find(&self.submissions, Some(&self.exercise), progress);
        self.check_outputs(&submissions.files)?;
        let grading = Grading {
            exercise,
            saved: exercise,
            submissions,
            folder: Path::new(""),
            allow: &self.allow,
            timeout: self.timeout.map(|seconds| Duration::from_secs(seconds.into())),
            with_pictures: self.html.is_some() || self.feedback.is_some(),
            keeps_work: false,
            progress,
        };
        let width = table::name_width(submissions.names().map(|name| grading.shortened(&name)));
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} graded");
        let bar = ProgressBar::new(submissions.presets().count() as u64)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let marks = grading.run(|row| {
            bar.inc(1);
            bar.suspend(|| print(&table::row(row, width)));
        });
        bar.finish_and_clear();
        let marks = marks.map_err(|error| Failure::Call(error.to_string()))?;
        self.check_outputs(&marks.files_read)?;
        print(&format!("\n{}", grading::summary(&marks.rows)));

        let csv = self.csv.as_ref().map(|path| write(path, table::csv(&marks)));
        let html = self.html.as_ref().map(|path| write(path, Ok(marks.html().into_bytes())));
        let feedback = self.feedback.as_ref().map(|folder| self.write_feedback(folder, &marks, submissions));
        let gradebook = self.gradebook.as_ref().map(|path| write(path, gradebook::csv(&marks)));
        [csv, html, feedback, gradebook].into_iter().flatten().collect::<Result<(), _>>()?;
        match marks.rows.iter().filter(|row| !row.mark.passed()).count() {
            0 => Ok(()),
            failed => Err(Failure::Preset(format!("{} did not pass", counted(failed, "submission")))),
        }
    }

    fn write_feedback(&self, folder: &Path, marks: &Marks, submissions: &Submissions) -> Result<(), Failure> {
        std::fs::create_dir_all(folder).map_err(|error| Failure::unwritable(folder, &error))?;
        for (name, page) in marks.feedback() {
            let path = folder.join(name);
            if !self.force {
                consent::spare_inputs(&path, &submissions.files)?;
            }
            write_atomically(&path, page.as_bytes()).map_err(|error| Failure::unwritable(&path, &error))?;
        }
        say_written(folder);
        Ok(())
    }

    /// A name left out after `--csv` must not cost a student their work.
    fn check_outputs(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        let outputs: Vec<&PathBuf> = [&self.csv, &self.html, &self.gradebook].into_iter().flatten().collect();
        for (nth, output) in outputs.iter().enumerate() {
            if outputs[..nth].contains(output) {
                return Err(Failure::Call(format!("two reports name the same file, `{}`", output.display())));
            }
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
