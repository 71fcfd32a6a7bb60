//! Medians, and the Markdown table that they go into.

use std::fmt;

pub const HEADER: &str = "| measurement | Vertexlab | baseline | baseline is | ratio | goal |\n| --- | ---: | ---: | --- | ---: | --- |";

const ROUNDS: usize = 9;

/// Each round measures every side once, so that a change in the machine's load reaches them all.
/// Round 0 only warms the caches.
pub fn medians<const N: usize>(mut round: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..=ROUNDS).map(&mut round).collect();
    std::array::from_fn(|side| median(rounds[1..].iter().map(|round| round[side]).collect()))
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

pub fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

pub enum Goal {
    None,
    RatioAtMost(f64),
    Zero,
}

pub struct Row {
    pub what: String,
    pub unit: &'static str,
    pub own: f64,
    pub baseline: f64,
    pub baseline_is: String,
    pub goal: Goal,
}

impl Row {
    /// Milliseconds for an input ten times the usual size, and for the usual one.
    pub fn tenfold(what: &str, own: f64, baseline: f64) -> Self {
        let (what, baseline_is) = (what.to_owned(), "a tenth as many".to_owned());
        Self { what, unit: " ms", own, baseline, baseline_is, goal: Goal::RatioAtMost(10.0) }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, unit, own, baseline, baseline_is, goal } = self;
        let verdict = |met| if met { "met" } else { "**missed**" };
        let ratio =
            if baseline.round() > 0.0 { format!("{:.2}×", own / baseline) } else { "–".to_owned() };
        let goal = match goal {
            Goal::None => "–".to_owned(),
            Goal::RatioAtMost(most) => format!("≤ {most}×, {}", verdict(own / baseline <= *most)),
            Goal::Zero => format!("0, {}", verdict(own.round() == 0.0)),
        };
        write!(f, "| {what} | {own:.0}{unit} | {baseline:.0}{unit} | {baseline_is} | {ratio} | {goal} |")
    }
}
