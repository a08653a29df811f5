//! Finding tokens.
//!
//! A cell that does not matter matches anything. It takes whatever value the token gives it, and
//! later tokens copy that, so the parser keeps the lane as a reader will see it.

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

/// Offsets that are tried together.
pub type Periods = [Period; OFFSETS];

/// Some offsets in sets, the last of which is filled up with one that never applies.
pub fn periods<C: Cell>(offsets: &[u32]) -> impl Iterator<Item = Periods> {
    let period = |offset: Option<&u32>| Period::new::<C>(offset.copied().unwrap_or(u32::MAX));
    offsets.chunks(OFFSETS).map(move |set| core::array::from_fn(|place| period(set.get(place))))
}

/// A greedy parser: each token is the longest that any offset gives.
pub struct Parser<'a, C> {
    /// The lane so far, as a reader will see it, and then scraps. It is as long as the cells.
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
        self.lane[at] = value;

        let wanted = V::load(cells, start);
        let (mut copies, mut best) = (0, 0);
        for (set, periods) in self.periods.iter().enumerate() {
            // Most tokens end within a vector, so that is tried for all offsets with no branch.
            let mut lengths = [0; OFFSETS];
            let mut best_key = 0;
            for (place, period) in periods.iter().enumerate() {
                let first = period.first::<V, C>(self.lane, start.saturating_sub(period.offset));
                let length = agreeing::<V, C>(first, wanted).min(most);
                lengths[place] = if period.offset <= start { length } else { 0 };
                best_key = best_key.max(lengths[place] * OFFSETS + (OFFSETS - 1 - place));
            }
            let (length, place) = (best_key / OFFSETS, OFFSETS - 1 - best_key % OFFSETS);
            if length < C::LANES {
                if length > copies {
                    (copies, best) = (length, set * OFFSETS + place);
                }
                continue;
            }
            let mut rivals = 0_u32;
            for (place, &length) in lengths.iter().enumerate() {
                rivals |= u32::from(length == C::LANES) << place;
            }
            while rivals != 0 && copies < most {
                let place = rivals.trailing_zeros() as usize;
                rivals &= rivals - 1;
                let period = &periods[place % OFFSETS];
                // A longer match must have the cell that stopped the best so far, and few do.
                let phase = (copies as u32 % period.offset as u32) as usize;
                if copies < C::LANES
                    || self.lane[start - period.offset + phase] == cells[start + copies]
                {
                    let length = period.reach::<V, C>(self.lane, cells, start, most);
                    if length > copies {
                        (copies, best) = (length, set * OFFSETS + place);
                    }
                }
            }
        }
        self.periods[best / OFFSETS][best % OFFSETS].copy::<V, C>(self.lane, start, copies);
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
