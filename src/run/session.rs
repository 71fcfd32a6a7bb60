//! A program that is running, and the wait for its frame.

use std::{
    process::ExitStatus,
    sync::Arc,
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::{Launch, RunError, inbox::Inbox, native, page, process::Process};
use crate::{
    calls::{Frame, Status},
    document::Progress,
};

const POLL: Duration = Duration::from_millis(1);
/// What a program sent just before it ended may still be on its way.
const LAST_WORDS: Duration = Duration::from_millis(60);

/// Dropping it ends the program, with all that it has started.
pub struct Session {
    pub launch: Launch,
    started: SystemTime,
    inbox: Arc<Inbox>,
    /// A page in the user's own browser has none.
    process: Option<Process>,
    source: Source,
}

enum Source {
    Native(#[expect(dead_code, reason = "it listens until it is dropped")] native::Listener),
    Page(page::Server),
}

/// A frame, and how the wait for it ended.
pub struct Taken {
    pub(super) launch: Launch,
    /// When the program was started.
    pub started: SystemTime,
    pub(super) frame: Frame,
    pub(super) ending: Ending,
    /// The end of what the program has printed.
    pub(super) output: String,
    pub(super) site: Option<page::Site>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Running,
    Exited(ExitStatus),
    TimedOut,
}

impl Session {
    pub fn start(launch: Launch) -> Result<Self, RunError> {
        let (inbox, started) = (Arc::new(Inbox::new(launch.frame)), SystemTime::now());
        let outcome = match launch.page() {
            Some(file) => page::start(&file, launch.is_headless, &inbox)
                .map(|(it, process)| (Source::Page(it), process)),
            None => native::start(&launch, &inbox).map(|(it, process)| (Source::Native(it), Some(process))),
        };
        let (source, process) = outcome.map_err(|error| RunError::Start(launch.title(), error))?;
        Ok(Self { launch, started, inbox, process, source })
    }

    pub fn has_ended(&mut self) -> bool {
        self.process
            .as_mut()
            .is_some_and(|process| process.exit_status().is_some() && !process.has_descendants())
    }

    /// Has the next `take` wait for a new frame.
    pub fn want_another(&self) {
        for link in self.inbox.links().iter_mut() {
            link.tracker.want_another();
            link.wants_another = true;
        }
    }

    pub fn take(&mut self, progress: &Progress) -> Result<Taken, RunError> {
        let ending = self.wait(progress)?;
        let output = self.process.as_ref().map(Process::last_output).unwrap_or_default();
        let mut links = self.inbox.links();
        let furthest = links.iter_mut().max_by_key(|link| link.tracker.status());
        let frame = furthest.map(|link| link.tracker.frame()).unwrap_or_default();
        let site = if let Source::Page(server) = &self.source { Some(server.site.clone()) } else { None };
        Ok(Taken { launch: self.launch.clone(), started: self.started, frame, ending, output, site })
    }

    fn wait(&mut self, progress: &Progress) -> Result<Ending, RunError> {
        let start = Instant::now();
        let (mut activity, mut last_heard, mut has_ended) = (0, start, false);
        loop {
            progress.report("Waiting for a frame", None).map_err(|_| RunError::Cancelled)?;
            let mut links = self.inbox.links();
            if let Some(failure) = links.iter_mut().find_map(|link| link.failure.take()) {
                return Err(RunError::OverLimit(self.launch.title(), failure));
            }
            let status = links.iter().map(|link| link.tracker.status()).max().unwrap_or(Status::Starting);
            let (heard, is_open) = links.iter().fold((0, false), |(sum, is_open), link| {
                (sum + link.tracker.activity(), is_open || link.is_open)
            });
            drop(links);
            let exit = self.process.as_mut().and_then(Process::exit_status);
            if (heard, exit.is_some()) != (activity, has_ended) {
                (activity, last_heard, has_ended) = (heard, Instant::now(), exit.is_some());
            }
            // A program that draws only when something changes is at rest once it has been silent for so long.
            let rest = Duration::from_secs(match status {
                Status::Done => return Ok(Ending::Running),
                Status::BetweenFrames => 1,
                Status::Provisional => 3,
                Status::Drawing => 5,
                Status::Starting => u64::MAX,
            });
            let is_page = matches!(self.source, Source::Page(_));
            let is_silent = (!is_open || is_page) && last_heard.elapsed() > LAST_WORDS;
            // A launcher may end, and leave the drawing to what it has started.
            let is_over = || is_silent && !self.process.as_ref().is_some_and(Process::has_descendants);
            match exit {
                Some(exit) if is_over() => return Ok(Ending::Exited(exit)),
                _ if last_heard.elapsed() > rest && !is_page => {
                    return Ok(exit.map_or(Ending::Running, Ending::Exited));
                }
                _ if start.elapsed() > self.launch.timeout => {
                    return Ok(exit.map_or(Ending::TimedOut, Ending::Exited));
                }
                _ => thread::sleep(if exit.is_some() { 20 * POLL } else { POLL }),
            }
        }
    }
}
