//! Whether two pictures of one frame are the same, though two drivers may have drawn them.

use rayon::prelude::*;

use crate::scene::Picture;

/// Drivers round colours differently by up to so much, and may put an edge a pixel aside.
const SHADE: u8 = 8;
/// The share of the drawn pixels that may differ by more than that.
const STRAY_SHARE: f64 = 0.01;

/// The share of all pixels that differ. `None` where the pictures are the same.
pub fn difference(ours: &Picture, theirs: &Picture) -> Option<f64> {
    if ours.size != theirs.size {
        return Some(1.0);
    }
    let (pairs, width) = (ours.pixels().par_iter().zip(theirs.pixels()), ours.size[0].max(1) as usize);
    let differs = |(at, (our, their)): &(usize, (&[u8; 4], &[u8; 4]))| {
        let place = [at % width, at / width].map(|it| it as u32);
        our != their && !(is_near(our, theirs, place) && is_near(their, ours, place))
    };
    let differing = pairs.enumerate().filter(differs).count() as f64;
    let drawn = theirs.pixels().iter().filter(|pixel| Some(*pixel) != theirs.pixels().first()).count() as f64;
    (differing > STRAY_SHARE * drawn).then(|| differing / ours.pixels().len() as f64)
}

/// Whether a colour lies among those at a place and around it.
fn is_near(color: &[u8; 4], picture: &Picture, place: [u32; 2]) -> bool {
    let [columns, rows] =
        [0, 1].map(|axis| place[axis].saturating_sub(1)..(place[axis] + 2).min(picture.size[axis]));
    let around = rows.flat_map(|y| columns.clone().map(move |x| picture.pixel(x, y)));
    (0..3).all(|channel| {
        around.clone().any(|other| other[channel] <= color[channel].saturating_add(SHADE))
            && around.clone().any(|other| other[channel] >= color[channel].saturating_sub(SHADE))
    })
}
