//! What types do to values: declarations, casts, initializers and `sizeof`.

use std::{iter::Peekable, vec::IntoIter};

use super::{EvalResult, Host, Interpreter, Unwind};
use crate::{
    import::code::{
        Kind, Language, List, Name, Node, Number, Shape, Span, Type, Value, VectorType, among, types,
    },
    preset::Component,
};

/// What a type comes to, once its aliases have been followed.
enum Form<'t> {
    Scalar(Option<Component>),
    VectorType(VectorType),
    Class(Name),
    /// The items' type, and the node of its length, where it has one.
    Array(&'t Type, Option<&'t Node>),
    Pointer(&'t Type),
    Other,
}

type Items = Peekable<IntoIter<Value>>;

impl<'t, W: Host> Interpreter<'t, W> {
    fn form(&mut self, mut of: &'t Type, at: Span) -> Form<'t> {
        for _ in 0..16 {
            let (name, arguments) = match of {
                Type::Pointer(to) => return Form::Pointer(to),
                Type::Array(of, length) => {
                    return Form::Array(of, Some(&**length).filter(|length| !length.is_nothing()));
                }
                Type::Named(name, arguments) => (name, arguments),
            };
            of = match (self.aliases.get(name), self.class_named(name, at), &arguments[..]) {
                (_, Some(Value::Class(name)), _) => return Form::Class(name),
                (Some(alias), ..) => alias,
                (.., [inner @ Type::Array(..)]) if &**name == "array" => inner,
                (.., [inner, ..]) if among(name, "vector array Vec List ArrayList initializer_list Span") => {
                    return Form::Array(inner, None);
                }
                _ if types::is_scalar(name) => {
                    // C#'s bytes have no sign, and in Java they are read as if they had none.
                    let unsigned = (&**name == "byte").then_some(Component::U8);
                    return Form::Scalar(unsigned.or(types::scalar(name)));
                }
                _ => return types::vector_type(name).map_or(Form::Other, Form::VectorType),
            };
        }
        Form::Other
    }

    pub(super) fn convert(&mut self, value: Value, to: &'t Type, at: Span) -> EvalResult {
        if let (Value::Function(_), Form::Array(_, Some(length))) = (&value, self.form(to, at)) {
            let indices = (0..self.evaluate(length)?.index().unwrap_or(0)).map(Value::count);
            let items =
                indices.map(|index| self.invoke_with(&value, vec![index])).collect::<Result<_, _>>()?;
            let list = self.heap.array(items);
            return self.convert(list, to, at);
        }
        if !matches!(value, Value::Number(_) | Value::List(_)) {
            return Ok(value);
        }
        let is_literal = self.heap.list(&value).is_some_and(|list| list.is_array() || list.is_record())
            && self.heap.list(&value).is_some_and(|list| list.class.is_none());
        self.deeper(at, |this| match (this.form(to, at), &value) {
            (Form::Scalar(component), Value::Number(number)) => {
                let is_whole = component.is_none_or(Component::is_integer);
                let value = if is_whole { number.value.trunc() } else { number.value };
                Ok(Value::Number(Number { value, is_whole, stored: component, ..*number }))
            }
            (Form::Scalar(_), _)
                if is_literal && this.heap.items(&value).is_some_and(|items| items.len() < 2) =>
            {
                let only = this.heap.items(&value).and_then(|mut items| items.pop());
                this.convert(only.unwrap_or(Value::count(0)), to, at)
            }
            (Form::VectorType(vector_type), _) if is_literal => {
                let items = this.heap.items(&value).unwrap_or_default();
                Ok(this.heap.vector_or_matrix(vector_type, &items).unwrap_or_else(|| this.unknown(at)))
            }
            (Form::Class(class), Value::List(list)) if is_literal => {
                let literal = this.heap.lists[*list].clone();
                this.instance(&class, literal, at)
            }
            (Form::Array(of, length), Value::List(list)) if is_literal => {
                this.heap.lists[*list].is_growable |=
                    matches!(to, Type::Named(name, _) if among(name, "vector Vec"));
                this.heap.lists[*list].is_std_array =
                    matches!(to, Type::Named(name, _) if &**name == "array");
                this.array(*list, of, length, at)
            }
            (Form::Pointer(to), Value::List(_)) => {
                if let Form::Scalar(Some(component)) = this.form(to, at)
                    && component.bytes() > 1
                {
                    this.heap.infer(&value, component);
                }
                Ok(value)
            }
            _ => Ok(value),
        })
    }

    /// A value for a place that has no type but that of what it held before.
    pub(super) fn like(&mut self, value: Value, before: &Value, at: Span) -> EvalResult {
        let is_literal =
            self.heap.list(&value).is_some_and(|list| list.class.is_none() && list.stored.is_none());
        Ok(match (&value, before, self.heap.list(before).cloned().filter(|_| is_literal)) {
            (Value::Number(number), Value::Number(Number { stored: Some(component), .. }), _) => {
                let value = if component.is_integer() { number.value.trunc() } else { number.value };
                Value::Number(number.with(value).stored_as(*component))
            }
            (Value::List(list), _, Some(List { class: Some(class), .. })) => {
                self.instance(&class, self.heap.lists[*list].clone(), at)?
            }
            (_, _, Some(List { stored: Some(component), .. })) => self.heap.typed(&value, component),
            (Value::List(list), _, Some(List { shape: Shape::Vector, .. }))
                if self.heap.lists[*list].is_array() =>
            {
                let vector = self.heap.typed(&value, Component::F32);
                vector.list().into_iter().for_each(|list| self.heap.lists[list].shape = Shape::Vector);
                vector
            }
            _ => value,
        })
    }

    /// Gives a list's items their type, in place, since in Rust a later use decides an earlier list's type.
    fn array(&mut self, list: usize, of: &'t Type, length: Option<&'t Node>, at: Span) -> EvalResult {
        let length =
            length.map(|length| self.evaluate(length)).transpose()?.and_then(|length| length.index());
        let stored = if let Form::Scalar(component) = self.form(of, at) { component } else { None };
        let mut items = self.heap.items(&Value::List(list)).unwrap_or_default();
        // `std::array` has one more pair of braces.
        if let [only] = &items[..]
            && let Some(inner) = self.heap.items(only)
            && (stored.is_some()
                || (inner.len() > 1 && Some(inner.len()) == length && inner[0].list().is_some()))
        {
            items = inner;
        }
        let (mut converted, mut items) = (Vec::with_capacity(items.len()), items.into_iter().peekable());
        while items.peek().is_some() || length.is_some_and(|length| converted.len() < length) {
            let number = items.next_if(|item| stored.is_some() && item.number().is_some());
            converted.push(match (stored, number) {
                (Some(component), Some(number @ Value::Number(_))) => number.stored_as(component),
                _ => self.filled(of, &mut items, at)?,
            });
        }
        let array = &mut self.heap.lists[list];
        (array.items, array.stored) = (converted, stored);
        self.item_types.insert(list, of);
        Ok(Value::List(list))
    }

    /// The next value of an initializer. C lets inner braces be left out, and fills what is missing with zeros.
    pub(super) fn filled(&mut self, of: &'t Type, items: &mut Items, at: Span) -> EvalResult {
        self.deeper(at, |this| {
            let count = match (items.peek(), this.form(of, at)) {
                (None, _) => return this.zero(of, at),
                (Some(Value::Number(_)), Form::VectorType(_) | Form::Class(_) | Form::Array(..)) => {
                    let zero = this.zero(of, at)?;
                    this.heap.count(&zero).max(1)
                }
                _ => return this.convert(items.next().unwrap_or(Value::Null), of, at),
            };
            let initializer = this.heap.array(items.take(count).collect());
            this.convert(initializer, of, at)
        })
    }

    /// What a variable of the type holds until something is put into it.
    pub(super) fn zero(&mut self, of: &'t Type, at: Span) -> EvalResult {
        self.deeper(at, |this| match this.form(of, at) {
            Form::Scalar(_) => this.convert(Value::count(0), of, at),
            Form::VectorType(vector_type) => {
                let value = this.heap.vector_or_matrix(vector_type, &[]).unwrap_or(Value::Null);
                this.heap.leave_unset(&value, this.source, at);
                Ok(value)
            }
            Form::Class(class) if this.language(at) != Language::Java => {
                this.instance(&class, List::default(), at)
            }
            Form::Array(..) => {
                let empty = this.heap.add(List::default());
                this.convert(empty, of, at)
            }
            Form::Pointer(_) | Form::Class(_) => Ok(Value::Null),
            Form::Other if matches!(of, Type::Named(name, _) if among(name, "bool boolean")) => {
                Ok(false.into())
            }
            Form::Other => Ok(this.unknown(at)),
        })
    }

    /// `new Type(…)`, or `Type name(…)`.
    pub(super) fn construct(&mut self, of: &'t Type, arguments: &'t [Node], at: Span) -> EvalResult {
        match (self.form(of, at), of) {
            (Form::Array(item, _), _) => {
                let (values, empty) = (self.all(arguments)?, self.zero(of, at)?);
                let made = match &values[..] {
                    [] => return Ok(empty),
                    [Value::Number(count), rest @ ..] => {
                        let item = self.filled(item, &mut Vec::from(rest).into_iter().peekable(), at)?;
                        self.repeated(&item, count.value as usize)
                    }
                    [list @ Value::List(_)] => Some(self.heap.copied(list)),
                    _ => None,
                };
                made.map_or(Ok(self.unknown(at)), |made| self.convert(made, of, at))
            }
            (Form::Class(class), _) => self.apply(&Value::Class(class), arguments, at),
            // C#'s `new(1, 2)` takes its type from where it goes, as an initializer does.
            (_, Type::Named(name, _)) if &**name == "auto" => {
                self.list(arguments, at).map(|list| self.heap.add(list))
            }
            (_, Type::Named(name, _)) => self.call_outside(None, name.clone(), arguments, at),
            _ => self.all(arguments).map(|mut values| values.pop().unwrap_or(Value::Null)),
        }
    }

    /// A lone name is a variable's before it is a type's.
    pub(super) fn size_of(&mut self, of: &'t Type, at: Span) -> Result<Option<usize>, Unwind> {
        let variable = if let Type::Named(name, _) = of { self.variable(name, at) } else { None };
        let declared = variable.map_or(Some(of), |variable| variable.of);
        let value = match (declared, variable) {
            (Some(Type::Pointer(_)), _) => return Ok(Some(8)),
            // The vector itself, which is three pointers, and not what it holds.
            (Some(Type::Named(name, _)), Some(_)) if &**name == "vector" => return Ok(Some(24)),
            (Some(Type::Named(name, _)), _) if types::is_size_type(name) => return Ok(Some(8)),
            (Some(declared @ Type::Named(name, _)), _) if types::is_scalar(name) => {
                self.zero(declared, at)?
            }
            (_, Some(variable)) => self.heap.get(variable.place),
            (_, None) => self.zero(of, at)?,
        };
        Ok(self.heap.size(&value))
    }

    /// `offsetof(Vertex, color)`, also of a field's field or item.
    pub(super) fn offset_of(&mut self, class: &'t Node, field: &'t Node) -> Result<Option<usize>, Unwind> {
        let Some(Value::Class(class)) = class.name().and_then(|name| self.class_named(name, class.at)) else {
            return Ok(None);
        };
        let record = self.instance(&class, List::default(), field.at)?;
        Ok(self.offset_in(&record, field).map(|(offset, _)| offset))
    }

    fn offset_in(&self, record: &Value, field: &Node) -> Option<(usize, Value)> {
        let ((start, owner), name) = match &field.kind {
            Kind::Name(name) | Kind::Text(name) => ((0, record.clone()), name),
            Kind::Member(owner, name) => (self.offset_in(record, owner)?, name),
            _ => return None,
        };
        Some((start + self.heap.offset(&owner, name)?, self.heap.list(&owner)?.field(name)?.clone()))
    }
}
