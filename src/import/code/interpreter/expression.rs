//! The value of each kind of node.

use super::{EvalResult, Host, Interpreter, Unwind};
use crate::{
    import::code::{Kind, Language, List, Name, Node, Number, Shape, Span, TokenKind, Value, tokens},
    preset::Component,
};

impl<'t, W: Host> Interpreter<'t, W> {
    pub(super) fn node(&mut self, node: &'t Node) -> EvalResult {
        let at = node.at;
        Ok(match &node.kind {
            Kind::Nothing | Kind::Alias(..) | Kind::Throw => Value::Null,
            Kind::Unreadable => self.unreadable(at),
            Kind::Number(number) => Value::Number(*number),
            Kind::Text(text) => Value::Text(text.clone(), at),
            Kind::Joined(pieces) => {
                let mut text = Value::Text("".into(), at);
                for piece in pieces {
                    let piece = self.evaluate(piece)?;
                    text = self.binary("+", text, piece, at);
                }
                text
            }
            Kind::Name(name) => self.named(name, at),
            Kind::List(items) => {
                let list = self.list(items, at)?;
                self.heap.add(list)
            }
            Kind::Keyed(_, value) | Kind::Spread(value) => self.evaluate(value)?,
            Kind::Repeat(parts) => {
                let (item, count) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                count.index().and_then(|count| self.repeated(&item, count)).unwrap_or(count)
            }
            Kind::Range(parts) => {
                let bounds = self.all(&parts[..])?;
                self.heap.range(&bounds).unwrap_or_else(|| self.unknown(at))
            }
            Kind::Collect(loops) => {
                self.collected.push(Vec::new());
                let (guesses, result) = (self.guesses, self.in_block(|this| this.evaluate(loops)));
                let items = self.collected.pop().unwrap_or_default();
                result?;
                let doubt = (self.guesses > guesses).then_some(at);
                self.heap.add(List { doubt, ..List::of(items, Shape::Plain) })
            }
            Kind::Yield(item) => {
                let item = self.evaluate(item)?;
                self.collected.last_mut().into_iter().for_each(|items| items.push(item.clone()));
                Value::Null
            }
            Kind::Member(of, name) => {
                let value = self.evaluate(of)?;
                self.check_member(&value, name, of.at, at);
                self.member(&value, name, of.at, at)
            }
            Kind::Index(parts) => self.indexed(parts, at)?,
            Kind::Call(callee, arguments) => self.call(callee, arguments, at)?,
            Kind::Prefix(operator, operand) => self.prefixed(operator, operand, at)?,
            Kind::Chain(first, rest) => self.operated(first, rest, at)?,
            Kind::Assign(operator, sides) => {
                let value = self.owned(&sides[1])?;
                let [_, after] = self.update(operator, &sides[0], value, at)?;
                after
            }
            Kind::Step(operator, target) => {
                let [before, _] = self.update(operator, target, Value::count(1), at)?;
                before
            }
            Kind::Cast(to, value) => {
                let value = match &value.kind {
                    Kind::Prefix("&", of) => self.address(of)?,
                    _ => self.evaluate(value)?,
                };
                self.convert(value, to, at)?
            }
            Kind::New(of, arguments) => self.construct(of, arguments, at)?,
            Kind::SizeOf(of) => self.size_of(of, at)?.map_or_else(|| self.unknown(at), Value::count),
            Kind::Function(function) if function.owner.is_some() => Value::Null,
            Kind::Function(function) => self.closure(function, None),
            Kind::Class(class) => self.define_statics(class)?,
            Kind::Declare(declaration) => self.declare(declaration)?,
            Kind::Outer(names) => self.declare_outer(names, at),
            Kind::Block(nodes) => self.in_block(|this| {
                this.hoist(nodes);
                this.sequence(nodes)
            })?,
            Kind::Sequence(nodes) => self.sequence(nodes)?,
            Kind::If(parts) => self.branch(parts)?,
            Kind::Matches(parts) => {
                let value = self.evaluate(&parts[1])?;
                self.matches(&parts[0], &value)?.into()
            }
            Kind::Match(value, arms) => self.switch(value, arms)?,
            Kind::Loop(looped) => self.repeat(looped)?,
            Kind::Each(parts) => self.for_each_loop(parts)?,
            Kind::Return(value) => return Err(Unwind::Return(self.evaluate(value)?)),
            Kind::Break => return Err(Unwind::Break),
            Kind::Continue => return Err(Unwind::Continue),
        })
    }

    fn sequence(&mut self, nodes: &'t [Node]) -> EvalResult {
        nodes.iter().try_fold(Value::Null, |_, node| self.evaluate(node))
    }

    pub(super) fn all(&mut self, nodes: &'t [Node]) -> Result<Vec<Value>, Unwind> {
        nodes.iter().map(|node| self.evaluate(node)).collect()
    }

    /// Whatever it would have done to the variables that it names is not known.
    fn unreadable(&mut self, at: Span) -> Value {
        self.heap.spend(at.range().len());
        self.has_skipped = true;
        let source = self.source;
        let words = tokens(&source.text, at, self.language(at)).filter(|token| token.kind == TokenKind::Word);
        let named: Vec<_> = words.filter_map(|word| self.variable(source.slice(word.text), at)).collect();
        for value in named.iter().map(|variable| self.heap.get(variable.place)).collect::<Vec<_>>() {
            if let Some(list) = value.list() {
                self.heap.lists[list].doubt.get_or_insert(at);
            }
            if matches!(value, Value::Number(_) | Value::Text(..) | Value::Handle(..)) {
                self.remark(at, format!("{}, which could not be read", source.quote(at)));
            }
        }
        self.unknown(at)
    }

    /// The items of a literal or a call, each number marked with where it stands. Keys are for the
    /// last items where only some have one, as with a call's arguments by name.
    pub(super) fn list(&mut self, nodes: &'t [Node], at: Span) -> Result<List, Unwind> {
        let mut list = List { written: Some(at), items: Vec::with_capacity(nodes.len()), ..List::default() };
        let mut keyed: Vec<(Name, Value)> = Vec::new();
        for node in nodes {
            match (&node.kind, self.evaluate(node)?) {
                (Kind::Keyed(key, _), value) => keyed.push((key.clone(), value)),
                (Kind::Spread(_), Value::List(source)) => {
                    // Bytes that are spread keep the numbers that they are the bytes of.
                    let is_bytewise =
                        nodes.len() == 1 && self.heap.lists[source].stored == Some(Component::U8);
                    let memory = self.heap.memory_of(&Value::List(source)).list().filter(|_| is_bytewise);
                    let spread = &self.heap.lists[memory.unwrap_or(source)];
                    list.shape = if spread.shape == Shape::Bytes { Shape::Bytes } else { list.shape };
                    self.heap.spend(spread.items.len());
                    list.doubt = list.doubt.or(spread.doubt);
                    match spread.is_record() {
                        true => keyed.extend(spread.keys.iter().cloned().zip(spread.items.iter().cloned())),
                        false => list.items.extend_from_slice(&spread.items),
                    }
                }
                (_, Value::Number(number)) => {
                    list.items.push(Value::Number(Number { at: node.at, ..number }))
                }
                (_, value) => list.items.push(value),
            }
        }
        list.is_growable = self.source.slice(at).starts_with("vec!");
        let is_empty_record = nodes.is_empty() && self.source.slice(at).starts_with('{');
        let has_records = matches!(self.language(at), Language::JavaScript | Language::Python);
        if list.items.is_empty() && (!keyed.is_empty() || (is_empty_record && has_records)) {
            list.shape = Shape::Record { is_packed: false };
        }
        for (key, value) in keyed {
            if let Value::List(inner) = value {
                self.heap.lists[inner].name.get_or_insert_with(|| key.clone());
            }
            list.keys.push(key);
            list.items.push(value);
        }
        Ok(list)
    }

    pub(super) fn repeated(&mut self, item: &Value, count: usize) -> Option<Value> {
        self.heap.spend(count)?;
        let items = (0..count).map(|_| self.heap.copied(item)).collect();
        let stored = if let Value::Number(number) = item { number.stored } else { None };
        Some(self.heap.add(List { stored, ..List::of(items, Shape::Plain) }))
    }
}
