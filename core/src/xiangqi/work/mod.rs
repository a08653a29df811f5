//! What work on a whole table needs from its caller: memory, storage and threads.
//!
//! The solver, the codec and the verifier keep nothing themselves. They cut a table into
//! [`Blocks`] of rows, and go over them in *passes*. Each pass is a set of tasks that the [`Host`]
//! runs in any order, on any threads. Between tasks all data lies on the host's [`Shelf`]s, as
//! strings of bytes under a [`Key`]. The host may keep those in memory, or page them out.
//! [`Arena`] is a host that needs nothing but a slice.

mod arena;
mod blocks;
mod grid;
mod host;
mod room;
mod strings;

pub use super::index::{IndexError, Layout};
pub use arena::Arena;
pub use blocks::Blocks;
pub(crate) use grid::Sheet;
pub use grid::{Cells, Grid, GridReader};
pub use host::{Desk, Host, Key, LoneTask, Needs, SLOTS, Shelf, Stop, TableFile, Tally, Task};
pub use room::{Room, view};

pub(crate) use crate::cpu::tuned;
