//! The positions from which chequers come off.

use super::steps::{Best, settle};
use super::{Steps, Value};
use crate::bearoff::{CHEQUERS, Goal, Side, rank};

/// Solves every position on at most six `points` in the order of their ranks. Both slices have a
/// place for each. For an escape, the points are those of the other side's home board.
pub fn home<V: Value>(goal: Goal, points: usize, values: &mut [V], steps: &mut [Steps]) {
    let first = rank::first(points, if goal == Goal::Gammon { CHEQUERS } else { 1 });
    for place in 0..first {
        (values[place as usize], steps[place as usize]) = (V::DONE, Steps::done(place));
    }
    let mut side = Side::default();
    rank::unrank(first, &mut side.0[..points]);
    for place in first..rank::at_most(points, CHEQUERS) {
        let highest = side.highest();
        let lowered = lowering(&side.0[..points]);
        let best = core::array::from_fn(|die| {
            let mut best = Best::NONE;
            for from in 1..=highest {
                if let Some(to) = side.target(goal, from, die as u8 + 1, highest) {
                    let next = place - (lowered[usize::from(from)] - lowered[usize::from(to)]);
                    best.offer(die, from.into(), &steps[next as usize]);
                }
            }
            best
        });
        (values[place as usize], steps[place as usize]) =
            settle(&best, place, |at| &values[at as usize]);
        rank::advance(&mut side.0[..points]);
    }
}

/// By how much the rank of at most six counts falls when a chequer goes off from each point.
/// A move between two points lowers it by the difference.
#[inline(always)]
pub(super) fn lowering(counts: &[u8]) -> [u32; 7] {
    prefix_sums(counts, 0)
}

/// By how much it rises when a chequer arrives on each point.
#[inline(always)]
pub(super) fn raising(counts: &[u8]) -> [u32; 7] {
    prefix_sums(counts, 1)
}

#[inline(always)]
fn prefix_sums(counts: &[u8], extra: u8) -> [u32; 7] {
    let mut above = extra + counts.iter().sum::<u8>();
    let mut sums = [0; 7];
    for (place, count) in counts.iter().enumerate() {
        sums[place + 1] = sums[place] + rank::first(counts.len() - place - 1, above);
        above -= count;
    }
    sums
}
