//! Handing a draw, or part of one, to the driver.

use std::rc::Rc;

use glow::HasContext;

use super::{Renderer, Stop};
use crate::{
    glsl::Interface,
    gpu::{
        GlError,
        buffers::Buffer,
        counter::Counter,
        job::{Job, Part},
        probe::{Probe, Purpose},
        region::Region,
        state,
    },
    preset::{FieldPath, IndexType, Mode},
    scene::{Call, IndexFeed, Moment, Problem, ProblemKind, Sampled, Scene},
    vertex::IndexReader,
};

impl Renderer {
    /// One call a draw, and no waiting for the driver.
    pub(in crate::gpu) fn draw_at_once<'a>(
        &mut self,
        scene: &Scene,
        jobs: impl Iterator<Item = Job<'a>>,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        self.target.begin(moment.size, &scene.preset().canvas(None, moment.size).clearing())?;
        self.fragments.clear();
        let mut refused = Vec::new();
        for job in jobs {
            state::apply(&self.gl, &job.draw.state);
            state::place(&self.gl, &job.draw.state, job.size, Region::whole(job.size));
            let (fragments, refusal) =
                self.counting(&job, |renderer| match stop.filter(|stop| stop.draw == job.index) {
                    Some(stop) => renderer.run_until(&job, stop),
                    None => renderer.run(&job, Part::Whole, None),
                });
            self.fragments.insert(job.index, fragments);
            refused.extend(refusal);
        }
        state::isolate(&self.gl);
        Ok(refused)
    }

    /// The fragments that `draw` writes, and the driver's refusal, if any.
    pub(in crate::gpu) fn counting(
        &mut self,
        job: &Job<'_>,
        draw: impl FnOnce(&mut Self),
    ) -> (Counter, Option<Problem>) {
        let gl = Rc::clone(&self.gl);
        // SAFETY: see the module.
        let error = || Some(unsafe { gl.get_error() }).filter(|&code| code != glow::NO_ERROR);
        error();
        let fragments = Counter::run(&gl, glow::SAMPLES_PASSED, || draw(self));
        let message = error().map(|code| format!("The driver refused this draw, with error 0x{code:04X}."));
        (
            fragments,
            message.map(|text| Problem::new(ProblemKind::IllegalCall, FieldPath::draw(job.index), text)),
        )
    }

    /// Runs part of a draw through its own program, or through a copy.
    pub(in crate::gpu) fn run(&self, job: &Job<'_>, part: Part<'_>, copy: Option<&Probe>) {
        let original = self.linked(job.build).zip(job.build.interface.as_ref());
        if let Some((linked, interface)) = copy.map(|copy| (&copy.linked, &copy.interface)).or(original) {
            job.bind(linked, interface, part);
            self.submit(job, interface, job.draw.mode, part);
        }
    }

    fn run_until(&mut self, job: &Job<'_>, stop: &Stop) {
        self.run(job, Part::Instances { first: 0, count: stop.instance.min(job.call.instances) }, None);
        let part = Part::Listed { vertices: &stop.vertices, instance: stop.instance, primitive: 0 };
        let copy = self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Draw);
        self.run(job, part, copy.as_deref());
    }

    /// Binds the textures and the buffers that a program's samplers, images and blocks take.
    pub(in crate::gpu) fn bind_resources(&self, job: &Job<'_>, interface: &Interface) {
        for (uniform, kind) in
            interface.uniforms.iter().filter_map(|uniform| Some((uniform, uniform.sampler?)))
        {
            let feed = job.planned.samplers.iter().find(|feed| feed.name == uniform.name);
            let spare = feed.is_none().then(|| job.plan.spare_feed(job.scene, job.draw, uniform)).flatten();
            let feed = feed.or(spare.as_ref());
            let texture = feed.and_then(|feed| match feed.read {
                Sampled::Texture(index) => self.textures.get(index),
                read => self.frames.texture(read),
            });
            self.units.bind(&self.gl, uniform.initial[0] as u32, kind, feed.zip(texture));
        }
        for block in &interface.blocks {
            let kind = if block.is_storage { glow::SHADER_STORAGE_BUFFER } else { glow::UNIFORM_BUFFER };
            let feed = job.planned.resources.blocks.iter().find(|feed| feed.block == block.name);
            // SAFETY: see the module. The plan has made sure that the range holds the block.
            unsafe {
                match feed.map(|feed| (self.buffer(job, feed.buffer), feed.offset)) {
                    Some((buffer, offset)) => {
                        let length = if block.is_storage { buffer.length - offset } else { block.bytes };
                        self.gl.bind_buffer_range(
                            kind,
                            block.index,
                            Some(buffer.id),
                            offset as i32,
                            length as i32,
                        );
                    }
                    None if block.is_storage => self.gl.bind_buffer_base(kind, block.index, None),
                    None => {}
                }
            }
        }
    }

    /// One of the scene's buffers, as a draw reads it or, if it does, writes it.
    pub(in crate::gpu) fn buffer(&self, job: &Job<'_>, buffer: usize) -> &Buffer {
        self.frames.buffer(job.plan, &self.buffers, buffer, job.index + 1)
    }

    /// Runs part of a draw through the program that is bound, which takes `interface`.
    pub(in crate::gpu) fn submit(&self, job: &Job<'_>, interface: &Interface, mode: Mode, part: Part<'_>) {
        let is_original =
            job.build.interface.as_ref().is_some_and(|original| std::ptr::eq(original, interface));
        let mut call =
            if is_original { job.call.clone() } else { job.call.for_copy(job.scene, job.draw, interface) };
        self.bind_resources(job, interface);
        let find = |buffer| self.buffer(job, buffer).id;
        let instance = part.first_instance();
        if instance >= call.instances {
            return;
        }
        for pointer in
            call.feeds.iter_mut().map(|feed| &mut feed.pointer).filter(|pointer| pointer.divisor > 0)
        {
            pointer.offset_bytes = pointer.bytes_of(pointer.element(0, instance)).start;
        }
        if let Part::Instances { count, .. } = part {
            call.instances = count.min(call.instances - instance);
        }
        let Part::Listed { vertices, .. } = part else {
            self.buffers.bind(&call, interface, find);
            return state::draw(&self.gl, mode, &call);
        };
        // The list may have been made before an edit, and must not lead past a buffer's end.
        if vertices.iter().any(|&vertex| !call.vertices.contains(&(vertex as usize))) {
            return;
        }
        self.buffers.bind(&call, interface, find);
        self.buffers.bind_list(vertices);
        let reader =
            IndexReader { index_type: IndexType::U32, offset_bytes: 0, restart: false, base_vertex: 0 };
        let listed = Call {
            indices: Some(IndexFeed { buffer: 0, reader }),
            count: vertices.len() as u32,
            instances: 1,
            ..call
        };
        state::draw(&self.gl, mode.list(), &listed);
    }
}
