//! All that students may see, in groups of entries that are each replaced at once.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use tokio::sync::watch;

use crate::class::{lock, sync::Entries};

pub type Groups = BTreeMap<String, Entries>;

pub struct Board {
    groups: Mutex<Groups>,
    /// The groups together. Several may hold the same file.
    all: watch::Sender<Arc<Entries>>,
}

impl Board {
    pub fn new(groups: Groups) -> Self {
        Self { all: watch::Sender::new(merged(&groups)), groups: Mutex::new(groups) }
    }

    pub fn replace(&self, group: &str, entries: Entries) {
        self.change(|groups| _ = groups.insert(group.to_owned(), entries));
    }

    pub fn change(&self, change: impl FnOnce(&mut Groups)) {
        let mut groups = lock(&self.groups);
        change(&mut groups);
        let new = merged(&groups);
        self.all.send_if_modified(|all| std::mem::replace(all, new) != *all);
    }

    /// Has every reader look again, since what one of them wants has changed.
    pub fn wake(&self) {
        self.all.send_modify(|_| {});
    }

    pub fn group(&self, name: &str) -> Entries {
        lock(&self.groups).get(name).cloned().unwrap_or_default()
    }

    pub fn groups(&self) -> Groups {
        lock(&self.groups).clone()
    }

    pub fn entries(&self) -> Arc<Entries> {
        Arc::clone(&self.all.borrow())
    }

    pub fn subscribe(&self) -> watch::Receiver<Arc<Entries>> {
        self.all.subscribe()
    }
}

pub fn merged(groups: &Groups) -> Arc<Entries> {
    Arc::new(groups.values().flatten().map(|(name, text)| (name.clone(), text.clone())).collect())
}
