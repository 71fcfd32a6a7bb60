//! Which fragment won a pixel, found by drawing the scene again with origins in place of colours.

use glow::HasContext;

use super::{
    Renderer,
    job::{Job, Part},
    probe::Purpose,
    state,
};
use crate::{
    glsl::PICK_LOCATION,
    preset::State,
    scene::{Moment, Plan, Scene},
    trace::Hit,
};

impl Renderer {
    /// `pixel` counts from the top left. `None` is the background.
    pub fn pick(&mut self, scene: &Scene, plan: &Plan, moment: &Moment, [x, y]: [u32; 2]) -> Option<Hit> {
        let from_bottom = moment.size[1].checked_sub(y.saturating_add(1)).filter(|_| x < moment.size[0])?;
        state::isolate(&self.gl);
        self.buffers.upload(scene.buffers()).ok()?;
        self.scratch.begin_one_pixel([x, from_bottom], moment.size).ok()?;
        self.draw_from(PICK_LOCATION);
        for job in (0..plan.draws.len()).filter_map(|draw| Job::new(scene, plan, draw, moment)) {
            let Some(probe) = self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Pick) else {
                continue;
            };
            state::apply(&self.gl, &State { blend: None, ..job.draw.state });
            job.bind(&probe.linked, &probe.interface, Part::Whole);
            self.submit(&job, &probe.interface, job.draw.mode, Part::Whole);
        }
        self.draw_from(0);
        state::isolate(&self.gl);
        let [instance, primitive, emit, draw] = self.scratch.read_integers([x, from_bottom]);
        Some(Hit {
            draw: draw.try_into().ok()?,
            instance: instance as u32,
            primitive: primitive as usize,
            emit: emit as u32,
        })
    }

    /// Sends just this output of the fragment shader to the bound target.
    fn draw_from(&self, location: usize) {
        let mut buffers = vec![glow::NONE; location];
        buffers.push(glow::COLOR_ATTACHMENT0);
        // SAFETY: see the module.
        unsafe { self.gl.draw_buffers(&buffers) }
    }
}
