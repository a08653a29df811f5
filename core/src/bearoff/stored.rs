//! Probing bearoff files through a page cache, as a device does.

use super::file::Contents;
use super::{Board, Database, Distribution, Equities, Goal, Shape, Side};
use crate::file::{Cache, Extent, Pages, ReadError, Storage};

/// A bearoff file in canju's format that has been found in a storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredTable {
    table: Contents,
    extent: Extent,
}

impl StoredTable {
    /// Reads the header of the file that starts in sector `first`.
    pub fn open<S: Storage>(
        cache: &mut Cache<'_, S>,
        first: u32,
    ) -> Result<Self, ReadError<S::Error>> {
        let extent = Extent::new(first, &cache.header(first)?);
        Ok(Self { table: Contents::parse(cache.file(extent).page(0)?)?, extent })
    }

    /// What the file holds.
    pub const fn shape(&self) -> Shape {
        self.table.shape
    }
}

/// Files in one storage as a [`Database`]. The first that holds a position answers for it.
/// One sector of cache is enough.
#[derive(Debug)]
pub struct Stored<'s, 'c, S> {
    cache: &'s mut Cache<'c, S>,
    tables: &'s [StoredTable],
}

impl<'s, 'c, S: Storage> Stored<'s, 'c, S> {
    /// The files that were opened through this cache.
    pub fn new(cache: &'s mut Cache<'c, S>, tables: &'s [StoredTable]) -> Self {
        Self { cache, tables }
    }
}

impl<S: Storage> Database for Stored<'_, '_, S> {
    type Error = ReadError<S::Error>;

    fn distribution(
        &mut self,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Distribution>, Self::Error> {
        let ask = |file: &StoredTable| {
            file.table.distribution(&mut self.cache.file(file.extent), goal, side).transpose()
        };
        self.tables.iter().find_map(ask).transpose()
    }

    fn equities(&mut self, board: &Board) -> Result<Option<Equities>, Self::Error> {
        let ask = |file: &StoredTable| {
            file.table.equities(&mut self.cache.file(file.extent), board).transpose()
        };
        self.tables.iter().find_map(ask).transpose()
    }
}
