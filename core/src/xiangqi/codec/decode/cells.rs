//! From data pages to a chunk's cells.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::file::page::PAYLOAD;
use crate::file::{Damage, Page, Pages, ReadError};
use crate::xiangqi::Square;
use crate::xiangqi::codec::file::{DeskPages, OpenSection, read};
use crate::xiangqi::codec::period::Period;
use crate::xiangqi::codec::transpose::SLACK;
use crate::xiangqi::codec::vector::{Cell, Vector, with_vectors};
use crate::xiangqi::table::Holds;
use crate::xiangqi::table::codec::{MAX_LANE, OFFSETS};
use crate::xiangqi::work::{Desk, Room, Stop};

const MALFORMED: Damage = Damage::Malformed("page of cells");
/// A token takes at least a bit.
const MOST_TOKENS: usize = 8 * PAYLOAD;

/// A token that waits to be played.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Waiting {
    value: u16,
    copies: u16,
    offset_place: u32,
}

/// Decodes runs of a section's cells. A distance that `C` cannot hold is [`Stop::TooLong`].
pub struct CellReader<'a, C> {
    open: &'a OpenSection,
    periods: [Period; OFFSETS],
    /// Whole lanes, and then scraps.
    cells: &'a mut [C],
    tokens: &'a mut [Waiting],
}

/// A chunk's cells, and those of its first lane that come before it.
fn most_cells(places: u64, chunk: usize) -> usize {
    let all = places.saturating_mul(Square::COUNT as u64);
    all.min((chunk * Square::COUNT + MAX_LANE) as u64) as usize + SLACK
}

impl<'a, C: Cell> CellReader<'a, C> {
    /// The room for reading chunks of a section with so many places.
    pub fn room(places: u64, chunk: usize) -> usize {
        Room::size::<C>(most_cells(places, chunk)) + Room::size::<Waiting>(MOST_TOKENS)
    }

    pub fn new(
        open: &'a OpenSection,
        places: u64,
        chunk: usize,
        room: &mut Room<'a>,
    ) -> Result<Self, Stop> {
        let periods = open.section.decoder().offsets().map(|offset| Period::new::<C>(offset.get()));
        let tokens = room.take(MOST_TOKENS)?;
        Ok(Self { open, periods, cells: room.take(most_cells(places, chunk))?, tokens })
    }

    /// The cell for a value. In results only the cells that do not matter can have a large one.
    #[inline(always)]
    fn cell(&self, value: u16) -> Result<C, ReadError<Stop>> {
        match C::new(value) {
            Some(cell) => Ok(cell),
            None if self.open.head.part.holds == Holds::Results => Ok(C::default()),
            None => Err(ReadError::Storage(Stop::TooLong)),
        }
    }

    /// The cells of `count` places from `first` on, which are whole tiles, and then the slack.
    pub fn read(&mut self, desk: &mut dyn Desk, first: u64, count: usize) -> Result<&[C], Stop> {
        let start = first * Square::COUNT as u64;
        let length = count * Square::COUNT;
        let wanted = start..start + length as u64;
        let skipped = read(desk, self.open.file, |pages| self.play_pages(pages, wanted))?;
        Ok(&self.cells[skipped..][..length + SLACK])
    }

    /// Decodes the lanes that have some cells, and tells how many others come before those.
    fn play_pages(
        &mut self,
        pages: &mut DeskPages<'_>,
        wanted: Range<u64>,
    ) -> Result<usize, ReadError<Stop>> {
        let directory = self.open.section.directory();
        let decoder = self.open.section.decoder();
        if directory.data().is_empty() {
            let constant = self.cell(decoder.constant())?;
            self.cells[..(wanted.end - wanted.start) as usize].fill(constant);
            return Ok(0);
        }
        // `self.cells` starts with the cell `origin`.
        let mut next = wanted.start;
        let mut origin = None;
        while next < wanted.end {
            // Each page is found as a look-up finds it, so that the two cannot disagree.
            let (number, key) = directory.find(pages, next)?.ok_or(MALFORMED)?;
            let page = pages.page(number)?;
            let mut start = key;
            let before = next;
            for (lane, end) in decoder.lane_ends(page).enumerate() {
                let end = key + u64::from(end);
                if end < start || end - start > MAX_LANE as u64 {
                    return Err(MALFORMED.into());
                } else if next < end && next < wanted.end {
                    if origin.is_some() && start != next {
                        return Err(MALFORMED.into());
                    }
                    let first = (start - *origin.get_or_insert(start)) as usize;
                    let places = first..first + (end.min(wanted.end) - start) as usize;
                    let length = (end - start) as usize;
                    with_vectors!(V => self.play_lane::<V>(page, lane, length, places))?;
                    next = end;
                }
                start = end;
            }
            if next == before {
                return Err(MALFORMED.into());
            }
        }
        Ok((wanted.start - origin.unwrap_or(wanted.start)) as usize)
    }

    /// Decodes a lane of `length` cells, as far as these places of `self.cells` go.
    #[inline(always)]
    fn play_lane<V: Vector>(
        &mut self,
        page: &Page,
        lane: usize,
        length: usize,
        places: Range<usize>,
    ) -> Result<(), ReadError<Stop>> {
        let mut tokens = self.open.section.decoder().tokens(page, lane);
        let mut left = length;
        let mut count = 0;
        while left > 0 {
            let token = tokens.next().ok_or(MALFORMED)?;
            left = left.checked_sub(usize::from(token.copies) + 1).ok_or(MALFORMED)?;
            *self.tokens.get_mut(count).ok_or(MALFORMED)? = Waiting {
                value: token.value,
                copies: token.copies,
                offset_place: token.offset_place.into(),
            };
            count += 1;
        }
        let mut at = 0;
        for number in (0..count).rev() {
            let token = self.tokens[number];
            let period = &self.periods[token.offset_place as usize % OFFSETS];
            let start = at + 1;
            if start > places.len() {
                break;
            } else if period.offset > start {
                return Err(MALFORMED.into());
            }
            let copies = usize::from(token.copies).min(places.len() - start);
            self.cells[places.start + at] = self.cell(token.value)?;
            period.copy::<V, C>(self.cells, places.start + start, copies);
            at = start + copies;
        }
        Ok(())
    }
}
