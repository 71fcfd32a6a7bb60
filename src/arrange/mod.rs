//! Other layouts for a draw's data. Each rewrites buffers and attributes together.

mod comments;
mod pack;
mod rewrite;

use std::collections::HashMap;

use crate::{
    counts::grouped,
    preset::{Attribute, Component, IndexType, Mode, Preset, Stage, Uniform, limits},
    scene::{Call, DrawPlan, Scene, uniforms},
    vertex::{Assembly, Numbers, Pointer},
};

/// A mixed planar buffer has to list the type of every number, which only suits small ones.
const MOST_LISTED_TYPES: usize = 512;

/// Why a draw's data cannot be laid out another way.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ArrangeError {
    #[error("Mend this draw's problems first: its data cannot all be read.")]
    Unreadable,
    #[error("Mend the shaders first.")]
    BrokenShaders,
    #[error("Shaders write or read its buffers in a layout of their own, which this would not change.")]
    SharedWithShaders,
    #[error("This draw reads no buffer.")]
    NoBuffer,
    #[error("This draw reads {} numbers, and fewer than {} can be written out.", grouped(*.0), grouped(limits::WRITTEN_NUMBERS))]
    TooManyNumbers(usize),
    #[error("It is interleaved already.")]
    AlreadyInterleaved,
    #[error("Each attribute has a buffer of its own already.")]
    AlreadySplit,
    #[error("It is planar already.")]
    AlreadyPlanar,
    #[error("It is indexed already, and no vertex repeats.")]
    AlreadyIndexed,
    #[error("It has no indices.")]
    NoIndices,
    #[error("No attribute goes by vertex.")]
    OnlyInstanced,
    #[error("A planar buffer this long must have one type throughout. Split it into separate buffers.")]
    MixedPlanarTypes,
    #[error("The shader reads `gl_VertexID`, which this would change.")]
    ReadsVertexId,
    #[error("The shader reads the draw's count, which this would change.")]
    ReadsCount,
}

type Result<T> = std::result::Result<T, ArrangeError>;

/// One entry of the Arrange menu.
pub struct Choice {
    pub label: String,
    /// Whether the picture stays exactly as it is.
    pub lossless: bool,
    /// How to get there, or why that cannot be done.
    pub arrangement: Result<Arrangement>,
}

/// A layout for one draw's data, small enough to weigh before anything is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    draw: usize,
    groups: Vec<Group>,
    /// The old vertex behind each new one.
    vertices: Vec<u32>,
    indexing: Indexing,
}

/// One buffer.
#[derive(Clone, Debug, PartialEq)]
struct Group {
    name: String,
    columns: Vec<Column>,
    /// One attribute after another, rather than one vertex after another.
    planar: bool,
    /// For data that goes by instance, how many elements it has.
    instanced: Option<usize>,
}

/// One attribute's data.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Column {
    attribute: usize,
    buffer: usize,
    from: Pointer,
    /// What it is to be stored as, and whether normalized.
    to: (Component, bool),
}

#[derive(Clone, Debug, PartialEq)]
enum Indexing {
    Kept,
    /// `None` among the indices is a restart.
    Indexed(IndexType, Vec<Option<u32>>),
    Unindexed(Mode),
}

/// The bytes of the buffers that a draw reads.
pub fn bytes_read(scene: &Scene, draw: usize) -> usize {
    buffers_read(scene, draw).map(|(_, numbers)| numbers.bytes().len()).sum()
}

fn buffers_read(scene: &Scene, draw: usize) -> impl Iterator<Item = (usize, &Numbers)> {
    let (preset, buffers) = (scene.preset(), scene.buffers().iter().enumerate());
    buffers.filter(move |&(buffer, _)| preset.reads(&preset.draws[draw], buffer))
}

/// Everything that could be done with a draw's data, or why nothing can.
pub fn choices(scene: &Scene, draw: usize, plan: &DrawPlan) -> Result<Vec<Choice>> {
    let call = plan.call.as_ref().filter(|call| {
        call.count == call.asked
            && i64::from(call.instances) == scene.preset().draws[draw].instances
            && holds_all(scene, draw, call)
    });
    let call = call.ok_or(ArrangeError::Unreadable)?;
    writable(scene, draw)?;
    if buffers_read(scene, draw).any(|(buffer, _)| scene.preset().is_shader_storage(buffer)) {
        return Err(ArrangeError::SharedWithShaders);
    }
    let now = Arrangement::current(scene, draw).ok_or(ArrangeError::NoBuffer)?;
    let choice = |label: &str, arrangement| Choice { label: label.to_owned(), lossless: true, arrangement };
    let changed = |new: Arrangement, already| if new.shape() == now.shape() { Err(already) } else { Ok(new) };
    let planar = changed(now.merged(true), ArrangeError::AlreadyPlanar);
    let mut choices = vec![
        choice("Interleave", changed(now.merged(false), ArrangeError::AlreadyInterleaved)),
        choice("Split into separate buffers", changed(now.split(scene.preset()), ArrangeError::AlreadySplit)),
        choice("Make planar", planar.and_then(Arrangement::listable)),
        choice("Index, merging repeats", can_renumber(plan).and_then(|()| now.indexed(scene, call))),
        choice("Un-index", can_renumber(plan).and_then(|()| now.unindexed(scene, call, plan))),
    ];
    choices.extend(pack::choices(scene, call, &now));
    Ok(choices)
}

/// Every arrangement is written out as text, which a big mesh or file has too many numbers for.
fn writable(scene: &Scene, draw: usize) -> Result<()> {
    let without_text = buffers_read(scene, draw).filter(|(_, numbers)| numbers.text().is_none());
    match without_text.map(|(_, numbers)| numbers.count()).sum() {
        ..limits::WRITTEN_NUMBERS => Ok(()),
        count => Err(ArrangeError::TooManyNumbers(count)),
    }
}

/// A draw does not stop at the end of data that its shader ignores, but that data is rewritten too.
fn holds_all(scene: &Scene, draw: usize, call: &Call) -> bool {
    columns(scene.preset(), draw).iter().all(|Column { buffer, from, .. }| {
        call.needs(from) <= from.capacity(scene.buffers()[*buffer].bytes().len())
    })
}

fn columns(preset: &Preset, draw: usize) -> Vec<Column> {
    let column = |(row, attribute): (usize, &Attribute)| {
        let buffer = preset.buffer_index(&attribute.buffer).filter(|_| attribute.enabled)?;
        let from = Pointer::new(attribute).ok()?;
        Some(Column { attribute: row, buffer, from, to: (from.component, from.normalized) })
    };
    preset.draws[draw].attributes.iter().enumerate().filter_map(column).collect()
}

fn can_renumber(plan: &DrawPlan) -> Result<()> {
    let source = plan.program.latest.sources.get(Stage::Vertex).filter(|_| !plan.program.is_broken());
    match source.map(|source| crate::glsl::mentions(source, "gl_VertexID")) {
        Some(false) => Ok(()),
        Some(true) => Err(ArrangeError::ReadsVertexId),
        None => Err(ArrangeError::BrokenShaders),
    }
}

impl Arrangement {
    fn current(scene: &Scene, draw: usize) -> Option<Self> {
        let preset = scene.preset();
        let columns = columns(preset, draw);
        // All that the data holds is kept, not only what is drawn.
        let held = |divisor: u32| {
            let capacity =
                |column: &Column| column.from.capacity(scene.buffers()[column.buffer].bytes().len());
            columns.iter().filter(|column| column.from.divisor == divisor).map(capacity).min().unwrap_or(0)
        };
        let mut groups: Vec<Group> = Vec::new();
        for &column in &columns {
            let divisor = column.from.divisor;
            match groups.iter_mut().find(|group| {
                group.columns[0].buffer == column.buffer && group.columns[0].from.divisor == divisor
            }) {
                Some(group) => {
                    let first = group.columns[0].from;
                    group.planar |= first.offset_bytes.abs_diff(column.from.offset_bytes)
                        >= first.stride_bytes.max(column.from.stride_bytes);
                    group.columns.push(column);
                }
                None => groups.push(Group {
                    name: preset.buffers[column.buffer].name.clone(),
                    columns: vec![column],
                    planar: false,
                    instanced: (divisor > 0).then(|| held(divisor)),
                }),
            }
        }
        let vertices = (0..held(0) as u32).collect();
        (!groups.is_empty()).then_some(Self { draw, groups, vertices, indexing: Indexing::Kept })
    }

    /// Which attributes share a buffer, and how.
    fn shape(&self) -> Vec<(Vec<usize>, bool)> {
        let shape = |group: &Group| {
            let attributes = group.columns.iter().map(|column| column.attribute).collect();
            (attributes, group.planar && group.columns.len() > 1)
        };
        self.groups.iter().map(shape).collect()
    }

    /// One buffer for each divisor.
    fn merged(&self, planar: bool) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for group in &self.groups {
            match groups
                .iter_mut()
                .find(|merged| merged.columns[0].from.divisor == group.columns[0].from.divisor)
            {
                Some(merged) => {
                    merged.columns.extend(&group.columns);
                    merged.name =
                        if merged.instanced.is_some() { "instances" } else { "vertices" }.to_owned();
                }
                None => groups.push(Group { planar, ..group.clone() }),
            }
        }
        Self { groups, ..self.clone() }
    }

    fn split(&self, preset: &Preset) -> Self {
        let alone = |(group, &column): (&Group, &Column)| {
            let label = preset.draws[self.draw].attributes[column.attribute].label().replace(' ', "");
            let name = if group.columns.len() == 1 {
                &group.name
            } else {
                label.strip_prefix("a_").unwrap_or(&label)
            };
            Group { name: name.to_owned(), columns: vec![column], planar: false, instanced: group.instanced }
        };
        let columns =
            self.groups.iter().flat_map(|group| group.columns.iter().map(move |column| (group, column)));
        Self { groups: columns.map(alone).collect(), ..self.clone() }
    }

    fn listable(self) -> Result<Self> {
        let too_long = |group: &Group| {
            let numbers = self.elements(group) * group.columns.iter().map(Column::numbers).sum::<usize>();
            group.planar && !group.has_one_type() && numbers > MOST_LISTED_TYPES
        };
        if self.groups.iter().any(too_long) { Err(ArrangeError::MixedPlanarTypes) } else { Ok(self) }
    }

    fn indexed(&self, scene: &Scene, call: &Call) -> Result<Self> {
        let columns: Vec<&Column> = self.per_vertex_columns().collect();
        if columns.is_empty() {
            return Err(ArrangeError::OnlyInstanced);
        }
        let (mut vertices, mut known) = (Vec::new(), HashMap::<Vec<u8>, u32>::new());
        let mut index = |vertex: u32| {
            let bytes = |column: &&Column| {
                scene.buffers()[column.buffer].bytes().get(column.from.bytes_of(vertex as usize))
            };
            *known.entry(columns.iter().filter_map(bytes).flatten().copied().collect()).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let indices = call.vertex_ids(scene, 0).map(|id| id.map(&mut index)).collect();
        if call.indices.is_some() && vertices.len() >= self.vertices.len() {
            return Err(ArrangeError::AlreadyIndexed);
        }
        let index_type =
            if vertices.len() <= IndexType::U16.largest() as usize { IndexType::U16 } else { IndexType::U32 };
        Self { vertices, indexing: Indexing::Indexed(index_type, indices), ..self.clone() }.listable()
    }

    fn unindexed(&self, scene: &Scene, call: &Call, plan: &DrawPlan) -> Result<Self> {
        call.indices.ok_or(ArrangeError::NoIndices)?;
        let draw = &scene.preset().draws[self.draw];
        let assembly = Assembly::new(draw.mode, call.vertex_ids(scene, 0));
        // Without indices there is no restart, so strips have to become lists.
        let (mode, vertices) = match assembly.vertices.len() < call.count as usize {
            true => (draw.mode.list(), assembly.listed(0..assembly.primitives())),
            false => (draw.mode, assembly.vertices),
        };
        let mut active = plan.program.interface().into_iter().flat_map(|interface| &interface.uniforms);
        if vertices.len() != call.count as usize
            && active.any(|uniform| uniforms::built_in(draw, uniform) == Some(Uniform::VertexCount))
        {
            return Err(ArrangeError::ReadsCount);
        }
        Self { vertices, indexing: Indexing::Unindexed(mode), ..self.clone() }.listable()
    }

    fn per_vertex_columns(&self) -> impl Iterator<Item = &Column> {
        self.groups.iter().filter(|group| group.instanced.is_none()).flat_map(|group| &group.columns)
    }

    fn elements(&self, group: &Group) -> usize {
        group.instanced.unwrap_or(self.vertices.len())
    }
}

impl Column {
    /// How many numbers one element is written as.
    fn numbers(&self) -> usize {
        if self.to.0.is_packed() { 1 } else { self.from.size }
    }

    fn stored_as(&self) -> Component {
        if self.to.0.is_packed() { Component::U32 } else { self.to.0 }
    }
}

impl Group {
    fn has_one_type(&self) -> bool {
        self.columns.iter().all(|column| column.stored_as() == self.columns[0].stored_as())
    }
}
