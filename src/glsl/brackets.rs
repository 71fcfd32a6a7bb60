//! Finding one's way through nested brackets in a run of code tokens.

use super::Token;

pub fn depth_change(token: &Token<'_>) -> i32 {
    i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"))
}

/// The token that closes the bracket which the token at `open` opens.
pub fn closing(code: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = code.get(open..)?.iter().position(|token| {
        depth += depth_change(token);
        depth <= 0
    })?;
    Some(open + length)
}

/// Takes a leading bracket off `rest`, and gives what is inside it.
pub fn bracketed<'t, 'a>(rest: &mut &'t [Token<'a>], open: &str) -> Option<&'t [Token<'a>]> {
    rest.first().filter(|token| token.text == open)?;
    let close = closing(rest, 0)?;
    let inside = &rest[1..close];
    *rest = &rest[close + 1..];
    Some(inside)
}

/// Splits at each `separator` that is outside all brackets.
pub fn split<'t, 'a>(
    tokens: &'t [Token<'a>],
    separator: &'static str,
) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += depth_change(token);
        depth == 0 && token.text == separator
    })
}
