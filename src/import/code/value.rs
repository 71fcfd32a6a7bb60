//! What expressions come to.

use std::{cell::Cell, rc::Rc};

use super::{Language, Source, Span};
use crate::preset::Component;

pub type Name = Rc<str>;

#[derive(Clone, Debug)]
pub enum Value {
    /// `null`, `None` or `undefined`.
    Null,
    Number(Number),
    /// A string, with the place where it starts to be written.
    Text(Name, Span),
    /// An index into the heap's lists.
    List(usize),
    /// An index into the interpreter's closures.
    Function(usize),
    Class(Name),
    /// The address of something that is not a list.
    Pointer(Place),
    /// Something that the host has made, and what has been added to it since.
    Handle(usize, i64),
    Unknown(Rc<Unknown>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// Whether the number is an integer to its language.
    pub is_whole: bool,
    /// `None` until a suffix, a declaration or a constructor says.
    pub stored: Option<Component>,
    /// The item of a list that it was written as.
    pub at: Span,
}

/// What is known only when the program runs.
#[derive(Clone, Debug)]
pub struct Unknown {
    /// How it came about, such as `gl.canvas.width` or `getenv()`.
    pub path: Name,
    pub at: Span,
    /// What it is taken for in a condition.
    pub guess: bool,
    /// Whether the value is a variable's, which was declared without a value.
    pub is_unset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell(usize),
    Item(usize, usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Plain,
    /// Operators work on each of its items, as in GLM and numpy.
    Vector,
    /// Its items are columns, and `*` is the matrix product.
    Matrix,
    /// Its items have keys. Unless it is packed, it is laid out as C pads a struct.
    Record { is_packed: bool },
    /// An item a byte: each number stands at its first byte, and `Null` at its others.
    Bytes,
    /// A typed array that writes through to these `Bytes`, from this offset on.
    View(usize, usize),
}

/// An array, a vector, a matrix, a struct or an object.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub items: Vec<Value>,
    pub keys: Vec<Name>,
    pub shape: Shape,
    pub class: Option<Name>,
    /// What numbers that are put into it become.
    pub stored: Option<Component>,
    /// Whether the list is a `vector` or a `Vec`, which keeps its items apart from itself.
    pub is_growable: bool,
    /// Whether the list is a `std::array`, which is copied where C's arrays are shared.
    pub is_std_array: bool,
    /// The first variable that held it.
    pub name: Option<Name>,
    /// The brackets that its items were written in.
    pub written: Option<Span>,
    /// Code that may have changed it, in a way that could not be followed.
    pub doubt: Option<Span>,
    /// The list that it is a copy of a part of, where the program has the part itself, and what took it.
    pub whole: Option<(usize, Span)>,
    /// Where the list was declared, if it is a GLM matrix that was given no value.
    pub unset_at: Option<Span>,
    /// Why OpenGL would not get the numbers that it seems to hold, and the code that made it so.
    pub flaw: Option<(Flaw, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// A Java buffer whose position is past its numbers.
    Unflipped,
    /// A JavaScript typed array that is made from arrays.
    Nested,
    /// A JavaScript typed array that is given its numbers as arguments.
    NoBrackets,
}

/// Values refer to lists by their indices, so that they can be shared, and even hold themselves.
#[derive(Default)]
pub struct Heap {
    pub lists: Vec<List>,
    cells: Vec<Value>,
    /// Every step and every item costs 1, which bounds both time and memory.
    fuel: Cell<usize>,
    /// The guessed branch or loop that is being followed.
    pub(super) doubt: Option<Span>,
    /// The first [`List::unset_at`] whose numbers were used.
    pub unset_matrix_read: Cell<Option<Span>>,
    uses_glm: Option<bool>,
}

impl Number {
    pub fn real(value: f64) -> Self {
        Self { value, is_whole: false, stored: None, at: Span::default() }
    }

    pub fn whole(value: f64) -> Self {
        Self { is_whole: true, ..Self::real(value) }
    }

    pub fn with(self, value: f64) -> Self {
        Self { value, ..self }
    }

    /// The same number, as one that was worked out, and is written nowhere.
    pub fn unplaced(self) -> Self {
        Self { at: Span::default(), ..self }
    }

    /// A fraction stays as it was written, for the buffer to cut off and to warn of.
    pub fn stored_as(self, component: Component) -> Self {
        Self { is_whole: component.is_integer(), stored: Some(component), ..self }
    }

    /// The number's type. Where nothing has said, an integer is taken for 32 bits and any other number for a float.
    pub fn component(self) -> Component {
        self.stored.unwrap_or(if self.is_whole { Component::I32 } else { Component::F32 })
    }
}

impl Value {
    pub fn real(value: f64) -> Self {
        Self::Number(Number::real(value))
    }

    pub fn count(count: usize) -> Self {
        Self::Number(Number::whole(count as f64))
    }

    pub fn unknown(path: impl Into<Name>, at: Span) -> Self {
        Self::Unknown(Rc::new(Unknown { path: path.into(), at, guess: true, is_unset: false }))
    }

    pub fn unset(name: &str, at: Span) -> Self {
        Self::Unknown(Rc::new(Unknown { path: name.into(), at, guess: true, is_unset: true }))
    }

    /// A null pointer is 0.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.value),
            Self::Null => Some(0.0),
            _ => None,
        }
    }

    pub fn index(&self) -> Option<usize> {
        self.number().filter(|number| *number >= 0.0).map(|number| number as usize)
    }

    pub fn text(&self) -> Option<&Name> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }

    pub fn list(&self) -> Option<usize> {
        if let Self::List(list) = self { Some(*list) } else { None }
    }

    /// Where a pointer leads.
    pub fn place(&self) -> Option<Place> {
        if let Self::Pointer(place) = self { Some(*place) } else { None }
    }

    /// A number with this type. Any other value stays as it is.
    pub(super) fn stored_as(self, component: Component) -> Self {
        if let Self::Number(number) = self { Self::Number(number.stored_as(component)) } else { self }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Number(a), Self::Number(b)) => a.value == b.value,
            (Self::Text(a, _), Self::Text(b, _)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Handle(a, _), Self::Handle(b, _)) => a == b,
            _ => false,
        }
    }

    /// The last name of something unknown: `float32` for `np.float32`.
    pub fn word(&self) -> Option<&str> {
        if let Self::Unknown(unknown) = self { unknown.path.rsplit('.').next() } else { None }
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::count(holds.into())
    }
}

impl List {
    pub fn of(items: Vec<Value>, shape: Shape) -> Self {
        Self { items, shape, ..Self::default() }
    }

    pub fn record(fields: impl IntoIterator<Item = (impl Into<Name>, Value)>) -> Self {
        let (keys, items) = fields.into_iter().map(|(key, value)| (key.into(), value)).unzip();
        Self { keys, items, shape: Shape::Record { is_packed: false }, ..Self::default() }
    }

    pub fn is_record(&self) -> bool {
        matches!(self.shape, Shape::Record { .. })
    }

    pub fn is_array(&self) -> bool {
        self.shape == Shape::Plain
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.keys.iter().rposition(|known| **known == *key)
    }

    pub fn field(&self, key: &str) -> Option<&Value> {
        self.items.get(self.position(key)?)
    }

    /// Another list of the same kind and origin.
    pub fn with(&self, items: Vec<Value>) -> Self {
        let shape = if matches!(self.shape, Shape::View(..)) { Shape::Plain } else { self.shape };
        let (keys, class, name) = (self.keys.clone(), self.class.clone(), self.name.clone());
        Self { items, shape, keys, class, name, whole: None, ..*self }
    }
}

impl Heap {
    pub(super) fn new(fuel: usize) -> Self {
        Self { fuel: Cell::new(fuel), ..Self::default() }
    }

    /// `None` once there is not that much left, and from then on.
    pub fn spend(&self, fuel: usize) -> Option<()> {
        let left = self.fuel.get().saturating_sub(fuel);
        self.fuel.set(left);
        (left > 0).then_some(())
    }

    pub fn is_guessing(&self) -> bool {
        self.doubt.is_some()
    }

    pub fn add(&mut self, list: List) -> Value {
        self.spend(4 + list.items.len());
        self.lists.push(list);
        Value::List(self.lists.len() - 1)
    }

    pub fn array(&mut self, items: Vec<Value>) -> Value {
        self.add(List::of(items, Shape::Plain))
    }

    pub fn list(&self, value: &Value) -> Option<&List> {
        value.list().map(|list| &self.lists[list])
    }

    /// Whatever has this list in hand may have seen it otherwise, if that was under a guess.
    pub fn change(&mut self, list: usize) -> &mut List {
        if let Some((whole, at)) = self.lists[list].whole {
            self.lists[whole].doubt.get_or_insert(at);
        }
        let list = &mut self.lists[list];
        list.doubt = list.doubt.or(self.doubt);
        list
    }

    /// A change to the part leaves the whole in doubt.
    pub(super) fn tie(&mut self, part: &Value, whole: &Value, at: Span) {
        if let Some((part, whole)) = part.list().zip(whole.list()) {
            self.lists[part].whole = Some((whole, at));
        }
    }

    pub fn items(&self, value: &Value) -> Option<Vec<Value>> {
        let items = &self.list(value)?.items;
        self.spend(items.len()).map(|()| items.clone())
    }

    /// Marks a matrix of GLM's that is made with no value.
    pub(super) fn leave_unset(&mut self, value: &Value, source: &Source, at: Span) {
        let Some(list) = value.list().filter(|&list| self.lists[list].shape == Shape::Matrix) else { return };
        let mentions_glm = || source.text.contains("glm::") || source.text.contains("namespace glm");
        if source.language(at) == Language::C && *self.uses_glm.get_or_insert_with(mentions_glm) {
            self.lists[list].unset_at = Some(at);
        }
    }

    pub fn vector(&mut self, numbers: impl IntoIterator<Item = f64>) -> Value {
        let number = |value| Value::Number(Number::real(value).stored_as(Component::F32));
        self.add(List::of(numbers.into_iter().map(number).collect(), Shape::Vector))
    }

    pub(super) fn cell(&mut self, value: Value) -> Place {
        self.cells.push(value);
        Place::Cell(self.cells.len() - 1)
    }

    pub fn get(&self, place: Place) -> Value {
        match place {
            Place::Cell(cell) => self.cells[cell].clone(),
            Place::Item(list, index) => self.lists[list].items.get(index).cloned().unwrap_or(Value::Null),
        }
    }

    pub fn set(&mut self, place: Place, value: Value) {
        match place {
            Place::Cell(cell) => self.cells[cell] = value,
            Place::Item(list, index) => _ = self.set_item(list, index, value),
        }
    }

    fn set_item(&mut self, list: usize, index: usize, mut value: Value) -> Option<()> {
        self.spend(index.saturating_sub(self.lists[list].items.len()))?;
        let list = self.change(list);
        if let Some(component) = list.stored {
            value = value.stored_as(component);
        }
        if list.items.len() <= index {
            list.items.resize(index + 1, Value::Null);
        }
        list.items[index] = value.clone();
        match (list.shape, list.stored) {
            (Shape::View(bytes, start), Some(component)) => {
                self.poke(bytes, start + index * component.bytes(), value, component)
            }
            _ => Some(()),
        }
    }

    /// Writes one number into a list of `Bytes`.
    pub(super) fn poke(&mut self, bytes: usize, at: usize, value: Value, component: Component) -> Option<()> {
        let room = self.change(bytes).items.get_mut(at..at.checked_add(component.bytes())?)?;
        room.fill(Value::Null);
        room[0] = value.stored_as(component);
        Some(())
    }

    /// The place of a record's field, which is added if it is not there.
    pub fn field_place(&mut self, record: usize, key: &Name) -> Place {
        self.spend(self.lists[record].keys.len() / 8);
        let list = &mut self.lists[record];
        let index = list.position(key).unwrap_or_else(|| {
            list.keys.push(key.clone());
            list.items.resize(list.keys.len(), Value::Null);
            list.keys.len() - 1
        });
        Place::Item(record, index)
    }

    /// What a pointer leads to; anything else is itself.
    pub fn target(&self, value: &Value) -> Value {
        if let Value::Pointer(place) = value { self.get(*place) } else { value.clone() }
    }

    /// A copy, for an assignment. Where assignment copies: vectors, matrices and the structs that hold them are not
    /// shared.
    pub(super) fn copied(&mut self, value: &Value) -> Value {
        self.mapped(value, 3, &|number| number)
    }

    /// A copy with every number changed, and every list inside it copied too.
    pub(super) fn mapped(&mut self, value: &Value, depth: usize, change: &dyn Fn(Number) -> Number) -> Value {
        match (value, self.items(value).filter(|_| depth > 0)) {
            (Value::Number(number), _) => Value::Number(change(*number)),
            (Value::List(list), Some(items)) => {
                let items = items.iter().map(|item| self.mapped(item, depth - 1, change)).collect();
                self.add(self.lists[*list].with(items))
            }
            _ => value.clone(),
        }
    }
}
