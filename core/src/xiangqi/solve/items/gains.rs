//! What captures gain, going by results alone.

use bytemuck::{Pod, Zeroable};

/// The squares or cells for which a capture is of use to the side that makes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gains {
    /// It wins.
    pub wins: u128,
    /// It is legal, and wins or draws.
    pub holds: u128,
}
