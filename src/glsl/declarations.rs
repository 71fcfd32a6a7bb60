//! A shader's inputs, outputs and uniforms, read leniently from its text.
//!
//! Reflection knows only what the driver kept, and not in what order it was written.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{
    Dialect, Token, TokenKind, Type,
    brackets::{bracketed, split},
    token::arguments,
    tokens, words,
};
use crate::{
    preset::{Stage, limits},
    vertex::evaluate_integer,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    In,
    Out,
    Uniform,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub storage: Storage,
    /// For a block with no instance name, this is empty.
    pub name: String,
    pub type_name: String,
    /// `Some(0)` for an array whose length is left open or cannot be read here.
    pub array: Option<u32>,
    pub location: Option<u32>,
    pub flat: bool,
    pub noperspective: bool,
    pub line: u32,
    /// Whether `members` are those of an interface block rather than a struct.
    pub is_block: bool,
    /// Shared, since one statement may declare any number of a large struct.
    pub members: Arc<[Declaration]>,
}

impl Declaration {
    pub fn glsl_type(&self) -> Option<Type> {
        Type::from_name(&self.type_name)
    }

    /// How many locations it takes as a vertex input.
    pub fn locations(&self) -> u32 {
        let columns = self.glsl_type().map_or(1, |glsl_type| glsl_type.columns as u32);
        columns.saturating_mul(self.array.unwrap_or(1).max(1))
    }
}

/// In source order.
pub fn declarations(source: &str, stage: Stage) -> Vec<Declaration> {
    let mut reader = Reader { stage, constants: HashMap::new(), structs: HashMap::new() };
    let code = reader.preprocess(&tokens(source).collect::<Vec<_>>());
    let mut seen = HashSet::new();
    statements(&code)
        .flat_map(|statement| reader.statement(statement, None))
        // Both branches of an `#if` that cannot be decided here may declare one name.
        .filter(|d| seen.insert((d.storage, d.name.clone(), d.is_block.then(|| d.type_name.clone()))))
        .collect()
}

/// Each vertex input with its location: its own, or else the lowest that is free, in source order.
pub fn input_locations(vertex_source: &str) -> Vec<(Declaration, u32)> {
    let mut inputs = declarations(vertex_source, Stage::Vertex);
    inputs.retain(|declaration| declaration.storage == Storage::In);
    let span = |input: &Declaration, location: u32| location..location.saturating_add(input.locations());
    let mut taken: Vec<_> = inputs.iter().filter_map(|input| Some(span(input, input.location?))).collect();
    let mut place = |input: Declaration| {
        let is_free = |&at: &u32| {
            let wanted = span(&input, at);
            wanted.end <= limits::LOCATIONS
                && taken.iter().all(|t| t.end <= wanted.start || wanted.end <= t.start)
        };
        let location = input.location.or_else(|| (0..limits::LOCATIONS).find(is_free))?;
        taken.push(span(&input, location));
        Some((input, location))
    };
    inputs.into_iter().filter_map(&mut place).collect()
}

struct Reader<'a> {
    stage: Stage,
    /// Macros and constants, with their values where those are whole numbers.
    constants: HashMap<&'a str, Option<i64>>,
    structs: HashMap<&'a str, Arc<[Declaration]>>,
}

impl<'a> Reader<'a> {
    /// The code outside directives, less the branches that are plainly not taken.
    fn preprocess(&mut self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let dialect = Dialect::from_tokens(tokens).unwrap_or(Dialect::WEBGL_1);
        self.constants.insert("__VERSION__", Some(dialect.version.into()));
        if dialect.es {
            self.constants.insert("GL_ES", Some(1));
        }
        // For each open `#if`: whether this branch may be taken, and whether no later one can be.
        let mut branches: Vec<(bool, bool)> = Vec::new();
        let mut code = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let active = branches.last().is_none_or(|&(possible, _)| possible);
            let Some(directive) = token.directive() else {
                code.extend((active && token.is_code() && !token.in_directive).then_some(*token));
                continue;
            };
            let arguments = arguments(&tokens[at..]);
            let condition = match (directive, arguments.as_slice()) {
                ("ifdef", [name]) => self.condition(&["defined", name]),
                ("ifndef", [name]) => self.condition(&["!", "defined", name]),
                ("if" | "elif", words) => self.condition(words),
                ("else", _) => Some(true),
                _ => None,
            };
            match (directive, arguments.as_slice(), branches.last_mut()) {
                ("if" | "ifdef" | "ifndef", ..) => {
                    branches.push((active && condition != Some(false), !active || condition == Some(true)))
                }
                ("elif" | "else", _, Some((possible, done))) => {
                    *possible = !*done && condition != Some(false);
                    *done |= condition == Some(true);
                }
                ("endif", ..) => _ = branches.pop(),
                ("define", [name, value @ ..], _) if active => {
                    _ = self.constants.insert(name, self.integer(value))
                }
                ("undef", [name], _) if active => _ = self.constants.remove(name),
                _ => {}
            }
        }
        code
    }

    /// `None` where it is too involved to decide here.
    fn condition(&self, words: &[&str]) -> Option<bool> {
        let compare = |name: &str, number: &str| Some(self.integer(&[name])?.cmp(&self.integer(&[number])?));
        match *words {
            ["defined", name] | ["defined", "(", name, ")"] => Some(self.constants.contains_key(name)),
            ["!", "defined", name] | ["!", "defined", "(", name, ")"] => {
                Some(!self.constants.contains_key(name))
            }
            [name, ">", "=", number] => Some(compare(name, number)?.is_ge()),
            [name, "<", "=", number] => Some(compare(name, number)?.is_le()),
            [name, "=", "=", number] => Some(compare(name, number)?.is_eq()),
            [name, ">", number] => Some(compare(name, number)?.is_gt()),
            [name, "<", number] => Some(compare(name, number)?.is_lt()),
            _ => Some(self.integer(words)? != 0),
        }
    }

    fn integer(&self, words: &[&str]) -> Option<i64> {
        let value = |word: &&str| {
            self.constants.get(word).copied().flatten().map_or(word.to_string(), |n| n.to_string())
        };
        evaluate_integer(&words.iter().map(value).collect::<Vec<_>>().join(" ")).ok()
    }

    fn count(&self, tokens: &[Token<'_>]) -> Option<u32> {
        self.integer(&texts(tokens))?.try_into().ok()
    }

    /// `outer` is the storage of the block or struct that the statement is a member of.
    fn statement(&mut self, mut rest: &[Token<'a>], outer: Option<Storage>) -> Vec<Declaration> {
        let (mut storage, mut location, mut flat, mut noperspective) = (outer, None, false, false);
        while let Some((word, after)) =
            rest.split_first().filter(|(t, _)| t.text == "layout" || words::is_qualifier(t.text))
        {
            rest = after;
            match (word.text, self.stage) {
                ("in" | "attribute", _) | ("varying", Stage::Fragment) => storage = Some(Storage::In),
                ("out" | "varying", _) => storage = Some(Storage::Out),
                ("uniform", _) => storage = Some(Storage::Uniform),
                ("flat", _) => flat = true,
                ("noperspective", _) => noperspective = true,
                ("layout", _) => {
                    let items = bracketed(&mut rest, "(").unwrap_or_default();
                    let item = split(items, ",").find(|item| texts(item).starts_with(&["location", "="]));
                    location = item.and_then(|item| self.count(&item[2..])).or(location);
                }
                _ => {}
            }
        }
        let is_struct = rest.first().is_some_and(|token| token.text == "struct");
        let Some((type_token, mut rest)) = rest[usize::from(is_struct)..].split_first() else {
            return Vec::new();
        };
        let body = bracketed(&mut rest, "{");
        // GLSL has no definitions inside definitions, so that is where reading stops.
        let members: Arc<[Declaration]> = match body.filter(|_| outer.is_none()) {
            Some(body) => {
                let inner = storage.or(Some(Storage::Uniform));
                split(body, ";").flat_map(|member| self.statement(member, inner)).collect()
            }
            None => self.structs.get(type_token.text).cloned().unwrap_or_default(),
        };
        if is_struct && weight(&members) <= MOST_MEMBERS {
            self.structs.insert(type_token.text, members.clone());
        }
        let type_array = bracketed(&mut rest, "[");

        let mut found = Vec::new();
        for declarator in split(rest, ",") {
            let is_block = body.is_some() && !is_struct;
            let (name, mut rest) = match declarator.split_first() {
                Some((name, rest)) if name.kind == TokenKind::Word => (*name, rest),
                None if is_block => (Token { text: "", ..*type_token }, declarator),
                _ => continue,
            };
            let array =
                bracketed(&mut rest, "[").or(type_array).map(|length| self.count(length).unwrap_or(0));
            match (storage, rest.split_first()) {
                (None, Some((equals, value))) if equals.text == "=" => {
                    self.constants.insert(name.text, self.integer(&texts(value)));
                }
                (Some(storage), next) if next.is_none_or(|(next, _)| next.text != "(") => {
                    found.push(Declaration {
                        storage,
                        name: name.text.to_owned(),
                        type_name: type_token.text.to_owned(),
                        array,
                        location: location.take(),
                        flat,
                        noperspective,
                        line: name.line,
                        is_block,
                        members: members.clone(),
                    })
                }
                _ => {}
            }
        }
        found
    }
}

/// Structs of structs can grow as fast as powers do; larger ones are treated as unknown types.
const MOST_MEMBERS: usize = 256;

fn weight(members: &[Declaration]) -> usize {
    members.iter().map(|member| 1 + weight(&member.members)).sum()
}

fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// The statements at the top level, without the functions.
fn statements<'t, 'a>(code: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    split(code, ";").map(|mut statement| {
        // A function has no `;` after it, so it stands in front of the next statement.
        while let Some(brace) =
            statement.windows(2).position(|pair| pair[0].text == ")" && pair[1].text == "{")
        {
            statement = &statement[brace + 1..];
            if bracketed(&mut statement, "{").is_none() {
                return &[][..];
            }
        }
        statement
    })
}
