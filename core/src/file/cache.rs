//! Checked pages, and a small cache of them in borrowed memory.

use super::{Damage, Header, PAGE_SIZE, Page, ReadError, Storage, page};

/// The pages of one file, each of which has passed its checksum.
pub trait Pages {
    /// Why the storage behind them can fail.
    type Error;

    /// The page with this number; the header is page 0.
    fn page(&mut self, number: u32) -> Result<&Page, ReadError<Self::Error>>;
}

/// Where a file lies in a storage, and what its pages are checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    first: u32,
    pages: u32,
    seal: u32,
}

impl Extent {
    /// The file whose header is in sector `first`.
    pub const fn new(first: u32, header: &Header) -> Self {
        Self::of(first, header.pages, header.seal)
    }

    pub(crate) const fn of(first: u32, pages: u32, seal: u32) -> Self {
        Self { first, pages, seal }
    }
}

/// Room for one page in a [`Cache`].
#[derive(Clone, Debug)]
pub struct Sector {
    page: Page,
    /// The sector held, and the page number and seal that it was checked against.
    key: [u32; 3],
    /// When it was last asked for; 0 if it holds nothing.
    used: u64,
}

impl Sector {
    /// Room that holds nothing yet.
    pub const EMPTY: Self = Self { page: [0; PAGE_SIZE], key: [0; 3], used: 0 };
}

/// A storage and the pages last read from it. Any number of files in the storage can share it.
#[derive(Debug)]
pub struct Cache<'a, S> {
    storage: S,
    sectors: &'a mut [Sector],
    clock: u64,
}

impl<'a, S: Storage> Cache<'a, S> {
    /// An empty cache in `sectors`, of which there must be at least one.
    pub fn new(storage: S, sectors: &'a mut [Sector]) -> Self {
        let mut cache = Self { storage, sectors, clock: 0 };
        cache.clear();
        cache
    }

    /// Forgets every page, as after a change of card.
    pub fn clear(&mut self) {
        self.sectors.iter_mut().for_each(|sector| sector.used = 0);
    }

    /// The storage.
    pub fn storage(&mut self) -> &mut S {
        &mut self.storage
    }

    /// The header of the file that starts in sector `first`.
    pub fn header(&mut self, first: u32) -> Result<Header, ReadError<S::Error>> {
        Ok(Header::read(self.load([first, 0, 0])?)?)
    }

    /// The pages of one file.
    pub fn file(&mut self, extent: Extent) -> CachedFile<'_, 'a, S> {
        CachedFile { cache: self, extent }
    }

    fn load(&mut self, key: [u32; 3]) -> Result<&Page, ReadError<S::Error>> {
        let holds = |sector: &Sector| sector.used != 0 && sector.key == key;
        let hit = self.sectors.iter().position(holds);
        let sector = match hit {
            Some(place) => &mut self.sectors[place],
            None => {
                let oldest = self.sectors.iter_mut().min_by_key(|sector| sector.used);
                let sector = oldest.ok_or(Damage::Scratch(PAGE_SIZE as u32))?;
                let [place, number, seal] = key;
                (sector.key, sector.used) = (key, 0);
                self.storage.read(place, &mut sector.page)?;
                match number {
                    0 => _ = Header::parse(&sector.page)?,
                    _ => page::check(&sector.page, seal, number, page::crc32)?,
                }
                sector
            }
        };
        self.clock += 1;
        sector.used = self.clock;
        Ok(&sector.page)
    }
}

/// One file's [`Pages`], read through a [`Cache`].
#[derive(Debug)]
pub struct CachedFile<'c, 'a, S> {
    cache: &'c mut Cache<'a, S>,
    extent: Extent,
}

impl<S: Storage> Pages for CachedFile<'_, '_, S> {
    type Error = S::Error;

    fn page(&mut self, number: u32) -> Result<&Page, ReadError<S::Error>> {
        let Extent { first, pages, seal } = self.extent;
        let place = first.checked_add(number).filter(|_| number < pages);
        let place = place.ok_or(Damage::Malformed("page numbering"))?;
        self.cache.load([place, number, if number == 0 { 0 } else { seal }])
    }
}
