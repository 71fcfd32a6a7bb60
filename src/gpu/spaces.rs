//! The scene from outside: the user's own shaders, with each vertex put where it is in some space.

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::{
    Renderer,
    buffers::Buffer,
    capture::feedback,
    job::{Job, Part},
    probe::{self, Purpose},
    state,
    target::Target,
};
use crate::{
    glsl::{
        FIRST_INSTANCE, Primitive,
        spaces::{self, Goal, TOLD_SLOTS},
    },
    preset::{
        Attribute, Blend, BlendFactor, Clear, Compare, Format, Mode, Real, Rgba, Stage, State, TextureShape,
        reals,
    },
    scene::{Call, Feed, Moment, Picture, Plan, Scene},
    vertex::Pointer,
};

const GUIDE_SHADERS: [(Stage, &str); 2] = [
    (
        Stage::Vertex,
        "#version 330 core
        layout(location = 0) in vec4 position; layout(location = 1) in vec4 tint; out vec4 shade;
        void main() { gl_Position = position; shade = tint; }",
    ),
    (Stage::Fragment, "#version 330 core\nin vec4 shade; out vec4 color; void main() { color = shade; }"),
];

/// Which runs of a vertex shader are to tell their slots.
#[derive(Clone, Serialize, Deserialize)]
pub struct Survey {
    pub draw: usize,
    /// Each of these vertices, in each of these instances.
    pub vertices: Vec<u32>,
    pub instances: Vec<u32>,
    pub vectors: Vec<String>,
    /// How many slots are wanted, from the first.
    pub slots: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shot {
    pub size: [u32; 2],
    pub background: [f64; 3],
    pub is_multisampled: bool,
    /// See [`spaces::CUTOFF`].
    pub cutoff: f64,
    /// The angle that a pixel spans.
    pub pixel_angle: f64,
    pub solids: Vec<Solid>,
    /// Triangles that solids hide, and that hide nothing. A corner is a position in clip space, and then a colour.
    pub guides: Vec<[f32; 8]>,
}

/// A draw, and the numbers of [`spaces::SLOTS`], [`spaces::MATRICES`] and [`spaces::OFFSET`] for it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Solid {
    pub draw: usize,
    pub slots: [usize; 3],
    pub matrices: [[f64; 16]; 3],
    pub offset: [f64; 4],
    /// `None` leaves the colours to its fragment shader.
    pub color: Option<[f64; 3]>,
    pub opacity: f64,
    /// Whether it gives way to another at the same depth.
    pub is_behind: bool,
}

impl Renderer {
    /// The slots of each run, instance by instance.
    pub fn survey(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        survey: &Survey,
    ) -> Option<Vec<Vec<[f32; 4]>>> {
        let (job, vertices) = (Job::new(scene, plan, survey.draw, moment)?, &survey.vertices[..]);
        let purpose = Purpose::Spaces(Goal::Telling(survey.vectors.clone()));
        let copy = self.probes.get(&self.gl, probe::up_to(&job.build.sources, Stage::Vertex)?, purpose)?;
        self.prepare_to_record(scene)?;
        self.scratch.begin_one_pixel([0, 0], [1, 1]).ok()?;
        let mut runs = vec![Vec::new(); survey.instances.len() * vertices.len()];
        for (&instance, runs) in survey.instances.iter().zip(runs.chunks_mut(vertices.len().max(1))) {
            for first in (0..survey.slots).step_by(TOLD_SLOTS) {
                copy.linked.bind(&copy.interface, |uniform| match &*uniform.name {
                    spaces::FIRST_TOLD => vec![first as f64],
                    FIRST_INSTANCE => vec![instance.into()],
                    _ => job.value(uniform),
                });
                let part = Part::Listed { vertices, instance, primitive: 0 };
                let run = || self.submit(&job, &copy.interface, Mode::Points, part);
                let (stride, count) = (4 * TOLD_SLOTS, vertices.len());
                let words = feedback(&self.gl, Primitive::Points, stride, Some(count), count, &run)?;
                let told: &[[[f32; 4]; TOLD_SLOTS]] = bytemuck::cast_slice(&words);
                runs.iter_mut().zip(told).for_each(|(run, told)| run.extend(told));
            }
        }
        Some(runs)
    }

    /// With the draws that had to be left out, since the driver will not link their copies.
    pub fn shoot(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        shot: &Shot,
    ) -> Option<(Picture, Vec<usize>)> {
        self.prepare_to_record(scene)?;
        let kept = self
            .probes
            .outside
            .take()
            .filter(|(_, is_multisampled)| *is_multisampled == shot.is_multisampled);
        let mut target = match kept {
            Some((target, _)) => target,
            None if shot.is_multisampled => Target::new(&self.gl, Format::Rgba8).ok()?.with_samples(4),
            None => Target::new(&self.gl, Format::Rgba8).ok()?,
        };
        let [red, green, blue] = shot.background;
        target.begin(shot.size, &Clear::all(Rgba(reals([red, green, blue, 1.0])), Real(1.0))).ok()?;
        // SAFETY: see the module.
        unsafe { self.gl.viewport(0, 0, shot.size[0] as i32, shot.size[1] as i32) };
        let mut left_out = Vec::new();
        for solid in &shot.solids {
            let drawn =
                Job::new(scene, plan, solid.draw, moment).and_then(|job| self.draw_solid(&job, shot, solid));
            left_out.extend(drawn.is_none().then_some(solid.draw));
        }
        self.draw_guides(&shot.guides);
        state::isolate(&self.gl);
        let picture = if shot.is_multisampled {
            let mut resolved = Target::shaped(&self.gl, Format::Rgba8, TextureShape::Flat, false).ok()?;
            resolved.scale_from(&target, 0, shot.size).ok()?;
            resolved.read()
        } else {
            target.read()
        };
        self.probes.outside = Some((target, shot.is_multisampled));
        Some((picture, left_out))
    }

    fn draw_solid(&mut self, job: &Job<'_>, shot: &Shot, solid: &Solid) -> Option<()> {
        let purpose = Purpose::Spaces(Goal::Drawing { is_plain: solid.color.is_some() });
        let copy = self.probes.get(&self.gl, job.build.sources.clone(), purpose)?;
        let fading = Blend {
            source: BlendFactor::ConstantColor,
            destination: BlendFactor::OneMinusConstantColor,
            color: [Real(solid.opacity); 4],
            ..Blend::default()
        };
        let push = if solid.is_behind { 3.0 } else { 1.0 };
        let state = State {
            depth: Some(Compare::LessEqual),
            blend: (solid.opacity < 1.0).then_some(fading),
            polygon_offset: Some(reals([push, 4.0 * push])),
            wireframe: job.draw.state.wireframe,
            ..State::default()
        };
        state::apply(&self.gl, &state);
        copy.linked.bind(&copy.interface, |uniform| match &*uniform.name {
            spaces::SLOTS => solid.slots.map(|slot| slot as f64).into(),
            spaces::OFFSET => solid.offset.into(),
            spaces::CUTOFF => vec![shot.cutoff],
            spaces::PAINT => [&solid.color.unwrap_or_default()[..], &[shot.pixel_angle]].concat(),
            name => match (0..3).find(|nth| name.strip_prefix(spaces::MATRICES) == Some(&format!("[{nth}]")))
            {
                Some(nth) => solid.matrices[nth].into(),
                None => job.value(uniform),
            },
        });
        self.submit(job, &copy.interface, job.draw.mode, Part::Whole);
        Some(())
    }

    fn draw_guides(&mut self, corners: &[[f32; 8]]) -> Option<()> {
        let sources = GUIDE_SHADERS.into_iter().map(|(stage, text)| (stage, text.into())).collect();
        let (program, mut buffer) =
            (self.probes.get(&self.gl, sources, Purpose::Draw)?, Buffer::new(&self.gl).ok()?);
        buffer.fill(bytemuck::cast_slice(corners));
        let feed = |location: u32| {
            let attribute =
                Attribute { size: 4, stride: 32, offset: 16 * i64::from(location), ..Attribute::default() };
            Some(Feed { attribute: 0, location, buffer: 0, pointer: Pointer::new(&attribute).ok()? })
        };
        let call = Call {
            feeds: vec![feed(0)?, feed(1)?],
            count: corners.len() as u32,
            instances: 1,
            ..Call::default()
        };
        let blend = Blend {
            source: BlendFactor::One,
            destination: BlendFactor::OneMinusSrcAlpha,
            ..Blend::default()
        };
        let state = State {
            depth: Some(Compare::LessEqual),
            depth_write: false,
            blend: Some(blend),
            ..State::default()
        };
        state::apply(&self.gl, &state);
        program.linked.bind(&program.interface, |uniform| uniform.initial.clone());
        self.buffers.bind(&call, &program.interface, |_| buffer.id);
        state::draw(&self.gl, Mode::Triangles, &call);
        Some(())
    }
}
