//! Python's statements, whose blocks are told by their indentation.

use super::Parser;
use crate::import::code::{Class, Declaration, Function, Kind, Name, Node, among};

impl Parser<'_> {
    /// How far the line that the token here is on is indented.
    fn indentation(&self) -> usize {
        let before = self.token().map_or("", |token| &self.source[..token.at.start as usize]);
        before.len() - before.trim_end_matches([' ', '\t', '\u{a0}']).len()
    }

    /// A colon, and the statements that are indented further than their heading or stand on its line.
    fn suite(&mut self, heading: usize) -> Option<Node> {
        self.expect(":")?;
        let (start, mut statements) = (self.at, Vec::new());
        while !self.is_done() && (!self.at_line_start() || self.indentation() > heading) {
            statements.push(self.recovering(Self::python_statement));
        }
        Some(self.node(start, Kind::Sequence(statements)))
    }

    fn goes_on_with(&mut self, heading: usize, words: &str) -> bool {
        self.indentation() == heading && self.eat_any(words)
    }

    /// `a`, or `a, b` as a tuple.
    fn tuple(&mut self, item: fn(&mut Self) -> Option<Node>) -> Option<Node> {
        let (start, first) = (self.at, item(self)?);
        if self.peek() != "," {
            return Some(first);
        }
        let mut items = vec![first];
        while self.eat(",") && !self.is_cut_off() && !among(self.peek(), "= in") {
            items.push(item(self)?);
        }
        Some(self.node(start, Kind::List(items)))
    }

    fn assigned(&mut self) -> Option<Node> {
        let start = self.at;
        let left = self.tuple(|this| {
            this.attempt(|this| this.chain(0).filter(|_| this.peek() != "if")).or_else(|| this.expression())
        })?;
        if !self.is_cut_off() && self.eat(":") {
            self.annotation()?;
        }
        self.assignment(start, left, Self::assigned)
    }

    pub(super) fn python_statement(&mut self) -> Option<Node> {
        let (start, heading) = (self.at, self.indentation());
        let keywords = "def class if elif while for with try return break continue raise global nonlocal import \
                        from pass assert del @";
        if !self.eat_any(keywords) {
            let node = self.assigned()?;
            return (self.eat(";") || self.at_line_start()).then_some(node);
        }
        let kind = match self.text(start) {
            "def" => {
                let (name, parameters) = (self.word()?, self.parameters()?);
                self.skip_to(":");
                Kind::Function(Box::new(Function::new(name, parameters, self.suite(heading)?)))
            }
            "class" => {
                let name = self.word()?;
                let bases = self.arguments().unwrap_or_default();
                let base = bases.first().and_then(Node::name).cloned();
                let Kind::Sequence(members) = self.suite(heading)?.kind else { return None };
                Kind::Class(Box::new(Class { name, base, members, ..Class::default() }))
            }
            "if" | "elif" => {
                let (condition, then) = (self.expression()?, self.suite(heading)?);
                let otherwise = match self.peek() {
                    "elif" if self.indentation() == heading => self.nested(Self::python_statement)?,
                    _ if self.goes_on_with(heading, "else") => self.suite(heading)?,
                    _ => self.nothing(),
                };
                Kind::If(Box::new([condition, then, otherwise]))
            }
            "while" => {
                let (condition, body) = (self.expression()?, self.suite(heading)?);
                self.looping(condition, body, false)
            }
            "for" => {
                let pattern = self.tuple(Self::operand)?;
                self.expect("in")?;
                Kind::Each(Box::new([pattern, self.tuple(Self::expression)?, self.suite(heading)?]))
            }
            "with" => {
                let mut parts = Vec::new();
                while parts.is_empty() || self.eat(",") {
                    let value = self.expression()?;
                    let name = if self.eat("as") { self.operand()? } else { self.nothing() };
                    let declaration = Declaration::new(name, None, Some(value));
                    parts.push(self.node(start, Kind::Declare(Box::new(declaration))));
                }
                parts.push(self.suite(heading)?);
                Kind::Sequence(parts)
            }
            "try" => {
                let mut parts = vec![self.suite(heading)?];
                while self.goes_on_with(heading, "except else finally") {
                    let handles_failure = self.text(self.at - 1) == "except";
                    self.skip_to(":");
                    parts.extend(Some(self.suite(heading)?).filter(|_| !handles_failure));
                }
                Kind::Sequence(parts)
            }
            "return" if self.is_cut_off() => Kind::Return(Box::new(self.nothing())),
            "return" => Kind::Return(Box::new(self.tuple(Self::expression)?)),
            keyword => {
                let mut names: Vec<Name> = Vec::new();
                while !self.is_cut_off() && !self.eat(";") {
                    names.push(self.peek().into());
                    self.skip();
                }
                match keyword {
                    "break" => Kind::Break,
                    "continue" => Kind::Continue,
                    "del" if names.iter().any(|name| &**name == "[") => Kind::Unreadable,
                    "raise" => Kind::Throw,
                    "global" | "nonlocal" => Kind::Outer(names),
                    _ => Kind::Nothing,
                }
            }
        };
        Some(self.node(start, kind))
    }

    /// The `for`s and `if`s after an item, as loops and branches around it.
    pub(super) fn comprehension(&mut self, item: Node) -> Option<Node> {
        let start = self.at;
        let kind = if self.eat("for") {
            let pattern = self.tuple(Self::operand)?;
            self.expect("in")?;
            Kind::Each(Box::new([pattern, self.chain(0)?, self.nested(|this| this.comprehension(item))?]))
        } else if self.eat("if") {
            let (condition, then) = (self.chain(0)?, self.nested(|this| this.comprehension(item))?);
            Kind::If(Box::new([condition, then, self.nothing()]))
        } else {
            return Some(item);
        };
        Some(self.node(start, kind))
    }
}
