//! Quiet moves, for many positions at once.
//!
//! Nearly every pass asks one question: which cells of this block have a move to, or come by a
//! move from, a given set? [`Reach`] answers it. A move is of one of three kinds:
//!
//! - the *inner* piece's stays within a row, and is a shift of its bits;
//! - a *loose* piece's joins two rows of the block;
//! - a *fixed* piece's, such as the king's, joins the whole block to a neighbour.
//!
//! No move is tested for landing on a piece, or for leaving the king in check. It then joins a
//! cell that is no legal position, and no set of the solver holds such a cell.

mod atlas;
mod cursor;
mod dense;
pub mod inner;
mod neighbours;
mod reach;
mod reached;
mod shifts;
mod sparse;
mod steps;

pub use atlas::draw_atlas;
pub use cursor::{Cursor, Edges, MOST_EDGES};
pub use dense::without;
pub use neighbours::{ByMover, Neighbours, most_neighbours};
pub use reach::{News, Reach};
pub use reached::Reached;
pub use shifts::Shifts;
pub use steps::digit_after;
