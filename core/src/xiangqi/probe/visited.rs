//! The positions that a walk has been in, as a hash table in borrowed memory.

use crate::xiangqi::{Color, Move, Position};

/// The two plies that lead from one visited position to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// The number of the position that they start from.
    pub from: usize,
    pub foul: Move,
    pub reply: Move,
}

/// Room for one position that the search for a [`line`](super::line()) must remember.
#[derive(Clone, Debug)]
pub struct Visit {
    position: Position,
    arrival: Option<Arrival>,
    /// The number of the position that was entered before this one with the same hash.
    earlier: Option<usize>,
    /// The number of the latest position whose hash is this visit's own number.
    latest: Option<usize>,
}

impl Visit {
    /// Room that holds nothing yet.
    pub const EMPTY: Self =
        Self { position: Position::empty(Color::Red), arrival: None, earlier: None, latest: None };
}

/// There is no room for another position.
pub(super) struct Full;

/// A set of positions, numbered in the order in which they were entered.
pub(super) struct Visited<'a> {
    visits: &'a mut [Visit],
    len: usize,
}

impl<'a> Visited<'a> {
    pub fn new(visits: &'a mut [Visit]) -> Self {
        visits.iter_mut().for_each(|visit| visit.latest = None);
        Self { visits, len: 0 }
    }

    /// The position with this number, and how it was first reached.
    pub fn get(&self, number: usize) -> Option<(Position, Option<Arrival>)> {
        self.visits[..self.len].get(number).map(|visit| (visit.position, visit.arrival))
    }

    /// Enters a position, and says whether it is new.
    pub fn insert(&mut self, position: Position, arrival: Option<Arrival>) -> Result<bool, Full> {
        let hash = hash(&position).checked_rem(self.visits.len()).ok_or(Full)?;
        let earlier = self.visits[hash].latest;
        let mut alike = core::iter::successors(earlier, |&number| self.visits[number].earlier);
        if alike.any(|number| self.visits[number].position == position) {
            return Ok(false);
        }
        let visit = self.visits.get_mut(self.len).ok_or(Full)?;
        *visit = Visit { position, arrival, earlier, latest: visit.latest };
        self.visits[hash].latest = Some(self.len);
        self.len += 1;
        Ok(true)
    }
}

/// A number that differs between most positions of one ending.
fn hash(position: &Position) -> usize {
    let mix = |hash: usize, square: usize| hash.wrapping_mul(97).wrapping_add(square);
    position.pieces().map(|(square, _)| square.index()).fold(position.turn() as usize, mix)
}
