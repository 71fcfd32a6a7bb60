//! Buffer objects, however their bytes get there.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{Followed, Refusal, State};
use crate::{
    calls::{Argument, Call, Mark, Object},
    preset::{Choice, Component, limits},
};

/// What a buffer holds between two changes.
#[derive(Clone, Default)]
pub struct Upload {
    /// 0 for an array in the program's own memory.
    pub buffer: u32,
    pub bytes: Vec<u8>,
    /// The call that gave it its size.
    pub at: Mark,
    /// The type of the typed array that it came from.
    pub component: Option<Component>,
    /// Tells states apart whose bytes only the GPU knows.
    pub generation: u32,
}

#[derive(Clone, Copy)]
pub struct Binding {
    buffer: u32,
    offset: usize,
    size: Option<usize>,
}

/// Part of a buffer, as a block or transform feedback is given it.
#[derive(Clone)]
pub struct BufferRange {
    pub upload: Arc<Upload>,
    pub offset: usize,
}

#[derive(Default)]
pub struct Buffers {
    all: HashMap<u32, Arc<Upload>>,
    /// Those that transform feedback has written, each with whether another buffer is a copy of that.
    recorded: HashMap<u32, bool>,
    /// The buffer and the offset that each address was mapped to.
    mappings: HashMap<u64, (u32, usize)>,
    /// What the next draw reads of the program's own memory, by its address.
    client_arrays: BTreeMap<u64, Arc<Upload>>,
}

impl Buffers {
    pub fn get(&self, buffer: u32) -> Option<Arc<Upload>> {
        self.all.get(&buffer).cloned()
    }

    pub fn client_array(&self, address: i64) -> Option<Arc<Upload>> {
        self.client_arrays.get(&(address as u64)).cloned()
    }

    pub fn forget_client_arrays(&mut self) {
        self.client_arrays.clear();
    }

    /// Before transform feedback writes a buffer. A copy of what it held keeps that state.
    fn begin_recording(&mut self, buffer: u32) {
        if self.recorded.insert(buffer, false) == Some(true) {
            self.all.entry(buffer).and_modify(|upload| Arc::make_mut(upload).generation += 1);
        }
    }

    fn copy(&mut self, [from, to]: [u32; 2], [start, offset, size]: [usize; 3]) {
        let source = self.get(from).unwrap_or_default();
        let is_whole = |buffer| {
            (start, offset) == (0, 0) && self.all.get(&buffer).is_some_and(|it| it.bytes.len() == size)
        };
        if self.recorded.contains_key(&from) && is_whole(from) && is_whole(to) {
            self.recorded.insert(from, true);
            self.all.insert(to, source);
        } else {
            self.write(to, offset, source.bytes.get(start..start.saturating_add(size)).unwrap_or_default());
        }
    }

    fn write(&mut self, buffer: u32, offset: usize, bytes: &[u8]) {
        let range = offset..offset.saturating_add(bytes.len());
        // Bytes that stay as they are need no copy for the draws that have read them.
        let upload = self
            .all
            .get_mut(&buffer)
            .filter(|it| it.bytes.get(range.clone()).is_some_and(|old| old != bytes));
        if let Some(upload) = upload {
            Arc::make_mut(upload).bytes[range].copy_from_slice(bytes);
        }
    }
}

impl State {
    pub(super) fn buffer_call(&mut self, name: &str, call: &Call) -> Followed {
        let target = call.unsigned("target");
        let buffer = || call.either(&["buffer"]).unwrap_or_else(|| self.bound_buffer(target));
        match name {
            "GenBuffers" | "CreateBuffers" => {
                let is_taken =
                    call.numbers("buffers").iter().any(|&name| self.buffers.all.contains_key(&(name as u32)));
                self.has_clashing_names |= is_taken
                    && self
                        .other_contexts
                        .keys()
                        .any(|&other| other != 0 && other != self.context.facts.handle);
            }
            "BindBuffer" => self.bind_buffer(target, call.unsigned("buffer")),
            "BindBufferBase"
            | "BindBufferRange"
            | "TransformFeedbackBufferBase"
            | "TransformFeedbackBufferRange" => {
                let (buffer, index) = (call.unsigned("buffer"), call.unsigned("index"));
                let binding = Binding {
                    buffer,
                    offset: call.size("offset"),
                    size: call.has("size").then(|| call.size("size")),
                };
                let key = match call.either(&["xfb"]) {
                    Some(object) => (glow::TRANSFORM_FEEDBACK_BUFFER, index, object),
                    None => self.indexed_key(target, index),
                };
                self.context.indexed.insert(key, binding);
                self.bind_buffer(target, buffer);
            }
            "BufferData" | "BufferStorage" | "NamedBufferData" | "NamedBufferStorage" => {
                let (buffer, size) = (buffer(), call.size("size"));
                let (bytes, kind) = match call.get("data") {
                    _ if size > limits::UPLOAD_BYTES => return Err(Refusal::TooLarge(size as u64)),
                    Some(Argument::Bytes(bytes, kind)) => (bytes.clone(), *kind),
                    _ => (vec![0; size], 0),
                };
                let upload = Upload {
                    buffer,
                    bytes,
                    at: self.mark,
                    component: Component::from_gl(kind),
                    generation: 0,
                };
                self.buffers.recorded.remove(&buffer);
                self.buffers.all.insert(buffer, upload.into());
                self.allocated += size;
                self.context.idle_bind = None;
            }
            "BufferSubData" | "NamedBufferSubData" => {
                if let Some(Argument::Bytes(bytes, _)) = call.get("data") {
                    let buffer = buffer();
                    self.allocated += self.buffers.get(buffer).map_or(0, |upload| upload.bytes.len());
                    self.buffers.write(buffer, call.size("offset"), bytes);
                }
                self.context.idle_bind = None;
            }
            "CopyBufferSubData" | "CopyNamedBufferSubData" => {
                let [from, to] =
                    [["readBuffer", "readTarget"], ["writeBuffer", "writeTarget"]].map(|[name, target]| {
                        call.either(&[name]).unwrap_or_else(|| self.bound_buffer(call.unsigned(target)))
                    });
                self.buffers
                    .copy([from, to], ["readOffset", "writeOffset", "size"].map(|name| call.size(name)));
            }
            "MapBuffer" | "MapBufferRange" | "MapNamedBuffer" | "MapNamedBufferRange" => {
                let buffer = buffer();
                self.buffers.mappings.retain(|_, (other, _)| *other != buffer);
                self.buffers.mappings.insert(call.result as u64, (buffer, call.size("offset")));
                self.context.idle_bind = None;
            }
            "UnmapBuffer" | "UnmapNamedBuffer" => {
                let buffer = buffer();
                self.buffers.mappings.retain(|_, (other, _)| *other != buffer);
            }
            "DeleteBuffers" => {
                for buffer in call.numbers("buffers").iter().map(|&name| name as u32) {
                    self.delete_buffer(buffer);
                }
            }
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    /// A vertex array that is not bound goes on reading a deleted buffer.
    fn delete_buffer(&mut self, buffer: u32) {
        let context = &mut self.context;
        Arc::make_mut(&mut context.bound.buffers).retain(|_, bound| *bound != buffer);
        if context.arrays.values().all(|array| !array.names(buffer)) {
            self.buffers.all.remove(&buffer);
        }
        if context.bound.array.names(buffer) {
            context.deleted = Some((Object::Buffer(buffer), self.mark, 0));
        }
    }

    pub fn bound_buffer(&self, target: u32) -> u32 {
        self.context.bound.buffer(target)
    }

    fn bind_buffer(&mut self, target: u32, buffer: u32) {
        let (context, mark) = (&mut self.context, self.mark);
        match target {
            glow::ELEMENT_ARRAY_BUFFER => Arc::make_mut(&mut context.bound.array).set_indices(buffer, mark),
            _ => _ = Arc::make_mut(&mut context.bound.buffers).insert(target, buffer),
        }
        if target == glow::ARRAY_BUFFER {
            context.idle_bind = (buffer != 0).then_some((buffer, mark));
        }
    }

    fn indexed_key(&self, target: u32, index: u32) -> (u32, u32, u32) {
        (target, index, if target == glow::TRANSFORM_FEEDBACK_BUFFER { self.context.feedback } else { 0 })
    }

    /// What is at a binding point. A uniform block gets a copy of only its own part, since one buffer often serves many.
    pub(super) fn range(&self, target: u32, index: u32) -> Option<BufferRange> {
        let Binding { buffer, offset, size } = *self.context.indexed.get(&self.indexed_key(target, index))?;
        let upload = self.buffers.get(buffer)?;
        let end = size.map_or(usize::MAX, |size| offset.saturating_add(size)).min(upload.bytes.len());
        if target != glow::UNIFORM_BUFFER || (offset, end) == (0, upload.bytes.len()) {
            return Some(BufferRange { upload, offset });
        }
        let part = Upload { bytes: upload.bytes.get(offset..end)?.to_vec(), ..*upload };
        Some(BufferRange { upload: part.into(), offset: 0 })
    }

    /// What transform feedback writes into, at its first binding points.
    pub(super) fn recorded_ranges(&mut self, count: u32) -> Vec<BufferRange> {
        let range = |index| {
            let binding =
                self.context.indexed.get(&self.indexed_key(glow::TRANSFORM_FEEDBACK_BUFFER, index))?;
            self.buffers.begin_recording(binding.buffer);
            self.range(glow::TRANSFORM_FEEDBACK_BUFFER, index)
        };
        (0..count).filter_map(range).collect()
    }

    /// The binding points of uniform blocks that have a buffer.
    pub(super) fn block_bindings(&self) -> Vec<u32> {
        let bound =
            self.context.indexed.iter().filter(|(key, it)| key.0 == glow::UNIFORM_BUFFER && it.buffer != 0);
        bound.map(|(key, _)| key.1).collect()
    }

    pub fn take_memory(&mut self, address: u64, bytes: Vec<u8>) {
        match self.buffers.mappings.get(&address) {
            Some(&(buffer, offset)) => self.buffers.write(buffer, offset, &bytes),
            None => {
                _ = self
                    .buffers
                    .client_arrays
                    .insert(address, Upload { bytes, at: self.mark, ..Upload::default() }.into())
            }
        }
    }
}
