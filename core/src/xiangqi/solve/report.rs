//! What the tasks of a pass report.

use super::iteration::Iteration;
use crate::xiangqi::work::Tally;

/// One task's findings, or those of a whole pass. The host merges them as a [`Tally`].
pub trait Report: Default {
    fn into_tally(self) -> Tally;

    fn from_tally(tally: Tally) -> Self;
}

impl Report for () {
    fn into_tally(self) -> Tally {
        Tally::NONE
    }

    fn from_tally(_: Tally) {}
}

/// A number of rows, summed over the tasks.
#[derive(Clone, Copy, Default)]
pub struct Rows(pub u64);

impl Rows {
    pub fn of<T>(list: &[T]) -> Self {
        Self(list.len() as u64)
    }

    pub fn any(self) -> bool {
        self.0 > 0
    }
}

impl Report for Rows {
    fn into_tally(self) -> Tally {
        Tally::of(self.0)
    }

    fn from_tally(tally: Tally) -> Self {
        Self(tally.count)
    }
}

/// A number of positions, summed over the tasks.
#[derive(Clone, Copy, Default)]
pub struct Positions(pub u64);

impl Report for Positions {
    fn into_tally(self) -> Tally {
        Tally::of(self.0)
    }

    fn from_tally(tally: Tally) -> Self {
        Self(tally.count)
    }
}

/// An iteration, of which a pass keeps the latest.
#[derive(Clone, Copy, Default)]
pub struct Latest(pub Iteration);

impl Report for Latest {
    fn into_tally(self) -> Tally {
        Tally { count: 0, least: Some((!self.0.0).into()) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self(tally.least.map_or(Iteration::NONE, |least| Iteration(!least as u16)))
    }
}
