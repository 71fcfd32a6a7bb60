//! Repairs to attribute pointers: their strides, offsets, sizes, types and divisors.

use std::collections::HashMap;

use super::{Repair, Repairs, Slip, bytes, length, places::RECORD_WAYS, stride};
use crate::{
    explain::layout::{fit::whole, headings},
    preset::Attribute,
};

impl Repairs<'_> {
    pub(super) fn of_group(&mut self, rows: &[usize]) {
        let evidence = self.evidence;
        // A stride that is just as long as a record counts bytes already.
        let is_record = |&row: &usize| {
            let own = &self.draw.attributes[row];
            let [read, _, typed, stored, _] = self.records(own);
            own.stride == 0 || [read, typed, stored].contains(&Some(own.stride))
        };
        let stride_cost = if rows.iter().all(is_record) { 0.3 } else { -0.5 };
        // In a record of mixed types, people count either its numbers or the attribute's own components.
        let is_countable = rows
            .iter()
            .all(|&row| self.draw.attributes[row].stride.min(self.draw.attributes[row].offset) >= 0);
        for by_numbers in [true, false].into_iter().filter(|_| is_countable) {
            let in_bytes = |count: i64, own: &Attribute| match evidence.numbers(own) {
                Some((_, numbers)) if by_numbers => numbers.byte_offset(whole(count)) as i64,
                _ => whole(count) as i64 * bytes(own),
            };
            self.add(Slip::StrideInComponents, stride_cost, rows, |own| {
                own.stride = in_bytes(own.stride, own)
            });
            // An offset that is just where a neighbour ends counts bytes already.
            let follows = |own: &Attribute| {
                self.neighbours(own)
                    .iter()
                    .any(|other| whole(other.offset) as i64 + length(other) == own.offset)
            };
            let mut offsets =
                rows.iter().map(|&row| &self.draw.attributes[row]).filter(|own| own.offset != 0);
            let cost = if offsets.all(follows) { 0.2 } else { -0.5 };
            self.add(Slip::OffsetInComponents, cost, rows, |own| own.offset = in_bytes(own.offset, own));
            if rows.iter().any(|&row| self.draw.attributes[row].stride != 0) {
                self.add(Slip::StrideInComponents, stride_cost + 0.05, rows, |own| {
                    (own.stride, own.offset) = (in_bytes(own.stride, own), in_bytes(own.offset, own))
                });
            }
        }
        self.add(Slip::Swapped, -0.4, rows, |own| std::mem::swap(&mut own.stride, &mut own.offset));
        if rows.iter().all(|&row| self.draw.attributes[row].size % bytes(&self.draw.attributes[row]) == 0) {
            let is_too_many =
                |own: &Attribute| own.size > evidence.declared(own).map_or(0, |declared| declared as i64);
            let is_likely = rows.iter().any(|&row| is_too_many(&self.draw.attributes[row]));
            self.add(Slip::SizeInBytes, if is_likely { -0.5 } else { 0.3 }, rows, |own| {
                own.size /= bytes(own)
            });
        }
        let stored = |own: &Attribute| {
            evidence
                .numbers(own)
                .map_or(own.component, |(_, numbers)| numbers.component(numbers.number_at(whole(own.offset))))
        };
        self.add(Slip::Type, -0.3, rows, |own| own.component = stored(own));
        // Someone who takes doubles for floats works the stride and the offsets out for floats too.
        self.add(Slip::Type, -0.2, rows, |own| {
            let scaled = |count: i64| count.saturating_mul(stored(own).bytes() as i64) / bytes(own);
            (own.stride, own.offset, own.component) = (scaled(own.stride), scaled(own.offset), stored(own));
        });
        self.add(Slip::Divisor, 0.0, rows, |own| own.divisor = 0);
        // With one instance, a divisor would only hide that data is missing.
        if self.draw.instances > 1 {
            self.add(Slip::Divisor, 0.0, rows, |own| own.divisor = 1);
            self.add(Slip::Divisor, 0.15, rows, |own| own.divisor = u32::from(own.divisor == 0));
        }

        self.add(Slip::Offset, 0.0, rows, |own| {
            own.offset = headings::offset(evidence, own).unwrap_or(own.offset)
        });

        let first = &self.draw.attributes[rows[0]];
        if rows.iter().all(|&row| self.draw.attributes[row].buffer == first.buffer) {
            for new in self.strides(first) {
                self.add(Slip::Stride, if new < stride(first) { 0.15 } else { 0.0 }, rows, |own| {
                    own.stride = if new == stride(own) { own.stride } else { new }
                });
            }
            self.add(Slip::Stride, 0.15, rows, |own| {
                own.stride = if stride(own) == length(own) { own.stride } else { length(own) }
            });
        } else {
            // The same slip in several buffers, each of which has a record of its own.
            for way in 0..RECORD_WAYS {
                let records: Vec<_> = rows
                    .iter()
                    .map(|&row| &self.draw.attributes[row])
                    .map(|own| (&own.buffer, self.records(own)[way]))
                    .collect();
                self.add(Slip::Stride, 0.0, rows, |own| {
                    let record = records
                        .iter()
                        .find(|(buffer, _)| **buffer == own.buffer)
                        .and_then(|(_, record)| *record);
                    own.stride = record.filter(|&record| record > stride(own)).unwrap_or(own.stride);
                });
            }
        }
        if rows.len() > 1 {
            // Every offset forgotten: each follows the one before, within a record or block by block.
            let are_forgotten = rows.iter().all(|&row| self.draw.attributes[row].offset == 0);
            for planar in [false, true] {
                let mut ends = HashMap::new();
                let attributes = rows.iter().map(|&row| {
                    let own = &self.draw.attributes[row];
                    let end: &mut i64 = ends.entry(&own.buffer).or_default();
                    let offset = if planar { *end } else { self.next_number(own, *end) };
                    *end = offset + if planar { stride(own) * self.elements(own) } else { length(own) };
                    (row, Attribute { offset, ..own.clone() })
                });
                let attributes: Vec<_> =
                    attributes.filter(|(row, new)| *new != self.draw.attributes[*row]).collect();
                self.found.extend((attributes.len() > 1).then_some(Repair {
                    slip: Slip::Offset,
                    attributes,
                    count: None,
                    instances: None,
                    cost: if are_forgotten { 0.1 } else { 0.35 },
                }));
            }
        }
    }

    pub(super) fn of_row(&mut self, row: usize) {
        let own = &self.draw.attributes[row];
        for offset in self.offsets(own) {
            // Of two attributes in one place, the later is more often the one that is out of it.
            let cost = if own.offset == 0 { 0.0 } else { 0.05 }
                + 0.06
                    * f64::from(
                        offset > own.offset
                            && self.neighbours(own).first().is_some_and(|first| std::ptr::eq(*first, own)),
                    );
            self.add(Slip::Offset, cost, &[row], |own| own.offset = offset);
        }
        // More components than the shader takes would mend nothing.
        for size in 1..=self.evidence.declared(own).map_or(4, |declared| declared as i64) {
            self.add(Slip::Size, 0.1, &[row], |own| own.size = size);
        }
    }

    /// A divisor that was given to the wrong attribute.
    pub(super) fn of_pairs(&mut self) {
        let (by_vertex, by_instance): (Vec<usize>, Vec<usize>) =
            self.rows.iter().partition(|&&row| self.draw.attributes[row].divisor == 0);
        for (&has, &lacks) in
            by_instance.iter().flat_map(|has| by_vertex.iter().map(move |lacks| (has, lacks)))
        {
            self.add(Slip::Divisor, 0.05, &[has, lacks], |own| own.divisor = u32::from(own.divisor == 0));
        }
    }
}
