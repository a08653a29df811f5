//! The best positions within reach of each die, remembered so that a roll costs one look per
//! chequer that can move.
//!
//! A candidate is a *key* of 64 bits, packed so that the best is the least: its score, then the
//! order in which its first step was tried (GNU Backgammon keeps the earliest on a tie), then its
//! place in memory. Keys are compared as positive floats, whose bits order the same way, because
//! every x86-64 and Arm64 processor has a vector minimum of those and not all have one of integers.

use bytemuck::{cast, cast_ref};
use wide::f64x2;

use super::Value;
use crate::bearoff::Roll;

const PLACE_BITS: u32 = 26;
const ORDER: u64 = 31 << PLACE_BITS;
const SCORE_SHIFT: u32 = PLACE_BITS + 5;

#[inline(always)]
fn key(score: u32, place: u32) -> u64 {
    debug_assert!(place < 1 << PLACE_BITS);
    // The high bit keeps the float from being subnormal, which is slow.
    1 << 62 | u64::from(score) << SCORE_SHIFT | u64::from(place)
}

#[inline(always)]
fn place_of(key: u64) -> u32 {
    key as u32 & ((1 << PLACE_BITS) - 1)
}

/// What one position remembers for those that can move to it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Steps {
    /// The best after one step of each die, then the position itself twice.
    near: [f64x2; 4],
    /// The best after two and after three steps of each die.
    again: [f64x2; 6],
}

impl Steps {
    /// Filling for memory that is yet to be solved.
    pub const BLANK: Self = Self { near: [f64x2::ZERO; 4], again: [f64x2::ZERO; 6] };

    /// Those of a position that has reached its goal.
    pub(super) fn done(place: u32) -> Self {
        let own = cast([key(0, place); 2]);
        Self { near: [own; 4], again: [own; 6] }
    }
}

/// The best plays that start with one die: with one more step of each die, with no other step
/// (twice), and with two and three more steps of the same die.
#[derive(Clone, Copy)]
pub(super) struct Best([f64x2; 5]);

impl Best {
    pub(super) const NONE: Self = Self([f64x2::new([f64::MAX; 2]); 5]);
    const ALONE: usize = 6;
    const THREE_STEPS: usize = 8;
    const FOUR_STEPS: usize = 9;

    /// Tries a first step from the point `from` with `die`, counted from 0, that leads to `next`.
    #[inline(always)]
    pub(super) fn offer(&mut self, die: usize, from: usize, next: &Steps) {
        // Higher points are tried first.
        let order: f64x2 = cast([(from as u64 ^ 31) << PLACE_BITS; 2]);
        for lane in 0..4 {
            self.0[lane] = self.0[lane].fast_min(next.near[lane] | order);
        }
        self.0[4] = self.0[4].fast_min(next.again[die] | order);
    }

    #[inline(always)]
    fn key(&self, which: usize) -> u64 {
        cast_ref::<_, [u64; 10]>(&self.0)[which]
    }
}

/// The value and steps of the position at `place`, once every first step has been offered.
#[inline(always)]
pub(super) fn settle<'v, V: Value + 'v>(
    best: &[Best; 6],
    place: u32,
    value_at: impl Fn(u32) -> &'v V,
) -> (V, Steps) {
    let mut chosen = [value_at(0); Roll::ALL.len()];
    for high in 0..6 {
        let row = high * (high + 1) / 2;
        for low in 0..high {
            let first = best[high].key(low);
            let second = best[low].key(high);
            let lower = second >> SCORE_SHIFT < first >> SCORE_SHIFT;
            let key = core::hint::select_unpredictable(lower, second, first);
            chosen[row + low] = value_at(place_of(key));
        }
        chosen[row + high] = value_at(place_of(best[high].key(Best::FOUR_STEPS)));
    }
    let value = V::before(&chosen);

    let pair = |a: u64, b: u64| cast::<_, f64x2>([a, b]) & cast::<_, f64x2>([!ORDER; 2]);
    let mut steps = Steps::BLANK;
    for lane in 0..3 {
        steps.near[lane] =
            pair(best[2 * lane].key(Best::ALONE), best[2 * lane + 1].key(Best::ALONE));
    }
    steps.near[3] = cast([key(value.score(), place); 2]);
    for (die, best) in best.iter().enumerate() {
        steps.again[die] = pair(best.key(die), best.key(Best::THREE_STEPS));
    }
    (value, steps)
}
