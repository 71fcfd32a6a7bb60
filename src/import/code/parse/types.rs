//! Types, as C writes them before a name and Rust after it.

use std::rc::Rc;

use super::Parser;
use crate::import::code::{Language, TokenKind, Type, among};

pub(super) const QUALIFIERS: &str = "const constexpr static extern inline volatile register struct enum typename \
    public private protected internal final readonly virtual override explicit unsafe mutable highp mediump lowp";
const WIDTHS: &str = "unsigned signed short long int char double";
const KEYWORDS: &str = "return new delete else throw goto case sizeof using namespace operator out ref await";

impl Parser<'_> {
    /// A C type with its `*`s and `[]`s, as in a cast.
    pub(super) fn c_type(&mut self) -> Option<Type> {
        let base = self.base_type()?;
        let of = self.pointers(base);
        self.dimensions(of)
    }

    pub(super) fn base_type(&mut self) -> Option<Type> {
        while self.eat_any(QUALIFIERS) {}
        let start = self.at;
        while self.eat_any(WIDTHS) {}
        let of = match (start..self.at).map(|at| self.text(at)).collect::<Vec<_>>().join(" ") {
            _ if among(self.peek(), KEYWORDS) => return None,
            words if words.is_empty() => self.path_type()?,
            words => Type::Named(words.into(), Vec::new()),
        };
        self.eat("const");
        Some(of)
    }

    fn path_type(&mut self) -> Option<Type> {
        let mut name = self.word()?;
        let parts_paths = |text| text == "::" || (text == "." && self.language != Language::C);
        while parts_paths(self.text(self.at)) && self.is_word(self.at + 1) {
            name = self.text(self.at + 1).into();
            self.at += 2;
        }
        Some(Type::Named(name, self.attempt(Self::generics).unwrap_or_default()))
    }

    pub(super) fn pointers(&mut self, mut of: Type) -> Type {
        while self.eat_any("* ** const") {
            if !matches!(of, Type::Pointer(_)) && self.text(self.at - 1) != "const" {
                of = Type::Pointer(Box::new(of));
            }
        }
        of
    }

    /// The `[]`s after a type or a name. In `float m[2][3]`, the first length is the outer array's.
    pub(super) fn dimensions(&mut self, of: Type) -> Option<Type> {
        if self.peek() != "[" {
            return Some(of);
        }
        let length = self.group("[", |this| {
            this.eat(",");
            if this.is_done() { Some(this.nothing()) } else { this.expression() }
        })?;
        Some(Type::Array(Box::new(self.nested(|this| this.dimensions(of))?), Rc::new(length)))
    }

    /// `<A, B>`. A number among them is the length of an array of the type before it.
    pub(super) fn generics(&mut self) -> Option<Vec<Type>> {
        self.expect("<")?;
        let mut types = Vec::new();
        while !self.eat(">") {
            if self.token()?.kind == TokenKind::Number {
                let length = Rc::new(self.nested(|this| this.chain(10))?);
                let of = types.pop()?;
                types = vec![Type::Array(Box::new(of), length)];
            } else if self.peek() != "," {
                types.push(self.nested(if self.language.is_like_c() {
                    Self::c_type
                } else {
                    Self::annotation
                })?);
            }
            (self.peek() == ">" || self.eat(",")).then_some(())?;
        }
        Some(types)
    }

    /// A type after a `:`, a `->` or an `as`. A reference counts as what it refers to.
    pub(super) fn annotation(&mut self) -> Option<Type> {
        while self.eat_any("& && mut dyn impl") {}
        if self.eat("*") {
            self.eat_any("const mut");
            return Some(Type::Pointer(Box::new(self.nested(Self::annotation)?)));
        }
        let mut of = match self.peek() {
            "[" if self.language == Language::Rust => self.group("[", |this| {
                let of = this.annotation()?;
                let length = if this.eat(";") { this.expression()? } else { this.nothing() };
                Some(Type::Array(Box::new(of), Rc::new(length)))
            })?,
            "(" if self.language == Language::Rust => Type::Named(
                "tuple".into(),
                self.group("(", |this| {
                    let types = std::iter::from_fn(|| this.annotation().inspect(|_| _ = this.eat(",")));
                    Some(types.collect())
                })?,
            ),
            _ if self.is_word(self.at) => self.path_type()?,
            _ => {
                self.token()?;
                self.skip();
                Type::Named("auto".into(), Vec::new())
            }
        };
        // What TypeScript and Python add to a type says nothing about bytes.
        while self.language != Language::Rust && !self.at_line_start() && among(self.peek(), "[ |") {
            self.eat("|");
            self.skip();
            of = Type::Named("auto".into(), Vec::new());
        }
        Some(of)
    }
}
