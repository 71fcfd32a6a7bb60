//! Vertex array objects: pointers, formats, bindings and divisors.

use std::collections::{BTreeMap, HashMap};

use super::{Arguments, CallError, DONE, Gl, Handled, Id};
use crate::{
    import::code::{Name, Span, Value, among},
    preset::{Attribute, Choice, Component, Real},
};

/// What a call names an input by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Location(u32),
    /// A name that no known shader has, and a column.
    Name(String, u32),
    /// A variable that is not in the source.
    Variable(String),
}

#[derive(Clone, Default)]
pub struct AttributeState {
    /// Whether a library picks the integer pointer for it where the input is an integer.
    pub goes_by_input: bool,
    /// The pointer's settings: all but its input and its buffer.
    pub attribute: Attribute,
    pub buffer: Option<Id>,
    /// The buffer binding that it reads, where format and buffer are given apart.
    binding: Option<usize>,
    /// The call that gave its format.
    pub at: Option<Span>,
}

#[derive(Clone, Default)]
pub struct VertexArray {
    feeds: BTreeMap<Slot, AttributeState>,
    /// Buffer, offset, stride and divisor.
    bindings: HashMap<usize, (Option<Id>, i64, i64, u32)>,
    pub indices: Option<Id>,
}

#[derive(Default)]
pub struct Arrays {
    all: HashMap<Option<Id>, VertexArray>,
    pub bound: Option<Id>,
    /// The vertex array that was given a format last.
    pub latest: Option<Id>,
    /// What disabled inputs read.
    constants: BTreeMap<Slot, [Real; 4]>,
    /// Whether the source enables or disables any input.
    pub has_enable_calls: bool,
    /// What twgl puts in front of an array's name to name its input.
    pub prefix: Option<Name>,
    /// Why pointers were left out.
    pub errors: Vec<(Span, CallError)>,
}

impl AttributeState {
    fn unset(binding: Option<usize>) -> Self {
        let attribute = Attribute { enabled: false, size: 4, ..Attribute::default() };
        Self { attribute, binding, ..Self::default() }
    }
}

impl Arrays {
    pub fn current(&mut self) -> &mut VertexArray {
        self.get(self.bound)
    }

    fn get(&mut self, array: Option<Id>) -> &mut VertexArray {
        self.all.entry(array).or_default()
    }

    pub fn feed(&mut self, array: Option<Id>, slot: Slot) -> &mut AttributeState {
        let binding = if let Slot::Location(location) = slot { Some(location as usize) } else { None };
        self.get(array).feeds.entry(slot).or_insert_with(|| AttributeState::unset(binding))
    }

    /// What a draw with this vertex array reads.
    pub fn feeds(&self, array: Option<Id>) -> Vec<(Slot, AttributeState)> {
        let vertex_array = self.all.get(&array).cloned().unwrap_or_default();
        let mut feeds = vertex_array.feeds;
        for (slot, constant) in &self.constants {
            let feed = feeds.entry(slot.clone()).or_insert_with(|| AttributeState::unset(None));
            feed.attribute.constant.0 = *constant;
        }
        for feed in feeds.values_mut() {
            if let Some(&(buffer, offset, stride, divisor)) =
                feed.binding.and_then(|binding| vertex_array.bindings.get(&binding))
            {
                let offset = offset.saturating_add(feed.attribute.offset);
                (feed.buffer, feed.attribute) =
                    (buffer, Attribute { offset, stride, divisor, ..feed.attribute.clone() });
            }
        }
        feeds.retain(|slot, feed| {
            feed.at.is_some() || feed.attribute.enabled || self.constants.contains_key(slot)
        });
        feeds.into_iter().collect()
    }
}

impl Gl<'_> {
    pub(super) fn array_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        if name == "bindvertexarray" {
            self.arrays.bound = self.named_object(arguments, 0)?;
            return DONE;
        }
        // Direct state access names the vertex array first.
        let direct = match name {
            "enablevertexarrayattrib" => Some("enablevertexattribarray"),
            "disablevertexarrayattrib" => Some("disablevertexattribarray"),
            _ => name.strip_prefix("vertexarray"),
        };
        let array = if direct.is_some() { self.named_object(arguments, 0)? } else { self.arrays.bound };
        let (first, name) = (usize::from(direct.is_some()), direct.unwrap_or(name));
        let sets_constant = |rest: &str| rest.trim_start_matches('i').starts_with(char::is_numeric);
        let is_integer = name.ends_with("i32") || name.contains("attribi");
        match name.trim_start_matches("vertex").trim_end_matches("f32").trim_end_matches("i32") {
            switch @ ("enablevertexattribarray" | "disablevertexattribarray") => {
                let slot = self.slot(arguments, first)?;
                self.arrays.feed(array, slot).attribute.enabled = switch.starts_with("enable");
                self.arrays.has_enable_calls = true;
            }
            function if among(function, "attribpointer attribipointer attribformat attribiformat") => {
                let outcome = self.format(array, arguments, first, is_integer, function.ends_with("pointer"));
                outcome.inspect_err(|error| self.arrays.errors.push((arguments.at(), error.clone())))?;
            }
            "attribdivisor" => {
                let (slot, divisor) = (self.slot(arguments, 0)?, arguments.integer(1)? as u32);
                self.arrays.feed(array, slot).attribute.divisor = divisor;
            }
            "attribbinding" => {
                let (slot, binding) = (self.slot(arguments, first)?, arguments.index(first + 1)?);
                self.arrays.feed(array, slot).binding = Some(binding);
            }
            "bindvertexbuffer" | "buffer" => {
                let buffer = self.named_object(arguments, first + 1)?;
                let (offset, stride) = (arguments.integer(first + 2)?, arguments.integer(first + 3)?);
                let binding = self.arrays.get(array).bindings.entry(arguments.index(first)?).or_default();
                *binding = (buffer, offset, stride, binding.3);
            }
            "bindingdivisor" => {
                let bindings = &mut self.arrays.get(array).bindings;
                bindings.entry(arguments.index(first)?).or_default().3 = arguments.integer(first + 1)? as u32;
            }
            "elementbuffer" => self.arrays.get(array).indices = self.named_object(arguments, 1)?,
            name if name.strip_prefix("attrib").is_some_and(sets_constant) => {
                let given = arguments.numbers_from(1).map_err(|_| arguments.unknown(1))?;
                let constant =
                    std::array::from_fn(|nth| Real(given.get(nth).copied().unwrap_or((nth == 3).into())));
                let slot = self.slot(arguments, 0)?;
                self.arrays.constants.insert(slot, constant);
            }
            _ => return Ok(None),
        }
        DONE
    }

    fn slot(&self, arguments: &Arguments<'_>, nth: usize) -> Result<Slot, CallError> {
        match arguments.get(nth)? {
            Value::Handle(id, column) => {
                let name = self.programs.inputs.get(id).ok_or_else(|| arguments.unknown(nth))?;
                Ok(Slot::Name(name.clone(), *column as u32))
            }
            Value::Unknown(unknown) => {
                Ok(Slot::Variable(unknown.path.rsplit('.').next().unwrap_or_default().to_owned()))
            }
            _ => u32::try_from(arguments.integer(nth)?)
                .map(Slot::Location)
                .map_err(|_| arguments.unsupported(nth)),
        }
    }

    /// `location, size, type, normalized`, and then `stride, offset` for a pointer, or only an offset.
    fn format(
        &mut self,
        array: Option<Id>,
        arguments: &Arguments<'_>,
        first: usize,
        integer: bool,
        is_pointer: bool,
    ) -> Result<(), CallError> {
        let (slot, size) = (self.slot(arguments, first)?, arguments.integer(first + 1)?);
        let component = Component::from_gl(arguments.constant(first + 2)?)
            .ok_or_else(|| arguments.unsupported(first + 2))?;
        let normalized = !integer && arguments.flag(first + 3)?;
        let next = first + 4 - usize::from(integer);
        let (stride, last) = if is_pointer { (arguments.integer(next)?, next + 1) } else { (0, next) };
        let (buffer, offset) = match arguments.get(last)? {
            Value::List(_) | Value::Pointer(_) => {
                let stored = self.stored(arguments, last)?;
                (Some(self.buffer_of(stored, arguments.at())), 0)
            }
            _ if is_pointer => (self.bound_buffer(glow::ARRAY_BUFFER), arguments.integer(last)?),
            _ => (None, arguments.integer(last)?),
        };
        let feed = self.arrays.feed(array, slot);
        feed.attribute =
            Attribute { size, component, normalized, integer, stride, offset, ..feed.attribute.clone() };
        (feed.buffer, feed.at, feed.binding) =
            (buffer, Some(arguments.at()), feed.binding.filter(|_| !is_pointer));
        self.arrays.latest = array;
        Ok(())
    }
}
