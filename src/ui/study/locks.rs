//! Whether an edit touches what an exercise has locked, whichever pane or command it came from.

use crate::{course::task::differs_at, preset::Preset};

/// The address of the first lock under which the two differ.
pub fn broken_lock<'a>(before: &'a Preset, after: &Preset) -> Option<&'a str> {
    let mut locks = before.exercise.iter().flat_map(|exercise| &exercise.locked);
    locks.find(|address| differs_at(address, before, after) == Ok(true)).map(String::as_str)
}
