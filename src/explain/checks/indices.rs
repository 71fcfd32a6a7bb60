//! Mistakes in how indices are stored, read and counted from.

use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    preset::{Choice, Field, FieldPath, IndexType, Indices},
    scene::ProblemKind,
    vertex::{FaultKind, IndexReader, Numbers, parse_number},
};

rules! {
    "Indices";
    Warning FORGOTTEN "indices-not-used" "`drawArrays` takes the vertices in their own order. Only `drawElements`, a draw with `indices`, reads an index buffer.";
    Error FLOATS "indices-are-floats" "Indices must be unsigned integers. The bytes of a float such as 1.0, read as an integer, make a huge number.";
    Error WRONG_TYPE "index-type" "The type in `drawElements` only says how to cut the bytes up; it converts nothing. Too wide joins two indices into one, and too narrow cuts each in two.";
    Error OVERFLOW "index-overflows" "A u8 index stops at 255 and a u16 at 65535. A larger one wraps round, and names some other vertex.";
    Error OFFSET "index-offset-not-in-bytes" "The offset in `drawElements` counts bytes, not indices, although its count does count indices.";
    Error FROM_ONE "indices-start-at-one" "OpenGL counts vertices from 0. OBJ files and most people count from 1.";
    Error RESTART_OFF "restart-not-enabled" "The type's largest value starts a new strip only while primitive restart is on. Otherwise it is an ordinary index, far past the data.";
    Error OUT_OF_RANGE "index-out-of-range" "Each index names a vertex, so the largest must be less than the number of vertices that the buffers hold.";
}

struct Indexed<'a> {
    indices: &'a Indices,
    buffer: usize,
    numbers: &'a Numbers,
    at: FieldPath,
}

impl<'a> Indexed<'a> {
    fn of(case: &'a Case<'_, '_>) -> Option<Self> {
        let indices = case.draw().indices.as_ref()?;
        let buffer = case.preset().buffer_index(&indices.buffer)?;
        Some(Self { indices, buffer, numbers: &case.scene.buffers()[buffer], at: case.at(Field::INDICES) })
    }

    fn in_buffer(&self, field: Field) -> FieldPath {
        FieldPath::buffer(self.buffer).field(field)
    }
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let indexed = Indexed::of(case)?;
    wrong_type(case, &indexed)
        .or_else(|| overflow(case, &indexed))
        .or_else(|| offset(case, &indexed))
        .or_else(|| misnumbered(case, &indexed))
}

fn runs_past_the_end(case: &Case<'_, '_>) -> bool {
    case.problems().any(|problem| problem.kind == ProblemKind::PastTheEnd)
}

fn change(label: String, case: &Case<'_, '_>, change: impl Fn(&mut Indices) + Send + Sync + 'static) -> Fix {
    Fix::draw(label, case.index, move |draw| draw.indices.iter_mut().for_each(&change))
}

fn wrong_type(case: &Case<'_, '_>, indexed: &Indexed<'_>) -> Option<Finding> {
    if indexed.numbers.is_raw() {
        return None;
    }
    let (Indices { buffer: name, index_type, offset, .. }, buffer) = (indexed.indices, indexed.buffer);
    let stored = indexed.numbers.component(indexed.numbers.number_at((*offset).try_into().ok()?));
    let read = index_type.component();
    let (stored_name, read_name) = (stored.label(), read.label());
    if !stored.is_integer() {
        let fix = Fix::new(format!("Store them as {read_name}"), move |preset| {
            preset.buffers[buffer].types = vec![read]
        });
        let is_only_indices = case.draw().attributes.iter().all(|attribute| attribute.buffer != *name);
        let detail = format!("`{name}` holds {stored_name}, and the draw reads those bytes as {read_name}.");
        let finding =
            Finding::new(FLOATS, indexed.in_buffer(Field::TYPES), "The indices are stored as floats", detail);
        return Some(finding.with_fix(is_only_indices.then_some(fix)));
    }
    let &right = IndexType::ALL
        .iter()
        .find(|candidate| candidate.bytes() == stored.bytes() && *candidate != index_type)?;
    let (how, effect) = match right.bytes() < read.bytes() {
        // Plain bytes can hold wider indices on purpose; then they all name vertices.
        true if case.call().is_some() && !runs_past_the_end(case) => return None,
        true => ("wide", format!("{} are joined into one", read.bytes() / right.bytes())),
        false => ("narrow", format!("each is cut into {}", right.bytes() / read.bytes())),
    };
    let fix = change(format!("Set the index type to {}", right.label()), case, move |indices| {
        indices.index_type = right
    });
    let detail = format!("`{name}` holds {stored_name}, but the draw reads {read_name}, so {effect}.");
    let title = format!("The indices are read too {how}");
    Some(Finding::new(WRONG_TYPE, indexed.at.field(Field::TYPE), title, detail).with_fix(fix))
}

fn overflow(case: &Case<'_, '_>, indexed: &Indexed<'_>) -> Option<Finding> {
    let (numbers, buffer) = (indexed.numbers, indexed.buffer);
    let number = numbers.faults().iter().find(|fault| fault.kind == FaultKind::Wrapped)?.number;
    let typed = |number| parse_number(&numbers.word(number)).unwrap_or(0.0);
    let largest = (0..numbers.count()).map(typed).fold(0.0, f64::max);
    let &wider = IndexType::ALL
        .iter()
        .find(|candidate| f64::from(candidate.largest()) >= largest)
        .filter(|candidate| candidate.bytes() > numbers.component(number).bytes())?;
    let scale = (wider.bytes() / indexed.indices.index_type.bytes()) as i64;
    let fix = change(format!("Store and read them as {}", wider.label()), case, move |indices| {
        (indices.index_type, indices.offset) = (wider, indices.offset.saturating_mul(scale));
    });
    let fix = fix.and(Fix::new("", move |preset| preset.buffers[buffer].types = vec![wider.component()]));
    let title = format!("Index {} does not fit in {}", typed(number), numbers.component(number).label());
    let detail = format!("It wraps round to {}.", numbers.value(number));
    let finding = Finding::new(OVERFLOW, indexed.in_buffer(Field::TYPES), title, detail);
    // An index that names no vertex at any width is itself what is wrong.
    (!runs_past_the_end(&case.with(&fix))).then(|| finding.with_fix(fix))
}

fn offset(case: &Case<'_, '_>, indexed: &Indexed<'_>) -> Option<Finding> {
    let (offset, size, mode) =
        (indexed.indices.offset, indexed.indices.index_type.bytes() as i64, case.draw().mode);
    let primitive = size * if mode == mode.list() { mode.arity() as i64 } else { 1 };
    let meant = offset
        .checked_mul(size)
        .filter(|meant| offset > 0 && offset % primitive != 0 && meant % primitive == 0)?;
    let fix = change(format!("Set the offset to {meant}"), case, move |indices| indices.offset = meant);
    let fixed = case.with(&fix);
    let detail = format!(
        "Byte {offset} is in the middle of {}. Skipping {} takes {offset} × {size} = {meant} bytes.",
        if offset % size == 0 { "a primitive" } else { "an index" },
        counted(offset, "index")
    );
    let title = "The indices' offset counts indices, not bytes";
    let finding = Finding::new(OFFSET, indexed.at.field(Field::OFFSET), title, detail);
    // In a buffer of whole primitives only; where other data comes first, any start may be right.
    let is_list = indexed.numbers.bytes().len() as i64 % primitive == 0 && indexed.numbers.types().len() == 1;
    ((is_list || offset % size != 0)
        && fixed.call().is_some_and(|call| call.count > 0)
        && !runs_past_the_end(&fixed))
    .then(|| finding.with_fix(fix))
}

/// How many vertices the arrays hold, and the reader of the indices.
fn vertices_held(case: &Case<'_, '_>) -> Option<(usize, IndexReader)> {
    let call = case.call().filter(|_| runs_past_the_end(case))?;
    Some((call.vertices_held(&case.scene)?, call.indices?.reader))
}

fn misnumbered(case: &Case<'_, '_>, indexed: &Indexed<'_>) -> Option<Finding> {
    let (numbers, (held, reader)) = (indexed.numbers, vertices_held(case)?);
    let all = || IndexReader { offset_bytes: 0, ..reader }.read(numbers.bytes(), 0).flatten();
    let (least, most) = (all().min()?, all().max()?);
    if most == reader.index_type.largest()
        && all().all(|index| index == most || (index as usize) < held)
        && case.draw().mode != case.draw().mode.list()
    {
        let fix = change("Turn restart on".to_owned(), case, |indices| indices.restart = true);
        let detail =
            format!("The indices use {most} to start a new primitive, but it is read as vertex {most}.");
        let finding =
            Finding::new(RESTART_OFF, indexed.at.field(Field::RESTART), "Primitive restart is off", detail);
        return Some(finding.with_fix(fix));
    }
    if least == 0 || most as usize != held || numbers.types() != [reader.index_type.component()] {
        return None;
    }
    let vertices = (0..numbers.count()).filter(|&number| numbers.value(number) <= most.into());
    let text = numbers.with_words(vertices.map(|number| (number, (numbers.value(number) - 1.0).to_string())));
    let detail = format!(
        "They run from {least} to {most}, but the {} are numbered 0 to {}.",
        counted(held, "vertex"),
        held - 1
    );
    let finding = Finding::new(FROM_ONE, indexed.in_buffer(Field::DATA), "The indices start at 1", detail)
        .on_line(numbers.text_line(0));
    Some(finding.with_fix(text.map(|text| Fix::numbers("Subtract 1 from every index", indexed.buffer, text))))
}

/// Comes after the layout is checked, since a wrong stride also makes the buffers seem too short.
pub fn out_of_range(case: &Case<'_, '_>) -> Option<Finding> {
    let (indexed, (held, reader)) = (Indexed::of(case)?, vertices_held(case)?);
    let (numbers, call) = (indexed.numbers, case.call().filter(|call| call.count < call.asked)?);
    let position = call.count as usize;
    let index = reader.read(numbers.bytes(), position).next()??;
    let number = numbers.number_at(reader.bytes_of(position).start);
    let detail =
        format!("The buffers hold {}, counted from 0, so the draw stops there.", counted(held, "vertex"));
    let title = format!("Index {index} names a vertex that does not exist");
    let finding = Finding::new(OUT_OF_RANGE, indexed.in_buffer(Field::DATA), title, detail);
    Some(finding.on_word(numbers.text_line(number), &numbers.word(number)))
}

/// A draw that does not come out even, beside a buffer of indices that nothing reads and that would mend it.
pub fn forgotten(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, draw, held) = (case.preset(), case.draw(), case.planned().natural_count?);
    let asked = case.call().filter(|call| call.indices.is_none())?.asked as usize;
    let is_whole = |count: usize| draw.mode != draw.mode.list() || count.is_multiple_of(draw.mode.arity());
    case.scene.buffers().iter().enumerate().find_map(|(buffer, numbers)| {
        let &index_type =
            IndexType::ALL.iter().find(|candidate| numbers.types() == [candidate.component()])?;
        let (count, name) = (numbers.count(), preset.buffers[buffer].name.clone());
        let is_meant =
            if asked > held { count == asked } else { !is_whole(asked) && is_whole(count) && count > held };
        let is_unread = !preset.draws.iter().any(|other| preset.reads(other, buffer));
        if !is_meant || !is_unread || (0..count).any(|number| numbers.value(number) >= held as f64) {
            return None;
        }
        let detail = format!(
            "It takes {} in their own order, from data for {held}. `{name}` has {} for them.",
            counted(asked, "vertex"),
            counted(count, "index")
        );
        let title = format!("The draw does not use the indices in `{name}`");
        let finding = case.finding(FORGOTTEN, Field::INDICES, title, detail);
        let fix = Fix::draw(format!("Draw with `{name}`"), case.index, move |draw| {
            draw.indices = Some(Indices { buffer: name.clone(), index_type, ..Indices::default() });
            draw.count = draw.count.map(|_| count as i64);
        });
        Some(finding.with_fix(case.if_it_shows(fix)?))
    })
}
