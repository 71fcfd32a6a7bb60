//! A scene and its compiled programs, worked out into what will be drawn and what is wrong.

use std::{collections::HashSet, ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    BlockFeed, Call, Pass, Problem, ProblemKind, Recorded, SamplerFeed, Scene, Write, blocks, call, state,
    uniforms, writes,
};
use crate::{
    counts::{counted, grouped},
    glsl::{self, ActiveUniform, Build, Input, Interface, Scalar},
    preset::{Attribute, Choice, Draw, Field, FieldPath, Real, Stage, limits},
    vertex::{FaultKind, Pointer},
};

/// A draw's shaders, as the driver took them.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The shaders as they are now.
    pub latest: Arc<Build>,
    /// The last ones that linked, which go on drawing while `latest` is broken.
    pub working: Option<Arc<Build>>,
}

impl Program {
    pub fn interface(&self) -> Option<&Interface> {
        self.working.as_ref()?.interface.as_ref()
    }

    /// The active uniforms of the program that draws.
    pub fn uniforms(&self) -> &[ActiveUniform] {
        self.interface().map_or(&[], |interface| &interface.uniforms)
    }

    pub fn is_broken(&self) -> bool {
        self.latest.interface.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct DrawPlan {
    pub program: Program,
    /// `None` if the draw is skipped.
    pub call: Option<Call>,
    /// The shader input that each attribute is for, used by the shader or not.
    pub inputs: Vec<Option<String>>,
    /// The inputs, and columns of them, that the shader uses and no attribute is for.
    pub unfed: Vec<(Input, u32)>,
    /// The inputs that the shader declares but does not use yet, and that no attribute is for.
    pub unfed_unused: Vec<Input>,
    /// The count when the draw states none.
    pub natural_count: Option<usize>,
    /// Which of the plan's passes it draws into.
    pub pass: usize,
    /// What its samplers and images read. Any other reads black.
    pub samplers: Vec<SamplerFeed>,
    pub resources: Resources,
}

/// What a draw reads and writes besides its arrays, its samplers and its first target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    /// The passes of its further targets.
    pub more_passes: Vec<usize>,
    /// Whether its clear and its copy are done, which they are even while its shaders are broken.
    pub prepares: bool,
    /// The pass that is copied from.
    pub copied: Option<usize>,
    /// The work groups of a compute shader that runs. Its draw has no call.
    pub dispatch: Option<[u32; 3]>,
    pub blocks: Vec<BlockFeed>,
    pub recorded: Vec<Recorded>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub draws: Vec<DrawPlan>,
    /// The picture's, then each target's, then those that continue one.
    pub passes: Vec<Pass>,
    pub writes: Vec<Write>,
    /// Each `Previous` buffer, and its source.
    pub previous_buffers: Vec<(usize, usize)>,
    pub(crate) builds_on_past: bool,
    /// Errors first. The driver's own messages are in each draw's program.
    pub problems: Vec<Problem>,
    pub(crate) has_data_over_limit: bool,
}

/// An attribute at work on a buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Reader {
    pub attribute: usize,
    pub pointer: Pointer,
    /// The elements that the draw asks it for, which may run past the buffer's end.
    pub elements: Range<usize>,
}

impl Reader {
    /// The elements that read any of these bytes.
    pub fn elements_over(&self, bytes: Range<usize>) -> Range<usize> {
        let over = self.pointer.elements_over(bytes);
        over.start.max(self.elements.start)..over.end.min(self.elements.end)
    }

    pub fn element_over(&self, bytes: Range<usize>) -> Option<usize> {
        self.elements_over(bytes).next()
    }
}

/// Why a scene gives no true picture. The last two show only when it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error("its shaders could not be compiled")]
    CompileAbandoned,
    #[error("a shader does not compile or link")]
    ShaderError,
    #[error("it passes a limit")]
    OverLimit,
    #[error("a loop in a shader does not end")]
    EndlessLoop,
    #[error("the driver did not finish it")]
    Unfinished,
}

impl Plan {
    /// Whether the plan was made before its shaders were compiled, and so knows nothing of them.
    pub fn is_uncompiled(&self) -> bool {
        let is_blank = |build: &Build| build.sources.stages.is_empty() && build.messages.is_empty();
        self.draws.first().is_some_and(|draw| draw.program.is_broken() && is_blank(&draw.program.latest))
    }

    /// These change whenever a draw gets another working program.
    pub fn program_addresses(&self) -> Vec<usize> {
        self.draws
            .iter()
            .flat_map(|draw| &draw.program.working)
            .map(|build| Arc::as_ptr(build).addr())
            .collect()
    }

    /// Why there can be no true picture, if there cannot.
    pub fn obstacle(&self) -> Option<Obstacle> {
        match self.draws.iter().find(|draw| draw.program.is_broken()) {
            Some(draw) if draw.program.latest.abandoned.is_some() => Some(Obstacle::CompileAbandoned),
            Some(_) => Some(Obstacle::ShaderError),
            None => self.is_over_limit().then_some(Obstacle::OverLimit),
        }
    }

    pub fn is_over_limit(&self) -> bool {
        self.has_data_over_limit || self.problems.iter().any(|problem| problem.kind == ProblemKind::OverLimit)
    }

    pub fn new(scene: &Scene, programs: Vec<Program>) -> Self {
        let mut plan = Self { has_data_over_limit: scene.has_data_over_limit(), ..Self::default() };
        check_buffers(scene, &mut plan.problems);
        check_textures(scene, &mut plan.problems);
        if programs.len() > limits::DRAWS {
            let (draws, most) = (counted(programs.len(), "draw"), grouped(limits::DRAWS));
            let message = format!("There are {draws}, and the limit is {most}. The rest are skipped.");
            plan.problems.push(Problem::new(ProblemKind::OverLimit, FieldPath::draw(limits::DRAWS), message));
        }
        let mut vertices = 0u64;
        for (index, program) in programs.into_iter().enumerate() {
            if index >= limits::DRAWS {
                let inputs = vec![None; scene.preset().draws[index].attributes.len()];
                plan.draws.push(DrawPlan { inputs, ..DrawPlan::default() });
                continue;
            }
            let mut draw = DrawPlan::new(scene, index, program, &mut plan.problems);
            let asked = draw.invocations();
            if vertices + asked > limits::VERTICES {
                let (field, noun) = match &draw.call {
                    Some(call) if call.instances > call.count => (Field::INSTANCES, "vertex"),
                    Some(_) => (Field::COUNT, "vertex"),
                    None => (Field::GROUPS, "invocation"),
                };
                draw.skip();
                let (total, most) = (counted(vertices + asked, noun), counted(limits::VERTICES, noun));
                let message = format!(
                    "This draw brings the picture to {total}, and the limit is {most}. It is skipped."
                );
                plan.problems.push(Problem::new(
                    ProblemKind::OverLimit,
                    FieldPath::draw(index).field(field),
                    message,
                ));
            } else {
                vertices += asked;
            }
            plan.draws.push(draw);
        }
        plan.plan_passes(scene);
        plan.plan_writes(scene);
        plan.problems.sort_by_key(|problem| problem.severity);
        plan
    }

    /// Whether the picture depends on the frame before.
    pub fn has_feedback(&self) -> bool {
        self.builds_on_past
    }

    pub(super) fn skip(&mut self, draw: usize, why: Problem) {
        self.draws[draw].skip();
        self.problems.push(why);
    }

    /// The driver's messages, as problems of the stage, or the file it includes, that each is about.
    pub fn shader_problems(&self) -> impl Iterator<Item = Problem> {
        self.draws.iter().enumerate().flat_map(|(index, draw)| {
            draw.program.latest.messages.iter().map(move |message| {
                let (at, line) = message.place(index, &draw.program.latest.sources);
                Problem {
                    severity: message.severity,
                    line,
                    ..Problem::new(ProblemKind::Shader, at, &message.text)
                }
            })
        })
    }

    /// The enabled attributes of a draw that read a buffer, whether the draw runs or not.
    pub fn readers(&self, scene: &Scene, draw: usize, buffer: usize) -> Vec<Reader> {
        let Some((plan, draw)) = self.draws.get(draw).zip(scene.preset().draws.get(draw)) else {
            return Vec::new();
        };
        let whole = |number: i64| usize::try_from(number.min(i32::MAX.into())).unwrap_or(0);
        let reader = |(row, attribute): (usize, &Attribute)| {
            let reads_it =
                attribute.enabled && scene.preset().buffer_index(&attribute.buffer) == Some(buffer);
            // An illegal size is shown as far as it is plausible, so that it can be seen and dragged back.
            let least = if attribute.component.is_packed() { 4 } else { 1 };
            let legal =
                Attribute { size: attribute.size.clamp(least, 4), integer: false, ..attribute.clone() };
            let pointer = Pointer {
                size: attribute.size.clamp(1, 32) as usize,
                ..Pointer::new(&legal).ok().filter(|_| reads_it)?
            };
            let elements = match (&plan.call, &draw.indices) {
                _ if pointer.divisor > 0 => 0..whole(draw.instances).div_ceil(pointer.divisor as usize),
                (Some(call), Some(_)) => call.vertices.clone(),
                (None, Some(_)) => 0..pointer.capacity(scene.buffers()[buffer].bytes().len()),
                (_, None) => {
                    let count = draw.count.map(whole).or(plan.natural_count).unwrap_or(0);
                    whole(draw.first)..whole(draw.first) + count
                }
            };
            Some(Reader { attribute: row, pointer, elements })
        };
        draw.attributes.iter().enumerate().filter_map(reader).collect()
    }
}

impl DrawPlan {
    /// Whether its shaders run.
    pub fn runs(&self) -> bool {
        self.call.is_some() || self.resources.dispatch.is_some()
    }

    /// Leaves out its shaders, but not its clear or its copy.
    pub fn skip(&mut self) {
        (self.call, self.resources.dispatch) = (None, None);
        (self.resources.blocks, self.resources.recorded) = Default::default();
    }

    /// How often its vertex or compute shader runs.
    pub fn invocations(&self) -> u64 {
        let sides =
            self.resources.dispatch.zip(self.program.interface().and_then(|interface| interface.group_size));
        match (&self.call, sides) {
            (Some(call), _) => u64::from(call.count.max(1)) * u64::from(call.instances),
            (_, Some((groups, size))) => groups.into_iter().chain(size).map(u64::from).product(),
            _ => 0,
        }
    }

    /// The inputs that lack an attribute, those that the shader uses first.
    pub fn inputs_to_feed(&self) -> impl Iterator<Item = &Input> {
        self.unfed.chunk_by(|(a, _), (b, _)| a == b).map(|columns| &columns[0].0).chain(&self.unfed_unused)
    }

    pub fn unfed_columns(&self, input: &Input) -> impl Iterator<Item = u32> {
        (0..input.columns).filter(|&column| {
            self.unfed_unused.contains(input)
                || self.unfed.iter().any(|unfed| (&unfed.0, unfed.1) == (input, column))
        })
    }

    fn new(scene: &Scene, index: usize, program: Program, problems: &mut Vec<Problem>) -> Self {
        let (draws, at) = (&scene.preset().draws, FieldPath::draw(index));
        let draw = &draws[index];
        if let Some(name) =
            draw.name.as_ref().filter(|_| draws[..index].iter().any(|other| other.name == draw.name))
        {
            let message = format!("An earlier draw is named `{name}` too.");
            problems.push(Problem::new(ProblemKind::NoEffect, at.field(Field::NAME), message));
        }
        if let Some(why) = &program.latest.abandoned {
            problems.push(Problem::new(ProblemKind::DriverStopped, at.clone(), why));
        }
        let none = Interface::default();
        let interface = program.interface().unwrap_or(&none);
        let call = draw.source(Stage::Vertex).and_then(|_| Call::plan(scene, index, interface, problems));
        let call = call.filter(|_| program.working.is_some());

        let vertex = program.working.as_ref().unwrap_or(&program.latest).sources.get(Stage::Vertex);
        let declared = glsl::input_locations(vertex.map_or("", |text| text));
        let locations: Vec<Option<u32>> = draw.attributes.iter().map(|a| a.location_in(interface)).collect();
        let input_name = |(attribute, location): (&Attribute, &Option<u32>)| {
            let used =
                location.and_then(|location| interface.input_at(location)).map(|(input, _)| &input.name);
            let is_named = |(input, location): &&(glsl::Declaration, u32)| match attribute.location {
                Some(given) => given == *location,
                None => attribute.name.as_ref() == Some(&input.name),
            };
            used.or_else(|| declared.iter().find(is_named).map(|(input, _)| &input.name)).cloned()
        };
        let inputs: Vec<_> = draw.attributes.iter().zip(&locations).map(input_name).collect();
        let unused = |(input, location): &(glsl::Declaration, u32)| {
            let mut known = inputs.iter().flatten().chain(interface.inputs.iter().map(|used| &used.name));
            let is_known = known.any(|name| *name == input.name);
            let glsl_type = input.glsl_type().filter(|_| !is_known && input.array.is_none())?;
            let (name, columns) = (input.name.clone(), input.locations());
            Some(Input { name, glsl_type, location: *location, columns })
        };
        let unfed_unused = declared.iter().filter(|_| program.working.is_some()).filter_map(unused).collect();
        let columns_of = |input: &Input| std::iter::repeat(input.clone()).zip(0..input.columns);
        let columns = interface.inputs.iter().flat_map(columns_of);
        let unfed =
            columns.filter(|(input, column)| !locations.contains(&Some(input.location + column))).collect();

        let (program, natural_count) = (program.clone(), call::natural_count(scene, draw));
        let mut plan = Self { program, call, inputs, unfed, unfed_unused, natural_count, ..Self::default() };
        if let Err(problem) = plan.plan_resources(scene, index, interface) {
            plan.skip();
            problems.push(problem);
        }
        if !plan.program.is_broken() {
            plan.check_inputs(draw, &at, interface, problems);
            uniforms::check(scene.preset(), draw, &at, interface, problems);
        }
        plan
    }

    fn plan_resources(&mut self, scene: &Scene, index: usize, interface: &Interface) -> Result<(), Problem> {
        let (draw, at) = (&scene.preset().draws[index], FieldPath::draw(index));
        state::check(scene.preset(), draw, &at)?;
        self.resources.prepares = draw.clear.is_some() || draw.copy.is_some();
        // The last good program may be of the other kind.
        if draw.compute.is_some() && interface.group_size.is_some() {
            self.resources.dispatch = Some(state::check_groups(draw, &at)?);
        }
        self.call.take_if(|_| interface.group_size.is_some());
        if self.runs() {
            self.resources.blocks = blocks::feeds(scene, draw, &at, interface)?;
            self.resources.recorded = writes::recorded(scene, index, self)?;
        }
        Ok(())
    }

    fn check_inputs(&self, draw: &Draw, at: &FieldPath, interface: &Interface, problems: &mut Vec<Problem>) {
        for (row, attribute) in
            draw.attributes.iter().enumerate().filter(|(row, _)| self.inputs[*row].is_none())
        {
            let field = if attribute.location.is_some() { Field::LOCATION } else { Field::NAME };
            let message = format!(
                "`{}` is not an input of the vertex shader, so this row feeds nothing.",
                attribute.label()
            );
            problems.push(Problem::new(ProblemKind::Input, at.attribute(row).field(field), message));
        }
        for (input, column) in &self.unfed {
            let name = input.column_name(*column);
            let message = format!("No attribute feeds `{name}`, so every vertex reads (0, 0, 0, 1).");
            problems.push(Problem::new(ProblemKind::Input, at.field(Field::ATTRIBUTES), message));
        }
        for feed in self.call.iter().flat_map(|call| &call.feeds) {
            let Some((Input { name, glsl_type, .. }, _)) = interface.input_at(feed.location) else {
                continue;
            };
            let cause = match (glsl_type.is_integer(), feed.pointer.integer) {
                _ if glsl_type.scalar == Scalar::Double => {
                    "which no attribute here can feed; declare it as a float type"
                }
                (true, false) => "but `integer` is off, so it gets the bits of a float",
                (false, true) => "but `integer` is on, so it gets the bits of an integer",
                _ => continue,
            };
            let at = at.attribute(feed.attribute).field(Field::INTEGER);
            let message = format!("`{name}` is declared `{glsl_type}`, {cause}.");
            problems.push(Problem::new(ProblemKind::Input, at, message));
        }
    }
}

fn check_textures(scene: &Scene, problems: &mut Vec<Problem>) {
    let preset = scene.preset();
    for (index, (texture, texels)) in preset.textures.iter().zip(scene.textures()).enumerate() {
        if let Err(why) = texels {
            let message = format!("`{}` has no texels: {why}.", texture.name);
            problems.push(Problem::new(
                ProblemKind::NoImage,
                FieldPath::texture(index).field(Field::IMAGE),
                message,
            ));
        }
    }
    let textures =
        preset.textures.iter().enumerate().map(|(index, texture)| (FieldPath::texture(index), &texture.name));
    let targets =
        preset.targets.iter().enumerate().map(|(index, target)| (FieldPath::target(index), &target.name));
    let mut names = HashSet::new();
    for (at, name) in textures.chain(targets).filter(|(_, name)| !names.insert(*name)) {
        let message =
            format!("An earlier texture or target is named `{name}` too, so nothing can sample this one.");
        problems.push(Problem::new(ProblemKind::NoEffect, at.field(Field::NAME), message));
    }
}

fn check_buffers(scene: &Scene, problems: &mut Vec<Problem>) {
    for (index, (buffer, numbers)) in scene.preset().buffers.iter().zip(scene.buffers()).enumerate() {
        let (at, name) = (FieldPath::buffer(index), &buffer.name);
        if scene.preset().buffer_index(name) != Some(index) {
            let message = format!("An earlier buffer is named `{name}` too, so nothing can read this one.");
            problems.push(Problem::new(ProblemKind::NoEffect, at.field(Field::NAME), message));
        }
        if let Some(why) = scene.buffer_error(index) {
            let message = format!("`{name}` is empty: {why}.");
            problems.push(Problem::new(ProblemKind::NoData, at.field(Field::DATA), message));
        }
        if buffer.types.is_empty() {
            let message = format!("`{name}` has no types to store its numbers as.");
            problems.push(Problem::new(ProblemKind::Unreadable, at.field(Field::TYPES), message));
        }
        for kind in [FaultKind::NotANumber, FaultKind::Wrapped, FaultKind::Truncated] {
            let mut faults = numbers.faults().iter().filter(|fault| fault.kind == kind);
            let Some(number) = faults.next().map(|fault| fault.number) else { continue };
            let word: String = numbers.word(number).chars().take(40).collect();
            let (component, stored) = (numbers.component(number).label(), Real(numbers.value(number)));
            let cause = match kind {
                FaultKind::NotANumber => "is not a number, and is stored as".to_owned(),
                FaultKind::Wrapped => format!("does not fit in {component}, and wraps round to"),
                FaultKind::Truncated => format!("is stored as {component}, and so cut down to"),
            };
            let kind =
                if kind == FaultKind::NotANumber { ProblemKind::Unreadable } else { ProblemKind::Rounded };
            let others = if faults.next().is_some() { " There are more like it." } else { "" };
            let message = format!("`{word}` in `{name}` {cause} {stored}.{others}");
            let line = numbers.text_line(number);
            problems.push(Problem { line, ..Problem::new(kind, at.field(Field::DATA), message) });
        }
    }
}
