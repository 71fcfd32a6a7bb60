//! Every change to a draw that would undo one plausible slip.

mod counts;
mod places;
mod pointers;

pub use places::places_for;

use super::fit::{Evidence, whole};
use crate::{
    explain::Fix,
    preset::{Attribute, Draw},
};

/// What the user got wrong, if this repair is the right one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    StrideInComponents,
    OffsetInComponents,
    Swapped,
    Stride,
    Offset,
    SizeInBytes,
    Size,
    Type,
    Divisor,
    /// The count was multiplied by this many numbers, or bytes, to a vertex.
    CountTimes(i64, &'static str),
    CountAsEnd,
    Count,
    Instances,
}

#[derive(Clone, Debug)]
pub struct Repair {
    pub slip: Slip,
    /// The attributes that change, each with its row.
    pub attributes: Vec<(usize, Attribute)>,
    pub count: Option<i64>,
    pub instances: Option<i64>,
    /// How unlikely the slip is, on the scale of `Fit::score`. An exact sum behind it makes it likelier.
    pub cost: f64,
}

impl Repair {
    pub fn applied_to(&self, draw: &Draw) -> Draw {
        let mut draw = draw.clone();
        for (row, new) in &self.attributes {
            // Only the layout: an earlier fix to the row's name may have been passed over.
            if let Some(own) = draw.attributes.get_mut(*row) {
                (own.size, own.component, own.stride, own.offset, own.divisor) =
                    (new.size, new.component, new.stride, new.offset, new.divisor);
            }
        }
        (draw.count, draw.instances) = (self.count.or(draw.count), self.instances.unwrap_or(draw.instances));
        draw
    }

    pub fn fix(&self, draw: usize, label: String) -> Fix {
        let repair = self.clone();
        Fix::draw(label, draw, move |draw| *draw = repair.applied_to(draw))
    }
}

struct Repairs<'a> {
    evidence: &'a Evidence<'a>,
    draw: &'a Draw,
    /// The enabled attributes that have a buffer.
    rows: Vec<usize>,
    vertices: i64,
    found: Vec<Repair>,
}

pub fn all(evidence: &Evidence<'_>, draw: &Draw) -> Vec<Repair> {
    let mut repairs = Repairs::new(evidence, draw);
    // A slip is made in one call, in every call for one buffer or one matrix, or in all of them.
    let rows = repairs.rows.clone();
    let alike = |key: fn(&Attribute) -> Option<&String>| {
        let rows = &rows;
        rows.iter().map(move |&row| {
            rows.iter()
                .copied()
                .filter(|&other| key(&draw.attributes[other]) == key(&draw.attributes[row]))
                .collect()
        })
    };
    let mut groups: Vec<Vec<usize>> = rows.iter().map(|&row| vec![row]).collect();
    groups.extend(alike(|own| Some(&own.buffer)).chain(alike(|own| own.name.as_ref())).chain([rows.clone()]));
    // All that goes by instance may lie in several buffers, which then hold equally many elements.
    let held = |row: usize| evidence.capacity(&draw.attributes[row]);
    groups.extend(
        rows.iter().map(|&row| rows.iter().copied().filter(|&other| held(other) == held(row)).collect()),
    );
    groups.retain(|group| !group.is_empty());
    groups.sort();
    groups.dedup();
    groups.iter().for_each(|group| repairs.of_group(group));
    rows.iter().for_each(|&row| repairs.of_row(row));
    repairs.of_pairs();
    repairs.of_counts();
    let is_sensible = |(row, new): &(usize, Attribute)| {
        let old = &draw.attributes[*row];
        lines_up(evidence, old, new) && !(stride(new) < stride(old) && evidence.is_borne_out(old))
    };
    repairs.found.retain(|repair| repair.attributes.iter().all(is_sensible));
    repairs.found
}

/// Whether a new offset lies in the buffer, and it and a new stride are aligned, or as the data's own types have it.
fn lines_up(evidence: &Evidence<'_>, old: &Attribute, new: &Attribute) -> bool {
    let Some((_, numbers)) = evidence.numbers(new) else { return true };
    let is_aligned = |count: i64| {
        count % bytes(new) == 0
            || (numbers.types().len() > 1
                && numbers.byte_offset(numbers.number_at(whole(count))) == whole(count))
    };
    let is_inside = whole(new.offset) + length(new) as usize <= numbers.bytes().len();
    (new.offset == old.offset || (is_inside && is_aligned(new.offset)))
        && (new.stride == old.stride || is_aligned(new.stride))
}

fn bytes(attribute: &Attribute) -> i64 {
    attribute.component.bytes() as i64
}

fn length(attribute: &Attribute) -> i64 {
    attribute.component.length(attribute.size.clamp(0, 64) as usize) as i64
}

fn stride(attribute: &Attribute) -> i64 {
    if attribute.stride == 0 { length(attribute) } else { whole(attribute.stride) as i64 }
}

impl<'a> Repairs<'a> {
    fn new(evidence: &'a Evidence<'a>, draw: &'a Draw) -> Self {
        let rows = (0..draw.attributes.len())
            .filter(|&row| evidence.numbers(&draw.attributes[row]).is_some())
            .take(32)
            .collect();
        Self { evidence, draw, rows, vertices: evidence.vertices(draw).0.end as i64, found: Vec::new() }
    }

    fn add(&mut self, slip: Slip, cost: f64, rows: &[usize], change: impl Fn(&mut Attribute)) {
        let changed = rows.iter().filter_map(|&row| {
            let mut new = self.draw.attributes[row].clone();
            change(&mut new);
            (new != self.draw.attributes[row]).then_some((row, new))
        });
        let attributes: Vec<_> = changed.collect();
        if !attributes.is_empty() {
            self.found.push(Repair {
                slip,
                cost: cost + 0.002 * attributes.len() as f64,
                attributes,
                count: None,
                instances: None,
            });
        }
    }

    fn neighbours(&self, own: &Attribute) -> Vec<&'a Attribute> {
        self.rows
            .iter()
            .map(|&row| &self.draw.attributes[row])
            .filter(|other| other.buffer == own.buffer)
            .collect()
    }

    fn elements(&self, attribute: &Attribute) -> i64 {
        if attribute.divisor == 0 {
            self.vertices
        } else {
            whole(self.draw.instances).div_ceil(attribute.divisor as usize) as i64
        }
    }
}
