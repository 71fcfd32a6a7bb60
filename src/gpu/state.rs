//! A draw's fixed-function state, and the draw call itself.

use glow::HasContext;

use super::{Gl, target::Region};
use crate::{
    preset::{Choice, Mode, State},
    scene::Call,
};

/// Turns off what a window's interface leaves on, and would otherwise show in the picture.
pub fn isolate(gl: &Gl) {
    // SAFETY: see the module.
    unsafe {
        for capability in [glow::SCISSOR_TEST, glow::DITHER, glow::FRAMEBUFFER_SRGB] {
            gl.disable(capability);
        }
        gl.enable(glow::PROGRAM_POINT_SIZE);
        gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
        gl.active_texture(glow::TEXTURE0);
        gl.bind_texture(glow::TEXTURE_2D, None);
    }
    apply(gl, &State::default());
}

/// Keeps drawing and clearing within a region, until the next [`isolate`].
pub fn confine(gl: &Gl, Region { x, y, width, height }: Region) {
    // SAFETY: see the module.
    unsafe {
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(x as i32, y as i32, width as i32, height as i32);
    }
}

/// Sends just this output of the fragment shader to the bound target.
pub fn draw_from(gl: &Gl, location: usize) {
    let mut buffers = vec![glow::NONE; location];
    buffers.push(glow::COLOR_ATTACHMENT0);
    // SAFETY: see the module.
    unsafe { gl.draw_buffers(&buffers) }
}

/// Otherwise every point is one pixel.
pub fn size_points_by_shader(gl: &Gl, on: bool) {
    // SAFETY: see the module.
    unsafe { if on { gl.enable(glow::PROGRAM_POINT_SIZE) } else { gl.disable(glow::PROGRAM_POINT_SIZE) } }
}

pub fn apply(gl: &Gl, state: &State) {
    // SAFETY: see the module.
    unsafe {
        let switch = |capability, on: bool| if on { gl.enable(capability) } else { gl.disable(capability) };
        switch(glow::DEPTH_TEST, state.depth.is_some());
        switch(glow::CULL_FACE, state.cull.is_some());
        switch(glow::BLEND, state.blend.is_some());
        if let Some(compare) = state.depth {
            gl.depth_func(compare.gl());
        }
        if let Some(face) = state.cull {
            gl.cull_face(face.gl());
        }
        if let Some(blend) = state.blend {
            gl.blend_func(blend.source.gl(), blend.destination.gl());
            gl.blend_equation(blend.equation.gl());
        }
        switch(glow::STENCIL_TEST, state.stencil.is_some());
        let stencil = state.stencil.unwrap_or_default();
        gl.stencil_func(stencil.func.gl(), stencil.reference.min(255) as i32, stencil.mask);
        gl.stencil_op(stencil.fail.gl(), stencil.depth_fail.gl(), stencil.pass.gl());
        gl.stencil_mask(stencil.write_mask);
        gl.color_mask(state.color_write, state.color_write, state.color_write, state.color_write);
        gl.depth_mask(state.depth_write);
        gl.front_face(state.front.gl());
        gl.polygon_mode(glow::FRONT_AND_BACK, if state.wireframe { glow::LINE } else { glow::FILL });
    }
}

/// The call's program and arrays must be bound.
pub fn draw(gl: &Gl, mode: Mode, call: &Call) {
    let (count, instances) = (call.count as i32, call.instances as i32);
    if count == 0 || instances == 0 {
        return;
    }
    // SAFETY: see the module.
    unsafe {
        if let Mode::Patches(vertices) = mode {
            gl.patch_parameter_i32(glow::PATCH_VERTICES, vertices as i32);
        }
        let Some(reader) = call.indices.map(|indices| indices.reader) else {
            return gl.draw_arrays_instanced(mode.gl(), call.first as i32, count, instances);
        };
        if reader.restart {
            gl.enable(glow::PRIMITIVE_RESTART);
            (gl.primitive_restart_index)(reader.index_type.largest());
        }
        gl.draw_elements_instanced(
            mode.gl(),
            count,
            reader.index_type.component().gl(),
            reader.offset_bytes as i32,
            instances,
        );
        gl.disable(glow::PRIMITIVE_RESTART);
    }
}
