//! The order in which a table's passes run.

use core::ops::{Range, RangeInclusive};

use super::two_sided::WIDTH;
use crate::bearoff::{CHEQUERS, Family, Goal, Shape, rank};

/// A run of a one-sided table's indexes, with the layers that hold its values.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The indexes.
    pub indexes: Range<u32>,
    /// The numbers of chequers of the layers, which are solved in this order.
    pub layers: RangeInclusive<u8>,
}

/// The stages of a goal, in the order of the indexes, for a table that reaches beyond home.
pub fn stages(shape: &Shape, goal: Goal) -> impl Iterator<Item = Stage> + use<> {
    let points = usize::from(shape.points());
    let all_at_once = match shape.family() {
        _ if goal == Goal::Gammon => Some(CHEQUERS..=CHEQUERS),
        // Their index goes by stragglers first, so every stretch of it draws on every layer.
        Family::Stragglers => Some(0..=CHEQUERS),
        _ => None,
    };
    let one_by_one = all_at_once.is_none().then_some(0..=CHEQUERS).into_iter().flatten();
    let one_by_one = one_by_one.map(move |chequers| Stage {
        indexes: rank::first(points, chequers)..rank::at_most(points, chequers),
        layers: chequers..=chequers,
    });
    let whole = all_at_once.map(|layers| Stage { indexes: 0..shape.positions(goal), layers });
    whole.into_iter().chain(one_by_one)
}

/// One more than the most pips of a side in a two-sided table.
const PIP_COUNTS: usize = 12 * CHEQUERS as usize + 1;

/// A two-sided table's sides in rows by their pips. Those with equal pips are a *level*.
#[derive(Clone, Debug)]
pub struct Levels {
    /// How many sides have each number of pips.
    sizes: [usize; PIP_COUNTS],
}

/// Some strips to roll against some others. All that they can move to is solved by then.
#[derive(Clone, Debug)]
pub struct Round {
    /// The numbers of the strips that roll.
    pub rollers: Range<usize>,
    /// The numbers of those that they roll against.
    pub opponents: Range<usize>,
}

impl Levels {
    /// Sorts a table's sides, and enters the row of each rank in `row_of`.
    pub fn new(shape: &Shape, row_of: &mut [u32]) -> Self {
        let pips = || shape.sides(Goal::Bearoff, 0..u32::MAX).map(|side| usize::from(side.pips()));
        let mut sizes = [0; PIP_COUNTS];
        pips().for_each(|pips| sizes[pips] += 1);
        let mut next_rows = [0; PIP_COUNTS];
        for pips in 1..PIP_COUNTS {
            next_rows[pips] = next_rows[pips - 1] + sizes[pips - 1] as u32;
        }
        for (row, pips) in row_of.iter_mut().zip(pips()) {
            *row = next_rows[pips];
            next_rows[pips] += 1;
        }
        Self { sizes }
    }

    /// The rows of each strip.
    pub fn strips(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        one_after_another(self.sizes.iter().copied()).flat_map(|level| {
            level.clone().step_by(WIDTH).map(move |first| first..level.end.min(first + WIDTH))
        })
    }

    /// The rounds that solve the table.
    pub fn rounds(&self) -> impl Iterator<Item = Round> + '_ {
        let strips = self.sizes.iter().map(|size| size.div_ceil(WIDTH));
        // First the new level rolls against the lower ones. That is all that is needed for any
        // of them, or the new level itself, to roll against the new level.
        one_after_another(strips).flat_map(|level| {
            [
                Round { rollers: level.clone(), opponents: 0..level.start },
                Round { rollers: 0..level.end, opponents: level },
            ]
        })
    }
}

/// Adjoining ranges of these lengths from 0 on, without the empty ones.
fn one_after_another(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lengths.filter(|&length| length > 0).scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    })
}
