//! The solver: it builds a table from the rules and the smaller tables, in any amount of memory.
//!
//! The method is H. G. Muller's. One *run* finds the wins of one colour, the *winner*. Each of its
//! iterations finds positions that the *loser* loses, and then those that the winner wins by going
//! there. For distances they must come in order, the shortest first; results alone take the order that
//! costs least. docs/solver.md has a picture
//! and a worked trap, and the crate's example `solve` is a whole program.

mod captures;
mod count;
mod driver;
mod items;
mod iteration;
mod line;
mod list;
mod log;
mod memory;
mod moves;
mod needs;
mod passes;
mod progress;
mod reader;
mod report;
mod run;
mod schedule;
mod shelf;
mod stages;
mod summary;
mod trail;
mod traps;
mod values;
mod visit;

pub use driver::{Solver, Step};
pub use passes::derive::derive_wins;
