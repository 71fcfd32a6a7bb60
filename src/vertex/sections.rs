//! How to cut a buffer into rows so that its layout shows: one stride to a row.

use std::ops::Range;

use super::Pointer;

/// Rows past a buffer's end are shown only this far, however many the draw asks for.
const MOST_ROWS_PAST_THE_END: usize = 4;

/// A stretch of a buffer, cut at the stride of the attributes that march through it together.
/// Interleaved data is one section, planar data one for each block, and attributes whose strides
/// disagree each show the same bytes their own way.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// Which of the given reads it is cut for.
    pub members: Vec<usize>,
    pub stride: usize,
    /// Where the row of element 0 starts.
    pub origin: usize,
    /// The bytes that it shows, which may run past the buffer's end.
    pub bytes: Range<usize>,
}

impl Section {
    /// Each read is a pointer, and the elements that it is asked for.
    pub fn all(reads: &[(Pointer, Range<usize>)], buffer_bytes: usize) -> Vec<Self> {
        let mut order: Vec<usize> = (0..reads.len()).collect();
        order.sort_by_key(|&read| reads[read].0.offset_bytes);
        let mut sections: Vec<Self> = Vec::new();
        for read in order {
            let (pointer, elements) = &reads[read];
            let (start, stride) = (pointer.offset_bytes, pointer.stride_bytes);
            let end = pointer.bytes_of(elements.end.max(1) - 1).end;
            let marches_along = |section: &&mut Self| {
                let leader = reads[section.members[0]].0;
                (leader.stride_bytes, leader.divisor) == (stride, pointer.divisor)
                    && start < section.bytes.end.max(section.bytes.start + stride)
            };
            match sections.iter_mut().find(marches_along) {
                Some(section) => {
                    section.members.push(read);
                    section.bytes.end = section.bytes.end.max(end);
                }
                None => sections.push(Self { members: vec![read], stride, origin: start, bytes: start..end }),
            }
        }
        let extents: Vec<Range<usize>> = sections.iter().map(|section| section.bytes.clone()).collect();
        for section in &mut sections {
            section.widen(reads, &extents, buffer_bytes);
        }
        sections
    }

    /// From just what is read, to all of the buffer that no neighbouring block shows.
    fn widen(&mut self, reads: &[(Pointer, Range<usize>)], extents: &[Range<usize>], buffer_bytes: usize) {
        let follows_block = extents.iter().any(|other| other.end <= self.bytes.start);
        let next_block =
            extents.iter().map(|other| other.start).filter(|&start| start >= self.bytes.end).min();
        // Rows start at whole strides, unless that would cut a record in two.
        let whole = self.origin - self.origin % self.stride;
        if !follows_block
            && (whole == 0
                || self.members.iter().all(|&read| reads[read].0.bytes_of(0).end <= whole + self.stride))
        {
            self.origin = whole;
        }
        let reach = self.bytes.end.min(buffer_bytes + MOST_ROWS_PAST_THE_END * self.stride);
        let end = next_block.filter(|&start| start <= buffer_bytes).unwrap_or(buffer_bytes.max(reach));
        self.bytes = if follows_block && self.origin < end { self.origin } else { 0 }..end;
    }

    /// Rows of `stride` bytes that belong to no attribute.
    pub fn plain(stride: usize, origin: usize, bytes: usize) -> Self {
        Self { members: Vec::new(), stride, origin, bytes: 0..bytes }
    }

    pub fn rows(&self) -> usize {
        if self.bytes.is_empty() { 0 } else { self.row_holding(self.bytes.end - 1) + 1 }
    }

    /// The element whose row this is; below 0 for bytes before the first.
    pub fn element(&self, row: usize) -> i64 {
        self.element_holding(self.bytes.start) + row as i64
    }

    /// The byte in a row's first column, which for the first row may lie before the buffer.
    pub fn start(&self, row: usize) -> i64 {
        self.origin as i64 + self.element(row) * self.stride as i64
    }

    pub fn row_holding(&self, byte: usize) -> usize {
        (self.element_holding(byte) - self.element_holding(self.bytes.start)).max(0) as usize
    }

    fn element_holding(&self, byte: usize) -> i64 {
        (byte as i64 - self.origin as i64).div_euclid(self.stride as i64)
    }
}
