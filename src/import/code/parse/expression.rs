//! Operators, from the loosest to the tightest.

use super::Parser;
use crate::import::code::{Kind, Language::*, Node, TokenKind, Type, among, is_scalar};

const COMPARISON: u8 = 6;
const PREFIX: u8 = 13;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Option<Node> {
        self.nested(|this| {
            let start = this.at;
            let left = this.conditional()?;
            this.assignment(start, left, Self::expression)
        })
    }

    pub(super) fn assignment(
        &mut self,
        start: usize,
        left: Node,
        right: fn(&mut Self) -> Option<Node>,
    ) -> Option<Node> {
        let operators = ["", "+", "-", "*", "/", "%", "|", "&", "^", "<<", "**", "//", "@", "??", "||"];
        let before = self.peek().strip_suffix('=');
        let Some(operator) = before.and_then(|written| operators.into_iter().find(|known| *known == written))
        else {
            return Some(left);
        };
        self.at += 1;
        let right = self.nested(right)?;
        Some(self.node(start, Kind::Assign(operator, Box::new([left, right]))))
    }

    fn conditional(&mut self) -> Option<Node> {
        let start = self.at;
        let first = match self.peek() {
            ".." | "..=" if self.language == Rust => self.nothing(),
            _ => self.chain(0)?,
        };
        let kind = match (self.peek(), self.language) {
            ("?", C | Java | JavaScript) => {
                self.at += 1;
                let then = self.expression()?;
                self.expect(":")?;
                Kind::If(Box::new([first, then, self.expression()?]))
            }
            ("if", Python) if !self.is_cut_off() => {
                self.at += 1;
                let condition = self.chain(0)?;
                self.expect("else")?;
                Kind::If(Box::new([condition, first, self.expression()?]))
            }
            (dots @ (".." | "..="), Rust) => {
                self.at += 1;
                let mut end = if among(self.peek(), " { ,") { self.nothing() } else { self.chain(0)? };
                if dots == "..=" {
                    end = self.node(start, Kind::Chain(Box::new(end), vec![("+", self.one())]));
                }
                Kind::Range(Box::new([first, end, self.nothing()]))
            }
            _ => return Some(first),
        };
        Some(self.node(start, kind))
    }

    /// The operator here, how tightly it binds, and how many tokens it takes.
    fn operator(&self) -> Option<(&'static str, u8, usize)> {
        let (is_python, next) = (self.language == Python, self.text(self.at + 1));
        // C binds its bit operators more loosely than comparisons; Python and Rust do not.
        let bits = if matches!(self.language, Python | Rust) { COMPARISON + 1 } else { 3 };
        let (operator, power) = match self.peek() {
            "," => return None,
            _ if self.is_cut_off() || (self.is_spaced && self.is_sign()) => return None,
            ">" if next == ">" => return Some((">>", 10, 2 + usize::from(self.text(self.at + 2) == ">"))),
            "is" if is_python && next == "not" => return Some(("!=", COMPARISON, 2)),
            "not" if is_python && next == "in" => return Some(("!in", COMPARISON, 2)),
            "??" => ("??", 1),
            "||" | "or" => ("||", 1),
            "&&" | "and" => ("&&", 2),
            "|" => ("|", bits),
            "^" => ("^", bits + 1),
            "&" => ("&", bits + 2),
            "==" | "===" | "is" => ("==", COMPARISON),
            "!=" | "!==" => ("!=", COMPARISON),
            "<" => ("<", COMPARISON),
            ">" => (">", COMPARISON),
            "<=" => ("<=", COMPARISON),
            ">=" => (">=", COMPARISON),
            "in" => ("in", COMPARISON),
            "instanceof" => ("instanceof", COMPARISON),
            "<<" => ("<<", 10),
            "+" => ("+", 11),
            "-" | "−" => ("-", 11),
            "*" => ("*", 12),
            "/" => ("/", 12),
            "%" => ("%", 12),
            "//" => ("//", 12),
            "@" if is_python => ("@", 12),
            "**" => ("**", PREFIX + 1),
            _ => return None,
        };
        Some((operator, power, 1))
    }

    /// Whether a sign here clings to what follows it, and stands apart from what comes before.
    fn is_sign(&self) -> bool {
        match self.tokens.get(self.at.saturating_sub(1)..self.at + 2) {
            Some([before, sign, after]) if among(self.peek(), "+ - −") => {
                before.at.end < sign.at.start && sign.at.end == after.at.start
            }
            _ => false,
        }
    }

    /// Operands, and the operators between them that bind more tightly than `loosest`.
    pub(super) fn chain(&mut self, loosest: u8) -> Option<Node> {
        let start = self.at;
        let mut first = self.prefixed()?;
        while self.peek() == "as" && matches!(self.language, Rust | JavaScript) && loosest < PREFIX {
            self.at += 1;
            self.deepen()?;
            let kind = Kind::Cast(Box::new(self.annotation()?), Box::new(first));
            first = self.node(start, kind);
        }
        let mut rest = Vec::new();
        while let Some((operator, power, length)) = self.operator().filter(|(_, power, _)| *power > loosest) {
            if self.is_sign()
                && [self.at - 1, self.at + 1].map(|at| self.tokens[at].kind) == [TokenKind::Number; 2]
            {
                let (start, end) = (self.tokens[self.at - 1].at.start, self.tokens[self.at + 1].at.end);
                self.lost_commas.push((start as usize..end as usize).into());
            }
            self.at += length;
            let loosest = if operator == "**" { PREFIX } else { power };
            rest.push((operator, self.nested(|this| this.chain(loosest))?));
        }
        Some(if rest.is_empty() { first } else { self.node(start, Kind::Chain(Box::new(first), rest)) })
    }

    pub(super) fn prefixed(&mut self) -> Option<Node> {
        let start = self.at;
        let (operator, loosest) = match (self.peek(), self.language) {
            ("-" | "−", _) => ("-", PREFIX),
            ("+", _) | ("await", JavaScript | Python) | ("mut" | "ref", Rust) => ("+", PREFIX),
            ("!", _) => ("!", PREFIX),
            ("not", Python) => ("!", 2),
            ("~", _) => ("~", PREFIX),
            ("&", C | Rust) | ("out" | "ref", Java) => ("&", PREFIX),
            ("*", C | Rust) => ("*", PREFIX),
            ("++", _) => ("++", PREFIX),
            ("--", _) => ("--", PREFIX),
            ("typeof", JavaScript) => ("typeof", PREFIX),
            ("sizeof", C | Java) => return self.size_of(),
            ("(", C | Java) => return self.attempt(Self::cast).or_else(|| self.postfixed()),
            _ => return self.postfixed(),
        };
        self.at += 1;
        let operand = self.nested(|this| this.chain(loosest))?;
        let kind = match (operator, operand.kind) {
            ("-", Kind::Number(number)) => Kind::Number(number.with(-number.value)),
            ("+", kind) => kind,
            ("++" | "--", kind) => {
                Kind::Assign(&operator[1..], Box::new([Node { kind, ..operand }, self.one()]))
            }
            (_, kind) => Kind::Prefix(operator, Box::new(Node { kind, ..operand })),
        };
        Some(self.node(start, kind))
    }

    /// `(float) x`. With a type that is not known, `(a) - b` and `(f)(x)` are taken for what they seem.
    fn cast(&mut self) -> Option<Node> {
        let start = self.at;
        let to = self.group("(", Self::c_type)?;
        let is_surely_a_type = !matches!(&to, Type::Named(name, _) if !is_scalar(name));
        let operand = match self.peek() {
            "{" => self.list("{")?,
            _ if is_surely_a_type || self.token()?.kind != TokenKind::Symbol => self.prefixed()?,
            _ => return None,
        };
        Some(self.node(start, Kind::Cast(Box::new(to), Box::new(operand))))
    }

    fn size_of(&mut self) -> Option<Node> {
        let start = self.at;
        self.at += 1;
        // `v[0]` and `v.x` would pass for types, and a lone name is looked up as a variable first.
        let is_type = |of: &Type| match of {
            Type::Array(of, _) => matches!(&**of, Type::Named(name, _) if is_scalar(name)),
            _ => true,
        };
        let kind = match self.attempt(|this| this.group("(", Self::c_type).filter(is_type)) {
            Some(of) => Kind::SizeOf(Box::new(of)),
            None => Kind::Prefix("sizeof", Box::new(self.nested(Self::prefixed)?)),
        };
        Some(self.node(start, kind))
    }

    fn postfixed(&mut self) -> Option<Node> {
        let (start, depth) = (self.at, self.depth);
        let mut node = self.operand()?;
        while !self.is_cut_off() && self.peek() != "," {
            let is_apart = self.is_spaced && matches!(node.kind, Kind::List(_) | Kind::Number(_));
            let kind = match (self.peek(), self.language) {
                ("(" | "[", _) if is_apart => break,
                ("(", _) => Kind::Call(Box::new(node), self.arguments()?),
                ("[", _) => Kind::Index(Box::new([node, self.group("[", Self::subscript)?])),
                ("::", Rust) if self.text(self.at + 1) == "<" => {
                    self.at += 1;
                    self.with_types(node)?
                }
                ("<", C | Java) if node.name().is_some() && self.opens_types() => self.with_types(node)?,
                ("." | "?." | "::", _) | ("->", C) => {
                    self.at += 1;
                    self.token().filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Number))?;
                    self.at += 1;
                    Kind::Member(Box::new(node), self.text(self.at - 1).into())
                }
                ("{", C | Rust) if self.opens_struct(&node) => {
                    let of = Type::Named(node.name()?.clone(), Vec::new());
                    Kind::Cast(Box::new(of), Box::new(self.list("{")?))
                }
                ("!", Rust) if among(self.text(self.at + 1), "( [ {") => {
                    self.at += 1;
                    match node.name().is_some_and(|name| &**name == "vec") {
                        true => self.list(self.peek())?.kind,
                        false => Kind::Call(
                            Box::new(node),
                            self.group(self.peek(), |this| Some(this.items(false)))?,
                        ),
                    }
                }
                (step @ ("++" | "--"), _) if !self.at_line_start() => {
                    self.at += 1;
                    Kind::Step(if step == "++" { "+" } else { "-" }, Box::new(node))
                }
                ("?", Rust) | ("!", JavaScript) if !self.at_line_start() => {
                    self.at += 1;
                    node.kind
                }
                _ => break,
            };
            self.deepen()?;
            node = self.node(start, kind);
        }
        self.depth = depth;
        Some(node)
    }

    fn opens_struct(&self, node: &Node) -> bool {
        let is_type = |name: &str| self.language == C || name.starts_with(char::is_uppercase);
        !self.in_condition && !self.at_line_start() && node.name().is_some_and(|name| is_type(name))
    }

    /// Whether a `<` starts the types of a call, and is not a comparison.
    fn opens_types(&mut self) -> bool {
        let start = self.at;
        let opens = self.attempt(Self::generics).is_some() && among(self.peek(), "( { ::");
        self.at = start;
        opens
    }

    /// `name<Types>`, and the arguments where the types decide what it gives.
    fn with_types(&mut self, node: Node) -> Option<Kind> {
        let (name, mut types) = (node.name()?.clone(), self.generics()?);
        Some(match &*name {
            "size_of" | "SizeOf" => {
                self.group("(", |_| Some(()))?;
                Kind::SizeOf(Box::new(types.pop()?))
            }
            _ if name.ends_with("_cast") => {
                Kind::Cast(Box::new(types.pop()?), Box::new(self.group("(", Self::expression)?))
            }
            _ if self.peek() == "{" => {
                Kind::Cast(Box::new(Type::Named(name, types)), Box::new(self.list("{")?))
            }
            "vector" if self.peek() == "(" => {
                Kind::New(Box::new(Type::Named(name, types)), self.arguments()?)
            }
            // Rust's `as_bytes::<f32>(list)` says what the list holds.
            _ if self.language == Rust && self.peek() == "(" && !types.is_empty() => {
                let to = Box::new(Type::Pointer(Box::new(types.swap_remove(0))));
                let typed = |item: Node| Node { at: item.at, kind: Kind::Cast(to.clone(), Box::new(item)) };
                Kind::Call(Box::new(node), self.arguments()?.into_iter().map(typed).collect())
            }
            _ => node.kind,
        })
    }

    /// One index, or numpy's several.
    fn subscript(&mut self) -> Option<Node> {
        let (start, mut picks) = (self.at, vec![self.pick()?]);
        while self.eat(",") && picks.len() < 4 {
            picks.push(self.pick()?);
        }
        if picks.len() == 1 { picks.pop() } else { Some(self.node(start, Kind::List(picks))) }
    }

    /// An index, or Python's `start:end:step`.
    fn pick(&mut self) -> Option<Node> {
        let start = self.at;
        let part = |this: &mut Self| {
            if among(this.peek(), " : ,") { Some(this.nothing()) } else { this.expression() }
        };
        let first = part(self)?;
        if !self.eat(":") {
            return Some(first);
        }
        let end = part(self)?;
        self.eat(":");
        let step = part(self)?;
        Some(self.node(start, Kind::Range(Box::new([first, end, step]))))
    }
}
