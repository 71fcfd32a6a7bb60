//! Where the numbers of a block, or of transform feedback, lie in a buffer: as a tree, and line by line.

use super::{
    Block, Output, Type,
    blocks::{BlockMember, Dimension},
};
use crate::vertex::partition_point;

#[derive(Clone, Debug)]
pub struct Layout {
    pub name: String,
    pub fields: Vec<Field>,
    /// The size without the array that runs to the buffer's end, if there is one.
    pub fixed_bytes: usize,
    /// How many elements of that array there is room for.
    pub open_length: usize,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// From the start of its struct.
    pub offset: usize,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Vector(Vector),
    /// A matrix is an array too, and has the word for its elements: `column` or `row`.
    Array(Dimension, Box<Shape>, Option<&'static str>),
    Struct(Vec<Field>),
}

/// Numbers with nothing between them: a scalar, a vector, or one column or row of a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    pub declared: Type,
    pub components: usize,
    /// Counts the declared members, so all elements of an array have the same.
    pub member: usize,
}

/// One [`Vector`] at its place.
#[derive(Clone, Debug)]
pub struct Line {
    /// `lights[1].color`, or `model column 2`.
    pub name: String,
    pub vector: Vector,
    pub offset: usize,
    /// Its index in each array around it, and that array's stride. The outermost is first.
    pub steps: Vec<(usize, usize)>,
    /// The name and the stride of each array of several elements that begins with this line.
    pub begins: Vec<(String, usize)>,
}

/// A member of a block, with the part of its name and the arrays that the tree has yet to take.
#[derive(Clone, Copy)]
struct Entry<'a> {
    path: &'a str,
    arrays: &'a [Dimension],
    member: &'a BlockMember,
}

impl Layout {
    /// `held_bytes` is what the buffer has from the block's start on.
    pub fn of_block(block: &Block, held_bytes: usize) -> Self {
        let name = block.name.split('[').next().unwrap_or_default();
        // The members of a block that has an instance name begin with the block's name.
        let prefix = format!("{name}.");
        let entries: Vec<Entry<'_>> = (block.members.iter())
            .map(|member| {
                let path = member.name.strip_prefix(&prefix).unwrap_or(&member.name);
                Entry { path, arrays: &member.arrays, member }
            })
            .collect();
        let fields = fields(&entries, 0, &mut 0);
        let (fixed_bytes, open_length) =
            (block.fixed_bytes(), block.open_length(held_bytes).map_or(0, |length| length.max(1)));
        Self { name: name.to_owned(), fields, fixed_bytes, open_length }
    }

    /// An array of vertices, each of which has the outputs at those offsets.
    pub fn of_outputs<'a>(
        outputs: impl Iterator<Item = (usize, &'a Output)>,
        stride: usize,
        held_bytes: usize,
    ) -> Self {
        let field = |(member, (offset, output)): (usize, (usize, &Output))| {
            let glsl_type = output.glsl_type;
            let mut shape = Shape::of_type(glsl_type, [4 * glsl_type.rows, 4], member);
            if output.elements > 1 {
                let array = Dimension { length: Some(output.elements), stride: shape.bytes() };
                shape = Shape::Array(array, shape.into(), None);
            }
            Field { name: output.name.clone(), offset, shape }
        };
        let vertex = Shape::Struct(outputs.enumerate().map(field).collect());
        let shape = Shape::Array(Dimension { length: None, stride }, vertex.into(), None);
        Self {
            name: "Vertex".to_owned(),
            fields: vec![Field { name: "vertex".to_owned(), offset: 0, shape }],
            fixed_bytes: 0,
            open_length: held_bytes / stride.max(1),
        }
    }

    /// The stride of the array that runs to the buffer's end.
    pub fn open_stride(&self) -> Option<usize> {
        match self.fields.last()?.shape {
            Shape::Array(Dimension { length: None, stride }, ..) => Some(stride),
            _ => None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.fixed_bytes + self.open_length * self.open_stride().unwrap_or(0)
    }

    pub fn line_count(&self) -> usize {
        self.fields.iter().map(|field| self.lines_in(&field.shape)).sum()
    }

    /// Lines are in the order of their offsets.
    pub fn line(&self, nth: usize) -> Option<Line> {
        let (field, mut nth) = self.field_holding(&self.fields, nth)?;
        let (mut name, mut offset, mut shape) = (field.name.clone(), field.offset, &field.shape);
        let (mut steps, mut begins) = (Vec::new(), Vec::new());
        loop {
            match shape {
                &Shape::Vector(vector) => return Some(Line { name, vector, offset, steps, begins }),
                Shape::Array(array, element, word) => {
                    if nth == 0 && array.length != Some(1) {
                        begins.push((name.clone(), array.stride));
                    }
                    let index = nth / self.lines_in(element);
                    name += &word.map_or(format!("[{index}]"), |word| format!(" {word} {index}"));
                    steps.push((index, array.stride));
                    offset += index * array.stride;
                    (shape, nth) = (element, nth % self.lines_in(element));
                }
                Shape::Struct(fields) => {
                    let (field, within) = self.field_holding(fields, nth)?;
                    name = format!("{name}.{}", field.name);
                    offset += field.offset;
                    (shape, nth) = (&field.shape, within);
                }
            }
        }
    }

    /// The number of the line that a byte is in, or in the padding after.
    pub fn line_holding(&self, byte: usize) -> Option<usize> {
        let has_begun = |nth| self.line(nth).is_some_and(|line| line.offset <= byte);
        partition_point(self.line_count(), has_begun).checked_sub(1).filter(|_| byte < self.bytes())
    }

    /// The bytes between a line and the next one, or the end.
    pub fn padding_after(&self, nth: usize) -> usize {
        let next = self.line(nth + 1).map_or(self.bytes(), |next| next.offset);
        self.line(nth).map_or(0, |line| next.saturating_sub(line.end()))
    }

    fn lines_in(&self, shape: &Shape) -> usize {
        match shape {
            Shape::Vector(_) => 1,
            Shape::Array(array, element, _) => {
                array.length.unwrap_or(self.open_length) * self.lines_in(element)
            }
            Shape::Struct(fields) => fields.iter().map(|field| self.lines_in(&field.shape)).sum(),
        }
    }

    /// The field that has a struct's line of that number, and the line's number in the field.
    fn field_holding<'a>(&self, fields: &'a [Field], mut nth: usize) -> Option<(&'a Field, usize)> {
        for field in fields {
            match nth.checked_sub(self.lines_in(&field.shape)) {
                Some(later) => nth = later,
                None => return Some((field, nth)),
            }
        }
        None
    }
}

impl Shape {
    /// An array that is left open counts as empty.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Vector(vector) => vector.bytes(),
            Self::Array(array, ..) => array.length.unwrap_or(0) * array.stride,
            Self::Struct(fields) => {
                let end = fields.last().map_or(0, |last| last.offset + last.shape.bytes());
                end.next_multiple_of(self.widest_number())
            }
        }
    }

    fn widest_number(&self) -> usize {
        match self {
            Self::Vector(vector) => vector.declared.scalar.component().bytes(),
            Self::Array(_, element, _) => element.widest_number(),
            Self::Struct(fields) => fields.iter().map(|field| field.shape.widest_number()).max().unwrap_or(1),
        }
    }

    /// The strides are those of [`BlockMember::strides`].
    fn of_type(declared: Type, [column_stride, row_stride]: [usize; 2], member: usize) -> Self {
        let vector = |components| Self::Vector(Vector { declared, components, member });
        let (word, length, stride, components) = match declared {
            Type { columns: 1, rows, .. } => return vector(rows),
            Type { rows, columns, .. } if row_stride > column_stride => ("row", rows, row_stride, columns),
            Type { rows, columns, .. } => ("column", columns, column_stride, rows),
        };
        Self::Array(Dimension { length: Some(length), stride }, vector(components).into(), Some(word))
    }

    /// `entries` are not empty, and are all of one field or element. `members` counts those that have been met.
    fn of_entries(entries: &[Entry<'_>], members: &mut usize) -> Self {
        let Entry { path, arrays, member } = entries[0];
        let parts = parts(entries);
        let is_numbered = parts.iter().enumerate().all(|(index, (name, _))| *name == format!("[{index}]"));
        match arrays.first() {
            _ if path.is_empty() => {
                *members += 1;
                Self::of_type(member.glsl_type, member.strides, *members - 1)
            }
            Some(&array) if path.starts_with("[]") => {
                Self::Array(array, Self::of_entries(&parts[0].1, members).into(), None)
            }
            // The driver lists most arrays of structs element by element.
            _ if is_numbered => {
                let element = Self::of_entries(&parts[0].1, members);
                let stride =
                    parts.get(1).map_or(element.bytes(), |(_, next)| next[0].member.offset - member.offset);
                Self::Array(Dimension { length: Some(parts.len()), stride }, element.into(), None)
            }
            _ => Self::Struct(fields(entries, member.offset, members)),
        }
    }
}

fn fields(entries: &[Entry<'_>], start: usize, members: &mut usize) -> Vec<Field> {
    let field = |(name, entries): (&str, Vec<Entry<'_>>)| Field {
        name: name.trim_start_matches('.').to_owned(),
        offset: entries[0].member.offset - start,
        shape: Shape::of_entries(&entries, members),
    };
    parts(entries).into_iter().map(field).collect()
}

/// The entries by the first part of their paths, such as `.color` or `[2]`, which is taken off them.
fn parts<'a>(entries: &[Entry<'a>]) -> Vec<(&'a str, Vec<Entry<'a>>)> {
    let first_part = |entry: &Entry<'a>| {
        let end = entry.path.match_indices(['.', '[']).map(|(at, _)| at).find(|&at| at > 0);
        &entry.path[..end.unwrap_or(entry.path.len())]
    };
    let part = |entries: &[Entry<'a>]| {
        let name = first_part(&entries[0]);
        let rest = |&Entry { path, arrays, member }: &Entry<'a>| {
            let arrays = arrays.get(usize::from(name == "[]")..).unwrap_or_default();
            Entry { path: &path[name.len()..], arrays, member }
        };
        (name, entries.iter().map(rest).collect())
    };
    entries.chunk_by(|a, b| first_part(a) == first_part(b)).map(part).collect()
}

impl Vector {
    pub fn bytes(self) -> usize {
        self.components * self.declared.scalar.component().bytes()
    }
}

impl Line {
    /// `color` for `lights[1].color`, and `weights` for `weights[2]`.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().and_then(|last| last.split(['[', ' ']).next()).unwrap_or_default()
    }

    pub fn end(&self) -> usize {
        self.offset + self.vector.bytes()
    }

    /// What the shader reads, given the bytes from the block's start on. `None` past their end.
    pub fn value(&self, bytes: &[u8]) -> Option<Vec<f64>> {
        let (scalar, own) = (self.vector.declared.scalar, bytes.get(self.offset..self.end())?);
        let numbers = (0..self.vector.components).map(|nth| scalar.component().decode_nth(own, nth));
        numbers.collect()
    }
}
