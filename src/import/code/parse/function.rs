//! Functions, their parameters, and classes.

use super::Parser;
use crate::import::code::{Class, Declaration, Function, Kind, Language::*, Name, Node, Passing, among};

impl Parser<'_> {
    /// A name, or a list or record of names.
    pub(super) fn pattern(&mut self) -> Option<Node> {
        let outer = std::mem::replace(&mut self.in_condition, false);
        let pattern = self.prefixed();
        self.in_condition = outer;
        pattern
    }

    /// `pattern: Type = value`, where only the pattern must be there.
    pub(super) fn annotated(&mut self) -> Option<Declaration> {
        let start = self.at;
        let pattern = match self.eat("...") || (self.language == Python && self.eat_any("* **")) {
            true => self.operand().map(|name| self.node(start, Kind::Spread(Box::new(name))))?,
            false if self.language == Rust => self.pattern()?,
            false => self.operand()?,
        };
        self.eat_any("? !");
        let mut passing = Passing::Value;
        let mut of = None;
        if self.eat(":") {
            passing = if self.peek() == "&" { Passing::Reference } else { passing };
            of = Some(self.annotation()?).filter(|_| self.language == Rust);
        }
        let value = if self.eat("=") { Some(self.expression()?) } else { None };
        Some(Declaration { passing, ..Declaration::new(pattern, of, value) })
    }

    /// A function's parameters. One that cannot be read keeps its place.
    pub(super) fn parameters(&mut self) -> Option<Vec<Declaration>> {
        self.group("(", |this| {
            let mut parameters = Vec::new();
            while !this.is_done() && (this.peek(), this.text(this.at + 1)) != ("void", "") {
                let read = if this.language.is_like_c() { Self::c_parameter } else { Self::annotated };
                parameters
                    .push(this.attempt(read).unwrap_or_else(|| Declaration::new(this.nothing(), None, None)));
                this.skip_to(",");
                this.eat(",");
            }
            this.skip_to("");
            Some(parameters)
        })
    }

    /// A function where a value is expected.
    pub(super) fn closure(&mut self) -> Option<Node> {
        let start = self.at;
        self.eat_any("async move");
        let arrow = if self.language == Java && self.text(self.after(self.at)) == "->" { "->" } else { "=>" };
        let (mut name, mut parameters) = (Name::from(""), Vec::new());
        match (self.peek(), self.language) {
            ("function", JavaScript) => {
                self.at += 1;
                name = self.word().unwrap_or(name);
                parameters = self.parameters()?;
                self.skip_to("{");
            }
            (_, JavaScript | Java) if self.text(self.after(self.at)) == arrow => {
                match self.word() {
                    Some(only) => {
                        parameters.push(Declaration::new(self.node(start, Kind::Name(only)), None, None))
                    }
                    None => parameters = self.parameters()?,
                }
                self.at += 1;
            }
            ("[", C) if among(self.text(self.after(self.at)), "( {") => {
                self.skip();
                parameters = self.parameters().unwrap_or_default();
                self.skip_to("{");
            }
            ("||", Rust) => self.at += 1,
            (opening @ "|", Rust) | (opening @ "lambda", Python) => {
                self.at += 1;
                while !self.eat(if opening == "|" { "|" } else { ":" }) {
                    let read = |this: &mut Self| Some(Declaration::new(this.operand()?, None, None));
                    parameters.push(if opening == "|" { self.annotated()? } else { read(self)? });
                    self.eat(",");
                }
            }
            _ => return None,
        }
        let body = match self.peek() {
            "{" if self.language != Python => self.block()?,
            _ => self.expression().map(|value| Node { at: value.at, kind: Kind::Return(Box::new(value)) })?,
        };
        Some(self.node(start, Kind::Function(Box::new(Function::new(name, parameters, body)))))
    }

    /// JavaScript's `name(parameters) { … }`, in a class or a record.
    pub(super) fn method(&mut self) -> Option<Node> {
        let start = self.at;
        let (name, parameters) = (self.word().filter(|_| self.language == JavaScript)?, self.parameters()?);
        if self.eat(":") {
            self.annotation()?;
        }
        let body = self.block()?;
        Some(self.node(start, Kind::Function(Box::new(Function::new(name, parameters, body)))))
    }

    /// A class, from `class` or `struct` to the closing brace, in C, Java or JavaScript.
    pub(super) fn class(&mut self) -> Option<Kind> {
        let start = self.at;
        self.at += 1;
        self.skip_attributes();
        let name = self.word().unwrap_or_else(|| "".into());
        let inherits = self.eat_any(": extends implements final");
        (inherits || self.peek() == "{").then_some(())?;
        self.eat_any("public private protected");
        let base = self.word();
        self.skip_to("{ ;");
        let members = self.group("{", |this| {
            let members =
                std::iter::from_fn(|| (!this.is_done()).then(|| this.recovering(|this| this.member(&name))));
            Some(members.collect())
        })?;
        let end = self.at;
        self.skip_attributes();
        let says_packed = |at: usize| self.text(at) == "packed";
        let is_packed = (start..end.min(start + 8)).chain(end..self.at).any(says_packed)
            || self.packed.iter().any(|word| among(word, &name) || *word == self.peek());
        Some(Kind::Class(Box::new(Class { name, base, members, is_packed, may_be_reordered: false })))
    }

    fn skip_attributes(&mut self) {
        while self.eat_any("__attribute__ alignas") {
            self.skip();
        }
    }

    fn member(&mut self, class: &Name) -> Option<Node> {
        if self.language != JavaScript {
            return self.attempt(|this| this.constructor(Some(class))).or_else(|| self.statement());
        }
        let (start, mut is_static) = (self.at, false);
        while self.is_word(self.at + 1) && self.eat_any("static async get set public private readonly") {
            is_static |= self.text(self.at - 1) == "static";
        }
        self.attempt(Self::method).or_else(|| {
            let field = (self.peek() != ";").then(|| self.annotated());
            self.eat(";");
            let kind = match field {
                Some(field) => Kind::Declare(Box::new(Declaration { is_static, ..field? })),
                None => Kind::Nothing,
            };
            Some(self.node(start, kind))
        })
    }
}
