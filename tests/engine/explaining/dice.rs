//! Seeded choices, so that a seed names a preset on every machine.

use std::ops::RangeInclusive;

pub struct Dice(u64);

impl Dice {
    /// Each topic has its own sequence, so a new kind of mistake leaves the others' presets alone.
    pub fn new(topic: &str, seed: u64) -> Self {
        let mut dice = Self(seed);
        topic.bytes().for_each(|byte| dice.0 = dice.roll() ^ u64::from(byte));
        dice
    }

    /// SplitMix64.
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.roll() % end as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// With two decimals, as someone might type it.
    pub fn real(&mut self, low: f64, high: f64) -> f64 {
        rounded(low + (high - low) * self.below(1001) as f64 / 1000.0)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn any<T: Clone>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| self.pick(&items))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
