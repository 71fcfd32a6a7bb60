//! Cuts a picture into regions that each take about a slice of time.

use std::time::Duration;

use crate::gpu::region::Region;

/// Drivers shade blocks of pixels, so a cut through one would shade it twice.
const BLOCK: u32 = 4;

/// So few that even an endless loop in each is soon over.
const FIRST_PIXELS: f64 = 128.0;

/// Each region runs the vertices again, so there must not be too many, however slow they are.
const MOST_REGIONS: f64 = 256.0;

pub struct Bands {
    /// The next one is last.
    left: Vec<Region>,
    picture_pixels: f64,
    slice: Duration,
    /// How many pixels to draw next.
    pixels: f64,
    /// How many fit into a slice where the picture has been slowest.
    ceiling: f64,
    pub spent: Duration,
}

impl Bands {
    pub const MANY_SAMPLES: u32 = 12;

    /// Starts with `samples` thin strips from all over the picture, since an empty background says
    /// nothing of what the rest costs. With none, the picture is one region.
    pub fn new(size: [u32; 2], samples: u32, slice: Duration) -> Self {
        let ([width, height], whole) = (size, Region::whole(size));
        let mut tops: Vec<u32> =
            (1..=samples).map(|nth| height * nth / (samples + 1) / BLOCK * BLOCK).collect();
        tops.dedup();
        let (mut strips, mut gaps, mut rest) = (Vec::new(), Vec::new(), whole);
        for top in tops {
            let (gap, from_top) = rest.split_rows(top - rest.y);
            let (strip, after) = from_top.split_rows(BLOCK);
            gaps.push(gap);
            strips.push(strip);
            rest = after;
        }
        // The very first pixels are in the middle, where there is most likely something.
        strips.sort_by_key(|strip| std::cmp::Reverse(strip.y.abs_diff(height / 2)));
        let halves = strips.pop().map(|middle| middle.split_columns(width / 2 / BLOCK * BLOCK));
        let mut left = [gaps, vec![rest], strips, halves.map_or(Vec::new(), |(a, b)| vec![a, b])].concat();
        left.retain(|region| region.pixels() > 0.0);
        let pixels = if samples == 0 { f64::INFINITY } else { FIRST_PIXELS };
        Self {
            left,
            picture_pixels: whole.pixels(),
            slice,
            pixels,
            ceiling: f64::INFINITY,
            spent: Duration::ZERO,
        }
    }

    pub fn next(&mut self) -> Region {
        let region = self.left.pop().unwrap_or_default();
        // A sliver that is left over would cost more than it saves.
        if region.pixels() <= 1.25 * self.pixels {
            return region;
        }
        let blocks = |across: u32| ((self.pixels / f64::from(across * BLOCK)) as u32).max(1) * BLOCK;
        let (band, below) = region.split_rows(blocks(region.width));
        let (piece, beside) =
            band.split_columns(if band.height > BLOCK { band.width } else { blocks(BLOCK) });
        self.left.extend([below, beside].into_iter().filter(|rest| rest.pixels() > 0.0));
        piece
    }

    pub fn took(&mut self, region: Region, time: Duration) {
        let fitting = region.pixels() * self.slice.as_secs_f64() / time.as_secs_f64().max(1e-6);
        // The first slice also pays for compiling, and a short one mostly for being a slice.
        if !self.spent.is_zero() && time > self.slice / 4 {
            self.ceiling = self.ceiling.min(fitting);
        }
        self.pixels =
            (4.0 * self.pixels).min(fitting).min(self.ceiling).max(self.picture_pixels / MOST_REGIONS);
        self.spent += time;
    }

    pub fn are_done(&self) -> bool {
        self.left.is_empty()
    }

    pub fn share(&self) -> f32 {
        (1.0 - self.left.iter().map(|region| region.pixels()).sum::<f64>() / self.picture_pixels) as f32
    }
}
