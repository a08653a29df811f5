//! The directory of a section: a static tree that finds the data page for a key.
//!
//! Level 0 has one key for each data page, the first that the page covers. Each level above has the
//! first key of every page of the level below. The topmost is short, and is kept in memory.

use crate::file::page::{PAYLOAD, u16_at, u32_at};
use crate::file::{Damage, Page, Pages, ReadError};

/// The bytes of a key.
pub const KEY: usize = 6;
/// Every key is below this.
pub const KEY_LIMIT: u64 = 1 << (8 * KEY);
/// The keys in a page of the directory.
pub const FAN_OUT: u32 = (PAYLOAD / KEY) as u32;
/// The most keys that the topmost level has.
pub const TOP: u32 = FAN_OUT / 2;

const MALFORMED: Damage = Damage::Malformed("directory");

/// How many keys each level has, from level 0 to the topmost.
pub fn levels(data_pages: u32) -> impl Iterator<Item = u32> {
    core::iter::successors(Some(data_pages), |&keys| (keys > TOP).then(|| keys.div_ceil(FAN_OUT)))
}

/// The last of the first `count` keys that is at most `key`: its place and its value.
#[inline(always)]
fn search(keys: &[u8], count: u32, key: u64) -> Option<(u32, u64)> {
    let value = |bytes: &[u8; KEY]| u64::from(u32_at(bytes, 0)) | u64::from(u16_at(bytes, 4)) << 32;
    let keys = keys.as_chunks().0.get(..count as usize)?;
    let place = keys.partition_point(|bytes| value(bytes) <= key).checked_sub(1)?;
    Some((place as u32, value(&keys[place])))
}

/// A directory's topmost level, and where the rest of it is.
#[derive(Clone, Debug)]
pub struct Directory {
    top: [u8; TOP as usize * KEY],
    top_keys: u32,
    /// The first page and the keys of each stored level, from the highest down.
    stored: heapless::Vec<[u32; 2], 5>,
    data: core::ops::Range<u32>,
}

impl Directory {
    /// The directory of no pages.
    pub const EMPTY: Self = Self {
        top: [0; TOP as usize * KEY],
        top_keys: 0,
        stored: heapless::Vec::new(),
        data: 0..0,
    };

    /// Lays out the directory of `data_pages` in `pages`, which the two must fill. Gives the room
    /// for the topmost level, for the caller to read it into.
    pub fn place(
        &mut self,
        pages: core::ops::Range<u32>,
        data_pages: u32,
    ) -> Result<&mut [u8], Damage> {
        self.top_keys = 0;
        self.stored.clear();
        let mut start = pages.end.checked_sub(data_pages).ok_or(MALFORMED)?;
        self.data = start..pages.end;
        for keys in levels(data_pages) {
            if keys > TOP {
                start = start.checked_sub(keys.div_ceil(FAN_OUT)).ok_or(MALFORMED)?;
                self.stored.insert(0, [start, keys]).map_err(|_| MALFORMED)?;
            } else {
                self.top_keys = keys;
            }
        }
        if start != pages.start {
            return Err(MALFORMED);
        }
        Ok(&mut self.top[..self.top_keys as usize * KEY])
    }

    /// The numbers of the data pages.
    pub fn data(&self) -> core::ops::Range<u32> {
        self.data.clone()
    }

    /// The number and the first key of the last data page that starts at or before `key`.
    #[inline]
    pub fn find<P: Pages>(
        &self,
        pages: &mut P,
        key: u64,
    ) -> Result<Option<(u32, u64)>, ReadError<P::Error>> {
        let Some((mut child, mut first)) = search(&self.top, self.top_keys, key) else {
            return Ok(None);
        };
        for &[start, keys] in &self.stored {
            let skipped = child * FAN_OUT;
            let node: &Page = pages.page(start + child)?;
            let found = search(node, FAN_OUT.min(keys - skipped), key).ok_or(MALFORMED)?;
            (child, first) = (skipped + found.0, found.1);
        }
        Ok(Some((self.data.start + child, first)))
    }
}
