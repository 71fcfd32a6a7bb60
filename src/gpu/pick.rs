//! Which fragment won a pixel, found by drawing the scene again with origins in place of colours.

use super::{
    Renderer,
    counter::Counter,
    job::{Job, Part},
    probe::Purpose,
    region::{Region, from_bottom},
    state,
    target::Target,
};
use crate::{
    glsl::PICK_LOCATION,
    preset::{Blit, Clear, Real, Rgba, State},
    scene::{Moment, Plan, Scene},
    trace::Hit,
    vertex::Assembly,
};

impl Renderer {
    /// `pixel` counts from the top left, and `None` is the background. The error is a draw that may have won, but
    /// whose copy the driver will not link.
    pub fn pick(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        pixel: [u32; 2],
    ) -> Result<Option<Hit>, usize> {
        let size = moment.size_in_view(scene.preset());
        let Some(pixel) = from_bottom(pixel, size) else { return Ok(None) };
        state::isolate(&self.gl);
        if self.upload(scene).and_then(|()| self.scratch.begin_one_pixel(pixel, size)).is_err() {
            return Ok(None);
        }
        let (region, mut nameless) = (Region { x: pixel[0], y: pixel[1], width: 1, height: 1 }, None);
        let nothing = Rgba([Real(-1.0); 4]);
        self.scratch.clear(&Clear::all(nothing, scene.preset().canvas(moment.target, size).clear_depth), &[]);
        for index in draws_in_view(scene, plan, moment) {
            if self.prepare_again(&self.scratch, (scene, plan, moment), index, (region, nothing)) {
                nameless = None;
            }
            let Some(job) = Job::new(scene, plan, index, moment) else { continue };
            // Only one layer could be drawn into here, and it would get the primitives of all.
            if job.draw.layer.is_none() && job.mentions("gl_Layer") {
                nameless = Some(index);
                break;
            }
            let mut copy = |purpose| self.probes.get(&self.gl, job.build.sources.clone(), purpose);
            let picking = copy(Purpose::Pick);
            let is_nameless = picking.is_none();
            // Without origins it still hides what is behind it, and tells whether it reached the pixel.
            let Some(probe) = picking.or_else(|| copy(Purpose::Draw)) else {
                nameless = Some(job.index);
                break;
            };
            state::draw_from(&self.gl, PICK_LOCATION);
            state::apply(&self.gl, &job.for_origins());
            state::place(&self.gl, &job.draw.state, size, region);
            let draw = |part: Part<'_>| {
                job.bind(&probe.linked, &probe.interface, part);
                self.submit(&job, &probe.interface, job.draw.mode, part);
            };
            let singly = self.gl.lacks_primitive_id() && job.build.sources.emitter().is_none();
            let written = Counter::run(&self.gl, glow::SAMPLES_PASSED, || {
                if singly { each_primitive(&job, draw) } else { draw(Part::Whole) }
            });
            if (is_nameless || nameless.is_some()) && written.result() > 0 {
                nameless = is_nameless.then_some(job.index);
            }
        }
        state::draw_from(&self.gl, 0);
        state::isolate(&self.gl);
        let [instance, primitive, emit, draw] = self.scratch.read_integers(pixel);
        let hit =
            |draw| Hit { draw, instance: instance as u32, primitive: primitive as usize, emit: emit as u32 };
        nameless.map_or(Ok(draw.try_into().ok().map(hit)), Err)
    }

    /// Repeats a draw's clear and its copy of depth and stencil in a region of another target, which must be bound.
    /// Where they give the region a colour, it gets `background`, and that is said.
    pub(super) fn prepare_again(
        &self,
        target: &Target,
        (scene, plan, moment): (&Scene, &Plan, &Moment),
        index: usize,
        (region, background): (Region, Rgba),
    ) -> bool {
        let (draw, resources) = (&scene.preset().draws[index], &plan.draws[index].resources);
        if !resources.prepares {
            return false;
        }
        let size = scene.preset().target_size(draw, moment.size);
        let (region, mut is_colored) =
            (draw.state.scissor.map_or(region, |scissor| region.within(scissor)), false);
        state::apply(&self.gl, &State::default());
        state::draw_from(&self.gl, 0);
        let mut clear = |region: Region, clear: Clear| {
            state::confine(&self.gl, region);
            target.clear(&Clear { color: clear.color.and(Some(background)), ..clear }, &[]);
            is_colored |= clear.color.is_some() && region.pixels() > 0.0;
        };
        clear(region, draw.clear.unwrap_or_default());
        if let Some((copy, source)) =
            draw.copy.as_ref().zip(resources.copied.and_then(|pass| self.frames.pass(pass)))
        {
            let viewport = draw.state.viewport_in(size);
            clear(
                region.within(viewport),
                Clear { color: copy.color.then_some(background), ..Clear::default() },
            );
            source.copy_to(&Blit { color: false, ..copy.clone() }, viewport);
        }
        is_colored
    }
}

/// The draws that go into the target and the layer that the moment looks at.
pub(super) fn draws_in_view(scene: &Scene, plan: &Plan, moment: &Moment) -> impl Iterator<Item = usize> {
    plan.draws_into(scene.preset(), moment.target, moment.look.layer)
}

fn each_primitive(job: &Job<'_>, draw: impl Fn(Part<'_>)) {
    let assembly = Assembly::new(job.draw.mode, job.call.vertex_ids(job.scene, 0));
    for instance in 0..job.call.instances {
        for nth in 0..assembly.primitives() {
            draw(Part::Listed { vertices: &assembly.listed(nth..nth + 1), instance, primitive: nth as u32 });
        }
    }
}
