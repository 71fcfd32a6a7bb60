//! Every change to a draw that would undo one plausible mistake.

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
pub enum Mistake {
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
    pub mistake: Mistake,
    /// The attributes that change, each with its row.
    pub attributes: Vec<(usize, Attribute)>,
    pub count: Option<i64>,
    pub instances: Option<i64>,
    /// How unlikely the mistake is, on the scale of `Fit::score`. An exact sum behind it makes it likelier.
    pub cost: f64,
}

impl Repair {
    pub fn applied_to(&self, draw: &Draw) -> Draw {
        let mut draw = draw.clone();
        for (row, new) in &self.attributes {
            // Only the layout: an earlier fix to the row's name may have been passed over.
            if let Some(old) = draw.attributes.get_mut(*row) {
                (old.size, old.component, old.stride, old.offset, old.divisor) =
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

/// Whether two attributes are alike in some way.
type Likeness<'a> = &'a dyn Fn(&Attribute, &Attribute) -> bool;

pub fn all(evidence: &Evidence<'_>, draw: &Draw) -> Vec<Repair> {
    let mut repairs = Repairs::new(evidence, draw);
    // A mistake is made in one call, in every call for one buffer or one matrix, or in all of them.
    let rows = repairs.rows.clone();
    // All that goes by instance may lie in several buffers, which then hold equally many elements.
    let likenesses: [Likeness<'_>; 3] = [&|a, b| a.buffer == b.buffer, &|a, b| a.name == b.name, &|a, b| {
        evidence.capacity(a) == evidence.capacity(b)
    }];
    let mut groups: Vec<Vec<usize>> = rows.iter().map(|&row| vec![row]).chain([rows.clone()]).collect();
    for are_alike in likenesses {
        for &row in &rows {
            let is_alike = |&other: &usize| are_alike(&draw.attributes[row], &draw.attributes[other]);
            groups.push(rows.iter().copied().filter(is_alike).collect());
        }
    }
    groups.retain(|group| !group.is_empty());
    groups.sort();
    groups.dedup();
    groups.iter().for_each(|group| repairs.of_group(group));
    rows.iter().for_each(|&row| repairs.of_row(row));
    repairs.of_pairs();
    repairs.of_counts();
    let is_sensible = |(row, new): &(usize, Attribute)| {
        let old = &draw.attributes[*row];
        lines_up(evidence, old, new) && !(stride(new) < stride(old) && evidence.is_stride_confirmed(old))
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

    fn add(&mut self, mistake: Mistake, cost: f64, rows: &[usize], change: impl Fn(&mut Attribute)) {
        let changed = rows.iter().filter_map(|&row| {
            let mut new = self.draw.attributes[row].clone();
            change(&mut new);
            (new != self.draw.attributes[row]).then_some((row, new))
        });
        let attributes: Vec<_> = changed.collect();
        if !attributes.is_empty() {
            let cost = cost + 0.002 * attributes.len() as f64;
            self.found.push(Repair { mistake, cost, attributes, count: None, instances: None });
        }
    }

    /// The attributes that read the same buffer, this one included.
    fn neighbours(&self, attribute: &Attribute) -> Vec<&'a Attribute> {
        let attributes = self.rows.iter().map(|&row| &self.draw.attributes[row]);
        attributes.filter(|other| other.buffer == attribute.buffer).collect()
    }

    fn elements(&self, attribute: &Attribute) -> i64 {
        if attribute.divisor == 0 {
            self.vertices
        } else {
            whole(self.draw.instances).div_ceil(attribute.divisor as usize) as i64
        }
    }
}
