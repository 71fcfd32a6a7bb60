//! The command line: one command a file, and what they share.

mod check;
mod consent;
mod doctor;
mod export;
mod grade;
mod import;
mod inspect;
mod manual;
mod new_preset;
mod pack;
mod render;
mod run;
mod serve;
mod step;

use std::{
    cell::RefCell,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use clap::{Args, Parser, Subcommand};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::{
    class::Link,
    document::{Document, Location, OpenError, Progress},
    driver::{self, Driver},
    glsl::Severity,
    gpu::GlError,
    import::{ImportError, Opened, Origins, RemarkKind},
    preset::{Aspect, FieldPath, limits},
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
    ui,
};
use new_preset::NewPreset;
use step::StepArg;

const WHAT_TO_TRY: &str =
    "Put the missing files beside it, or have `vertexlab run` record what it really does";

/// See how vertex data becomes a picture.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// What to open in the window: a preset, anything that `import` takes, or the link of a class to join
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a preset into a PNG, or record it, with no display
    Render(render::Render),
    /// Say what is wrong with presets, and how to mend it
    Check(check::Check),
    /// Follow a draw's vertices through the pipeline, or a pixel back to them
    Inspect(inspect::Inspect),
    /// Make a preset of shaders, a mesh, a table of numbers or a tutorial's source
    Import(import::Import),
    /// Run a program or a page, and take one of its frames as a preset
    Run(run::Run),
    /// Write a WebGL page, or a C, Rust or Python program, that draws a preset
    Export(export::Export),
    /// Make one file of a preset, with its shaders, images and meshes inside
    Pack(pack::Pack),
    /// Judge submissions by whether they draw what an exercise asks for
    Grade(grade::Grade),
    /// Hold a class with no window: students follow a file as it is saved
    Serve(serve::Serve),
    /// Test this computer's graphics driver, and print a report
    Doctor(doctor::Doctor),
    /// Print a script that completes these commands in a shell
    Completions(manual::Completions),
    /// Write the manual pages
    Manual(manual::Manual),
}

/// Why a command did not succeed. The exit codes are part of the interface.
enum Failure {
    /// Exit 1: the preset has a problem.
    Preset(String),
    /// Exit 2: a bad call, an unreadable file or no OpenGL.
    Call(String),
    /// Exit 3: no problem was found, but something that bears on the picture is not known.
    Unchecked(String),
}

impl Failure {
    fn no_draw(program: &Path) -> Self {
        Self::Unchecked(format!(
            "no draw call of {} could be followed, so this is not its picture. {WHAT_TO_TRY}",
            program.display()
        ))
    }

    fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::Call(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<limits::OverLimit> for Failure {
    fn from(error: limits::OverLimit) -> Self {
        Self::Preset(error.0)
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        Self::Call(error.to_string())
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::OverLimit { .. } => Self::Preset(error.to_string()),
            _ => Self::Call(error.to_string()),
        }
    }
}

impl From<GlError> for Failure {
    fn from(error: GlError) -> Self {
        match error {
            GlError::OverLimit(why) => Self::Preset(why),
            _ => Self::Call(error.to_string()),
        }
    }
}

pub fn main() -> ExitCode {
    if driver::is_child() {
        return driver::serve();
    }
    // cmd and PowerShell leave `*.ron` to the program.
    let cli = Cli::parse_from(wild::args_os());
    let result = match cli.command {
        Some(Command::Render(render)) => render.run(),
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Run(run)) => run.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Pack(pack)) => pack.run(),
        Some(Command::Grade(grade)) => grade.run(),
        Some(Command::Serve(serve)) => serve.run(),
        Some(Command::Doctor(doctor)) => doctor.run(),
        Some(Command::Completions(completions)) => completions.run(),
        Some(Command::Manual(manual)) => manual.run(),
        None => open_window(cli.files),
    };
    let (code, message) = match result {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Preset(message)) => (1, message),
        Err(Failure::Call(message)) => (2, message),
        Err(Failure::Unchecked(message)) => (3, message),
    };
    say(&format!("{}: {message}", if code == 3 { "could not check" } else { "error" }));
    ExitCode::from(code)
}

fn open_window(files: Vec<PathBuf>) -> Result<(), Failure> {
    let link = files.first().and_then(|first| first.to_str()).filter(|first| Link::is_meant_by(first));
    let start = match link.map(str::parse) {
        Some(Ok(_)) if files.len() > 1 => {
            return Err(Failure::Call("a class is joined with its link alone".into()));
        }
        Some(link) => ui::Start::Class(link.map_err(|why| Failure::Call(format!("cannot join: {why}")))?),
        None => ui::Start::Files(files),
    };
    ui::open_window(start).map_err(|error| Failure::Call(error.to_string()))
}

/// Has an interrupt cancel the work, where there is something to clear up. A second one does not wait for that.
fn cancel_on_signal(progress: &Progress) -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, Arc::clone(&progress.cancelled))?;
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_default(signal, Arc::clone(&progress.cancelled))?;
        flag::register(signal, Arc::clone(&progress.cancelled)).map(drop)
    })
}

/// A stranger's preset must not get to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Writes a line to standard error.
fn say(line: &str) {
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

fn say_written(path: &Path) {
    say(&format!("wrote {}", path.display()));
}

/// Which picture of a preset is meant.
#[derive(Args)]
struct MomentArgs {
    /// Width and height in pixels [default: the preset's own size, or 512x512]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The clock, in seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = parse_time)]
    time: f64,
}

impl MomentArgs {
    fn moment(&self, input: &Input<'_>) -> Result<Moment, Failure> {
        let size = self.size.or(input.scene.preset().size).unwrap_or(crate::preset::USUAL_SIZE);
        let moment = Moment::new(size, self.time);
        moment.check_size()?;
        Ok(moment)
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("expected a width and a height of at least 1, such as 800x600")
}

fn parse_time(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or("expected seconds, such as 1.5")
}

/// For every command that compiles.
#[derive(Args)]
struct DriverArgs {
    /// How long the graphics driver may take over one compile, or one part of a picture
    #[arg(long, value_name = "SECONDS", default_value_t = limits::COMPILE_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl DriverArgs {
    /// The driver has no process until one is needed.
    fn driver(&self) -> Driver {
        let mut driver = Driver::default();
        driver.timeout = Some(Duration::from_secs(self.timeout.into()));
        driver
    }

    /// The driver is loaded while the command reads its files.
    fn start(&self) -> Driver {
        let mut driver = self.driver();
        driver.start();
        driver
    }
}

/// Fails where there is no OpenGL.
fn wait_for(driver: &mut Driver) -> Result<(), Failure> {
    driver.about().map(drop).map_err(|loss| Failure::Call(loss.to_string()))
}

/// A preset named on the command line, or one imported from the files that are.
struct Input<'a> {
    /// The first of `given`.
    path: &'a Path,
    given: &'a [PathBuf],
    document: Document,
    origins: Origins,
    /// Whether all that the files hold has come into the preset.
    is_whole: bool,
    lacks_draw: bool,
    /// The scene at `step`, or the preset's own where that is 0.
    scene: Scene,
    step: usize,
    /// What went wrong with the last picture, which a recording need not repeat for each frame.
    refused: RefCell<Vec<Problem>>,
}

impl<'a> Input<'a> {
    fn open(path: &'a PathBuf) -> Result<Self, Failure> {
        Self::open_together(std::slice::from_ref(path))
    }

    fn open_together(paths: &'a [PathBuf]) -> Result<Self, Failure> {
        let opened = crate::import::files(paths, None, &Progress::default())?;
        opened.remarks.iter().for_each(|remark| say(&remark.to_string()));
        Ok(Self::new(paths, opened))
    }

    fn new(paths: &'a [PathBuf], Opened { document, remarks, origins, lacks_draw }: Opened) -> Self {
        Self {
            path: &paths[0],
            given: paths,
            scene: Scene::new(document.preset()),
            step: 0,
            is_whole: document.preset().unknowns.is_empty()
                && remarks.iter().all(|remark| remark.kind != RemarkKind::LeftOut),
            lacks_draw,
            document,
            origins,
            refused: RefCell::default(),
        }
    }

    fn files_read(&self) -> Vec<PathBuf> {
        [self.given.to_vec(), self.document.files_read()].concat()
    }

    /// Plans the picture and reports its problems. Fails where there can be no true picture.
    fn plan(&self, driver: &mut Driver) -> Result<Plan, Failure> {
        wait_for(driver)?;
        let plan = driver.plan(&self.scene);
        self.report(plan.shader_problems().chain(plan.problems.iter().cloned()));
        let Some(cause) = plan.obstacle() else { return Ok(plan) };
        let message = format!("{} was not drawn, because {cause}", self.path.display());
        Err(match self.scene.preset().knows(Aspect::Linking) || driver.loss().is_some() {
            true => Failure::Preset(message),
            false => Failure::Unchecked(format!("{message}, which may be so only here. {WHAT_TO_TRY}")),
        })
    }

    /// Draws the picture and reports what the driver refused. Fails where there is no picture.
    fn draw(&self, driver: &mut Driver, plan: &Plan, moment: &Moment) -> Result<(), Failure> {
        let problems = driver.draw(&self.scene, plan, moment)?;
        let cause =
            problems.iter().find(|problem| problem.stops_picture()).map(|problem| match problem.kind {
                ProblemKind::EndlessLoop => "a loop passes the limit",
                _ => "the graphics driver did not finish it",
            });
        if self.refused.replace(problems.clone()) != problems
            && driver.loss() != Some(&driver::Loss::Cancelled)
        {
            self.report(problems);
        }
        cause.map_or(Ok(()), |cause| {
            Err(Failure::Preset(format!("{} was not drawn, because {cause}", self.path.display())))
        })
    }

    fn report(&self, problems: impl IntoIterator<Item = Problem>) {
        let locate = self.locator();
        let certain = problems.into_iter().filter(|problem| problem.is_certain(self.scene.preset()));
        for Problem { severity, at, line, message, .. } in certain {
            let (file, place) = locate(&at, line);
            say(&format!("{}:{}: {}: {at}: {message}", file.display(), place.line, Severity::name(severity)));
        }
    }

    /// Says in which of the user's files a field stands, and where.
    fn locator<'s>(&'s self) -> impl Fn(&FieldPath, Option<u32>) -> (PathBuf, Location<'s>) {
        let locate = self.document.locator();
        move |at, line| {
            if let Some(step) = self.step_behind(at) {
                return (self.path.to_owned(), locate(&step, None));
            }
            let place = locate(at, line);
            match (place.shader_file, self.origins.find(self.document.preset(), at, line)) {
                (Some(name), _) => (self.path.with_file_name(name), place),
                (None, Some((file, place))) => (file.into(), place),
                (None, None) => (self.path.to_owned(), place),
            }
        }
    }
}
