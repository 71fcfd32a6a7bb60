//! Live values: runs an instrumented copy of a shader for one vertex, primitive or pixel.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use glam::UVec3;
use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::{
    Gl, Renderer,
    capture::feedback,
    frames::SetAside,
    job::{Job, Part},
    pick::draws_in_view,
    probe::{Probe, Purpose},
    program::Linked,
    region::{Region, from_bottom},
    state,
    target::Target,
};
use crate::{
    glsl::{
        Build, GROUP_UNIFORMS, PICK_LOCATION, Primitive, Severity, Sources,
        values::{self, ANSWER, Answer, Goal, Instrumentation, Outline, PART, QUESTION, ValuesError, WATCH},
    },
    preset::{Clear, Format, Mode, Rgba, Stage},
    scene::{Look, Moment, Picture, Plan, Scene},
    trace::values::{Question, Run, Subject, Turn},
};

/// Enough for every stage of a draw, with and without a watch.
const KEPT: usize = 8;

struct Recording {
    probe: Probe,
    outline: Outline,
    question: Option<glow::UniformLocation>,
    part: Option<glow::UniformLocation>,
}

type Built = Result<Rc<Recording>, ValuesError>;

/// The copies that were built last, the newest at the end.
#[derive(Default)]
pub(super) struct Recordings {
    built: Vec<(Sources, Instrumentation, Built)>,
    colors: Option<Target>,
}

impl Recordings {
    fn find(&self, sources: &Sources, instrumentation: &Instrumentation) -> Option<&Built> {
        self.built.iter().find(|(a, b, _)| a == sources && b == instrumentation).map(|(.., built)| built)
    }

    fn get(&mut self, gl: &Rc<Gl>, sources: &Sources, instrumentation: &Instrumentation) -> Built {
        if let Some(built) = self.find(sources, instrumentation) {
            return built.clone();
        }
        let built =
            build(gl, sources, instrumentation, true).or_else(|_| build(gl, sources, instrumentation, false));
        self.built.drain(..self.built.len().saturating_sub(KEPT - 1));
        self.built.push((sources.clone(), instrumentation.clone(), built.clone()));
        built
    }
}

/// What to find out about a shader.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inquiry {
    pub instrumentation: Instrumentation,
    pub subject: Subject,
    pub turn: Option<Turn>,
    /// How long to go on asking, not counting the compile.
    pub patience: Duration,
}

/// The most vertices that tessellation makes of one patch.
const MOST_TESSELLATED: usize = 65 * 65;

impl Renderer {
    /// What one run of a shader did, or why that cannot be told.
    pub fn values(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        &Inquiry { ref instrumentation, ref subject, turn, patience }: &Inquiry,
    ) -> Result<Run, ValuesError> {
        let job = Job::new(scene, plan, subject.draw, moment).or(Job::of_dispatch(
            scene,
            plan,
            subject.draw,
            moment,
        ));
        let job = job.ok_or(ValuesError::NotRun)?;
        let sources = &job.build.sources;
        let copy = self.probes.recordings.get(&self.gl, sources, instrumentation)?;
        state::isolate(&self.gl);
        self.upload(scene).map_err(ValuesError::driver)?;
        state::apply(&self.gl, &job.unhindered());
        let aside = job.planned.resources.dispatch.map(|_| self.frames.set_aside(&self.gl, plan, job.index));
        let mut aside = aside.map(|aside| aside.ok_or(ValuesError::NotRun)).transpose()?;
        let mut ask = |question| match &aside {
            Some(aside) => self.ask_invocation(&job, &copy, aside, subject.invocation, question),
            None => self.ask(&job, &copy, instrumentation.stage, subject, question),
        };
        // A driver may finish compiling at the first draw.
        let run = ask(Question::last(WATCH)).map(|_| {
            let started = Instant::now();
            Run::gather(&copy.outline, turn, &mut |question| {
                (started.elapsed() <= patience).then(|| ask(question))?
            })
        });
        aside.iter_mut().for_each(|aside| self.frames.swap(aside));
        state::isolate(&self.gl);
        run.ok_or(ValuesError::NotRun)
    }

    /// Runs only the invocation's work group, on what the whole dispatch found.
    fn ask_invocation(
        &mut self,
        job: &Job<'_>,
        copy: &Recording,
        aside: &SetAside,
        invocation: [u32; 3],
        question: Question,
    ) -> Option<Answer> {
        let Probe { linked, interface } = &copy.probe;
        let [invocation, size, groups] =
            [invocation, interface.group_size?, job.planned.resources.dispatch?].map(UVec3::from);
        let (group, within) = (invocation / size, invocation % size);
        group.cmplt(groups).all().then_some(())?;
        self.frames.rewind(aside, job.plan, &self.buffers).ok()?;
        self.clear_results();
        linked.bind(interface, |uniform| {
            match GROUP_UNIFORMS.iter().position(|name| *name == uniform.name) {
                Some(nth) => [group, group * size, groups][nth].as_dvec3().to_array().into(),
                None => job.value(uniform),
            }
        });
        copy.put(&self.gl, question, within.x + size.x * (within.y + size.y * within.z));
        self.dispatch(job, linked, interface, [1; 3]);
        Answer::read(self.read_results()[1])
    }

    fn ask(
        &mut self,
        job: &Job<'_>,
        copy: &Recording,
        stage: Stage,
        subject: &Subject,
        question: Question,
    ) -> Option<Answer> {
        let Subject { vertices, instance, primitive, pixel, .. } = subject;
        let part = Part::Listed { vertices, instance: *instance, primitive: *primitive };
        let (interface, size) = (&copy.probe.interface, job.size);
        job.bind(&copy.probe.linked, interface, part);
        copy.put(&self.gl, question, subject.emit);
        if stage == Stage::Fragment {
            // At its watched place, since interpolation rounds differently anywhere else.
            let pixel = from_bottom(*pixel, size)?;
            self.scratch.begin_one_pixel(pixel, size).ok()?;
            state::place(
                &self.gl,
                &job.draw.state,
                size,
                Region { x: pixel[0], y: pixel[1], width: 1, height: 1 },
            );
            state::draw_from(&self.gl, PICK_LOCATION);
            self.submit(job, interface, job.draw.mode, part);
            state::draw_from(&self.gl, 0);
            return Answer::read(self.scratch.read_integers(pixel));
        }
        self.scratch.begin_one_pixel([0, 0], [1, 1]).ok()?;
        let mode = if stage == Stage::Vertex { Mode::Points } else { job.draw.mode };
        let room = if stage == Stage::TessEvaluation { MOST_TESSELLATED } else { 1 };
        let words = feedback(&self.gl, Primitive::Points, 4, Some(room), room, &|| {
            self.submit(job, interface, mode, part)
        })?;
        words.as_chunks::<4>().0.iter().find_map(|answer| Answer::read(answer.map(|word| word as i32)))
    }

    /// The picture with one draw's watched expression in place of its colour, and all else black.
    pub fn watch_as_color(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        draw: usize,
        watch: &str,
    ) -> Result<Picture, ValuesError> {
        let watched = Job::new(scene, plan, draw, moment).ok_or(ValuesError::NotRun)?;
        let instrumentation = Instrumentation {
            stage: Stage::Fragment,
            goal: Goal::Color,
            file: None,
            watch: watch.to_owned(),
        };
        let copy = self.probes.recordings.get(&self.gl, &watched.build.sources, &instrumentation)?;
        state::isolate(&self.gl);
        let (black, whole) = (Rgba::default(), Region::whole(watched.size));
        let kept = self.probes.recordings.colors.take();
        let mut target =
            kept.map_or_else(|| Target::new(&self.gl, Format::Rgba8), Ok).map_err(ValuesError::driver)?;
        self.upload(scene)
            .and_then(|()| {
                target.begin(
                    watched.size,
                    &Clear::all(black, scene.preset().canvas(watched.target, moment.size).clear_depth),
                )
            })
            .map_err(ValuesError::driver)?;
        let look = Look { layer: watched.draw.layer.unwrap_or(0), ..moment.look };
        for index in draws_in_view(scene, plan, &Moment { target: watched.target, look, ..*moment }) {
            self.prepare_again(&target, (scene, plan, moment), index, (whole, black));
            let Some(job) = Job::new(scene, plan, index, moment) else { continue };
            state::apply(&self.gl, &job.for_origins());
            state::place(&self.gl, &job.draw.state, job.size, whole);
            if job.index == draw {
                job.bind(&copy.probe.linked, &copy.probe.interface, Part::Whole);
                copy.put(&self.gl, Question::last(WATCH), 0);
                state::draw_from(&self.gl, PICK_LOCATION);
                self.submit(&job, &copy.probe.interface, job.draw.mode, Part::Whole);
                state::draw_from(&self.gl, 0);
            } else if let Some(probe) = self.probes.get(&self.gl, job.build.sources.clone(), Purpose::Draw) {
                // SAFETY: see the module.
                unsafe {
                    self.gl.enable(glow::BLEND);
                    self.gl.blend_equation(glow::FUNC_ADD);
                    self.gl.blend_func(glow::ZERO, glow::ZERO);
                }
                job.bind(&probe.linked, &probe.interface, Part::Whole);
                self.submit(&job, &probe.interface, job.draw.mode, Part::Whole);
            }
        }
        state::isolate(&self.gl);
        Ok(self.probes.recordings.colors.insert(target).read())
    }
}

impl Recording {
    /// The copy must be bound.
    fn put(&self, gl: &Gl, Question { site, from, until, nth, column, half }: Question, emit: u32) {
        // SAFETY: see the module.
        unsafe {
            gl.uniform_4_i32(self.question.as_ref(), site as i32, from, until, nth);
            gl.uniform_3_i32(self.part.as_ref(), column as i32, half as i32, emit as i32);
        }
    }
}

fn build(gl: &Rc<Gl>, sources: &Sources, instrumentation: &Instrumentation, with_globals: bool) -> Built {
    let (stages, outline) = values::copy(sources, &gl.support, instrumentation, with_globals)?;
    let mut sources = sources.clone();
    sources.stages.truncate(stages.len());
    let name_answer = |program| {
        if !matches!(instrumentation.stage, Stage::Fragment | Stage::Compute) {
            // SAFETY: see the module.
            unsafe { gl.transform_feedback_varyings(program, &[ANSWER], glow::INTERLEAVED_ATTRIBS) };
        }
    };
    let mut build = Build { sources, ..Build::default() };
    let linked = Linked::link(gl, &stages, &mut build, name_answer)
        .ok_or_else(|| complaint(&build, instrumentation))?;
    // SAFETY: see the module.
    let [question, part] = [QUESTION, PART].map(|name| unsafe { gl.get_uniform_location(linked.id, name) });
    let probe = Probe { interface: linked.reflect(&build.sources), linked };
    Ok(Rc::new(Recording { probe, outline, question, part }))
}

/// The driver's first error, where that is about the user's own words.
fn complaint(build: &Build, instrumentation: &Instrumentation) -> ValuesError {
    let error = build.messages.iter().find(|message| message.severity == Severity::Error);
    match error.filter(|_| !instrumentation.watch.is_empty()) {
        Some(error) if !error.text.contains("vertexlab") => ValuesError::driver(&error.text),
        Some(_) => ValuesError::NotNumeric,
        None => ValuesError::CopyFailed,
    }
}
