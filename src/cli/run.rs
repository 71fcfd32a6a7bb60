//! `vertexlab run`

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::value_parser;

use super::{DriverArgs, Failure, Input, NewPreset, cancel_on_signal, check, say, say_written, wait_for};
use crate::{
    counts::counted,
    document::{Progress, write_atomically},
    driver::Driver,
    explain::explain,
    import::{Opened, RemarkKind},
    preset::{self, USUAL_SIZE, limits},
    record::Format,
    run::{self, Launch, Recording, Report, RunError, Session},
    scene::{Moment, Png},
    ui,
};

#[derive(clap::Args)]
pub struct Run {
    /// A page, or after `--` a program and its arguments
    #[arg(required = true, value_name = "COMMAND", value_hint = clap::ValueHint::FilePath)]
    command: Vec<OsString>,
    /// Write the frame as a preset
    #[arg(short, long, value_name = "OUT.ron")]
    output: Option<PathBuf>,
    /// Replace OUT.ron if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Write the frame as the program itself drew it
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    /// Say what is wrong, at the program's own lines
    #[arg(long)]
    check: bool,
    /// Print a JSON list, not annotated snippets
    #[arg(long, requires = "check")]
    json: bool,
    /// Which frame; the last, if the program stops or rests before it
    #[arg(long, value_name = "N", default_value_t = run::USUAL_FRAME, value_parser = value_parser!(u32).range(1..))]
    frame: u32,
    /// How long to wait for it
    #[arg(long, value_name = "SECONDS", default_value_t = run::USUAL_SECONDS, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Start(..) | RunError::Cancelled => Self::Call(error.to_string()),
            RunError::OverLimit(..) | RunError::NoCalls(..) => Self::Unchecked(error.to_string()),
        }
    }
}

impl Run {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let system = |error: std::io::Error| Failure::Call(error.to_string());
        let launch = Launch {
            frame: self.frame,
            timeout: Duration::from_secs(self.timeout.into()),
            is_headless: self.check || self.output.is_some() || self.picture.is_some(),
            ..Launch::new(self.command.clone(), env::current_dir().map_err(system)?)
        };
        if !launch.is_headless {
            return ui::open_window(ui::Start::Program(launch))
                .map_err(|error| Failure::Call(error.to_string()));
        }
        let output = self.output.clone().map(|path| NewPreset { path, force: self.force });
        output.iter().try_for_each(NewPreset::check)?;
        if let Some(path) = self.picture.as_ref().filter(|path| Format::of_file(path) != Some(Format::Png)) {
            return Err(Failure::Call(format!(
                "the picture is a PNG, so the name `{}` must end in .png",
                path.display()
            )));
        }
        let (mut driver, progress) =
            (DriverArgs { timeout: limits::COMPILE_SECONDS }.start(), Progress::default());
        cancel_on_signal(&progress).map_err(system)?;
        driver.begin(progress.cancelled.clone().into());
        let taken = Session::start(launch)?.take(&progress)?;
        wait_for(&mut driver)?;
        let Recording { opened, report } = taken.recording(&mut driver, &progress)?;
        if progress.is_cancelled() {
            return Err(RunError::Cancelled.into());
        }

        let remarks =
            opened.remarks.iter().filter(|remark| !self.check || remark.kind != RemarkKind::Mistake);
        remarks.for_each(|remark| say(&remark.to_string()));
        if report.verdict.is_ok() {
            say(&format!("{}: same picture", report.title));
        }
        output.iter().try_for_each(|output| output.write(&preset::write(opened.document.preset())))?;
        self.picture.iter().try_for_each(|path| write_picture(path, &report))?;
        let is_whole = opened.document.preset().unknowns.is_empty() && report.verdict.is_ok();
        let has_draws = opened.document.preset().draws.iter().any(|draw| !draw.has_no_shaders());
        let is_finished = !self.check || self.check(opened, &report, &mut driver)?;
        match (is_whole && is_finished, &report.verdict) {
            (_, Ok(())) if !has_draws => {
                Err(Failure::Unchecked(format!("{} has no draw call", report.title)))
            }
            (true, _) => Ok(()),
            (false, Ok(())) => {
                Err(Failure::Unchecked(format!("not all of {} was carried over and checked", report.title)))
            }
            (false, Err(why)) => {
                Err(Failure::Unchecked(format!("this is not the picture of {}: {why}", report.title)))
            }
        }
    }

    /// Fails if there is a problem. Says whether the checks came to their end.
    fn check(&self, opened: Opened, report: &Report, driver: &mut Driver) -> Result<bool, Failure> {
        let name = [PathBuf::from(&report.title)];
        let input = Input::new(&name, opened);
        let moment = Moment::new(input.scene.preset().size.unwrap_or(USUAL_SIZE), 0.0);
        let reports = check::reports(&input, &explain(&input.scene, moment, driver));
        match check::print(&reports, self.json)? {
            0 => Ok(!reports.iter().any(check::Report::is_unfinished)),
            problems => Err(Failure::Preset(format!("found {}", counted(problems, "problem")))),
        }
    }
}

/// A program that showed no picture gets its message from the verdict.
fn write_picture(path: &Path, report: &Report) -> Result<(), Failure> {
    let Some(picture) = &report.picture else { return Ok(()) };
    let png = picture.png(Png::Fast { software: "Vertexlab" });
    write_atomically(path, &png).map_err(|error| Failure::unwritable(path, &error))?;
    say_written(path);
    Ok(())
}
