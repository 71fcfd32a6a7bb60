//! What a student changed from the start, in words.

use super::one_line;
use crate::{
    counts::counted,
    preset::{Change, Preset},
};

const MOST_CHANGES: usize = 12;
const MOST_CHARACTERS: usize = 160;

/// Code stands in backticks.
pub fn described(start: &Preset, work: &Preset) -> Vec<String> {
    let changes = start.changes_to(work);
    let describe = |change: &Change| {
        let what = match change {
            Change::Set(at, new) => match start.value_at(at) {
                Ok(old) => format!("{} → {}", code(&old), code(&new.0)),
                Err(_) => format!("set to {}", code(&new.0)),
            },
            Change::Add(_, new) | Change::Insert(_, new) => format!("added {}", code(&new.0)),
            Change::Remove(_) => "removed".to_owned(),
            Change::Replace(_, old, new) => format!("{} → {}", code(old), code(new)),
        };
        one_line(&format!("{}: {what}", code(change.address())))
    };
    let more = changes
        .len()
        .checked_sub(MOST_CHANGES + 1)
        .map(|more| format!("and {}", counted(more + 1, "other change")));
    changes.iter().take(MOST_CHANGES).map(describe).chain(more).collect()
}

fn code(text: &str) -> String {
    let words = text.split_whitespace().take(MOST_CHARACTERS).collect::<Vec<_>>().join(" ").replace('`', "'");
    match words.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("`{}…`", &words[..end]),
        None if words.is_empty() => "nothing".to_owned(),
        None => format!("`{words}`"),
    }
}
