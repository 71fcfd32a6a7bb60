//! Keeping a copy of named texts on the other side of a connection, by sending only what has changed.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::{bundle, limits};
use crate::preset::Text;

pub type Entries = BTreeMap<String, Text>;

/// One message. A large change takes several, so that no message holds much memory or takes long.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    pub changes: Vec<Change>,
    /// Whether the entries now belong together.
    pub is_whole: bool,
    /// The sender's clock, in seconds since 1970.
    pub now: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    pub name: String,
    /// The bytes of UTF-8 that `text` replaces. An entry that is not there yet is empty.
    pub bytes: Range<usize>,
    /// `None` removes the entry.
    pub text: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SyncError {
    #[error("a message cannot be read")]
    Malformed,
    #[error("more was sent than the limit allows")]
    TooLarge,
}

/// A change that is yet to be sent: `replaced` gives way to the part `new` of the text.
struct Pending {
    name: String,
    replaced: Range<usize>,
    new: Option<(Text, Range<usize>)>,
}

#[derive(Default)]
pub struct Sender {
    known: Entries,
    /// The files that the other side has kept from an earlier connection.
    kept: BTreeSet<String>,
}

impl Sender {
    pub fn new(kept: impl IntoIterator<Item = String>) -> Self {
        Self { known: Entries::new(), kept: kept.into_iter().filter(|name| bundle::is_file(name)).collect() }
    }

    pub fn is_up_to_date(&self, entries: &Entries) -> bool {
        self.kept.is_empty() && self.known == *entries
    }

    /// The updates that lead to `entries`; at least one. All must be sent.
    pub fn updates(&mut self, entries: Entries) -> impl Iterator<Item = Update> + use<> {
        for name in std::mem::take(&mut self.kept) {
            self.known.insert(name.clone(), entries.get(&name).cloned().unwrap_or_default());
        }
        let gone = self.known.keys().filter(|name| !entries.contains_key(*name));
        let gone = gone.map(|name| Pending { name: name.clone(), replaced: 0..0, new: None });
        let changed = entries.iter().filter(|(name, text)| self.known.get(*name) != Some(text));
        let changed = changed.map(|(name, text)| {
            let (replaced, new) = difference(self.known.get(name).map_or("", |old| old), text);
            Pending { name: name.clone(), replaced, new: Some((text.clone(), new)) }
        });
        let mut pending: VecDeque<Pending> = gone.chain(changed).collect();
        // What shrinks goes first, so that the other side never holds more than before or after.
        pending
            .make_contiguous()
            .sort_by_key(|it| it.new.as_ref().is_some_and(|new| new.1.len() > it.replaced.len()));
        self.known = entries;
        let mut is_done = false;
        std::iter::from_fn(move || {
            let update = (!is_done).then(|| next_update(&mut pending))?;
            is_done = update.is_whole;
            Some(update)
        })
    }
}

/// The one stretch in which two texts differ, in the old one and in the new.
fn difference(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let start = new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let same_end =
        old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
    let end = new.ceil_char_boundary(new.len() - same_end);
    (start..old.len() - (new.len() - end), start..end)
}

fn next_update(pending: &mut VecDeque<Pending>) -> Update {
    let (mut changes, mut room) = (Vec::new(), limits::UPDATE_BYTES);
    while changes.len() < limits::UPDATE_CHANGES
        && let Some(Pending { name, replaced, new }) = pending.pop_front()
    {
        let Some((text, part)) = new else {
            changes.push(Change { name, bytes: replaced, text: None });
            continue;
        };
        let end = text.floor_char_boundary(part.end.min(part.start + room));
        room -= end - part.start;
        changes.push(Change {
            name: name.clone(),
            bytes: replaced,
            text: Some(text[part.start..end].to_owned()),
        });
        if end < part.end {
            pending.push_front(Pending { name, replaced: end..end, new: Some((text, end..part.end)) });
            break;
        }
    }
    Update { changes, is_whole: pending.is_empty(), now: super::protocol::now() }
}

/// It trusts no message.
pub struct Receiver {
    entries: Entries,
    most_bytes: usize,
    most_entries: usize,
}

impl Receiver {
    pub fn new(kept: Entries, most_bytes: usize, most_entries: usize) -> Self {
        Self { entries: kept, most_bytes, most_entries }
    }

    /// Gives the entries and the sender's clock, if the message completes them. After an error, start afresh.
    pub fn take(&mut self, message: &str) -> Result<Option<(&Entries, f64)>, SyncError> {
        let Update { changes, is_whole, now } =
            serde_json::from_str(message).map_err(|_| SyncError::Malformed)?;
        if changes.len() > limits::UPDATE_CHANGES {
            return Err(SyncError::TooLarge);
        }
        for Change { name, bytes, text } in changes {
            let Some(text) = text else {
                self.entries.remove(&name);
                continue;
            };
            let entry = self.entries.entry(name).or_default();
            entry.get(bytes.clone()).ok_or(SyncError::Malformed)?;
            entry.make_mut().replace_range(bytes, &text);
        }
        if self.entries.len() > self.most_entries || bytes(&self.entries) > self.most_bytes {
            return Err(SyncError::TooLarge);
        }
        Ok(is_whole.then_some((&self.entries, now)))
    }
}

pub fn bytes(entries: &Entries) -> usize {
    entries.iter().map(|(name, text)| name.len() + text.len()).sum()
}
