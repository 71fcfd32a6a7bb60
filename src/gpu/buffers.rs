//! The scene's bytes on the GPU, and the vertex array that reads them.

use std::rc::Rc;

use glow::HasContext;

use super::{Gl, GlError};
use crate::{
    glsl::{Interface, Scalar},
    preset::{Choice, limits},
    scene::{Call, Feed},
    vertex::Numbers,
};

const READ: u32 = glow::COPY_READ_BUFFER;
const WRITE: u32 = glow::COPY_WRITE_BUFFER;

/// A buffer object, deleted with this.
pub struct Buffer {
    gl: Rc<Gl>,
    pub id: glow::Buffer,
    pub length: usize,
}

impl Buffer {
    pub fn new(gl: &Rc<Gl>) -> Result<Self, GlError> {
        // SAFETY: see the module.
        let id = unsafe { gl.create_buffer() }.map_err(GlError::Refused)?;
        Ok(Self { gl: Rc::clone(gl), id, length: 0 })
    }

    pub fn copy_of(gl: &Rc<Gl>, other: &Self) -> Result<Self, GlError> {
        let mut copy = Self::new(gl)?;
        copy.length = other.length;
        // SAFETY: see the module.
        unsafe {
            gl.bind_buffer(WRITE, Some(copy.id));
            gl.buffer_data_size(WRITE, copy.length as i32, glow::DYNAMIC_COPY);
        }
        copy.copy_from(other);
        Ok(copy)
    }

    pub fn copy_from(&self, other: &Self) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(READ, Some(other.id));
            self.gl.bind_buffer(WRITE, Some(self.id));
            self.gl.copy_buffer_sub_data(READ, WRITE, 0, 0, self.length.min(other.length) as i32);
        }
    }

    pub fn fill(&mut self, bytes: &[u8]) {
        self.length = bytes.len();
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(WRITE, Some(self.id));
            self.gl.buffer_data_u8_slice(WRITE, bytes, glow::DYNAMIC_DRAW);
        }
    }

    pub fn overwrite(&self, start: usize, bytes: &[u8]) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(WRITE, Some(self.id));
            self.gl.buffer_sub_data_u8_slice(WRITE, start as i32, bytes);
        }
    }

    pub fn read(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(READ, Some(self.id));
            self.gl.get_buffer_sub_data(READ, 0, &mut bytes);
        }
        bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_buffer(self.id) }
    }
}

pub struct Buffers {
    gl: Rc<Gl>,
    vertex_array: glow::VertexArray,
    /// Indices of our own, for drawing part of a draw.
    list: Buffer,
    /// Each buffer, and the revision of the bytes that it holds.
    uploaded: Vec<(Buffer, u64)>,
}

impl Buffers {
    pub fn new(gl: &Rc<Gl>) -> Result<Self, GlError> {
        // SAFETY: see the module.
        let vertex_array = unsafe { gl.create_vertex_array() }.map_err(GlError::Refused)?;
        Ok(Self { gl: Rc::clone(gl), vertex_array, list: Buffer::new(gl)?, uploaded: Vec::new() })
    }

    /// Sends only the bytes that the GPU does not have yet.
    pub fn upload(&mut self, buffers: &[Numbers]) -> Result<(), GlError> {
        self.uploaded.truncate(buffers.len());
        while self.uploaded.len() < buffers.len() {
            self.uploaded.push((Buffer::new(&self.gl)?, 0));
        }
        for ((buffer, revision), numbers) in self.uploaded.iter_mut().zip(buffers) {
            match numbers.changed_since(*revision) {
                _ if *revision == numbers.revision() => {}
                Some(range) => buffer.overwrite(range.start, &numbers.bytes()[range]),
                None => buffer.fill(numbers.bytes()),
            }
            *revision = numbers.revision();
        }
        Ok(())
    }

    /// The data of one of the scene's buffers.
    pub fn get(&self, buffer: usize) -> &Buffer {
        &self.uploaded[buffer].0
    }

    /// After [`Self::bind`], takes these indices in place of the call's own.
    pub fn bind_list(&self, indices: &[u32]) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.list.id));
            self.gl.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(indices),
                glow::STREAM_DRAW,
            );
        }
    }

    /// Points every input at its array or its constant. `find` gives the object for one of the scene's buffers.
    pub fn bind(&self, call: &Call, interface: &Interface, find: impl Fn(usize) -> glow::Buffer) {
        let gl = &self.gl;
        // SAFETY: see the module.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, call.indices.map(|indices| find(indices.buffer)));
            for location in 0..limits::LOCATIONS {
                gl.disable_vertex_attrib_array(location);
                let Some((input, _)) = interface.input_at(location) else { continue };
                let [x, y, z, w] = call.constant(location);
                match input.glsl_type.scalar {
                    Scalar::Int => gl.vertex_attrib_4_i32(location, x as i32, y as i32, z as i32, w as i32),
                    Scalar::Uint => gl.vertex_attrib_4_u32(location, x as u32, y as u32, z as u32, w as u32),
                    _ => gl.vertex_attrib_4_f32(location, x as f32, y as f32, z as f32, w as f32),
                }
            }
            for &Feed { location, buffer, pointer, .. } in &call.feeds {
                let (size, component) = (pointer.size as i32, pointer.component.gl());
                let (stride, offset) = (pointer.stride_bytes as i32, pointer.offset_bytes as i32);
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(find(buffer)));
                match pointer.integer {
                    true => gl.vertex_attrib_pointer_i32(location, size, component, stride, offset),
                    false => gl.vertex_attrib_pointer_f32(
                        location,
                        size,
                        component,
                        pointer.normalized,
                        stride,
                        offset,
                    ),
                }
                gl.vertex_attrib_divisor(location, pointer.divisor);
                gl.enable_vertex_attrib_array(location);
            }
        }
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_vertex_array(self.vertex_array) }
    }
}
