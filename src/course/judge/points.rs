//! What a verdict is worth. Handing in the start earns nothing, a near miss earns some, and only a pass earns all.

use std::collections::BTreeMap;

use super::{Judge, PicturePair, Verdict};
use crate::{
    explain::Backend,
    preset::{Checks, Field},
};

/// What `points` calls the comparison of the pictures.
pub const PICTURE: &str = "picture";

/// For each check that the start fails, unless the exercise says otherwise.
const USUAL_POINTS: u32 = 10;

/// The most of its points that a wrong picture earns.
const NEAR_MISS: f64 = 0.5;

pub struct Scale {
    /// By the check's name.
    points: BTreeMap<String, u32>,
    /// How far off the start's picture is, if it fails.
    error_at_start: Option<f64>,
}

impl Checks {
    /// Of those that are made and that can carry points.
    pub fn names(&self) -> Vec<&str> {
        let others = [
            (Field::MOST_BYTES, self.most_bytes.is_some()),
            (Field::MOST_DRAWS, self.most_draws.is_some()),
            (Field::NO_PROBLEMS, self.no_problems),
        ];
        let others = others.into_iter().filter(|(_, is_made)| *is_made).map(|(field, _)| field.name());
        [PICTURE].into_iter().chain(self.outputs.iter().map(String::as_str)).chain(others).collect()
    }
}

impl Judge {
    pub fn scale(&mut self, backend: &mut dyn Backend) -> Scale {
        let at_start = self.start.clone().map(|start| self.judge(&start, backend)).unwrap_or_default();
        let is_task = |name: &str| at_start.passed() || !at_start.has_passed(name);
        let usual = |name: &str| if is_task(name) { USUAL_POINTS } else { 0 };
        let points =
            |name: &str| (name.to_owned(), self.checks.points.get(name).copied().unwrap_or(usual(name)));
        let error_at_start =
            at_start.pictures.as_ref().filter(|_| !at_start.has_passed(PICTURE)).map(PicturePair::error);
        Scale { points: self.checks.names().into_iter().map(points).collect(), error_at_start }
    }
}

impl Verdict {
    fn has_passed(&self, name: &str) -> bool {
        self.outcomes.iter().any(|outcome| outcome.name.as_deref() == Some(name) && outcome.fault.is_none())
    }
}

impl Scale {
    pub fn most(&self) -> u32 {
        self.points.values().fold(0, |sum, points| sum.saturating_add(*points))
    }

    /// Rounded down to tenths.
    pub fn points(&self, verdict: &Verdict) -> f64 {
        // A lock was broken, or there is no picture.
        if verdict.outcomes.iter().any(|outcome| outcome.name.is_none() && outcome.fault.is_some()) {
            return 0.0;
        }
        let is_right = |name: &str| name == PICTURE || verdict.has_passed(name);
        let earned: f64 =
            self.points.iter().filter(|(name, _)| is_right(name)).map(|(_, &it)| f64::from(it)).sum();
        let breaks_condition = self.points.iter().any(|(name, &points)| points == 0 && !is_right(name));
        // An empty picture keeps any budget, so the other checks count only as far as the picture is right.
        let share = match &verdict.pictures {
            Some(pictures) if !verdict.has_passed(PICTURE) => NEAR_MISS * self.progress(pictures),
            _ => 1.0,
        };
        (10.0 * earned * share * if breaks_condition { 0.5 } else { 1.0 }).floor() / 10.0
    }

    /// How much of the way to the goal a picture has come, from the start or from an empty picture, whichever is nearer.
    /// So wiping out a wrong start is no progress.
    fn progress(&self, pictures: &PicturePair) -> f64 {
        let goal = pictures.goal.pixels();
        let when_empty = goal.first().map_or(0.0, |background| error(goal, std::iter::repeat(background)));
        let before =
            self.error_at_start.filter(|&error| error > 0.0 && (error < when_empty || when_empty == 0.0));
        let (before, is_empty) =
            (before.unwrap_or(when_empty), pictures.picture.is_plain() && when_empty > 0.0);
        if before > 0.0 && !is_empty { (1.0 - pictures.error() / before).max(0.0) } else { 0.0 }
    }
}

impl PicturePair {
    fn error(&self) -> f64 {
        error(self.goal.pixels(), self.picture.pixels().iter())
    }
}

/// By how many levels a pixel is off, on average.
fn error<'a>(goal: &[[u8; 4]], pixels: impl Iterator<Item = &'a [u8; 4]>) -> f64 {
    let off = |(wanted, pixel): (&[u8; 4], &[u8; 4])| (0..3).map(|at| wanted[at].abs_diff(pixel[at])).max();
    goal.iter().zip(pixels).filter_map(off).map(f64::from).sum::<f64>() / goal.len().max(1) as f64
}
