//! What operators work on.

use super::Parser;
use crate::import::code::{Kind, Language::*, Node, TokenKind, Type};

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Option<Node> {
        let (start, token) = (self.at, self.token()?);
        match token.kind {
            TokenKind::Number => return self.number(),
            TokenKind::Text | TokenKind::Verbatim => return self.string(),
            _ => {}
        }
        if let Some(function) = self.attempt(Self::closure) {
            return Some(function);
        }
        let kind = match (self.peek(), self.language) {
            ("(", _) => self.group("(", Self::parenthesised)?,
            ("{" | "unsafe" | "if" | "match" | "loop" | "return" | "break" | "continue", Rust) => {
                return self.nested(Self::control);
            }
            ("let", Rust) => {
                self.at += 1;
                let pattern = self.nested(Self::pattern)?;
                self.expect("=")?;
                Kind::Matches(Box::new([pattern, self.nested(|this| this.chain(2))?]))
            }
            (open @ ("[" | "{"), _) => return self.list(open),
            // JavaScript's `new` is a call like any other to the parser.
            ("new", JavaScript) | ("::", _) => {
                self.at += 1;
                return self.nested(Self::operand);
            }
            ("new", C | Java) => self.new_value()?,
            _ => Kind::Name(self.word()?),
        };
        Some(self.node(start, kind))
    }

    /// One expression, or a tuple.
    fn parenthesised(&mut self) -> Option<Kind> {
        let mut items = self.items(false);
        let is_tuple = items.len() != 1 || self.text(self.at - 1) == ",";
        Some(if is_tuple { Kind::List(items) } else { items.pop()?.kind })
    }

    /// `new Shader(a, b)`, `new float[9]` or `new float[] { 1, 2 }`.
    fn new_value(&mut self) -> Option<Kind> {
        self.at += 1;
        let of = match self.peek() {
            "(" | "[" => Type::Named("auto".into(), Vec::new()),
            _ => self.c_type()?,
        };
        let of = Box::new(self.dimensions(of)?);
        let arguments = match self.peek() {
            "(" => self.arguments()?,
            _ => Vec::new(),
        };
        Some(match self.peek() {
            "{" => Kind::Cast(of, Box::new(self.list("{")?)),
            _ => Kind::New(of, arguments),
        })
    }
}
