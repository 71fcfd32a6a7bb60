//! Calls: into the source's own functions, or out to what is not there.

use super::{EvalResult, Host, Interpreter, Unwind, scope::Variable};
use crate::import::code::{
    Function, Kind, Language, List, Name, Node, Passing, Shape, Source, Span, Type, Value, among, library,
    plain, scalar, vector_type,
};

pub struct Closure<'t> {
    pub function: &'t Function,
    scope: usize,
    this: Option<Value>,
}

impl Closure<'_> {
    pub fn is_global(&self) -> bool {
        self.scope == 0 && self.this.is_none()
    }
}

/// A call to something that the source does not define.
pub struct Call<'c> {
    /// The function's name as it is written, without what stands in front.
    pub name: &'c str,
    /// The name in lower case, without underscores.
    pub plain: &'c str,
    /// What stands in front of the last dot.
    pub receiver: Option<&'c Value>,
    pub arguments: &'c [Value],
    /// All the arguments, ending with the arguments that are given by name.
    named: &'c List,
    nodes: &'c [Node],
    source: &'c Source,
    pub at: Span,
}

impl<'c> Call<'c> {
    /// The same call, to a function of this plain name.
    pub fn renamed(&self, plain: &'c str) -> Self {
        Self { plain, ..*self }
    }

    /// The library that it is called through: `mat4` for `glMatrix.mat4.create()`.
    pub fn qualifier(&self) -> &str {
        self.receiver.and_then(Value::word).unwrap_or_default()
    }

    pub fn named(&self, name: &str) -> Option<&Value> {
        let nth = self.keys().iter().position(|key| **key == *name)?;
        Some(&self.by_name()[nth])
    }

    pub fn keys(&self) -> &'c [Name] {
        &self.named.keys
    }

    pub fn by_name(&self) -> &'c [Value] {
        &self.named.items[self.arguments.len()..]
    }

    /// The source text of the whole call.
    pub fn text(&self) -> &'c str {
        self.source.slice(self.at)
    }

    /// The source text of an argument; that of the whole call if its place is not known.
    pub fn argument_text(&self, argument: usize) -> &'c str {
        self.source.slice(self.place_of(argument))
    }

    pub fn quote_argument(&self, argument: usize) -> String {
        self.source.quote(self.place_of(argument))
    }

    fn place_of(&self, argument: usize) -> Span {
        self.nodes.get(argument).map_or(self.at, |node| node.at)
    }

    pub fn language(&self) -> Language {
        self.source.language(self.at)
    }
}

impl<'t, W: Host> Interpreter<'t, W> {
    pub(super) fn closure(&mut self, function: &'t Function, this: Option<Value>) -> Value {
        self.captured = self.captured.max(self.scope + 1);
        self.heap.spend(4);
        self.add_closure(Closure { function, scope: self.scope, this })
    }

    pub(super) fn bound(&mut self, function: &'t Function, this: Option<Value>) -> Value {
        self.add_closure(Closure { function, scope: 0, this })
    }

    fn add_closure(&mut self, closure: Closure<'t>) -> Value {
        self.closures.push(closure);
        Value::Function(self.closures.len() - 1)
    }

    /// Functions of one name are told apart by how many parameters they have.
    pub(super) fn define_function(&mut self, function: &'t Function) {
        if let Some(class) = &function.owner {
            return self.add_method(class, function);
        }
        let closure = self.closure(function, None);
        if self.language(function.body.at) == Language::C {
            let overload = format!("{}/{}", function.name, function.parameters.len());
            self.define(self.scope, &overload.into(), closure.clone(), None);
        }
        self.define(self.scope, &function.name, closure, None);
    }

    pub(super) fn call(&mut self, callee: &'t Node, arguments: &'t [Node], at: Span) -> EvalResult {
        if let (Some(name), [class, field]) = (callee.name(), arguments)
            && plain(name) == "offsetof"
        {
            return Ok(self.offset_of(class, field)?.map_or_else(|| self.unknown(at), Value::count));
        }
        if let (Some("swap"), [first, second], Language::C) =
            (callee.name().map(|name| &**name), arguments, self.language(at))
            && self.swap([first, second])?
        {
            return Ok(Value::Null);
        }
        // GLSL's `vec2[3](…)`.
        if let Kind::Index(parts) = &callee.kind
            && let Some(name) = parts[0].name()
            && let Some(of) = scalar(name).or(vector_type(name).map(|vector| vector.component))
        {
            let list = self.list(arguments, at)?;
            let list = self.heap.add(list);
            return Ok(self.heap.typed(&list, of));
        }
        let (receiver, target) = match &callee.kind {
            Kind::Member(of, name) => {
                let receiver = self.evaluate(of)?;
                let receiver = self.heap.target(&receiver);
                let target = self.method_of(&receiver, name, arguments.len(), of.at);
                (Some(receiver), target)
            }
            Kind::Name(name) => {
                let overload = self.global(&format!("{name}/{}", arguments.len()));
                let known = self.sibling(name, arguments.len(), at).or(overload);
                (None, known.or_else(|| Some(self.named(name, at))))
            }
            _ => (None, Some(self.evaluate(callee)?)),
        };
        let is_new = self.language(at) == Language::JavaScript && self.source.slice(at).starts_with("new ");
        let result = match (&target, callee.name()) {
            (Some(Value::Function(closure)), Some(name)) if is_new => {
                self.construct_by_prototype(*closure, name, arguments, at)
            }
            (Some(defined @ (Value::Function(_) | Value::Class(_))), _) => self.apply(defined, arguments, at),
            (_, Some(name)) => self.call_outside(receiver, name.clone(), arguments, at),
            (_, None) => {
                let name = target.as_ref().and_then(Value::word).unwrap_or_default().into();
                self.call_outside(None, name, arguments, at)
            }
        }?;
        self.host.notice(callee.name().map_or("", |name| name), &result, &self.heap);
        Ok(result)
    }

    /// The source's own function that `receiver.name(…)` calls, with the receiver as its `this`.
    fn method_of(&mut self, receiver: &Value, name: &Name, count: usize, written: Span) -> Option<Value> {
        if let Some(method) = self.method(receiver, name, Some(&vec![Value::Null; count])) {
            return Some(method);
        }
        let held = self.heap.list(receiver).and_then(|list| list.field(name)).cloned();
        let extra =
            || self.external_members.get(&format!("{}.{name}", self.path(receiver, written))).cloned();
        match held.or_else(extra) {
            Some(Value::Function(index)) => {
                let Closure { function, scope, this } = &self.closures[index];
                let is_arrow = self.source.text[..function.body.at.start as usize].trim_end().ends_with("=>");
                let this = this.clone().or(Some(receiver.clone()).filter(|_| !is_arrow));
                Some(self.add_closure(Closure { function, scope: *scope, this }))
            }
            _ => self.qualified(receiver, name, written),
        }
    }

    /// JavaScript's `new` on a plain function, whose `prototype` has been given the methods.
    fn construct_by_prototype(
        &mut self,
        closure: usize,
        name: &str,
        arguments: &'t [Node],
        at: Span,
    ) -> EvalResult {
        let prefix = format!("{name}.prototype.");
        self.heap.spend(self.external_members.len());
        let methods = self
            .external_members
            .iter()
            .filter_map(|(path, value)| Some((path.strip_prefix(&prefix)?, value.clone())));
        let object = self.heap.add(List::record(methods));
        let Closure { function, scope, .. } = self.closures[closure];
        let constructor = self.add_closure(Closure { function, scope, this: Some(object.clone()) });
        let result = self.apply(&constructor, arguments, at)?;
        Ok(if result.list().is_some() { result } else { object })
    }

    pub(super) fn apply(&mut self, target: &Value, arguments: &'t [Node], at: Span) -> EvalResult {
        let given = self.list(arguments, at)?;
        match target {
            Value::Class(class) => self.instance(class, given, at),
            _ => self.invoke(target, given, arguments),
        }
    }

    pub(super) fn invoke_with(&mut self, function: &Value, arguments: Vec<Value>) -> EvalResult {
        self.invoke(function, List::of(arguments, Shape::Plain), &[])
    }

    pub(super) fn invoke(&mut self, function: &Value, given: List, nodes: &'t [Node]) -> EvalResult {
        let Value::Function(index) = *function else { return Ok(Value::Null) };
        let Closure { function, scope, this } = &self.closures[index];
        let (function, scope, this) = (*function, *scope, this.clone());
        let (at, language) = (function.body.at, self.language(function.body.at));
        self.followed.insert(at);
        let names_itself = function.parameters.first().is_some_and(|first| {
            self.source.slice(first.pattern.at).rsplit([' ', '&']).next() == Some("self")
        });
        let itself = this.clone().filter(|_| names_itself);
        let parameters = &function.parameters[usize::from(itself.is_some())..];
        let mut references = Vec::new();
        for (parameter, node) in parameters.iter().zip(nodes) {
            let is_reference = parameter.passing == Passing::Reference && language == Language::C;
            references.push(if is_reference && node.name().is_some() { self.place(node)? } else { None });
        }
        let (in_order, by_name) = given.items.split_at(given.items.len() - given.keys.len());
        let result = self.in_function(scope, this, |this| {
            itself.into_iter().for_each(|itself| _ = this.define(this.scope, &"self".into(), itself, None));
            for (nth, parameter) in parameters.iter().enumerate() {
                let (pattern, of) = (&parameter.pattern, parameter.of.as_ref());
                if let (Some(Some(place)), Some(name)) = (references.get(nth), pattern.name()) {
                    this.share(this.scope, name, Variable { place: *place, of });
                    continue;
                }
                let named =
                    given.keys.iter().position(|key| Some(key) == pattern.name()).map(|nth| &by_name[nth]);
                let value = match (&pattern.kind, in_order.get(nth).or(named), &parameter.value) {
                    (Kind::Spread(_), ..) => {
                        this.heap.array(in_order.get(nth..).unwrap_or_default().to_vec())
                    }
                    (_, None | Some(Value::Null), Some(default)) => this.evaluate(default)?,
                    (_, value, _) => value.cloned().unwrap_or(Value::Null),
                };
                let is_copied = parameter.passing == Passing::Value
                    && language == Language::C
                    && matches!(of, Some(Type::Named(..)));
                let value = if is_copied { this.copy_if_plain(value, at) } else { value };
                this.bind(this.scope, pattern, value, of)?;
            }
            this.hoist(function.body.statements());
            function.body.statements().iter().try_fold(Value::Null, |_, node| this.evaluate(node))
        });
        let value = match result {
            Err(Unwind::Halt) => return result,
            Err(Unwind::Return(value)) => value,
            Ok(value) if language == Language::Rust => value,
            _ => Value::Null,
        };
        function.returns.as_ref().map_or(Ok(value.clone()), |returns| self.convert(value, returns, at))
    }

    pub(super) fn call_outside(
        &mut self,
        receiver: Option<Value>,
        name: Name,
        nodes: &'t [Node],
        at: Span,
    ) -> EvalResult {
        let mut given = self.list(nodes, at)?;
        let in_order = given.items.len() - given.keys.len();
        if let Some(list) =
            receiver.as_ref().filter(|_| among(&name, "push push_back emplace_back append add Add"))
        {
            given.items = self.as_items(list, &name, given.items, at)?;
        }
        let (plain, source) = (plain(&name), self.source);
        let arguments = &given.items[..in_order.min(given.items.len())];
        let (name, plain, receiver) = (&*name, &*plain, receiver.as_ref());
        let call = Call { name, plain, receiver, arguments, named: &given, nodes, source, at };
        self.check_call(&call);
        if let Some(result) = self.with_function(&call) {
            return result;
        }
        let known = library::call(&mut self.heap, &call).or_else(|| self.host.call(&call, &mut self.heap));
        if let Some(made) =
            known.as_ref().filter(|_| call.arguments.is_empty() && vector_type(name).is_some())
        {
            self.heap.leave_unset(made, source, at);
        }
        Ok(known.unwrap_or_else(|| self.unfollowed(&call)))
    }

    /// What is added to a typed list takes its items' type.
    fn as_items(
        &mut self,
        list: &Value,
        name: &str,
        values: Vec<Value>,
        at: Span,
    ) -> Result<Vec<Value>, Unwind> {
        let Some(of) = list.list().and_then(|list| self.item_types.get(&list)).copied() else {
            return Ok(values);
        };
        let values = match name == "emplace_back" && values.len() > 1 {
            true => vec![self.heap.array(values)],
            false => values,
        };
        let mut convert = |value: Value| {
            let copy = self.copy_if_plain(value, at);
            self.convert(copy, of, at)
        };
        values.into_iter().map(&mut convert).collect()
    }

    /// The result of a call to an unknown function, which may have changed whatever it was handed.
    fn unfollowed(&mut self, call: &Call<'_>) -> Value {
        let only_looks =
            among(call.plain, "log print println printf table assert free delete memfree clear release");
        for value in call.arguments.iter().chain(call.receiver).filter(|_| !only_looks) {
            match value {
                Value::List(list) => _ = self.heap.lists[*list].doubt.get_or_insert(call.at),
                Value::Pointer(place) => self.heap.set(*place, Value::unknown(call.name, call.at)),
                _ => {}
            }
        }
        self.callbacks.offer(call);
        // Its place keeps apart what two calls of one function give.
        let path = match call.receiver {
            Some(Value::Unknown(owner)) if owner.path.len() < 200 => {
                format!("{}.{}({})", owner.path, call.name, call.at.start)
            }
            _ => format!("{}({})", call.name, call.at.start),
        };
        Value::unknown(path, call.at)
    }
}
