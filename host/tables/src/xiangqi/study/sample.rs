//! Choosing a few of many at random, in one pass and in any order.
//!
//! Everything gets a *lot* from the seed and its own number, and the lowest lots are kept. Once
//! there are enough, most candidates lose by their lot alone, and need not even be looked at.

use std::collections::BTreeMap;

pub struct Sample<T> {
    count: usize,
    seed: u64,
    kept: BTreeMap<u64, T>,
}

/// The last step of SplitMix64. It gives no two numbers the same result.
fn mix(number: u64) -> u64 {
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

impl<T> Sample<T> {
    pub fn new(count: usize, seed: u64) -> Self {
        Self { count, seed: mix(seed ^ 0x9e37_79b9_7f4a_7c15), kept: BTreeMap::new() }
    }

    /// The most bytes that a sample of this size takes: a tree that is half full, and its items.
    pub fn bytes(count: u64) -> u64 {
        count.saturating_mul(3 * size_of::<(u64, T)>() as u64)
    }

    /// The lot of the candidate with this number, unless that is already too high to be kept.
    pub fn lot(&self, number: u64) -> Option<u64> {
        let lot = mix(number.wrapping_add(self.seed));
        let beats_one = || self.kept.last_key_value().is_some_and(|(&highest, _)| lot < highest);
        (self.kept.len() < self.count || beats_one()).then_some(lot)
    }

    pub fn offer(&mut self, lot: u64, item: T) {
        self.kept.insert(lot, item);
        if self.kept.len() > self.count {
            self.kept.pop_last();
        }
    }

    /// Those that were kept, in a random order.
    pub fn into_items(self) -> Vec<T> {
        self.kept.into_values().collect()
    }
}
