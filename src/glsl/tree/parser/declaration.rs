//! Variables, structs, blocks and functions.

use super::{Kind, Marker, Parser};
use crate::glsl::{TokenKind, words};

impl Parser<'_> {
    pub(super) fn global(&mut self) {
        match self.peek() {
            ";" => self.node(Kind::Statement, |parser| _ = parser.advance()),
            _ if self.starts_declaration() => self.declaration(),
            _ => {}
        }
    }

    pub(super) fn starts_declaration(&self) -> bool {
        // `float[3] a` declares, and `float[3](…)` does not.
        let is_typed = self.is_name_at(self.at) && self.is_name_at(self.past_dimensions(self.at + 1));
        let is_bare_type = self.text_at(self.at + 1) == ";" && words::is_type(self.peek());
        // A name that is still being typed stands in front of the next statement, which may start with a type.
        let is_unfinished =
            words::is_type(self.text_at(self.at + 1)) && !self.is_qualifier() && self.peek() != "precision";
        (is_typed && !is_unfinished) || is_bare_type || self.peek() == "struct" || self.is_qualifier()
    }

    fn is_qualifier(&self) -> bool {
        match self.peek() {
            "const" | "uniform" | "in" | "out" => true,
            "layout" | "subroutine" if self.text_at(self.at + 1) == "(" => true,
            word => {
                self.kind_at(self.at + 1) == TokenKind::Word
                    && (words::is_qualifier(word) || word == "subroutine")
            }
        }
    }

    pub(super) fn declaration(&mut self) {
        let start = self.mark();
        if self.eat("precision") {
            self.at = self.end.min(self.at + 2);
            self.expect(";");
            return self.finish(start, Kind::Precision);
        }
        self.qualified_type();
        if self.is_name_at(self.at) && self.text_at(self.at + 1) == "(" {
            return self.function(start);
        }
        // `invariant a, b;` has only names.
        self.eat(",");
        self.separated(";", Self::declarator);
        self.finish(start, Kind::Declaration);
    }

    pub(super) fn qualified_type(&mut self) {
        self.node(Kind::Qualifiers, |parser| {
            while parser.is_qualifier() {
                let start = parser.mark();
                if matches!(parser.text_at(parser.at), "layout" | "subroutine")
                    && parser.text_at(parser.at + 1) == "("
                {
                    parser.at += 2;
                    parser.separated(")", Self::layout_item);
                    parser.finish(start, Kind::Layout);
                } else {
                    parser.advance();
                }
            }
        });
        if self.peek() == "struct" || self.is_name_at(self.at) {
            self.node(Kind::Type, |parser| {
                if parser.peek() == "struct" || parser.text_at(parser.at + 1) == "{" {
                    parser.nested(Self::record);
                } else {
                    parser.advance();
                }
                parser.dimensions();
            });
        }
    }

    fn layout_item(&mut self) {
        self.node(Kind::LayoutItem, |parser| {
            parser.at += usize::from(parser.is_name_at(parser.at));
            if parser.eat("=") {
                parser.assignment();
            }
        });
    }

    fn record(&mut self) {
        let start = self.mark();
        self.eat("struct");
        let name = if self.is_name_at(self.at) { self.advance() } else { start.token };
        if self.eat("{") {
            self.until("}", Self::global);
            self.expect("}");
        }
        self.finish_with_key(start, Kind::Record, name);
    }

    pub(super) fn dimensions(&mut self) {
        while self.peek() == "[" {
            self.node(Kind::Dimension, |parser| {
                parser.advance();
                parser.separated("]", Self::assignment);
            });
        }
    }

    pub(super) fn declarator(&mut self) {
        if !self.is_name_at(self.at) || words::is_type(self.peek()) && self.is_name_at(self.at + 1) {
            return self.error(0);
        }
        self.node(Kind::Declarator, |parser| {
            parser.advance();
            parser.dimensions();
            if parser.peek() == "=" {
                parser.node(Kind::Initializer, |parser| {
                    parser.advance();
                    parser.initial_value();
                });
            }
        });
    }

    fn initial_value(&mut self) {
        let start = self.mark();
        if !self.eat("{") {
            return self.assignment();
        }
        self.separated("}", |parser| parser.nested(Self::initial_value));
        self.finish(start, Kind::List);
    }

    /// From its name on.
    fn function(&mut self, start: Marker) {
        let name = self.at;
        self.at += 2;
        self.separated(")", |parser| {
            parser.node(Kind::Parameter, |parser| {
                parser.qualified_type();
                if parser.is_name_at(parser.at) {
                    parser.declarator();
                }
            })
        });
        self.finish_with_key(start, Kind::Prototype, name);
        if self.peek() == "{" && self.depth == 0 {
            self.body()
        } else {
            self.expect(";")
        }
        self.finish_with_key(start, Kind::Function, name);
    }

    /// Where the braces up to the next function do not match, the indentation says where this one ends.
    fn body(&mut self) {
        let depths = (self.at..self.end).scan(0, |depth, at| {
            *depth += i32::from(self.text_at(at) == "{") - i32::from(self.text_at(at) == "}");
            Some((at, *depth))
        });
        let is_balanced = depths.clone().last().is_some_and(|(_, depth)| depth == 0);
        let is_at_margin = |at: usize| self.text[..self.lexemes[at].span.start].ends_with('\n');
        let mut closes =
            depths.skip(1).filter(|&(at, depth)| if is_balanced { depth == 0 } else { is_at_margin(at) });
        let close = closes.next().map_or(self.end, |(at, _)| at);
        let (end, is_closed) = (self.end, self.text_at(close) == "}");
        self.errors.extend((!is_balanced).then_some(close));
        self.node(Kind::Block, |parser| {
            (parser.at, parser.end) = (parser.at + 1, close);
            parser.until("", Self::statement);
            (parser.at, parser.end) = (close + usize::from(is_closed), end);
        });
    }
}
