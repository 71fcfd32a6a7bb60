//! How badly a draw's attributes and count fit the data that they read.

use std::{cell::RefCell, collections::HashMap, ops::Range};

use super::headings;
use crate::{
    explain::Case,
    glsl::{Interface, mentions},
    preset::{Attribute, Component, Draw, Mode, Stage},
    scene::{Plan, Reader, Scene, natural_count},
    vertex::{IndexReader, Numbers, Pointer},
};

/// How many of a buffer's numbers, and of an attribute's elements, are looked at.
const SAMPLE: usize = 600;

/// How many other draws are asked what they read of a buffer.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// Signs that cannot be meant, each counted by how grave it is.
    pub impossible: u32,
    /// Signs that can be meant, but seldom are.
    pub suspicious: u32,
    /// Below 1 for each thing that is merely untidy, such as numbers that nothing reads.
    pub slack: f64,
    /// Numbers that are read twice.
    pub doubled: usize,
    /// The part of `suspicious` that comes from those, beside data that nothing reads.
    pub overlap: u32,
    /// The part of `suspicious` that comes from the columns' headings, which are only a comment.
    pub mislabelled: u32,
    /// Whether two attributes start at one byte and keep step.
    pub is_aliased: bool,
    /// Whether the blocks of a planar buffer hold different numbers of elements.
    pub is_uneven: bool,
    /// Read rightly, each component is one kind of number; read wrongly, each is a mix.
    pub incoherence: f64,
}

impl Fit {
    pub fn faults(&self) -> u32 {
        self.impossible + self.suspicious
    }

    /// Lower is better.
    pub fn score(&self) -> f64 {
        f64::from(self.faults()) + 3.0 * self.slack + 0.3 * self.incoherence
    }
}

/// What is known about a draw besides the fields that a repair may change.
pub struct Evidence<'a> {
    pub scene: &'a Scene,
    pub interface: &'a Interface,
    reads_vertex_id: bool,
    reads_instance_id: bool,
    /// By buffer: what the other draws read of it.
    others: Vec<Vec<Reader>>,
    /// By buffer: the bytes in a row, where the text has rows and all are alike.
    pub row_bytes: Vec<Option<usize>>,
    /// By count: the vertices that the indices name. There may be millions to read, and hundreds of repairs.
    named: RefCell<HashMap<usize, Range<usize>>>,
}

/// An enabled attribute with a buffer, as a draw would read it.
struct Array {
    buffer: usize,
    reader: Reader,
    capacity: usize,
    /// The components that the shader declares, if it uses the input.
    declared: Option<usize>,
}

impl Array {
    fn span(&self) -> Range<usize> {
        let Reader { pointer, elements, .. } = &self.reader;
        pointer.offset_bytes..pointer.bytes_of(elements.end.max(1) - 1).end
    }
}

impl<'a> Evidence<'a> {
    pub fn of(case: &'a Case<'_, '_>) -> Option<Self> {
        Self::new(&case.scene, &case.plan, case.index)
    }

    pub fn new(scene: &'a Scene, plan: &'a Plan, index: usize) -> Option<Self> {
        let (preset, planned, buffers) = (scene.preset(), &plan.draws[index], scene.buffers());
        let shader = planned.program.latest.sources.get(Stage::Vertex);
        let reads = |word| shader.is_some_and(|text| mentions(text, word));
        let other_draws = || (0..plan.draws.len()).filter(|&draw| draw != index);
        let is_of_interest = |buffer| preset.reads(&preset.draws[index], buffer) || !planned.unfed.is_empty();
        let row_bytes = |numbers: &Numbers| {
            let width = numbers.longest_line();
            (numbers.lines() > 1 && numbers.lines() * width == numbers.count())
                .then(|| numbers.byte_offset(width))
        };
        Some(Self {
            scene,
            interface: planned.program.interface()?,
            reads_vertex_id: reads("gl_VertexID"),
            reads_instance_id: reads("gl_InstanceID"),
            others: (0..buffers.len())
                .map(|buffer| {
                    let draws = other_draws().filter(|_| is_of_interest(buffer)).take(MOST_NEIGHBOURS);
                    draws.flat_map(|draw| plan.readers(scene, draw, buffer)).collect()
                })
                .collect(),
            row_bytes: buffers.iter().map(row_bytes).collect(),
            named: RefCell::default(),
        })
    }

    pub fn numbers(&self, attribute: &Attribute) -> Option<(usize, &'a Numbers)> {
        let buffer = self.scene.preset().buffer_index(&attribute.buffer).filter(|_| attribute.enabled)?;
        Some((buffer, &self.scene.buffers()[buffer]))
    }

    pub fn declared(&self, attribute: &Attribute) -> Option<usize> {
        Some(self.interface.input_at(attribute.location_in(self.interface)?)?.0.glsl_type.rows)
    }

    /// The vertices that a draw asks for, and whether its count runs past its indices.
    pub fn vertices(&self, draw: &Draw) -> (Range<usize>, bool) {
        let count = draw.count.map_or(natural_count(self.scene, draw).unwrap_or(0), whole);
        let Some((indices, buffer)) = draw
            .indices
            .as_ref()
            .and_then(|indices| Some((indices, self.scene.preset().buffer_index(&indices.buffer)?)))
        else {
            return (whole(draw.first)..whole(draw.first) + count, false);
        };
        let reader = IndexReader {
            index_type: indices.index_type,
            offset_bytes: whole(indices.offset),
            restart: indices.restart,
            base_vertex: indices.base_vertex as i32,
        };
        let bytes = self.scene.buffers()[buffer].bytes();
        let named = || {
            let indices = reader.read(bytes, 0).take(count).flatten().map(|index| index as usize);
            let (least, end) =
                indices.fold((usize::MAX, 0), |(least, end), at| (least.min(at), end.max(at + 1)));
            least.min(end)..end
        };
        let vertices = self.named.borrow_mut().entry(count).or_insert_with(named).clone();
        (vertices, count > reader.capacity(bytes.len()))
    }

    /// Whether the text's rows, and another draw that stays within them, both confirm an attribute's stride.
    pub fn is_stride_confirmed(&self, attribute: &Attribute) -> bool {
        let Some(((buffer, numbers), pointer)) = self.numbers(attribute).zip(Pointer::new(attribute).ok())
        else {
            return false;
        };
        let agrees = |other: &Reader| {
            other.pointer == pointer && other.elements.end <= pointer.capacity(numbers.bytes().len())
        };
        self.row_bytes[buffer] == Some(pointer.stride_bytes) && self.others[buffer].iter().any(agrees)
    }

    pub fn capacity(&self, attribute: &Attribute) -> Option<usize> {
        let pointer = Pointer::new(&Attribute { integer: false, ..attribute.clone() }).ok()?;
        Some(pointer.capacity(self.numbers(attribute)?.1.bytes().len()))
    }

    /// How many vertices the shortest of a draw's per-vertex arrays holds.
    pub fn vertices_held(&self, draw: &Draw) -> Option<usize> {
        let by_vertex = draw.attributes.iter().filter(|attribute| attribute.divisor == 0);
        by_vertex.filter_map(|attribute| self.capacity(attribute)).min()
    }

    pub fn fit(&self, draw: &Draw) -> Fit {
        self.fit_up_to(draw, usize::MAX)
    }

    /// The fit as if the draw asked for no vertex from `end` on.
    pub fn fit_up_to(&self, draw: &Draw, end: usize) -> Fit {
        let (vertices, past_indices) = self.vertices(draw);
        let vertices = vertices.start.min(end)..vertices.end.min(end);
        let mut fit = Fit { impossible: 30 * u32::from(past_indices), ..Fit::default() };
        let mut arrays = Vec::new();
        for (row, attribute) in draw.attributes.iter().enumerate() {
            let Some((buffer, numbers)) = self.numbers(attribute) else { continue };
            // Whether it should go through the integer pointer is another check's question.
            let Ok(pointer) = Pointer::new(&Attribute { integer: false, ..attribute.clone() }) else {
                fit.impossible += 100;
                continue;
            };
            let elements = if pointer.divisor == 0 {
                vertices.clone()
            } else {
                0..whole(draw.instances).div_ceil(pointer.divisor as usize)
            };
            let mislabelled = 4 * u32::from(headings::disagree(self, attribute));
            (fit.suspicious, fit.mislabelled) = (fit.suspicious + mislabelled, fit.mislabelled + mislabelled);
            let capacity = pointer.capacity(numbers.bytes().len());
            let reader = Reader { attribute: row, pointer, elements };
            arrays.push(Array { buffer, reader, capacity, declared: self.declared(attribute) });
        }
        for array in &arrays {
            self.score_array(array, &mut fit);
            fit.suspicious += 8 * u32::from(has_wrong_step_rate(array, &arrays, draw, vertices.end));
        }
        for buffer in 0..self.others.len() {
            let readers: Vec<&Array> = arrays.iter().filter(|array| array.buffer == buffer).collect();
            if !readers.is_empty() {
                self.score_buffer(buffer, &readers, &mut fit);
            }
        }
        self.score_draw(draw, &arrays, &mut fit);
        let incoherences = arrays.iter().map(|array| incoherence(&self.scene.buffers()[array.buffer], array));
        fit.incoherence = incoherences.sum::<f64>() / arrays.len().max(1) as f64;
        fit
    }

    fn score_array(&self, array: &Array, fit: &mut Fit) {
        let (Reader { pointer, elements, .. }, numbers) =
            (&array.reader, &self.scene.buffers()[array.buffer]);
        let is_short = elements.end > array.capacity && !elements.is_empty();
        fit.impossible += 30 * u32::from(array.declared.is_some() && is_short);
        let held =
            elements.start.min(array.capacity.saturating_sub(1))..array.capacity.min(elements.end.max(1));
        fit.impossible += 30 * u32::from(!reads_what_is_stored(numbers, pointer, held));
        // Sliding a window along the rows is the one good reason for an attribute to overlap itself.
        let overlaps_itself = pointer.stride_bytes < pointer.length()
            && self.row_bytes[array.buffer] != Some(pointer.stride_bytes);
        fit.suspicious += 8 * u32::from(overlaps_itself);

        if let Some(declared) = array.declared {
            let is_in_bytes =
                pointer.component.bytes() > 1 && pointer.size == declared * pointer.component.bytes();
            fit.suspicious += 3 * u32::from(is_in_bytes);
            fit.slack += if pointer.size == declared { 0.0 } else { 0.04 };
        }
    }

    fn score_buffer(&self, buffer: usize, arrays: &[&Array], fit: &mut Fit) {
        let numbers = &self.scene.buffers()[buffer];
        let (mut unread, mut doubled, mut looked_at, mut is_data_unread) = (0, 0, 0, false);
        for number in sample(numbers.count()) {
            let reads = |reader: &Reader| reader.element_over(numbers.bytes_of(number)).is_some();
            let readers = arrays.iter().filter(|array| reads(&array.reader)).count();
            let is_unread = readers == 0 && !self.others[buffer].iter().any(reads);
            unread += usize::from(is_unread);
            // Zeros are padding.
            is_data_unread |= is_unread && numbers.value(number) != 0.0;
            doubled += usize::from(readers > 1);
            looked_at += 1;
        }
        fit.slack += (unread + doubled) as f64 / f64::from(looked_at.max(1));
        fit.doubled += doubled;
        let overlap = 6 * u32::from(doubled > 0 && is_data_unread);
        (fit.suspicious, fit.overlap) = (fit.suspicious + overlap, fit.overlap + overlap);

        let interleave = |a: &Array, b: &Array| {
            let (one, other) = (a.reader.pointer, b.reader.pointer);
            one.offset_bytes.abs_diff(other.offset_bytes) < one.stride_bytes.min(other.stride_bytes)
                || (a.span().start < b.span().end && b.span().start < a.span().end)
        };
        let step_rate = |array: &Array| (array.reader.pointer.stride_bytes, array.reader.pointer.divisor);
        let disagree =
            arrays.iter().any(|a| arrays.iter().any(|b| interleave(a, b) && step_rate(a) != step_rate(b)));
        fit.suspicious += 10 * u32::from(disagree);

        // Blocks that follow one another have an element for each vertex, however many of those are drawn.
        let mut starts: Vec<&Pointer> = arrays.iter().map(|array| &array.reader.pointer).collect();
        starts.sort_by_key(|pointer| pointer.offset_bytes);
        let place = |pointer: &Pointer| (pointer.offset_bytes, pointer.stride_bytes);
        fit.is_aliased |= starts.windows(2).any(|pair| place(pair[0]) == place(pair[1]));
        starts.dedup_by(|next, first| next.offset_bytes < first.offset_bytes + first.stride_bytes);
        if starts.iter().all(|pointer| pointer.divisor == starts[0].divisor) {
            let ends = starts[1..].iter().map(|next| next.offset_bytes).chain([numbers.bytes().len()]);
            let held: Vec<usize> =
                starts.iter().zip(ends).map(|(pointer, end)| pointer.capacity(end)).collect();
            let is_uneven = held.iter().any(|&count| count != held[0]);
            (fit.slack, fit.is_uneven) = (fit.slack + 0.1 * f64::from(is_uneven), fit.is_uneven || is_uneven);
        }

        // The rest concerns a buffer of records that start at its start. A raw file may hold anything after those.
        let (stride, length) = (arrays[0].reader.pointer.stride_bytes, numbers.bytes().len());
        if numbers.is_raw()
            || !arrays.iter().all(|array| {
                step_rate(array) == step_rate(arrays[0])
                    && array.reader.pointer.offset_bytes < stride.max(self.row_bytes[buffer].unwrap_or(0))
            })
        {
            return;
        }
        let needed = arrays[0].reader.elements.end.max(1);
        let record_end = arrays.iter().map(|array| array.reader.pointer.bytes_of(0).end).max().unwrap_or(0);
        let divides = length.is_multiple_of(stride) || length % stride == record_end % stride;
        let rows_differ = self.row_bytes[buffer].is_some_and(|row| row != stride);
        fit.slack += 0.3 * f64::from(!divides) + 0.3 * f64::from(rows_differ);
        let has_tail = needed * stride < length && self.others[buffer].is_empty();
        let misses_columns = match self.row_bytes[buffer] {
            Some(row) => row > stride && has_tail && (needed == numbers.lines() || !divides),
            None => {
                has_tail
                    && needed > 1
                    && length.is_multiple_of(needed)
                    && (!divides || has_padding(numbers, length / needed, record_end))
            }
        };
        // With no count of its own, a draw takes whatever a wrong stride makes of the rows.
        let cuts_rows = self.row_bytes[buffer].is_some_and(|row| {
            let is_one_record = row == record_end && doubled > 0 && arrays[0].reader.pointer.divisor == 0;
            row > stride && (is_one_record || (!row.is_multiple_of(stride) && !divides))
        });
        fit.suspicious += 6 * u32::from(misses_columns || cuts_rows);
    }

    fn score_draw(&self, draw: &Draw, arrays: &[Array], fit: &mut Fit) {
        let any = |by_instance: bool| {
            arrays
                .iter()
                .any(|array| array.declared.is_some() && (array.reader.pointer.divisor > 0) == by_instance)
        };
        let instances_alike = draw.instances > 1 && any(false) && !any(true) && !self.reads_instance_id;
        let vertices_alike = any(true) && !any(false) && !self.reads_vertex_id && draw.mode != Mode::Points;
        fit.suspicious += 10 * u32::from(instances_alike || vertices_alike);
        let count = draw.count.map_or(natural_count(self.scene, draw).unwrap_or(0), whole);
        let is_ragged = count < draw.mode.arity()
            || (draw.mode == draw.mode.list() && !count.is_multiple_of(draw.mode.arity()));
        fit.slack += if is_ragged { 0.7 } else { 0.0 };
        // The first input is nearly always the position, which goes by vertex.
        fit.slack += 0.05 * f64::from(arrays.first().is_some_and(|first| first.reader.pointer.divisor > 0));
    }
}

/// Whether an array goes by vertex and has one value for each instance, or the other way round.
fn has_wrong_step_rate(array: &Array, arrays: &[Array], draw: &Draw, vertices: usize) -> bool {
    let (held, instances, divisor) = (array.capacity, whole(draw.instances), array.reader.pointer.divisor);
    let mut by_vertex = arrays.iter().filter(|other| other.reader.pointer.divisor == 0);
    let fits_the_other = match divisor {
        // Where all of them hold that many, the draw takes a part of its vertices.
        0 => {
            held == instances && by_vertex.any(|other| other.buffer != array.buffer && other.capacity != held)
        }
        _ => held == vertices || (instances == 1 && by_vertex.any(|other| other.capacity == held)),
    };
    let repeats_needlessly = divisor > 1 && held == instances;
    array.declared.is_some()
        && held > 1
        && held != array.reader.elements.end
        && (fits_the_other || repeats_needlessly)
}

/// The share of components that vary or leave 0 to 1, plus the share of elements that a line break cuts.
fn incoherence(numbers: &Numbers, array: &Array) -> f64 {
    let Reader { pointer, elements, .. } = &array.reader;
    let sampled = elements.clone().take(SAMPLE / 10);
    let values: Vec<[f64; 4]> =
        sampled.filter_map(|element| pointer.fetch(numbers.bytes(), element)).collect();
    let signs = |at: usize| {
        let any = |is_so: &dyn Fn(f64) -> bool| usize::from(values.iter().any(|value| is_so(value[at])));
        any(&|number| number != values[0][at]) + any(&|number| number < 0.0) + any(&|number| number > 1.0)
    };
    let line = |byte: usize| numbers.line_holding(numbers.number_at(byte));
    let spans = elements.clone().take(values.len()).map(|element| pointer.bytes_of(element));
    let cut = spans.filter(|bytes| line(bytes.start) != line(bytes.end - 1)).count();
    (0..pointer.size).map(signs).sum::<usize>() as f64 / (3 * pointer.size) as f64
        + cut as f64 / values.len().max(1) as f64
}

/// A field's number as a count, from 0 to the most that OpenGL takes.
pub fn whole(number: i64) -> usize {
    number.clamp(0, i32::MAX.into()) as usize
}

/// All of `0..count` where that is short, and otherwise runs from its start, middle and end.
fn sample(count: usize) -> impl Iterator<Item = usize> {
    let run = if count <= SAMPLE { count } else { SAMPLE / 3 };
    let starts = if count <= SAMPLE { vec![0] } else { vec![0, (count - run) / 2, count - run] };
    starts.into_iter().flat_map(move |start| start..start + run)
}

/// Whether each element is whole numbers of the text, of the pointer's type, or a sensible unpacking of them.
fn reads_what_is_stored(numbers: &Numbers, pointer: &Pointer, elements: Range<usize>) -> bool {
    let read = pointer.component;
    // Nothing says what a raw file holds.
    numbers.is_raw()
        || elements.take(SAMPLE / 10).all(|element| {
            let bytes = pointer.bytes_of(element);
            let stored = numbers.number_at(bytes.start)..numbers.number_at(bytes.end - 1) + 1;
            let lines_up = numbers.byte_offset(stored.start) == bytes.start;
            let is_sensible = |value: &f64| *value == 0.0 || (1e-4..1e5).contains(&value.abs());
            let decodes_well =
                || pointer.fetch(numbers.bytes(), element).is_some_and(|value| value.iter().all(is_sensible));
            lines_up
                && stored.clone().all(|number| match numbers.component(number) {
                    typed if typed == read => true,
                    typed if !typed.is_integer() => false,
                    // Packed components are typed as the word that holds them, or as its bytes.
                    _ if read.is_packed() => true,
                    typed if typed.is_packed() => false,
                    // The other signedness is harmless for as long as the numbers come out the same.
                    typed if read.is_integer() && typed.bytes() == read.bytes() => {
                        read.range().is_some_and(|range| range.contains(&numbers.value(number)))
                    }
                    // Such as a colour typed as 0xFF8000FF.
                    typed if read.is_integer() && typed.bytes() > read.bytes() => {
                        stored.len() == 1 && pointer.size > 1
                    }
                    // Such as half floats or raw bytes typed in hex.
                    Component::U8 | Component::U16 | Component::U32 => {
                        numbers.word(number).starts_with("0x") && (read.is_integer() || decodes_well())
                    }
                    _ => false,
                })
        })
}

/// Whether records of this length end in numbers that are the same in every record, as padding is.
fn has_padding(numbers: &Numbers, record_bytes: usize, used_bytes: usize) -> bool {
    let (width, used) = (numbers.number_at(record_bytes), numbers.number_at(used_bytes));
    let records = (numbers.count() / width.max(1)).min(SAMPLE);
    let is_constant = |column: usize| {
        (1..records).all(|record| numbers.value(record * width + column) == numbers.value(column))
    };
    // One constant column may be a flat shape's z, which every shorter record has too.
    records >= 3 && width > used && width - used <= 8 && (used..width).all(is_constant)
}
