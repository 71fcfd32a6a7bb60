//! Rust's items, and its `match`.

use super::Parser;
use crate::import::code::{Class, Declaration, Function, Kind, Node, among};

impl Parser<'_> {
    pub(super) fn rust_item(&mut self) -> Option<Kind> {
        let start = self.at;
        // A label's name is no token, but its colon is.
        if self.eat(":") {
            return Some(Kind::Nothing);
        }
        while self.eat("#") {
            self.eat("!");
            self.skip();
        }
        let attributes: Vec<&str> = (start..self.at).map(|at| self.text(at)).collect();
        if self.eat("pub") && self.peek() == "(" {
            self.skip();
        }
        while among(self.text(self.at + 1), "fn impl unsafe") && self.eat_any("const async unsafe") {}
        if !self.eat_any("let const static fn struct impl mod type use extern enum trait macro_rules") {
            return (!attributes.is_empty()).then_some(Kind::Nothing);
        }
        let kind = match self.text(self.at - 1) {
            keyword @ ("let" | "const" | "static") => {
                let declaration = Declaration { is_static: keyword != "let", ..self.annotated()? };
                if self.eat("else") {
                    self.skip();
                }
                (self.eat(";") || self.at_line_start()).then_some(Kind::Declare(Box::new(declaration)))?
            }
            "fn" => {
                let name = self.word()?;
                self.skip_to("(");
                let parameters = self.parameters()?;
                let returns = self.eat("->").then(|| self.annotation()).flatten();
                self.skip_to("{ ;");
                let body = self.block()?;
                Kind::Function(Box::new(Function { returns, ..Function::new(name, parameters, body) }))
            }
            "struct" => {
                let name = self.word()?;
                self.skip_to("{ ( ;");
                let members = self.group("{", Self::fields).or_else(|| self.group("(", Self::fields));
                let (members, is_packed) = (members.unwrap_or_default(), attributes.contains(&"packed"));
                let may_be_reordered = !attributes.contains(&"repr");
                Kind::Class(Box::new(Class { name, base: None, members, is_packed, may_be_reordered }))
            }
            "impl" => {
                self.attempt(Self::generics);
                let mut name = self.word()?;
                self.skip_to("for {");
                if self.eat("for") {
                    name = self.word()?;
                }
                self.skip_to("{");
                let members = self.braced()?;
                Kind::Class(Box::new(Class { name, members, ..Class::default() }))
            }
            "mod" if self.text(self.at + 1) == "{" => {
                self.at += 1;
                Kind::Sequence(self.braced()?)
            }
            "type" => {
                let name = self.word()?;
                self.expect("=")?;
                Kind::Alias(name, Box::new(self.annotation()?))
            }
            keyword => {
                self.skip_to(if keyword == "use" { ";" } else { "; {" });
                self.skip();
                Kind::Nothing
            }
        };
        Some(kind)
    }

    /// The fields of a tuple struct go by their numbers.
    fn fields(&mut self) -> Option<Vec<Node>> {
        let mut fields = Vec::new();
        while !self.is_done() {
            while self.eat("#") {
                self.skip();
            }
            self.eat("pub");
            let start = self.at;
            let named = self.attempt(|this| this.word().filter(|_| this.eat(":")));
            let name = self.node(start, Kind::Name(named.unwrap_or_else(|| fields.len().to_string().into())));
            let field = Declaration::new(name, self.annotation(), None);
            fields.push(self.node(start, Kind::Declare(Box::new(field))));
            self.skip_to(",");
            self.eat(",");
        }
        Some(fields)
    }

    pub(super) fn arms(&mut self) -> Option<Vec<(Vec<Node>, Node)>> {
        let mut arms = Vec::new();
        while !self.is_done() {
            let mut patterns = Vec::new();
            while patterns.is_empty() || self.eat("|") {
                patterns.push(self.pattern()?);
            }
            self.skip_to("=>");
            self.expect("=>")?;
            arms.push((patterns, if self.peek() == "{" { self.block()? } else { self.expression()? }));
            self.eat(",");
        }
        Some(arms)
    }
}
