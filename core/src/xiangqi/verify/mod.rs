//! The proof of a table from the rules and the smaller tables, on any
//! [`Host`](super::work::Host). Start at [`Verifier`]; docs/verifying.md gives the argument.
//!
//! It uses none of the solver's passes, and only ever follows moves forwards. Results alone have a
//! proof of their own, in `results`. With distances, one colour's wins are proved at a time:
//!
//! 1. The stored losses are decoded, and the wins that follow from them are found.
//! 2. Each loss is checked against its longest defence, and all else that is stored against those
//!    wins and losses.
//! 3. A sieve finds the few positions that could belong to a trap.
//! 4. Those become a small graph for each distance, on which the traps are closed exactly and the
//!    winner's best moves are followed.

// Distances are counted in *levels*: level `n` is a loss in `2n - 2` plies or a win in `2n - 1`.

// The driver.
mod findings;
mod flaw;
mod meter;
mod needs;
mod shelves;
mod verifier;

// What lies on the shelves.
mod grids;
mod levels;
mod load;
mod marks;
mod sheets;
mod smaller;

// Moves, for whole rows.
mod attacks;
mod captures;
mod inner;
mod links;
mod lookup;
mod quiet;
mod run;

// Steps 1 and 2.
mod guides;
mod losses;
mod stored;
mod summary;
mod wins;

// Steps 3 and 4.
mod array;
mod explorer;
mod game;
mod graph;
mod pull;
mod sieve;
mod slices;
mod traps;

// Results alone.
mod results;

pub use flaw::Flaw;
pub use verifier::{Verdict, Verifier};
