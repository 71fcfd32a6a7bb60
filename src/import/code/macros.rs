//! As much of C's preprocessor as tutorials use: `#define`, and `#if` on what is defined.

use std::{collections::HashMap, rc::Rc};

use super::{Language, Span, Token, TokenKind, among, tokens};

/// Macros within macros can grow as powers do. Past this many tokens, names are left as they are.
const MOST_EXPANDED: usize = 2_000_000;
const MOST_DEPTH: usize = 32;

struct Macro<'s> {
    parameters: Option<Vec<&'s str>>,
    body: Vec<Token>,
}

/// What the files so far have defined.
#[derive(Default)]
pub struct Macros<'s> {
    source: &'s str,
    defined: HashMap<&'s str, Rc<Macro<'s>>>,
    /// The macros that are being put in, which stand for themselves meanwhile.
    open: Vec<&'s str>,
    expanded: usize,
    /// Whether a `#pragma pack` takes the padding out of structs.
    packs: bool,
    /// The names of the structs that it applied to.
    pub packed: Vec<&'s str>,
}

impl<'s> Macros<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, ..Self::default() }
    }

    fn text(&self, token: &Token) -> &'s str {
        &self.source[token.text.range()]
    }

    /// The tokens that the compiler sees.
    pub fn code(&mut self, within: Span, language: Language) -> Vec<Token> {
        let (mut code, mut run) = (Vec::new(), Vec::new());
        // For each open `#if`: whether this branch is taken, and whether no later one can be.
        let mut branches: Vec<(bool, bool)> = Vec::new();
        for token in tokens(self.source, within, language) {
            let active = branches.last().is_none_or(|&(taken, _)| taken);
            match token.kind {
                TokenKind::Comment => {}
                TokenKind::Directive => {
                    self.flush(&mut run, &mut code);
                    self.directive(token.text, active, &mut branches);
                }
                _ => run.extend(active.then_some(token)),
            }
        }
        self.flush(&mut run, &mut code);
        code
    }

    fn flush(&mut self, run: &mut Vec<Token>, code: &mut Vec<Token>) {
        if self.packs {
            let source = self.source;
            let words = run.iter().filter(|token| token.kind == TokenKind::Word);
            self.packed.extend(words.map(|token| &source[token.text.range()]));
        }
        match self.defined.is_empty() {
            true if code.is_empty() => std::mem::swap(run, code),
            true => code.append(run),
            false => self.expand(&std::mem::take(run), code),
        }
    }

    fn directive(&mut self, line: Span, active: bool, branches: &mut Vec<(bool, bool)>) {
        let after_hash = tokens(self.source, Span { start: line.start + 1, ..line }, Language::C);
        let line: Vec<Token> = after_hash.filter(|token| token.kind != TokenKind::Comment).collect();
        let words: Vec<&str> = line.iter().map(|token| self.text(token)).collect();
        match (&words[..], branches.last_mut()) {
            ([kind @ ("if" | "ifdef" | "ifndef"), condition @ ..], _) => {
                let holds = self.holds(condition, *kind != "if") != (*kind == "ifndef");
                branches.push((active && holds, !active || holds));
            }
            ([kind @ ("elif" | "else"), condition @ ..], Some((taken, done))) => {
                *taken = !*done && (*kind == "else" || self.holds(condition, false));
                *done |= *taken;
            }
            (["endif", ..], _) => _ = branches.pop(),
            (["undef", name], _) if active => _ = self.defined.remove(name),
            (["pragma", "pack", rest @ ..], _) if active => self.packs = rest.contains(&"1"),
            (["define", name, rest @ ..], _) if active && !among(name, "offsetof NULL") => {
                let takes_arguments = rest.first() == Some(&"(") && line[1].text.end == line[2].text.start;
                let close = rest.iter().position(|word| *word == ")").filter(|_| takes_arguments);
                let parameters = close.map(|close| rest[1..close].iter().copied().step_by(2).collect());
                let body = line[close.map_or(2, |close| close + 3)..].to_vec();
                self.defined.insert(name, Rc::new(Macro { parameters, body }));
            }
            _ => {}
        }
    }

    /// Terms are `defined NAME`, a name or a number, with `!`, `&&` and `||`. What is not defined is 0.
    fn holds(&self, condition: &[&str], asks_defined: bool) -> bool {
        let term = |words: &[&str]| {
            let name = words.iter().find(|word| !among(word, "! ( defined")).unwrap_or(&"0");
            let value = match self.defined.get(name) {
                Some(_) if asks_defined || words.contains(&"defined") => true,
                Some(definition) => definition.body.first().is_some_and(|token| self.text(token) != "0"),
                None => *name == "__cplusplus" || name.parse().is_ok_and(|number: u64| number != 0),
            };
            value != words.contains(&"!")
        };
        condition.split(|word| *word == "||").any(|all| all.split(|word| *word == "&&").all(term))
    }

    fn expand(&mut self, mut rest: &[Token], code: &mut Vec<Token>) {
        while let Some((token, after)) = rest.split_first() {
            let name = self.text(token);
            let may_expand = token.kind == TokenKind::Word
                && self.expanded < MOST_EXPANDED
                && self.open.len() < MOST_DEPTH
                && !self.open.contains(&name);
            let found = may_expand.then(|| self.defined.get(name).cloned()).flatten();
            let used = found.and_then(|definition| match definition.parameters {
                Some(_) => self.arguments(after).map(|(arguments, length)| (definition, arguments, length)),
                None => Some((definition, Vec::new(), 0)),
            });
            let Some((definition, arguments, length)) = used else {
                code.push(*token);
                rest = after;
                continue;
            };
            let at = Span { end: rest[length].at.end.max(token.at.end), ..token.at };
            let mut body = self.substituted(&definition, &arguments, at);
            for (nth, inserted) in body.iter_mut().enumerate() {
                inserted.starts_line = nth == 0 && token.starts_line;
            }
            self.open.push(name);
            self.expand(&body, code);
            self.open.pop();
            rest = &after[length..];
        }
    }

    /// The arguments in the brackets that these tokens start with, and how many tokens that takes.
    fn arguments<'t>(&mut self, tokens: &'t [Token]) -> Option<(Vec<&'t [Token]>, usize)> {
        let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
        for (at, token) in tokens.iter().enumerate() {
            self.expanded += 1;
            match (self.text(token), depth) {
                ("(", _) => depth += 1,
                (_, 0) => break,
                (end @ ("," | ")"), 1) => {
                    arguments.push(&tokens[start..at]);
                    start = at + 1;
                    if end == ")" {
                        return Some((arguments, start));
                    }
                }
                (")", _) => depth -= 1,
                _ => {}
            }
        }
        None
    }

    fn substituted(&mut self, definition: &Macro<'s>, arguments: &[&[Token]], at: Span) -> Vec<Token> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let mut body: Vec<Token> = Vec::new();
        for token in &definition.body {
            let name = Some(self.text(token)).map(|name| if name == "__VA_ARGS__" { "..." } else { name });
            // The last parameter takes all that is left, commas and all.
            let given = parameters.iter().position(|parameter| Some(*parameter) == name).map(|nth| {
                let end = if nth + 1 == parameters.len() { arguments.len() } else { nth + 1 };
                arguments.get(nth..end).unwrap_or_default().concat()
            });
            match given {
                _ if self.expanded + body.len() > MOST_EXPANDED => break,
                Some(given) if body.pop_if(|last| self.text(last) == "#").is_some() => {
                    let ends = given.first().zip(given.last());
                    let text = ends.map(|(first, last)| Span { end: last.text.end, ..first.text });
                    let text = text.filter(|text| text.start <= text.end).unwrap_or_default();
                    body.push(Token { kind: TokenKind::Verbatim, text, at, starts_line: false });
                }
                Some(given) => body.extend(given),
                None => body.push(Token { at, ..*token }),
            }
        }
        self.expanded += body.len() + 1;
        body
    }
}
