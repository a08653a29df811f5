//! The proof of a table's results, with no distances, from the results of the smaller tables.
//!
//! 1. Every result must agree with those of its successors.
//! 2. No trap may lie among the draws, so none of them is a win.
//! 3. Every win must be *grounded*: found again, from the mates, the captures, the pawns' advances
//!    and the traps. That is what a drawn cycle marked as won is not.
//!
//! An advance is never undone, so it counts like a capture: by induction, the result that it leads
//! to is right. All of a pawn's ranks are therefore proved at once, in few rounds.

// Sets of positions, and the moves between them.
mod cells;
mod moves;
mod run;
mod sets;
mod shelves;
mod within;

// Step 1.
mod agree;
mod captures;
mod load;
mod lookup;

// Steps 2 and 3.
mod chases;
mod ground;
mod narrow;

mod needs;
mod proof;

pub use needs::estimate;
pub use proof::prove;
