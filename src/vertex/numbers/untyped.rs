//! The numbers of a shape, a mesh or a raw file, which have no text.

use std::{fmt::Write, sync::Arc};

use super::{Fault, MOST_FAULTS, Numbers, encode, next_revision};
use crate::{
    preset::{
        Attribute, Component, Real, Text,
        mesh::{NORMAL, POSITION, UV},
    },
    vertex::{Block, Rows},
};

#[derive(Clone, Debug)]
pub(super) struct Untyped {
    pub block: Block,
    /// The block's numbers in the buffer's types, where those are not its own.
    converted: Option<Arc<Vec<u8>>>,
    pub count: usize,
    /// How many numbers make a line. Raw bytes are all one line.
    pub width: usize,
}

impl Untyped {
    pub fn bytes(&self) -> &[u8] {
        self.converted.as_ref().map_or(self.block.bytes(), |bytes| bytes)
    }
}

impl Numbers {
    /// A mesh's numbers are stored as `types`. Raw bytes stay as they are, and are only shown as `types`.
    pub fn of_block(block: Block, types: &[Component]) -> Self {
        let mut numbers = Self::new(&Text::default(), types);
        let length = if types.is_empty() { 0 } else { block.bytes().len() };
        let (count, width, converted) = match block.layout() {
            None => (numbers.number_at(length), numbers.number_at(length).max(1), None),
            Some((stored, width)) if types == [stored] => (length / stored.bytes(), width, None),
            Some((stored, width)) => {
                let mut bytes = Vec::new();
                let values = block.bytes().chunks(stored.bytes()).filter_map(|bytes| stored.decode(bytes));
                for (number, (value, &component)) in values.zip(types.iter().cycle()).enumerate() {
                    let fault = encode(value, component, &mut bytes).map(|kind| Fault { number, kind });
                    numbers.faults.extend(fault.filter(|_| numbers.faults.len() < MOST_FAULTS));
                }
                (length / stored.bytes(), width, Some(Arc::new(bytes)))
            }
        };
        numbers.longest_line = width.min(count);
        numbers.untyped = Some(Untyped { block, converted, count, width });
        numbers
    }

    /// Raw bytes with some of them written anew.
    pub fn with_bytes(mut self, start: usize, bytes: &[u8]) -> Self {
        if let Some(Untyped { block: Block::Raw(all), .. }) = &mut self.untyped {
            let changed = start..start + bytes.len();
            Arc::make_mut(all)[changed.clone()].copy_from_slice(bytes);
            (self.patched, self.revision) = (Some((self.revision, changed)), next_revision());
        }
        self
    }

    pub fn block(&self) -> Option<&Block> {
        self.untyped.as_ref().map(|untyped| &untyped.block)
    }

    /// Whether the types only say how to show the bytes, and nothing of what they hold.
    pub fn is_raw(&self) -> bool {
        matches!(self.block(), Some(Block::Raw(_)))
    }

    /// The attribute, set up for the columns of a mesh that its name or its size speaks of.
    pub fn place_for(&self, attribute: &Attribute) -> Option<Attribute> {
        let name = attribute.name.as_ref()?.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let (column, most) = match self.block()? {
            Block::Tangents(_) if says(&["tangent"]) && !says(&["bitan", "bi_tan"]) => (0, 4),
            _ if says(&["tangent", "binorm"]) => return None,
            Block::Colors(_) if says(&["col"]) => (0, 4),
            Block::Normals(_) if says(&["norm"]) => (0, 4),
            Block::Vertices(_) if says(&["norm"]) => (NORMAL, 3),
            Block::Vertices(_) if says(&["uv", "coord"]) => (UV, 2),
            Block::Vertices(_) if says(&["pos"]) => (POSITION, 3),
            Block::Vertices(_) if attribute.size == 2 => (UV, 2),
            _ => return None,
        };
        let component = self.component(column);
        Some(Attribute {
            size: attribute.size.min(most),
            component,
            normalized: component.is_integer(),
            stride: self.byte_offset(self.longest_line) as i64,
            offset: self.byte_offset(column) as i64,
            ..attribute.clone()
        })
    }

    /// The shortest word that gives one of the block's numbers.
    pub(super) fn spelt(&self, block: &Block, number: usize) -> String {
        let (component, start) = match block.layout() {
            Some((stored, _)) => (stored, number * stored.bytes()),
            None => (self.component(number), self.byte_offset(number)),
        };
        let value = component.decode(&block.bytes()[start..]).unwrap_or_default();
        let is_single = matches!(component, Component::F16 | Component::F32);
        let short =
            (is_single && self.component(number) != Component::F64).then(|| (value as f32).to_string());
        Real(short.and_then(|short| short.parse().ok()).unwrap_or(value)).to_string()
    }

    /// Types and a text that give these very bytes. `stride_bytes` makes the rows of raw bytes.
    pub fn written_out(&self, stride_bytes: Option<usize>) -> (Vec<Component>, Text) {
        let Some(block) = self.block() else { return (self.types.clone(), self.text.clone()) };
        let mut text = String::from(match block {
            Block::Vertices(_) => "\n// position, normal, uv\n",
            _ => "\n",
        });
        let rows = Rows::new(self, stride_bytes);
        for row in 0..rows.count() {
            rows.row(row).for_each(|number| _ = write!(text, "{}, ", self.word(number)));
            text.pop();
            text.push('\n');
        }
        let text = Text::from(text);
        // No word gives the payload of a NaN, or the odd bytes at a file's end.
        if self.is_raw() && Self::new(&text, &self.types).bytes() != self.bytes() {
            return Self::of_block(block.clone(), &[Component::U8]).written_out(stride_bytes);
        }
        (self.types.clone(), text)
    }
}
