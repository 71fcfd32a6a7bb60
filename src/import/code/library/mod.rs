//! The standard libraries' constants and pure functions, as far as tutorials use them for their data.

mod arrays;
mod lists;
mod math;
mod matrices;
mod numpy;
mod text;

pub use math::{arithmetic, constant};
pub use numpy::Subscript;

use super::{Call, Flaw, Heap, Language, List, MOST_NESTING, Shape, Value, among};
use crate::preset::Component;

/// Methods and functions that hand back what they are given, in another wrapping.
const WRAPPERS: &str = "some ok okor unwrapor box unwrap expect into asref asmut asptr asmutptr asslice cast data cstr asstr tostring \
    toowned iter itermut intoiter copied cloned collect valueptr rawdata flip rewind position ravel tolist toarray \
    tobytes tocolsarray asbytes string cstring asfloatbuffer byref pointer all resolve freeze aslist of tuple \
    ascontiguousarray order get ctypes dataas";

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    if let (Language::Java, Some(&Value::List(buffer))) = (call.language(), call.receiver) {
        let List { flaw, doubt, .. } = &mut heap.lists[buffer];
        match (call.plain, call.arguments) {
            ("put", [_] | [_, _, _]) => *flaw = Some((Flaw::Unflipped, call.at)),
            // With nothing put since the last one, it leaves the buffer empty.
            ("flip", _) if flaw.is_none() => _ = doubt.get_or_insert(call.at),
            ("flip" | "rewind" | "position" | "clear" | "reset", _) => *flaw = None,
            _ => {}
        }
    }
    // An argument such as `start=1` changes the result.
    let is_usual = call.keys().iter().all(|key| among(key, "dtype order"));
    numpy::call(heap, call)
        .or_else(|| matrices::call(heap, call))
        .or_else(|| arrays::call(heap, call))
        .or_else(|| is_usual.then(|| lists::call(heap, call))?)
        .or_else(|| math::call(heap, call))
        .or_else(|| text::call(heap, call))
        .or_else(|| unwrapped(call))
}

fn unwrapped(call: &Call<'_>) -> Option<Value> {
    let is_wrapper = among(call.plain, WRAPPERS)
        || call.name == "Slice"
        || (among(call.plain, "new from") && among(call.qualifier(), "CString String Box Rc Path PathBuf"));
    match (call.receiver, call.arguments) {
        (_, []) if among(call.plain, "null nullmut") => Some(Value::Null),
        (Some(Value::Null), [other]) if call.plain == "unwrapor" => Some(other.clone()),
        _ if !is_wrapper || call.name == "resolve" && call.receiver.is_none() => None,
        (Some(Value::Unknown(_)), _) if among(call.plain, "unwrap expect okor") => call.receiver.cloned(),
        (Some(Value::Unknown(_)), _) if call.plain == "get" => None,
        (None | Some(Value::Unknown(_)), [first, ..]) => Some(first.clone()),
        (receiver, _) => receiver.filter(|value| value.word().is_none()).cloned(),
    }
}

/// What lists and texts tell of themselves.
pub fn property(heap: &mut Heap, of: &Value, name: &str) -> Option<Value> {
    if let Some(text) = of.text() {
        return (name == "length").then(|| Value::count(text.len()));
    }
    let list = heap.list(of).filter(|list| !list.is_record())?;
    Some(match name {
        "length" | "Length" | "Count" => Value::count(list.items.len()),
        "size" => Value::count(heap.count(of)),
        "byteLength" | "nbytes" => Value::count(heap.size(of)?),
        "BYTES_PER_ELEMENT" | "itemsize" => Value::count(
            list.stored.or_else(|| Some(heap.stored(of).ok()?.numbers.first()?.component()))?.bytes(),
        ),
        "shape" => {
            let levels = std::iter::successors(Some(list), |level| heap.list(level.items.first()?));
            let lengths = levels.take(MOST_NESTING).map(|level| Value::count(level.items.len())).collect();
            heap.array(lengths)
        }
        "strides" => {
            let item = Value::count(heap.size(list.items.first()?)?);
            heap.array(vec![item])
        }
        "buffer" => match list.shape {
            Shape::View(bytes, _) => Value::List(bytes),
            _ => {
                let (at, bytes) = (list.written.unwrap_or_default(), heap.bytes(of)?);
                heap.tie(&bytes, of, at);
                bytes
            }
        },
        "T" => matrices::transposed(heap, of)?,
        "elements" | "ctypes" | "data" | "ptr" => of.clone(),
        _ => return None,
    })
}

/// An operator with a list on at least one side.
pub fn operate(heap: &mut Heap, operator: &str, left: &Value, right: &Value) -> Option<Value> {
    let shape = |value: &Value| heap.list(value).map(|list| list.shape);
    match (operator, shape(left), shape(right)) {
        ("@", ..) => numpy::product(heap, left, right),
        ("*", Some(Shape::Matrix), Some(Shape::Matrix | Shape::Vector)) => {
            matrices::product(heap, left, right)
        }
        ("*", Some(Shape::Vector), Some(Shape::Matrix)) if heap.count(left) <= 4 => {
            matrices::transposed(heap, right).and_then(|right| matrices::product(heap, &right, left))
        }
        ("+", Some(Shape::Plain | Shape::Bytes), Some(Shape::Plain | Shape::Bytes)) => {
            let sum = heap.add(heap.list(left)?.with(heap.items(left)?));
            heap.extend(&sum, right);
            Some(sum)
        }
        ("*", None, Some(Shape::Plain)) => operate(heap, operator, right, left),
        ("*", Some(Shape::Plain), None) => {
            let (items, count) = (heap.items(left)?, right.index()?);
            heap.spend(items.len().checked_mul(count)?)?;
            let repeated = items.iter().cycle().take(items.len() * count).cloned().collect();
            Some(heap.add(heap.list(left)?.with(repeated)))
        }
        (_, Some(Shape::Vector | Shape::Matrix), _) | (_, _, Some(Shape::Vector | Shape::Matrix)) => {
            elementwise(heap, operator, left, right, MOST_NESTING)
        }
        _ => None,
    }
}

fn elementwise(heap: &mut Heap, operator: &str, left: &Value, right: &Value, depth: usize) -> Option<Value> {
    if let (Value::Number(a), Value::Number(b)) = (left, right) {
        let value = arithmetic(operator, a.value, b.value)?;
        // numpy widens the result, unless it is stored in place.
        if (a.stored, b.stored) == (Some(Component::F32), Some(Component::F64)) {
            return None;
        }
        let typed = if a.stored.is_some() { a } else { b };
        return Some(Value::Number(typed.with(value).unplaced()));
    }
    let is_nested = |value: &Value| {
        heap.list(value).is_some_and(|list| list.items.first().and_then(Value::list).is_some())
    };
    // The deeper side decides, and the other is used for each of its items.
    let (spreads_left, spreads_right) = match (left.list(), right.list(), is_nested(left), is_nested(right)) {
        (Some(_), Some(_), deep_left, deep_right) => (deep_left || !deep_right, deep_right || !deep_left),
        (left_list, right_list, ..) => (left_list.is_some(), right_list.is_some()),
    };
    let model = if spreads_left { left } else { right };
    let count = heap.list(model).filter(|_| depth > 0)?.items.len();
    let side = |value: &Value, spreads: bool| {
        if spreads { heap.items(value) } else { Some(vec![value.clone(); count]) }
    };
    let (lefts, rights) =
        (side(left, spreads_left)?, side(right, spreads_right).filter(|items| items.len() == count)?);
    let items = lefts.iter().zip(&rights).map(|(a, b)| elementwise(heap, operator, a, b, depth - 1));
    let items = items.collect::<Option<_>>()?;
    Some(heap.add(heap.list(model)?.with(items)))
}
