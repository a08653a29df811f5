//! The records from which the connected parts of the graph of suspects are found.

use bytemuck::{Pod, Zeroable};

/// A position with all of its nodes, in a forest whose trees are the parts of the graph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Member {
    pub slot: u64,
    /// An earlier member of its part, or itself if it is the first.
    pub parent: u32,
    /// The room for its nodes; for the first of a part, that for all. In the end, its batch.
    pub weight: u32,
}

/// A link between two members, each by its number within its block and its side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Bond {
    pub own: u32,
    pub other_block: u32,
    pub other: u32,
}
