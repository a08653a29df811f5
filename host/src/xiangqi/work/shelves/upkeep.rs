//! What is done between passes, while no string is open.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use canju_core::xiangqi::work::Shelf;

use super::eviction::Victim;
use super::heap::Heap;
use super::index::Having;
use super::{Fault, Shelves, Tools};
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
    /// Gets ready for a pass in which the heap and the index together may take `memory` bytes.
    pub fn tidy(&mut self, tools: &mut Tools, memory: u64) -> Result<(), Fault> {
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
        if ceiling != self.allowance.ceiling {
            let limit = (self.heap.limit() as u64).max(self.allowance.comfortable_heap);
            if ceiling < self.allowance.ceiling && ceiling < self.heap.size() {
                self.empty_heap(tools)?;
            }
            self.heap.set_limit(limit.min(ceiling as u64) as usize);
            self.allowance.ceiling = ceiling;
        }
        self.eviction.begin_pass(ceiling);
        Ok(())
    }

    /// Evicts every string, so that the heap's memory can go back to the system.
    fn empty_heap(&mut self, tools: &mut Tools) -> Result<(), Fault> {
        for shelf in self.index.shelves() {
            for (block, mut strings) in self.index.walk(shelf, Having::Unpacked) {
                let in_heap = strings.unpacked.iter().filter(|(_, it)| it.bytes.is_in_heap());
                let victims: Vec<_> = in_heap
                    .map(|(part, string)| Victim {
                        key: shelf.part(block, part),
                        used: string.used,
                    })
                    .collect();
                drop(strings);
                victims.into_iter().try_for_each(|victim| self.evict(tools, victim))?;
            }
        }
        self.heap = Heap::default();
        Ok(())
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
