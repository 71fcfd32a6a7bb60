//! The strides and offsets that a buffer's data makes plausible.

use super::{Repairs, bytes, length, stride};
use crate::{
    explain::layout::fit::{Evidence, whole},
    preset::{Attribute, Component, Draw},
};

/// In how many ways [`Repairs::records`] tells a record's length.
pub const RECORD_WAYS: usize = 5;

impl Repairs<'_> {
    /// The first byte from `from` on where a number of this attribute's type starts, which skips padding.
    pub(super) fn next_number(&self, array: &Attribute, from: i64) -> i64 {
        let Some((_, numbers)) = self.evidence.numbers(array) else { return from };
        let mut near = (numbers.number_at(whole(from))..).take(4);
        near.find(|&number| numbers.component(number) == array.component)
            .map_or(from, |number| numbers.byte_offset(number) as i64)
    }

    /// The length of a record of this attribute's buffer, by each way of telling.
    pub(super) fn records(&self, array: &Attribute) -> [Option<i64>; RECORD_WAYS] {
        let Some((buffer, numbers)) = self.evidence.numbers(array) else { return Default::default() };
        let (neighbours, total) = (self.neighbours(array), numbers.bytes().len() as i64);
        [
            Some(neighbours.iter().map(|other| length(other)).sum()),
            neighbours.iter().map(|other| whole(other.offset) as i64 + length(other)).max(),
            self.evidence.row_bytes[buffer].map(|bytes| bytes as i64),
            (numbers.types().len() > 1).then(|| numbers.byte_offset(numbers.types().len()) as i64),
            total.checked_div(self.elements(array)).filter(|each| each * self.elements(array) == total),
        ]
    }

    pub(super) fn strides(&self, array: &Attribute) -> Vec<i64> {
        let total = self.evidence.numbers(array).map_or(0, |(_, numbers)| numbers.bytes().len() as i64);
        let (records, neighbours) = (self.records(array), self.neighbours(array));
        let mut strides: Vec<i64> =
            neighbours.into_iter().map(stride).chain(records.into_iter().flatten()).collect();
        // For a draw of part of the data: a few more columns than are read.
        let read = records[0].unwrap_or(0);
        strides.extend((1..=4).map(|more| read + more * bytes(array)).filter(|longer| total % longer == 0));
        strides.retain(|&stride| stride > 0);
        strides.sort_unstable();
        strides.dedup();
        strides
    }

    /// Where an attribute could start: anywhere in its record, or at the edge of a block.
    pub(super) fn offsets(&self, array: &Attribute) -> Vec<i64> {
        let Some((_, numbers)) = self.evidence.numbers(array) else { return Vec::new() };
        let record = (0..numbers.count().min(64))
            .map(|number| numbers.byte_offset(number) as i64)
            .take_while(|&offset| offset + length(array) <= stride(array));
        let mut offsets: Vec<i64> = record.collect();
        for other in self.neighbours(array).into_iter().filter(|other| !std::ptr::eq(*other, array)) {
            let start = whole(other.offset) as i64;
            offsets.extend(
                (stride(other) == stride(array) && stride(array) > length(array))
                    .then_some(start + length(other)),
            );
            offsets.extend(
                (stride(array) < length(array) + 4).then(|| start + stride(other) * self.elements(other)),
            );
        }
        if stride(array) < length(array) + 4 {
            let total = numbers.bytes().len() as i64;
            // Blocks of equal numbers of vertices fill the buffer, however many of them are drawn.
            let neighbours = self.neighbours(array);
            let earlier = neighbours.iter().take_while(|other| !std::ptr::eq(**other, array));
            let before: i64 = earlier.map(|other| stride(other)).sum();
            let vertices = total.checked_div(neighbours.iter().map(|other| stride(other)).sum());
            offsets.extend(vertices.map(|vertices| vertices * before));
            offsets.push(total - stride(array) * self.elements(array));
        }
        offsets.retain(|&offset| offset >= 0);
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

/// Every place that a new attribute could read from.
pub fn places_for(evidence: &Evidence<'_>, draw: &Draw, blank: &Attribute) -> Vec<Attribute> {
    let (repairs, preset) = (Repairs::new(evidence, draw), evidence.scene.preset());
    let is_indices = |name: &String| {
        preset.draws.iter().any(|draw| draw.indices.as_ref().is_some_and(|indices| indices.buffer == *name))
    };
    let mut places = Vec::new();
    for (buffer, numbers) in
        preset.buffers.iter().zip(evidence.scene.buffers()).filter(|(buffer, _)| !is_indices(&buffer.name))
    {
        let alone =
            Attribute { buffer: buffer.name.clone(), component: numbers.component(0), ..blank.clone() };
        if numbers.block().is_some_and(|block| block.mesh().is_some()) {
            places.extend(numbers.place_for(&alone));
            continue;
        }
        let rates = repairs.neighbours(&alone).into_iter().map(|other| (other.stride, other.divisor));
        for (stride, divisor) in rates.chain([(0, 0), (0, 1)]) {
            let as_bytes = Attribute { stride, divisor, component: Component::U8, ..alone.clone() };
            let offsets = repairs.offsets(&Attribute { stride, ..alone.clone() });
            for offset in repairs.offsets(&as_bytes).into_iter().chain(offsets) {
                let component = numbers.component(numbers.number_at(offset as usize));
                let normalized = !blank.integer && component.is_integer() && component.bytes() < 4;
                let first = offset as usize..offset as usize + component.length(blank.size as usize);
                if numbers.numbers_in(first, component).is_some() {
                    places.push(Attribute { offset, component, normalized, ..as_bytes.clone() });
                }
            }
        }
    }
    places
}
