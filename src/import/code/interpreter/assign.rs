//! Declarations, assignments, and the patterns on their left.

use super::{EvalResult, Host, Interpreter, Unwind, class::ClassInfo, scope::Variable};
use crate::import::code::{
    Declaration, Kind, Language, List, Name, Node, Passing, Place, Shape, Span, Type, Value, is_scalar,
};

impl<'t, W: Host> Interpreter<'t, W> {
    /// The value for a variable of its own: a copy, where the language makes one.
    pub(super) fn owned(&mut self, node: &'t Node) -> EvalResult {
        let value = self.evaluate(node)?;
        let is_held = matches!(node.kind, Kind::Name(_) | Kind::Member(..) | Kind::Index(_));
        Ok(if is_held && self.language(node.at).copies() {
            self.copy_if_plain(value, node.at)
        } else {
            value
        })
    }

    /// Arrays, and objects that do more than arithmetic, are mostly handed about by their addresses, and stay shared.
    pub(super) fn copy_if_plain(&mut self, value: Value, at: Span) -> Value {
        let is_value_type = |class: &ClassInfo<'_>| {
            class.methods.iter().all(|method| &*method.name == "constructor")
                || class.methods.iter().any(|method| method.name.starts_with("operator"))
        };
        let is_plain = self.heap.list(&value).is_some_and(|list| match &list.class {
            Some(class) => self.classes.get(class).is_some_and(is_value_type),
            None if list.is_growable || list.is_std_array => self.language(at) == Language::C,
            None => matches!(list.shape, Shape::Vector | Shape::Matrix),
        });
        if !is_plain {
            return value;
        }
        let copy = self.heap.copied(&value);
        let of = value.list().and_then(|list| self.item_types.get(&list)).copied();
        self.item_types.extend(copy.list().zip(of));
        copy
    }

    pub(super) fn declare(&mut self, declaration: &'t Declaration) -> EvalResult {
        let Declaration { pattern, of, value, passing, is_static } = declaration;
        let scope = match passing {
            Passing::Hoisted => self.function_scope(),
            _ => self.scope,
        };
        // A static variable lives on between calls, under a name that nothing else can have.
        let lasting = (*is_static && scope > 0).then(|| Name::from(pattern.at.start.to_string()));
        let kept = match (&lasting, pattern.name()) {
            (Some(lasting), _) => self.variable_in(0, lasting),
            (_, Some(name)) if value.is_none() => self.variable_in(scope, name),
            _ => None,
        };
        if let Some((variable, name)) = kept.zip(pattern.name()) {
            self.share(scope, name, variable);
            return Ok(Value::Null);
        }
        if let (Passing::Reference, Some(node), Some(name), Language::C) =
            (passing, value, pattern.name(), self.language(pattern.at))
            && let Some(place) = self.place(node)?
        {
            self.share(scope, name, Variable { place, of: None });
            return Ok(Value::Null);
        }
        let shares = *passing == Passing::Reference || matches!(of, Some(Type::Pointer(_)));
        let value = match (value, of) {
            (Some(node), _) if shares => self.evaluate(node)?,
            (Some(node), _) => self.owned(node)?,
            (None, Some(Type::Named(name, _))) if scope > 0 && !is_static && is_scalar(name) => {
                Value::unset(self.source.slice(pattern.at), pattern.at)
            }
            (None, Some(of)) => self.zero(of, pattern.at)?,
            (None, None) => Value::Null,
        };
        self.bind(scope, pattern, value, of.as_ref())?;
        if let Some((lasting, name)) = lasting.zip(pattern.name()) {
            self.variable_in(scope, name).into_iter().for_each(|variable| self.share(0, &lasting, variable));
        }
        Ok(Value::Null)
    }

    /// Makes the names of a pattern new variables.
    pub(super) fn bind(
        &mut self,
        scope: usize,
        pattern: &'t Node,
        value: Value,
        of: Option<&'t Type>,
    ) -> EvalResult {
        let value = match of {
            Some(of) => self.convert(value, of, pattern.at)?,
            None => value,
        };
        match &pattern.kind {
            Kind::Name(name) => _ = self.define(scope, name, value, of),
            Kind::Prefix(_, inner) | Kind::Cast(_, inner) | Kind::Spread(inner) => {
                _ = self.bind(scope, inner, value, None)?
            }
            // `Some(x)` and `Ok(x)` are taken for what they hold.
            Kind::Call(_, inner) if inner.len() == 1 => _ = self.bind(scope, &inner[0], value, None)?,
            Kind::Assign(_, sides) => {
                let value = if matches!(value, Value::Null) { self.evaluate(&sides[1])? } else { value };
                self.bind(scope, &sides[0], value, None)?;
            }
            Kind::List(parts) => {
                for (part, value) in self.destructured(parts, &value) {
                    self.bind(scope, part, value, None)?;
                }
            }
            _ => {}
        }
        Ok(Value::Null)
    }

    fn destructured(&mut self, parts: &'t [Node], whole: &Value) -> Vec<(&'t Node, Value)> {
        let items = self.heap.items(whole);
        let is_record = self.heap.list(whole).is_some_and(List::is_record);
        let mut value_of = |(index, part): (usize, &'t Node)| match (&part.kind, &items) {
            (Kind::Keyed(key, inner), _) => (&**inner, self.member(whole, key, part.at, part.at)),
            (Kind::Assign(_, sides), _) if is_record => {
                (part, sides[0].name().map_or(Value::Null, |key| self.member(whole, key, part.at, part.at)))
            }
            (Kind::Spread(_), Some(items)) => {
                (part, self.heap.array(items.get(index..).unwrap_or_default().to_vec()))
            }
            (_, Some(items)) => (part, items.get(index).cloned().unwrap_or(Value::Null)),
            (_, None) => (part, self.unknown(part.at)),
        };
        parts.iter().enumerate().map(&mut value_of).collect()
    }

    /// `target = value`, or with an operator, `target += value`. Gives what an operator found there, and the result.
    pub(super) fn update(
        &mut self,
        operator: &str,
        target: &'t Node,
        value: Value,
        at: Span,
    ) -> Result<[Value; 2], Unwind> {
        // `x------` is no program, and reading each step's target twice would double the work with each.
        if matches!(target.kind, Kind::Step(..) | Kind::Assign(..)) {
            return Ok([self.unknown(at), self.unknown(at)]);
        }
        if operator.is_empty() {
            self.assign(target, value.clone())?;
            return Ok([Value::Null, value]);
        }
        // `a[i++] += x` takes its step once.
        let place = match &target.kind {
            Kind::Index(parts) if matches!(parts[1].kind, Kind::Step(..) | Kind::Assign(..)) => {
                self.place(target)?
            }
            _ => None,
        };
        let before = match place {
            Some(place) => self.heap.get(place),
            None => self.evaluate(target)?,
        };
        let in_place = [before.clone(), before.clone()];
        if self.short_circuits(operator, &before, at) {
            return Ok(in_place);
        }
        let is_list = self.heap.list(&before).is_some_and(List::is_array);
        // Python's `+=` grows the list itself.
        if is_list && operator == "+" && self.language(at) == Language::Python {
            self.heap.extend(&before, &value);
            return Ok(in_place);
        }
        let value = self.operate(operator, before.clone(), value, at)?;
        // So do numpy's operators change the array itself.
        let is_array = self.heap.list(&before).is_some_and(|list| list.shape == Shape::Vector)
            && target.name().is_some();
        if let (Some(list), Some(items), Language::Python) =
            (before.list().filter(|_| is_array), self.heap.items(&value), self.language(at))
        {
            self.heap.change(list).items = items;
            return Ok(in_place);
        }
        match place {
            Some(place) => self.store(Variable { place, of: None }, value.clone(), at)?,
            None => self.assign(target, value.clone())?,
        }
        Ok([before, value])
    }

    pub(super) fn assign(&mut self, target: &'t Node, value: Value) -> Result<(), Unwind> {
        let (at, language) = (target.at, self.language(target.at));
        if let (Kind::Index(parts), Language::Python) = (&target.kind, language)
            && self.assign_several(parts, &value, at)?
        {
            return Ok(());
        }
        let variable = match &target.kind {
            Kind::List(parts) => {
                let parts = self.destructured(parts, &value);
                return parts.into_iter().try_for_each(|(part, value)| self.assign(part, value));
            }
            Kind::Name(name) => {
                // In Python, to assign to a name is to declare it.
                Some(match language {
                    Language::Python => {
                        let home = self.function_scope();
                        self.variable_in(home, name).unwrap_or_else(|| self.declare_empty(home, name))
                    }
                    _ => self.variable(name, at).unwrap_or_else(|| self.declare_empty(0, name)),
                })
            }
            _ => self.place(target)?.map(|place| Variable { place, of: None }),
        };
        // Writing past a vector's end does not make it longer.
        if let (Some(Variable { place: Place::Item(list, index), .. }), Language::C) = (&variable, language) {
            let list = &mut self.heap.lists[*list];
            list.doubt = list.doubt.or((list.is_growable && *index >= list.items.len()).then_some(at));
        }
        if let (Value::List(list), Some(name)) = (&value, target.name()) {
            self.heap.lists[*list].name.get_or_insert_with(|| name.clone());
        }
        if let (Value::Function(_), Some(name)) = (&value, target.name()) {
            self.callbacks.offer_handler(name, &value);
        }
        match variable {
            Some(variable) => self.store(variable, value, at),
            None => self.assign_outside(target, value),
        }
    }

    fn store(&mut self, Variable { place, of }: Variable<'t>, value: Value, at: Span) -> Result<(), Unwind> {
        let value = match (of, self.heap.get(place)) {
            (Some(of), _) => self.convert(value, of, at)?,
            (None, before) if self.language(at).divides_whole() => self.like(value, &before, at)?,
            (None, _) => value,
        };
        self.note_guessed_change(place, &value);
        self.heap.set(place, value);
        Ok(())
    }

    /// Assigns to a slice, or to a field of every record. Says whether the target is one of these.
    fn assign_several(
        &mut self,
        [of, index]: &'t [Node; 2],
        value: &Value,
        at: Span,
    ) -> Result<bool, Unwind> {
        if !matches!(index.kind, Kind::Range(_) | Kind::List(_) | Kind::Text(_)) {
            return Ok(false);
        }
        let target = self.evaluate(of)?;
        let Some(list) = target.list().filter(|list| !self.heap.lists[*list].is_record()) else {
            return Ok(false);
        };
        let done = match (&index.kind, self.picks(index)?) {
            (Kind::Text(key), _) => self.heap.set_column(&target, key, value),
            (_, picks) => self.heap.set_picked(&target, &picks.unwrap_or_default(), value),
        };
        if done.is_none() {
            self.heap.lists[list].doubt.get_or_insert(at);
        }
        Ok(true)
    }

    /// A number that a guessed branch changes might as well have stayed as it was.
    fn note_guessed_change(&mut self, place: Place, value: &Value) {
        if let (Some(guess), Value::Number(before), Value::Number(after)) =
            (self.heap.doubt, self.heap.get(place), value)
            && before.value != after.value
        {
            self.remark_on_guess(guess);
        }
    }

    /// Assigns to a member of something that is not in the source, such as `image.src` or `gl.program`.
    fn assign_outside(&mut self, target: &'t Node, value: Value) -> Result<(), Unwind> {
        let (of, name) = match &target.kind {
            Kind::Member(of, name) => (&**of, name.clone()),
            Kind::Index(parts) => match self.evaluate(&parts[1])? {
                Value::Text(name, _) => (&parts[0], name),
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        let owner = self.evaluate(of)?;
        if let (Some(list), "length", Some(length)) = (owner.list(), &*name, value.index()) {
            self.heap.change(list).items.truncate(length);
            return Ok(());
        }
        match owner.word() {
            Some("window" | "globalThis") => _ = self.define(0, &name, value, None),
            _ => _ = self.external_members.insert(format!("{}.{name}", self.path(&owner, of.at)), value),
        }
        Ok(())
    }

    /// C++'s `std::swap`. Says whether both are places.
    pub(super) fn swap(&mut self, [first, second]: [&'t Node; 2]) -> Result<bool, Unwind> {
        let Some((first, second)) = self.place(first)?.zip(self.place(second)?) else { return Ok(false) };
        let kept = self.heap.get(first);
        self.heap.set(first, self.heap.get(second));
        self.heap.set(second, kept);
        Ok(true)
    }

    fn declare_empty(&mut self, scope: usize, name: &Name) -> Variable<'t> {
        Variable { place: self.define(scope, name, Value::Null, None), of: None }
    }

    /// Python's `global` and `nonlocal`.
    pub(super) fn declare_outer(&mut self, names: &[Name], at: Span) -> Value {
        for name in names {
            let variable = self.variable(name, at).unwrap_or_else(|| self.declare_empty(0, name));
            self.share(self.function_scope(), name, variable);
        }
        Value::Null
    }
}
