//! Growing, cutting and measuring lists.

use crate::{
    import::code::{
        Call, Heap, Language, List, MOST_NESTING, Number, Place, Shape, Span, Value, among, scalar,
    },
    preset::Component,
};

impl Heap {
    /// How many numbers it holds, however deep.
    pub fn count(&self, value: &Value) -> usize {
        self.leaves(value, MOST_NESTING).map_or(0, |leaves| leaves.len())
    }

    /// What is in it once lists within lists are taken apart, to this depth.
    pub fn leaves(&self, value: &Value, depth: usize) -> Option<Vec<Value>> {
        let Some(items) = self.items(value).filter(|_| depth > 0) else {
            return self.spend(1).map(|()| vec![value.clone()]);
        };
        if items.iter().all(|item| item.list().is_none()) {
            return Some(items);
        }
        Some(items.iter().map(|item| self.leaves(item, depth - 1)).collect::<Option<Vec<_>>>()?.concat())
    }

    /// What a loop over it visits. `{length: 3}` is three of nothing.
    pub fn elements(&mut self, value: &Value) -> Option<Vec<Value>> {
        match self.list(value)?.field("length").and_then(Value::index) {
            Some(length) => self.spend(length).map(|()| vec![Value::Null; length]),
            None if self.list(value)?.is_record() => {
                self.keys(value, Span::default()).and_then(|keys| self.items(&keys))
            }
            None => self.items(value),
        }
    }

    pub fn keys(&mut self, value: &Value, at: Span) -> Option<Value> {
        let list = self.list(value)?;
        let keys = match list.is_record() {
            true => list.keys.iter().map(|key| Value::Text(key.clone(), at)).collect(),
            false => (0..list.items.len()).map(Value::count).collect(),
        };
        Some(self.array(keys))
    }

    pub fn contains(&self, whole: &Value, part: &Value) -> Option<bool> {
        Some(match (whole.text(), part.text()) {
            (Some(whole), Some(part)) => whole.contains(&**part),
            (_, Some(key)) if self.list(whole)?.is_record() => self.list(whole)?.position(key).is_some(),
            _ => self.items(whole)?.iter().any(|item| item.is_same(part)),
        })
    }

    /// Start, end and step, where a missing start is 0 and a missing step 1.
    pub fn range(&mut self, bounds: &[Value]) -> Option<Value> {
        let Value::Number(end) = bounds.get(1)? else { return None };
        let (start, step) = (bounds[0].number()?, bounds.get(2).map_or(Some(0.0), Value::number)?);
        let step = if step == 0.0 { 1.0 } else { step };
        let count = ((end.value - start) / step).ceil() as usize;
        self.spend(count)?;
        let is_whole = end.is_whole && start.fract() == 0.0 && step.fract() == 0.0;
        let number = |nth| Value::Number(Number { is_whole, ..Number::real(start + nth as f64 * step) });
        Some(self.array((0..count).map(number).collect()))
    }

    /// Start, end and step, each of which may be missing. Negative ones count from the end.
    pub fn slice(&mut self, value: &Value, bounds: &[Value]) -> Option<Value> {
        let items = self.items(value)?;
        let bound = |nth: usize, default: usize| match bounds.get(nth) {
            None | Some(Value::Null) => Some(default),
            Some(value) => value
                .number()
                .map(|index| (if index < 0.0 { items.len() as f64 + index } else { index }) as usize),
        };
        let (start, end) = (bound(0, 0)?, bound(1, items.len())?);
        let step = bounds.get(2).map_or(Some(1), Value::index)?.max(1);
        let part = items.iter().take(end).skip(start).step_by(step).cloned().collect();
        Some(self.add(self.list(value)?.with(part)))
    }

    fn push(&mut self, list: usize, items: Vec<Value>) {
        for item in items {
            self.set(Place::Item(list, self.lists[list].items.len()), item);
        }
    }

    /// Something unknown goes in as one item, so that the list is known to be incomplete.
    pub fn extend(&mut self, list: &Value, more: &Value) {
        let (Some(list), doubt) = (list.list(), self.list(more).and_then(|more| more.doubt)) else { return };
        self.push(list, self.items(more).unwrap_or(vec![more.clone()]));
        self.lists[list].doubt = self.lists[list].doubt.or(doubt);
    }
}

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    match (call.receiver, call.arguments) {
        (Some(receiver @ Value::List(list)), _) if !heap.lists[*list].is_record() => {
            method(heap, call, receiver, call.arguments)
        }
        (Some(receiver @ Value::List(_)), []) if among(call.plain, "items keys values") => {
            method(heap, call, receiver, &[])
        }
        (None | Some(Value::Unknown(_)), _) => function(heap, call),
        _ => None,
    }
}

fn function(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    match (call.plain, call.arguments) {
        ("arange", _) if call.named("dtype").is_some() => {
            let (range, dtype) = (function(heap, &call.renamed("range"))?, call.named("dtype"));
            super::arrays::numpy(heap, &range, dtype)
        }
        ("range" | "arange", [end]) => heap.range(&[Value::Null, end.clone()]),
        ("range" | "arange", bounds @ [_, _, ..]) => heap.range(bounds),
        ("sizeof", [of @ Value::Unknown(_)]) => Some(Value::count(scalar(of.word()?)?.bytes())),
        // The vector itself, which is three words, and not what it holds.
        ("sizeofval", [list]) if heap.list(list)?.is_growable && is_bare_reference(call.argument_text(0)) => {
            Some(Value::count(24))
        }
        ("sizeof" | "sizeofval" | "arraybytecount", [list]) => heap.size(list).map(Value::count),
        ("len", [Value::Text(text, _)]) => Some(Value::count(text.len())),
        ("zip", [left, right]) => zipped(heap, left, right),
        ("concatenate" | "vstack", [lists]) => joined(heap, &heap.items(lists)?),
        ("list" | "from", [list @ Value::List(_)]) => heap.slice(list, &[]),
        // The `flatten` of course helpers makes what `bufferData` takes.
        ("flatten", [list @ Value::List(_)]) if call.language() == Language::JavaScript => {
            let flat = method(heap, call, list, &[])?;
            Some(heap.typed(&flat, Component::F32))
        }
        (name, [list @ Value::List(_)])
            if among(name, "len size sum enumerate flatten keys values entries") =>
        {
            method(heap, call, list, &[])
        }
        _ => None,
    }
}

fn method(heap: &mut Heap, call: &Call<'_>, receiver: &Value, arguments: &[Value]) -> Option<Value> {
    let (list, length) = (receiver.list()?, heap.list(receiver)?.items.len());
    let items = match (call.plain, arguments) {
        ("len" | "size" | "length" | "count" | "remaining" | "limit" | "capacity", []) => {
            return Some(Value::count(length));
        }
        ("sum", []) => return Some(Value::real(heap.numbers(receiver)?.iter().sum())),
        ("empty" | "isempty", []) => return Some((length == 0).into()),
        ("get" | "at", [index @ Value::Number(_)]) => {
            return heap.lists[list].items.get(index.index()?).cloned();
        }
        // JOML writes a matrix into the buffer that it is given.
        ("get", [into @ Value::List(buffer)]) => {
            heap.change(*buffer).items = heap.leaves(receiver, MOST_NESTING)?;
            return Some(into.clone());
        }
        ("back", []) => return heap.lists[list].items.last().cloned(),
        ("front", []) => return Some(receiver.clone()),
        ("pop" | "popback", []) => return heap.change(list).items.pop(),
        ("begin" | "end" | "reserve", _) => return Some(receiver.clone()),
        ("subarray", _) => {
            return heap.slice(receiver, arguments).inspect(|part| heap.tie(part, receiver, call.at));
        }
        ("slice" | "clone" | "copy" | "tovec", _) => return heap.slice(receiver, arguments),
        ("concat", [_, ..]) => return joined(heap, &[std::slice::from_ref(receiver), arguments].concat()),
        ("flat" | "concat", []) => heap.leaves(receiver, 2)?,
        ("flat" | "flatten" | "ravel", _) => heap.leaves(receiver, MOST_NESTING)?,
        ("reshape", _) => {
            let view = reshaped(heap, receiver, arguments)?;
            heap.items(&view)?.iter().chain([&view]).for_each(|part| heap.tie(part, receiver, call.at));
            return Some(view);
        }
        ("rev", []) => heap.items(receiver)?.into_iter().rev().collect(),
        ("stepby", [step]) => return heap.slice(receiver, &[Value::Null, Value::Null, step.clone()]),
        ("keys", []) => return heap.keys(receiver, call.at),
        ("values", []) => return Some(heap.array(heap.items(receiver)?)),
        ("enumerate" | "entries" | "items", []) => {
            let keys = heap.keys(receiver, call.at)?;
            return zipped(heap, &keys, receiver);
        }
        _ => return change(heap, call, receiver, arguments).map(|()| receiver.clone()),
    };
    Some(heap.add(heap.lists[list].with(items)))
}

fn zipped(heap: &mut Heap, left: &Value, right: &Value) -> Option<Value> {
    let pairs = heap.items(left)?.into_iter().zip(heap.items(right)?);
    let pairs = pairs.map(|(left, right)| heap.array(vec![left, right])).collect();
    Some(heap.array(pairs))
}

pub fn joined(heap: &mut Heap, lists: &[Value]) -> Option<Value> {
    let sum = heap.slice(lists.first()?, &[])?;
    lists[1..].iter().for_each(|more| heap.extend(&sum, more));
    Some(sum)
}

/// The methods that change the list itself.
fn change(heap: &mut Heap, call: &Call<'_>, receiver: &Value, arguments: &[Value]) -> Option<()> {
    let (list, length) = (receiver.list()?, heap.list(receiver)?.items.len());
    match (call.plain, arguments) {
        ("push" | "pushback" | "emplaceback" | "append" | "add", _) if heap.lists[list].is_array() => {
            heap.push(list, arguments.to_vec());
        }
        ("extend" | "extendfromslice" | "addrange" | "put", [more]) => heap.extend(receiver, more),
        ("insert", [_, more] | [_, more, Value::List(_)]) if call.argument_text(0).contains("end()") => {
            heap.extend(receiver, more)
        }
        ("clear", []) => heap.change(list).items.clear(),
        ("reverse", []) => heap.change(list).items.reverse(),
        ("resize", [count]) => {
            heap.spend(count.index()?)?;
            let zero = Number::real(0.0).stored_as(heap.lists[list].stored?);
            heap.change(list).items.resize(count.index()?, Value::Number(zero));
        }
        ("fill", [item]) => {
            heap.spend(length)?;
            (0..length).for_each(|index| heap.set(Place::Item(list, index), item.clone()));
        }
        ("set", [more, start @ ..]) => {
            let start = start.first().map_or(Some(0), Value::index).filter(|&start| start <= length)?;
            for (nth, item) in heap.items(more)?.into_iter().enumerate() {
                heap.set(Place::Item(list, start + nth), item);
            }
        }
        _ => return None,
    }
    Some(())
}

/// A copy of the array, cut into rows of the last length, or flat.
fn reshaped(heap: &mut Heap, array: &Value, shape: &[Value]) -> Option<Value> {
    let lengths: Vec<f64> =
        shape.iter().map(|length| heap.numbers(length)).collect::<Option<Vec<_>>>()?.concat();
    let mut items = heap.leaves(array, MOST_NESTING)?;
    if let [_, .., width] = lengths[..]
        && width >= 1.0
    {
        items =
            items.chunks(width as usize).map(|row| heap.add(List::of(row.to_vec(), Shape::Vector))).collect();
    }
    Some(heap.add(heap.list(array)?.with(items)))
}

fn is_bare_reference(written: &str) -> bool {
    written.strip_prefix('&').is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}
