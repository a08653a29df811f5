//! From data pages to rows.

use std::ops::Range;

use canju_core::file::{Damage, Page, Pages, ReadError};
use canju_core::tuned;
use canju_core::xiangqi::table::codec::{Decoder, MAX_LANE, Token};
use canju_core::xiangqi::table::order::Order;
use canju_core::xiangqi::table::section::Head;
use canju_core::xiangqi::table::{Part, Section, Table};
use rayon::prelude::*;

use super::lz;
use super::row::{Cells, SQUARES};
use super::tiles::Tiles;

const MALFORMED: Damage = Damage::Malformed("page of cells");

/// A row's cells, still among those of its tile.
pub struct Unread<'a> {
    cells: &'a [u16],
    step: u16,
}

impl Unread<'_> {
    /// The cells. Those that do not matter have any value.
    #[inline(always)]
    pub fn read(self) -> Cells {
        Cells::gather(self.cells, self.step)
    }
}

#[derive(Default)]
struct Scratch {
    /// Whole lanes, and then scraps.
    cells: Vec<u16>,
    tokens: Vec<Token>,
}

impl Scratch {
    /// Decodes a lane into these places of `self.cells`.
    #[inline(always)]
    fn lane(
        &mut self,
        decoder: &Decoder,
        page: &Page,
        lane: usize,
        places: Range<usize>,
    ) -> Result<(), Damage> {
        let (mut tokens, mut left) = (decoder.tokens(page, lane), places.len());
        self.tokens.clear();
        while left > 0 {
            let token = tokens.next().ok_or(MALFORMED)?;
            left = left.checked_sub(usize::from(token.copies) + 1).ok_or(MALFORMED)?;
            self.tokens.push(token);
        }
        if self.cells.len() < places.end {
            self.cells.resize(places.end, 0);
        }
        let (cells, mut at) = (&mut self.cells[places], 0);
        for token in self.tokens.iter().rev() {
            let (start, offset) = (at + 1, token.offset.get() as usize);
            if offset > start {
                return Err(MALFORMED);
            }
            cells[at] = token.value;
            at = start + usize::from(token.copies);
            lz::copy(&mut cells[..at], start, offset);
        }
        Ok(())
    }

    /// Some consecutive cells of a section.
    fn cells<P: Pages>(
        &mut self,
        pages: &mut P,
        section: &Section,
        wanted: Range<u64>,
    ) -> Result<&[u16], ReadError<P::Error>> {
        let (directory, decoder) = (section.directory(), section.decoder());
        let length = (wanted.end - wanted.start) as usize;
        if directory.data().is_empty() {
            self.cells.resize(length, decoder.constant());
            return Ok(&self.cells);
        }
        // `self.cells` starts with the cell `origin`.
        let (mut next, mut origin) = (wanted.start, None);
        while next < wanted.end {
            // Each page is found as a look-up finds it, so that the two cannot disagree.
            let (number, first) = directory.find(&mut *pages, next)?.ok_or(MALFORMED)?;
            let (page, mut start, before) = (pages.page(number)?, first, next);
            for (lane, end) in decoder.lane_ends(page).enumerate() {
                let end = first + u64::from(end);
                if end < start || end - start > MAX_LANE as u64 {
                    return Err(MALFORMED.into());
                } else if next < end && next < wanted.end {
                    if origin.is_some() && start != next {
                        return Err(MALFORMED.into());
                    }
                    let origin = *origin.get_or_insert(start);
                    let places = (start - origin) as usize..(end - origin) as usize;
                    tuned!(self.lane(decoder, page, lane, places))?;
                    next = end;
                }
                start = end;
            }
            if next == before {
                return Err(MALFORMED.into());
            }
        }
        Ok(&self.cells[(wanted.start - origin.unwrap_or(0)) as usize..][..length])
    }
}

/// Visits every row of a section of cells, from any thread. Each opens `pages` for itself.
pub fn decode<P: Pages<Error: Send>>(
    pages: impl Fn() -> P + Sync,
    table: &Table,
    part: Part,
    section: &Section,
    visit: impl Fn(u64, Unread<'_>) + Sync,
) -> Result<(), ReadError<P::Error>> {
    let head = Head::read(&mut pages(), table, part)?;
    Order::new(table.layout(), &head.axes)?;
    let tiles = Tiles::new(table.layout(), &head.axes);
    let start = || (pages(), Scratch::default());
    let chunks = (0..tiles.chunks()).into_par_iter().with_min_len(4);
    chunks.try_for_each_init(start, |(pages, scratch), chunk| {
        let ((first, count), step) = (tiles.chunk(chunk), tiles.width);
        let wanted = first * SQUARES as u64..(first + count as u64) * SQUARES as u64;
        let cells = scratch.cells(pages, section, wanted)?;
        tuned!(tiles.visit(
            first,
            count,
            step,
            #[inline(always)]
            |row, at| visit(row, Unread { cells: &cells[at..], step: step as u16 })
        ));
        Ok(())
    })
}
