//! The process that judges. A submission can crash it or hang it, and costs only its own mark.
//!
//! It reads lines of JSON, first its [`Orders`] and then the number of each submission to judge, and writes
//! a line for each [`Reply`].

use std::{
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, ExitCode},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use image::codecs::png::CompressionType;
use serde::{Deserialize, Serialize};

use super::{Figure, Grade, Mark, Task, one_line};
use crate::{
    cli::{Failure, with_renderer},
    course::{
        Class,
        judge::{Exhibit, Judge, View},
    },
    document::{Document, assets},
    explain::Finding,
    gpu::Renderer,
    scene::Picture,
};

/// It is no command, so that the help, the manual and completions do not offer it.
pub const FLAG: &str = "--grade-worker";

/// More causes than this would not be read.
const MOST_CAUSES: usize = 5;

/// A path need not be UTF-8, which JSON could not hold as a path.
#[derive(Serialize, Deserialize)]
pub struct Orders {
    exercise: OsString,
    edited: Option<OsString>,
    pub submissions: Vec<OsString>,
    allowed: Vec<OsString>,
    with_pictures: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// With how long the exercise's own solution took.
    Ready(Task, Duration),
    Refused(String),
    Judged(Mark),
    /// After each `Judged`. It comes apart so that a mark does not depend on it.
    Explained(Vec<String>),
}

impl Orders {
    pub fn new(grade: &Grade, submissions: &[PathBuf]) -> Self {
        let plain = |paths: &[PathBuf]| paths.iter().map(OsString::from).collect();
        Self {
            exercise: grade.exercise.clone().into(),
            edited: grade.edited.clone().map(OsString::from),
            submissions: plain(submissions),
            allowed: plain(&grade.allow),
            with_pictures: grade.html.is_some(),
        }
    }
}

pub fn is_worker() -> bool {
    env::args_os().nth(1).is_some_and(|argument| argument == FLAG)
}

pub fn serve() -> ExitCode {
    let (sender, lines) = mpsc::channel();
    // Whatever the driver is doing, this process ends with the one that started it.
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        process::exit(0);
    });
    let Some(orders) = lines.recv().ok().and_then(|line| serde_json::from_str(&line).ok()) else {
        return ExitCode::FAILURE;
    };
    if let Err(Failure::Call(why) | Failure::Preset(why) | Failure::Unchecked(why)) =
        with_renderer(|renderer| work(&orders, &lines, renderer))
    {
        send(&Reply::Refused(why));
    }
    ExitCode::SUCCESS
}

fn work(orders: &Orders, lines: &Receiver<String>, lab: &mut Renderer) -> Result<(), Failure> {
    let exercise = Document::open(Path::new(&orders.exercise))?;
    let unusable =
        |why| Failure::Call(format!("{} cannot serve as the exercise: {why}", orders.exercise.display()));
    let class = Class::new(&exercise, &orders.allowed.iter().map(PathBuf::from).collect::<Vec<_>>());
    let files = real_paths(exercise.files_read());
    // A packed copy no longer says which files were handed out, so the class is the saved file's.
    let exercise = orders.edited.as_ref().map_or(Ok(exercise), |copy| Document::open(Path::new(copy)))?;

    let start = Instant::now();
    let mut judge = Judge::new(exercise.preset(), lab).map_err(unusable)?;
    judge.try_solution(exercise.preset(), lab).map_err(unusable)?;
    let (first, goal) = judge.goal_picture(lab).map_err(unusable)?;
    let goal = orders.with_pictures.then(|| figure("The goal", &goal)).flatten();
    send(&Reply::Ready(Task { title: one_line(&exercise.name()), goal, files }, start.elapsed()));

    for path in lines.iter().filter_map(|line| orders.submissions.get(line.parse::<usize>().ok()?)) {
        let mut causes = Vec::new();
        match class.open(Path::new(path)) {
            Ok((work, files)) => {
                let verdict = judge.judge(&work, lab);
                let faults = verdict.faults().map(|fault| one_line(&fault.message)).collect();
                let exhibit = verdict.exhibit.as_ref().filter(|_| orders.with_pictures);
                let pictures =
                    exhibit.map(|exhibit| figures(exhibit, first, verdict.passed())).unwrap_or_default();
                send(&Reply::Judged(Mark {
                    is_judged: !verdict.is_inconclusive,
                    files: real_paths(files),
                    faults,
                    pictures,
                    causes: Vec::new(),
                }));
                if !verdict.passed() {
                    causes.extend(judge.causes(&work, &verdict, lab).iter().take(MOST_CAUSES).map(cause));
                }
            }
            Err(why) => send(&Reply::Judged(Mark::not_graded(one_line(&why)))),
        }
        send(&Reply::Explained(causes));
    }
    Ok(())
}

fn real_paths(files: Vec<PathBuf>) -> Vec<OsString> {
    files.iter().flat_map(fs::canonicalize).map(OsString::from).collect()
}

fn cause(finding: &Finding) -> String {
    let line = finding.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let fix = finding.fix.as_ref().map(|fix| format!(" Fix: {}.", fix.label)).unwrap_or_default();
    one_line(&format!("`{}`{line}: {}{fix}", finding.at, finding.message()))
}

/// The report's heading shows the goal's first view. Any other comes with the submission.
fn figures(exhibit: &Exhibit, first: View, passed: bool) -> Vec<Figure> {
    let figures = [
        figure("Its picture", &exhibit.picture),
        (exhibit.view != first).then(|| figure("The goal in this view", &exhibit.goal)).flatten(),
        (!passed).then(|| figure("The difference", &exhibit.difference())).flatten(),
    ];
    figures.into_iter().flatten().collect()
}

fn figure(caption: &str, picture: &Picture) -> Option<Figure> {
    let png = picture.png(CompressionType::Level(2)).ok()?;
    Some(Figure { caption: caption.to_owned(), png: assets::encode(&png).to_string() })
}

fn send(reply: &Reply) {
    serde_json::to_string(reply).map(|line| writeln!(io::stdout(), "{line}")).ok();
}
