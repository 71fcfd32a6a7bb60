//! The names that are known at a place, and which of them a statement sets.

use std::collections::HashMap;

use super::declare::{Leaf, Types, Variable, is_word};
use crate::glsl::Token;
use crate::glsl::brackets::{bracketed, split};

/// A variable, or a part of one, that has just been given a value.
pub struct Target<'a> {
    pub root: &'a str,
    pub line: u32,
    pub leaves: Vec<Leaf>,
}

impl<'a> Target<'a> {
    pub fn whole(variable: &Variable<'a>) -> Self {
        Self { root: variable.name, line: variable.line, leaves: variable.leaves(variable.name) }
    }
}

#[derive(Default)]
pub struct Scope<'a> {
    pub types: Types<'a>,
    /// The innermost last.
    pub variables: Vec<Variable<'a>>,
    /// The user's functions, each with the places of its `out` parameters.
    pub functions: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Scope<'a> {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.variables.iter().rposition(|variable| variable.name == name)
    }

    /// Takes in what a statement declares, and gives all that it sets.
    pub fn run(&mut self, statement: &[Token<'a>]) -> Vec<Target<'a>> {
        let declared = self.types.read(statement);
        let mut targets: Vec<_> =
            declared.iter().filter(|own| own.is_initialized).map(Target::whole).collect();
        let mut assigned = self.assigned(statement);
        assigned.retain(|target| declared.iter().all(|own| own.name != target.root));
        targets.append(&mut assigned);
        self.variables.extend(declared);
        targets
    }

    /// What is assigned to, stepped, or passed as an `out` parameter.
    pub fn assigned(&self, code: &[Token<'a>]) -> Vec<Target<'a>> {
        let mut targets = Vec::new();
        for (at, word) in code.iter().enumerate().filter(|(_, token)| is_word(token)) {
            let (before, mut after) = (&code[..at], &code[at + 1..]);
            if before.last().is_some_and(|token| token.text == ".") {
                continue;
            }
            if let Some(arguments) = bracketed(&mut after, "(") {
                let written =
                    split(arguments, ",").enumerate().filter(|(nth, _)| self.writes(word.text, *nth));
                targets.extend(written.filter_map(|(_, argument)| self.target(argument)));
            } else if is_assignment(past_path(after)) || is_step(&before[at.saturating_sub(2)..]) {
                targets.extend(self.target(&code[at..]));
            }
        }
        targets
    }

    fn writes(&self, function: &str, parameter: usize) -> bool {
        match self.functions.get(function) {
            Some(outs) => outs.contains(&parameter),
            None => parameter == 1 && ["modf", "frexp"].contains(&function),
        }
    }

    /// Follows elements and members, but gives a vector or a matrix whole.
    fn target(&self, code: &[Token<'a>]) -> Option<Target<'a>> {
        let (root, mut rest) = code.split_first()?;
        let mut part = match self.find(root.text) {
            Some(index) => self.variables[index].clone(),
            None => built_in(root.text)?,
        };
        let mut path = root.text.to_owned();
        loop {
            if !part.lengths.is_empty() {
                // An index that does something must not be worked out a second time.
                let is_plain = |index: &&[Token<'_>]| {
                    !changes_anything(index) && index.iter().all(|t| !self.functions.contains_key(t.text))
                };
                let Some(index) = bracketed(&mut rest, "[").filter(is_plain) else { break };
                path += &format!("[{}]", spelled(index));
                part.lengths.remove(0);
            } else if let [dot, name, after @ ..] = rest
                && let Some(member) = part.members.iter().find(|own| dot.text == "." && own.name == name.text)
            {
                path += &format!(".{}", name.text);
                (part, rest) = (member.clone(), after);
            } else {
                break;
            }
        }
        Some(Target { root: root.text, line: root.line, leaves: part.leaves(&path) })
    }
}

/// The recorder is overloaded, so any type of number will do.
fn built_in(name: &str) -> Option<Variable<'_>> {
    let is_array = ["gl_FragData", "gl_ClipDistance", "gl_CullDistance", "gl_SampleMask"].contains(&name);
    let lengths = if is_array { vec![Some(1)] } else { Vec::new() };
    name.starts_with("gl_").then(|| Variable { name, type_name: "float", lengths, ..Variable::default() })
}

/// The tokens as written, on one line.
pub fn spelled(code: &[Token<'_>]) -> String {
    let gap = |at: usize| if at > 0 && code[at - 1].span().end < code[at].start { " " } else { "" };
    (0..code.len()).flat_map(|at| [gap(at), code[at].text]).collect()
}

pub fn changes_anything(code: &[Token<'_>]) -> bool {
    let is_operand_end = |token: &Token<'_>| is_word(token) || [")", "]"].contains(&token.text);
    (0..code.len())
        .any(|at| is_step(&code[at..]) || (is_operand_end(&code[at]) && is_assignment(&code[at + 1..])))
}

/// What follows any indices and members.
fn past_path<'t, 'a>(mut rest: &'t [Token<'a>]) -> &'t [Token<'a>] {
    loop {
        if let [dot, _, after @ ..] = rest
            && dot.text == "."
        {
            rest = after;
        } else if bracketed(&mut rest, "[").is_none() {
            return rest;
        }
    }
}

fn is_assignment(code: &[Token<'_>]) -> bool {
    let operator = spelled(&code[..code.len().min(3)]);
    let rest = ["<<", ">>", "+", "-", "*", "/", "%", "&", "|", "^", ""]
        .iter()
        .find_map(|op| operator.strip_prefix(op));
    is_step(code) || rest.is_some_and(|rest| rest.starts_with('=') && !rest.starts_with("=="))
}

fn is_step(code: &[Token<'_>]) -> bool {
    matches!(code, [a, b, ..] if a.text == b.text && ["+", "-"].contains(&a.text) && a.span().end == b.start)
}
