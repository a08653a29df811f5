//! Values that are worked out from a file once, and then borrowed without a lock.

use std::sync::OnceLock;

use super::file::Claim;

/// The values whose places are allocated together.
const RACK: usize = 256;

struct Rack<T> {
    places: [OnceLock<T>; RACK],
    _claim: Claim,
}

/// A place for each of a file's values. They count towards the cache's limit, and once that is
/// reached no more are kept.
pub(crate) struct Kept<T>(Box<[OnceLock<Box<Rack<T>>>]>);

impl<T> Kept<T> {
    pub(crate) fn new(count: u64) -> Self {
        Self((0..count.div_ceil(RACK as u64)).map(|_| OnceLock::new()).collect())
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index / RACK)?.get()?.places[index % RACK].get()
    }

    /// Keeps what `make` gives, which is called only if there is a place for it.
    pub(crate) fn keep(&self, index: usize, make: impl FnOnce() -> Option<T>) {
        let Some(rack) = self.0.get(index / RACK) else { return };
        if rack.get().is_none()
            && let Some(_claim) = Claim::new(size_of::<Rack<T>>())
        {
            rack.get_or_init(|| {
                Box::new(Rack { places: [const { OnceLock::new() }; RACK], _claim })
            });
        }
        if let Some(rack) = rack.get()
            && let Some(value) = make()
        {
            rack.places[index % RACK].get_or_init(|| value);
        }
    }
}

impl<T> std::fmt::Debug for Kept<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Kept")
    }
}
