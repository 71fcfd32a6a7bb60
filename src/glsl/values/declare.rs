//! Reads one declaration, of any kind and anywhere, just far enough to list what it holds.

use std::{collections::HashMap, rc::Rc};

use crate::glsl::{
    Scalar, Token, TokenKind, Type,
    brackets::{bracketed, split},
    words,
};

/// How many elements of an array are followed, and how many parts of one variable in all.
const MOST_ELEMENTS: usize = 16;
const MOST_PARTS: usize = 64;

#[derive(Clone, Default)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub line: u32,
    pub type_name: &'a str,
    /// For each dimension of an array, its length where that is a plain number.
    pub lengths: Vec<Option<usize>>,
    pub members: Rc<[Variable<'a>]>,
    pub qualifiers: Vec<&'a str>,
    pub is_block: bool,
    pub is_initialized: bool,
}

/// A number, vector or matrix within a variable.
#[derive(Clone)]
pub struct Leaf {
    pub name: String,
    pub expression: String,
    /// `if (…)` for each array that may be too short to have it.
    pub guard: String,
}

impl Variable<'_> {
    pub fn is(&self, qualifiers: &[&str]) -> bool {
        self.qualifiers.iter().any(|own| qualifiers.contains(own))
    }

    /// `path` is how the shader names it.
    pub fn leaves(&self, path: &str) -> Vec<Leaf> {
        let (mut found, mut room) = (Vec::new(), MOST_PARTS);
        let whole = Leaf { name: path.to_owned(), expression: path.to_owned(), guard: String::new() };
        self.gather(&self.lengths, whole, &mut room, &mut found);
        found
    }

    fn gather(&self, lengths: &[Option<usize>], whole: Leaf, room: &mut usize, found: &mut Vec<Leaf>) {
        let Some(left) = room.checked_sub(1) else { return };
        *room = left;
        let Leaf { name, expression, guard } = &whole;
        if let Some((length, inner)) = lengths.split_first() {
            for index in 0..length.unwrap_or(usize::MAX).min(MOST_ELEMENTS) {
                let (expression, guard) = match length {
                    Some(_) => (format!("{expression}[{index}]"), guard.clone()),
                    // The compiler knows the length, and refuses a constant index past it.
                    None => (
                        format!("{expression}[{index} % {expression}.length()]"),
                        format!("{guard}if ({index} < {expression}.length()) "),
                    ),
                };
                self.gather(inner, Leaf { name: format!("{name}[{index}]"), expression, guard }, room, found);
            }
            return;
        }
        for member in self.members.iter() {
            let [name, expression] = [name, expression].map(|owner| format!("{owner}.{}", member.name));
            member.gather(&member.lengths, Leaf { name, expression, guard: guard.clone() }, room, found);
        }
        let scalar = Type::from_name(self.type_name).map(|own| own.scalar);
        found.extend(scalar.filter(|own| !matches!(own, Scalar::Opaque | Scalar::Double)).map(|_| whole));
    }
}

#[derive(Default)]
pub struct Types<'a> {
    structs: HashMap<&'a str, Rc<[Variable<'a>]>>,
    /// Macros that stand for one word.
    pub aliases: HashMap<&'a str, &'a str>,
}

impl<'a> Types<'a> {
    /// What a statement declares, if it is a declaration.
    pub fn read(&mut self, statement: &[Token<'a>]) -> Vec<Variable<'a>> {
        self.read_within(statement, false)
    }

    fn read_within(&mut self, mut rest: &[Token<'a>], is_member: bool) -> Vec<Variable<'a>> {
        let mut common = Variable::default();
        while let [word, after @ ..] = rest {
            let text = self.meaning(word.text);
            // A macro that stands in front of a type and a name is a qualifier too.
            let is_third_last = matches!(after, [a, b, ..] if [word, a, b].iter().all(|t| is_word(t)));
            if !(words::is_qualifier(text) || ["layout", "struct"].contains(&text) || is_third_last) {
                break;
            }
            common.qualifiers.push(text);
            rest = after;
            bracketed(&mut rest, "(");
        }
        if let [word, after @ ..] = rest
            && is_word(word)
        {
            (common.type_name, rest) = (self.meaning(word.text), after);
        }
        common.members = match bracketed(&mut rest, "{").filter(|_| !is_member) {
            Some(body) => {
                common.is_block = !common.is(&["struct"]);
                split(body, ";").flat_map(|member| self.read_within(member, true)).collect()
            }
            None => self.structs.get(common.type_name).cloned().unwrap_or_default(),
        };
        if common.is(&["struct"]) {
            self.structs.insert(common.type_name, Rc::clone(&common.members));
        }
        if common.is_block && rest.is_empty() {
            let qualifiers = &common.qualifiers;
            let global =
                |member: &Variable<'a>| Variable { qualifiers: qualifiers.clone(), ..member.clone() };
            return common
                .members
                .iter()
                .map(|member| Variable { is_block: true, ..global(member) })
                .collect();
        }
        let of_type = lengths(&mut rest);
        let declarator = |declarator: &[Token<'a>]| {
            let (name, mut rest) = declarator.split_first().filter(|(name, _)| is_word(name))?;
            let lengths = [lengths(&mut rest), of_type.clone()].concat();
            let is_initialized = rest.first().is_some_and(|token| token.text == "=");
            Some(Variable { name: name.text, line: name.line, lengths, is_initialized, ..common.clone() })
        };
        if common.is(&["precision"]) { Vec::new() } else { split(rest, ",").map_while(declarator).collect() }
    }

    pub fn meaning(&self, word: &'a str) -> &'a str {
        self.aliases.get(word).copied().unwrap_or(word)
    }
}

fn lengths(rest: &mut &[Token<'_>]) -> Vec<Option<usize>> {
    let length = |inside: &[Token<'_>]| match inside {
        [number] if !number.text.starts_with('0') => number.text.parse().ok(),
        _ => None,
    };
    std::iter::from_fn(|| bracketed(rest, "[")).map(length).collect()
}

pub fn is_word(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word
}
