//! What drawing gives.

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

    /// Whether the picture is one colour all over.
    pub fn is_plain(&self) -> bool {
        self.pixels().windows(2).all(|pair| pair[0] == pair[1])
    }

    pub fn png(&self, options: Png) -> Vec<u8> {
        options.encode(self.size, &self.rgba)
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }
}

/// How to encode a PNG.
#[derive(Clone, Copy)]
pub enum Png {
    /// As quickly as can be, and naming the program that wrote it.
    Fast { software: &'static str },
    /// With one of zlib's levels.
    Level(u8),
}

impl Png {
    /// `rgba` starts at the top left, and must fill `size`, which must not be empty.
    pub fn encode(self, [width, height]: [u32; 2], rgba: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        match self {
            Self::Fast { software } => {
                encoder.set_compression(png::Compression::Fast);
                encoder.add_text_chunk("Software".to_owned(), software.to_owned()).ok();
            }
            Self::Level(level) => {
                encoder.set_deflate_compression(png::DeflateCompression::Level(level));
                encoder.set_filter(png::Filter::Up);
            }
        }
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
        written.expect("the pixels fill the size, and memory takes any number");
        bytes
    }
}
