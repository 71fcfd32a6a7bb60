//! Declarations that start with a type: C, C++, Java and C#.

use super::{Parser, types::QUALIFIERS};
use crate::import::code::{
    Declaration, Function, Kind, Language, Name, Node, Passing, TokenKind, Type, among, is_scalar,
};

impl Parser<'_> {
    pub(super) fn c_declaration(&mut self) -> Option<Kind> {
        let start = self.at;
        match (self.peek(), self.text(self.at + 1)) {
            ("public" | "private" | "protected", ":") | ("@", _) => {
                self.at += 2;
                return Some(Kind::Nothing);
            }
            ("[", _) if self.language == Language::Java => {
                self.skip();
                return Some(Kind::Nothing);
            }
            ("template", _) => {
                self.skip_to(">");
                return self.expect(">").map(|()| Kind::Nothing);
            }
            ("namespace", _) | ("extern", "\"C\"") => {
                self.skip_to("{ ;");
                return Some(Kind::Sequence(self.braced().unwrap_or_default()));
            }
            ("using", name) if self.text(self.at + 2) == "=" => {
                self.at += 3;
                return Some(Kind::Alias(name.into(), Box::new(self.c_type()?)));
            }
            ("using" | "import" | "package", next) if !among(next, "( var") => {
                self.skip_to(";");
                return Some(Kind::Nothing);
            }
            ("if" | "while" | "for" | "switch" | "do" | "try", _) => return None,
            _ => {}
        }
        if let Some(constructor) = self.attempt(|this| this.constructor(None)) {
            return Some(constructor.kind);
        }
        let is_alias = self.eat_any("typedef");
        while !among(self.peek(), "struct enum")
            && (self.eat_any(QUALIFIERS) || self.eat_any("abstract partial"))
        {}
        let is_static = (start..self.at).any(|at| among(self.text(at), "static constexpr"));
        let mut declared = Vec::new();
        let defined = match self.peek() {
            "struct" | "class" => self.attempt(Self::class),
            "enum" => self.attempt(Self::enumeration),
            _ => None,
        };
        let base = match defined {
            Some(mut kind) => {
                let mut name = Name::from("int");
                if let Kind::Class(class) = &mut kind {
                    // A struct without a name goes by that of its alias or its variable.
                    if class.name.is_empty() {
                        class.name = [self.peek(), if is_alias { "" } else { " type" }].concat().into();
                    }
                    name = class.name.clone();
                }
                declared.push(self.node(start, kind));
                if self.eat(";") || self.is_done() || self.language == Language::Java {
                    return Some(Kind::Sequence(declared));
                }
                Type::Named(name, Vec::new())
            }
            None => self.base_type().and_then(|base| self.dimensions(base))?,
        };
        if let Some(function) = self.attempt(|this| this.c_function(base.clone())) {
            return Some(function);
        }
        loop {
            let declaration = Declaration { is_static, ..self.declarator(base.clone())? };
            let kind = match (is_alias, &declaration) {
                (true, Declaration { pattern, of: Some(of), .. }) => {
                    Kind::Alias(pattern.name()?.clone(), Box::new(of.clone()))
                }
                _ => Kind::Declare(Box::new(declaration)),
            };
            declared.push(self.node(start, kind));
            if !self.eat(",") {
                return (self.eat(";") || self.at_line_start()).then_some(Kind::Sequence(declared));
            }
        }
    }

    /// A C `enum`, as declarations. Each name is the one before it plus 1, unless it says otherwise.
    fn enumeration(&mut self) -> Option<Kind> {
        self.skip_to("{ ; = (");
        let (mut declared, mut before) = (Vec::new(), None);
        for item in self.group("{", |this| Some(this.items(false)))? {
            let node = |kind| Node { kind, at: item.at };
            let (name, value) = match (item.kind, before) {
                (Kind::Assign(_, sides), _) => (sides[0].name()?.clone(), sides.into_iter().last()?),
                (Kind::Keyed(name, value), _) => (name, *value),
                (Kind::Name(name), Some(before)) => {
                    (name, node(Kind::Chain(Box::new(node(Kind::Name(before))), vec![("+", self.one())])))
                }
                (Kind::Name(name), None) => (name, node(Kind::Prefix("!", Box::new(self.one())))),
                _ => return None,
            };
            before = Some(name.clone());
            let declaration = Declaration::new(node(Kind::Name(name)), None, Some(value));
            declared.push(node(Kind::Declare(Box::new(Declaration { is_static: true, ..declaration }))));
        }
        Some(Kind::Sequence(declared))
    }

    /// A name with what makes its type more than the base, and its value.
    fn declarator(&mut self, base: Type) -> Option<Declaration> {
        let of = self.pointers(base);
        let passing = if self.eat_any("& &&") { Passing::Reference } else { Passing::Value };
        let start = self.at;
        let name = self.word()?;
        let pattern = self.node(start, Kind::Name(name));
        let of = self.dimensions(of)?;
        let value = match self.peek() {
            "=" => self.expect("=").and_then(|()| self.expression()).map(Some)?,
            "{" => Some(self.list("{")?),
            "(" => {
                let arguments = self.arguments()?;
                Some(self.node(start, Kind::New(Box::new(of.clone()), arguments)))
            }
            _ => None,
        };
        Some(Declaration { passing, ..Declaration::new(pattern, Some(of), value) })
    }

    /// An array that is a parameter is a pointer.
    pub(super) fn c_parameter(&mut self) -> Option<Declaration> {
        let base = self.base_type().and_then(|base| self.dimensions(base))?;
        let mut parameter = self.declarator(base)?;
        if let (Some(Type::Array(of, _)), Language::C) = (&parameter.of, self.language) {
            parameter.of = Some(Type::Pointer(of.clone()));
        }
        Some(parameter)
    }

    /// A definition, or a prototype, which is `Nothing`.
    fn c_function(&mut self, base: Type) -> Option<Kind> {
        let returns = self.pointers(base);
        self.eat_any("& APIENTRY WINAPI CALLBACK");
        let (mut owner, mut name) = (None, self.word()?);
        while self.eat("::") {
            owner = Some(std::mem::replace(&mut name, self.word()?));
        }
        if &*name == "operator" {
            name = format!("operator{}", self.peek()).into();
            self.at += 1;
        }
        let inside = self.at + 1;
        let parameters = self.parameters()?;
        while self.is_word(self.at) || self.peek() == "," {
            self.skip();
        }
        if self.peek() != "{" {
            // `Shader shader(a, b);` is a variable, and so is `float size(2);`.
            let takes_values = self.tokens.get(inside)?.kind != TokenKind::Word && self.text(inside) != ")";
            let is_plain = !matches!(&returns, Type::Named(name, _) if !is_scalar(name) && &**name != "void");
            let names_parameters = parameters.first().is_none_or(|first| {
                matches!(first.of, Some(Type::Named(..))) || self.text(inside) == "const"
            });
            return (!takes_values && (is_plain || names_parameters))
                .then(|| self.skip_to(";"))
                .map(|()| Kind::Nothing);
        }
        let body = self.block()?;
        Some(Kind::Function(Box::new(Function { name, owner, parameters, returns: Some(returns), body })))
    }

    /// `Name(…) : field(value) { … }` inside a class, or `Name::Name(…)` outside it.
    pub(super) fn constructor(&mut self, class: Option<&Name>) -> Option<Node> {
        let start = self.at;
        while self.eat_any(QUALIFIERS) {}
        let owner = match class {
            Some(class) => class.clone(),
            None => self.word().filter(|_| self.eat("::"))?,
        };
        let name = if self.eat("~") { "destructor" } else { "constructor" };
        self.expect(&owner)?;
        let (parameters, mut statements) = (self.parameters()?, Vec::new());
        while self.eat_any(": ,") {
            let (first, field) = (self.at, self.word()?);
            let this = self.node(first, Kind::Name("this".into()));
            let field = self.node(first, Kind::Member(Box::new(this), field));
            let value = if self.peek() == "{" { self.list("{")? } else { self.operand()? };
            statements.push(self.node(first, Kind::Assign("", Box::new([field, value]))));
        }
        if self.peek() != "{" {
            self.skip_to(";");
            return Some(self.nothing());
        }
        statements.push(self.block()?);
        let body = self.node(start, Kind::Block(statements));
        let function = Function { owner: Some(owner), ..Function::new(name.into(), parameters, body) };
        Some(self.node(start, Kind::Function(Box::new(function))))
    }
}
