//! The game logic of canju, with no `std` and no allocator: rules, indexes, solvers and codecs,
//! all over memory that the caller supplies.
//!
//! Modules and items that are hidden from these docs serve the `canju` crate and may change.
#![no_std]

pub mod bearoff;
mod cpu;
pub mod file;
pub mod pack;
pub mod xiangqi;
