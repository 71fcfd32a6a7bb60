//! What each format holds in a texel.

use super::{Component, Format};

impl Format {
    /// How many numbers a texel has, and how each is stored.
    pub fn layout(self) -> (usize, Component) {
        use Format::*;
        let channels = match self {
            Depth | R8 | R16F | R32F | R8I | R16I | R32I | R8UI | R16UI | R32UI => 1,
            Rg8 | Rg16F | Rg32F | Rg8I | Rg16I | Rg32I | Rg8UI | Rg16UI | Rg32UI => 2,
            Srgb8 | Rgb8 | Rgb16F | Rgb32F => 3,
            _ => 4,
        };
        let component = match self {
            R8 | Rg8 | Rgb8 | Rgba8 | Srgb8 | Srgb8Alpha8 | R8UI | Rg8UI | Rgba8UI => Component::U8,
            R16F | Rg16F | Rgb16F | Rgba16F => Component::F16,
            R32F | Rg32F | Rgb32F | Rgba32F | Depth => Component::F32,
            R8I | Rg8I | Rgba8I => Component::I8,
            R16I | Rg16I | Rgba16I => Component::I16,
            R32I | Rg32I | Rgba32I => Component::I32,
            R16UI | Rg16UI | Rgba16UI => Component::U16,
            R32UI | Rg32UI | Rgba32UI => Component::U32,
        };
        (channels, component)
    }

    /// Whether a byte of it reads as 0 to 1.
    pub fn is_normalized(self) -> bool {
        matches!(self, Self::R8 | Self::Rg8 | Self::Rgb8 | Self::Rgba8) || self.is_srgb()
    }

    /// Whether shaders read and write it as whole numbers.
    pub fn is_integer(self) -> bool {
        !self.is_normalized() && !matches!(self.layout().1, Component::F16 | Component::F32)
    }

    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Srgb8 | Self::Srgb8Alpha8)
    }

    /// Whether `glGenerateMipmap` takes it.
    pub fn can_make_mipmaps(self) -> bool {
        !self.is_integer() && self != Self::Depth
    }

    /// The `format` argument of `glTexImage2D`: its name without `GL_`, and its number.
    pub fn pixel_format(self) -> (&'static str, u32) {
        match (self.layout().0, self.is_integer()) {
            _ if self == Self::Depth => ("DEPTH_COMPONENT", glow::DEPTH_COMPONENT),
            (1, false) => ("RED", glow::RED),
            (2, false) => ("RG", glow::RG),
            (3, _) => ("RGB", glow::RGB),
            (_, false) => ("RGBA", glow::RGBA),
            (1, true) => ("RED_INTEGER", glow::RED_INTEGER),
            (2, true) => ("RG_INTEGER", glow::RG_INTEGER),
            (_, true) => ("RGBA_INTEGER", glow::RGBA_INTEGER),
        }
    }

    /// The word for it in an image's `layout(…)`. Not every format can be an image.
    pub fn image_layout(self) -> Option<String> {
        let is_image = self.layout().0 != 3 && !self.is_srgb() && self != Self::Depth;
        is_image.then(|| format!("{self:?}").to_lowercase())
    }
}
