//! Making packs: one file that holds many tables, for a device. docs/pack.md gives the bytes.

mod choose;
mod wins;
mod write;

pub use choose::{Packer, is_whole};
