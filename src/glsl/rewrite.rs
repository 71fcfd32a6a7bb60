//! Puts code of our own round a shader, and replaces words in it, in every branch and macro alike.

use super::{Token, tokens};

/// `source` starts with its `#version` line. `before` gets a line ahead of its code, and `after` goes at the end.
pub fn rewrite(source: &str, before: &str, replacements: &[(&str, &str)], after: &str) -> String {
    let tokens: Vec<Token<'_>> = tokens(source).collect();
    let line = first_line_for_declarations(&tokens).max(2);
    let mut text = String::new();
    for token in tokens {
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
