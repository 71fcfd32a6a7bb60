//! Source code in a tutorial's language, read for the values that it spells out.
//!
//! ```text
//! text ──token──▶ tokens ──macros──▶ tokens ──parse──▶ tree ──follow──▶ values ──stored──▶ a buffer's text
//! ```
//!
//! One tokenizer, one parser and one evaluator serve every language. Nothing is run: `follow` works out
//! constants, hands calls to functions that are not in the source to a [`World`], and treats all else
//! as [`Value::Unknown`]. Nothing here knows OpenGL's calls.

mod follow;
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
mod written;

pub use follow::{Call, Follower, Progress, World};
pub use language::Language;
pub use parse::Parsers;
pub use source::{Page, Source, Span};
pub use stored::Stored;
pub use token::{Token, TokenKind, tokens, unquoted};
pub use tree::Node;
pub use value::{Flaw, Heap, List, Name, Place, Shape, Value};

/// Parsing and following recurse, each to a fixed depth, for which not every thread has the room.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work);
        let outcome = thread.map_err(|error| error.to_string())?.join();
        Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Whether a word is in a list of words that stand apart by spaces.
pub fn among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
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
