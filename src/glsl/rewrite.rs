//! Puts code of our own round and into a shader, token by token.

use super::{Token, tokens};

/// Text to put in, and the byte to put it in front of.
pub type Insertion = (usize, String);

/// `source` starts with its `#version` line. `before` gets a line ahead of its code, and `after` goes at the end.
pub fn rewrite(source: &str, before: &str, replacements: &[(&str, &str)], after: &str) -> String {
    rewrite_tokens(&tokens(source).collect::<Vec<_>>(), Vec::new(), before, replacements, after)
}

pub fn rewrite_tokens(
    tokens: &[Token<'_>],
    mut insertions: Vec<Insertion>,
    before: &str,
    replacements: &[(&str, &str)],
    after: &str,
) -> String {
    insertions.sort_by_key(|(at, _)| *at);
    let mut insertions = insertions.into_iter().peekable();
    let line = first_line_for_declarations(tokens).max(2);
    let mut text = String::new();
    for token in tokens {
        while let Some((_, inserted)) = insertions.next_if(|(at, _)| *at <= token.start) {
            text += &inserted;
        }
        text += replacements.iter().find(|(old, _)| *old == token.text).map_or(token.text, |(_, new)| new);
        if token.text == "\n" && token.line + 1 == line {
            text.extend([before, "\n"]);
        }
    }
    format!("{text}\n{after}\n")
}

/// Declarations must follow every `#extension`, and stand outside any `#if`.
pub fn first_line_for_declarations(tokens: &[Token<'_>]) -> u32 {
    let (mut line, mut depth, mut pending) = (1, 0, false);
    for token in tokens {
        match token.directive() {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth -= 1,
            Some("extension") => pending = true,
            _ if pending && depth == 0 && token.text == "\n" => (line, pending) = (token.line + 1, false),
            _ => {}
        }
    }
    line
}
