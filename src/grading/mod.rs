//! Marking a whole class's answers, for `vertexlab grade` and for the window.

mod archive;
mod changes;
pub mod gradebook;
mod html;
mod marking;
mod students;
mod submissions;
pub mod table;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub(crate) use html::escaped;
pub(crate) use marking::{Marker, Marking, thumbnail};
pub use students::Student;
pub use submissions::Submissions;
use submissions::is_archive;

use crate::{
    counts::grouped,
    course::judge::JudgeError,
    document::{Document, Progress},
    driver::Loss,
    explain::Rule,
    preset::{FieldPath, Preset, free_name},
    scene::Picture,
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
    /// Whether each mark keeps the work itself and a thumbnail, for a window.
    pub keeps_work: bool,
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
    pub rows: Vec<Row>,
    /// The real paths of the files that the exercise and the answers read.
    pub files_read: Vec<PathBuf>,
}

/// One student's work.
pub struct Row {
    pub file: String,
    pub student: Student,
    pub mark: Mark,
    /// How many presets the student handed in. The best one counts.
    pub presets: usize,
    /// The others whose work is the same but for comments and spacing, in words.
    pub same_as: String,
}

/// What became of one submission.
#[derive(Default)]
pub struct Mark {
    /// Whether the work was compared with the goal. If not, the one fault says why.
    pub is_judged: bool,
    /// The real paths of the files that the work reads.
    files: Vec<PathBuf>,
    pub points: f64,
    pub faults: Vec<String>,
    causes: Vec<String>,
    pub root_cause: Option<RootCause>,
    /// What differs from the exercise's start. `None` where that is not known.
    pub changes: Option<Vec<String>>,
    /// Equal for work that is the same.
    fingerprint: Option<String>,
    pictures: Vec<Figure>,
    pub thumbnail: Option<Picture>,
    pub work: Option<Preset>,
}

/// The first mistake that the explainer has found.
#[derive(Clone, Debug)]
pub struct RootCause {
    pub rule: &'static Rule,
    pub at: FieldPath,
    /// Code stands in backticks.
    pub title: String,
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
    most_points: u32,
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

    pub fn result(&self) -> &'static str {
        match (self.is_judged, self.passed()) {
            (false, _) => "not graded",
            (true, true) => "pass",
            (true, false) => "fail",
        }
    }
}

impl Row {
    /// Empty for work that was not graded, which is for the teacher to mark.
    pub fn points(&self) -> String {
        if self.mark.is_judged { self.mark.points.to_string() } else { String::new() }
    }

    /// What the teacher should know besides the verdict.
    pub fn remarks(&self) -> Vec<String> {
        let several = (self.presets > 1 && self.mark.is_judged)
            .then(|| format!("This is the best of {} presets.", self.presets));
        let same =
            (!self.same_as.is_empty()).then(|| format!("It is the same as the work of {}.", self.same_as));
        several.into_iter().chain(same).collect()
    }
}

impl Grading<'_> {
    /// `take` gets each row of a preset as soon as those before it are there, and the others at the end.
    pub fn run(&self, mut take: impl FnMut(&Row)) -> Result<Marks, GradingError> {
        let entries = &self.submissions.entries;
        if entries.is_empty() {
            return Err(GradingError::NoSubmission);
        }
        let mut waiting: Vec<Vec<usize>> = Vec::new();
        let mut place_of = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let key = if entry.student.id.is_empty() { Err(index) } else { Ok(&entry.student) };
            let place = *place_of.entry(key).or_insert(waiting.len());
            waiting.resize_with(waiting.len().max(place + 1), Vec::new);
            waiting[place].push(index);
        }
        let is_preset = |index: &usize| entries[*index].why_no_preset.is_none();
        let (with_presets, without): (Vec<_>, Vec<_>) =
            waiting.into_iter().partition(|own| own.iter().any(is_preset));
        // An archive that could not be unpacked may hold the real answer.
        let unread = |own: &Vec<usize>| {
            own.iter().copied().find(|index| !is_preset(index) && is_archive(&entries[*index].path))
        };
        let unread: Vec<Option<usize>> = with_presets.iter().map(unread).collect();
        let groups: Vec<Vec<usize>> =
            with_presets.into_iter().map(|own| own.into_iter().filter(is_preset).collect()).collect();
        let refused = |index: usize| {
            (index, Mark::not_graded(one_line(entries[index].why_no_preset.as_deref().unwrap_or_default())))
        };
        let paths: Vec<&Path> = groups.iter().flatten().map(|&index| &*entries[index].path).collect();

        let (mut rows, mut early, mut files_read) = (Vec::new(), HashMap::new(), Vec::new());
        let mut first = 0;
        let task = marking::mark_all(self, &paths, |nth, mut mark| {
            files_read.append(&mut mark.files);
            early.insert(nth, mark);
            while let Some(own) = groups.get(rows.len())
                && (first..first + own.len()).all(|nth| early.contains_key(&nth))
            {
                let marks =
                    own.iter().zip(first..).filter_map(|(&index, nth)| Some((index, early.remove(&nth)?)));
                let marks = marks.chain(unread[rows.len()].map(refused));
                // What could not be judged may be right, so it comes before what is known to be wrong.
                let is_better = |a: &Mark, b: &Mark| {
                    (a.passed(), !a.is_judged, a.points) > (b.passed(), !b.is_judged, b.points)
                };
                let best =
                    marks.reduce(|best, other| if is_better(&other.1, &best.1) { other } else { best });
                let Some((index, mark)) = best else { return };
                take(&rows.push_mut((index, self.row(index, mark, own.len()))).1);
                first += own.len();
            }
        })?;
        files_read.extend(task.files.clone());
        let allowed: Vec<PathBuf> = self.allow.iter().flat_map(fs::canonicalize).collect();
        let is_used =
            |real: PathBuf| files_read.iter().any(|file| file.starts_with(&real)) || allowed.contains(&real);
        for index in without.into_iter().map(|own| own[0]) {
            if !fs::canonicalize(&entries[index].path).is_ok_and(is_used) {
                let (_, mark) = refused(index);
                take(&rows.push_mut((index, self.row(index, mark, 0))).1);
            }
        }
        rows.sort_by_key(|(index, _)| *index);
        let mut rows: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
        note_same_work(&mut rows);
        Ok(Marks { task, rows, files_read })
    }

    fn row(&self, entry: usize, mark: Mark, presets: usize) -> Row {
        let entry = &self.submissions.entries[entry];
        let student =
            Student { name: one_line(&entry.student.name), id: one_line(&entry.student.id), ..entry.student };
        let file = self.shortened(&self.submissions.name_of(&entry.path));
        Row { file, student, mark, presets, same_as: String::new() }
    }

    /// One of [`Submissions::names`], as a row has it.
    pub fn shortened(&self, name: &Path) -> String {
        let inside = name.strip_prefix(self.folder).ok().filter(|inside| *inside != Path::new(""));
        one_line(&inside.unwrap_or(name).display().to_string())
    }
}

/// Work that is still the start is left out, since that says nothing of who has seen whose.
fn note_same_work(rows: &mut [Row]) {
    const NAMED: usize = 3;
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, Row { mark, .. }) in rows.iter().enumerate() {
        if let Some(fingerprint) =
            mark.fingerprint.clone().filter(|_| mark.changes.as_ref().is_none_or(|it| !it.is_empty()))
        {
            groups.entry(fingerprint).or_default().push(index);
        }
    }
    for group in groups.into_values() {
        for &own in &group {
            let others = group.iter().filter(|&&other| other != own).take(NAMED);
            let names = others.map(|&other| &*rows[other].student.name).collect::<Vec<_>>().join(", ");
            let more =
                group.len().checked_sub(NAMED + 2).map(|more| format!(" and {} more", grouped(more + 1)));
            rows[own].same_as = names + &more.unwrap_or_default();
        }
    }
}

impl Marks {
    /// One page, with each picture and its explanation.
    pub fn html(&self) -> String {
        html::report(&self.task, &self.rows)
    }

    /// A page for each student, which says nothing of the others, with a name for its file.
    pub fn feedback(&self) -> Vec<(PathBuf, String)> {
        let mut taken = std::collections::HashSet::new();
        let page = |row: &Row| {
            let words = format!("{} {}", row.student.name, row.student.id);
            let words: Vec<&str> =
                words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let stem: String = format!("feedback-{}", words.join("-")).chars().take(60).collect();
            let stem = free_name(&stem, |name| taken.contains(&name.to_lowercase()));
            taken.insert(stem.to_lowercase());
            (PathBuf::from(stem + ".html"), html::feedback(&self.task, row))
        };
        self.rows.iter().map(page).collect()
    }

    pub fn most_points(&self) -> u32 {
        self.task.most_points
    }
}

pub fn summary(rows: &[Row]) -> String {
    let passed = rows.iter().filter(|row| row.mark.passed()).count();
    let rest = match rows.iter().filter(|row| !row.mark.is_judged).count() {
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
