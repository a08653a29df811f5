//! The solver's measure of distance.

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::work::Tally;

/// An iteration's number, from 1.
///
/// Iteration `n` decides the losses in `2 (n - 1)` plies and the wins in `2 n - 1`. Files and grids
/// hold this number too, with 0 for a position that no iteration decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Iteration(pub u16);

impl Iteration {
    /// Before the first.
    pub const NONE: Self = Self(0);
    /// The one that finds the mates and stalemates.
    pub const FIRST: Self = Self(1);
    /// The first that closes traps: a trap is lost in two plies at the least.
    pub const FIRST_WITH_TRAPS: Self = Self(2);

    /// The one after this, unless a capture into it could not be told from one that never loses.
    pub fn next(self) -> Option<Self> {
        (self.0 < u16::MAX - 2).then(|| Self(self.0 + 1))
    }

    /// The distance of its wins.
    pub fn plies(self) -> u32 {
        (2 * u32::from(self.0)).saturating_sub(1)
    }

    /// Its number among the parts of a key.
    pub fn part(self) -> usize {
        self.0.into()
    }

    /// A task's report, of which a pass keeps the one with the [latest](Self::latest_in) iteration.
    pub fn as_latest(self) -> Tally {
        Tally { count: 0, least: Some((!self.0).into()) }
    }

    /// The latest iteration that the tasks of a pass have [reported](Self::as_latest).
    pub fn latest_in(tally: Tally) -> Self {
        tally.least.map_or(Self::NONE, |least| Self(!least as u16))
    }

    /// This iteration and all before it, in order.
    pub fn so_far(self) -> impl Iterator<Item = Self> {
        (1..=self.0).map(Self)
    }
}
