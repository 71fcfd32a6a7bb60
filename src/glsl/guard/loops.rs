//! Finds a shader's loops, those in macros too.

use super::Insertion;
use crate::glsl::{Token, brackets::closing};

pub struct Loop<'a> {
    /// `for`, `while` or `do`.
    pub keyword: Token<'a>,
    /// `None` where macros hide it.
    condition: Option<Condition>,
}

/// The bytes between the punctuation around it.
struct Condition {
    start: usize,
    end: usize,
    is_empty: bool,
}

impl Loop<'_> {
    /// Has it go on only for as long as `test` holds too.
    pub fn only_while(&self, test: &str) -> Vec<Insertion> {
        match self.condition {
            Some(Condition { start, is_empty: true, .. }) => vec![(start, test.to_owned())],
            Some(Condition { start, end, .. }) => {
                vec![(start, format!("{test} && (")), (end, ")".to_owned())]
            }
            None => Vec::new(),
        }
    }
}

/// In source order.
pub fn all<'a>(tokens: &[Token<'a>]) -> Vec<Loop<'a>> {
    let mut stretches = vec![Vec::new()];
    for token in tokens.iter().filter(|token| token.is_code()) {
        // Each preprocessor line stands alone, and the rest is one stretch.
        stretches.extend(token.directive().map(|_| Vec::new()));
        let stretch = if token.in_directive { stretches.len() - 1 } else { 0 };
        stretches[stretch].push(*token);
    }
    let mut loops: Vec<Loop<'a>> = stretches.iter().flat_map(|code| within(code)).collect();
    loops.sort_by_key(|own| own.keyword.start);
    loops
}

fn within<'a>(code: &[Token<'a>]) -> Vec<Loop<'a>> {
    let mut loops: Vec<Loop<'a>> = Vec::new();
    // Each `do` that waits for its `while`, and how deep in braces it stands.
    let (mut open, mut depth) = (Vec::new(), 0);
    for (at, &keyword) in code.iter().enumerate() {
        match keyword.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "do" => {
                open.push((loops.len(), depth));
                loops.push(Loop { keyword, condition: None });
            }
            "for" | "while" => {
                let condition = condition(&code[at..]);
                let ends_do = |(_, own): &mut (usize, i32)| {
                    keyword.text == "while" && *own == depth && matches!(code[at - 1].text, ";" | "}")
                };
                match open.pop_if(ends_do) {
                    Some((index, _)) => loops[index].condition = condition,
                    None => loops.push(Loop { keyword, condition }),
                }
            }
            _ => {}
        }
    }
    loops
}

/// `code` starts with `for` or `while`.
fn condition(code: &[Token<'_>]) -> Option<Condition> {
    code.get(1).filter(|token| token.text == "(")?;
    let header = &code[1..=closing(code, 1)?];
    let semicolons: Vec<usize> = (0..header.len()).filter(|&at| header[at].text == ";").collect();
    let (mut before, after) = match (code[0].text, &semicolons[..]) {
        ("while", []) => (0, header.len() - 1),
        ("for", &[first, second]) => (first, second),
        _ => return None,
    };
    // `while (bool more = next())`
    if after > before + 4 && header[before + 1].text == "bool" && header[before + 3].text == "=" {
        before += 3;
    }
    Some(Condition {
        start: header[before].span().end,
        end: header[after].start,
        is_empty: after == before + 1,
    })
}
