//! An array that grows while threads read it.

use std::sync::OnceLock;

type Slot<T> = OnceLock<Box<T>>;

/// Values by number, each made when it is first wanted. Finding one takes no lock.
///
/// Level `n` has the places of 2^n values, so memory goes with the highest number in use.
pub struct Sparse<T> {
    levels: [OnceLock<Box<[Slot<T>]>>; 33],
}

/// A number's level, and its place there.
#[inline(always)]
fn locate(number: u32) -> (usize, usize) {
    let from_one = u64::from(number) + 1;
    let level = from_one.ilog2();
    (level as usize, (from_one - (1 << level)) as usize)
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { levels: [const { OnceLock::new() }; _] }
    }
}

impl<T> Sparse<T> {
    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<&T> {
        let (level, place) = locate(number);
        Some(self.levels[level].get()?.get(place)?.get()?)
    }

    #[inline]
    pub fn get_or_make(&self, number: u32, make: impl FnOnce() -> T) -> &T {
        let (level, place) = locate(number);
        let empty_level = || (0..1_u64 << level).map(|_| OnceLock::new()).collect();
        self.levels[level].get_or_init(empty_level)[place].get_or_init(|| Box::new(make()))
    }

    /// The values that have been made, with their numbers, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let levels = self.levels.iter().zip(0..);
        let made = levels.filter_map(|(slots, level)| Some((slots.get()?, (1_u64 << level) - 1)));
        made.flat_map(|(slots, first)| {
            let numbered = slots.iter().zip(first..);
            numbered.filter_map(|(slot, number)| Some((number as u32, &**slot.get()?)))
        })
    }
}
