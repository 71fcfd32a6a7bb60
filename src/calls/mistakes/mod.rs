//! What is wrong with the calls themselves, which no field of a preset can hold.
//!
//! Correct programs make idle calls too, so such a call is a mistake only where a draw is the worse for it.

mod data;
mod draws;
mod errors;
mod frames;

use std::collections::HashSet;

use super::{Frame, Mark, Names};

#[derive(Clone, Debug)]
pub struct Mistake {
    pub at: Mark,
    /// One sentence, with no full stop. Names and code stand in backticks.
    pub cause: String,
    pub detail: String,
    /// Whether it is only a symptom, which an error in the preset itself would explain better.
    pub is_symptom: bool,
}

impl Mistake {
    pub fn new(at: Mark, cause: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), detail: detail.into(), is_symptom: false }
    }

    pub fn symptom(self) -> Self {
        Self { is_symptom: true, ..self }
    }
}

/// In the order of the calls, since what comes later may only follow from what came first.
pub fn mistakes(frame: &Frame, names: &Names) -> Vec<Mistake> {
    let mut all = frames::mistakes(frame);
    all.extend(frame.faults.refused.iter().filter_map(|refused| errors::mistake(frame, refused)));
    if !frame.has_clashing_names {
        all.extend(draws::mistakes(frame, names));
    }
    all.sort_by_key(|mistake| (mistake.is_symptom, mistake.at.call));
    let mut seen = HashSet::new();
    all.retain(|mistake| seen.insert(mistake.cause.clone()));
    // A refused call is explained by its error alone.
    let is_refused = |at| frame.faults.refused.iter().any(|refused| refused.logged.at == at);
    all.dedup_by(|one, other| one.at == other.at && is_refused(one.at));
    all
}
