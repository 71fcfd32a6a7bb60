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

pub struct Buffers {
    gl: Rc<Gl>,
    vertex_array: glow::VertexArray,
    /// Indices of our own, for drawing part of a draw.
    list: glow::Buffer,
    /// Each buffer, and the revision of the bytes that it holds.
    uploaded: Vec<(glow::Buffer, u64)>,
}

impl Buffers {
    pub fn new(gl: &Rc<Gl>) -> Result<Self, GlError> {
        // SAFETY: see the module.
        let vertex_array = unsafe { gl.create_vertex_array() }.map_err(GlError::Refused)?;
        // SAFETY: see the module.
        let list = unsafe { gl.create_buffer() }.map_err(GlError::Refused)?;
        Ok(Self { gl: Rc::clone(gl), vertex_array, list, uploaded: Vec::new() })
    }

    /// Sends only the bytes that the GPU does not have yet.
    pub fn upload(&mut self, buffers: &[Numbers]) -> Result<(), GlError> {
        let gl = &self.gl;
        // SAFETY: see the module.
        unsafe {
            while self.uploaded.len() < buffers.len() {
                self.uploaded.push((gl.create_buffer().map_err(GlError::Refused)?, 0));
            }
            self.uploaded.drain(buffers.len()..).for_each(|(buffer, _)| gl.delete_buffer(buffer));
            for ((buffer, revision), numbers) in self.uploaded.iter_mut().zip(buffers) {
                if *revision == numbers.revision() {
                    continue;
                }
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(*buffer));
                let changed = numbers.changed_since(*revision);
                let bytes = &numbers.bytes()[changed.clone().unwrap_or(0..numbers.bytes().len())];
                match changed {
                    Some(range) => gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, range.start as i32, bytes),
                    None => gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::DYNAMIC_DRAW),
                }
                *revision = numbers.revision();
            }
        }
        Ok(())
    }

    /// Puts other bytes in place of some that were uploaded. The caller must put those back.
    pub fn overwrite(&self, buffer: usize, start: usize, bytes: &[u8]) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.uploaded[buffer].0));
            self.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, start as i32, bytes);
        }
    }

    /// After [`Self::bind`], takes these indices in place of the call's own.
    pub fn bind_list(&self, indices: &[u32]) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.list));
            self.gl.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(indices),
                glow::STREAM_DRAW,
            );
        }
    }

    /// Points every input at its array or its constant.
    pub fn bind(&self, call: &Call, interface: &Interface) {
        let gl = &self.gl;
        // SAFETY: see the module.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(
                glow::ELEMENT_ARRAY_BUFFER,
                call.indices.map(|indices| self.uploaded[indices.buffer].0),
            );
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
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.uploaded[buffer].0));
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
        unsafe {
            self.gl.delete_vertex_array(self.vertex_array);
            self.gl.delete_buffer(self.list);
            self.uploaded.iter().for_each(|(buffer, _)| self.gl.delete_buffer(*buffer));
        }
    }
}
