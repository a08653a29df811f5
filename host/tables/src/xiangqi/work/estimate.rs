//! What a piece of work takes of the process's memory, and how a grant is divided.

use canju_core::xiangqi::work::Needs;

use super::Grant;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// The program's code, its first stack, and its lists of tables.
pub const PROGRAM: u64 = 11 * MIB;
/// A thread's stack, pages read ahead, buffers for packing, and small strings that it holds open.
const THREAD: u64 = MIB;
/// A key's record, with its share of the index and of the allocator's slack.
const KEY: u64 = 36;
/// The heap has this much beside what is open.
const LEAST_HEAP: u64 = MIB;
/// Even thrifty work has this much heap, so that a small table is never packed.
const THRIFTY_HEAP: u64 = 24 * MIB;
/// How many times smaller the shelves are once packed, dead space included.
const PACKING: u64 = 3;

/// The memory and the scratch space for some [`Needs`].
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    needs: Needs,
    /// The bytes that the caller holds meanwhile, outside the workshop.
    beside: u64,
}

/// What a workshop's memory is used for, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Division {
    pub threads: usize,
    /// The strings that are too small for the heap.
    pub small_strings: u64,
    /// One piece of the scratch file.
    pub segment: u64,
    /// The segments that stay in memory.
    pub segments_in_memory: u64,
    /// The heap, the rooms and the index together.
    pub rest: u64,
    /// The most that the rooms of one pass may take together.
    pub rooms: u64,
    /// What of that is set aside from the start.
    pub foreseen_rooms: u64,
    /// The index, unless it is seen to take more.
    pub index: u64,
    /// The size of the heap from which cold strings are paged out.
    pub comfortable_heap: u64,
    /// The size from which warm ones are too, even if the memory would allow more.
    pub largest_heap: u64,
    pub method: Method,
}

/// How strings are compressed.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// The smaller, for when the disk is what is slow.
    Lz4,
    /// The quicker: see `shelves/squeeze.rs`. On a processor that cannot do it, LZ4 takes its place.
    Squeeze,
}

impl Estimate {
    pub fn new(needs: Needs) -> Self {
        // No machine has this much, and sums of such figures cannot overflow.
        const VAST: u64 = 1 << 56;
        let mut needs = needs;
        for bytes in [&mut needs.room, &mut needs.open, &mut needs.warm, &mut needs.shelved] {
            *bytes = VAST.min(*bytes);
        }
        needs.keys = needs.keys.min(VAST / KEY);
        Self { needs, beside: 0 }
    }

    /// The same work, by a caller that holds so many bytes of its own meanwhile.
    pub fn beside(self, bytes: u64) -> Self {
        Self { beside: bytes, ..self }
    }

    /// What each thread adds. Open strings count double, for the gaps between them.
    fn per_thread(&self) -> u64 {
        THREAD + self.needs.room + 2 * self.needs.open
    }

    /// The memory of a workshop with this heap beside what is open.
    fn workshop(&self, threads: u64, heap: u64) -> u64 {
        let all_threads = self.per_thread().saturating_mul(threads);
        let counted = all_threads.saturating_add(self.needs.keys * KEY + heap);
        // The small strings and the segments take up to an eighth of any grant.
        counted.saturating_add(counted / 7)
    }

    /// The least memory of the whole process that works, in whole MiB.
    pub fn least_memory(&self) -> u64 {
        (PROGRAM + self.beside + self.workshop(1, LEAST_HEAP)).next_multiple_of(MIB)
    }

    fn thrifty_heap(&self) -> u64 {
        self.needs.warm.max(THRIFTY_HEAP)
    }

    /// The memory with which a workshop keeps all warm data at hand.
    pub fn ample_grant(&self, threads: usize) -> u64 {
        self.workshop(threads as u64, self.thrifty_heap().min(self.needs.shelved).max(LEAST_HEAP))
    }

    /// The memory of the whole process if it is given no limit.
    pub fn usual_memory(&self) -> u64 {
        self.memory_on(1)
    }

    /// The same, with this many threads.
    pub fn memory_on(&self, threads: usize) -> u64 {
        (PROGRAM + self.beside + self.ample_grant(threads)).max(self.least_memory())
    }

    /// The scratch space with a limit on the whole process's memory, or with none.
    pub fn scratch(&self, memory: Option<u64>) -> u64 {
        let memory = memory.unwrap_or(self.usual_memory());
        let heap = memory.saturating_sub(self.least_memory()) / 8 * 7;
        if self.needs.shelved <= heap { 0 } else { self.needs.shelved / PACKING }
    }

    /// How many of the `wanted` threads fit in a workshop's memory.
    pub fn threads_within(&self, memory: u64, wanted: usize) -> usize {
        let fits = |&threads: &usize| self.workshop(threads as u64, LEAST_HEAP) <= memory;
        (2..=wanted).take_while(fits).last().unwrap_or(1)
    }

    /// Divides a grant among at most `wanted` threads and the shelves.
    pub fn divide(&self, grant: &Grant, wanted: usize) -> Division {
        let threads = self.threads_within(grant.memory, wanted);
        let ample = self.ample_grant(threads);
        let planned = if grant.is_thrifty { grant.memory.min(ample) } else { grant.memory };

        // Each thread fills two segments at a time.
        let tails = 2 * threads as u64;
        let segment = (planned / 32 / tails).clamp(16 * KIB, MIB);
        let segment = 1 << segment.ilog2();
        let small_strings = grant.memory / 32;

        // Unpacked strings cost no work, so they get the memory if the system can cache the scratch
        // file. If it cannot, packed strings save several times their size in reading from disk.
        let spare = grant.memory.saturating_sub(self.workshop(threads as u64, LEAST_HEAP));
        let waits_for_disk = grant.memory < ample && grant.system_cache < self.needs.warm / 2;
        let packed = planned / 16 + if waits_for_disk { spare / 2 } else { 0 };
        let segments_in_memory = (packed / segment).max(tails);

        // The allocator may waste as much again as the small strings take.
        let taken = threads as u64 * THREAD + 2 * small_strings + segments_in_memory * segment;
        let [comfortable_heap, largest_heap] = if grant.is_thrifty {
            let heap = self.thrifty_heap();
            [heap, heap + heap / 8 + threads as u64 * self.needs.open]
        } else {
            [grant.memory; 2]
        };
        Division {
            threads,
            small_strings,
            segment,
            segments_in_memory,
            rest: grant.memory.saturating_sub(taken),
            rooms: threads as u64 * self.needs.room
                + if waits_for_disk { spare / 3 } else { spare / 4 * 3 },
            foreseen_rooms: (threads as u64 * self.needs.room).min(spare / 16),
            index: self.needs.keys * KEY + spare / 32,
            comfortable_heap,
            largest_heap,
            method: if waits_for_disk { Method::Lz4 } else { Method::Squeeze },
        }
    }
}
