//! Which fragment won a pixel, found by drawing the scene again with origins in place of colours.

use super::{
    Renderer,
    counter::Counter,
    job::{Job, Part},
    probe::Purpose,
    state,
    target::from_bottom,
};
use crate::{
    glsl::PICK_LOCATION,
    preset::State,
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
        state::draw_from(&self.gl, PICK_LOCATION);
        let mut nameless = None;
        for job in Job::in_view(scene, plan, moment) {
            let mut copy = |purpose| self.probes.get(&self.gl, job.build.sources.clone(), purpose);
            let picking = copy(Purpose::Pick);
            let is_nameless = picking.is_none();
            // Without origins it still hides what is behind it, and tells whether it reached the pixel.
            let Some(probe) = picking.or_else(|| copy(Purpose::Draw)) else {
                nameless = Some(job.index);
                break;
            };
            state::apply(&self.gl, &State { blend: None, ..job.draw.state });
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
}

fn each_primitive(job: &Job<'_>, draw: impl Fn(Part<'_>)) {
    let assembly = Assembly::new(job.draw.mode, job.call.vertex_ids(job.scene, 0));
    for instance in 0..job.call.instances {
        for nth in 0..assembly.primitives() {
            draw(Part::Listed { vertices: &assembly.listed(nth..nth + 1), instance, primitive: nth as u32 });
        }
    }
}
