//! What a draw does in one piece, before any of its pixels: its clear, its copy, and its writing to buffers.

use glow::HasContext;

use super::{
    GlError, Renderer,
    job::{Job, Part},
    program::Linked,
    region::Region,
    state,
};
use crate::{
    glsl::{Interface, RESULT_BLOCKS},
    preset::{Choice, Stage},
    scene::{Moment, Plan, Problem, Scene},
};

impl Renderer {
    /// The frame must have been reached up to this draw.
    pub(super) fn clear_and_copy(
        &mut self,
        (scene, plan, moment): (&Scene, &Plan, &Moment),
        index: usize,
    ) -> Result<(), GlError> {
        let (draw, planned) = (&scene.preset().draws[index], &plan.draws[index]);
        let size = scene.preset().target_size(draw, moment.size);
        state::place(&self.gl, &draw.state, size, Region::whole(size));
        if let Some(clear) = &draw.clear {
            self.frames.resume(planned, draw.layer, |first, more| first.clear(clear, more))?;
        }
        if let Some((copy, source)) = draw.copy.as_ref().zip(planned.resources.copied) {
            self.frames.resume(planned, Some(draw.layer.unwrap_or(0)), |_, _| {})?;
            self.frames.pass(source).inspect(|source| source.copy_to(copy, draw.state.viewport_in(size)));
        }
        state::isolate(&self.gl);
        Ok(())
    }

    /// Runs the whole draw with nothing rasterized, since slices would each start at the buffers' beginning.
    pub(super) fn record_feedback(&mut self, job: &Job<'_>) -> Result<Option<Problem>, GlError> {
        if let Some(stopped) = self.watch_vertices(job, Part::Whole) {
            return Ok(Some(stopped));
        }
        self.frames.resume(job.planned, job.draw.layer, |_, _| {})?;
        let (_, refusal) = self.counting(job, |renderer| {
            let Some((linked, interface)) = renderer.linked(job.build).zip(job.build.interface.as_ref())
            else {
                return;
            };
            let (gl, buffers) = (&renderer.gl, (0..).zip(&job.planned.resources.recorded));
            job.bind(linked, interface, Part::Whole);
            // SAFETY: see the module. The driver stops recording when a buffer is full.
            unsafe {
                for (binding, recorded) in buffers.clone() {
                    let buffer = renderer.buffer(job, recorded.buffer).id;
                    gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, binding, Some(buffer));
                }
                gl.enable(glow::RASTERIZER_DISCARD);
                gl.begin_transform_feedback(interface.rasterized(job.draw.mode).feedback_mode().gl());
                renderer.submit(job, interface, job.draw.mode, Part::Whole);
                gl.end_transform_feedback();
                buffers.for_each(|(binding, _)| {
                    gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, binding, None)
                });
            }
        });
        state::isolate(&self.gl);
        Ok(refusal)
    }

    /// Gives the driver's refusal, or the loop that had to be stopped.
    pub(super) fn compute(&mut self, job: &Job<'_>) -> Option<Problem> {
        let is_guarded = !self.linked(job.build)?.guarded.is_empty();
        self.clear_results();
        let (_, refusal) = self.counting(job, |renderer| {
            let program = renderer.linked(job.build).zip(job.build.interface.as_ref());
            if let Some(((linked, interface), groups)) = program.zip(job.planned.resources.dispatch) {
                job.bind(linked, interface, Part::Whole);
                renderer.dispatch(job, linked, interface, groups);
            }
        });
        let stopped = is_guarded.then(|| self.read_results()[0][0]).filter(|&number| number > 0);
        stopped.map(|number| self.stopped(job, Stage::Compute, number as usize)).or(refusal)
    }

    /// The program must be bound.
    pub(super) fn dispatch(
        &self,
        job: &Job<'_>,
        linked: &Linked,
        interface: &Interface,
        [x, y, z]: [u32; 3],
    ) {
        self.bind_resources(job, interface);
        // SAFETY: see the module.
        unsafe {
            for index in RESULT_BLOCKS
                .into_iter()
                .filter_map(|name| self.gl.get_shader_storage_block_index(linked.id, name))
            {
                self.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, Some(self.results.id));
            }
            self.gl.dispatch_compute(x, y, z);
            self.gl.memory_barrier(glow::ALL_BARRIER_BITS);
        }
    }

    pub(super) fn clear_results(&mut self) {
        self.results.fill(bytemuck::bytes_of(&[[-1i32; 4]; 2]));
    }

    /// A number that nothing wrote is -1.
    pub(super) fn read_results(&self) -> [[i32; 4]; 2] {
        bytemuck::pod_read_unaligned(&self.results.read())
    }
}
