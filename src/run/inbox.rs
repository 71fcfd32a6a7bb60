//! Where the recorders' messages go. A program may be several processes, and a page may be loaded again, so there is a
//! link for each.

use std::{
    io::Read,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::{
    calls::{Message, Tracker},
    preset::limits::OverLimit,
};

const MOST_LINKS: usize = 64;

pub struct Link {
    pub tracker: Tracker,
    pub is_open: bool,
    /// Whether its recorder has yet to be told that another frame is wanted.
    pub wants_another: bool,
    pub failure: Option<OverLimit>,
}

pub struct Inbox {
    pub wanted: u32,
    links: Mutex<Vec<Link>>,
}

impl Inbox {
    pub fn new(wanted: u32) -> Self {
        Self { wanted, links: Mutex::default() }
    }

    pub fn links(&self) -> MutexGuard<'_, Vec<Link>> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the new link's number.
    pub fn open(&self) -> Option<usize> {
        let mut links = self.links();
        (links.len() < MOST_LINKS).then(|| {
            links.push(Link {
                tracker: Tracker::new(self.wanted),
                is_open: true,
                wants_another: false,
                failure: None,
            });
            links.len() - 1
        })
    }

    /// Reads messages to their end, or to the first that cannot be taken. `ask` has the recorder take another frame.
    pub fn receive(&self, link: usize, mut from: impl Read, mut ask: impl FnMut()) {
        let mut bytes = Vec::new();
        while let Some(message) = Message::read(&mut from, &mut bytes).transpose() {
            let mut links = self.links();
            let Some(link) = links.get_mut(link).filter(|link| link.failure.is_none()) else { return };
            let message = message
                .map_err(|error| OverLimit(format!("what its recorder sent cannot be read ({error})")));
            link.failure = message.and_then(|message| link.tracker.take(message, bytes.len())).err();
            if std::mem::take(&mut link.wants_another) {
                ask();
            }
        }
    }
}
