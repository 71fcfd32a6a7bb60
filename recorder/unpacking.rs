//! Where the rows of a texture upload lie. The recorder sends so many bytes, and Vertexlab takes the rows from them.

use std::ops::Range;

/// The settings of `glPixelStorei`.
pub struct Unpacking {
    alignment: usize,
    row_length: usize,
    image_height: usize,
    /// Texels, rows and layers.
    skip: [usize; 3],
}

pub struct Rows {
    pub texel_bytes: usize,
    size: [usize; 3],
    start: usize,
    /// From row to row, and from layer to layer.
    pub strides: [usize; 2],
}

impl Unpacking {
    pub const ALIGNMENT: u32 = 0x0CF5;

    /// `setting` gives the value of a `GL_UNPACK_` constant.
    pub fn from(setting: impl Fn(u32) -> usize) -> Self {
        let setting = |name| setting(name).min(1 << 16);
        Self {
            alignment: setting(Self::ALIGNMENT).max(1),
            row_length: setting(0x0CF2),
            image_height: setting(0x806E),
            skip: [0x0CF4, 0x0CF3, 0x806D].map(setting),
        }
    }

    /// `None` for a format or a type that is not known, and for a size that no texture has.
    pub fn rows(&self, format: u32, kind: u32, size: [usize; 3], is_layered: bool) -> Option<Rows> {
        let texel_bytes = texel_bytes(format, kind).filter(|_| size.iter().all(|&side| side <= 1 << 16))?;
        let or_else = |setting, side| if setting == 0 { side } else { setting };
        let row = (or_else(self.row_length, size[0]) * texel_bytes).next_multiple_of(self.alignment);
        let layer = if is_layered { or_else(self.image_height, size[1]) * row } else { 0 };
        let start = self.skip[0] * texel_bytes + self.skip[1] * row + self.skip[2] * layer;
        Some(Rows { texel_bytes, size, start, strides: [row, layer] })
    }
}

impl Rows {
    pub fn row(&self, row: usize, layer: usize) -> Range<usize> {
        let start = self.start + row * self.strides[0] + layer * self.strides[1];
        start..start + self.size[0] * self.texel_bytes
    }

    /// The last row has no padding after it.
    pub fn end(&self) -> usize {
        if self.size.contains(&0) { 0 } else { self.row(self.size[1] - 1, self.size[2] - 1).end }
    }
}

/// How many numbers a texel of a `format` argument has.
pub fn channels(format: u32) -> Option<usize> {
    Some(match format {
        // Stencil, depth, single colours, alpha and luminance
        0x1901..=0x1906 | 0x1909 | 0x8D94..=0x8D96 => 1,
        // Luminance with alpha, RG, and depth with stencil
        0x190A | 0x8227 | 0x8228 | 0x84F9 => 2,
        // RGB, BGR, sRGB and their integer forms
        0x1907 | 0x80E0 | 0x8C40 | 0x8D98 | 0x8D9A => 3,
        0x1908 | 0x80E1 | 0x8C42 | 0x8D99 | 0x8D9B => 4,
        _ => return None,
    })
}

/// The bytes of one number of a plain `type`.
pub fn number_bytes(kind: u32) -> Option<usize> {
    Some(match kind {
        0x1400 | 0x1401 => 1,
        // Shorts, and the two constants for half floats
        0x1402 | 0x1403 | 0x140B | 0x8D61 => 2,
        0x1404..=0x1406 | 0x140C => 4,
        0x140A => 8,
        _ => return None,
    })
}

fn texel_bytes(format: u32, kind: u32) -> Option<usize> {
    match kind {
        // Types that pack a whole texel
        0x8033 | 0x8034 | 0x8363..=0x8366 => Some(2),
        0x8035 | 0x8036 | 0x8367 | 0x8368 | 0x84FA | 0x8C3B | 0x8C3E => Some(4),
        _ => Some(channels(format)? * number_bytes(kind)?),
    }
}
