//! Work on the shelves between passes that all threads can share, a group of blocks at a time.

use std::collections::BTreeSet;

use canju_core::xiangqi::work::Shelf;

use super::eviction::Victim;
use super::heap::Heap;
use super::{Fault, Shelves, Tools};

/// The log may grow by this many segments, and by a quarter, before it is searched for waste again.
const LOG_SLACK: usize = 16;

/// Some such work. Each of its tasks must be [done](Shelves::do_task), and then it must be
/// [ended](Shelves::end).
pub struct Chore {
    kind: Kind,
    groups: Vec<(Shelf, u32)>,
    /// The blocks that it goes through.
    pub blocks: u64,
}

enum Kind {
    Clear(Shelf),
    EmptyHeap,
    /// Moving the live strings out of these segments of the log.
    Reclaim(BTreeSet<u32>),
}

impl Chore {
    pub fn tasks(&self) -> usize {
        self.groups.len()
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Clear(_) => "clear a shelf",
            Kind::EmptyHeap => "empty the heap",
            Kind::Reclaim(_) => "reclaim scratch space",
        }
    }
}

impl Shelves {
    fn chore(&self, kind: Kind, shelves: impl IntoIterator<Item = Shelf>) -> Chore {
        let mut chore = Chore { kind, groups: Vec::new(), blocks: 0 };
        for shelf in shelves {
            for (group, blocks) in self.index.filled_groups(shelf) {
                chore.groups.push((shelf, group));
                chore.blocks += u64::from(blocks);
            }
        }
        chore
    }

    /// Forgetting all that lies on a shelf.
    pub fn clearing(&self, shelf: Shelf) -> Chore {
        self.chore(Kind::Clear(shelf), [shelf])
    }

    /// Evicting every string, so that the heap's memory can go back to the system.
    pub(super) fn emptying_the_heap(&self) -> Chore {
        self.chore(Kind::EmptyHeap, self.index.shelves())
    }

    /// Emptying the log's segments that are mostly dead, if those are many.
    pub fn reclaiming(&mut self) -> Option<Chore> {
        let in_use = self.log.segments_in_use();
        let settled = self.allowance.settled_segments.min(in_use);
        self.allowance.settled_segments = settled;
        if in_use < settled + settled / 4 + LOG_SLACK {
            return None;
        }
        self.allowance.settled_segments = in_use;
        let wasteful = self.log.wasteful_segments();
        (wasteful.len() > in_use / 4)
            .then(|| self.chore(Kind::Reclaim(wasteful), self.index.shelves()))
    }

    /// Does one task of a chore. Clearing cannot fail.
    pub fn do_task(&self, tools: &mut Tools, chore: &Chore, task: usize) -> Result<(), Fault> {
        let (shelf, group) = chore.groups[task];
        for (block, mut strings) in self.index.walk_group(shelf, group) {
            match &chore.kind {
                Kind::Clear(_) => {
                    let freed = strings
                        .unpacked
                        .drain()
                        .map(|string| string.bytes.small_cost())
                        .sum::<i64>();
                    self.count_small(tools, -freed);
                    strings.packed.drain().for_each(|packed| self.log.release(packed.extent));
                }
                Kind::EmptyHeap => {
                    let in_heap = strings.unpacked.iter().filter(|(_, it)| it.bytes.is_in_heap());
                    let victims: Vec<_> = in_heap
                        .map(|(part, it)| Victim { key: shelf.part(block, part), used: it.used })
                        .collect();
                    drop(strings);
                    victims.into_iter().try_for_each(|victim| self.evict(tools, victim))?;
                }
                Kind::Reclaim(wasteful) => {
                    for (_, packed) in strings.packed.iter() {
                        if self.log.touches(packed.extent, wasteful) {
                            tools.relocate(&self.log, shelf.is_cold(), &mut packed.extent)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    pub fn end(&mut self, chore: Chore) {
        match chore.kind {
            // A warm shelf is soon filled again, and then needs the same records.
            Kind::Clear(shelf) if shelf.is_cold() => self.index.forget(shelf),
            Kind::Clear(_) => {}
            Kind::EmptyHeap => {
                let limit = self.heap.limit();
                self.heap = Heap::default();
                self.heap.set_limit(limit);
            }
            Kind::Reclaim(_) => self.allowance.settled_segments = self.log.segments_in_use(),
        }
    }
}
