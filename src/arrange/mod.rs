//! Other layouts for a draw's data. Each rewrites buffers and attributes together.

mod comments;
mod pack;
mod rewrite;

use std::collections::HashMap;

use crate::{
    counts::grouped,
    preset::{Attribute, Component, IndexType, Mode, Preset, Stage, Uniform, limits},
    scene::{Call, DrawPlan, Scene, uniforms},
    vertex::{Assembly, Pointer},
};

/// A mixed planar buffer has to list the type of every number, which only suits small ones.
const MOST_LISTED_TYPES: usize = 512;

/// One entry of the Arrange menu.
pub struct Choice {
    pub label: String,
    /// Whether the picture stays exactly as it is.
    pub lossless: bool,
    /// How to get there, or why that cannot be done.
    pub arrangement: Result<Arrangement, String>,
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
    let preset = scene.preset();
    let read = (0..preset.buffers.len()).filter(|&buffer| preset.reads(&preset.draws[draw], buffer));
    read.map(|buffer| scene.buffers()[buffer].bytes().len()).sum()
}

/// Everything that could be done with a draw's data, or why nothing can.
pub fn choices(scene: &Scene, draw: usize, plan: &DrawPlan) -> Result<Vec<Choice>, String> {
    let call = plan.call.as_ref().filter(|call| {
        call.count == call.asked
            && i64::from(call.instances) == scene.preset().draws[draw].instances
            && holds_all(scene, draw, call)
    });
    let call = call.ok_or("Mend this draw's problems first: its data cannot all be read.")?;
    writable(scene, draw)?;
    let now = Arrangement::current(scene, draw).ok_or("This draw reads no buffer.")?;
    let choice = |label: &str, arrangement| Choice { label: label.to_owned(), lossless: true, arrangement };
    let changed = |new: Arrangement, already: &str| {
        if new.shape() == now.shape() { Err(already.to_owned()) } else { Ok(new) }
    };
    let mut choices = vec![
        choice("Interleave", changed(now.merged(false), "It is interleaved already.")),
        choice(
            "Split into separate buffers",
            changed(now.split(scene.preset()), "Each attribute has a buffer of its own already."),
        ),
        choice(
            "Make planar",
            changed(now.merged(true), "It is planar already.").and_then(Arrangement::listable),
        ),
        choice("Index, merging repeats", renumbering(plan).and_then(|()| now.indexed(scene, call))),
        choice("Un-index", renumbering(plan).and_then(|()| now.unindexed(scene, call, plan))),
    ];
    choices.extend(pack::choices(scene, call, &now));
    Ok(choices)
}

/// Every arrangement is written out as text, which a big mesh or file has too many numbers for.
fn writable(scene: &Scene, draw: usize) -> Result<(), String> {
    let preset = scene.preset();
    let read =
        scene.buffers().iter().enumerate().filter(|(buffer, _)| preset.reads(&preset.draws[draw], *buffer));
    match read.filter(|(_, numbers)| numbers.text().is_none()).map(|(_, numbers)| numbers.count()).sum() {
        ..limits::WRITTEN_NUMBERS => Ok(()),
        count => Err(format!(
            "This draw reads {} numbers, and fewer than {} can be written out.",
            grouped(count),
            grouped(limits::WRITTEN_NUMBERS)
        )),
    }
}

/// A draw does not stop at the end of data that its shader ignores, but that data is rewritten too.
fn holds_all(scene: &Scene, draw: usize, call: &Call) -> bool {
    columns(scene.preset(), draw).iter().all(|Column { buffer, from, .. }| {
        call.needs(from) <= from.capacity(scene.buffers()[*buffer].bytes().len())
    })
}

fn columns(preset: &Preset, draw: usize) -> Vec<Column> {
    let column = |(attribute, own): (usize, &Attribute)| {
        let (buffer, from) =
            preset.buffer_index(&own.buffer).zip(Pointer::new(own).ok()).filter(|_| own.enabled)?;
        Some(Column { attribute, buffer, from, to: (from.component, from.normalized) })
    };
    preset.draws[draw].attributes.iter().enumerate().filter_map(column).collect()
}

fn renumbering(plan: &DrawPlan) -> Result<(), String> {
    let source = plan.program.latest.sources.get(Stage::Vertex).filter(|_| !plan.program.is_broken());
    match source.map(|source| crate::glsl::mentions(source, "gl_VertexID")) {
        Some(false) => Ok(()),
        Some(true) => Err("The shader reads `gl_VertexID`, which this would change.".to_owned()),
        None => Err("Mend the shaders first.".to_owned()),
    }
}

impl Arrangement {
    fn current(scene: &Scene, draw: usize) -> Option<Self> {
        let preset = scene.preset();
        let columns = columns(preset, draw);
        // All that the data holds is kept, not only what is drawn.
        let held = |divisor: u32| {
            let own = columns.iter().filter(|column| column.from.divisor == divisor);
            own.map(|column| column.from.capacity(scene.buffers()[column.buffer].bytes().len()))
                .min()
                .unwrap_or(0)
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
            (
                group.columns.iter().map(|column| column.attribute).collect(),
                group.planar && group.columns.len() > 1,
            )
        };
        self.groups.iter().map(shape).collect()
    }

    /// One buffer for each divisor.
    fn merged(&self, planar: bool) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for group in &self.groups {
            match groups.iter_mut().find(|own| own.columns[0].from.divisor == group.columns[0].from.divisor) {
                Some(own) => {
                    own.columns.extend(&group.columns);
                    own.name = if own.instanced.is_some() { "instances" } else { "vertices" }.to_owned();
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

    fn listable(self) -> Result<Self, String> {
        let too_long = |group: &Group| {
            let numbers = self.elements(group) * group.columns.iter().map(Column::numbers).sum::<usize>();
            group.planar && !group.has_one_type() && numbers > MOST_LISTED_TYPES
        };
        match self.groups.iter().any(too_long) {
            true => Err(
                "A planar buffer this long must have one type throughout. Split it into separate buffers."
                    .to_owned(),
            ),
            false => Ok(self),
        }
    }

    fn indexed(&self, scene: &Scene, call: &Call) -> Result<Self, String> {
        let columns: Vec<&Column> = self
            .groups
            .iter()
            .filter(|group| group.instanced.is_none())
            .flat_map(|group| &group.columns)
            .collect();
        if columns.is_empty() {
            return Err("No attribute goes by vertex.".to_owned());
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
            return Err("It is indexed already, and no vertex repeats.".to_owned());
        }
        let index_type =
            if vertices.len() <= IndexType::U16.largest() as usize { IndexType::U16 } else { IndexType::U32 };
        Self { vertices, indexing: Indexing::Indexed(index_type, indices), ..self.clone() }.listable()
    }

    fn unindexed(&self, scene: &Scene, call: &Call, plan: &DrawPlan) -> Result<Self, String> {
        call.indices.ok_or("It has no indices.")?;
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
            return Err("The shader reads the draw's count, which this would change.".to_owned());
        }
        Self { vertices, indexing: Indexing::Unindexed(mode), ..self.clone() }.listable()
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
