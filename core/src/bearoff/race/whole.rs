//! The graph that has every play.

use super::build::{Builder, Limits, Met, Policy, TooLarge, build};
use super::graph::Graph;
use super::packed::Packed;
use crate::bearoff::{CHEQUERS, Roll, Side};

/// How many positions have no more chequers than a side on any point or higher. Every position that
/// it can come to is one of them.
pub fn positions_ahead(side: &Side) -> u64 {
    // `ways[n]` counts the ways to fill the points so far with `n` chequers in all.
    let mut ways = [0; CHEQUERS as usize + 1];
    ways[0] = 1;
    let mut above = 0;
    for &count in side.counts().iter().rev() {
        above += usize::from(count);
        for chequers in 1..=above {
            ways[chequers] += ways[chequers - 1];
        }
    }
    ways.iter().sum()
}

/// No more rolls than this take every chequer off, however they are played. Each lowers the sum of
/// the pips and the chequers by three or more, or else it is the last.
pub fn most_rolls(side: &Side) -> u16 {
    (side.pips() + u16::from(side.chequers())).div_ceil(3)
}

/// Every play of every roll, for as long as the game can last.
#[derive(Clone, Copy, Debug)]
pub struct Whole {
    /// The [most rolls](most_rolls) of the other side.
    pub rolls: u16,
}

impl Whole {
    /// Builds a side's graph in the [memory](Limits::memory) of these limits.
    pub fn build<'m>(
        mut self,
        start: &Side,
        limits: Limits,
        memory: &'m mut [u8],
    ) -> Result<Graph<'m>, TooLarge> {
        build(start, limits, &mut self, memory)
    }
}

impl Policy for Whole {
    fn play(&mut self, from: &Met, roll: Roll, builder: &mut Builder<'_>) -> Result<(), TooLarge> {
        if from.rolls >= self.rolls {
            // The game is over before this roll, so any play will do.
            return builder.add_play(from, Packed::FINISHED, 0.0, false);
        }
        let mut added = Ok(());
        from.side.for_each_roll_play(roll.dice(), &|_, _| [1, 25], &mut |next| {
            added = added.and_then(|()| builder.add_play(from, next, 0.0, false));
        });
        added
    }
}
