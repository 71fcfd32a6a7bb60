//! Counts that are too small, or that leave vertices over. Ones that are too large are the layout's to weigh.

use crate::{
    counts::{counted, plural},
    explain::{Case, Finding, Fix, layout, rule::rules},
    glsl::Primitive,
    preset::{Choice, Field, Mode},
};

rules! {
    "Counts";
    Error IN_NUMBERS "count-in-numbers" "`count` is the number of vertices. The length of the array counts every component of every vertex, and `sizeof` every byte.";
    Error AS_END "count-is-an-end" "`count` says how many vertices to take from `first` on, not where to stop.";
    Error TOO_LARGE "count-too-large" "A draw can take only as many vertices, or instances, as its buffers hold.";
    Warning IN_PRIMITIVES "count-in-primitives" "`count` is the number of vertices or indices, not of the triangles or lines that they make.";
    Warning OF_VERTICES "count-of-vertices" "With indices, `count` is the number of indices. Most vertices are used several times, so there are more indices than vertices.";
    Warning LEFTOVER "leftover-vertices" "Vertices that do not complete a primitive are dropped without an error.";
    Warning NOTHING_ASKED "nothing-to-draw" "A count of 0, or 0 instances, is legal and draws nothing. A plain draw is 1 instance.";
}

fn set_count(case: &Case<'_, '_>, count: usize) -> Fix {
    Fix::draw(format!("Set count to {count}"), case.index, move |draw| draw.count = Some(count as i64))
}

pub fn no_instances(case: &Case<'_, '_>) -> Option<Finding> {
    let call = case.call().filter(|_| case.draw().instances == 0)?;
    let instanced = call.feeds.iter().filter(|feed| feed.pointer.divisor > 0);
    let held = instanced.map(|feed| feed.capacity(&case.scene) * feed.pointer.divisor as usize).min();
    let detail = held.map_or("A plain draw is one instance.".to_owned(), |held| {
        format!("The buffers hold data for {}.", counted(held, "instance"))
    });
    let instances = held.unwrap_or(1) as i64;
    let fix = Fix::draw(format!("Set instances to {instances}"), case.index, move |draw| {
        draw.instances = instances
    });
    let finding = case.finding(NOTHING_ASKED, Field::INSTANCES, "The draw asks for 0 instances", detail);
    Some(finding.with_fix(case.if_it_shows(fix)))
}

pub fn too_few(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, call, held) = (case.draw(), case.call()?, case.planned().natural_count?);
    let count = usize::try_from(draw.count?).ok().filter(|&count| count < held)?;
    let (unit, noun) =
        (if call.indices.is_some() { "index" } else { "vertex" }, Primitive::of(draw.mode).noun());
    let is_list = draw.mode == draw.mode.list();
    let primitives =
        if is_list { held / draw.mode.arity() } else { held.saturating_sub(draw.mode.arity() - 1) };
    let vertices = call.vertices_held(&case.scene);
    let (at, held_text) = (case.at(Field::COUNT), counted(held, unit));
    let finding = match count {
        0 => Finding::new(NOTHING_ASKED, at, "The count is 0", format!("The data holds {held_text}.")),
        _ if call.indices.is_some() && vertices == Some(count) => {
            let detail = format!(
                "There are {}, but {held_text}, and only the first {count} are drawn.",
                counted(count, "vertex")
            );
            Finding::new(OF_VERTICES, at, "The count is of vertices, not of indices", detail)
        }
        _ if count == primitives
            && draw.mode != Mode::Points
            && (!is_list || held % draw.mode.arity() == 0) =>
        {
            let detail = format!(
                "The data holds {held_text}, which make {}, and only the first {count} are drawn.",
                counted(count, noun)
            );
            let title = format!("The count is of {noun}s, not of {}", plural(unit));
            Finding::new(IN_PRIMITIVES, at, title, detail)
        }
        _ => return None,
    };
    // With a wrong layout, what the data seems to hold means nothing.
    if !layout::is_sound(&case.with(&set_count(case, held))) {
        return None;
    }
    // The count may well be meant where it draws whole primitives, and the draw starts elsewhere or has company.
    let shares_data =
        |other: &&crate::preset::Draw| call.feeds.iter().any(|feed| case.preset().reads(other, feed.buffer));
    let is_part = draw.first > 0
        || call.indices.is_some_and(|indices| indices.reader.offset_bytes > 0)
        || case.preset().draws.iter().filter(shares_data).count() > 1;
    let is_whole = count >= draw.mode.arity() && (!is_list || count % draw.mode.arity() == 0);
    let finding = finding.with_fix(set_count(case, held));
    match (is_whole, is_part, is_list) {
        (true, true, _) => None,
        (true, false, false) => Some(finding.into_note()),
        _ => Some(finding),
    }
}

pub fn leftover(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, call) = (case.draw(), case.call().filter(|call| call.count == call.asked)?);
    let (count, arity) = (call.count as usize, draw.mode.arity());
    let over = if draw.mode == draw.mode.list() || count < arity { count % arity } else { 0 };
    if over == 0 || call.indices.is_some_and(|indices| indices.reader.restart) {
        return None;
    }
    let (noun, held) = (Primitive::of(draw.mode).noun(), case.planned().natural_count);
    let title = format!("{} left over", counted(over, "vertex") + if over == 1 { " is" } else { " are" });
    let is_polygon =
        draw.mode == Mode::Triangles && held == Some(count) && count > arity && call.indices.is_none();
    let hint = if is_polygon { " Corners that triangles share need indices, a strip or a fan." } else { "" };
    let detail = format!("{} takes {arity} to a {noun}, and the count is {count}.{hint}", draw.mode.label());
    let fix = held
        .filter(|&held| held % arity == 0 && held > count)
        .map(|held| if held - count < 2 * arity { held } else { count - over + arity });
    let fix = fix.map(|count| set_count(case, count));
    Some(case.finding(LEFTOVER, Field::COUNT, title, detail).with_fix(fix))
}
