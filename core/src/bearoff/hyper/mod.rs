//! Hypergammon: backgammon with one, two or three chequers a side, for money.
//!
//! A table has a [`Record`] for each pair of sides. Hits make the game go round in circles, so the
//! [passes](pass) sweep the table until no value moves. [`follows`] then proves one record from its
//! successors, by the plain rules.

pub mod halves;
pub mod pass;
mod record;
pub mod sides;
mod vector;
pub mod widest;

pub use record::{NoMove, Record, follows};

use super::Side;

/// The 24 points and the bar.
const PLACES: usize = 25;

/// One of the three games, by its chequers a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant(u8);

/// The ways to put fewer than so many chequers on some places.
const fn fewer(places: usize, chequers: usize) -> usize {
    match chequers {
        0 => 0,
        1 => 1,
        2 => places + 1,
        3 => (places + 1) * (places + 2) / 2,
        _ => (places + 1) * (places + 2) * (places + 3) / 6,
    }
}

impl Variant {
    /// The game with so many chequers, if there is one.
    pub fn new(chequers: u8) -> Option<Self> {
        (1..=3).contains(&chequers).then_some(Self(chequers))
    }

    /// The chequers that each side starts with.
    pub const fn chequers(self) -> u8 {
        self.0
    }

    /// The positions of one side.
    pub const fn sides(self) -> usize {
        fewer(PLACES, self.0 as usize + 1)
    }

    /// A side's number, as [`rank`](super::rank) has it. `None` if it has too many chequers.
    pub fn number(self, side: &Side) -> Option<usize> {
        let mut above = 0;
        let term = |(places, &count): (usize, &u8)| {
            above += usize::from(count);
            fewer(places, above)
        };
        (side.chequers() <= self.0).then(|| (1..).zip(side.counts().iter().rev()).map(term).sum())
    }

    /// Every side, in the order of their numbers.
    pub fn all_sides(self) -> impl Iterator<Item = Side> {
        let next = |side: &Side| {
            let mut next = *side;
            super::rank::advance(&mut next.0);
            Some(next)
        };
        core::iter::successors(Some(Side::default()), next).take(self.sides())
    }

    /// The number of the record of a roller against an opponent.
    pub fn index(self, roller: &Side, opponent: &Side) -> Option<usize> {
        Some(self.number(roller)? * self.sides() + self.number(opponent)?)
    }

    /// What losing with these chequers is: 0 for a plain loss, 1 for a gammon and 2 for a backgammon.
    fn loss(self, side: &Side) -> usize {
        if side.chequers() < self.0 { 0 } else { 1 + usize::from(side.highest() > 18) }
    }
}
