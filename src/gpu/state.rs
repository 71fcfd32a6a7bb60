//! A draw's fixed-function state, and the draw call itself.

use glow::HasContext;

use super::{Gl, region::Region};
use crate::{
    preset::{Choice, Mode, State, limits},
    scene::Call,
};

/// Sets all state as it is for a draw that asks for nothing.
pub fn isolate(gl: &Gl) {
    // SAFETY: see the module.
    unsafe {
        gl.disable(glow::SCISSOR_TEST);
        gl.disable(glow::DITHER);
        gl.enable(glow::FRAMEBUFFER_SRGB);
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

/// Sets a draw's viewport in a target of that size, and confines the draw to what its scissor leaves of a region.
pub fn place(gl: &Gl, state: &State, size: [u32; 2], region: Region) {
    let [x, y, width, height] = state.viewport_in(size).map(|number| number as i32);
    // SAFETY: see the module.
    unsafe { gl.viewport(x, y, width, height) };
    confine(gl, state.scissor.map_or(region, |scissor| region.within(scissor)));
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
            let [source, destination, source_alpha, destination_alpha] = blend.factors().map(Choice::gl);
            let ([equation, equation_alpha], [red, green, blue, alpha]) =
                (blend.equations().map(Choice::gl), blend.color.map(|channel| channel.0 as f32));
            gl.blend_func_separate(source, destination, source_alpha, destination_alpha);
            gl.blend_equation_separate(equation, equation_alpha);
            gl.blend_color(red, green, blue, alpha);
        }
        switch(glow::STENCIL_TEST, state.stencils().is_some());
        for (face, stencil) in [glow::FRONT, glow::BACK].into_iter().zip(state.stencils().unwrap_or_default())
        {
            gl.stencil_func_separate(
                face,
                stencil.func.gl(),
                stencil.reference.min(255) as i32,
                stencil.mask,
            );
            gl.stencil_op_separate(face, stencil.fail.gl(), stencil.depth_fail.gl(), stencil.pass.gl());
            gl.stencil_mask_separate(face, stencil.write_mask);
        }
        for capability in [glow::POLYGON_OFFSET_FILL, glow::POLYGON_OFFSET_LINE] {
            switch(capability, state.polygon_offset.is_some());
        }
        if let Some([factor, units]) = state.polygon_offset {
            gl.polygon_offset(factor.0 as f32, units.0 as f32);
        }
        (0..limits::CLIP_DISTANCES)
            .for_each(|nth| switch(glow::CLIP_DISTANCE0 + nth, nth < state.clip_distances));
        switch(glow::RASTERIZER_DISCARD, state.rasterizer_discard);
        gl.depth_range_f64(state.depth_range[0].0, state.depth_range[1].0);
        let [red, green, blue, alpha] = state.written_channels();
        gl.color_mask(red, green, blue, alpha);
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
        gl.draw_elements_instanced_base_vertex(
            mode.gl(),
            count,
            reader.index_type.component().gl(),
            reader.offset_bytes as i32,
            instances,
            reader.base_vertex,
        );
        gl.disable(glow::PRIMITIVE_RESTART);
    }
}
