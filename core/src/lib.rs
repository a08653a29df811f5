//! The game logic of canju, with no `std` and no allocator: rules, indexes, solvers and codecs,
//! all over memory that the caller supplies.
//!
//! What docs/firmware.md shows of it stays compatible. The rest serves canju's other crates, and may change.
#![no_std]

pub mod bearoff;
mod cpu;
pub mod file;
pub mod pack;
pub mod xiangqi;
