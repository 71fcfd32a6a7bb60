//! The words of a file that are not UTF-8, kept so that saving writes the user's own bytes and never U+FFFD.

use std::{collections::HashMap, io, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::lines;

/// By what a word reads as: its bytes, for each place where it stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Undecoded(Arc<HashMap<String, Vec<Vec<u8>>>>);

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// Punctuation ends a word too, so that code can be edited right next to a comment.
fn ends_word(byte: u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric()
}

impl Undecoded {
    pub fn of(bytes: &[u8]) -> Self {
        let mut words = HashMap::<String, Vec<Vec<u8>>>::new();
        for word in bytes.split(|&byte| ends_word(byte)) {
            let text = String::from_utf8_lossy(word);
            if text.contains(REPLACEMENT) {
                words.entry(text.into_owned()).or_default().push(word.to_vec());
            }
        }
        Self(Arc::new(words))
    }

    /// `text` in UTF-8, with those words as they were. It fails where a word cannot be told for certain.
    pub fn restore(&self, text: &str) -> io::Result<Vec<u8>> {
        let words = || {
            let all = text.split(|c| u8::try_from(c).is_ok_and(ends_word));
            all.filter(|word| word.contains(REPLACEMENT))
        };
        let mut counts = HashMap::<&str, usize>::new();
        words().for_each(|word| *counts.entry(word).or_default() += 1);
        // Different words may read alike. Their order tells them apart, as long as none has come or gone.
        let mut originals = HashMap::new();
        for (word, count) in counts {
            let is_certain = |all: &&Vec<Vec<u8>>| all.len() == count || all.iter().all(|one| *one == all[0]);
            originals.extend(self.0.get(word).filter(is_certain).map(|all| (word, all.iter().cycle())));
        }
        let (mut bytes, mut done) = (Vec::with_capacity(text.len()), 0);
        for word in words() {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let original = originals.get_mut(word).and_then(Iterator::next).ok_or_else(|| {
                io::Error::other(format!(
                    "line {} has letters that were not saved as UTF-8, and they cannot be put back after this \
                     edit; retype or remove each {REPLACEMENT} there",
                    lines::number_after(&text[..start])
                ))
            })?;
            bytes.extend([&text.as_bytes()[done..start], original].concat());
            done = start + word.len();
        }
        bytes.extend(&text.as_bytes()[done..]);
        Ok(bytes)
    }
}
