//! Finding tokens.
//!
//! A cell that does not matter matches anything. It takes whatever value the token gives it, and
//! later tokens copy that, so the parser keeps the lane as a reader will see it.

use core::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::codec::period::{Period, agreeing};
use crate::xiangqi::codec::vector::{Cell, Vector};
use crate::xiangqi::table::codec::{MAX_TOKEN, OFFSETS};

/// A token, with its offset as a place in the parser's list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Match {
    pub value: u16,
    pub copies: u16,
    pub offset: u16,
}

impl Match {
    #[inline(always)]
    pub fn cells(self) -> usize {
        usize::from(self.copies) + 1
    }
}

/// The cells of room before a lane. All offsets are smaller, so any can be read with no test.
pub const BEFORE_LANE: usize = 4096;

/// Offsets that are tried together.
pub type Periods = [Period; OFFSETS];

/// Some offsets in sets. The last is filled up with 1, which as a repetition never wins.
pub fn periods<C: Cell>(offsets: &[u32]) -> impl Iterator<Item = Periods> {
    let period = |offset: Option<&u32>| Period::new::<C>(offset.copied().unwrap_or(1));
    offsets.chunks(OFFSETS).map(move |set| core::array::from_fn(|place| period(set.get(place))))
}

/// A greedy parser: each token is the longest that any offset gives.
pub struct Parser<'a, C> {
    /// From [`BEFORE_LANE`] on: the lane so far, as a reader will see it, and then scraps.
    pub lane: &'a mut [C],
    /// The first offset is 1. Among equals the first wins.
    pub periods: &'a [Periods],
}

impl<C: Cell> Parser<'_, C> {
    /// The token at `cells[at]`, in a lane that starts with `cells[0]` and may go on until `end`.
    /// The lane's earlier tokens came from this parser. After `end` there is a vector more.
    #[inline(always)]
    pub fn token<V: Vector>(&mut self, cells: &[C], at: usize, end: usize) -> Match {
        let end = end.min(at + MAX_TOKEN);
        let start = at + 1;
        let most = end - start;
        let value = first_value::<V, C>(cells, at, end);
        self.lane[BEFORE_LANE + at] = value;

        let cells = &cells[start..];
        let wanted = V::load(cells, 0);
        let lane_start = BEFORE_LANE + start;
        let recent = &self.lane[start..][..BEFORE_LANE + C::LANES];
        let mut copies = 0;
        let mut best = 0;
        let mut best_first = V::zeroed();
        for (set, periods) in self.periods.iter().enumerate() {
            // Most tokens end within a vector, so that is tried for all offsets with no branch.
            // The greatest key has the greatest length, and the first place.
            let mut firsts = [V::zeroed(); OFFSETS];
            let mut keys = [0; OFFSETS];
            for (place, period) in periods.iter().enumerate() {
                firsts[place] =
                    period.first::<V, C>(recent, period.offset.wrapping_neg() % BEFORE_LANE);
                let key = agreeing::<V, C>(firsts[place], wanted) * OFFSETS + (OFFSETS - 1 - place);
                keys[place] = select_unpredictable(period.offset <= start, key, 0);
            }
            let [a, b, c, d, e, f, g, h] = keys;
            let key = a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h)));
            let length = key / OFFSETS;
            let place = OFFSETS - 1 - key % OFFSETS;
            if length < C::LANES.min(most) {
                if set == 0 || length > copies {
                    (copies, best, best_first) = (length, set * OFFSETS + place, firsts[place]);
                }
                continue;
            }

            // The others are followed to their end.
            let mut rivals = 0_u32;
            for (place, &key) in keys.iter().enumerate() {
                rivals |= u32::from(key / OFFSETS >= C::LANES.min(most)) << place;
            }
            while rivals != 0 && copies < most {
                let place = rivals.trailing_zeros() as usize % OFFSETS;
                rivals &= rivals - 1;
                let period = &periods[place];
                // A longer match must have the cell that stopped the best so far, and few do.
                let repeated =
                    || lane_start - period.offset + (copies as u32 % period.offset as u32) as usize;
                if copies < C::LANES || self.lane[repeated()] == cells[copies] {
                    let length = period.reach::<V, C>(self.lane, cells, lane_start, most);
                    if length > copies {
                        (copies, best, best_first) = (length, set * OFFSETS + place, firsts[place]);
                    }
                }
            }
        }
        let period = &self.periods[best / OFFSETS][best % OFFSETS];
        period.copy_from::<V, C>(best_first, self.lane, lane_start, copies);
        Match { value: value.into(), copies: copies as u16, offset: best as u16 }
    }
}

/// The first value that matters from `at` until `end`, or else 1.
#[inline(always)]
fn first_value<V: Vector, C: Cell>(cells: &[C], mut at: usize, end: usize) -> C {
    // Only a lane's first token, or one after a token of the greatest length, can start with a 0.
    if cells[at] != C::default() {
        return cells[at];
    }
    while at < end {
        let zeros = V::load(cells, at).equal::<C>(V::zeroed()).signs().trailing_ones() as usize;
        at += zeros / size_of::<C>();
        if zeros / size_of::<C>() < C::LANES {
            break;
        }
    }
    if at < end { cells[at] } else { C::new(1).unwrap_or_default() }
}
