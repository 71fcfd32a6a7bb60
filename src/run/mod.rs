//! Runs a program or a page, and makes a preset of one of its frames. Nothing else in Vertexlab starts a user's program.
//!
//! `native` and `page` start it with a recorder inside, whose messages go to the `inbox`. A `Session` waits for the
//! frame. `recording` makes the preset of that, with lines from `sources`, and has `compare` hold it against the
//! program's own picture.

mod browser;
mod compare;
mod inbox;
mod native;
mod page;
mod process;
mod recording;
mod report;
mod session;
mod sources;

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

pub use recording::Recording;
pub use report::{Calls, Report, Row};
pub use session::{Session, Taken};
pub use sources::Place;

use crate::preset::limits::OverLimit;

pub const USUAL_FRAME: u32 = 3;
pub const USUAL_SECONDS: u32 = 20;

/// What to run, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// A program and its arguments, or the path of a page.
    pub words: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// From 1.
    pub frame: u32,
    pub timeout: Duration,
    /// Whether a page opens in a browser that nobody sees.
    pub is_headless: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot run {0}: {1}")]
    Start(String, io::Error),
    #[error("{0} cannot be recorded: {1}")]
    OverLimit(String, OverLimit),
    /// With the reason.
    #[error("{0} made no OpenGL call that was recorded: {1}")]
    NoCalls(String, String),
    #[error("it was cancelled")]
    Cancelled,
}

impl Launch {
    pub fn new(words: Vec<OsString>, folder: PathBuf) -> Self {
        let timeout = Duration::from_secs(USUAL_SECONDS.into());
        Self { words, folder, frame: USUAL_FRAME, timeout, is_headless: false }
    }

    pub fn page(&self) -> Option<PathBuf> {
        let [only] = &self.words[..] else { return None };
        is_page(Path::new(only)).then(|| self.folder.join(only))
    }

    /// `python3 main.py`, with no folders.
    pub fn title(&self) -> String {
        let names =
            self.words.iter().map(|word| Path::new(word).file_name().unwrap_or(word).to_string_lossy());
        names.collect::<Vec<_>>().join(" ")
    }

    /// The files that its words name. A change in one of them is a reason to run it again.
    pub fn files(&self) -> Vec<PathBuf> {
        let paths = self.words.iter().map(|word| self.folder.join(word));
        let paths = paths.flat_map(|path| [path.with_extension(std::env::consts::EXE_EXTENSION), path]);
        paths.filter(|path| path.is_file()).collect()
    }
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["html", "htm"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// 128 random bits, which only the program that was started is told.
fn new_key() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
