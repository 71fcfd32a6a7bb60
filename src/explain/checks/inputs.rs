//! Attributes that do not reach their inputs.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, layout, rule::rules},
    preset::{Attribute, Field, Rgba, Stage, nearest},
    scene::{Feed, ProblemKind},
};

rules! {
    "Inputs";
    Error MISSING_BUFFER "missing-buffer" "An attribute, or a draw's indices, can only read a buffer that exists, under exactly that name.";
    Error WRONG_NAME "attribute-name" "`glGetAttribLocation` answers -1 for a name that the shader does not have, and a pointer set up for -1 feeds nothing.";
    Error WRONG_LOCATION "attribute-location" "A pointer feeds whichever input has its location, and each column of a matrix has a location of its own.";
    Warning UNFED "input-not-fed" "An input with no enabled array reads the constant (0, 0, 0, 1) for every vertex.";
    Warning DISABLED "attribute-disabled" "Setting a pointer is not enough. Until `glEnableVertexAttribArray` is called, the input ignores it and reads a constant.";
    Note UNUSED "attribute-not-used" "The compiler removes an input that never affects the result, and its location becomes -1. The attribute then changes nothing.";
}

pub fn missing_buffer(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, index) = (case.preset(), case.index);
    let problem = case
        .problems()
        .find(|problem| problem.kind == ProblemKind::IllegalCall && problem.at.ends_with(Field::BUFFER))?;
    let row = problem.at.index_in(Field::ATTRIBUTES);
    let old = match row {
        Some(row) => case.draw().attributes[row].buffer.clone(),
        None => case.draw().indices.as_ref()?.buffer.clone(),
    };
    if old.is_empty() && row.is_none() {
        let detail =
            "The index buffer belongs to the vertex array. Bind it while that is bound, and leave it so.";
        return Some(Finding::new(MISSING_BUFFER, problem.at.clone(), "No index buffer is bound", detail));
    }
    let title = match row.filter(|_| old.is_empty()) {
        Some(row) => format!("`{}` points at no buffer", case.name_of(row)),
        None => format!("There is no buffer named `{old}`"),
    };
    let new = nearest(&old, preset.buffers.iter().map(|buffer| buffer.name.as_str()))
        .filter(|new| source::is_near(&old, new) || preset.buffers.len() == 1);
    let detail = new.map_or("The draw is skipped.".to_owned(), |new| format!("There is one named `{new}`."));
    let finding = Finding::new(MISSING_BUFFER, problem.at.clone(), title, detail);
    Some(finding.with_fix(new.map(str::to_owned).map(|new| {
        Fix::draw(format!("Read `{new}`"), index, move |draw| {
            let names = draw.attributes.iter_mut().map(|attribute| &mut attribute.buffer);
            let names = names.chain(draw.indices.as_mut().map(|indices| &mut indices.buffer));
            names.filter(|name| **name == old).for_each(|name| name.clone_from(&new));
        })
    })))
}

/// An input that nothing feeds, and the row that was meant for it.
pub fn wrong_input(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, plan, interface) = (case.draw(), case.planned(), case.interface()?);
    let (input, column) = plan.unfed.first().cloned()?;
    let (wanted, location) = (input.column_name(column), input.location + column);
    let target = |attribute: &Attribute| {
        attribute.location_in(interface).filter(|&location| interface.input_at(location).is_some())
    };
    let is_shared = |row: usize| {
        draw.attributes.iter().filter(|other| target(other) == target(&draw.attributes[row])).count() > 1
    };
    let is_spare = |row: usize| {
        target(&draw.attributes[row]).is_none()
            && (plan.inputs[row].is_none() || draw.attributes[row].location.is_some())
    };
    let likeness = |&row: &usize| {
        let attribute = &draw.attributes[row];
        let spelling = attribute.name.as_ref().map_or(0.0, |name| strsim::jaro_winkler(name, &input.name));
        // Rows are mostly in the order of their inputs.
        let in_order = draw.attributes[..row].iter().filter_map(target).all(|other| other <= location)
            && draw.attributes[row + 1..].iter().filter_map(target).all(|other| other > location);
        let has_its_size = attribute.size == input.glsl_type.rows as i64;
        ((spelling * 10.0) as u32 + 3 * u32::from(has_its_size) + 2 * u32::from(in_order), row)
    };
    let strays = (0..draw.attributes.len())
        .filter(|&row| is_spare(row) || (target(&draw.attributes[row]).is_some() && is_shared(row)));
    let Some(row) = strays.max_by_key(likeness) else {
        let detail = format!(
            "The shader declares `{} {}`, but no attribute is for it, so every vertex reads (0, 0, 0, 1).",
            input.glsl_type, input.name
        );
        let finding = case.finding(UNFED, Field::ATTRIBUTES, format!("Nothing feeds `{wanted}`"), detail);
        let feeding = |input| layout::feeding(&case.scene, &case.plan, case.index, input);
        // A library's shader may have inputs for a feature that is switched off.
        if case.preset().recorded && feeding(None).is_some_and(|all| case.looks_the_same_with(&all)) {
            return Some(finding.into_note());
        }
        return Some(finding.with_fix(feeding(Some(&input))));
    };

    let (stray, at) = (&draw.attributes[row], |field| case.at_attribute(row, field));
    let unfed = format!("Meanwhile nothing feeds `{wanted}`, so it reads (0, 0, 0, 1).");
    let is_for_input = stray.name.as_ref() == Some(&input.name) || stray.location == Some(input.location);
    Some(if input.columns > 1 && stray.column != column && is_for_input {
        let title =
            format!("This attribute is for column {} of `{}`, not column {column}", stray.column, input.name);
        let label = format!("Set column to {column}");
        let fix = Fix::attribute(label, case.index, row, move |attribute| attribute.column = column);
        Finding::new(WRONG_LOCATION, at(Field::COLUMN), title, unfed).with_fix(fix)
    } else if let Some(old) = stray.location {
        let new = location.checked_sub(stray.column)?;
        let title = format!("This attribute is for location {old}, but `{wanted}` is at location {location}");
        let detail = format!("Nothing feeds location {location}, so it reads (0, 0, 0, 1).");
        let label = format!("Set location to {new}");
        let fix = Fix::attribute(label, case.index, row, move |attribute| attribute.location = Some(new));
        Finding::new(WRONG_LOCATION, at(Field::LOCATION), title, detail).with_fix(fix)
    } else {
        let title = match plan.inputs[row] {
            Some(_) => format!("Two attributes are for `{}`", stray.label()),
            None => format!("The vertex shader has no input named `{}`", stray.label()),
        };
        let (label, name) = (format!("Rename it to `{}`", input.name), Some(input.name));
        let fix = Fix::attribute(label, case.index, row, move |attribute| attribute.name.clone_from(&name));
        Finding::new(WRONG_NAME, at(Field::NAME), title, unfed).with_fix(fix)
    })
}

/// Two rows that each have the size of the other's input.
pub fn swapped_inputs(case: &Case<'_, '_>) -> Option<Finding> {
    let (feeds, interface) = (&case.call()?.feeds, case.interface()?);
    let input = |feed: &Feed| interface.input_at(feed.location).map(|(input, _)| input);
    let fits = |feed: &Feed, other: &Feed| {
        input(other).is_some_and(|input| input.glsl_type.rows == feed.pointer.size)
    };
    let mut pairs = feeds.iter().flat_map(|a| feeds.iter().map(move |b| (a, b)));
    let (a, b) = pairs.find(|(a, b)| !fits(a, a) && fits(a, b) && fits(b, a))?;
    let (rows, attributes) = ([a.attribute, b.attribute], &case.draw().attributes);
    let field = if attributes[a.attribute].location.is_some() { Field::LOCATION } else { Field::NAME };
    let targets =
        [b, a].map(|feed| (attributes[feed.attribute].name.clone(), attributes[feed.attribute].location));
    let fix = Fix::draw("Swap them", case.index, move |draw| {
        rows.iter()
            .zip(targets.clone())
            .for_each(|(&row, target)| (draw.attributes[row].name, draw.attributes[row].location) = target);
    });
    let describe = |feed: &Feed| {
        input(feed).map(|input| format!("`{} {}` gets {}", input.glsl_type, input.name, feed.pointer.size))
    };
    let detail = format!("{} components, and {}.", describe(a)?, describe(b)?);
    let title = "Two attributes feed each other's inputs";
    let finding = Finding::new(WRONG_LOCATION, case.at_attribute(a.attribute, field), title, detail);
    // Sizes alone could be a coincidence, unless the rows are out of order too.
    (field == Field::LOCATION && (a.attribute < b.attribute) != (a.location < b.location))
        .then(|| finding.with_fix(fix))
}

pub fn disabled(case: &Case<'_, '_>) -> Option<Finding> {
    // A constant that was set shows that it is disabled on purpose.
    let is_forgotten = |(_, attribute): &(usize, &Attribute)| {
        !attribute.enabled
            && attribute.constant == Rgba::default()
            && case.input_fed_by(attribute).is_some()
            && case.preset().buffer_index(&attribute.buffer).is_some()
    };
    let (row, attribute) = case.draw().attributes.iter().enumerate().find(is_forgotten)?;
    let detail = format!(
        "It points at `{}`, but every vertex reads the constant (0, 0, 0, 1) instead.",
        attribute.buffer
    );
    let fix = Fix::attribute("Enable it", case.index, row, |attribute| attribute.enabled = true);
    let title = format!("`{}` is disabled", case.name_of(row));
    Some(Finding::new(DISABLED, case.at_attribute(row, Field::ENABLED), title, detail).with_fix(fix))
}

/// A row that feeds nothing, while every input is fed.
pub fn unused(case: &Case<'_, '_>) -> Option<Finding> {
    let attributes = case.interface().map(|_| &case.draw().attributes)?;
    let row = attributes
        .iter()
        .position(|attribute| attribute.enabled && case.input_fed_by(attribute).is_none())?;
    let at = case
        .at_attribute(row, if attributes[row].location.is_some() { Field::LOCATION } else { Field::NAME });
    let Some(name) = &case.planned().inputs[row] else {
        let title = format!("The vertex shader has no input for `{}`", attributes[row].label());
        return Some(Finding::new(UNUSED, at, title, "This attribute feeds nothing."));
    };
    let code = source::code(case.expanded(Stage::Vertex)?);
    let why = match code.iter().filter(|token| token.text == name).count() {
        0 | 1 => "The vertex shader declares it but never reads it",
        _ => "Nothing that is made from it reaches the picture",
    };
    let detail = format!("{why}, so the compiler removed it.");
    Some(Finding::new(UNUSED, at, format!("`{name}` is optimized away"), detail))
}
