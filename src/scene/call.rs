//! One draw as OpenGL calls that are legal, and that read nothing past a buffer's end.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Problem, ProblemKind, Scene};
use crate::{
    counts::counted,
    glsl::{Interface, Primitive},
    preset::{Attribute, Choice, Draw, Field, FieldPath, Indices, Mode, limits},
    vertex::{IndexReader, Pointer},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The arrays that the shader reads; at most one for each location.
    pub feeds: Vec<Feed>,
    /// What disabled inputs read, by location.
    pub constants: Vec<(u32, [f64; 4])>,
    pub indices: Option<IndexFeed>,
    pub first: u32,
    /// What is drawn, which is less than `asked` where the data runs out.
    pub count: u32,
    pub instances: u32,
    /// The draw's count, with its default worked out.
    pub asked: u32,
    /// From the lowest vertex that is drawn to just past the highest.
    pub vertices: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feed {
    /// Its row among the draw's attributes.
    pub attribute: usize,
    pub location: u32,
    pub buffer: usize,
    pub pointer: Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexFeed {
    pub buffer: usize,
    pub reader: IndexReader,
}

impl Feed {
    /// How many elements its buffer holds.
    pub fn capacity(&self, scene: &Scene) -> usize {
        self.pointer.capacity(scene.buffers()[self.buffer].bytes().len())
    }
}

impl Attribute {
    /// The location that it is set up for; `None` if it names no input that the shader uses.
    pub fn location_in(&self, interface: &Interface) -> Option<u32> {
        let named = || interface.inputs.iter().find(|input| Some(&input.name) == self.name.as_ref());
        Some(self.location.or_else(|| Some(named()?.location))?.saturating_add(self.column))
    }
}

/// How many vertices or indices the data holds, which is the count of a draw that states none.
pub fn natural_count(scene: &Scene, draw: &Draw) -> Option<usize> {
    let bytes = |name: &str| Some(scene.buffers()[scene.preset().buffer_index(name)?].bytes().len());
    if let Some(indices) = &draw.indices {
        let after_offset = bytes(&indices.buffer)?.saturating_sub(indices.offset.try_into().ok()?);
        return Some(after_offset / indices.index_type.bytes());
    }
    let per_vertex = draw.attributes.iter().filter(|attribute| attribute.enabled && attribute.divisor == 0);
    let capacities = per_vertex.filter_map(|a| Some(Pointer::new(a).ok()?.capacity(bytes(&a.buffer)?)));
    Some(capacities.min()?.saturating_sub(draw.first.try_into().ok()?))
}

impl Call {
    /// `None` for a draw that would be an illegal call. Checking goes on past the first fault.
    pub(super) fn plan(
        scene: &Scene,
        index: usize,
        interface: &Interface,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let draw = &scene.preset().draws[index];
        let mut planner = Planner { scene, draw, at: FieldPath::draw(index), problems, legal: true };
        let (feeds, constants) = planner.inputs(interface);
        let indices = planner.indices();
        let first = if draw.indices.is_some() { 0 } else { planner.whole(Field::FIRST, draw.first) };
        let instances = planner.whole(Field::INSTANCES, draw.instances);
        let asked = planner.count(first);
        planner.patches();
        planner.geometry_input(interface);
        let call = Self { feeds, constants, indices, first, count: asked, instances, asked, vertices: 0..0 };
        planner.legal.then(|| planner.within_buffers(call))
    }

    /// The same call for a copy of the program, which may keep inputs that the original does not.
    pub fn for_copy(&self, scene: &Scene, draw: &Draw, interface: &Interface) -> Self {
        let mut planner =
            Planner { scene, draw, at: FieldPath::default(), problems: &mut Vec::new(), legal: true };
        let (mut feeds, constants) = planner.inputs(interface);
        feeds.retain(|feed| self.needs(&feed.pointer) <= feed.capacity(scene));
        Self { feeds, constants, ..self.clone() }
    }

    /// Over all instances.
    pub fn total_vertices(&self) -> u64 {
        u64::from(self.count) * u64::from(self.instances)
    }

    /// How many elements an array must hold for it.
    pub fn needs(&self, pointer: &Pointer) -> usize {
        match pointer.divisor {
            0 => self.vertices.end,
            divisor => self.instances.div_ceil(divisor) as usize,
        }
    }

    /// How many vertices its arrays hold, if any goes by vertex.
    pub fn vertices_held(&self, scene: &Scene) -> Option<usize> {
        self.feeds.iter().filter(|feed| feed.pointer.divisor == 0).map(|feed| feed.capacity(scene)).min()
    }

    /// The position of the index that a byte of a buffer belongs to, if the draw asks for one there.
    pub fn index_over(&self, buffer: usize, byte: usize) -> Option<usize> {
        let reader = self.indices.filter(|indices| indices.buffer == buffer)?.reader;
        let position = byte.checked_sub(reader.offset_bytes)? / reader.index_type.bytes();
        (position < self.asked as usize).then_some(position)
    }

    /// What a location reads when no array feeds it.
    pub fn constant(&self, location: u32) -> [f64; 4] {
        let given = self.constants.iter().find(|(other, _)| *other == location);
        given.map_or([0.0, 0.0, 0.0, 1.0], |(_, value)| *value)
    }

    /// The vertex at each position of the draw, from `position` on; `None` is a restart.
    pub fn vertex_ids<'a>(
        &self,
        scene: &'a Scene,
        position: usize,
    ) -> Box<dyn Iterator<Item = Option<u32>> + 'a> {
        let left = (self.count as usize).saturating_sub(position);
        match self.indices {
            Some(IndexFeed { buffer, reader }) => {
                Box::new(reader.read(scene.buffers()[buffer].bytes(), position).take(left))
            }
            None => Box::new((self.first..self.first + self.count).skip(position).map(Some)),
        }
    }
}

struct Planner<'a> {
    scene: &'a Scene,
    draw: &'a Draw,
    at: FieldPath,
    problems: &'a mut Vec<Problem>,
    legal: bool,
}

impl Planner<'_> {
    fn refuse(&mut self, at: FieldPath, reason: String) {
        self.legal = false;
        self.problems.push(Problem::illegal(at, reason));
    }

    fn buffer(&mut self, owner: &FieldPath, name: &str) -> Option<usize> {
        let index = self.scene.preset().buffer_index(name);
        if index.is_none() {
            let why = match name {
                "" => "No buffer is bound".to_owned(),
                _ => format!("There is no buffer named `{name}`"),
            };
            self.refuse(owner.field(Field::BUFFER), why);
        }
        index
    }

    fn whole(&mut self, field: Field, value: i64) -> u32 {
        if !(0..=i32::MAX.into()).contains(&value) {
            let reason = format!("`{field}` is {value}, but it must be from 0 to {}", i32::MAX);
            self.refuse(self.at.field(field), reason);
            return 0;
        }
        value as u32
    }

    fn inputs(&mut self, interface: &Interface) -> (Vec<Feed>, Vec<(u32, [f64; 4])>) {
        let (mut feeds, mut constants) = (Vec::<Feed>::new(), Vec::<(u32, [f64; 4])>::new());
        for (row, attribute) in self.draw.attributes.iter().enumerate() {
            let at = self.at.attribute(row);
            let location = attribute.location_in(interface);
            if let Some(location) = location.filter(|&location| location >= limits::LOCATIONS) {
                let field = if attribute.column > 0 { Field::COLUMN } else { Field::LOCATION };
                let reason = format!("Location {location} is past the last one, {}", limits::LOCATIONS - 1);
                self.refuse(at.field(field), reason);
            }
            let array = if attribute.enabled { self.array(&at, attribute) } else { None };
            let Some(location) = location.filter(|&location| interface.input_at(location).is_some()) else {
                continue;
            };
            // As in OpenGL, a later call for the same location replaces an earlier one.
            feeds.retain(|feed| feed.location != location);
            constants.retain(|(other, _)| *other != location);
            match array {
                Some((buffer, pointer)) => feeds.push(Feed { attribute: row, location, buffer, pointer }),
                None => constants.push((location, attribute.constant.0.map(|real| real.0))),
            }
        }
        (feeds, constants)
    }

    fn array(&mut self, at: &FieldPath, attribute: &Attribute) -> Option<(usize, Pointer)> {
        let buffer = self.buffer(at, &attribute.buffer);
        let pointer = Pointer::new(attribute).map_err(|faults| {
            for (field, reason) in faults {
                self.refuse(at.field(field), format!("For `{}`, {reason}", attribute.label()));
            }
        });
        buffer.zip(pointer.ok())
    }

    fn indices(&mut self) -> Option<IndexFeed> {
        let indices = self.draw.indices.as_ref()?;
        let at = self.at.field(Field::INDICES);
        if self.draw.first != 0 {
            let message =
                "`first` is ignored in a draw with indices. To skip some, use the indices' offset, in bytes.";
            self.problems.push(Problem::new(ProblemKind::NoEffect, self.at.field(Field::FIRST), message));
        }
        let (offset, bytes) = (indices.offset, indices.index_type.bytes() as i64);
        if !(0..=i32::MAX.into()).contains(&offset) || offset % bytes != 0 {
            let name = indices.index_type.label();
            let reason = format!(
                "The indices' offset is {offset}, but it counts bytes: 0, {bytes}, {} … for {name}",
                2 * bytes
            );
            self.refuse(at.field(Field::OFFSET), reason);
        }
        let Indices { index_type, restart, base_vertex, .. } = *indices;
        let base_vertex = base_vertex.try_into().unwrap_or_else(|_| {
            self.refuse(
                at.field(Field::BASE_VERTEX),
                format!("`base_vertex` is {base_vertex}, which 32 bits cannot hold"),
            );
            0
        });
        let reader = IndexReader { index_type, offset_bytes: offset as usize, restart, base_vertex };
        Some(IndexFeed { buffer: self.buffer(&at, &indices.buffer)?, reader })
    }

    fn count(&mut self, first: u32) -> u32 {
        let natural = || natural_count(self.scene, self.draw).map(|count| count as i64);
        let Some(count) = self.draw.count.or_else(natural) else {
            if self.legal {
                let message = "No array says how many vertices there are, so none are drawn. Set `count`.";
                self.problems.push(Problem::new(ProblemKind::NoEffect, self.at.field(Field::COUNT), message));
            }
            return 0;
        };
        let count = self.whole(Field::COUNT, count);
        if first + count > i32::MAX as u32 {
            let reason = format!("`first` and `count` together pass {}", i32::MAX);
            self.refuse(self.at.field(Field::FIRST), reason);
        }
        count
    }

    fn patches(&mut self) {
        let most = limits::PATCH_VERTICES;
        let reason = match (self.draw.mode, &self.draw.tess_evaluation) {
            (Mode::Patches(_), None) => "PATCHES need a tessellation evaluation shader".to_owned(),
            (Mode::Patches(vertices), _) if (1..=most).contains(&vertices) => return,
            (Mode::Patches(vertices), _) => format!("A patch has 1 to {most} vertices, not {vertices}"),
            (other, Some(_)) => format!("Tessellation takes PATCHES, not {}", other.label()),
            (_, None) => return,
        };
        self.refuse(self.at.field(Field::MODE), reason);
    }

    fn geometry_input(&mut self, interface: &Interface) {
        let (mode, given) = (self.draw.mode, interface.tessellated.unwrap_or(Primitive::of(self.draw.mode)));
        if let Some(taken) = interface.geometry_input.filter(|&taken| taken != given) {
            let reason = format!(
                "The geometry shader takes `{}`, but {} gives it `{}`",
                taken.layout(),
                mode.label(),
                given.layout()
            );
            self.refuse(self.at.field(Field::MODE), reason);
        }
    }

    /// Stops the draw before the first vertex that would read past a buffer's end.
    fn within_buffers(&mut self, mut call: Call) -> Call {
        let length = |buffer: usize| self.scene.buffers()[buffer].bytes().len();
        let capacity = |feed: &Feed| feed.capacity(self.scene);
        let mut stop = None;

        if let Some(IndexFeed { buffer, reader }) = call.indices
            && let held = reader.capacity(length(buffer))
            && held < call.count as usize
        {
            let name = &self.scene.preset().buffers[buffer].name;
            let reason = format!("`count` is {}, but `{name}` holds {}", call.count, counted(held, "index"));
            (call.count, stop) = (held as u32, Some((self.at.field(Field::COUNT), reason)));
        }

        let scarcest =
            call.feeds.iter().filter(|feed| feed.pointer.divisor == 0).min_by_key(|feed| capacity(feed));
        let held = scarcest.map_or(usize::MAX, capacity);
        let (drawn, vertices, missing) = self.readable_vertices(&call, held);
        if let (Some(feed), Some(vertex)) = (scarcest, missing) {
            let field = if call.indices.is_some() { Field::INDICES } else { Field::COUNT };
            stop = Some((self.at.field(field), self.past_the_end(feed, "Vertex", vertex, vertex)));
        }
        (call.count, call.vertices) = (drawn, vertices);
        let mut outcome =
            format!("after {}", counted(drawn, if call.indices.is_some() { "index" } else { "vertex" }));
        if stop.is_some() {
            call.instances = call.instances.min(1);
        }

        let instances_held = |feed: &&Feed| capacity(feed).saturating_mul(feed.pointer.divisor as usize);
        if let Some(feed) =
            call.feeds.iter().filter(|feed| feed.pointer.divisor > 0).min_by_key(instances_held)
            && let held = instances_held(&feed)
            && held < call.instances as usize
        {
            let reason = self.past_the_end(feed, "Instance", held, capacity(feed));
            stop = Some((self.at.field(Field::INSTANCES), reason));
            (call.instances, outcome) = (held as u32, format!("after {}", counted(held, "instance")));
        }
        self.problems.extend(stop.map(|(at, reason)| {
            Problem::new(ProblemKind::PastTheEnd, at, format!("{reason}. The draw stops {outcome}."))
        }));
        call
    }

    /// How many positions of the draw can be read, the vertices that they span, and the first that cannot.
    fn readable_vertices(&self, call: &Call, held: usize) -> (u32, Range<usize>, Option<usize>) {
        let Some(IndexFeed { buffer, reader }) = call.indices else {
            let first = call.first as usize;
            let drawn = held.saturating_sub(first).min(call.count as usize);
            let missing = (drawn < call.count as usize).then_some(first + drawn);
            return (drawn as u32, first..first + drawn, missing);
        };
        let (mut lowest, mut end) = (usize::MAX, 0);
        for (position, index) in (0..call.count).zip(reader.read(self.scene.buffers()[buffer].bytes(), 0)) {
            match index.map(|index| index as usize) {
                Some(vertex) if vertex >= held => return (position, lowest.min(end)..end, Some(vertex)),
                Some(vertex) => (lowest, end) = (lowest.min(vertex), end.max(vertex + 1)),
                None => {}
            }
        }
        (call.count, lowest.min(end)..end, None)
    }

    fn past_the_end(&self, feed: &Feed, what: &str, number: usize, element: usize) -> String {
        let bytes = feed.pointer.bytes_of(element);
        format!(
            "{what} {number} needs bytes {} to {} for `{}`, but `{}` has only {}",
            bytes.start,
            bytes.end - 1,
            self.draw.attributes[feed.attribute].label(),
            self.scene.preset().buffers[feed.buffer].name,
            counted(self.scene.buffers()[feed.buffer].bytes().len(), "byte"),
        )
    }
}
