//! Uniform and storage blocks: where the driver puts each member, and what a shader writes.

use serde::{Deserialize, Serialize};

use super::{
    Type,
    tree::{Kind, Node, Tree},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub name: String,
    /// Among the blocks of its kind. It is also its binding.
    pub index: u32,
    pub is_storage: bool,
    /// Whether a shader assigns to it.
    pub is_written: bool,
    /// `std140` or `std430`. `None` leaves the layout to the driver.
    pub packing: Option<String>,
    /// The least that a buffer must hold for it, with one element of an array that is left open.
    pub bytes: usize,
    /// In the order of their offsets.
    pub members: Vec<BlockMember>,
}

/// A number, a vector or a matrix, or an array of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockMember {
    /// With empty brackets for each of `arrays`, as in `particles[].position`.
    pub name: String,
    pub glsl_type: Type,
    /// Of its first element, in bytes.
    pub offset: usize,
    /// The outermost first.
    pub arrays: Vec<Dimension>,
    /// In bytes: from one column to the next, and from one row to the next.
    pub strides: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// `None` for an array that runs to the buffer's end.
    pub length: Option<usize>,
    pub stride: usize,
}

/// One number of a block.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockPlace {
    pub member: usize,
    /// Its index in each of the member's arrays.
    pub indices: Vec<usize>,
    /// Matrices count column by column.
    pub component: usize,
}

impl Block {
    /// The number that a byte belongs to, counted from the block's start. `None` is padding, or past the end.
    pub fn place_of(&self, byte: usize) -> Option<BlockPlace> {
        self.members.iter().enumerate().find_map(|(index, member)| {
            let (mut within, mut indices) = (byte.checked_sub(member.offset)?, Vec::new());
            for &Dimension { length, stride } in &member.arrays {
                indices.push(
                    within.checked_div(stride).filter(|&nth| length.is_none_or(|length| nth < length))?,
                );
                within %= stride;
            }
            let holds_it = |start: usize| (start..start + member.component_bytes()).contains(&within);
            Some(BlockPlace {
                member: index,
                indices,
                component: member.component_offsets().position(holds_it)?,
            })
        })
    }

    /// Where the array that runs to the buffer's end starts, or else where the block ends.
    pub fn fixed_bytes(&self) -> usize {
        let is_open =
            |member: &&BlockMember| member.arrays.first().is_some_and(|array| array.length.is_none());
        self.members.iter().filter(is_open).map(|member| member.offset).min().unwrap_or(self.bytes)
    }

    /// What a buffer needs for that array to have so many elements.
    pub fn bytes_for(&self, elements: u64) -> u64 {
        let open = elements.saturating_mul(self.open_stride().unwrap_or(0) as u64);
        open.saturating_add(self.fixed_bytes() as u64).max(self.bytes as u64)
    }

    /// How many whole elements of that array fit in so many bytes.
    pub fn open_length(&self, bytes: usize) -> Option<usize> {
        bytes.saturating_sub(self.fixed_bytes()).checked_div(self.open_stride()?)
    }

    /// The stride of the array that runs to the buffer's end, if it has one.
    pub fn open_stride(&self) -> Option<usize> {
        self.members.last()?.arrays.first().filter(|array| array.length.is_none()).map(|array| array.stride)
    }
}

impl BlockMember {
    pub fn component_bytes(&self) -> usize {
        self.glsl_type.scalar.component().bytes()
    }

    /// Where each number of one element starts, from the element's start.
    pub fn component_offsets(&self) -> impl Iterator<Item = usize> + use<> {
        let (rows, [column, row]) = (self.glsl_type.rows, self.strides);
        (0..self.glsl_type.components()).map(move |at| at / rows * column + at % rows * row)
    }

    /// `particles[3].position`
    pub fn name_at(&self, indices: &[usize]) -> String {
        indices.iter().fold(self.name.clone(), |name, index| name.replacen("[]", &format!("[{index}]"), 1))
    }
}

/// The words in the `layout(…)` of a block, an image or a default such as `layout(std140) uniform;`.
fn layout_words(declaration: Node<'_>) -> impl Iterator<Item = &str> {
    declaration.qualifiers().into_iter().flat_map(Node::children).flat_map(Node::children).map(Node::text)
}

fn declaration_of<'a>(tree: &'a Tree, block: &str) -> Option<Node<'a>> {
    tree.all(Kind::Record).find(|record| record.text() == block)?.parent()?.parent()
}

/// The standard layout that a shader asks for a block to have.
pub fn packing(source: &str, block: &str) -> Option<String> {
    let tree = Tree::of(source);
    let own = declaration_of(&tree, block)?;
    let storage = [if own.is(&["buffer"]) { "buffer" } else { "uniform" }];
    let earlier = tree.root().children_of(Kind::Declaration).take_while(|&other| other != own);
    let defaults = earlier.filter(|other| other.child(1).is_none() && other.is(&storage));
    let is_packing = |word: &&str| matches!(*word, "std140" | "std430" | "shared" | "packed");
    let last = defaults.chain([own]).flat_map(layout_words).filter(is_packing).last()?;
    last.starts_with("std").then(|| last.to_owned())
}

/// The format in an image's `layout(…)`, such as `rgba8`, and its line.
pub fn image_layout(source: &str, image: &str) -> Option<(String, u32)> {
    let tree = Tree::of(source);
    let mut names =
        tree.root().children_of(Kind::Declaration).flat_map(|all| all.children_of(Kind::Declarator));
    let name = names.find(|name| name.text() == image)?;
    let word = layout_words(name).find(|word| word.starts_with('r') && word.contains(char::is_numeric))?;
    Some((word.to_owned(), name.lexeme().line))
}

/// Whether a shader may write to the storage block or the image of that name. One that cannot be read may.
pub fn writes(source: &str, name: &str) -> bool {
    let tree = Tree::of(source);
    let block = declaration_of(&tree, name);
    let is_it = |part: Node<'_>| {
        let declared = part.variable().and_then(Node::symbol).map(|symbol| tree.declaration(symbol));
        declared.is_some_and(|declared| match block {
            Some(block) => declared.ancestors().any(|outer| outer == block),
            None => declared.text() == name,
        })
    };
    // Besides these built-ins, any function of the shader's own might store into an image that it is handed.
    let stores = |call: &Node<'_>| {
        ["atomic", "imageAtomic", "imageStore"].iter().any(|start| call.text().starts_with(start))
    };
    let is_own = |call: &Node<'_>| tree.all(Kind::Prototype).any(|function| function.text() == call.text());
    let handed = tree.all(Kind::Call).filter(|call| block.is_none() && is_own(call)).flat_map(Node::children);
    let stored = tree.all(Kind::Call).filter(stores).filter_map(|call| call.child(1));
    let is_unreadable = tree.error_lines().next().is_some() && !source.contains("readonly");
    is_unreadable || tree.root().written().into_iter().chain(stored).chain(handed).any(is_it)
}
