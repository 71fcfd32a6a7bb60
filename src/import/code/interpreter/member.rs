//! The parts of things: `a.b` and `a[b]`, to read and to write.

use super::{EvalResult, Host, Interpreter, Unwind};
use crate::import::code::{
    Kind, Language, Name, Node, Place, Shape, Span, Value, among,
    library::{self, Subscript},
};

impl<'t, W: Host> Interpreter<'t, W> {
    /// What to call something that is no list, so that what is assigned to its members is found again.
    pub(super) fn path(&self, value: &Value, written: Span) -> String {
        match value {
            Value::Unknown(unknown) if unknown.path.len() < 200 => unknown.path.to_string(),
            Value::Handle(handle, _) => format!("#{handle}"),
            Value::List(list) => format!("[{list}]"),
            Value::Class(name) => name.to_string(),
            _ => self.source.excerpt(written),
        }
    }

    pub(super) fn member(&mut self, of: &Value, name: &Name, written: Span, at: Span) -> Value {
        let of = self.heap.target(of);
        if let Some(place) = self.part(&of, name) {
            return self.heap.get(place);
        }
        if let Some(found) =
            self.method(&of, name, None).or_else(|| library::property(&mut self.heap, &of, name))
        {
            return found;
        }
        let path = format!("{}.{name}", self.path(&of, written));
        match (self.external_members.get(&path), &of) {
            (Some(value), _) => value.clone(),
            (_, Value::List(_)) if self.language(at) == Language::JavaScript => Value::Null,
            // A library's wrapper around one of the host's objects stands for that object.
            (_, Value::Handle(..)) if among(&name.to_lowercase(), "id program programid handle 0") => of,
            _ => self.qualified(&of, name, at).unwrap_or_else(|| self.outside(path.into(), at)),
        }
    }

    /// All files share one scope, so `module.name` and `Class.name` are global names.
    pub(super) fn qualified(&mut self, of: &Value, name: &Name, at: Span) -> Option<Value> {
        let is_module = |path: &str| {
            let is_rust = self.language(at) == Language::Rust;
            among(path, "window globalThis")
                || self.source.has_module(path)
                || (is_rust && among(path, "crate super"))
        };
        match of {
            Value::Unknown(_) if of.word().is_some_and(is_module) => {}
            Value::Class(_) => {}
            _ => return None,
        }
        self.global(name).or_else(|| self.class_named(name, at))
    }

    /// A record's field, a vector's component, or a tuple's item.
    fn part(&self, of: &Value, name: &str) -> Option<Place> {
        let (index, list) = (of.list()?, self.heap.list(of)?);
        self.heap.spend(list.keys.len() / 8);
        let first = list.items.first().and_then(|item| self.heap.list(item));
        let position = match list.shape {
            Shape::Record { .. } => list.position(name),
            Shape::Vector if name.len() == 1 => {
                ["xyzw", "rgba", "XYZW"].iter().find_map(|axes| axes.find(name))
            }
            // `first->name`, where an array stands for the address of its first struct.
            Shape::Plain
                if first.is_some_and(|first| first.class.is_some() && first.position(name).is_some()) =>
            {
                return self.part(&list.items[0], name);
            }
            _ => name.parse().ok(),
        };
        Some(Place::Item(index, position?))
    }

    pub(super) fn indexed(&mut self, [of, index]: &'t [Node; 2], at: Span) -> EvalResult {
        let list = self.evaluate(of)?;
        if let Some(picks) = self.picks(index)? {
            let part = self.heap.picked(&list, &picks).unwrap_or_else(|| self.unknown(at));
            // A slice is a copy only for Python's own lists.
            let is_view = self.language(at) == Language::Rust
                || self.heap.list(&list).is_some_and(|list| !list.is_array());
            if is_view && matches!(picks.first(), Some(Subscript::Range(_))) {
                self.heap.tie(&part, &list, at);
            }
            return Ok(part);
        }
        let key = self.evaluate(index)?;
        Ok(match (self.item(&list, &key), &key) {
            (Some(Place::Item(list, index)), _) if index >= self.heap.lists[list].items.len() => {
                if self.language(at) == Language::JavaScript { Value::Null } else { self.unknown(at) }
            }
            (Some(place), _) => self.heap.get(place),
            (None, Value::Text(name, _)) => self.member(&list, name, of.at, at),
            (None, Value::Number(_)) if matches!(list, Value::Handle(..)) => list,
            (None, _) => self.unknown(at),
        })
    }

    /// What a slice, or several indices at once, pick; `None` for a plain index.
    pub(super) fn picks(&mut self, index: &'t Node) -> Result<Option<Vec<Subscript>>, Unwind> {
        let nodes = match &index.kind {
            Kind::Range(_) => std::slice::from_ref(index),
            Kind::List(nodes) if nodes.len() <= 4 => nodes,
            _ => return Ok(None),
        };
        let pick = |node: &'t Node| match &node.kind {
            Kind::Range(bounds) => self.all(&bounds[..]).map(Subscript::Range),
            _ => self.evaluate(node).map(Subscript::One),
        };
        nodes.iter().map(pick).collect::<Result<_, _>>().map(Some)
    }

    fn item(&self, of: &Value, key: &Value) -> Option<Place> {
        let (list, start) = match *of {
            Value::Pointer(Place::Item(list, start)) => (list, start),
            _ => (of.list()?, 0),
        };
        match (key, &self.heap.lists[list]) {
            (Value::Text(name, _), _) => self.part(of, name),
            (Value::Number(key), record) if record.is_record() => self.part(of, &key.value.to_string()),
            (Value::Number(key), array) => {
                let index = if key.value < 0.0 { array.items.len() as f64 + key.value } else { key.value };
                (0.0..1e9).contains(&index).then(|| Place::Item(list, start + index as usize))
            }
            _ => None,
        }
    }

    /// Where an assignment to this node goes. A list that is written at an unknown place is in doubt.
    pub(super) fn place(&mut self, node: &'t Node) -> Result<Option<Place>, Unwind> {
        let (of, key) = match &node.kind {
            Kind::Name(name) => return Ok(self.variable(name, node.at).map(|variable| variable.place)),
            Kind::Prefix("*", pointer) => {
                return Ok(match self.evaluate(pointer)? {
                    Value::Pointer(place) => Some(place),
                    Value::List(list) if self.heap.lists[list].is_array() => Some(Place::Item(list, 0)),
                    _ => self.place(pointer)?,
                });
            }
            Kind::Member(of, name) => {
                let of = self.evaluate(of)?;
                (self.heap.target(&of), Value::Text(name.clone(), node.at))
            }
            Kind::Index(parts) => (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?),
            _ => return Ok(None),
        };
        Ok(self.item(&of, &key).or_else(|| match (&of, &key) {
            (Value::List(list), Value::Text(name, _)) if self.heap.lists[*list].is_record() => {
                Some(self.heap.field_place(*list, name))
            }
            (Value::List(list), Value::Number(key)) => {
                Some(self.heap.field_place(*list, &key.value.to_string().into()))
            }
            (Value::Class(_), Value::Text(name, _)) => {
                self.variable_in(0, name).map(|variable| variable.place)
            }
            (Value::List(list), _) if matches!(node.kind, Kind::Index(_)) => {
                self.heap.lists[*list].doubt.get_or_insert(node.at);
                None
            }
            _ => None,
        }))
    }
}
