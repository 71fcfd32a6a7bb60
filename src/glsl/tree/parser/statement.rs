//! What stands in a function's body.

use super::{Kind, Parser};

impl Parser<'_> {
    /// Always makes one node.
    pub(super) fn statement(&mut self) {
        self.nested(|parser| match (parser.peek(), parser.text_at(parser.at + 1)) {
            ("{", _) => parser.block(),
            ("if", _) => parser.after_keyword(Kind::If, Self::branches),
            ("for", _) => parser.after_keyword(Kind::For, Self::for_loop),
            ("while", _) => parser.after_keyword(Kind::While, Self::governed),
            ("switch", "(") => parser.after_keyword(Kind::Switch, Self::governed),
            ("do", _) => parser.after_keyword(Kind::Do, |parser| {
                parser.statement();
                parser.expect("while");
                parser.bracketed_condition();
                parser.expect(";");
            }),
            ("case", _) | ("default", ":") => parser.after_keyword(Kind::Label, |parser| parser.up_to(":")),
            ("return" | "break" | "continue" | "discard", _) => {
                parser.after_keyword(Kind::Jump, |parser| parser.up_to(";"))
            }
            _ if parser.starts_declaration() => parser.declaration(),
            _ => parser.node(Kind::Statement, |parser| parser.up_to(";")),
        });
    }

    fn block(&mut self) {
        self.after_keyword(Kind::Block, |parser| {
            parser.until("}", Self::statement);
            parser.expect("}");
        });
    }

    fn after_keyword(&mut self, kind: Kind, rest: fn(&mut Self)) {
        self.node(kind, |parser| {
            parser.advance();
            rest(parser);
        });
    }

    /// An expression or nothing, and then `close`.
    fn up_to(&mut self, close: &str) {
        if self.peek() != close {
            self.expression();
        }
        self.expect(close);
    }

    fn branches(&mut self) {
        self.governed();
        while self.eat("else") {
            if !self.eat("if") {
                return self.statement();
            }
            self.governed();
        }
    }

    /// A condition in brackets, and the statement that it governs.
    fn governed(&mut self) {
        self.bracketed_condition();
        self.statement();
    }

    fn bracketed_condition(&mut self) {
        self.expect("(");
        self.condition(")");
    }

    fn condition(&mut self, close: &str) {
        self.node(Kind::Condition, |parser| {
            if parser.starts_declaration() {
                parser.node(Kind::Declaration, |parser| {
                    parser.qualified_type();
                    parser.declarator();
                });
            } else if parser.peek() != close {
                parser.expression();
            }
        });
        self.expect(close);
    }

    fn for_loop(&mut self) {
        self.expect("(");
        self.statement();
        self.condition(";");
        self.node(Kind::Step, |parser| {
            if parser.peek() != ")" {
                parser.expression();
            }
        });
        self.expect(")");
        self.statement();
    }
}
