//! The built-in images, worked out when first asked for. Their first row is at v = 0.

use std::sync::{Arc, LazyLock};

use glam::DVec3;

use crate::preset::{Bitmap, Format};

const SIDE: u32 = 256;

/// Cells along a side of the checker and of the grid.
const CELL: u32 = SIDE / 8;

pub static CHECKER: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    painted([SIDE; 2], |x, y| {
        if (x / CELL + y / CELL).is_multiple_of(2) { [64, 64, 64, 255] } else { [230, 230, 230, 255] }
    })
});

/// Redder with u and greener with v, with an arrow that points up in each cell's corner nearest the origin.
pub static UV_GRID: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    painted([SIDE; 2], |x, y| {
        let ([column, row], [across, up]) = ([x / CELL, y / CELL], [x % CELL, y % CELL]);
        let is_line = [across, up].iter().any(|&within| within == 0 || within == CELL - 1);
        let from_shaft = across.abs_diff(10);
        let is_arrow =
            ((4..12).contains(&up) && from_shaft <= 1) || ((12..18).contains(&up) && from_shaft < 18 - up);
        let level = |cell: u32| (30 + 30 * cell) as u8;
        match is_line || is_arrow {
            true => [255; 4],
            false => {
                [level(column), level(row), if (column + row).is_multiple_of(2) { 90 } else { 140 }, 255]
            }
        }
    })
});

/// Green and alpha repeat red and blue, 37 texels across and 17 up. Shaders from other playgrounds count on
/// that to read two slices of a volume at once.
pub static NOISE: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    let random = |x: u32, y: u32, channel: u32| {
        let stir = |bits: u32, _| (bits ^ (bits >> 15)).wrapping_mul(0x9E37_79B1);
        ((0..3).fold(1 + x % SIDE + SIDE * (y % SIDE + SIDE * channel), stir) >> 24) as u8
    };
    painted([SIDE; 2], |x, y| {
        let (back, down) = (x + SIDE - 37, y + SIDE - 17);
        [random(x, y, 0), random(back, down, 0), random(x, y, 1), random(back, down, 1)]
    })
});

pub static SILENCE: LazyLock<Arc<Bitmap>> =
    LazyLock::new(|| painted([512, 2], |_, row| [if row == 0 { 0 } else { 128 }, 0, 0, 255]));

/// A sun in a blue sky over a tiled floor, as the six faces of a cube map.
pub static SKY: LazyLock<[Arc<Bitmap>; 6]> = LazyLock::new(|| {
    std::array::from_fn(|face| {
        painted([SIDE; 2], |x, y| {
            let [s, t] = [x, y].map(|texel| (2.0 * f64::from(texel) + 1.0) / f64::from(SIDE) - 1.0);
            let towards =
                [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
            let color = sky(DVec3::from(towards[face]).normalize()).clamp(DVec3::ZERO, DVec3::ONE) * 255.0;
            color.round().extend(255.0).to_array().map(|channel| channel as u8)
        })
    })
});

fn sky(towards: DVec3) -> DVec3 {
    let haze = DVec3::new(0.86, 0.84, 0.8);
    if towards.y < 0.0 {
        let floor = (towards / towards.y).floor();
        let tile = if (floor.x + floor.z).rem_euclid(2.0) == 0.0 { 0.3 } else { 0.42 };
        return haze.lerp(DVec3::new(1.0, 0.9, 0.75) * tile, (-4.0 * towards.y).min(1.0));
    }
    let sunward = towards.dot(DVec3::new(0.5, 0.4, -0.77).normalize()).max(0.0);
    let sun = 0.25 * sunward.powi(16) + sunward.powi(900);
    haze.lerp(DVec3::new(0.18, 0.4, 0.8), towards.y.sqrt()) + DVec3::new(1.0, 0.85, 0.6) * sun
}

fn painted([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Arc<Bitmap> {
    let bytes = (0..width * height).flat_map(|at| texel(at % width, at / width)).collect();
    Arc::new(Bitmap { size: [width, height], format: Format::Rgba8, bytes })
}
