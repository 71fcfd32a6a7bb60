//! Structs and classes: their fields, their methods, and making one.

use super::{EvalResult, Host, Interpreter};
use crate::import::code::{
    Class, Declaration, Function, Kind, Language, List, Name, Node, Shape, Span, Type, Value, among,
    is_scalar, vector_type,
};

/// All that is said of one class, wherever that stands.
#[derive(Clone, Default)]
pub struct ClassInfo<'t> {
    pub base: Option<Name>,
    fields: Vec<&'t Declaration>,
    pub methods: Vec<&'t Function>,
    is_packed: bool,
    /// Whether Rust may move its fields. Cleared once one of its objects has been checked.
    may_be_reordered: bool,
}

const CONSTRUCTORS: &str = "constructor __init__";

impl<'t, W: Host> Interpreter<'t, W> {
    pub(super) fn define_class(&mut self, class: &'t Class) {
        let members = || class.members.iter().flat_map(Node::statements);
        let info = self.classes.entry(class.name.clone()).or_default();
        (info.base, info.is_packed) =
            (info.base.take().or(class.base.clone()), info.is_packed || class.is_packed);
        let fields = members().filter_map(|member| match &member.kind {
            Kind::Declare(field) if !field.is_static => Some(&**field),
            _ => None,
        });
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            (info.fields, info.may_be_reordered) = (fields, class.may_be_reordered);
        }
        for member in members() {
            match &member.kind {
                Kind::Function(method) => self.add_method(&class.name, method),
                Kind::Class(inner) => self.define_class(inner),
                _ => {}
            }
        }
    }

    pub(super) fn add_method(&mut self, class: &Name, method: &'t Function) {
        let methods = &mut self.classes.entry(class.clone()).or_default().methods;
        self.heap.spend(methods.len() / 8);
        if !methods.iter().any(|known| std::ptr::eq(*known, method)) {
            methods.push(method);
            self.owners.insert(method.body.at, class.clone());
        }
    }

    /// What belongs to the class itself becomes global.
    pub(super) fn define_statics(&mut self, class: &'t Class) -> EvalResult {
        for member in class.members.iter().flat_map(Node::statements) {
            match &member.kind {
                Kind::Declare(field) if !field.is_static => {}
                Kind::Function(_) | Kind::Unreadable => {}
                _ => _ = self.evaluate(member)?,
            }
        }
        Ok(Value::Null)
    }

    pub(super) fn class_named(&self, name: &Name, at: Span) -> Option<Value> {
        if &**name == "Self" {
            let (body, class) = self.owners.range(..=Span { end: u32::MAX, ..at }).next_back()?;
            return body.holds(at).then(|| Value::Class(class.clone()));
        }
        let name = if let Some(Type::Named(real, _)) = self.aliases.get(name) { real } else { name };
        self.classes.contains_key(name).then(|| Value::Class(name.clone()))
    }

    /// The class and those that it inherits from, itself first.
    fn ancestors(&self, class: &str) -> impl Iterator<Item = &ClassInfo<'t>> {
        std::iter::successors(self.classes.get(class), |info| self.classes.get(info.base.as_deref()?)).take(8)
    }

    /// The method of one of these names that takes these arguments. Those not yet known are `Null`.
    fn find_method(&self, class: &str, names: &str, given: Option<&[Value]>) -> Option<&'t Function> {
        let named = || {
            self.ancestors(class).flat_map(|info| &info.methods).filter(|method| among(&method.name, names))
        };
        self.heap.spend(self.classes.get(class)?.methods.len() / 8);
        let takes = |method: &&&Function| {
            let least = method.parameters.iter().filter(|parameter| parameter.value.is_none()).count();
            given.is_some_and(|given| (least..=method.parameters.len()).contains(&given.len()))
        };
        let fits = |method: &&&Function| {
            let mut pairs = method.parameters.iter().zip(given.unwrap_or_default());
            pairs.all(|(parameter, value)| self.fits(parameter, value))
        };
        named().filter(takes).find(fits).or_else(|| named().find(takes)).or_else(|| named().next()).copied()
    }

    fn fits(&self, parameter: &Declaration, value: &Value) -> bool {
        match (&parameter.of, value, self.heap.list(value).and_then(|list| list.class.as_ref())) {
            (Some(Type::Named(name, _)), _, Some(class)) => name == class,
            (Some(Type::Named(name, _)), Value::Number(_), _) => {
                !self.classes.contains_key(name) && vector_type(name).is_none()
            }
            (Some(Type::Named(name, _)), Value::List(_), _) => !is_scalar(name),
            _ => true,
        }
    }

    /// A method, bound to its object.
    pub(super) fn method(&mut self, of: &Value, name: &str, given: Option<&[Value]>) -> Option<Value> {
        let (class, this) = match of {
            Value::Class(class) => (class, None),
            _ => (self.heap.list(of)?.class.as_ref()?, Some(of.clone())),
        };
        let method = self.find_method(class, name, given)?;
        Some(self.bound(method, this))
    }

    /// A method that C++, Java or C# calls by its bare name.
    pub(super) fn sibling(&mut self, name: &str, count: usize, at: Span) -> Option<Value> {
        self.language(at).is_like_c().then_some(())?;
        let owner = self.this().or_else(|| self.class_named(&"Self".into(), at))?;
        self.method(&owner, name, Some(&vec![Value::Null; count]))
    }

    /// An object from a constructor's arguments, or from the values of its fields where it has none.
    pub(super) fn instance(&mut self, class: &Name, given: List, at: Span) -> EvalResult {
        let ancestors: Vec<ClassInfo<'t>> = self.ancestors(class).cloned().collect();
        let constructor = self.find_method(class, CONSTRUCTORS, Some(&given.items));
        let shape = Shape::Record { is_packed: ancestors.iter().any(|info| info.is_packed) };
        let object = List { shape, class: Some(class.clone()), written: given.written, ..List::default() };
        let (index, object) = (self.heap.lists.len(), self.heap.add(object));
        let is_in_order = constructor.is_none() && given.keys.is_empty();
        let mut in_order = if is_in_order { given.items.clone() } else { Vec::new() }.into_iter().peekable();
        self.in_function(0, Some(object.clone()), |this| {
            for field in ancestors.iter().rev().flat_map(|info| &info.fields) {
                let Some(name) = field.pattern.name() else { continue };
                let value = match (given.field(name).filter(|_| constructor.is_none()), &field.value) {
                    (Some(value), _) => Some(value.clone()),
                    (None, Some(initial)) if in_order.peek().is_none() => Some(this.evaluate(initial)?),
                    _ => None,
                };
                let value = match (value, &field.of) {
                    (Some(value), Some(of)) => this.convert(value, of, field.pattern.at)?,
                    (None, Some(of)) => this.filled(of, &mut in_order, field.pattern.at)?,
                    (value, None) => value.or_else(|| in_order.next()).unwrap_or(Value::Null),
                };
                let record = &mut this.heap.lists[index];
                record.keys.push(name.clone());
                record.items.push(value);
            }
            Ok(Value::Null)
        })?;
        if !given.items.is_empty()
            && self.classes.get_mut(class).is_some_and(|info| std::mem::take(&mut info.may_be_reordered))
        {
            self.reordered.extend(self.reordered_number(&object).map(|at| (class.clone(), at)));
        }
        // C++ may have a default constructor that is not written out.
        let needs_more = |method: &&Function| {
            given.items.is_empty()
                && self.language(at) == Language::C
                && method.parameters.iter().any(|p| p.value.is_none())
        };
        if let Some(constructor) = constructor.filter(|method| !needs_more(method)) {
            let constructor = self.bound(constructor, Some(object.clone()));
            self.invoke(&constructor, given, &[])?;
        }
        Ok(object)
    }

    /// Where an object's first number is written, if Rust moves its fields. Those go first whose size has the most
    /// factors of 2.
    fn reordered_number(&self, object: &Value) -> Option<Span> {
        let sizes: Vec<usize> =
            self.heap.items(object)?.iter().map(|field| self.heap.size(field)).collect::<Option<_>>()?;
        let is_in_order = sizes.is_sorted_by(|a, b| a.trailing_zeros() >= b.trailing_zeros());
        let numbers = self.heap.stored(object).ok().filter(|_| !is_in_order)?.numbers;
        numbers.iter().map(|number| number.at).find(|at| *at != Span::default())
    }
}
