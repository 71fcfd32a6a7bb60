//! From the bytes of an upload to texels in one of a preset's formats.

#[path = "../../../recorder/unpacking.rs"]
mod unpacking;

pub use unpacking::{Rows, Unpacking};

use crate::preset::{Choice, Component, Format};

const LUMINANCE_ALPHA: u32 = 0x190A;
const HALF_FLOAT_OES: u32 = 0x8D61;

/// The nearest that a preset has to an internal format. One with no size goes by the `type` of its texels.
pub fn format_of(internal: u32, kind: u32) -> Option<Format> {
    use Format::*;
    let by_type = |[bytes, halves, floats]: [Format; 3]| match kind {
        glow::FLOAT => floats,
        glow::HALF_FLOAT | HALF_FLOAT_OES => halves,
        _ => bytes,
    };
    Format::from_gl(internal).or(Some(match internal {
        glow::RGBA | glow::BGRA | glow::ALPHA | LUMINANCE_ALPHA | 4 => by_type([Rgba8, Rgba16F, Rgba32F]),
        glow::RGB | glow::LUMINANCE | 3 => by_type([Rgb8, Rgb16F, Rgb32F]),
        glow::RED => R8,
        glow::RG => Rg8,
        glow::RGBA4 | glow::RGB5_A1 | glow::COMPRESSED_RGBA => Rgba8,
        glow::RGB565 | glow::COMPRESSED_RGB => Rgb8,
        glow::SRGB => Srgb8,
        glow::SRGB_ALPHA => Srgb8Alpha8,
        glow::RGBA16 | glow::RGB10_A2 => Rgba16F,
        glow::RGB16 | glow::R11F_G11F_B10F | glow::RGB9_E5 => Rgb16F,
        glow::R16 => R32F,
        glow::RG16 => Rg32F,
        glow::DEPTH_COMPONENT | glow::DEPTH_STENCIL | glow::DEPTH24_STENCIL8 | glow::DEPTH32F_STENCIL8 => {
            Depth
        }
        glow::DEPTH_COMPONENT16..=glow::DEPTH_COMPONENT32 | glow::STENCIL_INDEX8 => Depth,
        _ if let Some((.., format)) = compression(internal) => format,
        _ => return Format::from_gl(internal),
    }))
}

/// How an upload's texels are laid out: its `format` and `type` arguments.
#[derive(Clone, Copy)]
pub struct Layout(pub u32, pub u32);

impl Layout {
    /// Writes one row. `None` for a layout that is not known.
    pub fn convert(self, from: &[u8], format: Format, to: &mut [u8]) -> Option<()> {
        let (Self(order, kind), (channels, component)) = (self, format.layout());
        let given = unpacking::channels(order)?;
        if (order, kind) == (format.pixel_format().1, component.gl()) {
            to.copy_from_slice(from.get(..to.len())?);
            return Some(());
        }
        // Which of the given numbers each channel takes. The fifth is 0, and the sixth is 1.
        let sources = match order {
            glow::BGR | glow::BGR_INTEGER => [2, 1, 0, 5],
            glow::BGRA | glow::BGRA_INTEGER => [2, 1, 0, 3],
            glow::LUMINANCE => [0, 0, 0, 5],
            LUMINANCE_ALPHA => [0, 0, 0, 1],
            glow::ALPHA => [4, 4, 4, 0],
            _ => [0, 1, 2, 3].map(|nth| if nth < given { nth } else { 4 + nth / 3 }),
        };
        let to = to.chunks_exact_mut(format.texel_bytes());
        if format.is_normalized() && matches!(kind, glow::UNSIGNED_BYTE | glow::UNSIGNED_INT_8_8_8_8_REV) {
            for (from, to) in from.chunks_exact(given).zip(to) {
                for (byte, source) in to.iter_mut().zip(sources) {
                    *byte = from.get(source).copied().unwrap_or(if source == 5 { 255 } else { 0 });
                }
            }
            return Some(());
        }
        let own = Component::from_gl(if kind == HALF_FLOAT_OES { glow::HALF_FLOAT } else { kind })?;
        let (scale, mut bytes) = (if format.is_normalized() { 255.0 } else { 1.0 }, Vec::new());
        for (from, to) in from.chunks_exact(own.length(given)).zip(to) {
            bytes.clear();
            for source in &sources[..channels] {
                let value = own.decode_nth(from, *source).filter(|_| *source < given);
                let value = value.map(|it| if format.is_integer() { it } else { own.normalize(it, *source) });
                let value = scale * value.unwrap_or(f64::from(*source == 5));
                component.encode(
                    if format.is_normalized() { value.round().clamp(0.0, 255.0) } else { value },
                    &mut bytes,
                );
            }
            to.copy_from_slice(&bytes);
        }
        Some(())
    }
}

/// What a DDS file calls an S3TC format, and what it is unpacked to.
fn compression(internal: u32) -> Option<(&'static [u8; 4], Format)> {
    let format = if internal >= 0x8C4C { Format::Srgb8Alpha8 } else { Format::Rgba8 };
    match internal {
        0x83F0 | 0x83F1 | 0x8C4C | 0x8C4D => Some((b"DXT1", format)),
        0x83F2 | 0x8C4E => Some((b"DXT3", format)),
        0x83F3 | 0x8C4F => Some((b"DXT5", format)),
        _ => None,
    }
}

/// RGBA bytes of S3TC blocks, which the `image` crate reads only as a DDS file.
pub fn decompressed(internal: u32, [width, height]: [u32; 2], blocks: &[u8]) -> Option<Vec<u8>> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0x1007,
        height.next_multiple_of(4),
        width.next_multiple_of(4),
    ]);
    header[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*compression(internal)?.0)]);
    let file = [header.map(u32::to_le_bytes).as_flattened(), blocks].concat();
    let image = image::load_from_memory_with_format(&file, image::ImageFormat::Dds).ok()?;
    Some(image.crop_imm(0, 0, width, height).into_rgba8().into_raw())
}

/// Whether rows that OpenGL takes to be padded look more like one picture without the padding.
pub fn is_packed_tightly(bytes: &[u8], rows: &Rows, height: usize) -> bool {
    let (tight, padded) = (rows.row(0, 0).len(), rows.strides[0]);
    let roughness = |stride: usize| -> u64 {
        let pairs =
            bytes.iter().zip(bytes.iter().skip(stride)).take(tight * height.saturating_sub(1).min(256));
        pairs.map(|(upper, lower)| u64::from(upper.abs_diff(*lower))).sum()
    };
    tight != padded && 3 * roughness(tight) < 2 * roughness(padded)
}
