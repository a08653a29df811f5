//! The strings of bytes that lie on the shelves, in bounded memory.
//!
//! A string is *unpacked* while tasks use it, and lies in the `heap` unless it is small. When the
//! heap is full, `eviction` picks strings for `packing` into the `log`, whose older part is the
//! scratch file. The `index` says where each key's string is.

mod allowance;
mod bytes;
mod chores;
mod eviction;
mod fault;
mod file;
mod heap;
mod index;
mod log;
mod packing;
mod snapshot;
mod sparse;
mod squeeze;
mod traffic;
mod upkeep;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use canju_core::xiangqi::work::Key;

use super::estimate::Division;
use super::grant::ScratchFolder;
use allowance::Allowance;
pub use bytes::Bytes;
use bytes::SMALL;
pub use chores::Chore;
use eviction::{Eviction, Next, Victim};
pub use fault::Fault;
use file::ScratchFile;
pub use heap::Heap;
use index::{Index, Packed, Unpacked};
use log::Log;
pub use packing::Tools;
pub use traffic::Traffic;
pub use upkeep::Census;

/// The longest string. Its length must fit 32 bits even when packing has made it longer.
const LONGEST: usize = 3 << 30;

pub struct Shelves {
    index: Index,
    heap: Heap,
    log: Log,
    eviction: Eviction,
    /// The bytes that small strings may yet take. After that they go to the heap like the others.
    small_allowance: AtomicI64,
    /// The number of the pass under way.
    pass: u32,
    allowance: Allowance,
}

impl Shelves {
    pub fn new(division: &Division, scratch: ScratchFolder) -> Self {
        let file = ScratchFile::new(scratch);
        Self {
            index: Index::new(),
            heap: Heap::default(),
            log: Log::new(division.segment as u32, division.segments_in_memory, file),
            eviction: Eviction::new(),
            small_allowance: AtomicI64::new(division.small_strings as i64),
            pass: 0,
            allowance: Allowance::new(division),
        }
    }

    /// If this says no, the key holds no bytes.
    #[inline(always)]
    pub fn may_hold(&self, key: Key) -> bool {
        self.index.may_hold(key)
    }

    /// A key's bytes, which stay in memory until they are dropped.
    #[inline]
    pub fn open(&self, tools: &mut Tools, key: Key) -> Result<Option<Bytes>, Fault> {
        // Finding memory may lock other strings, so it is done between two looks at this one.
        let mut memory: Option<Bytes> = None;
        loop {
            let mut strings = self.index.lock(key);
            if let Some(string) = strings.unpacked.get(key) {
                string.used = self.eviction.round();
                return Ok(Some(string.bytes.clone()));
            }
            let Some(&mut packed) = strings.packed.get(key) else { return Ok(None) };
            let is_cold = key.shelf().is_cold();
            // A small cold string is read once, and is not worth keeping.
            let is_passing = is_cold && packed.length as usize <= SMALL;
            let mut found = if is_passing { Some(Bytes::small(packed.length)) } else { memory };
            let Some(into) = found.as_mut().and_then(|bytes| bytes.rewrite(packed.length)) else {
                drop(strings);
                memory = Some(self.allocate(tools, packed.length)?);
                continue;
            };
            // The lock is kept, so that a thread which wants the same string waits for it.
            tools.unpack(&self.log, is_cold, packed, into)?;
            if !is_passing {
                if strings.evicted_in == self.pass {
                    self.eviction.regret(packed.length as usize);
                }
                self.set_unpacked(tools, &mut strings, key, found.clone());
            }
            return Ok(found);
        }
    }

    /// Replaces a key's bytes.
    pub fn write(&self, tools: &mut Tools, key: Key, bytes: &[u8]) -> Result<(), Fault> {
        if bytes.len() > LONGEST {
            return Err(Fault::NoMemory(io::ErrorKind::OutOfMemory.into()));
        }
        if !bytes.is_empty() && self.may_hold(key) && self.overwrite(key, bytes) {
            return Ok(());
        }
        let length = bytes.len() as u32;
        let mut unpacked = match (bytes.len(), key.shelf().is_cold()) {
            (0, _) | (..=SMALL, true) => None,
            // A cold string gets only memory that is free.
            (_, true) => self.take_from_heap(length)?,
            (_, false) => Some(self.allocate(tools, length)?),
        };
        let mut packed = None;
        match unpacked.as_mut().and_then(|memory| memory.rewrite(length)) {
            Some(memory) => memory.copy_from_slice(bytes),
            None if bytes.is_empty() => {}
            None => packed = Some(tools.pack(&self.log, true, bytes)?),
        }
        let mut strings = self.index.lock(key);
        self.set_unpacked(tools, &mut strings, key, unpacked);
        self.set_packed(&mut strings, key, packed);
        Ok(())
    }

    /// Puts new bytes in the memory of the old ones, if they fit there.
    fn overwrite(&self, key: Key, bytes: &[u8]) -> bool {
        let mut strings = self.index.lock(key);
        let Some(string) = strings.unpacked.get(key) else { return false };
        let Some(memory) = string.bytes.rewrite(bytes.len() as u32) else { return false };
        memory.copy_from_slice(bytes);
        string.used = self.eviction.round();
        self.set_packed(&mut strings, key, None);
        true
    }

    /// Has `change` alter a string, if that is unpacked and open nowhere.
    pub fn change_in_place(&self, key: Key, change: &mut dyn FnMut(&mut [u8])) -> bool {
        let mut strings = self.index.lock(key);
        let Some(string) = strings.unpacked.get(key) else { return false };
        let length = string.bytes.get().len() as u32;
        let Some(memory) = string.bytes.rewrite(length) else { return false };
        change(memory);
        string.used = self.eviction.round();
        self.set_packed(&mut strings, key, None);
        true
    }

    fn set_unpacked(
        &self,
        tools: &mut Tools,
        strings: &mut index::Strings,
        key: Key,
        bytes: Option<Bytes>,
    ) {
        let cost = bytes.as_ref().map_or(0, Bytes::small_cost);
        let new = bytes.map(|bytes| Unpacked { used: self.eviction.round(), bytes });
        let old = strings.unpacked.set(key, new);
        self.count_small(tools, cost - old.map_or(0, |old| old.bytes.small_cost()));
    }

    fn set_packed(&self, strings: &mut index::Strings, key: Key, packed: Option<Packed>) {
        if let Some(old) = strings.packed.set(key, packed) {
            self.log.release(old.extent);
        }
    }

    /// Threads add to the shared count only now and then, or they would fight over it.
    fn count_small(&self, tools: &mut Tools, bytes: i64) {
        tools.uncounted += bytes;
        if tools.uncounted.abs() > 32 << 10 {
            self.small_allowance.fetch_sub(std::mem::take(&mut tools.uncounted), Relaxed);
        }
    }

    fn take_from_heap(&self, length: u32) -> Result<Option<Bytes>, Fault> {
        let span = self.heap.take(length as usize).map_err(Fault::NoMemory)?;
        Ok(span.map(|span| Bytes::InHeap(Arc::new(span), length)))
    }

    /// Memory for a string, for which others may have to leave.
    fn allocate(&self, tools: &mut Tools, length: u32) -> Result<Bytes, Fault> {
        if length as usize <= SMALL && self.small_allowance.load(Relaxed) > 0 {
            return Ok(Bytes::small(length));
        }
        loop {
            if let Some(bytes) = self.take_from_heap(length)? {
                return Ok(bytes);
            }
            match self.eviction.next(&self.index, &self.heap, length as usize) {
                Next::Evict(victim) => self.evict(tools, victim)?,
                Next::TryAgain => {}
                // Only work that holds more open than it said it would gets here.
                Next::AllIsOpen => {
                    let span = self.heap.take_anyway(length as usize).map_err(Fault::NoMemory)?;
                    return Ok(Bytes::InHeap(Arc::new(span), length));
                }
            }
        }
    }

    fn evict(&self, tools: &mut Tools, Victim { key, used }: Victim) -> Result<(), Fault> {
        let mut locked = self.index.lock(key);
        let strings = &mut *locked;
        let Some(string) = strings.unpacked.get(key) else { return Ok(()) };
        if string.used != used || !string.bytes.is_evictable() {
            return Ok(());
        }
        if strings.packed.get(key).is_none() {
            let packed = tools.pack(&self.log, key.shelf().is_cold(), string.bytes.get())?;
            strings.packed.set(key, Some(packed));
        }
        strings.unpacked.set(key, None);
        strings.evicted_in = self.pass;
        Ok(())
    }
}
