//! Repairs to attribute pointers: their strides, offsets, sizes, types and divisors.

use std::collections::HashMap;

use super::{Mistake, Repair, Repairs, bytes, length, places::RECORD_WAYS, stride};
use crate::{
    explain::layout::{fit::whole, headings},
    preset::{Attribute, Component},
};

impl Repairs<'_> {
    pub(super) fn of_group(&mut self, rows: &[usize]) {
        let (evidence, draw) = (self.evidence, self.draw);
        let group = || rows.iter().map(|&row| &draw.attributes[row]);
        // A stride that is just as long as a record counts bytes already.
        let is_record = |array: &Attribute| {
            let [read, _, typed, stored, _] = self.records(array);
            array.stride == 0 || [read, typed, stored].contains(&Some(array.stride))
        };
        let stride_cost = if group().all(is_record) { 0.3 } else { -0.5 };
        // In a record of mixed types, people count either its numbers or the attribute's own components.
        let is_countable = group().all(|array| array.stride.min(array.offset) >= 0);
        for by_numbers in [true, false].into_iter().filter(|_| is_countable) {
            let in_bytes = |count: i64, array: &Attribute| match evidence.numbers(array) {
                Some((_, numbers)) if by_numbers => numbers.byte_offset(whole(count)) as i64,
                _ => whole(count) as i64 * bytes(array),
            };
            self.add(Mistake::StrideInComponents, stride_cost, rows, |array| {
                array.stride = in_bytes(array.stride, array)
            });
            // An offset that is just where a neighbour ends counts bytes already.
            let follows = |array: &Attribute| {
                self.neighbours(array)
                    .iter()
                    .any(|other| whole(other.offset) as i64 + length(other) == array.offset)
            };
            let cost = if group().filter(|array| array.offset != 0).all(follows) { 0.2 } else { -0.5 };
            self.add(Mistake::OffsetInComponents, cost, rows, |array| {
                array.offset = in_bytes(array.offset, array)
            });
            if group().any(|array| array.stride != 0) {
                self.add(Mistake::StrideInComponents, stride_cost + 0.05, rows, |array| {
                    (array.stride, array.offset) =
                        (in_bytes(array.stride, array), in_bytes(array.offset, array))
                });
            }
        }
        self.add(Mistake::Swapped, -0.4, rows, |array| std::mem::swap(&mut array.stride, &mut array.offset));
        if group().all(|array| array.size % bytes(array) == 0) {
            let is_too_many = |array: &Attribute| {
                array.size > evidence.declared(array).map_or(0, |declared| declared as i64)
            };
            let cost = if group().any(is_too_many) { -0.5 } else { 0.3 };
            self.add(Mistake::SizeInBytes, cost, rows, |array| array.size /= bytes(array));
        }
        let stored = |array: &Attribute| {
            evidence.numbers(array).map_or(array.component, |(_, numbers)| {
                numbers.component(numbers.number_at(whole(array.offset)))
            })
        };
        self.add(Mistake::Type, -0.3, rows, |array| array.component = stored(array));
        // Someone who takes doubles for floats works the stride and the offsets out for floats too.
        self.add(Mistake::Type, -0.2, rows, |array| {
            let scaled = |count: i64| count.saturating_mul(stored(array).bytes() as i64) / bytes(array);
            (array.stride, array.offset, array.component) =
                (scaled(array.stride), scaled(array.offset), stored(array));
        });
        // A library that works the count out from the buffer's size then draws twice too many.
        let by_doubles =
            self.found.last().filter(|it| it.mistake == Mistake::Type && self.draw.indices.is_none());
        let halved = by_doubles.zip(self.draw.count).map(|(it, count)| Repair {
            count: Some(count / 2),
            cost: it.cost + 0.1,
            ..it.clone()
        });
        self.found.extend(halved.filter(|_| group().any(|array| stored(array) == Component::F64)));
        self.add(Mistake::Divisor, 0.0, rows, |array| array.divisor = 0);
        // With one instance, a divisor would only hide that data is missing.
        if self.draw.instances > 1 {
            self.add(Mistake::Divisor, 0.0, rows, |array| array.divisor = 1);
            self.add(Mistake::Divisor, 0.15, rows, |array| array.divisor = u32::from(array.divisor == 0));
        }

        self.add(Mistake::Offset, 0.0, rows, |array| {
            array.offset = headings::offset(evidence, array).unwrap_or(array.offset)
        });

        let first = &self.draw.attributes[rows[0]];
        if group().all(|array| array.buffer == first.buffer) {
            for new in self.strides(first) {
                self.add(Mistake::Stride, if new < stride(first) { 0.15 } else { 0.0 }, rows, |array| {
                    array.stride = if new == stride(array) { array.stride } else { new }
                });
            }
            self.add(Mistake::Stride, 0.15, rows, |array| {
                array.stride = if stride(array) == length(array) { array.stride } else { length(array) }
            });
        } else {
            // The same mistake in several buffers, each of which has a record of its own.
            for way in 0..RECORD_WAYS {
                // Reversed, so that each buffer keeps the record of its first attribute.
                let records: HashMap<_, _> =
                    group().rev().map(|array| (&array.buffer, self.records(array)[way])).collect();
                self.add(Mistake::Stride, 0.0, rows, |array| {
                    let record = records[&array.buffer];
                    array.stride = record.filter(|&record| record > stride(array)).unwrap_or(array.stride);
                });
            }
        }
        if rows.len() > 1 {
            // Every offset forgotten: each follows the one before, within a record or block by block.
            let are_forgotten = group().all(|array| array.offset == 0);
            for planar in [false, true] {
                let mut ends = HashMap::new();
                let attributes = rows.iter().map(|&row| {
                    let array = &self.draw.attributes[row];
                    let end: &mut i64 = ends.entry(&array.buffer).or_default();
                    let offset = if planar { *end } else { self.next_number(array, *end) };
                    *end = offset + if planar { stride(array) * self.elements(array) } else { length(array) };
                    (row, Attribute { offset, ..array.clone() })
                });
                let attributes: Vec<_> =
                    attributes.filter(|(row, new)| *new != self.draw.attributes[*row]).collect();
                self.found.extend((attributes.len() > 1).then_some(Repair {
                    mistake: Mistake::Offset,
                    attributes,
                    count: None,
                    instances: None,
                    cost: if are_forgotten { 0.1 } else { 0.35 },
                }));
            }
        }
    }

    pub(super) fn of_row(&mut self, row: usize) {
        let array = &self.draw.attributes[row];
        for offset in self.offsets(array) {
            // Of two attributes in one place, the later is more often the one that is out of it.
            let is_first = self.neighbours(array).first().is_some_and(|first| std::ptr::eq(*first, array));
            let cost =
                0.05 * f64::from(array.offset != 0) + 0.06 * f64::from(offset > array.offset && is_first);
            self.add(Mistake::Offset, cost, &[row], |array| array.offset = offset);
        }
        // More components than the shader takes would mend nothing.
        for size in 1..=self.evidence.declared(array).map_or(4, |declared| declared as i64) {
            self.add(Mistake::Size, 0.1, &[row], |array| array.size = size);
        }
    }

    /// A divisor that was given to the wrong attribute.
    pub(super) fn of_pairs(&mut self) {
        let (by_vertex, by_instance): (Vec<usize>, Vec<usize>) =
            self.rows.iter().partition(|&&row| self.draw.attributes[row].divisor == 0);
        for (&has, &lacks) in
            by_instance.iter().flat_map(|has| by_vertex.iter().map(move |lacks| (has, lacks)))
        {
            self.add(Mistake::Divisor, 0.05, &[has, lacks], |array| {
                array.divisor = u32::from(array.divisor == 0)
            });
        }
    }
}
