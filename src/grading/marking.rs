//! Judging the submissions side by side, each thread with a driver of its own.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use super::{Figure, Grading, GradingError, Mark, RootCause, Task, changes, one_line};
use crate::{
    course::{
        FileAccess,
        judge::{Judge, JudgeError, PicturePair, Scale, Viewpoint},
    },
    document::{Document, Progress, assets},
    driver::{Cancel, Driver, Loss},
    explain::Finding,
    preset::{Preset, limits},
    scene::{Picture, Png},
};

/// Each has a driver of its own in memory.
const MOST_THREADS: usize = 8;

/// Starting one costs as much as judging about this many.
const FEWEST_EACH: usize = 4;

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

/// A submission gets this many times what the solution took, besides: a close call takes four looks at each view.
const SLOWNESS: u32 = 8;

/// For the exercise itself.
const START_TIMEOUT: Duration = Duration::from_secs(300);

const THUMBNAIL_SIDE: u32 = 144;

/// More causes than this would not be read.
const MOST_CAUSES: usize = 5;

/// Hands each mark over as it comes, with the number of its submission. Fails if the exercise cannot be used.
pub fn mark_all(
    grading: &Grading<'_>,
    submissions: &[&Path],
    mut take: impl FnMut(usize, Mark),
) -> Result<Task, GradingError> {
    let Grading { exercise, saved, timeout, with_pictures, keeps_work, progress, .. } = *grading;
    let marking = Marking { exercise, timeout, with_pictures, keeps_work, progress };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let count = submissions.len().div_ceil(FEWEST_EACH).min(cores).clamp(1, MOST_THREADS);
    let start = |_| {
        let mut driver = Driver::default();
        // Mesa's software driver would start a thread for each core in each process.
        driver.environment = if count == cores { &[("LP_NUM_THREADS", "0")] } else { &[] };
        driver.start();
        driver
    };
    let drivers: Vec<Driver> = (0..count).map(start).collect();
    let (access, files) = (&FileAccess::new(saved, grading.allow), real_paths(saved.files_read()));
    let (next, (sender, marks)) = (&AtomicUsize::new(0), mpsc::channel());
    let goals = thread::scope(|scope| {
        let spawn = |(driver, sender): (Driver, mpsc::Sender<_>)| {
            scope.spawn(move || {
                let mut marker = Marker::new(marking, driver)?;
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in
                    numbers.take_while(|&index| index < submissions.len() && !progress.is_cancelled())
                {
                    let mark =
                        catch_unwind(AssertUnwindSafe(|| marker.mark_file(access, submissions[index])));
                    sender.send((index, mark.unwrap_or_else(|_| not_graded(&Loss::Panicked)))).ok();
                }
                Ok((marker.goal, marker.scale.most()))
            })
        };
        let threads: Vec<_> = drivers.into_iter().zip(vec![sender; count]).map(spawn).collect();
        marks.iter().for_each(|(index, mark)| take(index, mark));
        let goals =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        goals.collect::<Result<Vec<_>, GradingError>>()
    })?;
    if progress.is_cancelled() {
        return Err(GradingError::Driver(Loss::Cancelled));
    }
    let (goal, most_points) = goals.into_iter().next().unwrap_or_default();
    Ok(Task { title: one_line(&exercise.name()), goal, most_points, files })
}

/// How to mark. [`Grading`] has the same fields.
#[derive(Clone, Copy)]
pub struct Marking<'a> {
    pub exercise: &'a Document,
    pub timeout: Option<Duration>,
    pub with_pictures: bool,
    pub keeps_work: bool,
    pub progress: &'a Progress,
}

/// Marks one answer after another, with a driver of its own.
pub struct Marker {
    driver: Driver,
    cancel: Cancel,
    judge: Judge,
    scale: Scale,
    keeps_work: bool,
    /// The goal's first view, and its picture if the report has pictures.
    first: Viewpoint,
    goal: Option<Figure>,
    /// For one answer.
    pub timeout: Duration,
}

impl Marker {
    pub fn new(marking: Marking<'_>, mut driver: Driver) -> Result<Self, GradingError> {
        let Marking { exercise, timeout: given, with_pictures, keeps_work, progress } = marking;
        let cancel = Cancel::from(Arc::clone(&progress.cancelled));
        driver.begin(cancel.clone());
        driver.about().map_err(GradingError::Driver)?;
        let start = Instant::now();
        driver.timeout = given.max(Some(Duration::from_secs(limits::COMPILE_SECONDS.into())));
        driver.deadline = Some((start, START_TIMEOUT));
        let made = Judge::new(exercise.preset(), &mut driver).and_then(|mut judge| {
            judge.try_solution(exercise.preset(), &mut driver)?;
            Ok((judge.goal_picture(&mut driver)?, judge))
        });
        let made = driver.loss().map_or(made, |loss| Err(JudgeError::Unusable(loss.to_string())));
        let name = exercise.path().map_or_else(|| exercise.name(), |path| path.display().to_string());
        let unusable = |why| GradingError::Unusable { name, why };
        let ((first, goal), mut judge) = made.map_err(unusable)?;
        let timeout = given.unwrap_or(USUAL_TIMEOUT + start.elapsed() * SLOWNESS);
        // A start may be meant to hang, and then it fails every check that draws.
        driver.deadline = Some((Instant::now(), timeout));
        let scale = judge.scale(&mut driver);
        let goal = with_pictures.then(|| figure("The goal", &goal));
        Ok(Self { driver, cancel, judge, scale, keeps_work, first, goal, timeout })
    }

    fn mark_file(&mut self, access: &FileAccess, path: &Path) -> Mark {
        match access.open(path) {
            Ok((work, files)) => Mark { files: real_paths(files), ..self.mark(work) },
            Err(why) => Mark::not_graded(one_line(&why.to_string())),
        }
    }

    pub fn mark(&mut self, work: Preset) -> Mark {
        // The last answer may have ended the driver, and starting another is not this one's time.
        self.driver.begin(self.cancel.clone());
        self.driver.deadline = Some((Instant::now(), START_TIMEOUT));
        self.driver.about().ok();
        self.begin();
        let verdict = self.judge.judge(&work, &mut self.driver);
        if let Some(loss) = self.driver.loss() {
            return not_graded(loss);
        }
        // The mark does not depend on its explanation, so that has time of its own.
        self.begin();
        let causes = (!verdict.passed()).then(|| self.judge.causes(&work, &verdict, &mut self.driver));
        let causes = causes.filter(|_| self.driver.loss().is_none()).unwrap_or_default();
        let pictures = verdict.pictures.as_ref().filter(|_| self.goal.is_some());
        Mark {
            is_judged: !verdict.is_inconclusive,
            points: self.scale.points(&verdict),
            changes: self.judge.start().map(|start| changes::described(start, &self.judge.as_judged(&work))),
            fingerprint: Some(self.judge.fingerprint(&work)),
            thumbnail: verdict
                .pictures
                .as_ref()
                .filter(|_| self.keeps_work)
                .map(|pictures| thumbnail(&pictures.picture, THUMBNAIL_SIDE)),
            files: Vec::new(),
            root_cause: causes.first().map(|first| RootCause {
                rule: first.rule,
                at: first.at.clone(),
                title: one_line(&first.title),
            }),
            faults: verdict.faults().map(|fault| one_line(&fault.message)).collect(),
            causes: causes.iter().take(MOST_CAUSES).map(cause).collect(),
            pictures: pictures
                .map(|pictures| figures(pictures, self.first, verdict.passed()))
                .unwrap_or_default(),
            work: self.keeps_work.then_some(work),
        }
    }

    /// Whether the last mark, or its explanation, was given up.
    pub fn has_timed_out(&self) -> bool {
        matches!(self.driver.loss(), Some(Loss::TimedOut(_)))
    }

    fn begin(&mut self) {
        self.driver.begin(self.cancel.clone());
        (self.driver.timeout, self.driver.deadline) = (None, Some((Instant::now(), self.timeout)));
    }
}

fn not_graded(loss: &Loss) -> Mark {
    Mark::not_graded(match loss {
        Loss::TimedOut(limit) => {
            format!("It takes longer than the limit of {} s, which `--timeout` sets.", limit.as_secs())
        }
        _ => loss.sentence("drawing it"),
    })
}

fn real_paths(files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.iter().flat_map(fs::canonicalize).collect()
}

fn cause(finding: &Finding) -> String {
    let line = finding.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let fix = finding.fix.as_ref().map(|fix| format!(" Fix: {}.", fix.label)).unwrap_or_default();
    one_line(&format!("`{}`{line}: {}{fix}", finding.at, finding.message()))
}

/// The report's heading shows the goal's first view. Any other comes with the submission.
fn figures(pictures: &PicturePair, first: Viewpoint, passed: bool) -> Vec<Figure> {
    let figures = [
        Some(figure("Its picture", &pictures.picture)),
        (pictures.view != first).then(|| figure("The goal in this view", &pictures.goal)),
        (!passed).then(|| figure("The difference", &pictures.difference())),
    ];
    figures.into_iter().flatten().collect()
}

fn figure(caption: &str, picture: &Picture) -> Figure {
    Figure { caption: caption.to_owned(), png: assets::encode(&picture.png(Png::Level(2))).to_string() }
}

pub fn thumbnail(picture: &Picture, longer_side: u32) -> Picture {
    let [width, height] = picture.size;
    let size = picture.size.map(|side| (side * longer_side / width.max(height).max(1)).max(1));
    let whole = image::RgbaImage::from_raw(width, height, picture.rgba.clone()).unwrap_or_default();
    Picture { size, rgba: image::imageops::thumbnail(&whole, size[0], size[1]).into_raw() }
}
