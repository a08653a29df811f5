//! The solver: it builds a table from the rules and the smaller tables, in any amount of memory.
//!
//! The method is H. G. Muller's. One *run* finds the wins of one colour, the *winner*. Its
//! iteration `n` finds the positions that the *loser* loses in `2 (n - 1)` plies, and those that
//! the winner wins in one more. docs/solver.md has a picture, a glossary and a worked trap, and
//! the crate's example `solve` is a whole program.

mod captures;
mod driver;
mod iteration;
mod list;
mod log;
mod memory;
mod moves;
mod needs;
mod passes;
mod progress;
mod reader;
mod run;
mod trail;
mod traps;
mod values;
mod visit;

pub use driver::{Solver, Step};
pub use passes::derive::derive_wins;
