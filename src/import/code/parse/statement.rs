//! Statements in the languages that have braces.

use super::Parser;
use crate::import::code::{Declaration, Kind, Language::*, Loop, Node, Passing, among};

impl Parser<'_> {
    /// Everything up to the limit.
    pub(super) fn statements(&mut self) -> Vec<Node> {
        std::iter::from_fn(|| (!self.is_done()).then(|| self.recovering(Self::statement))).collect()
    }

    /// The statements in the braces that open here.
    pub(super) fn braced(&mut self) -> Option<Vec<Node>> {
        self.group("{", |this| Some(this.statements()))
    }

    /// A statement that cannot be read ends with its line, its `;` or its block.
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Option<Node>) -> Node {
        let start = self.at;
        self.attempt(read).filter(|_| self.at > start).unwrap_or_else(|| {
            loop {
                let is_last = among(self.peek(), "; {");
                self.skip();
                if is_last || (self.at_line_start() && self.peek() != "{") {
                    return self.node(start, Kind::Unreadable);
                }
            }
        })
    }

    pub(super) fn statement(&mut self) -> Option<Node> {
        let start = self.at;
        if self.eat(";") {
            return Some(self.nothing());
        }
        let special = match self.language {
            Python => return self.python_statement(),
            C | Java => self.attempt(Self::c_declaration),
            Rust => self.attempt(Self::rust_item),
            JavaScript => self.attempt(Self::script_declaration),
        };
        if let Some(kind) = special {
            return Some(self.node(start, kind));
        }
        if let Some(node) = self.attempt(Self::control) {
            return Some(node);
        }
        let node = self.expressions()?;
        (self.eat(";") || self.at_line_start() || self.text(self.at - 1) == "}").then_some(node)
    }

    /// One expression, or several with commas between.
    fn expressions(&mut self) -> Option<Node> {
        let (start, mut nodes) = (self.at, vec![self.expression()?]);
        while self.eat(",") {
            nodes.push(self.expression()?);
        }
        if nodes.len() == 1 { nodes.pop() } else { Some(self.node(start, Kind::Sequence(nodes))) }
    }

    pub(super) fn block(&mut self) -> Option<Node> {
        let start = self.at;
        self.braced().map(|statements| self.node(start, Kind::Block(statements)))
    }

    fn body(&mut self) -> Option<Node> {
        self.nested(if self.peek() == "{" { Self::block } else { Self::statement })
    }

    pub(super) fn condition(&mut self) -> Option<Node> {
        if self.language != Rust {
            return self.group("(", Self::expression);
        }
        let outer = std::mem::replace(&mut self.in_condition, true);
        let condition = self.expression();
        self.in_condition = outer;
        condition
    }

    pub(super) fn looping(&self, condition: Node, body: Node, tests_last: bool) -> Kind {
        Kind::Loop(Box::new(Loop { condition, step: self.nothing(), body, tests_last }))
    }

    /// Blocks, branches, loops, and the ways out of them.
    pub(super) fn control(&mut self) -> Option<Node> {
        if self.peek() == "{" {
            return self.block();
        }
        let start = self.at;
        let kind = match (&*self.word()?, self.language) {
            ("if", _) => {
                let (condition, then) = (self.condition()?, self.body()?);
                let otherwise = match self.eat("else") {
                    true if self.language == Rust => self.nested(Self::control)?,
                    true => self.body()?,
                    false => self.nothing(),
                };
                Kind::If(Box::new([condition, then, otherwise]))
            }
            ("while", _) => {
                let (condition, body) = (self.condition()?, self.body()?);
                self.looping(condition, body, false)
            }
            ("do", _) => {
                let body = self.body()?;
                self.expect("while")?;
                let condition = self.condition()?;
                self.looping(condition, body, true)
            }
            ("loop", Rust) => {
                let body = self.block()?;
                self.looping(self.one(), body, false)
            }
            ("for", Rust) => {
                let pattern = self.pattern()?;
                self.expect("in")?;
                Kind::Each(Box::new([pattern, self.condition()?, self.block()?]))
            }
            ("for" | "foreach", _) => self.counted()?,
            ("switch", _) => Kind::Match(Box::new(self.condition()?), self.group("{", Self::cases)?),
            ("match", Rust) => Kind::Match(Box::new(self.condition()?), self.group("{", Self::arms)?),
            ("unsafe", _) => self.block()?.kind,
            ("try" | "using", _) if among(self.peek(), "( {") => {
                let mut parts = self.group("(", |this| Some(this.statements())).unwrap_or_default();
                parts.push(self.block()?);
                while self.eat("catch") {
                    self.skip_to("{");
                    self.skip();
                }
                parts.extend(self.eat("finally").then(|| self.block()).flatten());
                Kind::Block(parts)
            }
            ("return", _) => {
                let has_value = !among(self.peek(), " ; ,");
                Kind::Return(Box::new(if has_value { self.expression()? } else { self.nothing() }))
            }
            ("break", _) => Kind::Break,
            ("continue", _) => Kind::Continue,
            ("throw" | "goto", _) => self.expression().map(|_| Kind::Throw)?,
            ("delete", C | JavaScript) => {
                self.skip_to(";");
                Kind::Nothing
            }
            _ => return None,
        };
        let node = self.node(start, kind);
        if self.language != Rust {
            self.eat(";");
        }
        Some(node)
    }

    /// `for (start; condition; step)`, or `for (item of list)` in any of its spellings.
    fn counted(&mut self) -> Option<Kind> {
        let each = self.attempt(|this| {
            this.group("(", |this| {
                let start = this.at;
                this.skip_to("; : of in");
                let (word, end) = (this.peek(), this.at);
                (!among(word, " ;") && end > start).then_some(())?;
                this.at = if this.is_word(end - 1) { end - 1 } else { start + 1 };
                let pattern = this.operand()?;
                this.at = end + 1;
                let mut list = this.expression()?;
                if word == "in" && this.language == JavaScript {
                    list = this.node(end + 1, Kind::Prefix("keys", Box::new(list)));
                }
                Some((pattern, list))
            })
        });
        if let Some((pattern, list)) = each {
            return Some(Kind::Each(Box::new([pattern, list, self.body()?])));
        }
        let start = self.at - 1;
        let (first, condition, step) = self.group("(", |this| {
            let first = this.statement()?;
            let condition = if this.peek() == ";" { this.one() } else { this.expression()? };
            this.expect(";")?;
            Some((first, condition, if this.is_done() { this.nothing() } else { this.expressions()? }))
        })?;
        let looped = Kind::Loop(Box::new(Loop { condition, step, body: self.body()?, tests_last: false }));
        Some(Kind::Block(vec![first, self.node(start, looped)]))
    }

    fn cases(&mut self) -> Option<Vec<(Vec<Node>, Node)>> {
        let mut cases = Vec::new();
        while !self.is_done() {
            let mut labels = Vec::new();
            while self.eat_any("case default") {
                let any = self.node(self.at, Kind::Name("_".into()));
                labels.push(if self.peek() == ":" { any } else { self.chain(0)? });
                self.expect(":")?;
            }
            let (start, mut body) = (self.at, Vec::new());
            while !among(self.peek(), " case default") {
                body.push(self.recovering(Self::statement));
            }
            cases.push((labels, self.node(start, Kind::Block(body))));
        }
        Some(cases)
    }

    /// What JavaScript declares, imports and exports.
    fn script_declaration(&mut self) -> Option<Kind> {
        while self.eat_any("export default async") {}
        match self.peek() {
            "function" => Some(self.closure()?.kind),
            "class" => self.class(),
            "import" | "interface" | "type" if !among(self.text(self.at + 1), "= ( .") => {
                self.skip();
                while !self.at_line_start() && !self.eat(";") {
                    self.skip();
                }
                Some(Kind::Nothing)
            }
            "{" if self.text(self.at.wrapping_sub(1)) == "export" => self.list("{").map(|_| Kind::Nothing),
            keyword @ ("var" | "let" | "const") => {
                self.at += 1;
                let passing = if keyword == "var" { Passing::Hoisted } else { Passing::Value };
                let mut declared = Vec::new();
                while declared.is_empty() || self.eat(",") {
                    let start = self.at;
                    let declaration = Declaration { passing, ..self.annotated()? };
                    declared.push(self.node(start, Kind::Declare(Box::new(declaration))));
                }
                (self.eat(";") || self.at_line_start()).then_some(Kind::Sequence(declared))
            }
            _ => None,
        }
    }
}
