//! Telling a real difference between two pictures from rounding.
//!
//! Rounding moves an edge by a small part of a pixel. That flips a few pixels along it, each to a colour
//! that is next to it already. So a pixel is suspect if its colour is *foreign* to its neighbours in the other
//! picture, or if so many round it differ that the edge has *shifted*.

use crate::scene::Picture;

pub type Pixel = [usize; 2];

/// How far round a pixel a shift is measured.
const WINDOW: usize = 6;

/// The ends of a line depend on its direction, so fewer pixels than this in a window are no shift.
const FEWEST_SHIFTED: usize = 3;

/// How far the same place is in a picture of a nudged size.
const SAME_PLACE: usize = 2;

/// Where there is no second look, this many suspect pixels are taken as real.
const MANY_SUSPECTS: usize = 48;

/// By how many pixels edges may seem to have shifted.
#[derive(Clone, Copy)]
pub struct ShiftTolerance {
    in_a_window: f32,
    on_average: f32,
}

impl ShiftTolerance {
    pub const SAME_DRIVER: Self = Self { in_a_window: 0.4, on_average: 0.1 };
    /// Drivers draw lines and place samples in ways of their own.
    pub const OTHER_DRIVER: Self = Self { in_a_window: 0.7, on_average: 0.45 };
}

pub struct Comparison<'a> {
    pub goal: &'a Picture,
    pub work: &'a Picture,
    tolerance: u8,
    /// Row by row.
    differing: Vec<Pixel>,
}

/// What has been seen in every look so far.
pub struct Evidence {
    looks: usize,
    /// An area of foreign colour.
    is_solid: bool,
    /// Edges that have shifted all over the picture.
    is_shifted: bool,
    /// Suspect pixels are costly to find, and so not looked for while the evidence is solid.
    suspects: Option<Vec<Pixel>>,
}

pub fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

pub fn color(picture: &Picture, [x, y]: Pixel) -> [u8; 4] {
    picture.pixels()[y * picture.size[0] as usize + x]
}

impl<'a> Comparison<'a> {
    /// The pictures are of one size.
    pub fn new(goal: &'a Picture, work: &'a Picture, tolerance: u8) -> Self {
        let width = (goal.size[0] as usize).max(1);
        let rows = goal.pixels().chunks(width).zip(work.pixels().chunks(width)).enumerate();
        let mut differing = Vec::new();
        for (y, (goal, work)) in rows.filter(|(_, (goal, work))| goal != work) {
            differing.extend((0..width).filter(|&x| distance(goal[x], work[x]) > tolerance).map(|x| [x, y]));
        }
        Self { goal, work, tolerance, differing }
    }

    pub fn differing(&self) -> &[Pixel] {
        &self.differing
    }

    pub fn distance_at(&self, pixel: Pixel) -> u8 {
        distance(color(self.goal, pixel), color(self.work, pixel))
    }

    /// Whether the work is nearly the goal with its pixels taken from elsewhere, as in a mirror.
    pub fn matches_when(&self, moved: impl Fn(Pixel) -> Pixel) -> bool {
        let wrong = |&pixel: &Pixel| {
            distance(color(self.goal, moved(pixel)), color(self.work, pixel)) > self.tolerance
        };
        self.everywhere().filter(wrong).nth(self.differing.len() / 50).is_none()
    }

    pub fn evidence(&self, allowed: ShiftTolerance) -> Evidence {
        let is_solid = self.is_solid();
        let suspects = (!is_solid).then(|| self.suspects(allowed));
        Evidence { looks: 1, is_solid, is_shifted: is_solid || self.is_shifted(allowed), suspects }
    }

    /// See [`super::PicturePair::difference`].
    pub fn picture(&self) -> Picture {
        let dim = |&[r, g, b, _]: &[u8; 4]| {
            let grey = 16 + ((u32::from(r) + 2 * u32::from(g) + u32::from(b)) / 16) as u8;
            [grey, grey, grey, 255]
        };
        let mut pixels: Vec<[u8; 4]> = self.goal.pixels().iter().map(dim).collect();
        let width = self.goal.size[0] as usize;
        // A few pixels would be missed without a halo.
        let halos = self.differing.iter().filter(|_| self.differing.len() * 200 < self.goal.pixels().len());
        halos
            .flat_map(|&pixel| self.around(pixel, 3))
            .for_each(|[x, y]| pixels[y * width + x] = [120, 20, 110, 255]);
        self.differing.iter().for_each(|[x, y]| pixels[y * width + x] = [255, 80, 235, 255]);
        Picture { size: self.goal.size, rgba: pixels.into_flattened() }
    }

    fn around(&self, [x, y]: Pixel, reach: usize) -> impl Iterator<Item = Pixel> + use<> {
        let [width, height] = self.goal.size.map(|side| side as usize);
        let span = move |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        span(y, height).flat_map(move |y| span(x, width).map(move |x| [x, y]))
    }

    fn everywhere(&self) -> impl Iterator<Item = Pixel> + use<> {
        self.around([0, 0], usize::MAX / 2)
    }

    /// What lies beyond the border is not known, so nothing on it is foreign.
    fn is_inside(&self, pixel: Pixel) -> bool {
        (0..2).all(|axis| pixel[axis] > 0 && pixel[axis] + 1 < self.goal.size[axis] as usize)
    }

    fn is_foreign(&self, pixel: Pixel) -> bool {
        let is_foreign_to = |other: &Picture, picture: &Picture| {
            let (here, mut least, mut most) = (color(picture, pixel), [u8::MAX; 3], [0; 3]);
            for neighbour in self.around(pixel, 1).map(|neighbour| color(other, neighbour)) {
                for channel in 0..3 {
                    least[channel] = least[channel].min(neighbour[channel]);
                    most[channel] = most[channel].max(neighbour[channel]);
                }
            }
            let beyond =
                |channel: usize| here[channel].abs_diff(here[channel].clamp(least[channel], most[channel]));
            // The end of a line or the tip of a shape takes a gradient that both have one step further.
            let carries_on = |neighbour: Pixel| {
                self.distance_at(neighbour) <= self.tolerance
                    && distance(here, color(picture, neighbour)) <= self.distance_at(pixel) / 4
            };
            (0..3).any(|channel| beyond(channel) > self.tolerance) && !self.around(pixel, 1).any(carries_on)
        };
        self.is_inside(pixel) && (is_foreign_to(self.goal, self.work) || is_foreign_to(self.work, self.goal))
    }

    fn is_solid(&self) -> bool {
        self.differing.iter().filter(|&&pixel| self.is_inside(pixel)).any(|&[x, y]| {
            let block = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
            block.iter().all(|&pixel| self.distance_at(pixel) > self.tolerance)
                && block.iter().all(|&pixel| self.is_foreign(pixel))
        })
    }

    /// How far the edges among these pixels seem to have moved: the difference, over the contrast.
    fn shift(&self, pixels: impl Iterator<Item = Pixel>) -> f32 {
        let counted = |distance: u8| if distance > self.tolerance { u64::from(distance) } else { 0 };
        let (mut difference, mut differing, mut contrasts) = (0, 0, [0; 2]);
        for [x, y] in pixels.filter(|&pixel| self.is_inside(pixel)) {
            let here = counted(self.distance_at([x, y]));
            (difference, differing) = (difference + here, differing + usize::from(here > 0));
            for (sum, picture) in contrasts.iter_mut().zip([self.goal, self.work]) {
                let [here, right, below] =
                    [[x, y], [x + 1, y], [x, y + 1]].map(|pixel| color(picture, pixel));
                *sum += counted(distance(here, right)) + counted(distance(here, below));
            }
        }
        if differing < FEWEST_SHIFTED {
            0.0
        } else {
            difference as f32 / contrasts[0].min(contrasts[1]).max(1) as f32
        }
    }

    fn is_shifted(&self, allowed: ShiftTolerance) -> bool {
        !self.differing.is_empty() && self.shift(self.everywhere()) > allowed.on_average
    }

    fn is_suspect(&self, pixel: Pixel, allowed: ShiftTolerance) -> bool {
        self.distance_at(pixel) > self.tolerance
            && (self.is_foreign(pixel) || self.shift(self.around(pixel, WINDOW)) > allowed.in_a_window)
    }

    /// Of very many differing pixels, an even sample is enough.
    fn suspects(&self, allowed: ShiftTolerance) -> Vec<Pixel> {
        let (every, all) = (1 + self.differing.len() / 4096, self.differing.iter().copied().enumerate());
        let suspects = all.filter(|&(index, pixel)| {
            self.is_foreign(pixel) || (index % every == 0 && self.is_suspect(pixel, allowed))
        });
        suspects.map(|(_, pixel)| pixel).collect()
    }
}

impl Evidence {
    /// Takes in a look at a nudged size.
    pub fn confirm(&mut self, look: &Comparison<'_>, allowed: ShiftTolerance) {
        self.looks += 1;
        self.is_solid = self.is_solid && look.is_solid();
        if self.is_solid {
            return;
        }
        self.is_shifted = self.is_shifted && look.is_shifted(allowed);
        match &mut self.suspects {
            None => self.suspects = Some(look.suspects(allowed)),
            Some(suspects) => {
                suspects.retain(|&pixel| {
                    look.around(pixel, SAME_PLACE).any(|near| look.is_suspect(near, allowed))
                });
            }
        }
    }

    /// Whether further looks could change nothing.
    pub fn is_settled(&self) -> bool {
        (self.is_solid && self.looks > 1) || (!self.is_solid && !self.is_shifted && self.suspects() == 0)
    }

    pub fn shows_difference(&self) -> bool {
        match self.looks {
            1 => self.is_solid || self.suspects() >= MANY_SUSPECTS,
            _ => self.is_solid || self.is_shifted || self.suspects() > 0,
        }
    }

    fn suspects(&self) -> usize {
        self.suspects.as_ref().map_or(0, Vec::len)
    }
}
