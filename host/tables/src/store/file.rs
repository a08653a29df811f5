//! A file's pages, checked as they are read and then kept.
//!
//! They are copied out by positioned reads rather than mapped: a mapped file that is cut short
//! kills the process, and one that is overwritten changes after it has been checked.
//!
//! The process's cache has two parts, and reading neither takes a lock. The first pages to be read
//! go on their file's *racks* and stay while it is open, so readers can simply borrow them. Once
//! the racks have had their share of the limit, pages go to [`Recent`], which evicts.

mod place;
mod recent;

use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use canju_core::file::{Damage, Header, PAGE_SIZE, Page, Pages, ReadError, page, writer};
pub use place::Place;
use recent::{Key, Recent};

use super::handles::Handle;
use crate::Error;

/// The pages that are read and kept together: one page of the operating system.
const BLOCK: usize = 8;
/// The blocks whose places in the cache are allocated together.
const RACK: usize = 512;

/// The most bytes of the whole cache.
static LIMIT: AtomicUsize = AtomicUsize::new(if usize::BITS < 64 { 1 << 27 } else { 1 << 30 });
/// The bytes of all files' racks, with the blocks on them.
static RACKED: AtomicUsize = AtomicUsize::new(0);
/// It is made when the racks are first full.
static RECENT: OnceLock<Recent> = OnceLock::new();

/// The racks' share of the limit. It is the smaller one, since they cannot follow a long-running
/// program from one ending to the next.
fn most_racked() -> usize {
    LIMIT.load(Ordering::Relaxed) / 4
}

/// Some bytes of the racks' share, for what else stays while its table is open.
pub(crate) struct Claim(usize);

impl Claim {
    /// Takes the bytes, if they are free.
    pub fn new(bytes: usize) -> Option<Self> {
        (RACKED.load(Ordering::Relaxed) + bytes <= most_racked()).then(|| {
            RACKED.fetch_add(bytes, Ordering::Relaxed);
            Self(bytes)
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        RACKED.fetch_sub(self.0, Ordering::Relaxed);
    }
}

type Block = [Page; BLOCK];
type Rack = [OnceLock<Box<Block>>; RACK];
pub(super) type ReadFailure = ReadError<io::Error>;

/// An open file of any game, which many threads can read.
#[derive(Debug)]
pub struct CheckedFile {
    place: Place,
    handle: Handle,
    first: Page,
    header: Header,
    racks: Box<[OnceLock<Box<Rack>>]>,
}

impl CheckedFile {
    /// Sets the most bytes of pages that the process keeps, as
    /// [`Tablebase::set_cache_limit`](crate::Tablebase::set_cache_limit) describes.
    pub(crate) fn set_cache_limit(bytes: usize) {
        LIMIT.store(bytes, Ordering::Relaxed);
    }

    /// Checks a file's header and length.
    pub fn open(place: Place) -> Result<Self, Error> {
        Self::try_open(place.clone()).map_err(|failure| place.blame(failure))
    }

    fn try_open(place: Place) -> Result<Self, ReadFailure> {
        let handle = Handle::new();
        let (first, header) = place.header(&handle)?;
        let racks = (header.pages as usize).div_ceil(BLOCK * RACK);
        let racks = (0..racks).map(|_| OnceLock::new()).collect();
        Ok(Self { place, handle, first, header, racks })
    }

    /// Reads a whole file, and says whether it is cut short or bytes of it have changed. A file of
    /// another program or of a newer version has not decayed.
    pub(crate) fn has_decayed(path: &Path) -> bool {
        let read = Self::try_open(Place::file(path.to_owned())).and_then(|file| file.read_all());
        let Err(ReadError::Damaged(damage)) = read else { return false };
        matches!(damage, Damage::Truncated | Damage::Checksum(_) | Damage::Malformed("length"))
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The file's path, or that of the pack that it is in.
    pub fn path(&self) -> &Path {
        self.place.path()
    }

    pub(super) fn place(&self) -> &Place {
        &self.place
    }

    /// The error that names this file for a failure to read it.
    #[cold]
    pub fn blame(&self, failure: impl Into<ReadFailure>) -> Error {
        // The file may be mended or replaced before the next attempt.
        self.handle.close();
        self.place.blame(failure.into())
    }

    /// Reads and checks pages from `first` on, without keeping them.
    pub fn read(&self, first: u32, into: &mut [Page]) -> Result<(), ReadFailure> {
        if u64::from(first) + into.len() as u64 > self.header.pages.into() {
            return Err(Damage::Malformed("page numbering").into());
        }
        self.place.read(&self.handle, first, into)?;
        for (page, number) in into.iter().zip(first..) {
            page::check(page, self.header.seal, number, crc32fast::hash)?;
            if number == 0 && *page != self.first {
                return Err(Damage::Checksum(0).into());
            }
        }
        Ok(())
    }

    /// Checks every page of the file.
    pub fn check(&self) -> Result<(), Error> {
        self.read_all().map_err(|failure| self.blame(failure))
    }

    fn read_all(&self) -> Result<(), ReadFailure> {
        let mut pages = vec![[0; PAGE_SIZE]; 256];
        (0..self.header.pages).step_by(pages.len()).try_for_each(|first| {
            let count = pages.len().min((self.header.pages - first) as usize);
            self.read(first, &mut pages[..count])
        })
    }

    /// The pages for look-ups, which go through the cache.
    #[inline]
    pub fn pages(&self) -> impl Pages<Error = io::Error> + '_ {
        KeptPages { file: self, spare: None }
    }

    /// The pages for one pass through the file, which are read ahead and not kept.
    pub fn stream(&self) -> impl Pages<Error = io::Error> + '_ {
        Stream { file: self, runs: Default::default() }
    }

    #[inline(always)]
    fn racked(&self, number: u32) -> Option<&Page> {
        let block = number as usize / BLOCK;
        let block = self.racks.get(block / RACK)?.get()?[block % RACK].get()?;
        // The last block may reach past the end of the file.
        (number < self.header.pages).then(|| &block[number as usize % BLOCK])
    }

    /// Racks the block of a page, if the file has that page and all of the block is sound.
    fn rack(&self, number: u32) -> Option<&Page> {
        if number >= self.header.pages {
            return None;
        }
        let place = number as usize / BLOCK;
        let first = (place * BLOCK) as u32;
        let count = BLOCK.min((self.header.pages - first) as usize);
        let mut block = Box::new([[0; PAGE_SIZE]; BLOCK]);
        self.read(first, &mut block[..count]).ok()?;
        let rack = self.racks[place / RACK].get_or_init(|| {
            RACKED.fetch_add(size_of::<Rack>(), Ordering::Relaxed);
            Box::new([const { OnceLock::new() }; RACK])
        });
        if rack[place % RACK].set(block).is_ok() {
            RACKED.fetch_add(size_of::<Block>(), Ordering::Relaxed);
        }
        self.racked(number)
    }
}

impl Drop for CheckedFile {
    fn drop(&mut self) {
        for rack in self.racks.iter().filter_map(OnceLock::get) {
            let blocks = rack.iter().filter_map(OnceLock::get).count();
            RACKED.fetch_sub(size_of::<Rack>() + blocks * size_of::<Block>(), Ordering::Relaxed);
        }
    }
}

struct KeptPages<'a> {
    file: &'a CheckedFile,
    /// Room for a page that is not on the racks.
    spare: Option<Page>,
}

impl KeptPages<'_> {
    /// A page that is not on the racks.
    #[cold]
    fn fetch(&mut self, number: u32) -> Result<&Page, ReadFailure> {
        let file = self.file;
        let key = Key { file: file.handle.number(), page: number };
        let spare = self.spare.get_or_insert([0; PAGE_SIZE]);
        if RECENT.get().is_some_and(|recent| recent.copy_out(key, spare)) {
            return Ok(spare);
        }
        let most_needed = size_of::<Rack>() + size_of::<Block>();
        let racks_are_full = RACKED.load(Ordering::Relaxed) + most_needed > most_racked();
        if !racks_are_full && let Some(page) = file.rack(number) {
            return Ok(page);
        }
        file.read(number, std::slice::from_mut(spare))?;
        if racks_are_full {
            let rest = || LIMIT.load(Ordering::Relaxed).saturating_sub(most_racked());
            RECENT.get_or_init(|| Recent::new(rest())).put(key, spare);
        }
        Ok(spare)
    }
}

impl Pages for KeptPages<'_> {
    type Error = io::Error;

    #[inline(always)]
    fn page(&mut self, number: u32) -> Result<&Page, ReadFailure> {
        match self.file.racked(number) {
            Some(page) => Ok(page),
            None => self.fetch(number),
        }
    }
}

/// Pages in a row, read at once.
#[derive(Default)]
struct Run {
    first: u32,
    pages: Vec<Page>,
}

impl Run {
    fn end(&self) -> u32 {
        self.first + self.pages.len() as u32
    }
}

struct Stream<'a> {
    file: &'a CheckedFile,
    /// The latest used first: one for the data, and one for each level of its directory.
    runs: [Run; 4],
}

impl Pages for Stream<'_> {
    type Error = io::Error;

    fn page(&mut self, number: u32) -> Result<&Page, ReadFailure> {
        let holds = self.runs.iter().position(|run| (run.first..run.end()).contains(&number));
        let leads = self.runs.iter().position(|run| run.end() == number);
        let place = holds.or(leads).unwrap_or(self.runs.len() - 1);
        self.runs[..=place].rotate_right(1);
        let run = &mut self.runs[0];
        if holds.is_none() {
            // Only a reader that asks for the very next page is likely to want more.
            let ahead = leads.map_or(1, |_| (2 * run.pages.len()).clamp(1, 32));
            let count = ahead.min(self.file.header.pages.saturating_sub(number).max(1) as usize);
            run.first = number;
            run.pages.resize(count, [0; PAGE_SIZE]);
            self.file.read(number, &mut run.pages).inspect_err(|_| run.pages.clear())?;
        }
        Ok(&run.pages[(number - run.first) as usize])
    }
}

/// Checks the header, the length and every page's checksum of a file of any game.
pub fn check_pages(path: &Path) -> Result<Header, Error> {
    let file = CheckedFile::open(Place::file(path.to_owned()))?;
    file.check().map(|()| file.header)
}

/// Makes a file's length, seal and checksums agree with whatever its whole pages now hold.
pub fn reseal(bytes: &mut [u8]) {
    writer::seal_file(bytes.as_chunks_mut().0, crc32fast::hash);
}
