//! numpy's arrays of several dimensions, and its linear algebra on matrices that go row by row.

use glam::{DMat3, DMat4};

use super::{matrices, operate};
use crate::import::code::{Call, Heap, Language, List, Place, Shape, Value, type_code};

/// What one index between the brackets picks.
pub enum Subscript {
    One(Value),
    /// Start, end and step.
    Range(Vec<Value>),
}

impl Heap {
    /// `m[:3, 3]`.
    pub fn picked(&mut self, value: &Value, picks: &[Subscript]) -> Option<Value> {
        match picks.split_first() {
            None => Some(value.clone()),
            Some((Subscript::One(index), rest)) => {
                self.picked(&self.list(value)?.items.get(index.index()?)?.clone(), rest)
            }
            Some((Subscript::Range(bounds), rest)) => {
                let part = self.slice(value, bounds)?;
                let items =
                    self.items(&part)?.iter().map(|item| self.picked(item, rest)).collect::<Option<_>>()?;
                self.lists[part.list()?].items = items;
                Some(part)
            }
        }
    }

    /// `m[:3, 3] = numbers`, which repeat if there are too few.
    pub fn set_picked(&mut self, value: &Value, picks: &[Subscript], numbers: &Value) -> Option<()> {
        let (mut places, numbers) = (Vec::new(), self.leaves(numbers, 3)?);
        self.places(value.list()?, picks, &mut places)?;
        let repeats = self.list(value)?.shape != Shape::Plain && places.len().is_multiple_of(numbers.len());
        (repeats || places.len() == numbers.len()).then_some(())?;
        for (place, number) in places.into_iter().zip(numbers.iter().cycle()) {
            self.set(place, number.clone());
        }
        Some(())
    }

    /// `records["color"] = colors`.
    pub fn set_column(&mut self, records: &Value, key: &str, numbers: &Value) -> Option<()> {
        let fields = self.items(records)?.into_iter().map(|record| self.list(&record)?.field(key).cloned());
        let fields = fields.collect::<Option<_>>()?;
        let column = self.add(List::of(fields, Shape::Vector));
        self.set_picked(&column, &[Subscript::Range(Vec::new())], numbers)
    }

    fn places(&mut self, list: usize, picks: &[Subscript], places: &mut Vec<Place>) -> Option<()> {
        let (pick, rest) = picks.split_first()?;
        let all = self.keys(&Value::List(list), Default::default())?;
        let chosen = self.picked(&all, std::slice::from_ref(pick))?;
        for index in self.numbers(&chosen)? {
            let place = Place::Item(list, index as usize);
            match (self.get(place), rest) {
                (Value::List(inner), [_, ..]) => self.places(inner, rest, places)?,
                (Value::List(inner), []) => {
                    places.extend((0..self.lists[inner].items.len()).map(|nth| Place::Item(inner, nth)))
                }
                _ => places.push(place),
            }
        }
        Some(())
    }
}

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    (call.language() == Language::Python).then_some(())?;
    let is_fortran_order = |order: &Value| order.text().is_some_and(|order| &**order == "F");
    let goes_by_columns = || call.arguments.iter().chain(call.by_name()).any(is_fortran_order);
    match (call.plain, call.receiver, call.arguments) {
        ("flatten" | "ravel", Some(array), _) if goes_by_columns() => {
            let turned = matrices::transposed(heap, array)?;
            Some(heap.vector(heap.numbers(&turned)?))
        }
        ("hstack" | "columnstack", _, [arrays]) => side_by_side(heap, arrays, call.plain == "hstack"),
        ("concatenate", _, [arrays]) if call.named("axis")?.index() == Some(1) => {
            side_by_side(heap, arrays, true)
        }
        ("concatenate", _, [arrays]) if call.named("axis")?.index() == Some(0) => {
            super::lists::joined(heap, &heap.items(arrays)?)
        }
        ("dtype", _, [fields @ Value::List(_)]) => Some(fields.clone()),
        ("zeros" | "empty", _, [count, rest @ ..]) => {
            let record = record(heap, call.named("dtype").or(rest.first())?)?;
            heap.spend(count.index()?)?;
            let records = (0..count.index()?).map(|_| heap.copied(&record)).collect();
            Some(heap.array(records))
        }
        ("identity" | "eye", _, [side]) => {
            diagonal(heap, &vec![1.0; side.index().filter(|side| *side <= 4)?])
        }
        ("diag", _, [numbers]) => {
            diagonal(heap, &heap.numbers(numbers).filter(|diagonal| diagonal.len() <= 4)?)
        }
        ("norm", _, [vector]) => {
            Some(Value::real(heap.numbers(vector)?.iter().map(|x| x * x).sum::<f64>().sqrt()))
        }
        ("det", _, [matrix]) => match &heap.numbers(matrix)?[..] {
            numbers if numbers.len() == 9 => Some(Value::real(DMat3::from_cols_slice(numbers).determinant())),
            numbers => Some(Value::real(DMat4::from_cols_array(numbers.try_into().ok()?).determinant())),
        },
        ("dot" | "matmul", Some(left @ Value::List(_)), [right]) | ("dot" | "matmul", _, [left, right]) => {
            product(heap, left, right)
        }
        (name @ ("divide" | "multiply"), _, [left @ Value::List(_), right])
            if matches!(call.qualifier(), "np" | "numpy") =>
        {
            let left = heap.add(List::of(heap.items(left)?, Shape::Vector));
            operate(heap, if name == "divide" { "/" } else { "*" }, &left, right)
        }
        _ => None,
    }
}

/// numpy's `hstack` and `column_stack`. Each row goes on with that of the next array. Flat arrays are columns, or else
/// are `one_row`.
fn side_by_side(heap: &mut Heap, arrays: &Value, one_row: bool) -> Option<Value> {
    let arrays = heap.items(arrays)?;
    let all: Vec<Vec<Value>> = arrays.iter().map(|array| heap.items(array)).collect::<Option<_>>()?;
    if one_row && all.first()?.first()?.list().is_none() {
        return super::lists::joined(heap, &arrays);
    }
    let row = |nth: usize| {
        let parts: Vec<Vec<Value>> =
            all.iter().map(|rows| heap.leaves(rows.get(nth)?, 1)).collect::<Option<_>>()?;
        Some(heap.add(List::of(parts.concat(), Shape::Vector)))
    };
    let rows = (0..all.first()?.len()).map(row).collect::<Option<_>>()?;
    let doubt = arrays.iter().find_map(|array| heap.list(array)?.doubt);
    Some(heap.add(List { doubt, ..List::of(rows, Shape::Vector) }))
}

/// The zeros of a `dtype` such as `[("position", np.float32, 2), ("color", "u1", 4)]`.
fn record(heap: &mut Heap, fields: &Value) -> Option<Value> {
    let fields = heap.items(fields)?;
    let field = |field: Value| {
        let parts = heap.items(&field)?;
        let component = type_code(parts.get(1)?.text().map(|code| &**code).or(parts[1].word())?)?;
        let count =
            parts.get(2).map_or(Some(vec![1.0]), |shape| heap.numbers(shape))?.iter().product::<f64>();
        Some((parts[0].text()?.clone(), heap.zeros(count as usize, component)?))
    };
    let fields: Vec<_> = fields.into_iter().map(field).collect::<Option<_>>()?;
    Some(heap.add(List { shape: Shape::Record { is_packed: true }, ..List::record(fields) }))
}

fn diagonal(heap: &mut Heap, numbers: &[f64]) -> Option<Value> {
    let row = |row: usize| {
        heap.vector((0..numbers.len()).map(|column| if row == column { numbers[row] } else { 0.0 }))
    };
    let rows = (0..numbers.len()).map(row).collect();
    Some(heap.add(List::of(rows, Shape::Vector)))
}

/// `left @ right`. Read column by column, each is its own transpose, and so they change places.
pub fn product(heap: &mut Heap, left: &Value, right: &Value) -> Option<Value> {
    match heap.count(right) <= 4 {
        true => matrices::transposed(heap, left).and_then(|left| matrices::product(heap, &left, right)),
        false => matrices::product(heap, right, left),
    }
}
