//! Source code in a tutorial's language, read for the values that it spells out.
//!
//! ```text
//! text ──token──▶ tokens ──macros──▶ tokens ──parse──▶ tree ──interpreter──▶ values ──stored──▶ a buffer's text
//! ```
//!
//! One tokenizer, one parser and one interpreter serve every language. Nothing is run: the interpreter works out
//! constants, hands calls to functions that are not in the source to a [`Host`], and treats all else
//! as [`Value::Unknown`]. Nothing here knows OpenGL's calls.

mod buffer_text;
mod interpreter;
mod language;
mod library;
mod macros;
mod parse;
mod source;
mod stored;
mod token;
mod tree;
mod types;
mod value;

pub use interpreter::{Call, CallCounts, Host, Interpreter, Mistake};
pub use language::Language;
pub use parse::Parsers;
pub use source::{Page, Source, Span};
pub use stored::Stored;
pub use token::{Token, TokenKind, tokens, unquoted};
pub use tree::Node;
pub use value::{Flaw, Heap, List, Name, Place, Shape, Value};

use self::{
    stored::MOST_NESTING,
    tree::{Class, Declaration, Function, Kind, Loop, Passing, Type},
    types::{VectorType, is_scalar, is_size_type, scalar, type_code, vector_type},
    value::{Number, Unknown},
};

/// Parsing and following recurse, each to a fixed depth, for which not every thread has the room.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work);
        Ok(thread?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Whether a word is in a list of words that stand apart by spaces.
pub fn among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// A name without the first of these prefixes that it has. They stand apart by spaces.
pub fn without_prefix<'n>(name: &'n str, prefixes: &str) -> &'n str {
    prefixes.split(' ').find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// A name without the case and the underscores in which languages differ.
pub fn plain(name: &str) -> String {
    name.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether a name has one of these parts in it, whatever its case.
pub fn hints(name: &str, parts: &str) -> bool {
    let name = plain(name);
    parts.split(' ').any(|part| name.contains(part))
}

/// Lines without the indentation that they share. The first `skipped` have no say in how much that is.
pub fn unindented<'t>(
    lines: impl Iterator<Item = &'t str> + Clone,
    skipped: usize,
) -> impl Iterator<Item = &'t str> {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.clone().skip(skipped).filter(|line| !line.trim().is_empty());
    let common = filled.map(indentation).min().unwrap_or(0);
    lines.map(move |line| &line[common.min(indentation(line))..])
}
