//! What drawing gives.

use image::{
    ExtendedColorType, ImageEncoder, ImageResult,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use serde::{Deserialize, Serialize};

/// Opaque RGBA pixels, from the top left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub size: [u32; 2],
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

impl Picture {
    /// From pixels as OpenGL gives them.
    pub fn from_bottom(size: [u32; 2], pixels: &[u8]) -> Self {
        let row = 4 * size[0].max(1) as usize;
        let mut rgba = Vec::with_capacity(pixels.len());
        for row in pixels.rchunks_exact(row) {
            let start = rgba.len();
            rgba.extend_from_slice(row);
            for pixel in rgba[start..].as_chunks_mut().0 {
                *pixel = (u32::from_le_bytes(*pixel) | 0xFF00_0000).to_le_bytes();
            }
        }
        Self { size, rgba }
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let at = 4 * (y * self.size[0] + x) as usize;
        [self.rgba[at], self.rgba[at + 1], self.rgba[at + 2]]
    }

    /// Whether it is one colour all over.
    pub fn is_plain(&self) -> bool {
        self.pixels().windows(2).all(|pair| pair[0] == pair[1])
    }

    pub fn png(&self, compression: CompressionType) -> ImageResult<Vec<u8>> {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Up);
        encoder.write_image(&self.rgba, self.size[0], self.size[1], ExtendedColorType::Rgba8)?;
        Ok(bytes)
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }
}
