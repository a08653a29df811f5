//! The proof of a table from the rules and the smaller tables. It uses none of the solver's
//! passes, and only ever follows moves forwards. docs/verifying.md gives the argument.
//!
//! One colour's wins are proved at a time, in three steps:
//!
//! 1. [`Proof`] checks every value against its successors, a row at a time.
//! 2. [`Sieve`] finds, still by rows, the few positions that could belong to a trap.
//! 3. [`Explorer`] turns those into a small [`Graph`] for each distance, on which the traps are
//!    closed exactly and the winner's best moves are followed.
//!
//! Distances are counted in *levels*: level `n` is a loss in `2n - 2` plies or a win in `2n - 1`.

mod captures;
mod explorer;
mod flaw;
mod graph;
mod levels;
mod proof;
mod quiet;
mod sieve;
mod stored;

pub use captures::{Captures, Smaller};
pub use explorer::Explorer;
pub use flaw::{Finding, Flaw};
pub use graph::{Edge, Graph, Node};
pub use levels::Levels;
pub use proof::{Defence, Proof, wins_of};
pub use sieve::{Foul, Sieve};
pub use stored::Stored;
