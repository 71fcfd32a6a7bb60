//! A repair put into words, with the preset's own numbers.

use super::{
    OFFSET_IN_COMPONENTS, STRIDE_IN_COMPONENTS, STRIDE_ZERO, SWAPPED, WRONG_DIVISOR, WRONG_OFFSET,
    WRONG_SIZE, WRONG_STRIDE, WRONG_TYPE,
    fit::{Evidence, whole},
    repairs::{Mistake, Repair},
};
use crate::{
    counts::{counted, plural},
    explain::{Case, Finding, checks::counts},
    preset::{Attribute, Choice, Component, Field},
    trace::shown,
    vertex::Pointer,
};

pub fn finding(case: &Case<'_, '_>, evidence: &Evidence<'_>, repair: &Repair) -> Option<Finding> {
    let (finding, label) = match repair.attributes.first() {
        Some((row, new)) => of_attribute(case, evidence, repair, *row, new)?,
        None => of_count(case, repair)?,
    };
    let changes_several = repair.attributes.len() > 1 && repair.mistake != Mistake::Swapped;
    let label = if changes_several { all_of(case, repair, label) } else { label };
    Some(finding.with_fix(repair.fix(case.index, label)))
}

/// A label that is true of every row that changes.
fn all_of(case: &Case<'_, '_>, repair: &Repair, label: String) -> String {
    let changes = |(row, new): &(usize, Attribute)| {
        let old = &case.draw().attributes[*row];
        let changed = |old: i64, new: i64| (old != new).then_some(new);
        (
            changed(old.size, new.size),
            changed(old.stride, new.stride),
            changed(old.offset, new.offset),
            (old.divisor != new.divisor).then_some(new.divisor),
        )
    };
    let count = repair.attributes.len();
    match repair.attributes.iter().all(|other| changes(other) == changes(&repair.attributes[0])) {
        true => format!("{label} in {count} attributes"),
        false => format!("Correct {count} attributes"),
    }
}

fn noun(component: Component) -> &'static str {
    match component {
        Component::F32 => "float",
        Component::F64 => "double",
        _ => "number",
    }
}

fn of_attribute(
    case: &Case<'_, '_>,
    evidence: &Evidence<'_>,
    repair: &Repair,
    row: usize,
    new: &Attribute,
) -> Option<(Finding, String)> {
    let old = &case.draw().attributes[row];
    let (_, numbers) = evidence.numbers(old)?;
    let (name, buffer) = (case.name_of(row), &old.buffer);
    let noun = if numbers.types().len() == 1 { noun(numbers.component(0)) } else { "number" };
    let sum = |count: i64, bytes: i64| match numbers.types() {
        [only] => format!(
            "{}, and each takes {}: {count} × {} = {bytes}",
            counted(count, noun),
            counted(only.bytes(), "byte"),
            only.bytes()
        ),
        _ => format!("{}, which take {bytes} bytes", counted(count, noun)),
    };

    let owner = if new.divisor > 0 { "instance" } else { "vertex" };
    let pointer = Pointer::new(old).ok();
    let start = format!("It starts at byte {}{}.", old.offset, lands_in(case, row));

    let (rule, field, title, detail) = match repair.mistake {
        Mistake::StrideInComponents if new.stride != old.stride => {
            let moves = |(row, new): &(usize, Attribute)| new.offset != case.draw().attributes[*row].offset;
            let also = if repair.attributes.iter().any(moves) { " The offsets count them too." } else { "" };
            let title = format!("The stride of `{name}` counts {noun}s, not bytes");
            let detail =
                format!("From one {owner} to the next there are {}.{also}", sum(old.stride, new.stride));
            (STRIDE_IN_COMPONENTS, Field::STRIDE, title, detail)
        }
        Mistake::StrideInComponents | Mistake::OffsetInComponents => {
            let title = format!("The offset of `{name}` counts {noun}s, not bytes");
            let detail = format!("{start} It should skip {}.", sum(old.offset, new.offset));
            (OFFSET_IN_COMPONENTS, Field::OFFSET, title, detail)
        }
        Mistake::Swapped => {
            let Attribute { stride, offset, .. } = old;
            let title = format!("The stride and the offset of `{name}` are swapped");
            let detail = format!(
                "It has stride {stride} and offset {offset}, and fits `{buffer}` the other way round."
            );
            (SWAPPED, Field::STRIDE, title, detail)
        }
        Mistake::Stride => {
            let length = old.component.length(whole(old.size)) as i64;
            let title = match old.stride {
                0 => format!("Stride 0 packs `{name}` tightly, but other numbers lie between"),
                stride if stride == length => format!("The stride of `{name}` covers only `{name}` itself"),
                stride if stride < new.stride => format!("The stride of `{name}` is too short"),
                _ => format!("The stride of `{name}` is too long"),
            };
            let drift = pointer.map_or(String::new(), |pointer| {
                let (read, meant) = (pointer.bytes_of(1).start, new.offset + new.stride);
                format!("But {owner} 1 is read from byte {read}, where it should be byte {meant}.")
            });
            let detail = format!("Each {owner} takes {} bytes of `{buffer}`. {drift}", new.stride);
            (if old.stride == 0 { STRIDE_ZERO } else { WRONG_STRIDE }, Field::STRIDE, title, detail)
        }
        Mistake::Offset => {
            let fault = if old.offset == 0 { "needs an offset" } else { "starts in the wrong place" };
            let detail = format!("{start} The numbers that fit it start at byte {}.", new.offset);
            (WRONG_OFFSET, Field::OFFSET, format!("`{name}` {fault}"), detail)
        }
        Mistake::SizeInBytes => {
            let detail = format!("{} bytes are {}.", old.size, counted(new.size, self::noun(old.component)));
            (WRONG_SIZE, Field::SIZE, format!("The size of `{name}` counts bytes, not components"), detail)
        }
        Mistake::Size => {
            let held = counted(new.size, "number");
            let detail = format!("It is {}, but `{buffer}` has {held} for it in each {owner}.", old.size);
            (WRONG_SIZE, Field::SIZE, format!("The size of `{name}` does not fit its data"), detail)
        }
        Mistake::Type => {
            let (stored, read) = (new.component.label(), old.component.label());
            let first = numbers.number_at(whole(new.offset));
            let garbled = pointer.and_then(|pointer| pointer.fetch(numbers.bytes(), 0));
            let example = garbled.filter(|_| first < numbers.count()).map_or(String::new(), |garbled| {
                format!(" Its first number, {}, comes out as {}.", numbers.word(first), shown(garbled[0]))
            });
            let detail = format!(
                "`{buffer}` holds {stored} there, and `type` must say how the numbers are stored.{example}"
            );
            (WRONG_TYPE, Field::TYPE, format!("`{name}` reads {stored} as {read}"), detail)
        }
        _ => {
            let held = counted(pointer?.capacity(numbers.bytes().len()), "value");
            let vertices = counted(evidence.vertices(case.draw()).0.end, "vertex");
            let instances = counted(case.draw().instances, "instance");
            let title = match (old.divisor, new.divisor) {
                (0, _) => format!("`{name}` moves on with each vertex, not with each instance"),
                (_, 0) => format!("`{name}` moves on with each instance, not with each vertex"),
                (divisor, _) => format!("`{name}` moves on only after {divisor} instances"),
            };
            let detail = format!("`{buffer}` has {held} for it, and the draw has {instances} of {vertices}.");
            (WRONG_DIVISOR, Field::DIVISOR, title, detail)
        }
    };
    let label = match field {
        _ if repair.mistake == Mistake::Swapped => "Swap them".to_owned(),
        Field::STRIDE => format!("Set stride to {}", new.stride),
        Field::OFFSET => format!("Set offset to {}", new.offset),
        Field::SIZE => format!("Set size to {}", new.size),
        Field::TYPE => format!("Set type to {}", new.component.label()),
        _ => format!("Set divisor to {}", new.divisor),
    };
    Some((Finding::new(rule, case.at_attribute(row, field), title, detail), label))
}

/// `, in the middle of `a_position``, if an attribute starts inside another.
fn lands_in(case: &Case<'_, '_>, row: usize) -> String {
    let (attributes, offset) = (&case.draw().attributes, whole(case.draw().attributes[row].offset));
    let readers = case
        .preset()
        .buffer_index(&attributes[row].buffer)
        .map(|buffer| case.plan.readers(&case.scene, case.index, buffer));
    let other = readers
        .into_iter()
        .flatten()
        .find(|reader| reader.attribute != row && reader.element_over(offset..offset + 1).is_some());
    other.map_or(String::new(), |other| {
        let place =
            if other.pointer.offset_bytes == offset { "the same place as" } else { "in the middle of" };
        format!(", {place} `{}`", case.name_of(other.attribute))
    })
}

fn of_count(case: &Case<'_, '_>, repair: &Repair) -> Option<(Finding, String)> {
    let draw = case.draw();
    if let Some(held) = repair.instances {
        let detail = format!("It asks for {}, and the buffers hold data for {held}.", draw.instances);
        let title = "There are more instances than data";
        let finding = case.finding(counts::TOO_LARGE, Field::INSTANCES, title, detail);
        return Some((finding, format!("Set instances to {held}")));
    }
    let (old, new, unit) =
        (draw.count?, repair.count?, if draw.indices.is_some() { "index" } else { "vertex" });
    let (rule, title, detail) = match repair.mistake {
        Mistake::CountTimes(factor, what) => {
            let detail = format!(
                "Each {unit} has {}, so {} are {old} ÷ {factor} = {}.",
                counted(factor, what),
                counted(old, what),
                counted(new, unit)
            );
            (counts::IN_NUMBERS, format!("The count is of {what}s, not of {}", plural(unit)), detail)
        }
        Mistake::CountAsEnd => {
            let detail =
                format!("From vertex {0} up to vertex {old} there are {old} − {0} = {new}.", draw.first);
            (counts::AS_END, "The count says where to stop, not how many".to_owned(), detail)
        }
        _ => (
            counts::TOO_LARGE,
            "The count is more than the data holds".to_owned(),
            format!("It is {old}, and there is data for {}.", counted(new, unit)),
        ),
    };
    Some((case.finding(rule, Field::COUNT, title, detail), format!("Set count to {new}")))
}
