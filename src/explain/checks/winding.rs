//! Triangles that are culled, all of them or the ones that wind the other way.

mod surfaces;

use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    preset::{Choice, Face, Field, FieldPath, Mode, State, Winding},
    scene::{Feed, IndexFeed},
    trace::{Fate, winds_counter_clockwise},
};

rules! {
    "Culling";
    Warning ALL_CULLED "all-culled" "With culling on, the order of a triangle's corners on screen decides which side is seen. By default counter-clockwise is the front.";
    Warning MIXED "mixed-winding" "All triangles of a surface must go round the same way. With culling on, the others leave holes.";
}

/// Past this many triangles, looking for neighbours is not worth the wait.
const MOST_TRIANGLES: usize = 200_000;

pub fn all_culled(case: &Case<'_, '_>) -> Option<Finding> {
    let (trace, state) = (case.trace()?, case.draw().state);
    let culled = trace
        .fates
        .iter()
        .position(|&fate| fate == Fate::Culled)
        .filter(|_| !trace.fates.contains(&Fate::Drawn))?;
    let corners: Vec<_> = trace.positions(culled).collect();
    let way = if winds_counter_clockwise(&corners) { "counter-clockwise" } else { "clockwise" };
    let (field, label, new) = match (state.cull?, state.front) {
        (Face::Front | Face::FrontAndBack, _) => {
            (Field::CULL, "Cull BACK instead", State { cull: Some(Face::Back), ..state })
        }
        (Face::Back, Winding::Cw) => {
            (Field::FRONT, "Make CCW the front", State { front: Winding::Ccw, ..state })
        }
        (Face::Back, Winding::Ccw) => {
            (Field::FRONT, "Make CW the front", State { front: Winding::Cw, ..state })
        }
    };
    // A triangle with no area has no winding, and culling is not what hides it.
    let fix = case.if_it_shows(Fix::draw(label, case.index, move |draw| draw.state = new));
    if fix.is_none() && !case.trying(|preset| preset.draws[case.index].state.cull = None).is_visible() {
        return None;
    }
    let detail = format!(
        "The corners go {way} on screen, the front is {}, and {} is culled.",
        state.front.label(),
        state.cull?.label()
    );
    let title = if trace.fates.len() == 1 { "The triangle is culled" } else { "Every triangle is culled" };
    Some(Finding::new(ALL_CULLED, case.at_state(field), title, detail).with_fix(fix))
}

pub fn mixed(case: &Case<'_, '_>) -> Option<Finding> {
    case.draw().state.cull?;
    let trace = case.trace().filter(|trace| {
        trace.mode == Mode::Triangles
            && (!trace.has_geometry() || trace.fates.contains(&Fate::Culled))
            && trace.assembly.primitives() <= MOST_TRIANGLES
    })?;
    let state = case.draw().state;
    let flipped = surfaces::flipped(trace, &state);
    let (call, &first) = (case.call()?, flipped.first()?);
    let slots = |triangle: usize| [1, 2].map(|corner| trace.assembly.primitive(triangle)[corner] as usize);
    // Swapping the last two corners turns a triangle round: its indices, or else all of its numbers.
    let swaps = |buffer: usize| -> Option<Vec<(usize, usize)>> {
        let numbers = &case.scene.buffers()[buffer];
        let mut swaps = Vec::new();
        for [a, b] in flipped.iter().map(|&triangle| slots(triangle)) {
            let places: Vec<_> = match call.indices {
                Some(IndexFeed { reader, .. }) => {
                    let bytes = [a, b].map(|slot| reader.bytes_of(trace.assembly.position(slot)));
                    vec![bytes.map(|bytes| numbers.numbers_in(bytes, reader.index_type.component()))]
                }
                None => {
                    let feeds =
                        call.feeds.iter().filter(|feed| feed.buffer == buffer && feed.pointer.divisor == 0);
                    let numbers_of = |Feed { pointer, .. }: &Feed| {
                        let bytes = [a, b].map(|slot| pointer.bytes_of(trace.vertex(slot) as usize));
                        bytes.map(|bytes| numbers.numbers_in(bytes, pointer.component))
                    };
                    feeds.map(numbers_of).collect()
                }
            };
            for [a, b] in places {
                swaps.extend(a?.zip(b?).flat_map(|(a, b)| [(a, b), (b, a)]));
            }
        }
        swaps.sort_unstable();
        swaps.dedup_by_key(|(number, _)| *number);
        Some(swaps)
    };
    let mut buffers: Vec<usize> = call.indices.map_or_else(
        || call.feeds.iter().filter(|feed| feed.pointer.divisor == 0).map(|feed| feed.buffer).collect(),
        |indices| vec![indices.buffer],
    );
    buffers.dedup();
    let turn = |&buffer: &usize| {
        let numbers = &case.scene.buffers()[buffer];
        let words = swaps(buffer)?.into_iter().map(|(number, other)| (number, numbers.word(other)));
        Some(Fix::numbers("Reverse the order of the corners", buffer, numbers.with_words(words)?))
    };
    let fixes: Option<Vec<Fix>> = buffers.iter().map(turn).collect();
    let fix = fixes.and_then(|fixes| fixes.into_iter().reduce(Fix::and));
    let fix = fix.filter(|fix| {
        case.with(fix).trace().is_some_and(|trace| surfaces::flipped(trace, &state).is_empty())
    });

    let title = format!(
        "{} the other way round",
        counted(flipped.len(), "triangle") + if flipped.len() == 1 { " goes" } else { " go" }
    );
    let vertices: Vec<String> =
        trace.rows_of(0, first).iter().map(|&row| trace.vertex(row).to_string()).collect();
    let detail = format!(
        "Triangle {first} ({}) winds against its neighbours, so culling takes the wrong side of it.",
        vertices.join(", ")
    );
    let Some(&buffer) = buffers.first() else {
        return Some(case.finding(MIXED, Field::VERTEX, title, detail));
    };
    let line = swaps(buffer).and_then(|swaps| case.scene.buffers()[buffer].text_line(swaps.first()?.0));
    let at = FieldPath::buffer(buffer).field(Field::DATA);
    Some(Finding::new(MIXED, at, title, detail).on_line(line).with_fix(fix))
}
