//! Tells loops that plainly end after a few turns, such as `for (int i = 0; i < 3; i++)`.

use crate::glsl::{Token, brackets::closing, words};

/// The most turns that a shader's loops may make if each is inside the others.
const MOST_TURNS: u64 = 32;

/// When in doubt, they are not.
pub fn are_all(tokens: &[Token<'_>]) -> bool {
    let code: Vec<Token<'_>> = tokens.iter().copied().filter(Token::is_code).collect();
    let mut loops = (0..code.len()).filter(|&at| matches!(code[at].text, "for" | "while"));
    let times =
        |so_far: u64, at| so_far.checked_mul(turns(&code, at)?.max(1)).filter(|&all| all <= MOST_TURNS);
    loops.try_fold(1, times).is_some()
}

/// The first byte of each loop that plainly ends, however late.
pub fn bounded(tokens: &[Token<'_>]) -> Vec<usize> {
    let code: Vec<Token<'_>> = tokens.iter().copied().filter(Token::is_code).collect();
    let loops = (0..code.len()).filter(|&at| code[at].text == "for" && turns(&code, at).is_some());
    loops.map(|at| code[at].start).collect()
}

fn turns(code: &[Token<'_>], at: usize) -> Option<u64> {
    let end = closing(code, at + 1)?;
    let header: Vec<&str> = code[at..end].iter().map(|token| token.text).collect();
    let parts: Vec<&[&str]> = header.split(|text| *text == ";").collect();
    let [["for", "(", "int", counter, "=", first @ ..], [compared, "<", bound @ ..], step] = parts[..] else {
        return None;
    };
    let past_last = match bound {
        ["=", last @ ..] => constant(code, last)? + 1,
        _ => constant(code, bound)?,
    };
    let counts_up = *step == [counter, "+", "+"] || *step == ["+", "+", counter];
    let is_plain = compared == counter && counts_up && !may_change(code, end + 1, counter);
    (past_last - constant(code, first)?).max(0).try_into().ok().filter(|_| is_plain)
}

fn constant(code: &[Token<'_>], expression: &[&str]) -> Option<i64> {
    let literal = |text: &str| text.parse::<i32>().ok().map(i64::from);
    match *expression {
        ["-", digits] => literal(digits).map(|number| -number),
        ["gl_in", ".", "length", "(", ")"] => Some(6),
        [word] => literal(word).or_else(|| literal(only_definition(code, word)?)),
        _ => None,
    }
}

/// The one token that a macro or a `const int` stands for, if nothing else has its name.
fn only_definition<'a>(code: &[Token<'a>], name: &str) -> Option<&'a str> {
    let defines = |token: &Token<'_>| token.directive() == Some("define");
    let mut definitions = (1..code.len())
        .filter(|&at| code[at].text == name && (defines(&code[at - 1]) || words::is_type(code[at - 1].text)));
    let at = definitions.next().filter(|_| definitions.next().is_none())?;
    let ends_line = |next: &Token<'_>| !next.in_directive || next.directive().is_some();
    match code.split_at(at) {
        ([.., define], [_, value, next, ..]) if defines(define) && ends_line(next) => Some(value.text),
        ([.., a, _], [_, b, value, c, ..]) if [a.text, b.text, c.text] == ["const", "=", ";"] => {
            Some(value.text)
        }
        _ => None,
    }
}

/// Whether anything in the body that starts at `start` might write to the counter.
fn may_change(code: &[Token<'_>], start: usize, counter: &str) -> bool {
    let rest = &code[start..];
    let braced = rest.first().filter(|token| token.text == "{").and_then(|_| closing(rest, 0));
    let body = &rest[..braced.map_or(rest.len(), |end| end + 1)];
    let is_hidden = |w: &[Token<'_>]| {
        (w[1].in_directive && (w[1].text == counter || matches!(w[1].text, "=" | "for")))
            || (matches!(w[1].text, "out" | "inout") && matches!(w[0].text, "(" | ","))
    };
    let writes = |at: usize| {
        let text = |offset: isize| body.get(at.wrapping_add_signed(offset)).map_or("", |token| token.text);
        matches!(
            [text(-2), text(-1), text(1), text(2), text(3)],
            ["+", "+", ..]
                | ["-", "-", ..]
                | [_, _, "+", "+", _]
                | [_, _, "-", "-", _]
                | [_, _, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", "=", _]
                | [_, _, "<", "<", "="]
                | [_, _, ">", ">", "="]
        ) || (text(1) == "=" && text(2) != "=")
    };
    code.windows(2).any(is_hidden) || (0..body.len()).any(|at| body[at].text == counter && writes(at))
}
