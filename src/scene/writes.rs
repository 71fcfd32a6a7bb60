//! The buffers that the GPU writes, and which state of them each draw reads.

use serde::{Deserialize, Serialize};

use super::{DrawPlan, Plan, Problem, ProblemKind, Scene};
use crate::{
    counts::{counted, grouped},
    glsl::{self, Output, Primitive, Sources},
    preset::{Buffer, Choice, Data, Field, FieldPath, Image, Stage, TransformFeedback, limits},
};

/// One draw's writing to one buffer. It goes into a copy, so what any draw read is still there when the frame is done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Write {
    pub buffer: usize,
    pub draw: usize,
}

/// Where a buffer's bytes are to be found, at some point of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    /// In the scene.
    Data,
    /// In the result of one of the plan's writes.
    Written(usize),
    /// In that buffer as the frame before left it, or in frame 0 in its data.
    Before(usize),
}

/// What transform feedback puts into one buffer for each vertex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    pub buffer: usize,
    /// With nothing between them.
    pub outputs: Vec<Output>,
}

impl Recorded {
    pub fn stride(&self) -> usize {
        4 * self.outputs.iter().map(Output::components).sum::<usize>()
    }

    /// Each output, after its offset in bytes.
    pub fn places(&self) -> impl Iterator<Item = (usize, &Output)> {
        self.outputs
            .iter()
            .scan(0, |end, output| Some((std::mem::replace(end, *end + 4 * output.components()), output)))
    }
}

impl DrawPlan {
    pub fn written_buffers(&self) -> impl Iterator<Item = usize> {
        let stored = self.resources.blocks.iter().filter(|feed| feed.is_written).map(|feed| feed.buffer);
        stored.chain(self.resources.recorded.iter().map(|recorded| recorded.buffer))
    }

    /// Those of its attributes and its blocks.
    pub fn read_buffers(&self) -> impl Iterator<Item = usize> {
        let arrays = self.call.iter().flat_map(|call| &call.feeds).map(|feed| feed.buffer);
        arrays.chain(self.resources.blocks.iter().map(|feed| feed.buffer))
    }
}

impl Plan {
    /// A buffer as a draw finds it. Past the last draw, as the frame leaves it.
    pub fn contents(&self, buffer: usize, draw: usize) -> Contents {
        let source = self
            .previous_buffers
            .iter()
            .find(|(copy, _)| *copy == buffer)
            .map_or(buffer, |(_, source)| *source);
        match self.writes.iter().rposition(|write| write.buffer == buffer && write.draw < draw) {
            Some(write) => Contents::Written(write),
            None if self.writes.iter().any(|write| write.buffer == source) => Contents::Before(source),
            None => Contents::Data,
        }
    }

    /// Whether the GPU ever gives a buffer other bytes than its data.
    pub fn is_written(&self, buffer: usize) -> bool {
        self.contents(buffer, usize::MAX) != Contents::Data
    }

    /// Whether a draw reads any such buffer.
    pub fn reads_written(&self, draw: usize) -> bool {
        self.draws.get(draw).is_some_and(|draw| draw.read_buffers().any(|buffer| self.is_written(buffer)))
    }

    pub(super) fn plan_writes(&mut self, scene: &Scene) {
        let (preset, mut bytes) = (scene.preset(), 0);
        let source = |(index, buffer): (usize, &Buffer)| match &buffer.data {
            Data::Previous(name) if scene.buffer_error(index).is_none() => {
                Some((index, preset.buffer_index(name)?))
            }
            _ => None,
        };
        self.previous_buffers = preset.buffers.iter().enumerate().filter_map(source).collect();
        for draw in 0..self.draws.len() {
            let mut buffers: Vec<usize> = self.draws[draw].written_buffers().collect();
            buffers.sort_unstable();
            buffers.dedup();
            let more: usize = buffers.iter().map(|&buffer| scene.buffers()[buffer].bytes().len()).sum();
            let why = match (self.writes.len() + buffers.len(), bytes + more) {
                (count, _) if count > limits::PASSES => {
                    format!("{count} times, and the limit is {}", limits::PASSES)
                }
                (_, total) if total > limits::WRITTEN_BYTES => {
                    format!(
                        "of {} bytes in all, and the limit is {}",
                        grouped(total),
                        grouped(limits::WRITTEN_BYTES)
                    )
                }
                _ => {
                    self.writes.extend(buffers.into_iter().map(|buffer| Write { buffer, draw }));
                    bytes += more;
                    continue;
                }
            };
            let why = format!("With this draw, a frame would write to buffers {why}");
            self.skip(draw, Problem::skipped(ProblemKind::OverLimit, FieldPath::draw(draw), why));
        }
        self.refuse_other_readers(scene);
        // Only transform feedback without a stage that emits is sure to write the same places in every frame.
        let builds_on_past = |(index, draw): (usize, &DrawPlan)| {
            let emits = draw.program.working.as_ref().is_some_and(|build| build.sources.emitter().is_some());
            (emits && !draw.resources.recorded.is_empty())
                || draw
                    .read_buffers()
                    .any(|buffer| matches!(self.contents(buffer, index), Contents::Before(_)))
        };
        self.builds_on_past |= self.draws.iter().enumerate().any(builds_on_past);
    }

    /// Indices must be checked against the arrays' ends before a draw, and texels are uploaded from the scene.
    fn refuse_other_readers(&mut self, scene: &Scene) {
        for index in 0..self.draws.len() {
            let indices = self.draws[index].call.as_ref().and_then(|call| call.indices);
            if let Some(indices) = indices.filter(|indices| self.is_written(indices.buffer)) {
                let name = &scene.preset().buffers[indices.buffer].name;
                let why = format!("The GPU writes `{name}`, and here such a buffer cannot hold indices");
                self.skip(index, Problem::illegal(FieldPath::draw(index).field(Field::INDICES), why));
            }
        }
        for (index, texture) in scene.preset().textures.iter().enumerate() {
            if let Image::Buffer(name, _) = &texture.image
                && scene.preset().buffer_index(name).is_some_and(|buffer| self.is_written(buffer))
            {
                let message =
                    format!("`{}` gets the data of `{name}`, not what the GPU writes there.", texture.name);
                self.problems.push(Problem::new(
                    ProblemKind::NoEffect,
                    FieldPath::texture(index).field(Field::IMAGE),
                    message,
                ));
            }
        }
    }
}

/// The outputs that a draw lists, or the field that is wrong and why.
pub(super) fn outputs(
    feedback: &TransformFeedback,
    sources: &Sources,
) -> Result<Vec<Output>, (Field, String)> {
    let TransformFeedback { outputs: names, buffers } = feedback;
    let stage = sources.emitter().unwrap_or(Stage::Vertex);
    let refusal = |why: String| (Field::OUTPUTS, why);
    let source =
        sources.get(stage).ok_or_else(|| refusal("Transform feedback needs a vertex shader".to_owned()))?;
    let known = glsl::outputs(source, stage);
    let find = |(nth, name): (usize, &String)| match known.iter().find(|output| output.name == *name) {
        Some(_) if names[..nth].contains(name) => Err(refusal(format!("`{name}` is listed twice"))),
        Some(output) => Ok(output.clone()),
        None => Err(refusal(format!("The {} shader has no output named `{name}`", stage.field()))),
    };
    let outputs: Vec<Output> = names.iter().enumerate().map(find).collect::<Result<_, _>>()?;
    let components = outputs.iter().map(Output::components);
    let (count, most) = match buffers.len() {
        _ if outputs.is_empty() => return Err(refusal("Transform feedback lists no outputs".to_owned())),
        1 => (components.sum(), limits::INTERLEAVED_COMPONENTS),
        count if count != outputs.len() || count > limits::SEPARATE_BUFFERS => {
            let why = format!(
                "Transform feedback takes one buffer, or one for each of at most {} outputs. This lists {} for {}",
                limits::SEPARATE_BUFFERS,
                counted(count, "buffer"),
                counted(outputs.len(), "output")
            );
            return Err((Field::BUFFERS, why));
        }
        _ => (components.max().unwrap_or(0), limits::SEPARATE_COMPONENTS),
    };
    match count > most {
        true => {
            Err(refusal(format!("One buffer would get {count} numbers a vertex, and the limit is {most}")))
        }
        false => Ok(outputs),
    }
}

/// What a draw's transform feedback records. The error skips the draw.
pub(super) fn recorded(scene: &Scene, index: usize, plan: &DrawPlan) -> Result<Vec<Recorded>, Problem> {
    let (preset, at) = (scene.preset(), FieldPath::draw(index).field(Field::TRANSFORM_FEEDBACK));
    let (Some(feedback), Some(build)) = (&preset.draws[index].transform_feedback, &plan.program.working)
    else {
        return Ok(Vec::new());
    };
    let outputs = match outputs(feedback, &build.sources) {
        // The last good program may have been linked for another list.
        Ok(_)
            if build.sources.recorded != feedback.outputs
                || build.sources.is_separate != (feedback.buffers.len() > 1) =>
        {
            return Ok(Vec::new());
        }
        outputs => outputs.map_err(|(field, why)| Problem::illegal(at.field(field), why))?,
    };
    let mode = preset.draws[index].mode;
    if build.sources.emitter().is_none()
        && matches!(Primitive::of(mode), Primitive::LinesAdjacency | Primitive::TrianglesAdjacency)
    {
        let why = format!("Transform feedback takes {} only through a geometry shader", mode.label());
        return Err(Problem::illegal(FieldPath::draw(index).field(Field::MODE), why));
    }
    let shares = outputs.chunks(outputs.len() / feedback.buffers.len());
    let record = |(nth, (name, outputs)): (usize, (&String, &[Output]))| {
        let refusal = |why: String| Problem::illegal(at.field(Field::BUFFERS).item(nth), why);
        let buffer =
            preset.buffer_index(name).ok_or_else(|| refusal(format!("There is no buffer named `{name}`")))?;
        match scene.buffers()[buffer].bytes().len() {
            _ if feedback.buffers[..nth].contains(name) => Err(refusal(format!("`{name}` is listed twice"))),
            _ if plan.read_buffers().any(|read| read == buffer) => Err(refusal(format!(
                "The draw reads `{name}` while it writes there, which OpenGL leaves undefined"
            ))),
            0 => Err(refusal(format!("`{name}` has no bytes to write into"))),
            _ => Ok(Recorded { buffer, outputs: outputs.to_vec() }),
        }
    };
    feedback.buffers.iter().zip(shares).enumerate().map(record).collect()
}
