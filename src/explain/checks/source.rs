//! Small readings and rewritings of GLSL that several checks share.

use std::ops::Range;

pub use crate::glsl::mentions;
use crate::glsl::{
    Token, tokens,
    tree::{Node, Tree},
};

/// What the compiler sees, without the preprocessor's lines.
pub fn code(source: &str) -> Vec<Token<'_>> {
    tokens(source).filter(|token| token.is_code() && !token.in_directive).collect()
}

/// Each `name` that is assigned to, or that a part of is, in source order.
pub fn writes<'a>(tree: &'a Tree, name: &str) -> Vec<Node<'a>> {
    tree.root()
        .written()
        .into_iter()
        .filter_map(Node::variable)
        .filter(|variable| variable.text() == name)
        .collect()
}

/// The line on which something is last assigned to `name`.
pub fn line_writing(source: &str, name: &str) -> Option<u32> {
    writes(&Tree::of(source), name).last().map(|variable| variable.lexeme().line)
}

pub fn spliced(source: &str, span: Range<usize>, text: &str) -> String {
    [&source[..span.start], text, &source[span.end..]].concat()
}

/// The source with every token that `new` answers for written anew.
pub fn rewritten(source: &str, mut new: impl FnMut(&Token<'_>) -> Option<String>) -> String {
    tokens(source).map(|token| new(&token).unwrap_or_else(|| token.text.to_owned())).collect()
}

pub fn renamed(source: &str, old: &str, new: &str) -> String {
    rewritten(source, |token| (token.text == old).then(|| new.to_owned()))
}

/// The source with a statement in front of a byte, on a line of its own where that starts one.
pub fn inserted_before(source: &str, at: usize, statement: &str) -> String {
    let line = source[..at].rsplit('\n').next().unwrap_or_default();
    let gap = if line.trim().is_empty() { format!("\n{line}") } else { " ".to_owned() };
    spliced(source, at..at, &format!("{statement}{gap}"))
}

/// Whether one name could be a misspelling of another.
pub fn is_near(a: &str, b: &str) -> bool {
    let longer = a.len().max(b.len());
    a != b
        && longer <= 64
        && strsim::damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()) <= (longer / 3).clamp(1, 3)
}
