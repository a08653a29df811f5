//! The solver's measure of distance.

use bytemuck::{Pod, Zeroable};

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

    /// This iteration and all before it, in order.
    pub fn so_far(self) -> impl Iterator<Item = Self> {
        (1..=self.0).map(Self)
    }
}
