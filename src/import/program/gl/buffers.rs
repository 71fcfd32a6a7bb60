//! Buffer objects, and what is uploaded into them.

use std::{collections::HashMap, rc::Rc};

use super::{Arguments, CallError, DONE, Gl, Handled, Id};
use crate::{
    counts::counted,
    import::code::{Language, List, Shape, Span, Stored, Value, among},
    preset::{Aspect, Component},
};

#[derive(Default)]
pub struct Buffers {
    pub contents: HashMap<Id, Rc<Upload>>,
    /// The bound buffers, by target. The indices' binding belongs to the vertex array.
    pub bound: HashMap<u32, Id>,
    /// The bound uniform buffers, by the binding point of a uniform block.
    pub blocks: HashMap<usize, Id>,
    /// Whether the source binds buffers itself.
    has_bindings: bool,
    /// The file of raw bytes that was opened last.
    pub raw: Option<Raw>,
}

#[derive(Clone, PartialEq)]
pub enum Raw {
    /// A path, as the program names it.
    File(String),
    Base64(Rc<str>),
}

#[derive(Clone)]
pub enum Content {
    Numbers(Stored),
    Raw(Raw),
    Unknown,
}

#[derive(Clone)]
pub struct Upload {
    pub content: Content,
    pub at: Span,
}

impl Gl<'_> {
    pub(super) fn buffer_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        let (is_direct, name) = name.strip_prefix("named").map_or((false, name), |name| (true, name));
        match name.trim_end_matches("u8slice").trim_end_matches("size") {
            "bindbuffer" => {
                let (target, buffer) = (arguments.constant(0)?, self.named_object(arguments, 1)?);
                self.bind_buffer(target, buffer);
            }
            "bindbufferbase" | "bindbufferrange" if arguments.constant(0)? == glow::UNIFORM_BUFFER => {
                if name.ends_with("range") && arguments.index(3)? != 0 {
                    return Err(arguments.unsupported(3));
                }
                let (binding, buffer) = (arguments.index(1)?, self.named_object(arguments, 2)?);
                self.buffers.blocks.extend(buffer.map(|buffer| (binding, buffer)));
                self.bind_buffer(glow::UNIFORM_BUFFER, buffer);
            }
            function if among(function, "bufferdata bufferstorage buffersubdata") => {
                let buffer = match is_direct {
                    true => self.named_object(arguments, 0)?,
                    false => self.bound_buffer(arguments.constant(0)?),
                };
                let buffer = buffer.ok_or(CallError::Impossible("no buffer is bound to its target"))?;
                match function {
                    "buffersubdata" => self.overwrite(buffer, arguments)?,
                    _ => {
                        let content = self
                            .content(arguments, 1)
                            .unwrap_or_else(|why| self.unknown_content(arguments, why));
                        self.buffers.contents.insert(buffer, Rc::new(Upload { content, at: arguments.at() }));
                    }
                }
            }
            _ => return Ok(None),
        }
        DONE
    }

    fn bind_buffer(&mut self, target: u32, buffer: Option<Id>) {
        match (target, buffer) {
            (glow::ELEMENT_ARRAY_BUFFER, _) => self.arrays.current().indices = buffer,
            (_, Some(buffer)) => _ = self.buffers.bound.insert(target, buffer),
            (_, None) => _ = self.buffers.bound.remove(&target),
        }
        self.buffers.has_bindings = true;
    }

    /// A snippet that binds nothing at all has left that out.
    pub(super) fn bound_buffer(&mut self, target: u32) -> Option<Id> {
        let bound = match target {
            glow::ELEMENT_ARRAY_BUFFER => self.arrays.current().indices,
            _ => self.buffers.bound.get(&target).copied(),
        };
        if bound.is_none() && !self.buffers.has_bindings && !self.window.is_made {
            let implied = self.create();
            self.bind_buffer(target, Some(implied));
            self.buffers.has_bindings = false;
            self.assumed(Aspect::Values, Span::default(), "a bound buffer, since the snippet binds none");
            return Some(implied);
        }
        bound
    }

    /// A buffer of its own for numbers that are handed over where an offset would be.
    pub(super) fn buffer_of(&mut self, stored: Stored, at: Span) -> Id {
        let id = self.create();
        self.buffers.contents.insert(id, Rc::new(Upload { content: Content::Numbers(stored), at }));
        id
    }

    fn unknown_content(&mut self, arguments: &Arguments<'_>, why: CallError) -> Content {
        if let Some(raw) = self.buffers.raw.take() {
            return Content::Raw(raw);
        }
        let text = format!("the data of `{}`, since {why}", arguments.call.name);
        self.left_out(Aspect::Vertices, arguments.at(), text);
        Content::Unknown
    }

    /// The data from this argument on, which is `size, data`, or `data`, or only `size`.
    fn content(&mut self, arguments: &Arguments<'_>, first: usize) -> Result<Content, CallError> {
        let is_data = |value: &Value| matches!(value, Value::List(_) | Value::Pointer(_));
        let (size, language) = (arguments.get(first)?, arguments.call.language());
        let has_both = arguments.all().len() >= 4 && language != Language::JavaScript && !is_data(size);
        let data = first + usize::from(has_both);
        if arguments.get(data)?.number().is_some() {
            let bytes = arguments.index(first)?;
            arguments.heap.spend(bytes / 4).ok_or(CallError::TooLarge(bytes))?;
            return Ok(Content::Numbers(Stored::zeros(bytes)));
        }
        let mut stored = self.stored(arguments, data)?;
        if has_both {
            self.check_address(arguments, data);
        }
        let name = stored.name.as_ref().map_or("the data".to_owned(), |name| format!("`{name}`"));
        match size.index().filter(|_| has_both) {
            Some(bytes) if bytes < stored.bytes => {
                let (given, all) = (counted(bytes, "byte"), stored.bytes);
                let size = arguments.call.quote_argument(first);
                let (cause, at) = (format!("{size} is only {given}"), arguments.at());
                // Part of an array may be meant, but hardly a pointer's size, or a count of numbers.
                match [4, 8, 24, stored.numbers.len()].contains(&bytes) && bytes * 2 <= all && first == 1 {
                    true => self.mistake(at, cause, format!("The size counts bytes, and {name} has {all}.")),
                    false => self.left_out(
                        Aspect::Values,
                        at,
                        format!("the end of {name}, which has {all} bytes, since {cause}"),
                    ),
                }
                stored.truncate(bytes);
            }
            Some(bytes) if bytes > stored.bytes => {
                let extra = counted(bytes - stored.bytes, "byte");
                let text = format!("the {extra} that are read past the end of {name}");
                self.left_out(Aspect::Vertices, arguments.at(), text);
            }
            None if has_both => self.left_out(
                Aspect::State,
                arguments.at(),
                format!("the size, since {}; all of {name} is taken", arguments.unknown(first)),
            ),
            _ => {}
        }
        Ok(Content::Numbers(stored))
    }

    /// An argument's numbers, each with its type.
    pub(super) fn stored(&mut self, arguments: &Arguments<'_>, nth: usize) -> Result<Stored, CallError> {
        let (value, at) = (arguments.get(nth)?, arguments.at());
        let mut stored = arguments.heap.stored(value).map_err(|part| match part {
            Value::Unknown(unknown) if value.list().is_some() => CallError::Unknown(format!(
                "{} on line {}",
                self.quote(unknown.at),
                self.files.source.line(unknown.at)
            )),
            _ => arguments.unknown(nth),
        })?;
        if stored.doubt.is_some() && stored.bytes == 0 {
            return Err(arguments.unknown(nth));
        }
        if let Some(doubt) = stored.doubt {
            let name = arguments.call.quote_argument(nth);
            let text = format!("whatever {} does to {name}, which could not be followed", self.quote(doubt));
            self.left_out(Aspect::Vertices, doubt, text);
        }
        self.check_flaw(arguments, nth);
        stored.convert_computed(&self.files.source);
        let untyped = stored.numbers.iter().find(|number| number.stored.is_none()).copied();
        match (arguments.call.language(), untyped.map(|number| number.is_whole)) {
            (Language::JavaScript, Some(_)) => {
                let detail = "WebGL needs a typed one, such as `Float32Array`.";
                self.mistake(at, "The data is a plain array", detail);
                stored.truncate(0);
            }
            (Language::Rust, Some(true))
                if arguments.heap.list(value).is_some_and(List::is_array)
                    && arguments.call.plain.ends_with("u8slice") =>
            {
                stored.settle(|_| Component::U8)
            }
            (Language::Rust, Some(false)) => {
                self.added(at, "the type f64, which Rust gives to numbers when nothing says f32");
                stored.settle(|_| Component::F64);
            }
            (Language::Python, Some(_)) => {
                let is_whole = stored.numbers.iter().all(|number| number.is_whole);
                let component = if is_whole { Component::I32 } else { Component::F32 };
                // Numbers that were worked out may have had a type that was lost on the way.
                let is_written =
                    self.uses_pyopengl && untyped.is_some_and(|number| number.at != Span::default());
                match arguments.heap.list(value).filter(|_| is_written).map(|list| list.shape) {
                    Some(Shape::Plain) => {
                        self.mistake(at, "The data is a plain list", "PyOpenGL needs `np.array(…, dtype=…)`.")
                    }
                    Some(Shape::Vector) if is_whole => {
                        let detail = "That is numpy's own choice, and OpenGL has no such type. Give the array a `dtype` such as `np.uint32`.";
                        self.mistake(at, "The integers have 64 bits", detail);
                    }
                    _ => self.assumed(
                        Aspect::State,
                        at,
                        "a 32-bit type for numbers that have no `dtype`; numpy itself may take 64 bits",
                    ),
                }
                stored.settle(|_| component);
            }
            _ => {}
        }
        Ok(stored)
    }

    fn overwrite(&mut self, buffer: Id, arguments: &Arguments<'_>) -> Result<(), CallError> {
        let (offset, part) = (arguments.index(1)?, self.content(arguments, 2)?);
        let upload = self.buffers.contents.get_mut(&buffer);
        let upload = upload.ok_or(CallError::Impossible("the buffer has no room yet"))?;
        let (Content::Numbers(whole), Content::Numbers(part)) = (&mut Rc::make_mut(upload).content, part)
        else {
            return Err(CallError::Impossible("the rest of the buffer is not known"));
        };
        arguments.heap.spend(whole.numbers.len() / 4);
        whole
            .overwrite(offset, part)
            .ok_or(CallError::Impossible("it does not fit into the buffer's numbers"))
    }
}
