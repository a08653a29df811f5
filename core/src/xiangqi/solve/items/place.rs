//! One row of the [atlas](super::atlas).

use bytemuck::{Pod, Zeroable};

/// More loose pieces than any block that fits in memory has.
pub const MOST_LOOSE: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    /// The place of the row's mirror image.
    pub image: u32,
    /// The loose pieces' squares, group after group.
    pub squares: [u8; MOST_LOOSE],
}
