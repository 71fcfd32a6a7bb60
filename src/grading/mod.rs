//! Marking a whole class's answers, for `vertexlab grade` and for the window.

mod html;
mod marking;
mod submissions;
pub mod table;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub use submissions::Submissions;

use crate::{
    counts::grouped,
    course::{judge::JudgeError, natural_order},
    document::{Document, Progress},
    driver::Loss,
};

pub struct Grading<'a> {
    /// The exercise, which decides the checks.
    pub exercise: &'a Document,
    /// The exercise as it was handed out, which decides what files an answer may use.
    pub saved: &'a Document,
    pub submissions: &'a Submissions,
    /// The rows' names leave this out.
    pub folder: &'a Path,
    /// Folders that every answer may use.
    pub allow: &'a [PathBuf],
    /// For one answer.
    pub timeout: Option<Duration>,
    pub with_pictures: bool,
    pub progress: &'a Progress,
}

#[derive(Debug, thiserror::Error)]
pub enum GradingError {
    #[error("there is no submission to grade: no file was found")]
    NoSubmission,
    #[error("{0}")]
    Driver(Loss),
    #[error("{name} cannot serve as the exercise: {why}")]
    Unusable { name: String, why: JudgeError },
}

pub struct Marks {
    task: Task,
    pub rows: Vec<(String, Mark)>,
    /// The real paths of the files that the exercise and the answers read.
    pub files_read: Vec<PathBuf>,
}

/// What became of one submission.
#[derive(Default)]
pub struct Mark {
    /// Whether the work was compared with the goal. If not, the one fault says why.
    pub is_judged: bool,
    /// The real paths of the files that the work reads.
    files: Vec<PathBuf>,
    pub faults: Vec<String>,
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

    pub fn passed(&self) -> bool {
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

impl Grading<'_> {
    /// `take` gets each row as soon as those before it are there.
    pub fn run(&self, mut take: impl FnMut(&str, &Mark)) -> Result<Marks, GradingError> {
        let Submissions { given, presets, others, .. } = self.submissions;
        if presets.is_empty() && others.is_empty() {
            return Err(GradingError::NoSubmission);
        }
        let (mut rows, mut early) = (Vec::<(&PathBuf, Mark)>::new(), BTreeMap::new());
        let task = marking::mark_all(self, |index, mark| {
            early.insert(index, mark);
            while let Some(mark) = early.remove(&rows.len()) {
                take(&self.name_of(&presets[rows.len()]), &mark);
                rows.push((&presets[rows.len()], mark));
            }
        })?;
        let files_read = rows.iter().flat_map(|(_, mark)| &mark.files).chain(&task.files);
        let files_read: Vec<PathBuf> = files_read.cloned().collect();
        let allowed: Vec<PathBuf> = self.allow.iter().flat_map(fs::canonicalize).collect();
        let is_used =
            |real: PathBuf| files_read.iter().any(|file| file.starts_with(&real)) || allowed.contains(&real);
        for path in others.iter().filter(|path| !fs::canonicalize(path).is_ok_and(is_used)) {
            let mark = Mark::not_graded(submissions::why_no_preset(path));
            take(&self.name_of(path), &mark);
            rows.push((path, mark));
        }
        rows.sort_by_cached_key(|(path, _)| {
            let argument = given.iter().position(|given| path.starts_with(given));
            (argument, path.iter().map(|name| natural_order(&name.to_string_lossy())).collect::<Vec<_>>())
        });
        let rows = rows.into_iter().map(|(path, mark)| (self.name_of(path), mark)).collect();
        Ok(Marks { task, rows, files_read })
    }

    pub fn name_of(&self, path: &Path) -> String {
        one_line(&path.strip_prefix(self.folder).unwrap_or(path).display().to_string())
    }
}

impl Marks {
    /// One page, with each picture and its explanation.
    pub fn html(&self) -> String {
        html::report(&self.task, &self.rows)
    }
}

pub fn summary(rows: &[(String, Mark)]) -> String {
    let passed = rows.iter().filter(|(_, mark)| mark.passed()).count();
    let rest = match rows.iter().filter(|(_, mark)| !mark.is_judged).count() {
        0 => String::new(),
        count => format!(" {} could not be graded.", grouped(count)),
    };
    format!("{} of {} passed.{rest}", grouped(passed), grouped(rows.len()))
}

/// A submission chooses its own name and much of its messages. They get one line, of a length that can be read.
fn one_line(text: &str) -> String {
    const MOST_CHARACTERS: usize = 1000;
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let line: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    line + characters.next().map_or("", |_| "…")
}
