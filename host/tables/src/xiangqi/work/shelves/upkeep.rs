//! What is done between passes, while no string is open.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use canju_core::xiangqi::work::Shelf;

use super::heap::Heap;
use super::index::Having;
use super::{Chore, Shelves};
use crate::units::BinaryBytes;

/// What lies on a shelf.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub bytes: u64,
    pub keys: u64,
}

impl Census {
    pub fn raise(&mut self, other: Self) {
        self.bytes = self.bytes.max(other.bytes);
        self.keys = self.keys.max(other.keys);
    }
}

impl Shelves {
    /// Puts the strings into a heap that other work has left. Nothing may have been written yet.
    pub fn adopt(&mut self, heap: Heap) {
        heap.set_limit(0);
        self.heap = heap;
        // It is then emptied if the first pass has no place for it.
        self.allowance.ceiling = usize::MAX;
    }

    /// The heap, which is all free once the shelves have been dropped.
    pub fn heap(&self) -> Heap {
        self.heap.clone()
    }

    /// Gets ready for a pass in which the heap and the index together may take `memory` bytes. That
    /// may leave a chore to be done first.
    pub fn tidy(&mut self, memory: u64) -> Option<Chore> {
        self.pass = self.pass.wrapping_add(1);

        // The allocator wastes up to a third on top of the records. The reserve grows in large
        // steps, since each may empty the heap.
        let index = self.index.memory() as u64;
        self.allowance.largest_index = self.allowance.largest_index.max(index);
        if index + index / 3 > self.allowance.index_reserve {
            self.allowance.index_reserve = 2 * index;
        }
        let for_heap = memory.saturating_sub(self.allowance.index_reserve);
        // Each string in the heap has a record outside it, and another while it may be evicted.
        let for_heap = self.allowance.largest_heap.min(for_heap - for_heap / 32);
        let for_heap = usize::try_from(for_heap).unwrap_or(usize::MAX / 2);
        let ceiling = Heap::limit_within(for_heap);
        let must_shrink = ceiling < self.allowance.ceiling && ceiling < self.heap.size();
        if ceiling != self.allowance.ceiling {
            let limit = (self.heap.limit() as u64).max(self.allowance.comfortable_heap);
            self.heap.set_limit(limit.min(ceiling as u64) as usize);
            self.allowance.ceiling = ceiling;
        }
        self.eviction.begin_pass(ceiling);
        must_shrink.then(|| self.emptying_the_heap())
    }

    /// Counts what each shelf holds.
    pub fn census(&self) -> impl Iterator<Item = (Shelf, Census)> {
        self.index.shelves().map(|shelf| {
            let mut census = Census::default();
            let mut count = |length: usize| {
                census.bytes += length as u64;
                census.keys += 1;
            };
            for (block, mut locked) in self.index.walk(shelf, Having::Any) {
                let strings = &mut *locked;
                strings.packed.iter().for_each(|(_, packed)| count(packed.length as usize));
                for (part, string) in strings.unpacked.iter() {
                    if strings.packed.get(shelf.part(block, part)).is_none() {
                        count(string.bytes.get().len());
                    }
                }
            }
            (shelf, census)
        })
    }
}

/// Where the memory and the scratch space have gone.
impl fmt::Display for Shelves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.log.file;
        write!(
            f,
            "heap {}, index {}, packed in memory {}; scratch file {}, written {}; rounds {}",
            BinaryBytes(self.heap.size() as u64),
            BinaryBytes(self.allowance.largest_index),
            BinaryBytes(self.log.memory()),
            BinaryBytes(file.length.load(Relaxed)),
            BinaryBytes(file.written.load(Relaxed)),
            self.eviction.round(),
        )
    }
}
