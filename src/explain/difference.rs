//! Where two pictures differ enough for a person to see it.

use crate::scene::Picture;

/// In levels of 255, in any channel.
const VISIBLE_STEP: u8 = 8;
/// Of the picture. Fewer pixels are an edge, or one unlucky point.
const NOTICEABLE_SHARE: f64 = 0.0005;

/// For each pixel, by how many levels it differs.
pub struct Difference(Vec<u8>);

impl Difference {
    pub fn between(a: &Picture, b: &Picture) -> Self {
        let step = |(a, b): (&[u8; 4], &[u8; 4])| {
            (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
        };
        Self(a.pixels().iter().zip(b.pixels()).map(step).collect())
    }

    pub fn count(&self) -> usize {
        self.count_from(VISIBLE_STEP)
    }

    pub fn count_from(&self, least_step: u8) -> usize {
        self.0.iter().filter(|&&step| step >= least_step).count()
    }

    /// Of the picture, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.count() as f64 / self.0.len().max(1) as f64
    }

    pub fn is_noticeable(&self) -> bool {
        self.share() >= NOTICEABLE_SHARE && self.count() > 3
    }

    /// `31% of the picture`
    pub fn extent(&self) -> String {
        let percent = 100.0 * self.share();
        format!("{percent:.*}% of the picture", usize::from(percent < 2.0) + usize::from(percent < 0.2))
    }

    /// The picture in dim grey, with those pixels in magenta.
    pub fn marked(&self, picture: &Picture) -> Picture {
        let mark = |(&[red, green, blue, _], &step): (&[u8; 4], &u8)| {
            let grey = red / 8 + green / 4 + blue / 8;
            if step >= VISIBLE_STEP { [255, 0, 255, 255] } else { [grey, grey, grey, 255] }
        };
        Picture { size: picture.size, rgba: picture.pixels().iter().zip(&self.0).flat_map(mark).collect() }
    }
}

/// The sum of all its channels.
pub fn brightness(picture: &Picture) -> u64 {
    picture.pixels().iter().flat_map(|pixel| &pixel[..3]).map(|&level| u64::from(level)).sum()
}
