//! Grading a folder of answers against the open preset.

use std::path::{Path, PathBuf};

use super::{Dialog, Files, Task};
use crate::{
    counts::grouped,
    document::{Document, Progress, write_atomically},
    grading::{Grading, Mark, Submissions, table},
    preset::free_name,
    ui::{
        Workbench,
        job::{Access, JobResult},
    },
};

pub struct Graded {
    /// Such as `12 of 30 passed “Stride”`.
    pub summary: String,
    /// Where the marks were written, who passed, and why the others did not.
    pub text: String,
    pub report: PathBuf,
}

impl Files {
    pub(super) fn grade(&mut self, bench: &mut Workbench, folder: PathBuf) {
        let subject = folder.display().to_string();
        let task = Task { access: Access::Makes, doing: "Grading", subject, failure: "Nothing was graded" };
        let exercise = bench.document().snapshot();
        let work = move |progress: &Progress| grade(&exercise, &folder, progress);
        self.run(bench, task, work, |files, _, graded| files.tell(Dialog::Graded(graded)));
    }
}

fn grade(exercise: &Document, folder: &Path, progress: &Progress) -> JobResult<Graded> {
    if !folder.is_dir() {
        return Err(format!("`{}` is not a folder.", folder.display()).into());
    }
    let folder = &std::path::absolute(folder)?;
    let submissions = &Submissions::find(std::slice::from_ref(folder), exercise.path());
    let saved = exercise.path().and_then(|path| Document::open(path).ok());
    let saved = saved.as_ref().unwrap_or(exercise);
    let grading = Grading {
        exercise,
        saved,
        submissions,
        folder,
        allow: &[],
        timeout: None,
        with_pictures: true,
        progress,
    };
    let mut done = 0;
    let marks = grading.run(|_, _| {
        done += 1;
        let share = (done as f32 / submissions.presets.len() as f32).min(1.0);
        progress.report(&format!("{done} graded"), Some(share)).ok();
    })?;
    // Earlier marks may have been worked on since.
    let outputs = |stem: &str| ["csv", "html"].map(|extension| folder.join(stem).with_extension(extension));
    let [table, report] = outputs(&free_name("marks", |stem| outputs(stem).iter().any(|path| path.exists())));
    write_atomically(&table, &table::csv(&marks.rows)?)?;
    write_atomically(&report, marks.html().as_bytes())?;
    Ok(summed_up(&exercise.name(), &marks.rows, &table, report))
}

fn summed_up(exercise: &str, rows: &[(String, Mark)], table: &Path, report: PathBuf) -> Graded {
    let (passed, failed): (Vec<_>, Vec<_>) = rows.iter().partition(|(_, mark)| mark.passed());
    let mut text =
        format!("The marks are in `{}`, and the pictures in the report beside it.", table.display());
    if !passed.is_empty() {
        let names: Vec<String> = passed.iter().map(|(name, _)| format!("`{name}`")).collect();
        text += &format!("\n\n✓ {}", names.join(", "));
    }
    text.extend(failed.iter().map(|(name, mark)| match mark.is_judged {
        true => format!("\n\n✗ `{name}`\n{}", mark.faults.join(" ")),
        false => format!("\n\n? `{name}`\nNot graded. {}", mark.faults.join(" ")),
    }));
    let summary = format!("{} of {} passed “{exercise}”", grouped(passed.len()), grouped(rows.len()));
    Graded { summary, text, report }
}
