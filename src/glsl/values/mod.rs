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

use super::{Origin, Prepared, Sources, Support, instrument, size};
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
    /// It has no line in the shader's own text, so nobody asks about it.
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
    /// Counts lines as the shader's own text does, without what it includes.
    fn renumber(&mut self, own_line: impl Fn(u32) -> Option<u32>) {
        let is_own = |line: &mut u32| own_line(*line).map(|own| *line = own).is_some();
        for site in &mut self.sites {
            let stays = match site {
                Site::Value { line, .. } => is_own(line),
                Site::Stretch { lines } => {
                    lines.retain_mut(is_own);
                    !lines.is_empty()
                }
                Site::Watch | Site::Unseen => true,
            };
            if !stays {
                *site = Site::Unseen;
            }
        }
        self.loops.retain_mut(|own| is_own(&mut own.line));
        self.loops.sort_by_key(|own| own.turn);
    }
}

/// What a copy is made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub stage: Stage,
    pub goal: Goal,
    /// An expression, or nothing.
    pub watch: String,
}

/// On llvmpipe, the copy of a larger shader takes minutes and many gigabytes to compile.
const MOST_WORDS: usize = 60_000;
const TOO_LARGE: &str = "with each call written out, this shader passes the limit of 60,000 words and signs";

const IN_PATCHES: &str = "the tessellation stages cannot be followed line by line";
const UNREADABLE: &str = "this shader is too long or too unusual to follow";

/// The program with one stage rewritten, or why that cannot be done. Reading every input and
/// uniform may pass a limit that the shader itself does not, so `with_globals` can leave them out.
pub fn copy(
    sources: &Sources,
    support: &Support,
    study: &Study,
    with_globals: bool,
) -> Result<(Vec<Prepared>, Outline), &'static str> {
    let place = sources.0.iter().position(|(stage, _)| *stage == study.stage).ok_or(UNREADABLE)?;
    size::check(&sources.0[place].1).ok().filter(|&words| words <= MOST_WORDS).ok_or(TOO_LARGE)?;
    let previous = place.checked_sub(1).map(|previous| &*sources.0[previous].1);
    let (text, mut outline) = walk::rewrite(&sources.0[place].1, previous, study, with_globals)?;
    outline.renumber(|line| match sources.origin(study.stage, line) {
        (None, own) => Some(own),
        (Some(_), _) => None,
    });
    let mut sources = sources.clone();
    sources.0.truncate(place + 1);
    sources.0[place].1 = text.into();
    // Translating comes first, so that it sees none of the recorder's modern words.
    let mut stages = instrument(
        &sources,
        support,
        if study.stage == Stage::Fragment { Origin::Output } else { Origin::Unused },
    )
    .ok_or(UNREADABLE)?;
    stages[place].text =
        recorder::add(&stages[place].text, study, sources.emitter().is_some()).ok_or(IN_PATCHES)?;
    Ok((stages, outline))
}
