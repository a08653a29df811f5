//! The part of the page cache that evicts.
//!
//! A page may be replaced at any moment, so a reader does not borrow it. It copies the page out,
//! and then makes sure that no writer came meanwhile (a "seqlock"). Nobody ever waits: a reader
//! that met a writer reads the file instead, and a writer that met another takes the next place.
//! Each place has its own version, so a writer that the system has paused holds up only that place.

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
    /// It goes up before and after each change, so it is odd during one.
    version: AtomicU64,
    file: AtomicU64,
    page: AtomicU32,
    /// Whether the page has been read since the hand last passed it.
    used: AtomicBool,
}

impl Label {
    /// Its version, if it names this page and no change is under way.
    fn version_with(&self, key: Key) -> Option<u64> {
        let version = self.version.load(Acquire);
        let is_key = self.page.load(Relaxed) == key.page && self.file.load(Relaxed) == key.file;
        (is_key && version.is_multiple_of(2)).then_some(version)
    }

    /// Begins a change, unless another is under way.
    fn try_begin(&self) -> bool {
        let even = self.version.load(Relaxed) & !1;
        let has_begun = self.version.compare_exchange(even, even + 1, Acquire, Relaxed).is_ok();
        fence(Release);
        has_begun
    }
}

struct Set {
    /// The place that is next in turn to be emptied.
    hand: AtomicUsize,
    labels: [Label; PLACES],
    pages: [[AtomicU64; PAGE_SIZE / 8]; PLACES],
}

impl Set {
    fn empty() -> Box<Self> {
        Box::new(Self {
            hand: AtomicUsize::new(0),
            labels: Default::default(),
            pages: [const { [const { AtomicU64::new(0) }; _] }; _],
        })
    }

    /// A page's place, and the version that it has now.
    fn find(&self, key: Key) -> Option<(usize, u64)> {
        (0..PLACES).find_map(|place| Some((place, self.labels[place].version_with(key)?)))
    }

    /// Copies a place's page, and says whether that was still the version which was found.
    fn copy_out(&self, (place, version): (usize, u64), into: &mut Page) -> bool {
        for (bytes, word) in into.as_chunks_mut().0.iter_mut().zip(&self.pages[place]) {
            *bytes = word.load(Relaxed).to_ne_bytes();
        }
        // This pairs with the fence in `try_begin`: whoever saw a new word also sees a new version.
        fence(Acquire);
        // Writing only when it must keeps the label in every core's cache.
        let label = &self.labels[place];
        if !label.used.load(Relaxed) {
            label.used.store(true, Relaxed);
        }
        label.version.load(Relaxed) == version
    }

    /// Begins to change a place. The hand goes round, and spares once each page that has been used
    /// (the "clock" rule).
    fn claim(&self) -> Option<usize> {
        let hand = self.hand.load(Relaxed);
        let mut two_rounds = (hand..hand + 2 * PLACES).map(|place| place % PLACES);
        let place = two_rounds.find(|&place| {
            !self.labels[place].used.swap(false, Relaxed) && self.labels[place].try_begin()
        })?;
        self.hand.store((place + 1) % PLACES, Relaxed);
        Some(place)
    }

    /// Fills a place that has been claimed, and ends the change.
    fn fill(&self, place: usize, key: Key, page: &Page) {
        let label = &self.labels[place];
        label.file.store(key.file, Relaxed);
        label.page.store(key.page, Relaxed);
        for (bytes, word) in page.as_chunks().0.iter().zip(&self.pages[place]) {
            word.store(u64::from_ne_bytes(*bytes), Relaxed);
        }
        label.version.fetch_add(1, Release);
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
        let set = self.set(key).and_then(OnceLock::get);
        set.is_some_and(|set| set.find(key).is_some_and(|found| set.copy_out(found, into)))
    }

    /// Keeps a page, in the place of one that has not been used lately.
    pub fn put(&self, key: Key, page: &Page) {
        if let Some(set) = self.set(key).map(|set| set.get_or_init(Set::empty))
            && let Some(place) = set.claim()
        {
            set.fill(place, key, page);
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
        let (set, mut copy) = (Set::empty(), [0; PAGE_SIZE]);
        let key = |page| Key { file: 1, page };
        for page in 0..PLACES as u32 {
            set.fill(set.claim().unwrap(), key(page), &[7; PAGE_SIZE]);
        }
        let found = set.find(key(0)).unwrap();

        // A writer comes between the reader's two steps.
        let place = set.claim().unwrap();
        assert_eq!(place, found.0);
        assert!(!set.copy_out(found, &mut copy) && set.find(key(0)).is_none());
        set.fill(place, key(99), &[9; PAGE_SIZE]);
        assert!(!set.copy_out(found, &mut copy));
        assert!(set.copy_out(set.find(key(99)).unwrap(), &mut copy) && copy == [9; PAGE_SIZE]);
    }

    #[test]
    fn a_paused_writer_holds_up_only_its_own_place() {
        let cache = Recent::new(ONE_SET);
        assert!(!ask(&cache, 1, 0));
        let paused = cache.0[0].get().unwrap().claim().unwrap();
        assert!(ask(&cache, 1, 0));
        for page in 0..60 {
            assert!(!ask(&cache, 2, page) && ask(&cache, 2, page), "{page}");
        }
        assert_eq!(cache.0[0].get().unwrap().labels[paused].file.load(Relaxed), 0);
    }

    /// How many hits there are is up to the system. `ask` checks the bytes of each.
    #[test]
    fn threads_that_race_get_only_whole_pages() {
        let cache = Recent::new(ONE_SET);
        let race = |file| (0..200_000).for_each(|turn| _ = ask(&cache, file, turn / 2 % 11));
        std::thread::scope(|scope| (1..=3).for_each(|file| _ = scope.spawn(move || race(file))));
        assert!(!ask(&cache, 1, 20) && ask(&cache, 1, 20));
    }
}
