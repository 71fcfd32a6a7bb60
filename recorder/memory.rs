//! Bytes that reach OpenGL through no call's arguments: mapped buffers, and arrays in the program's own memory.

use std::{collections::BTreeMap, slice};

use crate::{
    arguments::{Arguments, MOST_BYTES},
    context::{self, integer},
    system,
    unpacking::number_bytes,
    wire::{Message, Wire},
};

const ARRAY_BUFFER_BINDING: u32 = 0x8894;
const ELEMENT_ARRAY_BUFFER: u32 = 0x8893;
const ELEMENT_ARRAY_BUFFER_BINDING: u32 = 0x8895;
const BUFFER_SIZE: u32 = 0x8764;
const BUFFER_MAP_POINTER: u32 = 0x88BD;
const READ_ONLY: usize = 0x88B8;
const MAP_READ_BIT: u32 = 1;
const MAP_WRITE_BIT: usize = 2;
const MAP_PERSISTENT_BIT: usize = 0x40;
const ATTRIBUTE_POINTER: u32 = 0x8645;
/// Whether an attribute is enabled, and its buffer, size, type and stride.
const ATTRIBUTE_SETTINGS: [u32; 5] = [0x8622, 0x889F, 0x8623, 0x8625, 0x8624];
const ATTRIBUTE_DIVISOR: u32 = 0x88FE;

#[derive(Default)]
pub struct Memory {
    /// By their addresses.
    mappings: BTreeMap<usize, Mapping>,
    has_client_arrays: bool,
}

struct Mapping {
    length: usize,
    /// Then draws read it while it is mapped, so it is sent whenever it differs from `sent`.
    is_persistent: bool,
    sent: Vec<u8>,
}

fn send(wire: &mut Wire, address: usize, bytes: &[u8]) {
    wire.message(Message::Memory, |wire| _ = wire.count(address).bytes(bytes));
}

impl Memory {
    /// Before the real call, while the memory is still there.
    pub unsafe fn unmap(&mut self, wire: &mut Wire, call: Arguments<'_>) {
        let (buffer, mut address) = (call.values[0] as u32, 0);
        match call.get(&["target"]) {
            Some(_) => {
                gl!(glGetBufferPointerv(buffer => u32, BUFFER_MAP_POINTER => u32, &mut address => *mut usize))
            }
            None => {
                gl!(glGetNamedBufferPointerv(buffer => u32, BUFFER_MAP_POINTER => u32, &mut address => *mut usize))
            }
        }
        if let Some(mapping) = self.mappings.remove(&address) {
            send(wire, address, slice::from_raw_parts(address as _, mapping.length));
        }
    }

    /// After any other call that has run.
    pub unsafe fn follow(&mut self, call: Arguments<'_>, result: f64) {
        match call.function.name {
            "glMapBuffer" | "glMapNamedBuffer" if call.count(&["access"], 0) != READ_ONLY => {
                let (buffer, mut size) = (call.values[0] as u32, 0);
                match call.get(&["target"]) {
                    Some(_) => {
                        gl!(glGetBufferParameteriv(buffer => u32, BUFFER_SIZE => u32, &mut size => *mut u32))
                    }
                    None => {
                        gl!(glGetNamedBufferParameteriv(buffer => u32, BUFFER_SIZE => u32, &mut size => *mut u32))
                    }
                }
                self.map(result as usize, size as usize, false);
            }
            "glMapBufferRange" | "glMapNamedBufferRange"
                if call.count(&["access"], 0) & MAP_WRITE_BIT != 0 =>
            {
                let is_persistent = call.count(&["access"], 0) & MAP_PERSISTENT_BIT != 0;
                self.map(result as usize, call.count(&["length"], 0), is_persistent);
            }
            "glVertexAttribPointer" | "glVertexAttribIPointer" if !self.has_client_arrays => {
                self.has_client_arrays = integer(ARRAY_BUFFER_BINDING) == 0;
            }
            _ => {}
        }
    }

    fn map(&mut self, address: usize, length: usize, is_persistent: bool) {
        if address != 0 && length <= MOST_BYTES {
            self.mappings.insert(address, Mapping { length, is_persistent, sent: Vec::new() });
        }
    }

    /// Sends what a draw or a copy has read. The driver may not have touched all of it, so a bad address is no crash.
    pub unsafe fn write_sources(&mut self, wire: &mut Wire, call: Arguments<'_>) {
        self.mappings.retain(|&address, mapping| {
            if !mapping.is_persistent {
                return true;
            }
            // Deleting a buffer unmaps it.
            let Some(bytes) = system::read_memory(address, mapping.length) else { return false };
            if bytes != mapping.sent {
                send(wire, address, &bytes);
                mapping.sent = bytes;
            }
            true
        });
        if call.function.name.starts_with("glDraw") {
            self.write_arrays(wire, call);
        }
    }

    unsafe fn write_arrays(&self, wire: &mut Wire, call: Arguments<'_>) -> Option<()> {
        let count = call.get(&["count"])? as usize;
        let vertices = match call.get(&["indices"]).map(|address| address as usize) {
            None => call.count(&["first"], 0) + count,
            Some(address) => {
                let width = number_bytes(call.count(&["type"], 0) as u32)?;
                let mut indices = vec![];
                if integer(ELEMENT_ARRAY_BUFFER_BINDING) == 0 {
                    indices = system::read_memory(address, count * width)?;
                    send(wire, address, &indices);
                } else if self.has_client_arrays && context::current().is_es {
                    let mapped = gl!(glMapBufferRange(ELEMENT_ARRAY_BUFFER => u32, address => usize,
                        count * width => usize, MAP_READ_BIT => u32) -> usize);
                    indices = system::read_memory(mapped, count * width).unwrap_or_default();
                    (mapped != 0).then(|| gl!(glUnmapBuffer(ELEMENT_ARRAY_BUFFER => u32) -> u8));
                    context::forget_error();
                } else if self.has_client_arrays {
                    indices.resize(count * width, 0);
                    gl!(glGetBufferSubData(ELEMENT_ARRAY_BUFFER => u32, address => usize,
                        indices.len() => usize, indices.as_mut_ptr() => *mut u8));
                    context::forget_error();
                }
                let index =
                    |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
                let restart = (1 << (8 * width)) - 1;
                let last = indices.chunks(width).map(index).filter(|&index| index != restart).max()?;
                last + 1 + call.count(&["basevertex"], 0)
            }
        };
        for attribute in (0..16).filter(|_| self.has_client_arrays) {
            let setting = |name: u32| {
                let mut value = 0;
                gl!(glGetVertexAttribiv(attribute => u32, name => u32, &mut value => *mut u32));
                value as usize
            };
            let [1, 0, size, kind, stride] = ATTRIBUTE_SETTINGS.map(setting) else { continue };
            let divisor = if context::current().is_at_least(33, 30) { setting(ATTRIBUTE_DIVISOR) } else { 0 };
            let elements =
                if divisor == 0 { vertices } else { call.count(&["instancecount"], 1).div_ceil(divisor) };
            let length = number_bytes(kind as u32).map_or(4, |bytes| bytes * size.min(4));
            let mut address = 0;
            gl!(glGetVertexAttribPointerv(attribute => u32, ATTRIBUTE_POINTER => u32, &mut address => *mut usize));
            let bytes = elements.checked_sub(1)? * if stride == 0 { length } else { stride } + length;
            if let Some(bytes) =
                Some(bytes).filter(|&it| it <= MOST_BYTES).and_then(|it| system::read_memory(address, it))
            {
                send(wire, address, &bytes);
            }
        }
        Some(())
    }
}
