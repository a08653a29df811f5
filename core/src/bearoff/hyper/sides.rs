//! What the pass needs to know of a side, as the roller and as the opponent.

use crate::bearoff::contact::BAR;
use crate::bearoff::{Goal, Side};

/// A bit for each point that has at least so many chequers, from bit 1 to bit 24.
fn points(side: &Side, least: u8) -> u32 {
    (1..BAR)
        .zip(side.counts())
        .filter(|(_, count)| **count >= least)
        .map(|(point, _)| 1 << point)
        .sum()
}

/// A side that is about to roll.
#[derive(Clone, Debug)]
pub struct Roller {
    /// Its row of the table.
    pub(super) row: usize,
    /// Its place in the window, and for each die those of the sides that a step leads to if no
    /// opponent is in the way. The side with no chequer has none.
    pub(super) place: usize,
    pub(super) next: [heapless::Vec<u16, 3>; 6],
    pub(super) points: u32,
    /// A number that orders sides by their highest chequer, and then by the next.
    pub(super) height: f32,
}

impl Roller {
    /// `place` gives each side a place in the window. Two may share one if their pips differ by more
    /// than a step can take.
    pub fn new(side: &Side, row: usize, place: impl Fn(&Side) -> u16) -> Self {
        let highest = side.highest();
        let lowest = if highest == BAR { BAR } else { 1 };
        let chequers = (1..=BAR).rev().flat_map(|point| {
            core::iter::repeat_n(point, side.counts()[usize::from(point) - 1].into())
        });
        let height = chequers
            .chain([0; 3])
            .take(3)
            .fold(0.0, |height, point| 26.0 * height + f32::from(point));
        let steps = |die: usize| {
            let step = |from| {
                Some(side.moved(from, side.target(Goal::Bearoff, from, die as u8 + 1, highest)?))
            };
            (lowest..=highest).filter_map(step).map(|next| place(&next)).collect()
        };
        Self {
            row,
            place: place(side).into(),
            next: core::array::from_fn(steps),
            height,
            points: points(side, 1),
        }
    }
}

/// A side that waits for the other's roll.
#[derive(Clone, Copy, Debug)]
pub struct Opponent {
    /// Its row of the table.
    pub(super) row: usize,
    /// The points that it stands on and those that it holds, as the roller numbers them.
    pub(super) points: u32,
    pub(super) held: u32,
    /// For each point of the roller's with one of its chequers, its lane once that has been hit.
    pub(super) after_hit: [u16; BAR as usize],
}

impl Opponent {
    /// `lane` gives each side's place among the lanes of all strips.
    pub fn new(side: &Side, row: usize, lane: impl Fn(&Side) -> u16) -> Self {
        let turned = |points: u32| points.reverse_bits() >> 6;
        let after_hit = |point: usize| match side.counts().get(usize::from(BAR) - 1 - point) {
            Some(1) if point > 0 => lane(&side.moved(BAR - point as u8, BAR)),
            _ => 0,
        };
        Self {
            row,
            points: turned(points(side, 1)),
            held: turned(points(side, 2)),
            after_hit: core::array::from_fn(after_hit),
        }
    }

    /// Whether it has a chequer on a point of this roller's, so that the two are no position.
    #[inline(always)]
    pub fn overlaps(&self, roller: &Roller) -> bool {
        self.points & roller.points != 0
    }

    /// The order of the strips. Sides with more chequers on the bar come first, since hits lead to
    /// them. Then come those that block nothing, whose strips take less work, by their pips.
    pub fn order(side: &Side) -> (u8, bool, u16) {
        (3 - side.counts()[usize::from(BAR) - 1], points(side, 2) != 0, side.pips())
    }
}
