//! A repair put into words, with the preset's own numbers.

use super::{
    OFFSET_IN_COMPONENTS, STRIDE_IN_COMPONENTS, STRIDE_ZERO, SWAPPED, WRONG_DIVISOR, WRONG_OFFSET,
    WRONG_SIZE, WRONG_STRIDE, WRONG_TYPE,
    fit::{Evidence, whole},
    repairs::{Repair, Slip},
};
use crate::{
    counts::{counted, plural},
    explain::{Case, Finding, checks::counts},
    preset::{Attribute, Choice, Component, Field},
    vertex::Pointer,
};

pub fn finding(case: &Case<'_, '_>, evidence: &Evidence<'_>, repair: &Repair) -> Option<Finding> {
    let (finding, label) = match repair.attributes.first() {
        Some((row, new)) => of_attribute(case, evidence, repair, *row, new)?,
        None => of_count(case, repair)?,
    };
    let label = if repair.attributes.len() > 1 && repair.slip != Slip::Swapped {
        all_of(case, repair, label)
    } else {
        label
    };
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
    let at = |field| case.at_attribute(row, field);
    let set = |field: &str, value: &dyn std::fmt::Display| format!("Set {field} to {value}");
    let owner = if new.divisor > 0 { "instance" } else { "vertex" };
    let second = Pointer::new(old).ok().map(|pointer| pointer.bytes_of(1).start);
    let drift = second
        .map(|start| {
            format!(
                "But {owner} 1 is read from byte {start}, where it should be byte {}.",
                new.offset + new.stride
            )
        })
        .unwrap_or_default();
    let lands = lands_in(case, row);

    Some(match repair.slip {
        Slip::StrideInComponents if new.stride != old.stride => {
            let also = if repair
                .attributes
                .iter()
                .any(|(row, new)| new.offset != case.draw().attributes[*row].offset)
            {
                " The offsets count them too."
            } else {
                ""
            };
            let detail =
                format!("From one {owner} to the next there are {}.{also}", sum(old.stride, new.stride));
            (
                Finding::new(
                    STRIDE_IN_COMPONENTS,
                    at(Field::STRIDE),
                    format!("The stride of `{name}` counts {noun}s, not bytes"),
                    detail,
                ),
                set("stride", &new.stride),
            )
        }
        Slip::StrideInComponents | Slip::OffsetInComponents => {
            let detail = format!(
                "It starts at byte {}{lands}. It should skip {}.",
                old.offset,
                sum(old.offset, new.offset)
            );
            (
                Finding::new(
                    OFFSET_IN_COMPONENTS,
                    at(Field::OFFSET),
                    format!("The offset of `{name}` counts {noun}s, not bytes"),
                    detail,
                ),
                set("offset", &new.offset),
            )
        }
        Slip::Swapped => {
            let detail = format!(
                "It has stride {} and offset {}, and fits `{buffer}` the other way round.",
                old.stride, old.offset
            );
            (
                Finding::new(
                    SWAPPED,
                    at(Field::STRIDE),
                    format!("The stride and the offset of `{name}` are swapped"),
                    detail,
                ),
                "Swap them".to_owned(),
            )
        }
        Slip::Stride => {
            let record = format!("Each {owner} takes {} bytes of `{buffer}`.", new.stride);
            let length = old.component.length(whole(old.size)) as i64;
            let (rule, title) = match old.stride {
                0 => (STRIDE_ZERO, format!("Stride 0 packs `{name}` tightly, but other numbers lie between")),
                stride if stride == length => {
                    (WRONG_STRIDE, format!("The stride of `{name}` covers only `{name}` itself"))
                }
                stride => (
                    WRONG_STRIDE,
                    format!(
                        "The stride of `{name}` is too {}",
                        if stride < new.stride { "short" } else { "long" }
                    ),
                ),
            };
            (
                Finding::new(rule, at(Field::STRIDE), title, format!("{record} {drift}")),
                set("stride", &new.stride),
            )
        }
        Slip::Offset => {
            let title = if old.offset == 0 {
                format!("`{name}` needs an offset")
            } else {
                format!("`{name}` starts in the wrong place")
            };
            let detail = format!(
                "It starts at byte {}{lands}. The numbers that fit it start at byte {}.",
                old.offset, new.offset
            );
            (Finding::new(WRONG_OFFSET, at(Field::OFFSET), title, detail), set("offset", &new.offset))
        }
        Slip::SizeInBytes => {
            let detail = format!("{} bytes are {}.", old.size, counted(new.size, self::noun(old.component)));
            (
                Finding::new(
                    WRONG_SIZE,
                    at(Field::SIZE),
                    format!("The size of `{name}` counts bytes, not components"),
                    detail,
                ),
                set("size", &new.size),
            )
        }
        Slip::Size => {
            let detail = format!(
                "It is {}, but `{buffer}` has {} for it in each {owner}.",
                old.size,
                counted(new.size, "number")
            );
            (
                Finding::new(
                    WRONG_SIZE,
                    at(Field::SIZE),
                    format!("The size of `{name}` does not fit its data"),
                    detail,
                ),
                set("size", &new.size),
            )
        }
        Slip::Type => {
            let (stored, read) = (new.component.label(), old.component.label());
            let garbled = Pointer::new(old)
                .ok()
                .and_then(|pointer| pointer.fetch(numbers.bytes(), 0))
                .map(|value| crate::trace::shown(value[0]));
            let first = numbers.number_at(whole(new.offset));
            let example = garbled.filter(|_| first < numbers.count()).map(|garbled| {
                format!(" Its first number, {}, comes out as {garbled}.", numbers.word(first))
            });
            let detail = format!(
                "`{buffer}` holds {stored} there, and `type` must say how the numbers are stored.{}",
                example.unwrap_or_default()
            );
            (
                Finding::new(
                    WRONG_TYPE,
                    at(Field::TYPE),
                    format!("`{name}` reads {stored} as {read}"),
                    detail,
                ),
                set("type", &stored),
            )
        }
        _ => {
            let held = Pointer::new(old).ok()?.capacity(numbers.bytes().len());
            let (vertices, instances) = (
                counted(evidence.vertices(case.draw()).0.end, "vertex"),
                counted(case.draw().instances, "instance"),
            );
            let title = match (old.divisor, new.divisor) {
                (0, _) => format!("`{name}` moves on with each vertex, not with each instance"),
                (_, 0) => format!("`{name}` moves on with each instance, not with each vertex"),
                (divisor, _) => format!("`{name}` moves on only after {divisor} instances"),
            };
            let detail = format!(
                "`{buffer}` has {} for it, and the draw has {instances} of {vertices}.",
                counted(held, "value")
            );
            (Finding::new(WRONG_DIVISOR, at(Field::DIVISOR), title, detail), set("divisor", &new.divisor))
        }
    })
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
        return Some((
            Finding::new(
                counts::TOO_LARGE,
                case.at(Field::INSTANCES),
                "There are more instances than data",
                detail,
            ),
            format!("Set instances to {held}"),
        ));
    }
    let (old, new, unit) =
        (draw.count?, repair.count?, if draw.indices.is_some() { "index" } else { "vertex" });
    let (rule, title, detail) = match repair.slip {
        Slip::CountTimes(factor, what) => {
            let detail = format!(
                "Each {unit} has {}, so {} are {old} ÷ {factor} = {}.",
                counted(factor, what),
                counted(old, what),
                counted(new, unit)
            );
            (counts::IN_NUMBERS, format!("The count is of {what}s, not of {}", plural(unit)), detail)
        }
        Slip::CountAsEnd => {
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
    Some((Finding::new(rule, case.at(Field::COUNT), title, detail), format!("Set count to {new}")))
}
