//! How much a lesson, an exercise and a submission may ask for, besides the limits of any preset.

use std::ops::RangeInclusive;

/// A submission's file, beyond the size of the exercise's own.
pub const SUBMISSION_BYTES: u64 = 32 << 20;

/// The sizes, times and orbits that an exercise lists, together.
pub const JUDGED_VIEWS: usize = 24;

/// The width or the height of a picture that is judged.
pub const JUDGED_SIDES: RangeInclusive<u32> = 16..=2048;

/// Over all the pictures in a students' copy: every view at the largest size, and some second looks.
pub const GOAL_PIXELS: u128 = 256 << 20;

/// One formula's text, and its groups, fractions and scripts within each other.
pub const FORMULA_BYTES: usize = 2000;
pub const FORMULA_DEPTH: usize = 40;
