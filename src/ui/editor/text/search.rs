//! Finding and replacing plain text.

use std::ops::Range;

use super::{Draft, is_in_word};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub text: String,
    pub match_case: bool,
    pub whole_words: bool,
}

impl Search {
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if self.text.is_empty() {
            return Vec::new();
        }
        // Only ASCII is folded, which keeps every offset.
        let folded = |text: &str| if self.match_case { text.to_owned() } else { text.to_ascii_lowercase() };
        let is_whole = |found: &Range<usize>| {
            !text[..found.start].ends_with(is_in_word) && !text[found.end..].starts_with(is_in_word)
        };
        folded(text)
            .match_indices(&folded(&self.text))
            .map(|(start, found)| start..start + found.len())
            .filter(|found| !self.whole_words || is_whole(found))
            .collect()
    }
}

impl Draft {
    /// Selects the first match from a place on, going round at the end.
    pub fn find_from(&mut self, search: &Search, from: usize) {
        let matches = search.matches(&self.text);
        if let Some(found) = matches.iter().find(|found| found.start >= from).or(matches.first()) {
            self.select(found.clone());
        }
    }

    pub fn find_next(&mut self, search: &Search) {
        self.find_from(search, self.selection().end);
    }

    pub fn find_previous(&mut self, search: &Search) {
        let (matches, from) = (search.matches(&self.text), self.selection().start);
        if let Some(found) = matches.iter().rfind(|found| found.start < from).or(matches.last()) {
            self.select(found.clone());
        }
    }

    /// Replaces the selection if it is a match, and goes on to the next.
    pub fn replace_match(&mut self, search: &Search, with: &str) {
        if search.matches(&self.text).contains(&self.selection()) {
            self.write(self.selection(), with);
        }
        self.find_next(search);
    }

    pub fn replace_all(&mut self, search: &Search, with: &str) {
        let (mut new, mut done) = (String::new(), 0);
        for found in search.matches(&self.text) {
            new.extend([&self.text[done..found.start], with]);
            done = found.end;
        }
        if done > 0 {
            self.write(0..done, &new);
        }
    }
}
