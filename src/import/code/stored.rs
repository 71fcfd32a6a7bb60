//! A value as the numbers that lie in memory, padding included.

use super::{
    Heap, List, Name, Shape, Source, Span, Value,
    value::{Number, Place},
};
use crate::preset::Component;

/// How deep lists within lists are followed. One may hold itself.
pub(super) const MOST_NESTING: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub numbers: Vec<Number>,
    /// The first number of each item of the outermost list, where those are lists themselves.
    pub(super) rows: Vec<usize>,
    pub(super) written: Option<Span>,
    pub name: Option<Name>,
    /// Code that may have changed the numbers, and could not be followed.
    pub doubt: Option<Span>,
    pub bytes: usize,
}

impl Heap {
    /// The error is the part of it that is no number.
    pub fn stored(&self, value: &Value) -> Result<Stored, Value> {
        // The address of an array's item is that of all the items from there on.
        if let Value::Pointer(Place::Item(list, first)) = *value
            && self.lists[list].is_array()
        {
            let (list, mut stored) = (&self.lists[list], Stored::default());
            stored.doubt = list.doubt;
            self.spend(list.items.len()).ok_or(Value::Null)?;
            list.items.iter().skip(first).try_for_each(|item| self.store(item, 1, &mut stored))?;
            return Ok(stored);
        }
        let value = self.memory_of(&self.target(value));
        let (written, name) = self.list(&value).map(|list| (list.written, list.name.clone())).unzip();
        let mut stored = Stored { written: written.flatten(), name: name.flatten(), ..Stored::default() };
        self.store(&value, 0, &mut stored).map(|()| stored)
    }

    /// For a view of all of some bytes, those bytes, which other views may have written too.
    pub(super) fn memory_of(&self, value: &Value) -> Value {
        match self.list(value) {
            Some(List { shape: Shape::View(bytes, 0), stored: Some(component), items, .. })
                if items.len() * component.bytes() == self.lists[*bytes].items.len() =>
            {
                Value::List(*bytes)
            }
            _ => value.clone(),
        }
    }

    pub fn numbers(&self, value: &Value) -> Option<Vec<f64>> {
        Some(self.stored(value).ok()?.numbers.iter().map(|number| number.value).collect())
    }

    pub fn size(&self, value: &Value) -> Option<usize> {
        self.measuring(|| Some(self.stored(value).ok()?.bytes))
    }

    /// Taking a value's size uses none of its numbers.
    pub(super) fn measuring<T>(&self, measure: impl FnOnce() -> T) -> T {
        let (before, result) = (self.unset_matrix_read.get(), measure());
        self.unset_matrix_read.set(before);
        result
    }

    /// The bytes in front of a record's field.
    pub(super) fn offset(&self, record: &Value, key: &str) -> Option<usize> {
        let (list, mut stored) = (self.list(record)?, Stored::default());
        let position = list.position(key)?;
        for (index, item) in list.items.iter().enumerate().take(position + 1) {
            stored.align(self.alignment_within(list.shape, item));
            if index < position {
                self.measuring(|| self.store(item, 1, &mut stored)).ok()?;
            }
        }
        Some(stored.bytes)
    }

    fn store(&self, value: &Value, depth: usize, stored: &mut Stored) -> Result<(), Value> {
        let list = match value {
            Value::Number(number) => {
                stored.push(*number);
                return Ok(());
            }
            Value::List(list) if depth < MOST_NESTING => &self.lists[*list],
            _ => return Err(value.clone()),
        };
        self.spend(list.items.len()).ok_or(Value::Null)?;
        stored.doubt = stored.doubt.or(list.doubt);
        self.unset_matrix_read.set(self.unset_matrix_read.get().or(list.unset_at));
        for item in &list.items {
            match (list.shape, item) {
                (Shape::Bytes, Value::Null) => continue,
                (_, Value::List(_)) if depth == 0 => stored.rows.push(stored.numbers.len()),
                _ => {}
            }
            stored.align(self.alignment_within(list.shape, item));
            self.store(item, depth + 1, stored)?;
        }
        stored.align(self.alignment_within(list.shape, value));
        Ok(())
    }

    fn alignment_within(&self, shape: Shape, value: &Value) -> usize {
        if shape == (Shape::Record { is_packed: false }) { self.alignment(value, MOST_NESTING) } else { 1 }
    }

    fn alignment(&self, value: &Value, depth: usize) -> usize {
        let Some(list) = self.list(value).filter(|_| depth > 0 && self.spend(1).is_some()) else {
            return if let Value::Number(number) = value { number.component().bytes() } else { 1 };
        };
        let deciding = match list.shape {
            Shape::Record { is_packed: true } => 0,
            Shape::Record { is_packed: false } => list.items.len(),
            _ => 1,
        };
        list.items.iter().take(deciding).map(|item| self.alignment(item, depth - 1)).max().unwrap_or(1)
    }
}

impl Stored {
    pub fn zeros(bytes: usize) -> Self {
        let component = if bytes.is_multiple_of(4) { Component::F32 } else { Component::U8 };
        let numbers = vec![Number::real(0.0).stored_as(component); bytes / component.bytes()];
        Self { numbers, bytes, ..Self::default() }
    }

    fn push(&mut self, number: Number) {
        self.bytes += number.component().bytes();
        self.numbers.push(number);
    }

    fn align(&mut self, bytes: usize) {
        while !self.bytes.is_multiple_of(bytes) {
            self.push(Number::whole(0.0).stored_as(Component::U8));
        }
    }

    /// The bytes of the first `count` numbers.
    pub fn encoded(&self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.numbers
            .iter()
            .take(count)
            .for_each(|number| number.component().encode(number.value, &mut bytes));
        bytes
    }

    /// Gives a type to the numbers that have none.
    pub fn settle(&mut self, component: impl Fn(Number) -> Component) {
        self.numbers.iter_mut().for_each(|number| number.stored = number.stored.or(Some(component(*number))));
        self.bytes = self.numbers.iter().map(|number| number.component().bytes()).sum();
    }

    /// How many numbers lie wholly within the first bytes, and where they end.
    fn within(&self, bytes: usize) -> (usize, usize) {
        let ends = self.numbers.iter().scan(0, |end, number| {
            *end += number.component().bytes();
            Some(*end)
        });
        ends.take_while(|&end| end <= bytes).fold((0, 0), |(count, _), end| (count + 1, end))
    }

    /// Keeps exactly so many bytes; those of a number that is cut in two become zeros.
    pub fn truncate(&mut self, bytes: usize) {
        let count;
        (count, self.bytes) = self.within(bytes);
        self.numbers.truncate(count);
        while self.bytes < bytes {
            self.push(Number::whole(0.0).stored_as(Component::U8));
        }
    }

    /// Writes over a part, as `glBufferSubData` does. `None` where it does not fit between whole numbers.
    pub fn overwrite(&mut self, offset: usize, part: Self) -> Option<()> {
        let ((first, start), (last, end)) =
            (self.within(offset), self.within(offset.checked_add(part.bytes)?));
        (start == offset && end == offset + part.bytes).then_some(())?;
        (self.doubt, self.name) = (self.doubt.or(part.doubt), self.name.take().or(part.name));
        (self.written, self.rows) =
            if part.bytes == self.bytes { (part.written, part.rows) } else { (None, Vec::new()) };
        self.numbers.splice(first..last, part.numbers);
        Some(())
    }

    /// Code that scales values up to an integer type's range counts on the conversion, so it is made here.
    pub fn convert_computed(&mut self, source: &Source) {
        let is_scaled =
            self.numbers.iter().any(|number| number.component().is_integer() && number.value.abs() > 1.0);
        let is_computed = |number: &&mut Number| {
            number.component().is_integer() && source.slice(number.at).trim().parse::<f64>().is_err()
        };
        for number in self.numbers.iter_mut().filter(|_| is_scaled).filter(is_computed) {
            let mut bytes = Vec::new();
            number.component().encode(number.value, &mut bytes);
            number.value = number.component().decode(&bytes).unwrap_or(number.value);
        }
    }

    /// The shortest list of types that repeats over the numbers.
    pub fn types(&self) -> Vec<Component> {
        let all: Vec<Component> = self.numbers.iter().map(|number| number.component()).collect();
        let repeats =
            |&length: &usize| all.len().is_multiple_of(length) && all[length..] == all[..all.len() - length];
        match (1..=all.len()).find(repeats) {
            Some(length) => all[..length].to_vec(),
            None => vec![Component::F32],
        }
    }
}
