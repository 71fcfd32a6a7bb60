//! Following an edit of the text, without reading all of it again.

use super::{Fault, MOST_FAULTS, Numbers, next_revision, store};
use crate::{
    preset::{Component, Text},
    vertex::words::Words,
};

impl Numbers {
    /// Where numbers only changed in place, only they are read again.
    pub fn update(&mut self, text: &Text, types: &[Component]) {
        if self.untyped.is_some()
            || self.types != types
            || (!self.text.is(text) && self.patch(text).is_none())
        {
            *self = Self::new(text, types);
        }
    }

    fn patch(&mut self, text: &Text) -> Option<()> {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let same_start = text.floor_char_boundary(common_prefix(old, new));
        let same_end = common_suffix(&old[same_start..], &new[same_start..]);
        let growth = new.len() as i64 - old.len() as i64;

        // No comment is open where a number starts, so reading can begin at one and end at one.
        let before = self.starts.partition_point(|&start| (start as usize) + 1 < same_start);
        let first = before.saturating_sub(1);
        let from = if before == 0 { 0 } else { self.starts[first] as usize };
        let (mut starts, mut bytes, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        let mut words = Words::from(text, from);
        let end = loop {
            let number = first + starts.len();
            let (word, old_start) = match (words.next(), self.starts.get(number)) {
                (Some(word), Some(&start)) => (word, i64::from(start)),
                (None, None) => break number,
                _ => return None,
            };
            let started_line = self.line_starts.binary_search(&(number as u32)).is_ok();
            if number > first && word.starts_line != started_line {
                return None;
            }
            if word.span.start >= new.len() - same_end {
                break (word.span.start as i64 == old_start + growth).then_some(number)?;
            }
            starts.push(word.span.start as u32);
            let fault = store(&text[word.span], self.component(number), &mut bytes);
            faults.extend(fault.map(|kind| Fault { number, kind }));
        };
        if self.faults.len() + faults.len() >= MOST_FAULTS {
            return None;
        }

        self.starts[first..end].copy_from_slice(&starts);
        if growth != 0 {
            self.starts[end..].iter_mut().for_each(|start| *start = start.wrapping_add(growth as u32));
        }
        let faults_before = |number| self.faults.partition_point(|fault: &Fault| fault.number < number);
        self.faults.splice(faults_before(first)..faults_before(end), faults);
        let changed = self.byte_offset(first)..self.byte_offset(end);
        if self.bytes[changed.clone()] != bytes {
            self.bytes[changed.clone()].copy_from_slice(&bytes);
            self.patched = Some((self.revision, changed));
            self.revision = next_revision();
        }
        self.text = text.clone();
        Some(())
    }
}

/// Whole blocks are compared first, which is many times faster than byte by byte.
const BLOCK: usize = 1024;

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let blocks =
        a.rchunks_exact(BLOCK).zip(b.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a.iter().rev().zip(b.iter().rev()).skip(blocks).take_while(|(a, b)| a == b).count()
}
