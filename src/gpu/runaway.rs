//! Finding out whether a loop had to be stopped, and which.
//!
//! A guarded fragment shader marks its pixel, which costs next to nothing. A watching copy then names
//! the loop. Where no mark could be seen (before the rasterizer, or under blending) the copy always runs.

use std::{collections::HashMap, rc::Rc};

use glow::HasContext;

use super::{
    Gl, Renderer,
    job::{Job, Part},
    probe::Probe,
    program::Linked,
    region::Region,
    state,
};
use crate::{
    counts::grouped,
    glsl::{
        self, Build, PICK_LOCATION, Prepared, Sources,
        guard::{self, LoopLimit},
    },
    preset::{Mode, Stage, State},
    scene::{Problem, ProblemKind},
};

/// llvmpipe silently ends loops once a shader has made 65,535 turns in all.
const SOFTWARE_TURNS: u32 = 65_000;

/// A graphics card makes this many well before the system would reset it.
const HARDWARE_TURNS: u32 = 1_000_000;

/// Loops are numbered from 1.
const UNKNOWN_LOOP: usize = 0;

pub fn limit(gl: &Gl) -> LoopLimit {
    let is_llvmpipe = gl.is_llvmpipe();
    // SAFETY: see the module.
    let version = unsafe { gl.get_parameter_string(glow::VERSION) };
    LoopLimit {
        turns: if is_llvmpipe { SOFTWARE_TURNS } else { HARDWARE_TURNS },
        // Only where it has been seen to: a driver that stopped doing so would hang.
        by_driver: is_llvmpipe && version.contains("Mesa 22."),
    }
}

/// The watching copies of programs, built when first needed.
pub type Watchers = HashMap<(Sources, Stage), Option<Rc<Probe>>>;

impl Renderer {
    /// Looks for a stopped loop in the stages before the rasterizer.
    pub(super) fn watch_vertices(&mut self, job: &Job<'_>, part: Part<'_>) -> Option<Problem> {
        Stage::DRAWING.iter().filter(|&&stage| stage != Stage::Fragment).find_map(|&stage| {
            self.linked(job.build).filter(|linked| linked.guarded.contains(&stage))?;
            let number = self.watch(job, part, stage, Region::whole([1, 1]))?;
            Some(self.stopped(job, stage, number))
        })
    }

    /// Looks for a stopped loop in a region that was just drawn.
    pub(super) fn watch_fragments(
        &mut self,
        job: &Job<'_>,
        part: Part<'_>,
        region: Region,
    ) -> Option<Problem> {
        let linked = self.linked(job.build).filter(|linked| linked.guarded.contains(&Stage::Fragment))?;
        let shows_marks =
            linked.marks && job.draw.state.blend.is_none() && job.draw.state.written_channels() == [true; 4];
        let number = if let Some(drawn) = self.frames.readable(job.planned.pass).filter(|_| shows_marks) {
            let (marked, _) = drawn.find(region, |pixel| pixel == guard::MARK)?;
            // llvmpipe cuts a loop short for a block of pixels at once, so a neighbour may be the cause.
            // The copy computes in full precision, where a counter that got stuck may go on.
            let text = job.build.sources.get(Stage::Fragment)?;
            let only_loop = || if guard::line_of_loop(text, 2).is_none() { 1 } else { UNKNOWN_LOOP };
            self.watch(job, part, Stage::Fragment, marked.around(job.size))
                .or_else(|| text.contains("mediump").then(only_loop))?
        } else {
            self.watch(job, part, Stage::Fragment, region)?
        };
        Some(self.stopped(job, Stage::Fragment, number))
    }

    /// The number of a loop that was stopped.
    fn watch(&mut self, job: &Job<'_>, part: Part<'_>, stage: Stage, region: Region) -> Option<usize> {
        let (gl, key) = (&self.gl, (job.build.sources.clone(), stage));
        let copy = self
            .watchers
            .entry(key)
            .or_insert_with_key(|(sources, _)| watcher(gl, sources, stage))
            .clone()?;
        let (size, state) = match stage {
            Stage::Fragment => (job.size, job.unhindered()),
            _ => ([1, 1], State::default()),
        };
        state::apply(gl, &state);
        state::confine(gl, region);
        self.verdicts.begin_for_output(PICK_LOCATION, size).ok()?;
        state::place(gl, &state, size, region);
        job.bind(&copy.linked, &copy.interface, part);
        state::size_points_by_shader(gl, stage == Stage::Fragment);
        self.submit(
            job,
            &copy.interface,
            if stage == Stage::Vertex { Mode::Points } else { job.draw.mode },
            part,
        );
        state::size_points_by_shader(gl, true);
        let (_, [low, high, ..]) = self.verdicts.find(region, |pixel| pixel != [0; 4])?;
        Some(u16::from_le_bytes([low, high]).into())
    }

    pub(super) fn stopped(&self, job: &Job<'_>, stage: Stage, number: usize) -> Problem {
        let sources = &job.build.sources;
        let line = sources.get(stage).and_then(|text| guard::line_of_loop(text, number));
        let (at, line) = sources.place(job.index, stage, line);
        let place = match (at.included(), line) {
            (Some(file), Some(line)) => format!("The loop on line {line} of `{file}`"),
            (None, Some(line)) => format!("The loop on line {line}"),
            (_, None) => "A loop".to_owned(),
        };
        let each = match stage {
            Stage::Vertex | Stage::TessControl | Stage::TessEvaluation => "vertex",
            Stage::Geometry => "primitive",
            Stage::Fragment => "pixel",
            Stage::Compute => "invocation",
        };
        let message = format!(
            "{place} was still running after {} turns, the limit for all the loops of one {each} together. \
             Check that its condition can become false.",
            grouped(limit(&self.gl).turns)
        );
        Problem { line, ..Problem::new(ProblemKind::EndlessLoop, at, message) }
    }
}

fn watcher(gl: &Rc<Gl>, sources: &Sources, watched: Stage) -> Option<Rc<Probe>> {
    let mut stages = glsl::instrument(sources, &gl.support, glsl::Origin::Unused)?;
    let last = if watched == Stage::TessControl { Stage::TessEvaluation } else { watched };
    stages.retain(|prepared| prepared.stage as u8 <= last as u8 || prepared.stage == Stage::Fragment);
    let kept =
        sources.stages.iter().filter(|(stage, _)| stages.iter().any(|prepared| prepared.stage == *stage));
    let sources: &Sources = &kept.cloned().collect();
    let text = |prepared: &Prepared| match prepared.stage {
        stage if stage == watched => guard::watching(&prepared.text, stage, limit(gl)),
        stage if stage == last => guard::PASS_VERDICT.to_owned(),
        Stage::Fragment => guard::SHOW_VERDICT.to_owned(),
        // The stages before it have been watched already.
        _ => prepared.text.clone(),
    };
    let texts: Vec<String> = stages.iter().map(text).collect();
    let mut build = Build { sources: sources.clone(), ..Build::default() };
    let linked = Linked::link_texts(gl, &stages, &texts, &mut build)?;
    Some(Rc::new(Probe { interface: linked.reflect(sources), linked }))
}
