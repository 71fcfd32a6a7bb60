//! Transform feedback: what the vertex and geometry shaders really wrote.

use std::rc::Rc;

use glam::DVec4;
use glow::HasContext;

use super::{
    Gl, Renderer,
    counter::Counter,
    job::{Job, Part},
    probe::{self, Purpose},
    state,
};
use crate::{
    glsl::{self, Output, PASS_COMPONENTS, Primitive, Scalar, Type},
    preset::{Choice, Mode, Stage, limits},
    scene::{Call, Moment, Plan, Scene},
    trace::{
        Capture, Records,
        drag::{Sample, Trial},
    },
};

impl Renderer {
    /// With as much of the call as was recorded. `None` for a draw that is skipped.
    pub fn capture(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        draw: usize,
        moment: &Moment,
    ) -> Option<(Call, Capture)> {
        let mut job = Job::new(scene, plan, draw, moment)?;
        self.prepare_to_record(scene)?;
        let whole = job.call;
        let sources = &job.build.sources;
        let outputs = |stage| Some(glsl::outputs(sources.get(stage)?, stage));
        let mut vertex_outputs = outputs(Stage::Vertex)?;
        let mut emitted_outputs =
            sources.emitter().and_then(outputs).map(|outputs| [outputs, vec![origin()]].concat());
        glsl::interpolate_as(
            sources.get(Stage::Fragment)?,
            emitted_outputs.as_mut().unwrap_or(&mut vertex_outputs),
        );

        let most = most_vertices(&vertex_outputs);
        let count = whole.count.min(most);
        let call = Call { count, instances: whole.instances.min(most / count.max(1)), ..whole.clone() };
        job.call = &call;
        // Even a vertex shader that writes nothing has this output, so that its vertices are listed.
        let instance = Output::built_in(glsl::INSTANCE, Type::vector(Scalar::Int, 1));
        let (_, vertices) = self
            .record(&job, Stage::Vertex, &vertex_outputs, Part::Whole)
            .or_else(|| self.record(&job, Stage::Vertex, &[instance], Part::Whole))?;
        let emitted = match &emitted_outputs {
            Some(outputs) => Some(self.record(&job, sources.emitter()?, outputs, Part::Whole)?),
            None => None,
        };
        let overflowed = emitted
            .as_ref()
            .zip(emitted_outputs)
            .is_some_and(|((_, records), outputs)| records.len() + 3 > most_vertices(&outputs) as usize);
        let cut_short = overflowed || Part::Whole.vertices(&call) < Part::Whole.vertices(whole);
        Some((call, Capture { vertices, emitted, cut_short }))
    }

    /// Where one corner would be in clip space, if a buffer held a trial's bytes.
    pub fn locate(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        draw: usize,
        moment: &Moment,
        sample: &Sample,
        trial: &Trial,
    ) -> Option<DVec4> {
        let job = Job::new(scene, plan, draw, moment)?;
        self.prepare_to_record(scene)?;
        let original =
            scene.buffers().get(trial.buffer)?.bytes().get(trial.start..trial.start + trial.bytes.len())?;
        let position = Output::built_in("gl_Position", Type::vector(Scalar::Float, 4));
        let part = Part::Listed {
            vertices: &sample.vertices,
            instance: sample.instance,
            primitive: sample.primitive,
        };
        self.buffers.get(trial.buffer).overwrite(trial.start, &trial.bytes);
        let recorded = match sample.emit {
            Some(_) => self.record(&job, job.build.sources.emitter()?, &[position, origin()], part),
            None => self.record(&job, Stage::Vertex, &[position], part),
        };
        self.buffers.get(trial.buffer).overwrite(trial.start, original);
        let (_, records) = recorded?;
        let corner = (0..records.len())
            .find(|&corner| records.origin(corner).map(|[.., emit]| emit) == sample.emit)?;
        Some(records.position(corner))
    }

    pub(super) fn prepare_to_record(&mut self, scene: &Scene) -> Option<()> {
        state::isolate(&self.gl);
        self.upload(scene).ok()
    }

    /// Outputs that the driver will not record are left out.
    fn record(
        &mut self,
        job: &Job<'_>,
        last: Stage,
        outputs: &[Output],
        part: Part<'_>,
    ) -> Option<(Primitive, Records)> {
        let sources = probe::up_to(&job.build.sources, last)?;
        let is_crowded = last == Stage::Geometry && lacks_room_for_origin(sources.get(last)?);
        let mut passes = passes(outputs, is_crowded);
        let (mut kind, mut records) = (None, Records::default());
        while let Some(pass) = passes.pop() {
            let as_position = is_crowded && pass == [origin()];
            let purpose = match as_position {
                true => Purpose::RecordOrigin,
                false => Purpose::Record(pass.iter().map(|output| output.name.clone()).collect()),
            };
            let Some(probe) = self.probes.get(&self.gl, sources.clone(), purpose) else {
                passes.extend(pass.chunks(1).rev().filter(|_| pass.len() > 1));
                continue;
            };
            let (mode, primitive) = match last {
                Stage::Vertex => (Mode::Points, Primitive::Points),
                Stage::TessEvaluation => (job.draw.mode, probe.interface.tessellated?),
                _ => (job.draw.mode, probe.interface.geometry_output?),
            };
            // A framebuffer must be complete to draw to, even when nothing is rasterized.
            self.scratch.begin_one_pixel([0, 0], [1, 1]).ok()?;
            let stride = if as_position { 4 } else { pass.iter().map(Output::components).sum() };
            let run = || self.submit(job, &probe.interface, mode, part);
            let known = (last == Stage::Vertex).then(|| part.vertices(job.call));
            job.bind(&probe.linked, &probe.interface, part);
            let words = feedback(&self.gl, primitive, stride, known, most_vertices(outputs) as usize, &run)?;
            records.add(pass, if as_position { origins_in(&words) } else { words });
            kind = Some(primitive);
        }
        Some((kind?, records))
    }
}

fn origin() -> Output {
    Output::built_in(glsl::ORIGIN, Type::vector(Scalar::Int, 3))
}

/// Whether one more output might pass what a graphics card lets a geometry shader write.
fn lacks_room_for_origin(source: &str) -> bool {
    let components = glsl::components_per_vertex(source) + 4;
    glsl::max_vertices(source)
        .is_none_or(|(_, vertices)| vertices as usize * components > glsl::GEOMETRY_COMPONENTS)
}

fn origins_in(positions: &[u32]) -> Vec<u32> {
    let numbers =
        positions.as_chunks::<4>().0.iter().map(|words| words.map(|word| f32::from_bits(word) as u32));
    numbers.flat_map(|[instance, primitive, high, low]| [instance, primitive, high << 16 | low]).collect()
}

fn most_vertices(outputs: &[Output]) -> u32 {
    (limits::TRACE_BYTES / (4 * outputs.iter().map(Output::components).sum::<usize>().max(8))) as u32
}

/// The outputs in groups that fit a pass each, the last group first.
fn passes(outputs: &[Output], is_origin_alone: bool) -> Vec<&[Output]> {
    let mut components = outputs.first().map_or(0, Output::components);
    let mut passes: Vec<&[Output]> = outputs
        .chunk_by(|_, next| {
            let fits = components + next.components() <= PASS_COMPONENTS
                && !(is_origin_alone && next.name == glsl::ORIGIN);
            components = if fits { components } else { 0 } + next.components();
            fits
        })
        .collect();
    passes.reverse();
    passes
}

/// What `draw` writes, `stride` words to a vertex. Without `vertices`, a first run counts them.
pub(super) fn feedback(
    gl: &Rc<Gl>,
    primitive: Primitive,
    stride: usize,
    vertices: Option<usize>,
    most: usize,
    draw: &dyn Fn(),
) -> Option<Vec<u32>> {
    const TARGET: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
    let (corners, mode) = (primitive.corners().len(), primitive.feedback_mode());
    // SAFETY: see the module. The driver stops recording when the buffer is full, and no more is read than it wrote.
    unsafe {
        let buffer = gl.create_buffer().ok()?;
        gl.enable(glow::RASTERIZER_DISCARD);
        gl.bind_buffer_base(TARGET, 0, Some(buffer));
        // Some drivers count primitives only while they are recorded.
        let count = |what, room: usize| {
            gl.buffer_data_size(TARGET, (4 * stride * room.max(1)) as i32, glow::STREAM_READ);
            Counter::run(gl, what, || {
                gl.begin_transform_feedback(mode.gl());
                draw();
                gl.end_transform_feedback();
            })
        };
        let room =
            vertices.unwrap_or_else(|| count(glow::PRIMITIVES_GENERATED, 0).result() * corners).min(most);
        let written = count(glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, room);
        gl.disable(glow::RASTERIZER_DISCARD);
        let mut words = vec![0u32; stride * (written.result() * corners).min(room)];
        gl.get_buffer_sub_data(TARGET, 0, bytemuck::cast_slice_mut(&mut words));
        gl.delete_buffer(buffer);
        Some(words)
    }
}
