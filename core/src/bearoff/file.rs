//! Bearoff tables in canju's checksummed pages. docs/bearoff.md gives the bytes.
//!
//! Each goal has a section: its pages of records, then the levels of a directory, the root last.
//! A directory page lists the first index in each of 127 consecutive pages of the level below.
//! Two-sided records have one size, so they need no directory.

use core::fmt::Write;

use super::{Board, Cube, Distribution, Equities, Family, Goal, Holds, Shape, Side, rank, record};
use crate::file::page::{PAYLOAD, put, u32_at};
use crate::file::{Damage, Game, Header, Page, Pages, ReadError};

/// The keys in a directory page. Unused ones are `u32::MAX`.
pub const FAN: u32 = PAYLOAD as u32 / 4;

/// The bytes of two-sided records in a page.
pub const PAIR_BYTES: usize = PAYLOAD / 8 * 8;

const FAMILIES: [Family; 4] =
    [Family::OneSided, Family::TwoSided, Family::Escape, Family::Stragglers];
const HOLDS: [Holds; 3] = [Holds::Bearoff, Holds::Gammon, Holds::Both];
const DATA_PAGES: usize = Header::BODY + 4;

/// The pages in each level of a section, from the records up to the root.
fn levels(data_pages: u32) -> impl Iterator<Item = u32> {
    core::iter::successors(Some(data_pages), |&pages| (pages > 1).then(|| pages.div_ceil(FAN)))
}

const RECORDS: Damage = Damage::Malformed("page of records");

/// Where a distribution's record starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    page: u32,
    offset: u16,
}

impl Location {
    /// Reads the record.
    #[inline]
    pub fn distribution<P: Pages>(
        self,
        pages: &mut P,
    ) -> Result<Distribution, ReadError<P::Error>> {
        let record = record::split(&pages.page(self.page)?[self.offset.into()..PAYLOAD]);
        Ok(record.and_then(|(record, _)| record::decode(record)).ok_or(RECORDS)?)
    }
}

/// What the first page of a bearoff file says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// What it holds.
    pub shape: Shape,
    /// The pages of records for each of the shape's goals.
    pub data_pages: [u32; 2],
}

impl Contents {
    /// Checks and reads the first page.
    pub fn parse(first: &Page) -> Result<Self, Damage> {
        let header = Header::parse(first)?;
        if header.game != Game::BACKGAMMON {
            return Err(Damage::Mismatch);
        }
        let shape = Self::shape(&header, first).ok_or(Damage::Malformed("kind of table"))?;
        let data_pages = [0, 4].map(|at| u32_at(first, DATA_PAGES + at));
        let table = Self { shape, data_pages };
        let filled = |section: usize| (data_pages[section] > 0) == (section < shape.goals().len());
        if table.pages() == header.pages.into() && filled(0) && filled(1) {
            Ok(table)
        } else {
            Err(Damage::Malformed("list of sections"))
        }
    }

    fn shape(header: &Header, first: &Page) -> Option<Shape> {
        let [size, chequers, holds, cubeful] = [0, 1, 2, 3].map(|at| first[Header::BODY + at]);
        let holds = *HOLDS.get(usize::from(holds).checked_sub(1)?)?;
        let cube = *[Cube::Cubeless, Cube::Cubeful].get(usize::from(cubeful))?;
        let shape = match FAMILIES.get(usize::from(header.kind).checked_sub(1)?)? {
            Family::OneSided => Shape::one_sided(size, holds).ok()?,
            Family::TwoSided => Shape::two_sided(size, chequers, cube).ok()?,
            Family::Escape => Shape::ESCAPE,
            Family::Stragglers => Shape::stragglers(size, holds).ok()?,
        };
        let known = header.rules == 0 && header.metric == 0;
        (known && (shape.size, shape.chequers()) == (size, chequers)).then_some(shape)
    }

    /// The first page, with no checksum yet.
    pub fn to_page(&self, seal: u32) -> Page {
        fn code<T: PartialEq>(list: &[T], item: T) -> u8 {
            list.iter().take_while(|&listed| *listed != item).count() as u8 + 1
        }
        let Self { shape, data_pages } = *self;
        let mut name = heapless::String::<32>::new();
        // The longest name has 24 characters.
        let _ = write!(name, "{shape}");
        let mut header = Header::new(Game::BACKGAMMON, code(&FAMILIES, shape.family()), &name);
        (header.pages, header.seal) = (self.pages() as u32, seal);
        let mut first = header.to_page();
        let body =
            [shape.size, shape.chequers(), code(&HOLDS, shape.holds), shape.is_cubeful().into()];
        put(&mut first, Header::BODY, body);
        put(&mut first, DATA_PAGES, data_pages[0].to_le_bytes());
        put(&mut first, DATA_PAGES + 4, data_pages[1].to_le_bytes());
        first
    }

    /// The length of the file in pages.
    pub fn pages(&self) -> u64 {
        if self.shape.family() == Family::TwoSided {
            let (records, size) = self.shape.pairs();
            1 + (records * size as u64).div_ceil(PAIR_BYTES as u64)
        } else {
            1 + self.data_pages.into_iter().flat_map(levels).map(u64::from).sum::<u64>()
        }
    }

    /// A side's distribution, if the table holds it.
    pub fn distribution<P: Pages>(
        &self,
        pages: &mut P,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Distribution>, ReadError<P::Error>> {
        let found = self.locate(pages, goal, side)?;
        found.map(|place| place.distribution(pages)).transpose()
    }

    /// Where a side's record is, if the table holds it.
    pub fn locate<P: Pages>(
        &self,
        pages: &mut P,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Location>, ReadError<P::Error>> {
        const DIRECTORY: Damage = Damage::Malformed("directory");
        let section = self.shape.goals().iter().position(|&held| held == goal);
        let (Some(section), Some(index)) = (section, self.shape.index(goal, side)) else {
            return Ok(None);
        };
        // `parse` has checked that these sums fit the file's page count.
        let mut start =
            1 + self.data_pages[..=section].iter().copied().flat_map(levels).sum::<u32>();
        // 127⁵ > 2³², so no section has more than six levels.
        let mut levels: heapless::Vec<u32, 6> = levels(self.data_pages[section]).collect();
        let mut place = 0;
        let mut first_index = 0;
        while let Some(length) = levels.pop() {
            start -= length;
            if place >= u64::from(length) {
                break;
            }
            let page = pages.page(start + place as u32)?;
            if levels.is_empty() {
                let offset = record::offset(page, (index - first_index) as usize).ok_or(RECORDS)?;
                return Ok(Some(Location { page: start + place as u32, offset: offset as u16 }));
            }
            let keys = page[..PAYLOAD].as_chunks().0;
            let after = keys.partition_point(|&key| u32::from_le_bytes(key) <= index);
            let child = after.checked_sub(1).ok_or(DIRECTORY)?;
            first_index = Some(u32::from_le_bytes(keys[child]))
                .filter(|&key| key <= index)
                .ok_or(DIRECTORY)?;
            place = place * u64::from(FAN) + child as u64;
        }
        Err(DIRECTORY.into())
    }

    /// A position's equities, if the table holds them.
    pub fn equities<P: Pages>(
        &self,
        pages: &mut P,
        board: &Board,
    ) -> Result<Option<Equities>, ReadError<P::Error>> {
        self.shape.pair_index(board).map(|index| self.equities_at(pages, index)).transpose()
    }

    /// The two-sided record with this number.
    #[inline]
    pub fn equities_at<P: Pages>(
        &self,
        pages: &mut P,
        index: u64,
    ) -> Result<Equities, ReadError<P::Error>> {
        let size = self.shape.record_size();
        let at = index * size as u64;
        let page = pages.page(1 + (at / PAIR_BYTES as u64) as u32)?;
        Ok(Equities::from_record(&page[(at % PAIR_BYTES as u64) as usize..][..size]))
    }
}

impl Shape {
    /// The number of a position's record, if this is a two-sided table that holds it.
    #[inline]
    pub fn pair_index(&self, board: &Board) -> Option<u64> {
        if self.family() != Family::TwoSided {
            return None;
        }
        let index = |side| self.plain_rank(side).map(u64::from);
        let row = u64::from(rank::at_most(self.size.into(), self.chequers()));
        Some(index(board.roller())? * row + index(board.opponent())?)
    }
}
