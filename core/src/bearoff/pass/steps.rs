//! The best positions within reach of each die, remembered so that a roll costs one look per
//! chequer that can move.

use core::array::from_fn;

use super::Value;
use crate::bearoff::Roll;

/// A candidate position, packed so that the best is the least: score, then the order in which its
/// first step was tried (GNU Backgammon keeps the earliest on a tie), then its place in memory.
///
/// It is held as a positive float, whose bits order the same way, because every x86-64 and Arm64
/// processor has a vector minimum of those and not all have one of 64-bit integers.
#[derive(Clone, Copy, Debug)]
struct Key(f64);

const PLACE_BITS: u32 = 26;
const ORDER: u64 = 31 << PLACE_BITS;
const SCORE_SHIFT: u32 = PLACE_BITS + 5;

impl Key {
    const WORST: Self = Self(f64::MAX);

    #[inline(always)]
    fn new(score: u32, place: u32) -> Self {
        debug_assert!(place < 1 << PLACE_BITS);
        // The high bit keeps the float from being subnormal, which is slow.
        Self(f64::from_bits(1 << 62 | u64::from(score) << SCORE_SHIFT | u64::from(place)))
    }

    #[inline(always)]
    fn improve(&mut self, other: Self, order: u64) {
        let other = f64::from_bits(other.0.to_bits() | order);
        self.0 = if self.0 < other { self.0 } else { other };
    }

    #[inline(always)]
    fn without_order(self) -> Self {
        Self(f64::from_bits(self.0.to_bits() & !ORDER))
    }

    #[inline(always)]
    fn score(self) -> u64 {
        self.0.to_bits() >> SCORE_SHIFT
    }

    #[inline(always)]
    fn place(self) -> u32 {
        self.0.to_bits() as u32 & ((1 << PLACE_BITS) - 1)
    }
}

/// What one position remembers for those that can move to it.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Steps {
    /// The best after one step of each die.
    once: [Key; 6],
    /// The position itself, twice to fill a vector.
    own: [Key; 2],
    /// The best after two and after three steps of each die.
    again: [[Key; 2]; 6],
}

impl Steps {
    /// Filling for memory that is yet to be solved.
    pub const BLANK: Self = Self::all(Key(0.0));

    const fn all(key: Key) -> Self {
        Self { once: [key; 6], own: [key; 2], again: [[key; 2]; 6] }
    }

    /// Those of a position that has reached its goal.
    pub(super) fn done(place: u32) -> Self {
        Self::all(Key::new(0, place))
    }
}

/// The best plays that start with one die.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Best {
    /// With one more step of each die.
    then: [Key; 6],
    /// With no other step.
    alone: [Key; 2],
    /// With two and with three more steps of the same die.
    again: [Key; 2],
}

impl Best {
    pub(super) const NONE: Self =
        Self { then: [Key::WORST; 6], alone: [Key::WORST; 2], again: [Key::WORST; 2] };

    /// Tries a first step from the point `from` with `die`, counted from 0, that leads to `next`.
    #[inline(always)]
    pub(super) fn offer(&mut self, die: usize, from: usize, next: &Steps) {
        // Higher points are tried first.
        let order = (from as u64 ^ 31) << PLACE_BITS;
        for lane in 0..6 {
            self.then[lane].improve(next.once[lane], order);
        }
        for lane in 0..2 {
            self.alone[lane].improve(next.own[lane], order);
            self.again[lane].improve(next.again[die][lane], order);
        }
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
            let (first, second) = (best[high].then[low], best[low].then[high]);
            let swap = second.score() < first.score();
            chosen[row + low] =
                value_at(core::hint::select_unpredictable(swap, second.place(), first.place()));
        }
        chosen[row + high] = value_at(best[high].again[1].place());
    }
    let value = V::before(&chosen);
    let steps = Steps {
        once: from_fn(|die| best[die].alone[0].without_order()),
        own: [Key::new(value.score(), place); 2],
        again: from_fn(|die| [best[die].then[die], best[die].again[0]].map(Key::without_order)),
    };
    (value, steps)
}
