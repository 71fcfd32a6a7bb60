//! Variables, and where names are looked up.

use std::collections::HashMap;

use super::{EvalResult, Host, Interpreter};
use crate::import::code::{Function, Kind, Language, Name, Node, Place, Span, Type, Value, among, library};

#[derive(Default)]
pub struct Scope<'t> {
    variables: HashMap<Name, Variable<'t>>,
    /// `None` for the global scope.
    parent: Option<usize>,
    is_function: bool,
    this: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct Variable<'t> {
    pub place: Place,
    pub of: Option<&'t Type>,
}

impl<'t, W: Host> Interpreter<'t, W> {
    pub(super) fn in_block(&mut self, body: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        self.within(Scope { parent: Some(self.scope), ..Scope::default() }, body)
    }

    /// Runs `body` in a scope that starts with the present one's values, and hands them back at its end.
    pub(super) fn in_copy_of_scope(&mut self, body: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        let outer = self.scopes[self.scope].variables.clone();
        self.in_block(|this| {
            let copy = |(name, variable): (&Name, &Variable<'t>)| {
                (variable.place, this.define(this.scope, name, this.heap.get(variable.place), variable.of))
            };
            let places: Vec<(Place, Place)> = outer.iter().map(copy).collect();
            let result = body(this);
            places.into_iter().for_each(|(outer, inner)| this.heap.set(outer, this.heap.get(inner)));
            result
        })
    }

    pub(super) fn in_function(
        &mut self,
        parent: usize,
        this: Option<Value>,
        body: impl FnOnce(&mut Self) -> EvalResult,
    ) -> EvalResult {
        self.within(Scope { parent: Some(parent), is_function: true, this, ..Scope::default() }, body)
    }

    fn within(&mut self, scope: Scope<'t>, body: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        let index = self.scopes.len();
        self.scopes.push(scope);
        let outer = std::mem::replace(&mut self.scope, index);
        let result = body(self);
        self.scopes.truncate(index.max(self.captured));
        self.scope = outer;
        result
    }

    fn chain(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].parent)
    }

    pub(super) fn function_scope(&self) -> usize {
        self.chain().find(|&scope| self.scopes[scope].is_function).unwrap_or(0)
    }

    pub(super) fn this(&self) -> Option<Value> {
        self.chain().find_map(|scope| self.scopes[scope].this.clone())
    }

    pub(super) fn variable_in(&self, scope: usize, name: &str) -> Option<Variable<'t>> {
        self.scopes[scope].variables.get(name).copied()
    }

    pub(super) fn global(&self, name: &str) -> Option<Value> {
        self.variable_in(0, name).map(|variable| self.heap.get(variable.place))
    }

    /// In C++, Java and C#, a method sees its object's fields by their bare names.
    pub(super) fn variable(&self, name: &str, at: Span) -> Option<Variable<'t>> {
        self.chain().find_map(|scope| {
            self.variable_in(scope, name).or_else(|| {
                let this =
                    self.scopes[scope].this.as_ref().filter(|_| self.language(at).is_like_c())?.list()?;
                Some(Variable { place: Place::Item(this, self.heap.lists[this].position(name)?), of: None })
            })
        })
    }

    pub(super) fn names_in_sight(&self) -> impl Iterator<Item = &Name> {
        self.chain().flat_map(|scope| self.scopes[scope].variables.keys())
    }

    /// A function's own name, or that of the global variable that holds it.
    pub(super) fn global_name(&self, function: &Function) -> Option<Name> {
        let is_it = |value| matches!(value, Value::Function(index) if std::ptr::eq(self.closures[index].function, function));
        self.scopes[0].variables.keys().filter(|name| self.global(name).is_some_and(is_it)).min().cloned()
    }

    pub(super) fn share(&mut self, scope: usize, name: &Name, variable: Variable<'t>) {
        self.scopes[scope].variables.insert(name.clone(), variable);
    }

    pub(super) fn define(&mut self, scope: usize, name: &Name, value: Value, of: Option<&'t Type>) -> Place {
        if let Value::List(list) = value {
            self.heap.lists[list].name.get_or_insert_with(|| name.clone());
        }
        let place = self.heap.cell(value);
        self.share(scope, name, Variable { place, of });
        place
    }

    pub(super) fn named(&mut self, name: &Name, at: Span) -> Value {
        if let Some(variable) = self.variable(name, at) {
            return self.heap.get(variable.place);
        }
        match (&**name, self.this()) {
            ("this" | "super", Some(this)) => this,
            ("__name__", _) => {
                Value::Text(if self.source.file(at) == 0 { "__main__" } else { "" }.into(), at)
            }
            (word, _) if among(word, "NULL null nullptr None undefined") => Value::Null,
            (word, _) if among(word, "true True false False") => word.ends_with("rue").into(),
            _ => self.class_named(name, at).unwrap_or_else(|| {
                self.note_undefined(name, at);
                self.outside(name.clone(), at)
            }),
        }
    }

    /// What the source does not define.
    pub(super) fn outside(&mut self, path: Name, at: Span) -> Value {
        let known = self.external_members.get(&*path).cloned().or_else(|| library::constant(&path));
        known.or_else(|| self.host.value(&path, &mut self.heap)).unwrap_or_else(|| Value::unknown(path, at))
    }

    /// Functions and types can be used before the place where they are written.
    pub(super) fn hoist(&mut self, nodes: &'t [Node]) {
        for node in nodes {
            match &node.kind {
                Kind::Function(function) if !function.name.is_empty() => self.define_function(function),
                Kind::Class(class) => self.define_class(class),
                Kind::Alias(name, of) if !matches!(&**of, Type::Named(target, _) if target == name) => {
                    self.aliases.insert(name.clone(), of);
                }
                Kind::Sequence(nodes) => self.hoist(nodes),
                // Rust's constants come in any order, and the others follow once these are there.
                Kind::Declare(declaration)
                    if declaration.is_static && self.language(node.at) == Language::Rust =>
                {
                    _ = self.evaluate(node);
                }
                _ => {}
            }
        }
    }

    /// The lists that global variables hold.
    pub fn global_lists(&self) -> Vec<Value> {
        let globals = self.scopes[0].variables.values().map(|variable| self.heap.get(variable.place));
        globals.filter(|value| value.list().is_some()).collect()
    }
}
