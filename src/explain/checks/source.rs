//! Small readings and rewritings of GLSL that several checks share.

use std::ops::Range;

pub use crate::glsl::mentions;
use crate::glsl::{Token, brackets::closing, tokens};

/// What the compiler sees, without the preprocessor's lines.
pub fn code(source: &str) -> Vec<Token<'_>> {
    tokens(source).filter(|token| token.is_code() && !token.in_directive).collect()
}

/// The line on which something is last assigned to `name`.
pub fn line_writing(source: &str, name: &str) -> Option<u32> {
    let code = code(source);
    (0..code.len()).rev().find(|&at| is_written(&code, at, name)).map(|at| code[at].line)
}

/// Whether the token at `at` is `name`, starting a statement that assigns to it or to a part of it.
pub fn is_written(code: &[Token<'_>], at: usize, name: &str) -> bool {
    let starts_statement = at == 0 || matches!(code[at - 1].text, ";" | "{" | "}" | ")" | "else" | "," | "=");
    code[at].text == name
        && starts_statement
        && code[at..].iter().take_while(|token| token.text != ";").any(|token| token.text == "=")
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

/// The source with a statement in front of a token, on a line of its own where the token starts one.
pub fn inserted_before(source: &str, token: &Token<'_>, statement: &str) -> String {
    let line = source[..token.start].rsplit('\n').next().unwrap_or_default();
    let gap = if line.trim().is_empty() { format!("\n{line}") } else { " ".to_owned() };
    spliced(source, token.start..token.start, &format!("{statement}{gap}"))
}

/// The tokens between the braces of `main`.
pub fn main_body(code: &[Token<'_>]) -> Option<Range<usize>> {
    let body = |name: usize| {
        let open = closing(code, name + 1)? + 1;
        (code.get(open)?.text == "{").then_some(open + 1..closing(code, open)?)
    };
    (0..code.len()).filter(|&at| code[at].text == "main").find_map(body)
}

/// Whether one name could be a slip for another.
pub fn is_near(a: &str, b: &str) -> bool {
    let longer = a.len().max(b.len());
    a != b
        && longer <= 64
        && strsim::damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()) <= (longer / 3).clamp(1, 3)
}
