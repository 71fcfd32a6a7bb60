//! What a compiler would blow a short shader up into. The driver would take minutes over it or crash, and
//! name no line, so a shader that is too large is refused before it gets there.
//!
//! Every branch of an `#if` counts, so these are estimates from above.

use std::collections::HashMap;

use super::{Token, TokenKind, tokens};
use crate::{counts::grouped, preset::limits};

/// Macros within macros and calls within calls, which this follows by recursion.
const DEPTH: usize = 200;

/// A token that the compiler sees, and the line that it comes from or is expanded on.
type Word<'a> = (&'a str, u32);

/// The line, and the limit that is passed there.
pub type Excess = (u32, String);

/// Gives how many words and signs `main` comes to.
pub fn check(source: &str) -> Result<usize, Excess> {
    let words = expanded(source)?;
    expressions(&words)?;
    nesting(&words)?;
    arrays(&words)?;
    inlined(&words)
}

fn too_many(line: u32, cause: &str) -> Excess {
    (
        line,
        format!("{cause}, this shader passes the limit of {} words and signs", grouped(limits::SHADER_WORDS)),
    )
}

struct Macro<'a> {
    /// `None` for one without brackets.
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

#[derive(Default)]
struct Expander<'a> {
    macros: HashMap<&'a str, Macro<'a>>,
    /// How many words have been looked at, which bounds the time as well as the result.
    work: std::cell::Cell<usize>,
}

fn expanded(source: &str) -> Result<Vec<Word<'_>>, Excess> {
    let all: Vec<_> = tokens(source).filter(|token| token.is_code() || token.text == "\n").collect();
    let (mut expander, mut words) = (Expander::default(), Vec::new());
    for run in all.chunk_by(|a, b| a.in_directive == b.in_directive) {
        match run {
            [define, name, rest @ ..] if define.directive() == Some("define") => {
                // Loops are looked for in macros too, used or not.
                nesting(&words_of(rest))?;
                let is_call =
                    rest.first().is_some_and(|open| open.text == "(" && open.start == name.span().end);
                let head =
                    if is_call { rest.iter().take_while(|token| token.text != ")").count() + 1 } else { 0 };
                let names = rest.iter().take(head).filter(|token| token.kind == TokenKind::Word);
                let parameters = is_call.then(|| names.map(|token| token.text).collect());
                let body = rest.iter().skip(head).map(|token| token.text).collect();
                expander.macros.insert(name.text, Macro { parameters, body });
            }
            [condition, rest @ ..] if matches!(condition.directive(), Some("if" | "elif")) => {
                expander.expand(&words_of(rest), &mut Vec::new(), &mut Vec::new())?
            }
            [first, ..] if first.in_directive => {}
            _ => expander.expand(&words_of(run), &mut Vec::new(), &mut words)?,
        }
    }
    Ok(words)
}

fn words_of<'a>(tokens: &[Token<'a>]) -> Vec<Word<'a>> {
    tokens.iter().filter(|token| token.is_code()).map(|token| (token.text, token.line)).collect()
}

impl<'a> Expander<'a> {
    /// `within` are the macros that are being expanded, which do not expand again. An argument has no name there.
    fn expand(
        &self,
        mut code: &[Word<'a>],
        within: &mut Vec<&'a str>,
        out: &mut Vec<Word<'a>>,
    ) -> Result<(), Excess> {
        while let [(word, line), rest @ ..] = code {
            self.spend(1, *line)?;
            let own = self.macros.get(word).filter(|_| !within.contains(word));
            let call = own.and_then(|own| {
                own.parameters.as_ref().map_or(Some((Vec::new(), rest)), |_| arguments(rest))
            });
            let (Some(own), Some((given, after))) = (own, call) else {
                out.push((word, *line));
                code = rest;
                continue;
            };
            if within.len() >= DEPTH {
                return Err((*line, format!("macros are nested deeper here than the limit of {DEPTH}")));
            }
            let (mut body, mut values) = (Vec::new(), HashMap::new());
            within.push("");
            for (name, argument) in own.parameters.iter().flatten().zip(given) {
                self.expand(argument, within, values.entry(*name).or_default())?;
            }
            for &word in &own.body {
                let plain = [(word, *line)];
                let value = values.get(word).map_or(&plain[..], Vec::as_slice);
                self.spend(value.len(), *line)?;
                body.extend(value);
            }
            within.splice(within.len() - 1.., [*word]);
            self.expand(&body, within, out)?;
            within.pop();
            code = after;
        }
        Ok(())
    }

    fn spend(&self, words: usize, line: u32) -> Result<(), Excess> {
        self.work.update(|work| work + words);
        if self.work.get() > limits::SHADER_WORDS {
            Err(too_many(line, "with its macros written out"))
        } else {
            Ok(())
        }
    }
}

/// The arguments in the brackets that `code` starts with, and what follows those.
fn arguments<'c, 'a>(code: &'c [Word<'a>]) -> Option<(Vec<&'c [Word<'a>]>, &'c [Word<'a>])> {
    code.first().filter(|(word, _)| *word == "(")?;
    let (mut found, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, (word, _)) in code.iter().enumerate() {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        if depth == 0 || (depth == 1 && *word == ",") {
            found.push(&code[std::mem::replace(&mut start, at + 1)..at]);
        }
        if depth == 0 {
            return Some((found, &code[at + 1..]));
        }
    }
    // A call that is never closed takes all that is left.
    Some((found, &[]))
}

/// Compilers go down an expression by recursion, and run out of stack in a long one.
fn expressions(words: &[Word<'_>]) -> Result<(), Excess> {
    // For each open bracket, the operators since the last comma.
    let mut chains = vec![0];
    for &(word, line) in words {
        match word {
            "(" => chains.push(0),
            ")" if chains.len() > 1 => _ = chains.pop(),
            ";" | "{" | "}" => chains = vec![0],
            "," => chains.last_mut().into_iter().for_each(|chain| *chain = 0),
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "?" | "<" | ">" | "=" | "." | "[" | "!" | "~" => {
                let most = limits::EXPRESSION_OPERATORS;
                if chains.last_mut().is_some_and(|chain| std::mem::replace(chain, *chain + 1) == most) {
                    return Err((
                        line,
                        format!("this expression has more operators than the limit of {}", grouped(most)),
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// A compiler's time grows faster than the depth of brackets, and doubles with each loop within a loop.
fn nesting(words: &[Word<'_>]) -> Result<(), Excess> {
    let is_name = |word: &str| {
        word.starts_with(char::is_alphabetic) && !matches!(word, "return" | "else" | "do" | "case")
    };
    let excess =
        |line, what, most| Err((line, format!("{what} are nested deeper here than the limit of {most}")));
    // For each open bracket, the loops round it. `loops` are those round the present word.
    let (mut open, mut loops): (Vec<usize>, _) = (Vec::new(), 0);
    for (at, &(word, line)) in words.iter().enumerate() {
        // Each function starts afresh, since the branches of an `#if` may each open a brace that is closed once.
        if word == "(" && at >= 2 && is_name(words[at - 2].0) && is_name(words[at - 1].0) {
            (open, loops) = (Vec::new(), 0);
        }
        match word {
            "for" | "while" | "do" => loops += 1,
            "(" | "[" | "{" => open.push(loops),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
        if matches!(word, ";" | "}") {
            loops = open.last().copied().unwrap_or(0);
        }
        if open.len() > limits::SHADER_BRACKETS {
            return excess(line, "brackets", limits::SHADER_BRACKETS);
        } else if loops > limits::SHADER_LOOPS {
            return excess(line, "loops", limits::SHADER_LOOPS);
        }
    }
    Ok(())
}

fn arrays(words: &[Word<'_>]) -> Result<(), Excess> {
    let mut constants: HashMap<&str, usize> = HashMap::new();
    let (mut elements, mut end) = (1usize, 0);
    for (at, window) in words.windows(4).enumerate() {
        let number = |word: &str| word.parse().ok().or_else(|| constants.get(word).copied());
        match *window {
            [(name, _), ("=", _), (value, _), (";", _)] if at >= 2 && words[at - 2].0 == "const" => {
                constants.extend(number(value).map(|value| (name, value)));
            }
            [("[", line), (length, _), ("]", _), _] => {
                elements = number(length).unwrap_or(1).saturating_mul(if at == end { elements } else { 1 });
                end = at + 3;
                if elements > limits::ARRAY_ELEMENTS {
                    let (elements, most) = (grouped(elements), grouped(limits::ARRAY_ELEMENTS));
                    return Err((
                        line,
                        format!("this array has {elements} elements, and the limit is {most}"),
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// A shader has no calls in the end: each is replaced by its function's body.
fn inlined(words: &[Word<'_>]) -> Result<usize, Excess> {
    let functions = functions(words);
    // Of several functions with one name, the first stands for all: the later ones mostly call it.
    let mut inliner = Inliner { bodies: functions.iter().rev().copied().collect(), sizes: HashMap::new() };
    let mut size = 0;
    for (name, body) in functions {
        size = inliner.size(body, 0)?;
        inliner.sizes.entry(name).or_insert(size);
    }
    Ok(inliner.sizes.get("main").copied().unwrap_or(size))
}

/// The name and the body of each. One that is never closed takes all that is left.
fn functions<'w, 'a>(words: &'w [Word<'a>]) -> Vec<(&'a str, &'w [Word<'a>])> {
    let (mut found, mut name, mut start, mut depth) = (Vec::new(), "", 0, 0usize);
    for (at, &(word, _)) in words.iter().enumerate() {
        match (word, depth) {
            ("(", 0) if at > 0 => name = words[at - 1].0,
            ("{", 0) => start = at + 1,
            ("}", 1) => found.push((std::mem::take(&mut name), &words[start..at])),
            _ => {}
        }
        depth = (depth + usize::from(word == "{")).saturating_sub(usize::from(word == "}"));
    }
    found.extend((depth > 0).then(|| (name, &words[start..])));
    found
}

struct Inliner<'w, 'a> {
    bodies: HashMap<&'a str, &'w [Word<'a>]>,
    sizes: HashMap<&'a str, usize>,
}

impl<'a> Inliner<'_, 'a> {
    /// `depth` counts the calls of functions that are defined further down.
    fn size(&mut self, body: &[Word<'a>], depth: usize) -> Result<usize, Excess> {
        let mut size = 0;
        for (at, &(word, line)) in body.iter().enumerate() {
            let is_call = body.get(at + 1).is_some_and(|next| next.0 == "(");
            if is_call
                && depth < DEPTH
                && !self.sizes.contains_key(word)
                && let Some(&later) = self.bodies.get(word)
            {
                // Until then a call of it counts for nothing, so that recursion ends.
                self.sizes.insert(word, 0);
                let own = self.size(later, depth + 1)?;
                self.sizes.insert(word, own);
            }
            size += 1 + is_call.then(|| self.sizes.get(word)).flatten().unwrap_or(&0);
            if size > limits::SHADER_WORDS {
                return Err(too_many(line, "with each call written out"));
            }
        }
        Ok(size)
    }
}
