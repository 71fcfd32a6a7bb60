//! Expressions. Each function here makes one node, and a long chain of operators takes no recursion.

use super::{Kind, Marker, Parser};
use crate::glsl::{TokenKind, words};

/// Higher binds tighter.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        let start = self.mark();
        self.assignment();
        while self.peek() == "," {
            let comma = self.advance();
            self.assignment();
            self.finish_with_key(start, Kind::Binary, comma);
        }
    }

    pub(super) fn assignment(&mut self) {
        self.nested(|parser| {
            // These group from the right, so the last to begin is the first to end.
            let mut open = Vec::new();
            loop {
                let start = parser.mark();
                parser.binary();
                if parser.peek() == "?" {
                    open.push((start, Kind::Conditional, parser.advance()));
                    parser.expression();
                    parser.expect(":");
                } else if parser.peek().ends_with('=') {
                    open.push((start, Kind::Assignment, parser.advance()));
                } else {
                    break;
                }
            }
            open.into_iter().rev().for_each(|(start, kind, key)| parser.finish_with_key(start, kind, key));
        });
    }

    fn binary(&mut self) {
        // The operators that wait for the end of their right side, each tighter than the one before.
        let mut open: Vec<(Marker, usize, Option<u8>)> = Vec::new();
        loop {
            let mut start = self.mark();
            self.unary();
            let next = precedence(self.peek());
            while let Some((left, operator, _)) = open.pop_if(|(.., earlier)| *earlier >= next) {
                self.finish_with_key(left, Kind::Binary, operator);
                start = left;
            }
            if next.is_none() {
                return;
            }
            open.push((start, self.advance(), next));
        }
    }

    fn unary(&mut self) {
        let mut prefixes = Vec::new();
        while matches!(self.peek(), "-" | "+" | "!" | "~" | "++" | "--") {
            prefixes.push(self.mark());
            self.advance();
        }
        let start = self.mark();
        self.primary();
        while matches!(self.peek(), "[" | "." | "++" | "--") {
            let mut key = self.advance();
            let kind = match self.text_at(key) {
                "[" => {
                    self.expression();
                    self.expect("]");
                    Kind::Index
                }
                "." if !self.is_operand() => {
                    self.errors.push(self.at);
                    Kind::Member
                }
                "." => {
                    key = self.advance();
                    if self.eat("(") && self.eat(")") { Kind::Length } else { Kind::Member }
                }
                _ => Kind::Unary,
            };
            self.finish_with_key(start, kind, key);
        }
        prefixes.into_iter().rev().for_each(|start| self.finish(start, Kind::Unary));
    }

    /// After half a line, a type with a name is the next statement.
    fn is_operand(&self) -> bool {
        self.is_name_at(self.at) && !(self.is_name_at(self.at + 1) && words::is_type(self.peek()))
    }

    fn primary(&mut self) {
        let start = self.mark();
        let kind = if self.kind_at(self.at) == TokenKind::Number || matches!(self.peek(), "true" | "false") {
            self.advance();
            Kind::Literal
        } else if self.eat("(") {
            self.expression();
            self.expect(")");
            Kind::Parentheses
        } else if !self.is_operand() {
            return self.error(0);
        } else if self.text_at(self.past_dimensions(self.at + 1)) == "(" {
            self.node(Kind::Type, |parser| {
                parser.advance();
                parser.dimensions();
            });
            self.expect("(");
            self.eat("void");
            self.separated(")", Self::assignment);
            Kind::Call
        } else {
            self.advance();
            Kind::Name
        };
        self.finish(start, kind);
    }
}
