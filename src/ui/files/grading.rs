//! Grading a folder of answers against the open preset. The work is that of `vertexlab grade`, in a process of its own.

use std::{
    fs,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use egui::Context;

use super::{Access, Files, Task};
use crate::{
    course::presets_in,
    document::{Document, Progress},
    preset::free_name,
    scene::grouped,
    ui::{Workbench, dialogs::Dialog},
};

pub struct Graded {
    /// Such as `12 of 30 passed “Stride”`.
    pub summary: String,
    /// Where the marks were written, who passed, and why the others did not.
    pub text: String,
    pub report: PathBuf,
}

impl Files {
    pub(super) fn grade(&mut self, ctx: &Context, bench: &mut Workbench, folder: PathBuf) {
        let subject = folder.display().to_string();
        let task = Task { access: Access::Makes, doing: "Grading", subject, failure: "Nothing was graded" };
        let exercise = bench.document().snapshot();
        let work =
            move |progress: &Progress| grade(&exercise, &folder, progress).map_err(|why| why.to_string());
        self.run(ctx, bench, task, work, |files, _, _, graded| files.tell(Dialog::Graded(graded)));
    }
}

fn grade(exercise: &Document, folder: &Path, progress: &Progress) -> io::Result<Graded> {
    if !folder.is_dir() {
        return Err(io::Error::other(format!("`{}` is not a folder.", folder.display())));
    }
    let (folder, scratch) = (std::path::absolute(folder)?, tempfile::tempdir()?);
    let saved = exercise.path().filter(|path| path.is_file()).map(std::path::absolute).transpose()?;
    let (copy, mut command) = (scratch.path().join("exercise.ron"), Command::new(crate::driver::program()?));
    command.arg("grade").arg(saved.as_ref().unwrap_or(&copy)).arg(".");
    if saved.is_none() || exercise.is_edited() {
        fs::write(&copy, &*exercise.packed(progress).map_err(io::Error::other)?)?;
        command.args(saved.iter().flat_map(|_| ["--edited".as_ref(), copy.as_os_str()]));
    }
    // Earlier marks may have been worked on since.
    let outputs = |stem: &str| ["csv", "html"].map(|extension| folder.join(stem).with_extension(extension));
    let [table, report] = outputs(&free_name("marks", |stem| outputs(stem).iter().any(|path| path.exists())));

    let errors = scratch.path().join("errors.txt");
    command.arg("--csv").arg(&table).arg("--html").arg(&report);
    command.current_dir(&folder).stdin(Stdio::null()).stderr(fs::File::create(&errors)?);
    run(&mut command, presets_in(&folder).map_or(1, |all| all.len()), progress)?;
    let said = fs::read_to_string(errors)?;
    match report.exists() {
        true => summed_up(&exercise.name(), &table, report),
        false => Err(io::Error::other(said.trim().trim_start_matches("error: "))),
    }
}

/// Its exit code says nothing that the report does not.
fn run(command: &mut Command, answers: usize, progress: &Progress) -> io::Result<()> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let lines =
        child.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
    let mut marks = (1..).zip(lines.filter(|line| line.starts_with('.')));
    let followed = marks.try_for_each(|(done, _)| {
        progress.report(&format!("{done} graded"), Some((done as f32 / answers as f32).min(1.0)))
    });
    if followed.is_err() {
        child.kill()?;
    }
    child.wait().map(drop)
}

fn summed_up(exercise: &str, table: &Path, report: PathBuf) -> io::Result<Graded> {
    let marks: Vec<[String; 4]> = csv::Reader::from_path(table)?.deserialize().collect::<Result<_, _>>()?;
    let name =
        |file: &str| format!("`{}`", Path::new(file).strip_prefix(".").unwrap_or(file.as_ref()).display());
    let (passed, failed): (Vec<_>, Vec<_>) = marks.iter().partition(|[_, result, ..]| result == "pass");
    let mut text =
        format!("The marks are in `{}`, and the pictures in the report beside it.", table.display());
    if !passed.is_empty() {
        text +=
            &format!("\n\n✓ {}", passed.iter().map(|[file, ..]| name(file)).collect::<Vec<_>>().join(", "));
    }
    text.extend(failed.iter().map(|[file, result, why, _]| match result.as_str() {
        "fail" => format!("\n\n✗ {}\n{why}", name(file)),
        _ => format!("\n\n? {}\nNot graded. {why}", name(file)),
    }));
    Ok(Graded {
        summary: format!("{} of {} passed “{exercise}”", grouped(passed.len()), grouped(marks.len())),
        text,
        report,
    })
}
