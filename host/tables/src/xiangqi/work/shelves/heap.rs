//! The memory of the larger strings.
//!
//! The system's allocator cannot say how much memory its gaps waste, and gives large pieces back
//! only to fault them in again. This heap knows every page that it has touched, and reuses them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ptr;
use std::sync::{Arc, Mutex};

use memmap2::MmapRaw;

use crate::xiangqi::work::lock;

/// Every span starts on a cache line.
const ALIGN: usize = 64;
/// The system may back this much memory at once when one byte of it is touched.
const HUGE_PAGE: usize = 2 << 20;
/// A heap that may not reach this size has no huge pages.
const LEAST_FOR_HUGE_PAGES: usize = 20 << 20;

/// The free runs of addresses. Neighbours are always joined.
#[derive(Default)]
struct Holes {
    by_start: BTreeMap<usize, usize>,
    by_length: BTreeSet<(usize, usize)>,
}

impl Holes {
    fn insert(&mut self, start: usize, length: usize) {
        self.by_start.insert(start, length);
        self.by_length.insert((length, start));
    }

    fn remove(&mut self, start: usize) -> Option<usize> {
        let length = self.by_start.remove(&start)?;
        self.by_length.remove(&(length, start));
        Some(length)
    }

    /// The start of `length` bytes from the smallest hole that has them.
    fn take(&mut self, length: usize) -> Option<usize> {
        let &(found, start) = self.by_length.range((length, 0)..).next()?;
        self.remove(start);
        if found > length {
            self.insert(start + length, found - length);
        }
        Some(start)
    }

    fn give(&mut self, mut start: usize, mut length: usize) {
        length += self.remove(start + length).unwrap_or(0);
        if let Some((&before, &its_length)) = self.by_start.range(..start).next_back()
            && before + its_length == start
        {
            self.remove(before);
            start = before;
            length += its_length;
        }
        self.insert(start, length);
    }
}

#[derive(Default)]
struct State {
    holes: Holes,
    mappings: Vec<MmapRaw>,
    /// The addresses of the latest mapping that have never been used.
    untouched: std::ops::Range<usize>,
    /// The bytes that have been used.
    size: usize,
    /// The size up to which it grows when no hole is large enough.
    limit: usize,
}

impl State {
    fn grow(&mut self, length: usize) -> io::Result<()> {
        if self.untouched.len() < length {
            // Addresses cost little, but some systems set swap space aside for them.
            let ahead =
                self.size.max(LEAST_FOR_HUGE_PAGES).min(self.limit.saturating_sub(self.size));
            let usable = length.max(ahead.next_multiple_of(ALIGN));
            // The last bytes are never given out, so that no hole joins two mappings.
            let mapping = MmapRaw::from(memmap2::MmapMut::map_anon(usable + ALIGN)?);
            #[cfg(target_os = "linux")]
            if self.limit >= LEAST_FOR_HUGE_PAGES {
                // The advice may be ignored, and then there are only more page faults.
                let _ = mapping.advise(memmap2::Advice::HugePage);
            }
            let start = mapping.as_mut_ptr().expose_provenance();
            // What is left of the old mapping may lie in a huge page that has been touched.
            self.size += self.untouched.len().min(HUGE_PAGE);
            self.untouched = start..start + usable;
            self.mappings.push(mapping);
        }
        self.holes.give(self.untouched.start, length);
        self.untouched.start += length;
        self.size += length;
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Heap(Arc<Mutex<State>>);

/// Bytes of the heap that have one owner.
pub struct Span {
    heap: Heap,
    start: usize,
    length: usize,
}

impl Heap {
    /// The bytes that have been used, free or not.
    pub fn size(&self) -> usize {
        lock(&self.0).size
    }

    pub fn limit(&self) -> usize {
        lock(&self.0).limit
    }

    pub fn set_limit(&self, limit: usize) {
        lock(&self.0).limit = limit;
    }

    /// Whether it is in pieces so large that they suit any work.
    pub fn is_worth_keeping(&self) -> bool {
        self.limit() >= LEAST_FOR_HUGE_PAGES
    }

    /// The limit at which a heap takes no more than this from the system.
    pub fn limit_within(memory: usize) -> usize {
        if memory < LEAST_FOR_HUGE_PAGES { memory } else { memory - HUGE_PAGE }
    }

    /// At least `length` bytes with any contents, unless that would pass the limit.
    pub fn take(&self, length: usize) -> io::Result<Option<Span>> {
        self.take_if(length, |state, length| state.size + length <= state.limit)
    }

    /// As [`take`](Self::take), whatever the limit.
    pub fn take_anyway(&self, length: usize) -> io::Result<Span> {
        self.take_if(length, |_, _| true)?.ok_or(io::ErrorKind::OutOfMemory.into())
    }

    fn take_if(
        &self,
        length: usize,
        may_grow: fn(&State, usize) -> bool,
    ) -> io::Result<Option<Span>> {
        let length = length.next_multiple_of(ALIGN);
        let mut state = lock(&self.0);
        let mut start = state.holes.take(length);
        if start.is_none() && may_grow(&state, length) {
            state.grow(length)?;
            start = state.holes.take(length);
        }
        Ok(start.map(|start| Span { heap: self.clone(), start, length }))
    }
}

#[allow(unsafe_code)]
impl Span {
    #[inline(always)]
    pub fn get(&self) -> &[u8] {
        let start = ptr::with_exposed_provenance(self.start);
        // SAFETY: the bytes lie in one mapping, which lives as long as the heap that this span
        // holds. They are in no hole, so no other span has any of them.
        unsafe { std::slice::from_raw_parts(start, self.length) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut [u8] {
        let start = ptr::with_exposed_provenance_mut(self.start);
        // SAFETY: as above, and the span itself is borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(start, self.length) }
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        lock(&self.heap.0).holes.give(self.start, self.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_make_room_for_one_large_span_within_the_limit() {
        let heap = Heap::default();
        heap.set_limit(10 * 1024);
        let mut spans: Vec<_> = std::iter::from_fn(|| heap.take(1000).unwrap()).collect();
        assert_eq!(spans.len(), 10);
        spans.iter_mut().zip(0..).for_each(|(span, mark)| span.get_mut().fill(mark));
        assert!(spans.iter().zip(0..).all(|(span, mark)| span.get() == [mark; 1024]));

        spans.retain(|span| span.get()[0] % 2 == 0);
        assert!(heap.take(2000).unwrap().is_none());
        spans.clear();
        assert!(heap.take(10 * 1024).unwrap().is_some());
        assert_eq!(heap.size(), 10 * 1024);
    }
}
