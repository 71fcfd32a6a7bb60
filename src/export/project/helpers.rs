//! The few functions that a program needs beside OpenGL's, taken from the files in `helpers/`.
//!
//! In those, a comment such as `// -- perspective` starts each one. What comes before the first is only there so
//! that the file can be checked by itself.

use std::collections::BTreeSet;

use crate::export::Language;

/// The text of the helpers that are `used`, and of those that they call. Their words are added to `used`.
pub fn needed(language: Language, used: &mut BTreeSet<String>) -> String {
    let file = match language {
        Language::WebGl => include_str!("../helpers/helpers.js"),
        Language::C => include_str!("../helpers/helpers.c"),
        Language::Rust => include_str!("../helpers/helpers.rs"),
        Language::Python => include_str!("../helpers/helpers.py"),
    };
    let mark = format!("\n{} -- ", language.comment_mark());
    let helpers: Vec<(&str, &str)> =
        file.split(&mark).skip(1).filter_map(|helper| helper.split_once('\n')).collect();
    let mut needed = Vec::new();
    // Each comes after those that it uses.
    for (name, text) in helpers.into_iter().rev() {
        if used.contains(name) {
            let is_comment = |line: &&str| line.trim_start().starts_with(['/', '*', '"']);
            let code = text.lines().filter(|line| !is_comment(line));
            let words = code
                .flat_map(|line| line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_'));
            used.extend(words.map(str::to_owned));
            needed.push(text.trim());
        }
    }
    let gap = if language == Language::Python { "\n\n\n" } else { "\n\n" };
    needed.into_iter().rev().flat_map(|text| [text, gap]).collect()
}
