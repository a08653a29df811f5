//! Finding a key's string. A key that holds nothing is told without any lock.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use canju_core::xiangqi::work::{Key, Shelf};
use smallvec::SmallVec;

use super::bytes::Bytes;
use super::log::Extent;
use super::sparse::Sparse;
use crate::xiangqi::work::lock;

/// The blocks of a group: one for each bit of its masks.
const GROUP: usize = 64;

/// A string that is ready to be read.
pub struct Unpacked {
    /// The round of eviction in which it was last used.
    pub used: u32,
    pub bytes: Bytes,
}

/// A string in the log.
#[derive(Clone, Copy)]
pub struct Packed {
    /// Its length once unpacked.
    pub length: u32,
    pub extent: Extent,
}

/// Records by their part of a key, in order. The first `NEAR` lie in place, which saves each task
/// that opens them a wait for memory.
pub struct Parts<T, const NEAR: usize>(SmallVec<[(u32, T); NEAR]>);

impl<T, const NEAR: usize> Default for Parts<T, NEAR> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<T, const NEAR: usize> Parts<T, NEAR> {
    #[inline(always)]
    fn find(&self, key: Key) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(key.part() as u32), |(part, _)| *part)
    }

    #[inline(always)]
    pub fn get(&mut self, key: Key) -> Option<&mut T> {
        self.find(key).ok().map(|place| &mut self.0[place].1)
    }

    /// Sets or removes a record, and gives the one that was there.
    pub fn set(&mut self, key: Key, record: Option<T>) -> Option<T> {
        match (self.find(key), record) {
            (Ok(place), Some(record)) => Some(std::mem::replace(&mut self.0[place].1, record)),
            (Ok(place), None) => {
                let (_, old) = self.0.remove(place);
                if self.0.capacity() > 4 * self.0.len() + 1 {
                    self.0.shrink_to_fit();
                }
                Some(old)
            }
            (Err(place), Some(record)) => {
                // Doubling would waste too much: a large table has millions of records.
                if self.0.len() == self.0.capacity() {
                    self.0.reserve_exact(1 + self.0.len() / 4);
                }
                self.0.insert(place, (key.part() as u32, record));
                None
            }
            (Err(_), None) => None,
        }
    }

    pub fn iter(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        self.0.iter_mut().map(|(part, record)| (*part as usize, record))
    }

    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.0.drain(..).map(|(_, record)| record)
    }

    fn memory(&self) -> usize {
        if self.0.spilled() { self.0.capacity() * size_of::<(u32, T)>() } else { 0 }
    }
}

/// What one shelf holds for one block. A part that is in both lists has the same bytes in both.
#[derive(Default)]
pub struct Strings {
    pub unpacked: Parts<Unpacked, 1>,
    pub packed: Parts<Packed, 0>,
    /// The latest pass in which any of them was evicted.
    pub evicted_in: u32,
}

impl Strings {
    fn memory(&self) -> usize {
        self.unpacked.memory() + self.packed.memory()
    }
}

struct Group {
    /// The blocks that have any string, and those that have an unpacked one.
    filled: AtomicU64,
    unpacked: AtomicU64,
    blocks: [Mutex<Strings>; GROUP],
}

/// One block's strings, locked. It brings the masks and the count of memory up to date as it goes.
pub struct Locked<'a> {
    strings: MutexGuard<'a, Strings>,
    group: &'a Group,
    bit: u64,
    index: &'a Index,
    memory_before: usize,
}

impl Deref for Locked<'_> {
    type Target = Strings;

    fn deref(&self) -> &Strings {
        &self.strings
    }
}

impl DerefMut for Locked<'_> {
    fn deref_mut(&mut self) -> &mut Strings {
        &mut self.strings
    }
}

impl Drop for Locked<'_> {
    #[inline]
    fn drop(&mut self) {
        let has_unpacked = !self.unpacked.0.is_empty();
        let has_any = has_unpacked || !self.packed.0.is_empty();
        for (mask, is_set) in [(&self.group.filled, has_any), (&self.group.unpacked, has_unpacked)]
        {
            // Only a change is written, so that the threads can keep the masks in their caches.
            if (mask.load(Relaxed) & self.bit != 0) != is_set {
                mask.fetch_xor(self.bit, Relaxed);
            }
        }
        let growth = self.strings.memory().wrapping_sub(self.memory_before);
        if growth != 0 {
            self.index.memory.fetch_add(growth, Relaxed);
        }
    }
}

/// Which blocks a walk over a shelf stops at.
#[derive(Clone, Copy)]
pub enum Having {
    Any,
    Unpacked,
}

pub struct Index {
    shelves: Box<[OnceLock<Box<Sparse<Group>>>; 512]>,
    memory: AtomicUsize,
}

#[inline(always)]
fn place_of(shelf: Shelf) -> usize {
    usize::from(shelf.is_cold()) << 8 | usize::from(shelf.number())
}

impl Index {
    pub fn new() -> Self {
        Self { shelves: Box::new([const { OnceLock::new() }; _]), memory: AtomicUsize::new(0) }
    }

    /// The bytes of all records.
    pub fn memory(&self) -> usize {
        self.memory.load(Relaxed)
    }

    /// Whether the key's block has anything on its shelf.
    #[inline(always)]
    pub fn may_hold(&self, key: Key) -> bool {
        let groups = self.shelves[place_of(key.shelf())].get();
        let group = groups.and_then(|groups| groups.get((key.block() / GROUP) as u32));
        group.is_some_and(|group| group.filled.load(Relaxed) >> (key.block() % GROUP) & 1 != 0)
    }

    /// The strings of the key's block and shelf.
    #[inline]
    pub fn lock(&self, key: Key) -> Locked<'_> {
        let groups = self.shelves[place_of(key.shelf())].get_or_init(Box::default);
        let group = groups.get_or_make((key.block() / GROUP) as u32, || {
            self.memory.fetch_add(size_of::<Group>(), Relaxed);
            let blocks = std::array::from_fn(|_| Mutex::default());
            Group { filled: AtomicU64::new(0), unpacked: AtomicU64::new(0), blocks }
        });
        self.lock_in(group, key.block() % GROUP)
    }

    #[inline(always)]
    fn lock_in<'a>(&'a self, group: &'a Group, place: usize) -> Locked<'a> {
        let strings = lock(&group.blocks[place]);
        Locked { memory_before: strings.memory(), strings, group, bit: 1 << place, index: self }
    }

    /// The shelves that have been written to.
    pub fn shelves(&self) -> impl Iterator<Item = Shelf> {
        let all = [Shelf::warm, Shelf::cold].into_iter().flat_map(|kind| (0..=u8::MAX).map(kind));
        all.filter(|&shelf| self.shelves[place_of(shelf)].get().is_some())
    }

    fn groups(&self, shelf: Shelf) -> impl Iterator<Item = (u32, &Group)> {
        self.shelves[place_of(shelf)].get().into_iter().flat_map(|all| all.iter())
    }

    /// The groups of a shelf that have any string, each with the number of its blocks that do.
    pub fn filled_groups(&self, shelf: Shelf) -> impl Iterator<Item = (u32, u32)> {
        let counts = self
            .groups(shelf)
            .map(|(number, group)| (number, group.filled.load(Relaxed).count_ones()));
        counts.filter(|&(_, blocks)| blocks > 0)
    }

    /// Locks a shelf's blocks one after another, and gives each with its number.
    pub fn walk(&self, shelf: Shelf, having: Having) -> impl Iterator<Item = (usize, Locked<'_>)> {
        self.groups(shelf).flat_map(move |(number, group)| self.walk_in(number, group, having))
    }

    /// The same for the blocks of one group that have any string.
    pub fn walk_group(
        &self,
        shelf: Shelf,
        number: u32,
    ) -> impl Iterator<Item = (usize, Locked<'_>)> {
        let group = self.shelves[place_of(shelf)].get().and_then(|all| all.get(number));
        group.into_iter().flat_map(move |group| self.walk_in(number, group, Having::Any))
    }

    fn walk_in<'a>(
        &'a self,
        number: u32,
        group: &'a Group,
        having: Having,
    ) -> impl Iterator<Item = (usize, Locked<'a>)> {
        let mut left = match having {
            Having::Any => group.filled.load(Relaxed),
            Having::Unpacked => group.unpacked.load(Relaxed),
        };
        std::iter::from_fn(move || {
            let place = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((number as usize * GROUP + place, self.lock_in(group, place)))
        })
    }

    /// Frees the records of a shelf that holds nothing.
    pub fn forget(&mut self, shelf: Shelf) {
        let Some(groups) = self.shelves[place_of(shelf)].take() else { return };
        for (_, group) in groups.iter() {
            let records: usize = group.blocks.iter().map(|strings| lock(strings).memory()).sum();
            *self.memory.get_mut() -= size_of::<Group>() + records;
        }
    }
}
