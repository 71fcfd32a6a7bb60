//! Vertex array objects: pointers, formats, bindings and divisors.

use std::{collections::BTreeMap, sync::Arc};

use super::{Followed, Note, Refusal, State, choice};
use crate::{
    calls::{Call, Mark},
    preset::Attribute,
};

#[derive(Clone, Default)]
pub struct VertexArray {
    formats: BTreeMap<u32, Format>,
    bindings: BTreeMap<u32, Binding>,
    pub indices: u32,
    /// The call that took its element buffer away.
    pub lost_indices: Option<Mark>,
}

#[derive(Clone)]
struct Format {
    /// With no input, buffer, stride or divisor. Its offset counts from the binding's.
    attribute: Attribute,
    binding: u32,
    at: Option<Mark>,
    /// The pointer that this one replaced before any draw, and that one's buffer.
    replaced: Option<(Mark, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Binding {
    buffer: u32,
    offset: i64,
    stride: i64,
    divisor: u32,
    divisor_at: Mark,
}

/// All that a vertex array has for one location.
#[derive(Clone)]
pub struct Pointer {
    /// With no input and no buffer.
    pub attribute: Attribute,
    pub buffer: u32,
    /// `None` if no call has given it.
    pub at: Option<Mark>,
    pub divisor_at: Mark,
    pub replaced: Option<(Mark, u32)>,
}

impl VertexArray {
    pub fn pointers(&self) -> impl Iterator<Item = (u32, Pointer)> {
        self.formats.keys().filter_map(|&location| Some((location, self.pointer(location)?)))
    }

    pub fn pointer(&self, location: u32) -> Option<Pointer> {
        let Format { attribute, binding, at, replaced } = self.formats.get(&location)?.clone();
        let Binding { buffer, offset, stride, divisor, divisor_at } =
            self.bindings.get(&binding).copied().unwrap_or_default();
        let attribute =
            Attribute { offset: offset.saturating_add(attribute.offset), stride, divisor, ..attribute };
        Some(Pointer { attribute, buffer, at, divisor_at, replaced })
    }

    pub(super) fn names(&self, buffer: u32) -> bool {
        self.indices == buffer || self.bindings.values().any(|binding| binding.buffer == buffer)
    }

    pub(super) fn set_indices(&mut self, buffer: u32, at: Mark) {
        self.lost_indices = self.lost_indices.or((self.indices != 0).then_some(at)).filter(|_| buffer == 0);
        self.indices = buffer;
    }

    fn format(&mut self, location: u32) -> &mut Format {
        let attribute = Attribute { enabled: false, size: 4, ..Attribute::default() };
        self.formats.entry(location).or_insert(Format {
            attribute,
            binding: location,
            at: None,
            replaced: None,
        })
    }

    fn binding(&mut self, index: u32) -> &mut Binding {
        self.bindings.entry(index).or_default()
    }
}

impl State {
    pub(super) fn array_call(&mut self, name: &str, call: &Call) -> Followed {
        let (location, mark) = (call.either(&["attribindex", "index"]).unwrap_or(0), self.mark);
        let index = call.either(&["bindingindex"]).unwrap_or(location);
        match name {
            "BindVertexArray" => self.bind_array(call.unsigned("array")),
            "DeleteVertexArrays" => {
                for array in call.numbers("arrays").iter().map(|&name| name as u32).filter(|&name| name != 0)
                {
                    if array == self.context.bound.array_name {
                        self.bind_array(0);
                    }
                    self.context.arrays.remove(&array);
                }
            }
            "EnableVertexAttribArray"
            | "EnableVertexArrayAttrib"
            | "DisableVertexAttribArray"
            | "DisableVertexArrayAttrib" => {
                self.array(call).format(location).attribute.enabled = name.starts_with("Enable");
            }
            "VertexAttribPointer" | "VertexAttribIPointer" => {
                let (buffer, last_draw) = (self.context.bound.buffer(glow::ARRAY_BUFFER), self.last_draw);
                let old = self.context.bound.array.pointer(location);
                let unused = old.and_then(|old| Some((old.at.filter(|at| at.call > last_draw)?, old.buffer)));
                self.notes.extend(unused.map(|(at, _)| (at.call, Note::Replaced(mark))));
                let format = self.set_format(location, call)?;
                (format.binding, format.replaced) = (location, unused);
                let binding = self.array(call).binding(location);
                *binding = Binding {
                    buffer,
                    offset: call.integer("pointer"),
                    stride: call.integer("stride"),
                    ..*binding
                };
                self.context.idle_bind = None;
            }
            "VertexAttribFormat"
            | "VertexAttribIFormat"
            | "VertexArrayAttribFormat"
            | "VertexArrayAttribIFormat" => _ = self.set_format(location, call)?,
            "VertexAttribBinding" | "VertexArrayAttribBinding" => {
                self.array(call).format(location).binding = index
            }
            "BindVertexBuffer" | "VertexArrayVertexBuffer" => {
                let binding = self.array(call).binding(index);
                (binding.buffer, binding.offset, binding.stride) =
                    (call.unsigned("buffer"), call.integer("offset"), call.integer("stride"));
            }
            "VertexAttribDivisor" | "VertexBindingDivisor" | "VertexArrayBindingDivisor" => {
                let binding = self.array(call).binding(index);
                (binding.divisor, binding.divisor_at) = (call.unsigned("divisor"), mark);
            }
            "VertexArrayElementBuffer" => self.array(call).set_indices(call.unsigned("buffer"), mark),
            _ if name
                .strip_prefix("VertexAttrib")
                .is_some_and(|rest| rest.trim_start_matches('I').starts_with(char::is_numeric)) =>
            {
                let mut constant = [0.0, 0.0, 0.0, 1.0];
                constant.iter_mut().zip(call.numbers_from(1)).for_each(|(place, number)| *place = number);
                self.context.constants.insert(location, constant);
            }
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    fn bind_array(&mut self, name: u32) {
        let context = &mut self.context;
        context.arrays.insert(context.bound.array_name, Arc::clone(&context.bound.array));
        (context.bound.array_name, context.bound.array) =
            (name, context.arrays.remove(&name).unwrap_or_default());
    }

    /// The one that a call names, or else the bound one.
    fn array(&mut self, call: &Call) -> &mut VertexArray {
        let context = &mut self.context;
        Arc::make_mut(match call.either(&["vaobj"]).filter(|&name| name != context.bound.array_name) {
            Some(name) => context.arrays.entry(name).or_default(),
            None => &mut context.bound.array,
        })
    }

    fn set_format(&mut self, location: u32, call: &Call) -> Result<&mut Format, Refusal> {
        let (component, mark) = (choice(call.number("type").unwrap_or_default())?, self.mark);
        let format = self.array(call).format(location);
        format.at = Some(mark);
        format.attribute = Attribute {
            size: call.integer("size"),
            component,
            normalized: call.integer("normalized") != 0,
            integer: !call.has("normalized"),
            offset: call.integer("relativeoffset"),
            enabled: format.attribute.enabled,
            ..Attribute::default()
        };
        Ok(format)
    }
}
