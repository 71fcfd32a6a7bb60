//! The layouts that a draw's blocks and its transform feedback give to buffers.

use crate::{
    counts::{counted, grouped},
    glsl::{
        Block, Type,
        layout::{Layout, Line},
    },
    scene::{Plan, Recorded, Scene},
    trace::values::Value,
};

pub struct BufferLayout {
    pub buffer: usize,
    /// Where the layout starts in the buffer.
    pub offset: usize,
    pub layout: Layout,
    /// `block Lights`, or `feedback to next`.
    pub title: String,
    /// What decides where the members lie, such as `std140`.
    rules: String,
    pub is_written: bool,
}

impl BufferLayout {
    /// Blocks are listed even while the draw is skipped, since their layout shows why a buffer is too short.
    pub fn all(scene: &Scene, plan: &Plan, draw: usize) -> Vec<Self> {
        let preset = scene.preset();
        let Some((draw, planned)) = preset.draws.get(draw).zip(plan.draws.get(draw)) else {
            return Vec::new();
        };
        let length = |buffer: usize| scene.buffers()[buffer].bytes().len();
        let of_block = |block: &Block| {
            let source = draw.blocks.get(&block.name)?;
            let (buffer, offset) =
                (preset.buffer_index(&source.buffer)?, u32::try_from(source.offset).ok()? as usize);
            Some(Self {
                buffer,
                offset,
                layout: Layout::of_block(block, length(buffer).saturating_sub(offset)),
                title: format!("block {}", block.name),
                rules: block.packing.clone().unwrap_or("this driver's own layout".to_owned()),
                is_written: block.is_written,
            })
        };
        let of_recorded = |recorded: &Recorded| Self {
            buffer: recorded.buffer,
            offset: 0,
            layout: Layout::of_outputs(recorded.places(), recorded.stride(), length(recorded.buffer)),
            title: format!("feedback to {}", preset.buffers[recorded.buffer].name),
            rules: "transform feedback".to_owned(),
            is_written: true,
        };
        let blocks = planned.program.interface().into_iter().flat_map(|interface| &interface.blocks);
        blocks.filter_map(of_block).chain(planned.resources.recorded.iter().map(of_recorded)).collect()
    }

    /// The number of the line that a byte of a buffer is in, or in the padding after.
    pub fn line_holding(&self, (buffer, byte): (usize, usize)) -> Option<usize> {
        self.layout.line_holding(byte.checked_sub(self.offset).filter(|_| buffer == self.buffer)?)
    }

    /// The line that a byte of a buffer is in. Padding is in none.
    pub fn line_at(&self, byte: (usize, usize)) -> Option<Line> {
        self.layout.line(self.line_holding(byte)?).filter(|line| byte.1 < self.offset + line.end())
    }

    /// The bytes from the layout's start on.
    pub fn bytes<'a>(&self, scene: &'a Scene) -> &'a [u8] {
        scene.buffers()[self.buffer].bytes().get(self.offset..).unwrap_or_default()
    }

    /// What the shader's type makes of a line's bytes.
    pub fn value(&self, scene: &Scene, line: &Line) -> String {
        let glsl_type = Type::vector(line.vector.declared.scalar, line.vector.components);
        let value = line.value(self.bytes(scene)).map(|numbers| Value { glsl_type, numbers });
        value.map_or("past the end".to_owned(), |value| value.to_string())
    }

    /// The buffer, the rules and the size, in a line.
    pub fn summary(&self, scene: &Scene) -> String {
        let (name, layout) = (&scene.preset().buffers[self.buffer].name, &self.layout);
        let start = if self.offset > 0 { format!(" from byte {}", self.offset) } else { String::new() };
        let fixed = if layout.fixed_bytes > 0 { format!("{} + ", layout.fixed_bytes) } else { String::new() };
        let sum = layout
            .open_stride()
            .map(|stride| format!("{fixed}{} × {stride} = ", grouped(layout.open_length)));
        format!(
            "`{name}`{start}, by {}: {}{}",
            self.rules,
            sum.unwrap_or_default(),
            counted(layout.bytes(), "byte")
        )
    }

    /// The arithmetic that leads to a byte of a buffer, written out.
    pub fn sentence(&self, scene: &Scene, byte: (usize, usize)) -> Option<String> {
        let line = self.layout.line(self.line_holding(byte)?)?;
        let (name, start) = (&line.name, self.offset + line.offset);
        if byte.1 >= self.offset + line.end() {
            return Some(format!("byte {} is padding after `{name}`, which the shader never reads", byte.1));
        }
        let products: String =
            line.steps.iter().map(|(index, stride)| format!("{index} × {stride} + ")).collect();
        let rest = start - line.steps.iter().map(|(index, stride)| index * stride).sum::<usize>();
        let sum = if products.is_empty() { String::new() } else { format!("{products}{rest} = ") };
        let (length, value) = (counted(line.vector.bytes(), "byte"), self.value(scene, &line));
        Some(format!("`{name}` starts at {sum}byte {start} and takes {length}: {value}"))
    }
}
