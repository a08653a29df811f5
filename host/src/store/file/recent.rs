//! The part of the page cache that evicts.
//!
//! A page may be replaced at any moment, so a reader does not borrow it. It copies the page out,
//! and then makes sure that no writer came meanwhile (a "seqlock"). Nobody ever waits: a reader
//! that met a writer reads the file instead, and a writer that met another leaves its page out.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, fence};

use canju_core::file::{PAGE_SIZE, Page};

/// The pages in a set. A page can be in any place of one set, which its key chooses.
const PLACES: usize = 8;

/// Which page of which open file.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// A number above 0 that no other file of this process has had.
    pub file: u64,
    pub page: u32,
}

/// What a place holds. Its file is 0 while it is empty.
#[derive(Default)]
struct Label {
    file: AtomicU64,
    page: AtomicU32,
    /// Whether the page has been read since the hand last passed it.
    used: AtomicBool,
}

impl Label {
    fn is(&self, key: Key) -> bool {
        self.page.load(Relaxed) == key.page && self.file.load(Relaxed) == key.file
    }
}

struct Set {
    /// It goes up before and after each change, so it is odd during one.
    version: AtomicU64,
    /// The place that is next in turn to be emptied.
    hand: AtomicUsize,
    labels: [Label; PLACES],
    pages: [[AtomicU64; PAGE_SIZE / 8]; PLACES],
}

impl Set {
    fn empty() -> Box<Self> {
        Box::new(Self {
            version: AtomicU64::new(0),
            hand: AtomicUsize::new(0),
            labels: Default::default(),
            pages: [const { [const { AtomicU64::new(0) }; _] }; _],
        })
    }

    fn copy_out(&self, key: Key, into: &mut Page) -> bool {
        let version = self.version.load(Acquire);
        let Some(place) = self.labels.iter().position(|label| label.is(key)) else { return false };
        for (bytes, word) in into.as_chunks_mut().0.iter_mut().zip(&self.pages[place]) {
            *bytes = word.load(Relaxed).to_ne_bytes();
        }
        // This pairs with the fence in `put`: whoever saw a new word also sees a new version.
        fence(Acquire);
        // Writing only when it must keeps the label in every core's cache.
        let used = &self.labels[place].used;
        if !used.load(Relaxed) {
            used.store(true, Relaxed);
        }
        version.is_multiple_of(2) && self.version.load(Relaxed) == version
    }

    fn put(&self, key: Key, page: &Page) {
        let even = self.version.load(Relaxed) & !1;
        if self.version.compare_exchange(even, even + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let place = self.place_to_empty();
        self.labels[place].file.store(key.file, Relaxed);
        self.labels[place].page.store(key.page, Relaxed);
        for (bytes, word) in page.as_chunks().0.iter().zip(&self.pages[place]) {
            word.store(u64::from_ne_bytes(*bytes), Relaxed);
        }
        self.version.store(even + 2, Release);
    }

    /// The hand goes round, and spares once each page that has been used (the "clock" rule).
    fn place_to_empty(&self) -> usize {
        let hand = self.hand.load(Relaxed);
        let mut round = (hand..hand + PLACES).map(|place| place % PLACES);
        let unused = round.find(|&place| !self.labels[place].used.swap(false, Relaxed));
        let place = unused.unwrap_or(hand);
        self.hand.store((place + 1) % PLACES, Relaxed);
        place
    }
}

/// Recently used pages of any files. A set takes memory from when it is first written.
pub(super) struct Recent(Box<[OnceLock<Box<Set>>]>);

impl Recent {
    /// A cache that never takes more than this many bytes.
    pub fn new(bytes: usize) -> Self {
        let sets = bytes / (size_of::<Set>() + size_of::<OnceLock<Box<Set>>>());
        Self((0..sets).map(|_| OnceLock::new()).collect())
    }

    /// `None` if there is not room for even one set.
    fn set(&self, key: Key) -> Option<&OnceLock<Box<Set>>> {
        // Multiples of this number, 2^64 over the golden ratio, spread evenly over all 64 bits.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (key.file << 32 | u64::from(key.page)).wrapping_mul(SPREAD);
        let share = (u128::from(hash) * self.0.len() as u128) >> 64;
        self.0.get(share as usize)
    }

    /// Copies a page, and says whether it was there. If not, `into` may hold anything.
    pub fn copy_out(&self, key: Key, into: &mut Page) -> bool {
        self.set(key).and_then(OnceLock::get).is_some_and(|set| set.copy_out(key, into))
    }

    /// Keeps a page, in the place of one that has not been used lately.
    pub fn put(&self, key: Key, page: &Page) {
        if let Some(set) = self.set(key) {
            set.get_or_init(Set::empty).put(key, page);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_SET: usize = size_of::<Set>() * 3 / 2;

    /// Asks for a page as a file does, and says whether the cache had it.
    fn ask(cache: &Recent, file: u64, page: u32) -> bool {
        let key = Key { file, page };
        let right = [(file as u8) << 6 | page as u8; PAGE_SIZE];
        let mut copy = [0; PAGE_SIZE];
        let found = cache.copy_out(key, &mut copy);
        if found {
            assert_eq!(copy, right);
        } else {
            cache.put(key, &right);
        }
        found
    }

    #[test]
    fn a_page_in_use_outlasts_any_number_that_are_read_once() {
        let cache = Recent::new(ONE_SET);
        assert!(!ask(&cache, 1, 0));
        for page in 0..60 {
            assert!(!ask(&cache, 2, page));
            assert!(ask(&cache, 1, 0));
        }
        assert!(!ask(&cache, 2, 0));
    }

    #[test]
    fn a_cache_with_no_room_keeps_nothing() {
        let cache = Recent::new(PAGE_SIZE);
        assert!(!ask(&cache, 1, 0));
        assert!(!ask(&cache, 1, 0));
    }

    #[test]
    fn a_reader_never_gets_a_page_that_is_being_replaced() {
        let cache = Recent::new(ONE_SET);
        std::thread::scope(|scope| {
            for file in 1..=3 {
                let cache = &cache;
                scope.spawn(move || {
                    let pages = (0..200_000).map(|turn| turn / 2 % 11);
                    assert!(pages.filter(|&page| ask(cache, file, page)).count() > 0);
                });
            }
        });
    }
}
