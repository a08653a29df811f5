//! Where packed strings lie: end to end, in segments of one size.
//!
//! Each thread appends to a segment in memory. Full segments stay there as long as there is room,
//! and then go to the scratch file in one write each, the cold ones first. A segment is used again
//! once all its strings are dead.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use memmap2::MmapMut;

use super::Fault;
use super::file::ScratchFile;
use super::sparse::Sparse;
use crate::xiangqi::work::lock;

/// A run of bytes in the log. It may go on from segment to segment.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    segment: u32,
    offset: u32,
    pub length: u32,
}

#[derive(Default)]
struct Segment {
    /// Its bytes, unless they are in the file.
    memory: Option<MmapMut>,
    /// The bytes that are in use or yet to be written, and one more while it is a tail.
    live: u32,
    /// The segment in which its last string goes on.
    next: u32,
}

/// The end at which one thread appends its warm or its cold strings.
pub struct Tail {
    is_cold: bool,
    segment: Option<u32>,
    used: u32,
}

impl Tail {
    pub fn new(is_cold: bool) -> Self {
        Self { is_cold, segment: None, used: 0 }
    }
}

#[derive(Default)]
struct Pool {
    /// The segments that have been numbered, and those of them that are dead.
    count: u32,
    dead: BTreeSet<u32>,
    /// The full segments that are still in memory.
    warm: BTreeSet<u32>,
    cold: BTreeSet<u32>,
    /// The buffers that have been made, and those of them that no segment has.
    buffers: u64,
    spare: Vec<MmapMut>,
}

pub struct Log {
    segment_length: u32,
    most_buffers: u64,
    segments: Sparse<Mutex<Segment>>,
    /// It is locked before any segment.
    pool: Mutex<Pool>,
    pub file: ScratchFile,
}

impl Log {
    pub fn new(segment_length: u32, most_buffers: u64, file: ScratchFile) -> Self {
        let segments = Sparse::default();
        Self { segment_length, most_buffers, segments, pool: Mutex::default(), file }
    }

    fn segment(&self, number: u32) -> MutexGuard<'_, Segment> {
        lock(self.segments.get_or_make(number, Mutex::default))
    }

    fn start_in_file(&self, segment: u32) -> u64 {
        u64::from(segment) * u64::from(self.segment_length)
    }

    /// Makes an extent longer. It is empty, or the last that was appended to this tail.
    pub fn append(&self, tail: &mut Tail, to: &mut Extent, mut bytes: &[u8]) -> Result<(), Fault> {
        while !bytes.is_empty() {
            let number = match tail.segment {
                Some(number) if tail.used < self.segment_length => number,
                _ => self.advance(tail)?,
            };
            if to.length == 0 {
                *to = Extent { segment: number, offset: tail.used, length: 0 };
            }
            let (now, later) =
                bytes.split_at(bytes.len().min((self.segment_length - tail.used) as usize));
            let mut segment = self.segment(number);
            let memory = segment.memory.as_mut().ok_or_else(|| self.file.changed())?;
            memory[tail.used as usize..][..now.len()].copy_from_slice(now);
            tail.used += now.len() as u32;
            to.length += now.len() as u32;
            bytes = later;
        }
        Ok(())
    }

    /// Gives a tail a new segment.
    fn advance(&self, tail: &mut Tail) -> Result<u32, Fault> {
        let mut pool = lock(&self.pool);
        let number = pool.dead.pop_first().unwrap_or(pool.count);
        pool.count = pool.count.max(number + 1);
        if tail.is_cold { &mut pool.cold } else { &mut pool.warm }.extend(tail.segment);
        let memory = self.find_buffer(pool, tail.segment)?;
        let live = self.segment_length + 1;
        *self.segment(number) = Segment { memory: Some(memory), live, next: 0 };
        if let Some(full) = tail.segment.replace(number) {
            self.segment(full).next = number;
            self.release_in(full, 1);
        }
        tail.used = 0;
        Ok(number)
    }

    /// Memory for a segment, which another may have to give up.
    fn find_buffer(
        &self,
        mut pool: MutexGuard<'_, Pool>,
        newest: Option<u32>,
    ) -> Result<MmapMut, Fault> {
        if let Some(memory) = pool.spare.pop() {
            return Ok(memory);
        }
        // Passes go round the table, so of the warm segments the newest is needed last.
        let leaving = (pool.buffers >= self.most_buffers).then(|| {
            let cold = pool.cold.pop_first();
            cold.or_else(|| pool.warm.take(&newest?)).or_else(|| pool.warm.pop_last())
        });
        let Some(leaving) = leaving.flatten() else {
            pool.buffers += 1;
            return MmapMut::map_anon(self.segment_length as usize).map_err(Fault::NoMemory);
        };
        let mut segment = self.segment(leaving);
        drop(pool);
        let memory = segment.memory.take().ok_or_else(|| self.file.changed())?;
        match self.file.write(self.start_in_file(leaving), &memory) {
            Ok(()) => Ok(memory),
            Err(error) => {
                // Another thread may be about to read it.
                segment.memory = Some(memory);
                Err(error.into())
            }
        }
    }

    /// Takes up to `most` bytes from the front of an extent, all in one segment.
    fn split_front(&self, extent: &mut Extent, most: usize) -> Extent {
        let in_segment = extent.length.min(self.segment_length - extent.offset);
        let front = Extent { length: most.min(in_segment as usize) as u32, ..*extent };
        extent.offset += front.length;
        extent.length -= front.length;
        if extent.offset == self.segment_length && extent.length > 0 {
            extent.segment = self.segment(extent.segment).next;
            extent.offset = 0;
        }
        front
    }

    /// Fills `into` from the front of an extent, and leaves the rest of that.
    pub fn read(&self, from: &mut Extent, mut into: &mut [u8]) -> Result<(), Fault> {
        if into.len() > from.length as usize {
            return Err(self.file.changed().into());
        }
        while !into.is_empty() {
            let front = self.split_front(from, into.len());
            let (now, later) = into.split_at_mut(front.length as usize);
            let segment = self.segment(front.segment);
            if let Some(memory) = &segment.memory {
                now.copy_from_slice(&memory[front.offset as usize..][..now.len()]);
            } else {
                drop(segment);
                self.file.read(self.start_in_file(front.segment) + u64::from(front.offset), now)?;
            }
            into = later;
        }
        Ok(())
    }

    /// An extent's share of each of its segments.
    fn shares(&self, mut extent: Extent) -> impl Iterator<Item = Extent> {
        std::iter::from_fn(move || {
            (extent.length > 0).then(|| self.split_front(&mut extent, usize::MAX))
        })
    }

    /// Marks an extent's bytes as dead.
    pub fn release(&self, extent: Extent) {
        self.shares(extent).for_each(|share| self.release_in(share.segment, share.length));
    }

    fn release_in(&self, number: u32, bytes: u32) {
        let mut segment = self.segment(number);
        segment.live -= bytes;
        if segment.live == 0 {
            drop(segment);
            let mut pool = lock(&self.pool);
            pool.spare.extend(self.segment(number).memory.take());
            pool.warm.remove(&number);
            pool.cold.remove(&number);
            pool.dead.insert(number);
        }
    }

    /// The segments that are not dead.
    pub fn segments_in_use(&self) -> usize {
        let pool = lock(&self.pool);
        pool.count as usize - pool.dead.len()
    }

    /// The bytes of the segments' buffers.
    pub fn memory(&self) -> u64 {
        lock(&self.pool).buffers * u64::from(self.segment_length)
    }

    /// The segments that are more dead than alive.
    pub fn wasteful_segments(&self) -> BTreeSet<u32> {
        let wasteful = 1..self.segment_length / 2;
        let found =
            self.segments.iter().filter(|(_, segment)| wasteful.contains(&lock(segment).live));
        found.map(|(number, _)| number).collect()
    }

    /// Whether any of an extent lies in one of these segments.
    pub fn touches(&self, extent: Extent, segments: &BTreeSet<u32>) -> bool {
        self.shares(extent).any(|share| segments.contains(&share.segment))
    }
}
