//! The wrappers that give numbers a type: typed arrays, numpy, `struct`, NIO buffers, views of bytes.

use crate::{
    import::code::{
        Call, Flaw, Heap, Language, List, MOST_NESTING, Number, Shape, Span, Value, VectorType, among,
        scalar, type_code, vector_type,
    },
    preset::Component,
};

impl Heap {
    /// A copy whose numbers all have this type.
    pub fn typed(&mut self, value: &Value, component: Component) -> Value {
        let typed = self.mapped(value, MOST_NESTING, &|number| number.stored_as(component));
        typed.list().into_iter().for_each(|list| self.lists[list].stored = Some(component));
        typed
    }

    /// Gives the type to a list whose numbers have none yet, as Rust's inference does.
    pub fn infer(&mut self, value: &Value, component: Component) {
        let fits = |number: &Number| number.stored.is_none() && number.is_whole == component.is_integer();
        let leaves = self.leaves(value, MOST_NESTING).unwrap_or_default();
        if let (Some(list), true) =
            (value.list(), leaves.iter().all(|leaf| matches!(leaf, Value::Number(number) if fits(number))))
        {
            let typed = self.typed(value, component);
            self.lists[list].items = self.items(&typed).unwrap_or_default();
        }
    }

    fn typed_items(&mut self, items: &[Value], component: Component) -> Value {
        let list = self.array(items.to_vec());
        self.typed(&list, component)
    }

    pub fn zeros(&mut self, count: usize, component: Component) -> Option<Value> {
        self.spend(count)?;
        let zeros = vec![Value::Number(Number::real(0.0).stored_as(component)); count];
        Some(self.add(List { stored: Some(component), ..List::of(zeros, Shape::Plain) }))
    }

    /// The same memory, counted in bytes.
    pub fn bytes(&mut self, value: &Value) -> Option<Value> {
        let stored = self.stored(value).ok()?;
        let (written, name, doubt) = (stored.written, stored.name, stored.doubt);
        let spread = stored.numbers.into_iter().flat_map(|number| {
            let others = std::iter::repeat_n(Value::Null, number.component().bytes() - 1);
            [Value::Number(number)].into_iter().chain(others)
        });
        Some(self.add(List { written, name, doubt, ..List::of(spread.collect(), Shape::Bytes) }))
    }

    /// A vector or a matrix, as GLSL's constructors make one.
    pub fn vector_or_matrix(&mut self, of: VectorType, arguments: &[Value]) -> Option<Value> {
        let VectorType { component, rows, columns } = of;
        let parts =
            arguments.iter().map(|argument| self.leaves(argument, 3)).collect::<Option<Vec<_>>>()?.concat();
        let inner =
            arguments.first().and_then(|first| self.list(first)).filter(|list| list.shape == Shape::Matrix);
        let side = inner.map(|inner| inner.items.len()).filter(|_| columns > 1);
        let part = |column: usize, row: usize| match (&parts[..], side) {
            (_, Some(side)) if column < side && row < side => parts.get(column * side + row).cloned(),
            ([only], _) if columns == 1 || row == column => Some(only.clone()),
            ([], _) | (_, Some(_)) => Some((columns > 1 && row == column).into()),
            ([_], _) => Some(Value::count(0)),
            _ => parts.get(column * rows + row).cloned(),
        };
        let typed = |value: Value| value.stored_as(component);
        let column = |column| (0..rows).map(|row| part(column, row).map(typed)).collect::<Option<Vec<_>>>();
        let all = (0..columns).map(column).collect::<Option<Vec<_>>>()?;
        let vector = |items| self.add(List { stored: Some(component), ..List::of(items, Shape::Vector) });
        let mut all: Vec<Value> = all.into_iter().map(vector).collect();
        if columns == 1 { all.pop() } else { Some(self.add(List::of(all, Shape::Matrix))) }
    }
}

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    if let Some(receiver @ Value::List(_)) = call.receiver {
        return method(heap, call, receiver);
    }
    // `Vec3::new(…)` and `Float32Array.from(…)` are constructors too.
    let is_made = among(call.plain, "new from of fromvalues splat create");
    let name = if is_made { call.qualifier() } else { call.name };
    let made = match (call.plain, call.arguments) {
        _ if vector_type(name).is_some() => heap.vector_or_matrix(vector_type(name)?, call.arguments)?,
        _ if name.ends_with("Array") && scalar(name).is_some() => typed_array(heap, call, scalar(name)?)?,
        ("array", [Value::Text(code, _), list]) => heap.typed(list, type_code(code)?),
        // PyGLM's.
        ("array", [of @ Value::Unknown(_), items @ ..]) if call.qualifier() == "glm" => {
            heap.typed_items(items, scalar(of.word()?)?)
        }
        ("array" | "asarray" | "ascontiguousarray", [list, rest @ ..])
            if call.language() == Language::Python =>
        {
            numpy(heap, list, call.named("dtype").or(rest.first()))?
        }
        (_, [list @ Value::List(_)]) if scalar(name).is_some() => heap.typed(list, scalar(name)?),
        (fill @ ("zeros" | "ones" | "empty"), [shape, rest @ ..]) => {
            let mut list = Value::real((fill == "ones").into());
            for length in heap.numbers(shape)?.into_iter().rev().take(MOST_NESTING) {
                heap.spend(length as usize)?;
                let items = (0..length as usize).map(|_| heap.copied(&list)).collect();
                list = heap.add(List::of(items, Shape::Vector));
            }
            numpy(heap, &list, call.named("dtype").or(rest.first()))?
        }
        ("pack", [Value::Text(format, _), values @ ..]) => packed(heap, format, values, call.at)?,
        ("castslice" | "bytesof" | "fromrawparts" | "bytes", [list @ Value::List(_), ..]) => {
            let is_flat_bytes =
                call.plain == "bytes" && heap.list(list)?.stored.is_none() && heap.list(list)?.is_array();
            let source = if is_flat_bytes { heap.typed(list, Component::U8) } else { list.clone() };
            let bytes = heap.bytes(&source)?;
            heap.slice(&bytes, &[Value::Null, call.arguments.get(1).cloned().unwrap_or(Value::Null)])?
        }
        ("arraybuffer", [length]) => {
            let zeros = heap.zeros(length.index()?, Component::U8)?;
            heap.bytes(&zeros)?
        }
        ("dataview", [bytes]) => bytes.clone(),
        ("array", [Value::Number(length)]) if call.name == "Array" => {
            heap.spend(length.value as usize)?;
            heap.array(vec![Value::Null; length.value as usize])
        }
        ("array", items) if call.name == "Array" => heap.array(items.to_vec()),
        ("new" | "withcapacity", _) if call.qualifier() == "Vec" => {
            heap.add(List { is_growable: true, ..List::default() })
        }
        ("malloc" | "calloc", _) => heap.add(List::default()),
        ("floats" | "ints" | "shorts", items) => {
            heap.typed_items(items, scalar(call.plain.trim_end_matches('s'))?)
        }
        (name, [_]) => {
            let kind =
                ["create", "memalloc", "malloc", "calloc"].iter().find_map(|verb| name.strip_prefix(verb))?;
            heap.zeros(0, scalar(kind.strip_suffix("buffer").unwrap_or(kind))?)?
        }
        _ => return None,
    };
    if let Some(list) = made.list() {
        heap.lists[list].written.get_or_insert(call.at);
    }
    Some(made)
}

fn typed_array(heap: &mut Heap, call: &Call<'_>, component: Component) -> Option<Value> {
    let takes_items =
        call.plain == "of" || call.language() == Language::Python || call.text().starts_with('(');
    let is_javascript = call.language() == Language::JavaScript;
    match call.arguments {
        [Value::List(bytes), rest @ ..] if heap.lists[*bytes].shape == Shape::Bytes => {
            let start = rest.first().map_or(Some(0), Value::index)?;
            let room = heap.lists[*bytes].items.len().checked_sub(start)? / component.bytes();
            let room = rest.get(1).map_or(Some(room), Value::index)?.min(room);
            let memory = heap.stored(&call.arguments[0]).ok()?.encoded(usize::MAX);

            let read = |nth: usize| {
                component.decode(memory.get(start + nth * component.bytes()..)?).map(Value::real)
            };
            let view = heap.array((0..room).map_while(read).collect());
            let view = heap.typed(&view, component);
            heap.lists[view.list()?].shape = Shape::View(*bytes, start);
            heap.lists[view.list()?].whole = heap.lists[*bytes].whole.map(|(whole, _)| (whole, call.at));
            Some(view)
        }
        [list @ Value::List(index)] => {
            let is_array = |item: &Value| heap.list(item).is_some_and(|inner| inner.items.len() > 1);
            let is_nested = is_javascript && heap.lists[*index].items.iter().any(is_array);
            let typed = heap.typed(list, component);
            heap.lists[typed.list()?].flaw = is_nested.then_some((Flaw::Nested, call.at));
            Some(typed)
        }
        [Value::Number(_), Value::Number(_), ..] if is_javascript && !takes_items => {
            let typed = heap.typed_items(call.arguments, component);
            heap.lists[typed.list()?].flaw = Some((Flaw::NoBrackets, call.at));
            Some(typed)
        }
        [Value::Number(length)] if !takes_items => heap.zeros(length.value as usize, component),
        [unknown @ Value::Unknown(_)] => Some(unknown.clone()),
        items if takes_items => Some(heap.typed_items(items, component)),
        _ => None,
    }
}

/// Makes a numpy array. With no type, numpy makes 64-bit floats of numbers that are not all whole.
pub fn numpy(heap: &mut Heap, list: &Value, dtype: Option<&Value>) -> Option<Value> {
    let component = match dtype.map(|dtype| dtype.text().map(|code| &**code).or(dtype.word())) {
        // No buffer has integers of 64 bits, so they stay without a type, as those with no `dtype` do.
        Some(Some("int" | "int64" | "uint64" | "int_" | "uint")) => None,
        Some(code) => Some(type_code(code?)?),
        None => {
            let numbers = heap.stored(list).map(|stored| stored.numbers).unwrap_or_default();
            numbers.iter().any(|number| !number.is_whole && number.stored.is_none()).then_some(Component::F64)
        }
    };
    let array = if let Some(component) = component { heap.typed(list, component) } else { heap.copied(list) };
    for list in heap.items(&array)?.iter().chain([&array]).filter_map(Value::list) {
        heap.lists[list].shape =
            if heap.lists[list].is_array() { Shape::Vector } else { heap.lists[list].shape };
    }
    Some(array)
}

/// Python's `struct.pack`, little-endian and unpadded.
fn packed(heap: &mut Heap, format: &str, values: &[Value], at: Span) -> Option<Value> {
    let (mut values, mut items, mut count) = (values.iter(), Vec::new(), None);
    for letter in format.trim_start_matches(['<', '=']).chars().filter(|letter| *letter != ' ') {
        if let Some(digit) = letter.to_digit(10) {
            count = Some(count.unwrap_or(0usize).checked_mul(10)?.checked_add(digit as usize)?);
            continue;
        }
        for _ in 0..count.take().unwrap_or(1) {
            heap.spend(1)?;
            items.push(match letter {
                'x' => Value::Number(Number::whole(0.0).stored_as(Component::U8)),
                _ => heap.typed(values.next()?, type_code(letter.encode_utf8(&mut [0; 4]))?),
            });
        }
    }
    let list = heap.add(List { written: Some(at), ..List::of(items, Shape::Plain) });
    heap.bytes(&list)
}

fn method(heap: &mut Heap, call: &Call<'_>, receiver: &Value) -> Option<Value> {
    let (verb, kind) = call.plain.split_at_checked(3)?;
    match (call.plain, verb, call.arguments) {
        ("astype", _, [dtype]) => numpy(heap, receiver, Some(dtype)),
        ("tobytes" | "asbytes", _, []) => heap.bytes(receiver),
        // A `DataView` writes big-endian unless it is told otherwise.
        (_, "set", [at, value, order @ ..]) => {
            let component = scalar(kind).filter(|component| {
                component.bytes() == 1 || order.first().and_then(Value::index) == Some(1)
            })?;
            heap.poke(receiver.list()?, at.index()?, value.clone(), component).map(|()| Value::Null)
        }
        (_, "put", [value]) if scalar(kind).is_some() => {
            let value = heap.typed(value, scalar(kind)?);
            heap.change(receiver.list()?).items.push(value);
            Some(receiver.clone())
        }
        _ => None,
    }
}
