//! Grading a folder or a zip of answers against the open preset.

mod sheet;

use std::path::{Path, PathBuf};

use egui::OpenUrl;

pub use sheet::Sheet;

use super::{Files, Next, Task};
use crate::{
    course,
    document::{Document, Progress, write_atomically},
    grading::{Grading, Submissions, gradebook, table},
    preset::{Preset, free_name},
    ui::{
        Workbench,
        job::{Access, JobResult},
    },
};
use sheet::Choice;

/// What follows the name of the marks in each file or folder that is written.
const ENDINGS: [&str; 4] = [".csv", ".html", "-feedback", "-gradebook.csv"];

impl Files {
    pub(super) fn grade(&mut self, bench: &mut Workbench, answers: PathBuf) {
        let subject = answers.display().to_string();
        let task = Task { access: Access::Makes, doing: "Grading", subject, failure: "Nothing was graded" };
        let exercise = bench.own_document().snapshot();
        let work = move |progress: &Progress| grade(&exercise, &answers, progress);
        self.run(bench, task, work, |files, bench, sheet| {
            files.sheet = Some(sheet);
            files.carry_on(bench);
        });
    }

    /// The marks stay open while answers are looked at.
    pub(super) fn show_marks(&mut self, bench: &mut Workbench) {
        let Some(sheet) = &mut self.sheet else { return };
        match sheet.show(&self.ctx) {
            Some(Choice::Close) => self.sheet = None,
            Some(Choice::Report) => self.ctx.open_url(OpenUrl::new_tab(sheet.report.display())),
            Some(Choice::Answer(row)) => {
                let (row, exercise) = (&sheet.marks.rows[row], sheet.exercise.preset());
                let Some(work) = &row.mark.work else { return };
                // A copy with no file cannot be saved over the student's, and the teacher's checks judge it.
                let title = format!("The answer of {}", row.student.name);
                let copy = Document::untitled(&Preset { title, ..course::with_work(exercise, work) });
                self.request(bench, Next::Visit(Box::new(copy)));
            }
            None => {}
        }
    }
}

fn grade(exercise: &Document, answers: &Path, progress: &Progress) -> JobResult<Sheet> {
    let answers = &std::path::absolute(answers)?;
    let folder = match answers.parent() {
        _ if answers.is_dir() => answers,
        Some(folder) if answers.is_file() => folder,
        _ => return Err(format!("`{}` is neither a folder nor a zip.", answers.display()).into()),
    };
    let submissions = &Submissions::find(std::slice::from_ref(answers), exercise.path(), progress);
    let saved = exercise.path().and_then(|path| Document::open(path).ok());
    let grading = Grading {
        exercise,
        saved: saved.as_ref().unwrap_or(exercise),
        submissions,
        folder: answers,
        allow: &[],
        timeout: None,
        with_pictures: true,
        keeps_work: true,
        progress,
    };
    let (mut done, count) = (0, submissions.presets().count());
    let marks = grading.run(|_| {
        done += 1;
        progress.report(&format!("{done} graded"), Some((done as f32 / count as f32).min(1.0))).ok();
    })?;
    // Earlier marks may have been worked on since.
    let outputs = |stem: &str| ENDINGS.map(|ending| folder.join(format!("{stem}{ending}")));
    let [table, report, feedback, gradebook] =
        outputs(&free_name("marks", |stem| outputs(stem).iter().any(|path| path.exists())));
    write_atomically(&table, &table::csv(&marks)?)?;
    write_atomically(&report, marks.html().as_bytes())?;
    std::fs::create_dir(&feedback)?;
    for (name, page) in marks.feedback() {
        write_atomically(&feedback.join(name), page.as_bytes())?;
    }
    let mut written =
        format!("The marks are in `{}`, beside a report and a page for each student", table.display());
    if let Ok(bytes) = gradebook::csv(&marks) {
        write_atomically(&gradebook, &bytes)?;
        written += &format!(". Upload `{}` to the gradebook", super::names(&[gradebook]));
    }
    Ok(Sheet::new(exercise, marks, written + ".", report))
}
