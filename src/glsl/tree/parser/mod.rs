//! Tokens to nodes. It takes anything, and a mistake in one function never reaches into another.

mod declaration;
mod expression;
mod statement;

use std::ops::Range;

use super::{Kind, Lexeme};
use crate::glsl::{TokenKind, words};

/// Statements within statements, and brackets within brackets. Anything deeper is passed over.
const MOST_DEPTH: usize = 450;

/// How far to look for the end of an array's length.
const LOOKAHEAD: usize = 64;

pub struct NodeData {
    pub kind: Kind,
    pub key: usize,
    pub tokens: Range<usize>,
    pub children: Range<usize>,
    pub first_descendant: usize,
    pub parent: Option<usize>,
}

pub struct Parser<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    at: usize,
    /// Nothing from here on can be seen for now.
    end: usize,
    depth: usize,
    /// The nodes that have no parent yet.
    orphans: Vec<usize>,
    pub nodes: Vec<NodeData>,
    pub children: Vec<usize>,
    pub errors: Vec<usize>,
}

/// Where a node begins.
#[derive(Clone, Copy)]
struct Marker {
    token: usize,
    orphans: usize,
    nodes: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, lexemes: &'a [Lexeme]) -> Self {
        let (orphans, children, errors) = Default::default();
        let nodes = Vec::with_capacity(lexemes.len());
        Self { text, lexemes, at: 0, end: lexemes.len(), depth: 0, orphans, nodes, children, errors }
    }

    /// The last lexeme is only the end of the text.
    pub fn shader(mut self) -> Self {
        let root = self.mark();
        for end in self.function_starts().into_iter().chain([self.lexemes.len() - 1]) {
            self.end = end;
            self.until("", Self::global);
        }
        self.finish(root, Kind::Root);
        self
    }

    pub fn whole_expression(mut self) -> Self {
        self.expression();
        self
    }

    /// The first token of each `type name(…) {`. That can only be a function, whatever was left open before it.
    fn function_starts(&self) -> Vec<usize> {
        let (mut starts, mut open) = (Vec::new(), Vec::new());
        for at in 0..self.end {
            match self.text_at(at) {
                "(" => open.push(at),
                ")" => {
                    let head = open.pop().filter(|_| self.text_at(at + 1) == "{");
                    starts.extend(
                        head.and_then(|open| self.start_of_head(open))
                            .filter(|start| Some(start) > starts.last()),
                    );
                }
                ";" | "{" | "}" => open.clear(),
                _ => {}
            }
        }
        starts
    }

    fn start_of_head(&self, open: usize) -> Option<usize> {
        let mut start = open.checked_sub(2).filter(|_| self.is_name_at(open - 1))?;
        for _ in 0..LOOKAHEAD {
            if self.text_at(start) != "]" {
                break;
            }
            start = (start.saturating_sub(LOOKAHEAD)..start)
                .rfind(|&at| self.text_at(at) == "[")?
                .checked_sub(1)?;
        }
        let qualifiers = (0..start).rev().take_while(|&at| words::is_qualifier(self.text_at(at))).count();
        // What ends in a bracket there is `subroutine(…)`, or a mistake.
        let is_subroutine = start >= 4 && self.text_at(start - 4) == "subroutine";
        self.is_name_at(start).then(|| start - if is_subroutine { 4 } else { qualifiers })
    }

    fn text_at(&self, at: usize) -> &'a str {
        self.lexemes[..self.end].get(at).map_or("", |lexeme| &self.text[lexeme.spelling.clone()])
    }

    fn kind_at(&self, at: usize) -> TokenKind {
        self.lexemes[..self.end].get(at).map_or(TokenKind::Space, |lexeme| lexeme.kind)
    }

    /// Most qualifiers are plain names in older versions, so only their place tells.
    fn is_name_at(&self, at: usize) -> bool {
        self.kind_at(at) == TokenKind::Word
            && !matches!(
                self.text_at(at),
                "if" | "else"
                    | "for"
                    | "while"
                    | "do"
                    | "return"
                    | "break"
                    | "continue"
                    | "discard"
                    | "struct"
                    | "const"
                    | "uniform"
            )
    }

    /// Past any `[…]` that start here.
    fn past_dimensions(&self, start: usize) -> usize {
        let mut depth = 0;
        let is_past = |&at: &usize| {
            depth += i32::from(self.text_at(at) == "[");
            let is_outside = depth == 0;
            depth -= i32::from(self.text_at(at) == "]");
            is_outside
        };
        (start..start + LOOKAHEAD).find(is_past).unwrap_or(start)
    }

    fn peek(&self) -> &'a str {
        self.text_at(self.at)
    }

    /// Gives the token that it has passed.
    fn advance(&mut self) -> usize {
        let token = self.at;
        self.at = self.end.min(token + 1);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) {
        if !self.eat(text) {
            self.errors.push(self.at);
        }
    }

    fn mark(&self) -> Marker {
        Marker { token: self.at, orphans: self.orphans.len(), nodes: self.nodes.len() }
    }

    fn finish(&mut self, start: Marker, kind: Kind) {
        self.finish_with_key(start, kind, start.token);
    }

    fn finish_with_key(&mut self, start: Marker, kind: Kind, key: usize) {
        let (id, first_child) = (self.nodes.len(), self.children.len());
        for child in self.orphans.drain(start.orphans..) {
            self.nodes[child].parent = Some(id);
            self.children.push(child);
        }
        let (tokens, children) = (start.token..self.at, first_child..self.children.len());
        self.nodes.push(NodeData {
            kind,
            key,
            tokens,
            children,
            first_descendant: start.nodes,
            parent: None,
        });
        self.orphans.push(id);
    }

    fn node(&mut self, kind: Kind, parse: impl FnOnce(&mut Self)) {
        let start = self.mark();
        parse(self);
        self.finish(start, kind);
    }

    /// An `Error` node of so many tokens.
    fn error(&mut self, tokens: usize) {
        self.errors.push(self.at);
        self.node(Kind::Error, |parser| parser.at = parser.end.min(parser.at + tokens));
    }

    /// Parses items until `close` is next, and passes over whatever is none.
    fn until(&mut self, close: &str, item: fn(&mut Self)) {
        while self.at < self.end && self.peek() != close {
            let start = self.at;
            item(self);
            if self.at == start {
                self.error(1);
            }
        }
    }

    /// Items with commas between them, and then `close`.
    fn separated(&mut self, close: &str, item: fn(&mut Self)) {
        while self.peek() != close {
            item(self);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close);
    }

    /// For something that can hold more of its kind.
    fn nested(&mut self, parse: fn(&mut Self)) {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            self.error(1)
        } else {
            parse(self)
        }
        self.depth -= 1;
    }
}
