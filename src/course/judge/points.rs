//! What a verdict is worth. Handing in the start earns nothing, a near miss earns some, and only a pass earns all.

use std::collections::BTreeMap;

use super::{Judge, PicturePair, Verdict, compare::Comparison};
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
    /// The share of the pixels that are wrong in the start, if any are.
    wrong_at_start: Option<f64>,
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
        let wrong_at_start =
            at_start.pictures.as_ref().filter(|_| !at_start.has_passed(PICTURE)).map(wrong_share);
        Scale { points: self.checks.names().into_iter().map(points).collect(), wrong_at_start }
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

    /// How much of the way to the goal a picture has come, from the start or else from an empty picture.
    fn progress(&self, pictures: &PicturePair) -> f64 {
        let pixels = pictures.goal.pixels();
        let drawn = || {
            pixels.iter().filter(|pixel| Some(*pixel) != pixels.first()).count() as f64 / pixels.len() as f64
        };
        let wrong_before = self.wrong_at_start.unwrap_or_else(drawn);
        if wrong_before > 0.0 { (1.0 - wrong_share(pictures) / wrong_before).max(0.0) } else { 0.0 }
    }
}

fn wrong_share(PicturePair { goal, picture, tolerance, .. }: &PicturePair) -> f64 {
    Comparison::new(goal, picture, *tolerance).differing().len() as f64 / goal.pixels().len() as f64
}
