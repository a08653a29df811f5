//! Where the positions after a capture lie in their smaller table.

use crate::xiangqi::index::Layout;
use crate::xiangqi::{Kind, Piece};

/// What taking one kind of piece leads to.
pub struct Smaller {
    pub victim: Piece,
    /// Whether that is the loser's, in a run for distances.
    pub is_losers: bool,
    /// The table's index, unless it is a dead draw.
    pub layout: Option<Layout>,
    /// Whether the table has the colours exchanged.
    pub swap: bool,
}

/// All that one side's captures lead to, on the shelves. A table that they gain nothing in may be left out.
pub type Captures = heapless::Vec<Smaller, 6>;

impl Smaller {
    /// Which of the six shelves of a kind it lies on.
    pub fn shelf(&self) -> usize {
        self.victim.kind as usize - Kind::Advisor as usize
    }
}
