//! How the shelves' memory is shared out, from one pass to the next.

use crate::xiangqi::work::estimate::Division;

pub struct Allowance {
    /// The bytes set aside for the index.
    pub index_reserve: u64,
    pub largest_index: u64,
    pub comfortable_heap: u64,
    pub largest_heap: u64,
    /// The most that the heap may take, as of the last pass.
    pub ceiling: usize,
    /// The fewest segments that were in use since the last search for waste.
    pub settled_segments: usize,
}

impl Allowance {
    pub fn new(division: &Division) -> Self {
        Self {
            index_reserve: division.index,
            largest_index: 0,
            comfortable_heap: division.comfortable_heap,
            largest_heap: division.largest_heap,
            ceiling: 0,
            settled_segments: 0,
        }
    }
}
