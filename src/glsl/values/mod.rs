//! A copy of one stage that can be asked what happened at any *site*: a place where a variable is
//! set, or where a stretch of statements begins.
//!
//! Each run of the copy answers one question, which uniforms put. So one compile serves every
//! vertex, pixel and turn, and a long loop needs no more room than a short one.

mod recorder;
mod targets;
mod walk;
mod watch;

use serde::{Deserialize, Serialize};

pub use recorder::{ANSWER, Answer, Goal, PART, QUESTION};

use super::{Origin, Prepared, Sources, Support, include::SourceMap, instrument, size};
use crate::preset::Stage;

/// The site of the watched expression.
pub const WATCH: usize = 0;

#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Watch,
    /// A number, vector or matrix: a variable, or one member or element of it.
    Value {
        name: String,
        line: u32,
    },
    /// Statements that run together or not at all.
    Stretch {
        lines: Vec<u32>,
    },
    /// It has no line in the file that is wanted, so nobody asks about it.
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub line: u32,
    /// The sites that begin each turn and that follow the loop. Those between are inside it.
    pub turn: usize,
    pub exit: usize,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub sites: Vec<Site>,
    pub loops: Vec<Loop>,
}

impl Outline {
    /// Counts lines as one file does, and forgets those of the others.
    fn renumber(&mut self, line_in_file: impl Fn(u32) -> Option<u32>) {
        let is_in_file = |line: &mut u32| line_in_file(*line).map(|new| *line = new).is_some();
        for site in &mut self.sites {
            let stays = match site {
                Site::Value { line, .. } => is_in_file(line),
                Site::Stretch { lines } => {
                    lines.retain_mut(is_in_file);
                    !lines.is_empty()
                }
                Site::Watch | Site::Unseen => true,
            };
            if !stays {
                *site = Site::Unseen;
            }
        }
        self.loops.retain_mut(|each| is_in_file(&mut each.line));
        self.loops.sort_by_key(|each| each.turn);
    }
}

/// What a copy is made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instrumentation {
    pub stage: Stage,
    pub goal: Goal,
    /// An expression, or nothing.
    pub watch: String,
    /// The included file whose lines are wanted, or `None` for the shader's own.
    pub file: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ValuesError {
    #[error("with each call written out, this shader passes the limit of 60,000 words and signs")]
    TooLarge,
    #[error("this shader is too long or too unusual to follow")]
    Unreadable,
    #[error("its copy does not compile; an `#if` may be why")]
    CopyFailed,
    #[error("the shader does not run here")]
    NotRun,
    #[error("this picture is too slow to draw again as colour")]
    TooSlow,
    #[error("this is not one whole expression")]
    NotAnExpression,
    #[error("a watched expression must not change anything")]
    HasEffect,
    #[error("only numbers, vectors and matrices can be watched")]
    NotNumeric,
    /// In its own words.
    #[error("{0}")]
    Driver(String),
}

impl ValuesError {
    pub fn driver(error: impl ToString) -> Self {
        Self::Driver(error.to_string())
    }
}

/// On llvmpipe, the copy of a larger shader takes minutes and many gigabytes to compile.
const MOST_WORDS: usize = 60_000;

/// The program with one stage rewritten, or why that cannot be done. Reading every input and
/// uniform may pass a limit that the shader itself does not, so `with_globals` can leave them out.
pub fn copy(
    sources: &Sources,
    support: &Support,
    instrumentation: &Instrumentation,
    with_globals: bool,
) -> Result<(Vec<Prepared>, Outline), ValuesError> {
    let stage = instrumentation.stage;
    let place = sources.stages.iter().position(|(other, _)| *other == stage).ok_or(ValuesError::NotRun)?;
    let (source, previous) =
        (&*sources.stages[place].1, sources.stages[..place].last().map(|(_, text)| &**text));
    size::check(source).ok().filter(|&words| words <= MOST_WORDS).ok_or(ValuesError::TooLarge)?;
    let (text, mut outline) = walk::rewrite(source, previous, instrumentation, with_globals)?;
    let (map, wanted) = (SourceMap::new(source), instrumentation.file.as_deref());
    outline.renumber(|line| {
        Some(map.origin_of_line(line)).filter(|(file, _)| *file == wanted).map(|(_, line)| line)
    });
    let mut copied = Sources::from_iter([&sources.stages[..place], &[(stage, text.into())]].concat());
    copied.stages.extend(
        (stage == Stage::TessControl).then(|| (Stage::TessEvaluation, recorder::pass_answer().into())),
    );
    // Translating comes first, so that it sees none of the recorder's modern words.
    let origin = if stage == Stage::Fragment { Origin::Output } else { Origin::Unused };
    let mut stages = instrument(&copied, support, origin).ok_or(ValuesError::Unreadable)?;
    stages[place].text =
        recorder::add(&stages[place].text, instrumentation, sources).ok_or(ValuesError::Unreadable)?;
    Ok((stages, outline))
}
